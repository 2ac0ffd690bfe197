/** Reaches one lane of a region of bundles from ordinary code. A bundle holds four records interleaved, word by word. */

import type { Vec3 } from '../../math/vec3';
import { LANES } from '../../memory/record';

/** Where a lane's first word is, for records of `size` words. Its word i is `LANES * i` further on. */
export const laneAddress = (lane: number, size: number): number => (lane - (lane % LANES)) * size + (lane % LANES);

export function readLaneVector(f32: Float32Array, lane: number, field: number, out: Vec3): Vec3 {
  const at = lane + LANES * field;
  out.x = f32[at];
  out.y = f32[at + LANES];
  out.z = f32[at + 2 * LANES];
  return out;
}

export function writeLaneVector(f32: Float32Array, lane: number, field: number, value: Vec3): void {
  const at = lane + LANES * field;
  f32[at] = value.x;
  f32[at + LANES] = value.y;
  f32[at + 2 * LANES] = value.z;
}
