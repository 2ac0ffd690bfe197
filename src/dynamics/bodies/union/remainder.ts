/**
 * What is left of a convex shape once others have been cut out of it: the runs of its chords that no other holds.
 *
 * A cut only ever takes the greater or the lesser of two ends, so the runs do not depend on the order of the cuts.
 * Sums over them are corrected by the error that the same chords make for the whole shape, whose true values are known
 * (a control variate). So they are exact when nothing is cut and when nothing is left, and change gradually in between.
 */

import { findPassage, Passage } from '../../../collision/casts/ray-solid';
import { TOUCH_DEPTH } from '../../../collision/distance/tolerances';
import type { ConvexShape } from '../../../collision/shapes/shape';
import type { Bounds } from '../../../math/bounds';
import type { Pose } from '../../../math/pose';
import { SymmetricMatrix } from '../../../math/symmetric-matrix';
import { Vec3 } from '../../../math/vec3';
import { Chord, layChords } from './chords';

/** The numbers of one run: where its chord is among the shape's, and its ends as shares of that chord. */
export enum Run {
  Chord,
  From,
  To,
  Size,
}

/** A cut is longer at each end by this share of the shape's radius, so that rounding leaves no skin where faces coincide. */
const OVERCUT = 1e-6;

/** Integrals over some runs, for a shape of volume 1, about its centroid. */
class Moments {
  share = 0.5;
  readonly first = new Vec3();
  readonly inertia = new SymmetricMatrix();

  sum(chords: Float32Array, runs: Float32Array): this {
    const { first, inertia } = this;
    this.share = 0;
    first.set(0, 0, 0);
    inertia.set(0, 0, 0);
    for (let run = 0; run < runs.length; run += Run.Size) {
      const at = runs[run + Run.Chord];
      const extent = runs[run + Run.To] - runs[run + Run.From];
      const share = extent * chords[at + Chord.Volume];
      const length = chords[at + Chord.Length];
      const middle = (runs[run + Run.From] + extent / 2) * length;
      // A rod has the inertia of a point at its middle, and of a twelfth of its mass at its length from the origin.
      const rod = (share * extent * extent * length * length) / 12;
      const dx = chords[at + Chord.Direction];
      const dy = chords[at + Chord.Direction + 1];
      const dz = chords[at + Chord.Direction + 2];
      const x = chords[at + Chord.Start] + middle * dx;
      const y = chords[at + Chord.Start + 1] + middle * dy;
      const z = chords[at + Chord.Start + 2] + middle * dz;
      this.share += share;
      first.x += share * x;
      first.y += share * y;
      first.z += share * z;
      inertia.xx += share * (y * y + z * z) + rod * (dy * dy + dz * dz);
      inertia.yy += share * (x * x + z * z) + rod * (dx * dx + dz * dz);
      inertia.zz += share * (x * x + y * y) + rod * (dx * dx + dy * dy);
      inertia.xy -= share * x * y + rod * dx * dy;
      inertia.xz -= share * x * z + rod * dx * dz;
      inertia.yz -= share * y * z + rod * dy * dz;
    }
    return this;
  }
}

/** A shape's chords, uncut, and what they make of the whole shape. */
class WholeShape {
  readonly chords: Float32Array;
  readonly runs: Float32Array;
  readonly moments: Moments;

  constructor(shape: ConvexShape) {
    this.chords = layChords(shape);
    this.runs = new Float32Array((this.chords.length / Chord.Size) * Run.Size);
    for (let run = 0, at = 0; run < this.runs.length; run += Run.Size, at += Chord.Size) {
      this.runs[run + Run.Chord] = at;
      this.runs[run + Run.To] = 1;
    }
    this.moments = new Moments().sum(this.chords, this.runs);
  }
}

const wholeShapes = new WeakMap<ConvexShape, WholeShape>();
const moments = new Moments();
const error = new SymmetricMatrix();
const passage = new Passage();
const axisX = new Vec3();
const axisY = new Vec3();
const axisZ = new Vec3();
const center = new Vec3();
const start = new Vec3();
const direction = new Vec3();
const tip = new Vec3();
let kept = new Float32Array(0);

