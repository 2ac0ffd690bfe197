/**
 * Input that is given once a frame, and must do the same at every frame rate.
 *
 * A force given between steps acts for as long as the next frame lasts. Each step takes the part of that impulse which
 * falls within its own time, so a steady force is exactly steady however frames and steps interleave.
 *
 * A target pose is due at the end of the frame. A single one is reached by the last step that the frame runs. One that
 * follows another is due at the frame's true end, between two steps, so that a platform on a path moves evenly.
 */

import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Table } from '../../memory/table';
import { wakeBody } from '../islands/wake';
import type { Simulation } from '../simulation';
import { BodyRecord } from './body-record';
import { addStepForce, addToField } from './forces';
import { PendingFlag, PendingRecord } from './pending-record';
import { getBodyPose, writeBodyPose } from './poses';

/** A target that is due within this many steps is reached now: the excess is only rounding. */
const DUE_STEPS = 1 + 1e-6;

const MOVES = PendingFlag.MovesPosition | PendingFlag.MovesRotation;
const force = new Vec3();
const torque = new Vec3();
const vector = new Vec3();
const pose = new Pose();
const turn = new Quat();
const inverse = new Quat();

/** The body's record of pending input, which is made if it has none. */
export function pendingOf({ bodies, pendingInputs }: Simulation, body: number): number {
  let pending = bodies.int(body, BodyRecord.pendingInput);
  if (pending === NONE) {
    pending = pendingInputs.allocate();
    pendingInputs.setInt(pending, PendingRecord.body, body);
    pendingInputs.setInt(pending, PendingRecord.bodyId, bodies.int(body, BodyRecord.id));
    bodies.setInt(body, BodyRecord.pendingInput, pending);
  }
  return pending;
}

/** Forgets the forces and targets that a body was given. */
export function dropPendingInput({ bodies, pendingInputs }: Simulation, body: number): void {
  bodies.setVector(body, BodyRecord.force, ZERO);
  bodies.setVector(body, BodyRecord.torque, ZERO);
  const pending = bodies.int(body, BodyRecord.pendingInput);
  if (pending !== NONE) pendingInputs.free(pending);
  bodies.setInt(body, BodyRecord.pendingInput, NONE);
}

export function addFrameForce(simulation: Simulation, body: number, linear: Vec3, angular: Vec3): void {
  const pending = pendingOf(simulation, body);
  addToField(simulation.pendingInputs, pending, PendingRecord.frameForce, linear);
  addToField(simulation.pendingInputs, pending, PendingRecord.frameTorque, angular);
}

/** Sets where a body's origin is to go, or how it is to be turned. `flags` may tell how the target fits the frames. */
export function setTarget(simulation: Simulation, body: number, target: Vec3 | Quat, flags: number): void {
  const { pendingInputs } = simulation;
  const pending = pendingOf(simulation, body);
  const isPosition = target instanceof Vec3;
  if (isPosition) pendingInputs.setPosition(pending, PendingRecord.targetPosition, target);
  else pendingInputs.setRotation(pending, PendingRecord.targetRotation, target);
  const moves = isPosition ? PendingFlag.MovesPosition : PendingFlag.MovesRotation;
  pendingInputs.setBits(pending, PendingRecord.flags, PendingFlag.FollowsPath, false);
  pendingInputs.setBits(pending, PendingRecord.flags, moves | flags, true);
  pendingInputs.setDouble(pending, PendingRecord.timeLeft, 0);
  wakeBody(simulation, body);
}

/** Forgets a target that a new velocity overrides. `moves` is `MovesPosition` or `MovesRotation`. */
export function cancelTarget({ bodies, pendingInputs }: Simulation, body: number, moves: PendingFlag): void {
  const pending = bodies.int(body, BodyRecord.pendingInput);
  if (pending !== NONE) pendingInputs.setBits(pending, PendingRecord.flags, moves | stopsOf(moves), false);
}

