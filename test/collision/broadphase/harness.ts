import { expect } from 'vitest';
import { Broadphase } from '../../../src/collision/broadphase/broadphase';
import { NodeRecord, TreeRecord } from '../../../src/collision/broadphase/layout';
import { ProxyRecord, Tree } from '../../../src/collision/broadphase/proxy';
import { wasmSource } from '../../../src/kernel/wasm-source';
import { Bounds } from '../../../src/math/bounds';
import { IntList } from '../../../src/math/int-list';
import { Vec3 } from '../../../src/math/vec3';
import { Memory } from '../../../src/memory/memory';
import { portableKernels } from '../../../src/portable';

export const SOURCES = [
  ['WebAssembly', wasmSource],
  ['portable', portableKernels.source],
] as const;
export const ALL = Tree.Static | Tree.Moving | Tree.Trigger;

export const box = (center, half = [0.5, 0.5, 0.5]) => new Bounds().setCentered(new Vec3(...center), new Vec3(...half));
export const point = (center) => box(center, [0, 0, 0]);
export const ascending = (numbers) => [...numbers].sort((a, b) => a - b);
const contents = (list) => [...list.items.subarray(0, list.count)];
const pairKey = (a, b) => Math.min(a, b) * 1e6 + Math.max(a, b);

/** The distance at which a moving box first touches another, in doubles, or infinity if it never does. */
export function entryDistance(moving, direction, obstacle) {
  let [entry, exit] = [0, Infinity];
  for (const axis of ['x', 'y', 'z']) {
    const [near, far] = [obstacle.min[axis] - moving.max[axis], obstacle.max[axis] - moving.min[axis]];
    if (direction[axis] === 0) {
      if (near > 0 || far < 0) return Infinity;
      continue;
    }
    entry = Math.max(entry, Math.min(near / direction[axis], far / direction[axis]));
    exit = Math.min(exit, Math.max(near / direction[axis], far / direction[axis]));
  }
  return entry <= exit ? entry : Infinity;
}

/** A broadphase, and brute-force answers worked out from its proxy records alone. */
export class Harness {
  memory;
  broadphase: Broadphase;

  constructor(source = wasmSource) {
    this.memory = new Memory(source);
    this.broadphase = new Broadphase(this.memory);
  }

  add(slot, tree, bounds, owner = slot) {
    this.broadphase.add(slot, slot, owner, tree, bounds);
    const isNumbers = bounds.contains(bounds);
    if (isNumbers && !this.broadphase.getBounds(slot, new Bounds()).contains(bounds))
      throw new Error('Bounds were trimmed too far');
  }

  field(slot, name) {
    return slot < this.broadphase.proxies.count ? this.broadphase.proxies.int(slot, ProxyRecord[name]) : 0;
  }

  slots(trees = ALL) {
    return [...Array(this.broadphase.proxies.count).keys()].filter((slot) => this.field(slot, 'tree') & trees);
  }

  boundsOf(slot) {
    const bounds = new Bounds();
    this.broadphase.proxies.vector(slot, ProxyRecord.low, bounds.min);
    this.broadphase.proxies.vector(slot, ProxyRecord.high, bounds.max);
    return bounds;
  }

  query(bounds, trees = ALL) {
    const out = new IntList();
    this.broadphase.query(bounds, trees, out);
    return ascending(contents(out));
  }

  /** The slots in the order of their visits. */
  sweep(bounds, direction, distance, trees = ALL, visit = (_slot) => distance) {
    const visited: number[] = [];
    const sweeper = this.broadphase.startSweep(bounds, direction, trees);
    try {
      for (let reach = distance; reach >= 0; ) {
        const slot = sweeper.next(trees, { reach });
        if (slot === 0) break;
        visited.push(slot);
        reach = Math.min(reach, visit(slot));
      }
    } finally {
      sweeper.finish();
    }
    return visited;
  }

  newPairs() {
    const out = new IntList();
    this.broadphase.findNewPairs(out);
    const slots = contents(out);
    const keys = slots.flatMap((slot, i) => (i % 2 ? [] : pairKey(slot, slots[i + 1])));
    return ascending(keys).map((key) => [Math.floor(key / 1e6), key % 1e6]);
  }

  checkNewPairs() {
    const slots = this.slots(Tree.Static | Tree.Moving);
    const bounds = slots.map((slot) => this.broadphase.getBounds(slot, new Bounds()));
    const expected: number[][] = [];
    for (let i = 0; i < slots.length; i++) {
      for (let j = i + 1; j < slots.length; j++) {
        if (!bounds[i].overlaps(bounds[j])) continue;
        const [a, b] = [slots[i], slots[j]];
        const either = (name) => this.field(a, name) | this.field(b, name);
        if (!either('moved') || !(either('tree') & Tree.Moving)) continue;
        if (this.field(a, 'owner') !== this.field(b, 'owner') && !this.broadphase.pairs.has(a, b))
          expected.push([a, b]);
      }
    }
    expect(this.newPairs().join(' ')).toBe(expected.join(' '));
    return expected;
  }

  checkQuery(bounds, trees = ALL) {
    const expected = this.slots(trees).filter((slot) => this.boundsOf(slot).overlaps(bounds));
    expect(this.query(bounds, trees)).toEqual(expected);
  }

  /** Every proxy on the way is visited once, and none is that lies further than `slack` off the way. */
  checkSweep(bounds, direction, distance, trees, slack) {
    const reached = (margin) =>
      this.slots(trees).filter((slot) => {
        const entry = entryDistance(bounds, direction, this.boundsOf(slot).inflate(margin));
        return entry <= distance && entry < Infinity;
      });
    const visited = this.sweep(bounds, direction, distance, trees);
    const allowed = new Set(reached(slack));
    expect(new Set(visited).size).toBe(visited.length);
    expect(reached(0).filter((slot) => !visited.includes(slot))).toEqual([]);
    expect(visited.filter((slot) => !allowed.has(slot))).toEqual([]);
  }

  depth(node) {
    const children = [0, 1, 2, 3].map((lane) => this.broadphase.forest.childAt(node * NodeRecord.size + lane));
    return 1 + Math.max(...children.map((child) => (child > 0 ? this.depth(child) : 0)));
  }

  /** The mean number of nodes visited in searching for these proxies' own bounds. The tree is left as it is. */
  searchCost(tree, slots = this.slots(tree)) {
    const { tallies } = this.broadphase.forest;
    const before = tallies.int(tree, TreeRecord.work);
    this.broadphase.forest.reserveForSearch();
    for (const slot of slots) this.memory.kernels.findPartners(slot, this.broadphase.pairs.mask);
    const visits = tallies.int(tree, TreeRecord.work) - before;
    tallies.setInt(tree, TreeRecord.work, before);
    return visits / slots.length;
  }
}
