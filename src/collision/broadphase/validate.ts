/** Audits the whole broadphase. Tests call it; the engine does not. */

import { LANES, NONE } from '../../memory/record';
import type { Broadphase } from './broadphase';
import type { Forest } from './forest';
import { AXES, COORDINATES, LeafRecord, NodeRecord, row, TreeRecord } from './layout';
import { BUCKET_WORDS, type PairSet } from './pair-set';
import { ProxyRecord, Tree } from './proxy';
import type { ProxyTree } from './proxy-tree';

function check(isTrue: boolean, fault: string, where: number): void {
  if (!isTrue) throw new Error(`Broken broadphase: ${fault} (${where})`);
}

/** One coordinate of what the bounds of a child ought to be. */
function expectedBound({ nodes, proxies }: Forest, child: number, coordinate: number): number {
  const isLow = coordinate < AXES;
  if (child < 0) return proxies.float(-child, (isLow ? ProxyRecord.low : ProxyRecord.high) + (coordinate % AXES));
  let bound = isLow ? Infinity : -Infinity;
  for (let lane = 0; child > 0 && lane < LANES; lane++) {
    const value = nodes.float(child, row(coordinate) + lane);
    if (isLow ? value < bound : value > bound) bound = value;
  }
  return bound;
}

/** Adds the tree's nodes, and its proxies negated, to `seen`. */
function validateTree(forest: Forest, { root, waiting }: ProxyTree, seen: Set<number>): void {
  const { nodes, leaves, proxies, tallies } = forest;
  const meet = (child: number) => {
    check(!seen.has(child), 'a child is held twice', child);
    check(child > 0 || proxies.int(-child, ProxyRecord.tree) === root, 'a proxy is in the wrong tree', -child);
    seen.add(child);
  };
  let leafCount = 0;
  let wornCount = 0;
  const queue: number[] = [root];
  check(nodes.int(root, NodeRecord.place) === NONE, 'a root has a parent', root);
  for (const node of queue) {
    const worn = nodes.int(node, NodeRecord.worn);
    wornCount += worn;
    let childCount = 0;
    for (let place = node * NodeRecord.size, end = place + LANES; place < end; place++) {
      const child = forest.childAt(place);
      for (let coordinate = 0; coordinate < COORDINATES; coordinate++) {
        const [actual, expected] = [nodes.f32[place + row(coordinate)], expectedBound(forest, child, coordinate)];
        check(actual === expected || Object.is(actual, expected), 'bounds do not fit their child', child);
      }
      if (child === NONE) continue;
      childCount++;
      meet(child);
      const back = child > 0 ? nodes.int(child, NodeRecord.place) : leaves.int(-child, LeafRecord.place);
      check(back === place, 'a child does not know its place', child);
      check(child < 0 || nodes.int(child, NodeRecord.worn) <= worn, 'a worn node has an unworn parent', child);
      if (child > 0) queue.push(child);
      else leafCount++;
    }
    check(node === root || childCount >= 2, 'a node has fewer than two children', node);
  }
  check(leafCount === tallies.int(root, TreeRecord.leafCount), 'a tree miscounts its proxies', root);
  check(wornCount === tallies.int(root, TreeRecord.wornCount), 'a tree miscounts its worn nodes', root);

  for (let i = 0; i < waiting.count; i++) {
    const slot = waiting.i32[i];
    meet(-slot);
    check(leaves.int(slot, LeafRecord.place) === NONE, 'a waiting proxy has a place', slot);
    check(leaves.int(slot, LeafRecord.waitingIndex) === i, 'a waiting proxy does not know its index', slot);
  }
}

function validatePairs(pairs: PairSet): void {
  let size = 0;
  for (let bucket = 0; bucket <= pairs.mask; bucket++) {
    const [low, high] = [pairs.i32[BUCKET_WORDS * bucket], pairs.i32[BUCKET_WORDS * bucket + 1]];
    if (low === NONE) continue;
    size++;
    check(low <= high && pairs.has(low, high), 'a pair cannot be found', bucket);
  }
  check(size === pairs.size, 'the pairs are miscounted', size);
}

/** Throws if any invariant is broken. It changes nothing. */
export function validateBroadphase({ forest, trees, moved, pairs }: Broadphase): void {
  const { nodes, leaves, proxies } = forest;
  const seen = new Set<number>();
  for (const tree of trees) validateTree(forest, tree, seen);

  let nodeCount = 0;
  for (let node = nodes.after(Tree.Trigger); node !== NONE; node = nodes.after(node), nodeCount++) {
    check(seen.has(node), 'a node is lost', node);
  }
  check([...seen].filter((child) => child > 0).length === nodeCount, 'a free node is in a tree', nodeCount);

  let movedCount = 0;
  for (let slot = 1; slot < proxies.count; slot++) {
    check(seen.has(-slot) === (proxies.int(slot, ProxyRecord.tree) !== 0), 'a proxy is in no tree', slot);
    if (proxies.int(slot, ProxyRecord.moved) === 0) continue;
    movedCount++;
    const index = leaves.int(slot, LeafRecord.movedIndex);
    check(seen.has(-slot) && index < moved.count && moved.i32[index] === slot, 'a moved proxy is not listed', slot);
  }
  check(movedCount === moved.count, 'a proxy is listed but has not moved', movedCount);
  validatePairs(pairs);
}
