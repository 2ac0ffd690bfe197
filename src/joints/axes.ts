/** Editing what a joint locks, and the parts on its other coordinates. Call `reviseJoint` after any of it. */

import { ConstraintRecord } from '../dynamics/constraint-record';
import { Vec3 } from '../math/vec3';
import { NONE } from '../memory/record';
import { readTargetAngles, readTwist } from './frames';
import { AxisRecord, Coordinate, Form, JointKind, JointRecord, Part } from './joint-record';
import type { Joints } from './joints';

/** The fields of each part, with the values at which they do nothing. */
const PART_FIELDS = {
  [Part.Limits]: {
    min: -Infinity,
    max: Infinity,
    bounciness: 0,
    limitStiffness: 0,
    limitDamping: 0,
    limitFrequency: 0,
    limitDampingRatio: 0,
    maxAboutZ: -1,
  },
  [Part.Spring]: {
    stiffness: 0,
    damping: 0,
    target: 0,
    frequency: 0,
    dampingRatio: 0,
    targetSpeed: 0,
    springCap: Infinity,
  },
  [Part.Motor]: { speed: 0, maxForce: 0 },
  [Part.Friction]: { friction: 0 },
};

const IDLE_VALUES = {
  ...PART_FIELDS[Part.Limits],
  ...PART_FIELDS[Part.Spring],
  ...PART_FIELDS[Part.Motor],
  ...PART_FIELDS[Part.Friction],
};

/** The settings of an axis, by the names of their fields. Each part has some of them. */
export type PartValues = typeof IDLE_VALUES;

const fieldsOf = (values: Partial<PartValues>) => Object.keys(values) as (keyof PartValues)[];

const EXTRA_FIELDS = fieldsOf(IDLE_VALUES).filter((key) => AxisRecord[key] >= AxisRecord.frequency);

/** Radians. Limits that leave this much of the circle out tell which turn the twist is in, with no need to count. */
const LEAST_EXCLUDED_ARC = 0.5;

/** Metres or radians. A limit that is moved further was as good as absent. */
const FARTHEST_MOVE = 1e9;

export const isLocked = ({ table }: Joints, joint: number, coordinate: Coordinate): boolean =>
  table.float(joint, JointRecord.locks + coordinate) !== 0;

export function setLocked(joints: Joints, joint: number, coordinate: Coordinate, locked: boolean): void {
  if (isLocked(joints, joint, coordinate) === locked) return;
  joints.table.setFloat(joint, JointRecord.locks + coordinate, +locked);
  joints.forgetForces(joint);
}

export function listAxes({ table, axes }: Joints, joint: number): number[] {
  const list = [];
  for (let axis = table.int(joint, JointRecord.firstAxis); axis !== NONE; axis = axes.int(axis, AxisRecord.next)) {
    list.push(axis);
  }
  return list;
}

/** Whether an axis has a spring that is given by its frequency. */
export const isTuned = ({ axes }: Joints, axis: number): boolean =>
  axes.double(axis, AxisRecord.frequency) + axes.double(axis, AxisRecord.limitFrequency) > 0;

/** The last axis of the joint that comes before `coordinate`, or `NONE`. */
function axisBefore({ table, axes }: Joints, joint: number, coordinate: Coordinate): number {
  let previous = NONE;
  for (let axis = table.int(joint, JointRecord.firstAxis); axis !== NONE; axis = axes.int(axis, AxisRecord.next)) {
    if (axes.float(axis, AxisRecord.coordinate) < coordinate) previous = axis;
  }
  return previous;
}

const axisAfter = ({ table, axes }: Joints, joint: number, previous: number): number =>
  previous === NONE ? table.int(joint, JointRecord.firstAxis) : axes.int(previous, AxisRecord.next);

function link({ table, axes }: Joints, joint: number, previous: number, axis: number): void {
  if (previous === NONE) table.setInt(joint, JointRecord.firstAxis, axis);
  else axes.setInt(previous, AxisRecord.next, axis);
}

function findAxis(joints: Joints, joint: number, coordinate: Coordinate): number {
  const axis = axisAfter(joints, joint, axisBefore(joints, joint, coordinate));
  return joints.axes.float(axis, AxisRecord.coordinate) === coordinate ? axis : NONE;
}

function addAxis(joints: Joints, joint: number, coordinate: Coordinate): number {
  const { table, axes } = joints;
  const previous = axisBefore(joints, joint, coordinate);
  const axis = axes.allocate();
  axes.setInt(axis, AxisRecord.jointId, table.int(joint, JointRecord.id));
  axes.setFloat(axis, AxisRecord.coordinate, coordinate);
  for (const key of fieldsOf(IDLE_VALUES)) axes.setDouble(axis, AxisRecord[key], IDLE_VALUES[key]);
  axes.setInt(axis, AxisRecord.next, axisAfter(joints, joint, previous));
  link(joints, joint, previous, axis);
  table.addInt(joint, JointRecord.axisCount, 1);
  return axis;
}

/** A part's settings, or null if the coordinate has no such part. */
export function getPart(joints: Joints, joint: number, coordinate: Coordinate, part: Part): PartValues | null {
  const { axes } = joints;
  const axis = findAxis(joints, joint, coordinate);
  if (!axes.hasBits(axis, AxisRecord.parts, part)) return null;
  const values = {} as PartValues;
  for (const key of fieldsOf(PART_FIELDS[part])) values[key] = axes.double(axis, AxisRecord[key]);
  return values;
}

