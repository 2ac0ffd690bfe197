/**
 * Turns what an owner asks of a row into the terms of its law, J·v + bias + compliance·λ = 0. With the error C, the substep
 * h and w = J·M⁻¹·Jᵀ, and leaving out the target speed:
 *
 *     row                       bias             compliance
 *     a spring, k and c         k·C / (c + h·k)  1 / (h·(c + h·k))        backward Euler: λ = −h·(k·(C + h·Ċ) + c·Ċ)
 *     rigid                     biasRate · C     w·(1 / massScale − 1)    a joint's own spring. See solver/softness.ts.
 *     rigid, in the relax pass  0                0
 *     a limit with a gap        C / h            0
 *     tied to a free mass m     0                1 / m                    the target speed is that of the mass
 *
 * A spring's push is real motion, so the relax pass goes on solving the same equation for it.
 */

import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { defineRecord, floats } from '../../memory/record';
import type { Table } from '../../memory/table';
import { MAX_CORRECTION } from '../solver/softness';
import { MotionRecord, ResponseRecord, type SolverMemory, StepRecord } from '../solver/solver-memory';
import { MAX_INERTIA_TURN } from '../tolerances';
import { RowRecord, TWIST } from './row-record';

/** The bias rate and the mass scale of rigid rows, in the group in hand. There is one, in slot 0. */
export const RigidRecord = defineRecord('rigidRow', { softness: floats(2) });

/** A row is idle if locked axes leave it less than this share of its bodies' mobility. What is left is rounding. */
const LEAST_MOBILITY = 1e-7;

/** 1/kg. It stands for the infinite compliance of a row that has neither stiffness nor damping. */
const MAX_COMPLIANCE = 1e30;

const turn = new Quat();
const spin = new Vec3();

/** As for joints, whose inertia the exact solve takes. A locked axis is fixed in the world, and must not turn with the body. */
function turnsItsInertia({ responses, motions, step }: SolverMemory, motion: number): boolean {
  const inertia = motion * ResponseRecord.size + ResponseRecord.inverseInertia;
  const angular = motion * MotionRecord.size + MotionRecord.angular;
  let squaredTurn = 0;
  for (let i = 0; i < 3; i++) {
    if (responses.f32[inertia + i] === 0) return false;
    const angle = motions.f32[angular + i] * step.f32[StepRecord.substep];
    squaredTurn += angle * angle;
  }
  return squaredTurn < MAX_INERTIA_TURN * MAX_INERTIA_TURN;
}

/** Finds a row's responses and its inverse mass, from its Jacobians. */
export function weighRow({ f32, i32 }: Table, row: number, solver: SolverMemory): void {
  const { responses } = solver;
  const at = row * RowRecord.size;
  const body = responses.f32;
  const isAimed = i32[at + RowRecord.isAimed] !== 0;
  let inverseMass = 0;
  let mobility = 0;
  for (let side = 0; side < i32[at + RowRecord.bodyCount]; side++) {
    const share = f32[at + RowRecord.pushes + side];
    if (share === 0) continue;
    const motion = i32[at + RowRecord.motions + side];
    const mass = motion * ResponseRecord.size + ResponseRecord.inverseMass;
    const inertia = motion * ResponseRecord.size + ResponseRecord.inverseInertia;
    const jacobian = at + RowRecord.jacobians + TWIST * side;
    const response = at + RowRecord.responses + TWIST * side;
    spin.x = f32[jacobian + 3];
    spin.y = f32[jacobian + 4];
    spin.z = f32[jacobian + 5];
    // The inertia is that of the start of the step.
    const isTurned = isAimed && turnsItsInertia(solver, motion);
    if (isTurned) spin.unrotate(responses.rotation(motion, ResponseRecord.rotation, turn), spin);
    const { x, y, z } = spin;
    spin.x = body[inertia] * x + body[inertia + 3] * y + body[inertia + 4] * z;
    spin.y = body[inertia + 3] * x + body[inertia + 1] * y + body[inertia + 5] * z;
    spin.z = body[inertia + 4] * x + body[inertia + 5] * y + body[inertia + 2] * z;
    if (isTurned) spin.rotate(turn, spin);
    f32[response + 3] = share * spin.x;
    f32[response + 4] = share * spin.y;
    f32[response + 5] = share * spin.z;
    for (let i = 0; i < 3; i++) {
      f32[response + i] = share * body[mass + i] * f32[jacobian + i];
      mobility += share * f32[jacobian + i] * f32[jacobian + i] * (body[mass] + body[mass + 1] + body[mass + 2]);
      mobility += share * (x * x + y * y + z * z) * body[inertia + i];
    }
    for (let i = 0; i < TWIST; i++) inverseMass += f32[jacobian + i] * f32[response + i];
  }
  const canMove = inverseMass > LEAST_MOBILITY * mobility;
  f32[at + RowRecord.inverseMass] = canMove ? inverseMass : 0;
  if (!canMove) f32[at + RowRecord.impulse] = 0;
}

