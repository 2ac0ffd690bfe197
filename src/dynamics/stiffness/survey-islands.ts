/** Notes in each awake island the few figures about the whole of it on which its constraints' needs depend. */

import { IntList } from '../../math/int-list';
import { clamp } from '../../math/scalar';
import { onScratchRelease } from '../../math/scratch';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { ConstraintRecord } from '../constraint-record';
import { isWithScenery } from '../contacts/contacts';
import { IslandRecord, Survey } from '../islands/island-record';
import type { Simulation } from '../simulation';
import { hasSceneryColor } from '../solver/colors';
import { getNormalForce } from '../statics/contact-forces';
import { LEAST_RELIEF, relieveBody } from '../statics/unloading';
import { WorldRecord } from '../world-record';
import {
  EASY_JOINED_RATIO,
  EASY_RATIO,
  HUB_PARTNERS,
  JOINT_LENIENCY,
  MAX_LEVERAGE,
  NOMINAL_BODY_COUNT,
} from './allowances';
import { disturb } from './watch';

/** However large the island, its allowances grow no more than this. */
const MAX_LENIENCY = 1.5;

/** m/s². Any body may be pushed about this hard, with or without gravity. */
const LEAST_ACCELERATION = 10;

const BRACING_SHARE = 0.25;

const gravity = new Vec3();
const down = new Vec3();

/** The bodies that have more than the world's substeps, or that ask for more. */
export const promotedBodies = IntList.scratch();

/** What is gathered over the bodies of an island. Depths are along gravity. None depends on the order of the bodies. */
enum Tally {
  Count,
  Top,
  Bottom,
  /** The depth of the highest body that scenery braces. */
  Brace,
  HeaviestMass,
  JoinedMass,
  /** The greatest force on any one body. */
  Strongest,
  JointEnds,
  SquaredSpeed,
  Size,
}

const surveyed = IntList.scratch();
/** By island. Between surveys every count is 0. */
let tallies = new Float64Array(0);
const releaseArrays = () => {
  tallies = new Float64Array(0);
};

/** Returns the mass of the heaviest awake body. */
export function surveyIslands(simulation: Simulation): number {
  const { islands } = simulation;
  if (tallies.length < Tally.Size * islands.count) {
    tallies = new Float64Array(2 * Tally.Size * islands.count);
    onScratchRelease(releaseArrays);
  }
  const lightest = tallyBodies(simulation);
  let heaviest = 0;
  for (let i = 0; i < surveyed.count; i++) {
    const at = Tally.Size * surveyed.items[i];
    const survey = surveyed.items[i] * IslandRecord.size + IslandRecord.survey;
    const count = tallies[at + Tally.Count];
    const assemblies = (count - tallies[at + Tally.JointEnds] / 2) / JOINT_LENIENCY.assemblies;
    const foot = Math.min(tallies[at + Tally.Bottom], tallies[at + Tally.Brace]);
    islands.f32[survey + Survey.Leniency] = Math.min(Math.sqrt(count / NOMINAL_BODY_COUNT), MAX_LENIENCY);
    islands.f32[survey + Survey.HeaviestMass] = tallies[at + Tally.HeaviestMass];
    islands.f32[survey + Survey.SquaredSpeed] = tallies[at + Tally.SquaredSpeed];
    islands.f32[survey + Survey.JointLeniency] = clamp(assemblies, 1, JOINT_LENIENCY.most);
    islands.f32[survey + Survey.Height] = foot - tallies[at + Tally.Top];
    islands.f32[survey + Survey.JoinedMass] = tallies[at + Tally.JoinedMass];
    islands.f32[survey + Survey.MostForce] = MAX_LEVERAGE * count * tallies[at + Tally.Strongest];
    if (tallies[at + Tally.HeaviestMass] > heaviest) heaviest = tallies[at + Tally.HeaviestMass];
    tallies[at + Tally.Count] = 0;
  }
  addDrives(simulation);
  if (heaviest > (simulation.awakeConstraints.count > 0 ? EASY_JOINED_RATIO : EASY_RATIO) * lightest)
    disturb(simulation);
  return heaviest;
}

/**
 * Returns the least mass that any body opposes to one of its partners. The bodies are taken from the awake set: along an
 * island's own list, the processor would wait for each record before it knew where the next one was.
 */
