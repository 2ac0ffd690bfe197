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

import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { distanceFromHalfSpace, findLowestPoint } from '../distance/plane-distance';
import { Separation } from '../distance/separation';
import { measureSeparation } from '../distance/signed-distance';
import { type ConvexShape, isConvex, isSurface, type Shape } from '../shapes/shape';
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
export const TOLERANCE_SHARE = 0.1;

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

const pose = new Pose();
const direction = new Vec3();
const point = new Vec3();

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
  const search = isSurface(target) ? target.impactSearch : solidSearch;
  search.allowedDepth = allowedDepth;
  search.axis = axis;
  return search.run(target, targetSweep, shape, sweep, impact);
}

/** The search against a solid. A surface brings a subclass of it, which takes its triangles for pieces. */
export class ImpactSearch {
  protected readonly motion = new RelativeMotion();
  protected readonly barrier = new Barrier();
  /** The latest measurement of the piece in hand, and the shape's first touch with it, both in the target's space. */
  protected readonly current = new Separation();
  protected readonly touch = new Impact();
  /** The shape's centroid at the start, in the target's space. */
  protected readonly center = new Vec3();
  declare allowedDepth: number;
  /**
   * Metres. The lesser inner radius. One shape that passes through the other gets at least this deep, even if it goes
   * down the seam between two flush pieces.
   */
  declare private thickness: number;
  /** Metres. A depth that is allowed however the shape starts. */
  declare protected harmlessDepth: number;
  /** Metres. The signed distance that `descend` looks for, and how far below it the shape may be found. */
  declare protected level: number;
  declare protected tolerance: number;
  declare protected impact: Impact;
  axis: Vec3 | null = null;
  protected isFound = false;

  constructor() {
    this.allowedDepth = this.thickness = this.harmlessDepth = this.level = this.tolerance = NaN;
  }

  run(target: Shape, targetSweep: Sweep, shape: ConvexShape, sweep: Sweep, impact: Impact): boolean {
    const { motion, center } = this;
    this.impact = impact;
    this.isFound = false;
    this.thickness = Math.min(shape.innerRadius, isConvex(target) ? target.innerRadius : Infinity);
    this.harmlessDepth = Math.max(MIN_ALLOWED_DEPTH, Math.min(this.allowedDepth, this.thickness / 3));
    motion.set(target, targetSweep, shape, sweep);
    motion.start.toWorld(shape.centroid, center);
    this.search(target);
    return this.isFound;
  }

  protected search(target: Shape): void {
    const { motion } = this;
    const solid = isConvex(target) ? target : null;
    if (solid && this.axis && this.clearsAxis(solid, this.axis)) return;
    this.chooseFace(solid);
    if (this.clearsFace(false)) return;
    this.measurePiece(solid, motion.start);
    this.findTouch(solid);
  }

  /** Gives a touch the normal of a face that it is on. A box that meets the toe of a ramp touches an edge, but it is the slope that stops it. */
  protected preferFace(piece: ConvexShape): void {
    const { motion, touch } = this;
    if (piece.polytope === null) return;
    const { planes, faceCount } = piece.polytope;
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
  protected clearsFace(isSeamless: boolean): boolean {
    const { motion, barrier } = this;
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
    const { motion, barrier } = this;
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

  /** Goes on from `current`, and returns whether it has found an impact. A null piece is the half-space. */
  protected findTouch(piece: ConvexShape | null): boolean {
    const { motion, barrier, current, touch, center } = this;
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
    if (piece) this.preferFace(piece);
    this.recordTouch();
    return true;
  }

  protected recordTouch(): void {
    const { motion, touch } = this;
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
  protected descend(piece: ConvexShape | null, rival: Impact | null): boolean {
    const { motion, barrier, current } = this;
    const floor = this.level - this.tolerance;
    const { normal, pointA } = current;
    barrier.tolerance = this.tolerance / 2;
    for (let plane = 0; plane < MAX_PLANES && current.distance > this.level; plane++) {
      barrier.normal.copy(normal);
      barrier.offset = normal.x * pointA.x + normal.y * pointA.y + normal.z * pointA.z + floor;
      barrier.height = current.distance - floor;
      if (motion.advance(barrier) || (rival && barrier.fraction >= rival.fraction)) return false;
      this.measurePiece(piece, motion.getPose(barrier, pose));
    }
    return true;
  }

  protected measurePiece(piece: ConvexShape | null, at: Pose): void {
    const { motion, current } = this;
    current.distance = Infinity;
    if (piece) measureSeparation(piece, motion.shape, at, current);
    else distanceFromHalfSpace(motion.shape, at, current);
  }

  /** Puts in `barrier` a plane that has the solid behind it: the side of its bounds that the shape's centre is furthest out of. */
  private chooseFace(solid: ConvexShape | null): void {
    const { barrier, center } = this;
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
}

const solidSearch = new ImpactSearch();
