/**
 * What changes in an axis's laws from one substep to the next, beyond its position: limits that move or bounce, and the
 * springs of a ball joint that share a target spin or a cap. A step in which no joint has any of these skips this kernel.
 */

import { ResponseRecord, StepRecord } from '../../dynamics/solver/solver-memory';
import { FAULT_SPEED, LIMIT_BOUNCE_SHARE } from '../../dynamics/tolerances';
import {
  add,
  all,
  combine,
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
  single,
  sub,
  unrotate,
  type WideVector,
  wide,
  zeros,
} from '../../kernel/arithmetic';
import { type Int, kernel, variables, type Wide, when, whenAny } from '../../kernel/tracer';
import { gathered, uniform } from '../../kernel/views';
import { AxisRecord, Impulse, JointRecord, LINEAR_ROWS, ROW_COUNT } from '../joint-record';
import { springLine, UNBOUNDED } from './axis-parts';
import { type Axis, type Bundle, forEachBundle, inThrees } from './rows';

/**
 * A limit slows an axis to reach it exactly as the substep ends, so the speed of the impact is the one that the axis had
 * a substep earlier. The relax pass that follows sends it back with a share of that. Until then, relaxing leaves it alone.
 */
function followLimits(axis: Axis, hasMoved: Int): void {
  const { substep, bounceThreshold } = uniform(StepRecord);
  const { formerSpeed, limitSpeeds, bounciness } = axis;
  axis.formerSpeed = axis.actualSpeed;
  when(hasMoved, () => {
    [axis.min, axis.max] = add([axis.min, axis.max], mul(limitSpeeds, substep));
    const push = axis.impulses[Impulse.Limits];
    const least = mul(bounceThreshold, LIMIT_BOUNCE_SHARE);
    axis.rebounds = [1, -1].map((sign, side) => {
      const impact = mul(sign, sub(limitSpeeds[side], formerSpeed));
      const isTouching = less(0, mul(sign, push));
      const bounces = all(isTouching, less(least, impact));
      axis.formerSpeed = select(bounces, limitSpeeds[side], axis.formerSpeed);
      const rebound = select(bounces, mul(impact, bounciness), select(isTouching, 0, -FAULT_SPEED));
      return select(less(0, bounciness), mul(sign, rebound), 0);
    });
  });
}

/** The impulse that an axis's spring would give if it had no cap, and its speed went on changing as it has. */
function wantedImpulse(axis: Axis, hasMoved: Int): Wide {
  const next = variables({ speed: axis.actualSpeed });
  when(hasMoved, () => {
    next.speed = sub(mul(next.speed, 2), axis.formerSpeed);
  });
  const { bias, compliance } = springLine(axis, { looksAhead: wide(1), softness: [], inverseMass: axis.inverseMass });
  return neg(mul(add(next.speed, bias), inverseOrZero(compliance)));
}

/**
 * Gives each of a ball joint's springs its part of the target spin. And their cap is on the torque of all three together, so
 * all are softened until they would give just that. Bounds that shared the cap out would leave all three on the edge of
 * being held, and the exact solve would never settle which are.
 */
function followBallSprings(bundle: Bundle, hasMoved: Int): void {
  const { joint } = bundle;
  const record = gathered(JointRecord, bundle.slots);
  const isBall = less(0, record.hasBallExtras);
  whenAny(isBall, () => {
    const frameA = multiplyQuats(gathered(ResponseRecord, joint.motionA[0]).rotation, joint.startFrameA);
    const spin = rotate(frameA, unrotate(record.frameB, narrow(record.targetSpin)));
    const turnOf = (axis: Axis): WideVector => combine(axis.direction.slice(LINEAR_ROWS), inThrees(joint.angularRows));
    const sum = variables({ torque: zeros(3) });
    bundle.forEachAxis((axis) => {
      axis.targetSpeed = select(isBall, dot(turnOf(axis), spin), axis.targetSpeed);
      sum.torque = add(sum.torque, mul(wantedImpulse(axis, hasMoved), turnOf(axis)));
    });
    const cap = min(
      mul(single(gathered(AxisRecord, record.firstAxis).springCap), uniform(StepRecord).substep),
      UNBOUNDED,
    );
    const softening = max(mul(length(sum.torque), inverseOrZero(cap)), 1);
    bundle.forEachAxis((axis) => {
      axis.springCap = select(isBall, cap, axis.springCap);
      axis.springSoftening = select(isBall, softening, 1);
    });
  });
}

/** Comes after `weighJoints`. `hasMoved` is 0 at the start of the step, and 1 after each substep. */
export const followAxisExtras = kernel('followAxisExtras', (laneCount, hasMoved) =>
  forEachBundle(
    laneCount,
    (bundle) => {
      followBallSprings(bundle, hasMoved);
      bundle.forEachAxis((axis) => followLimits(axis, hasMoved));
    },
    [ROW_COUNT],
  ),
);
