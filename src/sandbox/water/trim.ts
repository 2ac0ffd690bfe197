/**
 * The displacement of a collider that overlaps others of its body. That of its whole shape is known exactly. Its
 * chords tell what share of that is its own, and how far the centre of that share lies from the centre of the whole.
 */

import { Chord } from '../../dynamics/bodies/union/chords';
import { type Remainder, Run } from '../../dynamics/bodies/union/remainder';
import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import type { HalfSpace } from '../fluid/half-space';
import type { Displacement } from './displacement';

/** Chords may miss a corner that only just dips. Where they find less than this share of it, the rest is guessed. */
const LEAST_FOUND_SHARE = 0.25;

/** Sums over the wet part of some runs, in shares of the shape's volume, about its centroid and in its axes. */
class WetRuns {
  volume = 0.5;
  readonly moment = new Vec3();
  /** The section of the runs that pass through the surface, in any unit. */
  section = 0.5;
}

const whole = new WetRuns();
const own = new WetRuns();
/** The surface, from the shape's centroid and in its axes. */
const surface = new (class {
  readonly normal = new Vec3();
  offset = 0.5;
})();
const center = new Vec3();
const shift = new Vec3();

function sumWetRuns(chords: Float32Array, runs: Float32Array, out: WetRuns): void {
  const { x, y, z } = surface.normal;
  const { offset } = surface;
  let wetVolume = 0;
  let section = 0;
  let momentX = 0;
  let momentY = 0;
  let momentZ = 0;
  for (let run = 0; run < runs.length; run += Run.Size) {
    const at = runs[run + Run.Chord];
    const start = at + Chord.Start;
    const direction = at + Chord.Direction;
    const length = chords[at + Chord.Length];
    const depth = offset - chords[start] * x - chords[start + 1] * y - chords[start + 2] * z;
    const rise = length * (chords[direction] * x + chords[direction + 1] * y + chords[direction + 2] * z);
    let from = runs[run + Run.From];
    let to = runs[run + Run.To];
    const isFromWet = from * rise < depth;
    const isToWet = to * rise < depth;
    if (!isFromWet && !isToWet) continue;
    if (!isFromWet) from = depth / rise;
    if (!isToWet) to = depth / rise;
    if (isFromWet !== isToWet) section += chords[at + Chord.Volume] / length;
    const volume = (to - from) * chords[at + Chord.Volume];
    const middle = ((from + to) / 2) * length;
    wetVolume += volume;
    momentX += volume * (chords[start] + middle * chords[direction]);
    momentY += volume * (chords[start + 1] + middle * chords[direction + 1]);
    momentZ += volume * (chords[start + 2] + middle * chords[direction + 2]);
  }
  out.volume = wetVolume;
  out.section = section;
  out.moment.x = momentX;
  out.moment.y = momentY;
  out.moment.z = momentZ;
}

/** Takes `wet` from the displacement of the remainder's whole shape at `pose` to that of the remainder. */
export function trimDisplacement(remainder: Remainder, pose: Pose, plane: HalfSpace, wet: Displacement): void {
  const { shape } = remainder;
  const { normal } = plane;
  pose.toWorld(shape.centroid, center);
  surface.offset = plane.offset - center.x * normal.x - center.y * normal.y - center.z * normal.z;
  if (remainder.volume === 0 || surface.offset >= shape.coreRadius + shape.rounding) {
    wet.clear().volume = remainder.volume;
    wet.moment.scale(pose.toWorld(remainder.centroid, center), remainder.volume);
    return;
  }
  surface.normal.unrotate(pose.rotation, normal);
  sumWetRuns(remainder.whole.chords, remainder.whole.runs, whole);
  sumWetRuns(remainder.whole.chords, remainder.runs, own);

  const found = Math.max(whole.volume, (LEAST_FOUND_SHARE * wet.volume) / shape.volume);
  const share = (own.volume + ((found - whole.volume) * remainder.volume) / shape.volume) / found;
  // Spelt out, because V8 boxes the numbers of a call that it declines to inline.
  const ownShare = whole.volume > 0 ? own.volume / whole.volume : 0;
  shift.x = own.moment.x - ownShare * whole.moment.x;
  shift.y = own.moment.y - ownShare * whole.moment.y;
  shift.z = own.moment.z - ownShare * whole.moment.z;
  const { x, y, z } = shift.rotate(pose.rotation, shift);
  wet.moment.x = share * wet.moment.x + (x * wet.volume) / found;
  wet.moment.y = share * wet.moment.y + (y * wet.volume) / found;
  wet.moment.z = share * wet.moment.z + (z * wet.volume) / found;
  wet.volume *= share;
  // The waterplane only steadies and damps, so its size matters and its form hardly does.
  wet.scaleWaterplane(whole.section > 0 ? own.section / whole.section : share);
}
