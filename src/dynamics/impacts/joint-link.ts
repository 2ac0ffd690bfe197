import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Simulation } from '../simulation';
import { addGeneralRows, keepGeneralImpulses } from './general-rows';
import { Link } from './link';
import type { ImpactRows } from './rows';

/** How joints hold during an impact. They have been prepared for the step. */
export interface ImpactJoints {
  /** Comes before the other calls, in each step that has any. */
  open(): void;
  /** The force on B in the last step. */
  getForce(joint: number, out: Vec3): Vec3;
  addRows(link: Link, rows: ImpactRows): void;
  /** Adds to the joint's load in this step an impulse on B, with its moment about B's centre of mass. */
  addLoad(joint: number, push: Vec3, moment: Vec3): void;
}

const push = new Vec3();
const moment = new Vec3();

/** A joint that impacts reach. */
export class JointLink extends Link {
  id = 0;
  /** Its first general row, or `NONE` if it has none. */
  block = NONE;

  getForce({ solver }: Simulation, out: Vec3): Vec3 {
    return solver.impactJoints?.getForce(this.slot, out) ?? out.set(0, 0, 0);
  }

  addRows(simulation: Simulation, rows: ImpactRows): void {
    const { solver } = simulation;
    if (solver.rows && this.block !== NONE) addGeneralRows(simulation, solver.rows.table, this, rows, simulation);
    else solver.impactJoints?.addRows(this, rows);
    this.firstFriction = rows.count;
  }

  keepImpulses(simulation: Simulation, rows: ImpactRows): void {
    const { solver } = simulation;
    if (solver.rows && this.block !== NONE) {
      keepGeneralImpulses(simulation, solver.rows.table, this, rows);
      return;
    }
    rows.sumImpulses(this.firstRow, this.endRow, push, moment);
    solver.impactJoints?.addLoad(this.slot, push, moment);
  }
}
