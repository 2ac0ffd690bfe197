/**
 * Getting the hull out of overlaps: after a teleport into geometry, and when something has moved into it.
 *
 * The deepest overlap is undone first, since the others are often its ghosts: the edges of the neighbouring triangles
 * of the same floor. The last few planes are kept, so that a corner is left along its crease and not by bouncing.
 */

import { Vec3, Y_AXIS, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { Contact, Mobility } from './contact';
import { leaveCrowd } from './crowd';
import type { Obstacle } from './obstacle';
import { GRAZE_DEPTH, UPRIGHT } from './tolerances';
import type { Walker } from './walker';

/** Pushes after which the hull counts as having no way out. */
const MAX_ROUNDS = 32;

/** Three planes make a corner. Older ones were measured from where the hull no longer is. */
const PLANES_KEPT = 3;

/** The longest push in one round, as a share of the radius: the core cannot cross a thin wall that it has yet to touch. */
const LONGEST_PUSH = 0.5;

/** A character that would be squeezed out this many times faster than it is pressed is being crushed, and stays. */
const MAX_SQUEEZE = 3;

/** A crushed character still slips out of an overlap that is no deeper than this share of the radius. */
const SLIP = 0.25;

/** The cosine within which a way out is the way that the crusher pushes. */
const SAME_WAY = 0.7;

/** Metres. Bodies rest this far inside each other, and that must not push a character. */
const RESTING_DEPTH = 0.005;

/** Where there is no room for the hull, the shares of its radius that it gives up in turn. */
const SQUEEZES = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 0.9];

/** From inside solids that leave no way out, free space is sought this many radii away, in these directions. */
const ESCAPE_RADII = 16;
const ESCAPES = [new Vec3(0, 1, 0), new Vec3(1, 0, 0), new Vec3(-1, 0, 0), new Vec3(0, 0, 1), new Vec3(0, 0, -1)];

/** Which obstacles a push heeds. Each includes those before it. */
enum Heed {
  Ground,
  Scenery,
  All,
}

const start = new Vec3();
const push = new Vec3();
/** The moving obstacle that was first found to press. */
const presser = new Contact();
/** Metres: the overlaps that are put up with, and by how much the deepest one and the presser's exceed theirs. */
const depths = { allowed: 0.5, allowedInScenery: 0.5, deepest: 0.5, pressed: 0.5 };

function findDeepest(walker: Walker, heed: Heed): Obstacle | null {
  let deepest: Obstacle | null = null;

  for (let i = 0; i < walker.count; i++) {
    const obstacle = walker.obstacles[i];
    const { mobility } = obstacle;
    if (mobility === Mobility.Loose || !walker.measureNear(obstacle, walker.feet)) continue;
    let depth = -obstacle.gap;
    if (depth <= GRAZE_DEPTH) continue;
    if (obstacle.normal.y < walker.walkable || obstacle.point.y > walker.feet.y + walker.hull.radius) {
      if (heed === Heed.Ground || (heed === Heed.Scenery && mobility !== Mobility.Static)) continue;
      // Bodies touch the capsule itself, inside the skin, and the solver moves the light ones out of the way.
      if (mobility === Mobility.Light || ((walker.isDynamic || walker.isYielding) && mobility >= Mobility.Steered))
        continue;
      depth -=
        mobility >= Mobility.Steered ? depths.allowed + walker.hull.skin + RESTING_DEPTH : depths.allowedInScenery;
      if (depth <= GRAZE_DEPTH) continue;
    }
    // Scenery goes first, so that nothing pushes the hull through it.
    const lead = deepest === null ? 1 : +(mobility === Mobility.Static) - +(deepest.mobility === Mobility.Static);
    if (lead < 0 || (lead === 0 && depth <= depths.deepest)) continue;
    depths.deepest = depth;
    deepest = obstacle;
  }
  return deepest;
}

/**
 * Returns whether it got clear. Walkable ground pushes straight up, so that standing on a slope never slides. Under a
 * ceiling it pushes along its normal, or the two could work the hull further and further into the gap between them.
 */
