/** The bodies' own part in the equations of mechanism-solver.ts: their masses, and their steadiness. */

import {
  add,
  buildMatrix,
  cross,
  div,
  dot,
  inverseOrZero,
  length,
  less,
  max,
  min,
  mul,
  narrow,
  precise,
  rowsOf,
  select,
  sub,
  transform,
  type WideMatrix,
  zeros,
} from '../../kernel/arithmetic';
import { forRange } from '../../kernel/integers';
import { kernel, lanewise, type Wide } from '../../kernel/tracer';
import { consecutive, gathered, uniform } from '../../kernel/views';
import { LANES } from '../../memory/record';
import { MotionRecord, ResponseRecord, StepRecord } from '../solver/solver-memory';
import { lowerTriangle } from './edges';
import { NodeRecord } from './mechanism-memory';
import { dilute, noteSpeed, steadyingPush } from './steadying';

/** On a locked axis, a body is this many times as heavy as a rigid row. */
const LOCKED_WEIGHT = 1e6;

/** Every body is steadied by this share of a rigid row's weight. Rounding would drown a smaller inertia. */
const LEAST_WEIGHT = 1e-14;

/** And by this share of its steadiness about other axes, lest rounding leave that below zero about its arm. */
const ROUNDING_SHARE = 1e-6;

/** Radians in a substep. Arms that swing faster cannot be followed, and the added inertia brakes them. */
const MAX_SWING = 0.5;

/** A body's steadiness falls to no less than this share of itself in a round. */
const KEPT_STEADINESS = 0.85;

/** A body's own inertia keeps it steady up to this strain: the square of the radians that it would swing through in a substep. */
const EASY_STRAIN = 0.5;

/** See `steadyingPush`. With less than about 3, a whipped chain gets a part of its energy back. */
const SHEDDING = 6;

type Node = ReturnType<typeof gathered<typeof NodeRecord.declaration.fields>>;

const nodeKernel = (name: string, trace: (node: Node) => void) =>
  kernel(name, (first, end) =>
    forRange(first, end, LANES, (index) => lanewise(() => trace(gathered(NodeRecord, consecutive(index))))),
  );

const traceOf = (matrix: WideMatrix) => add(...matrix.slice(0, 3));

function invert(matrix: WideMatrix): WideMatrix {
  const [a, b, c] = rowsOf(matrix);
  const cofactors = [cross(b, c), cross(c, a), cross(a, b)];
  const scale = inverseOrZero(dot(a, cofactors[0]));
  return buildMatrix((i, j) => mul(cofactors[i][j], scale));
}

/** Much like a matrix with the same axes and the absolute values of its eigenvalues: n·X·(3 − 2·X), where X = (matrix / n)². */
function magnitude(matrix: WideMatrix): WideMatrix {
  const norm = length(rowsOf(matrix).flat());
  const square = (rows: Wide[][]) => buildMatrix((i, j) => dot(rows[i], rows[j]));
  const squared = square(rowsOf(mul(matrix, inverseOrZero(norm))));
  return mul(sub(mul(squared, 3), mul(square(rowsOf(squared)), 2)), norm);
}

/** Sets a body's steadiness, to no less than `least`. A push would buckle a link as suddenly as a pull shakes it. */
function steady(node: Node, least: Wide): WideMatrix {
  const full = add(magnitude(node.straightening), node.wrenching);
  const strain = dot(rowsOf(full).flat(), rowsOf(node.inverseInertia).flat());
  const wanted = mul(full, max(sub(1, mul(EASY_STRAIN, inverseOrZero(max(strain, EASY_STRAIN)))), 0));
  const former = node.steadiness;
  const kept = max(sub(KEPT_STEADINESS, mul(traceOf(wanted), inverseOrZero(traceOf(former)))), 0);
  const held = add(wanted, mul(former, kept));
  const padding = add(least, mul(traceOf(held), ROUNDING_SHARE));
  const steadiness = held.map((entry, i) => (i < 3 ? add(entry, padding) : entry));
  const trace = traceOf(steadiness);

  const { lastSpeed } = node;
  const { substep } = uniform(StepRecord);
  const squaredSwing = div(dot(lastSpeed, transform(steadiness, lastSpeed)), mul(trace, 0.5));
  const haste = mul(squaredSwing, substep, substep, 1 / (MAX_SWING * MAX_SWING));
  dilute(node, min(div(node.formerSteadiness, trace), div(1, max(haste, 1))));
  Object.assign(node, { steadiness, formerSteadiness: trace, straightening: zeros(6), wrenching: zeros(6) });
  return steadiness;
}

