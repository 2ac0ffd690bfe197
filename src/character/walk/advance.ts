/** The two ways to try a motion. All that follows a hit is the same for both. */

import { Vec3 } from '../../math/vec3';
import { Mobility } from './contact';
import type { Obstacle } from './obstacle';
import { Plane } from './planes';
import { GRAZE_DEPTH } from './tolerances';
import { MAX_STRETCH, type Walker } from './walker';

/** The plane that the feet must stay in front of, to keep clear of the last hit. */
export const hitPlane = new Plane();

const trial = new Vec3();

/** Moves the feet up to the first obstacle on the way, and returns it. */
export function sweep(walker: Walker, motion: Vec3): Obstacle | null {
  const { feet, hit } = walker;
  const obstacle = walker.cast(feet, motion, hit);
  feet.addScaled(feet, motion, walker.fraction);
  if (obstacle !== null) hitPlane.level = hitPlane.normal.copy(hit.normal).dot(feet);
  return obstacle;
}

/** Moves the feet all the way if nothing overlaps the hull there. Otherwise returns the deepest overlap. */
function leap(walker: Walker, motion: Vec3): Obstacle | null {
  const { feet, hit, hull } = walker;
  let deepest: Obstacle | null = null;
  let greatest = GRAZE_DEPTH;
  trial.add(feet, motion);
  for (let i = 0; i < walker.count; i++) {
    const obstacle = walker.obstacles[i];
    if (obstacle.isModifiable) {
      // The listeners must judge the first touch. The depth at the end of the leap is not one that it will ever have.
      if (obstacle.isPassable || !walker.isInTheWay(obstacle, feet, motion)) continue;
      obstacle.measure(hull, trial);
    } else if (!walker.measureNear(obstacle, trial)) continue;
    if (-obstacle.gap <= greatest) continue;
    // An overlap that is there at the start may stay, but not deepen.
    const { gap } = obstacle;
    obstacle.measure(hull, feet);
    const depth = Math.min(obstacle.gap, 0) - gap;
    if (depth <= greatest) continue;
    greatest = depth;
    deepest = obstacle;
  }
  if (deepest === null) feet.copy(trial);
  else {
    deepest.measure(hull, trial);
    hitPlane.level = hitPlane.normal.copy(hit.copy(deepest).normal).dot(trial) + greatest;
  }
  return deepest;
}

/** Tries a motion by the character's strategy. A hit is left in `walker.hit` and `hitPlane`. */
export const advance = (walker: Walker, motion: Vec3): Obstacle | null =>
  walker.pushesOut ? leap(walker, motion) : sweep(walker, motion);

/**
 * Keeps the rest of the move in front of the last hit. A dynamic mover instead leaves a dynamic body to the solver: it
 * only closes the skin, so that the two have a contact, and once they have one it goes straight on.
 */
export function addWall(walker: Walker, obstacle: Obstacle): void {
  const { hit, hull } = walker;
  walker.block(hit);
  walker.route.add(walker.feet);
  const isLeftToSolver = walker.isDynamic && hit.mobility >= Mobility.Steered;
  obstacle.isPassable = isLeftToSolver;
  if (isLeftToSolver && hit.gap < -hull.skin / 2) return;
  const plane = walker.planes.add();
  plane.normal.copy(hitPlane.normal);
  plane.level = hitPlane.level - (isLeftToSolver ? hull.skin + hit.gap : 0);
}

/**
 * Against jitter. Planes that were found deep in a corner or a gap can push a character back out further than it went
 * in. So a push-out must end no further from the goal than the start is, and must not lengthen the move.
 */
export function isSteady(motion: Vec3, asked: Vec3): boolean {
  const limit = asked.lengthSquared();
  return motion.distanceSquared(asked) <= limit && motion.lengthSquared() <= limit * MAX_STRETCH;
}
