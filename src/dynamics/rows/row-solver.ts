/** The kind of constraint that solves rows. It gathers them from their owners, and takes each group's through the passes. */

import { Copy } from '../../memory/copy';
import { List } from '../../memory/list';
import { NONE } from '../../memory/record';
import { Table } from '../../memory/table';
import { BodyRecord } from '../bodies/body-record';
import { ConstraintRecord } from '../constraint-record';
import type { Simulation } from '../simulation';
import { type ConstraintKind, KindOrder } from '../solver/constraint-kind';
import { endOfReach, type Group, groupOf, groups } from '../solver/groups';
import { JOINT_SPRING, PROMOTED_JOINT_SPRING, writeSoftness } from '../solver/softness';
import { StepRecord } from '../solver/solver-memory';
import type { WarmStarts } from '../solver/warm-starts';
import { WorldRecord } from '../world-record';
import { followRow, RigidRecord, softenRow, weighRow } from './aim-rows';
import { addLoad, clearLoad, forgetRowForces, noteRowForces } from './row-loads';
import { MAX_ROW_BODIES, RowRecord, TWIST } from './row-record';
import { type RowOwner, Rows } from './rows';
import { limitCone, measureRate, solveRow, warmStartRow } from './solve-rows';

/** Newtons or N·m. A force beyond this comes from a body that has faulted, and is forgotten. */
const MAX_FORCE = 1e30;

const totals: number[] = [];

/** Has the solver take an owner's rows from now on, of which each record of `records` may have up to `count`. */
export function addRowOwner(simulation: Simulation, owner: RowOwner, records: Table, count: number): RowSolver {
  const { solver, memory } = simulation;
  const kind = solver.kinds.find((each) => each instanceof RowSolver) ?? new RowSolver(simulation);
  kind.owners.push(owner);
  for (const table of owner.aimedTables ?? []) kind.copies.push(new Copy(table));
  kind.owners.sort((a, b) => a.order - b.order);
  memory.budget.promise(records, count * (RowRecord.size + 1));
  return kind;
}

export class RowSolver implements ConstraintKind {
  readonly order = KindOrder.Rows;
  readonly owners: RowOwner[] = [];
  /** What the substeps change, as it was before them. */
  readonly copies: Copy[];
  private readonly rows: Rows;
  readonly table: Table;
  /** The rows, group after group. In each, those that are aimed anew come last. */
  readonly dealt: List;
  private readonly rigid: Table;
  /** Of the step in hand. See solver/link-spins.kernel.ts. */
  private hasSlenderLinks = false;

  constructor(private readonly simulation: Simulation) {
    this.rows = new Rows(simulation);
    this.table = this.rows.table;
    this.copies = [new Copy(this.table)];
    this.dealt = new List(simulation.memory, 'dealtRows', 'scratch');
    this.rigid = new Table(simulation.memory, RigidRecord, 'scratch');
    simulation.solver.rows = this;
    simulation.solver.addKind(this);
  }

  /** Forgets all rows, so that others can be added. */
  clear(dt: number): Rows {
    const { world, solver } = this.simulation;
    solver.step.f32[StepRecord.substep] = dt / world.int(0, WorldRecord.substeps);
    this.rows.substep = solver.step.f32[StepRecord.substep];
    this.table.reset();
    return this.rows;
  }

  gather(dt: number): void {
    const { table, owners } = this;
    this.clear(dt);
    for (let i = 0; i < owners.length; i++) {
      const start = table.count;
      owners[i].addRows(this.rows, dt);
      for (let row = start; row < table.count; row++) {
        table.setInt(row, RowRecord.owner, i);
        table.setInt(row, RowRecord.isAimed, owners[i].aimRows ? 1 : 0);
      }
    }
    noteRowForces(this.simulation, this.rows);
    // Only joints break.
    for (let i = 0; i < this.copies.length && this.simulation.solver.jointHolds; i++) this.copies[i].take();
  }

  rewind(): void {
    for (const copy of this.copies) copy.putBack();
  }

  deal(): void {
    const { table, dealt } = this;
    dealt.reset();
    this.hasSlenderLinks = false;
    for (let first = 1; first < table.count && groups.count > 1; first += table.int(first, RowRecord.blockSize))
      this.chooseGroup(first);
    for (let i = 0; i < groups.count; i++) {
      const group = groups.items[i];
      group.firstRow = dealt.count;
      this.list(i, 0);
      group.firstAimedRow = dealt.count;
      this.list(i, 1);
      group.endRow = dealt.count;
    }
  }

  isIn(group: Group): boolean {
    return group.endRow > group.firstRow;
  }

  turnsIn(group: Group): boolean {
    return group.endRow > group.firstAimedRow;
  }

  keepWarmStarts(group: Group, kept: WarmStarts): void {
    for (let i = group.firstRow; i < group.endRow; i++) {
      const row = this.dealt.i32[i];
      const keeper = this.rows.keepers[row];
      if (keeper) kept.keep(keeper, 0, this.table.int(row, RowRecord.keptWord), 1);
    }
  }

