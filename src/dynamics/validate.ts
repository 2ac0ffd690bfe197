/** Audits every structure of a simulation against the others. Tests call it between steps; the engine does not. */

import { validateBroadphase } from '../collision/broadphase/validate';
import { Bounds } from '../math/bounds';
import { Pose } from '../math/pose';
import { Vec3 } from '../math/vec3';
import { type Edges, edgeOf } from '../memory/edges';
import { NONE } from '../memory/record';
import { SlotSet } from '../memory/slot-set';
import type { Table } from '../memory/table';
import { BodyFlag, BodyRecord, BodyType } from './bodies/body-record';
import { ColliderFlag, ColliderRecord } from './bodies/collider-record';
import { isInPlay } from './bodies/colliders';
import { getColliderPose } from './bodies/poses';
import { ConstraintRecord } from './constraint-record';
import { ContactFlag, ContactRecord, ManifoldRecord, OUTDATED } from './contacts/contact-record';
import { canTouch } from './contacts/filter';
import { IslandRecord } from './islands/island-record';
import { firstInIsland, islandOf, nextInIsland } from './islands/islands';
import type { Simulation } from './simulation';
import { NO_COLOR, OVERFLOW_COLOR } from './solver/colors';

/** A few units in the last place of single precision. */
const FLOAT_ROUNDING = 1e-6;

function check(isTrue: boolean, fault: string, slot: number): void {
  if (!isTrue) throw new Error(`Broken simulation: ${fault} (slot ${slot})`);
}

/** The slots in use. It also checks that the free ones are zeroed. */
function liveSlots(table: Table): number[] {
  const live = [];
  for (let slot = 1; slot < table.count; slot++) {
    if (table.after(slot - 1) === slot) live.push(slot);
    else
      for (let field = 0; field < table.stride; field++)
        check(table.int(slot, field) === 0, `a free ${table.name} is in use`, slot);
  }
  check(live.length === table.liveCount, `the ${table.name} slots are miscounted`, 0);
  return live;
}

function validateEdges(edges: Edges, live: number[], nodes: number[]): void {
  const isLive = new Set(live);
  let ends = 0;
  for (const node of [NONE, ...nodes]) {
    for (let end = edges.first(node); end !== NONE; end = edges.next(end)) {
      check(isLive.has(edgeOf(end)) && edges.across(end ^ 1) === node, 'an edge is in the wrong list', edgeOf(end));
      check(++ends <= 2 * live.length, 'a list of edges runs in a circle', node);
    }
  }
  check(ends === 2 * live.length, 'an edge is missing from a list', 0);
}

function validateBody(simulation: Simulation, body: number): void {
  const { bodies } = simulation;
  const isActive = simulation.hasFlag(body, BodyFlag.Enabled) && simulation.typeOf(body) !== BodyType.Static;
  check(simulation.bodyHandles[body] !== undefined, 'a body has no handle', body);
  check(simulation.activeBodies.has(body) === isActive, 'a body is misfiled as active', body);
  check((islandOf(simulation, body) !== NONE) === isActive, 'only active bodies have islands', body);
  check(simulation.awakeBodies.has(body) === simulation.isAwake(body), 'a body is misfiled as awake', body);
  check(bodies.int(body, BodyRecord.isolatedType) === 0, 'a body is still isolated', body);
  check(isActive || !simulation.isAwake(body), 'an inactive body is awake', body);
  const vector = new Vec3();
  let sum = bodies.position(body, BodyRecord.center, vector).lengthSquared();
  for (const field of [BodyRecord.rotation, BodyRecord.linearVelocity, BodyRecord.angularVelocity]) {
    sum += bodies.vector(body, field, vector).lengthSquared();
  }
  check(sum < Infinity, 'a body is not finite', body);
}

function validateCollider(simulation: Simulation, collider: number): void {
  const { colliders, broadphase } = simulation;
  const body = simulation.bodyOf(collider);
  let each = simulation.firstCollider(body);
  while (each !== NONE && each !== collider) each = simulation.nextCollider(each);
  check(each === collider, "a collider is missing from its body's list", collider);
  const isOn =
    colliders.hasBits(collider, ColliderRecord.flags, ColliderFlag.Enabled) &&
    simulation.hasFlag(body, BodyFlag.Enabled);
  const isTrigger = colliders.hasBits(collider, ColliderRecord.flags, ColliderFlag.Trigger);
  check(isInPlay(simulation, collider) === isOn, 'only enabled colliders have proxies', collider);
  check(simulation.triggers.has(collider) === (isOn && isTrigger), 'a trigger is misfiled', collider);
  check(
    simulation.awakeColliders.has(collider) === (isOn && simulation.isAwake(body)),
    'a collider is misfiled',
    collider,
  );
  if (!isOn) return;
  const fat = new Bounds();
  broadphase.getBounds(collider, fat);
  const tight = simulation.shapes[collider].getBounds(getColliderPose(simulation, collider, new Pose()), new Bounds());
  // The bounds are refitted in single precision, from the centre of mass.
  const rounding = FLOAT_ROUNDING * simulation.bodies.float(body, BodyRecord.reach);
  check(
    fat.inflate(simulation.contactOffset + rounding).contains(tight),
    'a collider has left its fat bounds',
    collider,
  );
}

