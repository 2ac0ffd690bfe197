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

import { MAX_CORRECTION } from '../../dynamics/solver/softness';
import { StepRecord } from '../../dynamics/solver/solver-memory';
import {
  abs,
  add,
  all,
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
  type Scalar,
  select,
  sub,
  wide,
} from '../../kernel/arithmetic';
import { solveFactored } from '../../kernel/factor';
import { type Mask, variables, type Wide, whenAny } from '../../kernel/tracer';
import { uniform } from '../../kernel/views';
import { Impulse } from '../joint-record';
import type { Axis } from './rows';

/** The value of k·h²·w at which a spring is half implicit. It is stable so with 200 such springs on one body. */
const HALF_IMPLICIT_STIFFNESS = 0.1;

/** A spring that was wholly explicit would not depend on ẋ, and would have no finite compliance. */
const LEAST_IMPLICITNESS = 1e-4;

/** A gap of less than this share of the position is only rounding, and is not one to close. */
const ROUNDING_SHARE = 3e-7;

/** N·s or N·m·s. Stands for no bound. */
export const UNBOUNDED = 1e30;

/** The bias rate and the mass scale for an error of this size. Where the first is cut, the second keeps the stiffness. */
export function soften([biasRate, massScale]: Wide[], size: Wide): Wide[] {
  const share = div(MAX_CORRECTION, max(mul(biasRate, size), MAX_CORRECTION));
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
 * With stiffness k and damping c, at x from where it rests and for a target speed v,
 *
 *     λ = −h·k·(x + θ·h·ẋ) − h·c·(ẋ − v)
 *
 * At θ = 0 this is symplectic Euler, which keeps a spring's energy but explodes if it is stiff. At θ = 1 it is backward
 * Euler, which is always stable but damps even a soft spring. So θ rises with the stiffness, from `leastImplicitness` to 1.
 */
function pullBack([stiffness, damping]: Wide[], x: Wide, v: Wide, { inverseMass }: Terms, leastImplicitness: Scalar) {
  const { substep } = uniform(StepRecord);
  const pull = mul(substep, stiffness);
  const squaredTurn = min(mul(pull, substep, inverseMass), UNBOUNDED);
  const implicitness = max(div(squaredTurn, add(squaredTurn, HALF_IMPLICIT_STIFFNESS)), leastImplicitness);
  const compliance = inverseOrZero(mul(substep, add(damping, mul(implicitness, pull))));
  return { bias: sub(mul(pull, compliance, x), mul(substep, damping, compliance, v)), compliance };
}

/** A spring's push is real motion, so a pass that relaxes leaves it as it is. */
const unlessRelaxing = ({ looksAhead }: Terms, bounds: Wide[], held: Wide): Wide[] =>
  select(less(0, looksAhead), bounds, held);

/** The line of an axis's spring, were it to have no cap. */
export function springLine(axis: Axis, terms: Terms) {
  const offset = sub(axis.position, axis.target);
  return pullBack([axis.stiffness, axis.damping], offset, axis.targetSpeed, terms, LEAST_IMPLICITNESS);
}

export const springLaw: LawOf = (axis, terms) => {
  const { bias, compliance } = springLine(axis, terms);
  const cap = select(less(0, compliance), axis.springCap, 0);
  const [lower, upper] = unlessRelaxing(terms, [neg(cap), cap], axis.impulses[Impulse.Spring]);
  return { bias, compliance: mul(compliance, axis.springSoftening), lower, upper };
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
  const rounding = mul(abs(position), ROUNDING_SHARE);
  return gaps.map((gap, side) => {
    const isApart = less(0, gap);
    const closing = select(
      isApart,
      mul(max(sub(gap, rounding), 0), uniform(StepRecord).inverseSubstep),
      mul(gap, biasRate),
    );
    const reaching = sub(side === 0 ? neg(closing) : closing, mul(axis.drift, looksAhead));
    const rebound = mul(axis.rebounds[side], sub(1, looksAhead));
    return {
      speed: add(reaching, axis.limitSpeeds[side], rebound),
      scale: select(isApart, 1, massScale),
    };
  });
}

const hasSoftLimits = (axis: Axis): Mask => less(0, add(...axis.limitSpring));

/**
 * A motor holds its speed, up to its cap. It slows for a limit by itself, or a strong one would force its way through.
 * But one that has a cap presses into a soft limit until it stalls.
 */
export const motorLaw: LawOf = (axis, terms) => {
  const { speed, maxImpulse, stallImpulse } = axis;
  const [low, high] = findStops(axis, terms);
  const presses = all(hasSoftLimits(axis), less(maxImpulse, UNBOUNDED));
  return capped(neg(select(presses, speed, clamp(speed, low.speed, high.speed))), stallImpulse);
};

/** A soft limit that has yet to be reached has no damping, and pushes only by as much as it will be passed in this substep. */
function softLimit(axis: Axis, terms: Terms, isLow: Mask) {
  const [low, high] = axis.limitSpeeds;
  const [limit, speed] = select(isLow, [axis.min, low], [axis.max, high]);
  const offset = sub(axis.position, limit);
  const isApart = less(0, select(isLow, offset, neg(offset)));
  const [stiffness, damping] = axis.limitSpring;
  return pullBack(
    [stiffness, select(isApart, 0, damping)],
    offset,
    speed,
    terms,
    select(isApart, 1, LEAST_IMPLICITNESS),
  );
}

/** The lower limit can only push and the upper only pull, so one signed impulse serves both. Where they meet, it may do either. */
export const limitLaw: LawOf = (axis, terms, speed) => {
  const [low, high] = findStops(axis, terms);
  const isRod = atMost(axis.max, axis.min);
  const side = select(isRod, sub(axis.position, axis.min), sub(add(speed, speed), low.speed, high.speed));
  const isLow = less(side, 0);
  const [stop, scale] = select(isLow, [low.speed, low.scale], [high.speed, high.scale]);
  const backward = select(isRod, UNBOUNDED, 0);
  const boundsOf = (pushes: Mask) => select(pushes, [neg(backward), UNBOUNDED], [-UNBOUNDED, backward]);
  const law = variables({
    line: [neg(stop), mul(terms.inverseMass, sub(div(1, scale), 1))],
    bounds: boundsOf(isLow),
  });
  const isSoft = hasSoftLimits(axis);
  whenAny(isSoft, () => {
    const isBelow = less(add(axis.position, axis.position), add(axis.min, axis.max));
    const { bias, compliance } = softLimit(axis, terms, isBelow);
    const acting = unlessRelaxing(
      terms,
      select(less(0, compliance), boundsOf(isBelow), 0),
      axis.impulses[Impulse.Limits],
    );
    law.line = select(isSoft, [bias, compliance], law.line);
    law.bounds = select(isSoft, acting, law.bounds);
  });
  const [[bias, compliance], [lower, upper]] = [law.line, law.bounds];
  return { bias, compliance, lower, upper };
};

/** An axis's laws, in the order of its `impulses`. */
export const listLaws = (axis: Axis, terms: Terms, speed: Wide): Law[] =>
  [springLaw, frictionLaw, motorLaw, limitLaw].map((lawOf) => lawOf(axis, terms, speed));

/** The impulse that meets a law, on an axis that would have `freeSpeed` without it: ẋ = freeSpeed + w·λ. */
export const solveLaw = ({ bias, compliance, lower, upper }: Law, freeSpeed: Wide, inverseMass: Wide): Wide =>
  clamp(mul(neg(add(freeSpeed, bias)), inverseOrZero(add(inverseMass, compliance))), lower, upper);
