/**
 * When, within a step, a moving convex shape must be stopped short of a target.
 *
 * Touching is no reason to stop: a fast body that slides along a floor touches it all the time. So each convex piece
 * of the target is asked two questions. When does the shape first touch it? And would the motion go on to take it
 * deeper than is allowed? Only then is that touch an impact.
 *
 * Both are answered by conservative advancement (after Mirtich, and Catto's advancement along a fixed axis). The
 * signed distance gives a plane with the whole piece behind it; the shape moves on while it provably stays far enough
 * above that plane; there the distance is measured again. Nothing is skipped, however thin the piece or fast the turn.
 * Before any of that, a face of the piece is tried as the plane, which settles nearly every miss.
 */

import { Bounds } from '../../math/bounds';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { distanceFromHalfSpace, findLowestPoint, isInFront } from '../distance/plane-distance';
import { Separation } from '../distance/separation';
import { measureSeparation } from '../distance/signed-distance';
import type { Polytope } from '../shapes/polytope';
import { type ConvexShape, isConvex, isSurface, type Shape } from '../shapes/shape';
import { MANY_TRIANGLES, TreeSearch } from '../shapes/surface/tree-search';
import type { TriangleSurface } from '../shapes/surface/triangle-surface';
import { Triangle } from '../shapes/triangle';
import { Barrier, RelativeMotion } from './relative-motion';
import type { Sweep } from './sweep';

/** Metres. A shape that starts closer than this is already touching, and one that is stopped ends closer than this. */
const TOUCHING_GAP = 1e-3;

/** Metres. The gap aimed at. The tolerance may bring a shape closer, but never into contact. */
const STOPPING_GAP = 0.75 * TOUCHING_GAP;

/** Metres. The least depth that is ever allowed, so that a shape can always move on. */
const MIN_ALLOWED_DEPTH = 1e-7;

/** The share of the allowed depth that a shape which starts out touching sinks before it is stopped. */
const PROGRESS_SHARE = 0.25;

/** The share of the allowed depth to which every depth and gap is found. */
const TOLERANCE_SHARE = 0.1;

/** A normal that points against a triangle's by more than this cosine would push the shape out through its back. */
const THROUGH_COSINE = 0.5;

/** A centroid that would cross a triangle is stopped at this share of the height at which it started. */
const CENTROID_SHARE = 7 / 8;

/** Enough to find a micrometre of a path a kilometre long. */
const BISECTIONS = 30;

/** Planes tried against one piece. If they run out, the shape is stopped at the last place known to be safe. */
const MAX_PLANES = 64;

export class Impact {
  /** How far through the step, from 0 to 1. */
  declare fraction: number;
  /** A unit vector from the target to the shape, in the world. */
  readonly normal = new Vec3();
  /** On the target, in the world, at the moment of impact. */
  readonly point = new Vec3();

  constructor() {
    this.fraction = 1;
  }
}

const motion = new RelativeMotion();
const barrier = new Barrier();
const current = new Separation();
const touch = new Impact();
const pose = new Pose();
const bounds = new Bounds();
const triangle = new Triangle();
const center = new Vec3();
const direction = new Vec3();
const point = new Vec3();
const offset = new Vec3();

/**
 * Finds whether the motion takes `shape` deeper into `target`, or into one of its triangles, than `allowedDepth` beyond
 * any overlap that it starts with. If so, and if it touches before `impact.fraction`, it writes that touch to `impact`.
 * A shape that starts out touching is let sink a part of the allowed depth, so the fraction is always above 0.
 *
 * A shape too thin to sink that far without passing through is allowed less. A single-sided triangle stops only a
 * shape whose centre starts in front of it. `axis` is a guess at a unit normal, in the world, that keeps the two apart.
 */
export function timeOfImpact(
  target: Shape,
  targetSweep: Sweep,
  shape: ConvexShape,
  sweep: Sweep,
  allowedDepth: number,
  impact: Impact,
  axis: Vec3 | null = null,
): boolean {
  search.allowedDepth = allowedDepth;
  search.axis = axis;
  return search.run(target, targetSweep, shape, sweep, impact);
}

