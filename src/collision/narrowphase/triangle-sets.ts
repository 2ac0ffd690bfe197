/**
 * For each pair of a surface and a moving shape, a copy of the triangles in a box around the shape.
 *
 * A search of a large mesh waits for memory five or six times in a row: down the tree, to the indices, to the vertices.
 * A set lies in one piece, and serves until the shape leaves its box. No result depends on it: its user picks out the
 * triangles whose bounds meet the shape's, and those come in the surface's own order whatever the box was.
 */

import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import type { SurfaceShape } from '../shapes/shape';
import { setRidges } from '../shapes/surface/edge-frame';
import { MANY_TRIANGLES } from '../shapes/surface/tree-search';
import { Triangle } from '../shapes/triangle';
import { SEAM_WIDTH } from './tolerances';

/** The words of a set: its surface's serial number, its box, where its triangles end and where its room does. */
const SURFACE = 0;
const MIN = 1;
const MAX = 4;
export const END = 7;
const ROOM_END = 8;
export const TRIANGLES = 9;

/** The words of a triangle: its three corners, its number, and its edge flags, or 0 until they are wanted. */
export const INDEX = 9;
const EDGE_FLAGS = 10;
export const TRIANGLE_SIZE = 11;

/** Shares of the shape's size. A box leaves this much room all round, and this much more the way that the shape went. */
const SLACK = 0.05;
const LEAD = 0.5;

/** The sets are all forgotten when they would take more words than this, 32 MiB. */
const MAX_WORDS = 1 << 22;

const box = new Bounds();
const searched = new Bounds();
const center = new Vec3();
const lead = new Vec3();
const found = IntList.scratch();
const triangle = new Triangle();

export class TriangleSets {
  /** It starts with an empty set that belongs to no surface. */
  words = new Float64Array(TRIANGLES);
  private size = TRIANGLES;
  /** By pair: where its set starts. */
  private readonly starts = new IntList();

  /**
   * Returns the start of a set that has every triangle within `bounds`, or -1 if there are too many. Any small integer
   * may name the pair.
   */
  find(pair: number, surface: SurfaceShape, bounds: Bounds): number {
    const { words } = this;
    const set = this.starts.reserve(pair + 1)[pair];
    box.min.load(words, set + MIN);
    box.max.load(words, set + MAX);
    const isOwn = words[set + SURFACE] === surface.serial;
    if (isOwn && box.contains(bounds)) return set;
    placeBox(bounds, isOwn);
    // Whether there are too many must not depend on the room that the box leaves, so `bounds` has the last word.
    if (!search(surface, box) && !search(surface, box.copy(bounds))) return -1;
    return this.fill(this.makeRoom(pair, found.count), surface, found);
  }

  /** Returns the start of a set of these triangles, which serves for one use. */
  hold(pair: number, surface: SurfaceShape, triangles: IntList): number {
    const set = this.fill(this.makeRoom(pair, triangles.count), surface, triangles);
    this.words[set + SURFACE] = 0;
    return set;
  }

  /** Sets the `frontRidges` and `backRidges` of the triangle that starts at `at`. */
  getRidges(at: number, surface: SurfaceShape, out: Triangle): void {
    const { words } = this;
    if (words[at + EDGE_FLAGS] === 0) words[at + EDGE_FLAGS] = surface.getEdgeFlags(words[at + INDEX] | 0);
    setRidges(out, words[at + EDGE_FLAGS] | 0);
  }

  private makeRoom(pair: number, count: number): number {
    const needed = TRIANGLES + TRIANGLE_SIZE * count;
    const old = this.starts.items[pair];
    if (old + needed <= this.words[old + ROOM_END]) return old;
    const room = needed + (needed >> 1);
    if (this.size + room > this.words.length) this.grow(room);
    const set = this.size;
    this.size += room;
    this.words[set + ROOM_END] = this.size;
    this.starts.items[pair] = set;
    return set;
  }

  private grow(room: number): void {
    if (this.size + room > MAX_WORDS) {
      this.starts.items.fill(0);
      this.size = TRIANGLES;
      if (this.size + room <= this.words.length) return;
    }
    const larger = new Float64Array(Math.max(this.size + room, Math.min(2 * (this.size + room), MAX_WORDS)));
    larger.set(this.words.subarray(0, this.size));
    this.words = larger;
  }

  private fill(set: number, surface: SurfaceShape, { items, count }: IntList): number {
    const { words } = this;
    words[set + SURFACE] = surface.serial;
    box.min.store(words, set + MIN);
    box.max.store(words, set + MAX);
    let at = set + TRIANGLES;
    for (let i = 0; i < count; i++, at += TRIANGLE_SIZE) {
      const { a, b, c } = surface.getCorners(items[i], triangle);
      a.store(words, at);
      b.store(words, at + 3);
      c.store(words, at + 6);
      words[at + INDEX] = items[i];
      words[at + EDGE_FLAGS] = 0;
    }
    words[set + END] = at;
    return set;
  }
}

/** It looks a little beyond the box, so that its own rounding can lose nothing that touches it. */
const search = (surface: SurfaceShape, within: Bounds): boolean =>
  surface.findTriangles(searched.copy(within).inflate(SEAM_WIDTH), found.clear(), MANY_TRIANGLES);

/** Puts `box` around `bounds`. If it held the same shape before, that tells which way the shape is going. */
function placeBox(bounds: Bounds, isFollowing: boolean): void {
  // The lengths are spelt out, because V8 boxes the result of any call that it does not inline.
  const { x, y, z } = center.sub(bounds.max, bounds.min);
  const size = Math.sqrt((x * x + y * y + z * z) / 3);
  lead.sub(bounds.getCenter(center), box.getCenter(lead));
  const distance = Math.sqrt(lead.x * lead.x + lead.y * lead.y + lead.z * lead.z);
  box.copy(bounds).inflate(SLACK * size);
  if (isFollowing && distance > 0 && distance < size) box.sweep(lead.scale(lead, (LEAD * size) / distance));
}
