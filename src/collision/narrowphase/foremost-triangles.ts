/**
 * Chooses a few triangles to stand for the many thousands that lie under a wide shape.
 *
 * The surface's tree is opened level by level, keeping only the nodes that are near the shape itself. Often that ends
 * in a short list of triangles, and nothing is lost. If the list would grow too long, each of its nodes gives only the
 * triangle that reaches furthest toward the shape. Those include the deepest of all, and are spread over the whole area
 * of contact, which is all that a manifold keeps anyway.
 */

import { Basis } from '../../math/basis';
import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { findLowestPoint, isInFront } from '../distance/plane-distance';
import { Separation } from '../distance/separation';
import { measureSeparation } from '../distance/signed-distance';
import type { ConvexShape, SurfaceShape } from '../shapes/shape';
import { type SurfaceTree, TreeSearch } from '../shapes/surface/tree-search';
import { Triangle, updateNormal } from '../shapes/triangle';
import { DEPTH_TIE } from './tolerances';

/** The longest list of nodes. A level has up to four times as many as the one before, so an area gets at least 8 by 8. */
const MAX_NODES = 256;

const toRider = new Basis();
const fromRider = new Basis();
const riderBounds = new Bounds();
const localBounds = new Bounds();
const separation = new Separation();
const triangle = new Triangle();
const centroid = new Vec3();
const half = new Vec3();
const corners = [new Vec3(), new Vec3(), new Vec3()];
const vector = new Vec3();

/** The widest gap between two boxes along an axis. */
function gapBetween({ min, max }: Bounds, other: Bounds): number {
  const below = Math.max(other.min.x - max.x, other.min.y - max.y, other.min.z - max.z);
  return Math.max(below, min.x - other.max.x, min.y - other.max.y, min.z - other.max.z);
}

/** A triangle's score is its signed distance from the rider. The gap along any axis is a lower bound on that. */
class GapSearch extends TreeSearch {
  declare rider: ConvexShape;
  /** The rider, in the surface's space. */
  readonly pose = new Pose();

  /** The axes are the surface's, the rider's, and the rider's normal nearest to the middle of the box. */
  protected measure(): void {
    const { bounds } = this.box;
    const { m } = toRider;
    const { abs } = Math;
    const { x, y, z } = bounds.getHalfExtents(half);
    const middle = this.bringIn(bounds.getCenter(vector), separation.pointB);
    vector.x = abs(m[0]) * x + abs(m[1]) * y + abs(m[2]) * z;
    vector.y = abs(m[3]) * x + abs(m[4]) * y + abs(m[5]) * z;
    vector.z = abs(m[6]) * x + abs(m[7]) * y + abs(m[8]) * z;
    localBounds.setCentered(middle, vector);
    this.bound = Math.max(gapBetween(bounds, riderBounds), gapBetween(localBounds, this.rider.bounds));
    if (this.bound >= this.limit || !this.findNormal()) return;
    const n = vector.rotate(this.pose.rotation, separation.normal);
    this.bound = Math.max(this.bound, separation.distance - abs(n.x) * x - abs(n.y) * y - abs(n.z) * z);
  }

  /** The same for a triangle, with its own normal too. One that the rider is behind does not count, unless backs do. */
  measureTriangle(surface: SurfaceShape, index: number): void {
    const { a, b, c, normal } = surface.getCorners(index, triangle);
    localBounds.clear().includePoint(this.bringIn(a, corners[0]));
    localBounds.includePoint(this.bringIn(b, corners[1])).includePoint(this.bringIn(c, corners[2]));
    this.bound = gapBetween(localBounds, this.rider.bounds);
    if (this.bound >= this.limit) return;
    localBounds.getCenter(separation.pointB);
    if (this.findNormal()) {
      const { normal: out, pointB, distance } = separation;
      const nearest = Math.min(corners[0].dot(out), corners[1].dot(out), corners[2].dot(out));
      this.bound = Math.max(this.bound, distance + nearest - pointB.dot(out));
      if (this.bound >= this.limit) return;
    }
    const isFront = isInFront(centroid, updateNormal(triangle));
    if (!isFront) normal.negate(normal);
    const height = findLowestPoint(this.rider, this.pose, normal, vector).sub(vector, a).dot(normal);
    this.bound = isFront || surface.doubleSided ? Math.max(this.bound, height) : Infinity;
  }

