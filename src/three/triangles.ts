/** Reads the triangles of parts out of three.js's geometries. */

import { BackSide, type Matrix4, Vector3 } from 'three';
import type { Part } from './parts';

export interface Triangles {
  vertices: number[];
  indices: number[];
}

/**
 * The parts' triangles as posed by their bones and morphs, with the side that is drawn as the front. `transformOf` takes
 * a part from its own space to the one that is wanted.
 */
export function readTriangles(parts: Part[], transformOf: (part: Part) => Matrix4): Triangles {
  const triangles: Triangles = { vertices: [], indices: [] };
  for (const part of parts) appendPart(part, transformOf(part), parts.length === 1, triangles);
  return triangles;
}

/** With `keepsNumbers`, a triangle of no area stands for each that is not drawn, so the rest are numbered as in three.js. */
function appendPart(part: Part, transform: Matrix4, keepsNumbers: boolean, { vertices, indices }: Triangles): void {
  const { posed, runs } = part;
  const { index } = posed.geometry;
  const isMirrored = transform.determinant() < 0;
  // Only the vertices in use are copied: a geometry may hold those of other parts too.
  const copies = new Map<number, number>();
  const point = new Vector3();
  for (const { start, count, side } of runs) {
    while (keepsNumbers && indices.length + 3 <= start - part.start) indices.push(0, 0, 0);
    const order = isMirrored !== (side === BackSide) ? [0, 2, 1] : [0, 1, 2];
    for (let first = start; first < start + count; first += 3) {
      for (const corner of order) {
        const vertex = index ? index.getX(first + corner) : first + corner;
        let copy = copies.get(vertex);
        if (copy === undefined) {
          copy = vertices.length / 3;
          copies.set(vertex, copy);
          posed.getVertexPosition(vertex, point).applyMatrix4(transform);
          vertices.push(point.x, point.y, point.z);
        }
        indices.push(copy);
      }
    }
  }
}