/** Its `volume`, `centroid` and `unitInertia` mean what a shape's do, and follow `runs` only when `weigh` is called. */
export class Remainder {
  volume = 0.5;
  readonly centroid = new Vec3();
  readonly unitInertia = new SymmetricMatrix();
  readonly whole: WholeShape;
  runs: Float32Array;

  constructor(readonly shape: ConvexShape) {
    this.whole = wholeShapes.get(shape) ?? new WholeShape(shape);
    this.runs = this.whole.runs;
    wholeShapes.set(shape, this.whole);
  }

  /** The runs that lie outside `cutter`, or null if all do. `pose` is this shape's, in the cutter's space. */
  findCut(cutter: ConvexShape, pose: Pose): Float32Array | null {
    const { runs } = this;
    const { chords } = this.whole;
    if (kept.length < 2 * runs.length) kept = new Float32Array(4 * runs.length);
    const out = kept;
    setAxes(this.shape, pose);
    const overcut = OVERCUT * (this.shape.coreRadius + this.shape.rounding);
    let end = 0;
    let isCut = false;
    for (let run = 0; run < runs.length; run += Run.Size) {
      const at = runs[run + Run.Chord];
      const from = runs[run + Run.From];
      const to = runs[run + Run.To];
      turn(chords, at + Chord.Start, start).add(start, center);
      const isHit = findPassage(cutter, start, turn(chords, at + Chord.Direction, direction), passage);
      const enter = Math.fround((passage.enter - overcut) / chords[at + Chord.Length]);
      const exit = Math.fround((passage.exit + overcut) / chords[at + Chord.Length]);
      const isMet = isHit && enter < exit && enter < to && exit > from;
      isCut ||= isMet;
      if (!isMet || enter > from) {
        out[end++] = at;
        out[end++] = from;
        out[end++] = isMet ? enter : to;
      }
      if (isMet && exit < to) {
        out[end++] = at;
        out[end++] = exit;
        out[end++] = to;
      }
    }
    return isCut ? out.slice(0, end) : null;
  }

  /** Bounds that any cutter must overlap to take more, when the shape is at `pose`. */
  getBounds(pose: Pose, out: Bounds): Bounds {
    const { runs, shape } = this;
    const { chords } = this.whole;
    setAxes(shape, pose);
    out.clear();
    for (let run = 0; run < runs.length; run += Run.Size) {
      const at = runs[run + Run.Chord];
      turn(chords, at + Chord.Start, start).add(start, center);
      turn(chords, at + Chord.Direction, direction);
      for (let end = Run.From; end <= Run.To; end++)
        out.includePoint(tip.addScaled(start, direction, runs[run + end] * chords[at + Chord.Length]));
    }
    // Twice the overcut, to allow for rounding, and the depth by which a part's bounds are too small.
    return out.inflate(2 * OVERCUT * (shape.coreRadius + shape.rounding) + TOUCH_DEPTH);
  }

  weigh(): void {
    const { shape, whole, centroid, unitInertia } = this;
    const { share, first, inertia } = moments.sum(whole.chords, this.runs);
    this.volume = (shape.volume * share) / whole.moments.share;
    if (share === 0) {
      centroid.copy(shape.centroid);
      return;
    }
    centroid.scale(first, 1 / share).sub(centroid, whole.moments.first);
    error.scale(whole.moments.inertia, -1).add(error, shape.unitInertia);
    unitInertia
      .scale(inertia, 1 / share)
      .add(unitInertia, error)
      .addPointMass(-1, centroid);
    centroid.add(centroid, shape.centroid);
  }
}

/** Sets `center` and the axes to those of the chords of a shape at `pose`. */
function setAxes(shape: ConvexShape, pose: Pose): void {
  pose.toWorld(shape.centroid, center);
  axisX.rotate(pose.rotation, axisX.set(1, 0, 0));
  axisY.rotate(pose.rotation, axisY.set(0, 1, 0));
  axisZ.cross(axisX, axisY);
}

/** Takes a vector of a chord out of those axes. */
function turn(chords: Float32Array, at: number, out: Vec3): Vec3 {
  const x = chords[at];
  const y = chords[at + 1];
  const z = chords[at + 2];
  out.x = axisX.x * x + axisY.x * y + axisZ.x * z;
  out.y = axisX.y * x + axisY.y * y + axisZ.y * z;
  out.z = axisX.z * x + axisY.z * y + axisZ.z * z;
  return out;
}
