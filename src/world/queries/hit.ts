import { markAsOwn, refuse } from '../../input/error';
import type { Vector } from '../../input/vectors';
import type { Vec3 } from '../../math/vec3';
import type { ColliderHit, HitList } from '../../query/hit-list';
import type { Body } from '../bodies/body';
import type { Collider } from '../bodies/collider';
import type { WorldContext } from '../context';

/** What a ray, a cast or a closest-point query found. */
export interface Hit {
  collider: Collider;
  /** The collider's body. */
  body: Body;
  /** On the collider, in the world. */
  point: Vector;
  /** A unit vector, away from the collider's surface and toward where the query came from. */
  normal: Vector;
  /** Metres that the ray or the shape travelled, or from the query's point. */
  distance: number;
  /** The triangle's number in the mesh as it was given, or in the heightfield; -1 for any other shape. */
  triangleIndex: number;
  /** The shares of that triangle's three corners in `point`; zeros for any other shape. */
  barycentric: Vector;
  /** Whether the collider holds the start of the query. The distance is then 0. */
  startsInside: boolean;
}

/** NaN makes V8 store these numbers as raw doubles from the start, so that overwriting them allocates nothing. */
const blankVector = (): Vector => [Number.NaN, Number.NaN, Number.NaN];

class BlankHit implements Hit {
  collider = null as unknown as Collider;
  body = null as unknown as Body;
  point = blankVector();
  normal = blankVector();
  distance = Infinity;
  triangleIndex = -1;
  barycentric = blankVector();
  startsInside = false;

  static {
    markAsOwn(BlankHit);
  }
}

/** Makes a hit to pass as a query's `out`, which then allocates nothing. It means nothing until a query has filled it. */
export function createHit(): Hit {
  return new BlankHit();
}

export function checkHit(out: unknown, name = 'out'): void {
  if (out !== undefined && !(out instanceof BlankHit)) refuse(name, out, 'a hit from createHit()');
}

export function checkArray(out: unknown): void {
  if (!Array.isArray(out)) refuse('out', out, 'an array');
}

export function checkHits(out: Hit[]): void {
  checkArray(out);
  for (let i = 0; i < out.length; i++) checkHit(out[i], 'Each item of out');
}

function copyVector({ x, y, z }: Vec3, out: Vector): void {
  // Adding 0 turns −0 into 0.
  out[0] = x + 0;
  out[1] = y + 0;
  out[2] = z + 0;
}

export function fillHit(context: WorldContext, found: ColliderHit, out: Hit = createHit()): Hit {
  out.collider = context.colliders.at(found.collider);
  out.body = out.collider.body;
  copyVector(found.point, out.point);
  copyVector(found.normal, out.normal);
  out.distance = found.distance;
  out.triangleIndex = found.triangleIndex;
  copyVector(found.barycentric, out.barycentric);
  out.startsInside = found.startsInside;
  return out;
}

/** The hits that an array has held and now has no room for, against the day that it grows again. */
const spares = new WeakMap<Hit[], Hit[]>();

/** Makes `out` the list's hits, reusing the objects that it has. */
export function fillHits(context: WorldContext, found: HitList, out: Hit[]): Hit[] {
  if (out.length > found.count && !spares.has(out)) spares.set(out, []);
  const spare = out.length === found.count ? undefined : spares.get(out);
  // Assigning to `length` would give up the array's storage.
  for (let i = out.length; i > found.count; i--) {
    const hit = out.pop();
    if (hit) spare?.push(hit);
  }
  for (let i = 0; i < found.count; i++) out[i] = fillHit(context, found.get(i), i < out.length ? out[i] : spare?.pop());
  return out;
}
