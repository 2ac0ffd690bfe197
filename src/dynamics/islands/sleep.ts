/** An island falls asleep once every body in it has been slow for long enough. From then on it costs nothing. */

import { IntList } from '../../math/int-list';
import { Vec3, ZERO } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyFlag, BodyRecord } from '../bodies/body-record';
import { dropPendingInput } from '../bodies/pending-input';
import { freedomOf } from '../bodies/response';
import { ContactFlag, ContactRecord, ManifoldRecord } from '../contacts/contact-record';
import { EventKind } from '../event-queue';
import type { Simulation } from '../simulation';
import { TIME_TO_SLEEP } from '../tolerances';
import { WorldRecord } from '../world-record';
import { IslandRecord } from './island-record';
import { firstInIsland, islandOf, nextInIsland, splitIsland } from './islands';
import { setAwake } from './wake';

/** Steps between attempts to split the resting part off an island whose other part still moves. */
const SPLIT_PERIOD = 16;

/** A body rides a belt while it has more than this share of the belt's velocity. */
const RIDING_SHARE = 0.25;

const drive = new Vec3();
const velocity = new Vec3();
const drowsy = new IntList();
const restless = new IntList();

export function updateSleep(simulation: Simulation): void {
  const { bodies, islands, awakeBodies } = simulation;
  if (!simulation.world.int(0, WorldRecord.canSleep)) return;
  drowsy.clear();
  restless.clear();
  for (let i = 0; i < awakeBodies.count; i++) {
    const body = awakeBodies.i32[i];
    const isDrowsy =
      bodies.float(body, BodyRecord.sleepTime) >= TIME_TO_SLEEP && simulation.hasFlag(body, BodyFlag.CanSleep);
    (isDrowsy ? drowsy : restless).push(body);
  }
  if (drowsy.count === 0) return;

  if (simulation.stepCount % SPLIT_PERIOD === 0) {
    for (let i = 0; i < drowsy.count; i++) splitIsland(simulation, islandOf(simulation, drowsy.items[i]));
  }
  markIslands(simulation, restless, 1);
  const restlessCount = restless.count;
  for (let i = 0; i < drowsy.count; i++) {
    const body = drowsy.items[i];
    if (islands.int(islandOf(simulation, body), IslandRecord.mark)) continue;
    if (isFallingGently(simulation, body) || isRidingBelt(simulation, body)) restless.push(body);
  }
  if (restless.count > restlessCount) markIslands(simulation, restless, 1);
  for (let i = 0; i < drowsy.count; i++) {
    const body = drowsy.items[i];
    if (simulation.isAwake(body) && !islands.int(islandOf(simulation, body), IslandRecord.mark))
      sleepBody(simulation, body);
  }
  markIslands(simulation, restless, 0);
}

/** Whether nothing holds a body against a gravity so weak that it can fall for a whole wait and still be slow. */
function isFallingGently(simulation: Simulation, body: number): boolean {
  const { bodies, world, contactEdges, constraintEdges } = simulation;
  if (!simulation.isDynamic(body) || simulation.hasFlag(body, BodyFlag.Steered)) return false;
  world
    .position(0, WorldRecord.gravity, drive)
    .multiply(drive, freedomOf(bodies.int(body, BodyRecord.locks), velocity));
  const gain = drive.length() * Math.abs(bodies.double(body, BodyRecord.gravityScale)) * TIME_TO_SLEEP;
  // At the top of a throw it is slow both on the way up and on the way down.
  if (gain === 0 || gain > 2 * world.double(0, WorldRecord.sleepThreshold)) return false;
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    if (simulation.contacts.hasBits(edgeOf(end), ContactRecord.flags, ContactFlag.Touching)) return false;
  }
  return constraintEdges.first(body) === NONE;
}

/** Whether a moving surface carries a body along, however slowly. One that is held back on a belt may sleep. */
function isRidingBelt(simulation: Simulation, body: number): boolean {
  const { bodies, manifolds, contactEdges } = simulation;
  bodies.vector(body, BodyRecord.linearVelocity, velocity);
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      manifolds.vector(each, ManifoldRecord.surfaceVelocity, drive);
      if (Math.abs(drive.dot(velocity)) > RIDING_SHARE * drive.lengthSquared()) return true;
    }
  }
  return false;
}

function markIslands(simulation: Simulation, bodies: IntList, mark: number): void {
  for (let i = 0; i < bodies.count; i++) {
    simulation.islands.setInt(islandOf(simulation, bodies.items[i]), IslandRecord.mark, mark);
  }
}

/** Puts a body to sleep, with all that it is connected to. */
export function sleepBody(simulation: Simulation, body: number): void {
  const { bodies } = simulation;
  if (!simulation.isAwake(body)) return;
  // Parts that have come apart should not wake each other later.
  splitIsland(simulation, islandOf(simulation, body));
  const first = firstInIsland(simulation, islandOf(simulation, body));
  for (let each = first; each !== NONE; each = nextInIsland(simulation, each)) {
    bodies.setVector(each, BodyRecord.linearVelocity, ZERO);
    bodies.setVector(each, BodyRecord.angularVelocity, ZERO);
    dropPendingInput(simulation, each);
    setAwake(simulation, each, false);
    if (simulation.isDynamic(each)) simulation.events.add(EventKind.Sleep, simulation.bodyHandles[each]);
  }
}
