/**
 * Casts a convex shape at a mesh or a heightfield, one triangle at a time. A triangle's plane is tried first: it rules
 * most triangles out, and takes the shape straight to the others.
 */

import { Bounds } from '../../math/bounds';
import { Vec3 } from '../../math/vec3';
import { distanceFromPlane, isInFront } from '../distance/plane-distance';
import type { ShapeHit } from '../distance/shape-hit';
import { TIE_DISTANCE, TOUCH_DEPTH } from '../distance/tolerances';
import { MANY_TRIANGLES, TreeSearch } from '../shapes/surface/tree-search';
import type { TriangleSurface } from '../shapes/surface/triangle-surface';
import { Triangle } from '../shapes/triangle';
import { Arrival, type ConvexCast, PARALLEL_SINE } from './convex-cast';
import { recordArrival, type ShapeCast } from './shape-cast';

const bounds = new Bounds();
const triangle = new Triangle();
const center = new Vec3();

/** A triangle's score is how far the shape travels to it, or minus the depth by which it overlaps the start. */
class CastSearch extends TreeSearch {
  declare path: ConvexCast;
  isSingleSided = false;
  initialOverlap = false;
  isFound = false;

  protected measure(): void {
    const { path } = this;
    path.restart();
    const arrival = path.run(this.box);
    this.bound = arrival === Arrival.Miss ? Infinity : arrival === Arrival.Hit ? path.distance : path.contact.distance;
  }

  /** Records the triangle in `out` if it is the best so far. */
  tryTriangle(surface: TriangleSurface, index: number, out: ShapeHit): void {
    const { path, isSingleSided } = this;
    surface.getTriangle(index, triangle);
    const arrival = castAtTriangle(path, isSingleSided, this.initialOverlap);
    if (arrival === Arrival.Miss) return;
    const { contact } = path;
    const isInside = arrival === Arrival.Inside;
    if (!isInside) contact.distance = path.distance;
    if (this.isFound && !out.isBeatenBy(triangle, contact)) return;
    if (isInside && isSingleSided) keepToFront(contact.normal);
    this.isFound = true;
    recordArrival(path, arrival, triangle, out);
    path.limit = Math.min(path.limit, path.distance + TIE_DISTANCE);
    this.limit = out.distance - TOUCH_DEPTH;
  }
}

const search = new CastSearch();

/** `path` is the cast in the surface's space. */
export function castShapeAtSurface(
  surface: TriangleSurface,
  path: ConvexCast,
  cast: ShapeCast,
  out: ShapeHit,
): boolean {
  const { shape, start } = path;
  search.path = path;
  search.isSingleSided = !(cast.backfaces || surface.doubleSided);
  search.initialOverlap = cast.initialOverlap;
  search.isFound = false;
  search.limit = Infinity;
  start.toWorld(shape.centroid, center);
  const walk = surface.borrowWalk();
  walk.reach = path.limit;
  walk.start(shape.getBounds(start, bounds).inflate(TOUCH_DEPTH), path.direction);
  let count = 0;
  while (count <= MANY_TRIANGLES && walk.advance()) {
    count += walk.end - walk.first;
    for (let i = walk.first; i < walk.end && count <= MANY_TRIANGLES; i++) {
      if (walk.meets(surface.getCorners(walk.triangles[i], triangle)))
        search.tryTriangle(surface, walk.triangles[i], out);
      walk.reach = path.limit;
    }
  }
  surface.returnWalk(walk);
  if (count > MANY_TRIANGLES) {
    const tree = surface.getTree();
    search.start(tree.root);
    for (let index = search.next(tree); index >= 0; index = search.next(tree)) search.tryTriangle(surface, index, out);
  }
  return search.isFound;
}

function keepToFront(normal: Vec3): void {
  const { x, y, z } = triangle.normal;
  if (normal.x * x + normal.y * y + normal.z * z < 0) normal.copy(triangle.normal);
}

function castAtTriangle(path: ConvexCast, isSingleSided: boolean, initialOverlap: boolean): Arrival {
  const { contact, direction, limit } = path;
  const { x, y, z } = triangle.normal;
  const isBackface = isSingleSided && x * direction.x + y * direction.y + z * direction.z > PARALLEL_SINE;
  if (isBackface && !initialOverlap) return Arrival.Miss;

  path.restart();
  contact.normal.scale(triangle.normal, isInFront(center, triangle) ? 1 : -1);
  distanceFromPlane(triangle.a, contact.normal, path.shape, path.start, contact);
  if (contact.distance >= -TOUCH_DEPTH && (isBackface || !path.cross())) return Arrival.Miss;

  // A back face matters only if it overlaps the start.
  if (isBackface) path.limit = 0;
  const arrival = path.run(triangle);
  path.limit = limit;
  return (arrival === Arrival.Inside ? !initialOverlap : isBackface) ? Arrival.Miss : arrival;
}
