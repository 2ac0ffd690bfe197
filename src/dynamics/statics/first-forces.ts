/**
 * Gives a stack that is made at rest the forces that hold it up.
 *
 * New contacts start with no force, and the solver learns of a weight only one contact further down in each pass. A tall
 * stack would sag while it did, and then rise again. So its statics are worked out first, from the top down: each body
 * shares its weight, and all that it bears, among the points that it stands on, so that forces and torques balance.
 *
 * This is only a first guess for the solver. Where some body cannot be balanced so, its island is left to start cold.
 */

import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { addToField } from '../bodies/forces';
import { freedomOf } from '../bodies/response';
import { getPush } from '../bodies/support';
import { ContactPoints } from '../contacts/contact-points';
import { Load, ManifoldRecord, UNLEARNT } from '../contacts/contact-record';
import { IslandRecord } from '../islands/island-record';
import { islandOf } from '../islands/islands';
import type { Simulation } from '../simulation';
import { SLOP } from '../tolerances';
import { WorldRecord } from '../world-record';
import { endOf, getAppliedForce, getNormalForce, listManifolds } from './contact-forces';
import { Footprint } from './footprint';

/** m/s. Bodies that move against each other more slowly than this are at rest. */
const RESTING_SPEED = 0.05;

/** Newtons on each kilogram of a body. No count of substeps bears more, and such a force would only throw it. */
const MAX_BURDEN = 2e6;

/** For each body: the weight that it hands down, and where that acts, as the weight times an offset from its centre. */
const BURDEN_SIZE = 4;

/** For each point that is loaded: its manifold, its place there, and the force. */
const SHARE_SIZE = 3;

const found = IntList.scratch();
const listed = IntList.scratch();
const footprint = new Footprint();
const points = new ContactPoints();
const up = new Vec3();
const push = new Vec3();
const center = new Vec3();
const vector = new Vec3();

/** Returns whether any manifold was given a force. */
export function guessFirstForces(simulation: Simulation): boolean {
  const { newManifolds, manifolds, contactEdges, bodies, islands } = simulation;
  const gravity = simulation.world.position(0, WorldRecord.gravity, up).length();
  if (gravity === 0) return false;
  up.scale(up, -1 / gravity);
  found.clear();
  for (let i = 0; i < newManifolds.count; i++) {
    const manifold = newManifolds.items[i];
    if (!(Math.abs(manifolds.float(manifold, ManifoldRecord.separation)) <= SLOP)) continue;
    const contact = manifolds.int(manifold, ManifoldRecord.contact);
    const isUnderB = manifolds.vector(manifold, ManifoldRecord.normal, push).dot(up) > 0;
    const upper = isUnderB ? contactEdges.nodeB(contact) : contactEdges.nodeA(contact);
    // A body that lies on scenery alone is held up within one pass.
    if (!simulation.isDynamic(contactEdges.nodeA(contact)) || !isSupport(simulation, manifold, upper)) continue;
    if (bodies.int(upper, BodyRecord.mark) === 0 && isCold(simulation, upper)) add(simulation, upper);
  }
  if (found.count === 0) return false;

  for (let i = 0; i < found.count; i++) addSupports(simulation, found.items[i]);
  const shares = shareOutWeights(simulation);
  for (let i = 0; i < shares.length; i += SHARE_SIZE) addForce(simulation, shares[i], shares[i + 1], shares[i + 2]);
  for (let i = 0; i < found.count; i++) {
    bodies.setInt(found.items[i], BodyRecord.mark, 0);
    islands.setInt(islandOf(simulation, found.items[i]), IslandRecord.mark, 0);
  }
  return true;
}

function add(simulation: Simulation, body: number): void {
  found.push(body);
  simulation.bodies.setInt(body, BodyRecord.mark, found.count);
}

function addSupports(simulation: Simulation, body: number): void {
  const { items, count } = listManifolds(simulation, body, listed);
  for (let i = 0; i < count; i++) {
    const other = simulation.contactEdges.across(endOf(simulation, items[i], body));
    if (!simulation.isDynamic(other) || simulation.bodies.int(other, BodyRecord.mark) !== 0) continue;
    if (isSupport(simulation, items[i], body)) add(simulation, other);
  }
}

/** Whether nothing holds a body up yet. */
function isCold(simulation: Simulation, body: number): boolean {
  const { contactEdges } = simulation;
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      if (getNormalForce(simulation, each) > 0) return false;
    }
  }
  return true;
}

function heightOf({ bodies }: Simulation, body: number): number {
  return bodies.position(body, BodyRecord.center, vector).dot(up);
}

