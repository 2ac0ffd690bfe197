/**
 * A manifold that impacts reach: when it will be struck, and its rows. It is read from the solver's bundles, whose terms
 * solver/contact-frame.ts explains.
 *
 * Legend: s is a point's separation at the start of the step, u its speed of closing, a the acceleration that closes the
 * gap, and h the substep. Semi-implicit Euler's velocity lags its position by half a substep, so with U = u + a·h/2 the
 * solver would move the point along
 *
 *     s − U·t − a·t²/2
 *
 * It strikes when that is 0, at the speed U + a·t. Bouncing u in place of that would err by up to 4% of the height of a
 * rebound, depending on when in the step the body landed.
 */

import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import type { ConvexShape } from '../../collision/shapes/shape';
import { Vec3 } from '../../math/vec3';
import { LANES } from '../../memory/record';
import { ContactRecord, ManifoldRecord, UNUSED_LEVEL } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import {
  CONTACT_LANE_WORDS,
  ContactBundle,
  MotionRecord,
  PointBundle,
  ResponseRecord,
  StepRecord,
} from '../solver/solver-memory';
import { FAULT_SPEED, IMPACT_DURATION, SLOP } from '../tolerances';
import { WorldRecord } from '../world-record';
import type { ImpactBody } from './impact-body';
import { laneAddress, readLaneVector } from './lanes';
import { Link } from './link';
import type { ImpactRows } from './rows';

/** m/s. Whatever the world's threshold, nothing slower is an impact: a pile at rest trembles nearly as fast. */
const LEAST_IMPACT_SPEED = 0.01;

/**
 * The threshold is there to let things settle, not to stop a wave half way. Between two bodies that were side by side and at
 * rest against each other as the step began, with no load between them, one goes on down to this share of it.
 */
const WAVE_SHARE = 0.05;

/** The sine of the steepest slope on which two bodies are side by side. On a steeper one, the upper will come to weigh on the lower. */
const LEVEL_SINE = 0.15;

/** m/s²: a force over the mass at its point. Balls that are racked to touch press on each other less, by rounding alone. */
export const LEAST_LOAD = 0.05;

/** Metres. A point that would end the step this near is struck in it, since the solver would already be slowing it. */
const LANDING_GAP = 3 * SLOP;

/** Steps. Such a point is struck no later than this, or it would end the step deep in the surface. */
const LATEST_TIME = 1.25;

/** The share of the larger shape's inner radius by which an overlap is undone at most. The body ahead goes that much further. */
const MAX_REWIND_SHARE = 0.5;

/** Seconds. V8 would box Infinity. */
const NEVER = 1e9;

/** For each point of the patch that was measured last. One that cannot push is too far off ever to touch. */
const gaps = new Float64Array(MAX_POINTS);
const closings = new Float64Array(MAX_POINTS);

const normal = new Vec3();
const tangent1 = new Vec3();
const tangent2 = new Vec3();
const anchorA = new Vec3();
const anchorB = new Vec3();
const center = new Vec3();
const pull = new Vec3();
const vector = new Vec3();
const other = new Vec3();

/** What the patches need of the step. Seconds, m/s and metres; in an object, because V8 would box them at every call. */
export const settings = { dt: 0.5, lag: 0.5, threshold: 0.5, waveThreshold: 0.5, contactOffset: 0.5 };

export function loadImpactSettings({ solver: { step }, world }: Simulation): void {
  settings.dt = step.float(0, StepRecord.dt);
  settings.lag = settings.dt / world.int(0, WorldRecord.substeps) / 2;
  settings.threshold = Math.max(step.float(0, StepRecord.bounceThreshold), LEAST_IMPACT_SPEED);
  settings.waveThreshold = Math.max(WAVE_SHARE * settings.threshold, LEAST_IMPACT_SPEED);
  settings.contactOffset = step.float(0, StepRecord.contactOffset);
}

/** Where a point's first word is, for the lane whose first word is at `lane`. */
export const pointAddress = (lane: number, point: number): number =>
  lane + LANES * (ContactBundle.size + point * PointBundle.size);