function tallyBodies(simulation: Simulation): number {
  const { awakeBodies } = simulation;
  const { i32, f32, f64 } = simulation.bodies;
  const tally = tallies;
  down.normalize(simulation.world.position(0, WorldRecord.gravity, gravity));
  surveyed.clear();
  promotedBodies.clear();
  let lightest = Infinity;
  for (let i = 0; i < awakeBodies.count; i++) {
    const body = awakeBodies.i32[i];
    const at = body * BodyRecord.size;
    if (f32[at + BodyRecord.isDynamic] === 0) continue;
    const center = (at + BodyRecord.center) >> 1;
    const depth = f64[center] * down.x + f64[center + 1] * down.y + f64[center + 2] * down.z;
    const mass = f64[(at + BodyRecord.mass) >> 1];
    const gravityMass = mass * f64[(at + BodyRecord.gravityScale) >> 1];
    const x = gravityMass * gravity.x + f32[at + BodyRecord.force] + f32[at + BodyRecord.rowForce];
    const y = gravityMass * gravity.y + f32[at + BodyRecord.force + 1] + f32[at + BodyRecord.rowForce + 1];
    const z = gravityMass * gravity.z + f32[at + BodyRecord.force + 2] + f32[at + BodyRecord.rowForce + 2];
    const force = Math.sqrt(x * x + y * y + z * z);
    const lost = f32[at + BodyRecord.formerForce] - force;
    if (lost > LEAST_RELIEF * mass) relieveBody(simulation, body, lost);
    f32[at + BodyRecord.formerForce] = force;
    f32[at + BodyRecord.drive] = 0;
    const borne = (mass * HUB_PARTNERS) / Math.max(HUB_PARTNERS, f32[at + BodyRecord.partnerCount] | 0);
    if (borne < lightest) lightest = borne;
    if (i32[at + BodyRecord.substeps] + i32[at + BodyRecord.minSubsteps] > 0) promotedBodies.push(body);

    const to = Tally.Size * i32[at + BodyRecord.island];
    if (tally[to + Tally.Count]++ === 0) {
      surveyed.push(i32[at + BodyRecord.island]);
      tally[to + Tally.Top] = tally[to + Tally.Bottom] = depth;
      tally[to + Tally.Brace] = Infinity;
      for (let part = Tally.HeaviestMass; part < Tally.Size; part++) tally[to + part] = 0;
    }
    if (depth < tally[to + Tally.Top]) tally[to + Tally.Top] = depth;
    if (depth > tally[to + Tally.Bottom]) tally[to + Tally.Bottom] = depth;
    const isAlone = (i32[at + BodyRecord.previousInIsland] | i32[at + BodyRecord.nextInIsland]) === NONE;
    if (!isAlone && depth < tally[to + Tally.Brace] && hasSceneryColor(simulation, body) && isBraced(simulation, body))
      tally[to + Tally.Brace] = depth;
    if (mass > tally[to + Tally.HeaviestMass]) tally[to + Tally.HeaviestMass] = mass;
    if (force > tally[to + Tally.Strongest]) tally[to + Tally.Strongest] = force;
    if (mass * LEAST_ACCELERATION > tally[to + Tally.Strongest])
      tally[to + Tally.Strongest] = mass * LEAST_ACCELERATION;
    const velocity = at + BodyRecord.linearVelocity;
    const squaredSpeed =
      f32[velocity] * f32[velocity] + f32[velocity + 1] * f32[velocity + 1] + f32[velocity + 2] * f32[velocity + 2];
    if (squaredSpeed > tally[to + Tally.SquaredSpeed]) tally[to + Tally.SquaredSpeed] = squaredSpeed;
    const jointCount = f32[at + BodyRecord.jointCount];
    if (jointCount === 0) continue;
    tally[to + Tally.JointEnds] += jointCount - f32[at + BodyRecord.anchorCount];
    if (mass > tally[to + Tally.JoinedMass]) tally[to + Tally.JoinedMass] = mass;
  }
  return lightest;
}

/** Whether scenery bears a good part of a body's weight, or pushes it as hard. */
function isBraced(simulation: Simulation, body: number): boolean {
  const { contactEdges } = simulation;
  const least = BRACING_SHARE * simulation.bodies.float(body, BodyRecord.formerForce);
  for (let end = contactEdges.first(body); isWithScenery(simulation, end); end = contactEdges.next(end)) {
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      if (getNormalForce(simulation, each) > least) return true;
    }
  }
  return false;
}

function addDrives(simulation: Simulation): void {
  const { awakeConstraints, constraints, constraintEdges, bodies, islands } = simulation;
  for (let i = 0; i < awakeConstraints.count; i++) {
    const joint = awakeConstraints.i32[i];
    const drive = constraints.float(joint, ConstraintRecord.drive);
    for (let side = 0; side < 2 && drive > 0; side++) {
      const body = constraintEdges.across(2 * joint + side);
      if (bodies.float(body, BodyRecord.isDynamic) === 0) continue;
      const island = bodies.int(body, BodyRecord.island);
      const field = IslandRecord.survey + Survey.MostForce;
      islands.setFloat(island, field, Math.max(islands.float(island, field), MAX_LEVERAGE * drive));
      disturb(simulation);
      bodies.setFloat(body, BodyRecord.drive, Math.max(bodies.float(body, BodyRecord.drive), drive));
    }
  }
}
