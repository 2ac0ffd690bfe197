import type { ImpactJoints } from '../impacts/joint-link';
import type { Group } from './groups';
import type { WarmStarts } from './warm-starts';

/** How joints plug into the solver. The calls come in this order. */
export interface ConstraintSolver {
  readonly impacts: ImpactJoints;
  /** Once a step: bundles the constraints of all the groups, and makes room for them. */
  layOut(): void;
  /** Only in a very short step: notes the fields that hold the group's warm starts. */
  keepWarmStarts(group: Group, kept: WarmStarts): void;
  /** Fills the group's bundles. The bodies' motions and responses are loaded. */
  prepare(group: Group): void;
  /** On each substep: applies the impulses of the last one again. */
  warmStart(group: Group): void;
  /** On each substep, before the bodies move: corrects velocities and position errors. */
  solve(group: Group): void;
  /** On each substep, after the bodies have moved: corrects velocities alone. */
  relax(group: Group): void;
  /** Keeps the forces, for the next step and for users. */
  finish(group: Group): void;
}
