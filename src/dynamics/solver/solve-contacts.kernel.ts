/**
 * The passes over the contacts that each substep makes. contact-frame.ts has the Jacobians.
 *
 * A point's error is its separation s, and its constraint is ṡ + bias ≥ 0 with an impulse that only ever pushes.
 * Where s > 0 the bias is s / h: the gap may close within the substep, but no more. Where s < 0 a soft spring pushes
 * the shapes apart, and the relax pass then takes away the velocity which that gave them, so overlap adds no energy.
 */

import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import {
  abs,
  add,
  clamp,
  combine,
  div,
  dot,
  less,
  limitLength,
  min,
  mul,
  neg,
  select,
  sqrt,
  sub,
  wide,
  zeros,
} from '../../kernel/arithmetic';
import { Integer, integer } from '../../kernel/integers';
import {
  hotKernel,
  type Int,
  kernel,
  type Mask,
  repeatWhile,
  type Slots,
  variables,
  type Wide,
  whenAny,
} from '../../kernel/tracer';
import { gathered, prefetch, uniform } from '../../kernel/views';
import { ManifoldRecord } from '../contacts/contact-record';
import {
  applyImpulses,
  applyNormalImpulses,
  applyTorque,
  atPoint,
  type Contact,
  countPreparedPoints,
  forEachBundle,
  loadVelocities,
  normalSpeeds,
  type Point,
  relativeVelocity,
  relaxingBias,
  solvePoints,
  solvingBias,
  sumOverPoints,
} from './contact-frame';
import { fetchBlock } from './fetch-ahead';
import { adoptLoad, learnLoad } from './preload';
import { MotionRecord, StepRecord } from './solver-memory';

/**
 * Friction at a corner also presses it in or lifts it. After a hard landing, the warm start repeats that friction, the points
 * push against it, and once it is taken back their push is left over as a hop. So a patch is relaxed again, up to this many
 * times in all, while friction changes its speed of parting by more than this many m/s.
 */
const MAX_PASSES = 4;
const SETTLED_SPEED = 0.1;

const impulsesOf = (points: Point[]) => points.map((point) => point.impulse);

const ifRolling = (contact: Contact, trace: () => void) => whenAny(less(0, contact.rollingLever), trace);

export const warmStartContacts = kernel('warmStartContacts', (laneCount) =>
  forEachBundle(laneCount, (contact, points) => {
    const normal = sumOverPoints(points, impulsesOf(points));
    applyImpulses(contact, ...loadVelocities(contact), normal, contact.slideImpulse, contact.twistImpulse);
    ifRolling(contact, () => applyTorque(contact, ...loadVelocities(contact), contact.rollingImpulse));
  }),
);

export const adoptLoads = kernel('adoptLoads', (laneCount) =>
  forEachBundle(laneCount, (contact, points, manifolds) =>
    adoptLoad(contact, points, gathered(ManifoldRecord, manifolds)),
  ),
);

/** A warm start of friction may be this many times what the present load allows, since the relax pass may raise the load again. */
const STALE_FRICTION = 2;

/** Radians in a substep. The less that a body turns, the less is gained by taking friction back early. */
const TUMBLING_TURN = 0.1;

/**
 * Takes friction's warm start back along with the load that bore it, before the bodies move. Left to the relax pass, it
 * would be taken from a tumbling body about another axis than it was given, and the two would no longer cancel. What
 * amounts to less than `SETTLED_SPEED` is left, so that a stack at rest keeps its warm starts.
 */
