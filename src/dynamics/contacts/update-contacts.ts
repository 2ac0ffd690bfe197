/** Runs the narrowphase on the contacts that have drifted too far to be reused, and decides how long each answer lasts. */

import { collide } from '../../collision/narrowphase/collide';
import { ContactPatches, type Manifold } from '../../collision/narrowphase/manifold';
import { type ConvexShape, isSurface } from '../../collision/shapes/shape';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { LANES, NONE } from '../../memory/record';
import { BodyType } from '../bodies/body-record';
import { ColliderRecord } from '../bodies/collider-record';
import { getColliderPose } from '../bodies/poses';
import { fileContact } from '../islands/wake';
import type { Simulation } from '../simulation';
import { StepRecord } from '../solver/solver-memory';
import { ALLOWED_DEPTH, DYNAMIC_RESERVE_SHARE, FORESEEN_OFFSETS, SLOP } from '../tolerances';
import {
  ContactFlag,
  ContactRecord,
  ManifoldFlag,
  ManifoldRecord,
  OUTDATED,
  PARTED,
  SCREENED_BLOCK,
  Screened,
} from './contact-record';
import { destroyContact, endTouch, isInterrupted, skipManifold, unlinkIslands, wakeAcross } from './contacts';
import { Forecast, Foresight } from './foresee';
import { mixMaterials, mixSurfaceVelocities } from './materials';
import { listPassingPairs } from './neighbours';
import { correctAtSeams, SeamVerdict } from './seams';
import { countAffordable, storeManifolds } from './store-manifolds';

/** The share of the contact offset that may be used up unseen: by two dynamic bodies, and next to scenery. */
const DYNAMIC_DRIFT_SHARE = 1;
const SCENERY_DRIFT_SHARE = 0.5;

/** Steps. Contacts come and go, and reading them in a scattered order costs a large heap a tenth of its step. */
const TIDYING_PERIOD = 16;

/** Paths are proved clear for this many times the travel that is expected, and this many metres more. */
const PROOF_RANGE = { share: 1.2, extra: 0.005 };

/** Seconds and metres. They are kept in an object because V8 would box them at every call. The last three are for the pair in hand. */
const step = { dt: 0.5, contactOffset: 0.5, travel: 0.5, isForeseen: false, isTooFast: false };
const foresight = new Foresight();
const stale = IntList.scratch();
const screened = new Float32Array(Screened.End);
const patches = new ContactPatches();
const kept: Manifold[] = [...patches.manifolds];
/** Stands in between steps, so that a world which is dropped takes its triangles with it. */
const idleMemo = patches.memo;
const poseA = new Pose();
const poseB = new Pose();

export function updateContacts(simulation: Simulation): void {
  const { awakeContacts, answers } = simulation;
  const { count } = awakeContacts;
  if (simulation.stepCount % TIDYING_PERIOD === 0 && !simulation.isolation) {
    awakeContacts.tidy();
    simulation.awakeManifolds.tidy();
  }
  awakeContacts.padLanes();
  answers.reserve(Math.max(count + LANES, Screened.End));
  simulation.memory.kernels.measureToleranceLeft(count);

  const toleranceLeft = answers.f32;
  const slots = awakeContacts.i32;
  stale.clear();
  for (let i = 0; i < count; i++) if (!(toleranceLeft[i] > 0)) stale.push(slots[i]);
  simulation.newManifolds.clear();
  simulation.clearPaths.clear();
  listPassingPairs(simulation);
  patches.memo = simulation.surfaceMemo;
  step.dt = simulation.solver.step.float(0, StepRecord.dt);
  step.contactOffset = simulation.contactOffset;
  for (let first = 0; first < stale.count; first += SCREENED_BLOCK) updateBlock(simulation, first);
  patches.memo = idleMemo;
  patches.clearances = null;
}

function updateBlock(simulation: Simulation, first: number): void {
  const { answers } = simulation;
  const count = Math.min(SCREENED_BLOCK, stale.count - first);
  answers.load(stale.items, first, count);
  simulation.memory.kernels.screenContacts(count);
  // The empty lanes wrote here.
  simulation.contacts.zero(NONE);
  const { f32 } = answers;
  for (let at = 0; at < Screened.End; at += SCREENED_BLOCK) for (let i = at; i < at + count; i++) screened[i] = f32[i];
  for (let i = 0; i < count; i++) {
    patches.gap = screened[Screened.Gap + i];
    if (patches.gap === PARTED) destroyContact(simulation, stale.items[first + i]);
    else updateContact(simulation, stale.items[first + i], i);
  }
}

