/**
 * The solver: sequential impulses with soft constraints and substeps (Erin Catto's "Soft Step", from "Solver2D", 2024).
 *
 * Many small steps with one pass each beat one large step with many passes, because each substep sees where the bodies
 * have got to. Collision detection still runs once: a substep only updates the separations of the points that it found.
 *
 * Heavily loaded bodies take several fine substeps within each of the world's own (multirate integration).
 */

import { clamp } from '../../math/scalar';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { ManifoldRecord } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import { guessFirstForces } from '../statics/first-forces';
import { handOnRelief } from '../statics/unloading';
import { disturb } from '../stiffness/watch';
import { WorldRecord } from '../world-record';
import { dealGroups, type Group, groups } from './groups';
import { finishImpacts, startImpacts } from './impacts';
import { claimMotions, kinematicBodies, layOutGroups } from './layout';
import { CONTACT_SPRING, SCENERY_SPRING, writeSoftness } from './softness';
import { CoarsePass, StepRecord } from './solver-memory';
import { SHORT_STEP_SHARE, WarmStarts } from './warm-starts';
import { relaxWedges } from './wedges';

/**
 * A joint that breaks has by then given whatever it was asked for, and a flimsy fence would have stopped a truck. So the step
 * is solved again without it. That may break others, and those that break in the last of this many attempts have held.
 */
const MAX_ATTEMPTS = 4;

const warmStarts = new WarmStarts();
const gravity = new Vec3();

/** Copies the world's settings to where kernels read them, and forgets the last step's added masses. */
export function loadSettings(simulation: Simulation, dt: number): void {
  const { world, solver } = simulation;
  solver.addedMasses?.table.reset();
  solver.step.setVector(0, StepRecord.gravity, world.position(0, WorldRecord.gravity, gravity));
  solver.step.setFloat(0, StepRecord.contactOffset, simulation.contactOffset);
  solver.step.setFloat(0, StepRecord.dt, dt);
  // A short step does not stiffen the springs, or a stack would bob whenever `dt` varied.
  solver.step.setFloat(0, StepRecord.nominalStep, Math.max(dt, world.double(0, WorldRecord.fixedStep)));
  const stretch = clamp(dt / world.double(0, WorldRecord.fixedStep), 1, 2);
  solver.step.setFloat(0, StepRecord.softening, stretch * stretch);
  solver.step.setFloat(0, StepRecord.bounceThreshold, world.double(0, WorldRecord.bounceThreshold));
  const sleepThreshold = world.int(0, WorldRecord.canSleep) ? world.double(0, WorldRecord.sleepThreshold) : -1;
  solver.step.setFloat(0, StepRecord.sleepThreshold, sleepThreshold);
}

export function gatherConstraints({ solver: { kinds } }: Simulation, dt: number): void {
  for (let i = 0; i < kinds.length; i++) kinds[i].gather?.(dt);
}

export function solve(simulation: Simulation, dt: number): void {
  const { solver } = simulation;
  if (simulation.awakeBodies.count === 0) return;
  handOnRelief(simulation);
  const hasGuesses = guessFirstForces(simulation);
  const share = dt / (SHORT_STEP_SHARE * simulation.world.double(0, WorldRecord.fixedStep));
  let isBouncy = false;
  for (let attempt = 1; ; attempt++) {
    dealGroups(simulation);
    layOutGroups(simulation);
    if (share < 1 && attempt === 1) forEachGroup(simulation, keepWarmStarts);
    isBouncy = prepare(simulation);
    if (hasGuesses) {
      forEachGroup(simulation, adoptLoads);
      disturb(simulation);
    }
    if (isBouncy) startImpacts(simulation);
    takeSubsteps(simulation);
    if (!snapConstraints(simulation, attempt < MAX_ATTEMPTS)) break;
    simulation.manifolds.zero(NONE);
    for (let i = 0; i < solver.kinds.length; i++) solver.kinds[i].rewind?.();
  }

  forEachGroup(simulation, storeContacts);
  if (isBouncy) finishImpacts(simulation);
  forEachGroup(simulation, storeBodies);
  for (let i = 0; i < solver.kinds.length; i++) solver.kinds[i].report?.();
  relaxWedges(simulation, kinematicBodies);
  if (share < 1) warmStarts.blend(share);
  // The empty lanes wrote here.
  simulation.manifolds.zero(NONE);
}

function takeSubsteps(simulation: Simulation): void {
  const { memory, solver } = simulation;
  const coarse = groups.items[0];
  for (let i = 0; i < solver.kinds.length; i++) solver.kinds[i].begin?.();
  for (let substep = 0; substep < coarse.substeps; substep++) {
    select(simulation, coarse);
    memory.kernels.integrateVelocities(coarse.endBody);
    if (substep === 0 || coarse.turns) coarsePass(simulation, warmStart, CoarsePass.WarmStart);
    coarsePass(simulation, push, CoarsePass.Solve);
    for (let i = 1; i < groups.count; i++) takeFineSubsteps(simulation, groups.items[i], substep === 0);
    select(simulation, coarse);
    memory.kernels.integratePositions(coarse.endBody);
    coarsePass(simulation, relax, CoarsePass.Relax);
  }
}

function snapConstraints(simulation: Simulation, mayTakeOut: boolean): boolean {
  const { kinds } = simulation.solver;
  let hasSnapped = false;
  for (let i = 0; i < groups.count; i++) {
    const group = select(simulation, groups.items[i]);
    for (let k = 0; k < kinds.length; k++)
      if (group.kinds & (1 << k) && kinds[k].snap?.(group, mayTakeOut)) hasSnapped = true;
  }
  return hasSnapped;
}

