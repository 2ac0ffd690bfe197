/**
 * Moving the two dynamic movers. The walk that a controller would take is only a plan here: it gives the body the
 * velocity that follows the ground, over steps and crests, and the solver then settles it with every other body.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { wakeBody } from '../../dynamics/islands/wake';
import { WorldRecord } from '../../dynamics/world-record';
import { clamp } from '../../math/scalar';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { Mobility } from '../walk/contact';
import { drift } from '../walk/fly';
import { findHeadroom } from '../walk/move';
import type { Walker } from '../walk/walker';
import { easeHold } from './joined';
import { addImpulse, brakePush, clipVelocity, collectPush, writeBodyVelocity } from './knock-back';
import { MoverFlag, MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { clearanceOf, getFeet, placeFeet } from './placement';
import { SAFE_TRAVEL } from './ramming';
import { getBeltVelocity, predictCarry, STIRRING_SPEED } from './riding';
import { getSceneryReaction } from './scenery-reaction';
import { loadWalker, moveWalker, storeFooting, storePosition, toLocal, toWorld } from './walking';

/** Seconds in which a floating body closes most of the way to its riding height. */
const GLIDE_TIME = 0.06;

/** It strays from that height by at most this share of its clearance. */
const MAX_SAG = 0.6;

/** m/s. Slower than this is the rounding of single precision, and wakes nothing. */
const LEAST_SPEED = 1e-4;

/** The cosine within which a body still lies on the side from which it resisted. */
const SAME_SIDE = 0.5;

const up = new Vec3();
const steered = new Vec3();
const change = new Vec3();
const push = new Vec3();
const velocity = new Vec3();
const vector = new Vec3();

/** Changes the level velocity toward `wanted`, by no more than the legs can. Returns it with the rest of `wanted`. */
function steer(movers: Movers, mover: number, wanted: Vec3, dt: number): Vec3 {
  const { table } = movers;
  table.position(mover, MoverRecord.steered, steered).projectOnPlane(steered, up);
  const length = change.projectOnPlane(wanted, up).sub(change, steered).length();
  const limit = table.double(mover, MoverRecord.maxAcceleration) * dt;
  if (length > limit) change.scale(change, limit / length);

  const resistance = table.position(mover, MoverRecord.resistance, vector);
  const mass = movers.simulation.bodies.double(movers.bodyOf(mover), BodyRecord.mass);
  const approach = -steered.dot(resistance);
  const most = Math.min(
    Math.max(0, approach) + (table.double(mover, MoverRecord.pushForce) / mass) * dt,
    table.double(mover, MoverRecord.maxPushSpeed),
  );
  steered.add(steered, change).addScaled(steered, resistance, Math.max(0, -steered.dot(resistance) - most));
  table.setPosition(mover, MoverRecord.steered, steered);
  return steered.addScaled(steered, up, wanted.dot(up));
}

/**
 * Gives the body its velocity for this step: `wanted` within its limits, and `given` as it is. With no `wanted`, it
 * stands or falls. Returns whether it has a new crusher.
 */
export function planStep(movers: Movers, mover: number, wanted: Vec3 | null, given: Vec3, dt: number): boolean {
  const { table, simulation } = movers;
  const wasGrounded = movers.hasFlag(mover, MoverFlag.Grounded);
  movers.getUp(mover, up);
  placeFeet(movers, mover, getFeet(movers, mover, vector));
  collectPush(movers, mover);
  velocity.copy(steer(movers, mover, wanted ?? ZERO, dt));
  if (movers.hasFlag(mover, MoverFlag.Joined)) easeHold(movers, mover, velocity);
  velocity.add(velocity, brakePush(movers, mover, dt, push)).add(velocity, given);
  velocity.add(velocity, getBeltVelocity(movers, mover, vector).projectOnPlane(vector, up));
  table.position(mover, MoverRecord.push, push);
  if ((wanted === null && !wasGrounded) || push.dot(up) > 0) {
    simulation.world.position(0, WorldRecord.gravity, vector);
    push.addScaled(push, vector, dt);
    velocity.addScaled(velocity, vector, dt / 2);
  }
  table.setPosition(mover, MoverRecord.velocity, vector.sub(velocity, push));

  const walker = loadWalker(movers, mover);
  moveWalker(movers, mover, velocity.scale(velocity, dt), dt);
  table.setInt(mover, MoverRecord.collisionFlags, walker.flags);
  const isCrushed = storeFooting(movers, mover);
  movers.setFlag(mover, MoverFlag.Landed, walker.isGrounded && !walker.setOutGrounded);
  movers.setFlag(mover, MoverFlag.Moved, true);
  table.setPosition(
    mover,
    MoverRecord.resistance,
    findResistance(walker, table.position(mover, MoverRecord.resistance, vector)),
  );
  clipVelocity(walker, push);
  if (walker.isGrounded) push.projectOnPlane(push, up);
  table.setPosition(mover, MoverRecord.push, push);

  const most = MAX_SAG * clearanceOf(movers, mover);
  const glide = clamp((table.double(mover, MoverRecord.sag) - walker.jerk) / (1 + dt / GLIDE_TIME), -most, most);
  // Only the hull has been kept clear, and a body that rides high reaches above it.
  const sag = glide > 0 ? findHeadroom(walker, glide) : glide;
  table.setDouble(mover, MoverRecord.sag, Math.abs(sag) < LEAST_SPEED * dt ? 0 : sag);
  velocity.copy(walker.feet).y += table.double(mover, MoverRecord.sag);
  table.setPosition(mover, MoverRecord.expectedCarry, predictCarry(movers, mover, dt, vector));
  toWorld(walker, velocity)
    .add(velocity, vector)
    .scale(velocity, 1 / dt);
  const body = movers.bodyOf(mover);
  if (velocity.length() > (simulation.isAwake(body) ? STIRRING_SPEED : LEAST_SPEED)) wakeBody(simulation, body);
  writeBodyVelocity(movers, mover, velocity);
  return isCrushed;
}

