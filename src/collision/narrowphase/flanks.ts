/**
 * Adds to the patch of a hull's face the overlaps of its *flanks*, the faces next to it that are nearly in its plane.
 *
 * A flat hull that lies across a narrow support has no vertex over it. It bears where its edges cross the support's, and
 * those of a flank are as near to touching as the face's own. Without them the patch would jump from one face to the
 * next as the hull tilts, and each jump would tip it back.
 */

import type { Pose } from '../../math/pose';
import { clipToPolygon } from './clip-polygon';
import { Face } from './face';
import { type Patch, STRIDE } from './patch';
import type { PolytopeSide } from './polytope-side';
import { LEAST_FACING } from './tolerances';

/** The cosine of the greatest angle between a face and its flank, about 6°. */
const FLANK_COSINE = 0.995;

/** The angle shrinks to nothing at this roundness. A stout hull is slow to tip, and a round one has many flanks to pay for. */
const ROUND_ENOUGH = 0.3;

/** Only so many are used. */
const MAX_FLANKS = 8;

/** Metres. Faces that meet give the points of their common edge twice, each within the slack of its own clipping. */
const SAME_POINT = 1e-3;

const flanks = new Int32Array(MAX_FLANKS);
const flank = new Face();

/** The faces are those that `patch` was clipped from, in A's space. */
export function addFlanks(a: PolytopeSide, faceA: Face, b: PolytopeSide, faceB: Face, bInA: Pose, patch: Patch): void {
  const countA = faceA.shoulderCount > 0 ? listFlanks(a, faceA.id) : 0;
  for (let i = 0; i < countA; i++) addOverlap(flank.setPolygon(a.polytope, flanks[i]), faceB, true, patch);
  const countB = faceB.shoulderCount > 0 ? listFlanks(b, faceB.id) : 0;
  for (let i = 0; i < countB; i++) addOverlap(flank.setPolygon(b.polytope, flanks[i]).place(bInA), faceA, false, patch);
}

function listFlanks({ polytope, roundness }: PolytopeSide, face: number): number {
  const least = FLANK_COSINE + ((1 - FLANK_COSINE) * roundness) / ROUND_ENOUGH;
  if (least >= 1) return 0;
  const { planes, faceStarts, faceVertices, vertexFaces } = polytope;
  const x = planes[4 * face];
  const y = planes[4 * face + 1];
  const z = planes[4 * face + 2];
  let count = 0;
  for (let corner = faceStarts[face]; corner < faceStarts[face + 1]; corner++) {
    const vertex = faceVertices[corner];
    for (let i = vertexFaces[vertex]; i < vertexFaces[vertex + 1] && count < MAX_FLANKS; i++) {
      const other = vertexFaces[i];
      const cosine = planes[4 * other] * x + planes[4 * other + 1] * y + planes[4 * other + 2] * z;
      if (other === face || cosine < least) continue;
      let place = 0;
      while (place < count && flanks[place] !== other) place++;
      if (place === count) flanks[count++] = other;
    }
  }
  return count;
}

function addOverlap(own: Face, other: Face, isOwnA: boolean, patch: Patch): void {
  const facing = other.normal.dot(patch.normal);
  if ((isOwnA ? -facing : facing) < LEAST_FACING) return;
  const first = patch.count;
  clipToPolygon(other, own, !isOwnA, patch);
  const { points, features, count } = patch;
  patch.count = first;
  for (let i = first; i < count; i++) {
    if (isRepeat(patch, STRIDE * i)) continue;
    for (let k = 0; k < STRIDE; k++) points[STRIDE * patch.count + k] = points[STRIDE * i + k];
    features[patch.count++] = features[i];
    patch.isUneven = true;
  }
}

function isRepeat({ points, count }: Patch, at: number): boolean {
  for (let other = 0; other < STRIDE * count; other += STRIDE) {
    const x = points[other] - points[at];
    const y = points[other + 1] - points[at + 1];
    const z = points[other + 2] - points[at + 2];
    if (x * x + y * y + z * z < SAME_POINT * SAME_POINT) return true;
  }
  return false;
}
