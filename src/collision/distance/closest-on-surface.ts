/**
 * The point of a mesh or a heightfield that is nearest to a given point. The surface is searched with a box about the
 * point, which starts small and grows until it holds the ball through the best point so far.
 *
 * The arithmetic is spelt out, because V8 boxes the numbers of any call that it does not inline.
 */

import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import type { SurfaceShape } from '../shapes/shape';
import { Triangle } from '../shapes/triangle';
import { closestPointOnTriangle } from './closest-points';
import { Separation } from './separation';
import type { ShapeHit } from './shape-hit';
import { TIE_DISTANCE, TOUCH_DEPTH } from './tolerances';

/** The first search reaches this fraction of the surface's diagonal beyond its bounds: about a triangle of a fine mesh. */
const FIRST_REACH = 1 / 1024;

const separation = new Separation();
const bounds = new Bounds();
const found = IntList.scratch();
const triangle = new Triangle();
const nearest = new Vec3();
/** From the point to the surface's bounds, along each axis. */
const gap = new Vec3();

/** Metres. A surface is searched this far from the point, of which `outside` is spent on reaching its bounds. */
const search = new (class {
  limit = 0.5;
  reach = 0.5;
  outside = 0.5;
})();

/** Returns false if no point is within the reach. Everything is in the surface's space. */
export function closestPointOnSurface(
  surface: SurfaceShape,
  point: Vec3,
  range: { readonly reach: number },
  out: ShapeHit,
): boolean {
  search.limit = range.reach;
  const { min, max } = surface.bounds;
  const x = max.x - min.x;
  const y = max.y - min.y;
  const z = max.z - min.z;
  const diagonal = Math.sqrt(x * x + y * y + z * z);
  gap.x = Math.max(min.x - point.x, 0, point.x - max.x);
  gap.y = Math.max(min.y - point.y, 0, point.y - max.y);
  gap.z = Math.max(min.z - point.z, 0, point.z - max.z);
  const outside = Math.sqrt(gap.x * gap.x + gap.y * gap.y + gap.z * gap.z);
  if (!(outside <= search.limit && diagonal > 0 && outside + diagonal < Infinity)) return false;

  let isFound = false;
  search.outside = outside;
  for (let beyond = FIRST_REACH * diagonal; ; beyond *= 2) {
    search.reach = Math.min(outside + beyond, isFound ? out.distance : search.limit);
    surface.findTriangles(boundSearch(point), found.clear());
    for (let i = 0; i < found.count; i++) {
      if (tryTriangle(surface.getTriangle(found.items[i], triangle), point, isFound, out)) isFound = true;
    }
    if (search.reach >= (isFound ? out.distance : search.limit) || beyond >= diagonal) return isFound;
  }
}

/** Along each axis, the ball reaches only as far into the bounds as its distance along the others leaves it. */
function boundSearch(point: Vec3): Bounds {
  const spare = Math.max(0, search.reach * search.reach - search.outside * search.outside);
  const x = Math.sqrt(spare + gap.x * gap.x) + TOUCH_DEPTH;
  const y = Math.sqrt(spare + gap.y * gap.y) + TOUCH_DEPTH;
  const z = Math.sqrt(spare + gap.z * gap.z) + TOUCH_DEPTH;
  const { min, max } = bounds;
  min.x = point.x - x;
  min.y = point.y - y;
  min.z = point.z - z;
  max.x = point.x + x;
  max.y = point.y + y;
  max.z = point.z + z;
  return bounds;
}

/** Records the triangle in `out`, and returns true, if it is the best so far. */
function tryTriangle(candidate: Triangle, point: Vec3, isFound: boolean, out: ShapeHit): boolean {
  closestPointOnTriangle(point, candidate.a, candidate.b, candidate.c, nearest);
  const x = point.x - nearest.x;
  const y = point.y - nearest.y;
  const z = point.z - nearest.z;
  const distance = Math.sqrt(x * x + y * y + z * z);
  separation.distance = distance;
  if (distance > search.limit || (isFound && !out.isBeatenBy(candidate, separation))) return false;
  const isOnIt = distance <= TIE_DISTANCE;
  out.distance = distance;
  out.startsInside = false;
  out.point.copy(nearest);
  out.normal.x = isOnIt ? candidate.normal.x : x / distance;
  out.normal.y = isOnIt ? candidate.normal.y : y / distance;
  out.normal.z = isOnIt ? candidate.normal.z : z / distance;
  out.setTriangle(candidate);
  return true;
}
