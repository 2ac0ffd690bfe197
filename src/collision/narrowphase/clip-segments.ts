import { Vec3 } from '../../math/vec3';
import type { Face } from './face';
import { type Patch, SEPARATION, STRIDE } from './patch';
import { ALONGSIDE, CLIP_SLACK } from './tolerances';

const startA = new Vec3();
const startB = new Vec3();
const alongA = new Vec3();
const alongB = new Vec3();
const onB = new Vec3();
const offset = new Vec3();

/** Two segments that lie along each other touch at both ends of the stretch that they share. */
export function clipSegments(own: Face, other: Face, isOwnA: boolean, patch: Patch): void {
  const a = isOwnA ? own : other;
  const b = isOwnA ? other : own;
  const { normal } = patch;
  const squaredA = alongA.load(a.corners, 3).sub(alongA, startA.load(a.corners, 0)).lengthSquared();
  const squaredB = alongB.load(b.corners, 3).sub(alongB, startB.load(b.corners, 0)).lengthSquared();
  if (offset.cross(alongA, alongB).lengthSquared() > ALONGSIDE * squaredA * squaredB) return;
  const rise = alongA.dot(normal);
  if (rise * rise > ALONGSIDE * squaredA) return;

  // B's point at t, from 0 to 1, lies over A's point at first + t · rate.
  const flatSquared = squaredA - rise * rise;
  const first = (offset.sub(startB, startA).dot(alongA) - offset.dot(normal) * rise) / flatSquared;
  const rate = (alongB.dot(alongA) - alongB.dot(normal) * rise) / flatSquared;
  const low = Math.max(0, Math.min(-first / rate, (1 - first) / rate));
  const high = Math.min(1, Math.max(-first / rate, (1 - first) / rate));
  if (!((high - low) * Math.sqrt(squaredB) > CLIP_SLACK)) return;
  for (let end = 0; end < 2; end++) {
    const t = end === 0 ? low : high;
    onB.addScaled(startB, alongB, t);
    offset.sub(onB, startA).addScaled(offset, alongA, -(first + t * rate));
    // The whole offset counts, not only its part along the normal: where the segments splay, round sides fall away.
    const height = offset.dot(normal);
    const rounding = a.rounding + b.rounding;
    const separation = (rounding > 0 && height > 0 ? offset.length() : height) - rounding;
    if (separation > patch.margin) continue;
    onB.addScaled(onB, normal, -b.rounding).store(patch.points, STRIDE * patch.count);
    patch.points[STRIDE * patch.count + SEPARATION] = separation;
    patch.features[patch.count++] = end + 1;
  }
}
