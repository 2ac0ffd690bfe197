/**
 * What dynamic ground feels of a character that stands on it: its whole mass, as a point at its feet, which three rows
 * of the solver tie to the ground. So the ground bears its weight and has its inertia.
 *
 * The point mass keeps the character's momentum. Its velocity is `burdenVelocity`, which is what the ground has given it,
 * plus `stride`, which is the rest: the walk, and every impulse from outside. When the walk changes and no impulse accounts
 * for that, the legs have done it, and the difference moves from the one to the other. The rows then hand it to the
 * ground. So a raft recoils from a step, takes the momentum of a landing, and feels a blow that the feet brake.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getPointVelocity } from '../../dynamics/bodies/poses';
import { wakeBody } from '../../dynamics/islands/wake';
import { carry, countFrom, expectSurge, getCarriedSpeed, getError } from '../../dynamics/rows/row-extras';
import type { Rows } from '../../dynamics/rows/rows';
import { Quat } from '../../math/quat';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { getSlipperiness, handDown, isDebris, isLying } from './foundation';
import { MoverFlag, MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { getBeltVelocity, getGroundVelocity, getResponse, STIRRING_SPEED } from './riding';
import { addSkid, getFloorSpeed } from './skid';
import { getAxis } from './stance';

/** Along up, and two across it. */
export const BURDEN_ROWS = 3;

/**
 * Ground that lies on something bears the weight of at most so many times its own mass, and takes that on gradually.
 * More would press it into the floor, so the rest goes straight to what it lies on.
 */
const MASS_RATIO = { most: 50, eachStep: 0.5 };

/** The legs are a spring of this many rad/s, and this damping ratio. So a landing takes time, and a bridge stops ringing. */
const LEGS = { rate: 16, dampingRatio: 1 };

/** m/s. Ground that rises this much faster than its rider only bends the legs, and still lends a jump all its speed. */
const LEGS_SPEED = 1;

/** Ground is kept awake until it bears this share of the weight. */
const SETTLED_LOAD = 0.95;

const up = new Vec3();
const direction = new Vec3();
const point = new Vec3();
const arm = new Vec3();
const velocity = new Vec3();
const walk = new Vec3();
const recoil = new Vec3();
const pull = new Vec3();
const swerve = new Vec3();
const turn = new Quat();
const vector = new Vec3();

/** The body of a collider, if it is dynamic and no character. */
function getBearer(movers: Movers, collider: number): number {
  const { simulation } = movers;
  const ground = simulation.bodyOf(collider);
  return simulation.isDynamic(ground) && !movers.context.bodyOwners[ground] ? ground : NONE;
}

/** Before the step: walking, and any change of load, wakes the ground. */
export function stirGround(movers: Movers, mover: number): void {
  const { table } = movers;
  const ground = getBearer(movers, movers.groundOf(mover));
  if (ground === NONE) return;
  table.position(mover, MoverRecord.velocity, vector).projectOnPlane(vector, movers.getUp(mover, up));
  const isStirred =
    vector.length() > STIRRING_SPEED ||
    table.vector(mover, MoverRecord.stride, vector).projectOnPlane(vector, up).length() > STIRRING_SPEED ||
    Math.abs(table.float(mover, MoverRecord.stance) - table.float(mover, MoverRecord.borneLoad)) >
      (1 - SETTLED_LOAD) * movers.massOf(mover) * movers.gravityOf(mover);
  if (!isStirred) return;
  table.setFloat(mover, MoverRecord.borneLoad, table.float(mover, MoverRecord.stance));
  wakeBody(movers.simulation, ground);
}

/** The velocity of this step's move: relative to the ground if it set out on it, or else in the world. */
export function getWalk(movers: Movers, mover: number, dt: number, out: Vec3): Vec3 {
  const { table } = movers;
  if (movers.isDynamic(mover)) {
    if (!movers.simulation.isAwake(movers.bodyOf(mover))) return out.set(0, 0, 0);
    table.position(mover, MoverRecord.knownVelocity, out);
    return out.addScaled(out, table.position(mover, MoverRecord.expectedCarry, vector), -1 / dt);
  }
  table.position(mover, MoverRecord.push, out).add(out, getBeltVelocity(movers, mover, vector));
  return movers.isMoving(mover, dt) ? out.add(out, table.position(mover, MoverRecord.velocity, vector)) : out;
}

/**
 * The velocity that a character would take along if it left its ground now. A blow since the last step has yet to be shared
 * with it, so that is what dynamic ground has given it, and not what that ground has.
 */
