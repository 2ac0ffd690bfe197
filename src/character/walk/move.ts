/** A whole move: out of any overlap, then stride by stride along the ground or through the air. */

import { Vec3 } from '../../math/vec3';
import { fly } from './fly';
import { findGround } from './ground';
import { recover } from './recover';
import { LEAST_MOTION, TOUCH_GAP } from './tolerances';
import { walk } from './walk';
import { CollisionFlags, type Walker } from './walker';

/** A push-out's stride, as a share of the radius. The core then never reaches a surface, so it leaves on the right side. */
const PUSH_OUT_STRIDE = 0.85;

/** A longer move takes longer strides, and sweeps them whatever its strategy. */
const MAX_STRIDES = 4096;

/** How often a stride is halved before a push-out gives up, and the character stays where it is. */
const MAX_HALVINGS = 4;

const stride = new Vec3();
const part = new Vec3();
const level = new Vec3();
const before = new Vec3();
const strideStart = new Vec3();

/** Frees the hull, and finds the ground within `depth`. */
export function settle(walker: Walker): void {
  const { depth } = walker;
  recover(walker);
  walker.depth = depth;
  findGround(walker);
}

/** Closes the gap to the ground that `findGround` found. */
export function touchDown(walker: Walker): void {
  const { ground, feet } = walker;
  if (!walker.isGrounded || ground.gap <= LEAST_MOTION) return;
  // On an edge the way down is longer than the tangent tells.
  level.set(0, 0, 0).y = -2 * (ground.gap / ground.normal.y + TOUCH_GAP);
  if (walker.cast(feet, level, walker.spare) !== null) feet.y += level.y * walker.fraction;
  ground.gap = 0;
}

/** How much of `height`, in metres, the hull could rise by. */
export function findHeadroom(walker: Walker, height: number): number {
  walker.cover(level.set(0, height, 0));
  walker.cast(walker.feet, level, walker.spare);
  return height * walker.fraction;
}

export function move(walker: Walker, delta: Vec3): void {
  const { feet, hull } = walker;
  const isRising = delta.y > 0;
  const length = delta.length();
  const longest = walker.pushesOut ? PUSH_OUT_STRIDE * (hull.radius - hull.skin) : hull.radius;
  const count = Math.min(Math.ceil(length / longest), MAX_STRIDES);
  walker.pushesOut &&= length <= longest * MAX_STRIDES;
  stride.scale(delta, 1 / Math.max(count, 1));
  walker.route.add(feet);
  walker.cover(stride);
  if (isRising) recover(walker);
  else {
    settle(walker);
    touchDown(walker);
  }

  walker.outset.copy(feet);
  walker.setOutGrounded = walker.isGrounded;
  if (isRising) walker.isGrounded = false;
  for (let i = 0; i < count; i++) {
    strideStart.copy(feet);
    walker.cover(stride);
    takeStride(walker);
    walker.route.add(feet);
    if (feet.distanceSquared(strideStart) <= LEAST_MOTION * LEAST_MOTION) break;
  }

  if (!walker.isGrounded) {
    walker.depth = isRising ? TOUCH_GAP : hull.skin;
    findGround(walker);
    if (!isRising) touchDown(walker);
  }
  walker.route.add(feet);
  if (!walker.isGrounded) return;
  walker.flags |= CollisionFlags.Below;
  if (count > 0) walker.touched.add(walker.ground);
}

function takeStride(walker: Walker): void {
  part.copy(stride);
  for (let left = 1 << MAX_HALVINGS, size = left; left > 0 && size > 0; ) {
    if (tryPart(walker)) left -= size;
    else {
      size >>= 1;
      part.scale(part, 0.5);
    }
  }
}

function tryPart(walker: Walker): boolean {
  const { feet } = walker;
  level.copy(part).y = 0;
  if (!walker.isGrounded) {
    before.copy(feet);
    if (!fly(walker, part)) return false;
    if (!walker.isGrounded) return true;
    // It has landed, and walks what is left of the way.
    walker.route.add(feet);
    const total = level.length();
    before.sub(feet, before).y = 0;
    level.scale(level, total > 0 ? Math.max(0, 1 - before.length() / total) : 0);
    if (level.lengthSquared() > 0) walk(walker, level);
    return true;
  }
  if (level.lengthSquared() === 0) return true;
  if (!walk(walker, level)) return false;
  if (!walker.isGrounded && part.y < 0) fly(walker, level.set(0, part.y, 0));
  return true;
}