/** The level direction away from the first body in the way, or zero. `out` holds the last step's. */
function findResistance(walker: Walker, out: Vec3): Vec3 {
  const { items, count } = walker.blockers;
  for (let i = 0; i < count; i++) {
    if (items[i].mobility < Mobility.Steered) continue;
    out.copy(items[i].normal).y = 0;
    return toWorld(walker, out.normalize(out));
  }
  // A body that has just stopped the character is in no move's way. To forget it would let the legs lunge at it.
  if (out.lengthSquared() === 0) return out;
  toLocal(walker, change.copy(out));
  for (let i = 0; i < walker.count; i++) {
    const obstacle = walker.obstacles[i];
    if (obstacle.mobility < Mobility.Steered || !walker.measureNear(obstacle, walker.feet)) continue;
    if (obstacle.gap <= 0 && obstacle.normal.dot(change) > SAME_SIDE) return out;
  }
  return out.set(0, 0, 0);
}

/** After the solver. The planned way was swept, but a hard blow can add enough to it to pass through a thin wall. */
export function sweepSurprise(movers: Movers, mover: number, dt: number): void {
  const { table } = movers;
  table.position(mover, MoverRecord.position, vector);
  vector.addScaled(vector, table.position(mover, MoverRecord.knownVelocity, velocity), dt);
  const isSafe =
    getFeet(movers, mover, change).sub(change, vector).length() < SAFE_TRAVEL * table.double(mover, MoverRecord.radius);
  if (isSafe || !movers.simulation.isAwake(movers.bodyOf(mover))) return;
  placeFeet(movers, mover, vector);
  const walker = loadWalker(movers, mover);
  walker.cover(toLocal(walker, change));
  drift(walker, change, NONE);
  storePosition(movers, mover);
}

/** After the solver: what other bodies did to it first stops its own approach, and only the rest is a blow. */
export function absorbSolver(movers: Movers, mover: number): void {
  const { table, simulation } = movers;
  const body = movers.bodyOf(mover);
  simulation.bodies.vector(body, BodyRecord.linearVelocity, velocity);
  change.sub(velocity, table.position(mover, MoverRecord.knownVelocity, change));
  table.setPosition(mover, MoverRecord.knownVelocity, velocity);
  addImpulse(movers, mover, change);

  if (
    change.lengthSquared() === 0 ||
    change.sub(change, getSceneryReaction(movers, body, vector)).length() < LEAST_SPEED
  )
    return;

  const away = vector.projectOnPlane(change, movers.getUp(mover, up)).normalize(vector);
  const stopped = clamp(-table.position(mover, MoverRecord.velocity, velocity).dot(away), 0, change.dot(away));
  const slowed = clamp(-table.position(mover, MoverRecord.steered, steered).dot(away), 0, stopped);
  table.setPosition(mover, MoverRecord.steered, steered.addScaled(steered, away, slowed));
  if (stopped > 0) table.setPosition(mover, MoverRecord.resistance, away);
  change.addScaled(change, away, -stopped);
  table.setPosition(mover, MoverRecord.push, change.add(change, table.position(mover, MoverRecord.push, push)));
}
