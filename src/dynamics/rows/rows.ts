/** How a joint, a tyre or a grab describes itself to the solver: as rows, which last for one step. */

import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { Table } from '../../memory/table';
import { BodyRecord } from '../bodies/body-record';
import type { Simulation } from '../simulation';
import { MAX_CHORD_TURN } from '../solver/softness';
import { MotionRecord, ResponseRecord } from '../solver/solver-memory';
import { RowRecord, TWIST } from './row-record';

/** Whatever has rows solved. They come in blocks, each of which is known by its first row and by its owner's `tag`. */
export interface RowOwner {
  /** Owners' rows are solved in this order, so no two may have the same. */
  readonly order: number;
  /** The tables that `aimRows` writes to. */
  readonly aimedTables?: Table[];
  /** Before each solve, once all systems have prepared for it: adds the rows of whatever is awake, in the order of id. */
  addRows(rows: Rows, dt: number): void;
  /**
   * After each substep's move: gives a block its Jacobians, which have been cleared, and its errors. Such rows follow the
   * bodies' true axes as joints do, so their bodies must have joints. Without this call, rows keep their Jacobians for the
   * step as contacts do, and their errors follow from those. See solver/start-frame.ts.
   */
  aimRows?(rows: Rows, first: number, tag: number): void;
  /**
   * For rows that are aimed anew: as each substep begins, before any of them or any joint has pushed, and again once they
   * have. It must change no state. See `setOutcome`.
   */
  foreseeRows?(rows: Rows, first: number, tag: number): void;
  /** After the solve: reads a block's forces. */
  readRows?(rows: Rows, first: number, tag: number): void;
}

const moment = new Vec3();
const shift = new Vec3();
const turn = new Quat();

export class Rows {
  readonly table: Table;
  /** Seconds: that of the block being aimed anew, or the world's own while rows are added. */
  substep = 0.5;
  /** By row: the table that holds its warm start. */
  readonly keepers: (Table | null)[] = [null];

  constructor(private readonly simulation: Simulation) {
    this.table = new Table(simulation.memory, RowRecord, 'scratch');
  }

  /** Adds a block of rigid rows without bounds, and returns the first. */
  add(tag: number, count: number): number {
    const { table } = this;
    const first = table.count;
    table.resize(first + count);
    table.i32.fill(0, first * RowRecord.size, table.count * RowRecord.size);
    for (let row = first; row < first + count; row++) {
      this.setSpring(row, Infinity, 0);
      this.setBounds(row, -Infinity, Infinity);
      this.keepers[row] = null;
    }
    table.setInt(first, RowRecord.blockSize, count);
    table.setInt(first, RowRecord.tag, tag);
    return first;
  }

  /** Adds to a body's part in a row's Jacobian. A body that cannot move is left out. */
  addBody(row: number, body: number, linear: Vec3, angular: Vec3): void {
    if (!this.simulation.isAwake(body)) return;
    const { f32, i32 } = this.table;
    const at = row * RowRecord.size;
    const side = this.findSide(row, body);
    if (side === i32[at + RowRecord.bodyCount]) {
      i32[at + RowRecord.bodyCount]++;
      i32[at + RowRecord.bodies + side] = body;
      f32[at + RowRecord.pushes + side] = +this.simulation.isDynamic(body);
    }
    const jacobian = at + RowRecord.jacobians + TWIST * side;
    f32[jacobian] += linear.x;
    f32[jacobian + 1] += linear.y;
    f32[jacobian + 2] += linear.z;
    f32[jacobian + 3] += angular.x;
    f32[jacobian + 4] += angular.y;
    f32[jacobian + 5] += angular.z;
  }

  /** The same for a push along `direction`, at the end of `arm` from the centre of mass. */
  addPoint(row: number, body: number, arm: Vec3, direction: Vec3): void {
    if (!this.simulation.isAwake(body)) return;
    this.addBody(row, body, direction, moment.cross(arm, direction));
    this.table.setVector(row, RowRecord.arms + 3 * this.findSide(row, body), arm);
  }

  /** The error C grows at J·v − speed. */
  setError(row: number, error: number): void {
    this.table.f32[row * RowRecord.size + RowRecord.error] = error;
    this.table.f32[row * RowRecord.size + RowRecord.drift] = 0;
  }

