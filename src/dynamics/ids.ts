/**
 * Where ids come from. A counter hands them out, from 1 up, unless the user chooses them. The range is divided so that
 * the ids which a world picks for itself never stand in the way of those that its user may choose later.
 */

import { PhysicsError } from '../input/error';
import type { Simulation } from './simulation';
import { WorldRecord } from './world-record';

export const MAX_ID = 0x7fffffff;

/** Once an id has been chosen, the counter goes on above this one, and leaves all up to it to the user. */
export const LAST_USER_ID = 0x40000000;

/** The parts of an object with a chosen id, such as a body's colliders, have ids from here up, in a block for each owner. */
const FIRST_PART_ID = 0x60000000;
const BLOCK_SIZE = 32;

/** Where the ids of an object's parts begin. It depends on nothing else, so every world gives the parts the same ids. */
export const firstPartId = (owner: number): number =>
  FIRST_PART_ID + ((owner * BLOCK_SIZE) % (MAX_ID + 1 - FIRST_PART_ID));

/** Throws unless the counter can hand out `count` more ids. */
export function reserveIds({ world }: Simulation, count: number): void {
  if (world.int(0, WorldRecord.lastId) <= MAX_ID - count) return;
  throw new PhysicsError('limit', `A world can make ${MAX_ID} objects in its life. Go on in a new world.`);
}

/** The id of a new object: the chosen one, which must be free, or else the counter's next. */
export function takeId(simulation: Simulation, chosen?: number): number {
  const { world } = simulation;
  let id = world.int(0, WorldRecord.lastId);
  if (chosen !== undefined) {
    world.setInt(0, WorldRecord.lastId, Math.max(id, LAST_USER_ID));
    return chosen;
  }
  do {
    reserveIds(simulation, 1);
    world.setInt(0, WorldRecord.lastId, ++id);
  } while (id > LAST_USER_ID && simulation.isIdTaken(id));
  return id;
}

/** The first id from `id` on that is not taken. Past the highest, it goes round to the first of the parts. */
export function findFreeId(id: number, isTaken: (id: number) => boolean): number {
  let free = id;
  while (free > MAX_ID || isTaken(free)) free = free > MAX_ID ? FIRST_PART_ID : free + 1;
  return free;
}

/** An id for a new part that is to come after the part with id `last`. */
export const takeIdAfter = (simulation: Simulation, last: number): number =>
  last > simulation.world.int(0, WorldRecord.lastId) ? findFreeId(last + 1, simulation.isIdTaken) : takeId(simulation);