class ImpactSearch extends TreeSearch {
  declare allowedDepth: number;
  /**
   * Metres. The lesser inner radius. One shape that passes through the other gets at least this deep, even if it goes
   * down the seam between two flush pieces.
   */
  declare private thickness: number;
  /** Metres. A depth that is allowed however the shape starts. */
  declare private harmlessDepth: number;
  /** Metres. The signed distance that `descend` looks for, and how far below it the shape may be found. */
  declare private level: number;
  declare private tolerance: number;
  declare private impact: Impact;
  axis: Vec3 | null = null;
  private isFound = false;

  constructor() {
    super();
    this.allowedDepth = this.thickness = this.harmlessDepth = this.level = this.tolerance = NaN;
  }

  run(target: Shape, targetSweep: Sweep, shape: ConvexShape, sweep: Sweep, impact: Impact): boolean {
    const solid = isConvex(target) ? target : null;
    this.impact = impact;
    this.isFound = false;
    this.thickness = Math.min(shape.innerRadius, solid ? solid.innerRadius : Infinity);
    this.harmlessDepth = Math.max(MIN_ALLOWED_DEPTH, Math.min(this.allowedDepth, this.thickness / 3));
    motion.set(target, targetSweep, shape, sweep);
    motion.start.toWorld(shape.centroid, center);

    if (!solid && isSurface(target)) {
      this.searchSurface(target as TriangleSurface);
    } else if (!(solid && this.axis && this.clearsAxis(solid, this.axis))) {
      chooseFace(solid);
      if (!this.clearsFace(false)) this.searchPiece(solid);
    }
    return this.isFound;
  }

  private searchSurface(surface: TriangleSurface): void {
    motion.getMovingBounds(bounds, direction);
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
    const tree = surface.getTree();
    let sunkCount = 0;
    this.limit = this.impact.fraction;
    this.start(tree.root);
    for (let index = this.next(tree); index >= 0; index = this.next(tree)) {
      if (this.startsSunk(surface, index) && ++sunkCount > MANY_TRIANGLES) {
        this.isFound = false;
        return;
      }
      this.searchTriangle(surface, index);
      this.limit = this.impact.fraction;
    }
  }

  /** Whether the shape starts at a harmful depth in a triangle that faces it. */
  private startsSunk(surface: TriangleSurface, index: number): boolean {
    const { a, normal } = surface.getTriangle(index, triangle);
    if (!isInFront(center, triangle)) {
      if (!surface.doubleSided) return false;
      normal.negate(normal);
    }
    if (findLowestPoint(motion.shape, motion.start, normal, point).sub(point, a).dot(normal) > -this.harmlessDepth)
      return false;
    measurePiece(triangle, motion.start);
    return current.distance < -this.harmlessDepth;
  }

  /** A node's bound is when the shape first gets to a harmful depth in its box. */
  protected measure(): void {
    measurePiece(this.box, motion.start);
    barrier.fraction = 0;
    this.tolerance = TOLERANCE_SHARE * this.harmlessDepth;
    this.level = this.tolerance - this.harmlessDepth;
    this.bound = this.descend(this.box, this.impact) ? barrier.fraction : Infinity;
  }

  private searchTriangle(surface: TriangleSurface, index: number): void {
    const isFront = isInFront(center, surface.getTriangle(index, triangle));
    if (!isFront && !surface.doubleSided) return;
    if (!isFront) triangle.normal.negate(triangle.normal);
    chooseTriangle();
    if (!this.clearsFace((isFront ? triangle.frontRidges : triangle.backRidges) === 0)) this.searchPiece(triangle);
  }

  /** Whether a shape that already cuts the triangle goes no further under it. A thin one may be cut right through. */
  private comesBackOut(): boolean {
    chooseTriangle();
    motion.restart(barrier);
    barrier.offset += barrier.height - this.harmlessDepth;
    barrier.height = this.harmlessDepth;
    return motion.staysAbove(barrier);
  }

