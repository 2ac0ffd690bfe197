/**
 * The place in a world that is nearest to a point.
 *
 * The broadphase is asked about a cube around the point, which grows until it holds the ball through the best place so
 * far. Each round measures only the colliders that are new to it, starting with the one whose bounds are nearest, so that most are
 * ruled out by their bounds alone.
 */

import { ProxyRecord } from '../collision/broadphase/proxy';
import { closestPointWithin } from '../collision/distance/closest-point';
import { ColliderRecord } from '../dynamics/bodies/collider-record';
import { getWholeShape } from '../dynamics/bodies/poses';
import { enclosesPoint } from '../dynamics/trigger-geometry';
import { MAX_COORDINATE } from '../input/vectors';
import { Bounds } from '../math/bounds';
import { IntList } from '../math/int-list';
import { Pose } from '../math/pose';
import { Vec3 } from '../math/vec3';
import { HitList } from './hit-list';
import type { QueryFilter } from './query-filter';

/** Metres. Half the side of the first cube. */
const FIRST_RADIUS = 1;

/** Each cube is this many times as wide as the last, so an empty world takes 17 rounds. */
const GROWTH = 4;

/** Metres. A cube this large holds every collider, wherever the point is. */
const LAST_RADIUS = 4 * MAX_COORDINATE;

const ANY_RANGE = { reach: Infinity };

const pose = new Pose();
const proxy = new Bounds();

/** Fill in `point` and `hits.reach`, run the search, and read `hits`. A filter that searches needs its own. */
export class PointSearch {
  readonly point = new Vec3();
  readonly hits = new HitList();
  /** Whether a solid that holds the point is a hit at distance 0. If not, it is ignored. */
  initialOverlap = true;
  private readonly cube = new Bounds();
  private readonly lastCube = new Bounds();
  private readonly found = new IntList();
  /** For each of `found`, the squared distance of its bounds. */
  private squares = new Float64Array(0);

  constructor(private readonly filter: QueryFilter) {}

  /** Returns 1 if there is a collider within reach, and 0 if not. */
  run(): number {
    const { point, hits, cube, lastCube, filter } = this;
    hits.clear(false);
    lastCube.clear();
    for (let radius = Math.min(FIRST_RADIUS, hits.reach); ; radius = Math.min(GROWTH * radius, hits.reach)) {
      cube.min.set(point.x - radius, point.y - radius, point.z - radius);
      cube.max.set(point.x + radius, point.y + radius, point.z + radius);
      filter.simulation.broadphase.query(cube, filter.trees, this.found.clear());
      this.measureBounds();
      this.tryNewcomers();
      if (radius >= hits.reach || radius >= LAST_RADIUS) return hits.finish();
      lastCube.copy(cube);
    }
  }

  /** Keeps in `found` what the last cube did not meet, with the nearest bounds at the front, and fills `squares`. */
  private measureBounds(): void {
    const { point, found } = this;
    const { proxies } = this.filter.simulation.broadphase;
    if (this.squares.length < found.count) this.squares = new Float64Array(found.items.length);
    const { squares } = this;
    const { items } = found;
    let kept = 0;
    for (let i = 0; i < found.count; i++) {
      const collider = items[i];
      const low = proxies.vector(collider, ProxyRecord.low, proxy.min);
      const high = proxies.vector(collider, ProxyRecord.high, proxy.max);
      if (proxy.overlaps(this.lastCube)) continue;
      const x = Math.max(low.x - point.x, 0, point.x - high.x);
      const y = Math.max(low.y - point.y, 0, point.y - high.y);
      const z = Math.max(low.z - point.z, 0, point.z - high.z);
      const square = x * x + y * y + z * z;
      const place = kept > 0 && square < squares[0] ? 0 : kept;
      items[kept] = items[place];
      squares[kept++] = squares[place];
      items[place] = collider;
      squares[place] = square;
    }
    found.count = kept;
  }

  private tryNewcomers(): void {
    const { point, hits, found, squares, filter } = this;
    const { simulation } = filter;
    for (let i = 0; i < found.count; i++) {
      const collider = found.items[i];
      if (squares[i] > hits.reach * hits.reach || !filter.accepts(collider)) continue;
      const shape = getWholeShape(simulation, collider, pose);
      const isInMesh = enclosesPoint(simulation, collider, pose, point);
      if (!closestPointWithin(shape, pose, point, isInMesh ? ANY_RANGE : hits, hits.candidate)) continue;
      // The way out is toward the nearest triangle.
      if (isInMesh) hits.candidate.setInside(point).normal.negate(hits.candidate.normal);
      if (hits.candidate.startsInside && !this.initialOverlap) continue;
      hits.offer(collider, simulation.colliders.int(collider, ColliderRecord.id));
    }
  }
}
