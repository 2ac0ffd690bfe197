/** What two materials make when they meet. */

import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { ColliderFlag, ColliderRecord } from '../bodies/collider-record';
import type { Simulation } from '../simulation';
import { ManifoldRecord } from './contact-record';

/** In rising priority: of two modes, the later one is used. */
enum Combine {
  Average,
  Minimum,
  Multiply,
  Maximum,
}

const velocityA = new Vec3();
const velocityB = new Vec3();

/** Combines one property of two colliders' materials, by the modes in `modeField`. */
export function combine({ colliders }: Simulation, a: number, b: number, field: number, modeField: number): number {
  const valueA = colliders.double(a, field);
  const valueB = colliders.double(b, field);
  switch (Math.max(colliders.int(a, modeField), colliders.int(b, modeField))) {
    case Combine.Average:
      return (valueA + valueB) / 2;
    case Combine.Minimum:
      return Math.min(valueA, valueB);
    case Combine.Multiply:
      return valueA * valueB;
    default:
      return Math.max(valueA, valueB);
  }
}

export const isBouncy = (simulation: Simulation, a: number, b: number): boolean =>
  combine(simulation, a, b, ColliderRecord.bounciness, ColliderRecord.bounceCombine) > 0;

/** Sets a manifold's friction, bounciness and rolling resistance from its colliders. */
export function mixMaterials(simulation: Simulation, manifold: number, a: number, b: number): void {
  const { manifolds, colliders } = simulation;
  manifolds.setFloat(
    manifold,
    ManifoldRecord.staticFriction,
    combine(simulation, a, b, ColliderRecord.staticFriction, ColliderRecord.frictionCombine),
  );
  manifolds.setFloat(
    manifold,
    ManifoldRecord.dynamicFriction,
    combine(simulation, a, b, ColliderRecord.dynamicFriction, ColliderRecord.frictionCombine),
  );
  manifolds.setFloat(
    manifold,
    ManifoldRecord.bounciness,
    combine(simulation, a, b, ColliderRecord.bounciness, ColliderRecord.bounceCombine),
  );

  // Either surface can be the soft one, and the smaller of two round shapes is the one that rolls.
  const resistance = Math.max(
    colliders.double(a, ColliderRecord.rollingResistance),
    colliders.double(b, ColliderRecord.rollingResistance),
  );
  const radiusA = colliders.float(a, ColliderRecord.rollingRadius);
  const radiusB = colliders.float(b, ColliderRecord.rollingRadius);
  const radius = radiusA > 0 && radiusB > 0 ? Math.min(radiusA, radiusB) : radiusA + radiusB;
  manifolds.setFloat(manifold, ManifoldRecord.rollingLever, resistance * radius);
  manifolds.setVector(manifold, ManifoldRecord.surfaceVelocity, velocityA.set(0, 0, 0));
}

/** Sets the velocity at which the two moving surfaces would carry B over A. */
export function mixSurfaceVelocities(
  simulation: Simulation,
  manifold: number,
  a: number,
  poseA: Pose,
  b: number,
  poseB: Pose,
) {
  const { colliders } = simulation;
  if (
    !(
      (colliders.int(a, ColliderRecord.flags) | colliders.int(b, ColliderRecord.flags)) &
      ColliderFlag.HasSurfaceVelocity
    )
  )
    return;
  velocityA.rotate(poseA.rotation, colliders.position(a, ColliderRecord.surfaceVelocity, velocityA));
  velocityB.rotate(poseB.rotation, colliders.position(b, ColliderRecord.surfaceVelocity, velocityB));
  simulation.manifolds.setVector(manifold, ManifoldRecord.surfaceVelocity, velocityA.sub(velocityA, velocityB));
}