  /** A shape that already cuts the triangle may pass through it and never be any deeper. Its centroid must not. */
  private stopCentroid(): void {
    const { a, b, c, normal } = triangle;
    if (motion.getEnd().toWorld(motion.shape.centroid, point).sub(point, a).dot(normal) >= 0) return;
    touch.fraction = 1;
    lowerCentroid(0);
    if (Math.abs(sideOf(a, b) + sideOf(b, c) + sideOf(c, a)) < 2) return;
    touch.point.copy(point);
    touch.normal.copy(normal);
    lowerCentroid(CENTROID_SHARE * offset.sub(center, a).dot(normal));
    if (touch.fraction < this.impact.fraction) this.recordTouch();
  }

  /** Gives a touch the triangle's own normal, unless the shape has come at its edge from under its plane. */
  private preferFace(): void {
    const { a, normal } = triangle;
    findLowestPoint(motion.shape, motion.getPose(touch, pose), normal, point);
    const isAbove = point.sub(point, a).dot(normal) > -this.harmlessDepth;
    if (isAbove || touch.normal.dot(normal) < -THROUGH_COSINE) touch.normal.copy(normal);
  }

  /** The same for a solid. A box that meets the toe of a ramp touches an edge, but it is the slope that stops it. */
  private preferFaceOf({ planes, faceCount }: Polytope): void {
    motion.getPose(touch, pose);
    let best = -1;
    let most = 0;
    for (let at = 0; at < 4 * faceCount; at += 4) {
      const facing = direction.load(planes, at).dot(touch.normal);
      if (facing <= most || touch.point.dot(direction) < planes[at + 3] - TOUCHING_GAP) continue;
      const height = findLowestPoint(motion.shape, pose, direction, point).dot(direction) - planes[at + 3];
      if (height < -this.harmlessDepth) continue;
      best = at;
      most = facing;
    }
    if (best >= 0) touch.normal.load(planes, best);
  }

  /**
   * Whether the shape never gets to a harmful depth below the plane in `barrier`. A triangle with no ridges is one
   * with the floor around it, so a shape that has already sunk a little into that floor keeps that depth as well.
   */
  private clearsFace(isSeamless: boolean): boolean {
    motion.restart(barrier);
    const gap = barrier.height;
    const depth = this.harmlessDepth + (isSeamless && gap < 0 && -gap < this.thickness / 2 ? -gap : 0);
    barrier.offset -= depth;
    barrier.height = gap + depth;
    barrier.tolerance = TOLERANCE_SHARE * this.harmlessDepth;
    return motion.staysAbove(barrier);
  }

  /** Whether the shape gets no deeper than is allowed along an axis. That spares a pair that touches a search for its depth. */
  private clearsAxis(solid: ConvexShape, axis: Vec3): boolean {
    const normal = motion.toTarget(axis, barrier.normal);
    barrier.offset = solid.support(normal, point).dot(normal) + solid.rounding;
    motion.restart(barrier);
    const overlap = Math.min(Math.max(0, -barrier.height), this.allowedDepth, this.thickness / 2);
    const depth = overlap + Math.min(this.allowedDepth, (this.thickness - overlap) / 2);
    barrier.offset -= depth;
    barrier.height += depth;
    barrier.tolerance = TOLERANCE_SHARE * this.harmlessDepth;
    return motion.staysAbove(barrier);
  }

  /** A null piece is the half-space. */
  private searchPiece(piece: ConvexShape | null): void {
    measurePiece(piece, motion.start);
    const isCut = piece === triangle && current.distance < 0;
    if (!(isCut && this.comesBackOut()) && this.findTouch(piece)) return;
    if (isCut) this.stopCentroid();
  }

