/**
 * The geometry around a character. It is gathered from the world once a move, and every slide, step, snap and probe
 * of that move then runs against this short list.
 */

import { Tree } from '../../collision/broadphase/proxy';
import { Ray } from '../../collision/casts/ray';
import { isSurface } from '../../collision/shapes/shape';
import type { TriangleSurface } from '../../collision/shapes/surface/triangle-surface';
import { Triangle } from '../../collision/shapes/triangle';
import { getColliderPose } from '../../dynamics/bodies/poses';
import type { Simulation } from '../../dynamics/simulation';
import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { type Contact, Mobility } from './contact';
import { Hull } from './hull';
import { excess, Obstacle } from './obstacle';
import { GRAZE_DEPTH, TOUCH_GAP } from './tolerances';

/** A cast converges at least as fast as bisection, so this many rounds cross any distance. */
const MAX_CAST_ROUNDS = 48;

const pose = new Pose();
const inverse = new Pose();
const ORIGIN = new Pose();
const bounds = new Bounds();
const triangle = new Triangle();
const triangles = IntList.scratch();
const at = new Vec3();

/** Metres gathered beyond what is needed, so that settling by a hair does not call for gathering again. */
const SPARE_ROOM = 0.005;

/** A mesh lists its triangles by place, so a ray can pass over a run of this many with one test. */
const GROUP_SIZE = 16;

export interface Classifier {
  /** Says what a collider is to the character, or returns null if the two do not collide. It may call users' code. */
  classify(collider: number): Mobility | null;
  isCharacter(collider: number): boolean;
  /** A whole number that differs from character to character, and from step to step. */
  readonly seed: number;
}

/** Speaks for the `modifyContacts` listeners. */
export interface ContactJudge {
  isModifiable(collider: number): boolean;
  /** Whether a contact with such a collider holds. It calls users' code. */
  allows(contact: Contact, around: Surroundings): boolean;
}

export class Surroundings {
  /** What has been gathered. Empty it after a change to the frame or to the world. */
  readonly region = new Bounds();
  readonly obstacles: Obstacle[] = [];
  count = 0;
  /** The share of its motion that the last cast covered. */
  declare fraction: number;
  /** For `castRay`, which shortens it to the hit. */
  readonly ray = new Ray();
  readonly rayNormal = new Vec3();
  /** Whether the characters that are gathered from now on are passable. */
  passesCharacters = false;
  private readonly rayBounds = new Bounds();
  /** The bounds of each run of `GROUP_SIZE` obstacles, found for the first ray after they are gathered. */
  private readonly groups: Bounds[] = [];
  private hasGroups = false;
  private readonly colliders = new IntList();

  constructor(
    private readonly simulation: Simulation,
    readonly classifier: Classifier,
    private readonly judge: ContactJudge,
    /** The walking frame, in the world. */
    readonly frame = new Pose(),
    readonly hull = new Hull(),
  ) {
    this.fraction = 0.5;
  }

  /** Makes sure that all which lies in `needed` is listed. */
  gather(needed: Bounds): void {
    const { simulation, colliders, region, frame } = this;
    if (region.contains(needed)) return;
    region.copy(needed).inflate(SPARE_ROOM);
    this.count = 0;
    this.hasGroups = false;
    simulation.broadphase.query(bounds.transform(region, frame), Tree.Static | Tree.Moving, colliders.clear());
    colliders.sort(simulation.isColliderOlder);
    for (let i = 0; i < colliders.count; i++) {
      const collider = colliders.items[i];
      const mobility = this.classifier.classify(collider);
      if (mobility === null) continue;
      const shape = simulation.shapes[collider];
      const isModifiable = this.judge.isModifiable(collider);
      pose.relative(frame, getColliderPose(simulation, collider, pose));
      if (isSurface(shape)) this.addTriangles(shape as TriangleSurface, collider, mobility, isModifiable);
      else if (shape.getBounds(pose, bounds).overlaps(region)) {
        const obstacle = this.add(collider, mobility, isModifiable);
        obstacle.shape = shape;
        obstacle.isPassable = this.passesCharacters && this.classifier.isCharacter(collider);
        obstacle.pose.copy(pose);
        bounds.min.store(obstacle.box, 0);
        bounds.max.store(obstacle.box, 3);
      }
    }
  }