export class Patch extends Link {
  /** Where its lane's first word is. */
  address = 0;
  pointCount = 0;
  isBouncy = false;
  /** Whether it closes too slowly to bounce by itself, but passes on a wave. */
  private isInWave = false;
  /** Seconds into the step at which it is struck, and the speed of closing then, as `findTime` left them. */
  time = 0.5;
  speed = 0.5;
  /** The share of that speed at which it is to part. */
  restitution = 0.5;
  /** m/s²: the acceleration that closes the gap. */
  private closer = 0.5;
  /** The last round for which it was listed, and the last in which it was due. */
  listedRound = 0;
  dueRound = 0;
  strikeCount = 0;
  hasPushed = false;
  /** Whether its rows are those of a patch that is struck, and not of one that holds. */
  isStruck = false;
  /** A bit for each of its bodies: whether a way to the scenery has been sought beyond it, and whether one was found. */
  searchedSides = 0;
  backedSides = 0;
  /** A bit for each point that `findTouching` found. */
  private touching = 0;
  private readonly normalImpulses = new Float64Array(MAX_POINTS);
  private readonly frictionImpulse = new Vec3();
  /** Of B against A, at the first strike. */
  private readonly firstVelocity = new Vec3();

  load({ manifolds, solver }: Simulation, lane: number): this {
    this.slot = solver.contactLanes.i32[lane];
    this.address = laneAddress(lane, CONTACT_LANE_WORDS);
    this.pointCount = manifolds.int(this.slot, ManifoldRecord.pointCount);
    this.isBouncy = manifolds.float(this.slot, ManifoldRecord.bounciness) > 0;
    this.cluster = this.listedRound = this.dueRound = this.strikeCount = this.searchedSides = this.backedSides = 0;
    this.hasPushed = this.isLoaded = false;
    const forces = this.slot * ManifoldRecord.size + ManifoldRecord.normalForces;
    for (let i = 0; i < this.pointCount; i++) {
      const mass = solver.contactBundles.f32[pointAddress(this.address, i) + LANES * PointBundle.mass];
      if (manifolds.f32[forces + i] > LEAST_LOAD * mass) this.isLoaded = true;
    }
    return this;
  }

  getNormal({ solver }: Simulation, out: Vec3): Vec3 {
    return readLaneVector(solver.contactBundles.f32, this.address, ContactBundle.normal, out);
  }

  getForce(simulation: Simulation, out: Vec3): Vec3 {
    const { f32 } = simulation.manifolds;
    const at = this.slot * ManifoldRecord.size;
    let load = 0;
    for (let i = 0; i < this.pointCount; i++) load += f32[at + ManifoldRecord.normalForces + i];
    this.getNormal(simulation, out);
    out.x = out.x * load + f32[at + ManifoldRecord.frictionForce];
    out.y = out.y * load + f32[at + ManifoldRecord.frictionForce + 1];
    out.z = out.z * load + f32[at + ManifoldRecord.frictionForce + 2];
    return out;
  }

