/**
 * The solver: sequential impulses with soft constraints and substeps (Erin Catto's "Soft Step", from "Solver2D", 2024).
 *
 * Many small steps with one pass each beat one large step with many passes, because each substep sees where the bodies
 * have got to. Collision detection still runs once: a substep only updates the separations of the points that it found.
 */

import { Vec3 } from '../../math/vec3';
import { LANES, NONE } from '../../memory/record';
import { BodyRecord, BodyType } from '../bodies/body-record';
import { ManifoldFlag, ManifoldRecord } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import { WorldRecord } from '../world-record';
import { Bundler } from './bundler';
import { forEachGroup, type Group } from './groups';
import { finishImpacts, startImpacts } from './impacts';
import { CONTACT_SPRING, SCENERY_SPRING, writeSoftness } from './softness';
import { FIRST_MOTION, StepRecord, TRASH_MOTION } from './solver-memory';
import { SHORT_STEP_SHARE, WarmStarts } from './warm-starts';

/** Manifolds of one point, of two, and of more are bundled apart. */
const POINT_CLASS_COUNT = 3;

const bundler = new Bundler(POINT_CLASS_COUNT);
const warmStarts = new WarmStarts();
const gravity = new Vec3();

/** Copies the world's settings to where kernels read them. */
export function loadSettings(simulation: Simulation, dt: number): void {
  const { world, solver } = simulation;
  solver.step.setVector(0, StepRecord.gravity, world.position(0, WorldRecord.gravity, gravity));
  solver.step.setFloat(0, StepRecord.contactOffset, simulation.contactOffset);
  solver.step.setFloat(0, StepRecord.dt, dt);
  solver.step.setFloat(0, StepRecord.bounceThreshold, world.double(0, WorldRecord.bounceThreshold));
  solver.step.setFloat(0, StepRecord.sleepThreshold, world.double(0, WorldRecord.sleepThreshold));
}

export function solve(simulation: Simulation, dt: number): void {
  forEachGroup(simulation, dt, solveGroup);
}

function solveGroup(simulation: Simulation, group: Group, dt: number): void {
  const { solver, memory } = simulation;
  const joints = group.constraints.count > 0 ? solver.constraints : null;
  setSubstep(simulation, group, dt);
  listBodies(simulation, group);
  bundleManifolds(simulation, group);
  fitBundles(simulation);
  solver.reserve();
  const bodyCount = solver.bodies.count;
  const laneCount = solver.contactLanes.count;

  const share = dt / (SHORT_STEP_SHARE * simulation.world.double(0, WorldRecord.fixedStep));
  if (share < 1) keepWarmStarts(simulation, group);
  const isBouncy = prepare(simulation, group, dt);
  if (isBouncy && startImpacts(simulation, group)) prepare(simulation, group, dt);
  const { kernels } = memory;

  for (let substep = 0; substep < group.substeps; substep++) {
    kernels.integrateVelocities(bodyCount);
    joints?.warmStart();
    if (substep === 0 || joints) kernels.warmStartContacts(laneCount);
    joints?.solve();
    kernels.solveContacts(laneCount);
    kernels.integratePositions(bodyCount);
    joints?.relax();
    kernels.relaxContacts(laneCount);
  }

  kernels.storeContacts(laneCount);
  if (isBouncy) finishImpacts(simulation);
  kernels.storeBodies(group.bodies.count);
  joints?.finish();
  if (share < 1) warmStarts.blend(share);
  // The empty lanes wrote here.
  simulation.manifolds.zero(NONE);
}

/** Fills the solver's working copies. Returns whether any contact is bouncy. */
function prepare({ solver, memory }: Simulation, group: Group, dt: number): boolean {
  memory.kernels.loadBodies(solver.bodies.count);
  if (group.constraints.count > 0) solver.constraints?.prepare(group, dt);
  return memory.kernels.prepareContacts(solver.contactLanes.count) !== 0;
}

