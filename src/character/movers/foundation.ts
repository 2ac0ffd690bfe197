/**
 * What lies under a character's ground.
 *
 * Legs start, stop and jump far more abruptly than a person's. A crate on a rough floor would not slip under a person, so
 * it must not under those: the recoil passes through it to what it lies on. A raft, or a sled on ice, takes it all.
 *
 * Debris bears a character but does not carry it. A kicked pebble spins so fast that to ride it, or to take its
 * velocity along on leaving it, would throw the character many metres. The character goes with what the debris lies on.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ColliderRecord } from '../../dynamics/bodies/collider-record';
import { addStepForce } from '../../dynamics/bodies/forces';
import { getPush, LEAST_UPWARD_COSINE } from '../../dynamics/bodies/support';
import { ContactFlag, ContactRecord, ManifoldFlag, ManifoldRecord } from '../../dynamics/contacts/contact-record';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { Mobility } from '../walk/contact';
import { MoverRecord } from './mover-record';
import type { Movers } from './movers';

/** A heap is followed down through this many pieces. A deeper one counts as still. */
const MAX_HEAP = 4;

/** rad/s. A sled or a raft turns more slowly than this, and a plank or a pipe that has been kicked turns faster. */
const TUMBLING_SPIN = 2;

/** The coefficient of friction on which a person sets off without a slip. Less lets that share of a recoil through. */
const FIRM_FRICTION = 0.3;

const part = new Vec3();
const arm = new Vec3();
const spin = new Vec3();
const up = new Vec3();
const normal = new Vec3();

/** A free body, lighter than the character, that is tumbling or else is loose and no bigger than the capsule's end. */
export function isDebris(movers: Movers, mover: number, collider: number): boolean {
  const { simulation, table } = movers;
  const { bodies } = simulation;
  const body = simulation.bodyOf(collider);
  if (!simulation.isDynamic(body)) return false;
  const mobility = movers.mobilityOf(mover, collider);
  const isHeld = bodies.int(body, BodyRecord.firstConstraint) !== NONE || bodies.int(body, BodyRecord.locks) !== 0;
  if (mobility < Mobility.Light || isHeld) return false;
  if (bodies.vector(body, BodyRecord.angularVelocity, spin).length() > TUMBLING_SPIN) return true;
  return mobility === Mobility.Loose && bodies.float(body, BodyRecord.reach) <= table.double(mover, MoverRecord.radius);
}

/** The manifold by which the oldest collider that holds a body up does so, or `NONE`. */
export function findSupport(movers: Movers, mover: number, body: number): number {
  const { simulation } = movers;
  const { contactEdges, contacts, colliders, manifolds } = simulation;
  let support = NONE;
  let oldest = Infinity;
  movers.getUp(mover, up);
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    const contact = edgeOf(end);
    if (!contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Solid)) continue;
    const id = colliders.int(contacts.int(contact, ContactRecord.colliders + (~end & 1)), ColliderRecord.id);
    if (id > oldest) continue;
    for (let each = simulation.firstManifold(contact); each !== NONE; each = simulation.nextManifold(each)) {
      if (manifolds.hasBits(each, ManifoldRecord.flags, ManifoldFlag.Skipped)) continue;
      if (getPush(simulation, each, end, normal).dot(up) <= LEAST_UPWARD_COSINE) continue;
      support = each;
      oldest = id;
    }
  }
  return support;
}

/** The collider that a body lies on, or `NONE`. */
function findBeneath(movers: Movers, mover: number, body: number): number {
  const { simulation } = movers;
  const support = findSupport(movers, mover, body);
  if (support === NONE) return NONE;
  const contact = simulation.manifolds.int(support, ManifoldRecord.contact);
  return simulation.contacts.int(contact, ContactRecord.colliders + +(simulation.contactEdges.nodeA(contact) === body));
}

export const isLying = (movers: Movers, mover: number, body: number): boolean =>
  findSupport(movers, mover, body) !== NONE;

/** The share of a level recoil that a body takes for itself: 1 if it lies on nothing or on ice, 0 on firm ground. */
export function getSlipperiness(movers: Movers, mover: number, body: number): number {
  const support = findSupport(movers, mover, body);
  if (support === NONE) return 1;
  return Math.max(0, 1 - movers.simulation.manifolds.float(support, ManifoldRecord.staticFriction) / FIRM_FRICTION);
}

/** Whether the ground is dynamic, carries the character, and has taken on all of its weight. See burden.ts. */
export function isFullyBorne(movers: Movers, mover: number): boolean {
  const { table } = movers;
  return (
    table.int(mover, MoverRecord.bearerId) === table.int(mover, MoverRecord.groundId) &&
    table.float(mover, MoverRecord.burdenMass) >= Math.fround(movers.massOf(mover)) &&
    !isDebris(movers, mover, movers.groundOf(mover))
  );
}

/** The first body from `ground` down that is free to recoil, or `NONE` if scenery takes it all. */
export function findBase(movers: Movers, mover: number, ground = movers.groundOf(mover)): number {
  const { simulation } = movers;
  let body = simulation.bodyOf(getFoundation(movers, mover, ground));
  for (let depth = 0; depth < MAX_HEAP && simulation.isDynamic(body) && !movers.context.bodyOwners[body]; depth++) {
    if (getSlipperiness(movers, mover, body) > 0) return body;
    body = simulation.bodyOf(findBeneath(movers, mover, body));
  }
  return NONE;
}

/**
 * Passes a force at `point` down from `body`, to the bodies beneath it that can give way. `force` is used up.
 * `riding` is the mass that they must take along though the solver does not know of it.
 */
export function handDown(movers: Movers, mover: number, body: number, point: Vec3, force: Vec3, riding: number): void {
  const { simulation } = movers;
  const { bodies } = simulation;
  for (let depth = 0, base = body; depth < MAX_HEAP && !force.isZero(); depth++) {
    base = simulation.bodyOf(findBeneath(movers, mover, base));
    if (!simulation.isDynamic(base) || movers.context.bodyOwners[base]) return;
    if (!isLying(movers, mover, base)) part.copy(force);
    else part.projectOnPlane(force, up).scale(part, getSlipperiness(movers, mover, base));
    force.sub(force, part);
    if (!simulation.isAwake(base)) continue;
    arm.projectOnPlane(part, up);
    part.addScaled(part, arm, -riding / (riding + bodies.double(base, BodyRecord.mass)));
    arm.sub(point, bodies.position(base, BodyRecord.center, arm));
    addStepForce(simulation, base, part, arm.cross(arm, part));
  }
}

/** The collider whose motion the mover shares: its ground, or what lies under the debris that it stands on. */
export function getFoundation(movers: Movers, mover: number, ground = movers.groundOf(mover)): number {
  let collider = ground;
  for (let depth = 0; isDebris(movers, mover, collider); depth++) {
    if (depth === MAX_HEAP) return NONE;
    collider = findBeneath(movers, mover, movers.simulation.bodyOf(collider));
  }
  return collider;
}
