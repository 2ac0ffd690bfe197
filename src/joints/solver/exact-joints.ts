/** Hands the joints that were chosen for it to the exact solve, and runs their kernels in its rounds. */

import { laneAddress } from '../../dynamics/impacts/lanes';
import { type ExactJoints, MechanismSolver } from '../../dynamics/mechanisms/mechanism-solver';
import type { Simulation } from '../../dynamics/simulation';
import { type Group, groups } from '../../dynamics/solver/groups';
import type { List } from '../../memory/list';
import { Region } from '../../memory/region';
import { EXACT_LANE_WORDS } from './joint-memory';

export class ExactJointSolver implements ExactJoints {
  readonly mechanisms: MechanismSolver;
  /** By the joints' own lanes. */
  private readonly bundles: Region;

  constructor(private readonly simulation: Simulation) {
    this.mechanisms = new MechanismSolver(simulation, this);
    this.bundles = new Region(simulation.memory, 'exactJointBundle', EXACT_LANE_WORDS, 'scratch');
  }

  /** Returns false if there is no room. */
  layOut(lanes: List): boolean {
    const { bundles, mechanisms } = this;
    const { constraintEdges } = this.simulation;
    if (!bundles.tryReserving(lanes.count) || !mechanisms.layOut()) return false;
    for (let index = 0; index < groups.count; index++) {
      const { firstExactLane, endJointLane } = groups.items[index];
      for (let lane = firstExactLane; lane < endJointLane; lane++) {
        const joint = lanes.i32[lane];
        const at = laneAddress(lane, EXACT_LANE_WORDS);
        mechanisms.graph.place(bundles, at, constraintEdges.nodeA(joint), constraintEdges.nodeB(joint));
      }
    }
    return true;
  }

  begin(): void {
    this.mechanisms.begin();
    for (let index = 0; index < groups.count; index++) {
      const { firstExactLane, endJointLane } = groups.items[index];
      this.simulation.memory.kernels.claimExactJoints(firstExactLane, endJointLane);
    }
  }

  steady(group: Group): void {
    this.simulation.memory.kernels.steadyExactJoints(group.firstExactLane, group.endJointLane);
  }

  weigh(group: Group): number {
    return this.simulation.memory.kernels.weighExactJoints(group.firstExactLane, group.endJointLane);
  }

  load(group: Group): void {
    this.simulation.memory.kernels.loadExactJoints(group.firstExactLane, group.endJointLane);
  }

  foresee(group: Group): number {
    return this.simulation.memory.kernels.foreseeExactJoints(group.firstExactLane, group.endJointLane);
  }

  review(group: Group): number {
    return this.simulation.memory.kernels.reviewExactJoints(group.firstExactLane, group.endJointLane);
  }
}
