/** The laws of an axis, in the three stages of a round of the exact solve. dynamics/mechanisms/active-set.ts explains them. */

import { isFree, pushFor, review } from '../../dynamics/mechanisms/active-set';
import { RoundRecord } from '../../dynamics/mechanisms/mechanism-memory';
import { StepRecord } from '../../dynamics/solver/solver-memory';
import {
  add,
  all,
  any,
  atMost,
  inverseOrZero,
  less,
  min,
  mul,
  neg,
  precise,
  select,
  sub,
  wide,
} from '../../kernel/arithmetic';
import type { Wide } from '../../kernel/tracer';
import { uniform } from '../../kernel/views';
import { Impulse } from '../joint-record';
import { listLaws, UNBOUNDED } from './axis-parts';
import type { ExactAxis } from './exact-views';

/**
 * A motor with no cap would force its way through any other joint. So it stalls at the impulse that a rigid row gives for
 * this speed, in m/s or rad/s. That would still bring its whole mechanism to hundreds of times as much within a substep.
 */
const STALL_SPEED = 0.25;

function lawsOf({ axis, kept }: ExactAxis, looksAhead: Wide, speed: Wide, correction: Wide) {
  const softness = [mul(uniform(RoundRecord).biasRate, correction), wide(1)];
  const laws = listLaws(axis, { looksAhead, softness, inverseMass: axis.inverseMass }, speed);
  const motor = laws[Impulse.Motor];
  const most = select(less(axis.maxImpulse, UNBOUNDED), UNBOUNDED, mul(STALL_SPEED, inverseOrZero(kept.give)));
  const cap = min(motor.upper, most);
  Object.assign(motor, { lower: neg(cap), upper: cap });
  return laws;
}

/** Returns the weight of its free laws together. `rigidWeight` is that of one with no compliance. */
export function weighAxis(views: ExactAxis, rigidWeight: Wide, speed: Wide): Wide {
  const { impulses } = views.axis;
  const give = inverseOrZero(rigidWeight);
  views.kept.give = give;
  const weights = lawsOf(views, wide(1), speed, wide(1)).map((law, i) =>
    select(isFree(impulses[i], law), inverseOrZero(add(law.compliance, give)), 0),
  );
  views.kept.weights = weights;
  return add(...precise(weights));
}

/** A spring's former bias, with its target speed brought up to date. That of a ball joint changes as its axes turn. */
function retarget({ axis, kept }: ExactAxis, bias: Wide): Wide {
  const pull = mul(uniform(StepRecord).substep, axis.stiffness);
  return add(bias, mul(sub(kept.targetSpeed, axis.targetSpeed), axis.damping, inverseOrZero(add(axis.damping, pull))));
}

/** Returns the impulse that its laws ask for together. `correction` is the share of the bias rate that applies. */
export function loadAxis(views: ExactAxis, speed: Wide, correction: Wide): Wide {
  const { axis, kept } = views;
  const { looksAhead } = uniform(RoundRecord);
  const { impulses } = axis;
  const { weights, biases, compliances, lowers, uppers } = kept;
  const laws = lawsOf(views, looksAhead, speed, correction).map((law, i) => {
    // A limit gives as a lock does. Motors and friction have no position to give way from.
    const compliance = i === Impulse.Limits ? add(law.compliance, mul(kept.give, looksAhead)) : law.compliance;
    // There is nothing in a spring to relax, so that pass goes on from the law that it had. Its slope must be the matrix's.
    const goesOn = all(atMost(looksAhead, 0), less(0, law.compliance));
    const formerBias = add(biases[i], mul(sub(compliances[i], compliance), impulses[i]));
    const former = [i === Impulse.Spring ? retarget(views, formerBias) : formerBias, lowers[i], uppers[i]];
    const [bias, lower, upper] = select(goesOn, former, [law.bias, law.lower, law.upper]);
    const excess = select(less(lower, upper), add(speed, bias, mul(compliance, impulses[i])), 0);
    return { bias, compliance, lower, upper, excess, push: pushFor(impulses[i], weights[i], excess, { lower, upper }) };
  });
  kept.targetSpeed = axis.targetSpeed;
  const listOf = (key: keyof (typeof laws)[number]) => laws.map((law) => law[key]);
  Object.assign(kept, {
    biases: listOf('bias'),
    compliances: listOf('compliance'),
    lowers: listOf('lower'),
    uppers: listOf('upper'),
  });
  Object.assign(kept, { excesses: listOf('excess'), pushes: listOf('push') });
  return add(...precise(listOf('push')));
}

/** Sets its impulses. Returns the change in their sum, and whether any law must be freed or held. */
export function reviewAxis({ axis, kept }: ExactAxis, speedChange: Wide) {
  const { weights, pushes, excesses, lowers, uppers } = kept;
  const before = axis.impulses;
  const reviews = before.map((impulse, i) => {
    const pushed = { weight: weights[i], push: pushes[i], excess: excesses[i] };
    return review(impulse, pushed, { lower: lowers[i], upper: uppers[i] }, speedChange);
  });
  const impulses = reviews.map(({ impulse }) => impulse);
  axis.impulses = impulses;
  return { change: add(...sub(impulses, before)), hasChanged: any(...reviews.map(({ hasChanged }) => hasChanged)) };
}
