import type { Group } from './groups';
import type { WarmStarts } from './warm-starts';

/** The order of the kinds in each pass, whatever the order in which they were made. Later ones have the last word. */
export enum KindOrder {
  Rows,
  Joints,
}

/** A kind of constraint that plugs into the solver. The calls come in this order, and contacts follow all kinds. */
export interface ConstraintKind {
  readonly order: KindOrder;
  /** For a kind whose constraints last one step: makes them, before the bodies' levels are chosen. */
  gather?(dt: number): void;
  /** On the steps on which levels are chosen, before they are. */
  survey?(): void;
  /** For a kind that gathers: deals them to the groups. */
  deal?(): void;
  /** Once a step: lists the constraints of all the groups, and makes room for them. */
  layOut?(): void;
  /** Whether it has any constraint in the group. If not, it gets none of the calls that take that group. */
  isIn(group: Group): boolean;
  /** Whether its Jacobians there turn from one substep to the next, so that a body cannot simply repeat its reaction. */
  turnsIn(group: Group): boolean;
  /** Only in a very short step: notes the fields that hold the group's warm starts. */
  keepWarmStarts(group: Group, kept: WarmStarts): void;
  /** Fills its working copies. The bodies' motions and responses are loaded. */
  prepare(group: Group): void;
  /** Once a step, after the impacts and before the first substep. */
  begin?(): void;
  /** On the first substep, and on each if any kind turns: applies the impulses of the last one again. */
  warmStart(group: Group): void;
  /** On each substep, before the bodies move: corrects velocities and position errors. */
  solve(group: Group): void;
  /** On each substep, after the bodies have moved: corrects velocities alone. */
  relax(group: Group): void;
  /** At the end of each of those two passes, after the contacts. */
  conclude?(group: Group, looksAhead: boolean): void;
  /** After the last substep: finds those that were loaded past their strength. If it may take them out, returns whether it did. */
  snap?(group: Group, mayTakeOut: boolean): boolean;
  /** If any kind did, the calls start again from `deal`. This first undoes what the substeps did to its records. */
  rewind?(): void;
  /** Keeps the forces, for the next step and for users. */
  finish(group: Group): void;
  /** Once a step, when every kind has finished every group. */
  report?(): void;
}
