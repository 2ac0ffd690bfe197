/**
 * Nearly every pair of moving bodies is clear, and this shows it for four contacts at a time, without their shapes. Any one
 * of these proofs will do:
 *
 * - The two went so little way that the solver knew of all that they could touch.
 * - The balls that hold them never met, or came hardly nearer than they began.
 * - B has not used up the gap that the narrowphase last found, or has stayed in front of the plane on which they touched.
 * - B's box began and ended in front of one face of A's.
 *
 * The last two look only at the ends of the step. Between those, a point of B that is seen from A strays from a straight
 * line by an eighth of the bend that casts/relative-motion.ts derives.
 */

import {
  abs,
  add,
  all,
  atMost,
  axesOf,
  clamp,
  combine,
  conjugate,
  dot,
  inverseOrZero,
  length,
  less,
  max,
  min,
  mul,
  multiplyQuats,
  narrow,
  neg,
  rotate,
  select,
  sub,
  unrotate,
  vectorPart,
  type WideQuat,
  type WideVector,
} from '../../kernel/arithmetic';
import { kernel, region, type Slots, type Wide, whenAny } from '../../kernel/tracer';
import { element, forEachInList, gathered, storeWide, uniform } from '../../kernel/views';
import { BodyRecord, HistoryRecord } from '../bodies/body-record';
import { ColliderRecord } from '../bodies/collider-record';
import { ContactRecord, ManifoldRecord } from '../contacts/contact-record';
import { measureDrift } from '../contacts/drift';
import { StepRecord } from '../solver/solver-memory';
import { ALLOWED_DEPTH, DYNAMIC_RESERVE_SHARE, FAST_SHARE, FORESEEN_RADII } from '../tolerances';
import { LENIENT_THICKNESS_SHARE, THICKNESS_SHARE, UNFORESEEN_SHARE } from './tolerances';

/** A few units in the last place of single precision, as a share of a length. */
const ROUNDING_SHARE = 1e-6;

type Collider = ReturnType<typeof gathered<typeof ColliderRecord.declaration.fields>>;

/** A bound on an angle, from the sine of its half. */
const boundAngle = (sine: Wide) => mul(sine, add(2, mul(sine, sine, Math.PI - 2)));

/** The gaps from each of the six faces of A's box to B's, for these rotations of the bodies and this offset between them. */
function measureFaceGaps(a: Collider, rotationA: WideQuat, b: Collider, rotationB: WideQuat, offset: WideVector) {
  const frame = multiplyQuats(rotationA, a.boxRotation);
  const center = unrotate(frame, sub(add(offset, rotate(rotationB, b.boxCenter)), rotate(rotationA, a.boxCenter)));
  const axes = axesOf(multiplyQuats(conjugate(frame), multiplyQuats(rotationB, b.boxRotation))).map((axis) =>
    abs(axis),
  );
  const extents = add(combine(b.boxHalfExtents, axes), a.boxHalfExtents);
  return [...sub(center, extents), ...sub(neg(center), extents)];
}

/** The sine of half the angle between two rotations. */
const halfSine = (a: WideQuat, b: WideQuat) => length(vectorPart(multiplyQuats(a, conjugate(b))));

/** The views of four contacts. */
function viewPairs(contacts: Slots) {
  const contact = gathered(ContactRecord, contacts);
  const [a, b] = contact.nodes.map((slots) => gathered(BodyRecord, slots));
  const [startA, startB] = contact.nodes.map((slots) => gathered(HistoryRecord, slots));
  const [shapeA, shapeB] = contact.colliders.map((slots) => gathered(ColliderRecord, slots));
  return { contact, a, b, startA, startB, shapeA, shapeB };
}

/** `getAllowedDepth` and `getLenientDepth` of tolerances.ts, and the travel that the solver's contacts vouch for. */
function findAllowances({ contact, a, b, shapeA, shapeB }: ReturnType<typeof viewPairs>) {
  const isDynamic = less(0, a.isDynamic);
  const inner = min(select(less(0, shapeA.innerRadius), shapeA.innerRadius, Infinity), shapeB.innerRadius);
  const strict = min(ALLOWED_DEPTH, mul(inner, THICKNESS_SHARE));
  const loose = min(mul(min(a.reach, b.reach), UNFORESEEN_SHARE), mul(inner, LENIENT_THICKNESS_SHARE));
  const { contactOffset } = uniform(StepRecord);
  const most = select(isDynamic, Infinity, select(less(0, min(a.travel, shapeA.innerRadius)), contactOffset, 0));
  const lenient = select(atMost(0, contact.tolerance), max(strict, min(loose, most)), strict);
  const reserve = mul(contactOffset, select(isDynamic, DYNAMIC_RESERVE_SHARE, 1));
  return {
    inner,
    strict,
    lenient,
    reserve,
    known: min(add(reserve, select(isDynamic, lenient, 0)), mul(b.reach, FAST_SHARE)),
  };
}

