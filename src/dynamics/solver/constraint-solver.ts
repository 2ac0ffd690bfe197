import type { ImpactJoints } from '../impacts/joint-link';
import type { Group } from './groups';
import type { WarmStarts } from './warm-starts';

/** How joints plug into the solver. The calls come in this order, for one group at a time. */
export interface ConstraintSolver {
  readonly impacts?: ImpactJoints;
  /** Only in a very short step: notes the fields that hold the group's warm starts. */
  keepWarmStarts(group: Group, kept: WarmStarts): void;
  /** Bundles the group's constraints. Its bodies' motions and responses are loaded. */
  prepare(group: Group, dt: number): void;
  /** On each substep: applies the impulses of the last one again. */
  warmStart(): void;
  /** On each substep, before the bodies move: corrects velocities and position errors. */
  solve(): void;
  /** On each substep, after the bodies have moved: corrects velocities alone. */
  relax(): void;
  /** Keeps the forces, for the next step and for users. */
  finish(): void;
}
