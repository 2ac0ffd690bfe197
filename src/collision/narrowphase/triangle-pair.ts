/**
 * Contact between one triangle, taken alone, and a convex shape. The triangle is A, and is given in the shape's space.
 * Whether the normal makes sense for the surface as a whole is not decided here.
 */

import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { closestPointOnTriangle, closestPointsOfSegments } from '../distance/closest-points';
import type { CapsuleShape } from '../shapes/capsule';
import type { Polytope } from '../shapes/polytope';
import { type ConvexShape, hasSegmentCore, ShapeKind } from '../shapes/shape';
import type { Triangle } from '../shapes/triangle';
import { Axis, nameAxis } from './axis';
import { clipCore } from './clip-core';
import { clipFaces, includeNearest, NEAREST_FEATURE, reachesDistance } from './clip-faces';
import { collideConvex } from './convex-pair';
import { EdgePair } from './edge-pair';
import { Face } from './face';
import type { Patch } from './patch';
import { AXIS_BIAS, LEAST_OFFSET, NEARLY_FLUSH, PARALLEL_EDGES } from './tolerances';

const IDENTITY = new Pose();

const faceA = new Face();
const faceB = new Face();
const edges = new EdgePair();
const direction = new Vec3();
const onA = new Vec3();
const onB = new Vec3();
let slopes = new Float64Array(64);

/** Adds the points where the shape lies over the triangle, as seen along the patch's normal. */
export function clipTriangle(triangle: Triangle, shape: ConvexShape, patch: Patch): void {
  if (shape.kind === ShapeKind.Capsule) clipCore(triangle, shape as CapsuleShape, patch);
  else clipFaces(triangle.getFace(faceA), shape.getFace(faceB, direction.negate(patch.normal)), patch);
}

/**
 * Fills `patch`. On entry its distance is the gap along the triangle's normal, and the shape's lowest point is either
 * deep or not over the triangle. Returns false, with no points, if the normal comes from an edge that is no ridge.
 */
export function collideTriangle(triangle: Triangle, shape: ConvexShape, patch: Patch): boolean {
  const { polytope } = shape;
  patch.isOnFaceOfA = false;
  if (polytope !== null) {
    const axis = findBestAxis(triangle, polytope, patch);
    if (patch.distance > patch.margin) return true;
    if (axis >= FIRST_EDGE_AXIS && (triangle.frontRidges & (1 << (axis & 3))) === 0) return false;
    if (meetAlongAxis(triangle, shape, axis, patch)) return true;
  } else if (hasSegmentCore(shape) && meetCoreAtOutline(triangle, shape, patch)) return true;
  measureTriangle(triangle, shape, patch);
  return true;
}

/** Fills `patch` by the general routine, which takes any pose and heeds no ridges. */
export function measureTriangle(triangle: Triangle, shape: ConvexShape, patch: Patch): void {
  collideConvex(triangle, shape, IDENTITY, patch);
}

function meetCoreAtOutline(triangle: Triangle, shape: ConvexShape, patch: Patch): boolean {
  const { a, b, c } = triangle;
  const { coreRadius, rounding } = shape;
  if (coreRadius === 0) closestPointOnTriangle(onB.set(0, 0, 0), a, b, c, onA);
  else {
    const { tailB, headB } = edges;
    tailB.negate(headB.set(0, coreRadius, 0));
    if (patch.distance + rounding < 0 && isPierced(triangle, tailB, headB)) return false;
    let least = Infinity;
    for (let edge = 0; edge < 3; edge++) {
      const tail = edge === 0 ? a : edge === 1 ? b : c;
      closestPointsOfSegments(tail, edge === 0 ? b : edge === 1 ? c : a, tailB, headB, edges.onA, edges.onB);
      const squared = edges.onA.distanceSquared(edges.onB);
      if (squared >= least) continue;
      least = squared;
      onA.copy(edges.onA);
      onB.copy(edges.onB);
    }
  }
  const { normal } = patch;
  const length = normal.sub(onB, onA).length();
  if (length < LEAST_OFFSET) return false;
  patch.distance = length - rounding;
  normal.scale(normal, 1 / length);
  if (patch.distance > patch.margin) return true;
  onB.addScaled(onB, normal, -rounding);
  if (coreRadius === 0) patch.addNearest(onB, NEAREST_FEATURE);
  else {
    clipTriangle(triangle, shape, patch);
    patch.raiseToDistance();
    includeNearest(onB, patch);
  }
  return true;
}

/** Whether a core along Y that crosses the triangle's plane may be nearest to the face, not to the outline. */
function isPierced({ a, b, c, normal }: Triangle, tail: Vec3, head: Vec3): boolean {
  const crossing = onB.set(0, a.dot(normal) / normal.y, 0);
  return (
    closestPointOnTriangle(crossing, a, b, c, onA) ||
    closestPointOnTriangle(tail, a, b, c, onA) ||
    closestPointOnTriangle(head, a, b, c, onA)
  );
}

