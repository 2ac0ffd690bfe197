/**
 * Notes what lies on a mesh or a heightfield that is about to be edited.
 *
 * A surface has no inside. Once it has been put above a body, nothing in the geometry tells that body from one in a cave
 * or under a bridge: only the past does. So before the first edit, each collider nearby counts the surfaces above and
 * below it along a plumb line. lift-riders.ts counts them again before the next step. Only the net change matters, so
 * it is all one whether a shape is swapped, a body is teleported, or one body is removed and another made.
 */

import { Tree } from '../../collision/broadphase/proxy';
import { isSurface } from '../../collision/shapes/shape';
import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import type { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { ColliderRecord, isSolid } from '../bodies/collider-record';
import { getColliderPose } from '../bodies/poses';
import { ContactRecord, ManifoldRecord } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import { settlePerches } from './lift-riders';
import { routines } from './lifting';
import { floorField, LINE_COUNT, originField, PerchRecord } from './perch-record';
import { PlumbLine } from './plumb-line';
import { getCentroid, MAX_RISE, maxRiseUnder } from './riders';

const line = new PlumbLine();
const riders = IntList.scratch();
const bounds = new Bounds();
const pose = new Pose();

/** Call it before any surface is put in a world. */
export function enableLifting(): void {
  Object.assign(routines, { noteRiders, settlePerches });
}

/** `newcomer` is the surface if it has just come, and `NONE` if it is about to leave. */
function noteRiders(simulation: Simulation, surface: number, newcomer: number): void {
  const { colliders, perches, shapes } = simulation;
  if (!isSurface(shapes[surface]) || !isSolid(colliders, surface) || simulation.activeBodies.count === 0) return;
  shapes[surface].getBounds(getColliderPose(simulation, surface, pose), bounds).inflate(MAX_RISE);
  simulation.broadphase.query(bounds, Tree.Moving, riders.clear());
  line.except = newcomer;
  for (let i = 0; i < riders.count; i++) {
    const rider = riders.items[i];
    const isNoted = colliders.int(rider, ColliderRecord.perch) !== NONE;
    if (isNoted || !simulation.isDynamic(simulation.bodyOf(rider)) || !perches.hasRoom(1)) continue;
    const perch = perches.allocate();
    attachPerch(simulation, perch, rider);
    // One that has no floor keeps its blank record, so that a later edit does not take a passing state for its past.
    if (!simulation.upOf(simulation.bodyOf(rider), line.up).isZero() && notePerch(simulation, rider, perch)) continue;
    if (findSupport(simulation, rider, line.up)) notePerch(simulation, rider, perch);
  }
}

export function attachPerch({ colliders, perches }: Simulation, perch: number, rider: number): void {
  colliders.setInt(rider, ColliderRecord.perch, perch);
  perches.setInt(perch, PerchRecord.collider, rider);
  perches.setInt(perch, PerchRecord.colliderId, colliders.int(rider, ColliderRecord.id));
}

/** Fills in the record, if the rider has a floor along `line.up`. */
function notePerch(simulation: Simulation, rider: number, perch: number): boolean {
  const { perches } = simulation;
  const { origin, up, layers, landing } = line;
  const limit = maxRiseUnder(simulation, rider);
  const gap = line.drop(simulation, rider, 0, limit);
  if (gap === limit) return false;
  perches.setPosition(perch, PerchRecord.up, up);
  perches.setDouble(perch, PerchRecord.gap, gap);
  getCentroid(simulation, rider, origin);
  for (let i = 0; i < LINE_COUNT; i++) {
    if (i > 0) origin.addScaled(landing, up, origin.dot(up) - landing.dot(up));
    line.sound(simulation, rider);
    perches.setPosition(perch, originField(i), origin);
    perches.setDouble(perch, floorField(i), layers[line.countAbove] ?? 0);
    perches.setInt(perch, PerchRecord.countsAbove + i, line.countAbove);
    perches.setInt(perch, PerchRecord.countsBelow + i, layers.length - line.countAbove);
  }
  return true;
}

/** Writes the normal with which the oldest surface that the rider touches holds it: a wall, or a planet. */
function findSupport(simulation: Simulation, rider: number, out: Vec3): boolean {
  const { contacts, contactEdges } = simulation;
  let oldest = NONE;
  for (let end = contactEdges.first(simulation.bodyOf(rider)); end !== NONE; end = contactEdges.next(end)) {
    const contact = edgeOf(end);
    const manifold = simulation.firstManifold(contact);
    if (manifold === NONE || contacts.int(contact, ContactRecord.colliders + 1) !== rider) continue;
    const surface = contacts.int(contact, ContactRecord.colliders);
    if (!isSurface(simulation.shapes[surface])) continue;
    if (oldest !== NONE && simulation.isColliderOlder(oldest, surface)) continue;
    oldest = surface;
    simulation.manifolds.vector(manifold, ManifoldRecord.normal, out).normalize(out);
  }
  return oldest !== NONE;
}
