/**
 * Triggers report what is inside them, and push nothing. They have a tree of their own and no contacts. On each step,
 * every collider that is awake or was edited looks for the triggers that it overlaps; a world without triggers skips it all.
 */

import { Tree } from '../collision/broadphase/proxy';
import { Sweep } from '../collision/casts/sweep';
import { isConvex } from '../collision/shapes/shape';
import { Bounds } from '../math/bounds';
import { IntList } from '../math/int-list';
import { Pose } from '../math/pose';
import { edgeOf } from '../memory/edges';
import { NONE } from '../memory/record';
import { BodyRecord, BodyType } from './bodies/body-record';
import { ColliderRecord } from './bodies/collider-record';
import { getSweep, getWholeShape } from './bodies/poses';
import { passesFilters } from './contacts/filter';
import { getSweptBounds } from './continuous/swept-bounds';
import { EventKind } from './event-queue';
import { OverlapFlag, OverlapRecord } from './overlap-record';
import type { Simulation } from './simulation';
import { areOverlapping, sweepsMeet } from './trigger-geometry';

/** The paths of the bodies that do not go straight through a step, as characters do not. */
export interface BentPaths {
  has(body: number): boolean;
  /** Extends a collider's bounds back along its path, if it has one. */
  extend(collider: number, bounds: Bounds): void;
  /** Whether two colliders, of which at least one has such a path, met on their way. `b` is the convex one. */
  haveMet(a: number, b: number): boolean;
}

const checked = IntList.scratch();
const candidates = IntList.scratch();
const bounds = new Bounds();
const swept = new Bounds();
const pose = new Pose();
const sweepA = new Sweep();
const sweepB = new Sweep();

export function updateTriggers(simulation: Simulation): void {
  const { awakeColliders, changedColliders, overlaps, overlapEdges } = simulation;
  checked.clear();
  if (simulation.triggers.count > 0) {
    for (let i = 0; i < awakeColliders.count; i++) checked.push(awakeColliders.i32[i]);
    for (let i = 0; i < changedColliders.count; i++) {
      if (!awakeColliders.has(changedColliders.i32[i])) checked.push(changedColliders.i32[i]);
    }
  }
  changedColliders.clear();
  for (let i = 0; i < checked.count; i++) findOverlaps(simulation, checked.items[i]);
  for (let i = 0; i < checked.count; i++) endOverlaps(simulation, checked.items[i], OverlapFlag.Found);
  for (let i = 0; i < checked.count; i++) {
    for (let end = overlapEdges.first(checked.items[i]); end !== NONE; end = overlapEdges.next(end))
      overlaps.setBits(edgeOf(end), OverlapRecord.flags, OverlapFlag.Found, false);
  }
}

const isFast = (simulation: Simulation, collider: number) =>
  simulation.bodies.float(simulation.bodyOf(collider), BodyRecord.travel) > simulation.contactOffset;

function findOverlaps(simulation: Simulation, collider: number): void {
  const { overlaps, overlapEdges } = simulation;
  for (let end = overlapEdges.first(collider); end !== NONE; end = overlapEdges.next(end)) {
    // The pair may be far apart by now.
    if (overlaps.hasBits(edgeOf(end), OverlapRecord.flags, OverlapFlag.Crossed))
      checkPair(simulation, collider, overlapEdges.across(end), edgeOf(end));
  }
  getWholeShape(simulation, collider, pose).getBounds(pose, bounds);
  if (isFast(simulation, collider)) bounds.include(getSweptBounds(simulation, collider, swept));
  simulation.bentPaths?.extend(collider, bounds);
  findCandidates(simulation, collider, bounds, candidates);
  for (let i = 0; i < candidates.count; i++) {
    const other = candidates.items[i];
    checkPair(simulation, collider, other, lookUpOverlap(simulation, other));
  }
}

/** Lists the colliders in `region` that could overlap a collider, and readies `lookUpOverlap` for it. */
export function findCandidates(simulation: Simulation, collider: number, region: Bounds, out: IntList): void {
  const { overlapEdges, answers } = simulation;
  const isStatic = simulation.typeOf(simulation.bodyOf(collider)) === BodyType.Static;
  const isTrigger = simulation.triggers.has(collider);
  const trees = Tree.Trigger | (isTrigger ? Tree.Moving : 0) | (isTrigger && !isStatic ? Tree.Static : 0);
  simulation.broadphase.query(region, trees, out.clear());
  let kept = 0;
  for (let i = 0; i < out.count; i++) {
    const other = out.items[i];
    if (isStatic && simulation.typeOf(simulation.bodyOf(other)) === BodyType.Static) continue;
    if (passesFilters(simulation, collider, other)) out.items[kept++] = other;
  }
  out.count = kept;
  // Searching a list for each candidate would take quadratic time where many colliders overlap.
  answers.reserve(simulation.colliders.count);
  for (let i = 0; i < kept; i++) answers.i32[out.items[i]] = NONE;
  for (let end = overlapEdges.first(collider); end !== NONE; end = overlapEdges.next(end))
    answers.i32[overlapEdges.across(end)] = edgeOf(end);
}

