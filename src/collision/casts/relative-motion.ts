/**
 * One sweep as seen from another, and how long it provably keeps its shape above a plane fixed to the target.
 *
 * Over the step, each point of the core has a height h(t) = n · (c + r) above the plane, plus a constant. Here n is
 * the plane's normal, which turns with the target at the rate ωa; c runs between the centres of mass, and changes at
 * the rate v; and r runs from the shape's centre of mass to the point, and turns at the rate ωb. So
 *
 *     |h″| ≤ bend = |ωa × n| (|ωa| (|c| + |r|) + 2 (|v| + |ωb| |r|)) + |ωb × n| |ωb| |r|.
 *
 * No height can then sag below its own chord, across a window of width w, by more than bend · w² · s (1 − s) / 2 at the
 * share s of the way. The same goes for the lowest height and the chord of the lowest heights, whichever points are
 * lowest. Two support points therefore vouch for a whole window. The bound is of second order, and is zero for a shape
 * that only translates, a ball that rolls, or anything that spins flat on the plane.
 *
 * A cruder bound goes first, as it needs no pose but the start: no point strays from a straight path by over |ωb| |r|.
 */

import { Bounds } from '../../math/bounds';
import { Pose } from '../../math/pose';
import { Vec3, ZERO } from '../../math/vec3';
import { findLowestCorePoint } from '../distance/plane-distance';
import { type ConvexShape, type Shape, ShapeKind } from '../shapes/shape';
import { type Moment, Sweep } from './sweep';

/** The share of the height in hand that a window's sag may use up. The rest is left for the shape's own descent. */
const SAG_SHARE = 0.75;

/** Windows tried against one plane. A turn of 3 rad, a millimetre above the plane and 1 m from the axis, needs 40. */
const MAX_WINDOWS = 64;

/** Bounds are simply padded for a turn that moves no point by more than this share of the arm. */
const SMALL_TURN = 0.1;

const END: Moment = { fraction: 1 };

const targetPose = new Pose();
const trialPose = new Pose();
const endBounds = new Bounds();
const trial = { fraction: 0.5, height: 0.5 };
const point = new Vec3();
const worldNormal = new Vec3();

/** A plane in the target's space, and the progress of a shape toward it. */
export class Barrier {
  readonly normal = new Vec3();
  /** Metres. The plane holds the points p for which normal · p = offset. */
  declare offset: number;
  /** The fraction of the step that has been reached. */
  declare fraction: number;
  /** Metres. The height above the plane of the shape's lowest point, at that fraction. */
  declare height: number;
  /** Metres. A shape this close to the plane has arrived. */
  declare tolerance: number;

  constructor() {
    this.offset = this.fraction = this.height = this.tolerance = NaN;
  }
}

export class RelativeMotion {
  declare shape: ConvexShape;
  /** The shape's pose in the target's space, at the start of the step. */
  readonly start = new Pose();
  /** The same at the end, which is found only when it is first needed. */
  private readonly end = new Pose();
  private hasEnd = false;
  readonly targetSweep = new Sweep();
  readonly sweep = new Sweep();
  /** In the target's space, how far the centre of mass moves. Meaningless if the target turns. */
  readonly shift = new Vec3();
  /** Metres. No point of the core is further than this from its centre of mass: the bound on |r|. */
  declare arm: number;
  /** Metres. How far a point of the core can stray from moving by `shift`: Infinity if the target turns. */
  declare stray: number;
  /** The factor of |ωa × n| in the bend, or 0 if the target does not turn. */
  declare targetBend: number;
  /** Metres. The bound on |h″| for the plane in hand. */
  declare private bend: number;

  constructor() {
    this.arm = this.stray = this.targetBend = this.bend = NaN;
  }

  set(target: Shape, targetSweep: Sweep, shape: ConvexShape, sweep: Sweep): void {
    const a = this.targetSweep.copy(targetSweep);
    const b = this.sweep.copy(sweep);
    this.shape = shape;
    this.hasEnd = false;
    this.start.relative(a.getStart(targetPose), b.getStart(this.start));
    this.shift.sub(b.motion, a.motion).unrotate(targetPose.rotation, this.shift);
    b.local.toWorld(shape.centroid, point);
    this.arm = Math.sqrt(point.x * point.x + point.y * point.y + point.z * point.z) + shape.coreRadius;
    // A ball's spin about its own centre changes nothing.
    if (this.arm === 0) b.turn.copy(ZERO);
    if (target.kind === ShapeKind.Sphere && a.local.position.lengthSquared() === 0) a.turn.copy(ZERO);
    this.boundTurns();
  }

  private boundTurns(): void {
    const { targetSweep: a, sweep: b, arm } = this;
    this.stray = b.turn.length() * arm;
    this.targetBend = 0;
    if (!a.isTurning) return;
    const speed = this.shift.length();
    this.targetBend = a.turn.length() * (b.center.distance(a.center) + speed + arm) + 2 * (speed + this.stray);
    this.stray = Infinity;
  }

  /** The pose of the target's space in the world. */
  getTargetPose(moment: Moment, out: Pose): Pose {
    return this.targetSweep.getPoseAt(moment, out);
  }

