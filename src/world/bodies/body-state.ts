/** A body's `getState` and `setState`: the numbers of its record that a step changes, exactly as they are stored. */

import { announceTeleport, uprootBody } from '../../dynamics/bodies/bodies';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { forgetMotion } from '../../dynamics/bodies/poses';
import { firstInIsland, islandOf, nextInIsland } from '../../dynamics/islands/islands';
import { sleepBody } from '../../dynamics/islands/sleep';
import { wakeBody } from '../../dynamics/islands/wake';
import type { Simulation } from '../../dynamics/simulation';
import { TIME_TO_SLEEP } from '../../dynamics/tolerances';
import { refuse } from '../../input/error';
import { isState, prepareStateOut, type StateOut } from '../../input/states';
import { readPosition } from '../../input/vectors';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { checkCanMove, giveAngularVelocity, giveLinearVelocity } from './moves';

/** Where each part lies in a state. */
enum At {
  Center = 0,
  Rotation = 3,
  LinearVelocity = 7,
  AngularVelocity = 10,
  /** Seconds for which it has been at rest, or `ASLEEP`. */
  Rest = 13,
  End = 14,
}

const ASLEEP = -1;

/** How far the squared length of a state's rotation may be from 1: enough for a network that rounds it to ten bits. */
const UNIT_TOLERANCE = 1e-2;

/** A rotation that is this near to unit length is one that was stored, and is taken bit for bit. */
const STORED_TOLERANCE = 1e-6;

const current = new Float64Array(At.End);
const rotation = new Quat();
const center = new Vec3();
const vector = new Vec3();

function writeState(simulation: Simulation, body: number, out: StateOut): void {
  const { bodies } = simulation;
  for (let i = 0; i < 3; i++) {
    out[At.Center + i] = bodies.double(body, BodyRecord.center + 2 * i);
    out[At.LinearVelocity + i] = bodies.float(body, BodyRecord.linearVelocity + i);
    out[At.AngularVelocity + i] = bodies.float(body, BodyRecord.angularVelocity + i);
  }
  for (let i = 0; i < 4; i++) out[At.Rotation + i] = bodies.float(body, BodyRecord.rotation + i);
  const isAsleep = simulation.activeBodies.has(body) && !simulation.isAwake(body);
  out[At.Rest] = isAsleep ? ASLEEP : bodies.float(body, BodyRecord.sleepTime);
}

export function getBodyState<T extends StateOut>(simulation: Simulation, body: number, out: T): T {
  prepareStateOut(out, At.End);
  writeState(simulation, body, out);
  return out;
}

const take = (state: ArrayLike<number>, at: At, out: Vec3) => out.set(state[at], state[at + 1], state[at + 2]);

/** Leaves the state's centre in `center` and its rotation in `rotation`. */
function checkState(simulation: Simulation, body: number, state: ArrayLike<number>): void {
  const isSound = isState(state, At.End);
  if (isSound) rotation.set(state[At.Rotation], state[At.Rotation + 1], state[At.Rotation + 2], state[At.Rotation + 3]);
  const error = Math.abs(rotation.dot(rotation) - 1);
  if (!isSound || error > UNIT_TOLERANCE)
    refuse('state', state, `the ${At.End} finite numbers that a body's getState gave`);
  if (error > STORED_TOLERANCE) rotation.normalize(rotation);
  readPosition(take(state, At.Center, center), "the state's position", center);
  checkCanMove(simulation.typeOf(body), take(state, At.LinearVelocity, vector), "The state's linear velocity");
  checkCanMove(simulation.typeOf(body), take(state, At.AngularVelocity, vector), "The state's angular velocity");
}

/** A state that the body has already changes nothing, so a client may apply all that a server sends. */
export function setBodyState(simulation: Simulation, body: number, state: ArrayLike<number>): void {
  const { bodies } = simulation;
  checkState(simulation, body, state);
  writeState(simulation, body, current);
  let firstChange = 0;
  while (firstChange < At.End && state[firstChange] === current[firstChange]) firstChange++;
  if (firstChange === At.End) return;

  if (firstChange < At.LinearVelocity) {
    uprootBody(simulation, body);
    bodies.setRotation(body, BodyRecord.rotation, rotation);
    bodies.setPosition(body, BodyRecord.center, center);
    announceTeleport(simulation, body);
    forgetMotion(simulation, body);
  }
  const isAsleep = state[At.Rest] < 0;
  if (!isAsleep) wakeBody(simulation, body);
  giveLinearVelocity(simulation, body, take(state, At.LinearVelocity, vector));
  giveAngularVelocity(simulation, body, take(state, At.AngularVelocity, vector));
  if (!simulation.isAwake(body)) return;
  // It may lie among bodies that still move here, so it is only made ready to sleep with them.
  bodies.setFloat(body, BodyRecord.sleepTime, isAsleep ? TIME_TO_SLEEP : state[At.Rest]);
  if (isAsleep && isIslandDrowsy(simulation, body)) sleepBody(simulation, body);
}

function isIslandDrowsy(simulation: Simulation, body: number): boolean {
  let each = firstInIsland(simulation, islandOf(simulation, body));
  while (each !== NONE && simulation.bodies.float(each, BodyRecord.sleepTime) >= TIME_TO_SLEEP)
    each = nextInIsland(simulation, each);
  return each === NONE;
}