function releaseFriction(contact: Contact, points: Point[]): void {
  const { slideImpulse, twistImpulse } = contact;
  const borne = mul(contact.friction, add(...impulsesOf(points)), STALE_FRICTION);
  const limit = add(borne, mul(contact.slideMass, SETTLED_SPEED));
  const squared = dot(slideImpulse, slideImpulse);
  const isStale = less(mul(limit, limit), squared);
  whenAny(isStale, () => {
    const [a, b] = loadVelocities(contact);
    const turn = mul(sub(b.angular, a.angular), mul(uniform(StepRecord).substep, 1 / TUMBLING_TURN));
    const share = select(isStale, mul(sub(div(limit, sqrt(squared)), 1), min(dot(turn, turn), 1)), 0);
    const [slide, twist] = [mul(slideImpulse, share), mul(twistImpulse, share)];
    contact.slideImpulse = add(slideImpulse, slide);
    contact.twistImpulse = add(twistImpulse, twist);
    applyImpulses(contact, a, b, zeros(points.length === 1 ? 1 : 3), slide, twist);
  });
}

export const solveContacts = hotKernel('solveContacts', (laneCount) =>
  forEachBundle(laneCount, (contact, points) => {
    const [a, b] = loadVelocities(contact);
    const demands = points.map(({ separation }) => ({
      bias: solvingBias(contact, separation),
      scale: select(less(0, separation), 1, contact.massScale),
    }));
    const [parting, ...tilts] = normalSpeeds(contact, points, a, b);
    applyNormalImpulses(contact, a, b, solvePoints(points, [sub(parting, contact.wallSpeed), ...tilts], demands));
    releaseFriction(contact, points);
  }),
);

/**
 * Brings the separations up to date, by the same Jacobian as the speeds. Following a point of the surface as it turns
 * would lift it off the ground, and a rolling ball or cylinder would hop.
 */
function trackSeparations(contact: Contact, points: Point[]): void {
  const moved = (slots: Slots) => {
    const { shift, turn } = gathered(MotionRecord, slots);
    return { linear: shift, angular: turn };
  };
  const change = normalSpeeds(contact, points, moved(contact.motionA[0]), moved(contact.motionB));
  for (const point of points) point.separation = add(point.startSeparation, atPoint(point, change));
}

/** Rolling resistance: a torque against the relative spin, of at most its lever times the normal impulse. */
function resistRolling(contact: Contact, points: Point[]): void {
  const [a, b] = loadVelocities(contact);
  const before = contact.rollingImpulse;
  const wanted = sub(before, mul(contact.rollingMass, sub(b.angular, a.angular)));
  const impulse = limitLength(wanted, mul(contact.rollingLever, add(...impulsesOf(points))));
  contact.rollingImpulse = impulse;
  applyTorque(contact, a, b, sub(impulse, before));
}

/** Solves the points and then friction, in the lanes that are open. Returns what friction then did to the speed of parting. */
function relaxPatch(contact: Contact, points: Point[], wallSpeed: Wide, isOpen: Mask): Wide {
  const [a, b] = loadVelocities(contact);
  const velocity = relativeVelocity(contact.anchorA, contact.anchorB, a, b);
  const spin = sub(b.angular, a.angular);
  const tangents = [contact.tangent1, contact.tangent2];
  const tilts = points.length === 1 ? [] : tangents.map((tangent) => dot(tangent, spin));

  const demands = points.map((point) => ({ bias: relaxingBias(point) }));
  const normal = solvePoints(points, [sub(dot(contact.normal, velocity), wallSpeed), ...tilts], demands, isOpen);
  const impulses = impulsesOf(points);

  const responses = [contact.slideResponse1, contact.slideResponse2];
  let slip = tangents.map((tangent, i) => add(dot(tangent, velocity), dot(normal, responses[i])));
  let twistChange = wide(0);
  if (points.length > 1) {
    const before = contact.twistImpulse;
    const distances = points.map((point) => point.distance);
    const limit = mul(contact.friction, dot(impulses, distances));
    const speed = add(dot(contact.normal, spin), dot(normal, contact.twistResponse));
    const twist = select(isOpen, clamp(sub(before, mul(contact.twistMass, speed)), neg(limit), limit), before);
    contact.twistImpulse = twist;
    twistChange = sub(twist, before);
    slip = add(slip, mul(twistChange, contact.slideFromTwist));
  }

  // Coulomb's law: stop the slip if that takes no more than the friction times the load, and else oppose it.
  const before = contact.slideImpulse;
  const stopping = sub(before, mul(contact.slideMass, sub(slip, contact.surfaceSpeeds)));
  const slide = select(isOpen, limitLength(stopping, mul(contact.friction, add(...impulses))), before);
  const slideChange = sub(slide, before);
  contact.slideImpulse = slide;
  applyImpulses(contact, a, b, normal, slideChange, twistChange);
  return dot(slideChange, [responses[0][0], responses[1][0]]);
}

