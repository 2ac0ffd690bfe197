/**
 * Leaving dynamic ground. The legs give the speed at which the two part, and their masses say how it is split: a jump from
 * a ship is a whole jump, and one from a floating plank mostly sends the plank away. Only the solver knows how much mass
 * stands behind the ground, with its joints and its water, so one row finds out in the first step of the flight.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getPointVelocity } from '../../dynamics/bodies/poses';
import { carry } from '../../dynamics/rows/row-extras';
import type { Rows } from '../../dynamics/rows/rows';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { getWalk } from './burden';
import { findBase, getSlipperiness, isLying } from './foundation';
import { MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { STIRRING_SPEED } from './riding';

const up = new Vec3();
const point = new Vec3();
const arm = new Vec3();
const velocity = new Vec3();
const recoil = new Vec3();
const vector = new Vec3();

/** Call it before `addBurden`, which forgets the ground that the character has left. */
export function addTakeOff(movers: Movers, rows: Rows, mover: number, tag: number, dt: number): void {
  const { table, simulation, context } = movers;
  const formerId = table.int(mover, MoverRecord.bearerId);
  if (formerId === 0 || movers.groundOf(mover) !== NONE || !movers.isEnabled(mover)) return;
  const ground = findBase(movers, mover, context.colliders.find(formerId)?.slot ?? NONE);
  if (!simulation.isAwake(ground)) return;
  const mass = movers.massOf(mover);
  table.position(mover, MoverRecord.groundPoint, point);
  table.vector(mover, MoverRecord.burdenVelocity, recoil).add(recoil, table.vector(mover, MoverRecord.stride, vector));
  // Legs can push off, but not pull.
  const drop = Math.min(0, recoil.sub(recoil, getWalk(movers, mover, dt, velocity)).dot(movers.getUp(mover, up)));
  recoil.projectOnPlane(recoil, up).scale(recoil, getSlipperiness(movers, mover, ground));
  if (!isLying(movers, mover, ground)) recoil.addScaled(recoil, up, drop);
  if (recoil.length() < STIRRING_SPEED) return;

  arm.sub(point, simulation.bodies.position(ground, BodyRecord.center, arm));
  getPointVelocity(simulation, ground, point, velocity);
  const strength = recoil.length();
  recoil.normalize(recoil);
  // One row along the recoil: the mass sets out that much faster than the ground, and ends as fast as it.
  const first = rows.add(tag, 1);
  rows.addPoint(first, ground, arm, recoil);
  rows.setSpeed(first, velocity.dot(recoil) + strength);
  carry(rows, first, mass, 0);
  rows.setBounds(first, 0, (mass * strength) / dt);
  table.setVector(mover, MoverRecord.recoil, recoil.scale(recoil, strength));
}

/** After the solve: the flight loses whatever part of the recoil the ground gave way to. */
export function readTakeOff(movers: Movers, rows: Rows, first: number, mover: number, dt: number): void {
  const { table } = movers;
  const strength = table.vector(mover, MoverRecord.recoil, recoil).length();
  recoil.scale(recoil, 1 - (rows.getForce(first) * dt) / (movers.massOf(mover) * strength));
  table.setPosition(mover, MoverRecord.push, table.position(mover, MoverRecord.push, vector).add(vector, recoil));
  table.setVector(mover, MoverRecord.stride, table.vector(mover, MoverRecord.stride, vector).add(vector, recoil));
}
