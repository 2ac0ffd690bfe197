/** A contact's life, from fat bounds that begin to overlap until they part. */

import { IntList } from '../../math/int-list';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { ColliderFlag, ColliderRecord } from '../bodies/collider-record';
import { EventKind } from '../event-queue';
import { loosenIsland } from '../islands/islands';
import { fileContact, wakeNeighbour } from '../islands/wake';
import type { Simulation } from '../simulation';
import { releaseColor } from '../solver/colors';
import { dropLoad } from '../statics/unloading';
import { disturb } from '../stiffness/watch';
import { ContactFlag, ContactRecord, type ManifoldFlag, ManifoldRecord, OUTDATED } from './contact-record';
import { limitPairs } from './crowds';
import { canTouch, isFree } from './filter';

const pairs = IntList.scratch();

/** Makes a contact for each new pair that the broadphase finds and the filters allow. */
export function findNewPairs(simulation: Simulation): void {
  simulation.broadphase.findNewPairs(pairs.clear());
  const { items, count } = pairs;
  pairs.clear();
  for (let i = 0; i < count; i += 2) {
    if (!canTouch(simulation, items[i], items[i + 1])) continue;
    pairs.push(items[i]);
    pairs.push(items[i + 1]);
  }
  limitPairs(simulation, pairs);
  for (let i = 0; i < pairs.count; i += 2) {
    const first = pairs.items[i];
    const second = pairs.items[i + 1];
    if (!simulation.contacts.hasRoom(1)) putOffPair(simulation, first, second);
    else if (suitsB(simulation, second, first)) createContact(simulation, first, second);
    else createContact(simulation, second, first);
  }
}

/** There is no memory for its contact, so the broadphase will offer it again. */
function putOffPair(simulation: Simulation, a: number, b: number): void {
  simulation.broadphase.touch(a);
  simulation.broadphase.touch(b);
  simulation.passedLimit = 'memory';
}

/** Whether `collider` makes a better B than `other`: dynamic first, then rounder, then smaller, then newer. */
export function suitsB(simulation: Simulation, collider: number, other: number): boolean {
  const { colliders } = simulation;
  const lead =
    +simulation.isDynamic(simulation.bodyOf(collider)) - +simulation.isDynamic(simulation.bodyOf(other)) ||
    colliders.int(other, ColliderRecord.rank) - colliders.int(collider, ColliderRecord.rank) ||
    colliders.float(other, ColliderRecord.coreReach) - colliders.float(collider, ColliderRecord.coreReach) ||
    colliders.int(collider, ColliderRecord.id) - colliders.int(other, ColliderRecord.id);
  return lead > 0;
}

/** The contact of two colliders, or `NONE`. `b` is the one that suits B. */
export function findContact(simulation: Simulation, a: number, b: number): number {
  const { contacts, contactEdges } = simulation;
  if (!simulation.broadphase.pairs.has(a, b)) return NONE;
  let end = contactEdges.first(simulation.bodyOf(b));
  for (; end !== NONE; end = contactEdges.next(end)) {
    const own = contacts.int(edgeOf(end), ContactRecord.colliders + (end & 1));
    if (own === b && contacts.int(edgeOf(end), ContactRecord.colliders + (~end & 1)) === a) break;
  }
  return edgeOf(end);
}

/** The same, but it is made if there is none and there is room. */
export function getContact(simulation: Simulation, a: number, b: number): number {
  const { contacts } = simulation;
  if (simulation.broadphase.pairs.has(a, b)) return findContact(simulation, a, b);
  return contacts.hasRoom(1) && contacts.liveCount < simulation.maxContacts ? createContact(simulation, a, b) : NONE;
}

function createContact(simulation: Simulation, a: number, b: number): number {
  const { contacts, colliders } = simulation;
  simulation.isolation?.freeze(simulation.bodyOf(a));
  simulation.isolation?.freeze(simulation.bodyOf(b));
  const contact = contacts.allocate();
  contacts.setInt(contact, ContactRecord.colliders, a);
  contacts.setInt(contact, ContactRecord.colliders + 1, b);
  contacts.setInt(contact, ContactRecord.colliderIds, colliders.int(a, ColliderRecord.id));
  contacts.setInt(contact, ContactRecord.colliderIds + 1, colliders.int(b, ColliderRecord.id));
  connectBodies(simulation, contact, simulation.bodyOf(a), simulation.bodyOf(b));
  simulation.members.addContact(contact, a, b);
  simulation.broadphase.pairs.add(a, b);
  configureContact(simulation, contact);
  simulation.awakeContacts.add(contact);
  return contact;
}

/** A body's contacts with scenery come first in its list, so a walk over those ends at the first dynamic body. */
export function connectBodies(simulation: Simulation, contact: number, a: number, b: number): void {
  simulation.contactEdges.connect(contact, a, b, !simulation.isDynamic(a));
}

/** Whether an end of a list is one of those that come first. */
export const isWithScenery = (simulation: Simulation, end: number): boolean =>
  end !== NONE && !simulation.isDynamic(simulation.contactEdges.nodeA(edgeOf(end)));

