/** A constraint's life, as far as islands, colours and collision filters go. Joints keep the rest in the same slot. */

import { IntList } from '../math/int-list';
import { SymmetricMatrix } from '../math/symmetric-matrix';
import { edgeOf } from '../memory/edges';
import { NONE } from '../memory/record';
import { BodyFlag, BodyRecord } from './bodies/body-record';
import { refilterCollider } from './bodies/colliders';
import { getInertia } from './bodies/mass';
import { updateResponse } from './bodies/response';
import { ConstraintRecord, Solving } from './constraint-record';
import { takeId } from './ids';
import { linkIslands, loosenIsland } from './islands/islands';
import { fileConstraint, wakeBody } from './islands/wake';
import type { Simulation } from './simulation';
import { claimColor, NO_COLOR, releaseColor } from './solver/colors';
import { scaleForces } from './statics/contact-forces';
import { WorldRecord } from './world-record';

const inertia = new SymmetricMatrix();

/** Makes a constraint between two bodies, either of which may be slot 0, the world. It starts switched off. */
export function createConstraint(simulation: Simulation, a: number, b: number, chosenId?: number): number {
  const { constraints } = simulation;
  const id = takeId(simulation, chosenId);
  if (chosenId !== undefined && (hasLaterConstraint(simulation, a, id) || hasLaterConstraint(simulation, b, id)))
    simulation.world.setInt(0, WorldRecord.hasStrayColors, 1);
  const constraint = constraints.allocate();
  constraints.setInt(constraint, ConstraintRecord.id, id);
  constraints.setInt(constraint, ConstraintRecord.color, NO_COLOR);
  simulation.constraintEdges.connect(constraint, a, b);
  return constraint;
}

function hasLaterConstraint(simulation: Simulation, body: number, id: number): boolean {
  const { constraints, constraintEdges: edges } = simulation;
  for (let end = edges.first(body); end !== NONE && simulation.isDynamic(body); end = edges.next(end)) {
    if (constraints.int(edgeOf(end), ConstraintRecord.id) > id) return true;
  }
  return false;
}

/** Colours go to the first comer, so constraints that came out of turn are given those that the order of id gives. */
export function recolorConstraints(simulation: Simulation): void {
  const { world, constraints, constraintEdges: edges } = simulation;
  if (!world.int(0, WorldRecord.hasStrayColors)) return;
  world.setInt(0, WorldRecord.hasStrayColors, 0);
  const active = new IntList();
  for (let each = constraints.after(NONE); each !== NONE; each = constraints.after(each)) {
    if (!constraints.int(each, ConstraintRecord.isActive)) continue;
    releaseColor(simulation, edges.nodeA(each), edges.nodeB(each), constraints.int(each, ConstraintRecord.color));
    active.push(each);
  }
  for (const each of active.sort(simulation.isConstraintOlder).items.slice(0, active.count)) {
    constraints.setInt(each, ConstraintRecord.color, claimColor(simulation, edges.nodeA(each), edges.nodeB(each)));
  }
}

export function destroyConstraint(simulation: Simulation, constraint: number): void {
  enableConstraint(simulation, constraint, false);
  simulation.constraintEdges.disconnect(constraint);
  simulation.constraints.free(constraint);
}

/** Makes a constraint an edge between two other bodies. */
export function moveConstraint(simulation: Simulation, constraint: number, a: number, b: number): void {
  const { constraints, constraintEdges } = simulation;
  if (constraintEdges.nodeA(constraint) === a && constraintEdges.nodeB(constraint) === b) return;
  const isEnabled = constraints.int(constraint, ConstraintRecord.isEnabled) !== 0;
  enableConstraint(simulation, constraint, false);
  constraintEdges.disconnect(constraint);
  constraintEdges.connect(constraint, a, b);
  enableConstraint(simulation, constraint, isEnabled);
}

/** Switches a constraint on or off. */
export function enableConstraint(simulation: Simulation, constraint: number, isEnabled: boolean): void {
  const { constraints } = simulation;
  if (constraints.int(constraint, ConstraintRecord.isEnabled) === +isEnabled) return;
  constraints.setInt(constraint, ConstraintRecord.isEnabled, +isEnabled);
  (isEnabled ? activateConstraint : deactivateConstraint)(simulation, constraint);
  if (!constraints.int(constraint, ConstraintRecord.allowsCollision)) refilterBodies(simulation, constraint);
}

