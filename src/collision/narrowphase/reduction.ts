/**
 * Reduces a patch to a manifold. Four points are kept: the deepest, the one furthest from it, and the two that add the
 * most area. Ties go to the earlier point, so a resting pair keeps the same four.
 *
 * That is right where two flat faces meet. On uneven ground the widest points may all be in the air, and a body would
 * rock between the supports that were left out. There, each point counts by how small a tilt would bring it down.
 */

import type { Pose } from '../../math/pose';
import { MAX_POINTS, type Manifold } from './manifold';
import { type Patch, SEPARATION, STRIDE } from './patch';
import { DEPTH_TIE, SPREAD_BIAS } from './tolerances';

/**
 * Metres. In an uneven patch, a point counts for half if it is this far from touching, or from the nearest where none
 * touches. It is less than the sag of a resting contact, so a point that bears weight outranks one in the air.
 */
const HALF_WEIGHT_HEIGHT = 5e-5;

/** Metres. The tie of depths in an uneven patch, where the deepest point may bear the weight from inside all the others. */
const UNEVEN_DEPTH_TIE = 1e-5;

const kept = new Int32Array(MAX_POINTS);
let weights = new Float64Array(16);

/** Writes the best four points to `out`, given the world pose of the space that the patch is in. */
export function writeManifold(patch: Patch, space: Pose, out: Manifold): void {
  const { points, features } = patch;
  const isReduced = patch.count > MAX_POINTS;
  const count = isReduced ? reduce(patch) : patch.count;
  const { position, rotation } = space;
  const { x: qx, y: qy, z: qz, w: qw } = rotation;
  for (let i = 0; i < count; i++) {
    const index = isReduced ? kept[i] : i;
    const x = points[STRIDE * index];
    const y = points[STRIDE * index + 1];
    const z = points[STRIDE * index + 2];
    const tx = 2 * (qy * z - qz * y);
    const ty = 2 * (qz * x - qx * z);
    const tz = 2 * (qx * y - qy * x);
    out.points[3 * i] = position.x + (x + qw * tx + (qy * tz - qz * ty));
    out.points[3 * i + 1] = position.y + (y + qw * ty + (qz * tx - qx * tz));
    out.points[3 * i + 2] = position.z + (z + qw * tz + (qx * ty - qy * tx));
    out.separations[i] = points[STRIDE * index + SEPARATION];
    out.features[i] = features[index];
  }
  out.normal.rotate(rotation, patch.normal);
  out.pointCount = count;
  out.isOnFaceOfA = patch.isOnFaceOfA;
}

/** Fills `kept`, and returns how many it holds: fewer than four if the rest would add nothing. */
function reduce(patch: Patch): number {
  const { points, count } = patch;
  if (count > weights.length) weights = new Float64Array(2 * count);
  for (let i = 0; i < count; i++) weights[i] = 1;
  const keptCount = choosePoints(patch, findFirst(patch, false), false);
  if (keptCount > 2 && (!patch.isUneven || isPlanar(patch))) return keepBearingEdge(patch, keptCount);
  if (!patch.isUneven) return keptCount;
  const level = Math.max(0, points[patch.findDeepest()]);
  for (let i = 0; i < count; i++) {
    weights[i] = HALF_WEIGHT_HEIGHT / (HALF_WEIGHT_HEIGHT + Math.max(0, points[STRIDE * i + SEPARATION] - level));
  }
  return choosePoints(patch, findFirst(patch, true), true);
}

/**
 * A slanted face may stand or rock on a short edge, whose second end adds little area. That end is the point which the least
 * tilt about the first would bring down. It joins the kept ones, or takes the place of the last if that is in the air.
 * Returns the new count.
 */
function keepBearingEdge(patch: Patch, keptCount: number): number {
  const { points, count } = patch;
  const first = STRIDE * kept[0];
  const touching = Math.max(0, points[first + SEPARATION]) + DEPTH_TIE;
  if (keptCount === MAX_POINTS && points[STRIDE * kept[MAX_POINTS - 1] + SEPARATION] <= touching) return keptCount;
  let end = -1;
  let most = 1;
  // The kept points go first, and so win ties.
  for (let i = -keptCount; i < count; i++) {
    const at = STRIDE * (i < 0 ? kept[keptCount + i] : i);
    const height = DEPTH_TIE + Math.max(0, points[at + SEPARATION] - touching);
    const dx = points[at] - points[first];
    const dy = points[at + 1] - points[first + 1];
    const dz = points[at + 2] - points[first + 2];
    const squared = (dx * dx + dy * dy + dz * dz) / (height * height);
    if (squared <= most) continue;
    most = squared * SPREAD_BIAS;
    end = i;
  }
  if (end < 0) return keptCount;
  const place = Math.min(keptCount, MAX_POINTS - 1);
  kept[place] = end;
  return place + 1;
}

