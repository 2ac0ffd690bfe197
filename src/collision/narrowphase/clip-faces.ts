/** Turns a normal into a patch: the points where the two faces that meet along it lie over each other. */

import type { Vec3 } from '../../math/vec3';
import { clipToPolygon } from './clip-polygon';
import { DISC, type Face } from './face';
import type { Patch } from './patch';
import { DEPTH_ERROR, DEPTH_TIE, LEAST_FACING } from './tolerances';

/** The feature of a point that is simply where the shapes are nearest. */
export const NEAREST_FEATURE = 0x3fffffff;

/** Adds to `patch` the points within its margin. There may be none, if the faces only meet at their outlines. */
export function clipFaces(a: Face, b: Face, patch: Patch): void {
  const facingA = a.isFlat ? a.normal.dot(patch.normal) : 0;
  const facingB = b.isFlat ? -b.normal.dot(patch.normal) : 0;
  if (a.count === DISC && facingA >= LEAST_FACING) a.clip?.(a, b, true, patch);
  else if (b.count === DISC && facingB >= LEAST_FACING) b.clip?.(b, a, false, patch);
  else if (a.count === DISC || b.count === DISC) return;
  else if (facingA >= LEAST_FACING && facingA >= facingB) clipToPolygon(a, b, true, patch);
  else if (facingB >= LEAST_FACING) clipToPolygon(b, a, false, patch);
  else if (a.count === 2 && b.count === 2) a.clip?.(a, b, true, patch);
  addShoulders(a, b, patch);
}

/** See `shoulders.ts`. */
export function addShoulders(a: Face, b: Face, patch: Patch): void {
  if (a.shoulderCount > 0) a.clip?.(a, b, true, patch);
  if (b.shoulderCount > 0) b.clip?.(b, a, false, patch);
}

/** Whether a clipped patch has a point about as deep as the gap along its normal. */
export function reachesDistance(patch: Patch): boolean {
  return patch.count > 0 && patch.points[patch.findDeepest()] <= patch.distance + DEPTH_ERROR;
}

/** The same, more strictly. Then the shapes do meet along the normal, and no other axis is worth looking for. */
export function reachesClosely(patch: Patch): boolean {
  return patch.count > 0 && patch.points[patch.findDeepest()] <= patch.distance + DEPTH_TIE;
}

/** Adds `nearest`, the point of B at the patch's distance, unless clipping has found one as deep. */
export function includeNearest(nearest: Vec3, patch: Patch): void {
  if (!reachesClosely(patch)) patch.addNearest(nearest, NEAREST_FEATURE);
}