/** Starts the matrix with M. */
export const weighNodes = nodeKernel('weighNodes', (node) => {
  const { inverseMass } = gathered(ResponseRecord, node.motion[0]);
  const { weight } = node;
  const turnWeight = mul(weight, node.leverage);
  const unlocked = precise(node.inverseInertia).map((entry, i) =>
    i < 3 ? select(less(0, entry), entry, div(1 / LOCKED_WEIGHT, turnWeight)) : entry,
  );
  // Scaled to about 1, so that the determinant of a vast or a tiny body still has an inverse.
  const scale = div(1, traceOf(unlocked));
  const masses = inverseMass.map((part) => select(less(0, part), div(1, part), mul(weight, LOCKED_WEIGHT)));
  const steadiness = steady(node, mul(turnWeight, LEAST_WEIGHT));
  const inertia = rowsOf(add(mul(invert(mul(unlocked, scale)), scale), steadiness));
  node.matrix = lowerTriangle([
    ...masses.map((mass, i) => [...zeros(i), mass]),
    ...inertia.map((row) => [...zeros(3), ...row]),
  ]);
});

/** Starts the right-hand side with what the added inertia has yet to give. */
export const loadNodes = nodeKernel('loadNodes', (node) => {
  const { angular } = gathered(MotionRecord, node.motion[0]);
  node.wrench = [...zeros(3), ...steadyingPush(node, angular, (lag) => transform(node.steadiness, lag), SHEDDING)];
});

/** Gives the bodies the solution. */
export const moveNodes = nodeKernel('moveNodes', (node) => {
  const [source, target] = node.motion;
  const { inverseMass, inverseInertia } = gathered(ResponseRecord, source);
  const freedoms = [...inverseMass, ...inverseInertia.slice(0, 3)];
  const change = narrow(node.change).map((part, i) => select(less(0, freedoms[i]), part, 0));
  const before = gathered(MotionRecord, source);
  const [linear, angular] = [add(before.linear, change), add(before.angular, change.slice(3))];
  Object.assign(gathered(MotionRecord, target), { linear, angular });
  noteSpeed(node, angular, (lag) => transform(node.steadiness, lag));
});

function changeMotion(node: Node, change: (twist: Wide[]) => Wide[]): void {
  const { linear, angular } = gathered(MotionRecord, node.motion[0]);
  const twist = change([...linear, ...angular]);
  Object.assign(gathered(MotionRecord, node.motion[1]), { linear: twist.slice(0, 3), angular: twist.slice(3) });
}

/** Notes the speeds with which the bodies are to move. */
export const planShifts = nodeKernel('planShifts', (node) => {
  const { linear, angular } = gathered(MotionRecord, node.motion[0]);
  node.shift = [...linear, ...angular];
});

/** Gives them those speeds back, and notes by how much they exceed the ones that they are to keep. */
export const beginShifts = nodeKernel('beginShifts', (node) =>
  changeMotion(node, (kept) => {
    const moving = node.shift;
    node.shift = sub(moving, kept);
    return moving;
  }),
);

export const endShifts = nodeKernel('endShifts', (node) => changeMotion(node, (moving) => sub(moving, node.shift)));
