/**
 * Slow is not the same as at rest. A pendulum is slow at the end of its swing, a pole as it starts to topple, and a
 * drifting body for ever, while a pile that is going nowhere may jitter faster than any of them. What tells them apart
 * is how far the motion would go on, and that is found by extrapolation, whatever its cause.
 *
 * Ten times a second, each body's mean velocity over the last three spans gives its speed v, acceleration a and jerk j,
 * by divided differences. A swing at the rate ω and a decay at the rate ω both have j = ω² v. So the motion lasts for
 * about τ = √(v / j), and has about v τ + a τ² still to go. Jitter is nearly all jerk, and goes nowhere. A steady drift
 * or a steady acceleration has none, and goes on without end, however slow it is.
 *
 * A body with more than a little way to go starts its wait for sleep again. One that is gathering speed may have only
 * begun, as a pole that leaves its balance has, so it cannot end its wait until it stops doing so.
 */

import { IntList } from '../../math/int-list';
import { onScratchRelease } from '../../math/scratch';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { BodyFlag, BodyRecord } from '../bodies/body-record';
import { isGripped } from '../contacts/grip';
import type { Simulation } from '../simulation';
import { StepRecord } from '../solver/solver-memory';
import { TIME_TO_SLEEP } from '../tolerances';
import { WorldRecord } from '../world-record';
import { IslandRecord } from './island-record';
import { islandOf } from './islands';
import { forgetStay, watchStay } from './staying';

/** Seconds between looks. Five fit into the wait for sleep, so one knock, which spoils three, cannot hide a drift. */
const SPAN = 0.1;

/** Seconds. A wait that is put back to this cannot end before the next look. */
const HELD_WAIT = TIME_TO_SLEEP - 1.5 * SPAN;

/**
 * The way that a body at rest may still have to go: what the sleep threshold covers in this many seconds, 5 mm by
 * default, and for a small body no more than this share of its reach.
 */
const LEEWAY = { time: 0.1, share: 0.05 };

/**
 * Rounding makes a body creep, in proportion to the weight that is held and to its size. Speeds under this share of the
 * sleep threshold count as none, for each m/s² of gravity and each metre of reach: 0.05 mm/s for a crate, by default.
 */
const CREEP = { perGravity: 1e-4, perReach: 1e-5 };

/** A gripped body that is slowing, below this share of the sleep threshold, need not show first that it stays in place. */
const CRAWL_SHARE = 0.015;

/** A body that accelerates at more than this share of its gravity is not being held up. */
const FALLING_SHARE = 0.5;

/**
 * A body whose speed changes by less than `change` of itself in each span, and is over `least` of the sleep threshold, is
 * travelling. No jitter or sway of its neighbours explains that, so it is judged as if it were alone.
 */
const STEADY = { change: 0.02, least: 0.15 };

/** Three of shift and three of turn. */
const PARTS = 6;

/** What is kept of each slow body until its island's jerk is known. */
enum Trend {
  Speed,
  Acceleration,
  /** The speed that it has gained, if each span was faster than the last. Infinity if it is falling. */
  Gain,
  /** Its own jerk if it is travelling steadily, and else -1. */
  SteadyJerk,
  Size,
}

/** One over the seconds that divide the latest move, the two changes of velocity, and the change of acceleration. */
const rates = new (class {
  latest = 0.5;
  later = 0.5;
  earlier = 0.5;
  whole = 0.5;
})();
const gravity = new Vec3();
const slowBodies = IntList.scratch();
let trends = new Float64Array(0);
/** By island: the greatest jerk of its slow bodies. One body's jitter shakes the others, and is their noise too. */
let jerks = new Float64Array(0);
const releaseArrays = () => {
  trends = jerks = new Float64Array(0);
};

export function forgetTrend(simulation: Simulation, body: number): void {
  const { bodies } = simulation;
  forgetStay(simulation, body);
  for (let i = 0; i < PARTS; i++) bodies.setFloat(body, BodyRecord.recentMove + i, 0);
  for (let i = 0; i < 2 * PARTS; i++) bodies.setFloat(body, BodyRecord.pastVelocities + i, 0);
}