/** `place` is the contact's in its block. On entry, `patches.gap` is that between the pair's bounding balls. In a heap, it is often beyond the margin. */
function updateContact(simulation: Simulation, contact: number, place: number): void {
  const { contacts, shapes } = simulation;
  const a = contacts.int(contact, ContactRecord.colliders);
  const b = contacts.int(contact, ContactRecord.colliders + 1);
  const flags = contacts.int(contact, ContactRecord.flags);
  const wasOutdated = contacts.float(contact, ContactRecord.tolerance) === OUTDATED;
  setMargin(simulation, contact, a, place);
  patches.count = 0;
  let verdict = SeamVerdict.Real;
  let forecast = Forecast.Distant;
  if (!(patches.gap > patches.margin)) {
    patches.cache = contacts.int(contact, ContactRecord.cache);
    patches.memo.pair = contact;
    getColliderPose(simulation, a, poseA);
    getColliderPose(simulation, b, poseB);
    askForProof(simulation, a, b);
    collide(shapes[a], poseA, shapes[b] as ConvexShape, poseB, patches);
    contacts.setInt(contact, ContactRecord.cache, patches.cache);
    if (patches.count > 0 && flags & ContactFlag.Solid) {
      const isLanding = isAboutToLand(simulation, a, b, flags);
      if (isLanding || keepNearPatches(forecast) > 0) verdict = correctAtSeams(simulation, a, b, patches);
      if (isLanding && verdict !== SeamVerdict.Real) forecast = Forecast.Unknown;
      else if (isLanding) forecast = step.isTooFast ? Forecast.Unknown : foresight.follow(simulation, a, b, patches);
    }
  }

  const nearCount = keepNearPatches(forecast);
  const count = simulation.manifolds.hasRoom(nearCount) ? nearCount : countAffordable(simulation, contact, nearCount);
  let isChanged = wasOutdated;
  // One may have been resting on the other, asleep.
  if (wasOutdated && nearCount === 0 && isInterrupted(simulation, contact)) wakeAcross(simulation, contact);
  if (count > 0 || simulation.firstManifold(contact) !== NONE) {
    isChanged = storeManifolds(simulation, contact, kept, count) || isChanged;
    if (count === 0) unlinkIslands(simulation, contact);
    else if (verdict === SeamVerdict.Ghost) skipGhosts(simulation, contact);
    else if (forecast === Forecast.Meets) noteArrival(simulation, simulation.firstManifold(contact));
  }
  if (nearCount === 0 && flags & ContactFlag.Touching) {
    endTouch(simulation, contact);
    isChanged = true;
  }
  if (wasOutdated || flags & ContactFlag.NeverReused) {
    for (let each = simulation.firstManifold(contact); each !== NONE; each = simulation.nextManifold(each)) {
      mixMaterials(simulation, each, a, b);
      mixSurfaceVelocities(simulation, each, a, poseA, b, poseB);
    }
  }
  setTolerance(simulation, contact, flags, count);
  if (verdict !== SeamVerdict.Real) limitReuse(simulation, contact);
  // What was foreseen holds for one step, and an outdated contact is swept with no benefit of the doubt.
  if (forecast === Forecast.Unknown || step.isTooFast) contacts.setFloat(contact, ContactRecord.tolerance, OUTDATED);
  else if (forecast !== Forecast.Distant) contacts.setFloat(contact, ContactRecord.tolerance, 0);
  if (isChanged) fileContact(simulation, contact);
}

/** Whether a pair that has yet to touch is fast enough to pass through the contact offset, and its patch is in the way. */
function isAboutToLand(simulation: Simulation, a: number, b: number, flags: number): boolean {
  if (!step.isForeseen) return false;
  const patch = patches.manifolds[0];
  let gap = patch.separations[0];
  for (let i = 1; i < patch.pointCount; i++) gap = Math.min(gap, patch.separations[i]);
  if (gap <= (flags & ContactFlag.Touching ? step.contactOffset : -2 * ALLOWED_DEPTH)) return false;
  // A pair that has just come to touch is the solver's, unless that could not stop it.
  return foresight.start(simulation, a, b, patch) && (gap > SLOP || foresight.isCrushing);
}

function noteArrival({ manifolds }: Simulation, manifold: number): void {
  manifolds.setFloat(manifold, ManifoldRecord.arrival, foresight.time);
  manifolds.setVector(manifold, ManifoldRecord.approach, foresight.approach);
}

