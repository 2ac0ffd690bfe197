import { atan2, cos, sin } from './trigonometry';
import type { Vec3 } from './vec3';

/** A rotation as a unit quaternion. Methods write to `this`, as those of `Vec3` do. */
export class Quat {
  declare x: number;
  declare y: number;
  declare z: number;
  declare w: number;

  constructor(x = 0, y = 0, z = 0, w = 1) {
    this.x = x;
    this.y = y;
    this.z = z;
    this.w = w;
  }

  set(x: number, y: number, z: number, w: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    this.w = w;
    return this;
  }

  copy(a: Quat): this {
    return this.set(a.x, a.y, a.z, a.w);
  }

  /** Reads four numbers from `array`, starting at `index`. */
  load(array: Float64Array, index: number): this {
    return this.set(array[index], array[index + 1], array[index + 2], array[index + 3]);
  }

  /** Writes four numbers to `array`, starting at `index`. */
  store(array: Float64Array, index: number): void {
    array[index] = this.x;
    array[index + 1] = this.y;
    array[index + 2] = this.z;
    array[index + 3] = this.w;
  }

  identity(): this {
    return this.set(0, 0, 0, 1);
  }

  /** Whether this unit quaternion turns nothing. */
  isIdentity(): boolean {
    return this.x === 0 && this.y === 0 && this.z === 0;
  }

  conjugate(a: Quat): this {
    return this.set(-a.x, -a.y, -a.z, a.w);
  }

  /** a · b: the turn `b`, then the turn `a`. */
  multiply(a: Quat, b: Quat): this {
    return this.set(
      a.w * b.x + a.x * b.w + (a.y * b.z - a.z * b.y),
      a.w * b.y + a.y * b.w + (a.z * b.x - a.x * b.z),
      a.w * b.z + a.z * b.w + (a.x * b.y - a.y * b.x),
      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    );
  }

  /** a⁻¹ · b: the rotation `b` as seen from the frame `a`. */
  relative(a: Quat, b: Quat): this {
    return this.set(
      a.w * b.x - a.x * b.w - (a.y * b.z - a.z * b.y),
      a.w * b.y - a.y * b.w - (a.z * b.x - a.x * b.z),
      a.w * b.z - a.z * b.w - (a.x * b.y - a.y * b.x),
      a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w,
    );
  }

  normalize(a: Quat): this {
    const factor = 1 / Math.sqrt(a.dot(a));
    return this.set(a.x * factor, a.y * factor, a.z * factor, a.w * factor);
  }

  /** Blends from `a` to `b` the short way round. The path is the exact arc; the pace along it is slightly uneven. */
  nlerp(a: Quat, b: Quat, t: number): this {
    const s = 1 - t;
    const u = a.dot(b) < 0 ? -t : t;
    return this.set(a.x * s + b.x * u, a.y * s + b.y * u, a.z * s + b.z * u, a.w * s + b.w * u).normalize(this);
  }

  /** A right-handed turn of `angle` radians about the unit vector `axis`. */
  setAxisAngle(axis: Vec3, angle: number): this {
    const s = sin(angle / 2);
    return this.set(axis.x * s, axis.y * s, axis.z * s, cos(angle / 2));
  }

  /** The turn about `vector` by its length in radians. */
  setRotationVector(vector: Vec3): this {
    const angle = vector.length();
    const s = angle > 0 ? sin(angle / 2) / angle : 0;
    return this.set(vector.x * s, vector.y * s, vector.z * s, cos(angle / 2));
  }

  /** The rotation that takes X, Y and Z to these unit vectors. It is found from its largest part (Shepperd, 1978). */
  setAxes(x: Vec3, y: Vec3, z: Vec3): this {
    const trace = x.x + y.y + z.z;
    const most = Math.max(trace, x.x, y.y, z.z);
    if (most === trace) this.set(y.z - z.y, z.x - x.z, x.y - y.x, 1 + trace);
    else if (most === x.x) this.set(1 + 2 * most - trace, y.x + x.y, z.x + x.z, y.z - z.y);
    else if (most === y.y) this.set(y.x + x.y, 1 + 2 * most - trace, z.y + y.z, z.x - x.z);
    else this.set(z.x + x.z, z.y + y.z, 1 + 2 * most - trace, x.y - y.x);
    return this.normalize(this);
  }

  /** Writes axis · angle to `out`, with the angle between 0 and π. */
  getRotationVector(out: Vec3): Vec3 {
    const s = out.set(this.x, this.y, this.z).length();
    if (s === 0) return out;
    const angle = 2 * atan2(s, Math.abs(this.w));
    return out.scale(out, (this.w < 0 ? -angle : angle) / s);
  }

  dot(b: Quat): number {
    return this.x * b.x + this.y * b.y + this.z * b.z + this.w * b.w;
  }
}