export function getCarriedVelocity(movers: Movers, mover: number, out: Vec3): Vec3 {
  const { table, simulation } = movers;
  const collider = movers.groundOf(mover);
  getGroundVelocity(movers, mover, out);
  if (table.int(mover, MoverRecord.bearerId) !== table.int(mover, MoverRecord.groundId)) return out;
  if (!simulation.isAwake(simulation.bodyOf(collider)) || isDebris(movers, mover, collider)) return out;
  const rise = out.dot(movers.getUp(mover, up));
  table.vector(mover, MoverRecord.burdenVelocity, out).add(out, getBeltVelocity(movers, mover, vector));
  return out.addScaled(out, up, Math.min(LEGS_SPEED, rise - out.dot(up)));
}

export function addBurden(movers: Movers, rows: Rows, mover: number, tag: number, dt: number): void {
  const { table, simulation } = movers;
  if (!movers.isEnabled(mover)) {
    dropBurden(movers, mover);
    return;
  }
  const collider = movers.groundOf(mover);
  getWalk(movers, mover, dt, walk);
  if (collider !== NONE) walk.projectOnPlane(walk, movers.getUp(mover, up));
  if (getBearer(movers, collider) !== NONE) {
    if (simulation.isAwake(simulation.bodyOf(collider))) addStanding(movers, rows, mover, tag, dt);
    else table.setVector(mover, MoverRecord.stride, ZERO);
    return;
  }
  if (table.int(mover, MoverRecord.bearerId) !== 0) unload(movers, mover);
  if (!movers.hasFlag(mover, MoverFlag.Landed)) walk.add(walk, getGroundVelocity(movers, mover, vector));
  table.setVector(mover, MoverRecord.burdenVelocity, ZERO);
  table.setVector(mover, MoverRecord.stride, walk);
  movers.setFlag(mover, MoverFlag.HasMomentum, true);
}

/**
 * Moves the change in the walk from `stride` to `velocity`, which on entry is that of the ground at `point`. Leaves the
 * part that is yet to be handed to the ground in `recoil`.
 */
function findRecoil(movers: Movers, mover: number, isSameGround: boolean): void {
  const { table } = movers;
  table.vector(mover, MoverRecord.stride, recoil).sub(recoil, walk);
  table.vector(mover, MoverRecord.burdenVelocity, vector);
  if (isSameGround) velocity.copy(vector);
  // One that has been put here, and has not arrived by moving, sets out with the ground.
  else if (movers.hasFlag(mover, MoverFlag.HasMomentum)) recoil.add(recoil, vector).sub(recoil, velocity);
}

