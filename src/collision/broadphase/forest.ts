import type { Kernels } from '../../kernel/generated/interface';
import { List } from '../../memory/list';
import type { Memory } from '../../memory/memory';
import { LANES, NONE } from '../../memory/record';
import { Table } from '../../memory/table';
import { AXES, BoxRecord, LeafRecord, NodeRecord, Regions, row, TreeRecord } from './layout';
import { ProxyRecord, Tree } from './proxy';

/** The storage that the three trees share, and the smallest edits to it. `layout.ts` describes the records. */
export class Forest {
  readonly proxies: Table;
  readonly leaves: Table;
  readonly nodes: Table;
  readonly tallies: Table;
  readonly boxes: Table;
  /** The nodes that a walk over a tree has yet to visit. */
  readonly queue: List;
  /** The proxies that a search has found. */
  readonly found: List;

  constructor(readonly memory: Memory<Kernels>) {
    this.proxies = new Table(memory, ProxyRecord, 'state');
    this.leaves = new Table(memory, LeafRecord, 'index', this.proxies);
    this.nodes = new Table(memory, NodeRecord, 'index');
    this.tallies = new Table(memory, TreeRecord, 'index');
    this.boxes = new Table(memory, BoxRecord, 'scratch');
    this.queue = new List(memory, Regions.queue, 'scratch');
    this.found = new List(memory, Regions.found, 'scratch');
    this.clear();
  }

  /** Leaves three empty roots. The proxy records stay. */
  clear(): void {
    const { nodes, leaves, tallies } = this;
    for (const table of [nodes, tallies]) {
      table.reset();
      while (table.count <= Tree.Trigger) table.allocate();
    }
    for (let root: number = Tree.Static; root <= Tree.Trigger; root <<= 1) this.clearNode(root);
    leaves.reset();
    leaves.extendTo(this.proxies.count - 1);
  }

  /** Kernels cannot grow a list, and may write one item past those that they keep. */
  reserveForSearch(): void {
    this.queue.reserve(this.nodes.count + 1);
    this.found.reserve(this.proxies.count + 1);
  }

  childAt(place: number): number {
    return this.nodes.i32[place + NodeRecord.children];
  }

  /** Links a place and a child to each other. The bounds are left to the caller. */
  link(place: number, child: number): void {
    this.nodes.i32[place + NodeRecord.children] = child;
    if (child > 0) this.nodes.setInt(child, NodeRecord.place, place);
    else this.leaves.setInt(-child, LeafRecord.place, place);
  }

  /** Puts a proxy, with its bounds, in a place. */
  placeProxy(place: number, slot: number): void {
    const { f32 } = this.nodes;
    for (let axis = 0; axis < AXES; axis++) {
      f32[place + row(axis)] = this.proxies.float(slot, ProxyRecord.low + axis);
      f32[place + row(AXES + axis)] = this.proxies.float(slot, ProxyRecord.high + axis);
    }
    this.link(place, -slot);
  }

  /** Moves a child, with its bounds, to another place. The old place is left to the caller. */
  moveChild(from: number, to: number): void {
    const { f32 } = this.nodes;
    for (let offset = row(0); offset < row(2 * AXES); offset += LANES) f32[to + offset] = f32[from + offset];
    this.link(to, this.childAt(from));
  }

  clearPlace(place: number): void {
    const { f32, i32 } = this.nodes;
    i32[place + NodeRecord.children] = NONE;
    for (let axis = 0; axis < AXES; axis++) {
      f32[place + row(axis)] = Infinity;
      f32[place + row(AXES + axis)] = -Infinity;
    }
  }

  clearNode(node: number): void {
    this.memory.kernels.clearNode(node);
  }
}
