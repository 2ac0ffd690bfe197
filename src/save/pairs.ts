/** What a save holds about pairs: which are kept apart, which touch or overlap, and the events that are still owed. */

import { ColliderFlag, ColliderRecord } from '../dynamics/bodies/collider-record';
import { isInPlay } from '../dynamics/bodies/colliders';
import { ContactFlag, ContactRecord } from '../dynamics/contacts/contact-record';
import { setLayersSeparated } from '../dynamics/contacts/filter';
import { IgnoredRecord } from '../dynamics/contacts/ignored-record';
import { EventKind, EventRecord } from '../dynamics/event-queue';
import { OverlapFlag, OverlapRecord } from '../dynamics/overlap-record';
import type { Simulation } from '../dynamics/simulation';
import { refuse } from '../input/error';
import { LAYER_COUNT, readLayer } from '../input/layers';
import { readChoice } from '../input/scalars';
import type { Table } from '../memory/table';
import { GrabSystem, RELEASE_REASONS } from '../sandbox/grab/grab-system';
import type { Body } from '../world/bodies/body';
import type { Collider } from '../world/bodies/collider';
import type { WorldContext } from '../world/context';
import type { Entity } from '../world/entity';
import { doLayersCollide, ignoreCollision } from '../world/filters';
import { type Item, readItem, readList } from './json';
import type { Loader } from './loader';
import { listRemovedColliders } from './removed';

/** The events that an edit between two steps can cause, or a step without events can leave. */
const OWED_KINDS = {
  collisionEnter: EventKind.CollisionEnter,
  triggerEnter: EventKind.TriggerEnter,
  collisionExit: EventKind.CollisionExit,
  triggerExit: EventKind.TriggerExit,
  sleep: EventKind.Sleep,
  wake: EventKind.Wake,
};

type OwedName = keyof typeof OWED_KINDS;

const OWED_NAMES = Object.keys(OWED_KINDS) as OwedName[];

/** The slots in use of a table whose records have two ids at `field`, in the order of those ids. */
export function listByIds(table: Table, field: number): number[] {
  const slots = [];
  for (let slot = 1; slot < table.count; slot++) if (table.int(slot, field) !== 0) slots.push(slot);
  return slots.sort(
    (a, b) => table.int(a, field) - table.int(b, field) || table.int(a, field + 1) - table.int(b, field + 1),
  );
}

const listIds = (table: Table, field: number, slots = listByIds(table, field)) =>
  slots.map((slot) => [table.int(slot, field), table.int(slot, field + 1)]);

function listSeparatedLayers(simulation: Simulation): number[][] {
  const pairs = [];
  for (let a = 0; a < LAYER_COUNT; a++) {
    for (let b = a; b < LAYER_COUNT; b++) if (!doLayersCollide(simulation, a, b)) pairs.push([a, b]);
  }
  return pairs;
}

/** Of the events about an object that is gone, only those of pairs have anyone to hear them in a loaded world. */
function listOwedEvents(context: WorldContext): Item[] {
  const { table, first, second } = context.simulation.events;
  const owed: { type: string; objects: Entity[]; reason?: string }[] = [];
  for (let event = 1; event < table.count; event++) {
    const type = OWED_NAMES.find((name) => OWED_KINDS[name] === table.int(event, EventRecord.kind));
    if (type) owed.push({ type, objects: [first[event], second[event]].filter(Boolean) as Entity[] });
  }
  for (const { grab, reason } of context.findSystem(GrabSystem)?.getOwedReleases() ?? []) {
    owed.push({ type: 'release', objects: [grab as Entity], reason });
  }
  const removedIds = new Set(listRemovedColliders(context).map(({ id }) => id));
  const describeLive = (objects: Entity[]) => {
    const liveIds = objects.flatMap(({ id, isRemoved }) => (!isRemoved && removedIds.has(id) ? [id] : []));
    return liveIds.length > 0 && { liveIds };
  };
  // The order among different objects follows slots, and means nothing.
  return owed
    .filter(({ objects }) => objects.length === 2 || !objects[0].isRemoved)
    .map(({ objects, ...rest }) => ({ ...rest, ids: objects.map(({ id }) => id), ...describeLive(objects) }))
    .sort((a, b) => Math.min(...a.ids) - Math.min(...b.ids) || Math.max(...a.ids) - Math.max(...b.ids));
}

