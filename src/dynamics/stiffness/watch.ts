/**
 * When needs are measured. Among bodies of like mass that nobody touches, loads change slowly, and every few steps is
 * enough. After an edit, and wherever something heavy or driven may be about to strike, it must be every step.
 */

import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import type { Simulation } from '../simulation';
import { StepRecord } from '../solver/solver-memory';
import { WorldRecord } from '../world-record';
import { EASY_IMPACT_RATIO, HUB_PARTNERS } from './allowances';

/** Steps between looks while all is quiet. */
const QUIET_PERIOD = 4;

/** Has the next two solves look. The second sees what has stopped, such as a force that is no longer added. */
export function disturb({ world }: Simulation): void {
  world.setInt(0, WorldRecord.looksOwed, 2);
}

/** For a body that was edited or woken. One that is near nothing and asks for nothing can wait. */
export function disturbBy(simulation: Simulation, body: number): void {
  const { i32 } = simulation.bodies;
  const at = body * BodyRecord.size;
  const ties = i32[at + BodyRecord.firstContact] | i32[at + BodyRecord.firstConstraint];
  if (ties | i32[at + BodyRecord.minSubsteps] | i32[at + BodyRecord.substeps]) disturb(simulation);
}

/** For two dynamic bodies that have come to touch. A joint may have to stop either. */
export function disturbByPair(simulation: Simulation, a: number, b: number): void {
  const { bodies } = simulation;
  const isJoined = (bodies.int(a, BodyRecord.firstConstraint) | bodies.int(b, BodyRecord.firstConstraint)) !== NONE;
  if (isJoined || outweighs(simulation, a, b) || outweighs(simulation, b, a)) disturb(simulation);
}

function outweighs({ bodies }: Simulation, body: number, other: number): boolean {
  const parts = Math.max(1, bodies.float(other, BodyRecord.partnerCount) / HUB_PARTNERS);
  return parts * bodies.double(body, BodyRecord.mass) > EASY_IMPACT_RATIO * bodies.double(other, BodyRecord.mass);
}

/** Call it once a step. */
export function isTimeToLook(simulation: Simulation): boolean {
  const { world, solver } = simulation;
  const owed = world.int(0, WorldRecord.looksOwed);
  if (owed > 0) world.setInt(0, WorldRecord.looksOwed, owed - 1);
  // Joints give with the square of the step's length, so a long step cannot go by what the last look found.
  const isLong = solver.step.float(0, StepRecord.dt) > Math.fround(world.double(0, WorldRecord.fixedStep));
  return owed > 0 || (isLong && simulation.awakeConstraints.count > 0) || simulation.stepCount % QUIET_PERIOD === 0;
}
