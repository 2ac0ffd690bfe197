import { ContactFlag, ContactRecord } from '../../dynamics/contacts/contact-record';
import { NONE } from '../../memory/record';
import type { WorldContext } from '../context';
import { CollisionReport } from './collision-report';
import type { Collision } from './event-types';

const isTouching = ({ simulation }: WorldContext, contact: number) =>
  simulation.contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Touching);

export function countTouching(context: WorldContext): number {
  let count = 0;
  const { contacts } = context.simulation;
  for (let contact = contacts.after(NONE); contact !== NONE; contact = contacts.after(contact))
    if (isTouching(context, contact)) count++;
  return count;
}

/** Fills `out` with every pair that touches, in id order, reusing the reports that it holds. */
export function listCollisions(context: WorldContext, out: Collision[]): Collision[] {
  const { simulation, colliders } = context;
  const { contacts } = simulation;
  let count = 0;
  for (let contact = contacts.after(NONE); contact !== NONE; contact = contacts.after(contact)) {
    if (!isTouching(context, contact)) continue;
    const old = out[count];
    const report = old instanceof CollisionReport ? old : new CollisionReport();
    const a = colliders.at(contacts.int(contact, ContactRecord.colliders));
    report
      .setColliders(colliders.at(contacts.int(contact, ContactRecord.colliders + 1)), a)
      .readSolved(simulation, contact);
    out[count++] = report;
  }
  out.length = count;
  return out.sort((a, b) => a.collider.id - b.collider.id || a.otherCollider.id - b.otherCollider.id);
}