/** What hides a seam may be gone by the next step, so a contact on one is reused only for as long as it cannot touch. */
function limitReuse({ contacts: { f32 } }: Simulation, contact: number): void {
  const at = contact * ContactRecord.size + ContactRecord.tolerance;
  for (let i = 0; i < patches.count; i++) {
    const { separations, pointCount } = patches.manifolds[i];
    for (let k = 0; k < pointCount; k++) f32[at] = Math.min(f32[at], Math.max(0, separations[k]));
  }
}

/** They are kept, so that a pair does not exit and enter again as its contact comes and goes at a seam. */
function skipGhosts(simulation: Simulation, contact: number): void {
  for (let each = simulation.firstManifold(contact); each !== NONE; each = simulation.nextManifold(each)) {
    skipManifold(simulation, each, ManifoldFlag.InnerEdge);
  }
}

/**
 * Sets how far apart points may be. A pair whose meeting can be foreseen looks as far as it can close within the step.
 * So does a body near static scenery, up to its own size: when one corner lands, the next must be known before it swings down.
 */
function setMargin(simulation: Simulation, contact: number, colliderA: number, place: number): void {
  const flight = screened[Screened.Flight + place];
  step.travel = screened[Screened.Travel + place];
  step.isTooFast = false;
  patches.margin = step.contactOffset;
  if (simulation.typeOf(simulation.contactEdges.nodeA(contact)) === BodyType.Static)
    patches.margin += Math.min(
      step.travel,
      simulation.contacts.f32[contact * ContactRecord.size + ContactRecord.reach],
    );
  step.isForeseen = flight > FORESEEN_OFFSETS * step.contactOffset && !isSurface(simulation.shapes[colliderA]);
  if (!step.isForeseen) return;
  step.isTooFast = flight > screened[Screened.Foresight + place];
  const isTouching = simulation.contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Touching);
  if (!step.isTooFast && !isTouching) patches.margin = Math.max(patches.margin, flight);
}

/** Has the narrowphase prove the path of a body that will be swept against a static surface, unless it is a long one. */
function askForProof(simulation: Simulation, a: number, b: number): void {
  const { shapes, clearPaths } = simulation;
  const range = PROOF_RANGE.share * step.travel + PROOF_RANGE.extra;
  patches.clearances = null;
  if (range <= step.contactOffset || !isSurface(shapes[a]) || simulation.isAwake(simulation.bodyOf(a))) return;
  const { coreRadius, rounding } = shapes[b] as ConvexShape;
  if (range > coreRadius + rounding) return;
  const clearances = clearPaths.getClearances(shapes[a]);
  clearances.range = range;
  clearPaths.add(b, a, clearances.open(poseB));
  patches.clearances = clearances;
}

/** Lists in `kept` the patches that come within the contact offset. A further one could stop a body that would miss. */
function keepNearPatches(forecast: Forecast): number {
  kept[0] = patches.manifolds[0];
  if (forecast !== Forecast.Distant) return +(forecast === Forecast.Meets);
  const { contactOffset } = step;
  let count = 0;
  for (let i = 0; i < patches.count; i++) {
    const patch = patches.manifolds[i];
    let point = 0;
    while (point < patch.pointCount && patch.separations[point] > contactOffset) point++;
    if (point < patch.pointCount) kept[count++] = patch;
  }
  return count;
}

function setTolerance(simulation: Simulation, contact: number, flags: number, manifoldCount: number): void {
  const { contacts, colliders } = simulation;
  const { contactOffset } = step;
  const isScenery = !simulation.isDynamic(simulation.contactEdges.nodeA(contact));
  let tolerance = 0;
  if (manifoldCount > 0) {
    const asA = colliders.float(contacts.int(contact, ContactRecord.colliders), ColliderRecord.reuseDistances);
    const asB = colliders.float(contacts.int(contact, ContactRecord.colliders + 1), ColliderRecord.reuseDistances + 1);
    tolerance = Math.min((isScenery ? SCENERY_DRIFT_SHARE : DYNAMIC_DRIFT_SHARE) * contactOffset, asA, asB);
  } else if (patches.count === 0) {
    // A body that is not swept moves up to the offset in a step, so next to scenery the whole offset is kept in hand.
    tolerance = Math.max(0, patches.gap - contactOffset * (isScenery ? 1 : DYNAMIC_RESERVE_SHARE));
  }
  contacts.setFloat(contact, ContactRecord.tolerance, flags & ContactFlag.NeverReused ? 0 : tolerance);
}
