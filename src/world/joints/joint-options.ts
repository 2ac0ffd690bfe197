import type { RotationLike, VectorLike } from '../../input/vectors';
import type { Body } from '../bodies/body';
import type { UserData } from '../entity';
import type { IdOption } from '../ids';
import type { GearJointOptions, PathJointOptions, PulleyJointOptions } from './row-joint-options';

/** How firm a spring is: by `stiffness` and `damping`, or else by `frequency` and `dampingRatio`. */
export interface SpringFirmness {
  /** N·m/rad for an angle, and N/m for a length. Default 0. */
  readonly stiffness: number;
  /** N·m·s/rad for an angle, and N·s/m for a length. Default 0. */
  readonly damping: number;
  /** Hz: how fast it would swing with no damping, whatever the masses that it moves. Default: none. */
  readonly frequency?: number;
  /** With `frequency`: 0 swings for ever, and 1 is the least that does not overshoot. Default 0. */
  readonly dampingRatio?: number;
}

/** The range that a joint keeps to, in radians or metres. */
export interface JointLimits {
  /** Default -Infinity. */
  readonly min: number;
  /** Default Infinity. */
  readonly max: number;
  /** Makes the limits soft: beyond them, this pushes back. Default, and with `null`: they are hard. */
  readonly spring?: Partial<SpringFirmness> | null;
  /** From 0 to 1: the share of its speed with which the joint comes back from a hard limit. Default 0. */
  readonly bounciness?: number;
}

/** A pull toward a target. */
export interface JointSpring<Target = number, Speed = number> extends SpringFirmness {
  /** Where it rests, in radians or metres. Default 0. */
  readonly target: Target;
  /** rad/s or m/s: the speed that damping pulls toward. Default 0. */
  readonly targetSpeed?: Speed;
  /** Newtons, for a length: the most that stiffness and damping give together. Default Infinity. */
  readonly maxForce?: number;
  /** N·m: the same for an angle. Default Infinity. */
  readonly maxTorque?: number;
}

/** Radians, up to π: the half-angle of a round cone, or of an oval one for a swing about the joint's Y and about its Z. */
export type SwingLimit = number | readonly [y: number, z: number];

/** Turns a joint at a steady speed. With a speed of 0 it is a brake. */
export interface AngularMotor {
  /** rad/s. Default 0. */
  readonly speed: number;
  /** N·m. Default Infinity. */
  readonly maxTorque: number;
}

/** Slides a joint at a steady speed. With a speed of 0 it is a brake. */
export interface LinearMotor {
  /** m/s. Default 0. */
  readonly speed: number;
  /** Newtons. Default Infinity. */
  readonly maxForce: number;
}

/** What acts on one way in which a joint can move. In `set`, each merges with what is there, and `null` removes it. */
export interface JointAxisOptions<Motor> {
  /** Default: none. */
  limits?: Partial<JointLimits> | null;
  /** Default: none. */
  spring?: Partial<JointSpring> | null;
  /** Default: none. */
  motor?: Partial<Motor> | null;
  /** N·m for an angle, and newtons for a length: what it takes to move the joint. Default 0. */
  friction?: number;
}

/** One of a configurable joint's six axes: locked, free, or free but for its limits, spring, motor and friction. */
export type JointMotion<Motor> = 'locked' | 'free' | JointAxisOptions<Motor>;

/** What every kind of joint takes. */
export interface CommonJointOptions extends IdOption {
  /** The body that is held. Angles, travel and forces are all this body's. */
  body: Body;
  /** What it is held to. Default: the world. */
  connectedBody?: Body | null;
  /** Where the joint is, in `body`'s space. Default: its origin. */
  anchor?: VectorLike;
  /** The same in `connectedBody`'s space, or in the world. Default, and with `null`: where `anchor` is now. */
  connectedAnchor?: VectorLike | null;
  /** In `body`'s space: what a hinge turns about, a slider slides along, and a ball joint twists about. Default +X. */
  axis?: VectorLike;
  /** `body`'s rotation, in `connectedBody`'s space, at which every angle is 0. Default, and with `null`: as they stand. */
  restRotation?: RotationLike | null;
  /** Newtons. It breaks when its mean force over a step is more. Default Infinity. */
  breakForce?: number;
  /** N·m. It breaks when its mean torque over a step is more. Default Infinity. */
  breakTorque?: number;
  /** Whether the two bodies still collide with each other. Default false. */
  enableCollision?: boolean;
  /** Default true. */
  enabled?: boolean;
  /** Yours to use. */
  userData?: UserData;
}

