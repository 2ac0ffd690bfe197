/**
 * What the narrowphase reports about a pair of shapes, A and B. Everything is in world space, and a normal always
 * points from A to B.
 */

import { Vec3 } from '../../math/vec3';
import type { Clearances } from './clearance';
import { DEPTH_ERROR } from './tolerances';
import type { TriangleSets } from './triangle-sets';

/** Four points can hold any convex patch steady. */
export const MAX_POINTS = 4;

/** The most patches that one convex shape can have with one surface. The deepest are kept. */
export const MAX_MANIFOLDS = 8;

/** One patch of contact: up to four points that share a normal. */
export class Manifold {
  readonly normal = new Vec3();
  pointCount = 0;
  /** x, y, z for each point, on the surface of B. The matching point on A is this one less normal · separation. */
  readonly points = new Float64Array(3 * MAX_POINTS);
  /** Metres along the normal; negative where the shapes overlap. */
  readonly separations = new Float64Array(MAX_POINTS);
  /** Names the features that made each point, so that the point is known again after a small motion. */
  readonly features = new Int32Array(MAX_POINTS);
  /** Whether the normal is that of a flat face of A, and does not come from an edge, a corner or a face of B. */
  isOnFaceOfA = false;

  /**
   * Writes the place that stands for the patch, on the surface of A or of B, and returns the index of the deepest point.
   * On a face of A it is the middle of the deepest points. Otherwise only the very deepest is sure to be on the edge.
   */
  findCenter(isOnA: boolean, out: Vec3): number {
    const { points, separations, normal } = this;
    let deepest = 0;
    for (let i = 1; i < this.pointCount; i++) if (separations[i] < separations[deepest]) deepest = i;
    let count = 0;
    out.x = out.y = out.z = 0;
    for (let i = 0; i < this.pointCount; i++) {
      if (this.isOnFaceOfA ? separations[i] > separations[deepest] + DEPTH_ERROR : i !== deepest) continue;
      const back = isOnA ? separations[i] : 0;
      out.x += points[3 * i] - normal.x * back;
      out.y += points[3 * i + 1] - normal.y * back;
      out.z += points[3 * i + 2] - normal.z * back;
      count++;
    }
    out.x /= count;
    out.y /= count;
    out.z /= count;
    return deepest;
  }
}

/** Where the routine for surfaces keeps triangles from one call to the next. It saves time, and changes no result. */
export class SurfaceMemo {
  /** Set by the caller: a small integer that names the pair. */
  pair = 0;
  sets: TriangleSets | null = null;
}

/** The outcome of one call to `collide`. */
export class ContactPatches {
  readonly manifolds = Array.from({ length: MAX_MANIFOLDS }, () => new Manifold());
  count = 0;
  /** Metres, set by the caller. Points that are further apart than this are left out. */
  margin = 0.02;
  /** Metres. When `count` is 0, the shapes are known to be at least this far apart; 0 if nothing is known. */
  gap = 0;
  /** In and out: what the routine wants to remember about this pair, such as the last separating axis. Starts at 0. */
  cache = 0;
  /** Set by the caller, with a record open, to have a surface's planes listed there. */
  clearances: Clearances | null = null;
  memo = new SurfaceMemo();
}
