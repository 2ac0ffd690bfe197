/**
 * The edges of a graph, such as the contacts between bodies. Each node has a doubly linked list of its edges, threaded
 * through the edges' own records. An edge is in two lists, so a list holds *ends*: the edge's slot and which side it is.
 *
 *     for (let end = edges.first(node); end !== NONE; end = edges.next(end)) visit(edgeOf(end), edges.across(end));
 */

import { links, NONE } from './record';
import type { Table } from './table';

/** The fields that a record needs to be an edge. */
export const edgeFields = { nodes: links(2), nextEnds: links(2), previousEnds: links(2) };

export const edgeOf = (end: number): number => end >> 1;

export class Edges {
  // The offsets are copied, because each kind of record has a hidden class of its own, which would slow every walk.
  private readonly nodes: number;
  private readonly nextEnds: number;
  /** That of a list's first end leads to its last. */
  private readonly previousEnds: number;

  /** `headField` is the link in a node's record that starts its list. */
  constructor(
    private readonly table: Table,
    fields: Record<keyof typeof edgeFields, number>,
    private readonly nodeTable: Table,
    private readonly headField: number,
  ) {
    this.nodes = fields.nodes;
    this.nextEnds = fields.nextEnds;
    this.previousEnds = fields.previousEnds;
  }

  first(node: number): number {
    return this.nodeTable.int(node, this.headField);
  }

  next(end: number): number {
    return this.table.int(end >> 1, this.nextEnds + (end & 1));
  }

  /** The node at the other end. */
  across(end: number): number {
    return this.table.int(end >> 1, this.nodes + (~end & 1));
  }

  nodeA(edge: number): number {
    return this.table.int(edge, this.nodes);
  }

  nodeB(edge: number): number {
    return this.table.int(edge, this.nodes + 1);
  }

  /** Puts the edge at the front of both lists, or else at the back. */
  connect(edge: number, nodeA: number, nodeB: number, isAtFront = true): void {
    this.attach(2 * edge, nodeA, isAtFront);
    this.attach(2 * edge + 1, nodeB, isAtFront);
  }

  disconnect(edge: number): void {
    this.detach(2 * edge);
    this.detach(2 * edge + 1);
  }

  private previous(end: number): number {
    return this.table.int(end >> 1, this.previousEnds + (end & 1));
  }

  private setField(end: number, field: number, value: number): void {
    this.table.setInt(end >> 1, field + (end & 1), value);
  }

  private attach(end: number, node: number, isAtFront: boolean): void {
    const head = this.first(node);
    this.setField(end, this.nodes, node);
    this.setField(end, this.nextEnds, isAtFront ? head : NONE);
    this.setField(end, this.previousEnds, head === NONE ? end : this.previous(head));
    if (isAtFront || head === NONE) this.nodeTable.setInt(node, this.headField, end);
    else this.setField(this.previous(head), this.nextEnds, end);
    if (head !== NONE) this.setField(head, this.previousEnds, end);
  }

  private detach(end: number): void {
    const node = this.across(end ^ 1);
    const head = this.first(node);
    const next = this.next(end);
    const previous = this.previous(end);
    this.setField(next === NONE ? head : next, this.previousEnds, previous);
    if (end === head) this.nodeTable.setInt(node, this.headField, next);
    else this.setField(previous, this.nextEnds, next);
  }
}
