/**
 * What changes in an axis's laws from one substep to the next, beyond its position: limits that move or bounce, and the
 * springs of a ball joint that share a target spin or a cap. A step in which no joint has any of these skips this kernel.
 */

import { ResponseRecord, StepRecord } from '../../dynamics/solver/solver-memory';
import { FAULT_SPEED, LIMIT_BOUNCE_SHARE } from '../../dynamics/tolerances';
import {
  abs,
  add,
  all,
  combine,
  div,
  dot,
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
import { solveLaw, springLaw, UNBOUNDED } from './axis-parts';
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

/** The impulse that an axis's spring would give if it had no cap. */
function wantedImpulse(axis: Axis): Wide {
  const { inverseMass } = axis;
  const law = springLaw(axis, { looksAhead: wide(1), softness: [], inverseMass }, axis.actualSpeed);
  const upper = select(less(0, law.compliance), UNBOUNDED, 0);
  const freeSpeed = sub(axis.actualSpeed, mul(inverseMass, axis.impulses[Impulse.Spring]));
  return solveLaw({ ...law, lower: neg(upper), upper }, freeSpeed, inverseMass);
}

/**
 * Gives each of a ball joint's springs its part of the target spin. And their cap is on the torque of all three together,
 * so each gets its part of what they want, cut down to the cap, and also whatever of the cap is then left over.
 */
function followBallSprings(bundle: Bundle): void {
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
      const wanted = wantedImpulse(axis);
      axis.springCap = select(isBall, abs(wanted), axis.springCap);
      sum.torque = add(sum.torque, mul(wanted, turnOf(axis)));
    });
    const cap = min(
      mul(single(gathered(AxisRecord, record.firstAxis).springCap), uniform(StepRecord).substep),
      UNBOUNDED,
    );
    const size = length(sum.torque);
    const share = select(less(cap, size), div(cap, size), 1);
    bundle.forEachAxis((axis) => {
      axis.springCap = select(isBall, add(mul(axis.springCap, share), max(sub(cap, size), 0)), axis.springCap);
    });
  });
}

/** Comes after `weighJoints`. `hasMoved` is 0 at the start of the step, and 1 after each substep. */
export const followAxisExtras = kernel('followAxisExtras', (laneCount, hasMoved) =>
  forEachBundle(
    laneCount,
    (bundle) => {
      bundle.forEachAxis((axis) => followLimits(axis, hasMoved));
      followBallSprings(bundle);
    },
    [ROW_COUNT],
  ),
);
