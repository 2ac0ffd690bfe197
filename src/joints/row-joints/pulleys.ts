/**
 * A pulley is a rope that runs from an anchor on one body up to a pivot, and from another pivot down to a second body.
 * With l₁ and l₂ the lengths of its two strands, and u₁ and u₂ their directions toward the pivots, its slack is
 *
 *     C = length − l₁ − ratio·l₂ ≥ 0          Ċ = u₁·v₁ + ratio·u₂·v₂
 *
 * so the row's force is the tension in the first strand, and the second pulls `ratio` times as hard.
 *
 * At a pivot a strand has no direction, and a body that was hauled there would be flung to and fro through it. So each
 * strand has a further row, which stops its anchor just short, as the sheave stops a hook.
 *
 * A strand that is hauled in whirls ever faster, as a skater does who draws in her arms, and no number of substeps could follow
 * it to the end. So a third row, the *brake*, caps the anchor's speed across the strand. The cap falls to almost
 * nothing at the stop, so a hook jams there and does not circle its sheave.
 */

import type { Rows } from '../../dynamics/rows/rows';
import { MAX_CORRECTION } from '../../dynamics/solver/softness';
import { StepRecord } from '../../dynamics/solver/solver-memory';
import { clamp } from '../../math/scalar';
import { Vec3 } from '../../math/vec3';
import { Table } from '../../memory/table';
import { JointRecord } from '../joint-record';
import type { Joints } from '../joints';
import { MovingBody } from './moving-body';
import { PulleyRecord } from './records';
import { BEND_WEIGHT, type RowJointKind, STEPS_AHEAD } from './row-joint';
import { measureShaking } from './shaking';

/** Metres: how near to its pivot a dynamic body's anchor may come. */
const SHORTEST_STRAND = 0.02;

/** rad/s at which a long strand may turn, and m/s at which an anchor may slip round its stop. */
const MAX_WHIRL = 60;
const SLIP_SPEED = 0.05;

/** The two stops come first, and the two brakes last. */
const ROPE_ROW = 2;
const BRAKE_ROW = 3;
const ROW_COUNT = 5;

const vector = new Vec3();

class Strand {
  readonly body = new MovingBody();
  readonly localAnchor = new Vec3();
  readonly pivot = new Vec3();
  /** What its length is multiplied by in C. */
  weight = 0.5;
  length = 0.5;
  /** In the world. `direction` is toward the pivot. */
  readonly anchor = new Vec3();
  readonly direction = new Vec3();
  /** The anchor's speed toward the pivot, and the rest of its velocity. */
  closing = 0.5;
  readonly across = new Vec3();

  measure(): void {
    const { body, anchor, direction } = this;
    direction.sub(this.pivot, body.toWorld(this.localAnchor, anchor));
    this.length = direction.length();
    if (this.length > 0) direction.normalize(direction);
    else direction.set(0, 1, 0);
    this.closing = body.getVelocityAt(anchor, this.across).dot(direction);
    this.across.addScaled(this.across, direction, -this.closing);
  }

  /** The shortest that it will be within a time. */
  foreseeLength(seconds: number): number {
    return Math.max(this.length - Math.max(this.closing, 0) * seconds, SHORTEST_STRAND);
  }

  /** The speed across the strand that the brake allows. */
  getMostSpeed({ substep }: Rows): number {
    return SLIP_SPEED + (this.foreseeLength(substep) - SHORTEST_STRAND) * MAX_WHIRL;
  }

  aimBrake(rows: Rows, row: number): void {
    const speed = this.across.length();
    this.body.pushAt(rows, row, this.anchor, vector.scale(this.across, speed > 0 ? -1 / speed : 0));
    rows.setSpeed(row, -this.getMostSpeed(rows));
  }

  /** rad/s: of the strand within a time, or of the arm to its anchor. */
  getTurnRate(seconds: number): number {
    return Math.max(
      Math.min(this.across.length() / this.foreseeLength(seconds), MAX_WHIRL),
      this.body.getSwingRate(this.anchor),
    );
  }

