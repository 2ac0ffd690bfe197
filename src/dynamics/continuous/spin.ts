/** Turning a body outside the solver. */

import type { Sweep } from '../../collision/casts/sweep';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { BodyFlag, BodyRecord } from '../bodies/body-record';
import { ColliderRecord } from '../bodies/collider-record';
import { getPoseFromCenter } from '../bodies/poses';
import type { Simulation } from '../simulation';
import { SLENDER_MOMENT_SHARE } from '../tolerances';

/** The centre of mass is on a round shape's axis if it is within this share of the radius. */
const ON_AXIS_SHARE = 1e-3;

/** Radians by which a path may turn a slender body about its length. Much more would send its ends round a cone. */
const MAX_TWIST = 0.5;

const local = new Pose();
const axis = new Vec3();
const vector = new Vec3();
const roots = new Vec3();
const principal = new Quat();
const before = new Quat();
const after = new Quat();
const carry = new Quat();

/**
 * Gives a body a new rotation, and the angular velocity that has the same energy there. A rod that kept its angular
 * velocity in the world would find its spin changed into a tumble, with far more. See solver/start-frame.ts.
 */
export function turnBody({ bodies }: Simulation, body: number, rotation: Quat): void {
  bodies.rotation(body, BodyRecord.rotation, before);
  bodies.setRotation(body, BodyRecord.rotation, rotation);
  const { x, y, z } = bodies.vector(body, BodyRecord.momentRoots, roots);
  if (x === 0) return;
  before.multiply(before, bodies.rotation(body, BodyRecord.principalAxes, principal));
  after.multiply(rotation, principal);
  carry.relative(before, after);
  const overThird = Math.min(1, (x * x) / (z * z));
  const overSecond = Math.min(1, (x * x) / (y * y));
  carry.y *= overThird * overThird * overThird;
  carry.z *= overSecond * overSecond * overSecond;
  const spin = bodies.vector(body, BodyRecord.angularVelocity, vector);
  spin.unrotate(before, spin).multiply(spin, roots);
  spin.unrotate(carry.normalize(carry), spin).set(spin.x / x, spin.y / y, spin.z / z);
  bodies.setVector(body, BodyRecord.angularVelocity, spin.rotate(after, spin));
}

/** m/s. The speed at which a body would have the energy that this spin gives it, near enough. */
export function getTurningSpeed({ bodies }: Simulation, body: number, spin: Vec3): number {
  const reach = bodies.float(body, BodyRecord.reach);
  if (bodies.vector(body, BodyRecord.momentRoots, roots).x === 0) return (reach * spin.length()) / 2;
  before.multiply(
    bodies.rotation(body, BodyRecord.rotation, before),
    bodies.rotation(body, BodyRecord.principalAxes, principal),
  );
  return reach * vector.unrotate(before, spin).multiply(vector, roots).length();
}

/** Takes as much energy from a body's spin as it would have at the root of `squaredSpeed`, or all that there is. */
export function slowSpin(simulation: Simulation, body: number, squaredSpeed: number): void {
  const { bodies } = simulation;
  const turning = getTurningSpeed(simulation, body, bodies.vector(body, BodyRecord.angularVelocity, axis));
  const kept = Math.sqrt(Math.max(0, 1 - squaredSpeed / (turning * turning)));
  bodies.setVector(body, BodyRecord.angularVelocity, axis.scale(axis, kept));
}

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
  return vector.cross(local.position, axis).length() <= ON_AXIS_SHARE * radius;
}

/**
 * A sweep turns steadily about one axis. A rod that spins about its length while it swings does no such thing: the steady
 * turn between its two poses would send its ends round a cone, and into the floor that it rolls on. The spin of a round
 * body about its own axis does not move its surface, so it is taken as made at the start, and only the swing is swept (the
 * swing–twist decomposition). Gives `start` that twist on the way to `end`, and returns whether the body is round.
 */
export function takeTwistFirst(simulation: Simulation, body: number, start: Quat, end: Quat): boolean {
  if (!findAxis(simulation, body)) return false;
  const { x, y, z, w } = carry.relative(start, end);
  const along = x * axis.x + y * axis.y + z * axis.z;
  if (along !== 0) start.normalize(start.multiply(start, carry.set(along * axis.x, along * axis.y, along * axis.z, w)));
  return true;
}

/** The same for a path that is given by its turn. A slender body that is not round loses what twist is too much. */
export function limitTwist(simulation: Simulation, body: number, { rotation, turn }: Sweep): void {
  const { bodies } = simulation;
  const isRound = findAxis(simulation, body);
  if (!isRound) {
    const root = bodies.float(body, BodyRecord.momentRoots);
    if (root === 0 || root * root >= SLENDER_MOMENT_SHARE || bodies.float(body, BodyRecord.jointCount) > 0) return;
    axis.rotate(bodies.rotation(body, BodyRecord.principalAxes, principal), axis.set(1, 0, 0));
  }
  const twist = axis.rotate(rotation, axis).dot(turn);
  const excess = isRound ? twist : twist - Math.max(-MAX_TWIST, Math.min(twist, MAX_TWIST));
  turn.addScaled(turn, axis, -excess);
  if (isRound) rotation.multiply(carry.setRotationVector(vector.scale(axis, twist)), rotation);
}
