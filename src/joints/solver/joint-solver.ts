import { ConstraintRecord } from '../../dynamics/constraint-record';
import { deactivateConstraint } from '../../dynamics/constraints';
import { isSolvedExactly } from '../../dynamics/mechanisms/mechanism-solver';
import type { Simulation } from '../../dynamics/simulation';
import { Bundler } from '../../dynamics/solver/bundler';
import { type ConstraintKind, KindOrder } from '../../dynamics/solver/constraint-kind';
import { endOfReach, type Group, groups } from '../../dynamics/solver/groups';
import { JOINT_SPRING, PROMOTED_JOINT_SPRING, writeSoftness } from '../../dynamics/solver/softness';
import type { WarmStarts } from '../../dynamics/solver/warm-starts';
import { IntList } from '../../math/int-list';
import { List } from '../../memory/list';
import { LANES, NONE } from '../../memory/record';
import { Region } from '../../memory/region';
import { Table } from '../../memory/table';
import { AxisRecord, FORM_COUNT, IMPULSE_COUNT, JointRecord, MAX_AXES, ROW_COUNT } from '../joint-record';
import { chooseExactJoints } from './choose-exact';
import { ExactJointSolver } from './exact-joints';
import { JointHoldPool } from './joint-holds';
import { JointImpacts } from './joint-impacts';
import { AxisBundle, JointBundle, Pass, PassRecord } from './joint-memory';

/** Joints share a bundle only if they have one form and as many axes. */
const bundler = new Bundler(FORM_COUNT * (MAX_AXES + 1));

enum Way {
  Iterated,
  Exact,
  /** With no axis, such a joint has no use for its own K. */
  ExactAndPlain,
}

/** Runs the joint kernels for one group at a time. */
export class JointSolver implements ConstraintKind {
  readonly order = KindOrder.Joints;
  /** Set when some joint turns out to be busy or overloaded. Whoever looks into it clears this, within the step. */
  hasNews = false;
  /** Those that have broken in the step in hand, and are out of the solver. Likewise. */
  readonly snapped = new IntList();
  readonly impacts: JointImpacts;
  readonly holds: JointHoldPool;
  /** Of the step in hand. See dynamics/solver/link-spins.kernel.ts. */
  private hasSlenderLinks = false;
  /** Likewise. See axis-extras.kernel.ts. */
  private hasExtras = false;
  private hasMechanisms = false;
  private readonly exact: ExactJointSolver;
  private readonly lanes: List;
  private readonly passes: Table;
  private readonly bundles: Region;
  private readonly axisBundles: Region;

  constructor(
    private readonly simulation: Simulation,
    private readonly joints: Table,
    private readonly axes: Table,
    private readonly isBefore: (a: number, b: number) => boolean,
  ) {
    const { memory } = simulation;
    this.lanes = new List(memory, 'jointLanes', 'scratch');
    this.passes = new Table(memory, PassRecord, 'scratch');
    this.bundles = new Region(memory, 'jointBundle', JointBundle.size, 'scratch');
    this.axisBundles = new Region(memory, 'jointAxisBundle', MAX_AXES * AxisBundle.size, 'scratch');
    this.exact = new ExactJointSolver(simulation);
    this.impacts = new JointImpacts(simulation, joints, this.lanes, this.bundles, this.axisBundles);
    this.holds = new JointHoldPool(simulation, joints, axes, () => {
      this.hasNews = true;
    });
    // A joint may have a whole bundle to itself.
    for (const region of [this.bundles, this.axisBundles]) {
      memory.budget.promise(simulation.constraints, LANES * region.stride, region);
    }
  }

  survey(): void {
    chooseExactJoints(this.simulation, this.joints, this.axes);
  }

  isIn(group: Group): boolean {
    return group.constraints.count > 0;
  }

  turnsIn(): boolean {
    return true;
  }

  keepWarmStarts({ constraints }: Group, kept: WarmStarts): void {
    const { joints, axes } = this;
    for (let i = 0; i < constraints.count; i++) {
      const joint = constraints.items[i];
      kept.keep(joints, joint, JointRecord.lockForces, ROW_COUNT);
      for (let axis = joints.int(joint, JointRecord.firstAxis); axis !== NONE; axis = axes.int(axis, AxisRecord.next)) {
        kept.keep(axes, axis, AxisRecord.forces, IMPULSE_COUNT);
      }
    }
  }

  layOut(): void {
    const { lanes } = this;
    let exactCount = 0;
    lanes.reset();
    this.hasSlenderLinks = this.hasExtras = false;
    for (let index = 0; index < groups.count; index++) {
      const group = groups.items[index];
      group.firstJointLane = lanes.count;
      const left = group.constraints.count - this.bundle(group, Way.Iterated);
      group.firstExactLane = lanes.count;
      if (left > 0) this.bundle(group, Way.Exact);
      group.firstPlainLane = lanes.count;
      if (left > 0) this.bundle(group, Way.ExactAndPlain);
      group.endJointLane = lanes.count;
      exactCount += left;
    }
    this.bundles.reserve(lanes.count);
    if (this.axes.liveCount > 0) this.axisBundles.reserve(lanes.count);
    this.passes.extendTo(Pass.Solve);
    this.hasMechanisms = exactCount > 0 && this.exact.layOut(lanes);
    for (let index = 0; index < groups.count && !this.hasMechanisms; index++) {
      const group = groups.items[index];
      group.firstExactLane = group.firstPlainLane = group.endJointLane;
    }
  }

