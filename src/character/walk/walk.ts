/**
 * A move along the ground.
 *
 * Walking is a problem in two dimensions: the character chooses where to go on the level, and the ground chooses the
 * height. So its level speed is the same on slopes and stairs. Each wall, overhang and steep face becomes a line, where
 * it meets the plane being walked on, and the character slides along lines. Nothing but ground can lift it.
 */

import { Vec3 } from '../../math/vec3';
import { addWall, advance, hitPlane, isSteady, sweep } from './advance';
import { Contact } from './contact';
import { descend } from './ground';
import { canMount, isFloor, ledge } from './ledges';
import { Plane, Planes } from './planes';
import { GRAZE_DEPTH, HEIGHT_TOLERANCE, LEAST_MOTION, UPRIGHT } from './tolerances';
import { MAX_STRETCH, type Walker } from './walker';

/** The most hits in one stride, counting changes of slope and steps as well as walls. */
const MAX_HITS = 24;

/** The cosine of 8°. An edge between treads this level is a stair's; any other may be the crest of a hill. */
const LEVEL_TREAD = 0.99;

/** Rolling over a crest strays from the slopes on either side by less than this share of the radius. */
const LEAST_JERK = 0.25;

/** A push-out that leaves less than these metres, and this share of the stride, is only zigzagging into a corner. */
const LEAST_PUSH_OUT = 2.5e-4;
const LEAST_PUSH_OUT_SHARE = 0.01;

/** The plane that the feet move in. */
const slope = new Plane();
const lines = new Planes();
const start = new Vec3();
const goal = new Vec3();
const motion = new Vec3();
const level = new Vec3();
const above = new Vec3();
/** The ground at the start of the stride, and whether the feet have been lifted since. */
const footing = new Contact();
let hasStepped = false;

/**
 * Walks by the level vector `asked`, and follows the ground. Returns false if a push-out needs a shorter stride.
 *
 * A stride counts only if it ends nearer to its goal than it began. So under a steady input the character never goes
 * back the way it came, and nothing can make it shake. One that fails is tried again with every step taken for a wall.
 */
export function walk(walker: Walker, asked: Vec3): boolean {
  const { feet, ground } = walker;
  start.copy(feet);
  footing.copy(ground);
  const { count } = walker.route;
  for (let attempt = 0; attempt < 2; attempt++) {
    hasStepped = false;
    if (slide(walker, asked, attempt === 0) && finish(walker, asked)) return true;
    feet.copy(start);
    walker.route.count = count;
    ground.copy(footing);
    walker.isGrounded = true;
    if (!hasStepped) break;
  }
  return !walker.pushesOut;
}

function slide(walker: Walker, asked: Vec3, mayStep: boolean): boolean {
  const { feet, hit, planes, ground } = walker;
  let isSettled = false;
  let isDone = false;
  goal.add(feet, asked);
  walker.stride = asked.length();
  walker.base = ground.point.y;
  followGround(walker);
  planes.count = 0;
  for (let hits = 0, slides = 0; hits < MAX_HITS && slides < walker.maxSlides; hits++) {
    if (!aim(walker)) break;
    level.add(feet, motion).sub(level, start).y = 0;
    if (walker.pushesOut && !isSteady(level, asked)) break;
    if (!walker.pushesOut && level.length() > MAX_STRETCH * walker.stride) shorten(walker);
    const obstacle = motion.lengthSquared() > LEAST_MOTION * LEAST_MOTION ? advance(walker, motion) : null;
    isDone = obstacle === null;
    if (obstacle === null) break;
    if (isFloor(walker, hit) || ((mayStep || hit.normal.y >= walker.walkable) && canMount(walker, hit))) {
      if (mount(walker)) continue;
    } else if (hit.normal.y < -UPRIGHT && !isSettled && (feet.y > start.y || motion.y > 0)) {
      // The hull may have run on past a crest, and fit under this once it is back on the ground.
      isSettled = true;
      if (walker.pushesOut) sweep(walker, motion);
      if (snap(walker)) followGround(walker);
      continue;
    }
    addWall(walker, obstacle);
    followCrease(walker);
    slides++;
  }
  return isDone || !walker.pushesOut;
}

function followGround({ ground, feet, walkable }: Walker): void {
  if (ground.normal.y >= walkable) slope.normal.copy(ground.normal);
  else slope.normal.set(0, 1, 0);
  slope.level = slope.normal.dot(feet);
}

/** In a trench, the ground is the crease between the last face and the latest across from it, if that is gentle. */
function followCrease({ planes, walkable }: Walker): void {
  const last = planes.count - 1;
  for (let other = last - 1; other >= 0; other--) {
    const a = planes.items[other];
    const b = planes.items[last];
    // The shares of the two normals in the part of up that lies across the crease. Both must bear weight.
    const cosine = a.normal.dot(b.normal);
    const shareA = a.normal.y - cosine * b.normal.y;
    const shareB = b.normal.y - cosine * a.normal.y;
    const length = above.scale(a.normal, shareA).addScaled(above, b.normal, shareB).length();
    if (shareA <= UPRIGHT || shareB <= UPRIGHT || above.y < walkable * length) continue;
    slope.normal.scale(above, 1 / length);
    slope.level = (shareA * a.level + shareB * b.level) / length;
    planes.keepPair(other, last);
    return;
  }
}

