/** Gathers the contacts of many triangles with one shape into a few patches, by their normals. */

import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { type ContactPatches, MAX_MANIFOLDS, MAX_POINTS } from './manifold';
import { Patch, SEPARATION, STRIDE } from './patch';
import { writeManifold } from './reduction';
import { DEPTH_ERROR, DEPTH_TIE, SAME_PATCH, SHALLOW_DEPTH, SIMILAR_PATCH } from './tolerances';

/** An odd number with mixed bits, which spreads a triangle's number over a feature. */
const SCRAMBLE = 0x2545f491;

const point = new Vec3();
const offset = new Vec3();

export class PatchSet {
  count = 0;
  /** Each one's `distance` is the depth of the contact that gave it its normal. */
  private readonly patches = Array.from({ length: MAX_MANIFOLDS }, () => new Patch());

  /** Takes in the points that `triangle` gave. */
  add(source: Patch, triangle: number): void {
    if (source.count === 0) return;
    const { patches } = this;
    const depth = source.points[source.findDeepest()];
    const { x, y, z } = source.normal;
    const isFull = this.count === MAX_MANIFOLDS;
    let target = -1;
    let most = isFull ? SIMILAR_PATCH : SAME_PATCH;
    let shallowest = 0;
    for (let i = 0; i < this.count; i++) {
      if (patches[i].distance > patches[shallowest].distance) shallowest = i;
      const { normal } = patches[i];
      const cosine = normal.x * x + normal.y * y + normal.z * z;
      if (cosine <= most) continue;
      most = cosine;
      target = i;
    }
    if (target < 0) {
      if (isFull && depth >= patches[shallowest].distance) return;
      target = isFull ? shallowest : this.count++;
      patches[target].count = 0;
      patches[target].distance = Infinity;
    }
    const patch = patches[target];
    patch.isUneven = patch.count > 0 || source.isUneven;
    if (depth < patch.distance - DEPTH_TIE) {
      patch.distance = depth;
      patch.normal.copy(source.normal);
      patch.isOnFaceOfA = source.isOnFaceOfA;
    }
    appendPoints(source, Math.imul(triangle, SCRAMBLE) >> 2, patch);
  }

  /** Whether the surface, at the deepest point of `source`, is behind the plane of a much shallower patch. */
  hasEasierWayOut(source: Patch): boolean {
    const deepest = source.findDeepest();
    point.load(source.points, deepest - SEPARATION).addScaled(point, source.normal, -source.points[deepest]);
    for (let i = 0; i < this.count; i++) {
      const patch = this.patches[i];
      if (source.points[deepest] > 2 * patch.distance - SHALLOW_DEPTH) continue;
      const at = patch.findDeepest();
      offset.sub(point, offset.load(patch.points, at - SEPARATION));
      if (offset.dot(patch.normal) + patch.points[at] < DEPTH_ERROR) return true;
    }
    return false;
  }

  /** Exchanges the roles of A and B. */
  flip(): void {
    for (let i = 0; i < this.count; i++) this.patches[i].flip();
  }

  write(space: Pose, out: ContactPatches): void {
    for (let i = 0; i < this.count; i++) writeManifold(this.patches[i], space, out.manifolds[i]);
    out.count = this.count;
  }
}

/** Neighbours find the same point on the edge that they share. Past four points, the reduction weeds such twins out. */
function appendPoints(source: Patch, salt: number, patch: Patch): void {
  patch.reserve(source.count);
  const { points, features } = patch;
  for (let i = 0; i < source.count; i++) {
    const x = source.points[STRIDE * i];
    const y = source.points[STRIDE * i + 1];
    const z = source.points[STRIDE * i + 2];
    const separation = source.points[STRIDE * i + SEPARATION];
    let slot = patch.count <= MAX_POINTS ? 0 : patch.count;
    for (; slot < patch.count; slot++) {
      const dx = points[STRIDE * slot] - x;
      const dy = points[STRIDE * slot + 1] - y;
      const dz = points[STRIDE * slot + 2] - z;
      if (dx * dx + dy * dy + dz * dz < DEPTH_ERROR * DEPTH_ERROR) break;
    }
    if (slot === patch.count) patch.count++;
    else if (separation > points[STRIDE * slot + SEPARATION] - DEPTH_TIE) continue;
    points[STRIDE * slot] = x;
    points[STRIDE * slot + 1] = y;
    points[STRIDE * slot + 2] = z;
    points[STRIDE * slot + SEPARATION] = separation;
    features[slot] = source.features[i] ^ salt;
  }
}
