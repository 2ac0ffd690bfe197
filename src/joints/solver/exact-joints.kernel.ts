/**
 * A joint's part in the exact solve of dynamics/mechanisms/: its locks, and the laws of its axes. rows.ts has the Jacobians.
 *
 * A lock or a limit is a very stiff spring there, and not a rigid rule. Rows that say the same thing twice, as the hinges
 * of a flat linkage do, then share their load, and rows that contradict each other strain. A joint that is far open is made
 * softer, so that strain stays within bounds.
 */

import {
  addWeights,
  addWrench,
  type Entry,
  lowerTriangle,
  outer,
  twistChange,
  unfold,
} from '../../dynamics/mechanisms/edges';
import {
  LEAST_EXCESS,
  NodeRecord,
  RoundRecord,
  SHIFTING,
  SOFTENING_ERROR,
} from '../../dynamics/mechanisms/mechanism-memory';
import { shiftShare } from '../../dynamics/mechanisms/shift-share';
import { dilute, noteSpeed, steadyingPush } from '../../dynamics/mechanisms/steadying';
import { StepRecord } from '../../dynamics/solver/solver-memory';
import {
  abs,
  add,
  all,
  atMost,
  buildMatrix,
  combine,
  div,
  dot,
  inverseOrZero,
  length,
  less,
  max,
  mul,
  narrow,
  neg,
  precise,
  select,
  sqrt,
  sub,
  wide,
} from '../../kernel/arithmetic';
import { integer } from '../../kernel/integers';
import { kernel, type Mask, variables, type Wide, whenAny } from '../../kernel/tracer';
import { gathered, uniform } from '../../kernel/views';
import { LINEAR_ROWS } from '../joint-record';
import { soften } from './axis-parts';
import { measureDrift } from './drift';
import { loadAxis, reviewAxis, weighAxis } from './exact-axes';
import { type ExactViews, forEachExact } from './exact-views';
import { measureAxis } from './measure-axis';
import { along, type Bundle, ifSliding, inThrees, loadVelocities, rowSpeeds } from './rows';

/** The load for which a joint is steadied falls to no less than this share of itself in a pass. */
const KEPT_LOAD = 0.85;

/** Beyond this strain, a load could wrench an arm round within a substep, and pull from any side by its end. */
const WRENCHING_STRAIN = 4;

/** Under less strain than this, a rope's ends hardly need steadying, and it would only damp them. */
const HALF_STEADIED_STRAIN = 0.01;

/** Metres. A shorter rope is steadied as if it were this long. */
const LEAST_LENGTH = 0.01;

/**
 * A warm start spins a body by its torque over the body's inertia, and a locked angle takes that back by its own weight. Where
 * the weight is over this many times the inertia, what rounding leaves of the two in a double would grow with each substep.
 */
const MAX_WEIGHT_RATIO = 1e16;

const speedsOf = (bundle: Bundle) => rowSpeeds(bundle, loadVelocities(bundle));

/** Traces something for ropes and springs, which have three rows and lock none. */
function ifRope({ joint, rowCount }: ExactViews, trace: (isRope: Mask) => void): void {
  if (rowCount > LINEAR_ROWS) return;
  const isRope = atMost(joint.locks[0], 0);
  whenAny(isRope, () => trace(isRope));
}

/** Impulses on the rows, as a force and a torque in the world. */
function toWrench(bundle: Bundle, impulses: Wide[]): Wide[] {
  const linear = impulses.slice(0, LINEAR_ROWS);
  const push = ifSliding(bundle, linear, (rows) => combine(linear, rows));
  if (bundle.rowCount === LINEAR_ROWS) return push;
  return [...push, ...combine(impulses.slice(LINEAR_ROWS), inThrees(bundle.joint.angularRows))];
}

/** The lower triangle of Rᵀ·W·R, for the three rows R. */
function toWorld(triangle: Wide[], rows: Wide[][]): Wide[] {
  const halves = unfold(triangle, 3).map((row) => combine(row, rows));
  const columns = rows.map((_, i) => rows.map((row) => row[i]));
  return lowerTriangle(columns.map((column) => combine(column, halves)));
}

/** Once a step, before the first round. */
export const claimExactJoints = kernel('claimExactJoints', (first, end) =>
  forEachExact(first, end, (views) => {
    const { joint, exact, arms } = views;
    const nodes = exact.nodes.map((slots) => gathered(NodeRecord, slots));
    const weight = max(nodes[0].weight, nodes[1].weight);
    // The arm of scenery may reach from the far origin of the world, and means nothing.
    const levers = nodes.map((node, side) =>
      select(less(0, node.weight), add(node.leverage, dot(arms[side], arms[side])), 0),
    );
    exact.fullWeights = [weight, mul(weight, max(...levers))];
    exact.load = wide(0);
    exact.drift = measureDrift(views.bundle, loadVelocities(views.bundle));
    ifRope(views, () => {
      const speeds = speedsOf(views.bundle);
      Object.assign(exact, { ropeMass: wide(Infinity), flywheelSpeed: speeds, lastSpeed: speeds });
    });
    // A warm start need not be cut down, when the solve will take back whatever is wrong with it, and can.
    exact.strain = joint.strains[0];
    const nimblest = max(...[joint.startInertiaA, joint.startInertiaB].flatMap((matrix) => matrix.slice(0, 3)));
    const holdsAngles = less(0, add(...joint.locks.slice(LINEAR_ROWS)));
    const isLost = all(holdsAngles, less(MAX_WEIGHT_RATIO, mul(exact.fullWeights[1], nimblest)));
    joint.strains = select(isLost, joint.strains, 0);
  }),
);

