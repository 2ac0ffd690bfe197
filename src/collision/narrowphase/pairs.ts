/** Which routine finds the contact of each pair of convex shapes. */

import type { Pose } from '../../math/pose';
import { type ColliderKind, type ConvexKind, type ConvexShape, ShapeKind } from '../shapes/shape';
import { collideBoxes } from './box-pair';
import { collideByLastFace } from './convex-pair';
import type { Patch } from './patch';
import { collideBoxAndSphere, collideRoundAndSphere } from './round-pair';

/** Fills `patch`, in A's space. Returns false if this pose of the pair needs the general routine, `collideConvex`. */
export type PairRoutine<A = ConvexShape, B = ConvexShape> = (a: A, b: B, bInA: Pose, patch: Patch) => boolean;

type Bringer = Required<ConvexShape>;

const broughtByA: PairRoutine<Bringer> = (a, b, bInA, patch) => a.collide(a, b, bInA, patch);
const broughtByB: PairRoutine<ConvexShape, Bringer> = (a, b, bInA, patch) => b.collide(a, b, bInA, patch);

/** The special routines, by the kind of A and then of B. Any other pair has the general one. */
const ROUTINES: Record<ConvexKind, { [B in ConvexKind]?: PairRoutine<never, never> }> = {
  [ShapeKind.Sphere]: { [ShapeKind.Sphere]: collideRoundAndSphere },
  [ShapeKind.Capsule]: { [ShapeKind.Sphere]: collideRoundAndSphere, [ShapeKind.Capsule]: broughtByB },
  [ShapeKind.Box]: {
    [ShapeKind.Sphere]: collideBoxAndSphere,
    [ShapeKind.Capsule]: broughtByB,
    [ShapeKind.Box]: collideBoxes,
    [ShapeKind.Hull]: broughtByB,
  },
  [ShapeKind.Hull]: { [ShapeKind.Box]: broughtByA, [ShapeKind.Hull]: broughtByA },
  [ShapeKind.Cylinder]: {},
  [ShapeKind.Cone]: {},
  [ShapeKind.TaperedCapsule]: {},
  [ShapeKind.TaperedCylinder]: {},
};

/** Of two colliders, the one of lower rank is made B: it is the rounder, and there its roundness costs nothing. */
export const RANKS: Record<ColliderKind, number> = {
  [ShapeKind.Sphere]: 0,
  [ShapeKind.Capsule]: 1,
  [ShapeKind.TaperedCapsule]: 2,
  [ShapeKind.Cylinder]: 2,
  [ShapeKind.TaperedCylinder]: 3,
  [ShapeKind.Cone]: 3,
  [ShapeKind.Box]: 4,
  [ShapeKind.Hull]: 4,
  [ShapeKind.Mesh]: 5,
  [ShapeKind.Heightfield]: 5,
  [ShapeKind.Plane]: 5,
};

const ROW = Math.max(...Object.keys(RANKS).map(Number)) + 1;

/** The same with no gaps, which V8 reads faster. */
const TABLE = Array.from({ length: ROW * ROW }, (_, i) => {
  const row = ROUTINES[Math.floor(i / ROW) as ConvexKind];
  return (row?.[(i % ROW) as ConvexKind] ?? collideByLastFace) as PairRoutine;
});

export const findPairRoutine = (kindA: ShapeKind, kindB: ShapeKind): PairRoutine => TABLE[ROW * kindA + kindB];

/** Whether A and B must change places: the table has a sphere second, or else a capsule. */
export const needsSwap = (kindA: ShapeKind, kindB: ShapeKind): boolean =>
  kindA !== kindB && kindB !== ShapeKind.Sphere && (kindA === ShapeKind.Sphere || kindA === ShapeKind.Capsule);
