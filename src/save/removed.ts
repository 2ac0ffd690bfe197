/**
 * Removed colliders that are still owed an exit, and their bodies. A listener in the loaded world must hear what one in the
 * saved world will, so each gets a handle that is removed from the start, with its id and its `userData`.
 */

import { refuse } from '../input/error';
import { NONE } from '../memory/record';
import { Body } from '../world/bodies/body';
import { Collider } from '../world/bodies/collider';
import type { WorldContext } from '../world/context';
import type { Entity } from '../world/entity';
import { byId } from '../world/registry';
import { type Item, readItem, readList } from './json';
import type { Loader } from './loader';

/** Those that had the same id, one after the other, are saved as one. */
const oneForEachId = <T extends { id: number }>(objects: T[]) => [
  ...new Map(objects.map((each) => [each.id, each])).values(),
];

/** In the order of id. */
export function listRemovedColliders({ simulation }: WorldContext): Collider[] {
  const { first, second } = simulation.events;
  const concerned = first.flatMap((each, event) => [each, second[event]]);
  return oneForEachId(concerned.filter((each): each is Collider => each instanceof Collider && each.isRemoved)).sort(
    byId,
  );
}

/** These colliders, and those of their bodies that are gone too. */
export const withRemovedBodies = (colliders: Collider[]) =>
  [...new Set(colliders.map(({ body }) => body).filter((body) => body.isRemoved)), ...colliders] as Entity[];

/** Whether a removed object's id has been given to another. */
export const isIdReused = ({ id, isRemoved, context }: Entity): boolean => isRemoved && context.findById(id) !== null;

const describeCollider = ({ id, body }: Collider) => ({
  id,
  body: body.id,
  ...(isIdReused(body) && { isBodyRemoved: true }),
});

export const describeRemoved = (colliders: Collider[]): Item =>
  colliders.length > 0 ? { removedColliders: colliders.map(describeCollider) } : {};

/** Takes a handle that was made for no record, and gives it its id. */
function bury<T extends Body | Collider>(loader: Loader, handle: T, value: unknown, name: string): T {
  const { context, removed } = loader;
  const registry = handle instanceof Body ? context.bodies : context.colliders;
  registry.handles[NONE] = undefined;
  registry.forget();
  const id = loader.readId(value, name);
  if (removed.has(id)) refuse(name, id, 'an id that no other removed object has');
  removed.set(id, Object.assign(handle, { id }) as Entity);
  return handle;
}

export function buildRemoved(loader: Loader, document: Item): void {
  const { context, objects, removed } = loader;
  for (const [i, value] of readList(document.removedColliders ?? [], 'removedColliders').entries()) {
    const name = `removedColliders[${i}]`;
    const item = readItem(value, name);
    const isKnown =
      (objects.has(item.body as number) && item.isBodyRemoved !== true) || removed.has(item.body as number);
    const body = isKnown
      ? loader.findEvenIfRemoved(item.body, `${name}.body`, 'body')
      : bury(loader, Body.wrap(context, NONE), item.body, `${name}.body`);
    Object.assign(bury(loader, Collider.wrap(context, NONE), item.id, `${name}.id`), { body });
  }
}
