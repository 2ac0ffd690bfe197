/**
 * Contact between any two convex shapes. The signed distance gives the true normal and the nearest point; the faces
 * that meet along that normal give the rest of the patch. It serves cylinders and cones, and the rare poses that the
 * faster routines hand on.
 *
 * A flat face's own normal is taken if it is nearly as good, because it is exact and does not change from step to step.
 */

import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { Separation } from '../distance/separation';
import { signedDistance } from '../distance/signed-distance';
import type { ConvexShape } from '../shapes/shape';
import { Axis, firstOf, kindOf, nameAxis } from './axis';
import { clipFaces, includeNearest, reachesClosely, reachesDistance } from './clip-faces';
import { Face } from './face';
import type { Patch } from './patch';
import { AXIS_BIAS, SAME_NORMAL, SHALLOW_DEPTH } from './tolerances';

const separation = new Separation();
const faceA = new Face();
const faceB = new Face();
const direction = new Vec3();
const reachA = new Vec3();
const reachB = new Vec3();

/**
 * Tries the face that gave the normal last time. Returns true, with `patch` filled, if it still keeps the shapes apart
 * or still bears the other's lowest point: as for a barrel on a floor, which then never needs the signed distance.
 */
export function collideByLastFace(a: ConvexShape, b: ConvexShape, bInA: Pose, patch: Patch): boolean {
  const kind = kindOf(patch.cache);
  if (kind !== Axis.FaceOfA && kind !== Axis.FaceOfB) return false;
  const isOnFaceOfA = kind === Axis.FaceOfA;
  if (!(isOnFaceOfA ? a : b).getFaceNormal(firstOf(patch.cache), direction)) return false;
  if (!isOnFaceOfA) direction.rotate(bInA.rotation, direction).negate(direction);
  measureAlong(a, b, bInA, direction, patch);
  if (patch.distance > patch.margin) return true;
  if (patch.distance < -SHALLOW_DEPTH) return false;
  patch.isOnFaceOfA = isOnFaceOfA;
  findFaces(a, b, bInA, direction);
  clipFaces(faceA, faceB, patch);
  return reachesClosely(patch);
}

/** Fills `patch`, in A's space. */
export function collideConvex(a: ConvexShape, b: ConvexShape, bInA: Pose, patch: Patch): void {
  const isNear = signedDistance(a, b, bInA, patch.margin, separation);
  patch.count = 0;
  patch.distance = separation.distance;
  const { normal } = separation;
  patch.normal.copy(normal);
  if (!isNear) return;
  findFaces(a, b, bInA, normal);
  patch.isOnFaceOfA = faceA.isFlat && faceA.normal.dot(normal) > SAME_NORMAL;
  patch.cache = nameAxis(Axis.FaceOfA, faceA.id, 0);
  if (patch.isOnFaceOfA && tryNormal(a, b, bInA, direction.copy(faceA.normal), patch)) return;
  patch.isOnFaceOfA = false;
  const isOnFaceOfB = faceB.isFlat && -faceB.normal.dot(normal) > SAME_NORMAL;
  patch.cache = nameAxis(Axis.FaceOfB, faceB.id, 0);
  if (isOnFaceOfB && tryNormal(a, b, bInA, direction.negate(faceB.normal), patch)) return;
  patch.cache = Axis.None;
  patch.normal.copy(normal);
  clipFaces(faceA, faceB, patch);
  patch.raiseToDistance();
  includeNearest(separation.pointB, patch);
}

function findFaces(a: ConvexShape, b: ConvexShape, bInA: Pose, normal: Vec3): void {
  a.getFace(faceA, normal);
  b.getFace(faceB, reachB.unrotate(bInA.rotation, normal).negate(reachB)).place(bInA);
}

/** Sets the patch's normal, and its distance to the gap along it. */
function measureAlong(a: ConvexShape, b: ConvexShape, bInA: Pose, normal: Vec3, patch: Patch): void {
  a.support(normal, reachA);
  b.support(patch.normal.unrotate(bInA.rotation, normal).negate(patch.normal), reachB);
  patch.distance = bInA.toWorld(reachB, reachB).sub(reachB, reachA).dot(normal) - a.rounding - b.rounding;
  patch.normal.copy(normal);
}

function tryNormal(a: ConvexShape, b: ConvexShape, bInA: Pose, normal: Vec3, patch: Patch): boolean {
  measureAlong(a, b, bInA, normal, patch);
  const isAsGood = patch.distance >= separation.distance - AXIS_BIAS;
  patch.distance = separation.distance;
  if (!isAsGood) return false;
  findFaces(a, b, bInA, normal);
  clipFaces(faceA, faceB, patch);
  if (reachesDistance(patch)) return true;
  patch.count = 0;
  findFaces(a, b, bInA, separation.normal);
  return false;
}
