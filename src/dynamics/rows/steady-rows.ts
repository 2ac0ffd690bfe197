/**
 * A row that is aimed anew pulls the arm on which it acts into line, just as a joint does, and would shake a light body loose
 * in the same way. So it adds to its bodies' geometric stiffness. See mechanisms/steadying.ts.
 */

import type { IntList } from '../../math/int-list';
import type { Graph } from '../mechanisms/graph';
import { NodeRecord } from '../mechanisms/mechanism-memory';
import { type SolverMemory, StepRecord } from '../solver/solver-memory';
import { RowRecord, TWIST } from './row-record';

/** For the rows from `first` to `end` of `slots`. An impulse p on an arm r adds h·((p·r)·1 − (p·rᵀ + r·pᵀ) / 2). */
export function steadyRows(
  { rows, step }: SolverMemory,
  graph: Graph,
  slots: IntList,
  first: number,
  end: number,
): void {
  if (!rows) return;
  const { f32, i32 } = rows.table;
  const sums = graph.nodes.f32;
  for (let i = first; i < end; i++) {
    const at = slots.items[i] * RowRecord.size;
    const scale = f32[at + RowRecord.impulse] * step.f32[StepRecord.substep] * i32[at + RowRecord.isAimed];
    for (let side = 0; side < i32[at + RowRecord.bodyCount] && scale !== 0; side++) {
      if (f32[at + RowRecord.pushes + side] === 0) continue;
      const sum = graph.nodeOf(i32[at + RowRecord.bodies + side]) * NodeRecord.size + NodeRecord.straightening;
      const push = at + RowRecord.jacobians + TWIST * side;
      const arm = at + RowRecord.arms + 3 * side;
      for (let k = 0; k < 3; k++) {
        // The other two axes, whose entry off the diagonal is the (5 − k)th.
        const a = (k + 1) % 3;
        const b = (k + 2) % 3;
        sums[sum + k] += scale * (f32[push + a] * f32[arm + a] + f32[push + b] * f32[arm + b]);
        sums[sum + 5 - k] -= (scale * (f32[push + a] * f32[arm + b] + f32[push + b] * f32[arm + a])) / 2;
      }
    }
  }
}
