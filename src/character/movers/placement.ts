/** Keeping a mover's record and its body at one place. The record leads, unless someone else has moved the body. */

import { capsule } from '../../collision/shapes/capsule';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getFatBounds, isInPlay, relocateCollider } from '../../dynamics/bodies/colliders';
import { getBodyPose } from '../../dynamics/bodies/poses';
import { wakeBody } from '../../dynamics/islands/wake';
import { MAX_COORDINATE } from '../../input/vectors';
import { Bounds } from '../../math/bounds';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3, Y_AXIS } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { MoverRecord } from './mover-record';
import type { Movers } from './movers';

/** New bounds reach this many moves ahead, but no more metres than the second, so that they seldom change. */
const LEAD_MOVES = 6;
const MAX_LEAD = 0.5;

/** Metres. It keeps a move of no length from being divided by. */
const LEAST_LEAD = 1e-12;

/** Below this, 1 + the cosine of a turn is rounding, and the turn is a half turn about any axis. */
const HALF_TURN = 1e-12;

/** Metres. A move keeps a body awake if it is longer than the first, and wakes it if it is longer than the second. */
const STIR = 1e-4;
const NOISE = 1e-6;

const LOWEST = new Vec3(-MAX_COORDINATE, -MAX_COORDINATE, -MAX_COORDINATE);
const HIGHEST = new Vec3().negate(LOWEST);
const pose = new Pose();
const turn = new Quat();
const center = new Vec3();
const offset = new Vec3();
const lead = new Vec3();
const bounds = new Bounds();
const fat = new Bounds();

/** Where the feet are. */
export function getFeet(movers: Movers, mover: number, out: Vec3): Vec3 {
  if (!isDisplaced(movers, mover)) return movers.table.position(mover, MoverRecord.position, out);
  return out.copy(getBodyPose(movers.simulation, movers.bodyOf(mover), pose).position);
}

/** Whether the solver or a user has moved the body since it was last placed. */
export function isDisplaced(movers: Movers, mover: number): boolean {
  movers.simulation.bodies.position(movers.bodyOf(mover), BodyRecord.center, center);
  return center.distanceSquared(movers.table.position(mover, MoverRecord.knownCenter, offset)) > 0;
}

/** Puts the feet somewhere, and the body with them. */
export function placeFeet(movers: Movers, mover: number, feet: Vec3): void {
  const { table, simulation } = movers;
  const { bodies } = simulation;
  const body = movers.bodyOf(mover);
  table.setPosition(mover, MoverRecord.position, center.min(feet, HIGHEST).max(center, LOWEST));
  offset.rotate(
    bodies.rotation(body, BodyRecord.rotation, turn),
    bodies.position(body, BodyRecord.localCenter, offset),
  );
  table.setPosition(mover, MoverRecord.knownCenter, center.add(center, offset));
  lead.sub(center, bodies.position(body, BodyRecord.center, lead));
  if (lead.lengthSquared() === 0) return;
  bodies.setPosition(body, BodyRecord.center, center);
  refit(movers, mover);
}

function refit(movers: Movers, mover: number): void {
  const { simulation } = movers;
  const body = movers.bodyOf(mover);
  if (lead.length() > (simulation.isAwake(body) ? STIR : NOISE)) wakeBody(simulation, body);
  simulation.teleportedBodies.add(body);
  for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
    if (each !== movers.table.int(mover, MoverRecord.collider)) relocateCollider(simulation, each);
    else if (isInPlay(simulation, each)) {
      simulation.broadphase.getBounds(each, fat);
      if (fat.contains(getCapsuleBounds(movers, mover))) continue;
      lead.scale(lead, Math.min(LEAD_MOVES, MAX_LEAD / (lead.length() + LEAST_LEAD)));
      simulation.broadphase.move(each, getFatBounds(simulation, each, bounds).sweep(lead));
    }
  }
}

/** From the feet up, even if it floats, and with the contact offset. */
function getCapsuleBounds(movers: Movers, mover: number): Bounds {
  const { table } = movers;
  const radius = table.double(mover, MoverRecord.radius);
  const top = table.double(mover, MoverRecord.height) - radius;
  const reach = radius + movers.simulation.contactOffset;
  // The body's own up, since a user may have turned the body.
  const { x, y, z } = offset.rotate(
    movers.simulation.bodies.rotation(movers.bodyOf(mover), BodyRecord.rotation, turn),
    Y_AXIS,
  );
  const feet = table.position(mover, MoverRecord.position, center);
  const { min, max } = bounds;
  min.x = feet.x + Math.min(x * radius, x * top) - reach;
  min.y = feet.y + Math.min(y * radius, y * top) - reach;
  min.z = feet.z + Math.min(z * radius, z * top) - reach;
  max.x = feet.x + Math.max(x * radius, x * top) + reach;
  max.y = feet.y + Math.max(y * radius, y * top) + reach;
  max.z = feet.z + Math.max(z * radius, z * top) + reach;
  return bounds;
}

/** Metres between the feet and the body's capsule. A floating character gives them up before its capsule gets too short. */
export function clearanceOf({ table }: Movers, mover: number): number {
  const spare = table.double(mover, MoverRecord.height) - 2 * table.double(mover, MoverRecord.radius);
  return Math.max(0, Math.min(table.double(mover, MoverRecord.floatHeight), spare));
}

/** The shape of the body's collider, and its place on the body, whose origin is at the feet. */
export function describeCapsule(movers: Movers, mover: number) {
  const clearance = clearanceOf(movers, mover);
  const radius = movers.table.double(mover, MoverRecord.radius);
  const height = movers.table.double(mover, MoverRecord.height);
  return {
    shape: capsule({ radius, height: Math.max(2 * radius, height - clearance) }),
    position: new Vec3(0, (height + clearance) / 2, 0),
  };
}

/** The frame, turned by the yaw. */
export function getRotation(movers: Movers, mover: number, out: Quat): Quat {
  turn.setAxisAngle(Y_AXIS, movers.table.double(mover, MoverRecord.yaw));
  return out.multiply(movers.getFrame(mover, out), turn);
}

/** Turns the body after a change to the frame or the yaw. The feet stay. */
export function turnBody(movers: Movers, mover: number): void {
  placeBody(movers, mover, getFeet(movers, mover, pose.position), getRotation(movers, mover, pose.rotation));
}

export function placeBody(movers: Movers, mover: number, feet: Vec3, rotation: Quat): void {
  movers.simulation.bodies.setRotation(movers.bodyOf(mover), BodyRecord.rotation, rotation);
  placeFeet(movers, mover, feet);
  lead.set(0, 0, 0);
  refit(movers, mover);
}

/** Tilts the frame the short way to a new up, so that the facing changes smoothly even over the poles of a planet. */
export function tiltFrame(movers: Movers, mover: number, up: Vec3): void {
  const from = movers.getUp(mover, offset);
  const cosine = from.dot(up);
  const frame = movers.getFrame(mover, pose.rotation);
  if (1 + cosine > HALF_TURN) center.cross(from, up);
  else center.rotate(frame, center.set(0, 0, 1));
  turn.set(center.x, center.y, center.z, 1 + cosine > HALF_TURN ? 1 + cosine : 0).normalize(turn);
  movers.setFrame(mover, frame.multiply(turn, frame).normalize(frame));
}
