/**
 * The union of a body's solid colliders, as parts that do not overlap. Space that several hold belongs to the largest,
 * or among equals to the oldest, and each of the others keeps a `Remainder`. A collider that loses nothing has none,
 * and keeps its shape's exact values.
 *
 * The parts follow from the colliders alone, bit for bit, however those came to be. So they are only a cache, outside
 * the world's memory: each use compares them with the colliders, and cuts again only around those that have changed.
 */

import { findPassage, Passage } from '../../../collision/casts/ray-solid';
import { convexShapesOverlap } from '../../../collision/distance/signed-distance';
import { TOUCH_DEPTH } from '../../../collision/distance/tolerances';
import { type ConvexShape, isConvex } from '../../../collision/shapes/shape';
import { Bounds } from '../../../math/bounds';
import { Pose } from '../../../math/pose';
import { Vec3 } from '../../../math/vec3';
import { NONE } from '../../../memory/record';
import type { Simulation } from '../../simulation';
import { BodyFlag } from '../body-record';
import { ColliderRecord, isHollow, isSolid } from '../collider-record';
import { getLocalPose } from '../poses';
import { Remainder } from './remainder';

/** One solid collider, as it was when it was last looked at. */
export class Part {
  /** In the body's space. */
  readonly pose = new Pose();
  /** A little too small, so that those of shapes which only touch do not overlap. */
  readonly bounds = new Bounds();
  remainder: Remainder | null = null;
  /** The parts that have yet to be cut out of it. */
  cutters: Part[] | null = null;

  constructor(
    readonly id: number,
    readonly shape: ConvexShape,
    readonly isHollow: boolean,
    pose: Pose,
  ) {
    shape.getBounds(this.pose.copy(pose), this.bounds).inflate(-TOUCH_DEPTH / 2);
  }
}

/** An overlap of this share of the distance between two centroids is more than rounding. */
const CLEAR_OVERLAP = 1e-3;

/** A prime above any count of colliders, so that steps of it visit every place in a list once. */
const SCATTERING_PRIME = 1_618_033;

export const NO_PARTS: readonly Part[] = [];

const pose = new Pose();
const extent = new Bounds();
const vector = new Vec3();
const passage = new Passage();

/** The shape of a collider that has mass and fills space, or null. Triggers and disabled colliders do neither. */
export function solidShape(simulation: Simulation, collider: number): ConvexShape | null {
  const shape = simulation.shapes[collider];
  return isSolid(simulation.colliders, collider) && isConvex(shape) ? shape : null;
}

/** A choice of the colliders that make up a union. */
export interface UnionKind {
  /** The shape of a collider that is part of it, or null. */
  readonly shapeOf: (simulation: Simulation, collider: number) => ConvexShape | null;
  /** By the body's handle, oldest first. */
  readonly partsByBody: WeakMap<object, readonly Part[]>;
}

/** The union that has mass. */
const SOLIDS: UnionKind = { shapeOf: solidShape, partsByBody: new WeakMap() };

/** What is left of a body's solid collider, by its place among them, or null if it is whole. */
export const remainderAt = (parts: readonly Part[], index: number): Remainder | null =>
  index < parts.length ? parts[index].remainder : null;

/** A part for each solid collider, in their order. A body with one collider needs none, and gets none. */
export function getParts(simulation: Simulation, body: number, kind = SOLIDS): readonly Part[] {
  if (!simulation.hasFlag(body, BodyFlag.Compound)) return NO_PARTS;
  const { shapeOf, partsByBody } = kind;
  const handle = simulation.bodyHandles[body] as object;
  const known = partsByBody.get(handle) ?? NO_PARTS;
  let count = 0;
  let each = simulation.firstCollider(body);
  for (; each !== NONE; each = simulation.nextCollider(each)) {
    if (!shapeOf(simulation, each)) continue;
    if (count === known.length || !isCurrent(simulation, each, known[count])) break;
    count++;
  }
  if (each === NONE && count === known.length) return known;
  const parts = updateParts(simulation, kind, known, count, each);
  partsByBody.set(handle, parts);
  return parts;
}

function isCurrent({ colliders, shapes }: Simulation, collider: number, part: Part): boolean {
  const { id, shape, pose } = part;
  const { f64 } = colliders;
  const position = (collider * ColliderRecord.size + ColliderRecord.localPosition) >> 1;
  const rotation = (collider * ColliderRecord.size + ColliderRecord.localRotation) >> 1;
  return (
    id === colliders.int(collider, ColliderRecord.id) &&
    shape === shapes[collider] &&
    part.isHollow === isHollow(colliders, collider) &&
    pose.position.x === f64[position] &&
    pose.position.y === f64[position + 1] &&
    pose.position.z === f64[position + 2] &&
    pose.rotation.x === f64[rotation] &&
    pose.rotation.y === f64[rotation + 1] &&
    pose.rotation.z === f64[rotation + 2] &&
    pose.rotation.w === f64[rotation + 3]
  );
}

