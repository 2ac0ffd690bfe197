/** A collider's life. It is *in play*, and has a proxy in the broadphase, while both it and its body are enabled. */

import { ProxyRecord, Tree } from '../../collision/broadphase/proxy';
import type { Shape } from '../../collision/shapes/shape';
import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { ContactRecord } from '../contacts/contact-record';
import { destroyContact, outdateContact, wakeAcross } from '../contacts/contacts';
import { canTouch, forgetIgnoredPairs } from '../contacts/filter';
import { takeId, takeIdAfter } from '../ids';
import { wakeBody } from '../islands/wake';
import { forgetPerch, noteArrival, noteDeparture } from '../lifting/lifting';
import type { Simulation } from '../simulation';
import { endOverlaps } from '../triggers';
import { BodyFlag, BodyRecord, BodyType } from './body-record';
import { ColliderFlag, ColliderRecord, isHollow, isSolid } from './collider-record';
import { getWholeShape } from './poses';

const pose = new Pose();
const bounds = new Bounds();
const neighbors = IntList.scratch();

export const isInPlay = ({ broadphase }: Simulation, collider: number): boolean =>
  collider < broadphase.proxies.count && broadphase.proxies.int(collider, ProxyRecord.tree) !== 0;

const isTrigger = ({ colliders }: Simulation, collider: number) =>
  colliders.hasBits(collider, ColliderRecord.flags, ColliderFlag.Trigger);

/** Adds a collider, of zeros or a copy of `blank`, to a body's list, which is in the order of id. Fill it in and fit it, then `activateCollider`. */
export function createCollider(
  simulation: Simulation,
  body: number,
  shape: Shape,
  blank?: Int32Array,
  chosenId?: number,
): number {
  const { colliders, bodies } = simulation;
  const last = bodies.int(body, BodyRecord.lastCollider);
  const lastId = colliders.int(last, ColliderRecord.id);
  const id = chosenId === undefined ? takeIdAfter(simulation, lastId) : takeId(simulation, chosenId);
  const collider = blank ? colliders.allocateFrom(blank) : colliders.allocate();
  colliders.setInt(collider, ColliderRecord.id, id);
  colliders.setInt(collider, ColliderRecord.body, body);
  simulation.shapes[collider] = shape;
  insertCollider(simulation, body, collider, id > lastId ? last : findPrevious(simulation, body, id));
  bodies.setBits(body, BodyRecord.flags, BodyFlag.Compound, last !== NONE);
  return collider;
}

/** The last of a body's colliders with an id below `id`, or `NONE`. It must have one with a higher id. */
function findPrevious(simulation: Simulation, body: number, id: number): number {
  let previous = NONE;
  for (let each = simulation.firstCollider(body); simulation.colliders.int(each, ColliderRecord.id) < id; ) {
    previous = each;
    each = simulation.nextCollider(each);
  }
  return previous;
}

function insertCollider(simulation: Simulation, body: number, collider: number, previous: number): void {
  const { colliders, bodies, members } = simulation;
  const next = previous === NONE ? simulation.firstCollider(body) : simulation.nextCollider(previous);
  colliders.setInt(collider, ColliderRecord.next, next);
  if (previous === NONE) bodies.setInt(body, BodyRecord.firstCollider, collider);
  else {
    colliders.setInt(previous, ColliderRecord.next, collider);
    members.follow(collider, previous);
  }
  if (next === NONE) {
    bodies.setInt(body, BodyRecord.lastCollider, collider);
    return;
  }
  // If it was the body's first, it has no list of its own contacts yet.
  const contacts: number[] = [];
  if (!members.has(next)) forEachContactOf(simulation, next, (_, contact) => contacts.push(contact));
  members.follow(next, collider);
  for (const contact of contacts) {
    const [a, b] = [0, 1].map((side) => simulation.contacts.int(contact, ContactRecord.colliders + side));
    members.removeContact(contact);
    members.addContact(contact, a, b);
  }
}

export function destroyCollider(simulation: Simulation, collider: number): void {
  const { colliders, bodies } = simulation;
  for (const system of simulation.systems) system.removeCollider?.(collider);
  deactivateCollider(simulation, collider);
  if (colliders.hasBits(collider, ColliderRecord.flags, ColliderFlag.IsIgnoring)) {
    forgetIgnoredPairs(simulation, colliders.int(collider, ColliderRecord.id));
  }

  const body = simulation.bodyOf(collider);
  const next = simulation.nextCollider(collider);
  const previous = simulation.members.remove(collider);
  if (previous === NONE) bodies.setInt(body, BodyRecord.firstCollider, next);
  else colliders.setInt(previous, ColliderRecord.next, next);
  if (next === NONE) bodies.setInt(body, BodyRecord.lastCollider, previous);
  else simulation.members.follow(next, previous);
  const isCompound = simulation.firstCollider(body) !== bodies.int(body, BodyRecord.lastCollider);
  bodies.setBits(body, BodyRecord.flags, BodyFlag.Compound, isCompound);
  colliders.free(collider);
}

/** A collider's bounds where it is now, with the contact offset and room to move unless it is static. */
export function getFatBounds(simulation: Simulation, collider: number, out: Bounds): Bounds {
  getWholeShape(simulation, collider, pose).getBounds(pose, out);
  if (simulation.typeOf(simulation.bodyOf(collider)) === BodyType.Static) return out;
  return out.inflate(simulation.contactOffset + simulation.colliders.float(collider, ColliderRecord.slack));
}

