/** Making and changing a joint from its options: first all that can be refused, then the changes. */

import { ConstraintRecord } from '../../dynamics/constraint-record';
import { allowCollision } from '../../dynamics/constraints';
import { describe, PhysicsError, refuse } from '../../input/error';
import { asGiven, orNull, type Parsed, type Reader, readOptions } from '../../input/options';
import { readBoolean, readChoice, readLimit } from '../../input/scalars';
import { readDirection, readPosition, readRotation, readVector, writeVector } from '../../input/vectors';
import { listAxes, reviseJoint, setLocked } from '../../joints/axes';
import { carryAnchor, LEAST_SINE, orientFrames, readOffset } from '../../joints/frames';
import { AxisRecord, JointRecord } from '../../joints/joint-record';
import type { Joints } from '../../joints/joints';
import { Quat } from '../../math/quat';
import { Vec3, Y_AXIS, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { Body } from '../bodies/body';
import type { WorldContext } from '../context';
import { readEntity } from '../entity';
import { readId } from '../ids';
import type { JointOptions, JointType } from './joint-options';
import { JOINT_TYPES, KINDS } from './kinds';
import { checkOrder, FIRMNESS_READERS, mergeSpring } from './part-settings';

/** N/m, for a spring joint. */
const DEFAULT_STIFFNESS = 100;

/** The options that change how a joint's bodies stand at rest. */
export const PLACEMENTS = ['anchor', 'connectedAnchor', 'axis', 'secondaryAxis', 'restRotation'];

const X_AXIS = new Vec3(1, 0, 0);
const vector = new Vec3();

const readAnchor = (value: unknown, name: string) => readPosition(value, name, new Vec3());

/** It keeps its length, so that it reads back as it was given. */
function readAxis(value: unknown, name: string): Vec3 {
  return readVector(value, name, readDirection(value, name, new Vec3()));
}

const COMMON_READERS = {
  id: readId,
  type: asGiven,
  body: asGiven,
  connectedBody: asGiven,
  anchor: readAnchor,
  connectedAnchor: orNull(readAnchor),
  axis: readAxis,
  restRotation: orNull((value, name) => readRotation(value, name, new Quat())),
  breakForce: readLimit,
  breakTorque: readLimit,
  enableCollision: readBoolean,
  enabled: readBoolean,
  userData: asGiven,
};

type Changes = Parsed<typeof COMMON_READERS> & {
  secondaryAxis?: Vec3;
  minDistance?: number;
  maxDistance?: number;
  motor?: unknown;
  restLength?: number;
};

export const hasSecondaryAxis = (type: JointType) => type === 'ball' || type === 'configurable';

/** Checks options for a joint of this type. `current` gives what a setting holds now. */
function readChanges(type: JointType, options: unknown, current: (key: string) => unknown): Changes {
  const readers: Record<string, Reader> = { ...COMMON_READERS };
  const { lacks = [], fixed = [], check } = KINDS[type];
  for (const key of lacks) delete readers[key];
  for (const key of fixed) readers[key] = asGiven;
  if (hasSecondaryAxis(type)) readers.secondaryAxis = readAxis;
  for (const [key, setting] of Object.entries(KINDS[type].settings)) {
    readers[key] = (value, name) => setting.read(value, name, current(key));
  }
  const changes: Changes = readOptions(options, `A ${type} joint`, readers);
  check?.(changes, current);
  if (type === 'distance') {
    const { minDistance = current('minDistance') ?? 0, maxDistance = current('maxDistance') ?? Infinity } = changes;
    checkOrder(minDistance as number, maxDistance as number, 'minDistance', 'maxDistance');
  }
  if (type !== 'spring') return changes;
  const keys = Object.keys(FIRMNESS_READERS);
  if (!keys.some((key) => key in changes)) return changes;
  const spring = keys.map((key) => [key, current(key) ?? (key === 'stiffness' ? DEFAULT_STIFFNESS : 0)]);
  return mergeSpring(Object.fromEntries(spring), changes, 'A spring joint');
}

/**
 * Refuses a `secondaryAxis` that the user gave and that says nothing. One that was left out may lie along `axis`, and a
 * save holds it so. `currentAxis` is the joint's unless the changes have their own.
 */
export function checkSecondaryAxis({ axis, secondaryAxis }: Changes, currentAxis = X_AXIS): void {
  if (!secondaryAxis) return;
  const main = axis ?? currentAxis;
  const sine = new Vec3().cross(new Vec3().normalize(main), new Vec3().normalize(secondaryAxis)).length();
  if (sine >= LEAST_SINE) return;
  refuse(
    'secondaryAxis',
    writeVector(secondaryAxis),
    `a direction across axis, which is ${describe(writeVector(main))}`,
  );
}

interface NewJoint {
  type: JointType;
  bodyA: number;
  bodyB: number;
  changes: Changes;
}

export function readNewJoint(context: WorldContext, options: JointOptions): NewJoint {
  if (typeof options !== 'object' || options === null) refuse('createJoint options', options, 'an object');
  const type = readChoice(options.type, 'type', JOINT_TYPES);
  const changes = readChanges(type, options, () => undefined);
  const ends = KINDS[type].readBodies?.(context, changes);
  if (ends) return { type, bodyA: ends[0], bodyB: ends[1], changes };
  const readBody = (value: unknown, name: string) => readEntity(context, value, name, Body, 'a body').slot;
  const bodyB = readBody(changes.body, 'body');
  const bodyA = (changes.connectedBody ?? null) === null ? NONE : readBody(changes.connectedBody, 'connectedBody');
  if (bodyA === bodyB) {
    const message = 'connectedBody is body itself. Name another body, or leave it out to join body to the world.';
    throw new PhysicsError('invalid-argument', message);
  }
  return { type, bodyA, bodyB, changes };
}

export function readJointChanges(joints: Joints, joint: number, type: JointType, options: unknown): Changes {
  const changes = readChanges(type, options, (key) => KINDS[type].settings[key].get(joints, joint));
  for (const key of ['type', 'body', 'connectedBody', ...(KINDS[type].fixed ?? [])]) {
    if (key in changes) {
      throw new PhysicsError('unsupported', `A joint's ${key} cannot be changed. Remove the joint and create another.`);
    }
  }
  checkSecondaryAxis(changes, joints.table.position(joint, JointRecord.axis, vector));
  return changes;
}

function placeAnchors(joints: Joints, joint: number, { anchor, connectedAnchor }: Changes): void {
  const { table } = joints;
  if (anchor) table.setPosition(joint, JointRecord.anchorB, anchor);
  if (connectedAnchor === undefined) return;
  table.position(joint, JointRecord.anchorB, vector);
  const place = connectedAnchor ?? carryAnchor(joints, joints.bodyA(joint), joints.bodyB(joint), vector, vector);
  table.setPosition(joint, JointRecord.anchorA, place);
}

function placeAxes(joints: Joints, joint: number, { axis, secondaryAxis, restRotation }: Changes): void {
  if (axis) joints.table.setPosition(joint, JointRecord.axis, axis);
  if (secondaryAxis) joints.table.setPosition(joint, JointRecord.secondaryAxis, secondaryAxis);
  if (axis || secondaryAxis || restRotation !== undefined) orientFrames(joints, joint, restRotation);
}

function writeSettings(joints: Joints, joint: number, type: JointType, changes: Changes): void {
  const { table, simulation } = joints;
  const { breakForce, breakTorque, enableCollision, enabled } = changes;
  for (const [key, setting] of Object.entries(KINDS[type].settings)) {
    if (key in changes) setting.write(joints, joint, changes[key as keyof Changes]);
  }
  KINDS[type].finish?.(joints, joint, changes);
  reviseJoint(joints, joint);
  if (breakForce !== undefined) table.setDouble(joint, JointRecord.breakForce, breakForce);
  if (breakTorque !== undefined) table.setDouble(joint, JointRecord.breakTorque, breakTorque);
  if (enableCollision !== undefined) allowCollision(simulation, joint, enableCollision);
  if (enabled !== undefined) joints.setEnabled(joint, enabled);
}

/** The defaults that depend on how far apart the anchors are. */
function defaultLengths(type: JointType, { minDistance, maxDistance, motor }: Changes, length: number): object {
  if (type === 'spring') return { stiffness: DEFAULT_STIFFNESS, restLength: length };
  if (type !== 'distance') return {};
  const isRod = minDistance === undefined && maxDistance === undefined && !motor;
  return isRod ? { minDistance: length, maxDistance: length } : { minDistance: 0, maxDistance: Infinity };
}

/** Makes a joint's records, and returns its slot. */
export function buildJoint(joints: Joints, { type, bodyA, bodyB, changes }: NewJoint): number {
  const joint = joints.create(JOINT_TYPES.indexOf(type), bodyA, bodyB, changes.id);
  for (const coordinate of KINDS[type].locked) setLocked(joints, joint, coordinate, true);
  const defaults = KINDS[type].start?.(joints, joint, changes);
  placeAnchors(joints, joint, { connectedAnchor: null, ...defaults, ...changes });
  placeAxes(joints, joint, { axis: X_AXIS, secondaryAxis: Y_AXIS, restRotation: null, ...changes });
  const lengths = defaultLengths(type, changes, readOffset(joints, joint, vector).length());
  writeSettings(joints, joint, type, { enabled: true, ...lengths, ...defaults, ...changes });
  // Its limits have been given their first places, and have not moved.
  for (const axis of listAxes(joints, joint)) joints.axes.setVector(axis, AxisRecord.limitMotion, ZERO);
  return joint;
}

export function editJoint(joints: Joints, joint: number, type: JointType, changes: Changes): void {
  placeAnchors(joints, joint, changes);
  placeAxes(joints, joint, changes);
  if (PLACEMENTS.some((key) => key in changes)) {
    joints.tuner.noteJoint(joint);
    joints.rowJoints?.gears.meshOn(joint);
  }
  writeSettings(joints, joint, type, changes);
  const isActive = joints.simulation.constraints.int(joint, ConstraintRecord.isActive) !== 0;
  if (isActive && Object.keys(changes).some((key) => key !== 'userData' && key !== 'id')) joints.wake(joint);
}
