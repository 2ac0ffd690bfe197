/**
 * The union of a body's solid colliders, as parts that do not overlap. Space that several hold belongs to the largest,
 * or among equals to the oldest, and each of the others keeps a `Remainder`. A collider that loses nothing has none,
 * and keeps its shape's exact values.
 *
 * The parts follow from the colliders alone, bit for bit, however those came to be. So they are only a cache, outside
 * the world's memory. `getUnion` compares them all with the colliders, `reviseUnion` looks only at one that has been
 * edited, and both cut again only around what has changed.
 */

import { Tree } from '../../../collision/broadphase/proxy';
import { findPassage, Passage } from '../../../collision/casts/ray-solid';
import { convexShapesOverlap } from '../../../collision/distance/signed-distance';
import { TOUCH_DEPTH } from '../../../collision/distance/tolerances';
import { type ConvexShape, isConvex } from '../../../collision/shapes/shape';
import { Bounds } from '../../../math/bounds';
import { IntList } from '../../../math/int-list';
import { Pose } from '../../../math/pose';
import { Vec3 } from '../../../math/vec3';
import { NONE } from '../../../memory/record';
import type { Simulation } from '../../simulation';
import { SLOP } from '../../tolerances';
import { BodyFlag } from '../body-record';
import { ColliderRecord, isHollow, isSolid } from '../collider-record';
import { getBodyPose, getLocalPose } from '../poses';
import { MassSums } from './mass-sums';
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
  /** The parts that have taken something from it. */
  cutBy: Part[] | null = null;

  constructor(
    readonly id: number,
    readonly shape: ConvexShape,
    readonly isHollow: boolean,
    pose: Pose,
  ) {
    shape.getBounds(this.pose.copy(pose), this.bounds).inflate(-TOUCH_DEPTH / 2);
  }
}

export class Union {
  readonly byId = new Map<number, Part>();
  readonly sums = new MassSums();
  /** In the colliders' order, or null after `reviseUnion`. */
  parts: readonly Part[] | null = NO_PARTS;
  /** The world's `restoreCount` when it was last compared with all the colliders. */
  restoreCount = 0;
  /** How many parts the newest one's bounds overlapped. */
  crowding = 0;

  add(part: Part): void {
    this.byId.set(part.id, part);
    this.sums.add(part.remainder ?? part.shape, part.pose, 1);
  }

  delete(part: Part): void {
    this.byId.delete(part.id);
    this.sums.add(part.remainder ?? part.shape, part.pose, -1);
  }
}

/** An overlap of this share of the distance between two centroids is more than rounding. */
const CLEAR_OVERLAP = 1e-3;

/** A prime above any count of colliders, so that steps of it visit every place in a list once. */
const SCATTERING_PRIME = 1_618_033;

/** Finding a part through the broadphase costs about as much as testing the bounds of this many. */
const SEARCH_COST = 16;

export const NO_PARTS: readonly Part[] = [];

const pose = new Pose();
const bodyPose = new Pose();
const nearby = IntList.scratch();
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
  /** By the body's handle. */
  readonly unions: WeakMap<object, Union>;
}

/** The union that has mass. */
const SOLIDS: UnionKind = { shapeOf: solidShape, unions: new WeakMap() };

/** What is left of a body's solid collider, by its place among them, or null if it is whole. */
export const remainderAt = (parts: readonly Part[], index: number): Remainder | null =>
  index < parts.length ? parts[index].remainder : null;

/** A part for each solid collider, in their order. A body with one collider needs none, and gets none. */
export const getParts = (simulation: Simulation, body: number, kind = SOLIDS): readonly Part[] =>
  getUnion(simulation, body, kind)?.parts ?? NO_PARTS;

/** Null for a body with one collider. */
export function getUnion(simulation: Simulation, body: number, kind = SOLIDS): Union | null {
  if (!simulation.hasFlag(body, BodyFlag.Compound)) return null;
  const handle = simulation.bodyHandles[body] as object;
  const union = kind.unions.get(handle) ?? new Union();
  union.restoreCount = simulation.restoreCount;
  const known = union.parts;
  let count = 0;
  let each = simulation.firstCollider(body);
  for (; known && each !== NONE; each = simulation.nextCollider(each)) {
    if (!kind.shapeOf(simulation, each)) continue;
    if (count === known.length || !isCurrent(simulation, each, known[count])) break;
    count++;
  }
  if (each !== NONE || count !== known?.length) {
    kind.unions.set(handle, union);
    compareAll(simulation, body, kind, union);
  }
  return union;
}

