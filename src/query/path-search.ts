/**
 * Rays and shape casts against a world. The broadphase offers the colliders along the path, roughly nearest first, and
 * each hit shortens the path for those that follow.
 */

import { castRay, Ray } from '../collision/casts/ray';
import { castShape, ShapeCast } from '../collision/casts/shape-cast';
import type { ShapeHit } from '../collision/distance/shape-hit';
import { TOUCH_DEPTH } from '../collision/distance/tolerances';
import { ColliderRecord } from '../dynamics/bodies/collider-record';
import { getWholeShape } from '../dynamics/bodies/poses';
import { enclosesPoint } from '../dynamics/trigger-geometry';
import { Bounds } from '../math/bounds';
import { Pose } from '../math/pose';
import type { Quat } from '../math/quat';
import type { Vec3 } from '../math/vec3';
import { NONE } from '../memory/record';
import { HitList } from './hit-list';
import type { QueryFilter } from './query-filter';

const bounds = new Bounds();
const pose = new Pose();
const localRay = new Ray();

/** Spelt out, here and below, because V8 boxes the numbers of any vector operation that it declines to inline. */
function toLocalRay({ origin, direction }: Ray, position: Vec3, { x, y, z, w }: Quat): void {
  // The rows of the inverse rotation.
  const xx = 1 - 2 * (y * y + z * z);
  const xy = 2 * (x * y + z * w);
  const xz = 2 * (x * z - y * w);
  const yx = 2 * (x * y - z * w);
  const yy = 1 - 2 * (x * x + z * z);
  const yz = 2 * (y * z + x * w);
  const zx = 2 * (x * z + y * w);
  const zy = 2 * (y * z - x * w);
  const zz = 1 - 2 * (x * x + y * y);
  const fromX = origin.x - position.x;
  const fromY = origin.y - position.y;
  const fromZ = origin.z - position.z;
  const { origin: start, direction: way } = localRay;
  start.x = xx * fromX + xy * fromY + xz * fromZ;
  start.y = yx * fromX + yy * fromY + yz * fromZ;
  start.z = zx * fromX + zy * fromY + zz * fromZ;
  way.x = xx * direction.x + xy * direction.y + xz * direction.z;
  way.y = yx * direction.x + yy * direction.y + yz * direction.z;
  way.z = zx * direction.x + zy * direction.y + zz * direction.z;
}

function toWorldHit({ origin, direction }: Ray, { x, y, z, w }: Quat, { point, normal, distance }: ShapeHit): void {
  point.x = origin.x + direction.x * distance;
  point.y = origin.y + direction.y * distance;
  point.z = origin.z + direction.z * distance;
  const turnX = 2 * (y * normal.z - z * normal.y);
  const turnY = 2 * (z * normal.x - x * normal.z);
  const turnZ = 2 * (x * normal.y - y * normal.x);
  normal.x += w * turnX + (y * turnZ - z * turnY);
  normal.y += w * turnY + (z * turnX - x * turnZ);
  normal.z += w * turnZ + (x * turnY - y * turnX);
}

/** Fill in `ray` or `cast`, run the search, and read `hits`. A filter that searches needs a `PathSearch` of its own. */
export class PathSearch {
  /** In the world. */
  readonly ray = new Ray();
  readonly cast = new ShapeCast();
  readonly hits = new HitList();
  private isRay = true;

  constructor(readonly filter: QueryFilter) {}

  /** Finds the ray's nearest hit or, with `findsAll`, its first on each collider. Returns how many there are. */
  castRay(findsAll: boolean): number {
    const { ray, hits } = this;
    this.isRay = true;
    hits.clear(findsAll);
    hits.reach = ray.maxDistance;
    bounds.min.copy(ray.origin);
    bounds.max.copy(ray.origin);
    return this.follow(ray.direction);
  }

  /** The nearest hit on the way to a point, which `ray.direction` holds on entry. */
  castLine(): number {
    const { ray } = this;
    const { x, y, z } = ray.direction.sub(ray.direction, ray.origin);
    const length = Math.sqrt(x * x + y * y + z * z);
    ray.maxDistance = Math.min(ray.maxDistance, length);
    if (length > 0) ray.direction.set(x / length, y / length, z / length);
    else if (ray.initialOverlap) ray.direction.set(0, -1, 0);
    else return 0;
    return this.castRay(false);
  }

  /** As `castRay`, for `cast`, whose `maxDistance` it shortens. */
  castShape(findsAll: boolean): number {
    const { cast, hits } = this;
    this.isRay = false;
    hits.clear(findsAll);
    hits.reach = cast.maxDistance;
    cast.shape.getBounds(cast.pose, bounds).inflate(TOUCH_DEPTH);
    return this.follow(cast.direction);
  }

  private follow(direction: Vec3): number {
    const { hits } = this;
    const { trees, simulation } = this.filter;
    const sweep = simulation.broadphase.startSweep(bounds, direction, trees);
    try {
      for (let next = sweep.next(trees, hits); next !== NONE; next = sweep.next(trees, hits)) this.tryCollider(next);
    } finally {
      sweep.finish();
    }
    return hits.finish();
  }

  private tryCollider(collider: number): void {
    const { filter, hits } = this;
    if (!filter.accepts(collider)) return;
    if (this.isRay ? this.tryRay(collider) : this.tryCast(collider)) {
      hits.offer(collider, filter.simulation.colliders.int(collider, ColliderRecord.id));
    }
  }

  /** Casts the ray at one collider, as far as `hits.reach`, and writes any hit to `hits.candidate`. */
  tryRay(collider: number): boolean {
    const { ray, hits } = this;
    const shape = getWholeShape(this.filter.simulation, collider, pose);
    if (ray.initialOverlap && this.startsInMesh(collider, ray.origin, ray.direction)) return true;
    const { position, rotation } = pose;
    toLocalRay(ray, position, rotation);
    localRay.maxDistance = hits.reach;
    localRay.backfaces = ray.backfaces;
    localRay.initialOverlap = ray.initialOverlap;
    if (!castRay(shape, localRay, hits.candidate)) return false;
    toWorldHit(ray, rotation, hits.candidate);
    return true;
  }

  private tryCast(collider: number): boolean {
    const { cast, hits } = this;
    cast.maxDistance = hits.reach;
    const shape = getWholeShape(this.filter.simulation, collider, pose);
    if (cast.initialOverlap && this.startsInMesh(collider, cast.pose.position, cast.direction)) return true;
    return castShape(shape, pose, cast, hits.candidate);
  }

  /** Whether a path starts inside a trigger's closed mesh, at `pose`. If so, that is the hit. */
  private startsInMesh(collider: number, start: Vec3, direction: Vec3): boolean {
    if (!enclosesPoint(this.filter.simulation, collider, pose, start)) return false;
    this.hits.candidate.setInside(start).normal.negate(direction);
    return true;
  }
}
