/** Without the caches, a loaded world finds its contacts afresh, and is told which touched and which bodies slept. */

import { BodyRecord } from '../dynamics/bodies/body-record';
import { admitManifolds } from '../dynamics/contacts/admit-manifolds';
import { ContactFlag, ContactRecord } from '../dynamics/contacts/contact-record';
import { findNewPairs } from '../dynamics/contacts/contacts';
import { updateContacts } from '../dynamics/contacts/update-contacts';
import { EventKind } from '../dynamics/event-queue';
import { islandOf } from '../dynamics/islands/islands';
import { sleepBody } from '../dynamics/islands/sleep';
import { fileContact } from '../dynamics/islands/wake';
import { loadSettings } from '../dynamics/solver/solve';
import { TIME_TO_SLEEP } from '../dynamics/tolerances';
import { NONE } from '../memory/record';
import type { Item } from './json';
import type { Loader } from './loader';
import { listByIds, oweEvent, readPairs } from './pairs';

const keyOf = (a: number, b: number) => `${Math.min(a, b)} ${Math.max(a, b)}`;

/** A pair that touched gets no second enter, and one that has since parted gets its exit, and does not sleep on. */
function resumeTouches(loader: Loader, document: Item): void {
  const { simulation } = loader;
  const { contacts } = simulation;
  const { colliderIds } = ContactRecord;
  const near = new Map<string, number>();
  for (const contact of listByIds(contacts, colliderIds)) {
    if (simulation.firstManifold(contact) === NONE) continue;
    near.set(keyOf(contacts.int(contact, colliderIds), contacts.int(contact, colliderIds + 1)), contact);
  }
  for (const [a, b] of readPairs(document, 'touchingPairs', (id, name) => loader.collider(id, name))) {
    const contact = near.get(keyOf(a.id, b.id));
    if (contact === undefined) {
      oweEvent(simulation, EventKind.CollisionExit, a, b);
      for (const { body } of [a, b]) loader.sleepingBodies.delete(body.slot);
    } else {
      contacts.setBits(contact, ContactRecord.flags, ContactFlag.Touching, true);
      fileContact(simulation, contact);
    }
  }
}

/** A sleeper that turns out to touch a body that is awake stays awake too, ready to sleep. */
function resumeSleep({ simulation, enabledBodies, sleepingBodies }: Loader): void {
  const restless = new Set(
    enabledBodies.filter((body) => !sleepingBodies.has(body)).map((body) => islandOf(simulation, body)),
  );
  for (const body of sleepingBodies) {
    if (!restless.has(islandOf(simulation, body))) sleepBody(simulation, body);
    else simulation.bodies.setFloat(body, BodyRecord.sleepTime, TIME_TO_SLEEP);
  }
}

export function settleWorld(loader: Loader, document: Item): void {
  const { simulation } = loader;
  loadSettings(simulation, loader.context.world.fixedStep);
  findNewPairs(simulation);
  updateContacts(simulation);
  admitManifolds(simulation);
  resumeTouches(loader, document);
  resumeSleep(loader);
}
