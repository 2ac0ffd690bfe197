/**
 * Whether a point is inside a mesh's closed shells, by the nonzero winding rule.
 *
 * A ray from the point counts 1 for each triangle that it crosses from behind, and −1 for each from the front. So a shell
 * that is inside out has an inside too, shells that overlap make their union, and one that faces inward within another is
 * a hollow. A ray can slip through a crack or strike an edge, so up to three vote.
 */

import { Bounds } from '../../../math/bounds';
import { Vec3 } from '../../../math/vec3';
import type { TriangleSurface } from '../surface/triangle-surface';
import { Triangle } from '../triangle';

/** Unit vectors that no modeller's grid or diagonal runs along. */
const DIRECTIONS = [
  new Vec3(0.8412, 0.4173, 0.3439),
  new Vec3(-0.3671, 0.8093, -0.4586),
  new Vec3(-0.2897, -0.5129, 0.8081),
];

const start = new Bounds();
const triangle = new Triangle();
const normal = new Vec3();

/** `signs` is what `findShells` gave. */
export function isWoundAround(surface: TriangleSurface, signs: Int8Array, point: Vec3): boolean {
  const isInside = countCrossings(surface, signs, point, DIRECTIONS[0]) !== 0;
  if (isInside === (countCrossings(surface, signs, point, DIRECTIONS[1]) !== 0)) return isInside;
  return countCrossings(surface, signs, point, DIRECTIONS[2]) !== 0;
}

function countCrossings(surface: TriangleSurface, signs: Int8Array, point: Vec3, direction: Vec3): number {
  const walk = surface.borrowWalk();
  walk.reach = Infinity;
  walk.start(start.clear().includePoint(point), direction);
  let count = 0;
  while (walk.advance()) {
    for (let i = walk.first; i < walk.end; i++) {
      const index = walk.triangles[i];
      if (signs[index] === 0) continue;
      const { a, b, c } = surface.getCorners(index, triangle);
      a.sub(a, point);
      b.sub(b, point);
      c.sub(c, point);
      // The ray crosses the triangle if it lies within the cone from the point through the three corners.
      const side = Math.sign(normal.cross(a, b).dot(c));
      const isCrossed =
        side * normal.dot(direction) > 0 &&
        side * normal.cross(b, c).dot(direction) > 0 &&
        side * normal.cross(c, a).dot(direction) > 0;
      if (isCrossed) count += side * signs[index];
    }
  }
  surface.returnWalk(walk);
  return count;
}
