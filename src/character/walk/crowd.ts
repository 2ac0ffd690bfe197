/**
 * Finding room for a character that has been put inside others.
 *
 * Pushing out of each in turn cannot work in the middle of a crowd, since every way out of one leads into the next. So the
 * character walks out through them, in a straight line, to the first free place. It is a real walk, which goes through no
 * wall and off no ledge. Each character sets out another way, so many at one point spread into a disc.
 */

import { clamp } from '../../math/scalar';
import { cos, sin } from '../../math/trigonometry';
import { Vec3, ZERO } from '../../math/vec3';
import { mix } from '../../memory/hash';
import { Mobility } from './contact';
import { fly } from './fly';
import { findGround } from './ground';
import type { Obstacle } from './obstacle';
import { GRAZE_DEPTH } from './tolerances';
import { walk } from './walk';
import type { Walker } from './walker';

/** Radians. Turning by the golden angle again and again covers the circle evenly. */
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** The ways that a character tries when it arrives. If there is no room yet, it tries another with each move. */
const FIRST_TRIES = 12;

/** A stride is as long as the overlap is deep, between these shares of the radius. */
const STRIDE = { least: 0.25, most: 1 };

/** A way is given up after this many strides, or at one that covers less than this share of its length. */
const MAX_STRIDES = 1024;
const LEAST_PROGRESS = 0.1;

/** Axes that are closer than this share of the radius do not tell which way is out. */
const SAME_PLACE = 0.05;

const start = new Vec3();
const away = new Vec3();
const way = new Vec3();
const stride = new Vec3();
const before = new Vec3();

/** The character that is deepest in the hull, if any is in it. */
function findIntruder(walker: Walker): Obstacle | null {
  let deepest: Obstacle | null = null;
  for (let i = 0; i < walker.count; i++) {
    const obstacle = walker.obstacles[i];
    // Once a dynamic mover is in the world, the solver parts it from others.
    if (obstacle.mobility < Mobility.Steered || !walker.classifier.isCharacter(obstacle.collider)) continue;
    if (!walker.isArriving && (walker.isDynamic || obstacle.mobility !== Mobility.Steered)) continue;
    obstacle.measure(walker.hull, walker.feet);
    if (obstacle.gap < (deepest?.gap ?? -GRAZE_DEPTH) && walker.isSolid(obstacle)) deepest = obstacle;
  }
  return deepest;
}

/** If another character is more than `depth` inside the hull, takes the feet to a free place. Returns whether it did. */
export function leaveCrowd(walker: Walker, depth: number): boolean {
  const intruder = findIntruder(walker);
  if (intruder === null || intruder.gap > -depth) return false;
  const { feet, hull, isDynamic, pushesOut, isGrounded, depth: groundDepth, flags, jerk } = walker;
  const [touched, blockers, corners] = [walker.touched.count, walker.blockers.count, walker.route.count];
  start.copy(feet);
  away.sub(feet, intruder.pose.position).y = 0;
  const isAside = away.length() > SAME_PLACE * hull.radius;
  const angle = (Math.PI * mix(walker.classifier.seed)) / 0x80000000;

  walker.isDynamic = walker.pushesOut = false;
  walker.setPassesCharacters(true);
  let isFree = false;
  for (let i = 0; i < (walker.isArriving ? FIRST_TRIES : 1) + +isAside && !isFree; i++) {
    if (i === 0 && isAside) way.normalize(away);
    else way.set(cos(angle + i * GOLDEN_ANGLE), 0, sin(angle + i * GOLDEN_ANGLE));
    isFree = walkOut(walker, way);
    if (!isFree) feet.copy(start);
  }
  walker.setPassesCharacters(false);
  walker.cover(ZERO);
  // It was no move, and touched nothing.
  Object.assign(walker, { isDynamic, pushesOut, isGrounded, depth: groundDepth, flags, jerk });
  [walker.touched.count, walker.blockers.count, walker.route.count] = [touched, blockers, corners];
  return isFree;
}

function walkOut(walker: Walker, direction: Vec3): boolean {
  const { feet, hull } = walker;
  walker.cover(ZERO);
  walker.depth = hull.skin;
  const wasGrounded = findGround(walker);
  for (let strides = 0; strides < MAX_STRIDES; strides++) {
    const intruder = findIntruder(walker);
    if (intruder === null) return true;
    const length = clamp(-intruder.gap, STRIDE.least * hull.radius, STRIDE.most * hull.radius);
    before.copy(feet);
    walker.cover(stride.scale(direction, length));
    if (walker.isGrounded) walk(walker, stride);
    else fly(walker, stride);
    if ((wasGrounded && !walker.isGrounded) || feet.distance(before) < LEAST_PROGRESS * length) return false;
  }
  return false;
}
