/**
 * The preload, or rest offset, that keeps stacks from sagging.
 *
 * A contact is a spring, and gives under a steady load. So each manifold learns the load that it bears, and its spring
 * starts to act that much further out. The surfaces then rest flush, and the spring is as soft as it was.
 *
 * Learning is integral control, which feeds any sway that is slower than the learning is. So a contact is *eager* to learn
 * only for a while after its load has changed by a large part. Once it is no longer, it is a plain passive spring again.
 *
 * The reverse of a preload is *slack*. To stiffen a spring while it is pressed would do work on it, and throw its load up.
 * So the overlap that it has then is hidden from it, and is shown to it again only gradually.
 *
 * A *load* here is the give times the square of the rate, in m/s². It stays the same when the stiffness changes.
 */

import { abs, add, clamp, div, dot, inverseOrZero, less, max, min, mul, select, sub } from '../../kernel/arithmetic';
import type { Wide } from '../../kernel/tracer';
import { type gathered, uniform } from '../../kernel/views';
import { Load, type ManifoldRecord } from '../contacts/contact-record';
import type { Contact, Point } from './contact-frame';
import { StepRecord } from './solver-memory';

type Manifold = ReturnType<typeof gathered<typeof ManifoldRecord.declaration.fields>>;

/** The share of the give that is taken back. The rest keeps the surfaces in touch. */
const SHARE = 0.993;

/** Metres of give that are left against scenery. A body that bears only itself gives less, and has nothing to learn. */
const SCENERY_GIVE = 1e-4;

/** Metres. The offset holds for a whole patch, and with more, its points that are well clear would bear too. */
export const MAX_OFFSET = 0.012;

/** Metres. Slack shrinks by this much more in a step, so that it comes to an end. */
const LEAST_SLACK = 1e-6;

/** Per second: how fast an eager contact learns, and how fast its eagerness fades. Above 8, learning outruns damping. */
const LEARNING_RATE = 5;
const FADING_RATE = 1;

/** Eagerness is renewed in part where load and preload differ by more than the first share, and fully at the second. */
const SURPRISE = { least: 0.3, full: 0.55 };

/** Metres by which a manifold's springs act early. */
export function restOffset(manifold: Manifold): Wide {
  const { squaredRate, softening } = uniform(StepRecord);
  // A long step softens the springs, and the offset must keep up or the stack would bob.
  return sub(min(div(manifold.loads[Load.Preload], squaredRate), mul(softening, MAX_OFFSET)), manifold.slack);
}

/** The load that the points' present impulses stand for. */
function measureLoad(contact: Contact, points: Point[]): Wide {
  const impulses = points.map((point) => point.impulse);
  const compliance = mul(sub(1, contact.massScale), inverseOrZero(mul(contact.massScale, contact.biasRate)));
  const speeds = points.map((point, i) => mul(impulses[i], inverseOrZero(point.mass)));
  const speed = points.length === 1 ? speeds[0] : mul(dot(speeds, impulses), inverseOrZero(add(...impulses)));
  return mul(speed, compliance, uniform(StepRecord).squaredRate);
}

function preloadFor(contact: Contact, load: Wide): Wide {
  const { squaredRate } = uniform(StepRecord);
  const left = mul(sub(1, contact.isDynamicA), squaredRate, SCENERY_GIVE);
  return max(sub(mul(load, SHARE), left), 0);
}

/** Makes the warm starts the preload at once, where they come from statics and need not be learnt. */
export function adoptLoad(contact: Contact, points: Point[], manifold: Manifold): void {
  const { loads } = manifold;
  const isUnlearnt = less(loads[Load.Eagerness], 0);
  const load = measureLoad(contact, points);
  const before = restOffset(manifold);
  manifold.loads = select(isUnlearnt, [preloadFor(contact, load), 1, load, load], loads);
  const change = sub(restOffset(manifold), before);
  for (const point of points) {
    point.separation = sub(point.separation, change);
    point.startSeparation = sub(point.startSeparation, change);
  }
}

/** Measures the load of a step that has been solved, and moves the preload toward it. Returns the true separation. */
export function learnLoad(contact: Contact, points: Point[], manifold: Manifold): Wide {
  const { dt, squaredRate } = uniform(StepRecord);
  const [preload, eagerness, lastLoad] = manifold.loads;
  const strained = min(...points.map((point) => point.separation));
  const offset = restOffset(manifold);
  const load = measureLoad(contact, points);
  // The force of an impact is gone by the next step.
  const lastingLoad = min(load, lastLoad);

  const wanted = min(preloadFor(contact, lastingLoad), mul(max(sub(0, strained), 0), squaredRate));
  const surprise = mul(abs(sub(wanted, preload)), inverseOrZero(max(wanted, preload)));
  const renewed = clamp(mul(sub(surprise, SURPRISE.least), 1 / (SURPRISE.full - SURPRISE.least)), 0, 1);
  const eager = max(mul(eagerness, sub(1, mul(dt, FADING_RATE))), renewed);
  const learnt = add(preload, mul(sub(wanted, preload), min(mul(eager, dt, LEARNING_RATE), 0.25)));
  manifold.loads = [learnt, eager, load, lastingLoad];
  const { slack } = manifold;
  const separation = add(strained, offset);
  manifold.slack = clamp(sub(0, separation), 0, max(sub(mul(slack, sub(1, mul(dt, LEARNING_RATE))), LEAST_SLACK), 0));
  manifold.stiffness = uniform(StepRecord).stiffness;
  return separation;
}
