/** Turns manifolds into bundles: carries each to the bodies' present poses, and works out its masses. */

import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import {
  add,
  all,
  atMost,
  axesOf,
  combine,
  cross,
  div,
  dot,
  inverseOrZero,
  length,
  less,
  max,
  min,
  mul,
  narrow,
  neg,
  perpendicular,
  rotate,
  select,
  sqrt,
  sub,
  transform,
  type WideVector,
  wide,
  zeros,
} from '../../kernel/arithmetic';
import { integer } from '../../kernel/integers';
import { hotKernel, region, variables, type Wide, whenAny } from '../../kernel/tracer';
import { element, gathered, loadInt, uniform } from '../../kernel/views';
import { LEVEL, Load, ManifoldRecord, POINT_WORDS, UNUSED_LEVEL } from '../contacts/contact-record';
import { measureDrift } from '../contacts/drift';
import { LANDING_SLIDING_SPEED } from '../tolerances';
import {
  atPoint,
  type Contact,
  forEachBundle,
  loadVelocities,
  normalSpeeds,
  type Point,
  relativeVelocity,
} from './contact-frame';
import { fetchAhead } from './fetch-ahead';
import { contactSplits } from './mass-splitting';
import { restOffset } from './preload';
import { ResponseRecord, StepRecord } from './solver-memory';

/** Metres. A point counts toward the centre of its patch until it is this much further off than the deepest. */
const CENTERING_DEPTH = 0.01;

/** m/s. A loaded contact that slips faster than this has dynamic friction. */
const SLIDING_SPEED = 0.02;

/** A point that gives way less than this share as easily as the heavier body would, were it free, is jammed. About 2°. */
const JAMMED_SHARE = 1e-3;

/** Below this share it is square to every free axis, but for rounding. About 0.02°. */
const SQUARE_SHARE = 1e-7;

/** m/s. The push-out of a point that is only just jammed, which moves the body at 30 times this. */
const JAMMED_PUSH_OUT = 0.1;

/** Metres. A contact whose force amounts to this much give has something pushing back. */
const SQUEEZED_GIVE = 0.005;

type Manifold = ReturnType<typeof gathered<typeof ManifoldRecord.declaration.fields>>;
type Drift = ReturnType<typeof measureDrift>;

/** Sets the frame, the anchors and the separations. The normal has turned with A, and the points with B. */
function placePatch(contact: Contact, points: Point[], manifold: Manifold, drift: Drift): void {
  const normal = rotate(drift.turnA, manifold.normal);
  const tangent1 = perpendicular(normal);
  const tangent2 = cross(normal, tangent1);
  const axesB = axesOf(drift.turnB);
  const approach = sub(dot(normal, drift.shift), restOffset(manifold));
  const words = manifold.points;
  const anchors = points.map((_, i) => combine(words.slice(POINT_WORDS * i, POINT_WORDS * i + LEVEL), axesB));
  const separations = anchors.map((anchor, i) => add(words[POINT_WORDS * i + LEVEL], dot(normal, anchor), approach));

  let center = anchors[0];
  if (points.length > 1) {
    const limit = add(min(...separations), CENTERING_DEPTH);
    const weights = separations.map((separation) => max(sub(limit, separation), 0));
    center = mul(combine(weights, anchors), inverseOrZero(add(...weights)));
  }
  for (const [i, point] of points.entries()) {
    point.separation = separations[i];
    point.startSeparation = separations[i];
    if (points.length === 1) continue;
    const offset = sub(anchors[i], center);
    const levers = [dot(offset, tangent2), neg(dot(offset, tangent1))];
    point.levers = levers;
    point.distance = length(levers);
  }

  if (points.length < MAX_POINTS)
    center = add(center, foreseeRoll(contact, normal, max(dot(center, normal), manifold.axisHeight, 0)));
  const anchorB = sub(center, mul(manifold.rounding, normal));
  // A foreseen patch acts on A where B will be when they meet.
  const lead = mul(sub(drift.b.linearVelocity, drift.a.linearVelocity), manifold.arrival);
  const anchorA = add(anchorB, lead, points.length === MAX_POINTS ? forgiveLean(drift) : drift.offset);
  Object.assign(contact, { normal, tangent1, tangent2, anchorA, anchorB });
  contact.armA = cross(anchorA, normal);
  contact.armB = cross(anchorB, normal);
}

