/** The wireframe of a solid: the true edges of what is flat, and a few rings and rules on what is round. */

import type { CapsuleShape } from '../collision/shapes/capsule';
import type { CylinderShape } from '../collision/shapes/cylinder';
import type { Polytope } from '../collision/shapes/polytope';
import { type ConvexShape, type Shape, ShapeKind } from '../collision/shapes/shape';
import { cos, sin } from '../math/trigonometry';

/** Lines in a whole circle. A multiple of four, so that rings meet rules at their corners. */
const CIRCLE_LINES = 24;
/** A plane is shown as a grid of this many cells from the middle to each side, each this many metres wide. */
const PLANE_CELLS = 10;
const PLANE_CELL_SIZE = 2;

/** The four level directions along X and Z. */
const QUARTERS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

const outlines = new WeakMap<Shape, Float64Array>();

/** Six numbers for each line, in the shape's own space. Shapes never change, so each is traced once. */
export function getOutline(shape: Shape): Float64Array {
  let outline = outlines.get(shape);
  if (!outline) {
    outline = Float64Array.from(trace(shape));
    outlines.set(shape, outline);
  }
  return outline;
}

function trace(shape: Shape): number[] {
  switch (shape.kind) {
    case ShapeKind.Sphere:
      return traceRounded((shape as ConvexShape).rounding, 0);
    case ShapeKind.Capsule:
      return traceRounded((shape as CapsuleShape).radius, (shape as CapsuleShape).halfSegment);
    case ShapeKind.Cylinder:
    case ShapeKind.Cone: {
      const { radius, halfHeight } = shape as CylinderShape;
      const topRadius = shape.kind === ShapeKind.Cone ? 0 : radius;
      const top = topRadius > 0 ? ring(radius, halfHeight) : [];
      return [...ring(radius, -halfHeight), ...top, ...rules(radius, topRadius, halfHeight)];
    }
    case ShapeKind.Plane:
      return traceGrid();
    default:
      return traceEdges((shape as ConvexShape).polytope as Polytope);
  }
}

/** The first `count` lines of a circle, whose point at each angle is `place(cosine, sine)`. */
function arc(count: number, place: (cosine: number, sine: number) => number[]): number[] {
  const at = (i: number) => place(cos((2 * Math.PI * i) / CIRCLE_LINES), sin((2 * Math.PI * i) / CIRCLE_LINES));
  return Array.from({ length: count }, (_, i) => [...at(i), ...at(i + 1)]).flat();
}

const ring = (radius: number, y: number) => arc(CIRCLE_LINES, (cosine, sine) => [radius * cosine, y, radius * sine]);

const rules = (bottomRadius: number, topRadius: number, halfHeight: number) =>
  QUARTERS.flatMap(([x, z]) => [
    ...[x * bottomRadius, -halfHeight, z * bottomRadius],
    ...[x * topRadius, halfHeight, z * topRadius],
  ]);

function traceRounded(radius: number, halfSegment: number): number[] {
  const lines = ring(radius, halfSegment);
  if (halfSegment > 0) lines.push(...ring(radius, -halfSegment), ...rules(radius, radius, halfSegment));
  for (const [x, z] of QUARTERS) {
    for (const side of [-1, 1]) {
      const toPole = (cosine: number, sine: number) => [
        x * radius * cosine,
        side * (halfSegment + radius * sine),
        z * radius * cosine,
      ];
      lines.push(...arc(CIRCLE_LINES / 4, toPole));
    }
  }
  return lines;
}

export function addEdge(lines: number[], vertices: ArrayLike<number>, tail: number, head: number): void {
  lines.push(vertices[3 * tail], vertices[3 * tail + 1], vertices[3 * tail + 2]);
  lines.push(vertices[3 * head], vertices[3 * head + 1], vertices[3 * head + 2]);
}

function traceEdges({ vertices, edges, edgeCount }: Polytope): number[] {
  const lines: number[] = [];
  for (let edge = 0; edge < edgeCount; edge++) addEdge(lines, vertices, edges[4 * edge], edges[4 * edge + 1]);
  return lines;
}

function traceGrid(): number[] {
  const reach = PLANE_CELLS * PLANE_CELL_SIZE;
  const lines: number[] = [];
  for (let at = -reach; at <= reach; at += PLANE_CELL_SIZE) {
    lines.push(at, 0, -reach, at, 0, reach, -reach, 0, at, reach, 0, at);
  }
  return lines;
}
