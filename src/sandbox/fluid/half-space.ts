import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';

/** The points p with normal · p ≤ offset, such as those under water. The normal is a unit vector. */
export class HalfSpace {
  readonly normal = new Vec3(0, 1, 0);
  declare offset: number;

  constructor() {
    this.offset = 0;
  }

  copy({ normal, offset }: HalfSpace): this {
    this.normal.copy(normal);
    this.offset = offset;
    return this;
  }

  /** Becomes all of space. */
  fill(): this {
    this.normal.set(0, 1, 0);
    this.offset = Infinity;
    return this;
  }

  /** Becomes the other side of its plane. */
  flip(): this {
    this.normal.negate(this.normal);
    this.offset = -this.offset;
    return this;
  }

  /** Becomes `other`, as seen from the space of `pose`. */
  toLocal(other: HalfSpace, pose: Pose): this {
    this.offset = other.offset - other.normal.dot(pose.position);
    this.normal.unrotate(pose.rotation, other.normal);
    return this;
  }

  /**
   * Writes to `out` the part of a convex polygon that lies in it, and returns the end of that (Sutherland–Hodgman).
   * A polygon is x, y, z for each corner, and `out` needs room for one more.
   */
  clip(corners: Float64Array, out: Float64Array): number {
    const { x, y, z } = this.normal;
    const { offset } = this;
    let end = 0;
    let from = corners.length - 3;
    let before = corners[from] * x + corners[from + 1] * y + corners[from + 2] * z - offset;
    for (let to = 0; to < corners.length; from = to, to += 3) {
      const height = corners[to] * x + corners[to + 1] * y + corners[to + 2] * z - offset;
      // Rounding can make a polygon that lies in the plane cross it more than twice.
      if (height <= 0 !== before <= 0 && end < out.length) {
        const share = before / (before - height);
        for (let i = 0; i < 3; i++) out[end++] = corners[from + i] + share * (corners[to + i] - corners[from + i]);
      }
      if (height <= 0 && end < out.length) for (let i = 0; i < 3; i++) out[end++] = corners[to + i];
      before = height;
    }
    return end;
  }
}