export function describePairs(context: WorldContext): Item {
  const { simulation } = context;
  const { contacts, overlaps, ignored } = simulation;
  const touching = listByIds(contacts, ContactRecord.colliderIds).filter((contact) =>
    contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Touching),
  );
  const pairs = listByIds(overlaps, OverlapRecord.colliderIds);
  const hasFlag = (overlap: number, flag: OverlapFlag) => overlaps.hasBits(overlap, OverlapRecord.flags, flag);
  const listOverlaps = (isUnreported: boolean) =>
    listIds(
      overlaps,
      OverlapRecord.colliderIds,
      pairs.filter((each) => hasFlag(each, OverlapFlag.Unreported) === isUnreported),
    );
  return {
    separatedLayers: listSeparatedLayers(simulation),
    ignoredPairs: listIds(ignored, IgnoredRecord.ids),
    touchingPairs: listIds(contacts, ContactRecord.colliderIds, touching),
    triggerOverlaps: listOverlaps(false),
    triggerCrossings: listOverlaps(true),
    owedEvents: listOwedEvents(context),
  };
}

export function readPairs<T>(document: Item, key: string, read: (value: unknown, name: string) => T): T[][] {
  return readList(document[key], key).map((pair, i) =>
    readList(pair, `${key}[${i}]`, 2).map((each) => read(each, `${key}[${i}]`)),
  );
}

/** Before the bodies are enabled. */
export function buildFilters(loader: Loader, document: Item): void {
  const { simulation } = loader;
  for (const [a, b] of readPairs(document, 'separatedLayers', readLayer)) setLayersSeparated(simulation, a, b, true);
  const read = (id: unknown, name: string) => loader.find<Body | Collider>(id, name, 'body', 'collider');
  for (const [a, b] of readPairs(document, 'ignoredPairs', read)) ignoreCollision(simulation, a, b, true);
}

export function buildOverlaps(loader: Loader, document: Item): void {
  const seen = new Set<string>();
  buildOverlapList(loader, document, 'triggerOverlaps', 0, seen);
  if (document.triggerCrossings === undefined) return;
  buildOverlapList(loader, document, 'triggerCrossings', OverlapFlag.Crossed | OverlapFlag.Unreported, seen);
}

function buildOverlapList(loader: Loader, document: Item, list: string, flags: number, seen: Set<string>): void {
  const { simulation } = loader;
  const { overlaps, colliders } = simulation;
  for (const [trigger, other] of readPairs(document, list, (id, name) => loader.collider(id, name))) {
    const ids = [trigger.id, other.id];
    const key = `${Math.min(...ids)} ${Math.max(...ids)}`;
    const isSound =
      colliders.hasBits(trigger.slot, ColliderRecord.flags, ColliderFlag.Trigger) &&
      isInPlay(simulation, trigger.slot) &&
      isInPlay(simulation, other.slot) &&
      trigger.body !== other.body;
    if (!isSound || seen.has(key)) refuse(`A pair of ${list}`, ids, 'a trigger and a collider, listed once');
    seen.add(key);
    const overlap = overlaps.allocate();
    simulation.overlapEdges.connect(overlap, trigger.slot, other.slot);
    overlaps.setInt(overlap, OverlapRecord.colliderIds, trigger.id);
    overlaps.setInt(overlap, OverlapRecord.colliderIds + 1, other.id);
    overlaps.setInt(overlap, OverlapRecord.flags, flags);
  }
}

/** Queues an event although nobody listens yet. */
export function oweEvent({ events }: Simulation, kind: EventKind, first: object, second?: object): void {
  const { wanted } = events;
  events.wanted = 1 << kind;
  events.add(kind, first, second);
  events.wanted = wanted;
}

export function buildOwedEvents(loader: Loader, document: Item): void {
  for (const [i, value] of readList(document.owedEvents, 'owedEvents').entries()) {
    const name = `owedEvents[${i}]`;
    const item = readItem(value, name);
    const type = readChoice(item.type, `${name}.type`, [...OWED_NAMES, 'release']);
    const noun = type === 'release' ? 'grab' : /(Enter|Exit)$/.test(type) ? 'collider' : 'body';
    const ids = readList(item.ids, `${name}.ids`, noun === 'collider' ? 2 : 1);
    const [first, second] = ids.map((id) =>
      noun === 'collider' && !readList(item.liveIds ?? [], `${name}.liveIds`).includes(id)
        ? loader.findEvenIfRemoved(id, `${name}.ids`, noun)
        : loader.find<Entity>(id, `${name}.ids`, noun),
    );
    if (type !== 'release') oweEvent(loader.simulation, OWED_KINDS[type], first, second);
    else
      loader.context
        .getSystem(GrabSystem)
        .oweRelease(first.slot, readChoice(item.reason, `${name}.reason`, RELEASE_REASONS));
  }
}
