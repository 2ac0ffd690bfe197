import { ConstraintRecord } from '../../dynamics/constraint-record';
import { addGeneralRows, keepGeneralImpulses } from '../../dynamics/impacts/general-rows';
import type { ImpactRows, Motions } from '../../dynamics/impacts/rows';
import { RowRecord } from '../../dynamics/rows/row-record';
import { addRowOwner, type RowSolver } from '../../dynamics/rows/row-solver';
import type { RowOwner, Rows } from '../../dynamics/rows/rows';
import type { Group } from '../../dynamics/solver/groups';
import { StepRecord } from '../../dynamics/solver/solver-memory';
import { MAX_ROW_TURN } from '../../dynamics/stiffness/allowances';
import { disturb } from '../../dynamics/stiffness/watch';
import { SystemOrder } from '../../dynamics/system';
import { WorldRecord } from '../../dynamics/world-record';
import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Table } from '../../memory/table';
import { JointKind, JointRecord } from '../joint-record';
import type { Joints } from '../joints';
import type { JointHold } from '../solver/joint-holds';
import { isBreakable, isOverloaded } from '../strength';
import { Gears } from './gears';
import { Paths } from './paths';
import { Pulleys } from './pulleys';
import { PATH_ROW_COUNT } from './records';
import type { RowJointKind } from './row-joint';

const awake = IntList.scratch();
const force = new Vec3();
const torque = new Vec3();

function copyRecord({ i32, stride }: Table, from: number, to: number): void {
  i32.copyWithin(to * stride, from * stride, (from + 1) * stride);
}

/**
 * The gears, pulleys and paths of one world, made with the first of them. Each is also an ordinary joint that locks nothing,
 * which gives it its id, its place in an island, its sleep and its breaking.
 */
export class RowJoints implements RowOwner {
  readonly order = SystemOrder.Joints;
  readonly gears: Gears;
  readonly pulleys: Pulleys;
  readonly paths: Paths;
  readonly aimedTables: Table[];
  /** From `JointKind.Gear` on. */
  private readonly kinds: RowJointKind[];
  private readonly solver: RowSolver;

  constructor(private readonly joints: Joints) {
    const { simulation } = joints;
    this.gears = new Gears(joints);
    this.pulleys = new Pulleys(joints);
    this.paths = new Paths(joints);
    this.kinds = [this.gears, this.pulleys, this.paths];
    this.aimedTables = this.kinds.map(({ table }) => table);
    for (const table of this.aimedTables) simulation.memory.budget.promise(simulation.constraints, table.stride, table);
    this.solver = addRowOwner(simulation, this, simulation.constraints, PATH_ROW_COUNT);
  }

  /** Null for an ordinary joint. */
  kindOf(joint: number): RowJointKind | null {
    const index = this.joints.table.int(joint, JointRecord.kind) - JointKind.Gear;
    return index < 0 ? null : this.kinds[index];
  }

  /** Before any joint's record goes. */
  release(joint: number): void {
    const kind = this.kindOf(joint);
    if (kind) kind.table.zero(joint);
    else for (const gear of this.gears.listOn(joint)) this.joints.destroy(gear);
  }

  /** Before substeps are chosen. While a joint turns too fast for the world's own, they are chosen on every step. */
  measureTurnRates(dt: number): void {
    const { simulation } = this.joints;
    const { constraints, awakeConstraints } = simulation;
    const base = simulation.world.int(0, WorldRecord.substeps);
    for (let i = 0; i < awakeConstraints.count; i++) {
      const joint = awakeConstraints.i32[i];
      const kind = this.kindOf(joint);
      if (!kind) continue;
      const turnRate = kind.measureTurnRate(joint);
      constraints.setFloat(joint, ConstraintRecord.turnRate, Number.isFinite(turnRate) ? turnRate : 0);
      if (turnRate * dt > MAX_ROW_TURN * base) disturb(simulation);
    }
  }

  addRows(rows: Rows): void {
    const { awakeConstraints } = this.joints.simulation;
    awake.clear();
    for (let i = 0; i < awakeConstraints.count; i++) {
      if (this.kindOf(awakeConstraints.i32[i])) awake.push(awakeConstraints.i32[i]);
    }
    awake.sort(this.joints.isBefore);
    for (let i = 0; i < awake.count; i++) this.kindOf(awake.items[i])?.addRows(rows, awake.items[i]);
  }

  aimRows(rows: Rows, first: number, joint: number): void {
    this.kindOf(joint)?.aimRows(rows, first, joint);
  }

  foreseeRows(rows: Rows, first: number, joint: number): void {
    this.kindOf(joint)?.foreseeRows(rows, first, joint);
  }

  /** After the last substep: flags those of a group that are overloaded. Returns whether there are any. */
  findBroken({ firstAimedRow, endRow }: Group): boolean {
    const { table: rows, dealt } = this.solver;
    const { table } = this.joints;
    let hasBroken = false;
    for (let i = firstAimedRow; i < endRow; i += rows.int(dealt.i32[i], RowRecord.blockSize)) {
      const joint = rows.int(dealt.i32[i], RowRecord.constraint);
      if (joint === NONE || !isBreakable(table, joint)) continue;
      this.solver.preview(dealt.i32[i]);
      if (table.float(joint, JointRecord.isBroken) > 0) hasBroken = true;
      else this.joints.forgetForces(joint);
    }
    return hasBroken;
  }

  readRows(rows: Rows, first: number, joint: number): void {
    const { table } = this.joints;
    this.kindOf(joint)?.readRows(rows, first, joint, force.set(0, 0, 0), torque.set(0, 0, 0));
    table.setVector(joint, JointRecord.force, force);
    table.setVector(joint, JointRecord.torque, torque);
    // It is judged by the rounded loads that users read.
    table.vector(joint, JointRecord.force, force);
    table.vector(joint, JointRecord.torque, torque);
    if (isOverloaded(table, joint, force, torque)) this.joints.flag(joint, JointRecord.isBroken);
  }

  /**
   * For a swept impact: adds a joint's rows to it, or with no `velocities`, finds what their impulses did to the joint's body.
   * The solver's rows will not do, since they are aimed for the end of the step, and a joint that sleeps has none. So the
   * joint is asked for them again, with its bodies rewound. What that does to its records is undone, from copies in slot 0.
   */
  hold(hold: JointHold, impact: ImpactRows, velocities: Motions | null, push: Vec3, moment: Vec3): void {
    const { joints } = this;
    const { simulation } = joints;
    const { slot, block } = hold;
    const kind = this.kindOf(slot);
    if (!kind) return;
    joints.wake(slot);
    copyRecord(joints.table, slot, NONE);
    copyRecord(kind.table, slot, NONE);
    const rows = this.solver.clear(simulation.solver.step.f32[StepRecord.dt]);
    const { table } = rows;
    kind.addRows(rows, slot);
    if (table.count > block) {
      // None is idle. The impact weighs them for itself.
      for (let row = block; row < table.count; row++) table.setFloat(row, RowRecord.inverseMass, 1);
      if (velocities) addGeneralRows(simulation, table, hold, impact, velocities);
      else keepGeneralImpulses(simulation, table, hold, impact);
      kind.readRows(rows, block, slot, push, moment);
    }
    copyRecord(joints.table, NONE, slot);
    copyRecord(kind.table, NONE, slot);
    joints.table.zero(NONE);
    kind.table.zero(NONE);
  }
}
