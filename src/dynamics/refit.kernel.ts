/** Checks four colliders at a time against their fat bounds, and makes new ones for those that need them. */

import { ProxyRecord } from '../collision/broadphase/proxy';
import { FAR } from '../collision/broadphase/trim';
import {
  abs,
  add,
  all,
  any,
  atMost,
  axesOf,
  combine,
  less,
  limitLength,
  max,
  min,
  mul,
  multiplyQuats,
  narrow,
  rotate,
  select,
  sub,
  type WideQuat,
  wide,
} from '../kernel/arithmetic';
import { kernel, region, type Wide, whenAny } from '../kernel/tracer';
import { element, forEachInList, gathered, storeWide, uniform } from '../kernel/views';
import { BodyRecord, HistoryRecord } from './bodies/body-record';
import { ColliderRecord } from './bodies/collider-record';
import { LONG_PATH } from './continuous/tolerances';
import { EXCESS_ROOM, LEAD_STEPS, MAX_LEAD, Refit } from './refit';
import { StepRecord } from './solver/solver-memory';

/** A few units in the last place of single precision, as a share of a coordinate: the bounds are rounded outward. */
const ROUNDING_SHARE = 1 / (1 << 22);

type Collider = ReturnType<typeof gathered<typeof ColliderRecord.declaration.fields>>;

/** A shape lies within its turned box, and within a ball about the centre of mass, which fits a hull better. */
function boundCollider(collider: Collider, pose: { center: Wide[]; rotation: WideQuat }, contactOffset: Wide) {
  const { rotation } = pose;
  const pivot = narrow(pose.center);
  const center = add(pivot, rotate(rotation, collider.boxCenter));
  const axes = axesOf(multiplyQuats(rotation, collider.boxRotation)).map((axis) => abs(axis));
  const extents = combine(collider.boxHalfExtents, axes);
  const skin = add(collider.rounding, contactOffset);
  const roundingError = mul(add(abs(center), extents, skin), ROUNDING_SHARE);
  const low = sub(max(sub(center, extents), sub(pivot, collider.coreReach)), add(roundingError, skin));
  const high = add(min(add(center, extents), add(pivot, collider.coreReach)), add(roundingError, skin));
  return { low, high, roundingError };
}

/** Answers with a `Refit` for each awake collider. */
export const refitColliders = kernel('refitColliders', (count) =>
  forEachInList('awakeColliders', count, (colliders, index) => {
    const collider = gathered(ColliderRecord, colliders);
    const body = gathered(BodyRecord, collider.body);
    const proxy = gathered(ProxyRecord, colliders);
    const { dt, contactOffset } = uniform(StepRecord);
    const { slack } = collider;
    const { low, high, roundingError } = boundCollider(collider, body, contactOffset);

    const { low: oldLow, high: oldHigh } = proxy;
    const lead = limitLength(mul(body.linearVelocity, mul(dt, LEAD_STEPS)), wide(MAX_LEAD));
    const [below, above] = [sub(low, oldLow), sub(oldHigh, high)];
    const hasEscaped = less(min(...below, ...above), 0);
    const isRoomy = less(
      0,
      max(...sub(add(below, above), mul(add(abs(lead), roundingError, mul(2, slack)), EXCESS_ROOM))),
    );
    // The empty lanes have no slack.
    const distance = max(...abs(low), ...abs(high));
    const needsNew = all(any(hasEscaped, all(isRoomy, less(0, body.travel))), less(0, slack), atMost(distance, FAR));
    const answer = select(less(FAR, distance), Refit.TooFar, select(needsNew, Refit.Changed, Refit.Kept));
    storeWide(element(region('answers'), index), 0, answer);
    whenAny(needsNew, () => {
      // They also hold where the step began, so that the contacts name every pair whose paths may have met.
      const start = boundCollider(collider, gathered(HistoryRecord, collider.body), wide(0));
      const isLong = less(LONG_PATH, body.travel);
      proxy.low = select(needsNew, min(add(sub(low, slack), min(lead, 0)), select(isLong, low, start.low)), oldLow);
      proxy.high = select(
        needsNew,
        max(add(add(high, slack), max(lead, 0)), select(isLong, high, start.high)),
        oldHigh,
      );
    });
  }),
);
