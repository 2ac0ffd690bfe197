/**
 * The broadphase answers "what might be near this?" from boxes alone.
 *
 * Each collider has a proxy with *fat* bounds, which change only when the collider leaves them. Two proxies can start
 * to overlap only when one of them changes, so a step searches the trees for those alone: its cost follows what moved.
 *
 * The proxy records are the only state. The trees and lists are indexes, and no answer depends on their arrangement
 * except in its order. A search may first finish edits that were put off, so any method but `reaches` may grow the
 * memory: hold no view across a call.
 */

import type { Kernels } from '../../kernel/generated/interface';
import { Bounds } from '../../math/bounds';
import type { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { List } from '../../memory/list';
import type { Memory } from '../../memory/memory';
import type { Table } from '../../memory/table';
import { Flock } from './flock';
import { Forest } from './forest';
import { BoxRecord, LARGEST_FLOAT, LeafRecord, Regions, SPARE_BOX, TreeRecord } from './layout';
import { PairSet } from './pair-set';
import { ProxyRecord, Tree } from './proxy';
import { ProxyTree } from './proxy-tree';
import { storeRoundedDown, storeRoundedUp } from './rounding';
import { Sweeper } from './sweeper';
import { TreeBuilder } from './tree-builder';
import { applyTrims, packTrims } from './trim';

const ALL_TREES = Tree.Static | Tree.Moving | Tree.Trigger;

const LOWEST = new Vec3(-LARGEST_FLOAT, -LARGEST_FLOAT, -LARGEST_FLOAT);
const HIGHEST = new Vec3(LARGEST_FLOAT, LARGEST_FLOAT, LARGEST_FLOAT);
const finite = new Bounds();
const own = new Bounds();
const other = new Bounds();

export class Broadphase {
  /** `ProxyRecord`s. A proxy has its collider's slot. */
  readonly proxies: Table;
  /** The pairs of slots that the caller already knows. The caller adds and deletes them. */
  readonly pairs: PairSet;
  readonly forest: Forest;
  /** The static, moving and trigger trees. */
  readonly trees: readonly ProxyTree[];
  /** The slots of the proxies that are marked as moved. */
  readonly moved: List;
  readonly sweeper: Sweeper;
  private flock: Flock | null = null;

  constructor(private readonly memory: Memory<Kernels>) {
    this.forest = new Forest(memory);
    this.proxies = this.forest.proxies;
    this.pairs = new PairSet(memory, Regions.pairs);
    this.moved = new List(memory, 'moved proxies', 'index');
    this.sweeper = new Sweeper(this.forest);
    const builder = new TreeBuilder(this.forest);
    this.trees = [Tree.Static, Tree.Moving, Tree.Trigger].map((tree) => new ProxyTree(this.forest, builder, tree));
  }

  /** The bounds are already fat. The new proxy counts as moved. */
  add(slot: number, id: number, owner: number, tree: Tree, bounds: Bounds): void {
    const { proxies } = this;
    proxies.occupancy.claim(slot);
    proxies.extendTo(slot);
    this.forest.leaves.extendTo(slot);
    proxies.setInt(slot, ProxyRecord.id, id);
    proxies.setInt(slot, ProxyRecord.owner, owner);
    proxies.setInt(slot, ProxyRecord.tree, tree);
    this.storeBounds(slot, bounds);
    this.treeOf(slot).add(slot);
    this.touch(slot);
  }

  /** Zeroes the proxy's record. Its pairs are the caller's to delete. */
  remove(slot: number): void {
    const { proxies } = this;
    const { leaves } = this.forest;
    this.treeOf(slot).remove(slot);
    if (proxies.int(slot, ProxyRecord.moved) !== 0) {
      const index = leaves.int(slot, LeafRecord.movedIndex);
      leaves.setInt(this.moved.removeAt(index), LeafRecord.movedIndex, index);
    }
    proxies.free(slot);
  }

  /** Gives a proxy new fat bounds. It counts as moved. */
  move(slot: number, bounds: Bounds): void {
    this.storeBounds(slot, bounds);
    this.treeOf(slot).update(slot);
    this.touch(slot);
  }

  /** As `move`, once the caller has written `low` and `high` in the proxy's record. */
  update(slot: number): void {
    this.proxies.setInt(slot, ProxyRecord.trims, 0);
    this.proxies.setInt(slot, ProxyRecord.trims + 1, 0);
    this.treeOf(slot).update(slot);
    this.touch(slot);
  }

  /** Makes a proxy count as moved, so that the pairs which the caller once turned down are offered again. */
  touch(slot: number): void {
    if (this.proxies.int(slot, ProxyRecord.moved) !== 0) return;
    this.proxies.setInt(slot, ProxyRecord.moved, 1);
    const index = this.moved.push(slot);
    this.forest.leaves.setInt(slot, LeafRecord.movedIndex, index);
  }

  /**
   * Appends the two slots of each overlapping pair that has a moved proxy, has two owners and is not in `pairs`, once,
   * and then forgets what moved. At least one of the two is in the moving tree, and neither is a trigger. The order,
   * of the pairs and within each, is arbitrary.
   */
  findNewPairs(out: IntList): void {
    const { proxies, moved, forest } = this;
    if (moved.count === 0) return;
    this.settle(Tree.Static | Tree.Moving);
    forest.reserveForSearch();
    const { kernels } = this.memory;
    const { mask } = this.pairs;
    const found = forest.found.i32;
    for (let i = 0; i < moved.count; i++) {
      const slot = moved.i32[i];
      if (proxies.int(slot, ProxyRecord.tree) === Tree.Trigger) continue;
      const count = kernels.findPartners(slot, mask);
      if (count > 0) this.getBounds(slot, own);
      for (let k = count - 1; k >= 0; k--) {
        if (!own.overlaps(this.getBounds(-found[k], other))) continue;
        out.push(slot);
        out.push(-found[k]);
      }
    }
    while (moved.count > 0) proxies.setInt(moved.pop(), ProxyRecord.moved, 0);
  }

  /** A proxy's fat bounds, trimmed. Its collider must stay within these, or it may miss a pair. */
  getBounds(slot: number, out: Bounds): Bounds {
    const { proxies } = this;
    applyTrims(proxies.vector(slot, ProxyRecord.low, out.min), proxies.int(slot, ProxyRecord.trims), 1);
    applyTrims(proxies.vector(slot, ProxyRecord.high, out.max), proxies.int(slot, ProxyRecord.trims + 1), -1);
    return out;
  }

  /** Whether a proxy's fat bounds overlap or touch `bounds`. */
  reaches(slot: number, { min, max }: Bounds): boolean {
    const { f32 } = this.proxies;
    const low = slot * ProxyRecord.size + ProxyRecord.low;
    const high = slot * ProxyRecord.size + ProxyRecord.high;
    if (f32[low] > max.x || f32[low + 1] > max.y || f32[low + 2] > max.z) return false;
    return f32[high] >= min.x && f32[high + 1] >= min.y && f32[high + 2] >= min.z;
  }

  isEmpty(tree: Tree): boolean {
    this.settle(tree);
    return this.forest.tallies.int(tree, TreeRecord.leafCount) === 0;
  }

  /** Appends, in any order, the slots whose fat bounds overlap or touch `bounds`. `trees` is a mask of `Tree`. */
  query(bounds: Bounds, trees: number, out: IntList): void {
    const { forest } = this;
    this.settle(trees);
    forest.reserveForSearch();
    // An infinite box would reach the empty lanes.
    finite.min.max(bounds.min, LOWEST);
    finite.max.min(bounds.max, HIGHEST);
    // A float is at most x just when it is at most x rounded down. So rounding inward makes the test exact.
    storeRoundedUp(forest.boxes, SPARE_BOX * BoxRecord.size + BoxRecord.low, finite.min);
    storeRoundedDown(forest.boxes, SPARE_BOX * BoxRecord.size + BoxRecord.high, finite.max);
    const found = forest.found.i32;
    for (let tree: number = Tree.Static; tree <= Tree.Trigger; tree <<= 1) {
      if ((trees & tree) === 0 || forest.tallies.int(tree, TreeRecord.leafCount) === 0) continue;
      const count = this.memory.kernels.findOverlaps(tree);
      for (let i = 0; i < count; i++) out.push(-found[i]);
    }
  }

  /**
   * Starts to move a box (a point, for a ray) along a unit direction. The caller pulls from the result each proxy that
   * the box may touch: tree by tree, and roughly nearest first in each. Meanwhile it may start other searches, but must
   * not edit the broadphase.
   */
  startSweep(bounds: Bounds, direction: Vec3, trees: number): Sweeper {
    this.settle(trees);
    this.sweeper.start(bounds, direction);
    return this.sweeper;
  }

  /** The world's one flock, which takes its memory on first use. */
  getFlock(): Flock {
    this.sweeper.prepare();
    this.flock ??= new Flock(this.forest);
    return this.flock;
  }

  /** Throws the trees and the list of moved proxies away, and makes them again from the proxy records. */
  rebuild(): void {
    const { proxies } = this;
    this.forest.clear();
    this.moved.reset();
    for (const tree of this.trees) tree.waiting.reset();
    for (let slot = 1; slot < proxies.count; slot++) {
      if (proxies.int(slot, ProxyRecord.tree) === 0) continue;
      this.treeOf(slot).add(slot);
      if (proxies.int(slot, ProxyRecord.moved) === 0) continue;
      proxies.setInt(slot, ProxyRecord.moved, 0);
      this.touch(slot);
    }
    this.settle(ALL_TREES);
  }

  private treeOf(slot: number): ProxyTree {
    return this.trees[this.proxies.int(slot, ProxyRecord.tree) >> 1];
  }

  private storeBounds(slot: number, { min, max }: Bounds): void {
    const { proxies } = this;
    storeRoundedDown(proxies, slot * ProxyRecord.size + ProxyRecord.low, min);
    storeRoundedUp(proxies, slot * ProxyRecord.size + ProxyRecord.high, max);
    proxies.setInt(slot, ProxyRecord.trims, packTrims(proxies.vector(slot, ProxyRecord.low, own.min), min));
    proxies.setInt(slot, ProxyRecord.trims + 1, packTrims(proxies.vector(slot, ProxyRecord.high, own.max), max));
  }

  /** Makes these trees ready for a search. */
  settle(mask: number): void {
    const { trees } = this;
    for (let i = 0; i < trees.length; i++) {
      const tree = trees[i];
      // A tree that a sweep is walking has nothing waiting, and must not be rebuilt under it.
      if ((mask & tree.root) !== 0 && (this.sweeper.depth === 0 || tree.waiting.count > 0)) tree.settle();
    }
  }
}
