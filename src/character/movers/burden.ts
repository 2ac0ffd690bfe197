/**
 * What dynamic ground feels of a character that stands on it: a point mass at its feet, which three rows of the solver
 * keep moving with that point. So the ground bears its weight and has its inertia, and ground that gives way feels little.
 *
 * The mass has the velocity that the ground gave it, and none from the legs, so walking shoves nothing aside. One that
 * arrives from the air or from scenery starts at the ground's velocity.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getPointVelocity } from '../../dynamics/bodies/poses';
import { wakeBody } from '../../dynamics/islands/wake';
import { carry, countFrom, expectSurge, getCarriedSpeed } from '../../dynamics/rows/row-extras';
import type { Rows } from '../../dynamics/rows/rows';
import { WorldRecord } from '../../dynamics/world-record';
import { Quat } from '../../math/quat';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { isDebris } from './debris';
import { MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { getGroundVelocity, getResponse, STIRRING_SPEED } from './riding';

/** Along up, and two across it. */
export const BURDEN_ROWS = 3;

/** Ground feels at most so many times its own mass, and takes that on gradually. More would press it into the floor. */
const MASS_RATIO = { most: 50, eachStep: 0.5 };

/** Seconds in which the legs pass a change of weight on. They are a damper, so a bridge does not ring for ever. */
const LEG_TIME = 0.05;

/** Ground is kept awake until it bears this share of the weight. */
const SETTLED_LOAD = 0.95;

const up = new Vec3();
const direction = new Vec3();
const point = new Vec3();
const arm = new Vec3();
const velocity = new Vec3();
const pull = new Vec3();
const swerve = new Vec3();
const turn = new Quat();
const vector = new Vec3();

/** The body underfoot, if it is dynamic and no character. */
function getBearer(movers: Movers, mover: number): number {
  const { simulation } = movers;
  const ground = simulation.bodyOf(movers.groundOf(mover));
  return simulation.isDynamic(ground) && !movers.context.bodyOwners[ground] ? ground : NONE;
}

/** Before the step: walking wakes the ground. */
export function stirGround(movers: Movers, mover: number): void {
  const ground = getBearer(movers, mover);
  if (ground === NONE) return;
  movers.table.position(mover, MoverRecord.velocity, vector).projectOnPlane(vector, movers.getUp(mover, up));
  if (vector.length() > STIRRING_SPEED) wakeBody(movers.simulation, ground);
}

export function addBurden(movers: Movers, rows: Rows, mover: number, dt: number): void {
  const { table, simulation } = movers;
  const { bodies } = simulation;
  const ground = movers.isEnabled(mover) ? getBearer(movers, mover) : NONE;
  if (ground === NONE) dropBurden(movers, mover);
  if (!simulation.isAwake(ground)) return;
  // Debris is only pressed, through its centre. A ball would otherwise roll to and fro for ever under one who does not ride it.
  const isRidden = !isDebris(movers, mover, movers.groundOf(mover));
  bodies.position(ground, BodyRecord.center, arm);
  arm.sub(isRidden ? table.position(mover, MoverRecord.groundPoint, point) : point.copy(arm), arm);
  const lastMass = table.float(mover, MoverRecord.burdenMass);
  if (lastMass > 0) table.vector(mover, MoverRecord.burdenVelocity, velocity);
  else getPointVelocity(simulation, ground, point, velocity);
  movers.getUp(mover, up);
  const ownMass = bodies.double(movers.bodyOf(mover), BodyRecord.mass);
  const groundMass = 1 / getResponse(simulation, ground, point, up);
  const mass = Math.min(ownMass, MASS_RATIO.most * groundMass, lastMass + MASS_RATIO.eachStep * groundMass);
  table.setFloat(mover, MoverRecord.burdenMass, mass);
  const gravity = Math.max(0, -simulation.world.position(0, WorldRecord.gravity, vector).dot(up));
  // The rows keep their arm for the step, so going round the ground's centre shows as a centrifugal pull, and
  // the `swerve` that they miss is added to the velocity afterwards.
  bodies.vector(ground, BodyRecord.angularVelocity, vector);
  pull.cross(vector, arm);
  swerve.rotate(turn.setRotationVector(swerve.scale(vector, dt)), pull).sub(swerve, pull);
  pull.cross(pull, vector);
  // Across debris, it goes with what that lies on.
  if (!isRidden) getGroundVelocity(movers, mover, swerve).projectOnPlane(swerve, up);
  table.setVector(mover, MoverRecord.burdenVelocity, swerve);
  pull.addScaled(pull, up, -gravity);

  const count = isRidden ? BURDEN_ROWS : 1;
  const first = rows.add(mover, count);
  for (let i = 0; i < count; i++) {
    nextDirection(i);
    rows.addPoint(first + i, ground, arm, direction);
    rows.setSpeed(first + i, velocity.dot(direction));
    carry(rows, first + i, mass, pull.dot(direction));
    rows.keepIn(first + i, table, mover, MoverRecord.burden + i);
  }
  rows.setSpring(first, 0, mass / LEG_TIME);
  rows.setBounds(first, -Infinity, 0);
  const borne = -table.float(mover, MoverRecord.burden);
  expectSurge(rows, first, borne - mass * gravity);
  if (borne < SETTLED_LOAD * mass * gravity || lastMass < SETTLED_LOAD * mass) wakeBody(simulation, ground);
}

/** After the solve: keeps the velocity that the mass is left with. */
export function readBurden(movers: Movers, rows: Rows, first: number, mover: number): void {
  const { table } = movers;
  movers.getUp(mover, up);
  table.vector(mover, MoverRecord.burdenVelocity, velocity);
  for (let i = 0; i < countFrom(rows, first); i++)
    velocity.addScaled(velocity, nextDirection(i), getCarriedSpeed(rows, first + i));
  table.setVector(mover, MoverRecord.burdenVelocity, velocity);
}

export function dropBurden({ table }: Movers, mover: number): void {
  table.setFloat(mover, MoverRecord.burdenMass, 0);
  table.setVector(mover, MoverRecord.burden, ZERO);
}

/** Call it for each row in turn. */
function nextDirection(row: number): Vec3 {
  if (row === 0) return direction.copy(up);
  return row === 1 ? direction.perpendicular(up) : direction.cross(up, direction);
}
