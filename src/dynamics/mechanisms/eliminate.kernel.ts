/**
 * Sparse Gaussian elimination, by blocks of 6 × 6. elimination-plan.ts chooses the order, and each lane takes a mechanism.
 *
 * To eliminate a node, its own block is factored as L·D·Lᵀ, and the block Bᵢ that ties it to each neighbour i that is left
 * becomes Yᵢ = Bᵢ·L⁻ᵀ. What the node did to those neighbours is then handed to them: the block between any two, i and j,
 * loses Yᵢ·D⁻¹·Yⱼᵀ (the Schur complement). In a tree there is only ever one neighbour, and this is Featherstone's
 * articulated-body inertia by another road.
 */

import { combine, dot, mul, sub } from '../../kernel/arithmetic';
import { factorize, inversePivots, substituteDown, substituteUp } from '../../kernel/factor';
import { forRange, Integer, type IntOperand, integer } from '../../kernel/integers';
import { type Int, kernel, lanewise, region, variables, type Wide } from '../../kernel/tracer';
import { element, gathered, loadInt, loadSlots } from '../../kernel/views';
import { LANES } from '../../memory/record';
import { lowerTriangle, unfold } from './edges';
import { BlockRecord, FREEDOMS, NodeRecord } from './mechanism-memory';

const rowsOfBlock = (entries: Wide[]): Wide[][] =>
  Array.from({ length: FREEDOMS }, (_, i) => entries.slice(FREEDOMS * i, FREEDOMS * (i + 1)));

/** One bundle of the plan: see `EliminationPlan.bundles`. */
function readBundle(index: Int) {
  const start = element(region('eliminations'), loadInt(element(region('eliminationStarts'), index)));
  const degree = loadInt(start);
  const slotsAt = (place: IntOperand, more = 0) => loadSlots(element(start, place, LANES), 1 + LANES * more);
  return {
    degree,
    node: gathered(NodeRecord, slotsAt(0)),
    neighbour: (i: Int) => gathered(NodeRecord, slotsAt(Integer.add(i, i), 1)),
    block: (i: Int) => gathered(BlockRecord, slotsAt(Integer.add(i, i), 2)),
    fill: (pair: Int) => gathered(BlockRecord, slotsAt(Integer.add(Integer.add(degree, degree), pair), 1)),
  };
}

export const eliminateNodes = kernel('eliminateNodes', (first, end) =>
  forRange(first, end, 1, (index) =>
    lanewise(() => {
      const { degree, node, neighbour, block, fill } = readBundle(index);
      node.matrix = factorize(unfold(node.matrix, FREEDOMS));

      const pairs = variables({ count: integer(0) });
      forRange(0, degree, 1, (i) => {
        const factors = node.matrix;
        const own = block(i);
        const rows = rowsOfBlock(own.entries).map((row) => substituteDown(factors, row));
        own.entries = rows.flat();
        const scaled = rows.map((row) => mul(row, inversePivots(factors, FREEDOMS)));
        const productWith = (others: Wide[][]) => scaled.map((row) => others.map((other) => dot(row, other)));
        const later = neighbour(i);
        later.matrix = sub(later.matrix, lowerTriangle(productWith(rows)));
        forRange(0, i, 1, (j) => {
          const between = fill(pairs.count);
          between.entries = sub(between.entries, productWith(rowsOfBlock(block(j).entries)).flat());
          pairs.count = Integer.add(pairs.count, 1);
        });
      });
    }),
  ),
);

/** Hands each node's wrench on to its neighbours, in the order of elimination; then finds the changes, in reverse. */
export const substituteNodes = kernel('substituteNodes', (first, end) => {
  forRange(first, end, 1, (index) =>
    lanewise(() => {
      const { degree, node, neighbour, block } = readBundle(index);
      const factors = node.matrix;
      const wrench = substituteDown(factors, node.wrench);
      node.wrench = wrench;
      const scaled = mul(wrench, inversePivots(factors, FREEDOMS));
      forRange(0, degree, 1, (i) => {
        const later = neighbour(i);
        const shares = rowsOfBlock(block(i).entries).map((row) => dot(row, scaled));
        later.wrench = sub(later.wrench, shares);
      });
    }),
  );
  forRange(first, end, 1, (index) =>
    lanewise(() => {
      const { degree, node, neighbour, block } = readBundle(
        Integer.sub(Integer.add(first, Integer.sub(end, 1)), index),
      );
      const left = variables({ wrench: node.wrench });
      forRange(0, degree, 1, (i) => {
        left.wrench = sub(left.wrench, combine(neighbour(i).change, rowsOfBlock(block(i).entries)));
      });
      node.change = substituteUp(node.matrix, left.wrench);
    }),
  );
});
