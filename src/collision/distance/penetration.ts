/**
 * The translation that takes a convex shape out of a target.
 *
 * Against a solid it is the shortest one. A surface is not convex, and leaving one triangle can mean entering another.
 * So the most pressing triangle demands a move along its normal, the shape takes the shortest move that meets every
 * demand so far, and this repeats until it cuts nothing. If the demands conflict, as between a floor and a low
 * ceiling, the shape instead travels along the first normal until it is free. Either way the answer frees it.
 */

import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { type ConvexShape, isConvex, isSurface, type Shape, type SurfaceShape } from '../shapes/shape';
import { Triangle } from '../shapes/triangle';
import { closestPointOnTriangle } from './closest-points';
import { distanceFromHalfSpace, distanceFromPlane, findLowestPoint, isInFront } from './plane-distance';
import { Separation } from './separation';
import { ShortestMove } from './shortest-move';
import { signedDistance } from './signed-distance';
import { DISTANCE_TOLERANCE, TOUCH_DEPTH } from './tolerances';

/** In radii of the shape. Demands that meet only further off than this, as in a narrow wedge, count as conflicting. */
const MAX_MOVE = 8;

/** A corner with a smaller share than this in a point of a triangle leaves the point on the opposite edge. */
const ON_EDGE_SHARE = 1e-6;

const start = new Pose();
const moved = new Pose();
const bounds = new Bounds();
const found = IntList.scratch();
const triangle = new Triangle();
const candidate = new Separation();
const push = new Separation();
const shortest = new ShortestMove();
const center = new Vec3();
const point = new Vec3();
const nearest = new Vec3();
const weights = new Vec3();

/**
 * Returns whether `shape` overlaps `target` by more than a touch. If so, moving it by `-out.distance` along
 * `out.normal` frees it; `out.pointB` is its deepest point, and `out.pointA` is where that move takes the point.
 * A single-sided triangle sends a shape only toward its front.
 */
export function findPenetration(
  target: Shape,
  targetPose: Pose,
  shape: ConvexShape,
  pose: Pose,
  out: Separation,
): boolean {
  start.relative(targetPose, pose);
  if (isConvex(target)) signedDistance(target, shape, start, 0, out);
  else if (isSurface(target)) leaveSurface(target, shape, out);
  else distanceFromHalfSpace(shape, start, out);
  if (!(out.distance < -TOUCH_DEPTH)) return false;
  out.normal.rotate(targetPose.rotation, out.normal);
  targetPose.toWorld(out.pointA, out.pointA);
  targetPose.toWorld(out.pointB, out.pointB);
  return true;
}

function leaveSurface(surface: SurfaceShape, shape: ConvexShape, out: Separation): void {
  out.distance = 0;
  moved.copy(start);
  if (!findPush(surface, shape)) return;
  out.copy(push);

  const { move } = shortest;
  const maxMove = MAX_MOVE * (shape.coreRadius + shape.rounding);
  let isFree = false;
  shortest.clear();
  while (!isFree && shortest.demand(push.normal, -push.distance) && move.length() <= maxMove) {
    moved.position.add(start.position, move);
    isFree = !findPush(surface, shape);
  }
  if (isFree) {
    out.distance = -move.length();
    out.normal.normalize(move);
  } else {
    travelUntilFree(surface, shape, out);
  }
  out.pointA.addScaled(out.pointB, out.normal, -out.distance);
}

/**
 * Writes to `push` the way out of the most pressing triangle that the shape cuts at `moved`. That is the deepest of
 * those that face its centre; failing any, the shallowest of those that it is behind. So a shape that cuts both
 * faces of a thin wall leaves by the nearer one.
 */
function findPush(surface: SurfaceShape, shape: ConvexShape): boolean {
  surface.findTriangles(shape.getBounds(moved, bounds), found.clear());
  moved.toWorld(shape.centroid, center);
  let greatest = -Infinity;
  for (let i = 0; i < found.count; i++) {
    surface.getTriangle(found.items[i], triangle);
    if (!signedDistance(triangle, shape, moved, -TOUCH_DEPTH, candidate)) continue;
    const isFront = isInFront(center, triangle);
    const isFacing = isFront || surface.doubleSided;
    const side = point.scale(triangle.normal, isFront || !isFacing ? 1 : -1);
    const ridges = isFront ? triangle.frontRidges : triangle.backRidges;
    // Depth is ranked before an inner edge is replaced by the face, whose plane may cut the shape far from the triangle.
    const depth = -candidate.distance;
    if (!isFacing || candidate.normal.dot(side) < 0 || !isOnRidge(candidate.pointA, ridges)) {
      distanceFromPlane(triangle.a, side, shape, moved, candidate);
    }
    const urgency = isFacing ? depth : candidate.distance;
    if (urgency <= greatest) continue;
    greatest = urgency;
    push.copy(candidate);
  }
  return greatest > -Infinity;
}

function isOnRidge(place: Vec3, ridges: number): boolean {
  if (ridges === 0) return false;
  closestPointOnTriangle(place, triangle.a, triangle.b, triangle.c, nearest, weights);
  const { x, y, z } = weights;
  return (((z < ON_EDGE_SHARE ? 1 : 0) | (x < ON_EDGE_SHARE ? 2 : 0) | (y < ON_EDGE_SHARE ? 4 : 0)) & ridges) !== 0;
}

/** Lengthens the move in `out` until it frees the shape. Each round leaves at least one triangle behind for good. */
function travelUntilFree(surface: SurfaceShape, shape: ConvexShape, out: Separation): void {
  const { normal } = out;
  for (let further = Infinity; further > DISTANCE_TOLERANCE; out.distance -= further) {
    moved.position.addScaled(start.position, normal, -out.distance);
    surface.findTriangles(shape.getBounds(moved, bounds), found.clear());
    findLowestPoint(shape, moved, normal, center);
    further = 0;
    for (let i = 0; i < found.count; i++) {
      surface.getTriangle(found.items[i], triangle);
      if (!signedDistance(triangle, shape, moved, -TOUCH_DEPTH, candidate)) continue;
      // The shape is clear once it is wholly past the triangle, or wholly across its plane.
      const past = triangle.support(normal, point).sub(point, center).dot(normal);
      const rate = triangle.normal.dot(normal);
      distanceFromPlane(triangle.a, point.scale(triangle.normal, rate < 0 ? -1 : 1), shape, moved, candidate);
      further = Math.max(further, Math.min(past, -candidate.distance / Math.abs(rate)));
    }
  }
}
