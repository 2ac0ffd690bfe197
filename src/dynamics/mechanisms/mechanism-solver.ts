/**
 * The exact solve of mechanisms.
 *
 * A pass over the constraints hands a load on by one link, and through a light link only a little of it. So iteration fails
 * on long chains, heavy loads, long levers and stiff springs. joints/solver/choose-exact.ts finds those, and here all their rows
 * are solved at once.
 *
 * Each row has the law J·v + bias + compliance·λ = 0, and the *weight* w = 1 / compliance. If it now misses its law by the
 * *excess* e, and the velocities change by Δv, its impulse must change by Δλ = −w·(e + J·Δv). With M·Δv = Σ Jᵀ·Δλ, that is
 *
 *     (M + Σ Jᵀ·w·J) · Δv = −Σ Jᵀ·w·e
 *
 * The matrix has a block for each body and for each pair that a row ties. It is positive definite however the rows repeat
 * or contradict each other, and any number of rows between two bodies make it no larger. A rigid row is one whose weight
 * is far more than the whole mechanism's mass.
 *
 * The relax pass and the next substep's solve see the same poses, so one factorisation serves both.
 *
 * The speed that closes a joint is taken back by the relax pass, but only along the rows as they are by then. Where a joint is
 * far open, they have turned, and the rest would fling the bodies. So there the pass is solved again without that speed. The
 * bodies move with the first result and keep the second, and the difference is a *shift*.
 */

import { IntList } from '../../math/int-list';
import { List } from '../../memory/list';
import { LANES, NONE } from '../../memory/record';
import { Table } from '../../memory/table';
import { BodyRecord } from '../bodies/body-record';
import { ConstraintRecord, Solving } from '../constraint-record';
import { RowRecord } from '../rows/row-record';
import { steadyRows } from '../rows/steady-rows';
import type { Simulation } from '../simulation';
import { type Group, groupOf, groups } from '../solver/groups';
import { StepRecord } from '../solver/solver-memory';
import { WorldRecord } from '../world-record';
import { BorneContacts } from './borne-contacts';
import { ExactRows } from './exact-rows';
import { Graph } from './graph';
import { isLink } from './links';
import { BlockRecord, RoundRecord } from './mechanism-memory';

/** The share of a rigid row's error that is corrected in one of the world's substeps. */
const CORRECTED_SHARE = 0.4;

/** Rounds in which rows may change their minds freely, and in all. See active-set.ts. */
const FREE_ROUNDS = 10;
const MAX_ROUNDS = 16;

/** Where a group's part of each list starts. The next group's starts are its ends. */
enum Start {
  Node,
  BorneLane,
  Row,
}

const START_COUNT = 3;

/** The joints' part in a round. Each call is for one group. */
export interface ExactJoints {
  /** Tells their nodes their inertias, and the steadiness that they want. */
  steady(group: Group): void;
  /** Adds their weights to the matrix. Returns 1 if any is to be closed by a shift, else 0. */
  weigh(group: Group): number;
  /** Adds their excesses to the right-hand side. */
  load(group: Group): void;
  /** Takes their impulses from the solution. Returns 1 if the round must be done again, else 0. */
  review(group: Group): number;
  /** Brings their drifts up to the speeds that were found. Returns 1 if the round must be done again, else 0. */
  foresee(group: Group): number;
}

/** Whether the exact solve takes a constraint of this group. */
export function isSolvedExactly(simulation: Simulation, constraint: number, group: Group): boolean {
  const { constraints, constraintEdges } = simulation;
  return (
    constraints.int(constraint, ConstraintRecord.solving) !== Solving.Iterated &&
    isAtHome(simulation, constraintEdges.nodeA(constraint), group) &&
    isAtHome(simulation, constraintEdges.nodeB(constraint), group)
  );
}

const isAtHome = (simulation: Simulation, body: number, group: Group): boolean =>
  !simulation.isDynamic(body) || groupOf(simulation, body) === group;

export class MechanismSolver {
  readonly graph: Graph;
  private readonly contacts: BorneContacts;
  private readonly rows: ExactRows;
  private readonly round: Table;
  private readonly eliminations: List;
  private readonly eliminationStarts: List;
  private readonly starts = new IntList();
  /** By group: 1 if its factors are out of date. */
  private readonly staleness = new IntList();
  /** By group: 1 if its bodies are shifted in this substep. */
  private readonly shifting = new IntList();

