/** The arrays that a batch of rays comes and goes in, and their checks. */

import { FLOATS, isTypedArray } from '../input/arrays';
import { refuse } from '../input/error';
import { checkOptions } from '../input/options';
import { MAX_MAGNITUDE } from '../input/scalars';
import { MAX_COORDINATE, readDirection, readPosition } from '../input/vectors';
import { Vec3 } from '../math/vec3';

/** Where `raycastBatch` writes. Ray `i` has entry `i` of each array, or the three from `3 * i` for a vector. */
export interface RayResults {
  /** Metres to the hit, or `Infinity` for a miss. */
  distances: Float32Array | Float64Array;
  /** The `id` of the collider hit, for `world.getById`, or 0 for a miss. */
  colliderIds?: Int32Array | Uint32Array;
  /** In the world. Zeros for a miss. */
  points?: Float32Array | Float64Array;
  /** Unit vectors that face the ray. Zeros for a miss. */
  normals?: Float32Array | Float64Array;
  /** As `Hit.triangleIndex`, and -1 for a miss. */
  triangleIndices?: Int32Array;
}

/** An origin and a direction. */
export const RAY_SIZE = 6;

/** For each result, the numbers that a ray takes and the arrays that can hold them. */
const RESULTS = [
  { key: 'distances', size: 1, kinds: FLOATS },
  { key: 'colliderIds', size: 1, kinds: [Int32Array, Uint32Array] },
  { key: 'points', size: 3, kinds: FLOATS },
  { key: 'normals', size: 3, kinds: FLOATS },
  { key: 'triangleIndices', size: 1, kinds: [Int32Array] },
] as const;
const RESULT_KEYS = new Set(RESULTS.map(({ key }) => key));

/** A direction with a squared length of at least this is surely usable. Any other gets the full check. */
const SURE_LENGTH_SQUARED = 1e-200;

const unused = new Vec3();

/** Throws unless every ray is sound and has room for its results. */
export function checkBatch(rays: Float32Array | Float64Array, results: RayResults): void {
  if (!isTypedArray(rays, FLOATS) || rays.length % RAY_SIZE !== 0) {
    refuse('raycastBatch rays', rays, 'a Float32Array or Float64Array of six numbers a ray: origin, then direction');
  }
  if (ArrayBuffer.isView(results)) refuse('raycastBatch results', results, 'an object of arrays, as { distances }');
  checkOptions(results, 'raycastBatch results', RESULT_KEYS);
  for (let i = 0; i < RESULTS.length; i++) {
    const { key, size, kinds } = RESULTS[i];
    const array = results[key];
    const length = (size * rays.length) / RAY_SIZE;
    if (array === undefined ? key !== 'distances' : isTypedArray(array, kinds) && array.length >= length) continue;
    const expected = `a ${kinds.map(({ name }) => name).join(' or ')} of at least ${length} numbers`;
    refuse(`raycastBatch results.${key}`, array, expected);
  }
  for (let at = 0; at < rays.length; at += RAY_SIZE) {
    const span = Math.abs(rays[at]) + Math.abs(rays[at + 1]) + Math.abs(rays[at + 2]);
    const squared = rays[at + 3] * rays[at + 3] + rays[at + 4] * rays[at + 4] + rays[at + 5] * rays[at + 5];
    if (span <= MAX_COORDINATE && squared >= SURE_LENGTH_SQUARED && squared <= MAX_MAGNITUDE) continue;
    readPosition(rays.subarray(at, at + 3), `raycastBatch origin of ray ${at / RAY_SIZE}`, unused);
    readDirection(rays.subarray(at + 3, at + RAY_SIZE), `raycastBatch direction of ray ${at / RAY_SIZE}`, unused);
  }
}