  private add(collider: number, mobility: Mobility, isModifiable: boolean): Obstacle {
    if (this.count === this.obstacles.length) this.obstacles.push(new Obstacle());
    const obstacle = this.obstacles[this.count++];
    obstacle.collider = collider;
    obstacle.mobility = mobility;
    obstacle.isModifiable = isModifiable;
    obstacle.reset();
    return obstacle;
  }

  private addTriangles(surface: TriangleSurface, collider: number, mobility: Mobility, isModifiable: boolean): void {
    surface.findTriangles(bounds.transform(this.region, inverse.relative(pose, ORIGIN)), triangles.clear());
    for (let i = 0; i < triangles.count; i++) {
      const obstacle = this.add(collider, mobility, isModifiable);
      obstacle.isDoubleSided = surface.doubleSided;
      placeTriangle(surface.getCorners(triangles.items[i], triangle), obstacle);
    }
  }

  /** Measures an obstacle, unless its bounds show it to be further than a skin. Returns whether it may touch. */
  measureNear(obstacle: Obstacle, feet: Vec3): boolean {
    const { hull } = this;
    const { box } = obstacle;
    const x = excess(box[0] - feet.x, feet.x - box[3]);
    const y = excess(box[1] - (feet.y + hull.coreTop), feet.y + hull.radius - box[4]);
    const z = excess(box[2] - feet.z, feet.z - box[5]);
    const reach = hull.radius + hull.skin + 2 * TOUCH_GAP;
    if (x * x + y * y + z * z > reach * reach || obstacle.isPassable) return false;
    if (obstacle.shape === null && obstacle.isClearBelow(hull, feet, reach)) return false;
    obstacle.measure(hull, feet);
    return this.isSolid(obstacle);
  }

  /** Whether an obstacle stops the hull where it was last measured. */
  isSolid(obstacle: Obstacle): boolean {
    if (obstacle.isBehind || !obstacle.isModifiable) return !obstacle.isBehind;
    obstacle.isAllowed ??= this.judge.allows(obstacle, this);
    return obstacle.isAllowed;
  }

  /** Whether one obstacle would stop the hull on its way by `motion`. */
  isInTheWay(obstacle: Obstacle, feet: Vec3, motion: Vec3): boolean {
    this.fraction = 1;
    return this.castAt(obstacle, feet, motion);
  }

  /** Finds the first obstacle that stops the hull on its way by a `share` of `motion`, and sets `fraction`. */
  cast(feet: Vec3, motion: Vec3, hit: Contact, share = 1): Obstacle | null {
    let first: Obstacle | null = null;
    const { radius, coreTop } = this.hull;
    this.fraction = share;
    for (let i = 0; i < this.count && this.fraction > 0; ) {
      // The bounds of the core along what is left of the way. Each hit shortens that, so that fewer obstacles are near it.
      const x = motion.x * this.fraction;
      const y = motion.y * this.fraction;
      const z = motion.z * this.fraction;
      const minX = feet.x + Math.min(x, 0);
      const minY = feet.y + Math.min(y, 0) + radius;
      const minZ = feet.z + Math.min(z, 0);
      const maxX = feet.x + Math.max(x, 0);
      const maxY = feet.y + Math.max(y, 0) + coreTop;
      const maxZ = feet.z + Math.max(z, 0);
      while (i < this.count) {
        const obstacle = this.obstacles[i++];
        const { box } = obstacle;
        const gapX = excess(box[0] - maxX, minX - box[3]);
        const gapY = excess(box[1] - maxY, minY - box[4]);
        const gapZ = excess(box[2] - maxZ, minZ - box[5]);
        if (gapX * gapX + gapY * gapY + gapZ * gapZ > radius * radius || obstacle.isPassable) continue;
        if (!this.mayCrossPlane(obstacle, feet, motion) || !this.castAt(obstacle, feet, motion)) continue;
        first = obstacle;
        hit.copy(obstacle);
        break;
      }
    }
    return first;
  }

  /** A triangle's plane rules out the ground that is being walked along, and all that lies below it. */
  private mayCrossPlane({ shape, front, a }: Obstacle, feet: Vec3, motion: Vec3): boolean {
    if (shape !== null) return true;
    const { radius, coreTop } = this.hull;
    const y = feet.y + (front.y >= 0 ? radius : coreTop);
    const gap = (feet.x - a.x) * front.x + (y - a.y) * front.y + (feet.z - a.z) * front.z - radius;
    const closing = -(motion.x * front.x + motion.y * front.y + motion.z * front.z) * this.fraction;
    return !(gap >= -GRAZE_DEPTH && gap - closing >= -GRAZE_DEPTH);
  }

