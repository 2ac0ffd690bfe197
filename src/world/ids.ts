/** Checks on the ids that users choose. dynamics/ids.ts says how the others are picked. */

import { findFreeId, firstPartId, MAX_ID, takeId } from '../dynamics/ids';
import { PhysicsError } from '../input/error';
import { readInteger } from '../input/scalars';
import type { WorldContext } from './context';

/** What every object takes. */
export interface IdOption {
  /**
   * A whole number from 1 to 2³¹ − 1 that no other object of the world has. It cannot be changed. Default: the world
   * picks one, which is above 2³⁰ once any has been chosen.
   */
  id?: number;
}

export const readId = (value: unknown, name: string): number => readInteger(value, name, 1, MAX_ID);

/** Throws if an id was chosen, and an object has it. */
export function checkIdFree(context: WorldContext, id: number | undefined): void {
  const holder = id !== undefined && context.findById(id);
  if (!holder) return;
  throw new PhysicsError(
    'invalid-argument',
    `The id ${id} is taken by a ${holder.noun}. Remove that, or choose another.`,
  );
}

/** Throws if `set` was given an id other than the object's own. */
export function checkIdKept(own: number, given: number | undefined): void {
  if (given === undefined || given === own) return;
  throw new PhysicsError('unsupported', `An id cannot be changed, from ${own} to ${given}. Make a new object with it.`);
}

/**
 * For objects that are made in one call. If any has a chosen id, this checks those and fills in the rest, so it must be the
 * call's last check. `owner` is the id of the object whose parts they are, if that was chosen. `leaving` are those that they replace.
 */
export function completeIds(
  context: WorldContext,
  objects: readonly IdOption[],
  owner?: number,
  leaving: readonly IdOption[] = [],
): void {
  if (objects.every(hasNoId)) return;
  const { simulation } = context;
  const freed = new Set(leaving.map(({ id }) => id));
  const claimed = new Set<number>();
  for (const { id } of objects) {
    if (id === undefined) continue;
    if (claimed.has(id))
      throw new PhysicsError('invalid-argument', `The id ${id} is given twice. Each object needs its own.`);
    if (!freed.has(id)) checkIdFree(context, id);
    claimed.add(id);
  }
  // The counter moves out of the user's range before it is asked.
  takeId(simulation, 0);
  const isTaken = (id: number) => claimed.has(id) || simulation.isIdTaken(id);
  let last = firstPartId(owner ?? 0) - 1;
  for (const object of objects) {
    while (object.id === undefined) {
      last = owner === undefined ? takeId(simulation) : findFreeId(last + 1, isTaken);
      if (!claimed.has(last)) object.id = last;
    }
  }
}

const hasNoId = ({ id }: IdOption) => id === undefined;
