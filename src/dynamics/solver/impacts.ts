/**
 * Restitution, by impact propagation (after Smith and others, "Reflections on Simultaneous Impact", 2012).
 *
 * Solved all at once, bodies that touch would take an impact as one lump. In real ones it travels as a wave, which is
 * much like one collision after another. So before the substeps, impacts are resolved in rounds. In each, the patches
 * that close fast enough are struck, and those that share a body at one instant are struck together, which keeps a break
 * at pool symmetric. That sets the next patches closing, for the next round. Only what the wave reaches is looked at.
 *
 * The substeps then find the bodies parting, and deal with whatever closes too slowly to bounce.
 */

import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import { IntList } from '../../math/int-list';
import { onScratchRelease } from '../../math/scratch';
import { LANES, NONE } from '../../memory/record';
import { ManifoldRecord } from '../contacts/contact-record';
import { Cluster } from '../impacts/cluster';
import { ImpactGraph } from '../impacts/impact-graph';
import { laneAddress } from '../impacts/lanes';
import { loadImpactSettings, Patch, pointAddress, settings } from '../impacts/patch';
import type { Simulation } from '../simulation';
import { CONTACT_LANE_WORDS, ContactBundle, PointBundle } from './solver-memory';

/** Visits to rows that a step's impacts share. Once they are used up, no more rounds begin. */
const STEP_WORK = 400_000;

/** The visits that any impact may make, however many others there are. */
const LEAST_WORK = 1000;

/** How often a patch may be struck in a step. An elastic ball that just fits between two walls would never be done. */
const MAX_STRIKES = 64;

let graph = new ImpactGraph();
let cluster = new Cluster(graph);
const releasePools = () => {
  graph = new ImpactGraph();
  cluster = new Cluster(graph);
};
/** Indices of patches: those to be looked at for the next round, and those that are struck in this one. */
const listed = IntList.scratch();
const due = IntList.scratch();
const fast = IntList.scratch();
let isManifoldBefore: ((a: number, b: number) => boolean) | null = null;

function isSooner(a: number, b: number): boolean {
  const first = graph.patches.items[a];
  const second = graph.patches.items[b];
  return first.time === second.time ? isManifoldBefore?.(first.slot, second.slot) === true : first.time < second.time;
}

/** After the contacts and the joints have been prepared. */
export function startImpacts(simulation: Simulation): void {
  loadImpactSettings(simulation);
  graph.patches.count = 0;
  findFastLanes(simulation);
  if (fast.count === 0) return;

  onScratchRelease(releasePools);
  graph.reset(simulation);
  cluster.reset();
  listed.clear();
  isManifoldBefore = simulation.isManifoldBefore;
  for (let i = 0; i < fast.count; i++) list(graph.getPatch(simulation, fast.items[i]), 1);
  for (let round = 1; listed.count > 0 && cluster.rows.work < STEP_WORK; round++) {
    findDue(simulation, round);
    strikeDue(simulation, round);
  }
  isManifoldBefore = null;

  const { bodies, patches } = graph;
  for (let i = 0; i < listed.count; i++) patches.items[listed.items[i]].measure(simulation);
  for (let i = 0; i < bodies.count; i++) if (bodies.items[i].struckRound > 0) bodies.items[i].store(simulation);
}

/** After the contacts have been stored. */
export function finishImpacts(simulation: Simulation): void {
  const { items, count } = graph.patches;
  for (let i = 0; i < count; i++) if (items[i].hasPushed) items[i].report(simulation);
}

/** Lists the lanes of bouncy manifolds that have a point which closes fast enough. */
function findFastLanes({ solver, manifolds }: Simulation): void {
  const { i32: slots, count } = solver.contactLanes;
  const { f32, i32: bundleInts } = solver.contactBundles;
  const slowest = -settings.threshold;
  fast.clear();
  for (let first = 0; first < count; first += LANES) {
    const pointCount = bundleInts[first * CONTACT_LANE_WORDS + LANES * ContactBundle.pointCount];
    for (let lane = first; lane < first + LANES; lane++) {
      const address = laneAddress(lane, CONTACT_LANE_WORDS);
      for (let i = 0; i < (pointCount > 2 ? MAX_POINTS : pointCount); i++) {
        if (!(f32[pointAddress(address, i) + LANES * PointBundle.speed] < slowest)) continue;
        const manifold = slots[lane];
        if (manifold !== NONE && manifolds.float(manifold, ManifoldRecord.bounciness) > 0) fast.push(lane);
        break;
      }
    }
  }
}

function list(patch: Patch, round: number): void {
  if (patch.listedRound === round) return;
  patch.listedRound = round;
  listed.push(patch.index);
}

/** Keeps the listed patches that are struck within the step, soonest first. */
function findDue(simulation: Simulation, round: number): void {
  due.clear();
  for (let i = 0; i < listed.count; i++) {
    const patch = graph.patches.items[listed.items[i]];
    if (!patch.measure(simulation) || !patch.isBouncy || !checkDue(simulation, patch, round)) continue;
    // Something without bounce may stop either body first.
    for (let side = 0; side < 2; side++) {
      const body = side === 0 ? patch.a : patch.b;
      if (body.scannedRound === round) continue;
      body.scannedRound = round;
      const { firstLink, endLink } = body;
      for (let k = firstLink; k < endLink; k++) {
        const link = graph.links[k];
        if (!(link instanceof Patch) || link.isBouncy || link.dueRound === round) continue;
        if (link.measure(simulation)) checkDue(simulation, link, round);
      }
    }
  }
  cluster.rows.work += listed.count;
  listed.clear();
  due.sort(isSooner);
}

/** The patch has just been measured, and closes fast. */
function checkDue(simulation: Simulation, patch: Patch, round: number): boolean {
  graph.listLinks(simulation, patch.a);
  graph.listLinks(simulation, patch.b);
  if (patch.strikeCount >= MAX_STRIKES || !patch.findTime(simulation)) return false;
  patch.dueRound = round;
  due.push(patch.index);
  return true;
}

/** A body is struck once in a round. Its later patches wait for the next, and so do those that come after them. */
function strikeDue(simulation: Simulation, round: number): void {
  for (let i = 0; i < due.count; i++) {
    const patch = graph.patches.items[due.items[i]];
    const { a, b } = patch;
    if (a.busyRound === round || b.busyRound === round) {
      if (a.isDynamic) a.busyRound = round;
      b.busyRound = round;
      list(patch, round + 1);
      continue;
    }
    const share = (STEP_WORK - cluster.rows.work) / (2 * (due.count - i));
    if (!cluster.strike(simulation, patch, round, Math.max(Math.floor(share), LEAST_WORK))) continue;
    for (let k = 0; k < cluster.bodyCount; k++) {
      const { firstLink, endLink } = cluster.bodies[k];
      for (let each = firstLink; each < endLink; each++) {
        const link = graph.links[each];
        if (link instanceof Patch) list(link, round + 1);
      }
    }
  }
}
