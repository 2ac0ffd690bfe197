/**
 * What lets one of a body's many colliders be edited at a cost that does not grow with the rest: a link to the one before
 * it, and a list of its own contacts. A collider that was its body's first has neither, so simple bodies pay nothing.
 */

import { Edges, edgeFields } from '../../memory/edges';
import { defineRecord, link, NONE } from '../../memory/record';
import type { Allocator } from '../../memory/region';
import { Table } from '../../memory/table';

/** In the collider's slot. */
const MemberRecord = defineRecord('member', { isMember: link, previous: link, firstContact: link });

/** In the contact's slot. An end whose collider is no member goes into the list of `NONE`. */
const MemberContactRecord = defineRecord('member contact', edgeFields);

export class Members {
  readonly table: Table;
  readonly contacts: Table;
  readonly edges: Edges;

  constructor(allocator: Allocator, colliders: Table, contacts: Table) {
    this.table = new Table(allocator, MemberRecord, 'index', colliders);
    this.contacts = new Table(allocator, MemberContactRecord, 'index', contacts);
    this.edges = new Edges(this.contacts, MemberContactRecord, this.table, MemberRecord.firstContact);
  }

  has(collider: number): boolean {
    return collider < this.table.count && this.table.int(collider, MemberRecord.isMember) !== 0;
  }

  /** Notes which collider comes before this one, and so makes it a member. */
  follow(collider: number, previous: number): void {
    this.table.extendTo(collider);
    this.table.setInt(collider, MemberRecord.isMember, 1);
    this.table.setInt(collider, MemberRecord.previous, previous);
  }

  /** Returns the collider that came before it. */
  remove(collider: number): number {
    if (!this.has(collider)) return NONE;
    const previous = this.table.int(collider, MemberRecord.previous);
    this.table.zero(collider);
    return previous;
  }

  addContact(contact: number, a: number, b: number): void {
    if (!this.has(a) && !this.has(b)) return;
    this.contacts.extendTo(contact);
    this.edges.connect(contact, this.has(a) ? a : NONE, this.has(b) ? b : NONE);
  }

  removeContact(contact: number): void {
    const { edges, contacts } = this;
    if (contact >= contacts.count || edges.nodeA(contact) === edges.nodeB(contact)) return;
    edges.disconnect(contact);
    contacts.zero(contact);
  }
}