  /** Goes on from `current`, and returns whether it has found an impact. */
  private findTouch(piece: ConvexShape | null): boolean {
    barrier.fraction = 0;
    const { distance: gap, normal, pointA } = current;
    const overlap = Math.max(0, -gap);
    // Depth stops growing once the shape's centre is through, so allow at most half of the way there.
    const centerHeight =
      (center.x - pointA.x) * normal.x + (center.y - pointA.y) * normal.y + (center.z - pointA.z) * normal.z;
    const room = Math.max(this.thickness - overlap, overlap > 0 ? centerHeight : 0);
    const allowed = room > 0 ? Math.max(MIN_ALLOWED_DEPTH, Math.min(room / 2, this.allowedDepth)) : this.harmlessDepth;
    this.tolerance = Math.min(TOLERANCE_SHARE * allowed, TOUCHING_GAP / 2);

    // Most that touch go no deeper than is allowed, and the plane in hand often shows that.
    barrier.offset = barrier.normal.copy(normal).dot(pointA) - overlap - allowed;
    barrier.height = gap + overlap + allowed;
    barrier.tolerance = this.tolerance / 2;
    if (gap > 0 && motion.staysAbove(barrier)) return false;

    barrier.fraction = 0;
    this.level = gap > TOUCHING_GAP ? STOPPING_GAP : Math.min(gap - PROGRESS_SHARE * allowed, 0);
    if (!this.descend(piece, this.impact)) return false;
    touch.fraction = barrier.fraction;
    touch.point.copy(pointA);
    touch.normal.copy(normal);

    this.level = -overlap - allowed;
    if (!this.descend(piece, null)) return false;
    if (piece === triangle) this.preferFace();
    else if (piece?.polytope) this.preferFaceOf(piece.polytope);
    this.recordTouch();
    return true;
  }

  private recordTouch(): void {
    const { impact } = this;
    this.isFound = true;
    impact.fraction = touch.fraction;
    motion.getTargetPose(touch, pose).toWorld(touch.point, impact.point);
    impact.normal.rotate(pose.rotation, touch.normal);
  }

  /**
   * Goes on from `barrier.fraction` and `current`, and returns whether the signed distance falls to `level` within the
   * step and before the `rival` impact. If so, those two say where.
   */
  private descend(piece: ConvexShape | null, rival: Impact | null): boolean {
    const floor = this.level - this.tolerance;
    const { normal, pointA } = current;
    barrier.tolerance = this.tolerance / 2;
    for (let plane = 0; plane < MAX_PLANES && current.distance > this.level; plane++) {
      barrier.normal.copy(normal);
      barrier.offset = normal.x * pointA.x + normal.y * pointA.y + normal.z * pointA.z + floor;
      barrier.height = current.distance - floor;
      if (motion.advance(barrier) || (rival && barrier.fraction >= rival.fraction)) return false;
      measurePiece(piece, motion.getPose(barrier, pose));
    }
    return true;
  }
}

const search = new ImpactSearch();

function measurePiece(piece: ConvexShape | null, at: Pose): void {
  current.distance = Infinity;
  if (piece) measureSeparation(piece, motion.shape, at, current);
  else distanceFromHalfSpace(motion.shape, at, current);
}

/** Takes `touch.fraction` back to when the centroid comes down to a height over the triangle, and leaves it in `point`. */
function lowerCentroid(height: number): void {
  let early = 0;
  let late = touch.fraction;
  for (let i = 0; i < BISECTIONS; i++) {
    touch.fraction = (early + late) / 2;
    motion.getPose(touch, pose).toWorld(motion.shape.centroid, point);
    if (offset.sub(point, triangle.a).dot(triangle.normal) > height) early = touch.fraction;
    else late = touch.fraction;
  }
}

/** 1, 0 or -1: the side of an edge of the triangle on which `point` lies. */
function sideOf(from: Vec3, to: Vec3): number {
  return Math.sign(direction.cross(direction.sub(to, from), offset.sub(point, from)).dot(triangle.normal));
}

function chooseTriangle(): void {
  const { x, y, z } = barrier.normal.copy(triangle.normal);
  barrier.offset = x * triangle.a.x + y * triangle.a.y + z * triangle.a.z;
}

/** Puts in `barrier` a plane that has the solid behind it: the side of its bounds that the shape's centre is furthest out of. */
function chooseFace(solid: ConvexShape | null): void {
  const { normal } = barrier;
  if (!solid) {
    normal.set(0, 1, 0);
    barrier.offset = 0;
    return;
  }
  const { min, max } = solid.bounds;
  const { x, y, z } = point.max(point.sub(center, max), direction.sub(min, center));
  if (y >= x && y >= z) normal.set(0, y === direction.y ? -1 : 1, 0);
  else if (x >= z) normal.set(x === direction.x ? -1 : 1, 0, 0);
  else normal.set(0, 0, z === direction.z ? -1 : 1);
  barrier.offset = solid.support(normal, point).dot(normal) + solid.rounding;
}