  /** Moves the body on by a substep, and finds only the length that it leaves. */
  coast(rows: Rows): void {
    const mostAside = this.getMostSpeed(rows) * rows.substep;
    this.body.coast(rows.substep);
    vector.sub(this.pivot, this.body.toWorld(this.localAnchor, vector));
    const along = vector.dot(this.direction);
    const aside = Math.min(vector.addScaled(vector, this.direction, -along).length(), mostAside);
    // An anchor that would pass the pivot is stopped instead, so its strand does not grow again on the far side.
    this.length = along > aside ? Math.sqrt(along * along + aside * aside) : along + (Math.SQRT2 - 1) * aside;
  }
}

const strands = [new Strand(), new Strand()];

export class Pulleys implements RowJointKind {
  readonly table: Table;

  constructor(private readonly joints: Joints) {
    this.table = new Table(joints.simulation.memory, PulleyRecord, 'state', joints.table);
  }

  create(pulley: number): void {
    this.table.extendTo(pulley);
    this.table.setInt(pulley, PulleyRecord.id, this.joints.table.int(pulley, JointRecord.id));
  }

  /** Metres of rope that the bodies take up, as they stand or as near to the pivots as they may be. */
  measureLength(pulley: number): number {
    this.load(pulley, null, 0);
    const shortest = ({ body }: Strand) => (this.joints.simulation.isDynamic(body.slot) ? SHORTEST_STRAND : 0);
    return strands.reduce((sum, strand) => sum + strand.weight * Math.max(strand.length, shortest(strand)), 0);
  }

  setLength(pulley: number, length: number): void {
    const { table } = this;
    const change = length - table.double(pulley, PulleyRecord.length);
    table.setDouble(pulley, PulleyRecord.unreeled, table.double(pulley, PulleyRecord.unreeled) + change);
    table.setDouble(pulley, PulleyRecord.length, length);
  }

  restart(pulley: number): void {
    this.table.setDouble(pulley, PulleyRecord.unreeled, 0);
    this.table.setFloat(pulley, PulleyRecord.allowedSpeed, 0);
    for (let row = 0; row <= ROPE_ROW; row++) this.table.setFloat(pulley, PulleyRecord.forces + row, 0);
  }

  measureTurnRate(pulley: number): number {
    const { simulation } = this.joints;
    const ahead = STEPS_AHEAD * simulation.solver.step.float(0, StepRecord.dt);
    const tension = this.table.float(pulley, PulleyRecord.forces + ROPE_ROW);
    let rate = 0;
    this.load(pulley, null, 0);
    for (let i = 0; i < 2; i++) {
      const strand = strands[i];
      const length = strand.foreseeLength(ahead);
      // What the stop bears does not reach the body.
      const pull = Math.abs(strand.weight * tension - this.table.float(pulley, PulleyRecord.forces + i));
      const shaking = measureShaking(simulation, pulley, strand.body.slot, pull, 1 / length);
      rate = Math.max(rate, BEND_WEIGHT * strand.getTurnRate(ahead), shaking);
    }
    return rate;
  }

  addRows(rows: Rows, pulley: number): void {
    const first = rows.add(pulley, ROW_COUNT);
    for (let row = 0; row < ROW_COUNT; row++) {
      rows.setBounds(first + row, 0, Infinity);
      if (row <= ROPE_ROW) rows.keepIn(first + row, this.table, pulley, PulleyRecord.forces + row);
    }
    rows.setConstraint(first, pulley);
    rows.setSpeed(first + ROPE_ROW, -this.startReeling(pulley));
    this.aim(rows, first, pulley);
  }

  aimRows(rows: Rows, first: number, pulley: number): void {
    const { table } = this;
    const reeled = table.float(pulley, PulleyRecord.reelSpeed) * rows.substep;
    table.setDouble(pulley, PulleyRecord.unreeled, table.double(pulley, PulleyRecord.unreeled) - reeled);
    this.aim(rows, first, pulley);
  }

