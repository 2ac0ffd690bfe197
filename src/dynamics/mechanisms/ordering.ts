/**
 * The order in which nodes are eliminated: always the one with the fewest neighbours left (minimum degree: Tinney and
 * Walker, 1967). To eliminate a node ties all its neighbours to each other, with new blocks called *fill*. So a tree goes
 * leaf by leaf and gets none, and a loop gets one for each node.
 *
 * Ties go to the lower id. The order within a mechanism then depends on nothing else, and so neither do its bits.
 */

import { IntList } from '../../math/int-list';

/** No node may have more neighbours than this when its turn comes. The work for it grows with the square. */
export const MAX_DEGREE = 24;

function fill(list: IntList, count: number, value: number): void {
  list.reserve(count).fill(value, 0, count);
}

export class Ordering {
  /** The nodes, in order. */
  readonly nodes = new IntList();
  /** By node: its place in that order, and where its later neighbours start in `neighbours`, and how many they are. */
  readonly places = new IntList();
  readonly starts = new IntList();
  readonly degrees = new IntList();
  /** For each node in turn, in their own order. */
  readonly neighbours = new IntList();
  /** The two nodes of each block. Block 0 is not used. */
  private readonly ends = new IntList();
  /** Each node's list of ends, and a hash table of blocks, chained. */
  private readonly firstEnds = new IntList();
  private readonly nextEnds = new IntList();
  private readonly buckets = new IntList();
  private readonly nextInBucket = new IntList();
  /** A binary heap of pairs: a degree, and a node that had it. */
  private readonly heap = new IntList();
  private ids = new IntList();

  get blockCount(): number {
    return this.ends.count >> 1;
  }

  /**
   * Orders the nodes whose ids are not 0, of which `pairs` lists those that are tied. Returns −1, or else a node at
   * which it gave up, because the graph is too dense there.
   */
  run(ids: IntList, pairs: IntList): number {
    const { nodes, neighbours, heap } = this;
    this.reset(ids, pairs.count);
    for (let i = 0; i < pairs.count; i += 2) this.tie(pairs.items[i], pairs.items[i + 1]);
    const places = this.places.items;
    const degrees = this.degrees.items;
    for (let node = 0; node < ids.count; node++) if (ids.items[node] !== 0) this.offer(node);
    while (heap.count > 0) {
      const degree = heap.items[0];
      const node = this.take();
      if (places[node] >= 0 || degree !== degrees[node]) continue;
      if (degree > MAX_DEGREE) return node;
      places[node] = nodes.count;
      nodes.push(node);
      this.eliminate(node);
    }
    for (let place = 0; place < nodes.count; place++) {
      const start = this.starts.items[nodes.items[place]];
      const { items } = neighbours;
      for (let i = start + 1; i < start + degrees[nodes.items[place]]; i++) {
        const node = items[i];
        let j = i;
        for (; j > start && places[items[j - 1]] > places[node]; j--) items[j] = items[j - 1];
        items[j] = node;
      }
    }
    return -1;
  }

  /** The block between two nodes, or 0. */
  blockOf(a: number, b: number): number {
    const ends = this.ends.items;
    let block = this.buckets.items[this.bucketOf(a, b)];
    while (block !== 0 && (ends[2 * block] !== Math.min(a, b) || ends[2 * block + 1] !== Math.max(a, b))) {
      block = this.nextInBucket.items[block];
    }
    return block;
  }

  private reset(ids: IntList, endCount: number): void {
    this.ids = ids;
    this.nodes.clear();
    this.neighbours.clear();
    this.heap.clear();
    this.ends.count = this.nextEnds.count = 2;
    this.nextInBucket.count = 1;
    fill(this.places, ids.count, -1);
    fill(this.starts, ids.count, 0);
    fill(this.degrees, ids.count, 0);
    fill(this.firstEnds, ids.count, 0);
    this.buckets.count = 2 * endCount + 1;
    fill(this.buckets, this.buckets.count, 0);
  }

  private bucketOf(a: number, b: number): number {
    return ((Math.imul(Math.min(a, b), 0x9e3779b1) + Math.max(a, b)) >>> 2) % this.buckets.count;
  }

  private tie(a: number, b: number): void {
    if (this.blockOf(a, b) !== 0) return;
    const bucket = this.bucketOf(a, b);
    this.nextInBucket.push(this.buckets.items[bucket]);
    this.buckets.items[bucket] = this.blockCount;
    for (let side = 0; side < 2; side++) {
      const node = side === 0 ? Math.min(a, b) : Math.max(a, b);
      this.nextEnds.push(this.firstEnds.items[node]);
      this.firstEnds.items[node] = this.ends.count;
      this.ends.push(node);
      this.degrees.items[node]++;
    }
  }

  private eliminate(node: number): void {
    const { neighbours } = this;
    const start = neighbours.count;
    this.starts.items[node] = start;
    for (let end = this.firstEnds.items[node]; end !== 0; end = this.nextEnds.items[end]) {
      const other = this.ends.items[end ^ 1];
      if (this.places.items[other] >= 0) continue;
      for (let i = start; i < neighbours.count; i++) this.tie(neighbours.items[i], other);
      neighbours.push(other);
      this.degrees.items[other]--;
    }
    for (let i = start; i < neighbours.count; i++) this.offer(neighbours.items[i]);
  }

  /** Whether the entry of the heap at `at` comes before this one. */
  private isBefore(at: number, degree: number, node: number): boolean {
    const { items } = this.heap;
    return items[at] === degree ? this.ids.items[items[at + 1]] < this.ids.items[node] : items[at] < degree;
  }

  private offer(node: number): void {
    const { heap } = this;
    const degree = this.degrees.items[node];
    const items = heap.reserve(heap.count + 2);
    let at = heap.count;
    heap.count += 2;
    while (at > 0) {
      const parent = ((at - 2) >> 2) << 1;
      if (this.isBefore(parent, degree, node)) break;
      items[at] = items[parent];
      items[at + 1] = items[parent + 1];
      at = parent;
    }
    items[at] = degree;
    items[at + 1] = node;
  }

  private take(): number {
    const { heap } = this;
    const { items } = heap;
    const first = items[1];
    const node = heap.pop();
    const degree = heap.pop();
    let at = 0;
    for (let child = 2; child < heap.count; child = 2 * at + 2) {
      if (child + 2 < heap.count && this.isBefore(child + 2, items[child], items[child + 1])) child += 2;
      if (!this.isBefore(child, degree, node)) break;
      items[at] = items[child];
      items[at + 1] = items[child + 1];
      at = child;
    }
    items[at] = degree;
    items[at + 1] = node;
    return first;
  }
}
