/** Between a mover's record, which is in the world, and the walker, which is in the mover's own frame. */

import { ColliderRecord } from '../../dynamics/bodies/collider-record';
import { wakeBody } from '../../dynamics/islands/wake';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { move, settle } from '../walk/move';
import { SLOPE_TOLERANCE, TOUCH_GAP } from '../walk/tolerances';
import { CollisionFlags, type Walker } from '../walk/walker';
import { MoverFlag, MoverRecord, MoverViewRecord } from './mover-record';
import type { Movers, MoverWalker } from './movers';
import { getFeet, placeFeet } from './placement';

/** The cosine of 87°. Steeper ground is never walkable: keeping the level speed on it would mean any speed upward. */
const LEAST_WALKABLE = 0.05;

/** A move that rises by less than this share of its length is level: its direction was only rounded, or is a step old. */
const LEVEL_SHARE = 0.005;

const vector = new Vec3();
const local = new Vec3();

/** Readies a walker for a mover, with the frame's origin at its feet. */
export function loadWalker(movers: Movers, mover: number, walker: MoverWalker = movers.walker): Walker {
  const { table } = movers;
  const { hull, frame } = walker;
  const radius = table.double(mover, MoverRecord.radius);
  walker.begin();
  walker.senses.mover = mover;
  walker.contacts.isMoving = false;
  hull.skin = table.double(mover, MoverRecord.skinWidth);
  hull.radius = radius + hull.skin;
  hull.coreTop = Math.max(hull.radius, table.double(mover, MoverRecord.height) - radius);
  const walkable = Math.max(LEAST_WALKABLE, table.double(mover, MoverRecord.walkable) - SLOPE_TOLERANCE);
  walker.walkable = walkable;
  walker.steepestRise = Math.sqrt(1 - walkable * walkable) / walkable;
  walker.stepOffset = table.double(mover, MoverRecord.stepOffset);
  walker.snapDistance = table.double(mover, MoverRecord.snapDistance);
  walker.maxSlides = table.int(mover, MoverRecord.maxSlideIterations);
  walker.pushesOut = table.int(mover, MoverRecord.strategy) !== 0;
  walker.isDynamic = movers.isDynamic(mover);
  walker.canPush = table.double(mover, MoverRecord.pushForce) > 0;
  walker.depth = movers.hasFlag(mover, MoverFlag.Rising) ? TOUCH_GAP : hull.skin;
  walker.isGrounded = movers.hasFlag(mover, MoverFlag.Grounded);
  walker.feet.y -= table.double(mover, MoverRecord.sag);
  movers.getFrame(mover, frame.rotation);
  getFeet(movers, mover, frame.position);
  walker.crusher = table.int(mover, MoverRecord.crusher);
  if (walker.crusher !== NONE) toLocal(walker, table.position(mover, MoverRecord.crushNormal, walker.crushNormal));
  return walker;
}

/** Turns a vector from the world's axes to the walker's, in place. */
export const toLocal = ({ frame }: Walker, value: Vec3): Vec3 => value.unrotate(frame.rotation, value);

export const toWorld = ({ frame }: Walker, value: Vec3): Vec3 => value.rotate(frame.rotation, value);

/** Moves the loaded walker by a displacement in the world, which takes `dt` seconds. */
export function moveWalker(movers: Movers, mover: number, delta: Vec3, dt: number): void {
  const { walker, views } = movers;
  walker.contacts.velocity.scale(delta, 1 / dt);
  walker.contacts.isMoving = true;
  toLocal(walker, local.copy(delta));
  if (local.y > 0 && local.y * local.y < LEVEL_SHARE * LEVEL_SHARE * local.lengthSquared()) local.y = 0;
  walker.route.isKept = movers.trails.areNeeded;
  move(walker, local);
  if (walker.route.isKept) movers.trails.record(mover, walker);
  movers.setFlag(mover, MoverFlag.Rising, local.y > 0 && !walker.isGrounded);
  if (movers.table.double(mover, MoverRecord.floatHeight) > 0) return;
  views.setDouble(mover, MoverViewRecord.jerk, views.double(mover, MoverViewRecord.jerk) + walker.jerk);
}

/** Writes back where the walker is. */
export function storePosition(movers: Movers, mover: number): void {
  const { walker } = movers;
  vector.copy(walker.feet).y += movers.table.double(mover, MoverRecord.sag);
  placeFeet(movers, mover, walker.frame.toWorld(vector, vector));
}

/** Writes back what the walker stands on, and what squeezes it. Returns whether that is a new crusher. */
export function storeFooting(movers: Movers, mover: number): boolean {
  const { table, walker, simulation } = movers;
  const { ground, crusher } = walker;
  setGround(movers, mover, walker.isGrounded ? ground.collider : NONE);
  if (walker.isGrounded) {
    table.setPosition(mover, MoverRecord.groundNormal, toWorld(walker, vector.copy(ground.surface)));
    table.setPosition(mover, MoverRecord.groundPoint, walker.frame.toWorld(ground.point, vector));
  }
  if (crusher === table.int(mover, MoverRecord.crusher)) return false;
  table.setInt(mover, MoverRecord.crusher, crusher);
  movers.byCollider.note(mover);
  table.setInt(mover, MoverRecord.crusherId, simulation.colliders.int(crusher, ColliderRecord.id));
  table.setPosition(
    mover,
    MoverRecord.crushNormal,
    crusher === NONE ? ZERO : toWorld(walker, vector.copy(walker.crushNormal)),
  );
  return crusher !== NONE;
}

export function setGround(movers: Movers, mover: number, collider: number): void {
  const { table, simulation } = movers;
  const old = movers.groundOf(mover);
  table.setBits(mover, MoverRecord.collisionFlags, CollisionFlags.Below, collider !== NONE);
  if (collider === old) return;
  // Both feel the change of load.
  if (simulation.isDynamic(simulation.bodyOf(old))) wakeBody(simulation, simulation.bodyOf(old));
  if (simulation.isDynamic(simulation.bodyOf(collider))) wakeBody(simulation, simulation.bodyOf(collider));
  table.setInt(mover, MoverRecord.ground, collider);
  movers.byCollider.note(mover);
  table.setInt(mover, MoverRecord.groundId, simulation.colliders.int(collider, ColliderRecord.id));
  movers.setFlag(mover, MoverFlag.Grounded, collider !== NONE);
  if (collider !== NONE) movers.setFlag(mover, MoverFlag.Rising, false);
}

/**
 * Whether a mover is part of the way through a collider that `modifyContacts` lets it pass. The solver may think otherwise
 * of a floating one, whose body is clear of a one-way platform while its legs are not.
 */
export function isPassingThrough(movers: Movers, mover: number, collider: number): boolean {
  const walker = loadWalker(movers, mover);
  walker.cover(ZERO);
  for (let i = 0; i < walker.count; i++) {
    const obstacle = walker.obstacles[i];
    if (obstacle.collider !== collider) continue;
    obstacle.measure(walker.hull, walker.feet);
    if (obstacle.gap < -walker.hull.skin && !obstacle.isBehind && !walker.isSolid(obstacle)) return true;
  }
  return false;
}

/** Frees a mover that has been put somewhere, and finds its ground. Returns whether it has a new crusher. */
export function refresh(movers: Movers, mover: number): boolean {
  const walker = loadWalker(movers, mover);
  walker.isArriving = true;
  walker.cover(ZERO);
  settle(walker);
  storePosition(movers, mover);
  return storeFooting(movers, mover);
}
