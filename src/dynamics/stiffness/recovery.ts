/** A stack that is still rising out of its sag moves too slowly to count as moving, but must not sleep sunk. */

import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { Load, ManifoldRecord } from '../contacts/contact-record';
import { IslandRecord, Survey } from '../islands/island-record';
import type { Simulation } from '../simulation';
import { getNormalForce } from '../statics/contact-forces';

/** A contact has recovered once it is less deep than this share of its allowance: 0.7 mm between cubes of a metre. */
const RECOVERED_SHARE = 0.005;

/** Nor is there much left to recover where the preload is this share of the load, or the eagerness is below this. */
const LEARNT_SHARE = 0.97;
const LEAST_EAGERNESS = 0.45;

/** Whether a contact between this body and another dynamic one is still learning its preload. */
export function isRecovering(simulation: Simulation, body: number): boolean {
  const { bodies, islands, manifolds, contactEdges } = simulation;
  const { f32 } = manifolds;
  // An island that has just been split off has yet to be surveyed.
  const mostForce =
    islands.float(bodies.int(body, BodyRecord.island), IslandRecord.survey + Survey.MostForce) || Infinity;
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    if (!simulation.isDynamic(contactEdges.across(end))) continue;
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      const at = each * ManifoldRecord.size;
      const loads = at + ManifoldRecord.loads;
      if (-f32[at + ManifoldRecord.separation] <= RECOVERED_SHARE * f32[at + ManifoldRecord.allowance]) continue;
      if (f32[at + ManifoldRecord.slack] > RECOVERED_SHARE * f32[at + ManifoldRecord.allowance]) return true;
      if (f32[loads + Load.Eagerness] < LEAST_EAGERNESS) continue;
      // A squeeze is never recovered from.
      if (
        f32[loads + Load.Preload] < LEARNT_SHARE * f32[loads + Load.Lasting] &&
        getNormalForce(simulation, each) <= mostForce
      )
        return true;
    }
  }
  return false;
}
