/** The wireframe of a mesh or a heightfield: every edge, or a thinned picture of the whole where those are too many. */

import type { HeightfieldShape } from '../collision/shapes/heightfield';
import { ShapeKind } from '../collision/shapes/shape';
import type { TriangleSurface } from '../collision/shapes/surface/triangle-surface';
import type { MeshShape } from '../collision/shapes/triangle-mesh';
import { findSurface } from '../collision/shapes/triangulate';
import { Vec3 } from '../math/vec3';
import { addEdge } from './outline';

/** 2³² over the golden ratio. Its multiples are spread evenly, and in no step with the rows of a grid. */
const GOLDEN = 0x9e3779b1;

/** The last outline of each surface. */
const outlines = new WeakMap<TriangleSurface, { stride: number; lines: Float64Array }>();

const cellsAlong = (samples: number, stride: number) => Math.ceil((samples - 1) / stride);

/** How many triangles the outline shows if it takes one in `stride`: of a mesh's triangles, or of a grid's rows and columns. */
function countShown(surface: TriangleSurface, stride: number): number {
  if (surface.kind === ShapeKind.Mesh) return Math.ceil(surface.triangleCount / stride);
  const { columns, rows } = surface as HeightfieldShape;
  return 2 * cellsAlong(columns, stride) * cellsAlong(rows, stride);
}

/** Six numbers for each line, in the shape's own space. It shows at most `most` triangles, though never fewer than two. */
export function getSurfaceOutline(surface: TriangleSurface, most: number): Float64Array {
  // A power of two, so that the outline is seldom traced again as `most` varies.
  let stride = 1;
  while (countShown(surface, stride) > Math.max(most, 2)) stride *= 2;
  let outline = outlines.get(surface);
  if (outline?.stride !== stride) {
    const isMesh = surface.kind === ShapeKind.Mesh;
    const lines = isMesh ? traceMesh(surface as MeshShape, stride) : traceGrid(surface as HeightfieldShape, stride);
    outline = { stride, lines };
    outlines.set(surface, outline);
  }
  return outline.lines;
}

/** An edge that triangles share is traced once. */
function traceMesh(mesh: MeshShape, stride: number): Float64Array {
  const { vertices, indices } = stride === 1 ? findSurface(mesh) : mesh;
  const count = indices.length / 3;
  const lines: number[] = [];
  const traced = new Set<number>();
  for (let run = 0; run * stride < count; run++) {
    const scatter = (Math.imul(run, GOLDEN) >>> 0) / 0x100000000;
    const first = 3 * (run * stride + Math.floor(scatter * Math.min(stride, count - run * stride)));
    for (let corner = 0; corner < 3; corner++) {
      const tail = indices[first + corner];
      const head = indices[first + ((corner + 1) % 3)];
      const key = Math.min(tail, head) * vertices.length + Math.max(tail, head);
      if (traced.has(key)) continue;
      traced.add(key);
      addEdge(lines, vertices, tail, head);
    }
  }
  return Float64Array.from(lines);
}

/** The grid through every `stride`th row and column, and the last of each. An edge is traced if a triangle beside it is no hole. */
function traceGrid(field: HeightfieldShape, stride: number): Float64Array {
  const { heights, columns, rows } = field;
  const [width, depth] = [cellsAlong(columns, stride), cellsAlong(rows, stride)];
  const columnAt = (x: number) => Math.min(x * stride, columns - 1);
  const rowAt = (z: number) => Math.min(z * stride, rows - 1);
  const has = (x: number, z: number) =>
    x >= 0 && x <= width && z >= 0 && z <= depth && !Number.isNaN(heights[rowAt(z) * columns + columnAt(x)]);

  const lines = new Float64Array(6 * (3 * width * depth + width + depth));
  const point = new Vec3();
  let length = 0;
  const add = (x: number, z: number, endX: number, endZ: number) => {
    if (!has(x, z) || !has(endX, endZ)) return;
    field.getSample(columnAt(x), rowAt(z), point).store(lines, length);
    field.getSample(columnAt(endX), rowAt(endZ), point).store(lines, length + 3);
    length += 6;
  };
  for (let z = 0; z <= depth; z++) {
    for (let x = 0; x <= width; x++) {
      if (has(x, z + 1) || has(x + 1, z - 1)) add(x, z, x + 1, z);
      if (has(x + 1, z) || has(x - 1, z + 1)) add(x, z, x, z + 1);
      if (has(x, z) || has(x + 1, z + 1)) add(x + 1, z, x, z + 1);
    }
  }
  return lines.subarray(0, length);
}