  prepare(group: Group): void {
    const { table, dealt } = this;
    const { bodies, solver, memory } = this.simulation;
    const { f32, i32 } = table;
    for (let i = group.firstRow; i < group.endRow; i++) {
      const row = dealt.i32[i];
      const at = row * RowRecord.size;
      for (let side = 0; side < i32[at + RowRecord.bodyCount]; side++) {
        i32[at + RowRecord.motions + side] = bodies.int(i32[at + RowRecord.bodies + side], BodyRecord.motion);
      }
      const keeper = this.rows.keepers[row];
      if (keeper)
        f32[at + RowRecord.impulse] = keeper.f32[i32[at + RowRecord.keptWord]] * solver.step.f32[StepRecord.substep];
      weighRow(table, row, solver);
    }
    if (this.turnsIn(group) && memory.kernels.findSlenderLinks(endOfReach(group))) this.hasSlenderLinks = true;
  }

  warmStart(group: Group): void {
    const { table, dealt } = this;
    for (let i = group.firstRow; i < group.endRow; i++) {
      if (i === group.firstAimedRow) {
        this.leaveStartFrames(group);
        this.foresee(group);
      }
      warmStartRow(table, dealt.i32[i], this.simulation.solver);
    }
    this.enterStartFrames(group);
  }

  solve(group: Group): void {
    const { f32 } = this.table;
    const substep = this.simulation.solver.step.f32[StepRecord.substep];
    // The substep before is summed only here, because another kind may have had the last word on it.
    for (let i = group.firstRow; i < group.endRow; i++) {
      const at = this.dealt.i32[i] * RowRecord.size;
      const last = f32[at + RowRecord.impulse] * f32[at + RowRecord.hasBegun];
      f32[at + RowRecord.total] += last;
      f32[at + RowRecord.speed] +=
        substep * f32[at + RowRecord.acceleration] - last * f32[at + RowRecord.inverseCarried];
      f32[at + RowRecord.hasBegun] = 1;
    }
    const spring = group === groups.items[0] ? JOINT_SPRING : PROMOTED_JOINT_SPRING;
    writeSoftness(this.simulation, group, spring, this.rigid, 0, RigidRecord.softness);
    this.sweep(group, this.rigid);
  }

  /**
   * For the exact solve, once it has found the velocities with which the bodies will move. The drifts were foreseen from those
   * of the substep before, and that lag would feed a swing. Returns whether the group has rows that must be solved again.
   */
  foreseeAgain(group: Group): boolean {
    this.foresee(group);
    for (let i = group.firstAimedRow; i < group.endRow; i++)
      softenRow(this.table, this.dealt.i32[i], this.simulation.solver, this.rigid);
    return this.turnsIn(group);
  }

  relax(group: Group): void {
    const { table, dealt } = this;
    for (let i = group.firstRow; i < group.endRow; i++) {
      const row = dealt.i32[i];
      if (i < group.firstAimedRow) followRow(table, row, this.simulation.solver);
      else if (table.int(row, RowRecord.blockSize) > 0) this.aim(row);
    }
    this.sweep(group, null);
  }

  /** After the last substep: has the owner of a block read its forces, while the solve can still be undone. */
  preview(first: number): void {
    const { table } = this;
    const { f32 } = table;
    const count = table.int(first, RowRecord.blockSize);
    for (let i = 0; i < count; i++) {
      const at = (first + i) * RowRecord.size;
      totals[i] = f32[at + RowRecord.total];
      f32[at + RowRecord.total] =
        (totals[i] + f32[at + RowRecord.impulse]) / this.simulation.solver.step.f32[StepRecord.dt];
    }
    this.owners[table.int(first, RowRecord.owner)].readRows?.(this.rows, first, table.int(first, RowRecord.tag));
    for (let i = 0; i < count; i++) table.setFloat(first + i, RowRecord.total, totals[i]);
  }

  finish(group: Group): void {
    const { f32, i32 } = this.table;
    const step = this.simulation.solver.step.f32;
    for (let i = group.firstRow; i < group.endRow; i++) {
      const row = this.dealt.i32[i];
      const at = row * RowRecord.size;
      const last = f32[at + RowRecord.impulse] * step[StepRecord.inverseSubstep];
      const mean = (f32[at + RowRecord.total] + f32[at + RowRecord.impulse]) / step[StepRecord.dt];
      const isSound = Math.abs(last) + Math.abs(mean) < MAX_FORCE;
      const keeper = this.rows.keepers[row];
      if (keeper) keeper.f32[i32[at + RowRecord.keptWord]] = isSound ? last : 0;
      f32[at + RowRecord.total] = isSound ? mean : 0;
      measureRate(this.table, row, this.simulation.solver);
      if (!(Math.abs(f32[at + RowRecord.rate]) < MAX_FORCE)) f32[at + RowRecord.rate] = 0;
      // The bodies' records hold their new poses.
      for (let side = 0; side < MAX_ROW_BODIES; side++) i32[at + RowRecord.motions + side] = 0;
      if (i32[at + RowRecord.constraint] !== NONE) clearLoad(this.simulation, i32[at + RowRecord.constraint]);
    }
  }