function pushOut(walker: Walker, heed: Heed): boolean {
  const { feet, planes, hull } = walker;
  planes.count = 0;
  let isUnderCeiling = false;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const obstacle = findDeepest(walker, heed);
    if (obstacle === null) return true;
    const { normal, mobility } = obstacle;
    const isMoving = mobility !== Mobility.Static && mobility !== Mobility.Steered;
    if (isMoving && presser.collider === NONE) {
      presser.copy(obstacle);
      walker.isPressed = true;
      depths.pressed = depths.deepest;
    }

    if (!isUnderCeiling && mobility === Mobility.Static && normal.y < -UPRIGHT) {
      isUnderCeiling = true;
      planes.count = 0;
    }
    if (planes.count === PLANES_KEPT) planes.dropOldest();
    const isGround = normal.y >= walker.walkable && !isUnderCeiling;
    planes.addThrough(feet, isGround ? Y_AXIS : normal).level += depths.deepest / (isGround ? normal.y : 1);
    if (!planes.project(push.copy(feet))) return false;
    const length = push.sub(push, feet).length();
    const longest = Math.max(
      LONGEST_PUSH * hull.radius,
      mobility === Mobility.Static ? depths.deepest - hull.radius : 0,
    );
    feet.addScaled(feet, push, Math.min(1, longest / length));
    walker.cover(ZERO);
  }
  return false;
}

function retry(walker: Walker, heed: Heed): boolean {
  walker.feet.copy(start);
  walker.cover(ZERO);
  return pushOut(walker, heed);
}

/** Also updates `crusher`. */
export function recover(walker: Walker): void {
  depths.allowed = depths.allowedInScenery = 0;
  if (!walker.isArriving && findDeepest(walker, Heed.All) === null) {
    walker.crusher = NONE;
    return;
  }
  const { feet, hull } = walker;
  leaveCrowd(walker, hull.radius);

  presser.collider = NONE;
  start.copy(feet);
  if (pushOut(walker, Heed.All)) {
    const distance = push.sub(feet, start).length();
    const isFlung = presser.collider !== NONE && distance > MAX_SQUEEZE * depths.pressed + hull.skin;
    const isThrownClear =
      walker.crusher !== NONE && distance > SLIP * hull.radius && push.dot(walker.crushNormal) < SAME_WAY * distance;
    if (!isFlung && !isThrownClear) {
      walker.crusher = NONE;
      return;
    }
  }
  if (presser.collider === NONE && walker.crusher === NONE) {
    makeDo(walker);
    return;
  }
  if (walker.crusher === NONE && depths.pressed > hull.skin) {
    walker.crusher = presser.collider;
    walker.crushNormal.copy(presser.normal);
  }
  if (!retry(walker, Heed.Scenery) || feet.distance(start) > hull.radius) {
    if (!retry(walker, Heed.Ground) || feet.distance(start) > hull.radius) feet.copy(start);
  }
  walker.cover(ZERO);
}

/** Among scenery or characters that leave no room, overlaps them as little as may be. From right inside scenery, looks for a free place. */
function makeDo(walker: Walker): void {
  const { feet, hull } = walker;
  const fitsScenery = retry(walker, Heed.Scenery) && feet.distance(start) <= hull.radius;
  if (fitsScenery && walker.isArriving && leaveCrowd(walker, 0)) return;
  for (const share of SQUEEZES) {
    depths.allowed = share * hull.radius;
    depths.allowedInScenery = fitsScenery ? 0 : depths.allowed;
    if (retry(walker, Heed.All) && feet.distance(start) <= hull.coreTop + hull.radius) return;
  }
  depths.allowed = depths.allowedInScenery = 0;
  // If it is only other characters that leave no room, it waits among them until there is some.
  if (fitsScenery && retry(walker, Heed.Scenery)) return;
  for (let radii = 1; radii <= ESCAPE_RADII; radii++) {
    for (const direction of ESCAPES) {
      feet.addScaled(start, direction, radii * hull.radius);
      walker.cover(ZERO);
      if (findDeepest(walker, Heed.All) === null) return;
    }
  }
  feet.copy(start);
  walker.cover(ZERO);
}
