/**
 * Far from the origin a float is coarse: half a metre at the radius of the Earth. Fat bounds that are rounded outward to
 * floats would then pair every body with dozens that are nowhere near it. So a far proxy also keeps a *trim* for each of
 * its six coordinates: ten more bits, which say how much of the rounding to take back. The trees use the floats alone.
 */

import type { Vec3 } from '../../math/vec3';

/** Metres. Nearer than this, rounding adds less than the room that fat bounds leave anyway, and nothing is trimmed. */
export const FAR = 1 << 17;

const BITS = 10;
const MASK = (1 << BITS) - 1;

/** A unit of trim, as a share of the coordinate. 2¹⁰ of them span at least the gap to the next float. */
const UNIT = 1 / (1 << 23) / (1 << BITS);

const trimOf = (rounded: number, exact: number) =>
  Math.abs(exact) > FAR ? Math.abs((exact - rounded) / (rounded * UNIT)) & MASK : 0;

/** The trims of a corner whose floats are `rounded`, in one word. They are rounded down, so the bounds stay wide enough. */
export const packTrims = (rounded: Vec3, { x, y, z }: Vec3): number =>
  trimOf(rounded.x, x) | (trimOf(rounded.y, y) << BITS) | (trimOf(rounded.z, z) << (2 * BITS));

/** Moves a corner inward by its trims. `sign` is 1 for the low corner, and -1 for the high. */
export function applyTrims(corner: Vec3, trims: number, sign: number): void {
  if (trims & MASK) corner.x += sign * UNIT * Math.abs(corner.x) * (trims & MASK);
  if ((trims >> BITS) & MASK) corner.y += sign * UNIT * Math.abs(corner.y) * ((trims >> BITS) & MASK);
  if (trims >> (2 * BITS)) corner.z += sign * UNIT * Math.abs(corner.z) * (trims >> (2 * BITS));
}
