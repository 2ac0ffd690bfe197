/**
 * A vehicle's wheels, as rows of the solver. Each wheel on the ground has four, on the speed of the chassis over it:
 *
 * - Along the normal, a spring and damper that can only push, and a hard stop that ends the travel. Together they are the load.
 * - Forward, the drive, and no speed as far as the brake can manage.
 * - Sideways, no speed.
 *
 * The last two share one circle of friction, so a tyre that is spinning or locked holds less to the side.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ColliderFlag, ColliderRecord } from '../../dynamics/bodies/collider-record';
import { getColliderPose, getPointVelocity } from '../../dynamics/bodies/poses';
import { getSlip, setCone, setLoad, spare } from '../../dynamics/rows/row-extras';
import type { Rows } from '../../dynamics/rows/rows';
import type { Simulation } from '../../dynamics/simulation';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { clamp } from '../../math/scalar';
import { cos, sin } from '../../math/trigonometry';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Table } from '../../memory/table';
import { AUTOMATIC } from '../handles';
import { type Axles, nextWheel } from './steering';
import { VehicleRecord, WheelRecord, WheelRow } from './vehicle-record';

/** What the settings that follow from the mass stand for: rad/s of bounce, a damping ratio, and m/s². */
const DEFAULTS = { bounceRate: 2 * Math.PI * 1.5, dampingRatio: 0.5, drive: 5, brake: 10 };

/** The drive fades over this last share of `maxSpeed`. */
const FADE_SHARE = 0.1;

/** Ground with at least the default material's friction gives a tyre its full grip. */
const FULL_GRIP_FRICTION = 0.6;

/** Lighter ground moves as if it had this share of the chassis's mass. The whole load would shoot it away. */
const LEAST_GROUND_SHARE = 1 / 50;

const pose = new Pose();
const rotation = new Quat();
const up = new Vec3();
const vector = new Vec3();
const velocity = new Vec3();

export class Drive {
  // Of the wheel in hand, in the world.
  private readonly point = new Vec3();
  private readonly normal = new Vec3();
  private readonly forward = new Vec3();
  private readonly side = new Vec3();
  /** From each centre of mass to the contact, and from the chassis's to where the sideways force acts. */
  private readonly lever = new Vec3();
  private readonly groundLever = new Vec3();
  private readonly sideLever = new Vec3();
  /** A conveyor's. */
  private readonly surfaceVelocity = new Vec3();
  private chassis = NONE;
  private ground = NONE;

  constructor(
    private readonly simulation: Simulation,
    private readonly vehicles: Table,
    private readonly wheels: Table,
    private readonly axles: Axles,
  ) {}

  /** Adds a block for each wheel on the ground. The wheels' grounds, and `axles`, must be up to date. */
  addRows(rows: Rows, vehicle: number): void {
    const { simulation, vehicles, wheels } = this;
    this.chassis = vehicles.int(vehicle, VehicleRecord.chassis);
    up.rotate(simulation.bodies.rotation(this.chassis, BodyRecord.rotation, rotation), up.set(0, 1, 0));
    for (
      let wheel = vehicles.int(vehicle, VehicleRecord.firstWheel);
      wheel !== NONE;
      wheel = nextWheel(wheels, wheel)
    ) {
      if (wheels.int(wheel, WheelRecord.ground) === NONE) {
        unloadWheel(wheels, wheel);
        continue;
      }
      const first = rows.add(wheel, WheelRow.Count);
      for (let i = 0; i < WheelRow.Count; i++) rows.keepIn(first + i, wheels, wheel, WheelRecord.forces + i);
      this.place(vehicle, wheel);
      this.aim(rows, first + WheelRow.Spring, this.lever, this.normal);
      this.aim(rows, first + WheelRow.Stop, this.lever, this.normal);
      this.aim(rows, first + WheelRow.Forward, this.lever, this.forward);
      this.aim(rows, first + WheelRow.Side, this.sideLever, this.side);
      this.setSuspension(rows, first, wheel);
      this.setTyre(rows, first, vehicle, wheel);
    }
  }

