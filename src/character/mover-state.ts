/** A mover's `getState` and `setState`. */

import { readLength } from '../collision/shapes/dimensions';
import { BodyRecord } from '../dynamics/bodies/body-record';
import { wakeBody } from '../dynamics/islands/wake';
import { refuse } from '../input/error';
import type { StateOut } from '../input/states';
import { Vec3 } from '../math/vec3';
import { reshapeMover } from './edit-mover';
import { checkHeight } from './mover-options';
import { dropBurden, resumeBurden } from './movers/burden';
import { markStart } from './movers/joined';
import { writeBodyVelocity } from './movers/knock-back';
import { MoverFlag, MoverRecord } from './movers/mover-record';
import type { Movers } from './movers/movers';
import { getFeet, placeFeet, turnBody } from './movers/placement';
import { adoptSurfaces } from './movers/state-ground';
import { resetView } from './movers/view';
import { StateLayout } from './state';

/** The numbers that follow the record's own. */
enum Extra {
  Flags,
  CollisionFlags,
  Ground,
  Crusher,
  Velocity,
  Count = Velocity + 3,
}

const KEPT_FLAGS = MoverFlag.Rising | MoverFlag.Landed;

/** How far the squared length of a state's rotation may be from 1. Single precision, as on a network, stays within it. */
const UNIT_TOLERANCE = 1e-5;

const layout = new StateLayout(MoverRecord.position, MoverRecord.sag, Extra.Count);
const vector = new Vec3();

function put(out: StateOut, at: number, { x, y, z }: Vec3): void {
  out[at] = x;
  out[at + 1] = y;
  out[at + 2] = z;
}

const take = (state: ArrayLike<number>, at: number) => vector.set(state[at], state[at + 1], state[at + 2]);

export function getMoverState<T extends StateOut>(movers: Movers, mover: number, out: T): T {
  const { table } = movers;
  const { count } = layout;
  put(layout.read(table, mover, out), 0, getFeet(movers, mover, vector));
  out[count + Extra.Flags] = table.int(mover, MoverRecord.flags) & KEPT_FLAGS;
  out[count + Extra.CollisionFlags] = table.int(mover, MoverRecord.collisionFlags);
  out[count + Extra.Ground] = table.int(mover, MoverRecord.groundId);
  out[count + Extra.Crusher] = table.int(mover, MoverRecord.crusherId);
  put(
    out,
    count + Extra.Velocity,
    movers.simulation.bodies.vector(movers.bodyOf(mover), BodyRecord.linearVelocity, vector),
  );
  return out;
}

export function setMoverState(movers: Movers, mover: number, state: ArrayLike<number>): void {
  const { table } = movers;
  const { count } = layout;
  layout.check(state);
  const frame = layout.indexOf(MoverRecord.frame);
  if (Math.abs(take(state, frame).lengthSquared() + state[frame + 3] * state[frame + 3] - 1) > UNIT_TOLERANCE) {
    refuse('state', state, "what a character's getState gave");
  }
  const height = readLength(state[layout.indexOf(MoverRecord.height)], "the state's height");
  checkHeight(height, table.double(mover, MoverRecord.radius));

  const isResized = height !== table.double(mover, MoverRecord.height);
  layout.write(table, mover, state);
  if (isResized) reshapeMover(movers, mover);
  turnBody(movers, mover);
  placeFeet(movers, mover, take(state, 0));
  if (state[count + Extra.Ground] !== table.int(mover, MoverRecord.groundId)) dropBurden(movers, mover);
  table.setInt(mover, MoverRecord.collisionFlags, state[count + Extra.CollisionFlags]);
  movers.setFlag(mover, KEPT_FLAGS | MoverFlag.Moved, false);
  movers.setFlag(mover, state[count + Extra.Flags] & KEPT_FLAGS, true);
  adoptSurfaces(movers, mover, state[count + Extra.Ground], state[count + Extra.Crusher]);
  wakeBody(movers.simulation, movers.bodyOf(mover));
  writeBodyVelocity(movers, mover, take(state, count + Extra.Velocity));
  if (state[count + Extra.Ground] === table.int(mover, MoverRecord.groundId))
    resumeBurden(movers, mover, take(state, count + Extra.Velocity));
  markStart(movers, mover);
  table.setVector(mover, MoverRecord.walking, table.position(mover, MoverRecord.velocity, vector));
  resetView(movers, mover);
}
