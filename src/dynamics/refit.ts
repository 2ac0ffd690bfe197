/** Keeps the broadphase's fat bounds around the colliders that move. */

import { Bounds } from '../math/bounds';
import { IntList } from '../math/int-list';
import { Pose } from '../math/pose';
import { Vec3 } from '../math/vec3';
import { LANES } from '../memory/record';
import { BodyRecord } from './bodies/body-record';
import { ColliderRecord } from './bodies/collider-record';
import { getColliderPose } from './bodies/poses';
import { getSweptBounds } from './continuous/swept-bounds';
import { LONG_PATH } from './continuous/tolerances';
import type { Simulation } from './simulation';
import { StepRecord } from './solver/solver-memory';

/** New bounds reach this many steps ahead along the velocity, but no more metres than the second. */
export const LEAD_STEPS = 2;
export const MAX_LEAD = 1;

/**
 * Bounds are made anew once they are this many times roomier than new ones would be. Those of a body that the solver did not
 * move are kept, since whatever places it between steps may have left room on purpose.
 */
export const EXCESS_ROOM = 4;

/** What the kernel did with a collider's fat bounds. Its single precision is too coarse for one that is far out. */
export enum Refit {
  Kept,
  Changed,
  TooFar,
}

const refitted = IntList.scratch();
const tight = new Bounds();
const fat = new Bounds();
const pose = new Pose();
const lead = new Vec3();

export function refitBounds(simulation: Simulation): void {
  const { awakeColliders, answers } = simulation;
  const { count } = awakeColliders;
  awakeColliders.padLanes();
  answers.reserve(count + LANES);
  simulation.memory.kernels.refitColliders(count);
  refitted.clear();
  for (let i = 0; i < count; i++) {
    const answer = answers.f32[i];
    if (answer > Refit.Kept) refitted.push(answer === Refit.Changed ? awakeColliders.i32[i] : -awakeColliders.i32[i]);
  }
  for (let i = 0; i < refitted.count; i++) {
    const collider = refitted.items[i];
    if (collider > 0) simulation.broadphase.update(collider);
    else refitFar(simulation, -collider);
  }
}

/** What the kernel does, in doubles. */
function refitFar(simulation: Simulation, collider: number): void {
  const { bodies, broadphase, contactOffset } = simulation;
  const body = simulation.bodyOf(collider);
  const slack = simulation.colliders.float(collider, ColliderRecord.slack);
  simulation.shapes[collider].getBounds(getColliderPose(simulation, collider, pose), tight).inflate(contactOffset);
  bodies
    .vector(body, BodyRecord.linearVelocity, lead)
    .scale(lead, LEAD_STEPS * simulation.solver.step.f32[StepRecord.dt]);
  const distance = lead.length();
  if (distance > MAX_LEAD) lead.scale(lead, MAX_LEAD / distance);
  if (broadphase.getBounds(collider, fat).contains(tight)) {
    if (bodies.float(body, BodyRecord.travel) === 0) return;
    if (tight.inflate(EXCESS_ROOM * (Math.min(distance, MAX_LEAD) + 2 * slack)).contains(fat)) return;
  }
  simulation.shapes[collider]
    .getBounds(pose, tight)
    .inflate(contactOffset + slack)
    .sweep(lead);
  if (bodies.float(body, BodyRecord.travel) <= LONG_PATH) tight.include(getSweptBounds(simulation, collider, fat));
  broadphase.move(collider, tight);
}