/** Axes are numbered: the triangle's face, any face of the polytope, then 4 · (its edge + 1) + the triangle's edge. */
const TRIANGLE_AXIS = 0;
const POLYTOPE_AXIS = 1;
const FIRST_EDGE_AXIS = 4;

/** The separating axis test. Sets the patch's normal and distance. */
function findBestAxis(triangle: Triangle, polytope: Polytope, patch: Patch): number {
  const { planes, faceCount, vertices, edges: edgeList, edgeCount } = polytope;
  const { a, b, c, normal: up } = triangle;
  const normal = patch.normal.copy(up);
  let best = TRIANGLE_AXIS;
  let most = patch.distance + AXIS_BIAS;
  for (let at = 0; at < 4 * faceCount; at += 4) {
    const x = planes[at];
    const y = planes[at + 1];
    const z = planes[at + 2];
    const level = planes[at + 3] + most;
    const overA = x * a.x + y * a.y + z * a.z;
    if (overA <= level) continue;
    const over = Math.min(overA, x * b.x + y * b.y + z * b.z, x * c.x + y * c.y + z * c.z);
    if (over <= level) continue;
    patch.distance = most = over - planes[at + 3];
    best = POLYTOPE_AXIS;
    normal.set(-x, -y, -z);
  }
  if (best === POLYTOPE_AXIS) most += AXIS_BIAS;

  if (faceCount > slopes.length) slopes = new Float64Array(faceCount);
  for (let side = 0; side < 3 && patch.distance <= patch.margin; side++) {
    const tail = side === 0 ? a : side === 1 ? b : c;
    const head = side === 0 ? b : side === 1 ? c : a;
    const ex = head.x - tail.x;
    const ey = head.y - tail.y;
    const ez = head.z - tail.z;
    const outX = ey * up.z - ez * up.y;
    const outY = ez * up.x - ex * up.z;
    const outZ = ex * up.y - ey * up.x;
    for (let face = 0; face < faceCount; face++) {
      slopes[face] = planes[4 * face] * ex + planes[4 * face + 1] * ey + planes[4 * face + 2] * ez;
    }
    // Only an edge of the polytope's silhouette, seen along the triangle's edge, can touch it.
    for (let edge = 0; edge < edgeCount; edge++) {
      const left = edgeList[4 * edge + 2];
      const right = edgeList[4 * edge + 3];
      if (slopes[left] * slopes[right] >= 0) continue;
      const weightLeft = Math.abs(slopes[right]);
      const weightRight = Math.abs(slopes[left]);
      const x = planes[4 * left] * weightLeft + planes[4 * right] * weightRight;
      const y = planes[4 * left + 1] * weightLeft + planes[4 * right + 1] * weightRight;
      const z = planes[4 * left + 2] * weightLeft + planes[4 * right + 2] * weightRight;
      if (x * outX + y * outY + z * outZ >= 0) continue;
      const squared = x * x + y * y + z * z;
      const vertex = 3 * edgeList[4 * edge];
      const scaled =
        x * (tail.x - vertices[vertex]) + y * (tail.y - vertices[vertex + 1]) + z * (tail.z - vertices[vertex + 2]);
      if (scaled * Math.abs(scaled) <= most * Math.abs(most) * squared) continue;
      if (squared < PARALLEL_EDGES * PARALLEL_EDGES) continue;
      const inverse = 1 / Math.sqrt(squared);
      patch.distance = most = scaled * inverse;
      best = FIRST_EDGE_AXIS * (edge + 1) + side;
      normal.set(-x * inverse, -y * inverse, -z * inverse);
    }
  }
  return best;
}

function meetAlongAxis(triangle: Triangle, shape: ConvexShape, axis: number, patch: Patch): boolean {
  patch.isOnFaceOfA = axis === TRIANGLE_AXIS;
  shape.getFace(faceB, direction.negate(patch.normal));
  const facing = Math.max(triangle.normal.dot(patch.normal), faceB.normal.dot(direction));
  if (facing > NEARLY_FLUSH) clipFaces(triangle.getFace(faceA), faceB, patch);
  if (reachesDistance(patch)) return true;
  if (axis < FIRST_EDGE_AXIS) return false;

  const { a, b, c } = triangle;
  const { vertices, edges: edgeList } = shape.polytope as Polytope;
  const side = axis & 3;
  const edge = (axis >> 2) - 1;
  edges.tailA.copy(side === 0 ? a : side === 1 ? b : c);
  edges.headA.copy(side === 0 ? b : side === 1 ? c : a);
  edges.tailB.load(vertices, 3 * edgeList[4 * edge]);
  edges.headB.load(vertices, 3 * edgeList[4 * edge + 1]);
  return edges.addCrossing(nameAxis(Axis.Edges, side, edge), patch);
}
