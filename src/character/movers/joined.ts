/**
 * A character that has joints.
 *
 * A turn, and a controller's move, happen at once. To a joint that would be a teleport, and what it holds would be left
 * behind. So the solver is shown the motion: the body is put back where the last step left it, and given the velocity and
 * the spin that take it to where it now is. Whatever the joints then take from that velocity is knock-back, which the
 * feet resist through the rows of stance.ts.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getBodyPose } from '../../dynamics/bodies/poses';
import { wakeBody } from '../../dynamics/islands/wake';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { clamp } from '../../math/scalar';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { addImpulse, collectPush, writeBodyVelocity } from './knock-back';
import { MoverFlag, MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { getFeet, placeBody } from './placement';
import { getBeltVelocity, getPlatform, predictCarry } from './riding';
import { bringWorn, getImbalance, getSceneryImpulse } from './worn';

/** Radians. A smaller turn is the rounding of a stored rotation. */
const LEAST_TURN = 1e-6;

/** Radians in a step. A faster turn would whip what a character wears about. */
const MAX_TURN = 0.5;

/** A change of turning rate comes at once, so its force is not spread over the step: it peaks at up to this many times the mean. */
const TURN_SURGE = 4;

/** Metres. A joint takes up a smaller gap by itself. */
const LEAST_SKIP = 1e-3;

const pose = new Pose();
const start = new Vec3();
const goal = new Vec3();
const center = new Vec3();
const velocity = new Vec3();
const push = new Vec3();
const spin = new Vec3();
const up = new Vec3();
const vector = new Vec3();
const from = new Quat();
const to = new Quat();
const turn = new Quat();

/** Notes the pose from which the solver is to see the body set out, if it has joints. */
export function markStart(movers: Movers, mover: number): void {
  const { table } = movers;
  const { bodies } = movers.simulation;
  const body = movers.bodyOf(mover);
  const isJoined = bodies.float(body, BodyRecord.jointCount) > 0;
  movers.setFlag(mover, MoverFlag.Joined, isJoined);
  if (!isJoined) return;
  table.setPosition(mover, MoverRecord.startPosition, getFeet(movers, mover, start));
  table.setRotation(mover, MoverRecord.startRotation, bodies.rotation(body, BodyRecord.rotation, from));
}

/** After a teleport: brings along what the character wears. */
export function followTeleport(movers: Movers, mover: number, stops: boolean): void {
  if (!movers.hasFlag(mover, MoverFlag.Joined)) return;
  bringWorn(movers, mover, getBodyPose(movers.simulation, movers.bodyOf(mover), pose), stops);
}

/**
 * A rope that holds a character back shows as a push against its walk. That part of the push lasts only as long as the
 * walk does, or a character that stopped pulling would be thrown backward. Call it with each step's walking velocity.
 */
export function easeHold(movers: Movers, mover: number, walking: Vec3): void {
  const { table } = movers;
  table.position(mover, MoverRecord.push, push);
  const speed = vector.projectOnPlane(push, movers.getUp(mover, up)).length();
  vector.normalize(vector);
  const held = clamp(-table.vector(mover, MoverRecord.walking, spin).dot(vector), 0, speed);
  table.setPosition(mover, MoverRecord.push, push.addScaled(push, vector, clamp(-walking.dot(vector), 0, held) - held));
  table.setVector(mover, MoverRecord.walking, walking);
}

/** Once every character has made or planned its move. */
export function rewindBody(movers: Movers, mover: number, dt: number): void {
  const { table, simulation } = movers;
  const { bodies } = simulation;
  const body = movers.bodyOf(mover);
  table.position(mover, MoverRecord.position, goal);
  bodies.rotation(body, BodyRecord.rotation, to);
  skipAhead(movers, mover, dt);
  if (movers.isDynamic(mover)) start.copy(goal);
  else table.position(mover, MoverRecord.startPosition, start);
  if (getTurn(movers, mover, spin).length() > LEAST_TURN) wakeBody(simulation, body);
  else spin.set(0, 0, 0);
  table.rotation(mover, MoverRecord.startRotation, from);
  // Until `restoreBody`, the field holds the rotation to come back to.
  table.setRotation(mover, MoverRecord.startRotation, to);

  // A platform turns its rider only after the solver.
  const platform = getPlatform(movers, mover);
  spin.scale(spin, 1 / dt);
  plantFeet(movers, mover, spin.dot(movers.getUp(mover, up)), dt);
  if (platform !== NONE && !movers.context.bodyOwners[platform])
    spin.addScaled(spin, up, bodies.vector(platform, BodyRecord.angularVelocity, vector).dot(up));
  if (simulation.isAwake(body)) bodies.setVector(body, BodyRecord.angularVelocity, spin);

  if (!movers.isDynamic(mover)) showMove(movers, mover, velocity.sub(goal, start).scale(velocity, 1 / dt), dt);
  // The record stays at the goal, so the body counts as displaced.
  table.position(mover, MoverRecord.knownCenter, center);
  placeBody(movers, mover, start, from);
  if (movers.isDynamic(mover)) return;
  table.setPosition(mover, MoverRecord.position, goal);
  table.setPosition(mover, MoverRecord.knownCenter, center);
}

