import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3 } from '../../math/vec3';
import type { Simulation } from '../simulation';
import { MotionRecord, ResponseRecord } from '../solver/solver-memory';
import type { ImpactBody } from './impact-body';

/** A body's change of velocity: linear, then angular. */
export const BODY_SIZE = 6;

/** Where each part of a term is. `Changes` is where its body's change of velocity is kept. */
enum Term {
  Jacobian = 0,
  Response = 6,
  Changes = 12,
  Speed,
  InverseMass,
  Size,
}

const vector = new Vec3();
const inverseInertia = new SymmetricMatrix();

/**
 * The parts of rows that are not one push between two bodies. A *term* is what a row does to one further body. Each row has
 * the terms that were added since the row before it.
 */
export class Terms {
  count = 0;
  private data = new Float64Array(0);

  add({ solver }: Simulation, { index, motion }: ImpactBody, linear: Vec3, angular: Vec3): void {
    const at = Term.Size * this.count++;
    if (at === this.data.length) this.data = enlarged(this.data, at + Term.Size);
    const { data } = this;
    linear.store(data, at + Term.Jacobian);
    angular.store(data, at + Term.Jacobian + 3);
    data[at + Term.Changes] = BODY_SIZE * index;
    data[at + Term.Speed] = linear.dot(solver.motions.vector(motion, MotionRecord.linear, vector));
    data[at + Term.Speed] += angular.dot(solver.motions.vector(motion, MotionRecord.angular, vector));
    solver.responses.vector(motion, ResponseRecord.inverseMass, vector).multiply(vector, linear);
    vector.store(data, at + Term.Response);
    data[at + Term.InverseMass] = linear.dot(vector);
    solver.responses.matrix(motion, ResponseRecord.inverseInertia, inverseInertia).transform(angular, vector);
    vector.store(data, at + Term.Response + 3);
    data[at + Term.InverseMass] += angular.dot(vector);
  }

  speedOf(term: number): number {
    return this.data[Term.Size * term + Term.Speed];
  }

  inverseMassOf(term: number): number {
    return this.data[Term.Size * term + Term.InverseMass];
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
