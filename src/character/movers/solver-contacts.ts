/**
 * A character's contacts, as the solver is to see them.
 *
 * The walk has already dealt with the ground and with the mover's filters, and the solver knows nothing of either. So
 * before each solve those contacts are taken out. stance.ts puts rows in their place.
 */

import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getPointVelocity } from '../../dynamics/bodies/poses';
import { getPush } from '../../dynamics/bodies/support';
import { ContactFlag, ContactRecord, ManifoldFlag, ManifoldRecord } from '../../dynamics/contacts/contact-record';
import { skipManifold } from '../../dynamics/contacts/contacts';
import { AddedMassRecord } from '../../dynamics/solver/added-mass';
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

/** m/s. Far below what single precision can tell apart at a walk. */
const SPEED_QUANTUM = 1 / (1 << 24);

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
export function vetContacts(movers: Movers, mover: number): void {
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
      if (!isAccepted || isUnderfoot(movers, mover, other)) skipManifold(simulation, each, ManifoldFlag.Disabled);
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

/** After the solver: the velocity that a dynamic mover got from scenery, which stops it but deals no blows. */
export function getSceneryReaction(movers: Movers, body: number, out: Vec3): Vec3 {
  const { simulation } = movers;
  const { contactEdges, manifolds, bodies } = simulation;
  out.set(0, 0, 0);
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    if (simulation.isDynamic(contactEdges.across(end))) continue;
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      let impulse = 0;
      for (let i = 0; i < MAX_POINTS; i++) impulse += manifolds.float(each, ManifoldRecord.normalImpulses + i);
      // Rounding each term makes the sum exact, and so the same in whatever order the contacts are listed.
      vector.scale(
        getPush(simulation, each, end, normal),
        impulse / bodies.double(body, BodyRecord.mass) / SPEED_QUANTUM,
      );
      out.set(out.x + Math.round(vector.x), out.y + Math.round(vector.y), out.z + Math.round(vector.z));
    }
  }
  return out.scale(out, SPEED_QUANTUM).multiply(out, getFreeAxes(movers, body));
}

/** 1 along each axis on which the body is neither locked nor braced, and 0 along the others. */
function getFreeAxes({ simulation, addedMasses }: Movers, body: number): Vec3 {
  const added = addedMasses.table.vector(addedMasses.find(body), AddedMassRecord.mass, velocity);
  const { x, y, z } = simulation.bodies.vector(body, BodyRecord.inverseMass, vector);
  return vector.set(+(x > 0 && added.x < Infinity), +(y > 0 && added.y < Infinity), +(z > 0 && added.z < Infinity));
}
