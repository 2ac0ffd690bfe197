import type { Vec3 } from '../../math/vec3';
import { MotionRecord, ResponseRecord } from '../solver/solver-memory';
import type { ImpactBody } from './impact-body';
import type { Motions } from './rows';

/** A body's change of velocity: linear, then angular. */
export const BODY_SIZE = 6;

/** Where each part of a term is. `Changes` is where its body's change of velocity is kept. */
enum Term {
  Jacobian = 0,
  Response = 6,
  Changes = 12,
  Size,
}

/**
 * The parts of rows that are not one push between two bodies. A *term* is what a row does to one further body. Each row has
 * the terms that were added since the row before it.
 */
export class Terms {
  count = 0;
  /** What they add to the speed and to the inverse mass of the row that is added next. */
  speed = -0;
  inverseMass = -0;
  private data = new Float64Array(0);

  add({ solver }: Motions, { index, motion }: ImpactBody, linear: Vec3, angular: Vec3): void {
    const at = Term.Size * this.count++;
    if (at === this.data.length) this.data = enlarged(this.data, at + Term.Size);
    const { data } = this;
    linear.store(data, at + Term.Jacobian);
    angular.store(data, at + Term.Jacobian + 3);
    data[at + Term.Changes] = BODY_SIZE * index;
    const motions = solver.motions.f32;
    const responses = solver.responses.f32;
    for (let i = 0; i < 3; i++) {
      const v = motion * MotionRecord.size + i;
      const m = motion * ResponseRecord.size;
      const push = data[at + Term.Jacobian + i];
      const twist = data[at + Term.Jacobian + 3 + i];
      const shift = responses[m + ResponseRecord.inverseMass + i] * push;
      let turn = 0;
      // The diagonal comes first, and then xy, xz and yz.
      for (let k = 0; k < 3; k++)
        turn +=
          responses[m + ResponseRecord.inverseInertia + (i === k ? i : 2 + i + k)] * data[at + Term.Jacobian + 3 + k];
      data[at + Term.Response + i] = shift;
      data[at + Term.Response + 3 + i] = turn;
      this.inverseMass += push * shift + twist * turn;
      this.speed += push * motions[v + MotionRecord.linear] + twist * motions[v + MotionRecord.angular];
    }
  }

  /** The change in its row's speed that these changes of velocity make. */
  measure(term: number, changes: Float64Array): number {
    const { data } = this;
    const at = Term.Size * term;
    let effect = 0;
    for (let i = 0; i < BODY_SIZE; i++) effect += data[at + Term.Jacobian + i] * changes[data[at + Term.Changes] + i];
    return effect;
  }

  push(term: number, changes: Float64Array, impulse: number): void {
    const { data } = this;
    const at = Term.Size * term;
    for (let i = 0; i < BODY_SIZE; i++) changes[data[at + Term.Changes] + i] += impulse * data[at + Term.Response + i];
  }
}

export function enlarged(array: Float64Array, used: number): Float64Array<ArrayBuffer> {
  const larger = new Float64Array(2 * used);
  larger.set(array);
  return larger;
}
