/**
 * The bounding-volume tree of a mesh, in one flat buffer of 32 bytes a node.
 *
 * A node's lower child comes right after it. Bounds are single precision, but relative to the middle of the mesh and
 * padded, so they hold their triangles with the tolerance to spare however far the mesh is from its origin.
 */

import type { Bounds } from '../../../math/bounds';
import type { IntList } from '../../../math/int-list';
import { Vec3 } from '../../../math/vec3';
import type { SurfaceTree } from '../surface/tree-search';
import { TriangleWalk } from '../surface/walk';
import type { MeshData } from './clean';
import { MAX_DEPTH, Splitter } from './split';
import { SINGLE_PRECISION } from './tolerance';

/** The words of a node. Nodes are named by the offset of their first word. */
const MIN = 0;
const MAX = 3;
/** For a leaf, where its triangles start in `order`; for a split, the upper child. */
export const LINK = 6;
/** For a leaf, its triangle count; for a split, minus its axis. */
export const KIND = 7;
export const NODE_SIZE = 8;

const middle = new Float64Array(3);
const pending = new Int32Array(MAX_DEPTH + 2);

export class MeshTree implements SurfaceTree {
  readonly root = 0;
  /** The triangles, leaf by leaf. */
  readonly order: Int32Array;
  readonly origin: Vec3;
  /** Two views of the nodes. */
  readonly floats: Float32Array;
  readonly integers: Int32Array;
  private readonly mesh: MeshData;
  private readonly padding: number;

  /** Keeps and rearranges `triangles`. */
  constructor(mesh: MeshData, triangles: Int32Array, bounds: Bounds, tolerance: number) {
    this.mesh = mesh;
    this.order = triangles;
    this.padding = tolerance;
    this.origin = bounds.getCenter(new Vec3());
    const { outline } = new Splitter(mesh, triangles, this.origin);
    this.floats = new Float32Array(NODE_SIZE * outline.count);
    this.integers = new Int32Array(this.floats.buffer);
    this.origin.store(middle, 0);
    // Backward, children come before their parent, and the lower child is the last finished.
    let finished = 0;
    let end = triangles.length;
    for (let node = this.floats.length - NODE_SIZE; node >= 0; node -= NODE_SIZE) {
      const kind = outline.pop();
      this.integers[node + KIND] = kind;
      if (kind > 0) {
        end -= kind;
        this.fitLeaf(node, end, kind);
      } else {
        finished -= 2;
        this.fitSplit(node, pending[finished]);
      }
      pending[finished++] = node;
    }
  }

  /** Without the padding, which would hide that a flat floor is no nearer in one place than in another. */
  getBounds(node: number, out: Bounds): boolean {
    const { floats, origin } = this;
    out.min.set(floats[node + MIN], floats[node + MIN + 1], floats[node + MIN + 2]).add(out.min, origin);
    out.max.set(floats[node + MAX], floats[node + MAX + 1], floats[node + MAX + 2]).add(out.max, origin);
    out.inflate(-this.padding);
    return true;
  }

  split(node: number, out: IntList): void {
    const link = this.integers[node + LINK];
    const kind = this.integers[node + KIND];
    for (let i = 0; i < kind; i++) out.push(~this.order[link + i]);
    if (kind > 0) return;
    out.push(node + NODE_SIZE);
    out.push(link);
  }

  private fitLeaf(node: number, first: number, count: number): void {
    const { floats, padding, order } = this;
    const { vertices, indices } = this.mesh;
    this.integers[node + LINK] = first;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let i = first; i < first + count; i++) {
        const corner = 3 * order[i];
        const a = vertices[3 * indices[corner] + axis];
        const b = vertices[3 * indices[corner + 1] + axis];
        const c = vertices[3 * indices[corner + 2] + axis];
        low = Math.min(low, a, b, c);
        high = Math.max(high, a, b, c);
      }
      low -= middle[axis];
      high -= middle[axis];
      floats[node + MIN + axis] = low - padding - SINGLE_PRECISION * Math.abs(low);
      floats[node + MAX + axis] = high + padding + SINGLE_PRECISION * Math.abs(high);
    }
  }

  private fitSplit(node: number, upper: number): void {
    const { floats } = this;
    const lower = node + NODE_SIZE;
    this.integers[node + LINK] = upper;
    for (let axis = 0; axis < 3; axis++) {
      floats[node + MIN + axis] = Math.min(floats[lower + MIN + axis], floats[upper + MIN + axis]);
      floats[node + MAX + axis] = Math.max(floats[lower + MAX + axis], floats[upper + MAX + axis]);
    }
  }
}

/** Goes down the tree, into the child on the near side of each split first. A batch is a leaf. */
export class TreeWalk extends TriangleWalk {
  private readonly tree: MeshTree;
  private readonly stack = new Int32Array(MAX_DEPTH);
  private depth = 0;
  /** A bit for each axis along which the path runs downward. */
  private downward = 0;

  constructor(tree: MeshTree, tolerance: number) {
    super(tolerance);
    this.tree = tree;
    this.triangles = tree.order;
  }

  override start(bounds: Bounds, direction: Vec3): void {
    super.start(bounds, direction);
    this.downward = (direction.x < 0 ? 1 : 0) | (direction.y < 0 ? 2 : 0) | (direction.z < 0 ? 4 : 0);
    this.stack[0] = 0;
    this.depth = 1;
  }

  advance(): boolean {
    const { stack, downward, reach, leading, trailing } = this;
    const { floats, integers, origin } = this.tree;
    const { x: inverseX, y: inverseY, z: inverseZ } = this.inverse;
    const leadX = leading.x - origin.x;
    const leadY = leading.y - origin.y;
    const leadZ = leading.z - origin.z;
    const trailX = trailing.x - origin.x;
    const trailY = trailing.y - origin.y;
    const trailZ = trailing.z - origin.z;
    const nearX = downward & 1 ? MAX : MIN;
    const nearY = downward & 2 ? MAX : MIN;
    const nearZ = downward & 4 ? MAX : MIN;
    for (let depth = this.depth; depth > 0; ) {
      for (let node = stack[--depth]; ; ) {
        const enterX = (floats[node + nearX] - leadX) * inverseX;
        const enterY = (floats[node + nearY + 1] - leadY) * inverseY;
        const enterZ = (floats[node + nearZ + 2] - leadZ) * inverseZ;
        const exitX = (floats[node + MAX - nearX] - trailX) * inverseX;
        const exitY = (floats[node + MAX - nearY + 1] - trailY) * inverseY;
        const exitZ = (floats[node + MAX - nearZ + 2] - trailZ) * inverseZ;
        // The box misses if it leaves one slab before it enters another. One branch on all the tests predicts best.
        const missesX = +(enterX > exitY) | +(enterX > exitZ) | +(enterX > reach) | +(exitX < 0);
        const missesY = +(enterY > exitX) | +(enterY > exitZ) | +(enterY > reach) | +(exitY < 0);
        const missesZ = +(enterZ > exitX) | +(enterZ > exitY) | +(enterZ > reach) | +(exitZ < 0);
        if (missesX | missesY | missesZ) break;
        const link = integers[node + LINK];
        const kind = integers[node + KIND];
        if (kind > 0) {
          this.first = link;
          this.end = link + kind;
          this.depth = depth;
          return true;
        }
        const isUpperNear = (downward >> (0 - kind)) & 1;
        stack[depth++] = isUpperNear ? node + NODE_SIZE : link;
        node = isUpperNear ? link : node + NODE_SIZE;
      }
    }
    this.depth = 0;
    return false;
  }
}
