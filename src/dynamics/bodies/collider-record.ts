import { defineRecord, double, doubles, float, floats, int, link, quaternion, vector } from '../../memory/record';
import type { Table } from '../../memory/table';

export enum ColliderFlag {
  /** The collider's own switch. It is in play only if its body is enabled too. */
  Enabled = 1 << 0,
  Trigger = 1 << 1,
  Queryable = 1 << 2,
  Modifiable = 1 << 3,
  HasSurfaceVelocity = 1 << 4,
  /** Some ignored pair names this collider. */
  IsIgnoring = 1 << 5,
  /** It lies unturned at its body's centre of mass, and so shares the body's stored pose. */
  AtCenter = 1 << 6,
  /** Its shape is so thin that sinking could take its centroid through a surface. */
  Thin = 1 << 7,
  /** `isSolid: false`. */
  Hollow = 1 << 8,
}

export const ColliderRecord = defineRecord('collider', {
  body: link,
  id: int,
  flags: int,
  layer: int,

  // A rounded box that holds the shape, from which the bounds are refitted. Derived by `fitCollider`.
  /** From the centre of mass, in the body's axes. */
  boxCenter: vector,
  boxRotation: quaternion,
  boxHalfExtents: vector,
  rounding: float,
  /** Metres of room that the fat bounds leave on every side. Never 0. */
  slack: float,
  /** Metres from the body's centre of mass to the furthest point of the shape's core. */
  coreReach: float,
  next: link,
  /** Metres that the pair may drift before a touching contact is found afresh, with this collider as A and as B. */
  reuseDistances: floats(2),
  /** Of two moving colliders, the one with the lower rank is B. */
  rank: int,
  /** Metres. The radius on which the shape rolls; 0 for one with flat sides. */
  rollingRadius: float,
  /** Metres. The radius of a ball that fits inside the shape; 0 for one that is not convex. */
  innerRadius: float,

  /** The shape's pose in the body's space. */
  localPosition: doubles(3),
  localRotation: doubles(4),

  staticFriction: double,
  dynamicFriction: double,
  bounciness: double,
  rollingResistance: double,
  /** In the collider's own axes. */
  surfaceVelocity: doubles(3),
  frictionCombine: int,
  bounceCombine: int,

  includeLayers: int,
  excludeLayers: int,
  layerPriority: int,

  firstOverlap: link,
  perch: link,
  awakePlace: link,
  changedPlace: link,
  triggerPlace: link,
});

const KIND_FLAGS = ColliderFlag.Enabled | ColliderFlag.Trigger | ColliderFlag.Hollow;

/** Whether a collider is switched on, and is neither a trigger nor a hollow. */
export const isSolid = (colliders: Table, collider: number): boolean =>
  (colliders.int(collider, ColliderRecord.flags) & KIND_FLAGS) === ColliderFlag.Enabled;

/**
 * Whether a collider is switched on and is a *hollow*: it has `isSolid: false` and is no trigger. Only water and wind meet
 * it. Its proxy is in the triggers' tree, where it makes no pairs.
 */
export const isHollow = (colliders: Table, collider: number): boolean =>
  (colliders.int(collider, ColliderRecord.flags) & KIND_FLAGS) === (ColliderFlag.Enabled | ColliderFlag.Hollow);