/** The foot of a steep face can lead further out than the stride is long. Cuts `motion` to what is left of it. */
function shorten({ feet, stride }: Walker): void {
  level.sub(feet, start).y = 0;
  const left = Math.max(0, stride - level.length());
  level.copy(motion).y = 0;
  motion.scale(motion, Math.min(1, left / (level.length() + LEAST_MOTION)));
}

/**
 * Sets `motion` toward the goal, in the slope and in front of the walls.
 *
 * In the slope g · p = s, the height is y = (s − gₓx − g₂z) / gᵧ. Putting that into a wall n · p ≥ w leaves the line
 * (n − k g) · p ≥ w − k s with k = nᵧ / gᵧ, which has no y in it.
 */
function aim({ planes, feet }: Walker): boolean {
  const { normal: g } = slope;
  lines.count = 0;
  for (let i = 0; i < planes.count; i++) {
    const { normal, level } = planes.items[i];
    const k = normal.y / g.y;
    const line = lines.add();
    line.normal.addScaled(normal, g, -k).y = 0;
    const length = line.normal.length();
    if (length < UPRIGHT * UPRIGHT) return false;
    line.normal.scale(line.normal, 1 / length);
    line.level = (level - k * slope.level) / length;
  }
  if (!lines.project(motion.copy(goal))) return false;
  motion.y = (slope.level - g.x * motion.x - g.z * motion.z) / g.y;
  motion.sub(motion, feet);
  return true;
}

/** Goes on along the hit if it is gentle, or else lifts the feet to its tread. Returns false if there is no room to. */
function mount(walker: Walker): boolean {
  const { feet, hit } = walker;
  if (hit.normal.y >= walker.walkable) {
    slope.normal.copy(hitPlane.normal);
    slope.level = hitPlane.level;
    walker.base = hit.point.y;
    walker.touched.add(hit);
    return true;
  }
  motion.set(0, 0, 0).y = ledge.top - feet.y;
  if (motion.y <= GRAZE_DEPTH) return false;
  walker.cast(feet, motion, walker.spare);
  if (motion.y * walker.fraction <= GRAZE_DEPTH) return false;
  feet.y += motion.y * walker.fraction;
  slope.normal.set(0, 1, 0);
  slope.level = feet.y;
  walker.base = ledge.top;
  hasStepped = true;
  walker.planes.count = 0;
  walker.touched.add(hit);
  return true;
}

/** Brings the feet down onto ground that has not fallen away too far since the stride began, or leaves them. */
function snap(walker: Walker): boolean {
  const { feet, ground } = walker;
  const allowed = walker.snapDistance + walker.steepestRise * walker.stride + HEIGHT_TOLERANCE;
  // It is the ground that must not fall too far. The feet are already lower when they hang over an edge.
  const lowest = Math.min(ground.point.y, walker.base) - allowed;
  walker.depth = Math.max(0, feet.y - start.y) + allowed;
  above.copy(feet);
  if (descend(walker) && ground.point.y >= lowest) {
    level.sub(feet, start).y = 0;
    if (level.length() <= walker.stride * MAX_STRETCH + HEIGHT_TOLERANCE) return true;
  }
  feet.copy(above);
  return false;
}

/** Ends the stride on the ground or in the air. Returns false if it should not count. */
function finish(walker: Walker, asked: Vec3): boolean {
  const { feet, ground } = walker;
  const { x, y, z } = footing.surface;
  const wasOnFace = footing.isOnFace;
  walker.isGrounded = snap(walker);
  if (!walker.isGrounded) {
    // What is left of a step that led nowhere is given back.
    return !hasStepped || feet.y <= start.y || sweep(walker, motion.set(0, start.y - feet.y, 0)) === null;
  }
  level.sub(feet, start).y = 0;
  if (level.distanceSquared(asked) > asked.lengthSquared() && level.lengthSquared() > GRAZE_DEPTH * GRAZE_DEPTH)
    return false;
  if (walker.pushesOut && level.length() < Math.min(LEAST_PUSH_OUT, LEAST_PUSH_OUT_SHARE * walker.stride)) {
    feet.copy(start);
    ground.copy(footing);
    return true;
  }
  const before = -(level.x * x + level.z * z) / y;
  const after = -level.dot(ground.surface) / ground.surface.y;
  const rise = feet.y - start.y;
  const excess = rise - Math.max(Math.min(before, after), Math.min(rise, Math.max(before, after)));
  const isOnStair = !(wasOnFace && ground.isOnFace) && Math.min(y, ground.surface.y) > LEVEL_TREAD;
  if (isOnStair || Math.abs(excess) > LEAST_JERK * walker.hull.radius) walker.jerk += excess;
  return true;
}
