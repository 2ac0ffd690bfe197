/** Where bodies and colliders are. A body stores its centre of mass; its origin, which users see, follows from that. */

import type { Sweep } from '../../collision/casts/sweep';
import type { Shape } from '../../collision/shapes/shape';
import type { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import type { Table } from '../../memory/table';
import type { Simulation } from '../simulation';
import { BodyRecord, HistoryRecord, Interpolation } from './body-record';
import { ColliderFlag, ColliderRecord } from './collider-record';

const offset = new Vec3();
const spin = new Vec3();
const turn = new Quat();

/** Moves `pose` from a body's centre of mass to its origin. */
function toOrigin({ bodies }: Simulation, body: number, pose: Pose): Pose {
  const { x, y, z } = bodies.position(body, BodyRecord.localCenter, offset);
  if (x !== 0 || y !== 0 || z !== 0) pose.position.sub(pose.position, offset.rotate(pose.rotation, offset));
  return pose;
}

/** The centre of mass, with the body's rotation. */
function getCenterPose({ bodies }: Simulation, body: number, out: Pose): Pose {
  bodies.position(body, BodyRecord.center, out.position);
  bodies.rotation(body, BodyRecord.rotation, out.rotation);
  return out;
}

export function getBodyPose(simulation: Simulation, body: number, out: Pose): Pose {
  return toOrigin(simulation, body, getCenterPose(simulation, body, out));
}

/** The body's origin before the last step. */
export function getPreviousPose(simulation: Simulation, body: number, out: Pose): Pose {
  simulation.history.position(body, HistoryRecord.center, out.position);
  simulation.history.rotation(body, HistoryRecord.rotation, out.rotation);
  return toOrigin(simulation, body, out);
}

/** Writes the pose alone: bounds, contacts and history are the caller's business. */
export function writeBodyPose({ bodies }: Simulation, body: number, pose: Pose): void {
  bodies.setRotation(body, BodyRecord.rotation, pose.rotation);
  bodies.position(body, BodyRecord.localCenter, offset);
  // The stored rotation is rounded. Using that one here brings the origin back where it was put.
  if (!offset.isZero()) offset.rotate(bodies.rotation(body, BodyRecord.rotation, turn), offset);
  bodies.setPosition(body, BodyRecord.center, offset.add(pose.position, offset));
}

/** Makes it seem that the body was already where it is now before the last step. */
export function forgetMotion({ bodies, history }: Simulation, body: number): void {
  history.setPosition(body, HistoryRecord.center, bodies.position(body, BodyRecord.center, offset));
  history.setRotation(body, HistoryRecord.rotation, bodies.rotation(body, BodyRecord.rotation, turn));
}

/** Where to draw a body, `alpha` of a step after the step before last; `ahead` is the same time in seconds. */
export function getRenderPose(simulation: Simulation, body: number, alpha: number, ahead: number, out: Pose): Pose {
  const { bodies, history } = simulation;
  const { position, rotation } = getCenterPose(simulation, body, out);
  const mode = bodies.int(body, BodyRecord.interpolation);
  if (mode === Interpolation.Interpolate && alpha < 1) {
    position.lerp(history.position(body, HistoryRecord.center, offset), position, alpha);
    rotation.nlerp(history.rotation(body, HistoryRecord.rotation, turn), rotation, alpha);
  } else if (mode === Interpolation.Extrapolate && ahead > 0 && simulation.isAwake(body)) {
    position.addScaled(position, bodies.vector(body, BodyRecord.linearVelocity, offset), ahead);
    turn.setRotationVector(spin.scale(bodies.vector(body, BodyRecord.angularVelocity, spin), ahead));
    rotation.multiply(turn, rotation);
  }
  return toOrigin(simulation, body, out);
}

/** The velocity of the point of a body that is at `point` in the world. */
export function getPointVelocity({ bodies }: Simulation, body: number, point: Vec3, out: Vec3): Vec3 {
  offset.sub(point, bodies.position(body, BodyRecord.center, offset));
  spin.cross(bodies.vector(body, BodyRecord.angularVelocity, spin), offset);
  return out.add(bodies.vector(body, BodyRecord.linearVelocity, out), spin);
}

/** Counted in doubles, of which each takes two words. */
const localRotationAt = (collider: number) => (collider * ColliderRecord.size + ColliderRecord.localRotation) >> 1;

/** A collider's pose in its body's space. */
export function getLocalPose({ colliders }: Simulation, collider: number, out: Pose): Pose {
  colliders.position(collider, ColliderRecord.localPosition, out.position);
  out.rotation.load(colliders.f64, localRotationAt(collider));
  return out;
}

export function setLocalPose(colliders: Table, collider: number, { position, rotation }: Pose): void {
  colliders.setPosition(collider, ColliderRecord.localPosition, position);
  rotation.store(colliders.f64, localRotationAt(collider));
}

/** As `pose.toWorld`, but quick for the usual collider, whose shape is centred on its own origin. */
export function placePoint(pose: Pose, point: Vec3, out: Vec3): Vec3 {
  return point.isZero() ? out.copy(pose.position) : pose.toWorld(point, out);
}

/** A collider's pose from its body's centre of mass, in the body's axes. */
export function getPoseFromCenter(simulation: Simulation, collider: number, out: Pose): Pose {
  const center = simulation.bodies.position(simulation.bodyOf(collider), BodyRecord.localCenter, offset);
  getLocalPose(simulation, collider, out).position.sub(out.position, center);
  return out;
}

/** A collider's pose in the world. */
export function getColliderPose(simulation: Simulation, collider: number, out: Pose): Pose {
  const { bodies, colliders } = simulation;
  const body = colliders.int(collider, ColliderRecord.body);
  if (colliders.hasBits(collider, ColliderRecord.flags, ColliderFlag.AtCenter)) {
    return getCenterPose(simulation, body, out);
  }
  const { position, rotation } = getPoseFromCenter(simulation, collider, out);
  bodies.rotation(body, BodyRecord.rotation, turn);
  position.rotate(turn, position).add(position, bodies.position(body, BodyRecord.center, offset));
  rotation.multiply(turn, rotation);
  return out;
}

/** A collider's shape as queries and triggers see it, down to a floating character's feet. Writes that shape's pose. */
export const getWholeShape = (simulation: Simulation, collider: number, pose: Pose): Shape =>
  simulation.wholeShapeOf(collider, getColliderPose(simulation, collider, pose));

/** The path that a collider took in the step just solved. */
export function getSweep(simulation: Simulation, collider: number, out: Sweep): Sweep {
  const { bodies, history } = simulation;
  const body = simulation.bodyOf(collider);
  getPoseFromCenter(simulation, collider, out.local);
  history.position(body, HistoryRecord.center, out.center);
  history.rotation(body, HistoryRecord.rotation, out.rotation);
  out.motion.sub(bodies.position(body, BodyRecord.center, out.motion), out.center);
  if (simulation.isAwake(body)) {
    // The turn in the body's axes, which the start rotation then takes to the world's.
    turn.relative(out.rotation, bodies.rotation(body, BodyRecord.rotation, turn)).getRotationVector(out.turn);
    out.turn.rotate(out.rotation, out.turn);
  } else out.turn.set(0, 0, 0);
  return out;
}
