/** The boundary between the vector kinds that users have and the engine's own. Values are always copied. */

import type { ReadonlyQuat, ReadonlyVec3 } from 'gl-matrix';
import type { Quat } from '../math/quat';
import type { Vec3 } from '../math/vec3';
import { refuse } from './error';
import { MAX_MAGNITUDE } from './scalars';

/** A vector argument: a gl-matrix value, any array-like of three numbers, or `{ x, y, z }`. */
export type VectorLike =
  ReadonlyVec3 | ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };

/** A rotation argument: a quaternion as `[x, y, z, w]` in any array-like, or `{ x, y, z, w }`. It is normalised. */
export type RotationLike =
  ReadonlyQuat | ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number; readonly w: number };

/** Anything that a vector can be written to. */
export type VectorOut = { [index: number]: number; length: number } | { x: number; y: number; z: number };

/** Anything that a rotation can be written to. */
export type RotationOut = { [index: number]: number; length: number } | { x: number; y: number; z: number; w: number };

/** A vector as the engine returns it: a plain array of doubles. */
export type Vector = [x: number, y: number, z: number];

/** A rotation as the engine returns it: a unit quaternion in a plain array of doubles. */
export type Rotation = [x: number, y: number, z: number, w: number];

/** Metres. No position may lie further from the origin along any axis. */
export const MAX_COORDINATE = 1e9;

/** A squared length near the bottom of a double's range has too few digits to normalise with. */
const LEAST_LENGTH_SQUARED = 1e-300;

/** What a user's vector may turn out to be, before it is checked. */
type Unchecked = { [key in 0 | 1 | 2 | 3 | 'x' | 'y' | 'z' | 'w' | 'length']: number };

const isUsable = (value: unknown) => typeof value === 'number' && Math.abs(value) <= MAX_MAGNITUDE;

export function readVector(value: unknown, name: string, out: Vec3): Vec3 {
  if (typeof value === 'object' && value !== null) {
    const v = value as Unchecked;
    if (v.length === 3) {
      if (isUsable(v[0]) && isUsable(v[1]) && isUsable(v[2])) return out.set(v[0], v[1], v[2]);
    } else if (isUsable(v.x) && isUsable(v.y) && isUsable(v.z)) return out.set(v.x, v.y, v.z);
  }
  return refuse(
    name,
    value,
    'three finite numbers, as [x, y, z] or { x, y, z }',
    `None may pass ±${MAX_MAGNITUDE.toExponential()}.`,
  );
}

export function readPosition(value: unknown, name: string, out: Vec3): Vec3 {
  const { x, y, z } = readVector(value, name, out);
  if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= MAX_COORDINATE) return out;
  return refuse(name, value, `within ${MAX_COORDINATE.toExponential()} m of the origin`);
}

/** A direction of any length but zero. `out` gets it at unit length. */
export function readDirection(value: unknown, name: string, out: Vec3): Vec3 {
  const { x, y, z } = readVector(value, name, out);
  const squared = x * x + y * y + z * z;
  if (!(squared > LEAST_LENGTH_SQUARED)) return refuse(name, value, 'a direction, with a length above 0');
  // Spelt out, so that a query boxes no numbers.
  const factor = 1 / Math.sqrt(squared);
  out.x = x * factor;
  out.y = y * factor;
  out.z = z * factor;
  return out;
}

export function readRotation(value: unknown, name: string, out: Quat): Quat {
  out.set(0, 0, 0, 0);
  if (typeof value === 'object' && value !== null) {
    const q = value as Unchecked;
    if (q.length === 4) {
      if (isUsable(q[0]) && isUsable(q[1]) && isUsable(q[2]) && isUsable(q[3])) out.set(q[0], q[1], q[2], q[3]);
    } else if (isUsable(q.x) && isUsable(q.y) && isUsable(q.z) && isUsable(q.w)) out.set(q.x, q.y, q.z, q.w);
  }
  if (out.dot(out) > LEAST_LENGTH_SQUARED) return out.normalize(out);
  const remedy = 'No rotation is [0, 0, 0, 1]; convert Euler angles to a quaternion first.';
  return refuse(name, value, 'a quaternion of four finite numbers, as [x, y, z, w] or { x, y, z, w }', remedy);
}

/** Whether `out` takes components by index, and not by name. Throws if it can take neither. */
function isIndexed(out: unknown, size: 3 | 4): boolean {
  if (typeof out === 'object' && out !== null) {
    const { length } = out as Unchecked;
    if (typeof length !== 'number') {
      if ((size === 3 ? 'z' : 'w') in out) return false;
    } else if (length >= size || Array.isArray(out)) return true;
  }
  return refuse('out', out, `an array of ${size} numbers, or an object with x, y, z${size === 4 ? ', w' : ''}`);
}

/** Copies `v` into the user's `out`, or into a new plain array. */
export function writeVector<T extends VectorOut = Vector>(v: Vec3, out?: T): T {
  if (out === undefined) return [v.x, v.y, v.z] as VectorOut as T;
  const target = out as unknown as Unchecked;
  if (isIndexed(out, 3)) {
    target[0] = v.x;
    target[1] = v.y;
    target[2] = v.z;
  } else {
    target.x = v.x;
    target.y = v.y;
    target.z = v.z;
  }
  return out;
}

/** Copies `q` into the user's `out`, or into a new plain array. */
export function writeRotation<T extends RotationOut = Rotation>(q: Quat, out?: T): T {
  if (out === undefined) return [q.x, q.y, q.z, q.w] as RotationOut as T;
  const target = out as unknown as Unchecked;
  if (isIndexed(out, 4)) {
    target[0] = q.x;
    target[1] = q.y;
    target[2] = q.z;
    target[3] = q.w;
  } else {
    target.x = q.x;
    target.y = q.y;
    target.z = q.z;
    target.w = q.w;
  }
  return out;
}