/** Call it after each step. It restarts the wait for sleep of every body that is slow, but on its way somewhere. */
export function watchTrends(simulation: Simulation): void {
  const { world, bodies, awakeBodies, islands } = simulation;
  if (!endSpan(simulation)) return;
  if (trends.length < Trend.Size * awakeBodies.count) {
    trends = new Float64Array(2 * Trend.Size * awakeBodies.count);
    onScratchRelease(releaseArrays);
  }
  if (jerks.length < islands.count) {
    jerks = new Float64Array(2 * islands.count);
    onScratchRelease(releaseArrays);
  }
  world.position(0, WorldRecord.gravity, gravity);
  slowBodies.clear();
  for (let i = 0; i < awakeBodies.count; i++) {
    const body = awakeBodies.i32[i];
    watchStay(simulation, body);
    const isWaiting = bodies.float(body, BodyRecord.sleepTime) > 0 && simulation.hasFlag(body, BodyFlag.CanSleep);
    if (isWaiting) measureTrend(simulation, body);
    shiftSpans(simulation, body);
  }
  for (let i = 0; i < slowBodies.count; i++) {
    const body = slowBodies.items[i];
    const isGaining = trends[Trend.Size * i + Trend.Gain] > jerks[islandOf(simulation, body)] * SPAN * SPAN;
    if (hasFarToGo(simulation, i)) bodies.setFloat(body, BodyRecord.sleepTime, 0);
    else if (isGaining && bodies.float(body, BodyRecord.sleepTime) > HELD_WAIT)
      bodies.setFloat(body, BodyRecord.sleepTime, HELD_WAIT);
  }
  for (let i = 0; i < slowBodies.count; i++) jerks[islandOf(simulation, slowBodies.items[i])] = 0;
}

/** Counts the step. If it is the one that ends nearest to the end of a span, fills `rates` and returns true. */
function endSpan({ world, solver }: Simulation): boolean {
  const dt = solver.step.float(0, StepRecord.dt);
  const latest = world.double(0, WorldRecord.restSpans) + dt;
  const isDue = latest + dt / 2 >= SPAN;
  world.setDouble(0, WorldRecord.restSpans, isDue ? 0 : latest);
  if (!isDue) return false;
  const middle = world.double(0, WorldRecord.restSpans + 2) || latest;
  const oldest = world.double(0, WorldRecord.restSpans + 4) || latest;
  world.setDouble(0, WorldRecord.restSpans + 2, latest);
  world.setDouble(0, WorldRecord.restSpans + 4, middle);
  rates.latest = 1 / latest;
  rates.later = 2 / (latest + middle);
  rates.earlier = 2 / (middle + oldest);
  rates.whole = 3 / (latest + middle + oldest);
  return true;
}

function shiftSpans({ bodies: { f32 } }: Simulation, body: number): void {
  const move = body * BodyRecord.size + BodyRecord.recentMove;
  const past = body * BodyRecord.size + BodyRecord.pastVelocities;
  for (let i = 0; i < PARTS; i++) {
    f32[past + PARTS + i] = f32[past + i];
    f32[past + i] = f32[move + i] * rates.latest;
    f32[move + i] = 0;
  }
}

