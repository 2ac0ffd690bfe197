/** What only tyres, grabs and characters ask of rows. These are no methods of `Rows`, so that a bundle without those leaves them out. */

import { RowRecord } from './row-record';
import type { Rows } from './rows';

/** Has one of a row's bodies feel only a share of its impulse, as if it were so much heavier. */
export function spare(rows: Rows, row: number, body: number, share: number): void {
  rows.table.f32[row * RowRecord.size + RowRecord.pushes + rows.findSide(row, body)] *= share;
}

/**
 * Ties a row to a free mass that is no body. That sets out at the row's target speed, which then follows it: it gains
 * `acceleration`, and feels the row's force the other way.
 */
export function carry(rows: Rows, row: number, mass: number, acceleration: number): void {
  const { f32 } = rows.table;
  rows.setSpring(row, 0, Infinity);
  f32[row * RowRecord.size + RowRecord.inverseCarried] = 1 / mass;
  setAcceleration(rows, row, acceleration);
}

/** Has a row's target speed grow through the step. */
export function setAcceleration(rows: Rows, row: number, acceleration: number): void {
  rows.table.f32[row * RowRecord.size + RowRecord.acceleration] = acceleration;
}

/** Makes the summed force of `count` rows of its block a row's *load*, and widens both its bounds by a share of that. */
export function setLoad(rows: Rows, row: number, firstLoad: number, count: number, share: number): void {
  const { f32, i32 } = rows.table;
  i32[row * RowRecord.size + RowRecord.firstLoad] = firstLoad;
  i32[row * RowRecord.size + RowRecord.loadCount] = count;
  f32[row * RowRecord.size + RowRecord.loadShare] = share;
}

/**
 * Limits the length of the vector of `count` rows' forces, to `maxForce` plus `friction` times the first one's load.
 * They are solved all at once, so they should hardly disturb each other.
 */
export function setCone(rows: Rows, row: number, count: number, maxForce: number, friction: number): void {
  const { f32, i32 } = rows.table;
  for (let i = 0; i < count; i++) i32[(row + i) * RowRecord.size + RowRecord.coneSize] = i === 0 ? count : -1;
  f32[row * RowRecord.size + RowRecord.coneForce] = maxForce;
  f32[row * RowRecord.size + RowRecord.coneFriction] = friction;
}

/** Says how much more than its warm start a row is about to bear, so that what it presses on can take more substeps. */
export function expectSurge(rows: Rows, row: number, force: number): void {
  rows.table.f32[row * RowRecord.size + RowRecord.surge] = force;
}

/** By how much J·v exceeds the speed wanted, after that step. */
export function getSlip(rows: Rows, row: number): number {
  const { f32 } = rows.table;
  return f32[row * RowRecord.size + RowRecord.rate] - f32[row * RowRecord.size + RowRecord.speed];
}

/** The speed with which that step left the mass that a row carries. */
export function getCarriedSpeed(rows: Rows, row: number): number {
  const { f32 } = rows.table;
  const at = row * RowRecord.size;
  return f32[at + RowRecord.speed] - f32[at + RowRecord.impulse] * f32[at + RowRecord.inverseCarried];
}

/** The error with which that step left a row. */
export function getError(rows: Rows, row: number): number {
  return rows.table.f32[row * RowRecord.size + RowRecord.error];
}

/** How many rows a block has. */
export function countFrom(rows: Rows, first: number): number {
  return rows.table.int(first, RowRecord.blockSize);
}
