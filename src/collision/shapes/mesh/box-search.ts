/**
 * Finds a mesh's triangles within a box.
 *
 * On a large mesh most of the time goes in waiting for memory. So this keeps a copy of the mesh's tree in which a node
 * is four packed boxes, the size of a cache line, and goes through it breadth first: the nodes of one level are all
 * known before any is read, and the processor fetches them together.
 */

import { Bounds } from '../../../math/bounds';
import { IntList } from '../../../math/int-list';
import type { MeshData } from './clean';
import { BOX_WORDS, BoxGrid, joinBoxes, meetsQuery, PAYLOAD } from './packed-boxes';
import { KIND, LINK, type MeshTree, NODE_SIZE } from './tree';

/** The boxes in a node. A leaf of the mesh's tree has no more triangles than this. */
const WIDTH = 4;
const NODE_WORDS = WIDTH * BOX_WORDS;

const queue = IntList.scratch();

export class BoxSearch {
  private readonly grid: BoxGrid;
  private readonly bounds: Bounds;
  /** A box's payload is where its node starts, or the complement of its triangle's number, or 0 if it is not in use. */
  private readonly nodes: Int32Array;
  private end = 0;

  constructor(
    private readonly mesh: MeshData,
    private readonly tree: MeshTree,
    bounds: Bounds,
  ) {
    this.bounds = new Bounds().copy(bounds);
    this.grid = new BoxGrid(bounds);
    this.nodes = new Int32Array(NODE_WORDS * countNodes(tree.integers, 0));
    this.packNode(0);
  }

  /** Appends the triangles whose bounds overlap `bounds`, and perhaps a few that miss by a thirtieth of its size. */
  find(bounds: Bounds, out: IntList, most: number): boolean {
    if (!bounds.overlaps(this.bounds)) return true;
    const { nodes, grid } = this;
    const isFine = grid.aim(bounds);
    const x = grid.query[0];
    const y = grid.query[1];
    const z = grid.query[2];
    const first = out.count;
    let found = first;
    queue.items[0] = 0;
    for (let next = 0, queued = 1; next < queued; next++) {
      const waiting = queue.reserve(queued + WIDTH);
      const triangles = out.reserve(found + WIDTH);
      // The tests are added up as numbers, since as branches they are hard to predict.
      for (let at = waiting[next], end = at + NODE_WORDS; at < end; at += BOX_WORDS) {
        const payload = nodes[at + PAYLOAD];
        const meets = meetsQuery(nodes, at, x, y, z);
        waiting[queued] = payload;
        queued += meets & +(payload > 0);
        triangles[found] = ~payload;
        found += meets & +(payload < 0);
      }
      if (found - first > most || queued > most) return false;
    }
    out.count = found;
    if (!isFine) keepOverlapping(this.mesh, bounds, first, out);
    return true;
  }

  /** Packs a node of the mesh's tree, and all below it. Returns where it starts. */
  private packNode(node: number): number {
    const { integers, order } = this.tree;
    const start = this.end;
    this.end += NODE_WORDS;
    let at = start;
    for (let i = 0; i < integers[node + KIND]; i++, at += BOX_WORDS) {
      this.packTriangle(order[integers[node + LINK] + i], at);
    }
    for (let i = 0; i < WIDTH; i++) {
      const branch = findBranch(integers, node, i);
      if (branch === 0) continue;
      this.enclose(this.packNode(branch), at);
      at += BOX_WORDS;
    }
    return start;
  }

  /** Writes at `at` the box of the packed node that begins at `start`. */
  private enclose(start: number, at: number): void {
    const { nodes } = this;
    joinBoxes(nodes, at, start, start);
    for (let box = start + BOX_WORDS; box < start + NODE_WORDS; box += BOX_WORDS) {
      if (nodes[box + PAYLOAD] !== 0) joinBoxes(nodes, at, at, box);
    }
    nodes[at + PAYLOAD] = start;
  }

  private packTriangle(triangle: number, at: number): void {
    const { vertices, indices } = this.mesh;
    const { grid } = this;
    for (let axis = 0; axis < 3; axis++) {
      const a = vertices[3 * indices[3 * triangle] + axis];
      const b = vertices[3 * indices[3 * triangle + 1] + axis];
      const c = vertices[3 * indices[3 * triangle + 2] + axis];
      grid.low[axis] = Math.min(a, b, c);
      grid.high[axis] = Math.max(a, b, c);
    }
    grid.pack(this.nodes, at);
    this.nodes[at + PAYLOAD] = ~triangle;
  }
}

/** One of a node's four grandchildren, or 0. A child that is a leaf stands for the first of its own two. */
function findBranch(integers: Int32Array, node: number, which: number): number {
  if (integers[node + KIND] > 0) return 0;
  const child = which & 2 ? integers[node + LINK] : node + NODE_SIZE;
  if (integers[child + KIND] > 0) return which & 1 ? 0 : child;
  return which & 1 ? integers[child + LINK] : child + NODE_SIZE;
}

function countNodes(integers: Int32Array, node: number): number {
  let count = 1;
  for (let i = 0; i < WIDTH; i++) {
    const branch = findBranch(integers, node, i);
    if (branch !== 0) count += countNodes(integers, branch);
  }
  return count;
}

/** Strikes from the list, from `first` on, the triangles whose bounds miss. */
function keepOverlapping({ vertices: v, indices }: MeshData, { min, max }: Bounds, first: number, list: IntList): void {
  const { items, count } = list;
  const { x: minX, y: minY, z: minZ } = min;
  const { x: maxX, y: maxY, z: maxZ } = max;
  let kept = first;
  for (let i = first; i < count; i++) {
    const triangle = items[i];
    const a = 3 * indices[3 * triangle];
    const b = 3 * indices[3 * triangle + 1];
    const c = 3 * indices[3 * triangle + 2];
    items[kept] = triangle;
    kept +=
      (+(v[a] <= maxX) | +(v[b] <= maxX) | +(v[c] <= maxX)) &
      (+(v[a] >= minX) | +(v[b] >= minX) | +(v[c] >= minX)) &
      (+(v[a + 1] <= maxY) | +(v[b + 1] <= maxY) | +(v[c + 1] <= maxY)) &
      (+(v[a + 1] >= minY) | +(v[b + 1] >= minY) | +(v[c + 1] >= minY)) &
      (+(v[a + 2] <= maxZ) | +(v[b + 2] <= maxZ) | +(v[c + 2] <= maxZ)) &
      (+(v[a + 2] >= minZ) | +(v[b + 2] >= minZ) | +(v[c + 2] >= minZ));
  }
  list.count = kept;
}
