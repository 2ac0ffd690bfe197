/** Copies joints into bundles at the start of a step, and their forces back at its end. */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ConstraintRecord } from '../../dynamics/constraint-record';
import { ResponseRecord, StepRecord } from '../../dynamics/solver/solver-memory';
import { SLOP } from '../../dynamics/tolerances';
import {
  abs,
  add,
  all,
  any,
  cross,
  difference,
  div,
  dot,
  length,
  less,
  max,
  min,
  mul,
  multiplyQuats,
  narrow,
  select,
  sub,
  swing,
  transform,
  wide,
  zeros,
} from '../../kernel/arithmetic';
import { integer } from '../../kernel/integers';
import { type Int, kernel, type Mask, region, variables, type Wide, when, whenAny } from '../../kernel/tracer';
import { element, gathered, loadInt, uniform } from '../../kernel/views';
import { AxisRecord, Impulse, JointRecord, LINEAR_ROWS, ROW_COUNT } from '../joint-record';
import { measureStrains } from './overload';
import { FARTHEST_LIMIT, isLinear, prepareAxes, storeLimitSpeeds } from './prepare-axes';
import {
  type Axis,
  type Bundle,
  forEachBundle,
  giveOfLocks,
  ifSliding,
  loadVelocities,
  massSplits,
  rowSpeeds,
} from './rows';

/** Newtons or N·m. A force beyond this comes from a body that has faulted, and is forgotten. */
const MAX_FORCE = 1e30;

/** A spring is at rest below this share of the sleep threshold. At the threshold itself a slow gate would stop ajar. */
const RESTING_SHARE = 0.04;

function prepareBodies(bundle: Bundle): void {
  const { joint, slots } = bundle;
  const record = gathered(JointRecord, slots);
  const { nodes } = gathered(ConstraintRecord, slots);
  const [a, b] = nodes.map((slot, side) => {
    const body = gathered(BodyRecord, slot);
    const { center, localCenter, rotation, motion } = body;
    const localArm = sub(side === 0 ? record.anchorA : record.anchorB, localCenter);
    const swung = swing(rotation, narrow(localArm));
    const arm = add(narrow(localArm), swung);
    const { inverseMass, inverseInertia } = gathered(ResponseRecord, motion[0]);
    const splits = massSplits(
      select(less(0, gathered(BodyRecord, nodes[1 - side]).isDynamic), body.jointCount, body.anchorCount),
    );
    const give = giveOfLocks(slot, motion[0], arm);
    const assumedInverseMass = mul(max(inverseMass, give.linear), splits);
    const pose = { center, localArm, swung, arm, rotation };
    return { ...pose, motion, inverseMass, inverseInertia, splits, give, assumedInverseMass };
  });
  joint.motionA = a.motion;
  joint.motionB = b.motion;
  joint.inverseMassA = a.inverseMass;
  joint.inverseMassB = b.inverseMass;
  joint.splits = [a.splits, b.splits];
  joint.assumedInverseMass = add(a.assumedInverseMass, b.assumedInverseMass);
  joint.giveA = a.give.angular;
  joint.giveB = b.give.angular;
  joint.startInertiaA = a.inverseInertia;
  joint.startInertiaB = b.inverseInertia;
  joint.startArmA = a.arm;
  joint.startArmB = b.arm;
  when(bundle.hasFrames, () => {
    const { frameA, frameB } = gathered(JointRecord, slots);
    joint.startFrameA = multiplyQuats(a.rotation, frameA);
    joint.startFrameB = multiplyQuats(b.rotation, frameB);
  });
  // The world's arm reaches from the origin, which may be far away, so the arms are subtracted as doubles too.
  const unturned = difference(sub(b.center, a.center), sub(a.localArm, b.localArm));
  const gap = add(unturned, sub(b.swung, a.swung));
  joint.startGap = gap;
  // Where the joint slides, A's arm reaches to B's anchor.
  const arms = [ifSliding(bundle, a.arm, () => add(a.arm, gap)), b.arm];
  const { substep } = uniform(StepRecord);
  const strains = [a, b].map((body, i) =>
    measureStrains(arms[i], max(...body.inverseMass), body.inverseInertia, substep),
  );
  joint.strains = add(strains[0], strains[1]);
}

function prepare(bundle: Bundle): void {
  const { joint } = bundle;
  const { substep } = uniform(StepRecord);
  const record = gathered(JointRecord, bundle.slots);
  for (const key of ['form', 'axisCount', 'locks', 'countsTurns', 'nearTwist'] as const) {
    Object.assign(joint, { [key]: record[key] });
  }
  joint.lockImpulses = mul(record.lockForces, substep);
  joint.totalImpulse = zeros(ROW_COUNT);
  prepareBodies(bundle);
}

const readHeader = (lane: Int) => uniform(JointRecord, loadInt(element(region('jointLanes'), lane)));

/** Returns 1 if any joint needs `followAxisExtras`. */
export const prepareJoints = kernel('prepareJoints', (laneCount) => {
  const found = variables({ any: integer(0) });
  const prepareAll = (bundle: Bundle) => {
    prepare(bundle);
    when(prepareAxes(bundle), () => {
      found.any = integer(1);
    });
  };
  forEachBundle(laneCount, prepareAll, [ROW_COUNT], readHeader);
  return found.any;
});

const toForces = (impulses: Wide[], rate: Wide): Wide[] =>
  mul(impulses, rate).map((force) => select(less(abs(force), MAX_FORCE), force, 0));

