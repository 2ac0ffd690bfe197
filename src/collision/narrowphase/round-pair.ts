/**
 * Closed forms for spheres and capsules, against each other and against boxes. Each finds the nearest points of the
 * cores, whose offset is the normal, and takes off the radii. A capsule that lies along something gets a point at each
 * end of the stretch that they share.
 *
 * Each fills the patch in A's space, or returns false if the cores meet, which leaves no offset to take a normal from.
 */

import type { Pose } from '../../math/pose';
import { clamp } from '../../math/scalar';
import { Vec3 } from '../../math/vec3';
import { closestPointsOfSegments } from '../distance/closest-points';
import type { BoxShape } from '../shapes/box';
import type { CapsuleShape } from '../shapes/capsule';
import { type ConvexShape, ShapeKind } from '../shapes/shape';
import type { SphereShape } from '../shapes/sphere';
import { BoxFace, NEXT_AXIS } from './box-face';
import { includeNearest, NEAREST_FEATURE } from './clip-faces';
import { clipSegments } from './clip-segments';
import { Face } from './face';
import { type Patch, STRIDE } from './patch';
import { ALONGSIDE, LEAST_OFFSET, NEARLY_FLUSH } from './tolerances';

/** The nearest points of the cores, and the radius about each. */
const onA = new Vec3();
const onB = new Vec3();
const faceA = new Face();
const faceB = new Face();

const startA = new Vec3();
const endA = new Vec3();
const startB = new Vec3();
const endB = new Vec3();
const boxFace = new BoxFace();
/** A capsule's core in a box's space: the points center + t · reach, for t from -1 to 1. */
const center = new Float64Array(3);
const reach = new Float64Array(3);

/** Sets the normal and the distance from `onA` and `onB`, and moves `onB` out to the surface. */
function measure(patch: Patch): boolean {
  const x = onB.x - onA.x;
  const y = onB.y - onA.y;
  const z = onB.z - onA.z;
  const length = Math.sqrt(x * x + y * y + z * z);
  if (length < LEAST_OFFSET) return false;
  const { normal } = patch;
  const { rounding } = faceB;
  const inverse = 1 / length;
  normal.x = x * inverse;
  normal.y = y * inverse;
  normal.z = z * inverse;
  onB.x -= normal.x * rounding;
  onB.y -= normal.y * rounding;
  onB.z -= normal.z * rounding;
  patch.distance = length - rounding - faceA.rounding;
  return true;
}

function meetAtPoint(patch: Patch): boolean {
  if (!measure(patch)) return false;
  if (patch.distance <= patch.margin) patch.addNearest(onB, NEAREST_FEATURE);
  return true;
}

export function collideRoundAndSphere(
  a: SphereShape | CapsuleShape,
  b: SphereShape,
  bInA: Pose,
  patch: Patch,
): boolean {
  faceA.rounding = a.radius;
  faceB.rounding = b.radius;
  onB.copy(bInA.position);
  onA.set(0, clamp(onB.y, -a.coreRadius, a.coreRadius), 0);
  return meetAtPoint(patch);
}

export function collideBoxAndSphere(a: BoxShape, b: SphereShape, bInA: Pose, patch: Patch): boolean {
  const { x, y, z } = onB.copy(bInA.position);
  const half = a.halfExtents;
  faceA.rounding = 0;
  faceB.rounding = b.radius;
  onA.x = clamp(x, -half.x, half.x);
  onA.y = clamp(y, -half.y, half.y);
  onA.z = clamp(z, -half.z, half.z);
  patch.isOnFaceOfA = (onA.x === x ? 1 : 0) + (onA.y === y ? 1 : 0) + (onA.z === z ? 1 : 0) === 2;
  return meetAtPoint(patch);
}

/** Sets `reach` to half of the capsule's core, and `startB` and `endB` to its ends. */
function placeCore(b: CapsuleShape, { position, rotation }: Pose): void {
  const { x, y, z, w } = rotation;
  const { halfSegment } = b;
  reach[0] = 2 * (x * y - z * w) * halfSegment;
  reach[1] = (1 - 2 * (x * x + z * z)) * halfSegment;
  reach[2] = 2 * (y * z + x * w) * halfSegment;
  startB.sub(position, endB.load(reach, 0));
  endB.add(position, endB);
  faceB.rounding = b.radius;
}

/** Adds the points of two segments that lie along each other, and the nearest point if it is not one of them. */
function meetAlongside(patch: Patch): void {
  startA.store(faceA.corners, 0);
  endA.store(faceA.corners, 3);
  startB.store(faceB.corners, 0);
  endB.store(faceB.corners, 3);
  clipSegments(faceA, faceB, true, patch);
  includeNearest(onB, patch);
}

/** B is a capsule, and A is a box or another capsule. */
export function collideWithCapsule(a: ConvexShape, b: ConvexShape, bInA: Pose, patch: Patch): boolean {
  if (a.kind === ShapeKind.Box) return collideBoxAndCapsule(a as BoxShape, b as CapsuleShape, bInA, patch);
  return collideCapsules(a as CapsuleShape, b as CapsuleShape, bInA, patch);
}

