import { connectBodies } from '../../src/dynamics/contacts/contacts';
import { SEARCH_START } from '../../src/memory/occupancy';
import { SlotSet } from '../../src/memory/slot-set';
import { Table } from '../../src/memory/table';

/** Rebuilds a world's trees, and turns round every set and edge list. Free slots are passed over. No result may depend on any of them. */
export function rearrangeIndexes(world) {
  const { simulation } = world.context;
  simulation.broadphase.rebuild();
  for (const region of simulation.memory.regions) {
    if (region instanceof Table && region.occupancy.name === `used ${region.name}` && region.role !== 'scratch')
      region.occupancy.i32[SEARCH_START] = region.count;
    if (!(region instanceof SlotSet)) continue;
    const slots = region.i32.slice(0, region.count).reverse();
    region.clear();
    for (const slot of slots) region.add(slot);
  }
  for (const [table, edges] of [
    [simulation.contacts, simulation.contactEdges],
    [simulation.constraints, simulation.constraintEdges],
    [simulation.overlaps, simulation.overlapEdges],
  ]) {
    for (let edge = table.count - 1; edge > 0; edge--) {
      const [a, b] = [edges.nodeA(edge), edges.nodeB(edge)];
      if (a === b) continue;
      edges.disconnect(edge);
      if (edges === simulation.contactEdges) connectBodies(simulation, edge, a, b);
      else edges.connect(edge, a, b);
    }
  }
}
