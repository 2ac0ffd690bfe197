/**
 * The path along which a body is swept. A sweep turns steadily about one axis. A rod that spins about its length while it
 * swings does no such thing: the steady turn between its two poses would send its ends round a cone, and into the floor
 * that it rolls on. The spin of a round body about its own axis does not move its surface, so it is taken as made at
 * the start, and only the swing is swept (the swing–twist decomposition).
 */

import type { Sweep } from '../../collision/casts/sweep';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { BodyFlag, BodyRecord, HistoryRecord } from '../bodies/body-record';
import { ColliderRecord } from '../bodies/collider-record';
import { getPoseFromCenter, getSweep } from '../bodies/poses';
import type { Simulation } from '../simulation';

/** The centre of mass is on a round shape's axis if it is within this share of the radius. */
const ON_AXIS_SHARE = 1e-3;

const local = new Pose();
const axis = new Vec3();
const offset = new Vec3();
const turn = new Quat();

/** Whether the body is one round shape about an axis through its centre of mass, with no joint. If so, sets `axis`. */
function findAxis(simulation: Simulation, body: number): boolean {
  if (!simulation.isDynamic(body) || simulation.hasFlag(body, BodyFlag.Compound)) return false;
  // All of a ball's turn is left out of its sweep already.
  if (simulation.bodies.float(body, BodyRecord.coreReach) === 0) return false;
  const collider = simulation.firstCollider(body);
  const radius = simulation.colliders.float(collider, ColliderRecord.rollingRadius);
  if (radius === 0 || simulation.bodies.float(body, BodyRecord.jointCount) > 0) return false;
  getPoseFromCenter(simulation, collider, local);
  axis.rotate(local.rotation, axis.set(0, 1, 0));
  return offset.cross(local.position, axis).length() <= ON_AXIS_SHARE * radius;
}

/** Gives `start` the twist about `axis` that the body made in the step. */
function addTwist({ bodies }: Simulation, body: number, start: Quat): void {
  const { x, y, z, w } = turn.relative(start, bodies.rotation(body, BodyRecord.rotation, turn));
  const along = x * axis.x + y * axis.y + z * axis.z;
  if (along !== 0) start.normalize(start.multiply(start, turn.set(along * axis.x, along * axis.y, along * axis.z, w)));
}

/** The rotation from which a body's path starts. */
export function getStartRotation(simulation: Simulation, body: number, out: Quat): Quat {
  simulation.history.rotation(body, HistoryRecord.rotation, out);
  if (findAxis(simulation, body)) addTwist(simulation, body, out);
  return out;
}

/** The path that a collider took in the step just solved. */
export function getPath(simulation: Simulation, collider: number, out: Sweep): Sweep {
  const body = simulation.bodyOf(collider);
  if (!getSweep(simulation, collider, out).isTurning || !findAxis(simulation, body)) return out;
  addTwist(simulation, body, out.rotation);
  turn.relative(out.rotation, simulation.bodies.rotation(body, BodyRecord.rotation, turn)).getRotationVector(out.turn);
  out.turn.rotate(out.rotation, out.turn);
  return out;
}
