/** A body's life: making, enabling, moving and removing it, and keeping all that hangs on it in step. */

import { IntList } from '../../math/int-list';
import type { Pose } from '../../math/pose';
import { Vec3, ZERO } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { ConstraintRecord } from '../constraint-record';
import { activateConstraint, deactivateConstraint } from '../constraints';
import { outdateContact } from '../contacts/contacts';
import { forgetIgnoredPairs } from '../contacts/filter';
import { takeId } from '../ids';
import { joinNewIsland, leaveIsland } from '../islands/islands';
import { setAwake, wakeBody, wakeNeighbour } from '../islands/wake';
import type { Simulation } from '../simulation';
import { TRASH_MOTION } from '../solver/solver-memory';
import { BodyFlag, BodyRecord, BodyType } from './body-record';
import {
  activateCollider,
  deactivateCollider,
  destroyCollider,
  refilterCollider,
  relocateCollider,
  uprootCollider,
} from './colliders';
import { setAngularVelocity, setLinearVelocity } from './forces';
import { updateMass } from './mass';
import { dropPendingInput } from './pending-input';
import { writeBodyPose } from './poses';

const velocity = new Vec3();
const joined = IntList.scratch();

const listJoined = (_: Simulation, constraint: number) => joined.push(constraint);

/** Makes a disabled body, of zeros or a copy of `blank`. Fill it in, give it colliders, `updateMass`, then `activateBody`. */
export function createBody(simulation: Simulation, blank?: Int32Array, chosenId?: number): number {
  const { bodies } = simulation;
  const id = takeId(simulation, chosenId);
  const body = blank ? bodies.allocateFrom(blank) : bodies.allocate();
  simulation.history.extendTo(body);
  bodies.setInt(body, BodyRecord.id, id);
  bodies.setInt(body, BodyRecord.motion + 1, TRASH_MOTION);
  return body;
}

export function destroyBody(simulation: Simulation, body: number): void {
  for (const system of simulation.systems) system.removeBody?.(body);
  deactivateBody(simulation, body);
  while (simulation.firstCollider(body) !== NONE) destroyCollider(simulation, simulation.firstCollider(body));
  if (simulation.hasFlag(body, BodyFlag.IsIgnoring)) {
    forgetIgnoredPairs(simulation, simulation.bodies.int(body, BodyRecord.id));
  }
  simulation.movedBodies.delete(body);
  simulation.teleportedBodies.delete(body);
  simulation.history.zero(body);
  simulation.bodies.free(body);
}

function forEachCollider(
  simulation: Simulation,
  body: number,
  visit: (simulation: Simulation, collider: number) => void,
): void {
  for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
    visit(simulation, each);
  }
}

function forEachConstraint(simulation: Simulation, body: number, visit: typeof activateConstraint): void {
  const { constraintEdges: edges } = simulation;
  for (let end = edges.first(body); end !== NONE; end = edges.next(end)) visit(simulation, edgeOf(end));
}

/** Enables a body. Unless it is static, it starts awake. */
export function activateBody(simulation: Simulation, body: number): void {
  if (simulation.hasFlag(body, BodyFlag.Enabled)) return;
  simulation.bodies.setBits(body, BodyRecord.flags, BodyFlag.Enabled, true);
  if (simulation.typeOf(body) !== BodyType.Static) {
    joinNewIsland(simulation, body);
    simulation.activeBodies.add(body);
    setAwake(simulation, body, true);
  }
  forEachCollider(simulation, body, activateCollider);
  if (simulation.constraintEdges.first(body) !== NONE) activateConstraints(simulation, body);
}

/** Colours go to the first comer, so the order must not be that of the body's list. */
function activateConstraints(simulation: Simulation, body: number): void {
  forEachConstraint(simulation, body, listJoined);
  const { constraints } = simulation;
  if (joined.count > 1)
    joined.sort((a, b) => constraints.int(a, ConstraintRecord.id) < constraints.int(b, ConstraintRecord.id));
  for (let i = 0; i < joined.count; i++) activateConstraint(simulation, joined.items[i]);
  joined.clear();
}

/** Disables a body. It keeps its pose and its velocity. */
export function deactivateBody(simulation: Simulation, body: number): void {
  if (!simulation.hasFlag(body, BodyFlag.Enabled)) return;
  wakeNeighbour(simulation, body);
  forEachConstraint(simulation, body, deactivateConstraint);
  forEachCollider(simulation, body, deactivateCollider);
  dropPendingInput(simulation, body);
  if (simulation.typeOf(body) !== BodyType.Static) {
    setAwake(simulation, body, false);
    simulation.activeBodies.delete(body);
    leaveIsland(simulation, body);
  }
  simulation.bodies.setBits(body, BodyRecord.flags, BodyFlag.Enabled, false);
}

/** Sets the type of a disabled body. Only a dynamic one keeps its velocity: scenery that did would drift off for ever. */
export function setBodyType(simulation: Simulation, body: number, type: BodyType): void {
  const { bodies } = simulation;
  bodies.setInt(body, BodyRecord.type, type);
  if (type === BodyType.Dynamic) return;
  bodies.setVector(body, BodyRecord.linearVelocity, ZERO);
  bodies.setVector(body, BodyRecord.angularVelocity, ZERO);
}

/** Has all that the body touches or is joined to look at it again, awake. */
export function disturbBody(simulation: Simulation, body: number): void {
  const { contactEdges, constraintEdges } = simulation;
  wakeBody(simulation, body);
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    outdateContact(simulation, edgeOf(end));
  }
  for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
    wakeBody(simulation, constraintEdges.across(end));
  }
}

/** After a change to the body's mass settings or its solid colliders. */
export function reweighBody(simulation: Simulation, body: number): void {
  updateMass(simulation, body);
  disturbBody(simulation, body);
  applyLocks(simulation, body);
}

/** A new lock takes effect at once, and a centre of mass that has shifted gains no speed along an old one. */
export function applyLocks(simulation: Simulation, body: number): void {
  const { bodies } = simulation;
  setLinearVelocity(simulation, body, bodies.vector(body, BodyRecord.linearVelocity, velocity));
  setAngularVelocity(simulation, body, bodies.vector(body, BodyRecord.angularVelocity, velocity));
}

/** After a change to what the body may collide with. */
export const refilterBody = (simulation: Simulation, body: number): void =>
  forEachCollider(simulation, body, refilterCollider);

/** Puts a body's origin at `pose` at once, with no velocity implied. Its history is the caller's business. */
export function teleportBody(simulation: Simulation, body: number, pose: Pose): void {
  uprootBody(simulation, body);
  writeBodyPose(simulation, body, pose);
  announceTeleport(simulation, body);
}

/** Before a body's pose is written outside a step. */
export const uprootBody = (simulation: Simulation, body: number): void =>
  forEachCollider(simulation, body, uprootCollider);

/** After a body's pose has been written outside a step. */
export function announceTeleport(simulation: Simulation, body: number): void {
  disturbBody(simulation, body);
  forEachCollider(simulation, body, relocateCollider);
  simulation.teleportedBodies.add(body);
}
