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
import type { RowJointKind } from './row-joint';

/** Metres: how near to its pivot a dynamic body's anchor may come. */
const SHORTEST_STRAND = 0.02;

/** The two stops come first. */
const ROPE_ROW = 2;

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

  measure(): void {
    const { body, anchor, direction } = this;
    direction.sub(this.pivot, body.toWorld(this.localAnchor, anchor));
    this.length = direction.length();
    if (this.length > 0) direction.normalize(direction);
    else direction.set(0, 1, 0);
  }

  /** rad/s: of the strand, or of the arm to its anchor. */
  getTurnRate(): number {
    const { body, anchor } = this;
    const across = body.getVelocityAt(anchor, vector).projectOnPlane(vector, this.direction).length();
    return Math.max(across / Math.max(this.length, SHORTEST_STRAND), body.getSwingRate(anchor));
  }

  /** Moves the body on by a substep, and finds only the length that it leaves. */
  coast({ substep }: Rows): void {
    this.body.coast(substep);
    vector.sub(this.pivot, this.body.toWorld(this.localAnchor, vector));
    // An anchor that would pass the pivot is stopped instead, so its strand does not grow again on the far side.
    this.length = vector.length() + 2 * Math.min(vector.dot(this.direction), 0);
  }
}

const strands = [new Strand(), new Strand()];

export class Pulleys implements RowJointKind {
  readonly table: Table;

  constructor(private readonly joints: Joints) {
    this.table = new Table(joints.simulation.memory, PulleyRecord, 'state');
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
    this.load(pulley, null, 0);
    return Math.max(strands[0].getTurnRate(), strands[1].getTurnRate());
  }

  addRows(rows: Rows, pulley: number): void {
    const first = rows.add(pulley, ROPE_ROW + 1);
    for (let row = 0; row <= ROPE_ROW; row++) {
      rows.setBounds(first + row, 0, Infinity);
      rows.keepIn(first + row, this.table, pulley, PulleyRecord.forces + row);
    }
    rows.setConstraint(first, pulley);
    rows.setSpeed(first + ROPE_ROW, -this.startReeling(pulley));
    this.aimRows(rows, first, pulley);
  }

  aimRows(rows: Rows, first: number, pulley: number): void {
    this.load(pulley, rows, first);
    for (let i = 0; i < 2; i++) {
      const { body, anchor, direction, weight, length } = strands[i];
      body.pushAt(rows, first + i, anchor, vector.negate(direction));
      body.pushAt(rows, first + ROPE_ROW, anchor, vector.scale(direction, weight));
      rows.setError(first + i, length - SHORTEST_STRAND);
    }
    rows.setError(first + ROPE_ROW, this.getSlack(pulley));
  }

  foreseeRows(rows: Rows, first: number, pulley: number): void {
    const { table } = this;
    const reeled = table.float(pulley, PulleyRecord.reelSpeed) * rows.substep;
    table.setDouble(pulley, PulleyRecord.unreeled, table.double(pulley, PulleyRecord.unreeled) - reeled);
    this.load(pulley, rows, first);
    const turnRate = Math.max(strands[0].getTurnRate(), strands[1].getTurnRate());
    for (let i = 0; i < 2; i++) {
      strands[i].coast(rows);
      rows.setOutcome(first + i, strands[i].length - SHORTEST_STRAND, turnRate);
    }
    rows.setOutcome(first + ROPE_ROW, this.getSlack(pulley), turnRate);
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

  /** C, for `strands`. A rope that is too short even with both anchors at their stops would fight those, so it is let out to just that. */
  private getSlack(pulley: number): number {
    let slack = this.table.double(pulley, PulleyRecord.length) - this.table.double(pulley, PulleyRecord.unreeled);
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
