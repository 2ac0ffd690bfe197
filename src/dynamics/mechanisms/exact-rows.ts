/**
 * The part of general rows, such as those of gears and pulleys, in the exact solve. They may have up to four bodies, and
 * they are few, so this is scalar code. It does for them what edges.ts and active-set.ts do for bundles.
 */

import { IntList } from '../../math/int-list';
import { clamp } from '../../math/scalar';
import type { Table } from '../../memory/table';
import { RowRecord, TWIST } from '../rows/row-record';
import { MotionRecord, type SolverMemory } from '../solver/solver-memory';
import type { Graph } from './graph';
import {
  BlockRecord,
  BOUND_SHARE,
  FREEDOMS,
  LEAST_EXCESS,
  NodeRecord,
  NUDGE,
  RoundRecord,
  SHIFTING,
  SOFTENING_ERROR,
} from './mechanism-memory';

/** A train of gears multiplies its forces, and its give once more. So rigid rows weigh this many times what a lock does. */
const GEARING_WEIGHT = 100;

/** What is kept for each row between the stages of a round. */
enum Kept {
  Weight,
  Give,
  Push,
  Excess,
  /** The share of its correction that is a shift. */
  Shifted,
}

const KEPT_COUNT = 5;

export class ExactRows {
  /** Slots of the solver's rows, group after group. */
  readonly slots = new IntList();
  private kept = new Float64Array(0);

  constructor(
    private readonly solver: SolverMemory,
    private readonly graph: Graph,
    private readonly round: Table,
  ) {}

  /** Returns 1 if any row is to be mended by a shift. */
  weigh({ f32, i32 }: Table, first: number, end: number): number {
    // For all groups at once: each must find what it kept, a substep later.
    const size = KEPT_COUNT * this.slots.count;
    if (this.kept.length < size) this.kept = new Float64Array(2 * size);
    const { kept, graph } = this;
    const { nodes, blocks } = graph;
    const places = graph.plan.ordering.places.items;
    let isShifted = 0;
    for (let i = first; i < end; i++) {
      const at = this.slots.items[i] * RowRecord.size;
      const count = i32[at + RowRecord.bodyCount];
      let give = 0;
      for (let side = 0; side < count; side++) {
        const node = this.nodeOf(f32, i32, at, side) * NodeRecord.size;
        for (let k = 0; k < FREEDOMS && node > 0; k++) {
          const entry = f32[at + RowRecord.jacobians + TWIST * side + k];
          give +=
            (entry * entry) /
            (nodes.f32[node + NodeRecord.weight] * (k < 3 ? 1 : nodes.f32[node + NodeRecord.leverage]));
        }
      }
      const isRigid = f32[at + RowRecord.stiffness] === Infinity;
      const error = f32[at + RowRecord.error];
      const overlap = Math.max(
        f32[at + RowRecord.minForce] < 0 ? error : 0,
        f32[at + RowRecord.maxForce] > 0 ? -error : 0,
      );
      give *= 1 / GEARING_WEIGHT + (isRigid ? overlap / SOFTENING_ERROR.linear : 0);
      const impulse = f32[at + RowRecord.impulse];
      // Both bounds may lie on one side of zero.
      const margin = Math.abs(impulse) * (1 - BOUND_SHARE);
      const isFree =
        f32[at + RowRecord.inverseMass] > 0 &&
        f32[at + RowRecord.lower] + margin < impulse &&
        impulse < f32[at + RowRecord.upper] - margin;
      const weight = isFree ? 1 / (give + (isRigid ? 0 : f32[at + RowRecord.compliance])) : 0;
      kept[KEPT_COUNT * i + Kept.Weight] = weight;
      kept[KEPT_COUNT * i + Kept.Give] = give;
      const shifted = isRigid ? clamp(overlap / SHIFTING.rowError - 1, 0, 1) * (1 - SHIFTING.kept) : 0;
      kept[KEPT_COUNT * i + Kept.Shifted] = shifted;
      if (shifted > 0) isShifted = 1;

      for (let pair = 0; pair < count * count && isFree; pair++) {
        const side = (pair / count) | 0;
        const other = pair % count;
        const later = this.nodeOf(f32, i32, at, side);
        const earlier = this.nodeOf(f32, i32, at, other);
        if (later === 0 || earlier === 0 || places[later] < places[earlier]) continue;
        const { f64 } = side === other ? nodes : blocks;
        let entry =
          (side === other
            ? later * NodeRecord.size + NodeRecord.matrix
            : graph.plan.blockOf(later, earlier) * BlockRecord.size) >> 1;
        for (let row = 0; row < FREEDOMS; row++) {
          const scaled = weight * f32[at + RowRecord.jacobians + TWIST * side + row];
          for (let column = 0; column < (side === other ? row + 1 : FREEDOMS); column++) {
            f64[entry++] += scaled * f32[at + RowRecord.jacobians + TWIST * other + column];
          }
        }
      }
    }
    return isShifted;
  }

