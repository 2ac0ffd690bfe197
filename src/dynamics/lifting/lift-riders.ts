/**
 * Puts what lay on a mesh or a heightfield back on top of it, after edits that have raised it. See perches.ts.
 *
 * A surface has passed a collider only if its plumb line has both gained a layer above and lost one below. A new bridge
 * does only the first, and a new hole only the second. The lift is a teleport, and gives no speed.
 */

import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { teleportBody } from '../bodies/bodies';
import { BodyRecord } from '../bodies/body-record';
import { forgetMotion, getBodyPose } from '../bodies/poses';
import { freedomOf } from '../bodies/response';
import { ConstraintRecord } from '../constraint-record';
import { ContactFlag, ContactRecord, ManifoldRecord } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import { forgetPerch } from './lifting';
import { floorField, LINE_COUNT, originField, PerchRecord } from './perch-record';
import { PlumbLine } from './plumb-line';
import { getCentroid, maxRiseUnder } from './riders';

/** A body rests on another if their contact's normal has more than this part along the lift. */
const LEAST_BEARING = 0.1;

/** Metres. A smaller rise is the rounding of the two soundings. */
const LEAST_RISE = 1e-6;

const line = new PlumbLine();
const load = IntList.scratch();
const pose = new Pose();
const vector = new Vec3();
const noted = new Vec3();

export function settlePerches(simulation: Simulation): void {
  const { perches } = simulation;
  const lifts = [];
  for (let perch = perches.after(NONE); perch !== NONE; perch = perches.after(perch)) {
    const rider = perches.int(perch, PerchRecord.collider);
    if (rider === NONE) continue;
    const height = measureLift(simulation, rider, perch);
    if (height > 0) lifts.push({ rider, height, up: new Vec3().copy(line.up) });
    forgetPerch(simulation, rider);
  }
  // Highest first, since a body takes the first lift that reaches it.
  lifts.sort((a, b) => b.height - a.height || (simulation.isColliderOlder(a.rider, b.rider) ? -1 : 1));
  const taken = new Set<number>();
  for (const { rider, height, up } of lifts) {
    gatherLoad(simulation, simulation.bodyOf(rider), up, taken);
    load.sort(simulation.isBodyOlder);
    for (let i = 0; i < load.count; i++) {
      const body = load.items[i];
      freedomOf(simulation.bodies.int(body, BodyRecord.locks), vector).multiply(vector, up);
      getBodyPose(simulation, body, pose).position.addScaled(pose.position, vector, height);
      teleportBody(simulation, body, pose);
      forgetMotion(simulation, body);
    }
  }
}

/** Metres along `line.up`. */
function measureLift(simulation: Simulation, rider: number, perch: number): number {
  const { perches } = simulation;
  if (perches.position(perch, PerchRecord.up, line.up).isZero()) return 0;
  // One that has been put somewhere since is where it is meant to be.
  perches.position(perch, originField(0), noted);
  if (getCentroid(simulation, rider, vector).distanceSquared(noted) > 0) return 0;

  let rise = 0;
  for (let i = 0; i < LINE_COUNT; i++) rise = Math.max(rise, measureRise(simulation, rider, perch, i));

  // The rise on the lines is only a first guess, so the rider is let down from there until it touches.
  const clearance = simulation.clearanceOf(rider);
  const height = rise - Math.max(0, perches.double(perch, PerchRecord.gap) - clearance);
  if (height <= 0) return 0;
  return height - Math.max(0, line.drop(simulation, rider, height, height + clearance) - clearance);
}

/** Metres by which the rider's floor has risen on one line, or 0. */
function measureRise(simulation: Simulation, rider: number, perch: number, index: number): number {
  const { perches } = simulation;
  const wereBelow = perches.int(perch, PerchRecord.countsBelow + index);
  if (wereBelow === 0) return 0;
  perches.position(perch, originField(index), line.origin);
  line.sound(simulation, rider);
  const { layers, countAbove } = line;
  const gainedAbove = countAbove - perches.int(perch, PerchRecord.countsAbove + index);
  const lostBelow = wereBelow - (layers.length - countAbove);
  if (gainedAbove < 0 && lostBelow < 0) return 0;
  const passed = Math.max(0, Math.min(gainedAbove, lostBelow));
  const rise = layers[countAbove - passed] - perches.double(perch, floorField(index));
  return rise > LEAST_RISE && rise <= maxRiseUnder(simulation, rider) ? rise : 0;
}

/** Lists in `load` a body with all that rests on it or is joined to it, but for those that are `taken` already. */
function gatherLoad(simulation: Simulation, first: number, up: Vec3, taken: Set<number>): void {
  const { contacts, contactEdges, constraints, constraintEdges, manifolds } = simulation;
  const take = (body: number) => {
    if (taken.has(body) || !simulation.isDynamic(body)) return;
    taken.add(body);
    load.push(body);
  };
  load.clear();
  take(first);
  for (let i = 0; i < load.count; i++) {
    const body = load.items[i];
    for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
      const isTaut = !constraints.int(edgeOf(end), ConstraintRecord.isSlack);
      if (isTaut && constraints.int(edgeOf(end), ConstraintRecord.isActive)) take(constraintEdges.across(end));
    }
    for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
      const manifold = simulation.firstManifold(edgeOf(end));
      if (manifold === NONE || !contacts.hasBits(edgeOf(end), ContactRecord.flags, ContactFlag.Solid)) continue;
      const bearing = manifolds.vector(manifold, ManifoldRecord.normal, vector).dot(up);
      if ((end & 1 ? -bearing : bearing) > LEAST_BEARING) take(contactEdges.across(end));
    }
  }
}
