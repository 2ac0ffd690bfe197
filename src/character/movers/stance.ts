/**
 * The rows that stand for a character's surroundings while bodies press on it or joints pull at it.
 *
 * The walk deals with the floor and with the walls a skin away, so the solver has no contacts with them, and is given rows.
 * The floor's row bears what the character carries. It also holds the body down with up to its weight, so nothing lifts a
 * character that could not bear it. One that has joints gets two more, the friction of its feet, and one for each wall.
 *
 * Dynamic ground feels the floor's row at once. It feels the friction a step later, through burden.ts, which leaves it free
 * to carry the character at any acceleration. But that lag would shake a load heavier than the character, so under one
 * the friction acts on the ground at once too.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getPointVelocity } from '../../dynamics/bodies/poses';
import { countFrom, getSlip, setCone } from '../../dynamics/rows/row-extras';
import type { Rows } from '../../dynamics/rows/rows';
import { Vec3, ZERO } from '../../math/vec3';
import { Mobility } from '../walk/contact';
import { braceAgainstBodies } from './bracing';
import { isFullyBorne } from './foundation';
import { addImpulse, GRIP } from './knock-back';
import { MoverFlag, MoverRecord, STANCE_ROWS, StanceRow } from './mover-record';
import type { Movers } from './movers';
import { loadWalker, toWorld } from './walking';

/** The coefficient of friction for a load that the character carries. With its own weight, that gives about `GRIP`. */
const LOAD_FRICTION = 0.5;

/** The cosine within which two walls face the same way, and need only one row. */
const SAME_WALL = 0.99;

/** A floor's row has let go if its force is within this share of its bound. */
const LIFTED = 0.999;

const up = new Vec3();
const velocity = new Vec3();
const groundVelocity = new Vec3();
const arm = new Vec3();
const push = new Vec3();
const direction = new Vec3();
const vector = new Vec3();
const walls = Array.from({ length: STANCE_ROWS - StanceRow.Walls }, () => new Vec3());
const wallSpeeds = new Float64Array(walls.length);

export function addStance(movers: Movers, rows: Rows, mover: number, tag: number): void {
  const { table, simulation } = movers;
  const body = movers.bodyOf(mover);
  table.setInt(mover, MoverRecord.sharedRows, 0);
  // One that sleeps keeps its forces, which its ground goes on bearing.
  if (!simulation.isAwake(body)) return;
  const isJoined = movers.hasFlag(mover, MoverFlag.Joined);
  const isGrounded = (braceAgainstBodies(movers, mover) || isJoined) && movers.hasFlag(mover, MoverFlag.Grounded);
  const count = isJoined ? StanceRow.Walls + findWalls(movers, mover) : +isGrounded;
  for (let i = 0; i < STANCE_ROWS; i++)
    if (i >= count || (i < StanceRow.Walls && !isGrounded)) table.setFloat(mover, MoverRecord.stance + i, 0);
  if (!isGrounded && count <= StanceRow.Walls) return;

  const first = rows.add(tag, count);
  simulation.bodies.vector(body, BodyRecord.linearVelocity, velocity);
  for (let i = StanceRow.Walls; i < count; i++) {
    const normal = walls[i - StanceRow.Walls];
    rows.addBody(first + i, body, normal, ZERO);
    rows.setSpeed(first + i, Math.min(velocity.dot(normal), wallSpeeds[i - StanceRow.Walls]));
    rows.setBounds(first + i, 0, Infinity);
  }
  for (let i = 0; i < count; i++) {
    // They hold speeds only. The walk puts right whatever overlap is left.
    rows.setSpring(first + i, 0, Infinity);
    rows.keepIn(first + i, table, mover, MoverRecord.stance + i);
  }
  if (!isGrounded) return;

  movers.getUp(mover, up);
  table.position(mover, MoverRecord.push, push).projectOnPlane(push, up);
  velocity.sub(velocity, push);
  const ground = simulation.bodyOf(movers.groundOf(mover));
  const feet = isJoined ? StanceRow.Walls : StanceRow.Grip;
  const weight = movers.massOf(mover) * movers.gravityOf(mover);
  const isLaden = table.float(mover, MoverRecord.stance) > weight;
  const shared = simulation.isAwake(ground) && isFullyBorne(movers, mover) ? (isLaden ? feet : StanceRow.Grip) : 0;
  table.setInt(mover, MoverRecord.sharedRows, shared);
  table.position(mover, MoverRecord.groundPoint, arm);
  getPointVelocity(simulation, ground, arm, groundVelocity);
  arm.sub(arm, simulation.bodies.position(ground, BodyRecord.center, vector));
  for (let i = 0; i < feet; i++) {
    rows.addBody(first + i, body, getAxis(up, i, direction), ZERO);
    if (i < shared) rows.addPoint(first + i, ground, arm, vector.negate(direction));
    rows.setSpeed(first + i, velocity.dot(direction) - (i < shared ? groundVelocity.dot(direction) : 0));
  }
  rows.setBounds(first, -weight, Infinity);
  if (isJoined) setCone(rows, first + StanceRow.Grip, 2, findTraction(movers, mover), 0);
}