/** Whether the axis's motor has yet to reach a limit, or its spring is still moving. */
function isAtWork(bundle: Bundle, axis: Axis): Mask {
  const { speed, position } = axis;
  const room = select(less(0, speed), sub(axis.max, position), sub(position, axis.min));
  const isDriving = all(less(0, min(abs(speed), axis.maxImpulse)), less(SLOP, room));
  const actual = dot(rowSpeeds(bundle, loadVelocities(bundle)), axis.direction);
  const resting = mul(uniform(StepRecord).sleepThreshold, RESTING_SHARE);
  const cushioning = mul(add(...axis.limitSpring), abs(axis.impulses[Impulse.Limits]));
  const isSprung = less(0, add(axis.stiffness, mul(axis.damping, abs(axis.targetSpeed)), cushioning));
  return any(isDriving, all(isSprung, less(resting, abs(actual))));
}

/** The impulse of an axis's spring and motor, as a push. */
function measureDrive({ slots }: Bundle, axis: Axis): Wide {
  const [spring, friction, braking] = abs(axis.impulses);
  // One that is running will use all that it has on whatever it meets. One that has no cap counts for what it gives now.
  const motor = select(all(less(0, abs(axis.speed)), less(axis.maxImpulse, MAX_FORCE)), axis.maxImpulse, braking);
  const radii = gathered(ConstraintRecord, slots).nodes.map((slot) => {
    const { isDynamic, reach } = gathered(BodyRecord, slot);
    return select(less(0, isDynamic), reach, FARTHEST_LIMIT);
  });
  return div(add(spring, friction, motor), select(isLinear(axis), 1, min(...radii)));
}

/** λ·K·λ, with K as in rows.ts. */
function measureBurden({ joint }: Bundle, force: Wide[], torque: Wide[]): Wide {
  const inertias = [joint.inverseInertiaA, joint.inverseInertiaB];
  const turning = [joint.armA, joint.armB].map((arm, side) => {
    const moment = add(cross(arm, force), torque);
    return mul(dot(moment, transform(inertias[side], moment)), joint.splits[side]);
  });
  return add(dot(force, mul(force, joint.assumedInverseMass)), ...turning);
}

/** Writes the joints' mean loads over the step. Returns 1 if any is past its breaking point. */
export const weighLoads = kernel('weighLoads', (laneCount) => {
  const found = variables({ any: integer(0) });
  forEachBundle(laneCount, ({ joint, rowCount, slots }) => {
    const record = gathered(JointRecord, slots);
    const rate = div(1, uniform(StepRecord).dt);
    const mean = [...toForces(joint.totalImpulse.slice(0, rowCount), rate), ...zeros(ROW_COUNT - rowCount)];
    const [force, torque] = [mean.slice(0, LINEAR_ROWS), mean.slice(LINEAR_ROWS)];
    const [mostForce, mostTorque] = narrow([record.breakForce, record.breakTorque]);
    const breaks = any(less(mostForce, length(force)), less(mostTorque, length(torque)));
    Object.assign(record, { force, torque, isBroken: select(breaks, 1, 0) });
    whenAny(breaks, () => {
      found.any = integer(1);
    });
  });
  return found.any;
});

/** Returns 1 if any joint is busy. */
export const storeJoints = kernel('storeJoints', (laneCount) => {
  const found = variables({ any: integer(0) });
  forEachBundle(laneCount, (bundle) => {
    const { joint, rowCount } = bundle;
    const { inverseSubstep } = uniform(StepRecord);
    const record = gathered(JointRecord, bundle.slots);
    const state = variables({ isBusy: wide(0), drive: wide(0) });
    bundle.forEachAxis((axis) => {
      gathered(AxisRecord, axis.slot).forces = toForces(axis.impulses, inverseSubstep);
      storeLimitSpeeds(axis);
      state.drive = add(state.drive, measureDrive(bundle, axis));
      state.isBusy = select(isAtWork(bundle, axis), 1, state.isBusy);
    });
    const { force, torque } = record;
    const { isBusy } = state;
    record.isBusy = isBusy;
    record.lockForces = toForces(joint.lockImpulses.slice(0, rowCount), inverseSubstep);
    // A body that has faulted may have left a NaN here.
    const { nearTwist } = joint;
    if (rowCount > LINEAR_ROWS)
      record.nearTwist = select(less(abs(nearTwist), FARTHEST_LIMIT), nearTwist, record.nearTwist);

    const load = { force: length(force), torque: length(torque), drive: toForces([state.drive], inverseSubstep)[0] };
    const wrenches = [joint.inverseInertiaA, joint.inverseInertiaB].map((inverseInertia, side) =>
      rowCount > LINEAR_ROWS ? mul(length(transform(inverseInertia, torque)), joint.splits[side]) : wide(0),
    );
    Object.assign(gathered(ConstraintRecord, bundle.slots), load, {
      wrenches: toForces(wrenches, wide(1)),
      gap: toForces([length(mul(joint.errors.slice(0, LINEAR_ROWS), joint.locks.slice(0, LINEAR_ROWS)))], wide(1))[0],
      burden: toForces([measureBurden(bundle, force, torque)], wide(1))[0],
      straightening: toForces([mul(load.force, joint.strains[0])], inverseSubstep)[0],
    });
    whenAny(less(0, isBusy), () => {
      found.any = integer(1);
    });
  });
  return found.any;
});
