/**
 * Closed forms for the cores of spheres and capsules, which are points and segments, against the simplest partners.
 * Most answer only while the cores are clearly apart, which is nearly always: the rounding keeps them so.
 */

import type { Pose } from '../../math/pose';
import { Vec3, ZERO } from '../../math/vec3';
import type { CapsuleShape } from '../shapes/capsule';
import { type ConvexShape, ShapeKind } from '../shapes/shape';
import type { Triangle } from '../shapes/triangle';
import { closestPointOnTriangle, closestPointsOfSegments } from './closest-points';
import { measureBetweenPoints } from './point-distance';
import { Separation } from './separation';

const startA = new Vec3();
const endA = new Vec3();
const startB = new Vec3();
const endB = new Vec3();
const inB = new Separation();

/** Writes the separation of the cores and returns true, or returns false, with `out.distance` kept, to leave it to GJK. */
export function measureRoundCores(a: ConvexShape, b: ConvexShape, bInA: Pose, out: Separation): boolean {
  const kindA = a.kind;
  const kindB = b.kind;
  if (kindB === ShapeKind.Sphere) {
    out.pointB.copy(bInA.position);
    return a.measurePoint(out);
  }
  if (kindA === ShapeKind.Sphere) return measureFromSphere(b, bInA, out);
  return kindB === ShapeKind.Capsule && (b as CapsuleShape).measureCore(a, b, bInA, out);
}

/** The same where B is a capsule. */
export function measureCapsuleCore(a: ConvexShape, b: ConvexShape, bInA: Pose, out: Separation): boolean {
  const kindA = a.kind;
  if (kindA !== ShapeKind.Capsule && kindA !== ShapeKind.Triangle) return false;
  findSegment(b, bInA);
  if (kindA === ShapeKind.Triangle) return measureSegmentEnd(a as Triangle, out);
  endA.y = a.coreRadius;
  startA.y = -a.coreRadius;
  closestPointsOfSegments(startA, endA, startB, endB, out.pointA, out.pointB);
  return measureBetweenPoints(out);
}

function measureFromSphere(b: ConvexShape, bInA: Pose, out: Separation): boolean {
  bInA.toLocal(ZERO, inB.pointB);
  if (!b.measurePoint(inB)) return false;
  out.distance = inB.distance;
  out.normal.rotate(bInA.rotation, inB.normal).negate(out.normal);
  out.pointA.copy(ZERO);
  return true;
}

/** Puts the ends of a capsule's core in `startB` and `endB`. Its axis is the middle column of the rotation's matrix. */
function findSegment({ coreRadius }: ConvexShape, { position, rotation }: Pose): void {
  const { x, y, z, w } = rotation;
  const halfX = 2 * (x * y - z * w) * coreRadius;
  const halfY = (1 - 2 * (x * x + z * z)) * coreRadius;
  const halfZ = 2 * (y * z + x * w) * coreRadius;
  startB.set(position.x - halfX, position.y - halfY, position.z - halfZ);
  endB.set(position.x + halfX, position.y + halfY, position.z + halfZ);
}

/**
 * Tries the end of the segment that is nearer to the triangle's plane, as for a capsule that stands on it. That end and
 * its nearest point on the triangle are the answer if the rest of the segment leads away from that point.
 */
function measureSegmentEnd({ a, b, c, normal }: Triangle, out: Separation): boolean {
  const { pointA, pointB } = out;
  const { x, y, z } = normal;
  const startHeight = (startB.x - a.x) * x + (startB.y - a.y) * y + (startB.z - a.z) * z;
  const endHeight = (endB.x - a.x) * x + (endB.y - a.y) * y + (endB.z - a.z) * z;
  const near = Math.abs(startHeight) <= Math.abs(endHeight) ? startB : endB;
  const far = near === startB ? endB : startB;
  closestPointOnTriangle(pointB.copy(near), a, b, c, pointA);
  const approach =
    (pointA.x - near.x) * (far.x - near.x) +
    (pointA.y - near.y) * (far.y - near.y) +
    (pointA.z - near.z) * (far.z - near.z);
  return approach <= 0 && measureBetweenPoints(out);
}
