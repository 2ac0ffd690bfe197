/**
 * How a joint holds while paths are swept (dynamics/continuous). Its bodies may then be anywhere in the step, or asleep, so
 * its coordinates and their rows are worked out from the poses alone. swing-twist.ts derives those of the angles.
 *
 * In the impact itself, locks hold, as do limits that have been reached, and motors as far as they can in a substep. The
 * paths must then end with each lock as the solver left it, and with no limit passed further than the solver passed it.
 * A gear, a pulley or a path holds in the impact alone, by its general rows.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ConstraintRecord } from '../../dynamics/constraint-record';
import { Hold, type JointHolds, type Rewinder } from '../../dynamics/continuous/hold';
import type { Path } from '../../dynamics/continuous/path';
import { Pool } from '../../dynamics/impacts/pool';
import type { ImpactRows, Motions } from '../../dynamics/impacts/rows';
import { MAX_ROW_BODIES } from '../../dynamics/rows/row-record';
import type { Simulation } from '../../dynamics/simulation';
import { StepRecord } from '../../dynamics/solver/solver-memory';
import { SLOP } from '../../dynamics/tolerances';
import { WorldRecord } from '../../dynamics/world-record';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { atan2 } from '../../math/trigonometry';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import type { Table } from '../../memory/table';
import { AxisRecord, Coordinate, Form, JointKind, JointRecord, LINEAR_ROWS, Part, ROW_COUNT } from '../joint-record';
import type { RowJoints } from '../row-joints/row-joints';
import { isBreakable, isOverloaded } from '../strength';

/** The least cosine of half the swing that the twist's row is divided by. */
const LEAST_COSINE = 0.25;

const COORDINATE_COUNT = Coordinate.Cone + 1;

/** Of the joint that was measured last: each coordinate, and its direction in the world. */
const values = new Float64Array(COORDINATE_COUNT);
const directions = Array.from({ length: COORDINATE_COUNT }, () => new Vec3());
/** From each centre of mass to where the linear rows act. */
const armA = new Vec3();
const armB = new Vec3();

const poseA = new Pose();
const poseB = new Pose();
const frame = new Quat();
const relative = new Quat();
const gap = new Vec3();
const vector = new Vec3();
const push = new Vec3();
const moment = new Vec3();

export class JointHold extends Hold {
  slot = NONE;
  /** Its general rows, if it has any, are alone in their table. */
  readonly block = 1;
  /** The coordinates where the solver left the bodies. */
  readonly solved = new Float64Array(COORDINATE_COUNT);
  private readonly arm = new Vec3();

  constructor(private readonly owner: JointHoldPool) {
    super();
  }

  /** Sets `values`, `directions` and the arms for these poses of the two centres of mass. */
  measure({ bodies }: Simulation, a: Pose, b: Pose): void {
    const { joints } = this.owner;
    const { slot } = this;
    joints
      .position(slot, JointRecord.anchorA, armA)
      .sub(armA, bodies.position(this.a.slot, BodyRecord.localCenter, vector));
    joints
      .position(slot, JointRecord.anchorB, armB)
      .sub(armB, bodies.position(this.b.slot, BodyRecord.localCenter, vector));
    gap.sub(b.position, a.position).add(gap, armB.rotate(b.rotation, armB)).sub(gap, armA.rotate(a.rotation, armA));
    armA.add(armA, gap);
    frame.multiply(a.rotation, joints.rotation(slot, JointRecord.frameA, frame));
    vector.unrotate(frame, gap).store(values, Coordinate.X);
    for (let i = 0; i < LINEAR_ROWS; i++) directions[i].rotate(frame, vector.set(+(i === 0), +(i === 1), +(i === 2)));
    values[Coordinate.Distance] = gap.length();
    directions[Coordinate.Distance].normalize(gap);
    if (joints.int(slot, JointRecord.form) === Form.Point) return;

    relative.relative(frame, relative.multiply(b.rotation, joints.rotation(slot, JointRecord.frameB, relative)));
    const sign = relative.w < 0 ? -1 : 1;
    const x = sign * relative.x;
    const w = sign * relative.w + Number.EPSILON;
    const c = Math.sqrt(x * x + w * w);
    const sy = (sign * (relative.y * w - relative.z * x)) / c;
    const sz = (sign * (relative.z * w + relative.y * x)) / c;
    const sine = Math.sqrt(sy * sy + sz * sz);
    const swing = 2 * atan2(sine, c);
    const y = sine > 0 ? (sy * swing) / sine : 0;
    const z = sine > 0 ? (sz * swing) / sine : 0;
    const twist = 2 * atan2(x, w);
    const g = 1 / 3 + (swing * swing) / 45;
    const lean = 1 / Math.max(c, LEAST_COSINE);
    values[Coordinate.Twist] =
      twist + 2 * Math.PI * Math.round((joints.float(slot, JointRecord.nearTwist) - twist) / (2 * Math.PI));
    values[Coordinate.SwingY] = y;
    values[Coordinate.SwingZ] = z;
    values[Coordinate.Cone] = swing;
    directions[Coordinate.Twist].rotate(frame, vector.set(1, sz * lean, -sy * lean));
    directions[Coordinate.SwingY].rotate(frame, vector.set(-z, 1 - g * z * z, g * y * z));
    directions[Coordinate.SwingZ].rotate(frame, vector.set(y, g * y * z, 1 - g * y * y));
    directions[Coordinate.Cone].rotate(frame, vector.set(0, y, z).normalize(vector));
  }