  /** The index of the nearest triangle under a node, if any is within the limit; else -1. */
  findNearest(surface: SurfaceShape, tree: SurfaceTree, node: number): number {
    let nearest = -1;
    this.start(node);
    for (let index = this.next(tree); index >= 0; index = this.next(tree)) {
      this.measureTriangle(surface, index);
      separation.distance = this.limit;
      if (this.bound >= this.limit || !measureSeparation(triangle, this.rider, this.pose, separation)) continue;
      nearest = index;
      // On flat ground all are equally near, and the first will do.
      this.limit = separation.distance - DEPTH_TIE;
    }
    return nearest;
  }

  private bringIn(point: Vec3, out: Vec3): Vec3 {
    const { m } = toRider;
    const { x, y, z } = out.sub(point, this.pose.position);
    return out.set(m[0] * x + m[1] * y + m[2] * z, m[3] * x + m[4] * y + m[5] * z, m[6] * x + m[7] * y + m[8] * z);
  }

  /** Finds a plane that has the rider behind it, and the height of `separation.pointB` above that. */
  private findNormal(): boolean {
    const { rider } = this;
    if (rider.measurePoint(separation)) {
      separation.distance -= rider.rounding;
      return true;
    }
    if (rider.polytope === null) return false;
    const { planes, faceCount } = rider.polytope;
    separation.distance = -Infinity;
    for (let at = 0; at < 4 * faceCount; at += 4) {
      const height = vector.load(planes, at).dot(separation.pointB) - planes[at + 3];
      if (height <= separation.distance) continue;
      separation.distance = height;
      separation.normal.copy(vector);
    }
    return true;
  }
}

const search = new GapSearch();
const nodes = IntList.scratch();
const children = IntList.scratch();

/** Lists in `out` the triangles that stand for all those within `range` of the rider, whose pose is in the surface's space. */
export function findForemostTriangles(
  surface: SurfaceShape,
  rider: ConvexShape,
  pose: Pose,
  range: number,
  out: IntList,
): void {
  const tree = surface.getTree();
  search.rider = rider;
  search.pose.copy(pose);
  search.limit = range;
  toRider.setInverse(fromRider.setRotation(pose.rotation));
  rider.getBounds(pose, riderBounds);
  pose.toWorld(rider.centroid, centroid);
  nodes.clear().push(tree.root);
  while (openLevel(surface, tree)) {
    nodes.clear();
    for (let i = 0; i < children.count; i++) nodes.push(children.items[i]);
  }
  for (let i = 0; i < nodes.count; i++) {
    const node = nodes.items[i];
    search.limit = range;
    const index = node < 0 ? ~node : search.findNearest(surface, tree, node);
    if (index >= 0) out.push(index);
  }
}

/** Lists in `children` the near children of `nodes`. Returns false if there are too many, or nothing was left to open. */
function openLevel(surface: SurfaceShape, tree: SurfaceTree): boolean {
  let hasOpened = false;
  children.clear();
  for (let i = 0; i < nodes.count && children.count <= MAX_NODES; i++) {
    const node = nodes.items[i];
    if (node < 0) {
      children.push(node);
      continue;
    }
    hasOpened = true;
    let kept = children.count;
    tree.split(node, children);
    for (let k = kept; k < children.count; k++) {
      const child = children.items[k];
      if (child < 0) search.measureTriangle(surface, ~child);
      else search.measureNode(tree, child);
      if (search.bound < search.limit) children.items[kept++] = child;
    }
    children.count = kept;
  }
  return hasOpened && children.count <= MAX_NODES;
}
