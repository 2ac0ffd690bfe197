/**
 * Whether a body that leans on something is staying where it is, judged over seconds where `trend.ts` judges over tenths.
 *
 * A soft contact has only four points, and they are found afresh as the bodies move. Under a sliver, each new choice can
 * tip the body toward the last one, and it rocks for ever in a limit cycle, faster than the sleep threshold. Such jitter
 * has a path many times as long as its extent. So each body is watched for a while, and if it stays within a small
 * distance and goes to and fro there, the speed of that jitter no longer counts as motion.
 */

import { BodyRecord } from '../bodies/body-record';
import { isGripped } from '../contacts/grip';
import type { Simulation } from '../simulation';
import { WorldRecord } from '../world-record';

/** Seconds of a watch. A wobble that is dying away has ended by then. */
const WATCH_TIME = 3;

/**
 * How far a body that stays may stray: what the sleep threshold covers in this many seconds, and no more than this share
 * of its reach. By default the first is 2 cm, within which contact points come and go. The second is what a contact may give.
 */
const ROOM = { time: 0.4, share: 0.15 };

/** Jitter covers its own extent at least this many times a second. A drift or a slow swing does not. */
const LEAST_CROSSINGS = 4;

/** The greatest speed of jitter, over its mean. */
const CREST_FACTOR = 4;

export function forgetStay(simulation: Simulation, body: number): void {
  restartWatch(simulation, body);
  simulation.bodies.setInt(body, BodyRecord.hasStayed, 0);
  simulation.bodies.setFloat(body, BodyRecord.jitterSpeed, 0);
}

function restartWatch({ bodies: { f32 } }: Simulation, body: number): void {
  const at = body * BodyRecord.size;
  for (let i = 0; i < 6; i++) f32[at + BodyRecord.watchedMove + i] = 0;
  f32[at + BodyRecord.watchedExtent] = f32[at + BodyRecord.watchedPath] = f32[at + BodyRecord.watchedTime] = 0;
}

/** Adds the span that has just ended to the body's watch, and gives the verdict if that ends the watch. */
export function watchStay(simulation: Simulation, body: number): void {
  const { bodies, world } = simulation;
  const { f32 } = bodies;
  const at = body * BodyRecord.size;
  const move = at + BodyRecord.watchedMove;
  let shift = 0;
  let turn = 0;
  for (let i = 0; i < 6; i++) {
    f32[move + i] += f32[at + BodyRecord.recentMove + i];
    if (i < 3) shift += f32[move + i] * f32[move + i];
    else turn += f32[move + i] * f32[move + i];
  }
  const reach = f32[at + BodyRecord.reach];
  const extent = Math.max(f32[at + BodyRecord.watchedExtent], Math.sqrt(shift) + reach * Math.sqrt(turn));
  const room = Math.min(ROOM.time * world.double(0, WorldRecord.sleepThreshold), ROOM.share * reach);
  if (extent >= room) {
    forgetStay(simulation, body);
    return;
  }

  const time = f32[at + BodyRecord.watchedTime] + world.double(0, WorldRecord.restSpans + 2);
  f32[at + BodyRecord.watchedExtent] = extent;
  f32[at + BodyRecord.watchedTime] = time;
  if (time < WATCH_TIME) return;
  const hasStayed = isGripped(simulation, body);
  const meanSpeed = f32[at + BodyRecord.watchedPath] / time;
  bodies.setInt(body, BodyRecord.hasStayed, hasStayed ? 1 : 0);
  f32[at + BodyRecord.jitterSpeed] = hasStayed && meanSpeed > LEAST_CROSSINGS * extent ? CREST_FACTOR * meanSpeed : 0;
  restartWatch(simulation, body);
}
