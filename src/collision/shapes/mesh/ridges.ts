/**
 * Finds which edges of a mesh's triangle can be felt.
 *
 * Most edges are settled by the triangles that share both their vertices. One that still looks like a ridge may yet lie
 * along other triangles: at a T-junction, beside a dropped sliver, or where one part of a level was pushed against
 * another. So it is cut against every triangle near it, and is hidden if those that hide it cover its whole length.
 */

import { Bounds } from '../../../math/bounds';
import { IntList } from '../../../math/int-list';
import { Vec3 } from '../../../math/vec3';
import { EdgeFlag, EdgeFrame } from '../surface/edge-frame';
import type { TriangleSurface } from '../surface/triangle-surface';
import { Triangle, updateNormal } from '../triangle';
import type { MeshData } from './clean';

type Mesh = MeshData & TriangleSurface;

/** In tolerances. A triangle that runs along an edge for less than this only touches it at a point. */
const MIN_SEAM_LENGTH = 4;

/** Places along an edge are counted in this many parts of its length. */
const EDGE_PARTS = 0x20000000;

const bounds = new Bounds();
const nearby = IntList.scratch();
const frame = new EdgeFrame();
const otherFrame = new EdgeFrame();
const other = new Triangle();
const point = new Vec3();
/** Start, end and hidden sides for each stretch of the edge that lies on another triangle. */
const stretches = IntList.scratch();
/** What is left of the edge as it is cut, in fractions of its length. */
const span = { start: 0.5, end: 0.5 };

/** Returns `EdgeFlag` bits. */
export function findMeshEdgeFlags(mesh: Mesh, index: number, triangle: Triangle): number {
  bounds.clear().includePoint(triangle.a).includePoint(triangle.b).includePoint(triangle.c);
  mesh.findTriangles(bounds.inflate(mesh.tolerance), nearby.clear());
  // Only queries meet the back of a one-sided mesh, and a ridge too many does them no harm.
  const solidSides = mesh.doubleSided ? EdgeFlag.BothSides : EdgeFlag.Front;
  let flags = 0;
  for (let edge = 0; edge < 3; edge++) {
    frame.set(triangle, edge);
    let hidden = sidesHiddenByTwins(mesh, index, edge);
    const isOpen = hidden === 0;
    if ((hidden & solidSides) !== solidSides) {
      findStretches(mesh, index, isOpen ? EdgeFlag.BothSides : solidSides & ~hidden);
      if (isOpen && hasLongStretch(mesh)) flags |= EdgeFlag.Seam;
      if (isCovered(EdgeFlag.Front)) hidden |= EdgeFlag.Front;
      if (isCovered(EdgeFlag.Back)) hidden |= EdgeFlag.Back;
    }
    flags |= (EdgeFlag.BothSides & ~hidden) << edge;
  }
  return flags;
}

/** The sides hidden by the triangles that share both vertices of the edge. */
function sidesHiddenByTwins({ vertices, indices, doubleSided }: Mesh, index: number, edge: number): number {
  const tail = indices[3 * index + edge];
  const head = indices[3 * index + ((edge + 1) % 3)];
  let hidden = 0;
  for (let i = 0; i < nearby.count; i++) {
    const first = 3 * nearby.items[i];
    const a = indices[first];
    const b = indices[first + 1];
    const c = indices[first + 2];
    const runsBack = (a === head && b === tail) || (b === head && c === tail) || (c === head && a === tail);
    const runsAlong = (a === tail && b === head) || (b === tail && c === head) || (c === tail && a === head);
    if (!(runsBack || (runsAlong && doubleSided && first !== 3 * index))) continue;
    hidden |= frame.sidesHiddenBy(point.load(vertices, 3 * (a + b + c - tail - head)));
  }
  return hidden;
}

/** Lists the stretches that hide any of `sides`. */
function findStretches(mesh: Mesh, index: number, sides: number): void {
  stretches.clear();
  for (let i = 0; i < nearby.count; i++) {
    if (nearby.items[i] === index || !frame.isParallelTo(mesh.getCorners(nearby.items[i], other))) continue;
    const { a, b, c } = updateNormal(other);
    const hidden = sidesHiddenTowards(a, mesh) | sidesHiddenTowards(b, mesh) | sidesHiddenTowards(c, mesh);
    if ((hidden & sides) === 0 || !cutEdge(other, mesh)) continue;
    stretches.push(Math.floor(span.start * EDGE_PARTS));
    stretches.push(Math.ceil(span.end * EDGE_PARTS));
    stretches.push(hidden);
  }
}

function sidesHiddenTowards(corner: Vec3, { doubleSided, tolerance }: Mesh): number {
  if (frame.isOnLine(corner, tolerance)) return 0;
  return doubleSided || frame.continuesFront(corner, other.normal) ? frame.sidesHiddenBy(corner) : 0;
}

/** Sets `span` to the part of the edge that is within the tolerance of `triangle`, and returns whether there is one. */
function cutEdge(triangle: Triangle, mesh: Mesh): boolean {
  span.start = 0;
  span.end = 1;
  if (!keepBehind(triangle.a, triangle.normal, mesh)) return false;
  if (!keepBehind(triangle.a, point.negate(triangle.normal), mesh)) return false;
  for (let edge = 0; edge < 3; edge++) {
    otherFrame.set(triangle, edge);
    if (!keepBehind(otherFrame.tail, otherFrame.out, mesh)) return false;
  }
  return true;
}

function keepBehind(onPlane: Vec3, { x, y, z }: Vec3, { tolerance }: Mesh): boolean {
  const { tail, head } = frame;
  const limit = x * onPlane.x + y * onPlane.y + z * onPlane.z + tolerance;
  const atTail = x * tail.x + y * tail.y + z * tail.z - limit;
  const atHead = x * head.x + y * head.y + z * head.z - limit;
  if (atTail > 0 && atHead > 0) return false;
  if (atTail > 0) span.start = Math.max(span.start, atTail / (atTail - atHead));
  if (atHead > 0) span.end = Math.min(span.end, atTail / (atTail - atHead));
  return span.start < span.end;
}

function hasLongStretch({ tolerance }: Mesh): boolean {
  const least = EDGE_PARTS * Math.min((MIN_SEAM_LENGTH * tolerance) / frame.tail.distance(frame.head), 1);
  for (let i = 0; i < stretches.count; i += 3) if (stretches.items[i + 1] - stretches.items[i] >= least) return true;
  return false;
}

/** Whether the stretches that hide `side` reach from one end of the edge to the other. */
function isCovered(side: EdgeFlag): boolean {
  const { items, count } = stretches;
  for (let covered = 0, before = -1; covered > before; ) {
    before = covered;
    for (let i = 0; i < count; i += 3) {
      if (items[i + 2] & side && items[i] <= covered) covered = Math.max(covered, items[i + 1]);
    }
    if (covered === EDGE_PARTS) return true;
  }
  return false;
}