/** Forgets a target that a teleport overrides, and has the body stop if it was on its way there. */
export function abandonTarget({ bodies, pendingInputs }: Simulation, body: number, moves: PendingFlag): void {
  const pending = bodies.int(body, BodyRecord.pendingInput);
  if (!pendingInputs.hasBits(pending, PendingRecord.flags, moves)) return;
  pendingInputs.setBits(pending, PendingRecord.flags, moves, false);
  pendingInputs.setBits(pending, PendingRecord.flags, stopsOf(moves), true);
}

/** Takes away the velocities that targets gave a body. Without the targets, nothing would ever stop it. */
export function stopSeeking({ bodies, pendingInputs }: Simulation, body: number): void {
  const flags = pendingInputs.int(bodies.int(body, BodyRecord.pendingInput), PendingRecord.flags);
  if (flags & (PendingFlag.MovesPosition | PendingFlag.StopsMoving))
    bodies.setVector(body, BodyRecord.linearVelocity, ZERO);
  if (flags & (PendingFlag.MovesRotation | PendingFlag.StopsTurning))
    bodies.setVector(body, BodyRecord.angularVelocity, ZERO);
}

const stopsOf = (moves: PendingFlag) =>
  moves === PendingFlag.MovesPosition ? PendingFlag.StopsMoving : PendingFlag.StopsTurning;

/** Sets when the new targets are due: after the frame's steps, or at its true end. Both in seconds. */
export function scheduleTargets({ pendingInputs }: Simulation, afterSteps: number, atEnd: number): void {
  for (let pending = pendingInputs.after(NONE); pending !== NONE; pending = pendingInputs.after(pending)) {
    const flags = pendingInputs.int(pending, PendingRecord.flags);
    if ((flags & PendingFlag.HasNewTarget) === 0) continue;
    pendingInputs.setDouble(pending, PendingRecord.timeLeft, flags & PendingFlag.FollowsPath ? atEnd : afterSteps);
    pendingInputs.setBits(pending, PendingRecord.flags, PendingFlag.HasNewTarget | PendingFlag.FollowsPath, false);
  }
}

/** Lets the frame's forces act for some seconds, toward the coming step. */
export function gatherFrameForces({ pendingInputs }: Simulation, seconds: number, endsFrame: boolean): void {
  for (let pending = pendingInputs.after(NONE); pending !== NONE; pending = pendingInputs.after(pending)) {
    gatherFrameForce(pendingInputs, pending, seconds, endsFrame);
  }
}

/** The same for one record. */
export function gatherFrameForce(pendingInputs: Table, pending: number, seconds: number, endsFrame: boolean): void {
  force.scale(pendingInputs.vector(pending, PendingRecord.frameForce, force), seconds);
  torque.scale(pendingInputs.vector(pending, PendingRecord.frameTorque, torque), seconds);
  addToField(pendingInputs, pending, PendingRecord.impulse, force);
  addToField(pendingInputs, pending, PendingRecord.angularImpulse, torque);
  if (!endsFrame) return;
  pendingInputs.setVector(pending, PendingRecord.frameForce, ZERO);
  pendingInputs.setVector(pending, PendingRecord.frameTorque, ZERO);
}

/** Turns what is pending into this step's forces and velocities. */
export function applyPendingInput(simulation: Simulation, dt: number): void {
  const { pendingInputs } = simulation;
  for (let pending = pendingInputs.after(NONE); pending !== NONE; pending = pendingInputs.after(pending)) {
    const body = pendingInputs.int(pending, PendingRecord.body);
    if (body === NONE || simulation.isHeld(body)) continue;
    force.scale(pendingInputs.vector(pending, PendingRecord.impulse, force), 1 / dt);
    torque.scale(pendingInputs.vector(pending, PendingRecord.angularImpulse, torque), 1 / dt);
    if (force.lengthSquared() + torque.lengthSquared() > 0) {
      wakeBody(simulation, body);
      addStepForce(simulation, body, force, torque);
      pendingInputs.setVector(pending, PendingRecord.impulse, ZERO);
      pendingInputs.setVector(pending, PendingRecord.angularImpulse, ZERO);
    }
    if (pendingInputs.int(pending, PendingRecord.flags) !== 0) steer(simulation, pending, body, dt);
  }
}

