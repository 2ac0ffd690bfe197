/**
 * How a joint that is solved as general rows, such as a gear, holds during an impact. As for any joint, that is by its rigid
 * rows, any stop that it has reached, and its motors as far as they can in a substep. A spring has no time to act.
 */

import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Table } from '../../memory/table';
import { BodyRecord } from '../bodies/body-record';
import { RowRecord, TWIST } from '../rows/row-record';
import type { Simulation } from '../simulation';
import { StepRecord } from '../solver/solver-memory';
import { SLOP } from '../tolerances';
import type { Link } from './link';
import type { ImpactRows, Motions } from './rows';

/** A joint in an impact, slow or swept. `block` is its first general row, and `others` has every body that its rows name. */
type RowLink = Pick<Link, 'a' | 'b' | 'others' | 'firstRow' | 'firstFriction' | 'endRow' | 'friction'> & {
  block: number;
};

/** By constraint: its first general row, or `NONE`. */
const blocks = IntList.scratch();
const linear = new Vec3();
const angular = new Vec3();

/** Comes before `getBlock`, in each step that has any call to that. */
export function findBlocks({ solver, constraints }: Simulation): void {
  const firstRows = blocks.reserve(constraints.count).fill(NONE, 0, constraints.count);
  const table = solver.rows?.table;
  for (let row = 1; table && row < table.count; row++) firstRows[table.int(row, RowRecord.constraint)] = row;
}

export const getBlock = (constraint: number): number => blocks.items[constraint];

/** What a row is multiplied by, so that it pushes if it can act only one way, and its speed is in m/s. It is 0 if the row does not hold. */
function findScale({ bodies }: Simulation, table: Table, row: number): number {
  const stiffness = table.float(row, RowRecord.stiffness);
  const isMotor = stiffness === 0 && table.float(row, RowRecord.damping) === Infinity;
  if (table.float(row, RowRecord.inverseMass) === 0 || !(isMotor || stiffness === Infinity)) return 0;
  const sign = table.float(row, RowRecord.maxForce) <= 0 ? -1 : 1;
  const isStop = sign < 0 || table.float(row, RowRecord.minForce) >= 0;
  if (isStop && sign * table.float(row, RowRecord.error) > SLOP) return 0;
  let size = 0;
  for (let side = 0; side < table.int(row, RowRecord.bodyCount); side++) {
    if (table.float(row, RowRecord.pushes + side) === 0) continue;
    const reach = bodies.float(table.int(row, RowRecord.bodies + side), BodyRecord.reach);
    const push = table.vector(row, RowRecord.jacobians + TWIST * side, linear).length();
    size = Math.max(size, push, table.vector(row, RowRecord.jacobians + TWIST * side + 3, angular).length() / reach);
  }
  return size && sign / size;
}

/** Adds one row of the impact for each of the link's block. Those that do not hold can have no impulse. */
export function addGeneralRows(
  simulation: Simulation,
  table: Table,
  link: RowLink,
  rows: ImpactRows,
  motions: Motions,
): void {
  const { draft } = rows;
  const substep = simulation.solver.step.float(0, StepRecord.substep);
  draft.force.set(0, 0, 0);
  draft.onA.set(0, 0, 0);
  draft.onB.set(0, 0, 0);
  draft.extraVelocity.set(0, 0, 0);
  draft.reversal = 0;
  for (let row = link.block; row < link.block + table.int(link.block, RowRecord.blockSize); row++) {
    const scale = findScale(simulation, table, row);
    draft.low = draft.high = 0;
    if (scale !== 0) {
      const low = (substep * table.float(row, RowRecord.minForce)) / scale;
      const high = (substep * table.float(row, RowRecord.maxForce)) / scale;
      draft.low = Math.min(low, high);
      draft.high = Math.max(low, high);
    }
    for (let side = 0; scale !== 0 && side < table.int(row, RowRecord.bodyCount); side++) {
      table.vector(row, RowRecord.jacobians + TWIST * side, linear).scale(linear, scale);
      table.vector(row, RowRecord.jacobians + TWIST * side + 3, angular).scale(angular, scale);
      let i = 0;
      while (link.others[i].slot !== table.int(row, RowRecord.bodies + side)) i++;
      rows.terms.add(motions, link.others[i], linear, angular);
    }
    draft.isDriven = table.float(row, RowRecord.stiffness) === 0;
    rows.terms.speed -= scale * table.float(row, RowRecord.speed);
    rows.add(motions, link);
  }
  draft.isDriven = false;
}

/** Adds the impact's impulses to what the rows will have done in this step. */
export function keepGeneralImpulses(simulation: Simulation, table: Table, link: RowLink, rows: ImpactRows): void {
  for (let i = 0; i < link.endRow - link.firstRow; i++) {
    const row = link.block + i;
    table.f32[row * RowRecord.size + RowRecord.total] +=
      rows.impulseOf(link.firstRow + i) * findScale(simulation, table, row);
  }
}
