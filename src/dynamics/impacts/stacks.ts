/**
 * Tells whether a patch is part of a stack: it bears a load, and more that do lead straight on from it to the scenery.
 * A wave would run down such a stack and come back, so to the body that strikes it, it is as solid as the scenery.
 */

import { Vec3 } from '../../math/vec3';
import type { Simulation } from '../simulation';
import { CONTACT_LANE_WORDS, ContactBundle } from '../solver/solver-memory';
import type { ImpactGraph } from './impact-graph';
import { laneAddress, readLaneVector } from './lanes';
import type { Patch } from './patch';

/** The cosine of the largest angle between two patches, one under the other, that still makes a stack. About 10°. */
export const STACKED_COSINE = 0.985;

/** Bodies. It keeps the search within the call stack. */
const MAX_DEPTH = 2000;

const vector = new Vec3();

export function isStacked(simulation: Simulation, graph: ImpactGraph, patch: Patch): boolean {
  return !patch.a.isDynamic || isBacked(simulation, graph, patch, 0, 0) || isBacked(simulation, graph, patch, 1, 0);
}

/** The same beyond one of the patch's bodies: A for side 0, and B for side 1. */
function isBacked(simulation: Simulation, graph: ImpactGraph, patch: Patch, side: number, depth: number): boolean {
  const bit = 1 << side;
  if (patch.searchedSides & bit) return (patch.backedSides & bit) !== 0;
  patch.searchedSides |= bit;
  if (depth > MAX_DEPTH || !patch.isLoaded) return false;
  const { f32 } = simulation.solver.contactBundles;
  const body = side === 0 ? patch.a : patch.b;
  const { x, y, z } = patch.getNormal(simulation, vector);
  let isFound = !body.isDynamic;
  for (let end = graph.firstEnds.items[body.motion]; end >= 0 && !isFound; end = graph.nextEnds.items[end]) {
    readLaneVector(f32, laneAddress(end >> 1, CONTACT_LANE_WORDS), ContactBundle.normal, vector);
    const cosine = x * vector.x + y * vector.y + z * vector.z;
    if (((end & 1) === side ? -cosine : cosine) < STACKED_COSINE) continue;
    isFound = isBacked(simulation, graph, graph.getPatch(simulation, end >> 1), ~end & 1, depth + 1);
  }
  if (isFound) patch.backedSides |= bit;
  return isFound;
}
