/** What a gear, a pulley or a path keeps besides its `JointRecord`. Each shares that record's slot. */

import { defineRecord, double, doubles, float, floats, int, ints, links } from '../../memory/record';

export const GearRecord = defineRecord('gear', {
  id: int,
  /** Its two hinges or sliders. */
  joints: links(2),
  jointIds: ints(2),
  /** 1 while `phase` holds. A gear that has come apart meshes again wherever its joints then are. */
  isMeshed: int,
  /** The warm start. */
  force: float,
  ratio: double,
  /** The first coordinate less `ratio` times the second, as it should stay. */
  phase: double,
  /** Radians or metres, as last seen. They tell which turn an angle is in. */
  coordinates: doubles(2),
});

export const PulleyRecord = defineRecord('pulley', {
  id: int,
  /** Warm starts: of the stop at each pivot, and of the rope. */
  forces: floats(3),
  /** m/s at which the rope is let out in this step, and at which it may be in the next. */
  reelSpeed: float,
  allowedSpeed: float,
  /** Metres: the part of the changes to `length` that the rope has yet to follow. */
  unreeled: double,
  ratio: double,
  length: double,
  /** In the world. */
  pivot: doubles(3),
  connectedPivot: doubles(3),
});

/** The rows that a path may have, in the order in which they are solved. */
export enum PathRow {
  Friction,
  Motor,
  SoftLimit,
  Normal,
  Binormal,
  Roll,
  Yaw,
  Pitch,
  Min,
  Max,
}

export const PATH_ROW_COUNT = 10;

export enum PathFlag {
  Aligns = 1 << 0,
  HasLimits = 1 << 1,
  HasMotor = 1 << 2,
}

export const PathRecord = defineRecord('path', {
  id: int,
  flags: int,
  /** Warm starts, by `PathRow`. */
  forces: floats(PATH_ROW_COUNT),
  /** m/s at which it is striking a stop. The stop slows it first, and it rebounds a substep later. */
  impact: float,
  /** Where the body is on the rail. See rail.ts. */
  parameter: double,
  /** Where its anchor then was, in the rail's space. If it is somewhere else when a step begins, it was teleported. */
  seen: doubles(3),
  // Of its limits.
  min: double,
  max: double,
  bounciness: double,
  stiffness: double,
  damping: double,
  frequency: double,
  dampingRatio: double,
  // Of its motor.
  speed: double,
  maxForce: double,

  friction: double,
});
