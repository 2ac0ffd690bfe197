/**
 * Hands a step's events to their listeners, in an order that depends on ids alone. Everything is copied out first, so a
 * listener may do what it likes to the world. The events that its edits cause wait for the next step.
 */

import { findContact } from '../../dynamics/contacts/contacts';
import { EventKind, EventRecord } from '../../dynamics/event-queue';
import { IntList } from '../../math/int-list';
import type { Body } from '../bodies/body';
import type { Collider } from '../bodies/collider';
import type { WorldContext } from '../context';
import { CollisionReport, PairReport } from './collision-report';
import type { BodyEvents, ColliderEvents } from './event-types';

/** Events of one family about the same objects are delivered in the order in which they happened. */
enum Family {
  Fault,
  Collision,
  Trigger,
  Sleep,
}

const KINDS: Record<EventKind, { name: keyof BodyEvents; family: Family }> = {
  [EventKind.BodyFault]: { name: 'bodyFault', family: Family.Fault },
  [EventKind.CollisionEnter]: { name: 'collisionEnter', family: Family.Collision },
  [EventKind.CollisionStay]: { name: 'collisionStay', family: Family.Collision },
  [EventKind.CollisionExit]: { name: 'collisionExit', family: Family.Collision },
  [EventKind.TriggerEnter]: { name: 'triggerEnter', family: Family.Trigger },
  [EventKind.TriggerStay]: { name: 'triggerStay', family: Family.Trigger },
  [EventKind.TriggerExit]: { name: 'triggerExit', family: Family.Trigger },
  [EventKind.TriggerPassed]: { name: 'triggerExit', family: Family.Trigger },
  [EventKind.Sleep]: { name: 'sleep', family: Family.Sleep },
  [EventKind.Wake]: { name: 'wake', family: Family.Sleep },
};

/** One event on its way. They are kept for reuse. */
class Notice {
  kind = EventKind.BodyFault;
  first: Body | Collider | undefined = undefined;
  second: Collider | undefined = undefined;
  lowId = 0;
  highId = 0;
  contact = 0;
  collision: CollisionReport | null = null;
  isCancelled = false;

  /** Negative if this is about earlier objects than `other`, and 0 if it is about the same. */
  compare(other: Notice): number {
    return KINDS[this.kind].family - KINDS[other.kind].family || this.lowId - other.lowId || this.highId - other.highId;
  }
}

const isExit = (kind: EventKind) => kind === EventKind.CollisionExit || kind === EventKind.TriggerExit;
const isStay = (kind: EventKind) => kind === EventKind.CollisionStay || kind === EventKind.TriggerStay;
const isHeardAt = (collider: Collider, name: keyof ColliderEvents) =>
  collider.isHeard(name) || collider.body.isHeard(name);

export class EventDelivery {
  private readonly notices: Notice[] = [];
  private readonly order = new IntList();
  private readonly pair = new PairReport();
  private readonly isBefore = (a: number, b: number) => (this.notices[a].compare(this.notices[b]) || a - b) < 0;

  constructor(private readonly context: WorldContext) {}

  /** Copies the queue's events out, with what their contacts hold. */
  prepare(): void {
    const { order, notices } = this;
    order.clear();
    if (this.context.simulation.events.table.count === 1) return;
    this.collect();
    order.sort(this.isBefore);
    for (let i = 0; i < order.count; i++) {
      const notice = notices[order.items[i]];
      if (i + 1 < order.count && !notice.isCancelled) mergeReentry(notice, notices[order.items[i + 1]]);
      if (!notice.isCancelled && KINDS[notice.kind].family === Family.Collision) this.readCollision(notice);
    }
  }

  deliver(): void {
    const { order, notices } = this;
    for (let i = 0; i < order.count; i++) {
      const notice = notices[order.items[i]];
      if (!notice.isCancelled) this.send(notice);
      notice.first = notice.second = undefined;
    }
  }

  private collect(): void {
    const { order, notices } = this;
    const { world, simulation } = this.context;
    const { table, first, second } = simulation.events;
    for (let event = 1; event < table.count; event++) {
      const kind: EventKind = table.int(event, EventRecord.kind);
      const a = first[event] as Body | Collider;
      const b = second[event] as Collider | undefined;
      // Stays are many, and one body's listener must not make the others pay.
      const name = KINDS[kind].name as keyof ColliderEvents;
      if (b && isStay(kind) && !world.isHeard(name) && !isHeardAt(a as Collider, name) && !isHeardAt(b, name)) continue;
      notices[order.count] ??= new Notice();
      const notice = notices[order.count];
      notice.kind = kind;
      notice.first = a;
      notice.second = b;
      notice.lowId = Math.min(a.id, (b ?? a).id);
      notice.highId = Math.max(a.id, (b ?? a).id);
      notice.contact = table.int(event, EventRecord.contact);
      notice.isCancelled = false;
      order.push(order.count);
    }
    simulation.events.clear();
  }

  private readCollision(notice: Notice): void {
    notice.collision ??= new CollisionReport();
    notice.collision.setColliders(notice.second as Collider, notice.first as Collider);
    const { simulation } = this.context;
    const { kind, first, second, contact } = notice as Notice & { first: Collider; second: Collider };
    if (kind === EventKind.CollisionExit) notice.collision.clear();
    else notice.collision.readSolved(simulation, contact || findContact(simulation, first.slot, second.slot));
  }

  private send({ kind, first, second, collision }: Notice): void {
    const { world } = this.context;
    const { name, family } = KINDS[kind];
    if (!second) {
      const body = first as Body;
      if (family === Family.Sleep && body.isRemoved) return;
      const event = { body };
      body.emit(name as 'sleep', event);
      world.emit(name as 'sleep', event);
      return;
    }
    // An enter or an exit is always owed, but a stay would only hand a listener an object that it cannot use.
    if (isStay(kind) && (second.isRemoved || first?.isRemoved)) return;
    const report =
      family === Family.Collision ? (collision as PairReport) : this.pair.setColliders(first as Collider, second);
    const pairName = name as 'triggerEnter';
    for (let side = 0; side < 2; side++) {
      report.collider.emit(pairName, report);
      report.body.emit(pairName, report);
      report.flip();
    }
    world.emit(pairName, report);
  }
}

/** A pair that an edit took apart, and that the step then found together again, has only stayed. */
function mergeReentry(notice: Notice, next: Notice): void {
  // An enter that steps without events have left owing has no contact. If the pair has parted since, nothing is owed.
  if (
    notice.kind === EventKind.CollisionEnter &&
    notice.contact === 0 &&
    isExit(next.kind) &&
    notice.compare(next) === 0
  )
    notice.isCancelled = next.isCancelled = true;
  if (!isExit(notice.kind) || isExit(next.kind) || notice.compare(next) !== 0) return;
  // A new collider may have been given the id of one that is gone.
  if (notice.first?.isRemoved || notice.second?.isRemoved) return;
  notice.isCancelled = true;
  next.kind = notice.kind === EventKind.CollisionExit ? EventKind.CollisionStay : EventKind.TriggerStay;
}
