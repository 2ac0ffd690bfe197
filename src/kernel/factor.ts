/**
 * Solves K·x = b for some of the rows of a small positive definite matrix, by the factorisation K = L·D·Lᵀ.
 *
 * L has ones on its diagonal, and D is diagonal. Column j of L is found by dividing by Dⱼ, so setting 1 / Dⱼ to zero
 * leaves row j out exactly as if it had never been there, and its x comes out as zero. That lets the four lanes each
 * solve for their own choice of rows with the same instructions.
 */

import { inverseOrZero, mul, sub } from './arithmetic';
import type { Wide } from './tracer';

/** The factors are stored row after row: L below the diagonal, and 1 / D on it. */
const at = (row: number, column: number) => (row * (row + 1)) / 2 + column;

/** `wanted` is 1 for each row to solve for, and 0 for the rest. Only the matrix's lower triangle is read. */
export function factorize(matrix: Wide[][], wanted?: Wide[]): Wide[] {
  const factors: Wide[] = [];
  for (const [i, row] of matrix.entries()) {
    /** Row i of L·D. */
    const scaled: Wide[] = [];
    for (let j = 0; j <= i; j++) {
      const entry = sub(row[j], ...scaled.map((each, k) => mul(each, factors[at(j, k)])));
      scaled.push(entry);
      factors.push(j < i ? mul(entry, factors[at(j, j)]) : inverseOrZero(wanted ? mul(entry, wanted[i]) : entry));
    }
  }
  return factors;
}

/** 1 / D */
export const inversePivots = (factors: Wide[], size: number): Wide[] =>
  Array.from({ length: size }, (_, i) => factors[at(i, i)]);

/** L⁻¹·b */
export function substituteDown(factors: Wide[], b: Wide[]): Wide[] {
  const x: Wide[] = [];
  for (const [i, entry] of b.entries()) x.push(sub(entry, ...x.map((known, j) => mul(factors[at(i, j)], known))));
  return x;
}

/** (D·Lᵀ)⁻¹·b */
export function substituteUp(factors: Wide[], b: Wide[]): Wide[] {
  const x = [...b];
  for (let i = b.length - 1; i >= 0; i--) {
    const later = x.slice(i + 1).map((known, k) => mul(factors[at(i + 1 + k, i)], known));
    x[i] = sub(mul(x[i], factors[at(i, i)]), ...later.reverse());
  }
  return x;
}

export const solveFactored = (factors: Wide[], b: Wide[]): Wide[] => substituteUp(factors, substituteDown(factors, b));
