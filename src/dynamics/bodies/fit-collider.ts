/** Copies into a collider's record what the step needs to know of its shape, so that hot loops never ask the shape. */

import { RANKS } from '../../collision/narrowphase/pairs';
import { type ColliderKind, hasSegmentCore, isConvex, type Shape } from '../../collision/shapes/shape';
import { Pose } from '../../math/pose';
import { clamp } from '../../math/scalar';
import { Vec3 } from '../../math/vec3';
import type { Simulation } from '../simulation';
import { BodyRecord } from './body-record';
import { ColliderFlag, ColliderRecord } from './collider-record';
import { getPoseFromCenter, placePoint } from './poses';

/** Fat bounds leave this share of a shape's size as room to move, within these limits in metres. */
const SLACK = { share: 0.1, least: 0.005, most: 0.04 };

/**
 * The share of its size by which a shape may drift under a reused manifold. A manifold's normal turns with A and its
 * points with the core of B. That is exact for a flat A, and for the corners and rounded ends of B; a contact that
 * wanders over a curved surface must be found again much sooner.
 */
const REUSE_SHARE = { exact: 0.1, curved: 0.02, rolling: 0.002 };

/** Metres. A contact that has sunk by this much pushes back far harder than any load that the solver can hold. */
const THIN_RADIUS = 0.02;

const pose = new Pose();
const center = new Vec3();
const half = new Vec3();

/** Also extends the body's reach to take the collider in. */
export function fitCollider(simulation: Simulation, collider: number): void {
  const { colliders, bodies } = simulation;
  const { position, rotation } = getPoseFromCenter(simulation, collider, pose);
  const body = simulation.bodyOf(collider);
  // Only the first is fitted again at once whenever the centre of mass moves.
  const isAtCenter =
    collider === simulation.firstCollider(body) && position.lengthSquared() === 0 && rotation.isIdentity();
  colliders.setBits(collider, ColliderRecord.flags, ColliderFlag.AtCenter, isAtCenter);
  // Queries must find all of a floating character, so its bounds reach down to its feet.
  const shape = simulation.wholeShapeOf(collider, pose);
  colliders.setBits(
    collider,
    ColliderRecord.flags,
    ColliderFlag.Thin,
    isConvex(shape) && shape.innerRadius < THIN_RADIUS,
  );

  const rounding = isConvex(shape) ? shape.rounding : 0;
  const size = shape.bounds.getHalfExtents(half).length();
  half.set(half.x - rounding, half.y - rounding, half.z - rounding);
  colliders.setVector(collider, ColliderRecord.boxCenter, placePoint(pose, shape.bounds.getCenter(center), center));
  colliders.setRotation(collider, ColliderRecord.boxRotation, rotation);
  colliders.setVector(collider, ColliderRecord.boxHalfExtents, half);
  colliders.setFloat(collider, ColliderRecord.rounding, rounding);
  colliders.setFloat(collider, ColliderRecord.innerRadius, isConvex(shape) ? shape.innerRadius : 0);
  colliders.setFloat(collider, ColliderRecord.slack, clamp(SLACK.share * size, SLACK.least, SLACK.most));

  const coreReach = isConvex(shape)
    ? placePoint(pose, shape.centroid, center).length() + shape.coreRadius
    : center.length() + size;
  colliders.setFloat(collider, ColliderRecord.coreReach, coreReach);
  bodies.setFloat(body, BodyRecord.coreReach, Math.max(coreReach, bodies.float(body, BodyRecord.coreReach)));
  bodies.setFloat(body, BodyRecord.reach, Math.max(coreReach + rounding, bodies.float(body, BodyRecord.reach)));
  describeRoundness(simulation, collider, shape);
}

function describeRoundness({ colliders }: Simulation, collider: number, shape: Shape): void {
  let asA = Infinity;
  let asB = 0;
  if (isConvex(shape)) {
    if (shape.polytope) {
      asA = REUSE_SHARE.exact * shape.coreRadius;
      asB = REUSE_SHARE.exact * shape.innerRadius;
    } else if (hasSegmentCore(shape)) {
      asA = REUSE_SHARE.curved * shape.rounding;
      asB = REUSE_SHARE.exact * shape.rounding;
    } else asA = asB = REUSE_SHARE.rolling * shape.curveRadius;
  }
  colliders.setFloat(collider, ColliderRecord.reuseDistances, asA);
  colliders.setFloat(collider, ColliderRecord.reuseDistances + 1, asB);
  colliders.setInt(collider, ColliderRecord.rank, RANKS[shape.kind as ColliderKind]);
  // Every round shape is round about its Y axis.
  colliders.setFloat(collider, ColliderRecord.rollingRadius, isConvex(shape) ? shape.curveRadius : 0);
}
