/** Whether a trigger and another collider overlap now, or met on their way. A closed mesh that is a trigger has an inside. */

import { Sweep } from '../collision/casts/sweep';
import { Impact, timeOfImpact } from '../collision/casts/time-of-impact';
import { shapesOverlap } from '../collision/distance/overlap';
import { isConvex, isSurface, type Shape } from '../collision/shapes/shape';
import { Pose } from '../math/pose';
import { Vec3 } from '../math/vec3';
import { getWholeShape } from './bodies/poses';
import type { Simulation } from './simulation';
import { SLOP } from './tolerances';

const END = { fraction: 1 };

const poseA = new Pose();
const poseB = new Pose();
const backwardA = new Sweep();
const backwardB = new Sweep();
const local = new Vec3();
const impact = new Impact();

/** Whether a collider at `pose` is a trigger whose mesh encloses a point of the world. */
export function enclosesPoint({ shapes, triggers }: Simulation, collider: number, pose: Pose, point: Vec3): boolean {
  const shape = shapes[collider];
  return isSurface(shape) && triggers.has(collider) && shape.encloses(pose.toLocal(point, local));
}

/** Whether a collider, as `shape` at `pose`, overlaps another shape. If that cuts no triangle, any point of it tells. */
export function overlapsShape(
  simulation: Simulation,
  collider: number,
  shape: Shape,
  pose: Pose,
  other: Shape,
  otherPose: Pose,
): boolean {
  if (!isConvex(other)) return false;
  if (shapesOverlap(shape, pose, other, otherPose)) return true;
  return isSurface(shape) && enclosesPoint(simulation, collider, pose, otherPose.toWorld(other.centroid, local));
}

/** Whether two colliders overlap where they are. `b` is the convex one. */
export function areOverlapping(simulation: Simulation, a: number, b: number): boolean {
  const shape = getWholeShape(simulation, a, poseA);
  return overlapsShape(simulation, a, shape, poseA, getWholeShape(simulation, b, poseB), poseB);
}

/** Whether one shape runs into another on their way. */
export function sweepsMeet(a: Shape, sweepA: Sweep, b: Shape, sweepB: Sweep): boolean {
  if (!isConvex(b)) return false;
  impact.fraction = 1;
  if (timeOfImpact(a, sweepA, b, sweepB, SLOP, impact)) return true;
  // The back of a triangle stops nothing. But played backward, a crossing from behind is one from the front.
  if (!isSurface(a) || a.doubleSided) return false;
  return timeOfImpact(a, reverse(sweepA, backwardA), b, reverse(sweepB, backwardB), SLOP, impact);
}

function reverse(sweep: Sweep, out: Sweep): Sweep {
  out.copy(sweep).local.identity();
  out.getPoseAt(END, poseA);
  out.center.copy(poseA.position);
  out.rotation.copy(poseA.rotation);
  out.local.copy(sweep.local);
  out.motion.negate(out.motion);
  out.turn.negate(out.turn);
  return out;
}
