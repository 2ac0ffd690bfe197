/**
 * The passes over the joints that each substep makes. rows.ts has the Jacobians, and axis-parts.ts the parts.
 *
 * A locked row's error C is its coordinate. With the softness of dynamics/solver/softness.ts, the locks' impulses are
 *
 *     λ = massScale · (λ₀ − K⁻¹ · (Ċ + biasRate · C + C̈ · h/2))
 *
 * The last term is the drift of drift.ts. The relax pass is the same with no bias and no softness, and takes away the velocity that correcting C gave.
 */

import { abs, add, dot, length, less, mul, sub, wide, zeros } from '../../kernel/arithmetic';
import { solveFactored } from '../../kernel/factor';
import { hotKernel, type Int, kernel, variables, type Wide, when, whenAny } from '../../kernel/tracer';
import { uniform } from '../../kernel/views';
import { Impulse, LINEAR_ROWS } from '../joint-record';
import { frictionLaw, limitLaw, motorLaw, soften, solveLaw, springLaw } from './axis-parts';
import { measureDrift } from './drift';
import { PassRecord } from './joint-memory';
import { shedOverload } from './overload';
import { type Axis, applyImpulses, type Bundle, forEachBundle, loadVelocities, rowSpeeds } from './rows';

export const warmStartJoints = kernel('warmStartJoints', (laneCount) =>
  forEachBundle(laneCount, (bundle) => {
    const rows = variables({ impulses: bundle.joint.lockImpulses.slice(0, bundle.rowCount) });
    bundle.forEachAxis((axis) => {
      rows.impulses = add(rows.impulses, mul(add(...axis.impulses), axis.direction));
    });
    const [a, b] = loadVelocities(bundle);
    shedOverload(bundle, rows.impulses, sub(b.angular, a.angular), (kept) => {
      rows.impulses = mul(rows.impulses, kept);
    });
    applyImpulses(bundle, [a, b], rows.impulses);
  }),
);

/** Returns the change in the locks' impulses. */
function solveLocks({ joint, rowCount }: Bundle, speeds: Wide[], drift: Wide[], pass: Int): Wide[] {
  const { softness } = uniform(PassRecord, pass);
  const alongChord = speeds.map((speed, row) => (row < LINEAR_ROWS ? add(speed, drift[row]) : speed));
  const errors = mul(joint.errors.slice(0, rowCount), joint.locks);
  const [biasRate, massScale] = soften(softness, length(errors));
  const before = joint.lockImpulses.slice(0, rowCount);
  const excess = solveFactored(joint.factors, add(alongChord, mul(biasRate, errors)));
  return sub(mul(massScale, sub(before, excess)), before);
}

/** Solves an axis's parts in turn, so that the limits have the last word. Returns the change in their sum. */
function solveAxis(axis: Axis, startSpeed: Wide, pass: Int): Wide {
  const { inverseMass, impulses: before } = axis;
  const { softness, looksAhead } = uniform(PassRecord, pass);
  const state = variables({ change: wide(0) });
  const solvePart = (part: Impulse, lawOf: typeof springLaw) => {
    const freeSpeed = add(startSpeed, mul(inverseMass, sub(state.change, before[part])));
    const impulse = solveLaw(lawOf(axis, { softness, looksAhead, inverseMass }, freeSpeed), freeSpeed, inverseMass);
    axis.impulses = [...axis.impulses.slice(0, part), impulse];
    state.change = add(state.change, sub(impulse, before[part]));
  };
  when(pass, () => solvePart(Impulse.Spring, springLaw));
  whenAny(
    less(0, add(axis.frictionImpulse, axis.maxImpulse, ...abs(before.slice(Impulse.Friction, Impulse.Limits)))),
    () => {
      solvePart(Impulse.Friction, frictionLaw);
      solvePart(Impulse.Motor, motorLaw);
    },
  );
  solvePart(Impulse.Limits, limitLaw);
  return state.change;
}

export const solveJoints = hotKernel('solveJoints', (laneCount, pass) =>
  forEachBundle(laneCount, (bundle) => {
    const { joint } = bundle;
    const velocities = loadVelocities(bundle);
    const speeds = rowSpeeds(bundle, velocities);
    const ahead = variables({ drift: zeros(LINEAR_ROWS) });
    when(pass, () => {
      ahead.drift = measureDrift(bundle, velocities);
    });
    const rows = variables({ change: solveLocks(bundle, speeds, ahead.drift, pass) });
    bundle.forEachAxis((axis) => {
      const speed = add(dot(speeds, axis.direction), dot(rows.change, axis.coupling));
      rows.change = add(rows.change, mul(solveAxis(axis, speed, pass), axis.response));
    });
    const { change } = rows;
    joint.lockImpulses = add(mul(change, joint.locks), joint.lockImpulses);
    applyImpulses(bundle, velocities, change);
  }),
);
