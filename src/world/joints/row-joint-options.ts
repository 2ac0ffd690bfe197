import type { VectorLike } from '../../input/vectors';
import type { Joint } from './joint';
import type { CommonJointOptions, JointLimits, LinearMotor } from './joint-options';

/** Ties two hinges or sliders together: a pair of gears, a rack and pinion, or a screw. It goes when either is removed. */
export interface GearJointOptions
  extends Pick<CommonJointOptions, 'id' | 'breakForce' | 'breakTorque' | 'enableCollision' | 'enabled' | 'userData'> {
  type: 'gear';
  /** A hinge or a slider. */
  joint: Joint;
  /** Another. */
  connectedJoint: Joint;
  /** `joint` moves this many times as far as `connectedJoint`, each in radians or metres. Any number but 0. Default 1. */
  ratio?: number;
}

/** A rope from `anchor` up to `pivot`, and from `connectedPivot` down to `connectedAnchor`. It pulls, and never pushes. */
export interface PulleyJointOptions extends Omit<CommonJointOptions, 'connectedAnchor' | 'axis' | 'restRotation'> {
  type: 'pulley';
  /** In `connectedBody`'s space. Default: its origin. With no such body it is in the world, and by default `connectedPivot`. */
  connectedAnchor?: VectorLike;
  /** In the world. */
  pivot: VectorLike;
  /** In the world. Default: `pivot`. */
  connectedPivot?: VectorLike;
  /** How many falls of rope hold `connectedBody`. Above 0. Default 1. */
  ratio?: number;
  /** Metres: the most that the first strand plus `ratio` times the second may be. Default, and with `null`: as it is now. */
  length?: number | null;
}

/** Holds `anchor` on a smooth rail. */
export interface PathJointOptions extends Omit<CommonJointOptions, 'connectedAnchor' | 'axis'> {
  type: 'path';
  /** What the rail passes through, in `connectedBody`'s space or in the world. At least two, or three if it is closed. */
  points: readonly VectorLike[];
  /** Whether it runs on from the last point to the first. Otherwise its ends stop the body. Default false. */
  closed?: boolean;
  /** Whether the body turns with the rail, as a cart does. Otherwise it turns freely, as a bead does. Default false. */
  align?: boolean;
  /** With `align`: a direction in `body`'s space, which is turned to point along the rail. Default: it stays as it stands. */
  axis?: VectorLike;
  /** With `align`: the body keeps level with this, wherever the rail is not steep. In the space of `points`. Default +Y. */
  up?: VectorLike;
  /** Metres along the rail from its first point. Default: none. */
  limits?: Partial<JointLimits> | null;
  /** Drives the body along the rail. Default: none. */
  motor?: Partial<LinearMotor> | null;
  /** Newtons: what it takes to move the body along the rail. Default 0. */
  friction?: number;
}
