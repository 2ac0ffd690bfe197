/**
 * Gives more substeps to the bodies whose constraints would otherwise give too much. allowances.ts says how many.
 *
 * Each constraint has a need. One that needs more than the world's substeps raises its two bodies, and a raised body
 * raises its neighbours across the constraints that share its load. So the work goes where the load is: under a heavy
 * crate on a large pile, and not into the rest of the pile. solver/solve.ts steps the levels together.
 *
 * Substeps allow stiffer constraints, but the two are chosen apart. To stiffen a spring while it is pressed does work on
 * it, and a heavy body would be thrown back higher than it fell from. So an impact raises only the substeps, which
 * makes the constraints viscous and soaks it up.
 */

import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { LANES, NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { getPush } from '../bodies/support';
import { ConstraintRecord } from '../constraint-record';
import { ManifoldFlag, ManifoldRecord, Need, PARTING } from '../contacts/contact-record';
import { firstInIsland, islandOf, nextInIsland } from '../islands/islands';
import { isBorne } from '../mechanisms/links';
import type { Simulation } from '../simulation';
import { releaseManifold } from '../statics/unloading';
import { WorldRecord } from '../world-record';
import { bindsLevels, foreseeJointLoads, grantJointNeeds, measureJointNeeds } from './joint-needs';
import { raise, raisedBodies, rungFor } from './levels';
import { followLoad, forgetPaths } from './load-paths';
import { promotedBodies, surveyIslands } from './survey-islands';
import { isTimeToLook } from './watch';

/** Levels fall only once in this many steps, so that they do not go back and forth. */
const DEMOTION_PERIOD = 32;

const foreseen = IntList.scratch();
const formerLevels = IntList.scratch();
const push = new Vec3();

export function chooseSubsteps(simulation: Simulation): void {
  if (!isTimeToLook(simulation)) return;
  const heaviest = surveyIslands(simulation);
  const mayDemote = simulation.stepCount % DEMOTION_PERIOD === 0;
  for (let i = 0; i < simulation.solver.kinds.length; i++) simulation.solver.kinds[i].survey?.();
  measureJointNeeds(simulation);
  if (mayDemote) dropLevels(simulation);
  grantJointNeeds(simulation);
  measureContactNeeds(simulation);
  if (simulation.awakeConstraints.count > 0) foreseeJointLoads(simulation, heaviest);
  foreseeContactLoads(simulation);
  forgetPaths(simulation);
  if (mayDemote) easeDemotion(simulation);
  grantRequests(simulation);
  simulation.world.setInt(0, WorldRecord.hasLevels, +(raisedBodies.count + promotedBodies.count > 0));
  for (let i = 0; i < promotedBodies.count; i++) raisedBodies.push(promotedBodies.items[i]);
  while (raisedBodies.count > 0) raiseNeighbours(simulation, raisedBodies.pop());
}

function dropLevels({ bodies }: Simulation): void {
  formerLevels.clear();
  for (let i = 0; i < promotedBodies.count; i++) {
    const body = promotedBodies.items[i];
    formerLevels.push(bodies.int(body, BodyRecord.substeps));
    formerLevels.push(bodies.int(body, BodyRecord.stiffness));
    bodies.setInt(body, BodyRecord.substeps, 0);
    bodies.setInt(body, BodyRecord.stiffness, 0);
  }
}

/** A body that still needs more than the world's substeps keeps what it had, or half of that if half is plenty. */
function easeDemotion(simulation: Simulation): void {
  const { bodies } = simulation;
  for (let i = 0; i < promotedBodies.count; i++) {
    const body = promotedBodies.items[i];
    const substeps = bodies.int(body, BodyRecord.substeps);
    if (substeps === 0) continue;
    const stiffness = ease(simulation, formerLevels.items[2 * i + 1], bodies.int(body, BodyRecord.stiffness));
    raise(simulation, body, ease(simulation, formerLevels.items[2 * i], substeps), stiffness);
  }
}

const ease = (simulation: Simulation, former: number, needed: number): number =>
  rungFor(simulation, former > 2 * needed ? former >> 1 : former);

function measureContactNeeds(simulation: Simulation): void {
  const { awakeManifolds, manifolds, contactEdges, answers, world } = simulation;
  const base = world.int(0, WorldRecord.substeps);
  awakeManifolds.padLanes();
  answers.reserve(awakeManifolds.count + LANES);
  simulation.memory.kernels.measureContactNeeds(awakeManifolds.count);
  // The empty lanes wrote here.
  manifolds.zero(NONE);
  foreseen.clear();
  for (let i = 0; i < awakeManifolds.count; i++) {
    if (!(answers.f32[i] > base)) continue;
    const manifold = awakeManifolds.i32[i];
    if (manifolds.hasBits(manifold, ManifoldRecord.flags, ManifoldFlag.Skipped)) continue;
    if (manifolds.float(manifold, ManifoldRecord.needs + Need.Side) === PARTING) {
      releaseManifold(simulation, manifold);
      continue;
    }
    const contact = manifolds.int(manifold, ManifoldRecord.contact);
    if (isBorne(simulation, contactEdges.nodeA(contact), contactEdges.nodeB(contact))) continue;
    if (foreseenNeed(simulation, manifold) > base) foreseen.push(manifold);
    const rung = rungFor(simulation, manifolds.float(manifold, ManifoldRecord.needs + Need.Load));
    raise(simulation, contactEdges.nodeA(contact), rung, rung);
    raise(simulation, contactEdges.nodeB(contact), rung, rung);
  }
}

function foreseenNeed({ manifolds }: Simulation, manifold: number): number {
  return Math.max(
    manifolds.float(manifold, ManifoldRecord.needs + Need.Weight),
    manifolds.float(manifold, ManifoldRecord.needs + Need.Impact),
  );
}

function foreseeContactLoads(simulation: Simulation): void {
  const { manifolds, contactEdges } = simulation;
  // A body is followed in the direction of its greatest load, and the order must not depend on slots.
  foreseen.sort(simulation.isManifoldBefore);
  for (let i = 0; i < foreseen.count; i++) {
    const manifold = foreseen.items[i];
    const end =
      2 * manifolds.int(manifold, ManifoldRecord.contact) + manifolds.float(manifold, ManifoldRecord.needs + Need.Side);
    const need = foreseenNeed(simulation, manifold);
    const stiffShare = manifolds.float(manifold, ManifoldRecord.needs + Need.Weight) / need;
    getPush(simulation, manifold, end, push);
    if (!followLoad(simulation, contactEdges.across(end ^ 1), push, need, stiffShare)) continue;
    manifolds.setFloat(
      manifold,
      ManifoldRecord.needs + Need.Load,
      Math.max(need, manifolds.float(manifold, ManifoldRecord.needs + Need.Load)),
    );
  }
}

/** A body's `minSubsteps` holds for its whole island. */
function grantRequests(simulation: Simulation): void {
  const { bodies, world } = simulation;
  const base = world.int(0, WorldRecord.substeps);
  for (let i = 0; i < promotedBodies.count; i++) {
    const asker = promotedBodies.items[i];
    const count = base * Math.ceil(bodies.int(asker, BodyRecord.minSubsteps) / base);
    const first = firstInIsland(simulation, islandOf(simulation, asker));
    if (count <= base || count <= bodies.int(first, BodyRecord.mark)) continue;
    bodies.setInt(first, BodyRecord.mark, count);
    for (let body = first; body !== NONE; body = nextInIsland(simulation, body)) raise(simulation, body, count, count);
  }
  for (let i = 0; i < promotedBodies.count; i++) {
    bodies.setInt(firstInIsland(simulation, islandOf(simulation, promotedBodies.items[i])), BodyRecord.mark, 0);
  }
}

/**
 * Hands a body's level on across the constraints that bear enough to matter. The further the level is above the world's
 * own, the less that takes, so a zone grows with its load.
 */
function raiseNeighbours(simulation: Simulation, body: number): void {
  const { bodies, manifolds, constraints, contactEdges, constraintEdges } = simulation;
  const base = simulation.world.int(0, WorldRecord.substeps);
  const substeps = bodies.int(body, BodyRecord.substeps);
  const stiffness = bodies.int(body, BodyRecord.stiffness);
  if (substeps === 0) return;
  const least = base * Math.sqrt(base / substeps);
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      if (!(manifolds.float(each, ManifoldRecord.needs + Need.Load) > least)) continue;
      if (simulation.awakeManifolds.has(each)) raise(simulation, contactEdges.across(end), substeps, stiffness);
    }
  }
  for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
    const joint = edgeOf(end);
    if (!simulation.awakeConstraints.has(joint)) continue;
    if (constraints.float(joint, ConstraintRecord.need) > least || bindsLevels(simulation, joint))
      raise(simulation, constraintEdges.across(end), substeps, stiffness);
  }
}
