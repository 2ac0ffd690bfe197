import { Pose } from '../../math/pose';
import { type ConvexShape, isConvex, isSurface, type Shape } from '../shapes/shape';
import { distanceFromHalfSpace } from './plane-distance';
import { Separation } from './separation';
import { convexShapesOverlap } from './signed-distance';
import { TOUCH_DEPTH } from './tolerances';

const inTarget = new Pose();
const separation = new Separation();

/**
 * Whether `shape` overlaps `target`. Shapes that merely touch do not. A surface has no inside: it is overlapped where
 * one of its triangles is cut, from either side.
 */
export function shapesOverlap(target: Shape, targetPose: Pose, shape: ConvexShape, pose: Pose): boolean {
  inTarget.relative(targetPose, pose);
  if (isConvex(target)) return convexShapesOverlap(target, shape, inTarget);
  if (isSurface(target)) return target.overlaps(shape, inTarget);
  distanceFromHalfSpace(shape, inTarget, separation);
  return separation.distance < -TOUCH_DEPTH;
}