  /**
   * In `foreseeRows`: what the error would be after this substep, at the velocities that the bodies have. It curves away
   * from what J foresees, as a body on a rope leaves its circle along the tangent. The solver takes that *drift* away as well,
   * so the bodies move along the chord, as in the RATTLE scheme, and keep their energy. `turnRate` is how fast J turns, in rad/s.
   */
  setOutcome(row: number, outcome: number, turnRate: number): void {
    const { f32, i32 } = this.table;
    const body = this.simulation.solver.motions.f32;
    const at = row * RowRecord.size;
    let drift = (outcome - f32[at + RowRecord.error]) / this.substep + f32[at + RowRecord.speed];
    for (let side = 0; side < i32[at + RowRecord.bodyCount]; side++) {
      const motion = i32[at + RowRecord.motions + side] * MotionRecord.size;
      const jacobian = at + RowRecord.jacobians + TWIST * side;
      for (let i = 0; i < 3; i++) {
        drift -= f32[jacobian + i] * body[motion + MotionRecord.linear + i];
        drift -= f32[jacobian + 3 + i] * body[motion + MotionRecord.angular + i];
      }
    }
    const excess = (turnRate * this.substep) / MAX_CHORD_TURN;
    f32[at + RowRecord.drift] = drift / Math.max(1, excess * excess * excess * excess);
  }

  /** The value wanted for J·v. */
  setSpeed(row: number, speed: number): void {
    this.table.f32[row * RowRecord.size + RowRecord.speed] = speed;
  }

  /** An infinite stiffness makes a rigid row. No stiffness and infinite damping make a motor, or friction. */
  setSpring(row: number, stiffness: number, damping: number): void {
    const { f32 } = this.table;
    f32[row * RowRecord.size + RowRecord.stiffness] = stiffness;
    f32[row * RowRecord.size + RowRecord.damping] = damping;
  }

  /** A rigid row that can act only one way is a limit: an error that it could only add to is a gap, which may close. */
  setBounds(row: number, minForce: number, maxForce: number): void {
    const { f32 } = this.table;
    f32[row * RowRecord.size + RowRecord.minForce] = minForce;
    f32[row * RowRecord.size + RowRecord.maxForce] = maxForce;
  }

  /** Names the float that keeps a row's force from one step to the next, as its warm start. */
  keepIn(row: number, table: Table, slot: number, field: number): void {
    this.keepers[row] = table;
    this.table.setInt(row, RowRecord.keptWord, slot * table.stride + field);
  }

  /** Has a block's load count as that of a constraint, whose bodies then take the substeps that it needs. */
  setConstraint(first: number, constraint: number): void {
    this.table.setInt(first, RowRecord.constraint, constraint);
  }

  /** Where the centre of mass of one of a block's bodies has got to. */
  getCenter(first: number, body: number, out: Vec3): Vec3 {
    const { bodies, solver } = this.simulation;
    solver.motions.vector(this.findMotion(first, body), MotionRecord.shift, shift);
    return out.add(shift, bodies.position(body, BodyRecord.center, out));
  }

  /** How it has turned. */
  getRotation(first: number, body: number, out: Quat): Quat {
    const { bodies, solver } = this.simulation;
    solver.responses.rotation(this.findMotion(first, body), ResponseRecord.rotation, turn);
    return out.multiply(turn, bodies.rotation(body, BodyRecord.rotation, out));
  }

  /** Replaces the velocities that a body's record has with the solver's, once that has its own. */
  followVelocities(first: number, body: number, linear: Vec3, angular: Vec3): void {
    const motion = this.findMotion(first, body);
    if (motion === 0) return;
    this.simulation.solver.motions.vector(motion, MotionRecord.linear, linear);
    this.simulation.solver.motions.vector(motion, MotionRecord.angular, angular);
  }

  /** The mean over the step that has just been solved. */
  getForce(row: number): number {
    return this.table.f32[row * RowRecord.size + RowRecord.total];
  }

  /** A body's place in a row, or the next free one. */
  findSide(row: number, body: number): number {
    const { i32 } = this.table;
    const at = row * RowRecord.size;
    let side = 0;
    while (side < i32[at + RowRecord.bodyCount] && i32[at + RowRecord.bodies + side] !== body) side++;
    return side;
  }

  /** Before the solve and after it, this is motion 0, which never moves. */
  private findMotion(first: number, body: number): number {
    const { table } = this;
    for (let row = first; row < first + table.int(first, RowRecord.blockSize); row++) {
      const side = this.findSide(row, body);
      if (side < table.int(row, RowRecord.bodyCount)) return table.int(row, RowRecord.motions + side);
    }
    return 0;
  }
}
