/**
 * Follows a load that has yet to be felt, from the light body on which it falls to whatever will bear it.
 *
 * The load goes on through the contacts that stand against it and through joints, and is shared wherever the path forks.
 * A light body with no such way on, such as a pebble that is kicked across the floor, just moves aside and needs nothing.
 */

import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { getPush } from '../bodies/support';
import { ConstraintRecord } from '../constraint-record';
import { ManifoldFlag, ManifoldRecord, Need } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import { endOf, getNormalForce } from '../statics/contact-forces';
import { MAX_SUBSTEPS } from '../tolerances';
import { WorldRecord } from '../world-record';
import { raise, rungFor } from './levels';

/** A contact stands against a push if the cosine of the angle between them is below this. */
const OPPOSING_COSINE = -0.2;

/** A contact shares in a load if it bears at least this part of what the most loaded one does. */
const BEARING_SHARE = 0.3;

const ways = IntList.scratch();
/** Each entry is a body and the need that reaches it, in whole substeps. */
const stack = IntList.scratch();
const pressed = IntList.scratch();
const push = new Vec3();

/**
 * Raises the bodies on the path from `start`, which is pushed along `direction` (zero for a load that comes through a
 * joint). `stiffShare` is the part of `need` that is a weight and not an impact. Returns whether anything bears the load.
 */
export function followLoad(simulation: Simulation, start: number, direction: Vec3, need: number, stiffShare: number) {
  const { bodies } = simulation;
  stack.push(start);
  stack.push(Math.ceil(Math.min(need, MAX_SUBSTEPS)));
  while (stack.count > 0) {
    const reaching = stack.pop();
    const body = stack.pop();
    if (reaching <= bodies.int(body, BodyRecord.mark)) continue;
    bodies.setInt(body, BodyRecord.mark, reaching);
    pressed.push(body);
    const wayCount = findWays(simulation, body, direction);
    if (wayCount === 0 && body === start) continue;
    raise(simulation, body, rungFor(simulation, reaching), rungFor(simulation, reaching * stiffShare));
    // A need goes with the square root of the load.
    if (wayCount > 0) sendOn(simulation, body, Math.ceil(reaching / Math.sqrt(wayCount)));
  }
  return bodies.int(start, BodyRecord.substeps) > 0;
}

/** Once all of a step's loads have been followed. */
export function forgetPaths({ bodies }: Simulation): void {
  while (pressed.count > 0) bodies.setInt(pressed.pop(), BodyRecord.mark, 0);
}

/** Lists in `ways` the manifolds by which a load would go on from a body. Returns how many ways there are, with joints. */
function findWays(simulation: Simulation, body: number, direction: Vec3): number {
  const { manifolds, bodies, contactEdges, awakeManifolds } = simulation;
  let greatest = 0;
  ways.clear();
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      if (!awakeManifolds.has(each) || manifolds.hasBits(each, ManifoldRecord.flags, ManifoldFlag.Skipped)) continue;
      if (!(getPush(simulation, each, end, push).dot(direction) < OPPOSING_COSINE)) continue;
      ways.push(each);
      greatest = Math.max(greatest, getNormalForce(simulation, each));
    }
  }
  // A load will go where the body's weight goes already, and not through a neighbour that it merely grazes.
  const { items, count } = ways;
  ways.clear();
  for (let i = 0; i < count; i++)
    if (getNormalForce(simulation, items[i]) >= BEARING_SHARE * greatest) ways.push(items[i]);
  const jointCount = bodies.float(body, BodyRecord.jointCount);
  // Along a chain, one of the joints is the way by which the load came.
  return ways.count + (jointCount > 1 ? jointCount - 1 : jointCount);
}

function sendOn(simulation: Simulation, body: number, need: number): void {
  const { manifolds, constraints, contactEdges, constraintEdges } = simulation;
  const field = ManifoldRecord.needs + Need.Load;
  for (let i = 0; i < ways.count; i++) {
    const manifold = ways.items[i];
    if (need > manifolds.float(manifold, field)) manifolds.setFloat(manifold, field, need);
    send(simulation, body, contactEdges.across(endOf(simulation, manifold, body)), need);
  }
  for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
    const joint = edgeOf(end);
    if (!constraints.int(joint, ConstraintRecord.isActive)) continue;
    if (need > constraints.float(joint, ConstraintRecord.need))
      constraints.setFloat(joint, ConstraintRecord.need, need);
    send(simulation, body, constraintEdges.across(end), need);
  }
}

function send(simulation: Simulation, from: number, to: number, need: number): void {
  const { bodies, world } = simulation;
  if (!simulation.isDynamic(to)) return;
  // A heavier body bears the same load with less.
  const ratio = bodies.double(from, BodyRecord.mass) / bodies.double(to, BodyRecord.mass);
  const reaching = Math.ceil(need * Math.sqrt(Math.min(ratio, 1)));
  if (reaching <= world.int(0, WorldRecord.substeps)) return;
  stack.push(to);
  stack.push(reaching);
}
