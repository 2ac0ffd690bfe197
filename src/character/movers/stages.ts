/** A controller's move, and what happens to every mover once the solver has run. */

import { Tree } from '../../collision/broadphase/proxy';
import { BodyFlag, BodyRecord } from '../../dynamics/bodies/body-record';
import { isInPlay } from '../../dynamics/bodies/colliders';
import { liftRiders } from '../../dynamics/lifting/lifting';
import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';

import { drift } from '../walk/fly';
import { settle, touchDown } from '../walk/move';
import { recover } from '../walk/recover';
import { markStart, restoreBody } from './joined';
import { brakePush, clipVelocity, collectPush, writeBodyVelocity } from './knock-back';
import { MoverFlag, MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { getFeet, isDisplaced, placeFeet } from './placement';
import { noteShoves } from './pushing';
import { addShove } from './ramming';
import { getBeltVelocity, getGroundVelocity, getPlatform, getTravel, keepShared, predictCarry, ride } from './riding';
import { absorbSolver, sweepSurprise } from './steering';
import { loadWalker, moveWalker, storeFooting, storePosition, toLocal, toWorld } from './walking';

const vector = new Vec3();
const other = new Vec3();
const expectedCarry = new Vec3();
const shift = new Vec3();
const bounds = new Bounds();
const neighbors = IntList.scratch();

/**
 * Moves a controller at once, in a move that takes its `moveTime`. Returns whether it has a new crusher; what it
 * touched is left in the walker.
 */
export function moveController(movers: Movers, mover: number, delta: Vec3): boolean {
  const { table } = movers;
  liftRiders(movers.simulation);
  const walker = loadWalker(movers, mover);
  moveWalker(movers, mover, delta, table.double(mover, MoverRecord.moveTime));
  collectPush(movers, mover);
  storePosition(movers, mover);
  table.setInt(mover, MoverRecord.collisionFlags, walker.flags);
  const isCrushed = storeFooting(movers, mover);
  const dt = table.double(mover, MoverRecord.moveTime);
  const rate = 1 / dt;
  toWorld(walker, vector.sub(walker.feet, walker.outset)).scale(vector, rate);
  table.setPosition(mover, MoverRecord.velocity, vector);
  noteShoves(movers, mover, vector.scale(delta, rate));
  movers.setFlag(mover, MoverFlag.Moved, true);
  if (walker.isGrounded && !walker.setOutGrounded) movers.setFlag(mover, MoverFlag.Landed, true);
  writeBodyVelocity(movers, mover, getVelocity(movers, mover, vector));
  return isCrushed;
}

/** What it achieves in the world. */
export function getVelocity(movers: Movers, mover: number, out: Vec3): Vec3 {
  const { table } = movers;
  if (movers.isDynamic(mover))
    return movers.simulation.bodies.vector(movers.bodyOf(mover), BodyRecord.linearVelocity, out);
  getGroundVelocity(movers, mover, out).add(out, table.position(mover, MoverRecord.velocity, other));
  return out.add(out, table.position(mover, MoverRecord.push, other));
}

/**
 * Before the solver, a controller's body is given the velocity of its ground and its push. Its own walking stays out of
 * that, or it would strike with all its momentum rather than with `pushForce`.
 */
export function hideWalk(movers: Movers, mover: number): void {
  getGroundVelocity(movers, mover, vector).add(vector, movers.table.position(mover, MoverRecord.push, other));
  writeBodyVelocity(movers, mover, vector);
}

/** Takes the solver's results, and moves the mover with its platform. Returns whether it was moved. */
export function carry(movers: Movers, mover: number, dt: number): boolean {
  const { table, simulation } = movers;
  const body = movers.bodyOf(mover);
  const isDynamic = movers.isDynamic(mover);
  const time = table.double(mover, MoverRecord.moveTime);
  if (!movers.isMoving(mover, dt) && !isDynamic) table.setPosition(mover, MoverRecord.velocity, ZERO);
  table.setDouble(mover, MoverRecord.moveTime, Math.max(0, time - dt));
  if (isDynamic) sweepSurprise(movers, mover, dt);
  const platform = getPlatform(movers, mover);
  const expected = table.position(mover, MoverRecord.expectedCarry, expectedCarry);
  if (platform !== NONE && table.int(mover, MoverRecord.sharedRows) > 0) {
    keepShared(movers, mover, getTravel(movers, mover, platform, vector).sub(vector, expected));
    table.setPosition(mover, MoverRecord.expectedCarry, vector.add(vector, expected));
  }
  if (movers.hasFlag(mover, MoverFlag.Joined)) restoreBody(movers, mover, dt);
  else if (isDynamic) absorbSolver(movers, mover);
  else {
    // The solver knows nothing of the scenery around a controller, so only the velocity that it gave counts.
    collectPush(movers, mover);
    if (isDisplaced(movers, mover)) placeFeet(movers, mover, table.position(mover, MoverRecord.position, vector));
  }
  if (platform === NONE && (!isDynamic || expected.isZero())) return isDynamic && simulation.isAwake(body);

  if (isDynamic) {
    // The velocity that it was given has covered all but what the platform did unexpectedly.
    table.position(mover, MoverRecord.expectedCarry, other);
    placeFeet(movers, mover, getFeet(movers, mover, vector).sub(vector, other));
    if (platform === NONE) shift.set(0, 0, 0);
    else ride(movers, mover, platform, shift);
    placeFeet(movers, mover, getFeet(movers, mover, vector).add(vector, shift));
    // Its velocity catches up with the platform's too.
    shift.sub(predictCarry(movers, mover, dt, shift), expected);
    shift.sub(shift, keepShared(movers, mover, vector.copy(shift)));
    writeBodyVelocity(movers, mover, getVelocity(movers, mover, vector).addScaled(vector, shift, 1 / dt));
    return true;
  }
  if (ride(movers, mover, platform, shift).lengthSquared() === 0) return false;
  const walker = loadWalker(movers, mover);
  walker.cover(toLocal(walker, shift));
  // What moves is already where this step leaves it, or has yet to be carried too. Only scenery can hold it back.
  drift(walker, shift, NONE);
  storePosition(movers, mover);
  return true;
}

/** Applies a controller's push, frees the mover from what has moved into it, and finds its ground. */
export function finishStep(movers: Movers, mover: number, isCarried: boolean, dt: number): boolean {
  const { table } = movers;
  const isDynamic = movers.isDynamic(mover);

  shift.set(0, 0, 0);
  if (!isDynamic) brakePush(movers, mover, dt, shift).add(shift, getBeltVelocity(movers, mover, vector));
  if (!isDynamic && movers.hasFlag(mover, MoverFlag.Joined)) table.vector(mover, MoverRecord.drift, shift);

  let isCrushed = false;
  if (isCarried || shift.lengthSquared() > 0 || !isUndisturbed(movers, mover)) {
    const walker = loadWalker(movers, mover);
    if (walker.isGrounded) shift.projectOnPlane(shift, movers.getUp(mover, vector));
    if (shift.lengthSquared() > 0) {
      const isRising = movers.hasFlag(mover, MoverFlag.Rising);
      walker.isYielding = true;
      moveWalker(movers, mover, shift.scale(shift, dt), dt);
      movers.setFlag(mover, MoverFlag.Rising, isRising);
      table.setPosition(mover, MoverRecord.push, clipVelocity(walker, table.position(mover, MoverRecord.push, vector)));
      walker.isYielding = false;
      recover(walker);
    } else {
      const wasGrounded = walker.isGrounded;
      walker.cover(ZERO);
      settle(walker);
      if (walker.isPressed) addShove(movers, mover, dt);
      if (wasGrounded && isCarried) touchDown(walker);
    }
    storePosition(movers, mover);
    isCrushed = storeFooting(movers, mover);
  }
  if (!isDynamic) writeBodyVelocity(movers, mover, getVelocity(movers, mover, vector));
  movers.setFlag(mover, MoverFlag.Moved | MoverFlag.Landed, false);
  if (movers.hasFlag(mover, MoverFlag.Joined)) markStart(movers, mover);
  return isCrushed;
}

/** Whether the mover's own move in this step has told all there is to know: nothing near it has moved since. */
function isUndisturbed(movers: Movers, mover: number): boolean {
  const { simulation, table } = movers;
  const ground = movers.groundOf(mover);
  if (!movers.hasFlag(mover, MoverFlag.Moved) || (ground !== NONE && !isInPlay(simulation, ground))) return false;
  if (!movers.hasBusyScenery) return true;
  const reach = table.double(mover, MoverRecord.radius) + 2 * table.double(mover, MoverRecord.skinWidth);
  bounds.clear().includePoint(table.position(mover, MoverRecord.position, vector));
  bounds.includePoint(vector.addScaled(vector, movers.getUp(mover, other), table.double(mover, MoverRecord.height)));
  simulation.broadphase.query(bounds.inflate(reach), Tree.Moving, neighbors.clear());
  for (let i = 0; i < neighbors.count; i++) {
    const body = simulation.bodyOf(neighbors.items[i]);
    if (simulation.isAwake(body) && !simulation.hasFlag(body, BodyFlag.Steered)) return false;
  }
  return true;
}
