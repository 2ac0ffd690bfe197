import { defineRecord, double, doubles, floats, int, link } from '../../memory/record';

import { commonFields } from '../handles';

export const VehicleRecord = defineRecord('vehicle', {
  ...commonFields,
  chassis: link,
  chassisId: int,
  firstWheel: link,
  layerMask: int,

  /** For these two, `AUTOMATIC` leaves it to the chassis's mass. */
  driveForce: double,
  brakeForce: double,
  maxSpeed: double,
  maxSteerAngle: double,
  rollingResistance: double,
  rollInfluence: double,

  throttle: double,
  steer: double,
  brake: double,
  handbrake: int,
});

/** The rows of a wheel on the ground. See drive.ts. */
export enum WheelRow {
  Spring,
  Stop,
  Forward,
  Side,
  Count,
}

export const WheelRecord = defineRecord('wheel', {
  /** With `index`, a name that does not depend on slots. */
  vehicleId: int,
  index: int,
  next: link,

  /** For these two, `AUTOMATIC` leaves it to where the wheel is. */
  steers: int,
  hasHandbrake: int,
  drives: int,
  /** The top of the suspension, in the chassis's space. */
  position: doubles(3),
  radius: double,
  suspensionLength: double,
  /** For these two, `AUTOMATIC` leaves it to the chassis's mass. */
  stiffness: double,
  damping: double,
  grip: double,

  // What the last step found.
  /** The collider under the wheel, or `NONE`. */
  ground: link,
  groundId: int,
  /** Metres from `position` to the hub. It is below 0 when the wheel is pressed past its stop. */
  length: double,
  point: doubles(3),
  normal: doubles(3),
  steerAngle: double,
  spinAngle: double,
  /** Radians a second. */
  spin: double,
  /** Newtons. */
  load: double,
  /** Metres a second. */
  slip: double,
  /** The warm starts of its rows. */
  forces: floats(WheelRow.Count),
});
