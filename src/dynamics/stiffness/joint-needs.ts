/** The needs of joints: for the forces that they bore in the last step, and for the weights that hang or loom. */

import { IntList } from '../../math/int-list';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { ConstraintRecord, Solving } from '../constraint-record';
import { IslandRecord, Survey } from '../islands/island-record';
import { isLink } from '../mechanisms/links';
import type { Simulation } from '../simulation';
import { StepRecord } from '../solver/solver-memory';
import { SLENDER_MOMENT_SHARE } from '../tolerances';
import { WorldRecord } from '../world-record';
import {
  EASY_JOINED_RATIO,
  EASY_RATIO,
  EASY_STRAIN,
  EQUAL_JOINT_GIVE,
  JERK,
  JOINT_GIVE,
  JOINT_LIFT,
  JOINT_OMEGA,
  JOINT_TURN_GIVE,
  MAX_LEVERAGE,
  MAX_ROW_TURN,
  NOMINAL_GRAVITY,
  PIVOT_TURN,
  SLENDER_GAP,
  SPAN_LEVERAGE,
  SWING_LEVERAGE,
} from './allowances';
import { raise, rungFor } from './levels';
import { followLoad } from './load-paths';

/** A measured force doubles a joint's stiffness at most once in this many steps. One that has stretched would toss its load. */
const STIFFENING_PERIOD = 8;

/** Each entry is a body, and the substeps and the stiffness that one of its joints wants for it. */
const wanted = IntList.scratch();
const gravity = new Vec3();
const toBody = new Vec3();
const center = new Vec3();

/** For the body whose record is at `at`. */
function isSlender(f32: Float32Array, at: number): boolean {
  const root = f32[at + BodyRecord.momentRoots];
  return root > 0 && root * root < SLENDER_MOMENT_SHARE;
}

/** rad/s, or 0 if the body feels no gyroscopic torque. */
function measureSpin(f32: Float32Array, at: number): number {
  if (f32[at + BodyRecord.momentRoots] === 0) return 0;
  const spin = at + BodyRecord.angularVelocity;
  return Math.sqrt(f32[spin] * f32[spin] + f32[spin + 1] * f32[spin + 1] + f32[spin + 2] * f32[spin + 2]);
}

/** A joint that is solved exactly bears any load. It needs substeps only to follow what turns fast. */
function measureExactNeed(simulation: Simulation, joint: number): void {
  const { constraints, constraintEdges, bodies, world, solver } = simulation;
  const at = joint * ConstraintRecord.size;
  let rate = constraints.f32[at + ConstraintRecord.turnRate] / MAX_ROW_TURN;
  for (let side = 0; side < 2 && constraints.f32[at + ConstraintRecord.torque] === 0; side++) {
    const body = constraintEdges.across(2 * joint + side);
    if (simulation.isDynamic(body)) rate = Math.max(rate, measureSpin(bodies.f32, body * BodyRecord.size) / PIVOT_TURN);
  }
  const need = rate * solver.step.f32[StepRecord.nominalStep];
  constraints.f32[at + ConstraintRecord.need] = need;
  for (let side = 0; side < 2 && need > world.int(0, WorldRecord.substeps); side++) {
    wanted.push(constraintEdges.across(2 * joint + side));
    wanted.push(rungFor(simulation, need));
    wanted.push(0);
  }
}

