/** Moving a body back along its path to where it struck. */

import { Tree } from '../../collision/broadphase/proxy';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord, HistoryRecord } from '../bodies/body-record';
import { freedomOf } from '../bodies/response';
import { ContactRecord, OUTDATED } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import { WorldRecord } from '../world-record';
import { findImpact, impact } from './find-impact';
import { getStartRotation } from './path';
import { turnBody } from './turn-body';

const center = new Vec3();
const vector = new Vec3();
const turn = new Vec3();
const down = new Vec3();
const rotation = new Quat();
const start = new Quat();
const savedCenter = new Vec3();
const savedRotation = new Quat();

/** Puts a body `fraction` of the way along its path. */
export function putBack(simulation: Simulation, body: number, fraction: number): void {
  const { bodies, history } = simulation;
  history.position(body, HistoryRecord.center, center);
  center.lerp(center, bodies.position(body, BodyRecord.center, vector), fraction);
  bodies.setPosition(body, BodyRecord.center, center);
  getStartRotation(simulation, body, start);
  rotation.relative(start, bodies.rotation(body, BodyRecord.rotation, rotation)).getRotationVector(turn);
  rotation.setRotationVector(turn.scale(turn, fraction));
  turnBody(simulation, body, rotation.multiply(start, rotation));
}

/** Moves a body on by `motion` from where it was stopped, as far as the scenery and its locks allow. */
export function slide(simulation: Simulation, body: number, motion: Vec3): void {
  const { bodies, history } = simulation;
  motion.multiply(motion, freedomOf(bodies.int(body, BodyRecord.locks), vector));
  // The slide is swept as though it were the whole step.
  history.position(body, HistoryRecord.center, savedCenter);
  history.rotation(body, HistoryRecord.rotation, savedRotation);
  history.setPosition(body, HistoryRecord.center, bodies.position(body, BodyRecord.center, vector));
  history.setRotation(body, HistoryRecord.rotation, bodies.rotation(body, BodyRecord.rotation, rotation));
  bodies.setPosition(body, BodyRecord.center, vector.add(vector, motion));
  if (findImpact(simulation, body, Tree.Static) !== NONE) putBack(simulation, body, impact.fraction);
  history.setPosition(body, HistoryRecord.center, savedCenter);
  history.setRotation(body, HistoryRecord.rotation, savedRotation);
}

/** For a body that was moved back from `end`: takes back the speed that gravity gave it on the way, and outdates its contacts. */
export function settle(simulation: Simulation, body: number, end: Vec3): void {
  const { bodies, contacts, contactEdges } = simulation;
  simulation.world.position(0, WorldRecord.gravity, down);
  down.scale(down, bodies.double(body, BodyRecord.gravityScale));
  const work = down.dot(vector.sub(bodies.position(body, BodyRecord.center, vector), end));
  const velocity = bodies.vector(body, BodyRecord.linearVelocity, vector);
  const falling = velocity.dot(down.normalize(down));
  const wanted = Math.sign(falling) * Math.sqrt(Math.max(0, falling * falling + 2 * work));
  bodies.setVector(body, BodyRecord.linearVelocity, velocity.addScaled(velocity, down, wanted - falling));

  for (let each = contactEdges.first(body); each !== NONE; each = contactEdges.next(each)) {
    contacts.setFloat(edgeOf(each), ContactRecord.tolerance, OUTDATED);
  }
}
