/**
 * Editing one collider of a body that may have thousands, at a cost that does not grow with their number.
 *
 * The mass, the centre of mass and the inertia follow at once, from the union's running sums. But every collider and
 * contact also keeps distances from the centre of mass, which only a step needs. For a body with many colliders, those
 * are measured again once, as the next step begins.
 */

import { NONE } from '../../memory/record';
import { wakeBody } from '../islands/wake';
import type { Simulation } from '../simulation';
import { applyLocks, disturbBody, reweighBody } from './bodies';
import { BodyFlag, BodyRecord } from './body-record';
import { fitCollider } from './fit-collider';
import { fitColliders, needsVolume, weighBody } from './mass';
import { reviseUnion } from './union/union';

/** With no more colliders than this, looking at them all is as quick. */
const FEW_COLLIDERS = 16;

/** After the collider with this id has come, changed or gone. `collider` is its slot, or `NONE` if it has gone. */
export function reshapeBody(simulation: Simulation, body: number, collider: number, id: number): void {
  let beyond = simulation.firstCollider(body);
  for (let i = 0; i < FEW_COLLIDERS; i++) beyond = simulation.nextCollider(beyond);
  if (needsVolume(simulation, body)) {
    if (beyond === NONE) {
      reweighBody(simulation, body);
      return;
    }
    weighBody(simulation, body, reviseUnion(simulation, body, collider, id));
    fitCollider(simulation, simulation.firstCollider(body));
    wakeBody(simulation, body);
    applyLocks(simulation, body);
    if (!simulation.hasFlag(body, BodyFlag.Unfitted)) simulation.unfittedBodies?.push(body);
    simulation.bodies.setBits(body, BodyRecord.flags, BodyFlag.Unfitted, true);
  }
  if (collider !== NONE) fitCollider(simulation, collider);
}

export function finishReshaping(simulation: Simulation): void {
  const { bodies } = simulation;
  if (!simulation.unfittedBodies) {
    simulation.unfittedBodies = [];
    for (let body = bodies.after(NONE); body !== NONE; body = bodies.after(body)) finishBody(simulation, body);
  }
  while (simulation.unfittedBodies.length > 0) finishBody(simulation, simulation.unfittedBodies.pop() as number);
}

export function finishBody(simulation: Simulation, body: number): void {
  if (!simulation.hasFlag(body, BodyFlag.Unfitted)) return;
  fitColliders(simulation, body);
  disturbBody(simulation, body);
}
