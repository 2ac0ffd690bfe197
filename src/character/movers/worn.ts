/**
 * What a character wears: a pack, a lantern, a chain. Its walk passes through such bodies and leaves them to the solver.
 * Otherwise it would be blocked by what moves with it, or stand on what hangs from it and lift itself.
 */

import { teleportBody } from '../../dynamics/bodies/bodies';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { forgetMotion, getBodyPose } from '../../dynamics/bodies/poses';
import { ConstraintRecord } from '../../dynamics/constraint-record';
import type { Simulation } from '../../dynamics/simulation';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3, ZERO } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { getSceneryReaction } from './scenery-reaction';

/** The search for a character's joints stops at this many bodies. What lies beyond counts as anchored. */
const MAX_ASSEMBLY = 64;

const assembly = IntList.scratch();
const luggage = IntList.scratch();
const pose = new Pose();
const turn = new Quat();
const center = new Vec3();
const vector = new Vec3();

function isInAssembly(body: number): boolean {
  for (let i = 0; i < assembly.count; i++) if (assembly.items[i] === body) return true;
  return false;
}

/** Lists the dynamic bodies that joints lead to from `root`, which comes first. Returns whether they are free of scenery. */
function findAssembly(simulation: Simulation, root: number, followsRopes: boolean): boolean {
  const { constraints, constraintEdges: edges } = simulation;
  let isFree = true;
  assembly.clear().push(root);
  for (let i = 0; i < assembly.count; i++) {
    for (let end = edges.first(assembly.items[i]); end !== NONE; end = edges.next(end)) {
      if (!constraints.int(edgeOf(end), ConstraintRecord.isActive)) continue;
      if (!followsRopes && constraints.int(edgeOf(end), ConstraintRecord.isSlack)) continue;
      const other = edges.across(end);
      // A character's own tether anchors nothing else that it wears.
      if (!simulation.isDynamic(other)) isFree &&= i === 0;
      else if (!isInAssembly(other)) assembly.push(other);
    }
    if (assembly.count > MAX_ASSEMBLY) return false;
  }
  return isFree;
}

/**
 * A worn body is joined to the character, directly or through others. Either it is lighter and smaller than the
 * character and hangs from nothing else, or it is held without ropes, above the feet and within a body's length of them.
 * So a raft that it is tied to, or a crate that it tows, is still ground and still an obstacle.
 */
export function isWorn(movers: Movers, mover: number, body: number): boolean {
  const { simulation, table } = movers;
  const { bodies } = simulation;
  const own = movers.bodyOf(mover);
  if (bodies.float(own, BodyRecord.jointCount) === 0 || bodies.float(body, BodyRecord.jointCount) === 0) return false;
  if (!simulation.isDynamic(body) || movers.context.bodyOwners[body]) return false;
  const height = table.double(mover, MoverRecord.height);
  const reach = bodies.float(body, BodyRecord.reach);
  const isSmall = reach <= height / 2 && bodies.double(body, BodyRecord.mass) < bodies.double(own, BodyRecord.mass);
  if (isSmall && findAssembly(simulation, own, true) && isInAssembly(body)) return true;

  bodies
    .position(body, BodyRecord.center, center)
    .sub(center, table.position(mover, MoverRecord.startPosition, vector));
  if (center.dot(movers.getUp(mover, vector)) <= 0) return false;
  if (center.addScaled(center, vector, -height / 2).length() > height) return false;
  findAssembly(simulation, own, false);
  return isInAssembly(body);
}

/** The bodies that a character wears. The list is reused. */
export function listWorn(movers: Movers, mover: number): IntList {
  findAssembly(movers.simulation, movers.bodyOf(mover), true);
  luggage.clear();
  for (let i = 1; i < assembly.count; i++) luggage.push(assembly.items[i]);
  let kept = 0;
  for (let i = 0; i < luggage.count; i++)
    if (isWorn(movers, mover, luggage.items[i])) luggage.items[kept++] = luggage.items[i];
  luggage.count = kept;
  sortById(movers.simulation, luggage);
  return luggage;
}

function sortById({ bodies }: Simulation, list: IntList): void {
  list.sort((a, b) => bodies.int(a, BodyRecord.id) < bodies.int(b, BodyRecord.id));
}

/** kg·m: the sum, over what a character wears, of mass times level offset from its axis. */
export function getImbalance(movers: Movers, mover: number, out: Vec3): Vec3 {
  const { bodies } = movers.simulation;
  const { items, count } = listWorn(movers, mover);
  movers.table.position(mover, MoverRecord.startPosition, vector);
  out.set(0, 0, 0);
  for (let i = 0; i < count; i++) {
    bodies.position(items[i], BodyRecord.center, center).sub(center, vector);
    out.addScaled(out, center, bodies.double(items[i], BodyRecord.mass));
  }
  return out.projectOnPlane(out, movers.getUp(mover, vector));
}

/**
 * Teleports all that is joined to a character as its body goes from its start pose to `goal`, provided that it wears all
 * of that. Returns whether it does.
 */
export function bringWorn(movers: Movers, mover: number, goal: Pose, stops: boolean): boolean {
  const { simulation, table } = movers;
  if (!findAssembly(simulation, movers.bodyOf(mover), true)) return false;
  const joinedCount = assembly.count - 1;
  if (listWorn(movers, mover).count < joinedCount) return false;

  turn.multiply(goal.rotation, turn.conjugate(table.rotation(mover, MoverRecord.startRotation, turn)));
  for (let i = 0; i < luggage.count; i++) {
    const body = luggage.items[i];
    const { position, rotation } = getBodyPose(simulation, body, pose);
    position.sub(position, table.position(mover, MoverRecord.startPosition, vector));
    position.rotate(turn, position).add(position, goal.position);
    rotation.multiply(turn, rotation).normalize(rotation);
    teleportBody(simulation, body, pose);
    forgetMotion(simulation, body);
    if (!stops) continue;
    simulation.bodies.setVector(body, BodyRecord.linearVelocity, ZERO);
    simulation.bodies.setVector(body, BodyRecord.angularVelocity, ZERO);
  }
  return true;
}

/** After the solver: the impulse that scenery gave the bodies that are joined to a character without ropes. */
export function getSceneryImpulse(movers: Movers, mover: number, out: Vec3): Vec3 {
  const { simulation } = movers;
  const { bodies } = simulation;
  findAssembly(simulation, movers.bodyOf(mover), false);
  sortById(simulation, assembly);
  out.set(0, 0, 0);
  for (let i = 0; i < assembly.count; i++) {
    const body = assembly.items[i];
    out.addScaled(out, getSceneryReaction(movers, body, vector), bodies.double(body, BodyRecord.mass));
  }
  return out;
}
