import { ConstraintRecord } from '../dynamics/constraint-record';
import { createConstraint, destroyConstraint, enableConstraint } from '../dynamics/constraints';
import { wakeBody } from '../dynamics/islands/wake';
import { PLACES } from '../dynamics/promise-room';
import type { Simulation } from '../dynamics/simulation';
import type { IntList } from '../math/int-list';
import { Vec3 } from '../math/vec3';
import { edgeOf } from '../memory/edges';
import { NONE } from '../memory/record';
import { Table } from '../memory/table';
import { AxisRecord, IMPULSE_COUNT, type JointKind, JointRecord, MAX_AXES } from './joint-record';
import { RowJoints } from './row-joints/row-joints';
import { JointSolver } from './solver/joint-solver';
import { SpringTuner } from './spring-tuner';

const load = new Vec3();

/** The joints of one world. A joint's slot is that of its constraint. */
export class Joints {
  readonly table: Table;
  readonly axes: Table;
  readonly tuner = new SpringTuner(this);
  /** Null until the first gear, pulley or path is made. */
  rowJoints: RowJoints | null = null;
  private solver: JointSolver;
  readonly isBefore = (a: number, b: number) => this.table.int(a, JointRecord.id) < this.table.int(b, JointRecord.id);

  constructor(readonly simulation: Simulation) {
    this.table = new Table(simulation.memory, JointRecord, 'state', simulation.constraints);
    this.axes = new Table(simulation.memory, AxisRecord, 'state');
    this.solver = new JointSolver(simulation, this.table, this.axes, this.isBefore);
    simulation.solver.addKind(this.solver);
    simulation.solver.impactJoints = this.solver.impacts;
    simulation.solver.jointHolds = this.solver.holds;
    const { budget } = simulation.memory;
    budget.promise(simulation.constraints, this.table.stride, this.table);
    budget.promise(simulation.constraints, MAX_AXES * this.axes.stride, this.axes);
    budget.promise(simulation.constraints, PLACES);
  }

  /** Makes a joint that is switched off, locks nothing and never breaks. Either body may be slot 0, the world. */
  create(kind: JointKind, bodyA: number, bodyB: number, id?: number): number {
    const { simulation, table } = this;
    const joint = createConstraint(simulation, bodyA, bodyB, id);
    table.extendTo(joint);
    table.setInt(joint, JointRecord.id, simulation.constraints.int(joint, ConstraintRecord.id));
    table.setInt(joint, JointRecord.kind, kind);
    table.setDouble(joint, JointRecord.breakForce, Infinity);
    table.setDouble(joint, JointRecord.breakTorque, Infinity);
    return joint;
  }

  /** Lets the solver go, with its working space. Nothing may be called afterwards. */
  dispose(): void {
    this.solver = null as never;
    this.rowJoints = null;
  }

  getRowJoints(): RowJoints {
    this.rowJoints ??= this.solver.holds.rowJoints = new RowJoints(this);
    return this.rowJoints;
  }

  destroy(joint: number): void {
    const { table, axes } = this;
    this.rowJoints?.release(joint);
    for (let axis = table.int(joint, JointRecord.firstAxis); axis !== NONE; ) {
      const next = axes.int(axis, AxisRecord.next);
      axes.free(axis);
      axis = next;
    }
    table.zero(joint);
    destroyConstraint(this.simulation, joint);
  }

  bodyA(joint: number): number {
    return this.simulation.constraintEdges.nodeA(joint);
  }

  bodyB(joint: number): number {
    return this.simulation.constraintEdges.nodeB(joint);
  }

  /** Its body B if that is dynamic, and else A. */
  getMover(joint: number): number {
    return this.simulation.isDynamic(this.bodyB(joint)) ? this.bodyB(joint) : this.bodyA(joint);
  }

  /** One of a body's joints, or `NONE`. */
  anyOf(body: number): number {
    return edgeOf(this.simulation.constraintEdges.first(body));
  }

  wake(joint: number): void {
    wakeBody(this.simulation, this.bodyA(joint));
    wakeBody(this.simulation, this.bodyB(joint));
  }

  /** Switching a broken joint on mends it. */
  setEnabled(joint: number, isEnabled: boolean): void {
    const { simulation, table } = this;
    const { constraints } = simulation;
    if (constraints.int(joint, ConstraintRecord.isEnabled) === +isEnabled) return;
    if (isEnabled) {
      table.setFloat(joint, JointRecord.isBroken, 0);
      this.forgetForces(joint);
      this.rowJoints?.kindOf(joint)?.restart(joint);
    }
    enableConstraint(simulation, joint, isEnabled);
  }

  /** For when the rows have come to mean something else. */
  forgetForces(joint: number): void {
    const { table, axes } = this;
    load.set(0, 0, 0);
    table.setVector(joint, JointRecord.lockForces, load);
    table.setVector(joint, JointRecord.lockForces + 3, load);
    table.setVector(joint, JointRecord.force, load);
    table.setVector(joint, JointRecord.torque, load);
    for (let axis = table.int(joint, JointRecord.firstAxis); axis !== NONE; axis = axes.int(axis, AxisRecord.next)) {
      for (let i = 0; i < IMPULSE_COUNT; i++) axes.setFloat(axis, AxisRecord.forces + i, 0);
    }
  }

  /** Sets a joint's `isBusy` or its `isBroken`, for `review` to find. */
  flag(joint: number, field: number): void {
    this.table.setFloat(joint, field, 1);
    this.solver.hasNews = true;
  }

  /** After the solver: keeps busy joints awake, and breaks the overloaded. `broken` gets those, in the order of id. */
  review(broken: IntList): void {
    const { simulation, table, solver } = this;
    broken.clear();
    if (!solver.hasNews) return;
    solver.hasNews = false;
    while (solver.snapped.count > 0) broken.push(solver.snapped.items[--solver.snapped.count]);
    const { awakeConstraints } = simulation;
    for (let i = 0; i < awakeConstraints.count; i++) {
      const joint = awakeConstraints.i32[i];
      if (table.float(joint, JointRecord.isBusy) > 0) this.wake(joint);
      if (table.float(joint, JointRecord.isBroken) > 0) broken.push(joint);
    }
    broken.sort(this.isBefore);
    for (let i = 0; i < broken.count; i++) this.setEnabled(broken.items[i], false);
  }
}