/** The first `count` known parts are current, and stand for the colliders before `first`. */
function updateParts(
  simulation: Simulation,
  { shapeOf }: UnionKind,
  known: readonly Part[],
  count: number,
  first: number,
): Part[] {
  const parts = known.slice(0, count);
  const old = parts.slice();
  const fresh: Part[] = [];
  const gone: Part[] = [];
  let next = count;
  for (let each = first; each !== NONE; each = simulation.nextCollider(each)) {
    const shape = shapeOf(simulation, each);
    if (!shape) continue;
    const id = simulation.colliders.int(each, ColliderRecord.id);
    while (next < known.length && known[next].id < id) gone.push(known[next++]);
    const isKept = next < known.length && isCurrent(simulation, each, known[next]);
    const part = isKept
      ? known[next++]
      : new Part(id, shape, isHollow(simulation.colliders, each), getLocalPose(simulation, each, pose));
    (isKept ? old : fresh).push(part);
    parts.push(part);
  }
  while (next < known.length) gone.push(known[next++]);

  // What a part that has gone may have cut starts again from the whole.
  const restored = new Set<Part>();
  forEachPairAcross(gone, old, (lost, part) => {
    if (part.remainder && outranks(lost, part)) restored.add(part);
  });
  for (const part of restored) {
    part.remainder = null;
    fresh.push(part);
  }
  forEachPair(fresh, planCut);
  forEachPairAcross(fresh, restored.size > 0 ? old.filter((part) => !restored.has(part)) : old, planCut);
  for (const part of parts) if (part.cutters) makeCuts(part, part.cutters);
  return parts;
}

type Visit = (a: Part, b: Part) => void;

function forEachPairAcross(some: Part[], others: Part[], visit: Visit): void {
  for (const a of some) for (const b of others) if (a.bounds.overlaps(b.bounds)) visit(a, b);
}

/** Visits the pairs whose bounds overlap, by sweep and prune along the longest side. It sorts the list. */
export function forEachPair<T extends { bounds: Bounds }>(parts: T[], visit: (a: T, b: T) => void): void {
  extent.clear();
  for (const { bounds } of parts) extent.includePoint(bounds.min);
  const { x, y, z } = vector.sub(extent.max, extent.min);
  const axis = x >= y && x >= z ? 'x' : y >= z ? 'y' : 'z';
  parts.sort((a, b) => a.bounds.min[axis] - b.bounds.min[axis]);
  const starts = parts.map(({ bounds }) => bounds.min[axis]);
  for (let i = 0; i < parts.length; i++) {
    const { bounds } = parts[i];
    const end = bounds.max[axis];
    for (let j = i + 1; j < parts.length && starts[j] <= end; j++) {
      if (bounds.overlaps(parts[j].bounds)) visit(parts[i], parts[j]);
    }
  }
}

/** A hollow gives way to a solid. Else the smaller of two is the one to cut, because its chords are the finer. */
export function outranks(a: Part, b: Part): boolean {
  if (a.isHollow !== b.isHollow) return b.isHollow;
  return a.shape.volume === b.shape.volume ? a.id < b.id : a.shape.volume > b.shape.volume;
}

/** Notes that the higher of two parts is to be cut out of the other. */
function planCut(a: Part, b: Part): void {
  const part = outranks(a, b) ? b : a;
  if (isBuried(part)) return;
  part.cutters ??= [];
  part.cutters.push(part === a ? b : a);
}

const isBuried = ({ remainder }: Part) => remainder !== null && remainder.runs.length === 0;

function makeCuts(part: Part, cutters: Part[]): void {
  // In the order of the sweep each would shave off only a little more. Taken from all sides, a few may bury the part.
  for (let i = 0; i < cutters.length && !isBuried(part); i++) {
    cut(part, cutters[(i * SCATTERING_PRIME) % cutters.length]);
  }
  part.remainder?.weigh();
  part.cutters = null;
}

function cut(part: Part, cutter: Part): void {
  pose.relative(cutter.pose, part.pose);
  // A cut must pass both tests. The one that goes first is the one more likely to save the other's cost.
  const isWhole = part.remainder === null;
  if (isWhole && !overlaps(cutter.shape, part.shape, pose)) return;
  const remainder = part.remainder ?? new Remainder(part.shape);
  const runs = remainder.findCut(cutter.shape, pose);
  if (!runs || (!isWhole && !overlaps(cutter.shape, part.shape, pose))) return;
  remainder.setRuns(runs);
  part.remainder = remainder;
}

/** Most shapes that overlap do so on the line between their centroids, which is far cheaper to try than the rest. */
function overlaps(a: ConvexShape, b: ConvexShape, bInA: Pose): boolean {
  const distance = bInA.toWorld(b.centroid, vector).sub(vector, a.centroid).length();
  if (distance < a.innerRadius + b.innerRadius - TOUCH_DEPTH) return true;
  findPassage(a, a.centroid, vector.normalize(vector), passage);
  const gap = distance - passage.exit;
  findPassage(b, b.centroid, vector.unrotate(bInA.rotation, vector), passage);
  return gap + passage.enter < -CLEAR_OVERLAP * distance || convexShapesOverlap(a, b, bInA);
}