/** Says whether a constraint's bodies may collide while it is on. */
export function allowCollision(simulation: Simulation, constraint: number, allowsCollision: boolean): void {
  const { constraints } = simulation;
  if (constraints.int(constraint, ConstraintRecord.allowsCollision) === +allowsCollision) return;
  constraints.setInt(constraint, ConstraintRecord.allowsCollision, +allowsCollision);
  if (constraints.int(constraint, ConstraintRecord.isEnabled)) refilterBodies(simulation, constraint);
}

function refilterBodies(simulation: Simulation, constraint: number): void {
  const a = simulation.constraintEdges.nodeA(constraint);
  const b = simulation.constraintEdges.nodeB(constraint);
  if (a === NONE || b === NONE) return;
  // Either body's colliders find the pairs. Scenery may have a great many.
  const body = simulation.isDynamic(a) ? a : b;
  for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
    refilterCollider(simulation, each);
  }
}

/** Hands a constraint to the solver, if it is switched on, both its bodies are enabled and one of them is dynamic. */
export function activateConstraint(simulation: Simulation, constraint: number): void {
  const { constraints, constraintEdges } = simulation;
  const a = constraintEdges.nodeA(constraint);
  const b = constraintEdges.nodeB(constraint);
  const isReady = simulation.hasFlag(a, BodyFlag.Enabled) && simulation.hasFlag(b, BodyFlag.Enabled);
  if (!isReady || !(simulation.isDynamic(a) || simulation.isDynamic(b))) return;
  if (
    !constraints.int(constraint, ConstraintRecord.isEnabled) ||
    constraints.int(constraint, ConstraintRecord.isActive)
  )
    return;
  wakeBody(simulation, a);
  wakeBody(simulation, b);
  attachConstraint(simulation, constraint);
}

/** The bookkeeping of that. Its dynamic bodies must be both awake or both asleep. */
export function attachConstraint(simulation: Simulation, constraint: number): void {
  const { constraints, constraintEdges } = simulation;
  const a = constraintEdges.nodeA(constraint);
  const b = constraintEdges.nodeB(constraint);
  linkIslands(simulation, a, b);
  constraints.setInt(constraint, ConstraintRecord.isActive, 1);
  constraints.setInt(constraint, ConstraintRecord.color, claimColor(simulation, a, b));
  fileConstraint(simulation, constraint);
  countJoints(simulation, a, b, 1);
  countJoints(simulation, b, a, 1);
}

export function deactivateConstraint(simulation: Simulation, constraint: number): void {
  const { constraints, constraintEdges } = simulation;
  if (!constraints.int(constraint, ConstraintRecord.isActive)) return;
  const a = constraintEdges.nodeA(constraint);
  const b = constraintEdges.nodeB(constraint);
  wakeBody(simulation, a);
  wakeBody(simulation, b);
  detachConstraint(simulation, constraint);
  if (constraints.int(constraint, ConstraintRecord.solving) === Solving.Iterated) return;
  forgetContactForces(simulation, a);
  forgetContactForces(simulation, b);
}

/** Undoes `attachConstraint`. */
export function detachConstraint(simulation: Simulation, constraint: number): void {
  const { constraints, constraintEdges } = simulation;
  const a = constraintEdges.nodeA(constraint);
  const b = constraintEdges.nodeB(constraint);
  if (simulation.isDynamic(a) && simulation.isDynamic(b)) loosenIsland(simulation, a);
  releaseColor(simulation, a, b, constraints.int(constraint, ConstraintRecord.color));
  constraints.setInt(constraint, ConstraintRecord.isActive, 0);
  constraints.setInt(constraint, ConstraintRecord.color, NO_COLOR);
  simulation.awakeConstraints.delete(constraint);
  countJoints(simulation, a, b, -1);
  countJoints(simulation, b, a, -1);
}

/** A link's contacts may have strained against its joint far harder than iteration could take back in a step. */
function forgetContactForces(simulation: Simulation, body: number): void {
  const { contactEdges } = simulation;
  if (!simulation.isDynamic(body)) return;
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each))
      scaleForces(simulation, each, 0);
  }
}

function countJoints(simulation: Simulation, body: number, other: number, change: number): void {
  if (body === NONE) return;
  const { bodies } = simulation;
  const before = bodies.float(body, BodyRecord.jointCount);
  bodies.setFloat(body, BodyRecord.jointCount, before + change);
  if (!simulation.isDynamic(other)) bodies.f32[body * BodyRecord.size + BodyRecord.anchorCount] += change;
  for (const system of simulation.systems) system.reviseAssembly?.(body);
  // The least moment of inertia depends on whether a body has any joint.
  if (before * (before + change) === 0 && simulation.isDynamic(body)) {
    updateResponse(simulation, body, getInertia(simulation, body, inertia));
  }
}
