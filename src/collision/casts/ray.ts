/**
 * Rays against single shapes, in the shape's own space.
 *
 * A ray meets fronts: the outside of a solid, and the front of a triangle (either side, on a double-sided mesh). With
 * `backfaces` it also meets the back of a triangle, and the place where it leaves a solid that it started in. With
 * `initialOverlap`, a solid that holds the origin is hit there. Meshes and heightfields have no inside.
 *
 * A surface within `DISTANCE_TOLERANCE` of an end of the ray is at that end, so rounding does not decide whether a ray
 * that starts or stops on a floor finds it. From the surface of a solid, only a ray that heads inward hits.
 */

import { Vec3 } from '../../math/vec3';
import { ShapeHit } from '../distance/shape-hit';
import { DISTANCE_TOLERANCE } from '../distance/tolerances';
import { isSurface, type Shape } from '../shapes/shape';
import { findPassage, Passage } from './ray-solid';

export class Ray {
  readonly origin = new Vec3();
  /** A unit vector. */
  readonly direction = new Vec3(0, 0, 1);
  /** Metres. A hit at exactly this distance counts. */
  declare maxDistance: number;
  backfaces = false;
  initialOverlap = false;

  constructor() {
    this.maxDistance = Infinity;
  }
}

const passage = new Passage();

/**
 * Writes the first hit to `out`, or returns false and leaves `out` alone. The normal faces the ray, and is minus its
 * direction if it starts inside.
 */
export function castRay(shape: Shape, ray: Ray, out: ShapeHit): boolean {
  const isHit = isSurface(shape) ? shape.castRay(ray, out) : castRayAtSolid(shape, ray, out);
  if (!isHit) return false;
  // Passing the distance to a method would allocate whenever V8 declines to inline the call.
  out.point.x = ray.origin.x + ray.direction.x * out.distance;
  out.point.y = ray.origin.y + ray.direction.y * out.distance;
  out.point.z = ray.origin.z + ray.direction.z * out.distance;
  return true;
}

function castRayAtSolid(shape: Shape, ray: Ray, out: ShapeHit): boolean {
  if (!findPassage(shape, ray.origin, ray.direction, passage) || passage.exit <= DISTANCE_TOLERANCE) return false;
  const startsInside = passage.enter < -DISTANCE_TOLERANCE;
  if (!startsInside) {
    if (passage.enter > ray.maxDistance + DISTANCE_TOLERANCE) return false;
    out.distance = Math.min(Math.max(passage.enter, 0), ray.maxDistance);
    // `normalize` is spelt out, because V8 boxes the numbers of a call that it declines to inline.
    const { x, y, z } = passage.enterNormal;
    const length = Math.sqrt(x * x + y * y + z * z);
    const factor = length > 0 ? 1 / length : 0;
    out.normal.x = x * factor;
    out.normal.y = y * factor;
    out.normal.z = z * factor;
  } else if (ray.initialOverlap) {
    out.distance = 0;
    out.normal.negate(ray.direction);
  } else {
    if (!ray.backfaces || passage.exit > ray.maxDistance + DISTANCE_TOLERANCE || passage.exit === Infinity)
      return false;
    out.distance = Math.min(passage.exit, ray.maxDistance);
    out.normal.normalize(passage.exitNormal).negate(out.normal);
  }
  out.startsInside = startsInside && ray.initialOverlap;
  out.setTriangle(null);
  return true;
}

const probe = Object.assign(new Ray(), { maxDistance: 0, initialOverlap: true });
const probed = new ShapeHit();

/** Whether a point, in the shape's space, is inside it. */
export function holdsPoint(shape: Shape, point: Vec3): boolean {
  probe.origin.copy(point);
  return castRay(shape, probe, probed) && probed.startsInside;
}
