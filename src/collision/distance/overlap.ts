import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { type ConvexShape, isConvex, isSurface, type Shape } from '../shapes/shape';
import { Triangle } from '../shapes/triangle';
import { distanceFromHalfSpace } from './plane-distance';
import { Separation } from './separation';
import { convexShapesOverlap } from './signed-distance';
import { TOUCH_DEPTH } from './tolerances';

const inTarget = new Pose();
const bounds = new Bounds();
const found = IntList.scratch();
const triangle = new Triangle();
const separation = new Separation();

/**
 * Whether `shape` overlaps `target`. Shapes that merely touch do not. A surface has no inside: it is overlapped where
 * one of its triangles is cut, from either side.
 */
export function shapesOverlap(target: Shape, targetPose: Pose, shape: ConvexShape, pose: Pose): boolean {
  inTarget.relative(targetPose, pose);
  if (isConvex(target)) return convexShapesOverlap(target, shape, inTarget);
  if (!isSurface(target)) {
    distanceFromHalfSpace(shape, inTarget, separation);
    return separation.distance < -TOUCH_DEPTH;
  }
  target.findTriangles(shape.getBounds(inTarget, bounds), found.clear());
  for (let i = 0; i < found.count; i++) {
    if (convexShapesOverlap(target.getTriangle(found.items[i], triangle), shape, inTarget)) return true;
  }
  return false;
}