function keepWarmStarts({ manifolds, solver }: Simulation, group: Group): void {
  const { normalForces, staticFriction, twistTorque } = ManifoldRecord;
  for (let i = 0; i < group.manifolds.count; i++) {
    warmStarts.keep(manifolds, group.manifolds.items[i], normalForces, staticFriction - normalForces);
    warmStarts.keep(manifolds, group.manifolds.items[i], twistTorque, 1);
  }
  solver.constraints?.keepWarmStarts(group, warmStarts);
}

function setSubstep(simulation: Simulation, group: Group, dt: number): void {
  const { step } = simulation.solver;
  const substep = dt / group.substeps;
  step.setFloat(0, StepRecord.substep, substep);
  step.setFloat(0, StepRecord.inverseSubstep, 1 / substep);
  // A joint's Jacobian turns from one substep to the next, so its reaction cannot simply be repeated.
  step.setFloat(0, StepRecord.repeatsReaction, group.constraints.count > 0 ? 0 : 1);
  writeSoftness(simulation, group, dt, CONTACT_SPRING, step, 0, StepRecord.dynamicSoftness);
  writeSoftness(simulation, group, dt, SCENERY_SPRING, step, 0, StepRecord.staticSoftness);
}

function listBody(simulation: Simulation, body: number): void {
  const motion = FIRST_MOTION + simulation.solver.bodies.push(body);
  simulation.bodies.setInt(body, BodyRecord.motion, motion);
  simulation.bodies.setInt(body, BodyRecord.motion + 1, simulation.isDynamic(body) ? motion : TRASH_MOTION);
}

/** Lists a moving kinematic body that the group touches, unless it is listed already. */
function listGuest(simulation: Simulation, body: number): void {
  if (simulation.typeOf(body) !== BodyType.Kinematic || !simulation.isAwake(body)) return;
  const listed = simulation.solver.bodies;
  const index = simulation.bodies.int(body, BodyRecord.motion) - FIRST_MOTION;
  if (index < 0 || index >= listed.count || listed.i32[index] !== body) listBody(simulation, body);
}

/** Gives each body its motion. The group's own come first, in whole bundles; its copies of kinematic bodies follow. */
function listBodies(simulation: Simulation, group: Group): void {
  const { solver, manifolds, contactEdges, constraintEdges } = simulation;
  solver.bodies.reset();
  for (let i = 0; i < group.bodies.count; i++) listBody(simulation, group.bodies.items[i]);
  if (group.substeps > simulation.world.int(0, WorldRecord.substeps)) {
    while (solver.bodies.count % LANES !== 0) solver.bodies.push(NONE);
    for (let i = 0; i < group.manifolds.count; i++) {
      listGuest(simulation, contactEdges.nodeA(manifolds.int(group.manifolds.items[i], ManifoldRecord.contact)));
    }
    for (let i = 0; i < group.constraints.count; i++) {
      listGuest(simulation, constraintEdges.nodeA(group.constraints.items[i]));
      listGuest(simulation, constraintEdges.nodeB(group.constraints.items[i]));
    }
  }
  solver.bodies.padLanes();
}

/**
 * Each manifold is promised one lane, but those of the overflow take a whole bundle. Where memory is short for that, the
 * last bundles are left unsolved.
 */
function fitBundles(simulation: Simulation): void {
  const { contactLanes, contactBundles } = simulation.solver;
  contactBundles.reserve(Math.min(contactLanes.count, simulation.manifolds.capacity));
  if (contactBundles.tryReserving(contactLanes.count)) return;
  contactLanes.count = contactBundles.capacity - (contactBundles.capacity % LANES);
  simulation.passedLimit = 'memory';
}

function bundleManifolds({ manifolds, solver, isManifoldBefore }: Simulation, group: Group): void {
  const { i32 } = manifolds;
  const { items, count } = group.manifolds;
  for (let i = 0; i < count; i++) {
    const at = items[i] * ManifoldRecord.size;
    if (i32[at + ManifoldRecord.flags] & ManifoldFlag.Skipped) continue;
    const pointClass = Math.min(i32[at + ManifoldRecord.pointCount], POINT_CLASS_COUNT) - 1;
    bundler.add(items[i], i32[at + ManifoldRecord.color], pointClass);
  }
  bundler.pack(solver.contactLanes, isManifoldBefore);
}
