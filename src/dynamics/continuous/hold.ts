import type { ImpactRows, Motions } from '../impacts/rows';
import type { Simulation } from '../simulation';
import type { Path } from './path';

/** What can pass a hit from one path to another: a patch of contact, or a joint. Its rows are as in impacts/link.ts. */
export abstract class Hold {
  declare a: Path;
  declare b: Path;
  /** The bodies of its rows' terms, if they have any. They may include A and B. */
  readonly others: Path[] = [];
  otherCount = 0;
  /** Whether the impact in hand has taken it in. */
  isActive = false;
  /** One that is has no rows. */
  isBroken = false;
  firstRow = 0;
  firstFriction = 0;
  endRow = 0;
  friction = 0.5;

  /** Adds the rows for the velocities, at the moment of the impact. */
  abstract addVelocityRows(simulation: Simulation, rows: ImpactRows, velocities: Motions): void;
  /** Adds the rows for the moves that the bodies have yet to make. Their speeds are metres in the rest of the step. */
  abstract addMoveRows(simulation: Simulation, rows: ImpactRows, moves: Motions): void;
  /** Breaks, if the impulses of its velocity rows are more than it can bear. Returns whether it did. */
  snap?(simulation: Simulation, rows: ImpactRows): boolean;
  /** Keeps the impulses of its velocity rows, for users. */
  abstract keepImpulses(simulation: Simulation, rows: ImpactRows): void;
}

export interface Rewinder {
  /** Puts a body where it is at the moment of the impact, and returns its path. */
  rewind(simulation: Simulation, body: number): Path;
}

/** How joints hold while paths are swept. */
export interface JointHolds {
  /** Comes before the other call, in each step. */
  reset(): void;
  /** Whether a body has a joint that holds only velocities, such as a gear. Its path must stay as the solver left it. */
  isBound(body: number): boolean;
  /** Rewinds the joint's bodies as well. */
  get(joint: number, rewinder: Rewinder): Hold;
}
