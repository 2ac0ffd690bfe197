/** Casts a convex shape at any target. The work is done in the target's space. */

import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { distanceFromHalfSpace } from '../distance/plane-distance';
import type { ShapeHit } from '../distance/shape-hit';
import { TOUCH_DEPTH } from '../distance/tolerances';
import { type ConvexShape, isConvex, isSurface, type Shape } from '../shapes/shape';
import type { Triangle } from '../shapes/triangle';
import { Arrival, ConvexCast } from './convex-cast';

/** A convex shape and the straight path that it takes, in the world. */
export class ShapeCast {
  declare shape: ConvexShape;
  /** Where it starts. */
  readonly pose = new Pose();
  /** A unit vector. */
  readonly direction = new Vec3();
  /** Metres. May be Infinity. */
  declare maxDistance: number;
  /** Whether a single-sided triangle is hit by a path that runs with its normal. */
  backfaces = false;
  /** Whether a solid or a triangle that overlaps the start is a hit at distance 0. If not, it is ignored. */
  initialOverlap = true;

  constructor() {
    this.maxDistance = Infinity;
  }
}

const path = new ConvexCast();

/**
 * Finds where the cast first meets `target`, and leaves `out` alone if it does not. A shape that touches the target
 * but moves away from it or along it does not hit. Of triangles met at once, the one with the lower index is reported,
 * unless hundreds lie along the path; of those that overlap the start, the deepest, with the normal that leads out of it.
 */
export function castShape(target: Shape, targetPose: Pose, cast: ShapeCast, out: ShapeHit): boolean {
  path.shape = cast.shape;
  path.start.relative(targetPose, cast.pose);
  path.direction.unrotate(targetPose.rotation, cast.direction);
  path.limit = cast.maxDistance;
  if (isSurface(target)) {
    if (!target.castShape(path, cast, out)) return false;
  } else {
    path.restart();
    const arrival = isConvex(target) ? path.run(target) : castAtHalfSpace();
    if (arrival === Arrival.Miss || (arrival === Arrival.Inside && !cast.initialOverlap)) return false;
    recordArrival(path, arrival, null, out);
  }
  if (out.startsInside) out.distance = 0;
  out.toWorld(targetPose);
  return true;
}

function castAtHalfSpace(): Arrival {
  const { contact } = path;
  distanceFromHalfSpace(path.shape, path.start, contact);
  if (contact.distance < -TOUCH_DEPTH) return Arrival.Inside;
  if (!path.cross()) return Arrival.Miss;
  contact.pointA.addScaled(contact.pointB, path.direction, path.distance).y = 0;
  return Arrival.Hit;
}

/** An overlap is recorded at minus its depth, so that it ranks before every hit and every shallower overlap. */
export function recordArrival(path: ConvexCast, arrival: Arrival, hitTriangle: Triangle | null, out: ShapeHit): void {
  const { contact } = path;
  out.startsInside = arrival === Arrival.Inside;
  out.distance = out.startsInside ? contact.distance : path.distance;
  out.point.copy(contact.pointA);
  out.normal.copy(contact.normal);
  out.setTriangle(hitTriangle);
}