  addVelocityRows(simulation: Simulation, rows: ImpactRows, velocities: Motions): void {
    const { joints, axes } = this.owner;
    const { draft } = rows;
    this.measure(simulation, getStart(this.a, poseA), getStart(this.b, poseB));
    this.arm.copy(armB);
    draft.extraVelocity.set(0, 0, 0);
    // The bodies' velocities are those of the step's end, so a lock takes away only what the impact adds.
    draft.reversal = 0;
    for (let row = 0; row < ROW_COUNT; row++) {
      if (this.isLocked(row)) this.addRow(simulation, row, 0, Infinity, rows, velocities);
    }
    const substep = simulation.solver.step.f32[StepRecord.dt] / simulation.world.int(0, WorldRecord.substeps);
    for (
      let axis = joints.int(this.slot, JointRecord.firstAxis);
      axis !== NONE;
      axis = axes.int(axis, AxisRecord.next)
    ) {
      const coordinate = axes.float(axis, AxisRecord.coordinate);
      const motor = axes.hasBits(axis, AxisRecord.parts, Part.Motor)
        ? axes.double(axis, AxisRecord.maxForce) * substep
        : 0;
      for (let sign = 1; sign >= -1; sign -= 2) {
        const isStopped = sign * (values[coordinate] - getHardLimit(axes, axis, sign)) <= SLOP;
        draft.isDriven = !isStopped;
        draft.reversal = +isStopped;
        if (isStopped || motor > 0)
          this.addRow(simulation, coordinate, sign, isStopped ? Infinity : motor, rows, velocities);
      }
    }
    draft.isDriven = false;
    this.owner.rowJoints?.hold(this, rows, velocities, push, moment);
    this.firstFriction = rows.count;
  }

  addMoveRows(simulation: Simulation, rows: ImpactRows, moves: Motions): void {
    const { joints, axes } = this.owner;
    const { solved } = this;
    this.measure(simulation, this.a.getEnd(poseA), this.b.getEnd(poseB));
    for (let row = 0; row < ROW_COUNT; row++) {
      if (this.isLocked(row))
        rows.askForChange(this.addRow(simulation, row, 0, Infinity, rows, moves) * (solved[row] - values[row]));
    }
    for (
      let axis = joints.int(this.slot, JointRecord.firstAxis);
      axis !== NONE;
      axis = axes.int(axis, AxisRecord.next)
    ) {
      const coordinate = axes.float(axis, AxisRecord.coordinate);
      for (let sign = 1; sign >= -1; sign -= 2) {
        const limit = sign * getHardLimit(axes, axis, sign);
        const excess = Math.min(limit, sign * solved[coordinate]) - sign * values[coordinate];
        if (excess > -Math.PI)
          rows.askForChange(this.addRow(simulation, coordinate, sign, Infinity, rows, moves) * excess);
      }
    }
    this.firstFriction = rows.count;
  }

  override snap(simulation: Simulation, rows: ImpactRows): boolean {
    const { joints, onBreak } = this.owner;
    const { slot } = this;
    if (!isBreakable(joints, slot)) return false;
    this.measureLoad(simulation, rows);
    this.isBroken = isOverloaded(joints, slot, push, moment);
    if (!this.isBroken) return false;
    this.keepImpulses(simulation, rows);
    joints.setFloat(slot, JointRecord.isBroken, 1);
    onBreak();
    return true;
  }

  keepImpulses(simulation: Simulation, rows: ImpactRows): void {
    this.measureLoad(simulation, rows);
    this.owner.joints.setVector(this.slot, JointRecord.force, push);
    this.owner.joints.setVector(this.slot, JointRecord.torque, moment);
  }

