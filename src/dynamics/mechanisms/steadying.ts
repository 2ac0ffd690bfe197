/**
 * Added inertia, which keeps light links under heavy loads from shaking loose.
 *
 * A force f at the end of an arm r pulls the arm into line, as a spring of stiffness f·r would: the *geometric stiffness*
 * of Tournier and others, "Stable Constrained Dynamics" (2015). On a light link, that spring swings several times in a
 * substep h, and grows with each. Their cure, to integrate it implicitly, also damps every swing and spin of the whole.
 * Here the link is given the *steadiness* h²·f·r instead: more inertia, which slows just that shaking to what a substep can
 * follow. It is like a flywheel on a slipping clutch. It holds on to a speed that lags a little behind the link's, so it
 * damps a tremble and leaves a steady turn alone.
 */

import { add, div, dot, inverseOrZero, less, max, min, mul, neg, select, sub } from '../../kernel/arithmetic';
import type { Wide } from '../../kernel/tracer';
import { uniform, type View } from '../../kernel/views';
import { RoundRecord, type steadyFields } from './mechanism-memory';

type Steadied = View<typeof steadyFields>;

/** The share of its lag that the flywheel makes up in a substep. */
const CATCH_UP = 0.5;

/** Inertia that is added to a moving body must bring no energy with it, so it comes at rest. `kept` is the old over the new. */
export function dilute(steadied: Steadied, kept: Wide): void {
  const share = min(kept, 1);
  for (const key of ['flywheelSpeed', 'lastSpeed', 'heldSpeed'] as const) steadied[key] = mul(steadied[key], share);
}

/**
 * The impulse that the steadiness has yet to give in this pass, where `times` multiplies by it. The relax pass holds on
 * to the speed with which the bodies moved. A flywheel that is ahead of its link by some share of its speed sheds `shedding` times
 * that share, which it would otherwise give back.
 */
export function steadyingPush(steadied: Steadied, speed: Wide[], times: (lag: Wide[]) => Wide[], shedding = 0): Wide[] {
  const round = uniform(RoundRecord);
  const { flywheelSpeed, lastSpeed } = steadied;
  const isFirst = less(0, round.isFirst);
  const lag = mul(sub(lastSpeed, flywheelSpeed), round.isFirst, round.looksAhead);
  const slowing = mul(max(neg(dot(lag, flywheelSpeed)), 0), inverseOrZero(dot(flywheelSpeed, flywheelSpeed)));
  const caughtUp = add(flywheelSpeed, mul(lag, CATCH_UP));
  const flywheel = shedding > 0 ? div(caughtUp, add(1, mul(slowing, shedding))) : caughtUp;
  const held = select(isFirst, select(less(0, round.looksAhead), flywheel, lastSpeed), steadied.heldSpeed);
  steadied.flywheelSpeed = flywheel;
  steadied.heldSpeed = held;
  return sub(times(sub(held, speed)), select(isFirst, 0, steadied.steadying));
}

/** After a round, with the speed that it has left. */
export function noteSpeed(steadied: Steadied, speed: Wide[], times: (lag: Wide[]) => Wide[]): void {
  steadied.steadying = times(sub(steadied.heldSpeed, speed));
  steadied.lastSpeed = speed;
}