  /**
   * Works out each point's separation and speed for the paths that the bodies are now on, and starts the solver from that
   * separation. Returns whether any point closes fast enough to bounce.
   */
  measure(simulation: Simulation): boolean {
    const { solver } = simulation;
    const { f32 } = solver.contactBundles;
    const motions = solver.motions.f32;
    const { address, pointCount } = this;
    let parting = 0;
    let moved = 0;
    let tilting1 = 0;
    let tilting2 = 0;
    let tilted1 = 0;
    let tilted2 = 0;
    for (let axis = 0; axis < 3; axis++) {
      const at = address + LANES * axis;
      const a = this.a.motion * MotionRecord.size + axis;
      const b = this.b.motion * MotionRecord.size + axis;
      const along = f32[at + LANES * ContactBundle.normal];
      const armA = f32[at + LANES * ContactBundle.armA];
      const armB = f32[at + LANES * ContactBundle.armB];
      const spinA = motions[a + MotionRecord.angular];
      const spinB = motions[b + MotionRecord.angular];
      const turnA = motions[a + MotionRecord.turn];
      const turnB = motions[b + MotionRecord.turn];
      parting += along * (motions[b + MotionRecord.linear] - motions[a + MotionRecord.linear]);
      parting += armB * spinB - armA * spinA;
      moved += along * (motions[b + MotionRecord.shift] - motions[a + MotionRecord.shift]);
      moved += armB * turnB - armA * turnA;
      if (pointCount === 1) continue;
      tilting1 += f32[at + LANES * ContactBundle.tangent1] * (spinB - spinA);
      tilting2 += f32[at + LANES * ContactBundle.tangent2] * (spinB - spinA);
      tilted1 += f32[at + LANES * ContactBundle.tangent1] * (turnB - turnA);
      tilted2 += f32[at + LANES * ContactBundle.tangent2] * (turnB - turnA);
    }
    let isFast = false;
    let isInWave = false;
    for (let i = 0; i < pointCount; i++) {
      const at = pointAddress(address, i);
      const lever1 = pointCount === 1 ? 0 : f32[at + LANES * PointBundle.levers];
      const lever2 = pointCount === 1 ? 0 : f32[at + LANES * (PointBundle.levers + 1)];
      const gap = f32[at + LANES * PointBundle.startSeparation] + moved + lever1 * tilted1 + lever2 * tilted2;
      const closing = -(parting + lever1 * tilting1 + lever2 * tilting2);
      const canPush = f32[at + LANES * PointBundle.mass] > 0;
      f32[at + LANES * PointBundle.separation] = gap;
      gaps[i] = canPush ? gap : UNUSED_LEVEL;
      closings[i] = closing;
      if (!canPush || !(closing > settings.waveThreshold && closing < FAULT_SPEED)) continue;
      if (closing > settings.threshold) isFast = true;
      else if (Math.abs(f32[at + LANES * PointBundle.speed]) < settings.waveThreshold) isInWave = true;
    }
    this.isInWave =
      !isFast && isInWave && this.isBouncy && this.a.isDynamic && !this.isLoaded && this.isLevel(simulation);
    return isFast || this.isInWave;
  }

  /** After `measure`, and with both bodies' accelerations known. Returns whether the patch is struck within the step. */
  findTime(simulation: Simulation): boolean {
    const { a, b } = this;
    const { dt, lag } = settings;
    const threshold = this.isInWave ? settings.waveThreshold : settings.threshold;
    const { x, y, z } = pull.sub(a.acceleration, b.acceleration);
    this.getNormal(simulation, normal);
    const closer = x * normal.x + y * normal.y + z * normal.z;
    this.closer = closer;
    let first = NEVER;
    let atSurface = 0;
    for (let i = 0; i < this.pointCount; i++) {
      const gap = gaps[i];
      const start = closings[i] + closer * lag;
      if (closings[i] <= threshold || !(gap - (start + (closer * dt) / 2) * dt < LANDING_GAP)) continue;
      const speed = Math.sqrt(Math.max(0, start * start + 2 * closer * gap));
      if (speed <= threshold && gap > 0) continue;
      const time = (2 * gap) / (Math.max(start, threshold) + speed);
      if (!(time < first)) continue;
      first = time;
      atSurface = Math.max(speed, threshold);
      this.speed = start;
    }
    if (first === NEVER) return false;
    if (first < 0) {
      const { shapes, contacts, manifolds } = simulation;
      const contact = manifolds.int(this.slot, ManifoldRecord.contact);
      const shapeA = shapes[contacts.int(contact, ContactRecord.colliders)] as ConvexShape;
      const shapeB = shapes[contacts.int(contact, ContactRecord.colliders + 1)] as ConvexShape;
      const limit = a.isDynamic ? MAX_REWIND_SHARE * Math.max(shapeA.innerRadius, shapeB.innerRadius) : UNUSED_LEVEL;
      first = Math.max(first, -dt, -limit / Math.max(this.speed, threshold));
    }
    if (a.struckRound > 0) first = Math.max(first, a.time);
    if (b.struckRound > 0) first = Math.max(first, b.time);
    this.time = Math.min(first, LATEST_TIME * dt);
    this.speed += closer * this.time;
    // A body that is left in an overlap keeps the speed that it gained by falling into it, to climb out again.
    const bounciness = simulation.manifolds.float(this.slot, ManifoldRecord.bounciness);
    const squared = bounciness * bounciness;
    const gained = Math.max(0, 1 - (atSurface * atSurface) / (this.speed * this.speed));
    this.restitution = squared > 0 ? Math.sqrt(squared + (1 - squared) * gained) : 0;
    return this.speed > threshold;
  }

