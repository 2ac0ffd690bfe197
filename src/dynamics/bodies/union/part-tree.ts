/**
 * A bounding volume hierarchy over a body's parts, which finds those that may cut one, or be cut by it, without visiting
 * the rest even where all overlap.
 *
 * It is a treap: a binary search tree in the Morton order of the parts' positions, kept balanced by being a heap of
 * scrambled ids too. Each node holds one part, and knows three things of its subtree: the bounds, the part of the
 * highest rank, and the lowest that is not buried.
 */

import { Bounds } from '../../../math/bounds';
import { mix } from '../../../memory/hash';
import { isBuried, outranks, type Part } from './part';

export type PartTree = PartNode | null;

class PartNode {
  /** The parts before its own, and those after. */
  readonly children: PartTree[] = [null, null];
  readonly bounds = new Bounds();
  highest!: Part;
  lowest!: Part | null;

  constructor(readonly part: Part) {}

  setChild(side: number, tree: PartTree): this {
    const { part, children, bounds } = this;
    children[side] = tree;
    bounds.copy(part.bounds);
    this.highest = part;
    this.lowest = isBuried(part) ? null : part;
    for (const child of children) {
      if (!child) continue;
      bounds.include(child.bounds);
      if (outranks(child.highest, this.highest)) this.highest = child.highest;
      if (!this.lowest || (child.lowest && outranks(this.lowest, child.lowest))) this.lowest = child.lowest;
    }
    return this;
  }
}

const isAbove = (a: PartNode, b: PartNode) => mix(a.part.id) > mix(b.part.id);

/** The child of `node` under which `part` belongs. In Morton order the axis with the highest differing bit decides. */
function sideOf({ part: own }: PartNode, part: Part): number {
  let side = part.id > own.id;
  let sameBits = 32;
  for (let axis = 0; axis < 3; axis++) {
    const a = own.cell[axis];
    const b = part.cell[axis];
    if (Math.clz32(a ^ b) >= sameBits) continue;
    sameBits = Math.clz32(a ^ b);
    side = b > a;
  }
  return +side;
}

/** Returns the tree with `part` in it. For a part that it holds already, it takes note of a new remainder. */
export function withPart(node: PartTree, part: Part): PartNode {
  node ??= new PartNode(part);
  if (node.part === part) return node.setChild(0, node.children[0]);
  const side = sideOf(node, part);
  const child = withPart(node.children[side], part);
  return isAbove(child, node)
    ? child.setChild(1 - side, node.setChild(side, child.children[1 - side]))
    : node.setChild(side, child);
}

/** Returns the tree without `part`, which it must hold. */
export function withoutPart(tree: PartTree, part: Part): PartTree {
  const node = tree as PartNode;
  if (node.part === part) return join(node.children[0], node.children[1]);
  const side = sideOf(node, part);
  return node.setChild(side, withoutPart(node.children[side], part));
}

function join(before: PartTree, after: PartTree): PartTree {
  if (!before || !after) return before ?? after;
  return isAbove(before, after)
    ? before.setChild(1, join(before.children[1], after))
    : after.setChild(0, join(before, after.children[0]));
}

/** Visits the parts in the subtrees that `mayHold` accepts, outward from `part` in the tree's order. */
export function search(
  node: PartTree,
  part: Part,
  mayHold: (node: PartNode) => boolean,
  visit: (other: Part) => void,
): void {
  if (!node || !mayHold(node)) return;
  const side = sideOf(node, part);
  search(node.children[side], part, mayHold, visit);
  visit(node.part);
  search(node.children[1 - side], part, mayHold, visit);
}
