import {
  defineRecord,
  double,
  doubles,
  float,
  floats,
  int,
  link,
  links,
  quaternion,
  symmetricMatrix,
  vector,
} from '../../memory/record';

export enum BodyType {
  Static,
  Kinematic,
  Dynamic,
}

/** Every mode but the first is swept in the same way. */
export enum Detection {
  Discrete,
  Continuous,
  ContinuousDynamic,
  Speculative,
}

export enum Interpolation {
  None,
  Interpolate,
  Extrapolate,
}

export enum BodyFlag {
  Enabled = 1 << 0,
  /** Only an enabled body that is not static can be awake. */
  Awake = 1 << 1,
  CanSleep = 1 << 2,
  ReportsKinematicContacts = 1 << 3,
  /** The user set the centre of mass, so the shapes do not. */
  HasOwnCenter = 1 << 4,
  /** Some ignored pair names this body. */
  IsIgnoring = 1 << 5,
  /**
   * A dynamic body that a system keeps out of scenery and out of its own kind, as a character controller's is. So it has
   * no contacts with those, and is not swept against them. To the solver it is a body like any other.
   */
  Steered = 1 << 6,
  /** It has more than one collider. */
  Compound = 1 << 7,
  /** Its colliders have yet to be fitted to its centre of mass. See reshape.ts. */
  Unfitted = 1 << 8,
}

/** Bits 0 to 2 of `locks` hold the position along X, Y and Z, and the three from this one hold the rotation. */
export const FIRST_ROTATION_LOCK = 3;

/** Slot 0 is the world itself: a static body at the origin. Fields that are read together share a cache line. */
export const BodyRecord = defineRecord('body', {
  /** The centre of mass, in the world. */
  center: doubles(3),
  /** Where the solver reads this body's motion, and where it writes it. */
  motion: links(2),
  rotation: quaternion,
  type: int,
  flags: int,
  /** Metres. The furthest that a point of any collider's core moved in the last step. Infinity after a fault. */
  travel: float,
  /** Seconds for which the body has been slow. */
  sleepTime: float,

  linearVelocity: vector,
  angularVelocity: vector,
  /** For the coming step, in the world. */
  force: vector,
  torque: vector,

  // Derived from the settings and the colliders by `updateMass`.
  /** Along each world axis; 0 where that axis is locked, and for a body that is not dynamic. */
  inverseMass: vector,
  /** 1 for each world axis that the body may turn about, else 0. */
  angularFreedom: vector,
  /** In the body's axes. */
  inverseInertia: symmetricMatrix,
  /** Turns the principal axes of inertia into the body's. */
  principalAxes: quaternion,
  /** The square root of each principal moment's share of their sum; all zero if the body feels no gyroscopic torque. */
  momentRoots: vector,

  linearDamping: double,
  angularDamping: double,
  maxLinearVelocity: double,
  maxAngularVelocity: double,

  // What the loops over awake bodies read, outside the kernels.
  /** Metres from the centre of mass to the furthest point. Never 0. */
  reach: float,
  /** The same without the rounding of spheres and capsules, which turns without moving the surface. */
  coreReach: float,
  maxDepenetrationVelocity: double,
  mass: double,
  gravityScale: double,
  /** 1 for a dynamic body, else 0. */
  isDynamic: float,
  /** How many constraints it has with other dynamic bodies. */
  partnerCount: float,
  /** How many joints the solver has on it. It is a float so that kernels can work with it. */
  jointCount: float,
  /** Newtons: the greatest `drive` of its joints. */
  drive: float,
  /** How many substeps it takes, or 0 for the world's number. */
  substeps: int,
  /** Its constraints are as stiff as this many substeps allow: no more than `substeps`, and 0 for the world's number. */
  stiffness: int,
  /** A bit for each colour that one of the body's constraints has. */
  colors: int,
  island: link,
  nextInIsland: link,
  previousInIsland: link,
  minSubsteps: int,
  /** Scratch for the searches that come before a solve. It is 0 between them. */
  mark: link,
  /** Newtons: its weight and the forces added to it, when last looked at. */
  formerForce: float,
  /** m/s²: the loads that it has lost since the last solve, over its mass. See statics/unloading.ts. */
  relief: float,
  detection: int,
  firstCollider: link,
  firstContact: link,
  firstConstraint: link,

  /** The centre of mass, in the body's space. */
  localCenter: doubles(3),
  /** The shift and the turn since sleep last looked at the body. See islands/trend.ts. */
  recentMove: floats(6),
  /** Metres: the length of its path since its watch began. See islands/staying.ts. */
  watchedPath: float,
  /** m/s. The speed that its jitter in its last watch accounts for. */
  jitterSpeed: float,

  /** How many of its joints lead to scenery or to the world. */
  anchorCount: float,
  /** What tyres, grabs and the like are expected to add to `force`. It is 0 between solves. See rows/row-loads.ts. */
  rowForce: floats(3),
  id: int,
  locks: int,
  interpolation: int,
  lastCollider: link,
  pendingInput: link,
  awakePlace: link,
  activePlace: link,
  /** If it is above 0, the mass follows from it. */
  density: double,
  /** The user's principal moments, or zeros. */
  ownInertia: doubles(3),
  /** For water; below 0 leaves it to the density. */
  buoyancy: double,

  /** Its mean linear and angular velocity over each of the two spans before `recentMove`, the later first. */
  pastVelocities: floats(12),
  /** The shift and the turn since its watch began. See islands/staying.ts. */
  watchedMove: floats(6),
  /** Metres: the furthest that it has strayed in the watch. */
  watchedExtent: float,
  watchedTime: float,
  /** 1 if it stayed in place for all of the last watch, and has since. */
  hasStayed: int,

  /** As a link: its flywheel's share of its spin. See mechanisms/steadying.ts. */
  flywheelShare: float,
  /** Its type if it is one of the bodies that are stepped alone, and else 0, which is `Static`. See isolation.ts. */
  isolatedType: link,
});

/** A body's pose before the last step, in the body's own slot. It serves rendering, and sweeps within a step. */
export const HistoryRecord = defineRecord('history', {
  center: doubles(3),
  /** Its place among the bodies that moved. */
  movedPlace: link,
  /** Its place among the bodies that were teleported since the last step. */
  teleportedPlace: link,
  rotation: quaternion,
});
