/** What acts along a path: its friction, its motor, its limits, and the ends of an open rail. */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import type { Rows } from '../../dynamics/rows/rows';
import { MAX_CORRECTION } from '../../dynamics/solver/softness';
import { StepRecord } from '../../dynamics/solver/solver-memory';
import { LIMIT_BOUNCE_SHARE, SLOP } from '../../dynamics/tolerances';
import { clamp } from '../../math/scalar';
import type { Table } from '../../memory/table';
import type { Joints } from '../joints';
import { getStallForce } from '../stall';
import type { Rail } from './rail';
import { PathFlag, PathRecord, PathRow } from './records';

export class Travel {
  /** Metres along the rail, and m/s. Set them before any row is aimed. */
  distance = 0.5;
  speed = 0.5;
  /** Metres: the hard stops. Each is a limit, or the end of the rail if that comes first. */
  min = 0.5;
  max = 0.5;
  private isSoft = false;
  private path = 0;
  declare private joints: Joints;
  declare private table: Table;

  load(joints: Joints, table: Table, path: number, { isClosed, length }: Rail): void {
    this.joints = joints;
    this.table = table;
    this.path = path;
    this.isSoft = this.get(PathRecord.stiffness) + this.get(PathRecord.damping) + this.get(PathRecord.frequency) > 0;
    this.min = this.isSoft ? -Infinity : this.get(PathRecord.min);
    this.max = this.isSoft ? Infinity : this.get(PathRecord.max);
    if (isClosed) return;
    this.min = clamp(this.min, 0, length);
    this.max = clamp(this.max, 0, length);
  }

  has(row: PathRow): boolean {
    if (row === PathRow.Friction) return this.get(PathRecord.friction) > 0;
    if (row === PathRow.Motor) return this.table.hasBits(this.path, PathRecord.flags, PathFlag.HasMotor);
    if (row === PathRow.SoftLimit) return this.isSoft;
    return Number.isFinite(row === PathRow.Min ? this.min : this.max);
  }

  aim(rows: Rows, row: number, kind: PathRow): void {
    if (kind === PathRow.SoftLimit) this.aimSoftLimit(rows, row);
    else if (kind >= PathRow.Min) this.aimStop(rows, row, kind === PathRow.Min ? 1 : -1);
    else {
      const cap = this.get(kind === PathRow.Motor ? PathRecord.maxForce : PathRecord.friction);
      const most = cap < Infinity ? cap : getStallForce(this.joints.simulation, this.joints.getMover(this.path));
      rows.setSpring(row, 0, Infinity);
      rows.setBounds(row, -most, most);
      if (kind === PathRow.Motor) this.aimMotor(rows, row);
    }
  }

  /** Whether the motor has yet to reach a limit or an end. */
  isDriving(): boolean {
    const speed = this.get(PathRecord.speed);
    const end = speed > 0 ? Math.min(this.max, this.get(PathRecord.max)) : Math.max(this.min, this.get(PathRecord.min));
    return this.get(PathRecord.maxForce) > 0 && Math.sign(speed) * (end - this.distance) > SLOP;
  }

  /** A motor slows for a stop by itself, or a strong one would force its way through. From beyond one, it drives back. */
  private aimMotor(rows: Rows, row: number): void {
    const behind = this.distance - this.min;
    const ahead = this.max - this.distance;
    const backward = Math.max(behind / rows.substep, -MAX_CORRECTION);
    const forward = Math.max(ahead / rows.substep, -MAX_CORRECTION);
    rows.setSpeed(row, Math.max(-backward, Math.min(this.get(PathRecord.speed), forward)));
  }

  /** `inward` is the way that the stop pushes. */
  private aimStop(rows: Rows, row: number, inward: 1 | -1): void {
    const { table, path } = this;
    const gap = inward > 0 ? this.distance - this.min : this.max - this.distance;
    const closing = -inward * this.speed;
    const least = LIMIT_BOUNCE_SHARE * this.joints.simulation.solver.step.float(0, StepRecord.bounceThreshold);
    // The stored speed has the sign of the stop that it belongs to.
    const former = Math.max(inward * table.float(path, PathRecord.impact), 0);
    const isStriking = gap <= Math.max(closing * rows.substep, 0) + SLOP && this.get(PathRecord.bounciness) > 0;
    const impact = isStriking ? Math.max(former, closing > least ? closing : 0) : 0;
    const rebounds = impact > 0 && gap <= SLOP;
    if (former > 0 || impact > 0) table.setFloat(path, PathRecord.impact, rebounds ? 0 : inward * impact);
    rows.setBounds(row, inward > 0 ? 0 : -Infinity, inward > 0 ? Infinity : 0);
    rows.setError(row, inward * (rebounds ? Math.min(gap, 0) : gap));
    rows.setSpeed(row, rebounds ? inward * impact * this.get(PathRecord.bounciness) : 0);
  }

  /** A spring that pushes only while a limit is passed. A frequency is for the masses of the path's own two bodies. */
  private aimSoftLimit(rows: Rows, row: number): void {
    const { joints, path } = this;
    const { simulation } = joints;
    let inverseMass = 0;
    for (let side = 0; side < 2; side++) {
      const body = side === 0 ? joints.bodyA(path) : joints.bodyB(path);
      if (simulation.isDynamic(body)) inverseMass += 1 / simulation.bodies.double(body, BodyRecord.mass);
    }
    const omega = 2 * Math.PI * this.get(PathRecord.frequency);
    const stiffness = this.get(PathRecord.stiffness) + (omega * omega) / inverseMass;
    const damping = this.get(PathRecord.damping) + (2 * this.get(PathRecord.dampingRatio) * omega) / inverseMass;
    const excess = this.distance - clamp(this.distance, this.get(PathRecord.min), this.get(PathRecord.max));
    rows.setSpring(row, stiffness, damping);
    rows.setBounds(row, excess > 0 ? -Infinity : 0, excess < 0 ? Infinity : 0);
    rows.setError(row, excess);
  }

  private get(field: number): number {
    return this.table.f64[(this.path * PathRecord.size + field) >> 1];
  }
}
