/**
 * Rows whose impulse has bounds: limits, motors, friction, contacts.
 *
 * A row is *free* while its impulse lies strictly between its bounds, and only then is it in the matrix. Otherwise it is
 * held at the bound. After each solve, a free row that has passed a bound is held, and a held row whose law wants it back
 * inside is freed; and if any has changed, the solve is done again. This is the primal-dual active set method
 * (Hintermüller, Ito and Kunisch, 2002). The impulse itself is the state, so a warm start also remembers which rows were free.
 *
 * The method can go round in circles. So after a few rounds, a row may only change in the way that lessens its force, and
 * that must come to an end.
 */

import { abs, add, all, any, atMost, clamp, less, max, mul, neg, select, single, sub } from '../../kernel/arithmetic';
import type { Mask, Wide } from '../../kernel/tracer';
import { uniform } from '../../kernel/views';
import { BOUND_SHARE, LEAST_EXCESS, NUDGE, RoundRecord } from './mechanism-memory';

export interface Bounds {
  lower: Wide;
  upper: Wide;
}

export const isFree = (impulse: Wide, { lower, upper }: Bounds): Mask =>
  all(less(mul(lower, BOUND_SHARE), impulse), less(impulse, mul(upper, BOUND_SHARE)));

/** What a round's right-hand side leaves with a row. */
export interface Pushed {
  /** 0 if it is held. */
  weight: Wide;
  /** The impulse that it asked for, were the bodies not to answer. */
  push: Wide;
  /** By how much its speed missed its law. */
  excess: Wide;
}

/** A free row asks for all that its weight makes of its excess, and a held one for its way to the bound. */
export const pushFor = (impulse: Wide, weight: Wide, excess: Wide, { lower, upper }: Bounds): Wide =>
  select(less(0, weight), neg(mul(weight, excess)), sub(clamp(impulse, lower, upper), impulse));

/** A row's impulse once its speed has changed by `speedChange`, and whether it must now be freed or held. */
export function review(impulse: Wide, { weight, push, excess }: Pushed, { lower, upper }: Bounds, speedChange: Wide) {
  const wasFree = less(0, weight);
  const mayRetry = less(0, uniform(RoundRecord).mayRetry);
  const solved = add(impulse, single(sub(push, mul(speedChange, weight))));
  const held = clamp(impulse, lower, upper);
  const isPast = all(wasFree, less(lower, upper), any(less(solved, lower), less(upper, solved)));
  const mustHold = all(isPast, any(mayRetry, atMost(abs(clamp(solved, lower, upper)), 0)));

  const left = add(excess, single(speedChange));
  const wantsMore = all(less(held, upper), less(left, -LEAST_EXCESS));
  const wantsLess = all(less(lower, held), less(LEAST_EXCESS, left));
  const mustFree = all(atMost(weight, 0), any(wantsMore, wantsLess), any(mayRetry, less(0, abs(held))));
  const nudge = mul(max(mul(abs(held), NUDGE.share), NUDGE.least), select(wantsMore, 1, -1));
  return {
    impulse: select(wasFree, solved, add(held, select(mustFree, nudge, 0))),
    hasChanged: any(mustHold, mustFree),
  };
}