  /**
   * Finds the points that touch at the time of the rows, and returns whether there are any. A patch
   * between the bodies of the `first` to be struck also has those that are about to.
   */
  findTouching(simulation: Simulation, rows: ImpactRows, first: Patch): boolean {
    this.measure(simulation);
    const { time } = rows;
    const fall = this.isStruck ? this.closer * (settings.lag + time / 2) * time : 0;
    const duration = this.isStruck && this.a === first.a && this.b === first.b ? IMPACT_DURATION : 0;
    const slop = this === first && time > settings.dt ? LANDING_GAP : SLOP;
    this.touching = 0;
    for (let i = 0; i < this.pointCount; i++) {
      const closing = closings[i];
      const reach = slop + Math.min(Math.max(closing, 0) * duration, settings.contactOffset);
      if (gaps[i] - closing * time - fall <= reach) this.touching |= 1 << i;
    }
    return this.touching !== 0;
  }

  addRows(simulation: Simulation, rows: ImpactRows): void {
    const { solver, manifolds } = simulation;
    const { f32 } = solver.contactBundles;
    const { a, b, address } = this;
    this.getNormal(simulation, normal);
    const { draft } = rows;
    readLaneVector(f32, address, ContactBundle.tangent1, tangent1);
    readLaneVector(f32, address, ContactBundle.tangent2, tangent2);
    readLaneVector(f32, address, ContactBundle.anchorA, anchorA);
    readLaneVector(f32, address, ContactBundle.anchorB, anchorB);
    // What the step will have added to the relative velocity by the time of the impact.
    const { extraVelocity } = draft;
    const elapsed = this.isStruck ? rows.time + settings.lag : 0;
    extraVelocity.x = elapsed * (b.acceleration.x - a.acceleration.x);
    extraVelocity.y = elapsed * (b.acceleration.y - a.acceleration.y);
    extraVelocity.z = elapsed * (b.acceleration.z - a.acceleration.z);

    draft.force.copy(normal);
    draft.reversal = this.isStruck ? 1 + this.restitution : 0;
    draft.low = 0;
    draft.high = Infinity;
    center.set(0, 0, 0);
    for (let i = 0; i < this.pointCount; i++) {
      if (!(this.touching & (1 << i))) continue;
      center.add(center, this.getOffset(f32, i, other));
      this.addRowAt(simulation, other, rows);
    }
    const count = rows.count - this.firstRow;
    center.x /= count;
    center.y /= count;
    center.z /= count;
    if (this.isStruck && this.strikeCount === 0) {
      this.firstVelocity.add(extraVelocity, this.getVelocity(simulation, b, other.add(anchorB, center)));
      this.firstVelocity.sub(this.firstVelocity, this.getVelocity(simulation, a, other.add(anchorA, center)));
    }

    this.firstFriction = rows.count;
    this.friction = f32[address + LANES * ContactBundle.friction];
    // Joints keep two bodies from rolling on each other, so friction would rub for the whole impact and soon stop a cradle.
    // Real strings and bearings have more than enough play to let them roll for so short a time.
    if (this.friction === 0 || (this.isStruck && a.isJointed && b.isJointed)) return;
    extraVelocity.sub(extraVelocity, manifolds.vector(this.slot, ManifoldRecord.surfaceVelocity, vector));
    draft.reversal = 1;
    draft.high = 0;
    for (let i = 0; i < 2; i++) {
      draft.force.copy(i === 0 ? tangent1 : tangent2);
      this.addRowAt(simulation, center, rows);
    }
    if (count > 1) this.addTwistRow(simulation, rows);
  }

