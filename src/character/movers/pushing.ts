/** A controller's own pushes: impulses that bring what blocks it up to its speed, and no further, within `pushForce`. */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { applyAngularImpulse, applyImpulse } from '../../dynamics/bodies/forces';
import { getPointVelocity } from '../../dynamics/bodies/poses';
import { Vec3 } from '../../math/vec3';
import { Mobility } from '../walk/contact';
import { CEILING } from '../walk/walker';
import { addImpulse } from './blows';
import { MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { getGroundVelocity, getResponse } from './riding';
import { toWorld } from './walking';

const direction = new Vec3();
const point = new Vec3();
const vector = new Vec3();
const groundVelocity = new Vec3();

/** After a move of the loaded walker, in which it asked for `velocity`. */
export function pushBlockers(movers: Movers, mover: number, velocity: Vec3, dt: number): void {
  const { walker, table, simulation } = movers;
  const { items, count } = walker.blockers;
  let left = 0;
  for (let i = 0; i < count; i++) if (items[i].mobility >= Mobility.Heavy) left++;
  if (left === 0) return;

  let budget = table.double(mover, MoverRecord.pushForce) * dt;
  getGroundVelocity(movers, mover, groundVelocity);
  for (let i = 0; i < count; i++) {
    const { mobility, normal, collider } = items[i];
    if (mobility < Mobility.Heavy) continue;
    const share = budget / left--;
    const body = simulation.bodyOf(collider);
    if (body === simulation.bodyOf(movers.groundOf(mover))) continue;
    // Pushing level keeps low things from being driven into the floor.
    direction.negate(normal);
    if (normal.y >= CEILING) direction.y = 0;
    toWorld(walker, direction.normalize(direction));
    walker.frame.toWorld(items[i].point, point);

    const speed = Math.min(velocity.dot(direction), table.double(mover, MoverRecord.maxPushSpeed));
    const lag = speed - getPointVelocity(simulation, body, point, vector).sub(vector, groundVelocity).dot(direction);
    const response = getResponse(simulation, body, point, direction);
    if (speed <= 0 || lag <= 0 || response <= 0) continue;
    const impulse = Math.min(share, lag / response);
    budget -= impulse;
    applyImpulse(simulation, body, direction.scale(direction, impulse));
    addImpulse(movers, mover, vector.scale(direction, -1 / movers.massOf(mover)));
    point.sub(point, simulation.bodies.position(body, BodyRecord.center, vector));
    applyAngularImpulse(simulation, body, vector.cross(point, direction));
  }
}
