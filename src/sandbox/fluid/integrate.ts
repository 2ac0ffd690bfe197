/**
 * Ways to take a load through a step, which are stable however light the body or long the step. With M the body's mass
 * and inertia, F all the forces on it and K their slope, a backward Euler step is
 *
 *     (M + K·dt)·Δv = F·dt.
 *
 * It can only take energy out of the motion through the fluid, and a sheet that cannot move broadside still slips edgewise.
 * Whatever else holds the body must take part in the same equation, or a light raft would carry a heavy load far too low.
 * For a body that has joints, see dampers.ts.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import type { Simulation } from '../../dynamics/simulation';
import { type AddedMasses, AddedMassRecord } from '../../dynamics/solver/added-mass';
import { WorldRecord } from '../../dynamics/world-record';
import { Quat } from '../../math/quat';
import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3 } from '../../math/vec3';
import { ANGULAR, Load } from './load';

const rotation = new Quat();
const inertia = new SymmetricMatrix();
const resistance = new SymmetricMatrix();
const gravity = new Vec3();
const vector = new Vec3();
const reduced = new Load();

const traceOfProduct = (a: SymmetricMatrix, b: SymmetricMatrix) =>
  a.xx * b.xx + a.yy * b.yy + a.zz * b.zz + 2 * (a.xy * b.xy + a.xz * b.xz + a.yz * b.yz);

/** In the world's axes, and without regard to locks. */
export function getInverseInertia({ bodies }: Simulation, body: number, out: SymmetricMatrix): SymmetricMatrix {
  bodies.matrix(body, BodyRecord.inverseInertia, out);
  return out.rotate(bodies.rotation(body, BodyRecord.rotation, rotation), out);
}

/** The inertia with which the solver turns a body, in the world's axes. */
export const getWorldInertia = (simulation: Simulation, body: number, out: SymmetricMatrix): SymmetricMatrix =>
  out.invert(getInverseInertia(simulation, body, out));

/** The trace of M⁻¹·K·dt: no motion would lose more than this share of its speed in a step, were the force held steady. */
export function measureStiffness(simulation: Simulation, body: number, load: Load, dt: number): number {
  const { slope } = load;
  const turning = traceOfProduct(getInverseInertia(simulation, body, inertia), load.getBlock(ANGULAR, resistance));
  return dt * (turning + (slope[0] + slope[7] + slope[14]) / simulation.bodies.double(body, BodyRecord.mass));
}

/** Holds the force steady over the step, which does for a load that is not stiff. */
export function addAsForce({ bodies: { f32 } }: Simulation, body: number, { force }: Load): void {
  for (let i = 0; i < 3; i++) {
    f32[body * BodyRecord.size + BodyRecord.force + i] += force[i];
    f32[body * BodyRecord.size + BodyRecord.torque + i] += force[ANGULAR + i];
  }
}

/** For a body that nothing holds: solves for Δv, and gives the body the force that makes it. The load is used up. */
export function solveFree(simulation: Simulation, body: number, load: Load, dt: number): void {
  const { bodies, world } = simulation;
  const { f32 } = bodies;
  const { force, slope } = load;
  const at = body * BodyRecord.size;
  const mass = bodies.double(body, BodyRecord.mass);
  for (let i = 0; i < 36; i++) slope[i] *= dt;
  gravity.scale(world.position(0, WorldRecord.gravity, gravity), bodies.double(body, BodyRecord.gravityScale));
  load.push(vector.scale(gravity, mass));
  load.addBlock(ANGULAR, getWorldInertia(simulation, body, inertia));
  for (let i = 0; i < 3; i++) {
    force[i] += f32[at + BodyRecord.force + i];
    force[ANGULAR + i] += f32[at + BodyRecord.torque + i];
    // A locked axis has no end of mass.
    slope[7 * i] += f32[at + BodyRecord.inverseMass + i] > 0 ? mass : Infinity;
    if (f32[at + BodyRecord.angularFreedom + i] === 0) slope[7 * (ANGULAR + i)] = Infinity;
  }
  const acceleration = load.solve();
  bodies.setVector(body, BodyRecord.force, vector.load(acceleration, 0).sub(vector, gravity).scale(vector, mass));
  bodies.setVector(body, BodyRecord.torque, inertia.transform(vector.load(acceleration, ANGULAR), vector));
}

/**
 * For a body that has only contacts, whose solver knows nothing of dampers: F, and enough added mass that M outweighs K·dt.
 * Added mass has no terms between axes, or between moving and turning, so each axis gets more to make up for those. That
 * slows changes of speed, and leaves balance and steady motion as they should be.
 */
export function addAsMass(simulation: Simulation, body: number, load: Load, dt: number, masses: AddedMasses): void {
  const { slope } = load;
  const added = masses.open(body) * AddedMassRecord.size;
  const { f32 } = masses.table;
  const mass = simulation.bodies.double(body, BodyRecord.mass);
  addAsForce(simulation, body, load);
  for (let i = 0; i < 36; i++) slope[i] *= dt;
  const margin = 1 + measureCoupling(simulation, body, load);
  // Both level axes get the greater eigenvalue, so that a boat goes alike on every heading.
  const difference = (slope[0] - slope[14]) / 2;
  const level = (slope[0] + slope[14]) / 2 + Math.sqrt(difference * difference + slope[2] * slope[2]);
  const between = Math.sqrt(slope[1] * slope[1] + slope[8] * slope[8]);
  const scale = Math.sqrt((level + mass) / (slope[7] + mass));
  const levelMass = Math.max(margin * (level + between * scale) - mass, 0);
  f32[added + AddedMassRecord.mass] += levelMass;
  f32[added + AddedMassRecord.mass + 1] += Math.max(margin * (slope[7] + between / scale) - mass, 0);
  f32[added + AddedMassRecord.mass + 2] += levelMass;

  getInverseInertia(simulation, body, inertia);
  const stiffness = margin * traceOfProduct(inertia, load.getBlock(ANGULAR, resistance));
  if (stiffness <= 1) return;
  const { xx, yy, zz, xy, xz, yz } = resistance.scale(resistance, margin * (1 - 1 / stiffness));
  f32[added + AddedMassRecord.inertia] += xx;
  f32[added + AddedMassRecord.inertia + 1] += yy;
  f32[added + AddedMassRecord.inertia + 2] += zz;
  f32[added + AddedMassRecord.inertia + 3] += xy;
  f32[added + AddedMassRecord.inertia + 4] += xz;
  f32[added + AddedMassRecord.inertia + 5] += yz;
}

/**
 * From 0 to 1: how closely a load ties turning to moving. With M + K·dt in blocks [A B; Bᵀ C], it is the root of the trace
 * of C⁻¹·Bᵀ·A⁻¹·B, and so at least the largest singular value of A^−½·B·C^−½.
 */
function measureCoupling(simulation: Simulation, body: number, load: Load): number {
  const mass = simulation.bodies.double(body, BodyRecord.mass);
  reduced.copy(load).addBlock(ANGULAR, getWorldInertia(simulation, body, inertia));
  for (let i = 0; i < 3; i++) reduced.slope[7 * i] += mass;
  inertia.invert(reduced.getBlock(ANGULAR, inertia));
  const kept = traceOfProduct(inertia, reduced.eliminate(3).getBlock(ANGULAR, resistance));
  return kept < 3 ? Math.sqrt(Math.min(3 - kept, 1)) : 0;
}