/** The substeps that a group takes within one of the world's own. */
function takeFineSubsteps(simulation: Simulation, group: Group, isFirst: boolean): void {
  const { kernels } = simulation.memory;
  select(simulation, group);
  for (let substep = 0; substep < group.substeps / groups.items[0].substeps; substep++) {
    kernels.integrateVelocities(group.endBody);
    if ((isFirst && substep === 0) || group.turns) warmStart(simulation, group);
    push(simulation, group);
    kernels.integratePositions(group.endBody);
    relax(simulation, group);
  }
}

function warmStart({ solver, memory }: Simulation, group: Group): void {
  for (let i = 0; i < solver.kinds.length; i++) if (group.kinds & (1 << i)) solver.kinds[i].warmStart(group);
  memory.kernels.warmStartContacts(group.endLane);
}

function push({ solver, memory }: Simulation, group: Group): void {
  for (let i = 0; i < solver.kinds.length; i++) if (group.kinds & (1 << i)) solver.kinds[i].solve(group);
  memory.kernels.solveContacts(group.endLane);
  for (let i = 0; i < solver.kinds.length; i++) if (group.kinds & (1 << i)) solver.kinds[i].conclude?.(group, true);
}

function relax({ solver, memory }: Simulation, group: Group): void {
  for (let i = 0; i < solver.kinds.length; i++) if (group.kinds & (1 << i)) solver.kinds[i].relax(group);
  memory.kernels.relaxContacts(group.endLane);
  for (let i = 0; i < solver.kinds.length; i++) if (group.kinds & (1 << i)) solver.kinds[i].conclude?.(group, false);
}

type Stage = (simulation: Simulation, group: Group) => void;

/** Runs a pass over the first group, some of whose constraints may push finer bodies. See couple-levels.kernel.ts. */
function coarsePass(simulation: Simulation, run: Stage, pass: CoarsePass): void {
  const { kernels } = simulation.memory;
  const fineEnd = groups.areCoupled ? groups.count : 0;
  for (let i = 1; i < fineEnd; i++) kernels.noteVelocities(select(simulation, groups.items[i]).firstGuest);
  run(simulation, select(simulation, groups.items[0]));
  for (let i = 1; i < fineEnd; i++) kernels.spreadImpulses(select(simulation, groups.items[i]).firstGuest, pass);
}

/** The first group comes last, and so is left selected. */
function forEachGroup(simulation: Simulation, run: Stage): void {
  for (let i = groups.count - 1; i >= 0; i--) run(simulation, select(simulation, groups.items[i]));
}

/** Fills the solver's working copies. Returns whether any contact is bouncy. */
function prepare(simulation: Simulation): boolean {
  const { solver, memory } = simulation;
  forEachGroup(simulation, loadBodies);
  let isBouncy = false;
  for (let i = groups.count - 1; i >= 0; i--) {
    const group = select(simulation, groups.items[i]);
    if (groups.count > 1) claimMotions(simulation, i > 0 ? group.firstGuest : 0, group.endBody);
    writeSoftness(simulation, group, CONTACT_SPRING, solver.step, 0, StepRecord.dynamicSoftness);
    writeSoftness(simulation, group, SCENERY_SPRING, solver.step, 0, StepRecord.staticSoftness);
    for (let k = 0; k < solver.kinds.length; k++) if (group.kinds & (1 << k)) solver.kinds[k].prepare(group);
    if (memory.kernels.prepareContacts(group.endLane)) isBouncy = true;
  }
  return isBouncy;
}

function loadBodies({ memory, solver }: Simulation, group: Group): void {
  memory.kernels.loadBodies(group.endBody);
  solver.addedMasses?.load(group);
  if (groups.areCoupled && group !== groups.items[0]) memory.kernels.noteGains(group.firstGuest);
}

function adoptLoads({ memory }: Simulation, group: Group): void {
  memory.kernels.adoptLoads(group.endLane);
}

function storeContacts({ memory }: Simulation, group: Group): void {
  memory.kernels.storeContacts(group.endLane);
}

function storeBodies({ solver, memory }: Simulation, group: Group): void {
  memory.kernels.storeBodies(group.firstGuest);
  for (let i = 0; i < solver.kinds.length; i++) if (group.kinds & (1 << i)) solver.kinds[i].finish(group);
}

function keepWarmStarts({ manifolds, solver }: Simulation, group: Group): void {
  for (let i = 0; i < group.manifolds.count; i++) {
    warmStarts.keep(
      manifolds,
      group.manifolds.items[i],
      ManifoldRecord.normalForces,
      ManifoldRecord.staticFriction - ManifoldRecord.normalForces,
    );
    warmStarts.keep(manifolds, group.manifolds.items[i], ManifoldRecord.twistTorque, 1);
  }
  for (let i = 0; i < solver.kinds.length; i++)
    if (group.kinds & (1 << i)) solver.kinds[i].keepWarmStarts(group, warmStarts);
}

/** Tells the kernels where a group starts, and how long its substeps are. */
function select({ solver }: Simulation, group: Group): Group {
  const { f32, i32 } = solver.step;
  const base = groups.items[0].substeps;
  const rate = group.stiffness / f32[StepRecord.nominalStep];
  i32[StepRecord.firstBody] = group.firstBody;
  i32[StepRecord.firstLane] = group.firstLane;
  i32[StepRecord.firstJointLane] = group.firstJointLane;
  f32[StepRecord.substep] = f32[StepRecord.dt] / group.substeps;
  f32[StepRecord.inverseSubstep] = group.substeps / f32[StepRecord.dt];
  f32[StepRecord.substepShare] = base / group.substeps;
  f32[StepRecord.stiffness] = group.stiffness;
  f32[StepRecord.squaredRate] = rate * rate;
  f32[StepRecord.repeatsReaction] = group.turns ? 0 : 1;
  return group;
}
