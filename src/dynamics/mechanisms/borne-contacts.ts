/** Finds the contacts that a step's mechanisms bear: those of their links, and those with scenery of whatever the links touch. */

import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import { IntList } from '../../math/int-list';
import { edgeOf } from '../../memory/edges';
import { LANES, NONE } from '../../memory/record';
import { Region } from '../../memory/region';
import { BodyRecord } from '../bodies/body-record';
import { Load, ManifoldRecord } from '../contacts/contact-record';
import { laneAddress } from '../impacts/lanes';
import type { Simulation } from '../simulation';
import { type Group, groupOf } from '../solver/groups';
import type { Graph } from './graph';
import { isBorne } from './links';
import { BORNE_LANE_WORDS, BorneBundle } from './mechanism-memory';

export class BorneContacts {
  readonly bundles: Region;
  /** The first lanes of the solver's bundles that have any, each followed by a bit for each lane that is one. */
  private readonly found = new IntList();
  /** Islands whose links are tangled too densely to be solved with their contacts among each other. */
  readonly tangled = new IntList();

  constructor(
    private readonly simulation: Simulation,
    private readonly graph: Graph,
  ) {
    this.bundles = new Region(simulation.memory, 'borneBundle', BORNE_LANE_WORDS, 'scratch');
  }

  get laneCount(): number {
    return (LANES * this.found.count) / 2;
  }

  clear(): void {
    this.found.clear();
  }

  /** The group's links are the nodes from `first` on. The bodies that they touch are added to the graph. */
  find(group: Group, first: number): void {
    const { graph, found } = this;
    const { contactEdges, manifolds, solver } = this.simulation;
    const endOfLinks = graph.count;
    let touches = false;
    for (let node = first; node < endOfLinks; node++) {
      const link = graph.bodies.items[node];
      for (let end = contactEdges.first(link); end !== NONE; end = contactEdges.next(end)) {
        if (!this.simulation.awakeManifolds.has(this.simulation.firstManifold(edgeOf(end)))) continue;
        touches = true;
        const other = contactEdges.across(end);
        if (groupOf(this.simulation, other) === group && !this.isTangled(link)) graph.add(other);
      }
    }
    for (let start = group.firstLane; start < group.endLane && touches; start += LANES) {
      let bits = 0;
      for (let lane = 0; lane < LANES; lane++) {
        const contact = manifolds.int(solver.contactLanes.i32[start + lane], ManifoldRecord.contact);
        const b = graph.nodeOf(contactEdges.nodeB(contact));
        if (b < first) continue;
        const bodyA = contactEdges.nodeA(contact);
        if (this.simulation.isDynamic(bodyA)) {
          const a = graph.nodeOf(bodyA);
          if (a < first || this.isTangled(bodyA) || !isBorne(this.simulation, bodyA, contactEdges.nodeB(contact)))
            continue;
          graph.tie(bodyA, contactEdges.nodeB(contact));
        }
        bits |= 1 << lane;
      }
      if (bits === 0) continue;
      found.push(start);
      found.push(bits);
    }
  }

  /** Once the plan is made, and before the contacts are prepared. */
  place(): void {
    const { bundles, found, graph } = this;
    const { contactEdges, manifolds, solver } = this.simulation;
    for (let index = 0; index < this.laneCount; index++) {
      const lane = index % LANES;
      const start = found.items[(index - lane) >> 1];
      const isIn = (found.items[((index - lane) >> 1) + 1] >> lane) & 1;
      const manifold = isIn ? solver.contactLanes.i32[start + lane] : NONE;
      const contact = manifolds.int(manifold, ManifoldRecord.contact);
      const at = laneAddress(index, BORNE_LANE_WORDS);
      const pointCount = manifolds.int(solver.contactLanes.i32[start], ManifoldRecord.pointCount);
      graph.place(bundles, at, contactEdges.nodeA(contact), contactEdges.nodeB(contact));
      bundles.i32[at + LANES * BorneBundle.lane] = start;
      bundles.i32[at + LANES * BorneBundle.pointCount] = pointCount > 2 ? MAX_POINTS : pointCount;
      bundles.f32[at + LANES * BorneBundle.isPatch] = +(pointCount > 1);
      // It will not sag, so it has no use for a preload.
      manifolds.setFloat(manifold, ManifoldRecord.loads + Load.Preload, 0);
    }
  }

  isTangled(body: number): boolean {
    const { items, count } = this.tangled;
    for (let i = 0; i < count; i++) if (items[i] === this.simulation.bodies.int(body, BodyRecord.island)) return true;
    return false;
  }
}