/** Gives a body the velocities that take it toward its targets, or stops one that has arrived. */
function steer(simulation: Simulation, pending: number, body: number, dt: number): void {
  const { pendingInputs, bodies } = simulation;
  const flags = pendingInputs.int(pending, PendingRecord.flags);
  if (flags & PendingFlag.StopsMoving) bodies.setVector(body, BodyRecord.linearVelocity, ZERO);
  if (flags & PendingFlag.StopsTurning) bodies.setVector(body, BodyRecord.angularVelocity, ZERO);
  pendingInputs.setInt(pending, PendingRecord.flags, flags & MOVES);
  if ((flags & MOVES) === 0) return;

  wakeBody(simulation, body);
  const timeLeft = pendingInputs.double(pending, PendingRecord.timeLeft);
  const share = timeLeft > DUE_STEPS * dt ? dt / timeLeft : 1;
  const { position, rotation } = getBodyPose(simulation, body, pose);
  if (flags & PendingFlag.MovesRotation) {
    pendingInputs.rotation(pending, PendingRecord.targetRotation, turn);
    turn.multiply(turn, inverse.conjugate(rotation)).getRotationVector(vector).scale(vector, share);
    rotation.multiply(turn.setRotationVector(vector), rotation);
    bodies.setVector(body, BodyRecord.angularVelocity, vector.scale(vector, 1 / dt));
  }
  if (flags & PendingFlag.MovesPosition) {
    position.lerp(position, pendingInputs.position(pending, PendingRecord.targetPosition, vector), share);
    pose.toWorld(bodies.position(body, BodyRecord.localCenter, vector), vector);
    vector.sub(vector, bodies.position(body, BodyRecord.center, position));
    bodies.setVector(body, BodyRecord.linearVelocity, vector.scale(vector, 1 / dt));
  }
}

/** After the solver: puts the bodies that were due exactly on their targets, and lets go of spent records. */
export function finishPendingInput(simulation: Simulation, dt: number): void {
  const { pendingInputs, bodies } = simulation;
  for (let pending = pendingInputs.after(NONE); pending !== NONE; pending = pendingInputs.after(pending)) {
    const body = pendingInputs.int(pending, PendingRecord.body);
    if (body === NONE || simulation.isHeld(body)) continue;
    const flags = pendingInputs.int(pending, PendingRecord.flags);
    const timeLeft = pendingInputs.double(pending, PendingRecord.timeLeft);
    pendingInputs.vector(pending, PendingRecord.frameForce, force);
    pendingInputs.vector(pending, PendingRecord.frameTorque, torque);
    if (flags === 0 && force.lengthSquared() + torque.lengthSquared() === 0) {
      pendingInputs.free(pending);
      bodies.setInt(body, BodyRecord.pendingInput, NONE);
    } else if (timeLeft > DUE_STEPS * dt) pendingInputs.setDouble(pending, PendingRecord.timeLeft, timeLeft - dt);
    else if (flags & MOVES) arrive(simulation, pending, body, flags);
  }
}

function arrive(simulation: Simulation, pending: number, body: number, flags: number): void {
  const { pendingInputs } = simulation;
  let stops = 0;
  getBodyPose(simulation, body, pose);
  if (flags & PendingFlag.MovesPosition) {
    pendingInputs.position(pending, PendingRecord.targetPosition, pose.position);
    stops |= PendingFlag.StopsMoving;
  }
  if (flags & PendingFlag.MovesRotation) {
    pendingInputs.rotation(pending, PendingRecord.targetRotation, pose.rotation);
    stops |= PendingFlag.StopsTurning;
  }
  writeBodyPose(simulation, body, pose);
  pendingInputs.setInt(pending, PendingRecord.flags, stops);
  pendingInputs.setDouble(pending, PendingRecord.timeLeft, 0);
}
