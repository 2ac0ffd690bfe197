/**
 * The part of a save that only its own release reads: islands, contacts, warm starts, colours, fat bounds, and the last
 * bits of whatever loading derives. Laid over the described world, it makes that world the saved one, bit for bit.
 */

import { MAX_MANIFOLDS } from '../../collision/narrowphase/manifold';
import { isConvex } from '../../collision/shapes/shape';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ColliderRecord, isSolid } from '../../dynamics/bodies/collider-record';
import { isInPlay } from '../../dynamics/bodies/colliders';
import { ConstraintRecord } from '../../dynamics/constraint-record';
import { ContactFlag, ContactRecord, ManifoldRecord, OUTDATED } from '../../dynamics/contacts/contact-record';
import { connectBodies } from '../../dynamics/contacts/contacts';
import { islandOf, join, leaveIsland } from '../../dynamics/islands/islands';
import { fileContact, setAwake } from '../../dynamics/islands/wake';
import { originField, PerchRecord } from '../../dynamics/lifting/perch-record';
import { attachPerch } from '../../dynamics/lifting/perches';
import type { Simulation } from '../../dynamics/simulation';
import { NO_COLOR } from '../../dynamics/solver/colors';
import { MAX_MAGNITUDE } from '../../input/scalars';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { SlotSet } from '../../memory/slot-set';
import type { WorldContext } from '../../world/context';
import type { Registry } from '../../world/registry';
import { checksum, encodeAscii } from '../container';
import type { Loader } from '../loader';
import { listByIds } from '../pairs';
import { type CachedTables, listTables } from './tables';
import { checkCaches, WordReader, WordWriter } from './words';

/** The package's version. A release may change what a field means and keep its name, so it trusts no other's caches. */
export const RELEASE = '0.1.0';

let tables: CachedTables | undefined;

/** Tells this release and its layouts from any other. The fields' names are left out, since the build shortens some. */
function getStamp({ described, islands, perches, contacts, manifolds }: CachedTables): number {
  const layouts = [...described, islands, perches, contacts, manifolds].map(({ offsets }) => offsets);
  return checksum(encodeAscii(JSON.stringify([RELEASE, layouts]))) | 0;
}

/** The sets that remember recent edits, and so do not follow from the records. */
function listSets({
  simulation,
  bodies,
  colliders,
}: WorldContext): [SlotSet, Registry<{ id: number; slot: number }>, string][] {
  return [
    [simulation.movedBodies, bodies, 'body'],
    [simulation.teleportedBodies, bodies, 'body'],
    [simulation.changedColliders, colliders, 'collider'],
  ];
}

function listManifolds(simulation: Simulation, contact: number): number[] {
  const list = [];
  for (let each = simulation.firstManifold(contact); each !== NONE; each = simulation.nextManifold(each))
    list.push(each);
  return list;
}

const listActiveBodies = ({ simulation, bodies }: WorldContext) =>
  bodies.all.map(({ slot }) => slot).filter((body) => simulation.activeBodies.has(body));

/** `sources` are the other sections of the file. The caches are derived from what those hold, and are void without it. */
export function writeCaches(context: WorldContext, sources: Uint8Array[]): Uint8Array {
  tables ??= listTables();
  const { simulation } = context;
  const writer = new WordWriter();
  writer.put(getStamp(tables));
  for (const source of sources) writer.put(checksum(source) | 0);

  // Islands are numbered in the order of their oldest bodies.
  const numbers = new Map<number, number>();
  for (const body of listActiveBodies(context)) {
    const island = islandOf(simulation, body);
    if (!numbers.has(island)) numbers.set(island, numbers.size);
    writer.put(numbers.get(island) as number);
  }
  writer.putRecords(tables.islands, simulation.islands, [...numbers.keys()]);

  for (const cached of tables.described) {
    const [table, slots] = cached.find(context) ?? [simulation.world, []];
    writer.putRecords(cached, table, slots);
  }

  const contacts = listByIds(simulation.contacts, ContactRecord.colliderIds);
  const manifolds = contacts.map((contact) => listManifolds(simulation, contact));
  writer.putList(manifolds.map(({ length }) => length));
  writer.putRecords(tables.contacts, simulation.contacts, contacts);
  writer.putRecords(tables.manifolds, simulation.manifolds, manifolds.flat());

  const perchOf = ({ slot }: { slot: number }) => simulation.colliders.int(slot, ColliderRecord.perch);
  const riders = context.colliders.all.filter((collider) => perchOf(collider) !== NONE);
  writer.putList(riders.map(({ id }) => id));
  writer.putRecords(tables.perches, simulation.perches, riders.map(perchOf));

  for (const [set, { all }] of listSets(context))
    writer.putList(all.filter(({ slot }) => set.has(slot)).map(({ id }) => id));
  const steered = context.bodies.all.filter(({ targetFrame }) => targetFrame >= context.frame - 1);
  writer.putList(
    steered.flatMap(({ id, targetFrame, followsPath }) => [id, targetFrame - context.frame, +followsPath]),
  );
  return writer.getBytes();
}

