/** The entry to the narrowphase: picks the routine for a pair of shapes, and brings its answer into world space. */

import { Pose } from '../../math/pose';
import type { PlaneShape } from '../shapes/plane';
import { type ConvexShape, isSurface, type Shape, ShapeKind } from '../shapes/shape';
import { collideConvex } from './convex-pair';
import { isDomeFor, steadyOnDome } from './dome';
import type { ContactPatches } from './manifold';
import { findPairRoutine, needsSwap } from './pairs';
import { Patch } from './patch';
import { writeManifold } from './reduction';

const relative = new Pose();
const patch = new Patch();

/** Finds where two shapes touch, or come within `out.margin` of it. */
export function collide(shapeA: Shape, poseA: Pose, shapeB: ConvexShape, poseB: Pose, out: ContactPatches): void {
  const kindA = shapeA.kind;
  const kindB = shapeB.kind;
  if (isSurface(shapeA)) {
    shapeA.collide(poseA, shapeB, poseB, out);
    return;
  }
  patch.count = 0;
  patch.isOnFaceOfA = patch.isUneven = false;
  patch.margin = out.margin;
  patch.cache = out.cache;

  const isSwapped = needsSwap(kindA, kindB);
  const space = isSwapped ? poseB : poseA;
  relative.relative(space, isSwapped ? poseA : poseB);
  if (kindA === ShapeKind.Plane) (shapeA as PlaneShape).collide(shapeB, relative, patch);
  else if (isSwapped) collideOrdered(shapeB, kindB, shapeA as ConvexShape, kindA);
  else collideOrdered(shapeA as ConvexShape, kindA, shapeB, kindB);

  out.cache = patch.cache;
  if (patch.count === 0) {
    out.count = 0;
    out.gap = Math.max(0, patch.distance);
    return;
  }
  if (isSwapped) patch.flip();
  writeManifold(patch, space, out.manifolds[0]);
  out.count = 1;
  out.gap = 0;
}

function collideOrdered(a: ConvexShape, kindA: ShapeKind, b: ConvexShape, kindB: ShapeKind): void {
  if (!findPairRoutine(kindA, kindB)(a, b, relative, patch)) collideConvex(a, b, relative, patch);
  if (patch.count === 0 || patch.count > 2 || (isPolytope(kindA) && isPolytope(kindB))) return;
  if (kindB !== ShapeKind.Sphere && isDomeFor(a, b)) steadyOnDome(a, b, true, relative, patch);
  else if (kindA !== ShapeKind.Sphere && isDomeFor(b, a)) steadyOnDome(a, b, false, relative, patch);
}

const isPolytope = (kind: ShapeKind): boolean => kind === ShapeKind.Box || kind === ShapeKind.Hull;
