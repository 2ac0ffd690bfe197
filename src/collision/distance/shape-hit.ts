import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import type { Triangle } from '../shapes/triangle';
import { closestPointOnTriangle } from './closest-points';
import { TIE_DISTANCE } from './tolerances';

const nearest = new Vec3();

/** The place on a target that a cast or a closest-point query found. */
export class ShapeHit {
  /** Metres that the cast shape travelled, or from the query's point. */
  declare distance: number;
  /** On the target's surface. */
  readonly point = new Vec3();
  /** The target's unit normal there, facing the cast or the query's point. */
  readonly normal = new Vec3();
  /** The triangle's `sourceIndex`, or -1 if the target is not a surface. */
  triangleIndex = -1;
  /** The shares of the triangle's three corners in `point`, in the user's order; zero without a triangle. */
  readonly barycentric = new Vec3();
  /** Whether the query began inside the target. */
  startsInside = false;

  constructor() {
    this.distance = Infinity;
  }

  /** Records that the query began inside the target, at `start`. The normal is left alone. */
  setInside(start: Vec3): this {
    this.distance = 0;
    this.startsInside = true;
    this.point.copy(start);
    this.setTriangle(null);
    return this;
  }

  /** Records the triangle that holds `point`, or that there is none. */
  setTriangle(triangle: Triangle | null): void {
    this.triangleIndex = triangle ? triangle.sourceIndex : -1;
    if (triangle) {
      const { a, b, c, isMirrored } = triangle;
      closestPointOnTriangle(this.point, a, isMirrored ? c : b, isMirrored ? b : c, nearest, this.barycentric);
    } else this.barycentric.set(0, 0, 0);
  }

  /** Whether `triangle`, at the candidate's distance, is a better answer than the triangle recorded. */
  isBeatenBy(triangle: Triangle, { distance }: { readonly distance: number }): boolean {
    return distance < this.distance + TIE_DISTANCE * (triangle.sourceIndex < this.triangleIndex ? 1 : -1);
  }

  /** Carries the hit from the space of a target at `pose` into the world. */
  toWorld(pose: Pose): void {
    pose.toWorld(this.point, this.point);
    this.normal.rotate(pose.rotation, this.normal);
  }
}
