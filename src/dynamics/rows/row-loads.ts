/**
 * Tells stiffness/ and statics/ what rows bear. A constraint's rows report their load in the terms that joints have.
 * Other rows, such as a tyre's, join no islands, so to each of their bodies they are a force from outside.
 */

import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Table } from '../../memory/table';
import { BodyRecord } from '../bodies/body-record';
import { ConstraintRecord } from '../constraint-record';
import type { Simulation } from '../simulation';
import { ResponseRecord } from '../solver/solver-memory';
import { RowRecord, TWIST } from './row-record';
import type { Rows } from './rows';

const { force, torque, wrenches, burden, straightening, gap, drive } = ConstraintRecord;
const LOAD_FIELDS = [force, torque, wrenches, wrenches + 1, burden, straightening, gap, drive];

const linear = new Vec3();
const angular = new Vec3();
const inverseInertia = new SymmetricMatrix();

/** Before the solve: adds the expected forces of the rows that have no constraint to their bodies' `rowForce`. */
export function noteRowForces({ bodies }: Simulation, { table, keepers }: Rows): void {
  const { f32, i32 } = table;
  let constraint = NONE;
  for (let row = 1; row < table.count; row++) {
    const at = row * RowRecord.size;
    const keeper = keepers[row];
    if (i32[at + RowRecord.blockSize] > 0) constraint = i32[at + RowRecord.constraint];
    if (!keeper || constraint !== NONE) continue;
    const expected = keeper.f32[i32[at + RowRecord.keptWord]] + f32[at + RowRecord.surge];
    for (let side = 0; side < i32[at + RowRecord.bodyCount]; side++) {
      const force = expected * f32[at + RowRecord.pushes + side];
      const sum = i32[at + RowRecord.bodies + side] * BodyRecord.size + BodyRecord.rowForce;
      for (let i = 0; i < 3; i++) bodies.f32[sum + i] += force * f32[at + RowRecord.jacobians + TWIST * side + i];
    }
  }
}

export function forgetRowForces({ bodies }: Simulation, table: Table): void {
  for (let row = 1; row < table.count; row++) {
    for (let side = 0; side < table.int(row, RowRecord.bodyCount); side++) {
      bodies.setVector(table.int(row, RowRecord.bodies + side), BodyRecord.rowForce, ZERO);
    }
  }
}

export function clearLoad({ constraints }: Simulation, constraint: number): void {
  for (let i = 0; i < LOAD_FIELDS.length; i++) constraints.setFloat(constraint, LOAD_FIELDS[i], 0);
}

/** Adds a finished row's load. The rows of one constraint are taken to be at right angles, so they add as squares. */
export function addLoad(simulation: Simulation, table: Table, row: number, constraint: number): void {
  const { bodies, constraints, constraintEdges, solver } = simulation;
  const { f32 } = constraints;
  const at = constraint * ConstraintRecord.size;
  const load = Math.abs(table.float(row, RowRecord.total));
  const isRigid = table.float(row, RowRecord.stiffness) === Infinity;
  // A drive is a spring, or a row with a cap, as every motor is.
  const isDrive =
    !isRigid && (table.float(row, RowRecord.stiffness) > 0 || table.float(row, RowRecord.maxForce) < Infinity);
  let mostForce = 0;
  let mostTorque = 0;
  let mostPush = 0;
  for (let side = 0; side < table.int(row, RowRecord.bodyCount); side++) {
    if (table.float(row, RowRecord.pushes + side) === 0) continue;
    const body = table.int(row, RowRecord.bodies + side);
    const lever = table.vector(row, RowRecord.arms + 3 * side, linear).length();
    const push = load * table.vector(row, RowRecord.jacobians + TWIST * side, linear).length();
    // The moment of a push at a point is no torque on the constraint.
    const twisting = lever > 0 ? 0 : load;
    const twist = twisting * table.vector(row, RowRecord.jacobians + TWIST * side + 3, angular).length();
    mostForce = Math.max(mostForce, push);
    mostTorque = Math.max(mostTorque, twist);
    mostPush = Math.max(mostPush, push + twist / bodies.float(body, BodyRecord.reach));

    const motion = bodies.int(body, BodyRecord.motion);
    const { xx, yy, zz } = solver.responses.matrix(motion, ResponseRecord.inverseInertia, inverseInertia);
    f32[at + straightening] += (push * lever * (xx + yy + zz)) / 3;
    for (let end = 0; end < 2; end++) {
      if (constraintEdges.across((2 * constraint + end) ^ 1) !== body) continue;
      f32[at + wrenches + end] +=
        twisting * table.vector(row, RowRecord.responses + TWIST * side + 3, angular).length();
    }
  }
  f32[at + force] = Math.sqrt(f32[at + force] * f32[at + force] + mostForce * mostForce);
  f32[at + torque] = Math.sqrt(f32[at + torque] * f32[at + torque] + mostTorque * mostTorque);
  f32[at + burden] += load * load * table.float(row, RowRecord.inverseMass);
  if (isDrive) f32[at + drive] += mostPush;
  if (isRigid && mostForce > 0) f32[at + gap] = Math.max(f32[at + gap], Math.abs(table.float(row, RowRecord.error)));
}
