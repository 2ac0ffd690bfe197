/** Which face of a hull is turned toward a direction. */

import { Vec3 } from '../../../math/vec3';
import type { Polytope } from '../polytope';

/** A face or an edge that is within about 0.6° of square to a direction is level. */
const LEVEL_SINE = 0.01;
const LEVEL_COSINE = 1 - (LEVEL_SINE * LEVEL_SINE) / 2;

const corner = new Vec3();
const top = new Vec3();

/** As `findFaceAround`. But a hull that lies on an edge needs both its ends, and the best face may have only one. */
export function findRestingFace(polytope: Polytope, vertex: number, direction: Vec3): number {
  const { vertices, planes, vertexFaces, faceStarts, faceVertices } = polytope;
  let best = findFaceAround(polytope, vertex, direction);
  if (corner.load(planes, 4 * best).dot(direction) > LEVEL_COSINE) return best;
  let most = 0;
  top.load(vertices, 3 * vertex);
  for (let i = vertexFaces[vertex]; i < vertexFaces[vertex + 1]; i++) {
    const face = vertexFaces[i];
    const facing = corner.load(planes, 4 * face).dot(direction);
    for (let k = faceStarts[face]; k < faceStarts[face + 1] && facing > most; k++) {
      const drop = corner
        .load(vertices, 3 * faceVertices[k])
        .sub(top, corner)
        .dot(direction);
      if (!(drop * drop < LEVEL_SINE * LEVEL_SINE * corner.lengthSquared())) continue;
      most = facing;
      best = face;
    }
  }
  return best;
}

/** Of the faces around a vertex, the one that is turned most toward `direction`. */
export function findFaceAround({ planes, vertexFaces }: Polytope, vertex: number, direction: Vec3): number {
  const { x, y, z } = direction;
  let best = 0;
  let most = -Infinity;
  for (let i = vertexFaces[vertex]; i < vertexFaces[vertex + 1]; i++) {
    const face = vertexFaces[i];
    const facing = planes[4 * face] * x + planes[4 * face + 1] * y + planes[4 * face + 2] * z;
    if (facing <= most) continue;
    most = facing;
    best = face;
  }
  return best;
}
