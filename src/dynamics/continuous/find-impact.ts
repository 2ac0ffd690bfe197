/** The first thing that a body's path, in the step just solved, runs into. */

import { Tree } from '../../collision/broadphase/proxy';
import { Sweep } from '../../collision/casts/sweep';
import { Impact, timeOfImpact } from '../../collision/casts/time-of-impact';
import type { ConvexShape } from '../../collision/shapes/shape';
import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyFlag } from '../bodies/body-record';
import { ColliderRecord, isSolid } from '../bodies/collider-record';
import { getColliderPose } from '../bodies/poses';
import { ContactPoints } from '../contacts/contact-points';
import { ContactRecord, ManifoldFlag, ManifoldRecord } from '../contacts/contact-record';
import { canTouch } from '../contacts/filter';
import { isInNeighbour } from '../contacts/seams';
import type { Simulation } from '../simulation';
import { ALLOWED_DEPTH } from '../tolerances';
import { getPath } from './path';
import { getRoughBounds, getSweptBounds } from './swept-bounds';

class BodyImpact extends Impact {
  /** The swept body's own collider. */
  striker = NONE;
}

/** What `findImpact` last found. */
export const impact = new BodyImpact();

const touch = new Impact();
const reader = new ContactPoints();
const sweep = new Sweep();
const targetSweep = new Sweep();
const pose = new Pose();
const bounds = new Bounds();
const candidates = new IntList();

/** The moving tree still holds the bounds from before the step, so fast colliders are listed with their paths. */
const fastColliders = new IntList();
const fastBounds: Bounds[] = [];

export function listFastColliders(simulation: Simulation): void {
  const { fastBodies } = simulation;
  fastColliders.clear();
  for (let i = 0; i < fastBodies.count; i++) {
    const body = fastBodies.items[i];
    for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
      if (!isSolid(simulation.colliders, each)) continue;
      fastBounds[fastColliders.count] ??= new Bounds();
      getSweptBounds(simulation, each, fastBounds[fastColliders.count]);
      fastColliders.push(each);
    }
  }
}

/** Sets `impact` to the first that the body's path has with a collider of `tree`, and returns that collider. */
export function findImpact(simulation: Simulation, body: number, tree: Tree): number {
  const { shapes } = simulation;
  let first = NONE;
  impact.fraction = 1;
  for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
    if (!isSolid(simulation.colliders, each)) continue;
    // Most fast bodies are near nothing, and rough bounds show that at a third of the cost.
    let isRough = !simulation.hasFlag(body, BodyFlag.Compound);
    (isRough ? getRoughBounds : getSweptBounds)(simulation, each, bounds);
    simulation.broadphase.query(bounds, tree, candidates.clear());
    for (let i = 0; tree === Tree.Moving && i < fastColliders.count; i++) {
      if (fastBounds[i].overlaps(bounds)) candidates.push(fastColliders.items[i]);
    }
    if (candidates.count > 1) candidates.sort(simulation.isColliderOlder);
    for (let i = 0; i < candidates.count; i++) {
      const target = candidates.items[i];
      if (i > 0 && target === candidates.items[i - 1]) continue;
      if (isProvenClear(simulation, each, target)) continue;
      if (isRough) getSweptBounds(simulation, each, bounds);
      isRough = false;
      if (tree === Tree.Static && !simulation.broadphase.reaches(target, bounds)) continue;
      if (!canTouch(simulation, each, target) || isLeftToModifier(simulation, each, target)) continue;
      getPath(simulation, each, sweep);
      getPath(simulation, target, targetSweep);
      touch.fraction = impact.fraction;
      if (!timeOfImpact(shapes[target], targetSweep, shapes[each] as ConvexShape, sweep, ALLOWED_DEPTH, touch))
        continue;
      if (isEmbedded(simulation, each) && isInNeighbour(simulation, target, each, touch.point)) continue;
      first = target;
      impact.striker = each;
      impact.fraction = touch.fraction;
      impact.normal.copy(touch.normal);
      impact.point.copy(touch.point);
    }
  }
  return first;
}

/** Whether a collider began the step deep in something. On its way out of a wall, it meets faces between the blocks. */
function isEmbedded(simulation: Simulation, collider: number): boolean {
  const { contacts, contactEdges, manifolds } = simulation;
  const depth = Math.max((simulation.shapes[collider] as ConvexShape).innerRadius, simulation.contactOffset);
  for (let end = contactEdges.first(simulation.bodyOf(collider)); end !== NONE; end = contactEdges.next(end)) {
    const manifold = simulation.firstManifold(edgeOf(end));
    if (manifold === NONE || simulation.isDynamic(contactEdges.across(end))) continue;
    if (contacts.int(edgeOf(end), ContactRecord.colliders + 1) !== collider) continue;
    reader.open(simulation, edgeOf(end), true);
    for (let i = manifolds.int(manifold, ManifoldRecord.pointCount) - 1; i >= 0; i--) {
      if (reader.read(simulation, manifold, i).separation < -depth) return true;
    }
  }
  return false;
}

function isProvenClear(simulation: Simulation, collider: number, target: number): boolean {
  const { clearPaths, colliders, shapes } = simulation;
  const record = clearPaths.find(collider, target);
  if (record < 0) return false;
  clearPaths.reach = colliders.float(collider, ColliderRecord.coreReach);
  return clearPaths.isClear(record, shapes[collider] as ConvexShape, getColliderPose(simulation, collider, pose));
}

/** Whether a contact modifier has let the body into the target, as a one-way platform does. */
function isLeftToModifier(simulation: Simulation, collider: number, target: number): boolean {
  const { contacts, contactEdges } = simulation;
  if (simulation.modifiableContacts.count === 0) return false;
  for (let end = contactEdges.first(simulation.bodyOf(collider)); end !== NONE; end = contactEdges.next(end)) {
    const contact = edgeOf(end);
    if (contacts.int(contact, ContactRecord.colliders + (~end & 1)) !== target) continue;
    if (!simulation.modifiableContacts.has(contact)) continue;
    for (let each = simulation.firstManifold(contact); each !== NONE; each = simulation.nextManifold(each)) {
      if (simulation.manifolds.hasBits(each, ManifoldRecord.flags, ManifoldFlag.Disabled)) return true;
    }
  }
  return false;
}
