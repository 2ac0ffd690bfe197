/**
 * Shares a weight among the points that bear it, so that their forces add up to it and leave no torque.
 *
 * Of all the ways to do that, it takes the most even: as under a rigid plate on equal springs, the shares vary linearly
 * across the footprint. A point that would have to pull is left out, and the rest are shared again.
 */

import { Vec3 } from '../../math/vec3';
import { SLOP } from '../tolerances';

/** This share of the footprint's spread is assumed in every direction, so that points in a line have an answer too. */
const PADDING_SHARE = 1e-9;

const first = new Vec3();
const second = new Vec3();
const offset = new Vec3();

export class Footprint {
  /** For each point, its share of the weight. */
  readonly shares: number[] = [];
  private readonly coordinates: number[] = [];
  /** Where each point lies across the line of the weight. */
  private readonly xs: number[] = [];
  private readonly ys: number[] = [];

  clear(): void {
    this.shares.length = this.coordinates.length = 0;
  }

  add({ x, y, z }: Vec3): void {
    this.coordinates.push(x, y, z);
    this.shares.push(1);
  }

  getPoint(index: number, out: Vec3): Vec3 {
    const { coordinates } = this;
    return out.set(coordinates[3 * index], coordinates[3 * index + 1], coordinates[3 * index + 2]);
  }

  /** Sets the shares for a weight that acts down through `center`. Returns false if it lies outside the footprint. */
  balance(center: Vec3, up: Vec3): boolean {
    const { shares, xs, ys } = this;
    second.cross(up, first.perpendicular(up));
    for (let i = 0; i < shares.length; i++) {
      xs[i] = this.getPoint(i, offset).sub(offset, center).dot(first);
      ys[i] = offset.dot(second);
    }
    let pulling = 1;
    while (pulling > 0) pulling = this.fitPlane();
    let total = 0;
    let x = 0;
    let y = 0;
    for (let i = 0; i < shares.length; i++) {
      total += shares[i];
      x += shares[i] * xs[i];
      y += shares[i] * ys[i];
    }
    return total > 0 && Math.abs(x) + Math.abs(y) < SLOP;
  }

  /** Shares the weight among the points that have a share. Returns how many would have to pull, and takes theirs away. */
  private fitPlane(): number {
    const { shares, xs, ys } = this;
    let count = 0;
    let x = 0;
    let y = 0;
    for (let i = 0; i < shares.length; i++) {
      if (shares[i] === 0) continue;
      count++;
      x += (xs[i] - x) / count;
      y += (ys[i] - y) / count;
    }
    // The second moments about the mean point.
    let xx = 0;
    let yy = 0;
    let xy = 0;
    for (let i = 0; i < shares.length; i++) {
      if (shares[i] === 0) continue;
      xx += (xs[i] - x) * (xs[i] - x);
      yy += (ys[i] - y) * (ys[i] - y);
      xy += (xs[i] - x) * (ys[i] - y);
    }
    const padding = PADDING_SHARE * (xx + yy + SLOP * SLOP);
    xx += padding;
    yy += padding;
    const slopeX = (xy * y - yy * x) / (xx * yy - xy * xy);
    const slopeY = (xy * x - xx * y) / (xx * yy - xy * xy);
    let pulling = 0;
    for (let i = 0; i < shares.length; i++) {
      if (shares[i] === 0) continue;
      const share = 1 / count + slopeX * (xs[i] - x) + slopeY * (ys[i] - y);
      shares[i] = Math.max(share, 0);
      if (shares[i] === 0) pulling++;
    }
    return pulling;
  }
}
