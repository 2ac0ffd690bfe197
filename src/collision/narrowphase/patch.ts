/**
 * A patch of contact while it is being built. It may have any number of points.
 *
 * Pair routines work in the space of one of the shapes, so their numbers are small wherever the pair is in the world.
 */

import { Vec3 } from '../../math/vec3';
import type { Manifold } from './manifold';

/** Numbers to a point: x, y and z on the surface of B, then the separation. */
export const STRIDE = 4;
export const SEPARATION = 3;

export class Patch {
  /** A unit vector from A to B. */
  readonly normal = new Vec3();
  count = 0;
  points = new Float64Array(16 * STRIDE);
  features = new Int32Array(16);
  isOnFaceOfA = false;
  /** Whether the points may come from more than one pair of flat faces. */
  isUneven = false;
  /** Metres. Points that are further apart are left out. */
  declare margin: number;
  /** Metres. The gap along the best axis found: a lower bound on the distance, or minus the depth. */
  declare distance: number;
  /** See `ContactPatches.cache`. */
  cache = 0;

  constructor() {
    this.margin = Infinity;
    this.distance = Infinity;
  }

  /** Makes room for `count` more points. There is always room for 16 in all. */
  reserve(count: number): void {
    if (this.count + count <= this.features.length) return;
    const { points, features } = this;
    this.features = new Int32Array(2 * (this.count + count));
    this.points = new Float64Array(STRIDE * this.features.length);
    this.features.set(features);
    this.points.set(points);
  }

  load({ normal, pointCount, points, separations, features, isOnFaceOfA }: Manifold): void {
    this.normal.copy(normal);
    this.count = pointCount;
    this.isOnFaceOfA = isOnFaceOfA;
    for (let i = 0; i < pointCount; i++) {
      for (let axis = 0; axis < 3; axis++) this.points[STRIDE * i + axis] = points[3 * i + axis];
      this.points[STRIDE * i + SEPARATION] = separations[i];
      this.features[i] = features[i];
    }
  }

  /** Adds a point of B at the separation `distance`. */
  addNearest(point: Vec3, feature: number): void {
    const at = STRIDE * this.count;
    point.store(this.points, at);
    this.points[at + SEPARATION] = this.distance;
    this.features[this.count++] = feature;
  }

  /** Where in `points` the least separation is. There must be a point. */
  findDeepest(): number {
    const { points } = this;
    let deepest = SEPARATION;
    for (let at = STRIDE + SEPARATION; at < STRIDE * this.count; at += STRIDE) {
      if (points[at] < points[deepest]) deepest = at;
    }
    return deepest;
  }

  /** No point is deeper than the shapes are, though one that is measured against a slanted face can seem so. */
  raiseToDistance(): void {
    const { points, distance } = this;
    for (let at = SEPARATION; at < STRIDE * this.count; at += STRIDE) points[at] = Math.max(points[at], distance);
  }

  /** Exchanges the roles of A and B. */
  flip(): void {
    const { points, normal } = this;
    for (let at = 0; at < STRIDE * this.count; at += STRIDE) {
      const separation = points[at + SEPARATION];
      points[at] -= normal.x * separation;
      points[at + 1] -= normal.y * separation;
      points[at + 2] -= normal.z * separation;
    }
    normal.negate(normal);
    this.isOnFaceOfA = false;
  }
}