/** Whether the separation changes evenly across the patch, as it does between the first three points kept. */
function isPlanar(patch: Patch): boolean {
  const { points, count } = patch;
  const { x: nx, y: ny, z: nz } = patch.normal;
  const origin = STRIDE * kept[0];
  const x = points[origin];
  const y = points[origin + 1];
  const z = points[origin + 2];
  const depth = points[origin + SEPARATION];
  // Legend: e and f lead to the other two points, and g is the gradient of the separation.
  const ex = points[STRIDE * kept[1]] - x;
  const ey = points[STRIDE * kept[1] + 1] - y;
  const ez = points[STRIDE * kept[1] + 2] - z;
  const fx = points[STRIDE * kept[2]] - x;
  const fy = points[STRIDE * kept[2] + 1] - y;
  const fz = points[STRIDE * kept[2] + 2] - z;
  const inverse = 1 / (nx * (ey * fz - ez * fy) + ny * (ez * fx - ex * fz) + nz * (ex * fy - ey * fx));
  const riseE = (points[STRIDE * kept[1] + SEPARATION] - depth) * inverse;
  const riseF = (points[STRIDE * kept[2] + SEPARATION] - depth) * inverse;
  const levelX = fx * riseE - ex * riseF;
  const levelY = fy * riseE - ey * riseF;
  const levelZ = fz * riseE - ez * riseF;
  const gx = levelY * nz - levelZ * ny;
  const gy = levelZ * nx - levelX * nz;
  const gz = levelX * ny - levelY * nx;
  for (let at = 0; at < STRIDE * count; at += STRIDE) {
    const expected = depth + (points[at] - x) * gx + (points[at + 1] - y) * gy + (points[at + 2] - z) * gz;
    if (Math.abs(points[at + SEPARATION] - expected) > DEPTH_TIE) return false;
  }
  return true;
}

function choosePoints(patch: Patch, first: number, isWeighted: boolean): number {
  const { points, count, normal } = patch;
  const x = points[STRIDE * first];
  const y = points[STRIDE * first + 1];
  const z = points[STRIDE * first + 2];
  kept[0] = first;

  let second = -1;
  let span = DEPTH_TIE * DEPTH_TIE;
  for (let i = 0; i < count; i++) {
    const dx = points[STRIDE * i] - x;
    const dy = points[STRIDE * i + 1] - y;
    const dz = points[STRIDE * i + 2] - z;
    const squared = (dx * dx + dy * dy + dz * dz) * weights[i] * weights[i];
    if (squared <= span) continue;
    span = squared * SPREAD_BIAS;
    second = i;
  }
  if (second < 0) return 1;
  kept[1] = second;

  // Twice the signed area that a point makes with the first two is its offset along normal × (second − first).
  const ex = points[STRIDE * second] - x;
  const ey = points[STRIDE * second + 1] - y;
  const ez = points[STRIDE * second + 2] - z;
  const sx = normal.y * ez - normal.z * ey;
  const sy = normal.z * ex - normal.x * ez;
  const sz = normal.x * ey - normal.y * ex;
  let left = -1;
  let right = -1;
  let most = DEPTH_TIE * Math.sqrt(span);
  let least = -most;
  for (let i = 0; i < count; i++) {
    const area =
      weights[i] *
      ((points[STRIDE * i] - x) * sx + (points[STRIDE * i + 1] - y) * sy + (points[STRIDE * i + 2] - z) * sz);
    if (area > most) {
      most = area * SPREAD_BIAS;
      left = i;
    } else if (area < least) {
      least = area * SPREAD_BIAS;
      right = i;
    }
  }
  if (left < 0 && right < 0) return 2;
  // Two points on one side may bear weight while all on the other are in the air.
  const isLeft = left >= 0 && (!isWeighted || right < 0 || most >= -least);
  kept[2] = isLeft ? left : right;
  kept[3] = isWeighted || left < 0 || right < 0 ? findFourth(patch, isLeft) : right;
  return kept[3] < 0 ? 3 : 4;
}

/** Of the deepest points, the one furthest from the middle of the patch: a corner, not a point along a side. */
function findFirst(patch: Patch, isWeighted: boolean): number {
  const { points, count } = patch;
  let x = 0;
  let y = 0;
  let z = 0;
  for (let at = 0; at < STRIDE * count; at += STRIDE) {
    x += points[at];
    y += points[at + 1];
    z += points[at + 2];
  }
  const deepEnough = points[patch.findDeepest()] + (isWeighted ? UNEVEN_DEPTH_TIE : DEPTH_TIE);
  let first = 0;
  let most = -1;
  for (let i = 0; i < count; i++) {
    if (points[STRIDE * i + SEPARATION] > deepEnough) continue;
    const dx = count * points[STRIDE * i] - x;
    const dy = count * points[STRIDE * i + 1] - y;
    const dz = count * points[STRIDE * i + 2] - z;
    const squared = dx * dx + dy * dy + dz * dz;
    if (squared <= most) continue;
    most = squared * SPREAD_BIAS;
    first = i;
  }
  return first;
}

/** The point that adds most area beyond the triangle of the first three, or -1. */
function findFourth(patch: Patch, isCounterClockwise: boolean): number {
  const { points, count, normal } = patch;
  const sign = isCounterClockwise ? 1 : -1;
  let fourth = -1;
  let most = DEPTH_TIE * DEPTH_TIE;
  for (let side = 0; side < 3; side++) {
    const tail = STRIDE * kept[side];
    const head = STRIDE * kept[(side + 1) % 3];
    const ex = sign * (points[head] - points[tail]);
    const ey = sign * (points[head + 1] - points[tail + 1]);
    const ez = sign * (points[head + 2] - points[tail + 2]);
    for (let i = 0; i < count; i++) {
      const area =
        (points[STRIDE * i] - points[tail]) * (ey * normal.z - ez * normal.y) +
        (points[STRIDE * i + 1] - points[tail + 1]) * (ez * normal.x - ex * normal.z) +
        (points[STRIDE * i + 2] - points[tail + 2]) * (ex * normal.y - ey * normal.x);
      if (area * weights[i] <= most) continue;
      most = area * weights[i] * SPREAD_BIAS;
      fourth = i;
    }
  }
  return fourth;
}
