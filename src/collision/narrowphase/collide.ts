/** The entry to the narrowphase: picks the routine for a pair of shapes, and brings its answer into world space. */

import { Pose } from '../../math/pose';
import type { BoxShape } from '../shapes/box';
import type { CapsuleShape } from '../shapes/capsule';
import type { HullShape } from '../shapes/convex-hull';
import { type ConvexShape, type Shape, ShapeKind } from '../shapes/shape';
import type { SphereShape } from '../shapes/sphere';
import type { TriangleSurface } from '../shapes/surface/triangle-surface';
import { collideBoxes } from './box-pair';
import { collideByLastFace, collideConvex } from './convex-pair';
import { isDomeFor, steadyOnDome } from './dome';
import { Ground } from './ground';
import { removeInternalEdges } from './internal-edges';
import type { ContactPatches } from './manifold';
import { Patch } from './patch';
import { collidePlane } from './plane-pair';
import { writeManifold } from './reduction';
import { collideBoxAndCapsule, collideBoxAndSphere, collideCapsules, collideRoundAndSphere } from './round-pair';

/** The cache of a pair with a surface that touched last time. One that did not looks further, to learn a gap worth having. */
const TOUCHING = 1;

const ground = new Ground();
const relative = new Pose();
const patch = new Patch();

/** Finds where two shapes touch, or come within `out.margin` of it. */
export function collide(shapeA: Shape, poseA: Pose, shapeB: ConvexShape, poseB: Pose, out: ContactPatches): void {
  const kindA = shapeA.kind;
  const kindB = shapeB.kind;
  if (kindA === ShapeKind.Mesh || kindA === ShapeKind.Heightfield) {
    collideSurface(shapeA as TriangleSurface, poseA, shapeB, poseB, out);
    return;
  }
  patch.count = 0;
  patch.isOnFaceOfA = patch.isUneven = false;
  patch.margin = out.margin;
  patch.cache = out.cache;

  // The closed forms take a sphere or a capsule second.
  const isSwapped = kindA <= ShapeKind.Capsule && kindA < kindB;
  const space = isSwapped ? poseB : poseA;
  relative.relative(space, isSwapped ? poseA : poseB);
  if (kindA === ShapeKind.Plane) collidePlane(shapeB, relative, patch);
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

function collideSurface(
  surface: TriangleSurface,
  pose: Pose,
  rider: ConvexShape,
  riderPose: Pose,
  out: ContactPatches,
) {
  const { clearances } = out;
  ground.rider = rider;
  ground.count = 0;
  ground.margin = out.margin;
  ground.gap = out.cache === TOUCHING ? out.margin : out.margin + rider.innerRadius / 2;
  if (clearances !== null && clearances.range > ground.gap) ground.gap = clearances.range;
  ground.clearances = clearances;
  surface.gather(surface, pose, riderPose, out.memo, ground);
  ground.ownCount = ground.count;
  removeInternalEdges(ground).write(riderPose, out);
  ground.clearances = null;
  out.gap = out.count > 0 ? 0 : Math.max(0, ground.gap);
  out.cache = out.count > 0 ? TOUCHING : 0;
}

function collideOrdered(a: ConvexShape, kindA: ShapeKind, b: ConvexShape, kindB: ShapeKind): void {
  if (!collideQuickly(a, kindA, b, kindB)) collideConvex(a, b, relative, patch);
  if (patch.count === 0 || patch.count > 2 || (isPolytope(kindA) && isPolytope(kindB))) return;
  if (kindB !== ShapeKind.Sphere && isDomeFor(a, b)) steadyOnDome(a, b, true, relative, patch);
  else if (kindA !== ShapeKind.Sphere && isDomeFor(b, a)) steadyOnDome(a, b, false, relative, patch);
}

/** Returns false if the pair, or this pose of it, needs the general routine. */
function collideQuickly(a: ConvexShape, kindA: ShapeKind, b: ConvexShape, kindB: ShapeKind): boolean {
  if (kindA === ShapeKind.Box) {
    if (kindB === ShapeKind.Box) return collideBoxes(a as BoxShape, b as BoxShape, relative, patch);
    if (kindB === ShapeKind.Sphere) return collideBoxAndSphere(a as BoxShape, b as SphereShape, relative, patch);
    if (kindB === ShapeKind.Capsule) return collideBoxAndCapsule(a as BoxShape, b as CapsuleShape, relative, patch);
  } else if (kindA <= ShapeKind.Capsule) {
    if (kindB === ShapeKind.Sphere) return collideRoundAndSphere(a as CapsuleShape, b as SphereShape, relative, patch);
    return collideCapsules(a as CapsuleShape, b as CapsuleShape, relative, patch);
  }
  if (isPolytope(kindA) && isPolytope(kindB)) {
    const hull = (kindA === ShapeKind.Hull ? a : b) as HullShape;
    return hull.collide(a, b, relative, patch);
  }
  return collideByLastFace(a, b, relative, patch);
}

const isPolytope = (kind: ShapeKind): boolean => kind === ShapeKind.Box || kind === ShapeKind.Hull;
