/** An island falls asleep once every body in it has been at rest for long enough. From then on it costs nothing. */

import { IntList } from '../../math/int-list';
import { ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { BodyFlag, BodyRecord } from '../bodies/body-record';
import { dropPendingInput } from '../bodies/pending-input';
import { EventKind } from '../event-queue';
import type { Simulation } from '../simulation';
import { isRecovering } from '../stiffness/recovery';
import { TIME_TO_SLEEP } from '../tolerances';
import { WorldRecord } from '../world-record';
import { IslandRecord } from './island-record';
import { firstInIsland, islandOf, nextInIsland, splitIsland } from './islands';
import { watchTrends } from './trend';
import { setAwake } from './wake';

/** Steps between attempts to split the resting part off an island whose other part still moves. */
const SPLIT_PERIOD = 16;

const drowsy = IntList.scratch();
const restless = IntList.scratch();

export function updateSleep(simulation: Simulation): void {
  const { bodies, islands, awakeBodies } = simulation;
  if (!simulation.world.int(0, WorldRecord.canSleep)) return;
  watchTrends(simulation);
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
  for (let i = 0; i < drowsy.count; i++) {
    const body = drowsy.items[i];
    const island = islandOf(simulation, body);
    if (islands.int(island, IslandRecord.mark) || !isRecovering(simulation, body)) continue;
    islands.setInt(island, IslandRecord.mark, 1);
    restless.push(body);
  }
  for (let i = 0; i < drowsy.count; i++) {
    const body = drowsy.items[i];
    if (simulation.isAwake(body) && !islands.int(islandOf(simulation, body), IslandRecord.mark))
      sleepBody(simulation, body);
  }
  markIslands(simulation, restless, 0);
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
