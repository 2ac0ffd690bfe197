/** Lays the groups out one after another in the solver's lists of bodies and of contact lanes. */

import { IntList } from '../../math/int-list';
import { LANES, NONE } from '../../memory/record';
import { BodyRecord, BodyType } from '../bodies/body-record';
import { ManifoldFlag, ManifoldRecord } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import { Bundler } from './bundler';
import type { ConstraintKind } from './constraint-kind';
import { fillLanes } from './fill-lanes';
import { type Group, groups } from './groups';
import { FIRST_MOTION, POINT_CLASS_COUNT, pointClassOf, TRASH_MOTION } from './solver-memory';

const bundler = new Bundler(POINT_CLASS_COUNT);
const gyroscopic = IntList.scratch();

/** The awake ones, as of the last layout. */
export const kinematicBodies = IntList.scratch();

/** All the room that the solve will need is made here. */
export function layOutGroups(simulation: Simulation): void {
  const { solver } = simulation;
  const { kinds } = solver;
  for (let i = 0; i < kinds.length; i++) kinds[i].deal?.();
  kinematicBodies.clear();
  solver.bodies.reset();
  solver.contactLanes.reset();
  for (let i = 0; i < groups.count; i++) {
    listBodies(simulation, groups.items[i], i > 0);
    bundleManifolds(simulation, groups.items[i]);
  }
  solver.bodies.padLanes();
  fitBundles(simulation);
  solver.reserve(groups.areCoupled);
  for (let i = 0; i < kinds.length; i++) kinds[i].layOut?.();
  for (let i = 0; i < groups.count; i++) noteKinds(kinds, groups.items[i]);
}

function noteKinds(kinds: readonly ConstraintKind[], group: Group): void {
  group.kinds = 0;
  group.turns = false;
  for (let i = 0; i < kinds.length; i++) {
    if (!kinds[i].isIn(group)) continue;
    group.kinds |= 1 << i;
    group.turns ||= kinds[i].turnsIn(group);
  }
}

/** Points each of the group's kinematic guests, or for the first group all its bodies, at the group's own motion for it. */
export function claimMotions(simulation: Simulation, first: number, end: number): void {
  const { bodies, solver } = simulation;
  for (let index = first; index < end; index++) {
    const body = solver.bodies.i32[index];
    if (body !== NONE) bodies.setInt(body, BodyRecord.motion, FIRST_MOTION + index);
  }
}

function listBody(simulation: Simulation, body: number): void {
  const motion = FIRST_MOTION + simulation.solver.bodies.push(body);
  simulation.bodies.setInt(body, BodyRecord.motion, motion);
  const isDynamic = simulation.isDynamic(body);
  simulation.bodies.setInt(body, BodyRecord.motion + 1, isDynamic ? motion : TRASH_MOTION);
  if (!isDynamic) kinematicBodies.push(body);
}

/** Lists a moving kinematic body that the group touches, unless it is listed already. */
function listGuest(simulation: Simulation, group: Group, body: number): void {
  if (simulation.typeOf(body) !== BodyType.Kinematic || !simulation.isAwake(body)) return;
  if (simulation.bodies.int(body, BodyRecord.motion) - FIRST_MOTION < group.firstGuest) listBody(simulation, body);
}

function listBodies(simulation: Simulation, group: Group, hasGuests: boolean): void {
  const { solver, manifolds, contactEdges, constraintEdges } = simulation;
  const listed = solver.bodies;
  group.firstBody = listed.count;
  // Bodies that feel gyroscopic torque go together, because one of them makes its whole bundle several times dearer.
  const { f32 } = simulation.bodies;
  const { items, count } = group.bodies;
  for (let i = 0; i < count; i++) {
    if (f32[items[i] * BodyRecord.size + BodyRecord.momentRoots] > 0) gyroscopic.push(items[i]);
    else listBody(simulation, items[i]);
  }
  for (let i = 0; i < gyroscopic.count; i++) listBody(simulation, gyroscopic.items[i]);
  gyroscopic.clear();
  while (listed.count % LANES !== 0) listed.push(NONE);
  group.firstGuest = listed.count;
  if (hasGuests) {
    for (let i = 0; i < group.manifolds.count; i++) {
      const contact = manifolds.int(group.manifolds.items[i], ManifoldRecord.contact);
      listGuest(simulation, group, contactEdges.nodeA(contact));
    }
    for (let i = 0; i < group.constraints.count; i++) {
      listGuest(simulation, group, constraintEdges.nodeA(group.constraints.items[i]));
      listGuest(simulation, group, constraintEdges.nodeB(group.constraints.items[i]));
    }
    for (let i = 0; i < group.visitors.count; i++) listGuest(simulation, group, group.visitors.items[i]);
    while (listed.count % LANES !== 0) listed.push(NONE);
  }
  group.endBody = listed.count;
}

function bundleManifolds(simulation: Simulation, group: Group): void {
  const { manifolds, solver, isManifoldBefore } = simulation;
  const { i32 } = manifolds;
  const { items, count } = group.manifolds;
  for (let i = 0; i < count; i++) {
    const at = items[i] * ManifoldRecord.size;
    if (i32[at + ManifoldRecord.flags] & ManifoldFlag.Skipped) continue;
    bundler.add(items[i], i32[at + ManifoldRecord.color], pointClassOf(i32[at + ManifoldRecord.pointCount]));
  }
  group.firstLane = solver.contactLanes.count;
  bundler.pack(solver.contactLanes, isManifoldBefore);
  fillLanes(simulation, group.firstLane, count);
  group.endLane = solver.contactLanes.count;
}

/**
 * Each manifold is promised one lane, but those of the overflow take a whole bundle. Where memory is short for that, the
 * last bundles are left unsolved.
 */
function fitBundles(simulation: Simulation): void {
  const { contactLanes, contactBundles } = simulation.solver;
  contactBundles.reserve(Math.min(contactLanes.count, simulation.manifolds.capacity));
  if (contactBundles.tryReserving(contactLanes.count)) return;
  contactLanes.count = contactBundles.capacity - (contactBundles.capacity % LANES);
  for (let i = 0; i < groups.count; i++)
    groups.items[i].endLane = Math.min(groups.items[i].endLane, contactLanes.count);
  simulation.passedLimit = 'memory';
}
