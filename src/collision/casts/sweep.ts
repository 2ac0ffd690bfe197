import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';

/** A time within the step. It is passed in an object because V8 would box a bare number at every call. */
export interface Moment {
  readonly fraction: number;
}

const partTurn = new Vec3();
const partRotation = new Quat();

/** The motion of a shape over one step: its body's centre of mass moves steadily, and the body turns steadily about it. */
export class Sweep {
  /** The centre of mass at the start, in the world. */
  readonly center = new Vec3();
  /** How far the centre of mass moves over the step. */
  readonly motion = new Vec3();
  /** The body's rotation at the start. */
  readonly rotation = new Quat();
  /** The axis of the turn over the step, in the world, times its angle in radians. */
  readonly turn = new Vec3();
  /** The shape's pose relative to the centre of mass, in the body's axes. */
  readonly local = new Pose();

  copy(a: Sweep): this {
    this.center.copy(a.center);
    this.motion.copy(a.motion);
    this.rotation.copy(a.rotation);
    this.turn.copy(a.turn);
    this.local.copy(a.local);
    return this;
  }

  get isTurning(): boolean {
    const { x, y, z } = this.turn;
    return x !== 0 || y !== 0 || z !== 0;
  }

  /** Writes to `out` the shape's pose in the world, at a moment of the step. */
  getPoseAt({ fraction }: Moment, out: Pose): Pose {
    const { center, motion } = this;
    out.position.set(center.x + motion.x * fraction, center.y + motion.y * fraction, center.z + motion.z * fraction);
    out.rotation.copy(this.rotation);
    if (this.isTurning) turnBy(partTurn.scale(this.turn, fraction), out.rotation);
    return this.placeShape(out);
  }

  getStart(out: Pose): Pose {
    out.position.copy(this.center);
    out.rotation.copy(this.rotation);
    return this.placeShape(out);
  }

  /** Goes from the pose of the centre of mass to that of the shape. Often they are the same. */
  private placeShape(out: Pose): Pose {
    const { position, rotation } = this.local;
    if (position.x !== 0 || position.y !== 0 || position.z !== 0) {
      out.position.add(out.position, partTurn.rotate(out.rotation, position));
    }
    if (rotation.x !== 0 || rotation.y !== 0 || rotation.z !== 0) out.rotation.multiply(out.rotation, rotation);
    return out;
  }
}

/**
 * Sweeps of turning pairs spent a quarter of their time in `sin` and `cos`. So a turn of up to a radian, as nearly all are,
 * sums their series here, with no division or square root. The error is below 10⁻¹².
 */
function turnBy(turn: Vec3, rotation: Quat): void {
  const { x, y, z } = turn;
  // The square of half the angle.
  const q = (x * x + y * y + z * z) / 4;
  if (q > 1 / 4) partRotation.setRotationVector(turn);
  else {
    const s = 1 / 2 + q * (-1 / 12 + q * (1 / 240 + q * (-1 / 10080 + q * (1 / 725760 + q * (-1 / 79833600)))));
    partRotation.x = x * s;
    partRotation.y = y * s;
    partRotation.z = z * s;
    partRotation.w = 1 + q * (-1 / 2 + q * (1 / 24 + q * (-1 / 720 + q * (1 / 40320 + q * (-1 / 3628800)))));
  }
  rotation.multiply(partRotation, rotation);
}
