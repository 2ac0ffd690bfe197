/** A flat piece of a shape's surface, and the four points that stand for it in sums over its area. */

import type { Polytope } from '../../collision/shapes/polytope';
import { Vec3 } from '../../math/vec3';

/** The numbers of a polygon's quadrature rule. Its points are the centre ± each arm, and each has a quarter of the area. */
export enum Rule {
  Area = 0,
  Center = 1,
  Arms = 4,
  Size = 10,
}

/** A convex polygon, in its shape's space. */
export class Panel {
  readonly rule = new Float64Array(Rule.Size);

  constructor(
    /** x, y, z for each corner, counter-clockwise from outside. */
    readonly corners: Float64Array,
    readonly normal: Vec3,
    /** A unit vector in its plane. */
    readonly tangent: Vec3,
    /** The share of a fluid's pressure that it feels. It is less than 1 close behind another collider. */
    readonly exposure: number,
  ) {
    findRule(this, corners, corners.length, this.rule);
  }
}

export function listFaces({ vertices, planes, faceCount, faceStarts, faceVertices }: Polytope): Panel[] {
  return Array.from({ length: faceCount }, (_, face) => {
    const indices = faceVertices.subarray(faceStarts[face], faceStarts[face + 1]);
    const corners = new Float64Array(3 * indices.length).map((_, i) => vertices[3 * indices[(i / 3) | 0] + (i % 3)]);
    const normal = new Vec3().load(planes, 4 * face);
    const tangent = new Vec3().load(corners, 3);
    tangent.sub(tangent, new Vec3().load(corners, 0)).projectOnPlane(tangent, normal).normalize(tangent);
    return new Panel(corners, normal, tangent, 1);
  });
}

const across = new Vec3();

/**
 * For a polygon in the plane of `panel`. The points have the polygon's own centre and second moments, so the rule is exact
 * for a pressure that varies linearly and for its torque. The arms are √2 times the Cholesky factor of the covariance.
 */
export function findRule({ normal, tangent }: Panel, corners: Float64Array, end: number, out: Float64Array): void {
  across.cross(normal, tangent);
  // Integrals of 1, u, v, u², uv and v² over a fan of triangles, with u and v measured from the first corner.
  let area = 0;
  let sumU = 0;
  let sumV = 0;
  let sumUU = 0;
  let sumUV = 0;
  let sumVV = 0;
  let lastU = 0;
  let lastV = 0;
  for (let at = 3; at < end; at += 3) {
    const x = corners[at] - corners[0];
    const y = corners[at + 1] - corners[1];
    const z = corners[at + 2] - corners[2];
    const u = x * tangent.x + y * tangent.y + z * tangent.z;
    const v = x * across.x + y * across.y + z * across.z;
    const part = (lastU * v - lastV * u) / 2;
    area += part;
    sumU += (part * (u + lastU)) / 3;
    sumV += (part * (v + lastV)) / 3;
    sumUU += (part * (u * u + u * lastU + lastU * lastU)) / 6;
    sumVV += (part * (v * v + v * lastV + lastV * lastV)) / 6;
    sumUV += (part * (2 * u * v + u * lastV + lastU * v + 2 * lastU * lastV)) / 12;
    lastU = u;
    lastV = v;
  }
  out[Rule.Area] = Math.max(area, 0);
  if (!(area > 0)) return;
  const u = sumU / area;
  const v = sumV / area;
  const firstU = Math.sqrt(2 * Math.max(sumUU / area - u * u, 0));
  const firstV = firstU > 0 ? (2 * (sumUV / area - u * v)) / firstU : 0;
  const secondV = Math.sqrt(Math.max(2 * (sumVV / area - v * v) - firstV * firstV, 0));
  out[Rule.Center] = corners[0] + u * tangent.x + v * across.x;
  out[Rule.Center + 1] = corners[1] + u * tangent.y + v * across.y;
  out[Rule.Center + 2] = corners[2] + u * tangent.z + v * across.z;
  out[Rule.Arms] = firstU * tangent.x + firstV * across.x;
  out[Rule.Arms + 1] = firstU * tangent.y + firstV * across.y;
  out[Rule.Arms + 2] = firstU * tangent.z + firstV * across.z;
  out[Rule.Arms + 3] = secondV * across.x;
  out[Rule.Arms + 4] = secondV * across.y;
  out[Rule.Arms + 5] = secondV * across.z;
}
