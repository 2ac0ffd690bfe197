/** The wireframe of a solid: the true edges of what is flat, and a few rings and rules on what is round. */

import type { Polytope } from '../collision/shapes/polytope';
import type { Profile, ProfileEnd } from '../collision/shapes/profile';
import { isConvex, type Shape } from '../collision/shapes/shape';
import { atan2, cos, sin } from '../math/trigonometry';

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
  if (!isConvex(shape)) return traceGrid();
  return shape.profile ? traceProfile(shape.profile) : traceEdges(shape.polytope as Polytope);
}

/** `count` lines of a circle, from the angle `from` on by `span`. Its point at each angle is `place(cosine, sine)`. */
function arc(count: number, from: number, span: number, place: (cosine: number, sine: number) => number[]): number[] {
  const at = (i: number) => place(cos(from + (span * i) / count), sin(from + (span * i) / count));
  return Array.from({ length: count }, (_, i) => [...at(i), ...at(i + 1)]).flat();
}

const ring = ({ rimRadius: radius, rimY: y }: ProfileEnd) =>
  radius > 0 ? arc(CIRCLE_LINES, 0, 2 * Math.PI, (cosine, sine) => [radius * cosine, y, radius * sine]) : [];

function traceProfile({ bottom, top, isRounded, outward, upward }: Profile): number[] {
  const lines = ring(top);
  const hasSide = top.y > bottom.y;
  if (hasSide) lines.push(...ring(bottom));
  const rim = atan2(upward, outward);
  for (const [x, z] of QUARTERS) {
    const onRim = ({ rimRadius, rimY }: ProfileEnd) => [x * rimRadius, rimY, z * rimRadius];
    const toPole = ({ radius, y }: ProfileEnd, pole: number) =>
      arc(CIRCLE_LINES / 4, rim, pole - rim, (cosine, sine) => [
        x * radius * cosine,
        y + radius * sine,
        z * radius * cosine,
      ]);
    if (hasSide) lines.push(...onRim(bottom), ...onRim(top));
    if (isRounded) lines.push(...toPole(bottom, -Math.PI / 2), ...toPole(top, Math.PI / 2));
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
