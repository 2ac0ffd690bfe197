import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import { edgeFields } from '../../memory/edges';
import { defineRecord, doubles, float, floats, int, ints, link, links, quaternion, vector } from '../../memory/record';

export enum ContactFlag {
  /** B is dynamic, so the solver acts on the contact. Otherwise it only makes events. */
  Solid = 1 << 0,
  /** The pair has entered and not yet exited. */
  Touching = 1 << 1,
  Modifiable = 1 << 2,
  /** It is found afresh on every step. */
  NeverReused = 1 << 3,
  /** The contact joins two islands into one. */
  JoinsIslands = 1 << 5,
}

/** The `tolerance` of a contact that must be looked at in the next step, even if both its bodies sleep. */
export const OUTDATED = -1;

/** Stands for the gap of a contact whose fat bounds no longer overlap. No real gap is as wide. */
export const PARTED = 1 << 30;

/** Where each of screen.kernel.ts's answers for a block begins. All are in metres. */
export enum Screened {
  /** Between the balls that hold the two colliders, or `PARTED`. */
  Gap = 0,
  /** How far B's centre will go in the step, as seen from A, and how far any point of its core may. */
  Flight = 32,
  Travel = 2 * Flight,
  /** The longest flight for which a meeting is foreseen. */
  Foresight = 3 * Flight,
  End = 4 * Flight,
}

/** Contacts are screened this many at a time, so that their records are still in the cache when their turn comes. */
export const SCREENED_BLOCK = Screened.Flight;

/**
 * Two colliders whose fat bounds overlap. It is an edge between their bodies. B is convex, and dynamic if either is;
 * the normal points from A to B.
 */
export const ContactRecord = defineRecord('contact', {
  // The poses at which the narrowphase last ran.
  rotationA: quaternion,
  rotationB: quaternion,
  /** From A's centre of mass to B's. */
  offset: doubles(3),
  /** Metres that B may move, as seen from A, before the narrowphase must run again. */
  tolerance: float,
  /** The `coreReach` of B's collider. */
  reach: float,
  ...edgeFields,
  colliders: links(2),
  colliderIds: ints(2),
  flags: int,
  /** What the narrowphase remembers. */
  cache: int,
  firstManifold: link,
  awakePlace: link,
  nearPlace: link,
  modifiablePlace: link,
});

export enum ManifoldFlag {
  /** Only while the solver's groups are dealt: a fine one has it. */
  Claimed = 1 << 0,
  /** It lies on an edge that neighbouring scenery hides. */
  InnerEdge = 1 << 1,
  /** A contact modifier, or a system, turned it off. */
  Disabled = 1 << 2,
  /** The solver passes over a manifold with any of these. */
  Skipped = InnerEdge | Disabled,
}

/** The parts of a manifold's `loads`. solver/preload.ts explains them. */
export enum Load {
  Preload,
  Eagerness,
  Last,
  /** The lesser of the last two steps' loads. */
  Lasting,
}

/** A manifold's load is steady once its preload has reached this share of it. */
export const STEADY_SHARE = 0.6;

/** The eagerness of a manifold that has been given its forces, and has yet to make them its preload. */
export const UNLEARNT = -1;

/** The parts of a manifold's `needs`. The first three are in substeps. */
export enum Need {
  /** For the load that it bears. */
  Load,
  /** For the weight and for the impact of a heavy body on a light one, whether or not they have been felt yet. */
  Weight,
  Impact,
  /** Which the light one is: 0 for A, and 1 for B. Or else `PARTING`. */
  Side,
}

/** Marks a loaded manifold whose bodies are flying apart. */
export const PARTING = 2;

/** Metres. The `level` of a point that is not in use: so far away that it never acts. */
export const UNUSED_LEVEL = 1e6;

/** The words of one point in `points`: its anchor, then its level. */
export const POINT_WORDS = 4;
export const LEVEL = 3;

/** One patch of a contact. Its geometry is in world axes, as they were when the narrowphase last ran. */
export const ManifoldRecord = defineRecord('manifold', {
  contact: link,
  next: link,
  color: int,
  pointCount: int,
  flags: int,
  awakePlace: link,
  /** Made from the colliders' ids and the place in the contact's list. See manifold-order.ts. */
  name: ints(3),
  /** The rounding of B's shape. */
  rounding: float,
  /** Metres that it may give, and the thickness of the thinner shape that can move. See stiffness/allowances.ts. */
  allowance: float,
  thickness: float,
  /** The share of the usual speed at which it may push out of an overlap while it is squeezed. */
  pushOutShare: float,
  /** See `Need`. */
  needs: floats(4),
  normal: vector,
  /**
   * A point's anchor leads from B's centre of mass to B's core, so that it may turn with B while a round surface rolls.
   * Its level is its separation less normal · anchor.
   */
  points: floats(POINT_WORDS * MAX_POINTS),
  /** Metres along the normal from B's centre of mass to the axis of its shape, if that has a round core. */
  axisHeight: float,
  features: ints(MAX_POINTS),

  // Warm starts, on B. They are forces, so that the step and the number of substeps may change.
  normalForces: floats(MAX_POINTS),
  frictionForce: vector,
  rollingTorque: vector,
  /** See `Load`. */
  loads: floats(4),

  staticFriction: float,
  dynamicFriction: float,
  bounciness: float,
  /** Metres: the rolling resistance times the radius. */
  rollingLever: float,
  /** The velocity at which friction would have B slide over A. */
  surfaceVelocity: vector,
  /** If it was foreseen: how far B's centre of mass goes until the two meet, and in how many seconds. Else zeros. */
  approach: vector,
  arrival: float,

  // The solver writes these too. It reads and writes fewer cache lines for having them here.
  /** Metres. The least separation of any point, as last measured or solved. */
  separation: float,
  /** N·m about the normal, on B. */
  twistTorque: float,
  /** Metres of overlap that its springs do not feel, and the stiffness of its last solve. See solver/preload.ts. */
  slack: float,
  stiffness: float,

  // What happened in the last step.
  /** Of B against A, before solving. */
  relativeVelocity: vector,
  normalImpulses: floats(MAX_POINTS),
  frictionImpulse: vector,
});