  readRows(rows: Rows, first: number, wheel: number): void {
    const { wheels } = this;
    const along = getSlip(rows, first + WheelRow.Forward);
    wheels.setDouble(
      wheel,
      WheelRecord.load,
      rows.getForce(first + WheelRow.Spring) + rows.getForce(first + WheelRow.Stop),
    );
    wheels.setDouble(wheel, WheelRecord.slip, Math.abs(getSlip(rows, first + WheelRow.Side)));
    wheels.setDouble(wheel, WheelRecord.spin, along / wheels.double(wheel, WheelRecord.radius));
  }

  /** After the solve. A locked wheel skids where it would have rolled, and one in the air keeps its spin until it is braked. */
  turnWheels(vehicle: number, dt: number): void {
    const { vehicles, wheels } = this;
    const isBraking = vehicles.double(vehicle, VehicleRecord.brake) > 0;
    for (
      let wheel = vehicles.int(vehicle, VehicleRecord.firstWheel);
      wheel !== NONE;
      wheel = nextWheel(wheels, wheel)
    ) {
      const isGrounded = wheels.int(wheel, WheelRecord.ground) !== NONE;
      const isLocked = this.isLocked(vehicle, wheel);
      if (isLocked && isGrounded) {
        const across = wheels.double(wheel, WheelRecord.slip);
        const skid = wheels.double(wheel, WheelRecord.spin) * wheels.double(wheel, WheelRecord.radius);
        wheels.setDouble(wheel, WheelRecord.slip, Math.sqrt(across * across + skid * skid));
      }
      if (isLocked || (isBraking && !isGrounded)) wheels.setDouble(wheel, WheelRecord.spin, 0);
      const angle = wheels.double(wheel, WheelRecord.spinAngle) + wheels.double(wheel, WheelRecord.spin) * dt;
      wheels.setDouble(wheel, WheelRecord.spinAngle, angle - 2 * Math.PI * Math.floor(angle / (2 * Math.PI)));
    }
  }

  private place(vehicle: number, wheel: number): void {
    const { simulation, wheels, point, normal, forward, side, lever, surfaceVelocity } = this;
    const { bodies, colliders } = simulation;
    const collider = wheels.int(wheel, WheelRecord.ground);
    this.ground = simulation.bodyOf(collider);
    wheels.position(wheel, WheelRecord.point, point);
    lever.sub(point, bodies.position(this.chassis, BodyRecord.center, vector));
    this.groundLever.sub(point, bodies.position(this.ground, BodyRecord.center, vector));
    const lift = (1 - this.vehicles.double(vehicle, VehicleRecord.rollInfluence)) * lever.dot(up);
    this.sideLever.addScaled(lever, up, -lift);

    const angle = wheels.double(wheel, WheelRecord.steerAngle);
    if (angle === 0) side.set(1, 0, 0);
    else side.set(cos(angle), 0, -sin(angle));
    forward.cross(side.rotate(rotation, side), wheels.position(wheel, WheelRecord.normal, normal)).normalize(forward);
    side.cross(normal, forward);

    colliders.position(collider, ColliderRecord.surfaceVelocity, surfaceVelocity);
    if (colliders.hasBits(collider, ColliderRecord.flags, ColliderFlag.HasSurfaceVelocity)) {
      surfaceVelocity.rotate(getColliderPose(simulation, collider, pose).rotation, surfaceVelocity);
    }
  }

  /** Has a row push the chassis along `direction`, and the ground back. */
  private aim(rows: Rows, row: number, lever: Vec3, direction: Vec3): void {
    const { simulation, chassis, ground } = this;
    rows.addPoint(row, chassis, lever, direction);
    if (!simulation.isAwake(ground)) return;
    rows.addPoint(row, ground, this.groundLever, vector.negate(direction));
    const least = LEAST_GROUND_SHARE * simulation.bodies.double(chassis, BodyRecord.mass);
    const mass = simulation.bodies.double(ground, BodyRecord.mass);
    if (mass < least) spare(rows, row, ground, mass / least);
  }

