/**
 * Every kind of joint is the same thing underneath: a frame on each of two bodies, and rules for how frame B may move
 * as seen from frame A. A is the connected body, and the joint's axis is the X axis of both frames.
 *
 * Six coordinates say where B is. Each may be *locked* at zero. One that is not may be given an *axis*, which adds
 * limits, a spring, a motor or friction. A hinge, for one, locks all but the twist.
 */

import { defineRecord, double, doubles, float, floats, int, link, quaternion, vector } from '../memory/record';

export enum JointKind {
  Hinge,
  Fixed,
  Ball,
  Slider,
  Distance,
  Spring,
  Configurable,
  // These lock nothing, and are solved as general rows. See row-joints/.
  Gear,
  Pulley,
  Path,
}

export enum Coordinate {
  // Metres from A's anchor to B's, along A's axes.
  X,
  Y,
  Z,
  // Radians. solver/swing-twist.ts defines them.
  Twist,
  SwingY,
  SwingZ,
  // These two are the lengths of (X, Y, Z) and of (SwingY, SwingZ). They can have an axis, but cannot be locked.
  Distance,
  Cone,
}

/** The solver has a row for each of the first six coordinates. Three are linear, and three angular. */
export const ROW_COUNT = 6;
export const LINEAR_ROWS = 3;

/** No kind of joint has more axes than this: one for each row, and a cone. */
export const MAX_AXES = ROW_COUNT + 1;

/** How much work the solver must do for a joint. */
export enum Form {
  /** Only the anchors matter: three rows, along the world's axes. */
  Point,
  /** The anchors are locked together and rotation matters: six rows, the linear ones along the world's axes. */
  Pinned,
  /** Six rows, the linear ones along A's axes. */
  Sliding,
}

export const FORM_COUNT = 3;

/** It shares its slot with the joint's `ConstraintRecord`. */
export const JointRecord = defineRecord('joint', {
  id: int,
  kind: int,
  form: int,
  axisCount: int,
  /** The axes are listed in the order of their coordinates. */
  firstAxis: link,
  /** 1 once it has been loaded past its breaking point, else 0. */
  isBroken: float,
  /** 1 if the twist counts whole turns, else 0. */
  countsTurns: float,
  /** Radians. The twist is read within half a turn of this. It follows the twist if turns are counted. */
  nearTwist: float,
  /** 1 if in the last step a motor or a spring was still at work, however slowly; else 0. */
  isBusy: float,
  /** 1 for a ball joint whose spring has a target spin or a cap, else 0. */
  hasBallExtras: float,
  /** 1 for each locked coordinate, else 0. */
  locks: floats(ROW_COUNT),
  /** Each in its own body's space. */
  anchorA: doubles(3),
  anchorB: doubles(3),
  frameA: quaternion,
  frameB: quaternion,
  /** Newtons, and N·m. Either may be Infinity. */
  breakForce: double,
  breakTorque: double,

  /** Warm starts, as forces along the rows. */
  lockForces: floats(ROW_COUNT),
  /** On B, in the world, as a mean over the last step. The torque is about B's anchor. */
  force: vector,
  torque: vector,

  // Kept only to be read back: the frames and the axes' targets are derived from them.
  axis: doubles(3),
  secondaryAxis: doubles(3),
  targetRotation: doubles(4),
  /** rad/s, in the same axes as `targetRotation`. */
  targetSpin: doubles(3),
});

export enum Part {
  Limits = 1 << 0,
  Spring = 1 << 1,
  Motor = 1 << 2,
  Friction = 1 << 3,
}

/** The impulses, and the forces, that an axis keeps: one for each of its laws. */
export enum Impulse {
  Spring,
  Friction,
  Motor,
  Limits,
}

export const IMPULSE_COUNT = 4;

/** The parts on one coordinate of a joint. Lengths and forces are angles and torques if the coordinate is an angle. */
export const AxisRecord = defineRecord('jointAxis', {
  jointId: int,
  next: link,
  /** A `Coordinate`. It is a float so that kernels can compare it. */
  coordinate: float,
  /** The parts in use. The others have settings with which they do nothing. */
  parts: int,
  /** Warm starts, as forces, in the order of `Impulse`. */
  forces: floats(IMPULSE_COUNT),
  /** How far `min` and `max` have been moved since the last step, and then the speed that each may have in the next. */
  limitMotion: floats(4),
  /** 1 if any setting from `frequency` on is in use, else 0. */
  hasExtras: float,
  /** What the axis moves, if it has a frequency. See assembly-masses.ts. */
  mass: float,
  min: double,
  max: double,
  stiffness: double,
  damping: double,
  target: double,
  speed: double,
  maxForce: double,
  friction: double,

  frequency: double,
  dampingRatio: double,
  targetSpeed: double,
  springCap: double,
  bounciness: double,
  limitStiffness: double,
  limitDamping: double,
  limitFrequency: double,
  limitDampingRatio: double,
  /** Of an oval cone, whose `max` is the swing about Y. Otherwise it is −1. */
  maxAboutZ: double,
});