/** Sets each joint's need from its load. No level changes until `grantJointNeeds`. */
export function measureJointNeeds(simulation: Simulation): void {
  const { awakeConstraints, constraints, islands, world, solver } = simulation;
  const { f32, f64, i32 } = simulation.bodies;
  const base = world.int(0, WorldRecord.substeps);
  const perRoot = solver.step.float(0, StepRecord.nominalStep) / JOINT_OMEGA;
  const mayStiffen = simulation.stepCount % STIFFENING_PERIOD === 0;
  for (let i = 0; i < awakeConstraints.count; i++) {
    const record = awakeConstraints.i32[i] * ConstraintRecord.size;
    if (constraints.i32[record + ConstraintRecord.solving] !== Solving.Iterated) {
      measureExactNeed(simulation, awakeConstraints.i32[i]);
      continue;
    }
    const force = constraints.f32[record + ConstraintRecord.force];
    const torque = constraints.f32[record + ConstraintRecord.torque];
    // Each is the ω² that it takes. The two bodies' gives add up.
    let stretching = 0;
    let bending = 0;
    let storing = 0;
    let straightening = 0;
    // How many times its present force the joint may suddenly have to bear.
    let growth = 0;
    let closing = 0;
    let spinning = 0;
    for (let side = 0; side < 2; side++) {
      const at = constraints.i32[record + ConstraintRecord.nodes + side] * BodyRecord.size;
      if (f32[at + BodyRecord.isDynamic] === 0) continue;
      const mass = f64[(at + BodyRecord.mass) >> 1];
      const survey = i32[at + BodyRecord.island] * IslandRecord.size + IslandRecord.survey;
      const leniency = islands.f32[survey + Survey.JointLeniency];
      // From 1 among equal masses, toward 0 for a body far lighter than what it may have to carry.
      const share = mass / islands.f32[survey + Survey.HeaviestMass];
      const equality = share * share;
      const reach = f32[at + BodyRecord.reach];
      const give =
        leniency * JOINT_GIVE + equality * Math.min(EQUAL_JOINT_GIVE.ofRadius * reach, EQUAL_JOINT_GIVE.most);
      const mostForce = islands.f32[survey + Survey.MostForce];
      // A joint has only its share of a hub's mass. See joints/solver/rows.ts.
      const other = constraints.i32[record + ConstraintRecord.nodes + 1 - side] * BodyRecord.size;
      const sharing = f32[at + (f32[other + BodyRecord.isDynamic] ? BodyRecord.jointCount : BodyRecord.anchorCount)];
      const splits = Math.max(1, sharing / 2);
      stretching += (Math.min(force, mostForce) * splits) / (mass * give);

      const forceShare = force > mostForce ? mostForce / force : 1;
      const torqueShare = torque > mostForce * reach ? (mostForce * reach) / torque : 1;
      const loadShare = Math.min(forceShare, torqueShare);
      const weight = mostForce / MAX_LEVERAGE;
      const count = weight / (NOMINAL_GRAVITY * islands.f32[survey + Survey.HeaviestMass]);
      const energy = leniency * weight * Math.max(JOINT_LIFT.least, JOINT_LIFT.cubic * count * count * count);
      const burden = constraints.f32[record + ConstraintRecord.burden] * loadShare * loadShare;
      storing = Math.max(storing, burden / (2 * energy));
      straightening = (constraints.f32[record + ConstraintRecord.straightening] * forceShare) / EASY_STRAIN;
      const excess = islands.f32[survey + Survey.JoinedMass] - EASY_JOINED_RATIO * mass;
      if (excess > 0 && f32[at + BodyRecord.jointCount] > 1) {
        growth = Math.max(growth, Math.min((JERK.weights * NOMINAL_GRAVITY * excess) / force, JERK.mostGrowth));
      }
      if (isSlender(f32, at)) closing = base * Math.sqrt(constraints.f32[record + ConstraintRecord.gap] / SLENDER_GAP);

      if (torque === 0) {
        spinning = Math.max(spinning, measureSpin(f32, at) / PIVOT_TURN);
        continue;
      }
      const turn = leniency * JOINT_TURN_GIVE + equality * EQUAL_JOINT_GIVE.turn;
      bending += (constraints.f32[record + ConstraintRecord.wrenches + side] * torqueShare) / turn;
    }
    const felt = Math.sqrt(Math.max(stretching, bending, storing)) * perRoot;
    // A jerk is stiffened for at once, while there is no stretch to give back. The others take only substeps.
    const foreseen = Math.sqrt(storing) * growth * perRoot;
    const turning = constraints.f32[record + ConstraintRecord.turnRate] / MAX_ROW_TURN;
    const rate = Math.max(Math.sqrt(straightening), spinning, turning);
    const need = Math.max(felt, foreseen, closing, rate * JOINT_OMEGA * perRoot);
    constraints.f32[record + ConstraintRecord.need] = need;
    if (!(need > base)) continue;
    for (let side = 0; side < 2; side++) {
      const body = constraints.i32[record + ConstraintRecord.nodes + side];
      const most = Math.max(base, i32[body * BodyRecord.size + BodyRecord.stiffness]) * (mayStiffen ? 2 : 1);
      wanted.push(body);
      wanted.push(rungFor(simulation, need));
      wanted.push(rungFor(simulation, Math.max(foreseen, Math.min(felt, most))));
    }
  }
}