  private setSuspension(rows: Rows, first: number, wheel: number): void {
    const { wheels } = this;
    const { bounceRate, dampingRatio } = DEFAULTS;
    const mass = this.simulation.bodies.double(this.chassis, BodyRecord.mass) / this.axles.count;
    let stiffness = wheels.double(wheel, WheelRecord.stiffness);
    let damping = wheels.double(wheel, WheelRecord.damping);
    if (stiffness === AUTOMATIC) stiffness = mass * bounceRate * bounceRate;
    if (damping === AUTOMATIC) damping = 2 * dampingRatio * Math.sqrt(stiffness * mass);
    const length = wheels.double(wheel, WheelRecord.length);
    rows.setSpring(first + WheelRow.Spring, stiffness, damping);
    rows.setError(first + WheelRow.Spring, Math.max(length, 0) - wheels.double(wheel, WheelRecord.suspensionLength));
    rows.setBounds(first + WheelRow.Spring, 0, Infinity);
    rows.setError(first + WheelRow.Stop, length);
    rows.setBounds(first + WheelRow.Stop, 0, Infinity);
  }

  private setTyre(rows: Rows, first: number, vehicle: number, wheel: number): void {
    const { vehicles, wheels, axles, surfaceVelocity } = this;
    const { bodies, colliders } = this.simulation;
    const forward = first + WheelRow.Forward;
    const mass = bodies.double(this.chassis, BodyRecord.mass);
    const throttle = vehicles.double(vehicle, VehicleRecord.throttle);
    let drive = 0;
    if (throttle !== 0 && wheels.int(wheel, WheelRecord.drives)) {
      const force = vehicles.double(vehicle, VehicleRecord.driveForce);
      const speed = Math.sign(throttle) * this.getGroundSpeed(velocity).dot(this.forward);
      const maxSpeed = vehicles.double(vehicle, VehicleRecord.maxSpeed);
      const fade = speed < maxSpeed ? clamp((1 - speed / maxSpeed) / FADE_SHARE, 0, 1) : 0;
      drive = (throttle * fade * (force === AUTOMATIC ? DEFAULTS.drive * mass : force)) / axles.driveCount;
    }
    const force = vehicles.double(vehicle, VehicleRecord.brakeForce);
    const pedal = vehicles.double(vehicle, VehicleRecord.brake) * (force === AUTOMATIC ? DEFAULTS.brake * mass : force);
    const brake = this.isLocked(vehicle, wheel) ? Infinity : pedal / axles.count;
    rows.setSpring(forward, 0, Infinity);
    rows.setSpeed(forward, surfaceVelocity.dot(this.forward));
    rows.setBounds(forward, drive - brake, drive + brake);
    setLoad(rows, forward, first + WheelRow.Spring, 2, vehicles.double(vehicle, VehicleRecord.rollingResistance));
    rows.setSpring(first + WheelRow.Side, 0, Infinity);
    rows.setSpeed(first + WheelRow.Side, surfaceVelocity.dot(this.side));

    const friction = colliders.double(wheels.int(wheel, WheelRecord.ground), ColliderRecord.dynamicFriction);
    setCone(rows, forward, 2, 0, wheels.double(wheel, WheelRecord.grip) * Math.min(friction / FULL_GRIP_FRICTION, 1));
  }

  /** The velocity of the chassis over the ground's surface, at the contact. */
  private getGroundSpeed(out: Vec3): Vec3 {
    getPointVelocity(this.simulation, this.chassis, this.point, out).sub(out, this.surfaceVelocity);
    return out.sub(out, getPointVelocity(this.simulation, this.ground, this.point, vector));
  }

  private isLocked(vehicle: number, wheel: number): boolean {
    return this.vehicles.int(vehicle, VehicleRecord.handbrake) !== 0 && this.axles.hasHandbrake(wheel);
  }
}

export function unloadWheel(wheels: Table, wheel: number): void {
  wheels.setDouble(wheel, WheelRecord.load, 0);
  wheels.setDouble(wheel, WheelRecord.slip, 0);
  for (let i = 0; i < WheelRow.Count; i++) wheels.setFloat(wheel, WheelRecord.forces + i, 0);
}
