/**
 * Continuous collision. The solver knows only the contacts that were near when the step began, so a body that went
 * further may have run into something unseen, or right through it. After the solver, the step is therefore played again
 * from hit to hit, for just the bodies concerned:
 *
 * 1. Each pair whose paths may meet is swept, and its hit, if it has one, goes into a queue.
 * 2. The soonest hit is resolved at the moment when it happens, which gives its bodies new paths for the rest of the step.
 * 3. Those paths are swept against everything near them, and so on until the queue is empty.
 *
 * This is event-driven simulation, as in Mirtich's "Impulse-based Dynamic Simulation of Rigid Body Systems" (1996).
 */

import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { onScratchRelease } from '../../math/scratch';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { LANES, NONE } from '../../memory/record';
import { BodyFlag, BodyRecord, Detection, HistoryRecord } from '../bodies/body-record';
import { getFatBounds } from '../bodies/colliders';
import { ContactFlag, ContactRecord, ManifoldRecord, OUTDATED } from '../contacts/contact-record';
import { findNewPairs } from '../contacts/contacts';
import type { Simulation } from '../simulation';
import { StepRecord } from '../solver/solver-memory';
import type { StepHost } from '../step';
import { ALLOWED_DEPTH } from '../tolerances';
import { carryAlong, joinZones } from './carry';
import { HitFinder } from './find-hits';
import type { Hit } from './hits';
import { Strike } from './strike';
import { isStirred, LONG_PATH } from './tolerances';

/** How many hits a body may take in a step before it is carried. An elastic ball that just fits a gap would never be done. */
const MAX_HITS = 64;

/** While less than this share of the awake bodies is stirred, it is quicker to walk their contacts than to screen all. */
const FEW_SHARE = 0.2;

let finder = new HitFinder();
let strike = new Strike(finder);
const releasePools = () => {
  finder = new HitFinder();
  strike = new Strike(finder);
};
const doubtful = IntList.scratch();
const bounds = new Bounds();
const normal = new Vec3();
const vector = new Vec3();

/** The fat bounds have been refitted, and hold every path but the long ones. */
export function sweepFastBodies(simulation: Simulation, host: StepHost): void {
  if (simulation.stirredBodies.count === 0) return;
  findNewPairs(simulation);
  host.lap('broadphase');
  onScratchRelease(releasePools);
  finder.reset(simulation);
  strike.rewound.id = 0;
  simulation.solver.jointHolds?.reset();
  listLongPaths(simulation);
  sweepContacts(simulation);
  finder.sweepWaiting(simulation);
  for (let hit = finder.hits.takeSoonest(); hit !== null; hit = finder.hits.takeSoonest()) play(simulation, hit, host);
  strike.forgetHolds();
  finish(simulation);
}

/** A path that goes far, or that swings out well beyond its two ends, finds its own pairs. So does a drum's. */
function listLongPaths(simulation: Simulation): void {
  const { fastBodies, bodies, contactOffset } = simulation;
  const dt = simulation.solver.step.f32[StepRecord.dt];
  for (let i = 0; i < fastBodies.count; i++) {
    const body = fastBodies.items[i];
    const squaredAngle = bodies.vector(body, BodyRecord.angularVelocity, vector).lengthSquared() * dt * dt;
    const sag = (bodies.float(body, BodyRecord.coreReach) * squaredAngle) / 8;
    // In a step, a wall comes in from its tangent by four times the sag.
    const isDrum = 4 * sag > ALLOWED_DEPTH && hasRiders(simulation, body);
    if (!isDrum && bodies.float(body, BodyRecord.travel) <= LONG_PATH && sag <= contactOffset) continue;
    if (bodies.int(body, BodyRecord.detection) === Detection.Discrete) continue;
    const path = finder.paths.of(simulation, body);
    path.isDrum = isDrum;
    finder.addWaiting(simulation, path);
  }
}

/** Whether a body touches another with a wall that faces its own centre of mass. */
function hasRiders(simulation: Simulation, body: number): boolean {
  const { contacts, contactEdges, manifolds } = simulation;
  if (simulation.isDynamic(body) && !simulation.hasFlag(body, BodyFlag.Compound)) return false;
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    const manifold = simulation.firstManifold(edgeOf(end));
    if (manifold === NONE || !simulation.isDynamic(contactEdges.across(end))) continue;
    manifolds.vector(manifold, ManifoldRecord.normal, normal);
    if (contacts.position(edgeOf(end), ContactRecord.offset, vector).dot(normal) < 0) return true;
  }
  return false;
}