/** Call it if the body's colliders may be edited with no call to `reviseUnion`. */
export function forgetUnion(simulation: Simulation, body: number): void {
  SOLIDS.unions.delete(simulation.bodyHandles[body] as object);
}

/** As `getUnion`, when only the collider with this id has changed. `collider` is its slot, or `NONE` if it has gone. */
export function reviseUnion(simulation: Simulation, body: number, collider: number, id: number): Union | null {
  const union = SOLIDS.unions.get(simulation.bodyHandles[body] as object);
  if (union?.restoreCount !== simulation.restoreCount) return getUnion(simulation, body);
  const gone: Part[] = [];
  const fresh: Part[] = [];
  // A character changes the shape of its first collider without weighing it.
  for (const each of new Set([collider, simulation.firstCollider(body)])) {
    const old = union.byId.get(each === NONE ? id : simulation.colliders.int(each, ColliderRecord.id));
    const part = each === NONE ? null : findPart(simulation, each, SOLIDS, union);
    if (old && old !== part) gone.push(old);
    if (part && part !== old) fresh.push(part);
  }
  union.parts = null;
  const usesBroadphase = simulation.hasFlag(body, BodyFlag.Enabled) && SEARCH_COST * union.crowding < union.byId.size;
  replaceParts(union, gone, fresh, (part) =>
    usesBroadphase ? findNearby(simulation, body, union, part) : union.byId.values(),
  );
  return union;
}

/** The parts that the broadphase has near this one. */
function findNearby(simulation: Simulation, body: number, { byId }: Union, part: Part): Part[] {
  pose.compose(getBodyPose(simulation, body, bodyPose), part.pose);
  simulation.broadphase.query(
    part.shape.getBounds(pose, extent).inflate(SLOP),
    Tree.Static | Tree.Moving,
    nearby.clear(),
  );
  const parts = [];
  for (let i = 0; i < nearby.count; i++) {
    const other = byId.get(simulation.colliders.int(nearby.items[i], ColliderRecord.id));
    if (other) parts.push(other);
  }
  return parts;
}

/** The part that a collider has if that is current, or else a new one; or null if it is not of this kind. */
function findPart(simulation: Simulation, collider: number, { shapeOf }: UnionKind, { byId }: Union): Part | null {
  const shape = shapeOf(simulation, collider);
  if (!shape) return null;
  const id = simulation.colliders.int(collider, ColliderRecord.id);
  const old = byId.get(id);
  if (old && isCurrent(simulation, collider, old)) return old;
  return new Part(id, shape, isHollow(simulation.colliders, collider), getLocalPose(simulation, collider, pose));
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

function compareAll(simulation: Simulation, body: number, kind: UnionKind, union: Union): void {
  const parts: Part[] = [];
  const gone = new Set(union.byId.values());
  for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
    const part = findPart(simulation, each, kind, union);
    if (part) parts.push(part);
  }
  const fresh = parts.filter((part) => !gone.delete(part));
  union.parts = parts;
  replaceParts(union, [...gone], fresh, () => union.byId.values());
}

/** `candidatesFor` lists at least those of the union's parts that overlap the one given. */
function replaceParts(union: Union, gone: Part[], fresh: Part[], candidatesFor: (part: Part) => Iterable<Part>): void {
  for (const lost of gone) union.delete(lost);
  // What a part that has gone had cut starts again from the whole.
  for (const lost of gone) {
    for (const part of candidatesFor(lost)) {
      if (!part.cutBy?.includes(lost)) continue;
      union.delete(part);
      part.remainder = part.cutBy = null;
      fresh.push(part);
    }
  }
  forEachPair(fresh, planCut);
  const touched = new Set<Part>();
  for (const part of fresh) {
    union.crowding = 0;
    for (const old of candidatesFor(part)) {
      if (!part.bounds.overlaps(old.bounds)) continue;
      union.crowding++;
      planCut(part, old);
      if (old.cutters) touched.add(old);
    }
  }
  for (const part of touched) union.delete(part);
  for (const part of [...fresh, ...touched]) {
    if (part.cutters) makeCuts(part, part.cutters);
    union.add(part);
  }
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
  // The newest goes first, or the oldest would bury all its like, and they would all be cut again when it went.
  cutters.reverse();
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
  part.cutBy ??= [];
  part.cutBy.push(cutter);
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
