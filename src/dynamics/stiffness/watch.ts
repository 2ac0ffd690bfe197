/**
 * When needs are measured. Among bodies of like mass that nobody touches, loads change slowly, and every few steps is
 * enough. After an edit, and wherever something heavy or driven may be about to strike, it must be every step.
 */

import type { Simulation } from '../simulation';
import { WorldRecord } from '../world-record';

/** Steps between looks while all is quiet. */
const QUIET_PERIOD = 4;

/** Has the next two solves look. The second sees what has stopped, such as a force that is no longer added. */
export function disturb({ world }: Simulation): void {
  world.setInt(0, WorldRecord.looksOwed, 2);
}

/** Call it once a step. */
export function isTimeToLook(simulation: Simulation): boolean {
  const owed = simulation.world.int(0, WorldRecord.looksOwed);
  if (owed > 0) simulation.world.setInt(0, WorldRecord.looksOwed, owed - 1);
  return owed > 0 || simulation.stepCount % QUIET_PERIOD === 0;
}
