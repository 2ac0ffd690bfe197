/**
 * How a joint or a contact, an *edge* between two nodes, enters the equations of mechanism-solver.ts.
 *
 * An edge works on its *twist*: how B moves against A at one point, (u, ω). With r the arm from a centre of mass to that
 * point, a body's share of it is X·(v, ω) = (v + ω × r, ω), and a wrench (f, t) there acts on the body as
 * Xᵀ·(f, t) = (f, t + r × f). If the edge's rows d, with their weights w, sum to W = Σ w·d·dᵀ, the matrix gains
 *
 *     X_Aᵀ·W·X_A  and  X_Bᵀ·W·X_B  on the diagonal,  and  −X_Aᵀ·W·X_B  between the two.
 *
 * All of it is in double precision. The weights dwarf the masses, and must cancel exactly for any motion that the rows allow.
 */

import { add, cross, less, mul, neg, precise, select, sub, type WideVector } from '../../kernel/arithmetic';
import type { Wide } from '../../kernel/tracer';
import { gathered, type View } from '../../kernel/views';
import { BlockRecord, NodeRecord, type placeFields } from './mechanism-memory';

export type Edge = View<typeof placeFields>;

/** A's arm and B's. */
export type Arms = WideVector[];

/** null is an entry that is known to be zero as the kernel is traced, and so costs nothing. */
export type Entry = Wide | null;

const plus = (a: Entry, b: Entry): Entry => (a && b ? add(a, b) : (a ?? b));
const minus = (a: Entry, b: Entry): Entry => (b ? (a ? sub(a, b) : neg(b)) : a);
const times = (a: Wide, b: Entry): Entry => b && mul(a, b);

/** Xᵀ·wrench */
function carry([x, y, z]: WideVector, [fx, fy, fz, tx = null, ty = null, tz = null]: Entry[]): Entry[] {
  return [
    ...[fx, fy, fz],
    plus(tx, minus(times(y, fz), times(z, fy))),
    plus(ty, minus(times(z, fx), times(x, fz))),
    plus(tz, minus(times(x, fy), times(y, fx))),
  ];
}

/** (matrix·X)ᵀ. Done twice, it gives X₁ᵀ·matrix·X₂. */
function carryRows(arm: WideVector, matrix: Entry[][]): Entry[][] {
  const rows = matrix.map((row) => carry(arm, row));
  return rows.map((_, j) => rows.map((row) => row[j]));
}

export const lowerTriangle = <T>(matrix: T[][]): T[] => matrix.flatMap((row, i) => row.slice(0, i + 1));

/** The whole of a symmetric matrix, from its lower triangle. */
export function unfold<T>(triangle: T[], size: number): T[][] {
  const indices = Array.from({ length: size }, (_, i) => i);
  const start = (row: number) => (row * (row + 1)) / 2;
  return indices.map((i) => indices.map((j) => triangle[start(Math.max(i, j)) + Math.min(i, j)]));
}

const combine = (sums: Wide[], entries: Entry[], apply: typeof plus): Wide[] =>
  sums.map((sum, i) => apply(sum, entries[i]) ?? sum);

/** Adds an edge's W to the matrix. */
export function addWeights(edge: Edge, [armA, armB]: Arms, weights: Entry[][]): void {
  const isLaterA = less(0, edge.isLaterA);
  const arms = [select(isLaterA, armA, armB), select(isLaterA, armB, armA)].map((arm) => precise(arm));
  const halves = arms.map((arm) => carryRows(arm, weights));
  for (const [side, slots] of edge.orderedNodes.entries()) {
    const node = gathered(NodeRecord, slots);
    node.matrix = combine(node.matrix, lowerTriangle(carryRows(arms[side], halves[side])), plus);
  }
  const block = gathered(BlockRecord, edge.block);
  block.entries = combine(block.entries, carryRows(arms[0], halves[1]).flat(), minus);
}

/** Adds a wrench to B's right-hand side, and its opposite to A's. It may be a force alone. */
export function addWrench(edge: Edge, arms: Arms, wrench: Wide[]): void {
  for (const [side, slots] of edge.nodes.entries()) {
    const node = gathered(NodeRecord, slots);
    node.wrench = combine(node.wrench, carry(precise(arms[side]), wrench), side === 0 ? minus : plus);
  }
}

/** What the solution adds to the edge's twist. */
export function twistChange(edge: Edge, arms: Arms): Wide[] {
  const [a, b] = edge.nodes.map((slots, side) => {
    const { change } = gathered(NodeRecord, slots);
    const spin = change.slice(3);
    return [...add(change.slice(0, 3), cross(spin, precise(arms[side]))), ...spin];
  });
  return sub(b, a);
}

/** The lower triangle of weight·row·rowᵀ. */
export function outer(weight: Wide, row: Wide[]): Wide[] {
  const exact = precise(row);
  return lowerTriangle(mul(exact, weight).map((entry) => mul(exact, entry)));
}
