/** Integrals over the union of some solids, by brute force: points spread through each, counted in the first that holds them. */

import { Vec3 } from '../../src/math/vec3';
import { poseAt } from './geometry-oracle';
import { vec } from './shape-samples';

/** Strides that spread points evenly through a cube, from the powers of the root of x⁴ = x + 1. */
const STRIDES = [0.8191725134, 0.6710436067, 0.5497004779];

/** Calls `visit(point, volume)`. Each solid has a `shape`, a `depth` function, a `position` and a `rotation`. */
function sampleUnion(solids, count, visit) {
  const poses = solids.map(({ position, rotation }) => {
    const pose = poseAt(vec(position));
    pose.rotation.set(...(rotation as [number, number, number, number]));
    return pose;
  });
  const [point, local] = [new Vec3(), new Vec3()];
  for (const [index, { shape, depth }] of solids.entries()) {
    const { min, max } = shape.bounds;
    const size = new Vec3().sub(max, min);
    for (let i = 0.5; i < count; i++) {
      local.set((i * STRIDES[0]) % 1, (i * STRIDES[1]) % 1, (i * STRIDES[2]) % 1);
      if (depth(local.multiply(local, size).add(local, min)) > 0) continue;
      poses[index].toWorld(local, point);
      let other = 0;
      while (other < index && solids[other].depth(poses[other].toLocal(point, local)) > 0) other++;
      if (other === index) visit(point, (size.x * size.y * size.z) / count);
    }
  }
}

/** The volume, the centroid, and the nine numbers of the inertia at a density of 1, of the part that `isCounted`. */
export function measureUnion(solids, count = 8000, isCounted = (_: Vec3) => true) {
  let volume = 0;
  const first = [0, 0, 0];
  const second = new Array(9).fill(0);
  sampleUnion(solids, count, (point, share) => {
    if (!isCounted(point)) return;
    const p = [point.x, point.y, point.z];
    volume += share;
    for (let i = 0; i < 3; i++) first[i] += share * p[i];
    for (let i = 0; i < 9; i++) second[i] += share * p[i % 3] * p[Math.floor(i / 3)];
  });
  const center = first.map((part) => part / volume);
  const spread = second.map((sum, i) => sum - volume * center[i % 3] * center[Math.floor(i / 3)]);
  const trace = spread[0] + spread[4] + spread[8];
  return { volume, center, inertia: spread.map((part, i) => (i % 4 === 0 ? trace : 0) - part) };
}
