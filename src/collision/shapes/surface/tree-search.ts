/**
 * Branch and bound over the triangles of a surface.
 *
 * Searching by a shape's box is quickest for the usual handful of triangles. But the box of a shape that is wide, or long
 * and aslant, can hold a million, nearly all far from the shape or no nearer than one that has been found. So past
 * `MANY_TRIANGLES`, a search goes down a tree of boxes, and passes over each box that cannot beat its best answer.
 */

import type { Bounds } from '../../../math/bounds';
import { IntList } from '../../../math/int-list';
import { Vec3 } from '../../../math/vec3';
import { type Passage, throughBox } from '../../casts/ray-solid';
import type { Face } from '../../narrowphase/face';
import { ConvexShape, ShapeKind } from '../shape';

/** Trying this many triangles one by one takes about as long as a descent of the tree. */
export const MANY_TRIANGLES = 512;

/** Nested boxes around a surface's triangles. A node is a number from 0 up, and a triangle is the complement of its index. */
export interface SurfaceTree {
  readonly root: number;
  /** Writes the box of a node. Returns false if there is nothing in it. */
  getBounds(node: number, out: Bounds): boolean;
  /** Appends the nodes or the triangles that are directly under a node. */
  split(node: number, out: IntList): void;
}

const vector = new Vec3();
const halfExtents = new Vec3();

/** A node's box, which the convex routines can treat as a shape. */
export class NodeBox extends ConvexShape {
  readonly type = 'convexHull';
  readonly kind = ShapeKind.Hull;

  support({ x, y, z }: Vec3, out: Vec3): Vec3 {
    const { min, max } = this.bounds;
    return out.set(x < 0 ? min.x : max.x, y < 0 ? min.y : max.y, z < 0 ? min.z : max.z);
  }

  /** Only its furthest corner: a node is measured, and nothing rests on it. */
  getFace(out: Face, direction: Vec3): Face {
    this.support(direction, vector).store(out.corners, 0);
    out.count = 1;
    out.shoulderCount = out.id = out.rounding = 0;
    return out;
  }

  cutLine(origin: Vec3, direction: Vec3, out: Passage): boolean {
    vector.sub(origin, this.bounds.getCenter(vector));
    return throughBox(this.bounds.getHalfExtents(halfExtents), vector, direction, out);
  }
}

/** Looks for the triangle of least score, depth first and most promising first. The caller pulls triangles with `next`. */
export abstract class TreeSearch {
  /** Nodes whose bound is not below this are passed over. The caller lowers it as it finds triangles. */
  declare limit: number;
  /** What `measure` last found. As a result, V8 would box it. */
  declare bound: number;
  protected readonly box = new NodeBox();
  private readonly stack = new IntList();
  private bounds = new Float64Array(64);

  constructor() {
    this.limit = this.bound = Infinity;
  }

  /** Sets `bound` to a score that no triangle in `box` is below. */
  protected abstract measure(): void;

  measureNode(tree: SurfaceTree, node: number): void {
    if (tree.getBounds(node, this.box.bounds)) this.measure();
    else this.bound = Infinity;
  }

  start(node: number): void {
    this.stack.clear().push(node);
    this.bounds[0] = -Infinity;
  }

  /** The index of the next triangle that may be below the limit, or -1. */
  next(tree: SurfaceTree): number {
    const { stack } = this;
    while (stack.count > 0) {
      const node = stack.pop();
      if (!(this.bounds[stack.count] < this.limit)) continue;
      if (node < 0) return ~node;
      this.open(tree, node);
    }
    return -1;
  }

  /** Puts a node's children in its place on the stack, with the lowest bound on top. Triangles inherit its bound. */
  private open(tree: SurfaceTree, node: number): void {
    const { stack } = this;
    const first = stack.count;
    const inherited = this.bounds[first];
    tree.split(node, stack);
    if (stack.count > this.bounds.length) {
      const larger = new Float64Array(2 * stack.count);
      larger.set(this.bounds);
      this.bounds = larger;
    }
    const { items } = stack;
    const { bounds } = this;
    for (let i = first; i < stack.count; i++) {
      const child = items[i];
      if (child < 0) this.bound = inherited;
      else this.measureNode(tree, child);
      let at = i;
      for (; at > first && bounds[at - 1] <= this.bound; at--) {
        items[at] = items[at - 1];
        bounds[at] = bounds[at - 1];
      }
      items[at] = child;
      bounds[at] = this.bound;
    }
  }
}
