/**
 * Works out each joint's errors, rows and masses for the poses that its bodies have reached.
 *
 * Contacts do this once a step, but joints must on every substep. A joint that pushed along last substep's arm would
 * exert a torque about its own pivot, and a pendulum would lose its swing.
 */

import { MotionRecord, ResponseRecord, StepRecord } from '../../dynamics/solver/solver-memory';
import {
  abs,
  add,
  all,
  axesOf,
  combine,
  conjugate,
  cross,
  div,
  dot,
  less,
  max,
  min,
  mul,
  multiplyQuats,
  rotateMatrix,
  select,
  sqrt,
  sub,
  swing,
  type WideMatrix,
  type WideQuat,
  type WideVector,
  wide,
  zeros,
} from '../../kernel/arithmetic';
import { factorize } from '../../kernel/factor';
import { hotKernel, type Slots, type Wide, when } from '../../kernel/tracer';
import { gathered, uniform } from '../../kernel/views';
import { Coordinate, LINEAR_ROWS } from '../joint-record';
import { aimAxis } from './axis-parts';
import {
  type Axis,
  along,
  type Bundle,
  forEachBundle,
  ifSliding,
  inverseMassMatrix,
  loadVelocities,
  rowSpeeds,
} from './rows';
import { swingAndTwist } from './swing-twist';

/** Metres or radians. A shorter vector has no direction to speak of. */
const LEAST_LENGTH = 1e-9;

/** Radians in a substep. Beyond this the aim along the chord fades: it grows as the spin squared, and would feed the spin. */
const MAX_CHORD_TURN = 0.5;

/** Radians in a substep. Beyond this the inertia is not turned with the body: each jump of it would add energy. */
const MAX_INERTIA_TURN = 1;

/** The share of that aim which is left, for the square of the turn. */
function fadeChord(squaredTurn: Wide): Wide {
  const excess = mul(squaredTurn, 1 / (MAX_CHORD_TURN * MAX_CHORD_TURN));
  return div(1, max(1, mul(excess, excess)));
}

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
    centripetal: mul(cross(angular, cross(angular, arm)), fadeChord(squaredTurn)),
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
    joint.drift = zeros(LINEAR_ROWS);
  });
  return [...ifSliding(bundle, gap, (linearRows) => along(linearRows, gap)), ...angles];
}

interface Measure {
  position: Wide;
  direction: Wide[];
  drift: Wide;
}

/**
 * The length x of a vector of coordinates changes along the vector's own direction. A speed u across that direction
 * also takes it to √(x² + bend · h²·u²) within a substep, where `bend` is 1 for a path that is straight.
 */
function measureLength(parts: Wide[], speeds: Wide[], bend: (squaredLength: Wide) => Wide): Measure {
  const { substep, inverseSubstep } = uniform(StepRecord);
  const squared = dot(parts, parts);
  const position = sqrt(squared);
  const fallback = parts.map((_, i) => wide(i === 1 ? 1 : 0));
  const direction = select(less(LEAST_LENGTH, position), mul(parts, div(1, position)), fallback);
  const across = mul(sub(speeds, mul(dot(speeds, direction), direction)), substep);
  const reached = sqrt(max(add(squared, mul(dot(across, across), bend(squared))), 0));
  const share = fadeChord(div(dot(across, across), max(squared, LEAST_LENGTH * LEAST_LENGTH)));
  return { position, direction, drift: mul(sub(reached, position), inverseSubstep, share) };
}

/** A swinging axis follows a great circle, which bends by sin 2φ / 2φ. This has the same zeros, and is near enough between. */
function swingBend(squaredAngle: Wide): Wide {
  const share = mul(squaredAngle, 1 / (Math.PI * Math.PI));
  return div(mul(sub(1, mul(4, share)), sub(1, share)), add(1, mul(2, share)));
}

/** Where an axis is, and its direction among the rows. Three rows have only the distance, and six all the others. */
function measureAxis(axis: Axis, coordinates: Wide[], speeds: Wide[]): Measure {
  if (coordinates.length === LINEAR_ROWS) return measureLength(coordinates, speeds, () => wide(1));
  const { coordinate } = axis;
  const is = (other: Coordinate) => less(abs(sub(coordinate, other)), 0.5);
  const cone = measureLength(coordinates.slice(Coordinate.SwingY), speeds.slice(Coordinate.SwingY), swingBend);
  const isCone = is(Coordinate.Cone);
  return {
    drift: select(isCone, cone.drift, 0),
    position: coordinates.reduce((found, value, row) => select(is(row), value, found), cone.position),
    direction: coordinates.map((_, row) =>
      select(is(row), 1, row < Coordinate.SwingY ? 0 : select(isCone, cone.direction[row - Coordinate.SwingY], 0)),
    ),
  };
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
    joint.drift = mul(sub(b.centripetal, a.centripetal), mul(uniform(StepRecord).substep, 0.5));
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
      const { position, direction, drift } = measureAxis(axis, joint.errors.slice(0, bundle.rowCount), speeds);
      Object.assign(axis, { position, drift });
      aimAxis(axis, direction, matrix, joint.factors);
    });
  }),
);
