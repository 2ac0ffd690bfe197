/**
 * The volume and the first and second moments of some solids, summed exactly.
 *
 * Sums of floats depend on their order, and taking a term out again leaves its rounding behind. These are fixed-point
 * integers, so a body's mass follows from its colliders alone, bit for bit, though each edit changes only a few terms.
 */

import type { ConvexShape } from '../../../collision/shapes/shape';
import type { Pose } from '../../../math/pose';
import { SymmetricMatrix } from '../../../math/symmetric-matrix';
import { Vec3 } from '../../../math/vec3';

/** 2¹²⁰ units make a metre, a m² or a m³: the least volume of a shape still keeps all its digits. */
const UNIT = 1.329227995784916e36;

const fix = (value: number) => BigInt(Math.round(value * UNIT));

/** The inertia of a unit mass at a point, in the order of a `SymmetricMatrix`. */
const pointInertia = ([x, y, z]: bigint[]) => [y * y + z * z, x * x + z * z, x * x + y * y, -x * y, -x * z, -y * z];

const center = new Vec3();
const turned = new SymmetricMatrix();

export class MassSums {
  private total = 0n;
  /** About the body's origin. */
  private readonly first = [0n, 0n, 0n];
  private readonly second = [0n, 0n, 0n, 0n, 0n, 0n];

  get volume(): number {
    return Number(this.total) / UNIT;
  }

  /** Puts a solid in, or with a `sign` of -1 takes it out. */
  add(solid: Pick<ConvexShape, 'volume' | 'centroid' | 'unitInertia'>, pose: Pose, sign: number): void {
    if (solid.volume === 0) return;
    const volume = BigInt(sign) * fix(solid.volume);
    const { x, y, z } = pose.toWorld(solid.centroid, center);
    const { xx, yy, zz, xy, xz, yz } = turned.rotate(pose.rotation, solid.unitInertia);
    const place = [x, y, z].map(fix);
    const own = [xx, yy, zz, xy, xz, yz];
    this.total += volume;
    for (const [i, each] of place.entries()) this.first[i] += volume * each;
    for (const [i, each] of pointInertia(place).entries()) this.second[i] += volume * (fix(own[i] * UNIT) + each);
  }

  /** Zero if there is no volume. */
  getCentroid(out: Vec3): Vec3 {
    const [x, y, z] = this.first.map((each) => Number(each / (this.total || 1n)) / UNIT);
    return out.set(x, y, z);
  }

  /** For each kilogram, about the centroid, by the parallel axis theorem. There must be some volume. */
  getUnitInertia(out: SymmetricMatrix): SymmetricMatrix {
    const { total, second } = this;
    const [xx, yy, zz, xy, xz, yz] = pointInertia(this.first).map(
      (shift, i) => Number((second[i] * total - shift) / (total * total)) / UNIT / UNIT,
    );
    return out.set(xx, yy, zz, xy, xz, yz);
  }
}
