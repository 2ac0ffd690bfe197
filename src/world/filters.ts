/** Changes to the layer matrix and the ignored pairs. Each takes effect on the pairs that already touch. */

import { refilterBody } from '../dynamics/bodies/bodies';
import { BodyFlag, BodyRecord } from '../dynamics/bodies/body-record';
import { ColliderFlag, ColliderRecord } from '../dynamics/bodies/collider-record';
import { refilterCollider } from '../dynamics/bodies/colliders';
import { setIgnored, setLayersSeparated } from '../dynamics/contacts/filter';
import type { Simulation } from '../dynamics/simulation';
import { WorldRecord } from '../dynamics/world-record';
import { PhysicsError } from '../input/error';
import { NONE } from '../memory/record';
import { Body } from './bodies/body';
import type { Collider } from './bodies/collider';

export const doLayersCollide = ({ world }: Simulation, a: number, b: number): boolean =>
  !world.hasBits(0, WorldRecord.separatedLayers + a, 1 << b);

export function setLayerCollision(simulation: Simulation, a: number, b: number, collide: boolean): void {
  const { colliders } = simulation;
  if (doLayersCollide(simulation, a, b) === collide) return;
  setLayersSeparated(simulation, a, b, !collide);
  // Every pair concerned has a collider on each layer, so one layer finds them all. Layer 0 tends to be the crowded one.
  const layer = Math.max(a, b);
  const members = [];
  for (let collider = colliders.after(NONE); collider !== NONE; collider = colliders.after(collider)) {
    if (colliders.int(collider, ColliderRecord.layer) === layer) members.push(collider);
  }
  // What each one wakes depends on what is awake already, so they go in the order of their ids.
  members.sort((first, second) => colliders.int(first, ColliderRecord.id) - colliders.int(second, ColliderRecord.id));
  for (const collider of members) refilterCollider(simulation, collider);
}

export function ignoreCollision(simulation: Simulation, a: Body | Collider, b: Body | Collider, ignore: boolean): void {
  if (a === b)
    throw new PhysicsError('invalid-argument', `a and b are the same ${a.noun}. Pass two different objects.`);
  if (simulation.ignoredPairs.has(a.id, b.id) === ignore) return;
  setIgnored(simulation, a.id, b.id, ignore);
  for (const each of [a, b]) {
    if (each instanceof Body) simulation.bodies.setBits(each.slot, BodyRecord.flags, BodyFlag.IsIgnoring, true);
    else simulation.colliders.setBits(each.slot, ColliderRecord.flags, ColliderFlag.IsIgnoring, true);
  }
  // Either side finds the pairs. Scenery may have a great many colliders, and many sleepers on it.
  const side = simulation.isDynamic((a instanceof Body ? a : a.body).slot) ? a : b;
  if (side instanceof Body) refilterBody(simulation, side.slot);
  else refilterCollider(simulation, side.slot);
}

/** As `ignoreCollision`, at the user's own wish, which outlasts a system's need to keep the same pair apart. */
export function ignoreOnRequest(simulation: Simulation, a: Body | Collider, b: Body | Collider, ignore: boolean): void {
  if (ignore) simulation.ignored.checkRoom(1);
  ignoreCollision(simulation, a, b, ignore);
  for (const system of simulation.systems) system.cedeIgnoredPair?.(a.id, b.id);
}
