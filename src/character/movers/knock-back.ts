/**
 * Knock-back: being pushed by other bodies.
 *
 * In the solver a character is a weightless body of its own mass, so a boulder keeps most of its speed and a pebble
 * bounces off. Whatever velocity the body gains, there or from a user, becomes the character's `push`. That moves it
 * on every step, until its feet have braked it.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { addToField } from '../../dynamics/bodies/forces';
import { Vec3, ZERO } from '../../math/vec3';
import { Mobility } from '../walk/contact';
import type { Walker } from '../walk/walker';
import { MoverFlag, MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { toLocal, toWorld } from './walking';

/** m/s². How hard the feet brake a push. A steady force of less than this times the mass does not move a character. */
export const GRIP = 5;

const up = new Vec3();

const vector = new Vec3();
const velocity = new Vec3();

/** Notes a change of velocity that came from outside, so that the ground does not recoil from it. See burden.ts. */
export function addImpulse({ table }: Movers, mover: number, change: Vec3): void {
  addToField(table, mover, MoverRecord.stride, change);
}

/** Adds to the push whatever has changed the body's velocity since it was last known. */
export function collectPush(movers: Movers, mover: number): void {
  const { table, simulation } = movers;
  const body = movers.bodyOf(mover);
  simulation.bodies.vector(body, BodyRecord.linearVelocity, velocity);
  if (velocity.distanceSquared(table.position(mover, MoverRecord.knownVelocity, vector)) === 0) return;
  table.setPosition(mover, MoverRecord.knownVelocity, velocity);
  // Falling asleep is no blow.
  if (!simulation.isAwake(body)) return;
  addImpulse(movers, mover, velocity.sub(velocity, vector));
  velocity.add(velocity, table.position(mover, MoverRecord.push, vector));
  table.setPosition(mover, MoverRecord.push, velocity);
}

/** Call `collectPush` first. */
export function writeBodyVelocity(movers: Movers, mover: number, value: Vec3): void {
  const { bodies } = movers.simulation;
  const body = movers.bodyOf(mover);
  bodies.setVector(body, BodyRecord.linearVelocity, movers.simulation.isAwake(body) ? value : ZERO);
  movers.table.setPosition(mover, MoverRecord.knownVelocity, bodies.vector(body, BodyRecord.linearVelocity, vector));
}

/** Brakes the push for a step, and returns what is left. In the air, only a mover that knows no gravity is braked. */
export function brakePush(movers: Movers, mover: number, dt: number, out: Vec3): Vec3 {
  const { table } = movers;
  const speed = table.position(mover, MoverRecord.push, out).length();
  if (speed === 0) return out;
  const isGrounded = movers.hasFlag(mover, MoverFlag.Grounded);
  const isJoined = movers.hasFlag(mover, MoverFlag.Joined);
  const isDriven = movers.motors[mover]?.enabled === true;
  // A motor takes the part along up for itself, and so decides whether it lifts the character.
  if (isGrounded && !movers.isDynamic(mover) && !isDriven) out.projectOnPlane(out, movers.getUp(mover, up));
  if (isGrounded || !(isDriven || movers.isDynamic(mover))) {
    const rise = isGrounded ? out.dot(movers.getUp(mover, up)) : 0;
    out.addScaled(out, up, -rise);
    // The feet of one that has joints are rows of the solver.
    if (!(isGrounded && isJoined)) out.scale(out, Math.max(0, 1 - (GRIP * dt) / out.length()));
    out.addScaled(out, up, Math.max(0, rise));
  }
  table.setPosition(mover, MoverRecord.push, out);
  return out;
}

/** Takes out of a velocity in the world what runs into the things that blocked the walker, unless they give way. */
export function clipVelocity(walker: Walker, value: Vec3): Vec3 {
  const { items, count } = walker.blockers;
  if (count === 0) return value;
  const { planes } = walker;
  planes.count = 0;
  for (let i = 0; i < count; i++) if (items[i].mobility <= Mobility.Heavy) planes.addThrough(ZERO, items[i].normal);
  return planes.project(toLocal(walker, value)) ? toWorld(walker, value) : value.set(0, 0, 0);
}
