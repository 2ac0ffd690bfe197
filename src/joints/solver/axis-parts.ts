/**
 * The parts that an axis can have: a spring, friction, a motor and limits. Every kind of joint is built from these and from locks.
 *
 * An axis has a position x and a speed ẋ = d·(row speeds), where d is its *direction* among the rows. Impulses Δλ on the
 * rows change ẋ by (K·d)·Δλ, so K·d is its *coupling*. An impulse on the axis would also disturb the locked rows L, so
 * they answer in the same breath, and the rows get the *response*
 *
 *     d − K_LL⁻¹ · (K·d)_L
 *
 * for each unit of it. Then coupling · response is w, the true inverse mass along the axis: for a door, one over its
 * inertia about the hinge and not about its own centre.
 *
 * Each part is a *law* between λ, its whole impulse in this substep of length h, and the speed ẋ that the axis is left with.
 */

import { HUGE_CORRECTION_RATE, MAX_CORRECTION } from '../../dynamics/solver/softness';
import { StepRecord } from '../../dynamics/solver/solver-memory';
import {
  add,
  atMost,
  clamp,
  div,
  dot,
  inverseOrZero,
  less,
  max,
  min,
  mul,
  neg,
  select,
  sub,
  wide,
} from '../../kernel/arithmetic';
import { solveFactored } from '../../kernel/factor';
import type { Wide } from '../../kernel/tracer';
import { uniform } from '../../kernel/views';
import { Impulse } from '../joint-record';
import type { Axis } from './rows';

/** The value of k·h²·w at which a spring is half implicit. It is stable so with 200 such springs on one body. */
const HALF_IMPLICIT_STIFFNESS = 0.1;

/** A spring that was wholly explicit would not depend on ẋ, and would have no finite compliance. */
const LEAST_IMPLICITNESS = 1e-4;

/** N·s or N·m·s. Stands for no bound. */
const UNBOUNDED = 1e30;

/** The bias rate and the mass scale for an error of this size. Where the first is cut, the second keeps the stiffness. */
export function soften([biasRate, massScale]: Wide[], size: Wide): Wide[] {
  const allowed = max(mul(size, HUGE_CORRECTION_RATE), MAX_CORRECTION);
  const share = div(allowed, max(mul(biasRate, size), allowed));
  return [mul(biasRate, share), sub(1, mul(sub(1, massScale), share))];
}

export function aimAxis(axis: Axis, direction: Wide[], matrix: Wide[][], factors: Wide[]): void {
  const coupling = matrix.map((row) => dot(row, direction));
  const response = sub(direction, solveFactored(factors, coupling));
  const inverseMass = max(dot(coupling, response), 0);
  Object.assign(axis, { direction, coupling, response, inverseMass });
}

/** ẋ + bias + compliance·λ = 0, with λ kept within its bounds. A part that does nothing has both bounds at zero. */
export interface Law {
  bias: Wide;
  compliance: Wide;
  lower: Wide;
  upper: Wide;
}

/** What the laws take from the solver that will meet them. None of it changes what a part means. */
export interface Terms {
  /** 1 if the bodies move after this pass. If 0, the pass only relaxes, and springs keep the impulses that they have. */
  looksAhead: Wide;
  /** The bias rate and the mass scale of a hard limit. A scale of 1 makes it rigid. */
  softness: Wide[];
  /** The w that a hard limit is soft against, and that tells how stiff a spring is, and so how implicit it must be. */
  inverseMass: Wide;
}

/** `speed` is about what ẋ would be without this part. It tells which of two limits is the one to watch. */
type LawOf = (axis: Axis, terms: Terms, speed: Wide) => Law;

/**
 * With stiffness k and damping c,
 *
 *     λ = −h·k·(x − target + θ·h·ẋ) − h·c·ẋ
 *
 * At θ = 0 this is symplectic Euler, which keeps a spring's energy but explodes if it is stiff. At θ = 1 it is backward
 * Euler, which is always stable but damps even a soft spring. So θ rises from 0 to 1 with the stiffness.
 */
