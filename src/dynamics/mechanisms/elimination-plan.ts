/** Deals the mechanisms of a graph to the four lanes of eliminate.kernel.ts. The plan is kept while the graph stays the same. */

import { IntList } from '../../math/int-list';
import { LANES, NONE } from '../../memory/record';
import { TRASH_NODE } from './mechanism-memory';
import { Ordering } from './ordering';

export class EliminationPlan {
  /** The graph, to be filled before `update`. By node, its body's id or 0; then the nodes that are tied, two by two. */
  readonly ids = new IntList();
  readonly pairs = new IntList();
  /** The first node of each of the solver's groups, and the end of the last. No pair spans two. */
  readonly groupStarts = new IntList();
  readonly ordering = new Ordering();
  /**
   * Each bundle is a degree d, then groups of four slots: the nodes; for each of d neighbours, it and its block; and the
   * block between each two of those.
   */
  readonly bundles = new IntList();
  readonly starts = new IntList();
  /** The same as `groupStarts`, for the bundles and for the blocks. */
  readonly bundleStarts = new IntList();
  readonly blockStarts = new IntList();
  /** By node: the last of its mechanism to be eliminated, which stands for the whole. */
  readonly roots = new IntList();
  /** By node: the one of its mechanism that comes after it, and for a root, the first. */
  private readonly next = new IntList();
  /** The slot of each of the ordering's blocks. A group's lie together. */
  private readonly slots = new IntList();
  private readonly lanes = new Int32Array(LANES);
  private readonly formerIds = new IntList();
  private readonly formerPairs = new IntList();
  private readonly formerStarts = new IntList();
  private refusal = -1;

  /** Returns −1, or a node about which the graph is too dense. */
  update(): number {
    const isSame =
      +keepSame(this.ids, this.formerIds) &
      +keepSame(this.pairs, this.formerPairs) &
      +keepSame(this.groupStarts, this.formerStarts);
    if (isSame) return this.refusal;
    this.refusal = this.ordering.run(this.ids, this.pairs);
    if (this.refusal >= 0) return this.refusal;
    this.findMechanisms();
    const { groupStarts, bundleStarts, blockStarts } = this;
    this.bundles.clear();
    this.starts.clear();
    bundleStarts.clear().push(0);
    blockStarts.clear().push(1);
    for (let i = 1; i < groupStarts.count; i++) {
      blockStarts.push(this.numberBlocks(groupStarts.items[i - 1], groupStarts.items[i], blockStarts.items[i - 1]));
      this.deal(groupStarts.items[i - 1], groupStarts.items[i]);
      bundleStarts.push(this.starts.count);
    }
    return -1;
  }

  /** The slot of the block between two nodes that are tied. */
  blockOf(a: number, b: number): number {
    return this.slots.items[this.ordering.blockOf(a, b)];
  }

  /** Returns the first slot that is left. */
  private numberBlocks(first: number, end: number, firstSlot: number): number {
    const { ordering } = this;
    const slots = this.slots.reserve(ordering.blockCount);
    let slot = firstSlot;
    for (let node = first; node < end; node++) {
      for (let i = 0; i < ordering.degrees.items[node]; i++) {
        slots[ordering.blockOf(node, ordering.neighbours.items[ordering.starts.items[node] + i])] = slot++;
      }
    }
    return slot;
  }

  private findMechanisms(): void {
    const { nodes, degrees, starts, neighbours } = this.ordering;
    const roots = this.roots.reserve(this.ids.count).fill(NONE, 0, this.ids.count);
    const next = this.next.reserve(this.ids.count);
    for (let place = nodes.count - 1; place >= 0; place--) {
      const node = nodes.items[place];
      const root = degrees.items[node] === 0 ? node : roots[neighbours.items[starts.items[node]]];
      roots[node] = root;
      next[node] = next[root];
      next[root] = node;
    }
  }

  /** A lane takes one mechanism after another. The lanes whose next nodes have as many neighbours go on together. */
  private deal(first: number, end: number): void {
    const { lanes } = this;
    const roots = this.roots.items;
    const next = this.next.items;
    const degrees = this.ordering.degrees.items;
    lanes.fill(NONE);
    for (let waiting = first; ; ) {
      let degree = -1;
      for (let lane = 0; lane < LANES; lane++) {
        for (; lanes[lane] === NONE && waiting < end; waiting++) {
          if (roots[waiting] === waiting) lanes[lane] = next[waiting];
        }
        if (lanes[lane] !== NONE && (degree < 0 || degrees[lanes[lane]] < degree)) degree = degrees[lanes[lane]];
      }
      if (degree < 0) return;
      this.addBundle(degree);
      for (let lane = 0; lane < LANES; lane++) {
        const node = lanes[lane];
        if (node !== NONE && degrees[node] === degree) lanes[lane] = degree === 0 ? NONE : next[node];
      }
    }
  }

  private addBundle(degree: number): void {
    const { bundles, lanes, ordering } = this;
    const start = bundles.count;
    this.starts.push(start);
    bundles.count += 1 + LANES * (1 + 2 * degree + (degree * (degree - 1)) / 2);
    const items = bundles.reserve(bundles.count);
    const neighbours = ordering.neighbours.items;
    items[start] = degree;
    for (let lane = 0; lane < LANES; lane++) {
      const node = lanes[lane];
      const isIn = node !== NONE && ordering.degrees.items[node] === degree;
      const first = ordering.starts.items[node];
      const at = start + 1 + lane;
      let fill = at + LANES * (1 + 2 * degree);
      items[at] = isIn ? node : TRASH_NODE;
      for (let i = 0; i < degree; i++) {
        items[at + LANES * (1 + 2 * i)] = isIn ? neighbours[first + i] : TRASH_NODE;
        items[at + LANES * (2 + 2 * i)] = isIn ? this.blockOf(node, neighbours[first + i]) : NONE;
        for (let j = 0; j < i; j++, fill += LANES) {
          items[fill] = isIn ? this.blockOf(neighbours[first + i], neighbours[first + j]) : NONE;
        }
      }
    }
  }
}

/** Makes `former` a copy of the list. Returns whether it was one already. */
function keepSame({ items, count }: IntList, former: IntList): boolean {
  const kept = former.reserve(count);
  let isSame = count === former.count;
  former.count = count;
  for (let i = 0; i < count; i++) {
    if (kept[i] !== items[i]) isSame = false;
    kept[i] = items[i];
  }
  return isSame;
}