  report(): void {
    const { table } = this;
    forgetRowForces(this.simulation, table);
    for (let first = 1, end = 1; first < table.count; first = end) {
      end = first + table.int(first, RowRecord.blockSize);
      if (this.hasSnapped(first)) continue;
      const constraint = table.int(first, RowRecord.constraint);
      for (let row = first; row < end && constraint !== NONE; row++) {
        if (table.float(row, RowRecord.total) !== 0) addLoad(this.simulation, table, row, constraint);
      }
      this.owners[table.int(first, RowRecord.owner)].readRows?.(this.rows, first, table.int(first, RowRecord.tag));
    }
  }

  /** A block goes to the group of its dynamic bodies, or to the first if they are in several. */
  private chooseGroup(first: number): void {
    const { table, simulation } = this;
    const end = first + table.int(first, RowRecord.blockSize);
    let chosen: Group | null = null;
    for (let row = first; row < end; row++) {
      for (let side = 0; side < table.int(row, RowRecord.bodyCount); side++) {
        const body = table.int(row, RowRecord.bodies + side);
        if (!simulation.isDynamic(body)) continue;
        const group = groupOf(simulation, body);
        if (chosen !== null && chosen !== group) groups.areCoupled = true;
        chosen = chosen === null || chosen === group ? group : groups.items[0];
      }
    }
    if (chosen === null || chosen === groups.items[0]) return;
    for (let row = first; row < end; row++) {
      table.setInt(row, RowRecord.group, groups.items.indexOf(chosen));
      for (let side = 0; side < table.int(row, RowRecord.bodyCount); side++) {
        chosen.visitors.push(table.int(row, RowRecord.bodies + side));
      }
    }
  }

  private list(group: number, isAimed: number): void {
    const { table } = this;
    for (let first = 1, end = 1; first < table.count; first = end) {
      end = first + table.int(first, RowRecord.blockSize);
      if (table.int(first, RowRecord.group) !== group || table.int(first, RowRecord.isAimed) !== isAimed) continue;
      if (this.hasSnapped(first)) continue;
      for (let row = first; row < end; row++) this.dealt.push(row);
    }
  }

  private hasSnapped(first: number): boolean {
    const constraint = this.table.int(first, RowRecord.constraint);
    return constraint !== NONE && !this.simulation.constraints.int(constraint, ConstraintRecord.isActive);
  }

  private aim(first: number): void {
    const { table } = this;
    const { f32 } = table;
    const end = first + table.int(first, RowRecord.blockSize);
    for (let row = first; row < end; row++) {
      const jacobians = row * RowRecord.size + RowRecord.jacobians;
      for (let i = 0; i < TWIST * table.int(row, RowRecord.bodyCount); i++) f32[jacobians + i] = 0;
    }
    this.rows.substep = this.simulation.solver.step.f32[StepRecord.substep];
    this.owners[table.int(first, RowRecord.owner)].aimRows?.(this.rows, first, table.int(first, RowRecord.tag));
    for (let row = first; row < end; row++) weighRow(table, row, this.simulation.solver);
  }

  private foresee(group: Group): void {
    this.rows.substep = this.simulation.solver.step.f32[StepRecord.substep];
    const { table, dealt } = this;
    for (let i = group.firstAimedRow; i < group.endRow; i += table.int(dealt.i32[i], RowRecord.blockSize)) {
      const first = dealt.i32[i];
      this.owners[table.int(first, RowRecord.owner)].foreseeRows?.(this.rows, first, table.int(first, RowRecord.tag));
    }
  }

  private sweep(group: Group, rigid: Table | null): void {
    const { table, dealt } = this;
    const { solver } = this.simulation;
    let cone = NONE;
    for (let i = group.firstRow; i < group.endRow; i++) {
      const row = dealt.i32[i];
      if (i === group.firstAimedRow) this.leaveStartFrames(group);
      softenRow(table, row, solver, rigid);
      solveRow(table, row, solver);
      if (table.int(row, RowRecord.coneSize) > 0) cone = row;
      if (row === cone + table.int(cone, RowRecord.coneSize) - 1) limitCone(table, cone, solver);
    }
    this.enterStartFrames(group);
  }

  private leaveStartFrames(group: Group): void {
    if (this.hasSlenderLinks) this.simulation.memory.kernels.leaveStartFrames(endOfReach(group));
  }

  private enterStartFrames(group: Group): void {
    if (this.hasSlenderLinks && this.turnsIn(group)) this.simulation.memory.kernels.enterStartFrames(endOfReach(group));
  }
}
