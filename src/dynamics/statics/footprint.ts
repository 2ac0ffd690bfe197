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
    const { shares } = this;
    second.cross(up, first.perpendicular(up));
    const xs = shares.map((_, i) => this.getPoint(i, offset).sub(offset, center).dot(first));
    const ys = shares.map((_, i) => this.getPoint(i, offset).sub(offset, center).dot(second));
    let bearing = shares.map((_, i) => i);
    while (bearing.length > 0) {
      const mean = (read: (i: number) => number) => bearing.reduce((sum, i) => sum + read(i), 0) / bearing.length;
      const x = mean((i) => xs[i]);
      const y = mean((i) => ys[i]);
      let xx = mean((i) => (xs[i] - x) * (xs[i] - x));
      let yy = mean((i) => (ys[i] - y) * (ys[i] - y));
      const xy = mean((i) => (xs[i] - x) * (ys[i] - y));
      const padding = PADDING_SHARE * (xx + yy) + PADDING_SHARE * SLOP * SLOP;
      xx += padding;
      yy += padding;
      const determinant = xx * yy - xy * xy;
      const slopeX = (xy * y - yy * x) / determinant;
      const slopeY = (xy * x - xx * y) / determinant;
      shares.fill(0);
      for (const i of bearing) shares[i] = (1 + slopeX * (xs[i] - x) + slopeY * (ys[i] - y)) / bearing.length;
      const pushing = bearing.filter((i) => shares[i] >= 0);
      if (pushing.length === bearing.length) {
        const miss = (offsets: number[]) => Math.abs(mean((i) => shares[i] * offsets[i]) * bearing.length);
        return miss(xs) + miss(ys) < SLOP;
      }
      bearing = pushing;
    }
    shares.fill(0);
    return false;
  }
}