  prepare(group: Group): void {
    const { passes } = this;
    passes.setFloat(Pass.Relax, PassRecord.softness + 1, 1);
    passes.setFloat(Pass.Solve, PassRecord.looksAhead, 1);
    const { kernels } = this.simulation.memory;
    if (kernels.prepareJoints(group.endJointLane)) this.hasExtras = true;
    if (this.hasMechanisms) this.exact.mechanisms.prepare(group);
    if (kernels.findSlenderLinks(endOfReach(group))) this.hasSlenderLinks = true;
    this.aim(group, false);
  }

  begin(): void {
    if (this.hasMechanisms) this.exact.begin();
  }

  warmStart(group: Group): void {
    this.beginPass(group);
    this.simulation.memory.kernels.warmStartJoints(group.endJointLane);
    this.endPass(group);
  }

  solve(group: Group): void {
    if (group.firstExactLane === group.firstJointLane) return;
    const { simulation, passes } = this;
    const spring = group === groups.items[0] ? JOINT_SPRING : PROMOTED_JOINT_SPRING;
    writeSoftness(simulation, group, spring, passes, Pass.Solve, PassRecord.softness);
    this.beginPass(group);
    simulation.memory.kernels.solveJoints(group.firstExactLane, Pass.Solve);
    this.endPass(group);
  }

  relax(group: Group): void {
    if (group.firstExactLane < group.endJointLane) this.exact.mechanisms.endShift(group);
    this.beginPass(group);
    this.aim(group, true);
    this.simulation.memory.kernels.solveJoints(group.firstExactLane, Pass.Relax);
    this.endPass(group);
  }

  conclude(group: Group, looksAhead: boolean): void {
    if (group.firstExactLane < group.endJointLane) this.exact.mechanisms.solve(group, looksAhead);
  }

  snap(group: Group, mayTakeOut: boolean): boolean {
    const { simulation, joints, lanes } = this;
    let hasBroken = simulation.memory.kernels.weighLoads(group.endJointLane) !== 0;
    if (this.holds.rowJoints?.findBroken(group)) hasBroken = true;
    this.hasNews ||= hasBroken;
    // The empty lanes wrote here.
    joints.zero(NONE);
    if (!hasBroken || !mayTakeOut) return false;
    for (let lane = group.firstJointLane; lane < group.endJointLane; lane++) {
      const joint = lanes.i32[lane];
      if (joints.float(joint, JointRecord.isBroken) === 0) continue;
      deactivateConstraint(simulation, joint);
      this.snapped.push(joint);
    }
    return true;
  }

  finish(group: Group): void {
    if (group.firstExactLane < group.endJointLane) this.exact.mechanisms.finish(group);
    if (this.simulation.memory.kernels.storeJoints(group.endJointLane)) this.hasNews = true;
    // The empty lanes wrote here.
    this.joints.zero(NONE);
    this.axes.zero(NONE);
    this.simulation.constraints.zero(NONE);
  }

  /** Appends the lanes of the group's joints that are solved in this way, and returns how many they are. */
  private bundle(group: Group, way: Way): number {
    const { simulation, joints } = this;
    const { items, count } = group.constraints;
    let added = 0;
    for (let i = 0; i < count; i++) {
      const joint = items[i];
      const axisCount = joints.int(joint, JointRecord.axisCount);
      const exactWay = axisCount > 0 ? Way.Exact : Way.ExactAndPlain;
      if (way !== (isSolvedExactly(simulation, joint, group) ? exactWay : Way.Iterated)) continue;
      const kind = FORM_COUNT * axisCount + joints.int(joint, JointRecord.form);
      bundler.add(joint, simulation.constraints.int(joint, ConstraintRecord.color), kind);
      added++;
    }
    if (added > 0) bundler.pack(this.lanes, this.isBefore);
    return added;
  }

  private beginPass(group: Group): void {
    if (this.hasSlenderLinks) this.simulation.memory.kernels.leaveStartFrames(endOfReach(group));
  }

  private endPass(group: Group): void {
    if (this.hasSlenderLinks) this.simulation.memory.kernels.enterStartFrames(endOfReach(group));
  }

  private aim(group: Group, hasMoved: boolean): void {
    const { kernels } = this.simulation.memory;
    kernels.followJoints(group.endJointLane);
    kernels.weighJoints(group.firstPlainLane);
    if (this.hasExtras) kernels.followAxisExtras(group.endJointLane, +hasMoved);
  }
}
