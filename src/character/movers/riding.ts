/** Standing on something that moves: being carried by it. burden.ts has what it feels in return. */

import { BodyFlag, BodyRecord, BodyType, HistoryRecord } from '../../dynamics/bodies/body-record';
import { ColliderFlag, ColliderRecord } from '../../dynamics/bodies/collider-record';
import { getWorldInverseInertia } from '../../dynamics/bodies/forces';
import { getColliderPose, getPointVelocity } from '../../dynamics/bodies/poses';
import type { Simulation } from '../../dynamics/simulation';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { atan2 } from '../../math/trigonometry';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { getFoundation } from './foundation';
import { MoverFlag, MoverRecord, StanceRow } from './mover-record';
import type { Movers } from './movers';
import { getFeet, turnBody } from './placement';

/** m/s. A character that is slower than this may fall asleep, and so may its ground. */
export const STIRRING_SPEED = 0.005;

const pose = new Pose();
const turn = new Quat();
const previous = new Quat();
const inertia = new SymmetricMatrix();
const up = new Vec3();
const point = new Vec3();
const arm = new Vec3();
const vector = new Vec3();

/** The body underfoot if it is awake, or else `NONE`. Another controller is no platform: the solver does not move it. */
export function getPlatform(movers: Movers, mover: number): number {
  const { simulation } = movers;
  const body = simulation.bodyOf(getFoundation(movers, mover));
  return simulation.isAwake(body) && !simulation.hasFlag(body, BodyFlag.Steered) ? body : NONE;
}

/** The velocity of a conveyor's surface underfoot. */
export function getBeltVelocity(movers: Movers, mover: number, out: Vec3): Vec3 {
  const { simulation, table } = movers;
  const ground = getFoundation(movers, mover);
  if (!simulation.colliders.hasBits(ground, ColliderRecord.flags, ColliderFlag.HasSurfaceVelocity))
    return out.set(0, 0, 0);
  simulation.colliders.position(ground, ColliderRecord.surfaceVelocity, out);
  out.rotate(getColliderPose(simulation, ground, pose).rotation, out);
  return out.projectOnPlane(out, table.position(mover, MoverRecord.groundNormal, vector));
}

/** The common case, for which there is nothing to work out: static ground that is no conveyor, or none. */
function isOnStillGround(movers: Movers, mover: number): boolean {
  const { simulation } = movers;
  const ground = movers.groundOf(mover);
  return (
    simulation.typeOf(simulation.bodyOf(ground)) === BodyType.Static &&
    !simulation.colliders.hasBits(ground, ColliderRecord.flags, ColliderFlag.HasSurfaceVelocity)
  );
}

export function getGroundVelocity(movers: Movers, mover: number, out: Vec3): Vec3 {
  if (isOnStillGround(movers, mover)) return out.set(0, 0, 0);
  const platform = getPlatform(movers, mover);
  getBeltVelocity(movers, mover, out);
  if (platform === NONE) return out;
  return out.add(out, getPointVelocity(movers.simulation, platform, getFeet(movers, mover, point), vector));
}

/**
 * The point that rides a platform is the centre of the hull's lower end, since that keeps its distance from the deck
 * however the deck tilts. Leaves it in `point`, as seen from `center`, and returns the way that `turn` takes it.
 */
function swing(movers: Movers, mover: number, center: Vec3, out: Vec3): Vec3 {
  const { table } = movers;
  const height = table.double(mover, MoverRecord.radius) + table.double(mover, MoverRecord.skinWidth);
  table.position(mover, MoverRecord.position, point).addScaled(point, movers.getUp(mover, up), height);
  point.sub(point, center);
  return out.rotate(turn, point).sub(out, point);
}

/** A move that ends a flight has had its whole step through the air, and only the height must catch up. */
function trim(movers: Movers, mover: number, carry: Vec3): Vec3 {
  return movers.hasFlag(mover, MoverFlag.Landed) ? carry.scale(up, carry.dot(up)) : carry;
}

/** How far the platform's velocity will carry the mover in the coming step. */
export function predictCarry(movers: Movers, mover: number, dt: number, out: Vec3): Vec3 {
  const { bodies } = movers.simulation;
  const platform = getPlatform(movers, mover);
  if (platform === NONE) return out.set(0, 0, 0);
  turn.setRotationVector(vector.scale(bodies.vector(platform, BodyRecord.angularVelocity, vector), dt));
  swing(movers, mover, bodies.position(platform, BodyRecord.center, arm), out);
  return trim(movers, mover, out.addScaled(out, bodies.vector(platform, BodyRecord.linearVelocity, vector), dt));
}

/** After the solver: how far a point of an awake body went in this step, if it began where the mover is. */
export function getTravel(movers: Movers, mover: number, platform: number, out: Vec3): Vec3 {
  const { bodies, history } = movers.simulation;
  previous.conjugate(history.rotation(platform, HistoryRecord.rotation, previous));
  turn.multiply(bodies.rotation(platform, BodyRecord.rotation, turn), previous);
  swing(movers, mover, history.position(platform, HistoryRecord.center, arm), out);
  return out.add(out, vector.sub(bodies.position(platform, BodyRecord.center, vector), arm));
}

/** Keeps the part of a vector along which the rows of stance.ts have tied the body to its ground in this step. */
export function keepShared(movers: Movers, mover: number, value: Vec3): Vec3 {
  const shared = movers.table.int(mover, MoverRecord.sharedRows);
  return shared > StanceRow.Grip ? value : value.scale(movers.getUp(mover, up), shared * value.dot(up));
}

/** After the solver: turns the mover with its platform, and returns how far it is to be carried. */
export function ride(movers: Movers, mover: number, platform: number, out: Vec3): Vec3 {
  const { table } = movers;
  trim(movers, mover, getTravel(movers, mover, platform, out));
  const sine = vector.set(turn.x, turn.y, turn.z).dot(up);
  if (Math.abs(sine) > Number.EPSILON && !movers.context.bodyOwners[platform]) {
    const twist = 2 * atan2(turn.w < 0 ? -sine : sine, Math.abs(turn.w));
    table.setDouble(mover, MoverRecord.yaw, table.double(mover, MoverRecord.yaw) + twist);
    turnBody(movers, mover);
  }
  return out;
}

/** 1/kg: the speed that a unit impulse along `direction` gives the point of a body that it acts on. */
export function getResponse(simulation: Simulation, body: number, at: Vec3, direction: Vec3): number {
  const { bodies } = simulation;
  arm.sub(at, bodies.position(body, BodyRecord.center, arm)).cross(arm, direction);
  const angular = getWorldInverseInertia(simulation, body, inertia).transform(arm, vector).dot(arm);
  return angular + vector.multiply(bodies.vector(body, BodyRecord.inverseMass, vector), direction).dot(direction);
}
