/**
 * One step, as a list of stages: find the pairs that may touch, find where they do, solve, and then put right what the
 * solver could not see. Contacts are found once, at the start, and the solver's substeps all work from them.
 */

import { applyPendingInput, finishPendingInput } from './bodies/pending-input';
import { finishReshaping } from './bodies/reshape';
import { recolorConstraints } from './constraints';
import { admitManifolds } from './contacts/admit-manifolds';
import { findNewPairs } from './contacts/contacts';
import { updateTouches } from './contacts/touches';
import { updateContacts } from './contacts/update-contacts';
import { keepCentroidsOut } from './continuous/keep-centroids-out';
import { sweepFastBodies } from './continuous/sweep-fast-bodies';
import { updateSleep } from './islands/sleep';
import { wakeByKinematicBodies } from './islands/wake';
import { liftRiders } from './lifting/lifting';
import { refitBounds } from './refit';
import type { Simulation } from './simulation';
import { gatherConstraints, loadSettings, solve } from './solver/solve';
import { chooseSubsteps } from './stiffness/choose-substeps';
import { surveyBodies } from './survey-bodies';
import { callSystems } from './system';
import { updateTriggers } from './triggers';
import { WorldRecord } from './world-record';

/** The parts of a step that are timed apart. */
export const PHASES = [
  'systems',
  'broadphase',
  'narrowphase',
  'islands',
  'solver',
  'continuous',
  'triggers',
  'events',
] as const;

export type Phase = (typeof PHASES)[number];

/** What the layer above adds to a step. */
export interface StepHost {
  modifyContacts(): void;
  /** The same for one manifold, which a sweep has found. Its bodies stand where they hit. */
  modifyHit(manifold: number): void;
  /** Charges the time since the last call to a phase. */
  lap(phase: Phase): void;
}

/** A listener may make the first object of a later system, which must then act just as if the system had been there. */
function prepareSystems(simulation: Simulation, dt: number): void {
  for (let i = 0; i < simulation.systems.length; i++) {
    const system = simulation.systems[i];
    system.beforeSimulation?.(dt);
    i = simulation.systems.indexOf(system);
  }
}

/** Takes the simulation `dt` seconds on. Events are left in the queue. */
export function simulate(simulation: Simulation, dt: number, host: StepHost): void {
  finishReshaping(simulation);
  liftRiders(simulation);
  applyPendingInput(simulation, dt);
  prepareSystems(simulation, dt);
  // The systems' listeners may have edited a body or a surface too.
  finishReshaping(simulation);
  liftRiders(simulation);
  const { systems, world } = simulation;
  recolorConstraints(simulation);
  loadSettings(simulation, dt);
  host.lap('systems');

  findNewPairs(simulation);
  host.lap('broadphase');
  updateContacts(simulation);
  host.lap('narrowphase');
  admitManifolds(simulation);
  wakeByKinematicBodies(simulation);
  host.lap('islands');
  host.modifyContacts();
  callSystems(systems, 'beforeSolve', dt);
  gatherConstraints(simulation, dt);
  callSystems(systems, 'afterGather', dt);
  host.lap('systems');

  chooseSubsteps(simulation);
  host.lap('islands');
  solve(simulation, dt);
  finishPendingInput(simulation, dt);
  surveyBodies(simulation);
  host.lap('solver');
  refitBounds(simulation);
  host.lap('broadphase');
  sweepFastBodies(simulation, host);
  keepCentroidsOut(simulation);
  host.lap('continuous');
  callSystems(systems, 'afterSolve', dt);
  host.lap('systems');

  updateTriggers(simulation);
  host.lap('triggers');
  updateTouches(simulation);
  // Sleep and the clock belong to the whole world.
  if (simulation.isolation) return;
  updateSleep(simulation);
  host.lap('islands');
  world.setDouble(0, WorldRecord.time, world.double(0, WorldRecord.time) + dt);
  world.addInt(0, WorldRecord.stepCount, 1);
}
