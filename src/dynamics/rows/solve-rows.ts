/**
 * The general row: one equation on the velocities of up to four bodies.
 *
 * With λ the row's whole impulse in this substep, and v the velocities after it,
 *
 *     J·v + bias + compliance·λ = 0,    lower ≤ λ ≤ upper.
 *
 * A change Δλ adds M⁻¹·Jᵀ·Δλ to the velocities, and so w·Δλ to J·v, where w = J·M⁻¹·Jᵀ. A pass takes the rows one at a
 * time (projected Gauss–Seidel), and gives each
 *
 *     λ = clamp((w·λ₀ − J·v − bias) / (w + compliance)).
 *
 * Rows are few and unlike each other, so this is scalar code. Impulses pass through the records, where no double is boxed.
 */

import type { Table } from '../../memory/table';
import { MotionRecord, type SolverMemory, StepRecord } from '../solver/solver-memory';
import { RowRecord, TWIST } from './row-record';

/** Gives the bodies of the row at the word `at` whatever part of its impulse they have not yet had. */
function apply({ f32, i32 }: Table, at: number, body: Float32Array): void {
  const change = f32[at + RowRecord.impulse] - f32[at + RowRecord.applied];
  if (change === 0) return;
  for (let side = 0; side < i32[at + RowRecord.bodyCount]; side++) {
    const motion = i32[at + RowRecord.motions + side] * MotionRecord.size;
    const response = at + RowRecord.responses + TWIST * side;
    body[motion + MotionRecord.linear] += change * f32[response];
    body[motion + MotionRecord.linear + 1] += change * f32[response + 1];
    body[motion + MotionRecord.linear + 2] += change * f32[response + 2];
    body[motion + MotionRecord.angular] += change * f32[response + 3];
    body[motion + MotionRecord.angular + 1] += change * f32[response + 4];
    body[motion + MotionRecord.angular + 2] += change * f32[response + 5];
  }
}

export function warmStartRow(table: Table, row: number, { motions }: SolverMemory): void {
  table.f32[row * RowRecord.size + RowRecord.applied] = 0;
  apply(table, row * RowRecord.size, motions.f32);
}

/** Writes J·v to the row's `rate`. */
export function measureRate({ f32, i32 }: Table, row: number, { motions: { f32: body } }: SolverMemory): void {
  const at = row * RowRecord.size;
  let rate = 0;
  for (let side = 0; side < i32[at + RowRecord.bodyCount]; side++) {
    const motion = i32[at + RowRecord.motions + side] * MotionRecord.size;
    const jacobian = at + RowRecord.jacobians + TWIST * side;
    rate +=
      f32[jacobian] * body[motion + MotionRecord.linear] +
      f32[jacobian + 1] * body[motion + MotionRecord.linear + 1] +
      f32[jacobian + 2] * body[motion + MotionRecord.linear + 2] +
      f32[jacobian + 3] * body[motion + MotionRecord.angular] +
      f32[jacobian + 4] * body[motion + MotionRecord.angular + 1] +
      f32[jacobian + 5] * body[motion + MotionRecord.angular + 2];
  }
  f32[at + RowRecord.rate] = rate;
}

export function solveRow(table: Table, row: number, solver: SolverMemory): void {
  const { f32, i32 } = table;
  const substep = solver.step.f32[StepRecord.substep];
  const at = row * RowRecord.size;
  let load = 0;
  for (let i = 0; i < i32[at + RowRecord.loadCount]; i++) {
    load += f32[(i32[at + RowRecord.firstLoad] + i) * RowRecord.size + RowRecord.impulse];
  }
  load = Math.abs(load);
  const lower = substep * f32[at + RowRecord.minForce] - load * f32[at + RowRecord.loadShare];
  const upper = substep * f32[at + RowRecord.maxForce] + load * f32[at + RowRecord.loadShare];
  f32[at + RowRecord.lower] = lower;
  f32[at + RowRecord.upper] = upper;
  f32[at + RowRecord.coneRadius] = substep * f32[at + RowRecord.coneForce] + load * f32[at + RowRecord.coneFriction];
  const before = f32[at + RowRecord.impulse];
  f32[at + RowRecord.applied] = before;
  const inverseMass = f32[at + RowRecord.inverseMass];
  if (inverseMass + f32[at + RowRecord.inverseCarried] === 0) return;
  // Only this code knows that a cone is round, and only it can hold a mass against a body that is locked.
  if (i32[at + RowRecord.isSolvedElsewhere] && i32[at + RowRecord.coneSize] === 0 && inverseMass > 0) return;

  measureRate(table, row, solver);
  const speed = f32[at + RowRecord.rate] + f32[at + RowRecord.bias];
  const wanted = (inverseMass * before - speed) / (inverseMass + f32[at + RowRecord.compliance]);
  f32[at + RowRecord.impulse] = Math.max(lower, Math.min(wanted, upper));
  if (i32[at + RowRecord.coneSize] === 0) apply(table, at, solver.motions.f32);
}

/** The rows of a cone are all solved from the same velocities. This scales their impulses back into it, and applies them. */
export function limitCone(table: Table, first: number, { motions }: SolverMemory): void {
  const { f32, i32 } = table;
  const start = first * RowRecord.size;
  const end = start + i32[start + RowRecord.coneSize] * RowRecord.size;
  const radius = f32[start + RowRecord.coneRadius];
  let squared = 0;
  for (let at = start; at < end; at += RowRecord.size)
    squared += f32[at + RowRecord.impulse] * f32[at + RowRecord.impulse];
  const share = squared > radius * radius ? radius / Math.sqrt(squared) : 1;
  // For whoever solves the rows again: bounds that keep them in the cone.
  const room = Math.max(radius - Math.sqrt(squared), 0) / Math.sqrt(i32[start + RowRecord.coneSize]);
  for (let at = start; at < end; at += RowRecord.size) {
    f32[at + RowRecord.impulse] *= share;
    f32[at + RowRecord.lower] = Math.max(f32[at + RowRecord.lower], f32[at + RowRecord.impulse] - room);
    f32[at + RowRecord.upper] = Math.min(f32[at + RowRecord.upper], f32[at + RowRecord.impulse] + room);
    apply(table, at, motions.f32);
  }
}
