import type { Vec3 } from '../math/vec3';
import type { Table } from '../memory/table';
import { JointRecord } from './joint-record';

export const isBreakable = (joints: Table, joint: number): boolean =>
  Math.min(joints.double(joint, JointRecord.breakForce), joints.double(joint, JointRecord.breakTorque)) < Infinity;

export const isOverloaded = (joints: Table, joint: number, force: Vec3, torque: Vec3): boolean =>
  force.length() > joints.double(joint, JointRecord.breakForce) ||
  torque.length() > joints.double(joint, JointRecord.breakTorque);
