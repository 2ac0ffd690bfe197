import { add, all, atMost, div, length, less, max, min, mul, select } from '../../kernel/arithmetic';
import type { Wide } from '../../kernel/tracer';
import type { BodyViews } from '../solver/body-views';
import { TIME_TO_SLEEP } from '../tolerances';

/** Radians. A stored rotation may not take up a smaller turn, and the solver then asks for it again on every step. */
const LEAST_TURN = 2.5e-7;

/**
 * Traces how long four bodies have been slow, given the metres and radians by which each moved in this step, and adds
 * the move to those from which `trend.ts` and `staying.ts` tell whether a slow body is at rest.
 */
export function timeRest({ body, motion, step }: BodyViews, distance: Wide, angle: Wide): void {
  const { reach } = body;
  const { linear, angular } = motion;
  // A body that is being pushed out of an overlap moves without keeping any velocity, and must stay awake too.
  const path = add(distance, mul(angle, reach));
  const speed = max(add(length(linear), mul(length(angular), reach)), div(path, step.dt));
  const isSlow = all(atMost(speed, mul(max(step.sleepThreshold, body.jitterSpeed), body.isDynamic)), less(0, reach));
  body.sleepTime = select(isSlow, min(add(body.sleepTime, step.dt), TIME_TO_SLEEP), 0);
  const turn = select(less(LEAST_TURN, angle), motion.turn, 0);
  body.recentMove = add(body.recentMove, [...motion.shift, ...turn]);
  body.watchedPath = add(body.watchedPath, path);
}
