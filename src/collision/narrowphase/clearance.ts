/**
 * Proof that a shape's next move cuts nothing of a surface, so that it need not be swept.
 *
 * The narrowphase has already found and measured the triangles around the shape. As it goes, it lists planes such that
 * each triangle within some range is behind one of them. A move that stays within the range, and starts and ends in
 * front of every plane, is clear. For a body that rolls over terrain, checking that takes a tenth of the time of a sweep.
 */

import { Basis } from '../../math/basis';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import type { ConvexShape } from '../shapes/shape';
import type { Piece } from './ground';

/** The words of a record: the shape's pose in the world, the range, and then the planes in the shape's space. */
const POSITION = 0;
const ROTATION = 3;
const RANGE = 7;
const END = 8;
const PLANES = 9;
/** A unit normal, and the level along it that the triangles stay behind. */
const PLANE_SIZE = 4;

const start = new Pose();
const move = new Pose();
const toEnd = new Basis();
const direction = new Vec3();
const lowest = new Vec3();

/** Any number of records, each named by where it starts. */
export class Clearances {
  private words = new Float64Array(0);
  private size = 0;
  private latest = 0;
  /** Metres, set before `open`. The triangles within this distance of the shape will be listed. */
  declare range: number;
  /** Metres, set before `isClear`: from the centre that the shape turns about to the furthest point of its core. */
  declare reach: number;

  /** A move may end `allowedDepth` metres behind a plane, or less if the shape is thin. */
  constructor(private readonly allowedDepth: number) {
    this.range = this.reach = NaN;
  }

  clear(): void {
    this.size = 0;
  }

  /** Starts the record of a shape at `pose`. */
  open({ position, rotation }: Pose): number {
    const at = this.extend(PLANES);
    const { words } = this;
    position.store(words, at + POSITION);
    rotation.store(words, at + ROTATION);
    words[at + RANGE] = this.range;
    words[at + END] = this.size;
    this.latest = at;
    return at;
  }

  /** Adds to the latest record the plane with this unit normal that just has the piece behind it. */
  add(normal: Vec3, piece: Piece): void {
    const at = this.extend(PLANE_SIZE);
    const { words } = this;
    normal.store(words, at);
    words[at + 3] = piece.project(normal).extent;
    words[this.latest + END] = this.size;
  }

  /** Makes the latest record prove nothing. */
  abandon(): void {
    this.words[this.latest + RANGE] = -1;
  }

  /** Whether the shape gets from the record's pose to `end` without going deeper than is allowed. */
  isClear(record: number, shape: ConvexShape, end: Pose): boolean {
    const { words } = this;

    start.position.load(words, record + POSITION);
    start.rotation.load(words, record + ROTATION);
    const { position: shift, rotation } = move.relative(start, end);
    const { reach } = this;
    // A turn by θ moves a point along a chord of 2r · sin(θ/2), and its arc strays from that by r · (1 − cos(θ/2)).
    const sag = reach * (1 - Math.abs(rotation.w));
    const chord = 2 * reach * Math.sqrt(Math.max(0, 1 - rotation.w * rotation.w));
    const distance = Math.sqrt(shift.x * shift.x + shift.y * shift.y + shift.z * shift.z);
    if (2 * sag > shape.innerRadius || distance + chord > words[record + RANGE]) return false;

    toEnd.setRotation(rotation);
    return this.isInFront(record, shape);
  }

  /** Whether the shape is in front of every plane, both at the start and after `move`. */
  private isInFront(record: number, shape: ConvexShape): boolean {
    const { words } = this;
    const { m } = toEnd;
    const shift = move.position;
    const floor = shape.rounding - Math.min(this.allowedDepth, shape.innerRadius / 3);
    for (let plane = record + PLANES, last = words[record + END] | 0; plane < last; plane += PLANE_SIZE) {
      const x = words[plane];
      const y = words[plane + 1];
      const z = words[plane + 2];
      const level = words[plane + 3] + floor;
      direction.x = -x;
      direction.y = -y;
      direction.z = -z;
      shape.support(direction, lowest);
      if (lowest.x * x + lowest.y * y + lowest.z * z < level) return false;
      direction.x = -(m[0] * x + m[3] * y + m[6] * z);
      direction.y = -(m[1] * x + m[4] * y + m[7] * z);
      direction.z = -(m[2] * x + m[5] * y + m[8] * z);
      shape.support(direction, lowest);
      const below = lowest.x * direction.x + lowest.y * direction.y + lowest.z * direction.z;
      if (shift.x * x + shift.y * y + shift.z * z - below < level) return false;
    }
    return true;
  }

  private extend(count: number): number {
    if (this.size + count > this.words.length) {
      const larger = new Float64Array(2 * (this.size + count));
      larger.set(this.words);
      this.words = larger;
    }
    this.size += count;
    return this.size - count;
  }
}
