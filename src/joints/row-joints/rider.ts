/**
 * Where a path joint's body is against its rail. The anchor p is nearest to the rail at r, where the rail's frame has the
 * tangent T, the normal n and the binormal b, and turns by Ω for each metre. With v the velocity of the anchor and ω the
 * spin of the body, each against the body that carries the rail, and e any of T, n and b:
 *
 *     the distance along the rail          s                 ṡ = T·v
 *     the gaps across it                   n·(p − r)         n·v,   and likewise for b
 *     the turn from the frame, about e     e·θ               e·ω − (e·Ω)·T·v
 *
 * The last term is what makes an aligned body pay for its spin in a bend with its speed, and get that back afterwards.
 */

import type { Rows } from '../../dynamics/rows/rows';
import { Quat } from '../../math/quat';
import { Vec3, ZERO } from '../../math/vec3';
import { MovingBody } from './moving-body';
import { type Rail, RailPoint } from './rail';
import { RailFrame, RailFrames } from './rail-frames';

/** What a path's `points`, `closed` and `up` come to. It never changes, so checkpoints share it. */
export class Track {
  readonly frames: RailFrames;
  /** The frame at the first point. */
  readonly start: Quat;

  constructor(
    /** As they were given. */
    readonly points: readonly Vec3[],
    readonly rail: Rail,
    readonly up: Vec3,
  ) {
    this.frames = new RailFrames(rail, new Vec3().normalize(up));
    this.start = this.frames.evaluate(rail.findDistance(new RailPoint(), 0), new RailFrame()).rotation;
  }
}

/** The coordinates above. The angles are about T, n and b. */
export enum Measure {
  Distance,
  Normal,
  Binormal,
  Roll,
  Yaw,
  Pitch,
}

const MEASURE_COUNT = 6;

/**
 * The share of the radius of the rail's tightest bend within which an anchor is on the rail. Further off, the nearest place
 * races or jumps as the anchor moves, and the speeds above no longer hold. So there the body is only drawn in and turned.
 */
const ON_RAIL_SHARE = 0.25;

const gap = new Vec3();
const velocity = new Vec3();
const angles = new Vec3();
const spin = new Vec3();
const direction = new Vec3();
const turn = new Quat();
const wanted = new Quat();

export class Rider {
  readonly carrier = new MovingBody();
  readonly body = new MovingBody();
  readonly localAnchor = new Vec3();
  /** The rail's frame in the body's own axes, when the body is aligned. */
  readonly heading = new Quat();
  /** Set its parameter to somewhere near. It and the frame are in the carrier's space. */
  readonly point = new RailPoint();
  readonly frame = new RailFrame();
  /** The anchor in the world, and in the carrier's space. */
  readonly anchor = new Vec3();
  readonly carried = new Vec3();
  /** By `Measure`. */
  readonly values = new Float64Array(MEASURE_COUNT);
  readonly speeds = new Float64Array(MEASURE_COUNT);
  isOnRail = true;
  private readonly axes = [this.point.tangent, this.frame.normal, this.frame.binormal];

  /** Brings the bodies to where the solver has them. */
  follow(rows: Rows, first: number): this {
    this.carrier.follow(rows, first);
    this.body.follow(rows, first);
    return this;
  }

  findAnchor(): Vec3 {
    return this.carrier.toLocal(this.body.toWorld(this.localAnchor, this.anchor), this.carried);
  }

  /** For the bodies as they are. The angles are left alone unless `aligns`. */
  measure({ rail, frames }: Track, aligns: boolean): void {
    const { carrier, body, point, frame, anchor, values, speeds, axes } = this;
    rail.measure(rail.slide(point, this.findAnchor()));
    frames.evaluate(point, frame);
    this.isOnRail = gap.sub(this.carried, point.position).length() * rail.mostCurvature < ON_RAIL_SHARE;
    if (!this.isOnRail) frame.turning.set(0, 0, 0);
    velocity.sub(body.getVelocityAt(anchor, velocity), carrier.getVelocityAt(anchor, direction));
    velocity.unrotate(carrier.rotation, velocity);
    for (let i = 0; i < 3; i++) {
      values[i] = axes[i].dot(gap);
      speeds[i] = axes[i].dot(velocity);
    }
    values[Measure.Distance] += point.distance;
    if (!aligns) return;
    turn.relative(carrier.rotation, body.rotation).multiply(turn, this.heading);
    turn.multiply(turn, wanted.conjugate(frame.rotation)).getRotationVector(angles);
    spin.sub(body.angular, carrier.angular).unrotate(carrier.rotation, spin);
    spin.addScaled(spin, frame.turning, -speeds[Measure.Distance]);
    for (let i = 0; i < 3; i++) {
      values[Measure.Roll + i] = axes[i].dot(angles);
      speeds[Measure.Roll + i] = axes[i].dot(spin);
    }
  }

  /** rad/s: of the rail's direction in the world, or of the arm to the anchor. */
  getTurnRate(): number {
    const bending = Math.abs(this.speeds[Measure.Distance]) * this.point.curvature.length();
    return Math.max(bending + this.carrier.angular.length(), this.body.getSwingRate(this.anchor));
  }

  /** Moves the bodies on at their velocities. */
  coast(seconds: number): void {
    this.carrier.coast(seconds);
    this.body.coast(seconds);
  }

  /** What a unit of force in a measure does to the body, in the world: a force at the anchor, and a torque. */
  getJacobian(measure: Measure, force: Vec3, torque: Vec3): void {
    const axis = this.axes[measure % 3];
    if (measure < Measure.Roll) force.copy(axis);
    else force.scale(this.point.tangent, -axis.dot(this.frame.turning));
    force.rotate(this.carrier.rotation, force);
    torque.rotate(this.carrier.rotation, measure < Measure.Roll ? ZERO : axis);
  }

  addTo(rows: Rows, row: number, measure: Measure): void {
    const { carrier, body, anchor } = this;
    this.getJacobian(measure, direction, spin);
    body.pushAt(rows, row, anchor, direction);
    carrier.pushAt(rows, row, anchor, direction.negate(direction));
    if (measure < Measure.Roll) return;
    rows.addBody(row, body.slot, ZERO, spin);
    rows.addBody(row, carrier.slot, ZERO, spin.negate(spin));
  }
}