  constructor(
    private readonly simulation: Simulation,
    private readonly joints: ExactJoints,
  ) {
    const { memory, solver } = simulation;
    this.graph = new Graph(simulation);
    this.round = new Table(memory, RoundRecord, 'scratch');
    this.contacts = new BorneContacts(simulation, this.graph);
    this.rows = new ExactRows(solver, this.graph, this.round);
    this.eliminations = new List(memory, 'eliminations', 'scratch');
    this.eliminationStarts = new List(memory, 'eliminationStarts', 'scratch');
  }

  /** Once the rows and the contacts are laid out. Returns false if all must be left to iteration, for want of room or a plan. */
  layOut(): boolean {
    const { graph, contacts, eliminations, eliminationStarts } = this;
    const { plan } = graph;
    contacts.tangled.clear();
    for (let refusal = this.makePlan(); refusal >= 0; refusal = this.makePlan()) {
      const body = graph.bodies.items[refusal];
      if (contacts.isTangled(body)) return false;
      contacts.tangled.push(this.simulation.bodies.int(body, BodyRecord.island));
    }
    const hasRoom =
      graph.nodes.tryReserving(graph.count) &&
      graph.blocks.tryReserving(plan.ordering.blockCount) &&
      contacts.bundles.tryReserving(contacts.laneCount) &&
      eliminations.tryReserving(plan.bundles.count + LANES) &&
      eliminationStarts.tryReserving(plan.starts.count + LANES);
    if (!hasRoom) return false;
    eliminations.load(plan.bundles.items, 0, plan.bundles.count);
    eliminationStarts.load(plan.starts.items, 0, plan.starts.count);
    contacts.place();
    const { slots } = this.rows;
    for (let i = 0; i < slots.count; i++)
      this.simulation.solver.rows?.table.setInt(slots.items[i], RowRecord.isSolvedElsewhere, 1);
    return true;
  }

  /** Once a group's bodies are loaded. */
  prepare(group: Group): void {
    const index = groups.items.indexOf(group);
    this.graph.keepTrueSpins(this.startOf(index, Start.Node), this.startOf(index + 1, Start.Node));
  }

  /** Before the first substep, when the bodies have the velocities with which it starts. */
  begin(): void {
    this.graph.load();
    this.staleness.reserve(groups.count).fill(1);
    this.shifting.reserve(groups.count);
    if (this.contacts.laneCount > 0) this.simulation.memory.kernels.claimBorneContacts(0, this.contacts.laneCount);
  }

  /** One pass over a group's mechanisms: that which corrects errors before the bodies move, or that which relaxes them after. */
  solve(group: Group, looksAhead: boolean): void {
    const { f32 } = this.round;
    const { world, solver } = this.simulation;
    const index = groups.items.indexOf(group);
    f32[RoundRecord.looksAhead] = +looksAhead;
    f32[RoundRecord.biasRate] =
      (CORRECTED_SHARE * world.int(0, WorldRecord.substeps)) / solver.step.f32[StepRecord.nominalStep];
    if (!looksAhead) this.staleness.items[index] = 1;
    this.takeRounds(group, index, false);
    if (!looksAhead || !this.shifting.items[index]) return;
    const { kernels } = this.simulation.memory;
    kernels.planShifts(this.startOf(index, Start.Node), this.startOf(index + 1, Start.Node));
    this.takeRounds(group, index, true);
    kernels.beginShifts(this.startOf(index, Start.Node), this.startOf(index + 1, Start.Node));
  }

  finish(group: Group): void {
    const index = groups.items.indexOf(group);
    this.graph.store(this.startOf(index, Start.Node), this.startOf(index + 1, Start.Node));
  }

  /** As soon as a group's bodies have moved. */
  endShift(group: Group): void {
    const index = groups.items.indexOf(group);
    if (!this.shifting.items[index]) return;
    this.simulation.memory.kernels.endShifts(this.startOf(index, Start.Node), this.startOf(index + 1, Start.Node));
  }

