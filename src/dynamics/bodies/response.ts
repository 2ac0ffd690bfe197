/** How a body answers an impulse: its inverse mass and inertia, with its locks. */

import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3 } from '../../math/vec3';
import type { Simulation } from '../simulation';
import { BodyFlag, BodyRecord, FIRST_ROTATION_LOCK } from './body-record';

/**
 * No principal moment is solved as less than about this share of their sum, which a rod reaches at 27 times its width.
 * The solver keeps a body's axes for a whole step, so the spin that it gives a thinner one would leak into a tumble.
 */
const LEAST_MOMENT_SHARE = 1e-3;

/** Moments that differ by less than this share of their sum are equal, and make no gyroscopic torque. */
const EQUAL_MOMENT_SHARE = 1e-6;

const vector = new Vec3();
const part = new SymmetricMatrix();

/** For three of a body's lock bits, 1 on each axis that is free and 0 on each that is locked. */
export const freedomOf = (locks: number, out: Vec3): Vec3 => out.set(~locks & 1, (~locks >> 1) & 1, (~locks >> 2) & 1);

/** Derives what the solver reads: how the body answers an impulse. A dynamic body's `inertia` is used up. */
export function updateResponse(simulation: Simulation, body: number, inertia: SymmetricMatrix): void {
  const { bodies } = simulation;
  const isDynamic = simulation.isDynamic(body);
  const locks = isDynamic ? bodies.int(body, BodyRecord.locks) : 0;
  const inverseMass = isDynamic ? 1 / bodies.double(body, BodyRecord.mass) : 0;
  bodies.setFloat(body, BodyRecord.isDynamic, isDynamic ? 1 : 0);
  bodies.setFloat(body, BodyRecord.followsSolver, simulation.hasFlag(body, BodyFlag.Steered) ? 0 : 1);
  bodies.setVector(body, BodyRecord.inverseMass, vector.scale(freedomOf(locks, vector), inverseMass));
  bodies.setVector(body, BodyRecord.angularFreedom, freedomOf(locks >> FIRST_ROTATION_LOCK, vector));
  bodies.setMatrix(body, BodyRecord.inverseInertia, part.set(0, 0, 0));
  bodies.setMatrix(body, BodyRecord.inertiaShape, part);
  if (!isDynamic) return;

  const trace = inertia.xx + inertia.yy + inertia.zz;
  const shape = inertia.scale(inertia, 1 / trace);
  part.invert(shape);
  const lack = LEAST_MOMENT_SHARE - (part.xx > 0 ? Math.max(0, 1 / (part.xx + part.yy + part.zz)) : 0);
  if (lack > 0) part.invert(shape.add(shape, part.set(lack, lack, lack)));
  bodies.setMatrix(body, BodyRecord.inverseInertia, part.scale(part, 1 / trace));

  const { xx, yy, zz, xy, xz, yz } = shape;
  const unevenness = Math.abs(xx - yy) + Math.abs(yy - zz) + Math.abs(xy) + Math.abs(xz) + Math.abs(yz);
  // A locked axis takes up gyroscopic torque, as a bearing would.
  if (unevenness > EQUAL_MOMENT_SHARE && locks >> FIRST_ROTATION_LOCK === 0) {
    bodies.setMatrix(body, BodyRecord.inertiaShape, shape);
  }
}
