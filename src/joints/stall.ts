import { BodyRecord } from '../dynamics/bodies/body-record';
import { IslandRecord, Survey } from '../dynamics/islands/island-record';
import type { Simulation } from '../dynamics/simulation';

/**
 * m/s². A motor with no cap would force its way through whatever held it. So it stalls at the force that would give the
 * heaviest body near it this acceleration: far more than any work takes. A torque is that force at its body's radius.
 */
export const STALL_ACCELERATION = 1e6;

/** Newtons, for a motor that drives this body. */
export function getStallForce({ bodies, islands }: Simulation, body: number): number {
  const heaviest = islands.float(bodies.int(body, BodyRecord.island), IslandRecord.survey + Survey.HeaviestMass);
  return STALL_ACCELERATION * Math.max(heaviest, bodies.double(body, BodyRecord.mass));
}
