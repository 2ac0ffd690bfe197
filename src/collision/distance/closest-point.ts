/** The point of a shape that is nearest to a given point. */

import { Pose } from '../../math/pose';
import type { Vec3 } from '../../math/vec3';
import { type ConvexShape, isConvex, isSurface, type Shape } from '../shapes/shape';
import { SphereShape } from '../shapes/sphere';
import { distanceFromHalfSpace } from './plane-distance';
import { Separation } from './separation';
import type { ShapeHit } from './shape-hit';
import { measureSeparation } from './signed-distance';

const POINT: ConvexShape = new SphereShape(0);

const inTarget = new Pose();
const separation = new Separation();
const wanted = { reach: 0.5 };

/**
 * Finds the point of `target` nearest to `point`, if it is within `maxDistance`. A point inside a solid is its own
 * answer, at distance 0, with the normal of the nearest way out. Both sides of a triangle count.
 */
export function closestPointOnShape(
  target: Shape,
  targetPose: Pose,
  point: Vec3,
  maxDistance: number,
  out: ShapeHit,
): boolean {
  wanted.reach = maxDistance;
  return closestPointWithin(target, targetPose, point, wanted, out);
}

/** The same, for a caller that must not allocate: V8 may box a number that is passed by itself. */
export function closestPointWithin(
  target: Shape,
  targetPose: Pose,
  point: Vec3,
  range: { readonly reach: number },
  out: ShapeHit,
): boolean {
  const { reach } = range;
  separation.distance = reach;
  targetPose.toLocal(point, inTarget.position);
  if (isSurface(target)) {
    if (!target.findClosest(inTarget.position, range, out)) return false;
  } else {
    if (isConvex(target)) measureSeparation(target, POINT, inTarget, separation);
    else distanceFromHalfSpace(POINT, inTarget, separation);
    if (!(separation.distance <= reach)) return false;
    out.distance = Math.max(0, separation.distance);
    out.startsInside = separation.distance < 0;
    out.point.copy(separation.pointA);
    out.normal.copy(separation.normal);
    out.setTriangle(null);
  }
  out.toWorld(targetPose);
  if (out.startsInside) out.point.copy(point);
  return true;
}
