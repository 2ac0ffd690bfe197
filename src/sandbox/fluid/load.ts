import type { SymmetricMatrix } from '../../math/symmetric-matrix';
import type { Vec3 } from '../../math/vec3';

/** In `Load.force`, and in the rows and columns of `Load.slope`, the three angular parts start here. */
export const ANGULAR = 3;

/** A pivot that elimination has cut to this share of its diagonal entry is rounding: nothing resists that motion. */
const LEAST_PIVOT_SHARE = 1e-12;

const diagonal = new Float64Array(6);

/** What a fluid does to one body, linearised about its present velocity. All in world axes, about the centre of mass. */
export class Load {
  /** Newtons, then newton metres. */
  readonly force = new Float64Array(6);
  /** A symmetric 6 × 6 matrix, row by row: how much `force` falls for each unit of linear and of angular velocity. */
  readonly slope = new Float64Array(36);

  clear(): this {
    for (let i = 0; i < 6; i++) this.force[i] = 0;
    for (let i = 0; i < 36; i++) this.slope[i] = 0;
    return this;
  }

  copy({ force, slope }: Load): this {
    for (let i = 0; i < 6; i++) this.force[i] = force[i];
    for (let i = 0; i < 36; i++) this.slope[i] = slope[i];
    return this;
  }

  /** `first` is 0 for a force, and `ANGULAR` for a torque. */
  push({ x, y, z }: Vec3, first = 0): void {
    this.force[first] += x;
    this.force[first + 1] += y;
    this.force[first + 2] += z;
  }

  /** The linear part of `slope`, or the angular. */
  getBlock(first: number, out: SymmetricMatrix): SymmetricMatrix {
    const { slope } = this;
    const at = 7 * first;
    return out.set(slope[at], slope[at + 7], slope[at + 14], slope[at + 1], slope[at + 2], slope[at + 8]);
  }

  addBlock(first: number, { xx, yy, zz, xy, xz, yz }: SymmetricMatrix): void {
    const { slope } = this;
    const at = 7 * first;
    slope[at] += xx;
    slope[at + 7] += yy;
    slope[at + 14] += zz;
    slope[at + 6] = slope[at + 1] += xy;
    slope[at + 12] = slope[at + 2] += xz;
    slope[at + 13] = slope[at + 8] += yz;
  }

  /**
   * Gaussian elimination of the first `count` velocities from slope · velocity = force. The later rows and columns are left
   * with the Schur complement: the load on a body that gives way freely along those first ones.
   */
  eliminate(count: number): this {
    const { force, slope } = this;
    for (let k = 0; k < count; k++) diagonal[k] = slope[7 * k];
    for (let k = 0; k < count; k++) {
      if (!(slope[7 * k] > LEAST_PIVOT_SHARE * diagonal[k])) slope[7 * k] = Infinity;
      for (let i = k + 1; i < 6; i++) {
        const factor = slope[6 * i + k] / slope[7 * k];
        force[i] -= factor * force[k];
        for (let j = k + 1; j < 6; j++) slope[6 * i + j] -= factor * slope[6 * k + j];
      }
    }
    return this;
  }

  /** Returns the velocity for which slope · velocity = force. The load is used up. */
  solve(): Float64Array {
    const { force, slope } = this.eliminate(6);
    for (let i = 5; i >= 0; i--) {
      for (let j = i + 1; j < 6; j++) force[i] -= slope[6 * i + j] * force[j];
      force[i] /= slope[7 * i];
    }
    return force;
  }
}