function validateIsland(simulation: Simulation, island: number): void {
  const first = firstInIsland(simulation, island);
  let count = 0;
  for (let body = first; body !== NONE; body = nextInIsland(simulation, body), count++) {
    check(islandOf(simulation, body) === island, 'a body is in the wrong island', body);
    check(simulation.isAwake(body) === simulation.isAwake(first), 'an island is half asleep', island);
  }
  check(
    count > 0 && count === simulation.islands.int(island, IslandRecord.bodyCount),
    'an island is miscounted',
    island,
  );
}

/** Notes a constraint's colour against its dynamic bodies, which must share an island. */
function claim(simulation: Simulation, colors: Map<number, number>, ends: number[], color: number): void {
  const dynamic = ends.filter((body) => simulation.isDynamic(body));
  for (const body of dynamic) {
    check(islandOf(simulation, body) === islandOf(simulation, dynamic[0]), 'a constraint spans two islands', body);
    if (color === OVERFLOW_COLOR) continue;
    check(((colors.get(body) ?? 0) & (1 << color)) === 0, 'two constraints of a body share a colour', body);
    colors.set(body, (colors.get(body) ?? 0) | (1 << color));
  }
}

/** Returns how many manifolds the contact has. */
function validateContact(simulation: Simulation, contact: number, colors: Map<number, number>): number {
  const { contacts, manifolds, contactEdges } = simulation;
  const [a, b] = [0, 1].map((side) => contacts.int(contact, ContactRecord.colliders + side));
  const ends = [contactEdges.nodeA(contact), contactEdges.nodeB(contact)];
  check(
    isInPlay(simulation, a) && isInPlay(simulation, b) && canTouch(simulation, a, b),
    'a contact is not allowed',
    contact,
  );
  check(
    ends[0] === simulation.bodyOf(a) && ends[1] === simulation.bodyOf(b),
    'a contact has the wrong bodies',
    contact,
  );
  check(simulation.broadphase.pairs.has(a, b), 'a contact is missing from the pair set', contact);
  const isDue =
    ends.some((body) => simulation.isAwake(body)) || contacts.float(contact, ContactRecord.tolerance) === OUTDATED;
  check(!isDue || simulation.awakeContacts.has(contact), 'a contact is misfiled', contact);
  const isSolid = contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Solid);
  let count = 0;
  for (let each = simulation.firstManifold(contact); each !== NONE; each = simulation.nextManifold(each), count++) {
    const color = manifolds.int(each, ManifoldRecord.color);
    check(manifolds.int(each, ManifoldRecord.contact) === contact, 'a manifold is in the wrong list', each);
    check((color !== NO_COLOR) === isSolid, 'only solid manifolds have colours', each);
    check(
      simulation.awakeManifolds.has(each) === (isSolid && simulation.isAwake(ends[1])),
      'a manifold is misfiled',
      each,
    );
    if (isSolid) claim(simulation, colors, ends, color);
  }
  check(
    count > 0 ||
      !contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Touching) ||
      contacts.float(contact, ContactRecord.tolerance) === OUTDATED,
    'a touch has no points',
    contact,
  );
  return count;
}

/** Throws if any invariant is broken. */
export function validateSimulation(simulation: Simulation): void {
  const { constraints, constraintEdges } = simulation;
  validateBroadphase(simulation.broadphase);
  for (const set of simulation.memory.regions) {
    if (set instanceof SlotSet)
      for (let i = 0; i < set.count; i++) check(set.has(set.i32[i]), `${set.name} has a stray`, set.i32[i]);
  }
  const [bodies, colliders, contacts, joints] = [
    simulation.bodies,
    simulation.colliders,
    simulation.contacts,
    constraints,
  ].map(liveSlots);
  for (const body of bodies) validateBody(simulation, body);
  for (const collider of colliders) validateCollider(simulation, collider);
  for (const island of liveSlots(simulation.islands)) validateIsland(simulation, island);
  validateEdges(simulation.contactEdges, contacts, bodies);
  validateEdges(constraintEdges, joints, bodies);
  validateEdges(simulation.overlapEdges, liveSlots(simulation.overlaps), colliders);

  const colors = new Map<number, number>();
  const manifoldCount = contacts.reduce((sum, contact) => sum + validateContact(simulation, contact, colors), 0);
  check(manifoldCount === liveSlots(simulation.manifolds).length, 'a manifold belongs to no contact', 0);
  for (const joint of joints.filter((each) => constraints.int(each, ConstraintRecord.isActive))) {
    const ends = [constraintEdges.nodeA(joint), constraintEdges.nodeB(joint)];
    claim(simulation, colors, ends, constraints.int(joint, ConstraintRecord.color));
  }
  for (const body of bodies) {
    check(
      simulation.bodies.int(body, BodyRecord.colors) === (colors.get(body) ?? 0),
      "a body's colours are stale",
      body,
    );
  }
  for (const system of simulation.systems) system.validate?.();
}