  /** Sets `push` and `moment` to the joint's mean load over the step, with this impact. */
  private measureLoad({ solver }: Simulation, rows: ImpactRows): void {
    const { joints, rowJoints } = this.owner;
    const rate = 1 / solver.step.f32[StepRecord.dt];
    rows.sumImpulses(this.firstRow, this.endRow, push, moment);
    moment.sub(moment, vector.cross(this.arm, push));
    rowJoints?.hold(this, rows, null, push, moment);
    push.addScaled(joints.vector(this.slot, JointRecord.force, vector), push, rate);
    moment.addScaled(joints.vector(this.slot, JointRecord.torque, vector), moment, rate);
  }

  private isLocked(row: number): boolean {
    return this.owner.joints.float(this.slot, JointRecord.locks + row) > 0;
  }

  /**
   * Adds a row that pushes a coordinate up for a `sign` of 1, down for -1, and either way for 0. Returns the metres that a
   * unit of the coordinate counts for: an angle is taken at the reach of a body.
   */
  private addRow(
    { bodies }: Simulation,
    coordinate: number,
    sign: number,
    most: number,
    rows: ImpactRows,
    motions: Motions,
  ): number {
    const { draft } = rows;
    const { force, onA, onB } = draft;
    const isLinear = coordinate < LINEAR_ROWS || coordinate === Coordinate.Distance;
    const scale = isLinear ? 1 : bodies.float((this.b.isDynamic ? this.b : this.a).slot, BodyRecord.reach);
    force.scale(directions[coordinate], (sign || 1) * scale);
    if (isLinear) {
      onA.cross(armA, force);
      onB.cross(armB, force);
    } else {
      onA.copy(onB.copy(force));
      force.set(0, 0, 0);
    }
    draft.high = most / scale;
    draft.low = sign === 0 ? -Infinity : 0;
    rows.add(motions, this);
    return scale;
  }
}

/** An axis's lower limit for a `sign` of 1, and its upper for -1. A soft one has no time to act, and an oval cone counts as round. */
function getHardLimit(axes: Table, axis: number, sign: number): number {
  if (
    axes.double(axis, AxisRecord.limitStiffness) + axes.double(axis, AxisRecord.limitDamping) > 0 ||
    axes.double(axis, AxisRecord.limitFrequency) > 0
  )
    return -sign * Infinity;
  if (sign > 0) return axes.double(axis, AxisRecord.min);
  const max = axes.double(axis, AxisRecord.max);
  const isCone = axes.float(axis, AxisRecord.coordinate) === Coordinate.Cone;
  return isCone ? Math.max(max, axes.double(axis, AxisRecord.maxAboutZ)) : max;
}

function getStart({ rest }: Path, out: Pose): Pose {
  out.position.copy(rest.center);
  out.rotation.copy(rest.rotation);
  return out;
}

export class JointHoldPool implements JointHolds {
  rowJoints: RowJoints | null = null;
  private readonly pool = new Pool(() => new JointHold(this));

  constructor(
    private readonly simulation: Simulation,
    readonly joints: Table,
    readonly axes: Table,
    readonly onBreak: () => void,
  ) {}

  reset(): void {
    this.pool.reset(this.joints.count);
  }

  isBound(body: number): boolean {
    const { constraints, constraintEdges: edges } = this.simulation;
    for (let end = edges.first(body); end !== NONE; end = edges.next(end)) {
      const isRows = this.joints.int(edgeOf(end), JointRecord.kind) >= JointKind.Gear;
      if (isRows && constraints.int(edgeOf(end), ConstraintRecord.isActive)) return true;
    }
    return false;
  }

  get(joint: number, rewinder: Rewinder): Hold {
    const { simulation, rowJoints } = this;
    const edges = simulation.constraintEdges;
    const a = rewinder.rewind(simulation, edges.nodeA(joint));
    const b = rewinder.rewind(simulation, edges.nodeB(joint));
    let hold = this.pool.find(joint);
    if (hold === null) {
      hold = this.pool.add(joint);
      hold.slot = joint;
      hold.a = a;
      hold.b = b;
      hold.measure(simulation, a.solved, b.solved);
      hold.solved.set(values);
    }
    hold.isActive = false;
    hold.isBroken = this.joints.float(joint, JointRecord.isBroken) > 0;
    hold.otherCount = rowJoints?.kindOf(joint) ? MAX_ROW_BODIES : 0;
    for (let i = 0; i < hold.otherCount; i++) {
      // A gear pushes the bodies of its two joints.
      const isGear = this.joints.int(joint, JointRecord.kind) === JointKind.Gear;
      const each = isGear ? (rowJoints as RowJoints).gears.jointOf(joint, i >> 1) : joint;
      hold.others[i] = rewinder.rewind(simulation, edges.across(2 * each + (i & 1)));
    }
    return hold;
  }
}
