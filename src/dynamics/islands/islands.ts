/**
 * Islands: the sets of dynamic bodies that contacts and joints connect.
 *
 * They persist from step to step. A new link merges two islands at once, which is cheap. A lost link only marks the
 * island as loose, because finding out whether it has come apart means searching all of it; it is split when the
 * answer matters, such as when part of it is ready to sleep. So an island may be too large, but is never too small.
 */

import { IntList } from '../../math/int-list';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { ConstraintRecord } from '../constraint-record';
import { ContactFlag, ContactRecord } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import { IslandRecord } from './island-record';

const members = IntList.scratch();
const stack = IntList.scratch();

export const islandOf = ({ bodies }: Simulation, body: number): number => bodies.int(body, BodyRecord.island);

export const firstInIsland = ({ islands }: Simulation, island: number): number =>
  islands.int(island, IslandRecord.firstBody);

export const nextInIsland = ({ bodies }: Simulation, body: number): number => bodies.int(body, BodyRecord.nextInIsland);

/** Adds a body that has no island to this one. */
export function join({ bodies, islands }: Simulation, body: number, island: number): void {
  const first = islands.int(island, IslandRecord.firstBody);
  bodies.setInt(body, BodyRecord.island, island);
  bodies.setInt(body, BodyRecord.nextInIsland, first);
  bodies.setInt(body, BodyRecord.previousInIsland, NONE);
  if (first !== NONE) bodies.setInt(first, BodyRecord.previousInIsland, body);
  islands.setInt(island, IslandRecord.firstBody, body);
  islands.addInt(island, IslandRecord.bodyCount, 1);
}

export function joinNewIsland(simulation: Simulation, body: number): number {
  const island = simulation.islands.allocate();
  join(simulation, body, island);
  return island;
}

export function leaveIsland(simulation: Simulation, body: number): void {
  const { bodies, islands } = simulation;
  const island = islandOf(simulation, body);
  const next = nextInIsland(simulation, body);
  const previous = bodies.int(body, BodyRecord.previousInIsland);
  if (next !== NONE) bodies.setInt(next, BodyRecord.previousInIsland, previous);
  if (previous !== NONE) bodies.setInt(previous, BodyRecord.nextInIsland, next);
  else islands.setInt(island, IslandRecord.firstBody, next);
  bodies.setInt(body, BodyRecord.island, NONE);
  islands.addInt(island, IslandRecord.bodyCount, -1);
  if (islands.int(island, IslandRecord.bodyCount) === 0) islands.free(island);
}

/** Merges the islands of two bodies, if both are dynamic. They must be both awake or both asleep. */
export function linkIslands(simulation: Simulation, a: number, b: number): void {
  const { islands } = simulation;
  const islandA = islandOf(simulation, a);
  const islandB = islandOf(simulation, b);
  if (islandA === islandB || !simulation.isDynamic(a) || !simulation.isDynamic(b)) return;
  const isALarger = islands.int(islandA, IslandRecord.bodyCount) > islands.int(islandB, IslandRecord.bodyCount);
  const kept = isALarger ? islandA : islandB;
  const lost = isALarger ? islandB : islandA;
  for (let body = firstInIsland(simulation, lost); body !== NONE; ) {
    const next = nextInIsland(simulation, body);
    join(simulation, body, kept);
    body = next;
  }
  if (islands.int(lost, IslandRecord.isLoose)) islands.setInt(kept, IslandRecord.isLoose, 1);
  islands.free(lost);
}

/** Notes that a body's island has lost a link. */
export function loosenIsland(simulation: Simulation, body: number): void {
  simulation.islands.setInt(islandOf(simulation, body), IslandRecord.isLoose, 1);
}

/** Replaces a loose island by its connected parts. */
export function splitIsland(simulation: Simulation, island: number): void {
  const { bodies, islands } = simulation;
  if (!islands.int(island, IslandRecord.isLoose)) return;
  members.clear();
  for (let body = firstInIsland(simulation, island); body !== NONE; body = nextInIsland(simulation, body)) {
    members.push(body);
    bodies.setInt(body, BodyRecord.island, NONE);
  }
  islands.free(island);
  for (let i = 0; i < members.count; i++) {
    const seed = members.items[i];
    if (islandOf(simulation, seed) !== NONE) continue;
    const part = joinNewIsland(simulation, seed);
    flood(simulation, seed, part);
  }
}

/** Gives `island` every body that is connected to `seed` and has none. */
function flood(simulation: Simulation, seed: number, island: number): void {
  const { contacts, contactEdges, constraints, constraintEdges } = simulation;
  stack.push(seed);
  while (stack.count > 0) {
    const body = stack.pop();
    for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
      if (contacts.hasBits(edgeOf(end), ContactRecord.flags, ContactFlag.JoinsIslands)) {
        claim(simulation, contactEdges.across(end), island);
      }
    }
    for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
      if (constraints.int(edgeOf(end), ConstraintRecord.isActive))
        claim(simulation, constraintEdges.across(end), island);
    }
  }
}

function claim(simulation: Simulation, body: number, island: number): void {
  if (islandOf(simulation, body) !== NONE || !simulation.isDynamic(body)) return;
  join(simulation, body, island);
  stack.push(body);
}
