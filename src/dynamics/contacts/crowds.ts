/**
 * Keeps the number of contacts in hand. A thousand bodies made at one point are half a million pairs, which would take
 * seconds and gigabytes to solve, and would all push along one line, so that the last left at the sum of their speeds.
 *
 * A collider is *crowded* when many of its new pairs overlap deeply, which never happens in a sound scene. Two crowded
 * colliders get a contact only by lot; the pairs that lose are offered again in the next step, until the crowd has
 * spread. Bodies at the very same point are first set a little apart, so that they spread every way.
 */

import type { ConvexShape } from '../../collision/shapes/shape';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { onScratchRelease } from '../../math/scratch';
import { Vec3 } from '../../math/vec3';
import { mix } from '../../memory/hash';
import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { ColliderRecord } from '../bodies/collider-record';
import { getColliderPose } from '../bodies/poses';
import { freedomOf } from '../bodies/response';
import type { Simulation } from '../simulation';
import { isFree } from './filter';

/** A collider with more deep pairs than this is crowded. It takes on no more once its body has this many contacts. */
const CROWD = 12;

/** A body that shares its very centre with at least this many others is set apart from them. */
const LEAST_TWINS = 3;

/** A pair is deep if its centroids are nearer than this share of its two inner radii. */
const DEEP_SHARE = 0.9;

/** How far a body is set apart along each axis at most, as a share of its collider's inner radius. */
const SCATTER_SHARE = 0.1;

/** What is counted for each collider. All is zero between calls. */
enum Tally {
  Pairs,
  DeepPairs,
  Twins,
  /** Its body's contacts, up to `CROWD`, plus one; or 0 until they have been counted. */
  Contacts,
  Size,
}

/** x, y, z and the radius. */
const BALL_SIZE = 4;

let tallies = new Int32Array(0);
let balls = new Float64Array(0);
const releaseArrays = () => {
  tallies = new Int32Array(0);
  balls = new Float64Array(0);
};
const counted = IntList.scratch();
const pose = new Pose();
const centroidA = new Vec3();
const centroidB = new Vec3();

/** From 0 up to 1. */
const toShare = (hash: number) => (hash >>> 0) / 0x100000000;

/** The same for a pair in either order, and new in every step. */
function drawLot({ colliders, stepCount }: Simulation, a: number, b: number): number {
  const tickets = mix(colliders.int(a, ColliderRecord.id)) + mix(colliders.int(b, ColliderRecord.id));
  return toShare(mix(tickets ^ mix(stepCount)));
}

/** Notes the largest ball about a collider's centroid. It has no size unless the solver moves the body. */
function findBall(simulation: Simulation, collider: number): void {
  const body = simulation.bodyOf(collider);
  const at = BALL_SIZE * collider;
  balls[at + 3] = -Infinity;
  if (!isFree(simulation, body)) return;
  const shape = simulation.shapes[collider] as ConvexShape;
  getColliderPose(simulation, collider, pose).toWorld(shape.centroid, centroidA).store(balls, at);
  balls[at + 3] = shape.innerRadius;
}

function countOverlap(a: number, b: number): void {
  const squared = centroidA.load(balls, BALL_SIZE * a).distanceSquared(centroidB.load(balls, BALL_SIZE * b));
  const deep = Math.max(0, DEEP_SHARE * (balls[BALL_SIZE * a + 3] + balls[BALL_SIZE * b + 3]));
  if (!(squared < deep * deep)) return;
  tallies[Tally.Size * a + Tally.DeepPairs]++;
  tallies[Tally.Size * b + Tally.DeepPairs]++;
  if (squared > 0) return;
  tallies[Tally.Size * a + Tally.Twins]++;
  tallies[Tally.Size * b + Tally.Twins]++;
}

