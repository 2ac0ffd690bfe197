/** What each kind of record may come to need in other regions, which memory/budget.ts keeps free for it. */

import { LANES } from '../memory/record';
import type { Simulation } from './simulation';

/** Words for a record's places in lists: of free slots, of what is awake or changed, and of the kernels' work. */
export const PLACES = 16;

/** The same for a pair, which is in fewer lists. */
const PAIR_PLACES = 4;

/** Words for an entry in a set of pairs, which is at least a quarter full. */
const PAIR_ENTRY = 8;

export function promiseRoom(simulation: Simulation): void {
  const { memory, solver, history, pendingInputs, islands } = simulation;
  const { budget } = memory;
  const { proxies, leaves, nodes, boxes } = simulation.broadphase.forest;
  // One that an edit caused, and one from the step.
  const events = 2 * simulation.events.table.stride;
  const forBody = [
    history,
    pendingInputs,
    islands,
    solver.motions,
    solver.responses,
    solver.bodyBundles,
    solver.couplingBundles,
  ];
  for (const region of forBody) budget.promise(simulation.bodies, region.stride, region);
  for (const region of [proxies, leaves, nodes, boxes]) budget.promise(simulation.colliders, region.stride, region);
  const { table, contacts } = simulation.members;
  budget.promise(simulation.colliders, table.stride, table);
  budget.promise(simulation.contacts, contacts.stride, contacts);
  budget.promise(simulation.bodies, PLACES + events);
  budget.promise(simulation.colliders, PLACES);
  budget.promise(simulation.contacts, PAIR_PLACES + events);
  budget.promise(simulation.contacts, PAIR_ENTRY, simulation.broadphase.pairs);
  budget.promise(simulation.manifolds, PAIR_PLACES + LANES);
  budget.promise(simulation.manifolds, solver.contactBundles.stride, solver.contactBundles);
  budget.promise(simulation.overlaps, PAIR_PLACES + events);
  budget.promise(simulation.ignored, PAIR_PLACES + PAIR_ENTRY);
}
