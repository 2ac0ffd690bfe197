/**
 * A body that impacts reach, and how they are handed to the solver.
 *
 * An impact changes a velocity by Δv a time t into the step, but the solver will move the body at its new velocity for
 * the whole step. So the body starts the step shifted by −Δv·t, and from t on it is just where it should be.
 */

import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { LANES, NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import type { Simulation } from '../simulation';
import { BodyBundle } from '../solver/body-bundle';
import { FIRST_MOTION, MotionRecord, ResponseRecord } from '../solver/solver-memory';
import { laneAddress, writeLaneVector } from './lanes';

const vector = new Vec3();
const angular = new Vec3();
const other = new Vec3();
const turned = new Quat();
const rotation = new Quat();
const axes = new Quat();

export class ImpactBody {
  /** Whatever stands still shares the slot and the motion of the world. */
  slot = 0;
  motion = 0;
  isDynamic = false;
  /** Known once its links are listed. */
  isJointed = false;
  /** Once its links are listed: from gravity and forces, less what the links bear. */
  readonly acceleration = new Vec3();
  /** Seconds into the step of its last impact, if it has had one. */
  time = -Infinity;
  /** Its range in the list of links, or -1 until they are listed. */
  firstLink = -1;
  endLink = -1;
  /** The last round in which it was struck, in which it was struck or had to wait, and the last cluster that it was in. */
  struckRound = 0;
  busyRound = 0;
  /** The last round in which its dead contacts were looked at. */
  scannedRound = 0;
  cluster = 0;

  constructor(readonly index: number) {}

  load({ solver }: Simulation, motion: number, isDynamic: boolean): this {
    this.motion = motion;
    this.isDynamic = isDynamic;
    this.slot = motion < FIRST_MOTION ? NONE : solver.bodies.i32[motion - FIRST_MOTION];
    this.isJointed = false;
    if (!this.isDynamic) this.acceleration.set(0, 0, 0);
    this.firstLink = this.endLink = -1;
    this.struckRound = this.busyRound = this.scannedRound = this.cluster = 0;
    return this;
  }

  /**
   * Takes the force of the body's supports, as it was in the last step, out of its acceleration. That force may have been
   * stopping the body, and be gone now. A steady support only takes a part away, which leaves the acceleration within the
   * ball that has the free acceleration as its diameter, so it is held to that.
   */
  bear({ solver: { responses } }: Simulation, force: Vec3): void {
    const half = responses.vector(this.motion, ResponseRecord.acceleration, this.acceleration);
    half.scale(half, 0.5);
    vector.multiply(force, responses.vector(this.motion, ResponseRecord.inverseMass, vector)).add(vector, half);
    const excess = vector.lengthSquared() / half.lengthSquared();
    if (excess > 0 && excess < Infinity) half.addScaled(half, vector, 1 / Math.sqrt(Math.max(1, excess)));
  }

  /** After the last impact: brings the rest of the solver's copy into line with its motion. */
  store({ solver, bodies }: Simulation): void {
    const { motion } = this;
    const { motions } = solver;
    turned.setRotationVector(motions.vector(motion, MotionRecord.turn, vector));
    motions.vector(motion, MotionRecord.angular, angular);
    // Turned under the same angular velocity, a jointed body would have another energy, unless it is in its start frame.
    const at = laneAddress(motion - FIRST_MOTION, BodyBundle.size);
    const isInStartFrame = solver.bodyBundles.f32[at + LANES * BodyBundle.isSlenderLink] > 0;
    if (bodies.float(this.slot, BodyRecord.jointCount) > 0 && !isInStartFrame) {
      bodies.vector(this.slot, BodyRecord.momentRoots, other);
      bodies.rotation(this.slot, BodyRecord.rotation, rotation);
      rotation.multiply(rotation, bodies.rotation(this.slot, BodyRecord.principalAxes, axes));
      const before = vector.unrotate(rotation, angular).multiply(vector, other).length();
      const after = vector.unrotate(rotation.multiply(turned, rotation), angular).multiply(vector, other).length();
      if (after > 0) angular.scale(angular, before / after);
    }

    motions.setVector(motion, MotionRecord.angular, angular);
    solver.responses.setRotation(motion, ResponseRecord.rotation, turned);
    // Or the integrator would take the impact for a reaction, and repeat it.
    writeLaneVector(
      solver.bodyBundles.f32,
      at,
      BodyBundle.freeLinear,
      motions.vector(motion, MotionRecord.linear, vector),
    );
    writeLaneVector(solver.bodyBundles.f32, at, BodyBundle.freeAngular, angular);
  }
}
