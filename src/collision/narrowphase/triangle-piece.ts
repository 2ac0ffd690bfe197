/** One triangle of a mesh or a heightfield, as a piece of ground. */

import { Vec3 } from '../../math/vec3';
import { closestPointOnTriangle } from '../distance/closest-points';
import { type ConvexShape, ShapeKind } from '../shapes/shape';
import { Triangle } from '../shapes/triangle';
import { type Ground, Piece } from './ground';
import { type Patch, SEPARATION } from './patch';
import { CROSSWISE, DEPTH_ERROR, SEAM_WIDTH, SHALLOW_DEPTH } from './tolerances';
import { clipTriangle, collideTriangle, measureTriangle } from './triangle-pair';

const nearest = new Vec3();
const core = new Vec3();
const way = new Vec3();

export class TrianglePiece extends Piece {
  readonly triangle = new Triangle();
  readonly normal = this.triangle.normal;
  readonly isSolid = false;
  /** A bit for each edge, as in `frontRidges`, that some of the rider's core may be beyond. */
  crossedEdges = 0;

  project({ x, y, z }: Vec3): this {
    const { a, b, c } = this.triangle;
    this.extent = Math.max(a.x * x + a.y * y + a.z * z, b.x * x + b.y * y + b.z * z, c.x * x + c.y * y + c.z * z);
    return this;
  }

  touches(point: Vec3): boolean {
    const { a, b, c } = this.triangle;
    closestPointOnTriangle(point, a, b, c, nearest);
    const { x, y, z } = nearest.sub(nearest, point);
    return x * x + y * y + z * z <= SEAM_WIDTH * SEAM_WIDTH;
  }

  /**
   * The rider's core is its rounding, less `SHALLOW_DEPTH`, in front of such a face, and all of the triangle is behind. So the
   * way from the triangle to the core is at least that long along a normal that is crosswise to the triangle's.
   */
  override mayBeBuried(rider: ConvexShape): boolean {
    const least = rider.rounding - SHALLOW_DEPTH - DEPTH_ERROR;
    if (least <= 0) return true;
    const { a, b, c, normal } = this.triangle;
    rider.support(way.negate(normal), core);
    closestPointOnTriangle(core, a, b, c, nearest);
    const up = way.sub(core, nearest).dot(normal);
    const squared = way.lengthSquared();
    if (up < 0 || up * up <= CROSSWISE * CROSSWISE * squared) return true;
    return CROSSWISE * up + Math.sqrt((1 - CROSSWISE * CROSSWISE) * Math.max(0, squared - up * up)) >= least;
  }

  collide(rider: ConvexShape, patch: Patch): boolean {
    // Beyond inactive edges, every normal but the face's is a ghost, and a rider that is well aside meets nothing.
    const isSmooth = this.height > -DEPTH_ERROR && (this.crossedEdges & this.triangle.frontRidges) === 0;
    if (isSmooth) return this.asideSquared > SEAM_WIDTH * SEAM_WIDTH;
    patch.distance = this.distance;
    const isActive = collideTriangle(this.triangle, rider, patch);
    this.distance = patch.distance;
    if (patch.count === 0) return isActive;
    const { points, normal } = patch;
    const deepest = patch.findDeepest();
    this.center.x = points[deepest - SEPARATION] - normal.x * points[deepest];
    this.center.y = points[deepest - SEPARATION + 1] - normal.y * points[deepest];
    this.center.z = points[deepest - SEPARATION + 2] - normal.z * points[deepest];
    return isActive;
  }

  collideAnyEdge(rider: ConvexShape, patch: Patch): void {
    measureTriangle(this.triangle, rider, patch);
  }

  clip(rider: ConvexShape, patch: Patch): void {
    // A sphere has one point, which the triangle under it gives.
    if (rider.kind !== ShapeKind.Sphere) clipTriangle(this.triangle, rider, patch);
  }

  getExit(index: number, _point: Vec3, out: Vec3): boolean {
    out.copy(this.normal);
    return index === 0;
  }

  findExit(_ground: Ground, out: Vec3): boolean {
    out.copy(this.normal);
    return true;
  }
}