/** Turns about `axis`. Its limits may lie anywhere on the circle, and may span many turns. */
export interface HingeJointOptions extends CommonJointOptions, JointAxisOptions<AngularMotor> {
  type: 'hinge';
}

/** Holds the bodies as they are. */
export interface FixedJointOptions extends CommonJointOptions {
  type: 'fixed';
}

/** Turns every way about the anchor. */
export interface BallJointOptions extends CommonJointOptions {
  type: 'ball';
  /** The joint's Y, as for a configurable joint. It sets how an oval `swingLimit` lies. */
  secondaryAxis?: VectorLike;
  /** How far `axis` may lean from its rest rotation. Default: no limit. */
  swingLimit?: SwingLimit | null;
  /** Radians, within ±π, about `axis`. Default: none. */
  twistLimits?: Partial<JointLimits> | null;
  /** N·m: the torque that it takes to twist the joint, or to swing it about either of its other axes. Default 0. */
  friction?: number;
  /** Pulls toward `target`, a rotation of `body` from its rest rotation. That and `targetSpeed` are in its own axes at rest. */
  spring?: Partial<JointSpring<RotationLike, VectorLike>> | null;
}

/** Slides along `axis`, and does not turn. */
export interface SliderJointOptions extends CommonJointOptions, JointAxisOptions<LinearMotor> {
  type: 'slider';
}

/** Keeps the anchors apart. With neither distance given it is a rod of the present length; with `maxDistance`, a rope. */
export interface DistanceJointOptions extends CommonJointOptions {
  type: 'distance';
  /** Metres. Default 0 if `maxDistance` is given. */
  minDistance?: number;
  /** Metres. Default Infinity if `minDistance` is given. */
  maxDistance?: number;
  /**
   * A winch, which changes the distance within those two. With one, they default to 0 and Infinity, and the anchors stay
   * 4 mm apart if `maxDistance` allows. Default: none.
   */
  motor?: Partial<LinearMotor> | null;
}

/** A coil spring between the anchors, which pushes as well as pulls. */
export interface SpringJointOptions extends CommonJointOptions {
  type: 'spring';
  /** N/m. Default 100. */
  stiffness?: number;
  /** N·s/m. Default 0. */
  damping?: number;
  /** Hz, in place of `stiffness` and `damping`. Default: none. */
  frequency?: number;
  /** With `frequency`. Default 0. */
  dampingRatio?: number;
  /** Metres. Default: the present length. */
  restLength?: number;
}

/** Any other joint. X is `axis` and Y is `secondaryAxis`; they stay with `connectedBody` as `body` moves. */
export interface ConfigurableJointOptions extends CommonJointOptions {
  type: 'configurable';
  /** In `body`'s space. Only its part across `axis` counts, so it may not lie along it. Default +Y, or −X if `axis` is +Y. */
  secondaryAxis?: VectorLike;
  /** Travel along X. Default 'locked'. */
  linearX?: JointMotion<LinearMotor> | null;
  /** Travel along Y. Default 'locked'. */
  linearY?: JointMotion<LinearMotor> | null;
  /** Travel along Z. Default 'locked'. */
  linearZ?: JointMotion<LinearMotor> | null;
  /** The twist about `body`'s own `axis`, through any number of turns. Default 'locked'. */
  angularX?: JointMotion<AngularMotor> | null;
  /** The swing of `axis` about Y, within ±π. Default 'locked'. */
  angularY?: JointMotion<AngularMotor> | null;
  /** The swing of `axis` about Z, within ±π. Default 'locked'. */
  angularZ?: JointMotion<AngularMotor> | null;
  /** A cone round X that bounds `angularY` and `angularZ` together. Default: none. */
  swingLimit?: SwingLimit | null;
}

/** What `world.createJoint` takes. */
export type JointOptions =
  | HingeJointOptions
  | FixedJointOptions
  | BallJointOptions
  | SliderJointOptions
  | DistanceJointOptions
  | SpringJointOptions
  | ConfigurableJointOptions
  | GearJointOptions
  | PulleyJointOptions
  | PathJointOptions;

/** The kinds of joint. */
export type JointType = JointOptions['type'];

type Changeable<Options> = Options extends unknown
  ? Partial<Omit<Options, 'type' | 'body' | 'connectedBody' | 'joint' | 'connectedJoint'>>
  : never;

/** What `joint.set` takes: the options of the joint's own kind, but for its type and its bodies. */
export type JointChanges = Changeable<JointOptions>;
