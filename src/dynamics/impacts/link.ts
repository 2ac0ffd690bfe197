import type { Vec3 } from '../../math/vec3';
import type { Simulation } from '../simulation';
import type { ImpactBody } from './impact-body';
import type { ImpactRows } from './rows';

/** What can pass an impact from one body to another: a patch of contact, or a joint. */
export abstract class Link {
  slot = 0;
  declare a: ImpactBody;
  declare b: ImpactBody;
  /** The bodies of its rows' terms, if they have any. They may include A and B. */
  readonly others: ImpactBody[] = [];
  otherCount = 0;
  /** False if it is known to have borne next to nothing in the last step. */
  isLoaded = false;
  /** The last cluster that looked at it. */
  cluster = 0;
  /** Its rows in that cluster. Those from `firstFriction` on are two for sliding, and perhaps one for twisting. */
  firstRow = 0;
  firstFriction = 0;
  endRow = 0;
  friction = 0.5;

  constructor(
    readonly index: number,
    none: ImpactBody,
  ) {
    this.a = this.b = none;
  }

  /** The force on B in the last step. */
  abstract getForce(simulation: Simulation, out: Vec3): Vec3;
  /** Adds its rows, for an impact at `rows.time`. */
  abstract addRows(simulation: Simulation, rows: ImpactRows): void;
  /** Keeps the impulses of its rows, for users. */
  abstract keepImpulses(simulation: Simulation, rows: ImpactRows): void;
}