/** The overlap of the last collider given to `findCandidates` with one of its candidates, or `NONE`. */
export const lookUpOverlap = ({ answers }: Simulation, other: number): number => answers.i32[other];

/** Whether a pair overlapped at the end of the last step. */
export const wasInside = ({ overlaps }: Simulation, overlap: number): boolean =>
  overlap !== NONE && !overlaps.hasBits(overlap, OverlapRecord.flags, OverlapFlag.Passed | OverlapFlag.Unreported);

function checkPair(simulation: Simulation, collider: number, other: number, known: number): void {
  const { overlaps, awakeColliders } = simulation;
  const flags = overlaps.int(known, OverlapRecord.flags);
  if (flags & OverlapFlag.Found) return;
  // Both colliders of a pair may ask, and must get the same answer.
  const isOtherB =
    isConvex(simulation.shapes[other]) &&
    (!isConvex(simulation.shapes[collider]) || leads(simulation, collider, other));
  const a = isOtherB ? collider : other;
  const b = isOtherB ? other : collider;
  const isInside = areOverlapping(simulation, a, b);
  if (wasInside(simulation, known)) {
    if (!isInside) return;
    if (awakeColliders.has(a) || awakeColliders.has(b)) report(simulation, EventKind.TriggerStay, known);
    overlaps.setInt(known, OverlapRecord.flags, OverlapFlag.Found);
    return;
  }
  if (!isInside && !(flags & OverlapFlag.Crossed) && !havePassed(simulation, a, b)) return;

  const overlap = known || addOverlap(simulation, collider, other);
  // The exit of a pair that has only passed is due in the next step, even if both are at rest by then.
  if (overlap === NONE || !isInside) simulation.changedColliders.add(b);
  if (overlap === NONE) return;
  if (flags & OverlapFlag.Passed) report(simulation, EventKind.TriggerPassed, overlap);
  report(simulation, EventKind.TriggerEnter, overlap);
  overlaps.setInt(overlap, OverlapRecord.flags, OverlapFlag.Found | (isInside ? 0 : OverlapFlag.Passed));
}

function havePassed(simulation: Simulation, a: number, b: number): boolean {
  const { bentPaths, shapes } = simulation;
  if (bentPaths?.has(simulation.bodyOf(a)) || bentPaths?.has(simulation.bodyOf(b))) return bentPaths.haveMet(a, b);
  if (!isFast(simulation, a) && !isFast(simulation, b)) return false;
  return sweepsMeet(shapes[a], getSweep(simulation, a, sweepA), shapes[b], getSweep(simulation, b, sweepB));
}

/** Whether a collider is the A of its overlap with another: the trigger, or the older of two triggers. */
const leads = (simulation: Simulation, collider: number, other: number) =>
  simulation.triggers.has(collider) && (!simulation.triggers.has(other) || simulation.isColliderOlder(collider, other));

/** Returns `NONE` if there is no room. */
export function addOverlap(simulation: Simulation, collider: number, other: number): number {
  const { overlaps, colliders } = simulation;
  if (!overlaps.hasRoom(1)) {
    simulation.passedLimit = 'memory';
    return NONE;
  }
  const a = leads(simulation, collider, other) ? collider : other;
  const b = a === collider ? other : collider;
  const overlap = overlaps.allocate();
  simulation.overlapEdges.connect(overlap, a, b);
  overlaps.setInt(overlap, OverlapRecord.colliderIds, colliders.int(a, ColliderRecord.id));
  overlaps.setInt(overlap, OverlapRecord.colliderIds + 1, colliders.int(b, ColliderRecord.id));
  return overlap;
}

function report({ events, colliderHandles, overlapEdges }: Simulation, kind: EventKind, overlap: number): void {
  events.add(kind, colliderHandles[overlapEdges.nodeA(overlap)], colliderHandles[overlapEdges.nodeB(overlap)]);
}

/** Ends a collider's overlaps, except those that have `keptFlag`. */
export function endOverlaps(simulation: Simulation, collider: number, keptFlag = 0): void {
  const { overlaps, overlapEdges } = simulation;
  for (let end = overlapEdges.first(collider); end !== NONE; ) {
    const overlap = edgeOf(end);
    const flags = overlaps.int(overlap, OverlapRecord.flags);
    end = overlapEdges.next(end);
    if (flags & keptFlag) continue;
    if (!(flags & OverlapFlag.Unreported)) report(simulation, EventKind.TriggerExit, overlap);
    overlapEdges.disconnect(overlap);
    overlaps.free(overlap);
  }
}