/**
 * A character turns far more abruptly than a person, and the load that it swings round would drag it off its feet. So they
 * grip harder, by the tangential and the centripetal force of that turn. `rate` is in rad/s.
 */
function plantFeet(movers: Movers, mover: number, rate: number, dt: number): void {
  const { table } = movers;
  const last = table.float(mover, MoverRecord.turnRate);
  const acceleration = Math.abs(rate - last) / dt + Math.max(rate * rate, last * last);
  const force = acceleration > 0 ? acceleration * getImbalance(movers, mover, vector).length() : 0;
  table.setFloat(mover, MoverRecord.turnRate, rate);
  table.setFloat(mover, MoverRecord.turnForce, TURN_SURGE * force);
}

/** The rotation vector from the start to the body's present rotation. */
function getTurn(movers: Movers, mover: number, out: Vec3): Vec3 {
  turn.conjugate(movers.table.rotation(mover, MoverRecord.startRotation, turn));
  movers.simulation.bodies.rotation(movers.bodyOf(mover), BodyRecord.rotation, from);
  return turn.multiply(from, turn).getRotationVector(out);
}

/**
 * Moves the start, and all that the character wears, to where a step's worth of motion is left. A flick of the mouse turns
 * too far for one step, and a controller that is moved at another rate than the world's has gone further or less far.
 */
function skipAhead(movers: Movers, mover: number, dt: number): void {
  const { table } = movers;
  const angle = getTurn(movers, mover, spin).length();
  turn.setRotationVector(spin.scale(spin, angle > MAX_TURN ? 1 - MAX_TURN / angle : 0));
  pose.rotation.multiply(turn, table.rotation(mover, MoverRecord.startRotation, from));
  table.position(mover, MoverRecord.position, pose.position);
  if (!movers.isDynamic(mover) && movers.isMoving(mover, dt))
    pose.position.addScaled(pose.position, table.position(mover, MoverRecord.velocity, vector), -dt);
  const skip = pose.position.distance(table.position(mover, MoverRecord.startPosition, vector));
  if ((angle <= MAX_TURN && skip < LEAST_SKIP) || !bringWorn(movers, mover, pose, false)) return;
  table.setPosition(mover, MoverRecord.startPosition, pose.position);
  table.setRotation(mover, MoverRecord.startRotation, pose.rotation);
}

/** Gives a controller's body the velocity of its move, and of the carry and the push that are still to come. */
function showMove(movers: Movers, mover: number, walking: Vec3, dt: number): void {
  const { table } = movers;
  easeHold(movers, mover, walking);
  movers.getUp(mover, up);
  table.position(mover, MoverRecord.push, push);
  if (movers.hasFlag(mover, MoverFlag.Grounded) && push.dot(up) <= 0) {
    // A push follows the slope.
    const normal = table.position(mover, MoverRecord.groundNormal, vector);
    if (normal.dot(up) > 0) push.addScaled(push, up, -push.dot(normal) / normal.dot(up));
  }
  push.add(push, walking).add(push, getBeltVelocity(movers, mover, vector));
  table.setPosition(mover, MoverRecord.expectedCarry, predictCarry(movers, mover, dt, vector));
  writeBodyVelocity(movers, mover, push.addScaled(push, vector, 1 / dt));
}

/** After the solver: takes what it did to the velocity as a push, and ends the turn exactly. */
export function restoreBody(movers: Movers, mover: number, dt: number): void {
  const { table } = movers;
  const body = movers.bodyOf(mover);
  table.position(mover, MoverRecord.push, push).projectOnPlane(push, movers.getUp(mover, up));
  collectPush(movers, mover);
  const regained = push.length() - table.position(mover, MoverRecord.push, vector).dot(push.normalize(push));
  table.setFloat(mover, MoverRecord.regained, Math.max(0, regained) / dt);
  dropSceneryPush(movers, mover);

  movers.simulation.bodies.setVector(body, BodyRecord.angularVelocity, ZERO);
  getFeet(movers, mover, goal);
  if (!movers.isDynamic(mover)) {
    // The solver knows nothing of the scenery around a controller, so `finishStep` walks the way that it was taken.
    vector.sub(goal, table.position(mover, MoverRecord.expectedCarry, vector));
    table.position(mover, MoverRecord.position, goal);
    table.setVector(mover, MoverRecord.drift, vector.sub(vector, goal).scale(vector, 1 / dt));
  }
  placeBody(movers, mover, goal, table.rotation(mover, MoverRecord.startRotation, to));
}

/**
 * Scenery stops a character, and shoves it aside, but deals it no blows. That goes for what it wears too, or a turn would
 * knock a pack against a wall, and throw the character off it.
 */
function dropSceneryPush(movers: Movers, mover: number): void {
  const { table } = movers;
  const most = getSceneryImpulse(movers, mover, vector).projectOnPlane(vector, up).length() / movers.massOf(mover);
  if (most === 0) return;
  vector.normalize(vector);
  const held = Math.max(0, -table.vector(mover, MoverRecord.walking, push).dot(vector));
  const excess = clamp(table.position(mover, MoverRecord.push, push).dot(vector) - held, 0, most);
  table.setPosition(mover, MoverRecord.push, push.addScaled(push, vector, -excess));
  addImpulse(movers, mover, vector.scale(vector, -excess));
}
