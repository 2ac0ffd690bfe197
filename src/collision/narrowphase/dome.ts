/**
 * Steadies a small shape on a gently curved one, such as a crate on a planet.
 *
 * A flat face meets a ball at one point, which runs far across the face for the slightest tilt. The shape then rocks
 * faster than a step can follow, and each rock gains energy. So the curve is taken to give a little, as a real one does,
 * and the shape stands on the outline of that flat spot.
 */

import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { closestPointOnSegment } from '../distance/closest-points';
import { Separation } from '../distance/separation';
import type { ConvexShape } from '../shapes/shape';
import { BASE, DISC, Face, TOP } from './face';
import { type Patch, SEPARATION, STRIDE } from './patch';
import { DEPTH_ERROR, SAME_NORMAL, SIMILAR_PATCH } from './tolerances';

/** Metres. A curve is gentle if it falls away by less than this under the shape's inner radius. */
const GENTLE_FALL = 0.005;

/** Metres. The flat spot reaches as far as the curve falls away by this, which is about the sag of a resting contact. */
const FLAT_SPOT_DEPTH = 2e-4;

/** The high bits of the features that are made here. */
const OUTLINE_FEATURE = 0x2f000000;

const face = new Face();
const separation = new Separation();
/** The patch's normal, turned to point out of the dome. */
const up = new Vec3();
/** On the rider's core. */
const contact = new Vec3();
const tail = new Vec3();
const head = new Vec3();
const point = new Vec3();

/** Whether `dome` is round, and curves gently beside `rider`. */
export function isDomeFor({ curveRadius }: ConvexShape, rider: ConvexShape): boolean {
  if (curveRadius === 0) return false;
  const { innerRadius } = rider;
  return innerRadius * innerRadius < 2 * GENTLE_FALL * curveRadius && 2 * innerRadius < curveRadius;
}

/** Adds to a patch of one or two points, which is in A's space. */
export function steadyOnDome(a: ConvexShape, b: ConvexShape, isDomeA: boolean, bInA: Pose, patch: Patch): void {
  const dome = isDomeA ? a : b;
  const rider = isDomeA ? b : a;
  up.scale(patch.normal, isDomeA ? 1 : -1);
  point.unrotate(bInA.rotation, up);
  const { y } = isDomeA ? up : point;
  if (Math.abs(y) > SAME_NORMAL && dome.getFaceNormal(y < 0 ? BASE : TOP, tail)) return;
  if (isDomeA) rider.getFace(face, point.negate(point)).place(bInA);
  else rider.getFace(face, point.negate(up));
  if (face.count === DISC) face.inscribeSquare();

  const { count, corners } = face;
  const deepest = patch.findDeepest();
  contact.load(patch.points, deepest - SEPARATION);
  contact.addScaled(contact, up, face.rounding + (isDomeA ? 0 : patch.points[deepest]));
  patch.isUneven = true;
  patch.reserve(4 * count);
  for (let i = 0; i < count; i++) {
    point.load(corners, 3 * i);
    addPoints(dome, isDomeA, bInA, 2 * i, patch);
    if (count === 2) continue;
    // A long shape's corners all lie one way or the other, so it is also held where its edges pass the contact.
    closestPointOnSegment(contact, tail.load(corners, 3 * i), head.load(corners, 3 * ((i + 1) % count)), point);
    addPoints(dome, isDomeA, bInA, 2 * i + 1, patch);
  }
}

/** Measures a point of the rider's face against the dome. Returns false if the dome has curved away under it. */
function measure(dome: ConvexShape, isDomeA: boolean, bInA: Pose, onCore: Vec3): boolean {
  if (isDomeA) separation.pointB.copy(onCore);
  else bInA.toLocal(onCore, separation.pointB);
  if (!dome.measurePoint(separation)) return false;
  separation.distance -= dome.rounding + face.rounding;
  const { normal } = separation;
  return (isDomeA ? normal : normal.rotate(bInA.rotation, normal)).dot(up) > SIMILAR_PATCH;
}

/** Adds `point`, in case the shape is about to fall on it, and the place where the way to it leaves the flat spot. */
function addPoints(dome: ConvexShape, isDomeA: boolean, bInA: Pose, name: number, patch: Patch): void {
  const depth = patch.points[patch.findDeepest()];
  if (measure(dome, isDomeA, bInA, point)) addPoint(isDomeA, 2 * name, patch);
  if (separation.distance <= depth + FLAT_SPOT_DEPTH) return;
  // The gap grows as the square of the distance.
  point.lerp(contact, point, Math.sqrt(FLAT_SPOT_DEPTH / (separation.distance - depth)));
  if (measure(dome, isDomeA, bInA, point)) addPoint(isDomeA, 2 * name + 1, patch);
}

/** Adds `point`, which has just been measured, unless the patch has it already. */
function addPoint(isDomeA: boolean, name: number, patch: Patch): void {
  const gap = Math.max(patch.points[patch.findDeepest()], separation.distance - FLAT_SPOT_DEPTH);
  if (gap > patch.margin) return;
  head.addScaled(point, up, -face.rounding - (isDomeA ? 0 : gap));
  for (let i = 0; i < patch.count; i++) {
    if (tail.load(patch.points, STRIDE * i).distanceSquared(head) < DEPTH_ERROR * DEPTH_ERROR) return;
  }
  head.store(patch.points, STRIDE * patch.count);
  patch.points[STRIDE * patch.count + SEPARATION] = gap;
  patch.features[patch.count++] = OUTLINE_FEATURE | (face.id << 10) | name;
}
