import type { Shape } from '../../collision/shapes/shape';
import { readDirection, readPosition, type VectorLike } from '../../input/vectors';
import { checkBatch, type RayResults } from '../../query/ray-arrays';
import type { Collider } from '../bodies/collider';
import { Emitter } from '../emitter';
import type { WorldEvents } from '../events/event-types';
import { checkArray, checkHit, checkHits, fillHit, fillHits, type Hit } from './hit';
import { Query, type QueryOptions, readConvexShape } from './query';

/**
 * The part of a world that answers questions about space. A query sees every edit at once. With `out` it allocates
 * nothing, and a miss leaves a hit as it was. Of hits at the same distance, that with the lower id comes first.
 */
export abstract class WorldQueries extends Emitter<WorldEvents> {
  /** @internal */
  protected query: Query | null = null;

  /** The nearest hit of a ray, or `null`. `direction` may have any length. `out` comes from `createHit`. */
  raycast(origin: VectorLike, direction: VectorLike, options?: QueryOptions, out?: Hit): Hit | null {
    checkHit(out);
    const { path } = this.aimRay('raycast', origin, direction, options);
    return path.castRay(false) > 0 ? fillHit(this.context, path.hits.get(0), out) : null;
  }

  /** A ray's first hit on each collider, nearest first. `out` is resized, and the hits in it are reused. */
  raycastAll(origin: VectorLike, direction: VectorLike, options?: QueryOptions, out: Hit[] = []): Hit[] {
    checkHits(out);
    const { path } = this.aimRay('raycastAll', origin, direction, options);
    path.castRay(true);
    return fillHits(this.context, path.hits, out);
  }

  /** As `raycast`, along the segment between two points. */
  linecast(from: VectorLike, to: VectorLike, options?: QueryOptions, out?: Hit): Hit | null {
    checkHit(out);
    const { path } = this.openQuery('linecast', options);
    readPosition(from, 'from', path.ray.origin);
    readPosition(to, 'to', path.ray.direction);
    return path.castLine() > 0 ? fillHit(this.context, path.hits.get(0), out) : null;
  }

  /**
   * Finds the nearest hit of each of many rays, and returns how many hit. `rays` has six numbers a ray: its origin, then
   * its direction. The options apply to them all.
   */
  raycastBatch(rays: Float32Array | Float64Array, results: RayResults, options?: QueryOptions): number {
    const { batch } = this.openQuery('raycastBatch', options);
    checkBatch(rays, results);
    return batch.cast(rays, results);
  }

  /**
   * Moves a convex shape from `position` along `direction`, and returns the first thing that it meets, or `null`.
   * The hit's `distance` is how far the shape travelled, and its `point` is where they touch.
   */
  shapeCast(shape: Shape, position: VectorLike, direction: VectorLike, options?: QueryOptions, out?: Hit): Hit | null {
    checkHit(out);
    const { path } = this.aimShape('shapeCast', shape, position, direction, options);
    return path.castShape(false) > 0 ? fillHit(this.context, path.hits.get(0), out) : null;
  }

  /** A moving shape's first hit on each collider, nearest first. `out` is resized, and the hits in it are reused. */
  shapeCastAll(
    shape: Shape,
    position: VectorLike,
    direction: VectorLike,
    options?: QueryOptions,
    out: Hit[] = [],
  ): Hit[] {
    checkHits(out);
    const { path } = this.aimShape('shapeCastAll', shape, position, direction, options);
    path.castShape(true);
    return fillHits(this.context, path.hits, out);
  }

  /** The colliders that a convex shape at `position` overlaps, in the order of id. Merely touching does not count. */
  overlap(shape: Shape, position: VectorLike, options?: QueryOptions, out: Collider[] = []): Collider[] {
    checkArray(out);
    const query = this.openQuery('overlap', options);
    const { overlap } = query;
    query.place(position, overlap.pose);
    const count = overlap.run(readConvexShape(shape, 'overlap shape'), true);
    // Assigning to `length` would give up the array's storage.
    while (out.length > count) out.pop();
    for (let i = 0; i < count; i++) out[i] = this.context.colliders.at(overlap.found.items[i]);
    return out;
  }

  /** Whether `overlap` would find anything. It stops at the first. */
  checkOverlap(shape: Shape, position: VectorLike, options?: QueryOptions): boolean {
    const query = this.openQuery('checkOverlap', options);
    query.place(position, query.overlap.pose);
    return query.overlap.run(readConvexShape(shape, 'checkOverlap shape'), false) > 0;
  }

  /** The nearest point of any collider within `maxDistance`, or `null`. Inside a solid, that is `point` itself. */
  closestPoint(point: VectorLike, options?: QueryOptions, out?: Hit): Hit | null {
    checkHit(out);
    const { nearest } = this.openQuery('closestPoint', options);
    readPosition(point, 'point', nearest.point);
    return nearest.run() > 0 ? fillHit(this.context, nearest.hits.get(0), out) : null;
  }

  private openQuery(name: string, options?: QueryOptions): Query {
    this.query ??= new Query(this.context);
    return this.query.open(name, options);
  }

  private aimRay(name: string, origin: VectorLike, direction: VectorLike, options?: QueryOptions): Query {
    const query = this.openQuery(name, options);
    readPosition(origin, 'origin', query.path.ray.origin);
    readDirection(direction, 'direction', query.path.ray.direction);
    return query;
  }

  private aimShape(name: string, shape: Shape, from: VectorLike, direction: VectorLike, options?: QueryOptions): Query {
    const query = this.openQuery(name, options);
    const { cast } = query.path;
    cast.shape = readConvexShape(shape, 'The shape to cast');
    query.place(from, cast.pose);
    readDirection(direction, 'direction', cast.direction);
    return query;
  }
}
