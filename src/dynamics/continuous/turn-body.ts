/**
 * Turning a body outside the solver. A rod that kept its angular velocity in the world would find its spin about its
 * length changed into a tumble, with far more energy. So the spin is carried along, as solver/start-frame.ts explains.
 */

import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { BodyRecord } from '../bodies/body-record';
import type { Simulation } from '../simulation';

const roots = new Vec3();
const spin = new Vec3();
const principal = new Quat();
const before = new Quat();
const after = new Quat();
const carry = new Quat();

/** Gives a body a new rotation, and the angular velocity that has the same energy there. */
export function turnBody({ bodies }: Simulation, body: number, rotation: Quat): void {
  bodies.rotation(body, BodyRecord.rotation, before);
  bodies.setRotation(body, BodyRecord.rotation, rotation);
  const { x, y, z } = bodies.vector(body, BodyRecord.momentRoots, roots);
  if (x === 0) return;
  before.multiply(before, bodies.rotation(body, BodyRecord.principalAxes, principal));
  after.multiply(rotation, principal);
  carry.relative(before, after);
  const overThird = Math.min(1, (x * x) / (z * z));
  const overSecond = Math.min(1, (x * x) / (y * y));
  carry.y *= overThird * overThird * overThird;
  carry.z *= overSecond * overSecond * overSecond;
  spin.unrotate(before, bodies.vector(body, BodyRecord.angularVelocity, spin)).multiply(spin, roots);
  spin.unrotate(carry.normalize(carry), spin).set(spin.x / x, spin.y / y, spin.z / z);
  bodies.setVector(body, BodyRecord.angularVelocity, spin.rotate(after, spin));
}
