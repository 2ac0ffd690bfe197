/** A joint's frames in double precision: placing them, and reading its coordinates from the bodies' present poses. */

import { BodyRecord } from '../dynamics/bodies/body-record';
import { getBodyPose, getPointVelocity } from '../dynamics/bodies/poses';
import { Pose } from '../math/pose';
import { Quat } from '../math/quat';
import { atan2 } from '../math/trigonometry';
import { Vec3 } from '../math/vec3';
import { JointRecord } from './joint-record';
import type { Joints } from './joints';

/** A secondary axis is of no use if the sine of its angle to the axis is below this. */
export const LEAST_SINE = 1e-4;

const frameA = new Pose();
const frameB = new Pose();
const turn = new Quat();
const vector = new Vec3();
const other = new Vec3();

/** Puts the joint's two frames, in the world, in `frameA` and `frameB`. */
function loadFrames(joints: Joints, joint: number): void {
  loadFrame(joints, joint, joints.bodyA(joint), JointRecord.anchorA, JointRecord.frameA, frameA);
  loadFrame(joints, joint, joints.bodyB(joint), JointRecord.anchorB, JointRecord.frameB, frameB);
}

function loadFrame(
  { simulation, table }: Joints,
  joint: number,
  body: number,
  anchor: number,
  frame: number,
  out: Pose,
) {
  getBodyPose(simulation, body, out);
  out.position.copy(out.toWorld(table.position(joint, anchor, vector), vector));
  out.rotation.multiply(out.rotation, table.rotation(joint, frame, turn));
}

/** Where B's anchor would be in A's space now, if it were at `anchor` in B's. */
export function carryAnchor({ simulation }: Joints, bodyA: number, bodyB: number, anchor: Vec3, out: Vec3): Vec3 {
  getBodyPose(simulation, bodyB, frameB).toWorld(anchor, out);
  return getBodyPose(simulation, bodyA, frameA).toLocal(out, out);
}

/** The rotation that takes X to `axis`, and Y as near to `secondary` as it can go. */
function rotationOfAxes(axis: Vec3, secondary: Vec3, out: Quat): Quat {
  const x = new Vec3().normalize(axis);
  // The shortest arc to the axis from X, or from −X after half a turn about Y. Then a twist about the axis.
  if (x.x < 0) out.set(x.y, 1 - x.x, 0, -x.z);
  else out.set(0, -x.z, x.y, 1 + x.x);
  out.normalize(out);
  const { y, z } = vector.unrotate(out, other.normalize(secondary));
  if (y * y + z * z < LEAST_SINE * LEAST_SINE) return out;
  return out.multiply(out, turn.setAxisAngle(vector.set(1, 0, 0), atan2(z, y)));
}

/** B's rotation in A's space, at which all the joint's angles are zero. */
export function readRestRotation({ table }: Joints, joint: number, out: Quat): Quat {
  table.rotation(joint, JointRecord.frameA, out);
  return out.multiply(out, turn.conjugate(table.rotation(joint, JointRecord.frameB, turn)));
}

/**
 * Derives the frames' rotations from the joint's `axis` and `secondaryAxis`, and a rest rotation. With null that is how
 * the bodies stand now, and without one it stays what it was.
 */
export function orientFrames(joints: Joints, joint: number, restRotation?: Quat | null): void {
  const { table, simulation } = joints;
  const rest = restRotation ? new Quat().copy(restRotation) : readRestRotation(joints, joint, new Quat());
  if (restRotation === null) {
    const { bodies } = simulation;
    bodies.rotation(joints.bodyA(joint), BodyRecord.rotation, rest);
    rest.relative(rest, bodies.rotation(joints.bodyB(joint), BodyRecord.rotation, turn));
    table.setFloat(joint, JointRecord.nearTwist, 0);
  }
  const axis = table.position(joint, JointRecord.axis, new Vec3());
  const frame = rotationOfAxes(axis, table.position(joint, JointRecord.secondaryAxis, new Vec3()), new Quat());
  table.setRotation(joint, JointRecord.frameB, frame);
  table.setRotation(joint, JointRecord.frameA, rest.multiply(rest, frame));
}

/** The twist, swing Y and swing Z of a rotation, as solver/swing-twist.ts defines them. The twist is within ±π. */
function splitRotation(q: Quat, out: Vec3): Vec3 {
  const sign = q.w < 0 ? -1 : 1;
  const cosine = Math.sqrt(q.x * q.x + q.w * q.w);
  const sine = Math.sqrt(q.y * q.y + q.z * q.z);
  const twistX = cosine > 0 ? q.x / cosine : 0;
  const twistW = cosine > 0 ? q.w / cosine : 1;
  const scale = sine > 0 ? (2 * atan2(sine, cosine)) / sine : 0;
  return out.set(
    2 * atan2(sign * q.x, sign * q.w),
    scale * (q.y * twistW - q.z * twistX),
    scale * (q.z * twistW + q.y * twistX),
  );
}

/** The three angular coordinates. */
export function readAngles(joints: Joints, joint: number, out: Vec3): Vec3 {
  loadFrames(joints, joint);
  splitRotation(turn.relative(frameA.rotation, frameB.rotation), out);
  out.x += 2 * Math.PI * Math.round((joints.table.float(joint, JointRecord.nearTwist) - out.x) / (2 * Math.PI));
  return out;
}

export const readTwist = (joints: Joints, joint: number): number => readAngles(joints, joint, other).x;

/** The angular coordinates that the joint would have at its `targetRotation`, which is in B's own axes. */
export function readTargetAngles({ table }: Joints, joint: number, out: Vec3): Vec3 {
  const part = (index: number) => table.double(joint, JointRecord.targetRotation + 2 * index);
  const frame = table.rotation(joint, JointRecord.frameB, frameB.rotation);
  turn.set(part(0), part(1), part(2), part(3));
  return splitRotation(turn.relative(frame, turn.multiply(turn, frame)), out);
}

/** The three linear coordinates. */
export function readOffset(joints: Joints, joint: number, out: Vec3): Vec3 {
  loadFrames(joints, joint);
  return frameA.toLocal(frameB.position, out);
}

/** The angular velocity of B against A, in the axes of frame A. */
export function readSpin(joints: Joints, joint: number, out: Vec3): Vec3 {
  const { bodies } = joints.simulation;
  loadFrames(joints, joint);
  bodies.vector(joints.bodyB(joint), BodyRecord.angularVelocity, out);
  return out.unrotate(
    frameA.rotation,
    out.sub(out, bodies.vector(joints.bodyA(joint), BodyRecord.angularVelocity, vector)),
  );
}

/** How fast the three linear coordinates change. */
export function readVelocity(joints: Joints, joint: number, out: Vec3): Vec3 {
  const { simulation } = joints;
  loadFrames(joints, joint);
  getPointVelocity(simulation, joints.bodyB(joint), frameB.position, out);
  out.sub(out, getPointVelocity(simulation, joints.bodyA(joint), frameB.position, vector));
  return out.unrotate(frameA.rotation, out);
}
