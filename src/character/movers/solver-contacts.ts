/**
 * A character's contacts, as the solver is to see them.
 *
 * The walk has already dealt with the ground and with the mover's filters, and the solver knows nothing of either. So
 * before each solve those contacts are taken out. stance.ts puts rows in their place.
 */

import { getPointVelocity } from '../../dynamics/bodies/poses';
import { getPush } from '../../dynamics/bodies/support';
import { ContactFlag, ContactRecord, ManifoldFlag, ManifoldRecord } from '../../dynamics/contacts/contact-record';
import { skipManifold } from '../../dynamics/contacts/contacts';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { UPRIGHT } from '../walk/tolerances';
import { MoverFlag, MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { isPassingThrough } from './walking';
import { isWorn } from './worn';

/** m/s. A dynamic mover that nears its ground faster than this means to, having found the way clear. */
const PLANNED_APPROACH = 0.01;

const up = new Vec3();
const normal = new Vec3();
const vector = new Vec3();
const velocity = new Vec3();

/** Undoes the last step's `vetContacts`, which a reused contact would otherwise keep. */
export function reopenContacts({ simulation }: Movers, body: number): void {
  const { contactEdges, contacts, manifolds } = simulation;
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    if (contacts.hasBits(edgeOf(end), ContactRecord.flags, ContactFlag.Modifiable)) continue;
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      manifolds.setBits(each, ManifoldRecord.flags, ManifoldFlag.Disabled, false);
    }
  }
}

/** Before the solver: takes out the contacts that it must not see. */
export function vetContacts(movers: Movers, mover: number, dt: number): void {
  const { simulation, table } = movers;
  const { contactEdges, contacts, manifolds } = simulation;
  const body = movers.bodyOf(mover);
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    const contact = edgeOf(end);
    if (simulation.firstManifold(contact) === NONE) continue;
    if (!contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Solid)) continue;
    const other = contacts.int(contact, ContactRecord.colliders + (~end & 1));
    // Nothing can stop a kinematic crusher, and the solver would squeeze the character through the floor in trying.
    const isCrushing =
      other === table.int(mover, MoverRecord.crusher) && !simulation.isDynamic(contactEdges.across(end));
    const isPassing =
      contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Modifiable) && isPassingThrough(movers, mover, other);
    const isAccepted = !isCrushing && !isPassing && movers.accepts(mover, other);
    for (let each = simulation.firstManifold(contact); each !== NONE; each = simulation.nextManifold(each)) {
      if (manifolds.hasBits(each, ManifoldRecord.flags, ManifoldFlag.Skipped)) continue;
      getPush(simulation, each, end, normal);
      if (!isAccepted || isUnderfoot(movers, mover, other) || isWalkedRound(movers, mover, other, each, dt))
        skipManifold(simulation, each, ManifoldFlag.Disabled);
    }
  }
}

/** Whether the manifold with this `normal` is ground that the walk has already dealt with. */
function isUnderfoot(movers: Movers, mover: number, other: number): boolean {
  const { simulation, table } = movers;
  const rise = normal.dot(movers.getUp(mover, up));
  if (rise <= UPRIGHT) return false;
  const body = simulation.bodyOf(other);
  const isWalkable = rise >= table.double(mover, MoverRecord.walkable);
  if (simulation.isDynamic(body)) return other === movers.groundOf(mover) || isWalkable || isWorn(movers, mover, body);
  // Friction at the feet would not know of a load that a contact bore.
  if (isWalkable && movers.hasFlag(mover, MoverFlag.Joined) && movers.hasFlag(mover, MoverFlag.Grounded)) return true;
  getPointVelocity(simulation, body, table.position(mover, MoverRecord.position, vector), velocity);
  return (
    velocity.sub(velocity, table.position(mover, MoverRecord.knownVelocity, vector)).dot(normal) > PLANNED_APPROACH
  );
}

/**
 * Whether the manifold with this `normal` is scenery that the walk goes over or round. The solver takes the body straight
 * to the end of that walk, and would stop it at the plane of a riser or a corner that is not in its way.
 */
function isWalkedRound(movers: Movers, mover: number, other: number, manifold: number, dt: number): boolean {
  const { simulation, table } = movers;
  if (!movers.isDynamic(mover) || simulation.isDynamic(simulation.bodyOf(other))) return false;
  table.position(mover, MoverRecord.knownVelocity, velocity).scale(velocity, dt);
  const approach = -velocity.sub(velocity, table.position(mover, MoverRecord.expectedCarry, vector)).dot(normal);
  return approach > Math.max(PLANNED_APPROACH * dt, simulation.manifolds.float(manifold, ManifoldRecord.separation));
}
