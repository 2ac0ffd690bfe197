/**
 * Fills the empty lanes that colouring leaves, by list scheduling.
 *
 * Each colour ends in part-filled bundles, which cost as much as full ones. In a heap of a hundred bodies they leave a
 * fifth of all lanes empty. But a manifold may move up into any bundle of its kind that comes after the last one to push
 * either of its bodies. Every body still meets its manifolds in the same order, so no result changes.
 */

import { IntList } from '../../math/int-list';
import { onScratchRelease } from '../../math/scratch';
import { LANES, NONE } from '../../memory/record';
import { BodyRecord, BodyType } from '../bodies/body-record';
import { ContactRecord, ManifoldRecord } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import { POINT_CLASS_COUNT, pointClassOf } from './solver-memory';

/** An empty lane takes about as long to solve as this many manifolds take to schedule. */
const LANE_COST = 16;

/** How many part-filled bundles back a manifold looks. Those of a hub may be thousands. */
const MAX_LOOK_BACK = 8;

/** For each class, the next empty lane of its part-filled bundles, in rising order. */
const vacancies = Array.from({ length: POINT_CLASS_COUNT }, () => IntList.scratch());
/** By body: the lane that follows the last bundle to push it, plus `epoch`. So what earlier calls left counts as lane 0. */
let freeFrom = new Float64Array(0);
let epoch = 0;
const releaseArrays = () => {
  freeFrom = new Float64Array(0);
};

/** Repacks the contact lanes from `first` on, which hold `manifoldCount` manifolds, if that is worth its time. */
export function fillLanes(simulation: Simulation, first: number, manifoldCount: number): void {
  const { contactLanes } = simulation.solver;
  const { i32: lanes, count } = contactLanes;
  if ((count - first - manifoldCount) * LANE_COST <= manifoldCount) return;
  if (freeFrom.length < simulation.bodies.count) {
    freeFrom = new Float64Array(2 * simulation.bodies.count);
    onScratchRelease(releaseArrays);
  }
  const from = freeFrom;
  const start = epoch;
  const manifolds = simulation.manifolds.i32;
  const contacts = simulation.contacts.i32;
  const bodies = simulation.bodies.i32;
  const { typeField } = simulation;

  // No two manifolds of a bundle share a body, so they open one new bundle at most, and `end` never passes `bundle`.
  let end = first;
  for (let bundle = first; bundle < count; bundle += LANES) {
    const open = vacancies[pointClassOf(manifolds[lanes[bundle] * ManifoldRecord.size + ManifoldRecord.pointCount])];
    const items = open.reserve(open.count + 1);
    for (let i = bundle; i < bundle + LANES; i++) {
      const manifold = lanes[i];
      if (manifold === NONE) break;
      lanes[i] = NONE;
      const contact = manifolds[manifold * ManifoldRecord.size + ManifoldRecord.contact];
      const a = contacts[contact * ContactRecord.size + ContactRecord.nodes];
      const b = contacts[contact * ContactRecord.size + ContactRecord.nodes + 1];
      const fromA = from[a] - start;
      const fromB = from[b] - start;
      let at = open.count;
      const oldest = at - MAX_LOOK_BACK;
      while (at > 0 && at > oldest && items[at - 1] >= fromA && items[at - 1] >= fromB) at--;
      if (at === open.count) {
        items[open.count++] = end;
        end += LANES;
      }
      const lane = items[at]++;
      const last = lane | (LANES - 1);
      if (lane === last) for (open.count--; at < open.count; at++) items[at] = items[at + 1];
      lanes[lane] = manifold;
      from[b] = start + last + 1;
      if (bodies[a * BodyRecord.size + typeField] === BodyType.Dynamic) from[a] = from[b];
    }
  }
  contactLanes.count = end;
  epoch += end;
  for (let i = 0; i < POINT_CLASS_COUNT; i++) vacancies[i].clear();
}
