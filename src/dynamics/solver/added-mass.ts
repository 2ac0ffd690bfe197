/**
 * Mass that a body has for one solve only: what drag amounts to, or a wall that the solver cannot see.
 *
 * A force that falls by c for each m/s of speed is integrated implicitly: m Δv = dt (F − c (v + Δv)), which is
 * (m + c dt) Δv = dt (F − c v). So the body is given the force F − c v, and c dt of added mass, which has no weight.
 * Contacts, joints and rows then take part in the same equation, which they could not if Δv were worked out beforehand:
 * a light raft would carry a heavy load far too low.
 *
 * The body's record is left alone. With W its inverse mass or inertia and E what is added, the solver's copies of W and of
 * the body's accelerations are multiplied by T = (1 + W·E)⁻¹. That holds for locked axes too, where W has no inverse.
 */

import { IntList } from '../../math/int-list';
import { defineRecord, float, floats, LANES, link, NONE, symmetricMatrix } from '../../memory/record';
import { Table } from '../../memory/table';
import { BodyRecord } from '../bodies/body-record';
import { laneAddress } from '../impacts/lanes';
import type { Simulation } from '../simulation';
import { BodyBundle } from './body-bundle';
import type { Group } from './groups';
import { FIRST_MOTION, MotionRecord, ResponseRecord, StepRecord } from './solver-memory';

/** In the world's axes, about the centre of mass. */
export const AddedMassRecord = defineRecord('addedMass', {
  body: link,
  /** Kilograms along each axis. Infinity keeps the body's speed along it as it is. */
  mass: floats(3),
  inertia: symmetricMatrix,
  /** c dt for a drag on spin, as a multiple of the body's own inertia. The torque of this one is applied here too. */
  spinDrag: float,
});

/** Where the entry in row i and column j of a symmetric matrix is kept, at 3·i + j. */
const ENTRIES = [0, 3, 4, 3, 1, 5, 4, 5, 2];

/** Matrices, row by row. They are arrays, in which no double is boxed. */
const own = new Float64Array(9);
const sum = new Float64Array(9);
const transfer = new Float64Array(9);
const gain = new Float64Array(3);

/** Made on first use. */
export function getAddedMasses(simulation: Simulation): AddedMasses {
  simulation.solver.addedMasses ??= new AddedMasses(simulation);
  return simulation.solver.addedMasses;
}

/** Those of the step in hand. They are added before the solve, and forgotten when the next step begins. */
export class AddedMasses {
  readonly table: Table;
  /** By body: its slot in `table`, unless that record names another body. */
  private readonly slots = new IntList();

  constructor(private readonly simulation: Simulation) {
    this.table = new Table(simulation.memory, AddedMassRecord, 'scratch');
    simulation.memory.budget.promise(simulation.bodies, AddedMassRecord.size, this.table);
  }

  /** A body's slot. If it has none, that is `NONE`, which holds zeros. */
  find(body: number): number {
    const { table, slots } = this;
    const slot = body < slots.items.length ? slots.items[body] : NONE;
    return slot < table.count && table.int(slot, AddedMassRecord.body) === body ? slot : NONE;
  }

  /** The slot of a dynamic body, which is made if it has none. Add to its fields, since others may have. */
  open(body: number): number {
    let slot = this.find(body);
    if (slot !== NONE) return slot;
    slot = this.table.allocate();
    this.table.setInt(slot, AddedMassRecord.body, body);
    this.slots.reserve(body + 1)[body] = slot;
    return slot;
  }

  /** Weighs down the solver's copies of a group's bodies, which have just been loaded. */
  load(group: Group): void {
    const { table, simulation } = this;
    for (let slot = 1; slot < table.count; slot++) {
      const body = table.int(slot, AddedMassRecord.body);
      const index = simulation.bodies.int(body, BodyRecord.motion) - FIRST_MOTION;
      if (!simulation.isAwake(body) || index < group.firstBody || index >= group.firstGuest) continue;
      this.loadMass(slot, index);
      this.loadInertia(slot, index);
    }
  }

  private loadMass(slot: number, index: number): void {
    const { responses, bodyBundles } = this.simulation.solver;
    const { f32 } = responses;
    const response = (FIRST_MOTION + index) * ResponseRecord.size;
    const lane = laneAddress(index, BodyBundle.size);
    for (let axis = 0; axis < 3; axis++) {
      const inverseMass = f32[response + ResponseRecord.inverseMass + axis];
      if (inverseMass === 0) continue;
      const share = 1 / (1 + inverseMass * this.table.f32[slot * AddedMassRecord.size + AddedMassRecord.mass + axis]);
      f32[response + ResponseRecord.inverseMass + axis] *= share;
      f32[response + ResponseRecord.acceleration + axis] *= share;
      bodyBundles.f32[lane + LANES * (BodyBundle.linearGain + axis)] *= share;
    }
  }

  private loadInertia(slot: number, index: number): void {
    const { responses, motions, bodyBundles, step } = this.simulation.solver;
    const { f32 } = this.table;
    const added = slot * AddedMassRecord.size + AddedMassRecord.inertia;
    const inverseInertia = (FIRST_MOTION + index) * ResponseRecord.size + ResponseRecord.inverseInertia;
    const spin = (FIRST_MOTION + index) * MotionRecord.size + MotionRecord.angular;
    const angularGain = laneAddress(index, BodyBundle.size) + LANES * BodyBundle.angularGain;
    const spinDrag = f32[slot * AddedMassRecord.size + AddedMassRecord.spinDrag];
    const slowing = (spinDrag * step.f32[StepRecord.substep]) / step.f32[StepRecord.dt];
    for (let i = 0; i < 9; i++) own[i] = responses.f32[inverseInertia + ENTRIES[i]];
    for (let i = 0; i < 3; i++) {
      gain[i] = bodyBundles.f32[angularGain + LANES * i] - slowing * motions.f32[spin + i];
      for (let j = 0; j < 3; j++) {
        sum[3 * i + j] = i === j ? 1 + spinDrag : 0;
        for (let k = 0; k < 3; k++) sum[3 * i + j] += own[3 * i + k] * f32[added + ENTRIES[3 * k + j]];
      }
    }
    invert(sum, transfer);
    for (let i = 0; i < 3; i++) {
      const x = transfer[3 * i];
      const y = transfer[3 * i + 1];
      const z = transfer[3 * i + 2];
      bodyBundles.f32[angularGain + LANES * i] = x * gain[0] + y * gain[1] + z * gain[2];
      for (let j = i; j < 3; j++) {
        responses.f32[inverseInertia + ENTRIES[3 * i + j]] = x * own[j] + y * own[3 + j] + z * own[6 + j];
      }
    }
  }
}

/** By cofactors. */
function invert(m: Float64Array, out: Float64Array): void {
  out[0] = m[4] * m[8] - m[5] * m[7];
  out[1] = m[2] * m[7] - m[1] * m[8];
  out[2] = m[1] * m[5] - m[2] * m[4];
  out[3] = m[5] * m[6] - m[3] * m[8];
  out[4] = m[0] * m[8] - m[2] * m[6];
  out[5] = m[2] * m[3] - m[0] * m[5];
  out[6] = m[3] * m[7] - m[4] * m[6];
  out[7] = m[1] * m[6] - m[0] * m[7];
  out[8] = m[0] * m[4] - m[1] * m[3];
  const determinant = m[0] * out[0] + m[1] * out[3] + m[2] * out[6];
  const factor = determinant > 0 ? 1 / determinant : 0;
  for (let i = 0; i < 9; i++) out[i] *= factor;
}