  keepImpulses({ solver }: Simulation, rows: ImpactRows): void {
    if (!this.hasPushed) {
      for (let i = 0; i < MAX_POINTS; i++) this.normalImpulses[i] = 0;
      this.frictionImpulse.set(0, 0, 0);
      this.hasPushed = true;
    }
    for (let i = 0, row = this.firstRow; i < this.pointCount; i++) {
      if (this.touching & (1 << i)) this.normalImpulses[i] += rows.impulseOf(row++);
    }
    rows.sumImpulses(this.firstFriction, this.endRow, vector, other);
    this.frictionImpulse.add(this.frictionImpulse, vector);
    if (!this.isStruck) return;
    this.strikeCount++;
    // The shifted bodies start in an overlap that never was, which must not be pushed out faster than it goes by itself.
    const { f32 } = solver.contactBundles;
    const biasRate = this.address + LANES * ContactBundle.biasRate;
    f32[biasRate] = Math.min(f32[biasRate], 1 / (LATEST_TIME * settings.dt));
  }

  /** Adds the impacts to what the solver has stored for events. */
  report({ manifolds }: Simulation): void {
    const { slot } = this;
    for (let i = 0; i < this.pointCount; i++) {
      manifolds.f32[slot * ManifoldRecord.size + ManifoldRecord.normalImpulses + i] += this.normalImpulses[i];
    }
    manifolds.vector(slot, ManifoldRecord.frictionImpulse, vector);
    manifolds.setVector(slot, ManifoldRecord.frictionImpulse, vector.add(vector, this.frictionImpulse));
    if (this.strikeCount > 0) manifolds.setVector(slot, ManifoldRecord.relativeVelocity, this.firstVelocity);
  }

  /** Its lever is the mean distance of the points that touch from their `center`. */
  private addTwistRow(simulation: Simulation, rows: ImpactRows): void {
    const { force, onA, onB } = rows.draft;
    let lever = 0;
    for (let i = 0; i < this.pointCount; i++) {
      if (!(this.touching & (1 << i))) continue;
      const { x, y, z } = other.sub(this.getOffset(simulation.solver.contactBundles.f32, i, other), center);
      lever += Math.sqrt(x * x + y * y + z * z) / (this.firstFriction - this.firstRow);
    }
    force.set(0, 0, 0);
    onA.x = onB.x = lever * normal.x;
    onA.y = onB.y = lever * normal.y;
    onA.z = onB.z = lever * normal.z;
    rows.add(simulation, this);
  }

  private isLevel(simulation: Simulation): boolean {
    const { x, y, z } = simulation.solver.responses.vector(this.b.motion, ResponseRecord.acceleration, vector);
    this.getNormal(simulation, vector);
    const along = x * vector.x + y * vector.y + z * vector.z;
    return along * along <= LEVEL_SINE * LEVEL_SINE * (x * x + y * y + z * z);
  }

  private getVelocity({ solver: { motions } }: Simulation, { motion }: ImpactBody, arm: Vec3): Vec3 {
    arm.cross(motions.vector(motion, MotionRecord.angular, vector), arm);
    return arm.add(arm, motions.vector(motion, MotionRecord.linear, vector));
  }

  /** From the centre of the patch to a point. The tangents must have been read. */
  private getOffset(f32: Float32Array, point: number, out: Vec3): Vec3 {
    if (this.pointCount === 1) return out.set(0, 0, 0);
    const at = pointAddress(this.address, point) + LANES * PointBundle.levers;
    out.x = tangent2.x * f32[at] - tangent1.x * f32[at + LANES];
    out.y = tangent2.y * f32[at] - tangent1.y * f32[at + LANES];
    out.z = tangent2.z * f32[at] - tangent1.z * f32[at + LANES];
    return out;
  }

  private addRowAt(simulation: Simulation, offset: Vec3, rows: ImpactRows): void {
    const { force, onA, onB } = rows.draft;
    onA.cross(onA.add(anchorA, offset), force);
    onB.cross(onB.add(anchorB, offset), force);
    rows.add(simulation, this);
  }
}