/** Brings the error of a row that keeps its Jacobians up to date, after a substep's move. */
export function followRow({ f32, i32 }: Table, row: number, { motions, step }: SolverMemory): void {
  const at = row * RowRecord.size;
  if (f32[at + RowRecord.stiffness] === 0) return;
  const body = motions.f32;
  let travel = 0;
  for (let side = 0; side < i32[at + RowRecord.bodyCount]; side++) {
    const motion = i32[at + RowRecord.motions + side] * MotionRecord.size;
    const jacobian = at + RowRecord.jacobians + TWIST * side;
    for (let i = 0; i < 3; i++) {
      travel += f32[jacobian + i] * body[motion + MotionRecord.shift + i];
      travel += f32[jacobian + 3 + i] * body[motion + MotionRecord.turn + i];
    }
  }
  const speed = f32[at + RowRecord.speed] - f32[at + RowRecord.impulse] * f32[at + RowRecord.inverseCarried];
  const wanted = speed * step.f32[StepRecord.substep];
  f32[at + RowRecord.error] += travel - f32[at + RowRecord.travel] - wanted;
  f32[at + RowRecord.travel] = travel;
}

/** Sets a row's bias and compliance for a pass. `rigid` is null for the relax pass. */
export function softenRow({ f32 }: Table, row: number, { step }: SolverMemory, rigid: Table | null): void {
  const at = row * RowRecord.size;
  const substep = step.f32[StepRecord.substep];
  const stiffness = f32[at + RowRecord.stiffness];
  const error = f32[at + RowRecord.error];
  let bias = 0;
  let compliance = 0;
  if (stiffness < Infinity) {
    if (rigid === null) return;
    const drag = f32[at + RowRecord.damping] + substep * stiffness;
    if (drag > 0) bias = (stiffness * error) / drag;
    compliance = Math.min(1 / (substep * drag), MAX_COMPLIANCE) + f32[at + RowRecord.inverseCarried];
  } else if (error > 0 ? f32[at + RowRecord.minForce] >= 0 : error < 0 && f32[at + RowRecord.maxForce] <= 0) {
    bias = error / substep;
  } else if (rigid !== null) {
    // Where the bias rate is cut, the compliance is cut with it, which keeps the stiffness.
    const biasRate = rigid.f32[RigidRecord.softness];
    const share = MAX_CORRECTION / Math.max(biasRate * Math.abs(error), MAX_CORRECTION);
    const give = (1 - rigid.f32[RigidRecord.softness + 1]) * share;
    bias = biasRate * share * error;
    compliance = (f32[at + RowRecord.inverseMass] * give) / (1 - give);
  }
  if (rigid !== null) bias += f32[at + RowRecord.drift];
  f32[at + RowRecord.bias] = bias - f32[at + RowRecord.speed];
  f32[at + RowRecord.compliance] = compliance;
}
