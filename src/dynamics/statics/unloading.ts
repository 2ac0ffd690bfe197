/**
 * Takes a load that has gone out of the warm starts of everything that bore it.
 *
 * The solver starts from the last step's forces. When a heavy crate is lifted off a stack, those still hold up the crate,
 * and would throw the stack into the air before the passes had brought them down. So a body that has lost a load scales
 * down the contacts that now push it too hard. That relieves the bodies behind them, which do the same in the next round.
 * Forces only ever fall, so a wrong guess costs a colder start and never adds energy.
 */

import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { BodyRecord } from '../bodies/body-record';
import { getPush } from '../bodies/support';
import { ManifoldRecord } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import { endOf, getAppliedForce, getNormalForce, listManifolds, scaleForces } from './contact-forces';

/** m/s². A stale force that would accelerate a body by less than this is left to the solver. */
export const LEAST_RELIEF = 5;

/** How many contacts deep a relief is handed on. */
const MAX_ROUNDS = 256;

/** The bodies that may have lost a load in this step. */
export const relievedBodies = new IntList();

const due = new IntList();
const listed = new IntList();
const net = new Vec3();
const force = new Vec3();
const friction = new Vec3();

/** Notes that a manifold's force is about to go. Its bodies see to that before the next solve. */
export function dropLoad(simulation: Simulation, manifold: number): void {
  const { bodies, manifolds, contactEdges } = simulation;
  const lost = getNormalForce(simulation, manifold);
  if (lost === 0) return;
  for (let side = 0; side < 2; side++) {
    const body = contactEdges.across(2 * manifolds.int(manifold, ManifoldRecord.contact) + side);
    if (!simulation.isDynamic(body) || lost <= LEAST_RELIEF * bodies.double(body, BodyRecord.mass)) continue;
    bodies.setFloat(body, BodyRecord.formerForce, Number.MAX_SAFE_INTEGER);
  }
}

/** For a loaded manifold whose bodies are flying apart. */
export function releaseManifold(simulation: Simulation, manifold: number): void {
  const contact = simulation.manifolds.int(manifold, ManifoldRecord.contact);
  scaleForces(simulation, manifold, 0);
  relievedBodies.push(simulation.contactEdges.nodeA(contact));
  relievedBodies.push(simulation.contactEdges.nodeB(contact));
}

export function handOnRelief(simulation: Simulation): void {
  for (let round = 0; round < MAX_ROUNDS && relievedBodies.count > 0; round++) {
    due.clear();
    while (relievedBodies.count > 0) due.push(relievedBodies.pop());
    due.sort(simulation.isBodyOlder);
    for (let i = 0; i < due.count; i++)
      if (i === 0 || due.items[i] !== due.items[i - 1]) relieve(simulation, due.items[i]);
  }
  relievedBodies.clear();
}

function relieve(simulation: Simulation, body: number): void {
  const { bodies, contactEdges } = simulation;
  // What a joint bears is not known here.
  if (!simulation.isDynamic(body) || bodies.float(body, BodyRecord.jointCount) > 0) return;
  const { items, count } = listManifolds(simulation, body, listed);
  getAppliedForce(simulation, body, net);
  for (let i = 0; i < count; i++) net.add(net, getForce(simulation, items[i], body));
  const excess = net.multiply(net, bodies.vector(body, BodyRecord.inverseMass, force)).length();
  if (!(excess > LEAST_RELIEF)) return;

  net.normalize(net);
  let pushing = 0;
  for (let i = 0; i < count; i++) pushing += Math.max(0, getForce(simulation, items[i], body).dot(net));
  const kept = Math.max(0, 1 - (excess * bodies.double(body, BodyRecord.mass)) / pushing);
  for (let i = 0; i < count; i++) {
    if (!(getForce(simulation, items[i], body).dot(net) > 0)) continue;
    scaleForces(simulation, items[i], kept);
    relievedBodies.push(contactEdges.across(endOf(simulation, items[i], body)));
  }
}

/** The force of a manifold on one of its bodies. */
function getForce(simulation: Simulation, manifold: number, body: number): Vec3 {
  const end = endOf(simulation, manifold, body);
  simulation.manifolds.vector(manifold, ManifoldRecord.frictionForce, friction);
  getPush(simulation, manifold, end, force).scale(force, getNormalForce(simulation, manifold));
  return force.addScaled(force, friction, end & 1 ? 1 : -1);
}