  load({ f32, i32 }: Table, first: number, end: number): void {
    const { kept } = this;
    const body = this.solver.motions.f32;
    const { f64 } = this.graph.nodes;
    const looksAhead = this.round.f32[RoundRecord.looksAhead];
    for (let i = first; i < end; i++) {
      const at = this.slots.items[i] * RowRecord.size;
      const impulse = f32[at + RowRecord.impulse];
      const isRigid = f32[at + RowRecord.stiffness] === Infinity;
      const yielding = isRigid ? looksAhead * kept[KEPT_COUNT * i + Kept.Give] : f32[at + RowRecord.compliance];
      let excess = f32[at + RowRecord.bias] + yielding * impulse;
      const correction = f32[at + RowRecord.bias] + f32[at + RowRecord.speed] - f32[at + RowRecord.drift];
      if (this.round.f32[RoundRecord.isUnshifted] > 0) excess -= kept[KEPT_COUNT * i + Kept.Shifted] * correction;
      for (let side = 0; side < i32[at + RowRecord.bodyCount]; side++) {
        const motion = i32[at + RowRecord.motions + side] * MotionRecord.size;
        const jacobian = at + RowRecord.jacobians + TWIST * side;
        for (let k = 0; k < 3; k++) {
          excess += f32[jacobian + k] * body[motion + MotionRecord.linear + k];
          excess += f32[jacobian + 3 + k] * body[motion + MotionRecord.angular + k];
        }
      }
      const weight = kept[KEPT_COUNT * i + Kept.Weight];
      const held = Math.max(f32[at + RowRecord.lower], Math.min(impulse, f32[at + RowRecord.upper]));
      const push = weight > 0 ? -weight * excess : held - impulse;
      kept[KEPT_COUNT * i + Kept.Push] = push;
      kept[KEPT_COUNT * i + Kept.Excess] = excess;
      for (let side = 0; side < i32[at + RowRecord.bodyCount]; side++) {
        const wrench = (this.nodeOf(f32, i32, at, side) * NodeRecord.size + NodeRecord.wrench) >> 1;
        for (let k = 0; k < FREEDOMS; k++) f64[wrench + k] += push * f32[at + RowRecord.jacobians + TWIST * side + k];
      }
    }
  }

  /** Returns 1 if any row must be freed or held. */
  review({ f32, i32 }: Table, first: number, end: number): number {
    const { kept } = this;
    const { f64 } = this.graph.nodes;
    const mayRetry = this.round.f32[RoundRecord.mayRetry] > 0;
    let hasChanged = 0;
    for (let i = first; i < end; i++) {
      const at = this.slots.items[i] * RowRecord.size;
      let speedChange = 0;
      for (let side = 0; side < i32[at + RowRecord.bodyCount]; side++) {
        const change = (this.nodeOf(f32, i32, at, side) * NodeRecord.size + NodeRecord.change) >> 1;
        for (let k = 0; k < FREEDOMS; k++)
          speedChange += f64[change + k] * f32[at + RowRecord.jacobians + TWIST * side + k];
      }
      const weight = kept[KEPT_COUNT * i + Kept.Weight];
      const lower = f32[at + RowRecord.lower];
      const upper = f32[at + RowRecord.upper];
      let impulse = f32[at + RowRecord.impulse] + kept[KEPT_COUNT * i + Kept.Push] - weight * speedChange;
      const held = Math.max(lower, Math.min(impulse, upper));
      if (weight > 0) {
        if (held !== impulse && (mayRetry || held === 0)) hasChanged = 1;
      } else {
        const left = kept[KEPT_COUNT * i + Kept.Excess] + speedChange;
        const hasRoom = left < 0 ? held < upper : held > lower;
        const mustFree = hasRoom && Math.abs(left) > LEAST_EXCESS && (mayRetry || held !== 0);
        impulse = held;
        if (mustFree && f32[at + RowRecord.inverseMass] > 0) {
          impulse -= Math.sign(left) * Math.max(Math.abs(held) * NUDGE.share, NUDGE.least);
          hasChanged = 1;
        }
      }
      f32[at + RowRecord.impulse] = impulse;
    }
    return hasChanged;
  }

  /** The node of one of the bodies of the row at the word `at`, or 0 if the row does not move it. */
  private nodeOf(f32: Float32Array, i32: Int32Array, at: number, side: number): number {
    return f32[at + RowRecord.pushes + side] === 0 ? 0 : this.graph.nodeOf(i32[at + RowRecord.bodies + side]);
  }
}