/** Solves the contacts again without the springs, and solves friction. */
export const relaxContacts = hotKernel('relaxContacts', (laneCount) =>
  forEachBundle(laneCount, (contact, points) => {
    ifRolling(contact, () => resistRolling(contact, points));
    // A turning wall has come on by more than its anchor has. See `startPatch`.
    const { wallSpeed } = contact;
    whenAny(less(0, wallSpeed), () => {
      const advance = mul(wallSpeed, uniform(StepRecord).substep);
      for (const point of points) point.startSeparation = sub(point.startSeparation, advance);
      contact.wallSpeed = add(wallSpeed, contact.wallGain);
    });
    trackSeparations(contact, points);
    contact.surfaceSpeeds = add(contact.surfaceSpeeds, contact.surfaceGains);
    const state = variables({ passesLeft: integer(MAX_PASSES), isOpen: wide(1) });
    repeatWhile(
      () => state.passesLeft,
      () => {
        const isOpen = less(SETTLED_SPEED, abs(relaxPatch(contact, points, wallSpeed, less(0, state.isOpen))));
        const { passesLeft } = state;
        state.passesLeft = integer(0);
        whenAny(isOpen, () => {
          state.passesLeft = Integer.add(passesLeft, -1);
          state.isOpen = select(isOpen, 1, 0);
        });
      },
    );
    for (const point of points) point.totalImpulse = add(point.totalImpulse, point.impulse);
    contact.totalSlideImpulse = add(contact.totalSlideImpulse, contact.slideImpulse);
  }),
);

/** As `forEachBundle`, with the solver's part of each manifold fetched ahead. */
function forEachBundleToStore(laneCount: Int, trace: Parameters<typeof forEachBundle>[1]): void {
  forEachBundle(laneCount, trace, (lane) => {
    fetchBlock('contactLanes', lane, laneCount, (manifolds) =>
      prefetch(ManifoldRecord, manifolds, ManifoldRecord.size, ManifoldRecord.normalForces),
    );
    return countPreparedPoints(lane);
  });
}

/** Keeps the last substep's impulses as forces for the next step, and the whole step's for events. */
export const storeContacts = kernel('storeContacts', (laneCount) =>
  forEachBundleToStore(laneCount, (contact, points, manifolds) => {
    const manifold = gathered(ManifoldRecord, manifolds);
    const { inverseSubstep } = uniform(StepRecord);
    const tangents = [contact.tangent1, contact.tangent2];
    const unused = zeros(MAX_POINTS - points.length);
    manifold.normalForces = [...mul(impulsesOf(points), inverseSubstep), ...unused];
    manifold.frictionForce = combine(mul(contact.slideImpulse, inverseSubstep), tangents);
    manifold.twistTorque = mul(contact.twistImpulse, inverseSubstep);
    manifold.normalImpulses = [...points.map((point) => point.totalImpulse), ...unused];
    manifold.frictionImpulse = combine(contact.totalSlideImpulse, tangents);
    manifold.separation = learnLoad(contact, points, manifold);
    ifRolling(contact, () => {
      const torque = mul(contact.rollingImpulse, inverseSubstep);
      manifold.rollingTorque = select(less(0, contact.rollingLever), torque, manifold.rollingTorque);
    });
  }),
);
