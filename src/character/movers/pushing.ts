/**
 * A controller's own pushes. It stops at a body that is in its way, so the solver sees no collision. Instead each such body
 * gets a row: a motor that brings it up to the controller's speed and no further, with a share of `pushForce`. The row
 * pushes back on whatever the controller stands on.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ColliderRecord } from '../../dynamics/bodies/collider-record';
import { getPointVelocity } from '../../dynamics/bodies/poses';
import { wakeBody } from '../../dynamics/islands/wake';
import { setAcceleration } from '../../dynamics/rows/row-extras';
import type { Rows } from '../../dynamics/rows/rows';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { Mobility } from '../walk/contact';
import { CEILING } from '../walk/walker';
import { findBase } from './foundation';
import { MAX_SHOVES, MoverFlag, MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { getGroundVelocity } from './riding';
import { toWorld } from './walking';

const direction = new Vec3();
const point = new Vec3();
const arm = new Vec3();
const vector = new Vec3();
const groundVelocity = new Vec3();
const pushed = new Int32Array(MAX_SHOVES);

/** After a move of the loaded walker, in which it asked for `velocity`: notes the bodies that blocked it. */
export function noteShoves(movers: Movers, mover: number, velocity: Vec3): void {
  const { walker, table, simulation } = movers;
  const { items, count } = walker.blockers;
  // The moves between two steps all push.
  let used = movers.hasFlag(mover, MoverFlag.Moved) ? table.int(mover, MoverRecord.shoveCount) : 0;
  for (let i = 0; i < count; i++) {
    const { mobility, normal, collider } = items[i];
    const body = simulation.bodyOf(collider);
    if (mobility < Mobility.Heavy || body === simulation.bodyOf(movers.groundOf(mover))) continue;
    // Pushing level keeps low things from being driven into the floor.
    direction.negate(normal);
    if (normal.y >= CEILING) direction.y = 0;
    toWorld(walker, direction.normalize(direction));
    const speed = Math.min(velocity.dot(direction), table.double(mover, MoverRecord.maxPushSpeed));
    if (speed <= 0 || !walker.canPush) continue;

    const id = simulation.colliders.int(collider, ColliderRecord.id);
    let shove = 0;
    while (shove < used && table.int(mover, MoverRecord.shovedIds + shove) !== id) shove++;
    if (shove === MAX_SHOVES) continue;
    used = Math.max(used, shove + 1);
    if (table.int(mover, MoverRecord.shovedIds + shove) !== id)
      table.setFloat(mover, MoverRecord.shoveForces + shove, 0);
    table.setInt(mover, MoverRecord.shovedIds + shove, id);
    walker.frame.toWorld(items[i].point, point).sub(point, simulation.bodies.position(body, BodyRecord.center, vector));
    table.setVector(mover, MoverRecord.shoveArms + 3 * shove, point);
    table.setVector(mover, MoverRecord.shoveVelocities + 3 * shove, direction.scale(direction, speed));
    wakeBody(simulation, body);
  }
  table.setInt(mover, MoverRecord.shoveCount, used);
  for (let shove = used; shove < MAX_SHOVES; shove++) table.setInt(mover, MoverRecord.shovedIds + shove, 0);
  if (used > 0) wakeBody(simulation, findBase(movers, mover));
}

export function addShoves(movers: Movers, rows: Rows, mover: number, tag: number, dt: number): void {
  const { table, simulation, context } = movers;
  const { bodies } = simulation;
  const count = table.int(mover, MoverRecord.shoveCount);
  if (count === 0 || !movers.isMoving(mover, dt) || !movers.isEnabled(mover)) return;
  let totalMass = 0;
  for (let i = 0; i < count; i++) {
    const body = simulation.bodyOf(context.colliders.find(table.int(mover, MoverRecord.shovedIds + i))?.slot ?? NONE);
    pushed[i] = simulation.isDynamic(body) && simulation.isAwake(body) ? body : NONE;
    if (pushed[i] !== NONE) totalMass += bodies.double(body, BodyRecord.mass);
  }
  const base = findBase(movers, mover);
  getGroundVelocity(movers, mover, groundVelocity);
  for (let i = 0; i < count; i++) {
    const body = pushed[i];
    if (body === NONE || body === base) continue;
    const speed = table.vector(mover, MoverRecord.shoveVelocities + 3 * i, direction).length();
    direction.normalize(direction);
    const row = rows.add(tag, 1);
    rows.addPoint(row, body, table.vector(mover, MoverRecord.shoveArms + 3 * i, arm), direction);
    point.add(arm, bodies.position(body, BodyRecord.center, point));
    arm.sub(point, bodies.position(base, BodyRecord.center, arm));
    rows.addPoint(row, base, arm, vector.negate(direction));
    // The speed is reached by the end of the step. A jerk would tip a light crate, and send it off too fast.
    const target = speed + groundVelocity.dot(direction);
    const start = Math.min(target, getPointVelocity(simulation, body, point, vector).dot(direction));
    rows.setSpeed(row, start - getPointVelocity(simulation, base, point, vector).dot(direction));
    setAcceleration(rows, row, (target - start) / dt);
    rows.setSpring(row, 0, Infinity);
    const share = bodies.double(body, BodyRecord.mass) / totalMass;
    rows.setBounds(row, 0, share * table.double(mover, MoverRecord.pushForce));
    rows.keepIn(row, table, mover, MoverRecord.shoveForces + i);
  }
}