/** Brings a collider into play, if it and its body are enabled. */
export function activateCollider(simulation: Simulation, collider: number): void {
  const { colliders } = simulation;
  const body = simulation.bodyOf(collider);
  const isEnabled = colliders.hasBits(collider, ColliderRecord.flags, ColliderFlag.Enabled);
  if (!isEnabled || !simulation.hasFlag(body, BodyFlag.Enabled)) return;
  const solidTree = simulation.typeOf(body) === BodyType.Static ? Tree.Static : Tree.Moving;
  const tree = isSolid(colliders, collider) ? solidTree : Tree.Trigger;
  const id = colliders.int(collider, ColliderRecord.id);
  simulation.broadphase.add(collider, id, body, tree, getFatBounds(simulation, collider, bounds));
  if (isTrigger(simulation, collider)) simulation.triggers.add(collider);
  if (simulation.isAwake(body)) simulation.awakeColliders.add(collider);
  announce(simulation, collider);
  noteArrival(simulation, collider);
}

/** Takes a collider out of play. What it touched gets its exits, and wakes. */
export function deactivateCollider(simulation: Simulation, collider: number): void {
  if (!isInPlay(simulation, collider)) return;
  uprootCollider(simulation, collider);
  forgetPerch(simulation, collider);
  forEachContactOf(simulation, collider, endContact);
  endOverlaps(simulation, collider);
  simulation.broadphase.remove(collider);
  simulation.triggers.delete(collider);
  simulation.awakeColliders.delete(collider);
  simulation.changedColliders.delete(collider);
}

/** Before it or its body is put somewhere else. */
export function uprootCollider(simulation: Simulation, collider: number): void {
  if (!isInPlay(simulation, collider)) return;
  noteDeparture(simulation, collider);
  if (!isHollow(simulation.colliders, collider)) return;
  // What it kept dry has no contact with it to be woken by.
  getFatBounds(simulation, collider, bounds);
  announce(simulation, collider);
}

/** After its body has been put somewhere else. */
export function relocateCollider(simulation: Simulation, collider: number): void {
  if (!isInPlay(simulation, collider)) return;
  simulation.broadphase.move(collider, getFatBounds(simulation, collider, bounds));
  announce(simulation, collider);
  noteArrival(simulation, collider);
}

/** After a change to what it may collide with. Contacts that are still allowed carry on undisturbed. */
export function refilterCollider(simulation: Simulation, collider: number): void {
  if (!isInPlay(simulation, collider)) return;
  forEachContactOf(simulation, collider, endIfFiltered);
  simulation.broadphase.touch(collider);
  getFatBounds(simulation, collider, bounds);
  announce(simulation, collider);
  wakeIfNewlyBlocked(simulation, collider);
}

/** Wakes a sleeper that may now touch something within `bounds` with which it has no contact. */
function wakeIfNewlyBlocked(simulation: Simulation, collider: number): void {
  const { broadphase } = simulation;
  const body = simulation.bodyOf(collider);
  if (!simulation.isDynamic(body) || simulation.isAwake(body) || isTrigger(simulation, collider)) return;
  broadphase.query(bounds, Tree.Static | Tree.Moving, neighbors.clear());
  for (let i = 0; i < neighbors.count; i++) {
    const other = neighbors.items[i];
    if (!broadphase.pairs.has(collider, other) && canTouch(simulation, collider, other)) wakeBody(simulation, body);
  }
}

/** After a change to its material, or to how its contacts are to be treated. */
export function refreshCollider(simulation: Simulation, collider: number): void {
  forEachContactOf(simulation, collider, outdateContact);
}

function endContact(simulation: Simulation, contact: number): void {
  wakeAcross(simulation, contact);
  destroyContact(simulation, contact);
}

function endIfFiltered(simulation: Simulation, contact: number): void {
  const a = simulation.contacts.int(contact, ContactRecord.colliders);
  const b = simulation.contacts.int(contact, ContactRecord.colliders + 1);
  if (!canTouch(simulation, a, b)) endContact(simulation, contact);
}

/** `visit` may destroy the contact. */
function forEachContactOf(
  simulation: Simulation,
  collider: number,
  visit: (simulation: Simulation, contact: number) => void,
): void {
  const { members, contacts } = simulation;
  const edges = members.has(collider) ? members.edges : simulation.contactEdges;
  for (let end = edges.first(members.has(collider) ? collider : simulation.bodyOf(collider)); end !== NONE; ) {
    const contact = edgeOf(end);
    const isOwn = contacts.int(contact, ContactRecord.colliders + (end & 1)) === collider;
    end = edges.next(end);
    if (isOwn) visit(simulation, contact);
  }
}

/** Lets the triggers and the sleepers within `bounds` know that a collider has turned up there. */
function announce(simulation: Simulation, collider: number): void {
  if (simulation.triggers.count > 0) simulation.changedColliders.add(collider);
  if (isTrigger(simulation, collider) || simulation.awakeBodies.count === simulation.activeBodies.count) return;
  // An awake dynamic body wakes what it touches by itself.
  const body = simulation.bodyOf(collider);
  if (simulation.isDynamic(body) && simulation.isAwake(body)) return;
  simulation.broadphase.query(bounds, Tree.Moving, neighbors.clear());
  for (let i = 0; i < neighbors.count; i++) {
    const other = neighbors.items[i];
    if (isHollow(simulation.colliders, collider) || canTouch(simulation, collider, other))
      wakeBody(simulation, simulation.bodyOf(other));
  }
}
