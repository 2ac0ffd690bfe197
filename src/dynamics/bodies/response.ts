/** How a body answers an impulse: its inverse mass and inertia, with its locks. */

import { findPrincipalAxes } from '../../math/principal-axes';
import { Quat } from '../../math/quat';
import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3 } from '../../math/vec3';
import type { Simulation } from '../simulation';
import { BodyRecord, FIRST_ROTATION_LOCK } from './body-record';

/**
 * No principal moment is solved as less than this share of their sum, which a rod reaches at about 1,000 times its width.
 * In single precision, the inverse of a smaller one would drown the other two.
 */
const LEAST_MOMENT_SHARE = 7e-7;

/**
 * The same for a body that has joints, or may turn about just two axes; a rod reaches it at 27 times its width. Joints
 * and locks act outside the start frame, so the spin that they gave a thinner one would leak into a tumble.
 */
const LEAST_HELD_MOMENT_SHARE = 1e-3;

/** Moments that differ by less than this share of their sum are equal, and make no gyroscopic torque. */
const EQUAL_MOMENT_SHARE = 1e-6;

const vector = new Vec3();
const moments = new Vec3();
const axes = new Quat();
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
  bodies.setVector(body, BodyRecord.inverseMass, vector.scale(freedomOf(locks, vector), inverseMass));
  bodies.setVector(body, BodyRecord.angularFreedom, freedomOf(locks >> FIRST_ROTATION_LOCK, vector));
  bodies.setMatrix(body, BodyRecord.inverseInertia, part.set(0, 0, 0));
  bodies.setRotation(body, BodyRecord.principalAxes, axes.identity());
  bodies.setVector(body, BodyRecord.momentRoots, moments.set(0, 0, 0));
  if (!isDynamic) return;
  if (bodies.float(body, BodyRecord.jointCount) > 0) {
    for (const system of simulation.systems) system.reviseAssembly?.(body);
  }

  const freeAxes = vector.lengthSquared();
  const isHeld = freeAxes === 2 || (freeAxes === 3 && bodies.float(body, BodyRecord.jointCount) > 0);
  const trace = inertia.xx + inertia.yy + inertia.zz;
  findPrincipalAxes(inertia.scale(inertia, 1 / trace), axes, moments);
  const least = isHeld ? LEAST_HELD_MOMENT_SHARE : LEAST_MOMENT_SHARE;
  const { x, y, z } = moments.max(moments, vector.set(least, least, least));
  part.set(1 / (x * trace), 1 / (y * trace), 1 / (z * trace));
  bodies.setMatrix(body, BodyRecord.inverseInertia, inertia.rotate(axes, part));

  // A locked axis takes up gyroscopic torque, as a bearing would.
  if (Math.abs(x - z) <= EQUAL_MOMENT_SHARE || freeAxes < 3) return;
  bodies.setRotation(body, BodyRecord.principalAxes, axes);
  bodies.setVector(body, BodyRecord.momentRoots, moments.set(Math.sqrt(x), Math.sqrt(y), Math.sqrt(z)));
}
