/** The time of impact with a mesh or a heightfield: each triangle along the shape's path is a piece of the target. */

import { Bounds } from '../../math/bounds';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { findLowestPoint, isInFront } from '../distance/plane-distance';
import type { ConvexShape, Shape } from '../shapes/shape';
import { MANY_TRIANGLES, TreeSearch } from '../shapes/surface/tree-search';
import type { TriangleSurface } from '../shapes/surface/triangle-surface';
import { Triangle } from '../shapes/triangle';
import { getMovingBounds } from './relative-motion';
import { ImpactSearch, TOLERANCE_SHARE } from './time-of-impact';

/** A normal that points against a triangle's by more than this cosine would push the shape out through its back. */
const THROUGH_COSINE = 0.5;

/** A centroid that would cross a triangle is stopped at this share of the height at which it started. */
const CENTROID_SHARE = 7 / 8;

/** Enough to find a micrometre of a path a kilometre long. */
const BISECTIONS = 30;

const pose = new Pose();
const bounds = new Bounds();
const triangle = new Triangle();
const direction = new Vec3();
const point = new Vec3();
const offset = new Vec3();

class NodeSearch extends TreeSearch {
  constructor(private readonly owner: SurfaceImpactSearch) {
    super();
  }

  protected measure(): void {
    this.owner.measureBox(this.box);
  }
}

class SurfaceImpactSearch extends ImpactSearch {
  private readonly nodes: NodeSearch = new NodeSearch(this);

  protected override search(target: Shape): void {
    const { motion } = this;
    const surface = target as TriangleSurface;
    getMovingBounds(motion, bounds, direction);
    const walk = surface.borrowWalk();
    const { x, y, z } = direction;
    const length = Math.sqrt(x * x + y * y + z * z);
    walk.reach = length * this.impact.fraction;
    direction.set(length > 0 ? x / length : 0, length > 0 ? y / length : 1, length > 0 ? z / length : 0);
    walk.start(bounds.inflate(-Math.min(this.harmlessDepth, motion.shape.innerRadius)), direction);
    let count = 0;
    while (count <= MANY_TRIANGLES && walk.advance()) {
      count += walk.end - walk.first;
      for (let i = walk.first; i < walk.end && count <= MANY_TRIANGLES; i++) {
        const index = walk.triangles[i];
        if (walk.meets(surface.getCorners(index, triangle))) this.searchTriangle(surface, index);
      }
      walk.reach = length * this.impact.fraction;
    }
    surface.returnWalk(walk);
    if (count > MANY_TRIANGLES) this.searchTree(surface);
  }

  /** No box can be passed over where the shape starts sunk in the surface, so one that is widely sunk is left to its contacts. */
  private searchTree(surface: TriangleSurface): void {
    const { nodes } = this;
    const tree = surface.getTree();
    let sunkCount = 0;
    nodes.limit = this.impact.fraction;
    nodes.start(tree.root);
    for (let index = nodes.next(tree); index >= 0; index = nodes.next(tree)) {
      if (this.startsSunk(surface, index) && ++sunkCount > MANY_TRIANGLES) {
        this.isFound = false;
        return;
      }
      this.searchTriangle(surface, index);
      nodes.limit = this.impact.fraction;
    }
  }

  /** Whether the shape starts at a harmful depth in a triangle that faces it. */
  private startsSunk(surface: TriangleSurface, index: number): boolean {
    const { motion, current, center } = this;
    const { a, normal } = surface.getTriangle(index, triangle);
    if (!isInFront(center, triangle)) {
      if (!surface.doubleSided) return false;
      normal.negate(normal);
    }
    if (findLowestPoint(motion.shape, motion.start, normal, point).sub(point, a).dot(normal) > -this.harmlessDepth)
      return false;
    this.measurePiece(triangle, motion.start);
    return current.distance < -this.harmlessDepth;
  }

