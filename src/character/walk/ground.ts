/** Finding what a character stands on, and bringing it down onto ground that falls away. */

import { Vec3, ZERO } from '../../math/vec3';
import { Contact } from './contact';
import { isSupport, isWithinStep } from './ledges';
import type { Obstacle } from './obstacle';
import { Planes } from './planes';
import { HEIGHT_TOLERANCE, LEAST_MOTION, TOUCH_GAP, UPRIGHT } from './tolerances';
import type { Walker } from './walker';

/** A way down slides off one face, along a crease and into a corner, and curved faces take a few more. */
const MAX_DESCENT_SLIDES = 6;

/** The ground is nearly always within this share of the way down, and a cast as short as that has few obstacles to measure. */
const FIRST_LOOK = 1 / 128;

const candidate = new Contact();
const planes = new Planes();
const faces = new Planes();
const goal = new Vec3();
const motion = new Vec3();

/**
 * Sets `isGrounded` and `ground` from what lies within `depth` below the feet. Of the supports that the hull rests on,
 * the ground is the lowest: a ledge is measured from the floor, even by a character that leans on its edge.
 */
export function findGround(walker: Walker): boolean {
  const { ground, feet, obstacles } = walker;
  let nearest: Obstacle | null = null;
  for (let i = 0; i < walker.count; i++) {
    const obstacle = obstacles[i];
    if (!walker.measureNear(obstacle, feet) || !isBelow(walker, obstacle)) continue;
    if (nearest === null || isBetterGround(obstacle, nearest)) nearest = obstacle;
  }
  walker.isGrounded = nearest !== null && isSupport(walker, ground.copy(nearest));
  if (walker.isGrounded || nearest === null) return walker.isGrounded;

  for (let i = 0; i < walker.count; i++) {
    const obstacle = obstacles[i];
    if (obstacle === nearest || !walker.measureNear(obstacle, feet) || !isBelow(walker, obstacle)) continue;
    if ((walker.isGrounded && !isBetterGround(obstacle, ground)) || !isSupport(walker, candidate.copy(obstacle)))
      continue;
    ground.copy(candidate);
    walker.isGrounded = true;
  }
  walker.isGrounded ||= findWedge(walker);
  return walker.isGrounded;
}

const isBelow = ({ depth }: Walker, { normal, gap }: Contact) =>
  normal.y > UPRIGHT && gap <= Math.max(TOUCH_GAP, depth * normal.y);

function isBetterGround(a: Contact, b: Contact): boolean {
  const lead = Math.max(b.gap, 0) / b.normal.y - Math.max(a.gap, 0) / a.normal.y;
  if (Math.abs(lead) > HEIGHT_TOLERANCE) return lead > 0;
  return a.isOnFace === b.isOnFace || Math.abs(a.point.y - b.point.y) > HEIGHT_TOLERANCE
    ? a.point.y < b.point.y
    : a.isOnFace;
}

/** Steep faces hold a character between them if the way down that they leave is no steeper than a walkable slope. */
function findWedge(walker: Walker): boolean {
  const { ground, feet } = walker;
  let lowest: Obstacle | null = null;
  planes.count = 0;
  for (let i = 0; i < walker.count; i++) {
    const obstacle = walker.obstacles[i];
    if (!walker.measureNear(obstacle, feet) || obstacle.gap > TOUCH_GAP) continue;
    planes.addThrough(ZERO, obstacle.normal);
    if (lowest === null || obstacle.normal.y > lowest.normal.y) lowest = obstacle;
  }
  if (lowest === null || !planes.project(motion.set(0, -1, 0))) return false;
  // What the faces take out of a fall is their joint reaction.
  motion.y += 1;
  if (motion.normalize(motion).y < walker.walkable || motion.dot(lowest.normal) > 1 - UPRIGHT) return false;
  ground.copy(lowest).isOnFace = false;
  ground.isWedge = true;
  ground.surface.copy(ground.normal.copy(motion));
  return true;
}

/**
 * Lowers the feet by up to `depth` onto a support, sliding off whatever is not one. Returns whether it found ground;
 * if not, the caller puts the feet back.
 */
export function descend(walker: Walker): boolean {
  const { feet, hit } = walker;
  goal.copy(feet).y -= walker.depth;
  faces.count = 0;
  for (let slide = 0; slide < MAX_DESCENT_SLIDES; slide++) {
    if (!faces.project(motion.copy(goal)) || motion.sub(motion, feet).length() < LEAST_MOTION) break;
    const obstacle = walker.cast(feet, motion, hit, FIRST_LOOK) ?? walker.cast(feet, motion, hit);
    feet.addScaled(feet, motion, walker.fraction);
    if (obstacle === null) break;
    if (isSupport(walker, hit) && isWithinStep(walker, hit)) {
      walker.ground.copy(hit).gap = 0;
      return true;
    }
    faces.addThrough(feet, hit.normal);
    walker.depth = 0;
    if (faces.count > 1 && findGround(walker)) return true;
  }
  return false;
}
