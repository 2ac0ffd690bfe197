/** One collider's share of a union, and the cutting of one such part out of another. */

import { findPassage, Passage } from '../../../collision/casts/ray-solid';
import { convexShapesOverlap } from '../../../collision/distance/signed-distance';
import { TOUCH_DEPTH } from '../../../collision/distance/tolerances';
import type { ConvexShape } from '../../../collision/shapes/shape';
import { Bounds } from '../../../math/bounds';
import { Pose } from '../../../math/pose';
import { Vec3 } from '../../../math/vec3';
import { Remainder } from './remainder';

/** An overlap of this share of the distance between two centroids is more than rounding. */
const CLEAR_OVERLAP = 1e-3;

/** Positions are ordered on a grid this fine. It repeats every 65 km, which can only make a search slower. */
const CELLS_PER_METRE = 65536;

const pose = new Pose();
const vector = new Vec3();
const passage = new Passage();

/** One solid collider, as it was when it was last looked at. */
export class Part {
  /** In the body's space. */
  readonly pose = new Pose();
  /** A little too small, so that those of shapes which only touch do not overlap. */
  readonly bounds = new Bounds();
  /** Where the middle of its bounds is on the grid. */
  readonly cell: number[];
  remainder: Remainder | null = null;
  /** The parts that have taken something from it. */
  cutBy: Part[] = [];
  /** The parts from which it has taken something. */
  readonly cuts = new Set<Part>();

  constructor(
    readonly id: number,
    readonly shape: ConvexShape,
    readonly isHollow: boolean,
    pose: Pose,
  ) {
    shape.getBounds(this.pose.copy(pose), this.bounds).inflate(-TOUCH_DEPTH / 2);
    const { x, y, z } = this.bounds.getCenter(vector);
    this.cell = [x, y, z].map((each) => (each * CELLS_PER_METRE) | 0);
  }

  /** Takes another part's space out of this one, and returns whether that changed it. The remainder is not weighed. */
  cut(cutter: Part): boolean {
    pose.relative(cutter.pose, this.pose);
    // A cut must pass both tests. The one that goes first is the one more likely to save the other's cost.
    const isWhole = this.remainder === null;
    if (isWhole && !overlaps(cutter.shape, this.shape, pose)) return false;
    const remainder = this.remainder ?? new Remainder(this.shape);
    const runs = remainder.findCut(cutter.shape, pose);
    if (!runs || (!isWhole && !overlaps(cutter.shape, this.shape, pose))) return false;
    remainder.runs = runs;
    this.remainder = remainder;
    this.cutBy.push(cutter);
    cutter.cuts.add(this);
    return true;
  }

  /** Undoes all its cuts. */
  makeWhole(): void {
    for (const cutter of this.cutBy) cutter.cuts.delete(this);
    this.cutBy = [];
    this.remainder = null;
  }
}

/** Whether nothing is left of it. */
export const isBuried = ({ remainder }: Part): boolean => remainder?.runs.length === 0;

/** A hollow gives way to a solid. Else the smaller of two is the one to cut, because its chords are the finer. */
export function outranks(a: Part, b: Part): boolean {
  if (a.isHollow !== b.isHollow) return b.isHollow;
  return a.shape.volume === b.shape.volume ? a.id < b.id : a.shape.volume > b.shape.volume;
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