/** Up, then two directions across it. Call it for each in turn, with the same `out`. */
export function getAxis(up: Vec3, index: number, out: Vec3): Vec3 {
  if (index === 0) return out.copy(up);
  return index === 1 ? out.perpendicular(up) : out.cross(up, out);
}

/** Newtons with which the feet resist `push`. Against one that holds its walk back, the legs pull with `pushForce`. */
function findTraction(movers: Movers, mover: number): number {
  const { table } = movers;
  const mass = movers.massOf(mover);
  const load = Math.max(0, table.float(mover, MoverRecord.stance));
  const grip = GRIP * mass + LOAD_FRICTION * load + table.float(mover, MoverRecord.turnForce);
  if (table.vector(mover, MoverRecord.walking, vector).dot(push) >= 0) return grip;
  // That is the force on other bodies. What it takes to speed up the character itself comes on top.
  return Math.max(grip, table.double(mover, MoverRecord.pushForce)) + mass * table.float(mover, MoverRecord.regained);
}

/** Lists the normals of the scenery beside and above the character, with its speeds along them. Returns how many. */
function findWalls(movers: Movers, mover: number): number {
  const { simulation } = movers;
  const walker = loadWalker(movers, mover);
  walker.cover(ZERO);
  let count = 0;
  for (let i = 0; i < walker.count && count < walls.length; i++) {
    const obstacle = walker.obstacles[i];
    if (obstacle.mobility > Mobility.Kinematic || obstacle.collider === walker.crusher) continue;
    if (!walker.measureNear(obstacle, walker.feet) || obstacle.gap > walker.hull.skin / 2) continue;
    if (walker.isGrounded && obstacle.normal.y >= walker.walkable) continue;
    const normal = toWorld(walker, walls[count].copy(obstacle.normal));
    let isNew = true;
    for (let k = 0; k < count; k++) isNew &&= walls[k].dot(normal) < SAME_WALL;
    if (!isNew) continue;
    walker.frame.toWorld(obstacle.point, direction);
    wallSpeeds[count++] = getPointVelocity(simulation, simulation.bodyOf(obstacle.collider), direction, vector).dot(
      normal,
    );
  }
  return count;
}

/** After the solve: settles the accounts of burden.ts and knock-back.ts with what the feet have done. */
export function readStance(movers: Movers, rows: Rows, first: number, mover: number, dt: number): void {
  if (!movers.hasFlag(mover, MoverFlag.Grounded)) return;
  const { table, simulation } = movers;
  const mass = movers.massOf(mover);
  movers.getUp(mover, up);
  table.position(mover, MoverRecord.push, push).projectOnPlane(push, up);
  simulation.bodies.vector(movers.bodyOf(mover), BodyRecord.linearVelocity, velocity);
  const known = table.position(mover, MoverRecord.knownVelocity, groundVelocity);
  for (let i = 0; i < Math.min(countFrom(rows, first), StanceRow.Walls); i++) {
    getAxis(up, i, direction);
    if (i >= table.int(mover, MoverRecord.sharedRows)) {
      // The ground has yet to feel this force, so it must not count as one from outside.
      addImpulse(movers, mover, vector.scale(direction, (-rows.getForce(first + i) * dt) / mass));
      continue;
    }
    // To keep up with the ground is no push. The ground has given that to the point mass too, and gets it back.
    const gain = vector.sub(velocity, known).dot(direction) - getSlip(rows, first + i) + push.dot(direction);
    known.addScaled(known, direction, gain);
    addImpulse(movers, mover, vector.scale(direction, gain));
  }
  table.setPosition(mover, MoverRecord.knownVelocity, known);
  // Once it is lifted, gravity is the business of whatever makes it fall, and must not be taken twice.
  const gravity = movers.gravityOf(mover);
  if (gravity === 0 || rows.getForce(first) > -LIFTED * mass * gravity) return;
  table.setPosition(
    mover,
    MoverRecord.push,
    table.position(mover, MoverRecord.push, push).addScaled(push, up, gravity * dt),
  );
}