/** Lists the body with its trend, unless it was asleep or fast in the spans, which then say nothing of how it will end. */
function measureTrend(simulation: Simulation, body: number): void {
  const { bodies, world } = simulation;
  const { f32 } = bodies;
  const move = body * BodyRecord.size + BodyRecord.recentMove;
  const past = body * BodyRecord.size + BodyRecord.pastVelocities;
  const reach = bodies.float(body, BodyRecord.reach);
  const coreReach = bodies.float(body, BodyRecord.coreReach);
  // A contact is a point, and cannot stop a ball from spinning on the spot, as the patch under a real one does.
  const lever = coreReach < reach && isGripped(simulation, body) ? coreReach : reach;

  // Sums of squares: of the three velocities from the oldest on, and of the acceleration.
  let first = 0;
  let second = 0;
  let third = 0;
  let acceleration = 0;
  let jerkAlongVelocity = 0;
  for (let i = 0; i < PARTS; i++) {
    const scale = i < 3 ? 1 : lever;
    const v1 = scale * f32[past + PARTS + i];
    const v2 = scale * f32[past + i];
    const v3 = scale * f32[move + i] * rates.latest;
    const a1 = (v2 - v1) * rates.earlier;
    const a2 = (v3 - v2) * rates.later;
    const j = (a2 - a1) * rates.whole;
    first += v1 * v1;
    second += v2 * v2;
    third += v3 * v3;
    acceleration += 0.25 * (a1 + a2) * (a1 + a2);
    jerkAlongVelocity += j * v2;
  }
  const threshold = world.double(0, WorldRecord.sleepThreshold);
  if (second === 0 || Math.max(first, second, third) > threshold * threshold) return;
  if (bodies.float(body, BodyRecord.jitterSpeed) > threshold) return;

  const weight = Math.sqrt(gravity.lengthSquared()) * Math.abs(bodies.double(body, BodyRecord.gravityScale));
  const creep = threshold * (CREEP.perGravity * weight + CREEP.perReach * reach);
  // Nothing but damping may be slowing a ball, and that takes minutes. The least real rolling resistance ends such a crawl.
  const isCrawling = Math.sqrt(first) < CRAWL_SHARE * threshold && isGripped(simulation, body);
  const isSpent = third < second && second < first && (isCrawling || bodies.int(body, BodyRecord.hasStayed) !== 0);
  const isMoving = third > creep * creep && !isSpent;
  // Under the faintest gravity, the top of a throw lasts longer than the wait for sleep.
  const isFalling = weight > 0 && acceleration > FALLING_SHARE * weight * (FALLING_SHARE * weight);
  const isGaining = isMoving && first < second && second < third;
  const at = Trend.Size * slowBodies.count;
  slowBodies.push(body);
  trends[at + Trend.Speed] = isMoving ? Math.sqrt(second) : 0;
  trends[at + Trend.Acceleration] = isMoving ? Math.sqrt(acceleration) : 0;
  trends[at + Trend.Gain] = isFalling ? Infinity : isGaining ? Math.sqrt(third) - Math.sqrt(first) : 0;
  const island = islandOf(simulation, body);
  // Only jerk along the motion can end it. A box that settles on ice slides no less far for that.
  const jerk = Math.abs(jerkAlongVelocity) / Math.sqrt(second);
  jerks[island] = Math.max(jerks[island], jerk);
  // A square changes by twice the share that its root does.
  const isEven = Math.max(Math.abs(second - first), Math.abs(third - second)) < 2 * STEADY.change * second;
  trends[at + Trend.SteadyJerk] = isEven && Math.sqrt(second) > STEADY.least * threshold ? jerk : -1;
}

function hasFarToGo(simulation: Simulation, index: number): boolean {
  const { bodies, islands, world } = simulation;
  const body = slowBodies.items[index];
  const island = islandOf(simulation, body);
  const at = Trend.Size * index;
  const speed = trends[at + Trend.Speed];
  const acceleration = trends[at + Trend.Acceleration];
  const isSteady = trends[at + Trend.SteadyJerk] >= 0;
  const jerk = isSteady ? trends[at + Trend.SteadyJerk] : jerks[island];
  if (speed + acceleration === 0) return false;
  if (jerk === 0) return true;
  // At the end of a swing v and j both vanish. The speed of a span later keeps τ from seeming short there.
  const squaredDuration = (speed + acceleration * SPAN) / jerk;
  const way = speed * Math.sqrt(squaredDuration) + acceleration * squaredDuration;

  const reach = simulation.firstCollider(body) === NONE ? Infinity : bodies.float(body, BodyRecord.reach);
  const leeway = Math.min(LEEWAY.time * world.double(0, WorldRecord.sleepThreshold), LEEWAY.share * reach);
  if (way <= leeway) return false;
  if (isSteady) return true;
  // In a pile, a body sways with the give of all the contacts under it. It may have all their leeway, up to its own size.
  return way > Math.min(islands.int(island, IslandRecord.bodyCount) * leeway, reach) || !isGripped(simulation, body);
}
