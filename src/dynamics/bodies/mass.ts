/** A body's mass, centre of mass and inertia, from its settings and the union of its colliders. */

import type { ConvexShape } from '../../collision/shapes/shape';
import { Pose } from '../../math/pose';
import { clamp } from '../../math/scalar';
import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Simulation } from '../simulation';
import { BodyFlag, BodyRecord, HistoryRecord } from './body-record';
import { fitCollider } from './fit-collider';
import { getLocalPose, placePoint } from './poses';
import { updateResponse } from './response';
import { forgetUnion, getUnion, solidShape, type Union } from './union/union';

/** Kilograms. The range in which the solver's single precision holds. */
export const MIN_MASS = 1e-9;
export const MAX_MASS = 1e15;

/** m². The inertia for each kilogram of a body with no solid collider: that of a ball one metre across. */
const BARE_INERTIA = 0.1;

/** Metres. The reach of a body with no colliders. */
const LEAST_REACH = 1e-3;

const pose = new Pose();
const center = new Vec3();
const offset = new Vec3();
const vector = new Vec3();
const inertia = new SymmetricMatrix();
const part = new SymmetricMatrix();

/** Returns the volume of the union of the body's solid colliders, and writes its centroid in the body's space. */
function measureVolume(simulation: Simulation, body: number, union: Union | null, centroid: Vec3): number {
  centroid.set(0, 0, 0);
  const only = onlyShape(simulation, body);
  if (only) {
    placePoint(getLocalPose(simulation, simulation.firstCollider(body), pose), only.centroid, offset);
    centroid.lerp(centroid, offset, 1);
    return only.volume;
  }
  union?.sums.getCentroid(centroid);
  return union?.sums.volume ?? 0;
}

/** The shape of a body that has just one collider, if that is solid. */
function onlyShape(simulation: Simulation, body: number): ConvexShape | null {
  const first = simulation.firstCollider(body);
  return first === NONE || simulation.hasFlag(body, BodyFlag.Compound) ? null : solidShape(simulation, first);
}

/** The inertia tensor in the body's axes. A centre of mass that the user has set does not alter it. */
export function getInertia(
  simulation: Simulation,
  body: number,
  out: SymmetricMatrix,
  union = getUnion(simulation, body),
): SymmetricMatrix {
  const { bodies } = simulation;
  const own = bodies.position(body, BodyRecord.ownInertia, vector);
  if (own.x > 0) return out.set(own.x, own.y, own.z);
  const mass = bodies.double(body, BodyRecord.mass);
  const only = onlyShape(simulation, body);
  if (only) {
    const { rotation } = getLocalPose(simulation, simulation.firstCollider(body), pose);
    const unit = rotation.isIdentity() ? only.unitInertia : part.rotate(rotation, only.unitInertia);
    return out.scale(unit, (mass * only.volume) / only.volume);
  }
  if (union?.sums.volume) return union.sums.getUnitInertia(out).scale(out, mass);
  return out.set(BARE_INERTIA, BARE_INERTIA, BARE_INERTIA).scale(out, mass);
}

/** Scenery may have thousands of colliders that overlap, and no use for their volume. */
export const needsVolume = (simulation: Simulation, body: number): boolean =>
  simulation.isDynamic(body) || simulation.bodies.double(body, BodyRecord.density) > 0;

/** Brings everything that depends on the body's type, mass, locks or colliders up to date. Its origin stays put. */
export function updateMass(simulation: Simulation, body: number): void {
  const union = needsVolume(simulation, body) ? getUnion(simulation, body) : null;
  if (!union) forgetUnion(simulation, body);
  weighBody(simulation, body, union);
  fitColliders(simulation, body);
}

/** The mass, the centre of mass and the inertia. */
export function weighBody(simulation: Simulation, body: number, union: Union | null): void {
  const { bodies } = simulation;
  const density = bodies.double(body, BodyRecord.density);
  const volume = measureVolume(simulation, body, union, center);
  if (density > 0)
    bodies.setDouble(body, BodyRecord.mass, volume > 0 ? clamp(density * volume, MIN_MASS, MAX_MASS) : 1);

  // Scenery turns about its origin, where a door's hinge or a turntable's axis is put.
  if (!simulation.isDynamic(body)) center.set(0, 0, 0);
  if (!simulation.hasFlag(body, BodyFlag.HasOwnCenter)) moveCenterOfMass(simulation, body, center);
  if (simulation.isDynamic(body)) getInertia(simulation, body, inertia, union);
  updateResponse(simulation, body, inertia);
}

/** What the body's colliders keep that is measured from its centre of mass, and its reach. */
export function fitColliders(simulation: Simulation, body: number): void {
  const { bodies } = simulation;
  bodies.setBits(body, BodyRecord.flags, BodyFlag.Unfitted, false);
  bodies.setFloat(body, BodyRecord.reach, LEAST_REACH);
  bodies.setFloat(body, BodyRecord.coreReach, 0);
  for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
    fitCollider(simulation, each);
  }
}

/** Puts the centre of mass at another point of the body. No point of the body moves, or changes its velocity. */
export function moveCenterOfMass(simulation: Simulation, body: number, localCenter: Vec3): void {
  const { bodies, history } = simulation;
  const change = offset.sub(localCenter, bodies.position(body, BodyRecord.localCenter, offset));
  if (change.lengthSquared() === 0) return;
  bodies.setPosition(body, BodyRecord.localCenter, localCenter);

  const { position, rotation } = pose;
  vector.rotate(history.rotation(body, HistoryRecord.rotation, rotation), change);
  history.setPosition(
    body,
    HistoryRecord.center,
    history.position(body, HistoryRecord.center, position).add(position, vector),
  );
  vector.rotate(bodies.rotation(body, BodyRecord.rotation, rotation), change);
  bodies.setPosition(body, BodyRecord.center, bodies.position(body, BodyRecord.center, position).add(position, vector));
  vector.cross(bodies.vector(body, BodyRecord.angularVelocity, position), vector);
  vector.add(vector, bodies.vector(body, BodyRecord.linearVelocity, position));
  bodies.setVector(body, BodyRecord.linearVelocity, vector);
}
