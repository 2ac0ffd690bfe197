/** Restitution: what the solver does about bouncy contacts, before its substeps and after them. */

import type { Simulation } from '../simulation';
import { handOnBlows, reportBlows } from './blows';
import type { Group } from './groups';

/** How far a bounce is handed on through touching bodies. */
const BOUNCE_PASSES = 4;

/** After the contacts have been prepared. Returns whether they must be prepared again. */
export const startImpacts = (simulation: Simulation, group: Group): boolean => handOnBlows(simulation, group);

/** After the contacts have been stored, and before the bodies are. */
export function finishImpacts(simulation: Simulation): void {
  const { kernels } = simulation.memory;
  const laneCount = simulation.solver.contactLanes.count;
  if (kernels.aimBounces(laneCount)) {
    for (let pass = 0; pass < BOUNCE_PASSES; pass++) kernels.solveBounces(laneCount);
    kernels.storeBounces(laneCount);
  }
  reportBlows(simulation);
}
