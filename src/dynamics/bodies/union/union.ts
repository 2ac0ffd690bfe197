/**
 * The union of a body's solid colliders, as parts that do not overlap. Space that several hold belongs to the largest,
 * or among equals to the oldest, and each of the others keeps a `Remainder`. A collider that loses nothing has none,
 * and keeps its shape's exact values.
 *
 * The parts follow from the colliders alone, bit for bit, however those came to be. So they are only a cache, outside
 * the world's memory. `getUnion` compares them all with the colliders, `reviseUnion` looks only at one that has been
 * edited, and both cut again only around what has changed.
 */

import { type ConvexShape, isConvex } from '../../../collision/shapes/shape';
import { Bounds } from '../../../math/bounds';
import { Pose } from '../../../math/pose';
import { NONE } from '../../../memory/record';
import type { Simulation } from '../../simulation';
import { BodyFlag } from '../body-record';
import { ColliderRecord, isHollow, isSolid } from '../collider-record';
import { getLocalPose } from '../poses';
import { MassSums } from './mass-sums';
import { isBuried, outranks, Part } from './part';
import { type PartTree, search, withoutPart, withPart } from './part-tree';
import type { Remainder } from './remainder';

export const NO_PARTS: readonly Part[] = [];

const pose = new Pose();
const leftover = new Bounds();

export class Union {
  readonly byId = new Map<number, Part>();
  readonly sums = new MassSums();
  /** In the colliders' order, or null after `reviseUnion`. */
  parts: readonly Part[] | null = NO_PARTS;
  /** The world's `restoreCount` when it was last compared with all the colliders. */
  restoreCount = 0;
  private tree: PartTree = null;

  replace(gone: Part[], fresh: Part[]): void {
    for (const lost of gone) {
      this.byId.delete(lost.id);
      this.tree = withoutPart(this.tree, lost);
      this.uncount(lost);
    }
    // What a part that has gone had cut starts again from the whole, and so leaves the sets of all its cutters.
    for (const lost of gone) {
      for (const part of lost.cuts) {
        this.uncount(part);
        this.carve(part);
      }
    }
    // With the highest first, none has to be cut twice.
    for (const part of fresh.sort((a, b) => (outranks(a, b) ? -1 : 1))) {
      this.byId.set(part.id, part);
      this.carve(part);
      this.cutLower(part);
    }
  }

  /** Takes a part out of the sums, and makes it whole. */
  private uncount(part: Part): void {
    this.sums.add(part.remainder ?? part.shape, part.pose, -1);
    part.makeWhole();
  }

  private count(part: Part): void {
    part.remainder?.weigh();
    this.sums.add(part.remainder ?? part.shape, part.pose, 1);
    this.tree = withPart(this.tree, part);
  }

  /** Cuts the higher parts out of a whole one. The nearest go first and take most, so the search soon narrows or ends. */
  private carve(part: Part): void {
    leftover.copy(part.bounds);
    const mayCut = (other: Part, bounds: Bounds) =>
      !isBuried(part) && outranks(other, part) && bounds.overlaps(leftover);
    search(
      this.tree,
      part,
      (node) => mayCut(node.highest, node.bounds),
      (other) => {
        if (mayCut(other, other.bounds) && other.bounds.overlaps(part.bounds) && part.cut(other))
          part.remainder?.getBounds(part.pose, leftover);
      },
    );
    this.count(part);
  }

  /** Cuts a new part out of the lower ones that have anything left. */
  private cutLower(part: Part): void {
    const lower: Part[] = [];
    const mayLose = (other: Part | null, bounds: Bounds) =>
      other !== null && !isBuried(other) && outranks(part, other) && bounds.overlaps(part.bounds);
    search(
      this.tree,
      part,
      (node) => mayLose(node.lowest, node.bounds),
      (other) => mayLose(other, other.bounds) && lower.push(other),
    );
    for (const other of lower) {
      const weighed = other.remainder ?? other.shape;
      if (!other.cut(part)) continue;
      this.sums.add(weighed, other.pose, -1);
      this.count(other);
    }
  }
}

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
  union.replace(gone, fresh);
  return union;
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
  union.replace([...gone], fresh);
}