function collideCapsules(a: CapsuleShape, b: CapsuleShape, bInA: Pose, patch: Patch): boolean {
  placeCore(b, bInA);
  faceA.rounding = a.radius;
  startA.negate(endA.set(0, a.halfSegment, 0));
  closestPointsOfSegments(startA, endA, startB, endB, onA, onB);
  if (reach[0] * reach[0] + reach[2] * reach[2] >= ALONGSIDE * b.halfSegment * b.halfSegment) return meetAtPoint(patch);
  if (!measure(patch)) return false;
  if (patch.distance <= patch.margin) meetAlongside(patch);
  return true;
}

function collideBoxAndCapsule(a: BoxShape, b: CapsuleShape, bInA: Pose, patch: Patch): boolean {
  const { half } = boxFace;
  placeCore(b, bInA);
  faceA.rounding = 0;
  a.halfExtents.store(half, 0);
  bInA.position.store(center, 0);
  findNearestOfBoxAndCore();
  if (!measure(patch)) return false;
  if (patch.distance > patch.margin) return true;

  const { x, y, z } = patch.normal;
  const axis = x * x > y * y && x * x > z * z ? 0 : y * y > z * z ? 1 : 2;
  const facing = axis === 0 ? x : axis === 1 ? y : z;
  patch.isOnFaceOfA = (x === 0 ? 1 : 0) + (y === 0 ? 1 : 0) + (z === 0 ? 1 : 0) === 2;
  if (Math.abs(facing) > NEARLY_FLUSH) {
    boxFace.axis = axis;
    boxFace.sign = facing < 0 ? -1 : 1;
    lieOnFace(patch);
    if (patch.count > 0) {
      includeNearest(onB, patch);
      return true;
    }
  }

  const least = (1 - ALONGSIDE) * b.halfSegment * b.halfSegment;
  const along = reach[0] * reach[0] > least ? 0 : reach[1] * reach[1] > least ? 1 : 2;
  if (reach[along] * reach[along] <= least) {
    patch.addNearest(onB, NEAREST_FEATURE);
    return true;
  }
  onA.store(center, 0);
  center[along] = -half[along];
  startA.load(center, 0);
  center[along] = half[along];
  endA.load(center, 0);
  meetAlongside(patch);
  return true;
}

/**
 * The squared distance from the box is convex along the core, and its slope is linear between the places where the
 * core crosses the plane of a face. So narrow the range to two such places, and solve for the zero between them.
 */
function findNearestOfBoxAndCore(): void {
  const { half } = boxFace;
  const x = center[0];
  const y = center[1];
  const z = center[2];
  const dx = reach[0];
  const dy = reach[1];
  const dz = reach[2];
  const hx = half[0];
  const hy = half[1];
  const hz = half[2];
  let low = -Infinity;
  let high = Infinity;
  let slopeLow = 0;
  let slopeHigh = 0;
  // The two ends come first, then the six planes.
  for (let place = -2; place < 6 && low < 1 && high > -1; place++) {
    const axis = place >> 1;
    const sign = place & 1 ? 1 : -1;
    const t = place < 0 ? sign : (sign * half[axis] - center[axis]) / reach[axis];
    if (!(t > low && t < high)) continue;
    const px = x + dx * t;
    const py = y + dy * t;
    const pz = z + dz * t;
    const slope =
      dx * (px > hx ? px - hx : px < -hx ? px + hx : 0) +
      dy * (py > hy ? py - hy : py < -hy ? py + hy : 0) +
      dz * (pz > hz ? pz - hz : pz < -hz ? pz + hz : 0);
    if (slope < 0) {
      low = t;
      slopeLow = slope;
    } else {
      high = t;
      slopeHigh = slope;
    }
  }
  const t = low >= 1 ? 1 : high <= -1 ? -1 : low + ((high - low) * slopeLow) / (slopeLow - slopeHigh);
  onB.x = x + dx * t;
  onB.y = y + dy * t;
  onB.z = z + dz * t;
  onA.x = clamp(onB.x, -hx, hx);
  onA.y = clamp(onB.y, -hy, hy);
  onA.z = clamp(onB.z, -hz, hz);
}

/** Adds the ends of the stretch of the core that lies over `boxFace`. */
function lieOnFace(patch: Patch): void {
  const { axis, sign, corners, half } = boxFace;
  const { rounding } = faceB;
  for (let k = 0; k < 2; k++) {
    const across = NEXT_AXIS[axis + k];
    corners[k] = center[across] - reach[across];
    corners[3 + k] = center[across] + reach[across];
  }
  corners[2] = sign * (center[axis] - reach[axis]) - half[axis] - rounding;
  corners[5] = sign * (center[axis] + reach[axis]) - half[axis] - rounding;
  boxFace.clipEdge(0, 1, true, patch);
  boxFace.restorePoints(false, patch);

  // The points are now straight under the core. They belong along the normal, which may lean over an edge.
  const { points, normal } = patch;
  for (let at = 0; at < STRIDE * patch.count; at += STRIDE) {
    points[at + axis] += sign * rounding;
    points[at] -= normal.x * rounding;
    points[at + 1] -= normal.y * rounding;
    points[at + 2] -= normal.z * rounding;
  }
  patch.raiseToDistance();
}
