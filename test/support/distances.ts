/**
 * Signed distances for tests that need thousands of them, and surfaces to measure. They come from the engine's convex
 * routine, which its own tests hold to the oracle, and take every triangle of a surface without a tree.
 */

import { Separation } from '../../src/collision/distance/separation';
import { signedDistance } from '../../src/collision/distance/signed-distance';
import { isConvex, isSurface } from '../../src/collision/shapes/shape';
import { Pose } from '../../src/math/pose';
import { heightfield, triangleMesh } from '../../src/world/surfaces';
import { oracleDistance, trianglesOf } from './geometry-oracle';

const separation = new Separation();
const relative = new Pose();
const triangles = new WeakMap();

/** As `oracleDistance`, in microseconds. `shape` is convex. */
export function fastDistance(target, targetPose, shape, pose) {
  if (isSurface(target)) {
    if (!triangles.has(target)) triangles.set(target, trianglesOf(target));
    return Math.min(...triangles.get(target).map((triangle) => fastDistance(triangle, targetPose, shape, pose)));
  }
  if (!isConvex(target)) return oracleDistance(target, targetPose, shape, pose);
  signedDistance(target, shape, relative.relative(targetPose, pose), Infinity, separation);
  return separation.distance;
}

/** A square mesh about the origin that faces up. */
function gridMesh(cells, cellSize, getHeight, doubleSided) {
  const [vertices, indices] = [[], []];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const [corner, next] = [vertices.length / 3, vertices.length / 3 + cells + 1];
      vertices.push((column - cells / 2) * cellSize, getHeight(), (row - cells / 2) * cellSize);
      if (row < cells && column < cells) indices.push(corner, next, corner + 1, corner + 1, next, next + 1);
    }
  }
  return triangleMesh({ vertices, indices, doubleSided });
}

export const flatMesh = (cells, cellSize, doubleSided = false) => gridMesh(cells, cellSize, () => 0, doubleSided);

/** Rough ground, 6 m across and within 0.6 m of level, as a mesh or a heightfield. */
export function randomSurface(random) {
  const getHeight = () => random.between(-0.6, 0.6);
  if (random.next() < 0.5) return gridMesh(5, 1.2, getHeight, false);
  return heightfield({ heights: Array.from({ length: 36 }, getHeight), columns: 6, rows: 6, cellSize: 1.2 });
}
