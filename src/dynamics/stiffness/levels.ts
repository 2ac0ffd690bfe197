/** A body's level: the substeps that it takes, and the stiffness of its constraints. Within a step, levels only rise. */

import { IntList } from '../../math/int-list';
import { BodyRecord } from '../bodies/body-record';
import type { Simulation } from '../simulation';
import { MAX_SUBSTEPS } from '../tolerances';
import { WorldRecord } from '../world-record';

/** The bodies whose level has risen, and whose neighbours have yet to hear of it. */
export const raisedBodies = IntList.scratch();

/**
 * The least count on the ladder 1, 2, 3, 4, 6, 8, 12, 16… times the world's own that meets a need, or 0 if the world's own
 * does. Bodies on one rung are solved together, so few rungs make full bundles.
 */
export function rungFor({ world }: Simulation, need: number): number {
  const base = world.int(0, WorldRecord.substeps);
  let multiple = 1;
  while (multiple * base < need) {
    const next = multiple + Math.max(1, (1 << (31 - Math.clz32(multiple))) >> 1);
    if (next * base > MAX_SUBSTEPS) break;
    multiple = next;
  }
  return multiple > 1 ? multiple * base : 0;
}

/** Raises a body to at least these counts, unless it is not dynamic. */
export function raise(simulation: Simulation, body: number, substeps: number, stiffness: number): void {
  const { i32 } = simulation.bodies;
  const at = body * BodyRecord.size;
  if (substeps <= i32[at + BodyRecord.substeps] && stiffness <= i32[at + BodyRecord.stiffness]) return;
  if (!simulation.isDynamic(body)) return;
  i32[at + BodyRecord.substeps] = Math.max(i32[at + BodyRecord.substeps], substeps, stiffness);
  i32[at + BodyRecord.stiffness] = Math.max(i32[at + BodyRecord.stiffness], stiffness);
  raisedBodies.push(body);
}