function readIslands(loader: Loader, reader: WordReader, cached: CachedTables): void {
  const { simulation, sleepingBodies } = loader;
  const islands: number[] = [];
  const isAsleep: boolean[] = [];
  for (const body of listActiveBodies(loader.context)) {
    const number = reader.take();
    if (number === islands.length) {
      islands.push(simulation.islands.allocate());
      isAsleep.push(sleepingBodies.has(body));
    }
    checkCaches(isAsleep[number] === sleepingBodies.has(body), 'islands');
    leaveIsland(simulation, body);
    join(simulation, body, islands[number]);
    if (isAsleep[number]) setAwake(simulation, body, false);
  }
  reader.takeRecords(cached.islands, simulation.islands, islands);
}

const shareIsland = (simulation: Simulation, a: number, b: number) =>
  !simulation.isDynamic(a) || !simulation.isDynamic(b) || islandOf(simulation, a) === islandOf(simulation, b);

/** Ties a contact, whose record is filled in, to its colliders, its bodies and its manifolds. */
function connectContact(loader: Loader, contact: number, own: number[]): void {
  const { simulation } = loader;
  const { contacts, manifolds, colliders, broadphase } = simulation;
  const [a, b] = [0, 1].map((side) =>
    loader.collider(contacts.int(contact, ContactRecord.colliderIds + side), 'A contact'),
  );
  const flags = contacts.int(contact, ContactRecord.flags);
  const isSolved = (flags & ContactFlag.Solid) !== 0;
  const joinsIslands = isSolved && own.length > 0 && simulation.isDynamic(a.body.slot);
  const isSound =
    a.body !== b.body &&
    [a, b].every(({ slot }) => isInPlay(simulation, slot) && isSolid(colliders, slot)) &&
    isConvex(b.shape) &&
    !broadphase.pairs.has(a.slot, b.slot) &&
    (!isSolved || simulation.isDynamic(b.body.slot)) &&
    (own.length > 0 ||
      (flags & ContactFlag.Touching) === 0 ||
      contacts.float(contact, ContactRecord.tolerance) === OUTDATED) &&
    joinsIslands === ((flags & ContactFlag.JoinsIslands) !== 0) &&
    (!joinsIslands || shareIsland(simulation, a.body.slot, b.body.slot)) &&
    own.every((manifold) => (manifolds.int(manifold, ManifoldRecord.color) !== NO_COLOR) === isSolved);
  checkCaches(isSound, 'contacts');

  contacts.setInt(contact, ContactRecord.colliders, a.slot);
  contacts.setInt(contact, ContactRecord.colliders + 1, b.slot);
  contacts.setInt(contact, ContactRecord.firstManifold, own[0] ?? NONE);
  connectBodies(simulation, contact, a.body.slot, b.body.slot);
  simulation.members.addContact(contact, a.slot, b.slot);
  broadphase.pairs.add(a.slot, b.slot);
  for (const [i, manifold] of own.entries()) {
    manifolds.setInt(manifold, ManifoldRecord.contact, contact);
    manifolds.setInt(manifold, ManifoldRecord.next, own[i + 1] ?? NONE);
  }
  fileContact(simulation, contact);
}