/**
 * How far the point of contact moves, against B's centre of mass, by the mean start of the substeps. B rolls about a point
 * of its core, which is `height` above that centre. Only then is it righted as it tilts, like a roly-poly.
 *
 * The arms hold for a whole step. Were they those of its start, the righting torque would always come late, and so feed
 * the rocking. The forecast fades as the turn nears a radian.
 */
function foreseeRoll(contact: Contact, normal: WideVector, height: Wide): WideVector {
  const found = variables({ shift: zeros(3) });
  whenAny(less(0, height), () => {
    const [a, b] = loadVelocities(contact);
    const { dt, substep } = uniform(StepRecord);
    const turn = mul(sub(b.angular, a.angular), mul(sub(dt, substep), 0.5));
    found.shift = select(less(0, height), mul(cross(turn, normal), div(height, add(1, dot(turn, turn)))), 0);
  });
  return found.shift;
}

/**
 * The offset between two bodies that rest face to face, without the little that they have leant together.
 *
 * Soft contacts make a stack slightly elastic, and an elastic column buckles under its own weight: at about 15 boxes,
 * where rigid ones would stand. The lean is what feeds that, so it gets no leverage until it passes the same tolerance
 * by which a reused contact may be out of date anyway. A stack that is really toppling passes it at once.
 */
function forgiveLean({ contact, a, offset, lean }: Drift): WideVector {
  const { tolerance } = contact;
  const isSlight = all(less(dot(lean, lean), mul(tolerance, tolerance)), less(0, a.isDynamic));
  return select(isSlight, sub(offset, lean), offset);
}

/** One way in which the patch can push: a direction of force, if any, and the torque that it has on each body. */
interface Row {
  force: WideVector | null;
  onA: WideVector;
  onB: WideVector;
}

/** Sets the effective masses and the responses. */
function weighPatch(contact: Contact, points: Point[], manifold: Manifold, { a, b }: Drift): void {
  const { normal, tangent1, tangent2, anchorA, anchorB } = contact;
  const splitsA = contactSplits(a);
  const splitsB = select(less(0, contact.isDynamicA), contactSplits(b), 1);
  const inverseInertiaA = mul(contact.inverseInertiaA, splitsA);
  const inverseInertiaB = mul(contact.inverseInertiaB, splitsB);
  const inverseMass = add(mul(contact.inverseMassA, splitsA), mul(contact.inverseMassB, splitsB));
  const inverseInertia = add(inverseInertiaA, inverseInertiaB);
  const along = (force: WideVector): Row => ({ force, onA: cross(anchorA, force), onB: cross(anchorB, force) });
  const about = (axis: WideVector): Row => ({ force: null, onA: axis, onB: axis });

  /** Gives, for a unit impulse on `row`, the change in the speed of any other row. */
  function respondTo(row: Row): (other: Row) => Wide {
    if (!row.force) {
      const spin = transform(inverseInertia, row.onA);
      return (other) => dot(other.onA, spin);
    }
    const velocity = mul(inverseMass, row.force);
    const spinA = transform(inverseInertiaA, row.onA);
    const spinB = transform(inverseInertiaB, row.onB);
    const spin = add(spinA, spinB);
    return ({ force, onA, onB }) =>
      force ? add(dot(force, velocity), dot(onA, spinA), dot(onB, spinB)) : dot(onA, spin);
  }

  const push: Row = { force: normal, onA: contact.armA, onB: contact.armB };
  const [tilt1, tilt2, twist] = [tangent1, tangent2, normal].map(about);
  const [slide1, slide2] = [tangent1, tangent2].map(along);
  const [byPush, byTilt1, byTilt2, byTwist, bySlide1, bySlide2] = [push, tilt1, tilt2, twist, slide1, slide2].map(
    respondTo,
  );
  const normalRows = points.length === 1 ? [push] : [push, tilt1, tilt2];
  contact.slideResponse1 = normalRows.map(bySlide1);
  contact.slideResponse2 = normalRows.map(bySlide2);

  // Friction uses one mass for both tangents, from the larger eigenvalue of their 2 × 2 block. With the whole block,
  // a sliding body's friction would not be opposite to its slip, and its path would curve.
  const [k11, k22, k12] = [bySlide1(slide1), bySlide2(slide2), bySlide1(slide2)];
  const half = mul(sub(k11, k22), 0.5);
  contact.slideMass = inverseOrZero(add(k22, half, sqrt(add(mul(half, half), mul(k12, k12)))));
  contact.rollingMass = inverseOrZero(add(...inverseInertia.slice(0, 3)));

  if (points.length === 1) {
    points[0].mass = inverseOrZero(byPush(push));
    return;
  }
  contact.twistMass = inverseOrZero(byTwist(twist));
  contact.twistResponse = [byPush(twist), byTwist(tilt1), byTwist(tilt2)];
  contact.slideFromTwist = [bySlide1(twist), bySlide2(twist)];
  const fromPush = normalRows.map(byPush);
  const acrossTilts = byTilt1(tilt2);
  const fromTilts = [
    [fromPush[1], byTilt1(tilt1), acrossTilts],
    [fromPush[2], acrossTilts, byTilt2(tilt2)],
  ];
  const words = manifold.points;
  for (const [i, point] of points.entries()) {
    const response = add(fromPush, combine(point.levers, fromTilts));
    point.response = response;
    point.mass = select(less(words[POINT_WORDS * i + LEVEL], UNUSED_LEVEL), inverseOrZero(atPoint(point, response)), 0);
  }

  // Each point is a spring made for its own mass. Where the patch is small beside its bodies, each of those is nearly the
  // whole mass, and together they would be stiffer than the passes can keep stable. So they share one spring's stiffness,
  // or that of two against scenery, which one pass solves exactly.
  const excess = max(
    mul(add(...points.map((point) => point.mass)), fromPush[0], select(less(0, contact.isDynamicA), 1, 0.5)),
    1,
  );
  const { massScale } = contact;
  contact.massScale = div(massScale, add(massScale, mul(excess, sub(1, massScale))));
}