/** Derives a contact's flags from its colliders and bodies, and marks it for the narrowphase. */
function configureContact(simulation: Simulation, contact: number): void {
  const { contacts, colliders, contactEdges } = simulation;
  const a = contacts.int(contact, ContactRecord.colliders);
  const b = contacts.int(contact, ContactRecord.colliders + 1);
  const bodyA = contactEdges.nodeA(contact);
  const bodyB = contactEdges.nodeB(contact);
  const either = colliders.int(a, ColliderRecord.flags) | colliders.int(b, ColliderRecord.flags);

  let flags = contacts.int(contact, ContactRecord.flags) & (ContactFlag.Touching | ContactFlag.JoinsIslands);
  const isSolid = isFree(simulation, bodyB) || simulation.isDynamic(bodyA);
  flags |= isSolid ? ContactFlag.Solid : ContactFlag.NeverReused;
  if (isSolid && either & ColliderFlag.Modifiable) flags |= ContactFlag.Modifiable | ContactFlag.NeverReused;
  if (either & ColliderFlag.HasSurfaceVelocity) flags |= ContactFlag.NeverReused;
  contacts.setInt(contact, ContactRecord.flags, flags);
  contacts.setFloat(contact, ContactRecord.reach, colliders.float(b, ColliderRecord.coreReach));
  contacts.setFloat(contact, ContactRecord.tolerance, OUTDATED);
}

/** After an edit: has the next step look at the contact afresh, with its bodies awake if they touch. */
export function outdateContact(simulation: Simulation, contact: number): void {
  configureContact(simulation, contact);
  fileContact(simulation, contact);
  wakeAcross(simulation, contact);
  disturb(simulation);
}

/** Whether a pair touches with no points, as a step of some bodies leaves it until the narrowphase has looked. */
export const isInterrupted = (simulation: Simulation, contact: number): boolean =>
  simulation.firstManifold(contact) === NONE &&
  simulation.contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Touching);

/** Wakes both bodies if the contact has any points, or touches. */
export function wakeAcross(simulation: Simulation, contact: number): void {
  if (simulation.firstManifold(contact) === NONE && !isInterrupted(simulation, contact)) return;
  wakeNeighbour(simulation, simulation.contactEdges.nodeA(contact));
  wakeNeighbour(simulation, simulation.contactEdges.nodeB(contact));
}

export function destroyContact(simulation: Simulation, contact: number): void {
  const { contacts } = simulation;
  if (isInterrupted(simulation, contact)) wakeAcross(simulation, contact);
  for (let manifold = simulation.firstManifold(contact); manifold !== NONE; ) {
    const next = simulation.nextManifold(manifold);
    destroyManifold(simulation, manifold);
    manifold = next;
  }
  endTouch(simulation, contact);
  unlinkIslands(simulation, contact);
  simulation.awakeContacts.delete(contact);
  simulation.nearContacts.delete(contact);
  simulation.modifiableContacts.delete(contact);
  simulation.contactEdges.disconnect(contact);
  simulation.members.removeContact(contact);
  const { colliders } = ContactRecord;
  simulation.broadphase.pairs.delete(contacts.int(contact, colliders), contacts.int(contact, colliders + 1));
  contacts.free(contact);
}

/** The caller takes it out of its contact's list. */
export function destroyManifold(simulation: Simulation, manifold: number): void {
  const { manifolds, contactEdges } = simulation;
  const contact = manifolds.int(manifold, ManifoldRecord.contact);
  const color = manifolds.int(manifold, ManifoldRecord.color);
  dropLoad(simulation, manifold);
  releaseColor(simulation, contactEdges.nodeA(contact), contactEdges.nodeB(contact), color);
  simulation.awakeManifolds.delete(manifold);
  manifolds.free(manifold);
}

/** Records an event of this contact. */
export function reportContact(simulation: Simulation, kind: EventKind, contact: number): void {
  const { contacts, colliderHandles, events } = simulation;
  if (!events.wants(kind)) return;
  const a = colliderHandles[contacts.int(contact, ContactRecord.colliders)];
  events.add(kind, a, colliderHandles[contacts.int(contact, ContactRecord.colliders + 1)], contact);
}

/** Gives the exit that an earlier enter is owed, if any. */
export function endTouch(simulation: Simulation, contact: number): void {
  if (!simulation.contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Touching)) return;
  simulation.contacts.setBits(contact, ContactRecord.flags, ContactFlag.Touching, false);
  reportContact(simulation, EventKind.CollisionExit, contact);
}

export function unlinkIslands(simulation: Simulation, contact: number): void {
  if (!simulation.contacts.hasBits(contact, ContactRecord.flags, ContactFlag.JoinsIslands)) return;
  simulation.contacts.setBits(contact, ContactRecord.flags, ContactFlag.JoinsIslands, false);
  loosenIsland(simulation, simulation.contactEdges.nodeB(contact));
}

/** Zeroes the fields of a manifold from `first` up to, but not including, `end`. */
function zeroFields({ manifolds }: Simulation, manifold: number, first: number, end: number): void {
  const { i32 } = manifolds;
  for (let field = first; field < end; field++) i32[manifold * ManifoldRecord.size + field] = 0;
}

export function forgetWarmStart(simulation: Simulation, manifold: number): void {
  dropLoad(simulation, manifold);
  zeroFields(simulation, manifold, ManifoldRecord.normalForces, ManifoldRecord.staticFriction);
  simulation.manifolds.setFloat(manifold, ManifoldRecord.twistTorque, 0);
}

/** Keeps a manifold from the solver until the flag is cleared, which the next narrowphase for its pair does. */
export function skipManifold(simulation: Simulation, manifold: number, reason: ManifoldFlag): void {
  simulation.manifolds.setBits(manifold, ManifoldRecord.flags, reason, true);
  forgetWarmStart(simulation, manifold);
  zeroFields(simulation, manifold, ManifoldRecord.relativeVelocity, ManifoldRecord.size);
}
