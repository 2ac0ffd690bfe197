/** Moving bodies, and all that hangs on them, into and out of the sets that a step loops over. */

import { ProxyRecord } from '../../collision/broadphase/proxy';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyFlag, BodyRecord } from '../bodies/body-record';
import { forgetMotion } from '../bodies/poses';
import { ConstraintRecord } from '../constraint-record';
import { ContactFlag, ContactRecord, ManifoldRecord, OUTDATED } from '../contacts/contact-record';
import { EventKind } from '../event-queue';
import type { Simulation } from '../simulation';
import { NO_COLOR } from '../solver/colors';
import { TRASH_MOTION } from '../solver/solver-memory';
import { disturbBy } from '../stiffness/watch';
import { WorldRecord } from '../world-record';
import { firstInIsland, islandOf, nextInIsland } from './islands';
import { forgetStay } from './staying';
import { forgetTrend } from './trend';

const velocity = new Vec3();

/** Wakes a body's island, and restarts the body's wait for sleep. It does nothing to a static or disabled body. */
export function wakeBody(simulation: Simulation, body: number): void {
  if (islandOf(simulation, body) !== NONE) disturbBy(simulation, body);
  wakeNeighbour(simulation, body);
}

/** The same, for a body whose neighbour has changed. A load that it lost with that is noted by statics/unloading.ts. */
export function wakeNeighbour(simulation: Simulation, body: number): void {
  if (islandOf(simulation, body) === NONE || simulation.isHeld(body)) return;
  forgetStay(simulation, body);
  keepAwake(simulation, body);
}

function keepAwake(simulation: Simulation, body: number): void {
  const island = islandOf(simulation, body);
  if (island === NONE || simulation.isHeld(body)) return;
  simulation.bodies.setFloat(body, BodyRecord.sleepTime, 0);
  if (simulation.isAwake(body)) return;
  for (let each = firstInIsland(simulation, island); each !== NONE; each = nextInIsland(simulation, each)) {
    setAwake(simulation, each, true);
    if (simulation.isDynamic(each)) simulation.events.add(EventKind.Wake, simulation.bodyHandles[each]);
  }
}

export function wakeEverything(simulation: Simulation): void {
  const { activeBodies } = simulation;
  for (let i = 0; i < activeBodies.count; i++) wakeBody(simulation, activeBodies.i32[i]);
}

/** A kinematic body that moves keeps awake whatever touches it or hangs from it, however slowly it goes. */
export function wakeByKinematicBodies(simulation: Simulation): void {
  const { bodies, awakeBodies, contactEdges, constraints, constraintEdges } = simulation;
  if (!simulation.world.int(0, WorldRecord.canSleep) && awakeBodies.count === simulation.activeBodies.count) return;
  for (let i = 0; i < awakeBodies.count; i++) {
    const body = awakeBodies.i32[i];
    if (simulation.isDynamic(body)) continue;
    const speed = bodies.vector(body, BodyRecord.linearVelocity, velocity).lengthSquared();
    if (speed + bodies.vector(body, BodyRecord.angularVelocity, velocity).lengthSquared() === 0) continue;
    for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
      if (simulation.firstManifold(edgeOf(end)) !== NONE) keepAwake(simulation, contactEdges.across(end));
    }
    for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
      if (constraints.int(edgeOf(end), ConstraintRecord.isActive)) keepAwake(simulation, constraintEdges.across(end));
    }
  }
}

/** For one body. The caller must do the same to the rest of its island. */
export function setAwake(simulation: Simulation, body: number, isAwake: boolean): void {
  const { bodies, contactEdges, constraintEdges } = simulation;
  const { proxies } = simulation.broadphase;
  bodies.setBits(body, BodyRecord.flags, BodyFlag.Awake, isAwake);
  bodies.setFloat(body, BodyRecord.sleepTime, 0);
  simulation.awakeBodies.setMember(body, isAwake);
  if (isAwake) disturbBy(simulation, body);
  if (!isAwake) {
    bodies.setInt(body, BodyRecord.motion, NONE);
    bodies.setInt(body, BodyRecord.motion + 1, TRASH_MOTION);
    bodies.setFloat(body, BodyRecord.travel, 0);
    forgetMotion(simulation, body);
    forgetTrend(simulation, body);
  }
  for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
    if (each < proxies.count && proxies.int(each, ProxyRecord.tree) !== 0)
      simulation.awakeColliders.setMember(each, isAwake);
  }
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    fileContact(simulation, edgeOf(end));
  }
  for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
    fileConstraint(simulation, edgeOf(end));
  }
}

/** Puts a contact and its manifolds into just those sets that their state calls for. */
export function fileContact(simulation: Simulation, contact: number): void {
  const { contacts, contactEdges, manifolds } = simulation;
  const flags = contacts.int(contact, ContactRecord.flags);
  const first = simulation.firstManifold(contact);
  const isAwakeB = simulation.isAwake(contactEdges.nodeB(contact));
  const isAwake = isAwakeB || simulation.isAwake(contactEdges.nodeA(contact));
  const isNear = first !== NONE && (flags & ContactFlag.Solid ? isAwakeB : isAwake);
  simulation.awakeContacts.setMember(contact, isAwake || contacts.float(contact, ContactRecord.tolerance) === OUTDATED);
  simulation.nearContacts.setMember(contact, isNear && (flags & ContactFlag.Touching) === 0);
  simulation.modifiableContacts.setMember(contact, isNear && (flags & ContactFlag.Modifiable) !== 0);
  for (let manifold = first; manifold !== NONE; manifold = simulation.nextManifold(manifold)) {
    simulation.awakeManifolds.setMember(
      manifold,
      isAwakeB && manifolds.int(manifold, ManifoldRecord.color) !== NO_COLOR,
    );
  }
}

export function fileConstraint(simulation: Simulation, constraint: number): void {
  const a = simulation.constraintEdges.nodeA(constraint);
  const dynamic = simulation.isDynamic(a) ? a : simulation.constraintEdges.nodeB(constraint);
  const isActive = simulation.constraints.int(constraint, ConstraintRecord.isActive) !== 0;
  simulation.awakeConstraints.setMember(constraint, isActive && simulation.isAwake(dynamic));
}