/**
 * Sees to the points that push almost straight against a body's locked axes. To make way for one, the body would have to
 * shoot off along a free axis, or spin, at any multiple of the speed of the push. So such a point may stop the body's own
 * motion, but it corrects an overlap only gently, and is left out while the other body bears down on it.
 */
function easeJammedPoints(contact: Contact, points: Point[], { a, b }: Drift): void {
  const isLocked = atMost(min(...contact.inverseMassB), 0);
  whenAny(isLocked, () => {
    const [massA, massB] = narrow([a.mass, b.mass]);
    const freeMass = max(mul(massA, a.isDynamic), massB);
    const [motionA] = loadVelocities(contact);
    const advance = add(dot(contact.normal, motionA.linear), dot(contact.armA, motionA.angular));
    const isPressed = less(0, mul(advance, sub(1, a.isDynamic)));
    const leastShare = select(isPressed, JAMMED_SHARE, SQUARE_SHARE);
    const shares = points.map((point) => mul(freeMass, inverseOrZero(point.mass)));
    const easing = min(mul(max(...shares), 1 / JAMMED_SHARE), 1);
    contact.leastBias = select(
      isLocked,
      max(contact.leastBias, neg(select(less(easing, 1), mul(easing, JAMMED_PUSH_OUT), Infinity))),
      contact.leastBias,
    );
    for (const [i, point] of points.entries()) {
      const isJammed = all(isLocked, less(shares[i], leastShare));
      point.mass = select(isJammed, 0, point.mass);
      point.impulse = select(isJammed, 0, point.impulse);
      if (points.length > 1) point.response = select(isJammed, 0, point.response);
    }
  });
}

