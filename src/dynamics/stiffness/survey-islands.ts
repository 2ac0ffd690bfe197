/** Notes in each awake island the few figures about the whole of it on which its constraints' needs depend. */

import { IntList } from '../../math/int-list';
import { clamp } from '../../math/scalar';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { ConstraintRecord } from '../constraint-record';
import { IslandRecord, Survey } from '../islands/island-record';
import type { Simulation } from '../simulation';
import { hasSceneryColor } from '../solver/colors';
import { getNormalForce } from '../statics/contact-forces';
import { LEAST_RELIEF, relieveBody } from '../statics/unloading';
import { WorldRecord } from '../world-record';
import { EASY_JOINED_RATIO, EASY_RATIO, JOINT_LENIENCY, MAX_LEVERAGE, NOMINAL_BODY_COUNT } from './allowances';
import { disturb } from './watch';

/** However large the island, its allowances grow no more than this. */
const MAX_LENIENCY = 1.5;

/** m/s². Any body may be pushed about this hard, with or without gravity. */
const LEAST_ACCELERATION = 10;

/** A body with this many times as many partners is as many times lighter to each. See solver/mass-splitting.ts. */
const HUB_PARTNERS = 4;

const BRACING_SHARE = 0.25;

const gravity = new Vec3();
const down = new Vec3();

/** The bodies that have more than the world's substeps, or that ask for more. */
export const promotedBodies = new IntList();

/** Returns the mass of the heaviest awake body. */
export function surveyIslands(simulation: Simulation): number {
  const { awakeBodies, islands } = simulation;
  const { i32, f32, f64 } = simulation.bodies;
  down.normalize(simulation.world.position(0, WorldRecord.gravity, gravity));
  promotedBodies.clear();
  let heaviest = 0;
  let lightest = Infinity;
  for (let i = 0; i < awakeBodies.count; i++) {
    const first = awakeBodies.i32[i];
    if (i32[first * BodyRecord.size + BodyRecord.previousInIsland] !== NONE || !simulation.isDynamic(first)) continue;
    const isAlone = i32[first * BodyRecord.size + BodyRecord.nextInIsland] === NONE;
    let top = Infinity;
    let bottom = -Infinity;
    let brace = Infinity;
    let heaviestMass = 0;
    let joinedMass = 0;
    let strongest = 0;
    let count = 0;
    let jointEnds = 0;
    for (let body = first; body !== NONE; body = i32[body * BodyRecord.size + BodyRecord.nextInIsland], count++) {
      const at = body * BodyRecord.size;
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
      if (force > strongest) strongest = force;
      if (mass * LEAST_ACCELERATION > strongest) strongest = mass * LEAST_ACCELERATION;
      if (depth < top) top = depth;
      if (!isAlone && depth < brace && hasSceneryColor(simulation, body) && isBraced(simulation, body)) brace = depth;
      if (depth > bottom) bottom = depth;
      if (mass > heaviestMass) heaviestMass = mass;
      const borne = mass / Math.max(1, f32[at + BodyRecord.partnerCount] / HUB_PARTNERS);
      if (borne < lightest) lightest = borne;
      jointEnds += f32[at + BodyRecord.jointCount] - f32[at + BodyRecord.anchorCount];
      if (mass > joinedMass && f32[at + BodyRecord.jointCount] > 0) joinedMass = mass;
      if (i32[at + BodyRecord.substeps] + i32[at + BodyRecord.minSubsteps] > 0) promotedBodies.push(body);
    }
    const survey = i32[first * BodyRecord.size + BodyRecord.island] * IslandRecord.size + IslandRecord.survey;
    islands.f32[survey + Survey.Leniency] = Math.min(Math.sqrt(count / NOMINAL_BODY_COUNT), MAX_LENIENCY);
    islands.f32[survey + Survey.HeaviestMass] = heaviestMass;
    if (heaviestMass > heaviest) heaviest = heaviestMass;
    const assemblies = (count - jointEnds / 2) / JOINT_LENIENCY.assemblies;
    islands.f32[survey + Survey.JointLeniency] = clamp(assemblies, 1, JOINT_LENIENCY.most);
    islands.f32[survey + Survey.Height] = Math.min(bottom, brace) - top;
    islands.f32[survey + Survey.JoinedMass] = joinedMass;
    islands.f32[survey + Survey.MostForce] = MAX_LEVERAGE * count * strongest;
  }
  addDrives(simulation);
  if (heaviest > (simulation.awakeConstraints.count > 0 ? EASY_JOINED_RATIO : EASY_RATIO) * lightest)
    disturb(simulation);
  return heaviest;
}

/** Whether scenery bears a good part of a body's weight, or pushes it as hard. */
function isBraced(simulation: Simulation, body: number): boolean {
  const { contactEdges } = simulation;
  const least = BRACING_SHARE * simulation.bodies.float(body, BodyRecord.formerForce);
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    if (simulation.isDynamic(contactEdges.across(end))) continue;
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