  /** A direction of the world in the target's space, at the start of the step. */
  toTarget(direction: Vec3, out: Vec3): Vec3 {
    const { rotation, local } = this.targetSweep;
    return out.unrotate(local.rotation, out.unrotate(rotation, direction));
  }

  /** The shape's pose in the target's space. */
  getPose(moment: Moment, out: Pose): Pose {
    return out.relative(this.targetSweep.getPoseAt(moment, targetPose), this.sweep.getPoseAt(moment, out));
  }

  /** The same at the end of the step. */
  getEnd(): Pose {
    if (!this.hasEnd) this.getPose(END, this.end);
    this.hasEnd = true;
    return this.end;
  }

  /** Puts the barrier at the start of the step, and measures the shape's height there. */
  restart(barrier: Barrier): void {
    this.measureHeight(this.start, barrier);
    barrier.fraction = 0;
    barrier.height = trial.height;
  }

  /** Whether the shape provably stays above the barrier from `barrier.fraction` to the end of the step. */
  staysAbove(barrier: Barrier): boolean {
    return barrier.height > 0 && this.advance(barrier, true);
  }

  /**
   * Moves `barrier.fraction` on for as long as the shape provably stays above the barrier, and returns whether that is
   * to the end of the step. With `isAllOrNothing` it gives up as soon as it sees the shape below.
   */
  advance(barrier: Barrier, isAllOrNothing = false): boolean {
    const { normal } = barrier;
    const { shift } = this;
    const descent = Math.max(0, -(normal.x * shift.x + normal.y * shift.y + normal.z * shift.z));
    if (barrier.height >= (descent + this.stray) * (1 - barrier.fraction)) return true;

    this.measureHeight(this.getEnd(), barrier);
    const endHeight = trial.height;
    if (isAllOrNothing && endHeight < 0) return false;
    this.boundBend(normal);
    const { bend } = this;
    for (let window = 0; window < MAX_WINDOWS; window++) {
      const { fraction, height } = barrier;
      const remaining = 1 - fraction;
      if (Math.min(height, endHeight) >= (bend * remaining * remaining) / 8) return true;
      if (!(height > barrier.tolerance)) break;

      const width = Math.min(remaining, Math.sqrt((8 * SAG_SHARE * height) / bend));
      trial.fraction = fraction + width;
      trial.height = endHeight;
      if (width < remaining) this.measureHeight(this.getPose(trial, trialPose), barrier);
      if (isAllOrNothing && trial.height < 0) break;
      // The lower bound across the window is height − fall · s + sag · s². Stop at its first root, if it has one.
      const sag = (bend * width * width) / 2;
      const fall = height - trial.height + sag;
      const discriminant = fall * fall - 4 * sag * height;
      const share = fall > 0 && discriminant >= 0 ? (2 * height) / (fall + Math.sqrt(discriminant)) : 1;
      if (share < 1) {
        trial.fraction = fraction + width * share;
        this.measureHeight(this.getPose(trial, trialPose), barrier);
      } else if (width === remaining) return true;
      barrier.fraction = trial.fraction;
      barrier.height = trial.height;
    }
    return false;
  }

  private boundBend(normal: Vec3): void {
    const { local, rotation, turn: targetTurn } = this.targetSweep;
    const { turn } = this.sweep;
    const { x, y, z } = worldNormal.rotate(local.rotation, normal).rotate(rotation, worldNormal);
    const angle = Math.sqrt(turn.x * turn.x + turn.y * turn.y + turn.z * turn.z);
    const tilt = this.targetBend > 0 ? point.cross(targetTurn, worldNormal).length() : 0;
    const spin = turn.x * x + turn.y * y + turn.z * z;
    const roll = Math.min(angle, Math.sqrt(Math.max(0, angle * angle - spin * spin)) + angle * tilt);
    this.bend = tilt * this.targetBend + roll * angle * this.arm;
  }

  /** Puts in `trial.height` the height above the barrier of the shape's lowest point at `pose`. */
  private measureHeight(pose: Pose, { normal, offset }: Barrier): void {
    const { x, y, z } = findLowestCorePoint(this.shape, pose, normal, point);
    trial.height = x * normal.x + y * normal.y + z * normal.z - this.shape.rounding - offset;
  }
}

/** Writes a box, and a straight motion over the step that keeps the shape inside it, both in the target's space. */
export function getMovingBounds(relative: RelativeMotion, bounds: Bounds, motion: Vec3): void {
  const { shape, start, arm } = relative;
  shape.getBounds(start, bounds);
  if (relative.stray <= SMALL_TURN * arm) {
    motion.copy(relative.shift);
    bounds.inflate(relative.stray);
    return;
  }
  const end = relative.getEnd();
  motion.sub(end.position, start.position);
  trialPose.position.copy(start.position);
  trialPose.rotation.copy(end.rotation);
  bounds.include(shape.getBounds(trialPose, endBounds));
  const bend = relative.targetSweep.turn.length() * relative.targetBend + relative.sweep.turn.lengthSquared() * arm;
  bounds.inflate(relative.targetBend > 0 ? bend / 8 : Math.min(bend / 8, 2 * arm));
}