/** Notes how far limits are about to move. An oval cone's move has no one size, and counts as none. */
function noteLimitMoves({ axes }: Joints, axis: number, limits: Partial<PartValues>): void {
  for (const [side, key] of (['min', 'max'] as const).entries()) {
    const move = (limits[key] ?? Infinity) - axes.double(axis, AxisRecord[key]);
    const field = AxisRecord.limitMotion + side;
    if (Math.abs(move) < FARTHEST_MOVE && (limits.maxAboutZ ?? -1) < 0) {
      axes.setFloat(axis, field, axes.float(axis, field) + move);
    }
  }
}

/** Gives a coordinate a part, or with null takes it away. An axis lasts as long as it has any part. */
export function setPart(
  joints: Joints,
  joint: number,
  coordinate: Coordinate,
  part: Part,
  settings: Partial<PartValues> | null,
): void {
  const { table, axes } = joints;
  const axis = findAxis(joints, joint, coordinate) || (settings ? addAxis(joints, joint, coordinate) : NONE);
  if (axis === NONE) return;
  const wasTuned = isTuned(joints, axis);
  if (settings && part === Part.Limits) noteLimitMoves(joints, axis, settings);
  for (const key of fieldsOf(PART_FIELDS[part]))
    axes.setDouble(axis, AxisRecord[key], settings?.[key] ?? IDLE_VALUES[key]);
  if (!wasTuned && isTuned(joints, axis)) joints.tuner.adopt(joint);
  axes.setBits(axis, AxisRecord.parts, part, settings !== null);
  if (axes.int(axis, AxisRecord.parts) !== 0) return;
  link(joints, joint, axisBefore(joints, joint, coordinate), axes.int(axis, AxisRecord.next));
  axes.free(axis);
  table.addInt(joint, JointRecord.axisCount, -1);
}

function formOf(joints: Joints, joint: number): Form {
  const locks = (coordinates: Coordinate[]) => coordinates.map((each) => isLocked(joints, joint, each));
  const kind = joints.table.int(joint, JointRecord.kind);
  if (kind === JointKind.Distance || kind === JointKind.Spring || kind >= JointKind.Gear) return Form.Point;
  if (locks([Coordinate.X, Coordinate.Y, Coordinate.Z]).includes(false)) return Form.Sliding;
  const turnsFreely = !locks([Coordinate.Twist, Coordinate.SwingY, Coordinate.SwingZ]).includes(true);
  return turnsFreely && joints.table.int(joint, JointRecord.axisCount) === 0 ? Form.Point : Form.Pinned;
}

/** Aims each of a ball joint's three springs at its own share of the target rotation. */
function aimSprings(joints: Joints, joint: number): void {
  if (!getPart(joints, joint, Coordinate.Twist, Part.Spring)) return;
  const { x, y, z } = readTargetAngles(joints, joint, new Vec3());
  for (const [i, angle] of [x, y, z].entries()) {
    joints.axes.setDouble(findAxis(joints, joint, Coordinate.Twist + i), AxisRecord.target, angle);
  }
}

function markExtras(joints: Joints, joint: number, isBall: boolean): void {
  const { table, axes } = joints;
  const cap = isBall ? getPart(joints, joint, Coordinate.Twist, Part.Spring)?.springCap : undefined;
  const spins = !table.position(joint, JointRecord.targetSpin, new Vec3()).isZero();
  table.setFloat(joint, JointRecord.hasBallExtras, +(spins || (cap ?? Infinity) < Infinity));
  for (const axis of listAxes(joints, joint)) {
    const isUsed = (key: keyof PartValues) => axes.double(axis, AxisRecord[key]) !== IDLE_VALUES[key];
    axes.setFloat(axis, AxisRecord.hasExtras, +(spins || EXTRA_FIELDS.some(isUsed)));
  }
}

/** Derives what the solver reads from the joint's locks and axes. */
export function reviseJoint(joints: Joints, joint: number): void {
  const { table } = joints;
  const form = formOf(joints, joint);
  if (form !== table.int(joint, JointRecord.form)) joints.forgetForces(joint);
  table.setInt(joint, JointRecord.form, form);
  const isPath = table.int(joint, JointRecord.kind) === JointKind.Path;
  const isSlack = form === Form.Point && !isLocked(joints, joint, Coordinate.X) && !isPath;
  joints.simulation.constraints.setInt(joint, ConstraintRecord.isSlack, +isSlack);
  const isBall = table.int(joint, JointRecord.kind) === JointKind.Ball;
  if (isBall) aimSprings(joints, joint);
  markExtras(joints, joint, isBall);

  const limits = getPart(joints, joint, Coordinate.Twist, Part.Limits) ?? IDLE_VALUES;
  const { min, max } = limits;
  // Soft limits can be passed by any angle.
  const isSoft = !isBall && limits.limitStiffness + limits.limitDamping + limits.limitFrequency > 0;
  const isNarrow = !isSoft && max - min < 2 * Math.PI - LEAST_EXCLUDED_ARC;
  // A ball joint gains a whole turn of twist by swinging once round the far pole, so its turns mean nothing.
  const isLoose = isBall && max - min === Infinity;
  const countsTurns = !isNarrow && !isLoose && !isLocked(joints, joint, Coordinate.Twist);
  const target = getPart(joints, joint, Coordinate.Twist, Part.Spring)?.target ?? 0;
  if (countsTurns) {
    if (table.float(joint, JointRecord.countsTurns) === 0) {
      table.setFloat(joint, JointRecord.nearTwist, readTwist(joints, joint));
    }
  } else table.setFloat(joint, JointRecord.nearTwist, isNarrow ? (min + max) / 2 : target);
  table.setFloat(joint, JointRecord.countsTurns, +countsTurns);
}
