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
import { Load, ManifoldRecord, STEADY_SHARE } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import { WorldRecord } from '../world-record';
import { endOf, getAppliedForce, getNormalForce, listManifolds, scaleForces } from './contact-forces';

/** m/s². A stale force that would accelerate a body by less than this is left to the solver. */
export const LEAST_RELIEF = 3;

/** A body whose forces are out of balance by more than this many times its relief was not at rest, and is left alone. */
const MAX_IMBALANCE = 1.5;

/** m/s². The greatest whole number up to which single precision holds them all. */
const MAX_RELIEF = 1 << 24;

/** How many contacts deep a relief is handed on. */
const MAX_ROUNDS = 256;

/** The bodies that have lost a load in this step. */
const relievedBodies = IntList.scratch();

const due = IntList.scratch();
const listed = IntList.scratch();
const net = new Vec3();
const force = new Vec3();
const friction = new Vec3();

/** Notes that a body has lost a force of so many newtons. Whole numbers add up to the same in any order. */
function addRelief(simulation: Simulation, body: number, force: number): boolean {
  const { bodies } = simulation;
  const relief = Math.ceil(force / bodies.double(body, BodyRecord.mass));
  if (!(relief > LEAST_RELIEF) || !simulation.isDynamic(body)) return false;
  bodies.setFloat(body, BodyRecord.relief, Math.min(bodies.float(body, BodyRecord.relief) + relief, MAX_RELIEF));
  return true;
}

/** The same, just before the solve. */
export function relieveBody(simulation: Simulation, body: number, force: number): void {
  if (addRelief(simulation, body, force)) relievedBodies.push(body);
}

/** Whether a manifold has borne its load for long enough to have learnt most of it. */
function isSteady({ manifolds: { f32 } }: Simulation, manifold: number): boolean {
  const at = manifold * ManifoldRecord.size + ManifoldRecord.loads;
  return f32[at + Load.Preload] > STEADY_SHARE * f32[at + Load.Last];
}

/** Notes that a manifold's force is about to go. Its bodies see to that before the next solve. */
export function dropLoad(simulation: Simulation, manifold: number): void {
  if (!isSteady(simulation, manifold)) return;
  const contact = simulation.manifolds.int(manifold, ManifoldRecord.contact);
  const lost = getNormalForce(simulation, manifold);
  simulation.world.setInt(0, WorldRecord.hasRelief, 1);
  addRelief(simulation, simulation.contactEdges.nodeA(contact), lost);
  addRelief(simulation, simulation.contactEdges.nodeB(contact), lost);
}

/** For a loaded manifold whose bodies are flying apart. */
export function releaseManifold(simulation: Simulation, manifold: number): void {
  const contact = simulation.manifolds.int(manifold, ManifoldRecord.contact);
  const lost = getNormalForce(simulation, manifold);
  scaleForces(simulation, manifold, 0);
  relieveBody(simulation, simulation.contactEdges.nodeA(contact), lost);
  relieveBody(simulation, simulation.contactEdges.nodeB(contact), lost);
}

export function handOnRelief(simulation: Simulation): void {
  const { world, bodies, awakeBodies } = simulation;
  const count = world.int(0, WorldRecord.hasRelief) ? awakeBodies.count : 0;
  for (let i = 0; i < count; i++) {
    if (bodies.float(awakeBodies.i32[i], BodyRecord.relief) > 0) relievedBodies.push(awakeBodies.i32[i]);
  }
  world.setInt(0, WorldRecord.hasRelief, 0);
  for (let round = 0; round < MAX_ROUNDS && relievedBodies.count > 0; round++) {
    due.clear();
    while (relievedBodies.count > 0) due.push(relievedBodies.pop());
    due.sort(simulation.isBodyOlder);
    for (let i = 0; i < due.count; i++)
      if (i === 0 || due.items[i] !== due.items[i - 1]) relieve(simulation, due.items[i]);
  }
  while (relievedBodies.count > 0) simulation.bodies.setFloat(relievedBodies.pop(), BodyRecord.relief, 0);
}

function relieve(simulation: Simulation, body: number): void {
  const { bodies, contactEdges } = simulation;
  const relief = bodies.float(body, BodyRecord.relief);
  bodies.setFloat(body, BodyRecord.relief, 0);
  // What a joint bears is not known here.
  if (bodies.float(body, BodyRecord.jointCount) > 0) return;
  const { items, count } = listManifolds(simulation, body, listed);
  getAppliedForce(simulation, body, net);
  for (let i = 0; i < count; i++) net.add(net, getForce(simulation, items[i], body));
  const excess = net.multiply(net, bodies.vector(body, BodyRecord.inverseMass, force)).length();
  if (!(excess > LEAST_RELIEF && excess < MAX_IMBALANCE * relief + LEAST_RELIEF)) return;

  net.normalize(net);
  let pushing = 0;
  for (let i = 0; i < count; i++) pushing += Math.max(0, getForce(simulation, items[i], body).dot(net));
  const kept = Math.max(0, 1 - (Math.min(excess, relief) * bodies.double(body, BodyRecord.mass)) / pushing);
  for (let i = 0; i < count; i++) {
    const push = getForce(simulation, items[i], body).dot(net);
    if (!(push > 0)) continue;
    // No more is handed on than was lost, or it would grow as it spread through a heap.
    relieveBody(simulation, contactEdges.across(endOf(simulation, items[i], body)), (1 - kept) * push);
    scaleForces(simulation, items[i], kept);
  }
}

/** The force of a manifold on one of its bodies. */
function getForce(simulation: Simulation, manifold: number, body: number): Vec3 {
  const end = endOf(simulation, manifold, body);
  simulation.manifolds.vector(manifold, ManifoldRecord.frictionForce, friction);
  getPush(simulation, manifold, end, force).scale(force, getNormalForce(simulation, manifold));
  return force.addScaled(force, friction, end & 1 ? 1 : -1);
}