  private takeRounds(group: Group, index: number, isUnshifted: boolean): void {
    const { f32 } = this.round;
    f32[RoundRecord.isUnshifted] = +isUnshifted;
    let isStale = this.staleness.items[index];
    let mayRefine = f32[RoundRecord.looksAhead] > 0 && !isUnshifted;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      f32[RoundRecord.mayRetry] = +(round < FREE_ROUNDS);
      f32[RoundRecord.isFirst] = +(round === 0 && !isUnshifted);
      if (isStale) this.factor(group, index);
      isStale = this.substitute(group, index);
      if (isStale) continue;
      if (!mayRefine) break;
      const rowsHaveTurned = this.simulation.solver.rows?.foreseeAgain(group);
      if (!this.joints.foresee(group) && !rowsHaveTurned) break;
      mayRefine = false;
    }
    this.staleness.items[index] = isStale;
  }

  private startOf(index: number, start: Start): number {
    return this.starts.items[START_COUNT * index + start];
  }

  private factor(group: Group, index: number): void {
    const { memory, solver } = this.simulation;
    const { kernels } = memory;
    const { blocks, plan } = this.graph;
    const { blockStarts, bundleStarts } = plan;
    this.joints.steady(group);
    steadyRows(solver, this.graph, this.rows.slots, this.startOf(index, Start.Row), this.startOf(index + 1, Start.Row));
    kernels.weighNodes(this.startOf(index, Start.Node), this.startOf(index + 1, Start.Node));
    blocks.i32.fill(0, blockStarts.items[index] * BlockRecord.size, blockStarts.items[index + 1] * BlockRecord.size);
    this.shifting.items[index] =
      this.joints.weigh(group) |
      kernels.weighBorneContacts(this.startOf(index, Start.BorneLane), this.startOf(index + 1, Start.BorneLane));
    if (solver.rows)
      this.shifting.items[index] |= this.rows.weigh(
        solver.rows.table,
        this.startOf(index, Start.Row),
        this.startOf(index + 1, Start.Row),
      );
    kernels.eliminateNodes(bundleStarts.items[index], bundleStarts.items[index + 1]);
  }

  /** Returns 1 if the matrix must change. */
  private substitute(group: Group, index: number): number {
    const { memory, solver } = this.simulation;
    const { kernels } = memory;
    const { bundleStarts } = this.graph.plan;
    const firstNode = this.startOf(index, Start.Node);
    const endNode = this.startOf(index + 1, Start.Node);
    const firstLane = this.startOf(index, Start.BorneLane);
    const endLane = this.startOf(index + 1, Start.BorneLane);
    const firstRow = this.startOf(index, Start.Row);
    const endRow = this.startOf(index + 1, Start.Row);
    kernels.loadNodes(firstNode, endNode);
    this.joints.load(group);
    kernels.loadBorneContacts(firstLane, endLane);
    if (solver.rows) this.rows.load(solver.rows.table, firstRow, endRow);
    kernels.substituteNodes(bundleStarts.items[index], bundleStarts.items[index + 1]);
    kernels.moveNodes(firstNode, endNode);
    const rowsChanged = solver.rows ? this.rows.review(solver.rows.table, firstRow, endRow) : 0;
    return this.joints.review(group) | kernels.reviewBorneContacts(firstLane, endLane) | rowsChanged;
  }

  /** Returns −1, or a node about which the graph is too dense. */
  private makePlan(): number {
    const { simulation, graph, contacts, rows, starts } = this;
    graph.clear();
    contacts.clear();
    rows.slots.clear();
    starts.clear();
    for (let index = 0; ; index++) {
      starts.push(graph.count);
      starts.push(contacts.laneCount);
      starts.push(rows.slots.count);
      graph.plan.groupStarts.push(graph.count);
      if (index === groups.count) return graph.plan.update();
      const group = groups.items[index];
      const first = graph.count;
      const { items, count } = group.constraints;
      for (let i = 0; i < count; i++) if (isSolvedExactly(simulation, items[i], group)) graph.addConstraint(items[i]);
      for (let i = group.firstRow; i < group.endRow; i++) this.addRow(i, group);
      contacts.find(group, first);
      graph.pad();
    }
  }

  /** Takes a general row, if it belongs to a constraint that is solved exactly, or acts on links alone. */
  private addRow(place: number, group: Group): void {
    const { simulation, graph } = this;
    if (!simulation.solver.rows) return;
    const { table, dealt } = simulation.solver.rows;
    const row = dealt.i32[place];
    let first = row;
    while (table.int(first, RowRecord.blockSize) === 0) first--;
    const constraint = table.int(first, RowRecord.constraint);
    const count = table.int(row, RowRecord.bodyCount);
    let isOnLink = constraint === NONE && count > 0;
    for (let side = 0; side < count; side++) isOnLink &&= isLink(simulation, table.int(row, RowRecord.bodies + side));
    if (!isOnLink && (constraint === NONE || !isSolvedExactly(simulation, constraint, group))) return;
    for (let side = 0; side < count; side++)
      if (!isAtHome(simulation, table.int(row, RowRecord.bodies + side), group)) return;
    for (let side = 0; side < count; side++) {
      const body = table.int(row, RowRecord.bodies + side);
      graph.add(body);
      for (let other = 0; other < side; other++) graph.tie(body, table.int(row, RowRecord.bodies + other));
    }
    this.rows.slots.push(row);
  }
}
