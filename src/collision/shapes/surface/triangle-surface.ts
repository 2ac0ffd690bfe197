import type { Pose } from '../../../math/pose';
import type { Vec3 } from '../../../math/vec3';
import type { ConvexCast } from '../../casts/convex-cast';
import type { Ray } from '../../casts/ray';
import { castRayAtSurface } from '../../casts/ray-surface';
import type { ShapeCast } from '../../casts/shape-cast';
import { castShapeAtSurface } from '../../casts/shape-surface';
import { surfaceImpactSearch } from '../../casts/surface-impact';
import { closestPointOnSurface } from '../../distance/closest-on-surface';
import type { ShapeHit } from '../../distance/shape-hit';
import { overlapsSurface } from '../../distance/surface-overlap';
import { Clearances } from '../../narrowphase/clearance';
import type { Ground } from '../../narrowphase/ground';
import type { ContactPatches, SurfaceMemo } from '../../narrowphase/manifold';
import { gatherTriangles } from '../../narrowphase/nearby-triangles';
import { collideSurface } from '../../narrowphase/surface-pair';
import { type ConvexShape, SurfaceShape } from '../shape';
import { Triangle, updateNormal } from '../triangle';
import { EdgeFlag, setRidges } from './edge-frame';
import type { TriangleWalk } from './walk';

const unknown = new Triangle();

interface SurfaceTraits {
  triangleCount: number;
  tolerance: number;
  isMirrored: boolean;
}

/** What meshes and heightfields share. A triangle's index is its number in the surface as the user gave it. */
export abstract class TriangleSurface extends SurfaceShape {
  /** Includes the triangles that no search returns: holes, duplicates and those of no area. */
  readonly triangleCount: number;
  /** Metres. Gaps and steps up to this size are taken to be rounding errors. */
  readonly tolerance: number;
  /** Whether each triangle's second and third corner have been swapped, to keep its front outward in a mirror. */
  readonly isMirrored: boolean;
  readonly impactSearch = surfaceImpactSearch;
  /** Filled in as triangles are first touched, since most never are. It follows from the geometry alone. */
  private readonly edgeFlags: Uint8Array;
  private spareWalk: TriangleWalk | null = null;

  constructor({ triangleCount, tolerance, isMirrored }: SurfaceTraits) {
    super();
    this.triangleCount = triangleCount;
    this.tolerance = tolerance;
    this.isMirrored = isMirrored;
    this.edgeFlags = new Uint8Array(triangleCount);
  }

  /** The `EdgeFlag` bits of a triangle whose corners and normal are given. */
  protected abstract findEdgeFlags(index: number, triangle: Triangle): number;

  protected abstract createWalk(): TriangleWalk;

  getTriangle(index: number, out: Triangle): Triangle {
    setRidges(out, this.getEdgeFlags(index));
    out.sourceIndex = index;
    out.isMirrored = this.isMirrored;
    return updateNormal(this.getCorners(index, out));
  }

  getEdgeFlags(index: number): number {
    return this.edgeFlags[index] || this.learnEdgeFlags(index);
  }

  collide(pose: Pose, rider: ConvexShape, riderPose: Pose, out: ContactPatches): void {
    collideSurface(this, pose, rider, riderPose, out);
  }

  gather(pose: Pose, riderPose: Pose, memo: SurfaceMemo, ground: Ground): void {
    gatherTriangles(this, pose, riderPose, memo, ground);
  }

  castRay(ray: Ray, out: ShapeHit): boolean {
    return castRayAtSurface(this, ray, out);
  }

  castShape(path: ConvexCast, cast: ShapeCast, out: ShapeHit): boolean {
    return castShapeAtSurface(this, path, cast, out);
  }

  findClosest(point: Vec3, range: { readonly reach: number }, out: ShapeHit): boolean {
    return closestPointOnSurface(this, point, range, out);
  }

  overlaps(shape: ConvexShape, pose: Pose): boolean {
    return overlapsSurface(this, shape, pose);
  }

  createClearances(allowedDepth: number): Clearances {
    return new Clearances(allowedDepth);
  }

  hasSeam(index: number): boolean {
    return (this.getEdgeFlags(index) & EdgeFlag.Seam) !== 0;
  }

  private learnEdgeFlags(index: number): number {
    this.edgeFlags[index] = this.findEdgeFlags(index, updateNormal(this.getCorners(index, unknown))) | EdgeFlag.Known;
    return this.edgeFlags[index];
  }

  /** A walk that nobody else is using. Hand it back with `returnWalk`. */
  borrowWalk(): TriangleWalk {
    const walk = this.spareWalk ?? this.createWalk();
    this.spareWalk = null;
    return walk;
  }

  returnWalk(walk: TriangleWalk): void {
    this.spareWalk = walk;
  }
}
