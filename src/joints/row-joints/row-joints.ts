import { ConstraintRecord } from '../../dynamics/constraint-record';
import { addRowOwner } from '../../dynamics/rows/row-solver';
import type { RowOwner, Rows } from '../../dynamics/rows/rows';
import { MAX_ROW_TURN } from '../../dynamics/stiffness/allowances';
import { disturb } from '../../dynamics/stiffness/watch';
import { SystemOrder } from '../../dynamics/system';
import { WorldRecord } from '../../dynamics/world-record';
import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import type { Table } from '../../memory/table';
import { JointKind, JointRecord } from '../joint-record';
import type { Joints } from '../joints';
import { Gears } from './gears';
import { Paths } from './paths';
import { Pulleys } from './pulleys';
import { PATH_ROW_COUNT } from './records';
import type { RowJointKind } from './row-joint';

const awake = new IntList();
const force = new Vec3();
const torque = new Vec3();
const stored = new Vec3();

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

  constructor(private readonly joints: Joints) {
    const { simulation } = joints;
    this.gears = new Gears(joints);
    this.pulleys = new Pulleys(joints);
    this.paths = new Paths(joints);
    this.kinds = [this.gears, this.pulleys, this.paths];
    this.aimedTables = this.kinds.map(({ table }) => table);
    for (const table of this.aimedTables) simulation.memory.budget.promise(simulation.constraints, table.stride, table);
    addRowOwner(simulation, this, simulation.constraints, PATH_ROW_COUNT);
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

  readRows(rows: Rows, first: number, joint: number): void {
    const { table } = this.joints;
    this.kindOf(joint)?.readRows(rows, first, joint, force.set(0, 0, 0), torque.set(0, 0, 0));
    table.setVector(joint, JointRecord.force, force);
    table.setVector(joint, JointRecord.torque, torque);
    const breaks =
      table.vector(joint, JointRecord.force, stored).length() > table.double(joint, JointRecord.breakForce) ||
      table.vector(joint, JointRecord.torque, stored).length() > table.double(joint, JointRecord.breakTorque);
    if (breaks) this.joints.flag(joint, JointRecord.isBroken);
  }
}
