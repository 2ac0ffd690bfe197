import { MAX_COORDINATE } from '../input/vectors';
import { IntList } from '../math/int-list';
import { Quat } from '../math/quat';
import { Vec3 } from '../math/vec3';
import { deactivateBody } from './bodies/bodies';
import { BodyRecord, HistoryRecord } from './bodies/body-record';
import { isStirred } from './continuous/tolerances';
import { EventKind } from './event-queue';
import type { Simulation } from './simulation';
import { FAST_SHARE } from './tolerances';

const faulted = IntList.scratch();
const vector = new Vec3();
const rotation = new Quat();

/** Notes which bodies the solver moved and which of them were fast, and stops those whose numbers have run wild. */
export function surveyBodies(simulation: Simulation): void {
  const { awakeBodies, bodies, movedBodies, teleportedBodies, fastBodies, stirredBodies, contactOffset } = simulation;
  while (teleportedBodies.count > 0) {
    const body = teleportedBodies.i32[teleportedBodies.count - 1];
    teleportedBodies.delete(body);
    movedBodies.add(body);
  }

  fastBodies.clear();
  stirredBodies.clear();
  for (let i = 0; i < awakeBodies.count; i++) {
    const body = awakeBodies.i32[i];
    const travel = bodies.float(body, BodyRecord.travel);
    if (travel === 0 && isStill(simulation, body)) continue;
    movedBodies.add(body);
    const reach = bodies.float(body, BodyRecord.reach);
    if (isStirred(simulation, body)) stirredBodies.push(body);
    if (travel <= Math.min(contactOffset, FAST_SHARE * reach)) continue;
    const { x, y, z } = bodies.position(body, BodyRecord.center, vector);
    const isSound = travel < Infinity && Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= MAX_COORDINATE;
    (isSound ? fastBodies : faulted).push(body);
  }
  while (faulted.count > 0) stopFaultedBody(simulation, faulted.pop());
}

/** A ball can turn without its core going anywhere. */
function isStill({ bodies }: Simulation, body: number): boolean {
  return bodies.vector(body, BodyRecord.angularVelocity, vector).lengthSquared() === 0;
}

/** Puts a body back where it was before the step, at rest and disabled. */
function stopFaultedBody(simulation: Simulation, body: number): void {
  const { bodies, history } = simulation;
  bodies.setPosition(body, BodyRecord.center, history.position(body, HistoryRecord.center, vector));
  bodies.setRotation(body, BodyRecord.rotation, history.rotation(body, HistoryRecord.rotation, rotation));
  bodies.setVector(body, BodyRecord.linearVelocity, vector.set(0, 0, 0));
  bodies.setVector(body, BodyRecord.angularVelocity, vector);
  deactivateBody(simulation, body);
  simulation.events.add(EventKind.BodyFault, simulation.bodyHandles[body]);
}