function readContacts(loader: Loader, reader: WordReader, cached: CachedTables): void {
  const { contacts, manifolds } = loader.simulation;
  const counts = reader.takeList();
  const total = counts.reduce((sum, count) => sum + count, counts.length);
  checkCaches(counts.every((count) => count >= 0 && count <= MAX_MANIFOLDS) && total <= reader.wordsLeft, 'contacts');
  const slots = counts.map(() => contacts.allocate());
  const lists = counts.map((length) => Array.from({ length }, () => manifolds.allocate()));
  reader.takeRecords(cached.contacts, contacts, slots);
  reader.takeRecords(cached.manifolds, manifolds, lists.flat());
  for (const [i, contact] of slots.entries()) connectContact(loader, contact, lists[i]);
}

function readPerches(loader: Loader, reader: WordReader, cached: CachedTables): void {
  const { simulation } = loader;
  const slots = reader.takeList().map((id) => {
    const { slot, body } = loader.collider(id, 'A perch');
    const isFree = simulation.colliders.int(slot, ColliderRecord.perch) === NONE;
    checkCaches(isFree && isInPlay(simulation, slot) && simulation.isDynamic(body.slot), 'perches');
    const perch = simulation.perches.allocate();
    attachPerch(simulation, perch, slot);
    return perch;
  });
  reader.takeRecords(cached.perches, simulation.perches, slots);
  const lengthOf = (perch: number, field: number) => simulation.perches.position(perch, field, new Vec3()).length();
  for (const perch of slots) {
    const isNear = [0, 1].every((line) => lengthOf(perch, originField(line)) <= MAX_MAGNITUDE);
    const gap = simulation.perches.double(perch, PerchRecord.gap);
    checkCaches(isNear && gap >= 0 && lengthOf(perch, PerchRecord.up) < 2, 'perches');
  }
}

/** A step can contain a velocity that has run wild, but only by going back to a sound pose. */
function checkPosesAndJoints({ simulation, context }: Loader): void {
  const { bodies, constraints, constraintEdges } = simulation;
  const center = new Vec3();
  for (const { slot } of context.bodies.all)
    checkCaches(bodies.position(slot, BodyRecord.center, center).length() <= MAX_MAGNITUDE, 'bodies');
  for (const { slot } of context.world.joints) {
    const isActive = constraints.int(slot, ConstraintRecord.isActive) !== 0;
    checkCaches(
      !isActive || shareIsland(simulation, constraintEdges.nodeA(slot), constraintEdges.nodeB(slot)),
      'joints',
    );
  }
}

/** It changes nothing if the caches are another release's, or if `sources` have been edited since they were written. */
export function readCaches(loader: Loader, bytes: Uint8Array, sources: Uint8Array[]): 'read' | 'foreign' | 'edited' {
  tables ??= listTables();
  const { context, simulation } = loader;
  const reader = new WordReader(bytes);
  if (reader.take() !== getStamp(tables)) return 'foreign';
  if (sources.some((source) => reader.take() !== (checksum(source) | 0))) return 'edited';

  readIslands(loader, reader, tables);
  for (const cached of tables.described) {
    const [table, slots] = cached.find(context) ?? [simulation.world, []];
    reader.takeRecords(cached, table, slots);
  }
  checkPosesAndJoints(loader);
  simulation.broadphase.rebuild();
  readContacts(loader, reader, tables);
  readPerches(loader, reader, tables);

  for (const [set, , noun] of listSets(context)) {
    set.clear();
    for (const id of reader.takeList()) set.add(loader.find<{ slot: number }>(id, 'An edited object', noun).slot);
  }
  const steered = reader.takeList();
  for (let i = 0; i + 2 < steered.length; i += 3) {
    Object.assign(loader.body(steered[i], 'A steered body'), {
      targetFrame: steered[i + 1],
      followsPath: steered[i + 2] !== 0,
    });
  }
  checkCaches(reader.wordsLeft === 0, 'length');
  return 'read';
}
