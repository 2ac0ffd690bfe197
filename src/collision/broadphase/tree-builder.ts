/**
 * Builds a tree from the top down, over a mixture of proxies and whole subtrees that are kept as they are.
 *
 * Each box is taken as a point with six coordinates, and a group is cut through the middle of the coordinate that
 * varies most. Among boxes of one size that is the usual cut through space. But a box far larger than its neighbours,
 * such as the ground, stands out in some coordinate and is parted from them near the root, where it swells no node.
 */

import { IntList } from '../../math/int-list';
import { List } from '../../memory/list';
import { LANES, NONE } from '../../memory/record';
import type { Forest } from './forest';
import { NodeRecord, Regions, SPARE_BOX } from './layout';
import type { Tree } from './proxy';

/**
 * A node is lopsided if one child has more than this share of its proxies. Such a node is never kept, or else a large
 * subtree could be wrapped in one more node by every rebuild, and sink without end.
 */
const LOPSIDED_SHARE = 0.6;

export class TreeBuilder {
  /** The slots of the boxes, which building sorts into groups. */
  private readonly order: List;
  /** The child that each box stands for, by the box's slot. */
  private readonly children = IntList.scratch();

  constructor(private readonly forest: Forest) {
    this.order = new List(forest.memory, Regions.order, 'scratch');
  }

  /** Rebuilds the worn nodes of a tree, or all of its nodes, and takes in the proxies of `waiting`. */
  build(tree: Tree, waiting: List, keepsUnworn: boolean): void {
    const { forest, children, order } = this;
    children.clear().push(NONE);
    this.takeApart(tree, keepsUnworn);
    for (let i = 0; i < waiting.count; i++) {
      const box = this.addBox(-waiting.i32[i]);
      forest.memory.kernels.copyProxyToBox(waiting.i32[i], box);
    }

    const count = children.count - 1;
    order.resize(count);
    for (let i = 0; i < count; i++) order.i32[i] = SPARE_BOX + 1 + i;
    this.fillNode(tree, 0, count);
  }

  /** Frees the nodes to be rebuilt, and makes a box for each child that they leave behind. */
  private takeApart(tree: Tree, keepsUnworn: boolean): void {
    const { forest } = this;
    const { nodes, queue } = forest;
    queue.reset();
    queue.push(tree);
    while (queue.count > 0) {
      const node = queue.pop();
      for (let place = node * NodeRecord.size, end = place + LANES; place < end; place++) {
        const child = forest.childAt(place);
        if (child > 0 && !(keepsUnworn && this.isWorthKeeping(child))) queue.push(child);
        else if (child !== NONE) {
          const box = this.addBox(child);
          forest.memory.kernels.copyPlaceToBox(place, box);
        }
      }
      if (node !== tree) nodes.free(node);
    }
  }

  private isWorthKeeping(node: number): boolean {
    const { nodes } = this.forest;
    const isLopsided = nodes.int(node, NodeRecord.heaviestChild) > LOPSIDED_SHARE * nodes.int(node, NodeRecord.weight);
    return nodes.int(node, NodeRecord.worn) === 0 && !isLopsided;
  }

  /** Returns the slot of a new box for the child. */
  private addBox(child: number): number {
    const slot = this.children.count;
    this.children.push(child);
    this.forest.boxes.resize(slot + 1);
    return slot;
  }

  /** Shares a group of boxes among the lanes of a node, by cutting the largest part until there are four. */
  private fillNode(node: number, begin: number, end: number): void {
    const first = node * NodeRecord.size;
    this.forest.clearNode(node);
    if (end - begin <= LANES) {
      for (let i = begin; i < end; i++) this.fillPlace(first + i - begin, i, i + 1);
      return;
    }
    // Four or more boxes always give four parts: begin, a, b, c, end.
    let a = this.split(begin, end);
    let b = a;
    if (a - begin > end - a) a = this.split(begin, a);
    else b = this.split(a, end);
    let c = b;
    if (end - b >= Math.max(a - begin, b - a)) c = this.split(b, end);
    else if (b - a >= a - begin) b = this.split(a, b);
    else {
      b = a;
      a = this.split(begin, a);
    }
    this.fillPlace(first, begin, a);
    this.fillPlace(first + 1, a, b);
    this.fillPlace(first + 2, b, c);
    this.fillPlace(first + 3, c, end);
  }

  private split(begin: number, end: number): number {
    return this.forest.memory.kernels.splitBoxes(begin, end);
  }

  private fillPlace(place: number, begin: number, end: number): void {
    const { memory, nodes } = this.forest;
    if (end - begin === 1) {
      const box = this.order.i32[begin];
      memory.kernels.adoptBox(place, this.children.items[box], box);
    } else {
      const node = nodes.allocate();
      this.fillNode(node, begin, end);
      memory.kernels.adoptNode(place, node);
    }
  }
}
