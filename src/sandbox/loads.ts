/** Hands the solver what water and wind do to a body. Drag goes in as added mass, so it is stable however light the body. */

import { BodyRecord } from '../dynamics/bodies/body-record';
import type { Simulation } from '../dynamics/simulation';
import { type AddedMasses, AddedMassRecord, getAddedMasses } from '../dynamics/solver/added-mass';
import { type System, SystemOrder } from '../dynamics/system';
import { IntList } from '../math/int-list';
import { SymmetricMatrix } from '../math/symmetric-matrix';
import { Vec3 } from '../math/vec3';
import type { WorldContext } from '../world/context';

/** What a fluid does to one body in a step. All in world axes, about the centre of mass. */
export class Load {
  readonly force = new Vec3();
  readonly torque = new Vec3();
  /** c dt: kilograms along each axis, and kg·m². */
  readonly mass = new Vec3();
  readonly inertia = new SymmetricMatrix();
  /** The same for a drag on spin that goes with the body's own inertia, as a multiple of that. */
  spinDrag = Number.NaN;
  /** 1 / dt if `inertia` is to resist the body's present spin, or 0 if `torque` does so already. */
  spinRate = Number.NaN;
  /** The share of the body that is under water. */
  wetShare = Number.NaN;

  clear(): void {
    this.spinDrag = this.spinRate = this.wetShare = 0;
    this.force.set(0, 0, 0);
    this.torque.set(0, 0, 0);
    this.mass.set(0, 0, 0);
    this.inertia.set(0, 0, 0);
  }
}

export class Loads implements System {
  readonly order = SystemOrder.Water;
  /** By body: the share of it that is under water in this step, and so out of the wind. */
  wetShares = new Float64Array(0);
  private readonly simulation: Simulation;
  private readonly addedMasses: AddedMasses;
  private readonly wetBodies = new IntList();

  constructor({ simulation }: WorldContext) {
    this.simulation = simulation;
    this.addedMasses = getAddedMasses(simulation);
  }

  /** Call it before applying loads. */
  reserve(): void {
    const { count } = this.simulation.bodies;
    if (this.wetShares.length >= count) return;
    const larger = new Float64Array(2 * count);
    larger.set(this.wetShares);
    this.wetShares = larger;
  }

  /** It is spelt out in plain numbers, because V8 boxes those of any call that it declines to inline. */
  apply(body: number, { force, torque, mass, inertia, spinDrag, spinRate, wetShare }: Load): void {
    const added = this.addedMasses.open(body) * AddedMassRecord.size;
    const { f32: extra } = this.addedMasses.table;
    const { xx, yy, zz, xy, xz, yz } = inertia;
    extra[added + AddedMassRecord.mass] += mass.x;
    extra[added + AddedMassRecord.mass + 1] += mass.y;
    extra[added + AddedMassRecord.mass + 2] += mass.z;
    extra[added + AddedMassRecord.inertia] += xx;
    extra[added + AddedMassRecord.inertia + 1] += yy;
    extra[added + AddedMassRecord.inertia + 2] += zz;
    extra[added + AddedMassRecord.inertia + 3] += xy;
    extra[added + AddedMassRecord.inertia + 4] += xz;
    extra[added + AddedMassRecord.inertia + 5] += yz;
    extra[added + AddedMassRecord.spinDrag] += spinDrag;

    const { f32 } = this.simulation.bodies;
    const at = body * BodyRecord.size;
    const x = spinRate * f32[at + BodyRecord.angularVelocity];
    const y = spinRate * f32[at + BodyRecord.angularVelocity + 1];
    const z = spinRate * f32[at + BodyRecord.angularVelocity + 2];
    f32[at + BodyRecord.force] += force.x;
    f32[at + BodyRecord.force + 1] += force.y;
    f32[at + BodyRecord.force + 2] += force.z;
    f32[at + BodyRecord.torque] += torque.x - (xx * x + xy * y + xz * z);
    f32[at + BodyRecord.torque + 1] += torque.y - (xy * x + yy * y + yz * z);
    f32[at + BodyRecord.torque + 2] += torque.z - (xz * x + yz * y + zz * z);

    this.wetShares[body] += wetShare;
    if (wetShare > 0) this.wetBodies.push(body);
  }

  afterSolve(): void {
    while (this.wetBodies.count > 0) this.wetShares[this.wetBodies.pop()] = 0;
  }
}