/** The first proof. Replaces each contact in `answers` with 1 if its colliders have moved far against each other, and else with 0. */
export const findFastPairs = kernel('findFastPairs', (count) =>
  forEachInList('answers', count, (contacts, index) => {
    const pairs = viewPairs(contacts);
    const { contact, a, b, startA, startB } = pairs;
    const answer = element(region('answers'), index);
    const travel = add(a.travel, b.travel);
    const leastKnown = min(mul(uniform(StepRecord).contactOffset, DYNAMIC_RESERVE_SHARE), mul(b.reach, FAST_SHARE));
    storeWide(answer, 0, 0);
    whenAny(less(leastKnown, travel), () => {
      const turnA = multiplyQuats(a.rotation, conjugate(startA.rotation));
      const turnB = multiplyQuats(b.rotation, conjugate(startB.rotation));
      const shift = sub(narrow(sub(b.center, a.center)), rotate(turnA, narrow(sub(startB.center, startA.center))));
      const moved = min(travel, add(length(shift), mul(2, contact.reach, halfSine(turnA, turnB))));
      whenAny(less(leastKnown, moved), () => {
        storeWide(answer, 0, select(less(findAllowances(pairs).known, moved), 1, 0));
      });
    });
  }),
);

/** The other proofs. Replaces each contact in `answers` with 1 if it has to be swept, and else with 0. */
export const cullPairs = kernel('cullPairs', (count) =>
  forEachInList('answers', count, (contacts, index) => {
    const pairs = viewPairs(contacts);
    const { contact, a, b, startA, startB, shapeA, shapeB } = pairs;
    const { turnA, turnB, shift, offset } = measureDrift(contacts);
    const start = narrow(sub(startB.center, startA.center));
    const motion = sub(offset, start);
    const speed = length(motion);
    const { inner, strict, lenient, reserve } = findAllowances(pairs);
    const manifold = gathered(ManifoldRecord, contact.firstManifold);
    const isPressed = all(less(0, a.travel), less(0, add(...manifold.normalForces)));
    const pressed = select(isPressed, min(uniform(StepRecord).contactOffset, mul(inner, THICKNESS_SHARE)), 0);
    const allowed = max(select(less(speed, mul(shapeB.innerRadius, FORESEEN_RADII)), lenient, strict), pressed);

    const { reach } = contact;
    const roundings = add(shapeA.rounding, shapeB.rounding);
    const share = clamp(neg(mul(dot(start, motion), inverseOrZero(dot(motion, motion)))), 0, 1);
    const ballGap = sub(length(add(start, mul(motion, share))), add(shapeA.coreReach, reach, roundings));

    const distance = length(start);
    const [angleA, angleB] = [halfSine(a.rotation, startA.rotation), halfSine(b.rotation, startB.rotation)].map(
      boundAngle,
    );
    const swing = mul(angleB, reach);
    const carried = add(mul(angleA, add(distance, speed, reach)), mul(2, add(speed, swing)));
    const sag = add(mul(add(mul(angleA, carried), mul(angleB, swing)), 1 / 8), mul(distance, ROUNDING_SHARE));

    const chord = mul(2, reach, halfSine(turnB, turnA));
    const normal = rotate(turnA, manifold.normal);
    const isTouching = less(0, dot(normal, normal));
    const gap = select(isTouching, 0, add(contact.tolerance, select(less(0, contact.tolerance), reserve, 0)));
    // A foreseen patch began far off, and the solver has measured where it ended. A surface lies behind no one plane.
    const height = max(dot(normal, shift), select(less(0, manifold.arrival), manifold.separation, -Infinity));
    const rise = select(all(isTouching, less(0, shapeA.innerRadius)), min(height, chord), neg(length(shift)));
    const gapLeft = select(less(contact.tolerance, 0), -Infinity, sub(add(gap, rise), add(chord, sag)));

    const before = measureFaceGaps(shapeA, startA.rotation, shapeB, startB.rotation, start);
    const after = measureFaceGaps(shapeA, a.rotation, shapeB, b.rotation, offset);
    const faceGap = sub(max(...min(before, after)), add(roundings, sag, mul(shapeA.coreReach, ROUNDING_SHARE)));
    storeWide(element(region('answers'), index), 0, select(less(neg(allowed), max(ballGap, gapLeft, faceGap)), 0, 1));
  }),
);