  /**
   * Newton's method on the gap. The gap is convex along the path, so each tangent leads to a place short of the hit,
   * and no speed can step over it. An overlap that is there at the start may stay, but not deepen.
   */
  private castAt(obstacle: Obstacle, feet: Vec3, motion: Vec3): boolean {
    const { hull } = this;
    obstacle.measure(hull, feet);
    const least = Math.min(obstacle.gap, 0);
    const { normal } = obstacle;
    let time = 0;
    for (let round = 0; ; round++) {
      const room = obstacle.gap - least;
      const closing = -(normal.x * motion.x + normal.y * motion.y + normal.z * motion.z);
      if (closing <= 0 || room - closing * (this.fraction - time) >= -GRAZE_DEPTH) return false;
      if (room <= -GRAZE_DEPTH / 2 || round === MAX_CAST_ROUNDS) {
        if (!this.isSolid(obstacle)) return false;
        this.fraction = Math.max(0, time + Math.min(room, 0) / closing);
        return true;
      }
      time += (room + GRAZE_DEPTH) / closing;
      at.x = feet.x + motion.x * time;
      at.y = feet.y + motion.y * time;
      at.z = feet.z + motion.z * time;
      obstacle.measure(hull, at);
    }
  }

  /**
   * Casts `ray`. From inside a solid it hits at once, with a normal that points down. Of the modifiable colliders, it meets
   * `touched` and those that the hull could not pass through from `feet`.
   */
  castRay(feet: Vec3, touched: number): boolean {
    const { ray, rayBounds } = this;
    const { origin, direction } = ray;
    let isHit = false;
    at.addScaled(origin, direction, ray.maxDistance);
    rayBounds.min.min(origin, at);
    rayBounds.max.max(origin, at);
    rayBounds.inflate(GRAZE_DEPTH);
    if (!this.hasGroups) this.findGroups();
    for (let i = 0; i < this.count; i++) {
      if (i % GROUP_SIZE === 0 && !this.groups[i / GROUP_SIZE].overlaps(rayBounds)) {
        i += GROUP_SIZE - 1;
        continue;
      }
      const obstacle = this.obstacles[i];
      if (obstacle.mobility === Mobility.Steered || !obstacle.getBounds(bounds).overlaps(rayBounds)) continue;
      if (obstacle.isModifiable && obstacle.collider !== touched) {
        obstacle.measure(this.hull, feet);
        if (!this.isSolid(obstacle)) continue;
      }
      if (obstacle.stopRay(ray, this.rayNormal)) isHit = true;
    }
    return isHit;
  }

  private findGroups(): void {
    const { groups, obstacles, count } = this;
    for (let first = 0, group = 0; first < count; first += GROUP_SIZE, group++) {
      groups[group] ??= new Bounds();
      groups[group].clear();
      for (let i = first; i < Math.min(count, first + GROUP_SIZE); i++)
        groups[group].include(obstacles[i].getBounds(bounds));
    }
    this.hasGroups = true;
  }
}

/** Copies a triangle of the surface at `pose` into an obstacle. */
function placeTriangle(source: Triangle, obstacle: Obstacle): void {
  const { a, b, c, front, box } = obstacle;
  const { position, rotation } = pose;
  obstacle.shape = null;
  if (rotation.x === 0 && rotation.y === 0 && rotation.z === 0) {
    a.add(source.a, position);
    b.add(source.b, position);
    c.add(source.c, position);
  } else {
    pose.toWorld(source.a, a);
    pose.toWorld(source.b, b);
    pose.toWorld(source.c, c);
  }
  // In components: as vectors, it is too long to be inlined whole, and boxes its numbers.
  const x = (b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y);
  const y = (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
  const z = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  const scale = 1 / Math.sqrt(x * x + y * y + z * z);
  front.x = x * scale;
  front.y = y * scale;
  front.z = z * scale;
  box[0] = Math.min(a.x, b.x, c.x);
  box[1] = Math.min(a.y, b.y, c.y);
  box[2] = Math.min(a.z, b.z, c.z);
  box[3] = Math.max(a.x, b.x, c.x);
  box[4] = Math.max(a.y, b.y, c.y);
  box[5] = Math.max(a.z, b.z, c.z);
}