/** Sets the friction, the warm starts, and the speeds before solving. */
function startPatch(contact: Contact, points: Point[], manifold: Manifold, drift: Drift): void {
  const { substep } = uniform(StepRecord);
  const tangents = [contact.tangent1, contact.tangent2];
  const inPlane = (vector: WideVector) => tangents.map((tangent) => dot(tangent, vector));
  const [a, b] = loadVelocities(contact);
  const velocity = relativeVelocity(contact.anchorA, contact.anchorB, a, b);
  const speeds = normalSpeeds(contact, points, a, b);
  const forces = manifold.normalForces.slice(0, points.length);
  manifold.relativeVelocity = velocity;
  for (const [i, point] of points.entries()) {
    point.impulse = mul(forces[i], substep);
    point.totalImpulse = wide(0);
    point.speed = atPoint(point, speeds);
  }

  // A turntable's surface goes round, but the anchors stay as they are for the step, so a rider would creep outward
  // along the tangent. Friction is given the centripetal part, half a substep behind as the integrator wants it.
  const centripetal = mul(cross(a.angular, cross(a.angular, drift.offset)), sub(1, drift.a.isDynamic));
  const surfaceGains = mul(inPlane(centripetal), substep);
  const surfaceSpeeds = add(inPlane(manifold.surfaceVelocity), mul(surfaceGains, -0.5));
  contact.surfaceGains = surfaceGains;
  // Likewise the wall of a drum curves in on its rider, but by less if that slips backward (the Coriolis term).
  const inward = dot(contact.normal, centripetal);
  const coriolis = mul(dot(cross(contact.normal, a.angular), velocity), 2);
  const wallGain = mul(max(add(inward, min(coriolis, 0)), 0), substep);
  contact.wallGain = wallGain;
  contact.wallSpeed = mul(wallGain, 0.5);
  const slip = length(sub(inPlane(velocity), surfaceSpeeds));
  const isSliding = less(select(less(0, add(...forces)), SLIDING_SPEED, LANDING_SLIDING_SPEED), slip);
  contact.friction = select(isSliding, manifold.dynamicFriction, manifold.staticFriction);
  contact.surfaceSpeeds = surfaceSpeeds;
  contact.slideImpulse = mul(inPlane(manifold.frictionForce), substep);
  contact.twistImpulse = points.length === 1 ? wide(0) : mul(manifold.twistTorque, substep);
  contact.totalSlideImpulse = zeros(2);

  const { rollingLever } = manifold;
  contact.rollingLever = rollingLever;
  whenAny(less(0, rollingLever), () => {
    contact.rollingImpulse = select(less(0, rollingLever), mul(manifold.rollingTorque, substep), 0);
  });
}

/** Returns 1 if any of the manifolds is bouncy. */
export const prepareContacts = hotKernel('prepareContacts', (laneCount) => {
  const found = variables({ bounciness: integer(0) });
  forEachBundle(
    laneCount,
    (contact, points, manifolds) => {
      const manifold = gathered(ManifoldRecord, manifolds);
      const drift = measureDrift(manifold.contact);
      const motionA = drift.a.motion;
      // B is dynamic, and is read where it is written. In an empty lane, that is the trash.
      const motionB = drift.b.motion[1];
      const [a, b] = [motionA[0], drift.b.motion[0]].map((slots) => gathered(ResponseRecord, slots));
      Object.assign(contact, { motionA, motionB, pointCount: manifold.pointCount });
      contact.isDynamicA = a.isDynamic;
      contact.inverseMassA = a.inverseMass;
      contact.inverseMassB = b.inverseMass;
      contact.inverseInertiaA = a.inverseInertia;
      contact.inverseInertiaB = b.inverseInertia;

      const step = uniform(StepRecord);
      const areDynamic = less(0, a.isDynamic);
      const capB = b.maxDepenetrationVelocity;
      [contact.biasRate, contact.massScale] = select(areDynamic, step.dynamicSoftness, step.staticSoftness);
      const isSqueezed = less(mul(step.squaredRate, SQUEEZED_GIVE), manifold.loads[Load.Last]);
      const share = select(isSqueezed, manifold.pushOutShare, 1);
      contact.leastBias = neg(select(areDynamic, min(a.maxDepenetrationVelocity, capB), mul(capB, share)));

      placePatch(contact, points, manifold, drift);
      weighPatch(contact, points, manifold, drift);
      startPatch(contact, points, manifold, drift);
      easeJammedPoints(contact, points, drift);
      whenAny(less(0, manifold.bounciness), () => {
        found.bounciness = integer(1);
      });
    },
    (lane) => {
      fetchAhead(lane, laneCount);
      return uniform(ManifoldRecord, loadInt(element(region('contactLanes'), lane))).pointCount;
    },
  );
  return found.bounciness;
});
