import { defineRecord, int, link } from '../memory/record';
import type { Allocator } from '../memory/region';
import { Table } from '../memory/table';

export enum EventKind {
  BodyFault,
  Wake,
  CollisionExit,
  CollisionEnter,
  CollisionStay,
  TriggerExit,
  /** An exit that no enter in the same step makes a stay of: the pair had really parted. */
  TriggerPassed,
  TriggerEnter,
  TriggerStay,
  Sleep,
}

export const EventRecord = defineRecord('event', {
  kind: int,
  /** The contact of a collision that enters or stays. */
  contact: link,
});

/**
 * What has happened since events were last delivered. It lives in the world's memory because an edit between two steps
 * can end a touch, and a checkpoint taken then must hold the exit that is owed. Events fill the slots from 1 up.
 */
export class EventQueue {
  readonly table: Table;
  /** The handles of the body or the two colliders concerned. */
  readonly first: (object | undefined)[];
  readonly second: (object | undefined)[];
  /** A bit for each kind that someone listens to. The others are not recorded. */
  wanted = 0;

  constructor(allocator: Allocator) {
    this.table = new Table(allocator, EventRecord, 'index');
    this.first = this.table.addCompanion();
    this.second = this.table.addCompanion();
  }

  wants(kind: EventKind): boolean {
    return (this.wanted & (1 << kind)) !== 0;
  }

  add(kind: EventKind, first: object | undefined, second?: object, contact = 0): void {
    if (!this.wants(kind)) return;
    const event = this.table.allocate();
    this.table.setInt(event, EventRecord.kind, kind);
    this.table.setInt(event, EventRecord.contact, contact);
    this.first[event] = first;
    this.second[event] = second;
  }

  clear(): void {
    this.first.fill(undefined, 0, this.table.count);
    this.second.fill(undefined, 0, this.table.count);
    this.table.reset();
  }
}