function tallyPairs(simulation: Simulation, { items, count }: IntList): void {
  const size = Tally.Size * simulation.colliders.capacity;
  if (tallies.length < size) {
    onScratchRelease(releaseArrays);
    tallies = new Int32Array(size);
    balls = new Float64Array(BALL_SIZE * simulation.colliders.capacity);
  }
  for (let i = 0; i < count; i++) if (tallies[Tally.Size * items[i] + Tally.Pairs]++ === 0) counted.push(items[i]);
  for (let i = 0; i < counted.count; i++) {
    if (tallies[Tally.Size * counted.items[i] + Tally.Pairs] >= LEAST_TWINS) findBall(simulation, counted.items[i]);
  }
  for (let i = 0; i < count; i += 2) {
    const a = items[i];
    const b = items[i + 1];
    const fewest = Math.min(tallies[Tally.Size * a + Tally.Pairs], tallies[Tally.Size * b + Tally.Pairs]);
    if (fewest >= LEAST_TWINS) countOverlap(a, b);
  }
}

/** Only a body's first collider moves it, so that the order of the colliders cannot matter. */
function scatter(simulation: Simulation, collider: number): void {
  const { bodies } = simulation;
  const body = simulation.bodyOf(collider);
  if (simulation.firstCollider(body) !== collider || !simulation.isAwake(body)) return;
  const id = bodies.int(body, BodyRecord.id);
  const reach = SCATTER_SHARE * (simulation.shapes[collider] as ConvexShape).innerRadius;
  const part = (axis: number) => reach * (2 * toShare(mix(mix(id) + axis)) - 1);
  const shift = centroidA.set(part(0), part(1), part(2));
  shift.multiply(shift, freedomOf(bodies.int(body, BodyRecord.locks), centroidB));
  bodies.setPosition(body, BodyRecord.center, shift.add(shift, bodies.position(body, BodyRecord.center, centroidB)));
}

/** The chance that a collider takes on one of its new pairs with another that is crowded. */
function chanceOf(simulation: Simulation, collider: number): number {
  const { contactEdges } = simulation;
  const at = Tally.Size * collider;
  if (tallies[at + Tally.Contacts] === 0) {
    let count = 0;
    let end = contactEdges.first(simulation.bodyOf(collider));
    for (; end !== NONE && count < CROWD; end = contactEdges.next(end)) count++;
    tallies[at + Tally.Contacts] = count + 1;
  }
  // One a step is always allowed, so that no pair can be put off for ever.
  return Math.max(1, CROWD + 1 - tallies[at + Tally.Contacts]) / tallies[at + Tally.Pairs];
}

const isCrowded = (collider: number) => tallies[Tally.Size * collider + Tally.DeepPairs] > CROWD;

/** Keeps each pair by its chance, and has the broadphase offer the others again. */
function keepByLot(simulation: Simulation, pairs: IntList, chance: (a: number, b: number) => number): void {
  const { items, count } = pairs;
  pairs.clear();
  for (let i = 0; i < count; i += 2) {
    const a = items[i];
    const b = items[i + 1];
    if (drawLot(simulation, a, b) < chance(a, b)) {
      pairs.push(a);
      pairs.push(b);
    } else {
      simulation.broadphase.touch(a);
      simulation.broadphase.touch(b);
    }
  }
}

function thinCrowds(simulation: Simulation, pairs: IntList): void {
  keepByLot(simulation, pairs, (a, b) =>
    isCrowded(a) && isCrowded(b) ? Math.min(chanceOf(simulation, a), chanceOf(simulation, b)) : 1,
  );
}

function keepToLimit(simulation: Simulation, pairs: IntList): void {
  const chance = (simulation.maxContacts - simulation.contacts.liveCount) / (pairs.count / 2);
  keepByLot(simulation, pairs, () => chance);
  simulation.passedLimit = 'contacts';
}

/** Takes out of `pairs`, which the filters allow, those that must wait for a later step. */
export function limitPairs(simulation: Simulation, pairs: IntList): void {
  let hasCrowd = false;
  tallyPairs(simulation, pairs);
  for (let i = 0; i < counted.count; i++) {
    const collider = counted.items[i];
    if (tallies[Tally.Size * collider + Tally.Twins] >= LEAST_TWINS) scatter(simulation, collider);
    hasCrowd ||= isCrowded(collider);
  }
  if (hasCrowd) thinCrowds(simulation, pairs);
  while (counted.count > 0) {
    const at = Tally.Size * counted.pop();
    for (let i = 0; i < Tally.Size; i++) tallies[at + i] = 0;
  }
  if (simulation.contacts.liveCount + pairs.count / 2 > simulation.maxContacts) keepToLimit(simulation, pairs);
}