function sweepContacts(simulation: Simulation): void {
  const { awakeContacts, answers, contacts, contactEdges, memory } = simulation;
  const isFew = simulation.stirredBodies.count < FEW_SHARE * simulation.awakeBodies.count;
  if (isFew) listStirredContacts(simulation);
  const count = isFew ? doubtful.count : awakeContacts.count;
  answers.reserve(count + LANES);
  answers.load(isFew ? doubtful.items : awakeContacts.i32, 0, count);
  memory.kernels.findFastPairs(count);
  keepAnswered(answers.f32, isFew ? doubtful.items : awakeContacts.i32, count);
  answers.load(doubtful.items, 0, doubtful.count);
  memory.kernels.cullPairs(doubtful.count);
  keepAnswered(answers.f32, doubtful.items, doubtful.count);
  const { paths } = finder;
  for (let i = 0; i < doubtful.count; i++) {
    const contact = doubtful.items[i];
    if (!contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Solid)) continue;
    if (paths.find(contactEdges.nodeA(contact))?.isWaiting || paths.find(contactEdges.nodeB(contact))?.isWaiting)
      continue;
    const a = contacts.int(contact, ContactRecord.colliders);
    const b = contacts.int(contact, ContactRecord.colliders + 1);
    finder.sweepPair(simulation, a, b, contacts.float(contact, ContactRecord.tolerance) === OUTDATED);
  }
}

/** Lists in `doubtful` the contacts of the bodies that are stirred, each once. */
function listStirredContacts(simulation: Simulation): void {
  const { stirredBodies, contactEdges, awakeContacts } = simulation;
  doubtful.clear();
  for (let i = 0; i < stirredBodies.count; i++) {
    for (let end = contactEdges.first(stirredBodies.items[i]); end !== NONE; end = contactEdges.next(end)) {
      const other = contactEdges.across(end);
      const isOwn = (end & 1) === 1 || !(simulation.isAwake(other) && isStirred(simulation, other));
      if (isOwn && awakeContacts.has(edgeOf(end))) doubtful.push(edgeOf(end));
    }
  }
}

/** Lists in `doubtful` the contacts for which a kernel has answered 1. */
function keepAnswered(answers: Float32Array, contacts: Int32Array, count: number): void {
  doubtful.clear();
  for (let i = 0; i < count; i++) if (answers[i] > 0) doubtful.push(contacts[i]);
}

function play(simulation: Simulation, hit: Hit, host: StepHost): void {
  const { a, b, pathA, pathB } = hit;
  if (hit.isCurrent) {
    finder.paths.time = Math.max(finder.paths.time, hit.time);
    pathA.advance(finder.paths);
    pathB.advance(finder.paths);
    const isSpent = charge(simulation, hit) > MAX_HITS;
    const isResolved = strike.resolve(simulation, hit, host);
    const { paths, count, id } = strike.rewound;
    for (let i = 0; i < count; i++)
      if (paths[i].isCarrier && paths[i].cluster === id) carryAlong(simulation, finder, paths[i]);
    // Scenery that closes in from both sides crushes the body, which is left to the contacts.
    if ((isSpent || !isResolved) && !joinZones(simulation, finder, hit, isResolved)) finder.giveUp(a, b);
    finder.sweepWaiting(simulation);
  }
  if (finder.isSpared(simulation, a, pathA, b, pathB)) finder.sweepPair(simulation, a, b);
}

/** Counts a hit against the lighter of the bodies that can make way, so that a wall can take any number. Returns its count. */
function charge({ bodies }: Simulation, { pathA, pathB }: Hit): number {
  if (!pathA.isMovable && !pathB.isMovable) return MAX_HITS + 1;
  const isLighterA = bodies.double(pathA.slot, BodyRecord.mass) < bodies.double(pathB.slot, BodyRecord.mass);
  return ++(pathA.isMovable && (isLighterA || !pathB.isMovable) ? pathA : pathB).hitCount;
}

/** Brings the rest of the world into line with the bodies whose paths have changed, and takes stretched bounds in again. */
function finish(simulation: Simulation): void {
  const { bodies, history, broadphase, awakeColliders } = simulation;
  const { items, count } = finder.paths;
  for (let i = 0; i < count; i++) {
    const { slot, version, isStretched, end } = items[i];
    if (version > 0) {
      items[i].payForLift(simulation);
      simulation.movedBodies.add(slot);
      const distance = history.position(slot, HistoryRecord.center, vector).distance(end.position);
      bodies.setFloat(slot, BodyRecord.travel, Math.max(distance, bodies.float(slot, BodyRecord.travel)));
    }
    if (!isStretched) continue;
    for (let each = simulation.firstCollider(slot); each !== NONE; each = simulation.nextCollider(each)) {
      if (awakeColliders.has(each)) broadphase.move(each, getFatBounds(simulation, each, bounds));
    }
  }
}