/** Whether a manifold touches a body from below, at rest, and so level that friction lets it push straight up. */
function isSupport(simulation: Simulation, manifold: number, body: number): boolean {
  const { manifolds, bodies, contactEdges } = simulation;
  const end = endOf(simulation, manifold, body);
  const other = contactEdges.across(end);
  bodies
    .vector(body, BodyRecord.linearVelocity, vector)
    .sub(vector, bodies.vector(other, BodyRecord.linearVelocity, push));
  if (vector.length() > RESTING_SPEED || manifolds.float(manifold, ManifoldRecord.separation) > SLOP) return false;
  const cosine = getPush(simulation, manifold, end, push).dot(up);
  const friction = manifolds.float(manifold, ManifoldRecord.staticFriction) + SLOP;
  if (cosine <= 0 || cosine * cosine * (1 + friction * friction) < 1) return false;
  return !simulation.isDynamic(other) || heightOf(simulation, other) < heightOf(simulation, body);
}

function giveUp(simulation: Simulation, body: number): void {
  simulation.islands.setInt(islandOf(simulation, body), IslandRecord.mark, 1);
}

/** Returns the forces to add. It marks the islands that cannot be balanced. */
function shareOutWeights(simulation: Simulation): number[] {
  const { bodies, contactEdges } = simulation;
  const burdens = new Float64Array(BURDEN_SIZE * (found.count + 1));
  const shares: number[] = [];
  const heights = new Float64Array(found.count + 1);
  for (let i = 0; i < found.count; i++) heights[i + 1] = heightOf(simulation, found.items[i]);
  found.sort((a, b) => {
    const rise = heights[bodies.int(a, BodyRecord.mark)] - heights[bodies.int(b, BodyRecord.mark)];
    return rise === 0 ? simulation.isBodyOlder(a, b) : rise > 0;
  });
  for (const body of found.items.subarray(0, found.count)) {
    const at = BURDEN_SIZE * bodies.int(body, BodyRecord.mark);
    const ownWeight = -getAppliedForce(simulation, body, vector).dot(up);
    const weight = burdens[at] + (isCold(simulation, body) ? ownWeight : 0);
    if (weight < 0) giveUp(simulation, body);
    if (!(weight > 0)) continue;
    const first = shares.length;
    listFootprint(simulation, body, shares);
    bodies.position(body, BodyRecord.center, center).addScaled(center, vector.load(burdens, at + 1), 1 / weight);
    const isBearable = weight < MAX_BURDEN * bodies.double(body, BodyRecord.mass);
    if (!isBearable || !footprint.balance(center, up)) giveUp(simulation, body);
    const isHeld =
      bodies.float(body, BodyRecord.jointCount) > 0 ||
      freedomOf(bodies.int(body, BodyRecord.locks), vector).multiply(vector, up).dot(up) < 1 - SLOP;

    for (let i = 0, share = first; share < shares.length; i++, share += SHARE_SIZE) {
      const force = weight * footprint.shares[i];
      const other = contactEdges.across(endOf(simulation, shares[share], body));
      shares[share + 2] = force;
      if (!simulation.isDynamic(other)) continue;
      // A joint or a lock may bear it all, and then a false load would clamp whatever lies beneath.
      if (isHeld) giveUp(simulation, body);
      const below = BURDEN_SIZE * bodies.int(other, BodyRecord.mark);
      footprint.getPoint(i, push).sub(push, bodies.position(other, BodyRecord.center, center));
      burdens[below] += force;
      vector
        .load(burdens, below + 1)
        .addScaled(vector, push, force)
        .store(burdens, below + 1);
    }
  }
  return shares;
}

/** Puts the points that a body stands on into the footprint, and adds a share for each. */
function listFootprint(simulation: Simulation, body: number, shares: number[]): void {
  const { manifolds } = simulation;
  const { items, count } = listManifolds(simulation, body, listed);
  footprint.clear();
  for (let i = 0; i < count; i++) {
    const manifold = items[i];
    if (!isSupport(simulation, manifold, body)) continue;
    points.open(simulation, manifolds.int(manifold, ManifoldRecord.contact));
    for (let k = 0; k < manifolds.int(manifold, ManifoldRecord.pointCount); k++) {
      if (points.read(simulation, manifold, k).separation > SLOP) continue;
      footprint.add(points.point);
      shares.push(manifold, k, 0);
    }
  }
}

/** Adds an upward force on the upper body at one point, as a push along the normal and friction across it. */
function addForce(simulation: Simulation, manifold: number, point: number, force: number): void {
  const { manifolds, contactEdges, islands } = simulation;
  const b = contactEdges.nodeB(manifolds.int(manifold, ManifoldRecord.contact));
  if (islands.int(islandOf(simulation, b), IslandRecord.mark) || !(force > 0)) return;
  const cosine = manifolds.vector(manifold, ManifoldRecord.normal, push).dot(up);
  const field = ManifoldRecord.normalForces + point;
  manifolds.setFloat(manifold, field, manifolds.float(manifold, field) + force * Math.abs(cosine));
  vector.addScaled(up, push, -cosine).scale(vector, force * Math.sign(cosine));
  addToField(manifolds, manifold, ManifoldRecord.frictionForce, vector);
  manifolds.setFloat(manifold, ManifoldRecord.loads + Load.Eagerness, UNLEARNT);
}
