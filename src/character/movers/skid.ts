/**
 * The inertia of a rider whose ground is too light to bear all of it.
 *
 * A tile on a floor bears only part of its rider (see burden.ts). The rest, a share β of the mass M, counts as standing on
 * the floor, so the tile's friction need not take it along when the floor moves. To make the tile skid, though, a blow must
 * move the whole rider. With level accelerations a of the tile and b of the floor, the tile therefore feels
 *
 *     F = −(1 − β) M a − β M (a − b) = −M (a − β b),
 *
 * which is a row that carries M, with J·v = (the tile's speed) − β (the floor's). In a skid the share β slides as any load
 * would: down the slope, and against friction.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getPointVelocity } from '../../dynamics/bodies/poses';
import { ManifoldRecord } from '../../dynamics/contacts/contact-record';
import { setAcceleration, spare } from '../../dynamics/rows/row-extras';
import { RowRecord, TWIST } from '../../dynamics/rows/row-record';
import type { Rows } from '../../dynamics/rows/rows';
import type { Simulation } from '../../dynamics/simulation';
import { Vec3 } from '../../math/vec3';
import { findSupport } from './foundation';
import { MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { getAxis } from './stance';

const up = new Vec3();
const normal = new Vec3();
const feet = new Vec3();
const point = new Vec3();
const arm = new Vec3();
const floorVelocity = new Vec3();
const slip = new Vec3();
const change = new Vec3();
const direction = new Vec3();
const vector = new Vec3();

/**
 * Adds the floor to the two level rows that follow `first`, which already carry the whole mass. `share` is β, and `velocity`
 * is the rider's, apart from its walk.
 */
export function addSkid(
  movers: Movers,
  rows: Rows,
  first: number,
  mover: number,
  share: number,
  velocity: Vec3,
  dt: number,
): void {
  const { table, simulation } = movers;
  const { bodies, manifolds, contactEdges } = simulation;
  const ground = simulation.bodyOf(movers.groundOf(mover));
  const support = findSupport(movers, mover, ground);
  const contact = manifolds.int(support, ManifoldRecord.contact);
  const isGroundA = contactEdges.nodeA(contact) === ground;
  const floor = isGroundA ? contactEdges.nodeB(contact) : contactEdges.nodeA(contact);

  // The slip is measured under the feet in the plane of the contact, so that to roll is not to skid.
  manifolds.vector(support, ManifoldRecord.normal, normal);
  table.position(mover, MoverRecord.groundPoint, feet);
  bodies.position(isGroundA ? floor : ground, BodyRecord.center, point).sub(point, feet);
  point.add(point, manifolds.vector(support, ManifoldRecord.points, vector));
  arm.scale(normal, point.dot(normal) - manifolds.float(support, ManifoldRecord.rounding));
  point.add(feet, arm);
  slip.cross(bodies.vector(ground, BodyRecord.angularVelocity, vector), arm).add(slip, velocity);
  slip.sub(slip, getPointVelocity(simulation, floor, point, floorVelocity)).projectOnPlane(slip, normal);

  movers.getUp(mover, up);
  const fall = movers.gravityOf(mover) * dt;
  const braking = manifolds.float(support, ManifoldRecord.dynamicFriction) * fall * Math.abs(normal.dot(up));
  const pull = change.projectOnPlane(up, normal).scale(change, -fall);
  // How it would slide over the floor's surface, which may be a conveyor's, if nothing braked it.
  manifolds.vector(support, ManifoldRecord.surfaceVelocity, vector);
  vector
    .addScaled(slip, vector, isGroundA ? 1 : -1)
    .add(vector, pull)
    .projectOnPlane(vector, normal);
  change.addScaled(pull, vector, vector.length() > braking ? -braking / vector.length() : -1);

  arm.sub(point, bodies.position(floor, BodyRecord.center, arm));
  for (let i = 1; i <= 2; i++) {
    const row = first + i;
    rows.addPoint(row, floor, arm, vector.scale(getAxis(up, i, direction), -share));
    // The floor has that share's inertia already, through `handDown`.
    if (simulation.isAwake(floor)) spare(rows, row, floor, 0);
    rows.setSpeed(row, velocity.dot(direction) + floorVelocity.dot(vector));
    setAcceleration(rows, row, rows.table.float(row, RowRecord.acceleration) + (share * change.dot(direction)) / dt);
  }
}

/** After the solve: the floor's part of the rider's speed along a row, which `addSkid` has kept out of its carried speed. */
export function getFloorSpeed(simulation: Simulation, rows: Rows, row: number): number {
  const { table } = rows;
  if (table.int(row, RowRecord.bodyCount) < 2) return 0;
  const floor = table.int(row, RowRecord.bodies + 1);
  const { bodies } = simulation;
  const linear = table
    .vector(row, RowRecord.jacobians + TWIST, direction)
    .dot(bodies.vector(floor, BodyRecord.linearVelocity, vector));
  const angular = table
    .vector(row, RowRecord.jacobians + TWIST + 3, direction)
    .dot(bodies.vector(floor, BodyRecord.angularVelocity, vector));
  return -linear - angular;
}
