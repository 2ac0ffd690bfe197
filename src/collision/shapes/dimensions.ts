/** Checks on the lengths that shapes are made from. */

import { refuse } from '../../input/error';
import { readPositive } from '../../input/scalars';
import { MAX_COORDINATE } from '../../input/vectors';

/** Metres. The least size of a solid. Far below it, inertia underflows the solver's single precision. */
export const MIN_LENGTH = 1e-6;

/** Metres. A box or a hull that is given no thickness gets this much, half on each side. */
export const PLATE_THICKNESS = 1e-3;

export const isLength = (length: number): boolean => length >= MIN_LENGTH && length <= MAX_COORDINATE;

export const LENGTH_RANGE = `from ${MIN_LENGTH.toExponential()} to ${MAX_COORDINATE.toExponential()} m`;

export function readLength(value: unknown, name: string): number {
  const length = readPositive(value, name);
  return isLength(length) ? length : refuse(name, value, LENGTH_RANGE);
}