/** See dynamics/mechanisms/steadying.ts. A rope pulls its ends into line as a force does an arm, and is steadied too. */
export const steadyExactJoints = kernel('steadyExactJoints', (first, end) =>
  forEachExact(first, end, (views) => {
    const { joint, exact, arms } = views;
    const { substep } = uniform(StepRecord);
    const push = toWrench(views.bundle, views.sumImpulses()).slice(0, LINEAR_ROWS);
    const load = max(length(push), mul(exact.load, KEPT_LOAD));
    exact.load = load;
    const wrenching = max(sub(load, mul(inverseOrZero(exact.strain), WRENCHING_STRAIN)), 0);
    for (const [side, slots] of exact.nodes.entries()) {
      const node = gathered(NodeRecord, slots);
      const arm = mul(arms[side], mul(substep, side === 0 ? -1 : 1));
      const alongArm = dot(push, arm);
      const crossed = (i: number, j: number) => mul(add(mul(push[i], arm[j]), mul(push[j], arm[i])), 0.5);
      const straightening = buildMatrix((i, j) => sub(i === j ? alongArm : 0, crossed(i, j)));
      node.straightening = add(node.straightening, straightening);
      const squared = dot(arm, arm);
      const across = buildMatrix((i, j) => sub(i === j ? squared : 0, mul(arm[i], arm[j])));
      node.wrenching = add(node.wrenching, mul(across, mul(wrenching, inverseOrZero(sqrt(squared)))));
      // A warm start that was given with one inertia must be taken back with the very same.
      node.inverseInertia = side === 0 ? joint.inverseInertiaA : joint.inverseInertiaB;
    }
    ifRope(views, () => {
      const full = div(mul(load, substep), max(length(joint.errors.slice(0, LINEAR_ROWS)), LEAST_LENGTH));
      const strain = mul(load, exact.strain);
      const ropeMass = mul(full, div(strain, add(strain, HALF_STEADIED_STRAIN)));
      dilute(exact, select(less(0, ropeMass), div(exact.ropeMass, ropeMass), 1));
      exact.ropeMass = ropeMass;
    });
  }),
);

/** The weights of a linear and of an angular rigid row. */
function weighRigidRows({ joint, exact, rowCount, forEachAxis }: ExactViews): Wide[] {
  const { linear, angular } = SOFTENING_ERROR;
  const scales = [linear, linear, linear, angular, angular, angular].map((error) => 1 / error);
  const open = variables({ error: length(mul(joint.errors.slice(0, rowCount), joint.locks, scales)) });
  forEachAxis(({ axis, direction }) => {
    const overshoot = max(sub(axis.min, axis.position), sub(axis.position, axis.max));
    open.error = max(open.error, mul(overshoot, length(mul(direction, scales))));
  });
  exact.shiftShare = shiftShare(mul(open.error, linear / SHIFTING.gap));
  return mul(exact.fullWeights, div(1, add(1, open.error)));
}

/** Returns 1 if any joint is to be closed by a shift. */
export const weighExactJoints = kernel('weighExactJoints', (first, end) => {
  const found = variables({ any: integer(0) });
  forEachExact(first, end, (views) => {
    const { bundle, joint, exact, rowCount } = views;
    const hasAngles = rowCount > LINEAR_ROWS;
    const rigid = weighRigidRows(views);
    const rowWeights = joint.locks
      .slice(0, rowCount)
      .map((lock, row) => select(less(0, lock), rigid[+(row >= LINEAR_ROWS)], hasAngles ? 0 : exact.ropeMass));
    exact.rowWeights = rowWeights;
    const diagonal = ([x, y, z]: Wide[]) => precise([x, 0, y, 0, 0, z]);
    const sum = variables({ linear: diagonal(rowWeights), angular: hasAngles ? diagonal(rowWeights.slice(3)) : [] });
    views.forEachAxis((axis) => {
      const { direction } = axis;
      const linear = direction.slice(0, LINEAR_ROWS);
      const rigidWeight = select(less(0, dot(linear, linear)), rigid[0], rigid[1]);
      const weight = weighAxis(axis, rigidWeight, dot(direction, speedsOf(bundle)));
      sum.linear = add(sum.linear, outer(weight, linear));
      if (hasAngles) sum.angular = add(sum.angular, outer(weight, direction.slice(LINEAR_ROWS)));
    });
    const pushing = ifSliding(bundle, sum.linear, (rows) => toWorld(sum.linear, rows));
    const none: Entry[] = [null, null, null];
    const turning = hasAngles ? unfold(toWorld(sum.angular, inThrees(joint.angularRows)), 3) : [none, none, none];
    const weights = [...unfold(pushing, 3).map((row) => [...row, ...none]), ...turning.map((row) => [...none, ...row])];
    addWeights(exact, views.arms, weights);
    whenAny(less(0, exact.shiftShare), () => {
      found.any = integer(1);
    });
  });
  return found.any;
});