  private aim(rows: Rows, first: number, pulley: number): void {
    this.load(pulley, rows, first);
    for (let i = 0; i < 2; i++) {
      const { body, anchor, direction, weight, length } = strands[i];
      body.pushAt(rows, first + i, anchor, vector.negate(direction));
      body.pushAt(rows, first + ROPE_ROW, anchor, vector.scale(direction, weight));
      rows.setError(first + i, length - SHORTEST_STRAND);
      strands[i].aimBrake(rows, first + BRAKE_ROW + i);
    }
    rows.setError(first + ROPE_ROW, this.getSlack(pulley, 0));
  }

  foreseeRows(rows: Rows, first: number, pulley: number): void {
    const reeled = this.table.float(pulley, PulleyRecord.reelSpeed) * rows.substep;
    this.load(pulley, rows, first);
    const turnRate = Math.max(strands[0].getTurnRate(0), strands[1].getTurnRate(0));
    for (let i = 0; i < 2; i++) {
      strands[i].coast(rows);
      rows.setOutcome(first + i, strands[i].length - SHORTEST_STRAND, turnRate);
    }
    rows.setOutcome(first + ROPE_ROW, this.getSlack(pulley, reeled), turnRate);
  }

  readRows(rows: Rows, first: number, pulley: number, force: Vec3): void {
    this.table.setDouble(pulley, PulleyRecord.unreeled, 0);
    this.load(pulley, null, 0);
    // The force is a mean, so its direction is that of the middle of the step.
    strands[0].body.coast(-this.joints.simulation.solver.step.float(0, StepRecord.dt) / 2);
    strands[0].measure();
    force.scale(strands[0].direction, rows.getForce(first + ROPE_ROW));
  }

  /**
   * A rope whose length is changed on every step is being reeled, and hands its speed to its load. One that is changed once
   * must not, or the load would be flung. So as for a joint's limit, the rope runs no faster than it was told to in the last
   * step, and the rest of the change is an error like any other. Returns the speed.
   */
  private startReeling(pulley: number): number {
    const { table } = this;
    const dt = this.joints.simulation.solver.step.float(0, StepRecord.dt);
    const asked = table.double(pulley, PulleyRecord.unreeled) / dt;
    const allowed = table.float(pulley, PulleyRecord.allowedSpeed);
    const speed = Math.fround(clamp(asked, Math.min(allowed, 0), Math.max(allowed, 0)));
    const next = clamp(asked, Math.min(speed, 0) - MAX_CORRECTION, Math.max(speed, 0) + MAX_CORRECTION);
    table.setFloat(pulley, PulleyRecord.reelSpeed, speed);
    table.setFloat(pulley, PulleyRecord.allowedSpeed, next);
    table.setDouble(pulley, PulleyRecord.unreeled, speed * dt);
    return speed;
  }

  /** C, for `strands`, once a further length is `reeled` out. A rope that is too short even with both anchors at their stops would fight those, so it is let out to just that. */
  private getSlack(pulley: number, reeled: number): number {
    let slack =
      this.table.double(pulley, PulleyRecord.length) - this.table.double(pulley, PulleyRecord.unreeled) + reeled;
    let mostSlack = slack;
    for (let i = 0; i < 2; i++) {
      const { body, weight, length } = strands[i];
      slack -= weight * length;
      mostSlack -= weight * (this.joints.simulation.isDynamic(body.slot) ? SHORTEST_STRAND : length);
    }
    return slack - Math.min(mostSlack, 0);
  }

  /** Fills `strands`, from the bodies' records or from the solver. */
  private load(pulley: number, rows: Rows | null, first: number): void {
    const { table, joints } = this;
    for (let i = 0; i < 2; i++) {
      const strand = strands[i];
      strand.body.load(joints.simulation, i === 0 ? joints.bodyB(pulley) : joints.bodyA(pulley));
      if (rows) strand.body.follow(rows, first);
      joints.table.position(pulley, i === 0 ? JointRecord.anchorB : JointRecord.anchorA, strand.localAnchor);
      table.position(pulley, i === 0 ? PulleyRecord.pivot : PulleyRecord.connectedPivot, strand.pivot);
      strand.weight = i === 0 ? 1 : table.double(pulley, PulleyRecord.ratio);
      strand.measure();
    }
  }
}
