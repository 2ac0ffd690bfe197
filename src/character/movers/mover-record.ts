import { defineRecord, double, doubles, float, floats, int, ints, link, quaternion } from '../../memory/record';

export enum MoverKind {
  Controller,
  Rigidbody,
  Floating,
}

export enum MoverFlag {
  Grounded = 1 << 0,
  /** The last move went up, so ground that is merely near does not count. */
  Rising = 1 << 1,
  /** It has been moved, or its move has been planned, since the last step. */
  Moved = 1 << 2,
  /** That move ended a flight, and so already covers the time of the coming step. */
  Landed = 1 << 3,
  HasFilter = 1 << 4,
  /** Its body has joints, and `startPosition` and `startRotation` are set. */
  Joined = 1 << 8,
  /** It has come to where it is by moving, so `burdenVelocity` and `stride` add up to its velocity. */
  HasMomentum = 1 << 9,
  /** Its state named a ground that was not there. See state-ground.ts. */
  SeeksGround = 1 << 10,
  /** It was made with a chosen id, and with no ground. That may be made later, and the order must not matter. */
  Unsettled = 1 << 11,
}

/** The rows of stance.ts: one for the floor, two for the friction of the feet, and those for walls. */
export enum StanceRow {
  Floor,
  Grip,
  Walls = 3,
}

/** The most bodies that a controller pushes at once. Others wait their turn. */
export const MAX_SHOVES = 4;

export const STANCE_ROWS = StanceRow.Walls + 3;

/** Vectors are in world axes. Everything from `position` to `sag` is what `getState` copies. */
export const MoverRecord = defineRecord('mover', {
  /** Of the feet. */
  position: doubles(3),
  /** The rotation of the walking frame: it takes Y to the character's up. */
  frame: doubles(4),
  yaw: double,
  height: double,
  /** What the last move achieved, apart from the ground's own motion. */
  velocity: doubles(3),
  /** Seconds for which the last call to `move` still stands. */
  moveTime: double,
  /** The velocity that other bodies have given it. */
  push: doubles(3),
  groundNormal: doubles(3),
  groundPoint: doubles(3),
  crushNormal: doubles(3),
  // Of the dynamic movers only.
  /** The velocity that `move` asked for. */
  wanted: doubles(3),
  /** The level velocity that it has steered to so far. */
  steered: doubles(3),
  /** The direction in which a body held it back in the last step, or zero. */
  resistance: doubles(3),
  /** Metres by which a floating body is above the place that it glides toward. */
  sag: double,

  /** The body's centre and velocity as they were last written or read, so that others' changes can be told. */
  knownCenter: doubles(3),
  knownVelocity: doubles(3),
  /** Of one that the solver moves: how far its ground was expected to carry it in this step. */
  expectedCarry: doubles(3),

  radius: double,
  skinWidth: double,
  stepOffset: double,
  snapDistance: double,
  slopeLimit: double,
  /** The cosine of `slopeLimit`. */
  walkable: double,
  pushForce: double,
  maxPushSpeed: double,
  maxAcceleration: double,
  floatHeight: double,
  maxSlideIterations: int,
  strategy: int,
  layerMask: int,

  /** The mass that its ground feels, the velocity of that, and the warm starts of its rows. See burden.ts. */
  burdenMass: float,
  burdenVelocity: floats(3),
  burden: floats(3),
  /** The part of that mass's velocity that its ground has not given it. */
  stride: floats(3),
  /** Metres by which its legs are bent under the load. */
  legGive: float,
  /** Newtons that it carried when its ground was last woken. */
  borneLoad: float,
  /** The id of the dynamic collider that bore it in the last step, or 0. */
  bearerId: int,
  /** The warm starts of the rows of stance.ts. */
  stance: floats(STANCE_ROWS),
  /** How many of those rows push on its ground too, in the step that is running: 0, the floor's, or the feet's as well. */
  sharedRows: int,

  // What a controller's last moves push. See pushing.ts.
  shoveCount: int,
  /** Of the colliders. */
  shovedIds: ints(MAX_SHOVES),
  /** From each body's centre of mass to where it is pushed, and the velocity asked of it, relative to the ground. */
  shoveArms: floats(3 * MAX_SHOVES),
  shoveVelocities: floats(3 * MAX_SHOVES),
  shoveForces: floats(MAX_SHOVES),

  // Of one that has joints. See joined.ts.
  /** Where the last step left it. */
  startPosition: doubles(3),
  startRotation: quaternion,
  /** The velocity of its own walk in the last step. */
  walking: floats(3),
  /** m/s² at which its feet overcame its push in the last step. */
  regained: float,
  /** rad/s at which it turned in the last step, and the newtons that it takes to swing what it wears round in this one. */
  turnRate: float,
  turnForce: float,
  /** The velocity by which the solver took a controller off its way. */
  drift: floats(3),
  /** The recoil of a take-off, as a velocity of the character's mass, while that is being solved. */
  recoil: floats(3),

  id: int,
  kind: int,
  flags: int,
  collisionFlags: int,
  bodyId: int,
  colliderId: int,
  groundId: int,
  crusherId: int,
  body: link,
  collider: link,
  /** Colliders. */
  ground: link,
  crusher: link,
});

/** What drawing needs, in the mover's own slot: each value before the last step, and after it. */
export const MoverViewRecord = defineRecord('moverView', {
  previousPosition: doubles(3),
  position: doubles(3),
  /** Metres along up by which the drawn position trails the jerks of steps. */
  previousLag: double,
  lag: double,
  /** The jerks of the step that is running. */
  jerk: double,
  previousRotation: quaternion,
  rotation: quaternion,
});