  /** A node's bound is when the shape first gets to a harmful depth in its box. */
  measureBox(box: ConvexShape): void {
    const { motion, barrier } = this;
    this.measurePiece(box, motion.start);
    barrier.fraction = 0;
    this.tolerance = TOLERANCE_SHARE * this.harmlessDepth;
    this.level = this.tolerance - this.harmlessDepth;
    this.nodes.bound = this.descend(box, this.impact) ? barrier.fraction : Infinity;
  }

  private searchTriangle(surface: TriangleSurface, index: number): void {
    const { motion, current, center } = this;
    const isFront = isInFront(center, surface.getTriangle(index, triangle));
    if (!isFront && !surface.doubleSided) return;
    if (!isFront) triangle.normal.negate(triangle.normal);
    this.chooseTriangle();
    if (this.clearsFace((isFront ? triangle.frontRidges : triangle.backRidges) === 0)) return;
    this.measurePiece(triangle, motion.start);
    const isCut = current.distance < 0;
    if (!(isCut && this.comesBackOut()) && this.findTouch(triangle)) return;
    if (isCut) this.stopCentroid();
  }

  /** Whether a shape that already cuts the triangle goes no further under it. A thin one may be cut right through. */
  private comesBackOut(): boolean {
    const { motion, barrier } = this;
    this.chooseTriangle();
    motion.restart(barrier);
    barrier.offset += barrier.height - this.harmlessDepth;
    barrier.height = this.harmlessDepth;
    return motion.staysAbove(barrier);
  }

  /** A shape that already cuts the triangle may pass through it and never be any deeper. Its centroid must not. */
  private stopCentroid(): void {
    const { motion, touch, center } = this;
    const { a, b, c, normal } = triangle;
    if (motion.getEnd().toWorld(motion.shape.centroid, point).sub(point, a).dot(normal) >= 0) return;
    touch.fraction = 1;
    this.lowerCentroid(0);
    if (Math.abs(sideOf(a, b) + sideOf(b, c) + sideOf(c, a)) < 2) return;
    touch.point.copy(point);
    touch.normal.copy(normal);
    this.lowerCentroid(CENTROID_SHARE * offset.sub(center, a).dot(normal));
    if (touch.fraction < this.impact.fraction) this.recordTouch();
  }

  /** Gives a touch the triangle's own normal, unless the shape has come at its edge from under its plane. */
  protected override preferFace(): void {
    const { motion, touch } = this;
    const { a, normal } = triangle;
    findLowestPoint(motion.shape, motion.getPose(touch, pose), normal, point);
    const isAbove = point.sub(point, a).dot(normal) > -this.harmlessDepth;
    if (isAbove || touch.normal.dot(normal) < -THROUGH_COSINE) touch.normal.copy(normal);
  }

  /** Takes `touch.fraction` back to when the centroid comes down to a height over the triangle, and leaves it in `point`. */
  private lowerCentroid(height: number): void {
    const { motion, touch } = this;
    let early = 0;
    let late = touch.fraction;
    for (let i = 0; i < BISECTIONS; i++) {
      touch.fraction = (early + late) / 2;
      motion.getPose(touch, pose).toWorld(motion.shape.centroid, point);
      if (offset.sub(point, triangle.a).dot(triangle.normal) > height) early = touch.fraction;
      else late = touch.fraction;
    }
  }

  private chooseTriangle(): void {
    const { barrier } = this;
    const { x, y, z } = barrier.normal.copy(triangle.normal);
    barrier.offset = x * triangle.a.x + y * triangle.a.y + z * triangle.a.z;
  }
}

export const surfaceImpactSearch: ImpactSearch = new SurfaceImpactSearch();

/** 1, 0 or -1: the side of an edge of the triangle on which `point` lies. */
function sideOf(from: Vec3, to: Vec3): number {
  return Math.sign(direction.cross(direction.sub(to, from), offset.sub(point, from)).dot(triangle.normal));
}
