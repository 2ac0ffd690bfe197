import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import type { Pose } from '../../math/pose';
import type { ConvexShape, SurfaceShape } from '../shapes/shape';
import { Triangle } from '../shapes/triangle';
import { convexShapesOverlap } from './signed-distance';

const bounds = new Bounds();
const found = IntList.scratch();
const triangle = new Triangle();

/** Whether `shape`, placed in the surface's space, cuts one of its triangles. */
export function overlapsSurface(target: SurfaceShape, shape: ConvexShape, inTarget: Pose): boolean {
  target.findTriangles(shape.getBounds(inTarget, bounds), found.clear());
  for (let i = 0; i < found.count; i++) {
    if (convexShapesOverlap(target.getTriangle(found.items[i], triangle), shape, inTarget)) return true;
  }
  return false;
}
