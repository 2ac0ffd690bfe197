/** What water and wind meet of a body: its solid colliders, and its hollows, which are those with `isSolid: false`. */

import { type ConvexShape, isConvex } from '../../collision/shapes/shape';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { isHollow, isSolid } from '../../dynamics/bodies/collider-record';
import { getColliderPose } from '../../dynamics/bodies/poses';
import type { Part } from '../../dynamics/bodies/union/part';
import { getParts, type UnionKind } from '../../dynamics/bodies/union/union';
import type { Simulation } from '../../dynamics/simulation';
import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';

/** The shape of a collider that a fluid meets, or null. */
export function fluidShape({ colliders, shapes }: Simulation, collider: number): ConvexShape | null {
  const shape = shapes[collider];
  return (isSolid(colliders, collider) || isHollow(colliders, collider)) && isConvex(shape) ? shape : null;
}

const WITH_HOLLOWS: UnionKind = { shapeOf: fluidShape, unions: new WeakMap() };

/** A part for each collider that has a `fluidShape`, in their order. A body with one collider gets none. */
export function getFluidParts(simulation: Simulation, body: number): readonly Part[] {
  for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
    if (isHollow(simulation.colliders, each)) return getParts(simulation, body, WITH_HOLLOWS);
  }
  return getParts(simulation, body);
}

const center = new Vec3();

/** A collider's pose from its body's centre of mass, in the world's axes. */
export function getPoseAboutCenter(simulation: Simulation, collider: number, out: Pose): Pose {
  simulation.bodies.position(simulation.bodyOf(collider), BodyRecord.center, center);
  getColliderPose(simulation, collider, out).position.sub(out.position, center);
  return out;
}