export const loadExactJoints = kernel('loadExactJoints', (first, end) =>
  forEachExact(first, end, (views) => {
    const { bundle, joint, exact, rowCount } = views;
    const { looksAhead, biasRate, isUnshifted } = uniform(RoundRecord);
    const correction = mul(looksAhead, sub(1, mul(isUnshifted, exact.shiftShare)));
    const { locks, lockImpulses } = joint;
    const { drift } = exact;
    const speeds = speedsOf(bundle);
    const errors = mul(joint.errors.slice(0, rowCount), locks);
    const [rate] = soften([biasRate, wide(1)], length(errors));
    const biases = mul(mul(rate, correction), errors).map((bias, row) =>
      row < LINEAR_ROWS ? add(bias, drift[row]) : bias,
    );
    // The pass that moves the bodies lets a lock give as a spring. The relax pass stops it where it is.
    const held = mul(add(speeds, mul(biases, looksAhead)), exact.rowWeights);
    const rows = variables({ pushes: neg(mul(add(held, mul(lockImpulses.slice(0, rowCount), looksAhead)), locks)) });
    ifRope(views, (isRope) => {
      const steadying = steadyingPush(exact, speeds, (lag) => mul(lag, exact.ropeMass));
      rows.pushes = select(isRope, steadying, rows.pushes);
    });
    exact.pushes = rows.pushes;
    const sum = variables({ pushes: precise(rows.pushes) });
    views.forEachAxis((axis) => {
      sum.pushes = add(sum.pushes, mul(axis.direction, loadAxis(axis, dot(axis.direction, speeds), correction)));
    });
    // The bodies must be steadied for the load under which they are shifted.
    whenAny(less(0, mul(isUnshifted, exact.shiftShare)), () => {
      exact.load = max(exact.load, length(views.sumImpulses().slice(0, LINEAR_ROWS)));
    });
    addWrench(exact, views.arms, toWrench(bundle, sum.pushes));
  }),
);

/** Returns 1 if any row must be freed or held, or if a joint is now loaded far beyond what it was steadied for. */
export const reviewExactJoints = kernel('reviewExactJoints', (first, end) => {
  const found = variables({ any: integer(0) });
  const report = (hasChanged: Mask) =>
    whenAny(hasChanged, () => {
      found.any = integer(1);
    });
  forEachExact(first, end, (views) => {
    const { bundle, joint, exact, rowCount } = views;
    const twist = twistChange(exact, views.arms);
    const u = twist.slice(0, LINEAR_ROWS);
    const turning = rowCount > LINEAR_ROWS ? along(inThrees(joint.angularRows), twist.slice(LINEAR_ROWS)) : [];
    const speedChanges = [...ifSliding(bundle, u, (rows) => along(rows, u)), ...turning];
    const given = narrow(sub(exact.pushes.slice(0, rowCount), mul(speedChanges, exact.rowWeights)));
    const sum = variables({ change: mul(given, joint.locks) });
    joint.lockImpulses = add(sum.change, joint.lockImpulses);
    ifRope(views, () => noteSpeed(exact, speedsOf(bundle), (lag) => mul(lag, exact.ropeMass)));
    views.forEachAxis((axis) => {
      const { change, hasChanged } = reviewAxis(axis, dot(speedChanges, axis.direction));
      sum.change = add(sum.change, mul(axis.direction, change));
      report(hasChanged);
    });
    joint.totalImpulse = add(toWrench(bundle, sum.change), joint.totalImpulse);
    const growth = sub(length(views.sumImpulses().slice(0, LINEAR_ROWS)), mul(exact.load, 2));
    report(all(less(0, uniform(RoundRecord).mayRetry), less(1, mul(growth, exact.strain))));
  });
  return found.any;
});

/** Takes the drifts from the speeds that a solve has found. Returns 1 if any has changed enough to solve again. */
export const foreseeExactJoints = kernel('foreseeExactJoints', (first, end) => {
  const found = variables({ any: integer(0) });
  forEachExact(first, end, ({ bundle, joint, exact, rowCount, forEachAxis }) => {
    const velocities = loadVelocities(bundle);
    const drift = measureDrift(bundle, velocities);
    const most = variables({ change: max(...abs(sub(drift, exact.drift))) });
    exact.drift = drift;
    forEachAxis(({ axis }) => {
      const measure = measureAxis(bundle, axis, joint.errors.slice(0, rowCount), rowSpeeds(bundle, velocities));
      // The ends of a rope go round their bodies as well as round each other.
      const lengthwise = add(measure.drift, dot(drift, measure.direction.slice(0, LINEAR_ROWS)));
      most.change = max(most.change, abs(sub(lengthwise, axis.drift)));
      axis.drift = lengthwise;
    });
    whenAny(less(LEAST_EXCESS, most.change), () => {
      found.any = integer(1);
    });
  });
  return found.any;
});