/**
 * Whether a joint must have both its bodies on one level, whatever its load. Between two levels it is solved at the
 * world's rate, and cannot hold a slender link. In a pile of many assemblies, stouter ones are left to that.
 */
export function bindsLevels({ bodies, islands, constraints, constraintEdges }: Simulation, joint: number): boolean {
  if (constraints.int(joint, ConstraintRecord.solving) !== Solving.Iterated) return true;
  for (let side = 0; side < 2; side++) {
    const body = constraintEdges.across(2 * joint + side);
    if (bodies.float(body, BodyRecord.isDynamic) === 0) return false;
    if (isSlender(bodies.f32, body * BodyRecord.size)) return true;
    if (islands.float(bodies.int(body, BodyRecord.island), IslandRecord.survey + Survey.JointLeniency) <= 1)
      return true;
  }
  return false;
}

export function grantJointNeeds(simulation: Simulation): void {
  const { items, count } = wanted;
  for (let i = 0; i < count; i += 3) raise(simulation, items[i], items[i + 1], items[i + 2]);
  wanted.clear();
}

/**
 * Stiffens the links of chains and spans for the heavy bodies that hang from them, or are about to land on them. By the
 * time that the load is felt they would have stretched, and to stiffen them then would toss it.
 */
export function foreseeJointLoads(simulation: Simulation, heaviest: number): void {
  const { awakeBodies, bodies, islands, contactEdges, constraintEdges, world, solver } = simulation;
  const weight = world.position(0, WorldRecord.gravity, gravity).length();
  const perRoot = solver.step.float(0, StepRecord.nominalStep) / JOINT_OMEGA;
  for (let i = 0; i < awakeBodies.count; i++) {
    const body = awakeBodies.i32[i];
    // By one joint alone, a light body just dangles.
    if (bodies.float(body, BodyRecord.jointCount) < 2) continue;
    const mass = (2 * bodies.double(body, BodyRecord.mass)) / bodies.float(body, BodyRecord.jointCount);
    if (heaviest <= EASY_JOINED_RATIO * mass || !simulation.isDynamic(body) || isLink(simulation, body)) continue;
    let load = 0;
    if (islands.float(bodies.int(body, BodyRecord.island), IslandRecord.survey + Survey.JoinedMass) > mass) {
      for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
        const other = constraintEdges.across(end);
        if (!simulation.isDynamic(other) || !simulation.awakeConstraints.has(end >> 1)) continue;
        load = Math.max(
          load,
          SWING_LEVERAGE * weight * (bodies.double(other, BodyRecord.mass) / mass - EASY_JOINED_RATIO),
        );
      }
    }
    if (heaviest > EASY_RATIO * mass) {
      for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
        const other = contactEdges.across(end);
        const ratio = bodies.double(other, BodyRecord.mass) / mass - EASY_RATIO;
        if (ratio <= 0 || !simulation.isDynamic(other) || !simulation.isAwake(other)) continue;
        toBody.sub(bodies.position(body, BodyRecord.center, toBody), bodies.position(other, BodyRecord.center, center));
        load = Math.max(load, SPAN_LEVERAGE * ratio * gravity.dot(toBody.normalize(toBody)));
      }
    }
    const need = Math.sqrt(load / JOINT_GIVE) * perRoot;
    if (need > world.int(0, WorldRecord.substeps)) followLoad(simulation, body, ZERO, need, 1);
  }
}
