/** Changing a body's velocity: directly, by an impulse, or by a force that lasts a step. All in world axes. */

import { Quat } from '../../math/quat';
import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3 } from '../../math/vec3';
import type { Table } from '../../memory/table';
import { wakeBody } from '../islands/wake';
import type { Simulation } from '../simulation';
import { BodyRecord, FIRST_ROTATION_LOCK } from './body-record';
import { freedomOf } from './response';

const vector = new Vec3();
const column = new Vec3();
const change = new Vec3();
const rotation = new Quat();
const matrix = new SymmetricMatrix();
const outer = new SymmetricMatrix();

/** Adds `value` to a vector field. */
export function addToField(table: Table, slot: number, field: number, value: Vec3): void {
  table.setVector(slot, field, table.vector(slot, field, column).add(column, value));
}

/** Sets a velocity field, without the axes that the locks from bit `firstLock` hold. */
function setVelocity(simulation: Simulation, body: number, field: number, firstLock: number, velocity: Vec3): void {
  const { bodies } = simulation;
  const locks = simulation.isDynamic(body) ? bodies.int(body, BodyRecord.locks) >> firstLock : 0;
  bodies.setVector(body, field, column.multiply(freedomOf(locks, column), velocity));
  if (column.lengthSquared() > 0) wakeBody(simulation, body);
}

export const setLinearVelocity = (simulation: Simulation, body: number, velocity: Vec3): void =>
  setVelocity(simulation, body, BodyRecord.linearVelocity, 0, velocity);

export const setAngularVelocity = (simulation: Simulation, body: number, velocity: Vec3): void =>
  setVelocity(simulation, body, BodyRecord.angularVelocity, FIRST_ROTATION_LOCK, velocity);

/** The inverse inertia tensor in world axes, with the locked axes held as the solver holds them. */
export function getWorldInverseInertia({ bodies }: Simulation, body: number, out: SymmetricMatrix): SymmetricMatrix {
  out.rotate(bodies.rotation(body, BodyRecord.rotation, rotation), bodies.matrix(body, BodyRecord.inverseInertia, out));
  const locks = bodies.int(body, BodyRecord.locks) >> FIRST_ROTATION_LOCK;
  for (let axis = 0; axis < 3; axis++) {
    if ((locks & (1 << axis)) === 0) continue;
    const { x, y, z } = out.transform(freedomOf(~(1 << axis), vector), column);
    const pivot = column.dot(vector);
    if (pivot > 0) out.add(out, outer.set(x * x, y * y, z * z, x * y, x * z, y * z).scale(outer, -1 / pivot));
  }
  return out;
}

/** The torque that gives a body this angular acceleration, or the angular impulse for this change of spin. */
export function weighByInertia({ bodies }: Simulation, body: number, value: Vec3, out: Vec3): Vec3 {
  matrix.invert(bodies.matrix(body, BodyRecord.inverseInertia, matrix));
  return matrix.rotate(bodies.rotation(body, BodyRecord.rotation, rotation), matrix).transform(value, out);
}

export function applyImpulse(simulation: Simulation, body: number, impulse: Vec3): void {
  const { bodies } = simulation;
  change.multiply(bodies.vector(body, BodyRecord.inverseMass, change), impulse);
  setLinearVelocity(simulation, body, change.add(change, bodies.vector(body, BodyRecord.linearVelocity, vector)));
}

export function applyAngularImpulse(simulation: Simulation, body: number, impulse: Vec3): void {
  getWorldInverseInertia(simulation, body, matrix).transform(impulse, change);
  change.add(change, simulation.bodies.vector(body, BodyRecord.angularVelocity, vector));
  setAngularVelocity(simulation, body, change);
}

/** Adds a force through the centre of mass and a torque, for the coming step. It does not wake the body. */
export function addStepForce({ bodies }: Simulation, body: number, force: Vec3, torque: Vec3): void {
  addToField(bodies, body, BodyRecord.force, force);
  addToField(bodies, body, BodyRecord.torque, torque);
}
