/**
 * Works out each joint's errors, rows and masses for the poses that its bodies have reached.
 *
 * Contacts do this once a step, but joints must on every substep. A joint that pushed along last substep's arm would
 * exert a torque about its own pivot, and a pendulum would lose its swing.
 */

import { MotionRecord, ResponseRecord, StepRecord } from '../../dynamics/solver/solver-memory';
import { MAX_INERTIA_TURN } from '../../dynamics/tolerances';
import {
  add,
  all,
  axesOf,
  combine,
  conjugate,
  dot,
  less,
  min,
  mul,
  multiplyQuats,
  rotateMatrix,
  select,
  sub,
  swing,
  type WideMatrix,
  type WideQuat,
  type WideVector,
} from '../../kernel/arithmetic';
import { factorize } from '../../kernel/factor';
import { hotKernel, type Slots, type Wide, when } from '../../kernel/tracer';
import { gathered, uniform } from '../../kernel/views';
import { LINEAR_ROWS } from '../joint-record';
import { aimAxis } from './axis-parts';
import { measureAxis } from './measure-axis';
import { along, type Bundle, forEachBundle, ifSliding, inverseMassMatrix, loadVelocities, rowSpeeds } from './rows';
import { swingAndTwist } from './swing-twist';

/** How a body has turned in this step, what that makes of its arm and its inertia, and how far its anchor has moved. */
function follow(motion: Slots, startArm: WideVector, startInertia: WideMatrix) {
  const turn = gathered(ResponseRecord, motion).rotation;
  const { shift, angular } = gathered(MotionRecord, motion);
  const swung = swing(turn, startArm);
  const arm = add(startArm, swung);
  const { substep } = uniform(StepRecord);
  const squaredTurn = mul(dot(angular, angular), substep, substep);
  const isSlow = less(squaredTurn, MAX_INERTIA_TURN * MAX_INERTIA_TURN);
  // A locked axis is fixed in the world, and must not turn with the body.
  const isFree = less(0, min(...startInertia.slice(0, 3)));
  return {
    turn,
    arm,
    inverseInertia: rotateMatrix(select(all(isFree, isSlow), turn, [0, 0, 0, 1]), startInertia),
    moved: add(shift, swung),
  };
}

/** Sets the rows that depend on the frames, and returns all six coordinates. */
function aimFrames(bundle: Bundle, turnA: WideQuat, turnB: WideQuat, gap: WideVector): Wide[] {
  const { joint } = bundle;
  const frameA = multiplyQuats(turnA, joint.startFrameA);
  const frameB = multiplyQuats(turnB, joint.startFrameB);
  const axes = axesOf(frameA);
  const { nearTwist } = joint;
  const { angles, rows } = swingAndTwist(multiplyQuats(conjugate(frameA), frameB), nearTwist);
  joint.nearTwist = select(less(0, joint.countsTurns), angles[0], nearTwist);
  joint.angularRows = rows.flatMap((row) => combine(row, axes));
  when(bundle.isSliding, () => {
    joint.linearRows = axes.flat();
    // These rows turn with A, which sweeps them past B's anchor. So A's arm must reach that far.
    joint.armA = add(joint.armA, gap);
  });
  return [...ifSliding(bundle, gap, (linearRows) => along(linearRows, gap)), ...angles];
}

export const followJoints = hotKernel('followJoints', (laneCount) =>
  forEachBundle(laneCount, (bundle) => {
    const { joint } = bundle;
    const a = follow(joint.motionA[0], joint.startArmA, joint.startInertiaA);
    joint.armA = a.arm;
    joint.inverseInertiaA = a.inverseInertia;
    const b = follow(joint.motionB[0], joint.startArmB, joint.startInertiaB);
    joint.armB = b.arm;
    joint.inverseInertiaB = b.inverseInertia;
    const gap = add(joint.startGap, sub(b.moved, a.moved));
    const coordinates = bundle.rowCount === LINEAR_ROWS ? gap : aimFrames(bundle, a.turn, b.turn, gap);
    joint.errors = coordinates;
  }),
);

/** This is a kernel apart because the two together are too long for V8 to optimise their portable form. */
export const weighJoints = hotKernel('weighJoints', (laneCount) =>
  forEachBundle(laneCount, (bundle) => {
    const { joint } = bundle;
    const matrix = inverseMassMatrix(bundle);
    joint.factors = factorize(matrix, joint.locks);
    bundle.forEachAxis((axis) => {
      const speeds = rowSpeeds(bundle, loadVelocities(bundle));
      const { position, direction, drift } = measureAxis(bundle, axis, joint.errors.slice(0, bundle.rowCount), speeds);
      Object.assign(axis, { position, drift, actualSpeed: dot(speeds, direction) });
      aimAxis(axis, direction, matrix, joint.factors);
    });
  }),
);
