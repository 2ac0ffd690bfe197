import { BodyRecord } from '../../dynamics/bodies/body-record';
import type { Rows } from '../../dynamics/rows/rows';
import type { Simulation } from '../../dynamics/simulation';
import { SLOP } from '../../dynamics/tolerances';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';

const turn = new Quat();
const vector = new Vec3();

/** A body's pose and velocities in double precision, between steps or in the middle of one. */
export class MovingBody {
  slot = 0;
  readonly center = new Vec3();
  readonly rotation = new Quat();
  readonly linear = new Vec3();
  readonly angular = new Vec3();
  private readonly localCenter = new Vec3();

  /** As its record has it. */
  load({ bodies }: Simulation, slot: number): this {
    this.slot = slot;
    bodies.position(slot, BodyRecord.localCenter, this.localCenter);
    bodies.position(slot, BodyRecord.center, this.center);
    bodies.rotation(slot, BodyRecord.rotation, this.rotation);
    bodies.vector(slot, BodyRecord.linearVelocity, this.linear);
    bodies.vector(slot, BodyRecord.angularVelocity, this.angular);
    return this;
  }

  /** Brings a body that has just been loaded to where the solver has it. `first` is a block of rows that it is in. */
  follow(rows: Rows, first: number): this {
    rows.getCenter(first, this.slot, this.center);
    rows.getRotation(first, this.slot, this.rotation);
    rows.followVelocities(first, this.slot, this.linear, this.angular);
    return this;
  }

  /** Moves on at its velocities, just as the solver's integrator would. See halfTangent in gyroscopic.ts. */
  coast(seconds: number): void {
    this.center.addScaled(this.center, this.linear, seconds);
    const { x, y, z } = this.angular;
    const scale = seconds * (1 / 2 + (seconds * seconds * (x * x + y * y + z * z)) / 24);
    turn.set(x * scale, y * scale, z * scale, 1);
    this.rotation.multiply(turn, this.rotation).normalize(this.rotation);
  }

  /** `out` may be the point itself, here and below. */
  toWorld(point: Vec3, out: Vec3): Vec3 {
    return out.sub(point, this.localCenter).rotate(this.rotation, out).add(out, this.center);
  }

  toLocal(point: Vec3, out: Vec3): Vec3 {
    return out.sub(point, this.center).unrotate(this.rotation, out).add(out, this.localCenter);
  }

  /** Of a point in the world, were it fixed to the body. */
  getVelocityAt(point: Vec3, out: Vec3): Vec3 {
    return out.sub(point, this.center).cross(this.angular, out).add(out, this.linear);
  }

  /** rad/s at which the arm to a point in the world swings. */
  getSwingRate(point: Vec3): number {
    const arm = vector.sub(point, this.center).length();
    return vector.cross(this.angular, vector).length() / (arm + SLOP);
  }

  /** Adds to a row a push on the body, at a point in the world. */
  pushAt(rows: Rows, row: number, point: Vec3, direction: Vec3): void {
    rows.addPoint(row, this.slot, vector.sub(point, this.center), direction);
  }
}