function addStanding(movers: Movers, rows: Rows, mover: number, tag: number, dt: number): void {
  const { table, simulation } = movers;
  const { bodies } = simulation;
  const collider = movers.groundOf(mover);
  const ground = simulation.bodyOf(collider);
  const ownMass = movers.massOf(mover);
  const gravity = movers.gravityOf(mover);
  // Debris is only pressed, through its centre. A ball would otherwise roll to and fro for ever under one who does not ride it.
  const isRidden = !isDebris(movers, mover, collider);
  bodies.position(ground, BodyRecord.center, arm);
  arm.sub(isRidden ? table.position(mover, MoverRecord.groundPoint, point) : point.copy(arm), arm);

  getPointVelocity(simulation, ground, point, velocity);
  if (!isRidden) {
    const rise = velocity.dot(up);
    getGroundVelocity(movers, mover, velocity).projectOnPlane(velocity, up).addScaled(velocity, up, rise);
  }
  if (movers.hasFlag(mover, MoverFlag.Landed)) walk.sub(walk, velocity).projectOnPlane(walk, up);
  const lastMass = table.float(mover, MoverRecord.burdenMass);
  findRecoil(movers, mover, table.int(mover, MoverRecord.bearerId) === table.int(mover, MoverRecord.groundId));
  table.setVector(mover, MoverRecord.stride, walk);
  table.setInt(mover, MoverRecord.bearerId, table.int(mover, MoverRecord.groundId));
  movers.setFlag(mover, MoverFlag.HasMomentum, true);

  const groundMass =
    isLying(movers, mover, ground) || !isRidden ? 1 / getResponse(simulation, ground, point, up) : Infinity;
  const fullMass = Math.min(ownMass, MASS_RATIO.most * groundMass);
  const mass = Math.min(fullMass, lastMass + MASS_RATIO.eachStep * groundMass);
  table.setFloat(mover, MoverRecord.burdenMass, mass);
  const borneShare = mass / fullMass;
  const share = isRidden ? getSlipperiness(movers, mover, ground) : 0;
  const floorMass = isRidden ? (1 - share) * (ownMass - fullMass) : ownMass;
  velocity.addScaled(velocity, up, borneShare * recoil.dot(up));
  recoil.projectOnPlane(recoil, up);
  velocity.addScaled(velocity, recoil, share);
  recoil.scale(recoil, ((1 - share) * ownMass) / dt).addScaled(recoil, up, (mass - ownMass) * gravity);
  handDown(movers, mover, ground, point, recoil, floorMass);

  // The rows keep their arm for the step, so going round the ground's centre shows as a centrifugal pull, and
  // the `swerve` that they miss is added to the velocity afterwards.
  bodies.vector(ground, BodyRecord.angularVelocity, vector);
  pull.cross(vector, arm);
  swerve.rotate(turn.setRotationVector(swerve.scale(vector, dt)), pull).sub(swerve, pull);
  pull.cross(pull, vector);
  // Across debris, it goes with what that lies on.
  if (!isRidden) getGroundVelocity(movers, mover, swerve).projectOnPlane(swerve, up);
  table.setVector(mover, MoverRecord.burdenVelocity, swerve);
  const sleepingLoad = simulation.isAwake(movers.bodyOf(mover)) ? 0 : table.float(mover, MoverRecord.stance);
  pull.addScaled(pull, up, -borneShare * gravity - sleepingLoad / fullMass);

  const count = isRidden ? BURDEN_ROWS : 1;
  const first = rows.add(tag, count);
  for (let i = 0; i < count; i++) {
    rows.addPoint(first + i, ground, arm, getAxis(up, i, direction));
    rows.setSpeed(first + i, velocity.dot(direction));
    carry(rows, first + i, i === 0 ? fullMass : ownMass, pull.dot(direction));
    rows.keepIn(first + i, table, mover, MoverRecord.burden + i);
  }
  if (isRidden && floorMass > 0) addSkid(movers, rows, first, mover, floorMass / ownMass, velocity, dt);
  const squaredRate = LEGS.rate * LEGS.rate;
  rows.setSpring(first, fullMass * squaredRate, 2 * LEGS.dampingRatio * LEGS.rate * fullMass);
  rows.setError(first, lastMass > 0 ? table.float(mover, MoverRecord.legGive) : (borneShare * gravity) / squaredRate);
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
  for (let i = 0; i < countFrom(rows, first); i++) {
    const speed = getCarriedSpeed(rows, first + i) + getFloorSpeed(movers.simulation, rows, first + i);
    velocity.addScaled(velocity, getAxis(up, i, direction), speed);
  }
  table.setVector(mover, MoverRecord.burdenVelocity, velocity);
  table.setFloat(mover, MoverRecord.legGive, Math.max(0, getError(rows, first)));
}

function unload({ table }: Movers, mover: number): void {
  table.setInt(mover, MoverRecord.bearerId, 0);
  table.setFloat(mover, MoverRecord.burdenMass, 0);
  table.setVector(mover, MoverRecord.burden, ZERO);
}

/** Takes the walk that the record holds for `stride`, and returns it. */
function adoptStride(movers: Movers, mover: number): Vec3 {
  const { table } = movers;
  table.position(mover, MoverRecord.velocity, walk).add(walk, table.position(mover, MoverRecord.push, vector));
  table.setVector(mover, MoverRecord.stride, walk.projectOnPlane(walk, movers.getUp(mover, up)));
  return walk;
}

/** For a character that has been put somewhere. It goes on walking as it was, and no ground recoils from that. */
export function dropBurden(movers: Movers, mover: number): void {
  unload(movers, mover);
  adoptStride(movers, mover);
  movers.setFlag(mover, MoverFlag.HasMomentum, false);
}

/** For one that has been given a state, in which it has this velocity in the world. */
export function resumeBurden(movers: Movers, mover: number, worldVelocity: Vec3): void {
  const { table } = movers;
  const isBorne = getBearer(movers, movers.groundOf(mover)) !== NONE;
  table.setInt(mover, MoverRecord.bearerId, isBorne ? table.int(mover, MoverRecord.groundId) : 0);
  table.setVector(mover, MoverRecord.burdenVelocity, velocity.sub(worldVelocity, adoptStride(movers, mover)));
  movers.setFlag(mover, MoverFlag.HasMomentum, true);
}
