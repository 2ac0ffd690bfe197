/** Checks on the few numbers that every `getState` and `setState` trade in. */

import { DOUBLES, isTypedArray } from './arrays';
import { refuse } from './error';
import { MAX_MAGNITUDE } from './scalars';

/** Anything that a state can be written to: an array, or a `Float64Array` that is long enough. */
export type StateOut = number[] | Float64Array;

/** Throws unless `out` can take a state. An array is given just that length. */
export function prepareStateOut(out: StateOut, length: number): void {
  if (Array.isArray(out)) {
    while (out.length < length) out.push(0);
    out.length = length;
  } else if (!(isTypedArray(out, DOUBLES) && out.length >= length)) {
    refuse('out', out, `an array, or a Float64Array of ${length} numbers`);
  }
}

/** Whether `state` begins with `length` usable numbers. */
export function isState(state: ArrayLike<number>, length: number): boolean {
  if (typeof state !== 'object' || state === null || !(state.length >= length)) return false;
  for (let i = 0; i < length; i++)
    if (!(typeof state[i] === 'number' && Math.abs(state[i]) <= MAX_MAGNITUDE)) return false;
  return true;
}