export const springLaw: LawOf = (axis, terms) => {
  const { substep } = uniform(StepRecord);
  const pull = mul(substep, axis.stiffness);
  const stiffness = mul(pull, substep, terms.inverseMass);
  const implicitness = max(div(stiffness, add(stiffness, HALF_IMPLICIT_STIFFNESS)), LEAST_IMPLICITNESS);
  const compliance = inverseOrZero(mul(substep, add(axis.damping, mul(implicitness, pull))));
  const cap = select(less(0, compliance), UNBOUNDED, 0);
  const held = axis.impulses[Impulse.Spring];
  const [lower, upper] = select(less(0, terms.looksAhead), [neg(cap), cap], [held, held]);
  return { bias: mul(pull, compliance, sub(axis.position, axis.target)), compliance, lower, upper };
};

const capped = (bias: Wide, cap: Wide): Law => ({ bias, compliance: wide(0), lower: neg(cap), upper: cap });

/** Dry friction holds the axis still, up to its cap. */
export const frictionLaw: LawOf = (axis) => capped(wide(0), axis.frictionImpulse);

/** One limit: the speed beyond which the axis would run into it, and the share of the impulse that softness leaves. */
interface Stop {
  speed: Wide;
  scale: Wide;
}

/** The lower limit and the upper. As with a contact, a gap may close within the substep, and an overlap is a spring. */
function findStops(axis: Axis, { softness, looksAhead }: Terms): Stop[] {
  const { position } = axis;
  const gaps = [sub(position, axis.min), sub(axis.max, position)];
  const [biasRate, massScale] = soften(softness, neg(min(...gaps)));
  return gaps.map((gap, side) => {
    const isApart = less(0, gap);
    const closing = mul(gap, select(isApart, uniform(StepRecord).inverseSubstep, biasRate));
    return {
      speed: sub(side === 0 ? neg(closing) : closing, mul(axis.drift, looksAhead)),
      scale: select(isApart, 1, massScale),
    };
  });
}

/** A motor holds its speed, up to its cap. It slows for a limit by itself, or a strong one would force its way through. */
export const motorLaw: LawOf = (axis, terms) => {
  const [low, high] = findStops(axis, terms);
  return capped(neg(clamp(axis.speed, low.speed, high.speed)), axis.maxImpulse);
};

/** The lower limit can only push and the upper only pull, so one signed impulse serves both. Where they meet, it may do either. */
export const limitLaw: LawOf = (axis, terms, speed) => {
  const [low, high] = findStops(axis, terms);
  const isRod = atMost(axis.max, axis.min);
  const side = select(isRod, sub(axis.position, axis.min), sub(add(speed, speed), low.speed, high.speed));
  const isLow = less(side, 0);
  const [stop, scale] = select(isLow, [low.speed, low.scale], [high.speed, high.scale]);
  const backward = select(isRod, UNBOUNDED, 0);
  return {
    bias: neg(stop),
    compliance: mul(terms.inverseMass, sub(div(1, scale), 1)),
    lower: neg(select(isLow, backward, UNBOUNDED)),
    upper: select(isLow, UNBOUNDED, backward),
  };
};

/** An axis's laws, in the order of its `impulses`. */
export const listLaws = (axis: Axis, terms: Terms, speed: Wide): Law[] =>
  [springLaw, frictionLaw, motorLaw, limitLaw].map((lawOf) => lawOf(axis, terms, speed));

/** The impulse that meets a law, on an axis that would have `freeSpeed` without it: ẋ = freeSpeed + w·λ. */
export const solveLaw = ({ bias, compliance, lower, upper }: Law, freeSpeed: Wide, inverseMass: Wide): Wide =>
  clamp(mul(neg(add(freeSpeed, bias)), inverseOrZero(add(inverseMass, compliance))), lower, upper);
