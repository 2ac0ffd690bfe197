/** The triangles of a surface that a convex shape may touch, brought into that shape's space and turned to face it. */

import { Basis } from '../../math/basis';
import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { hasSegmentCore, ShapeKind, type SurfaceShape } from '../shapes/shape';
import { findForemostTriangles } from './foremost-triangles';
import type { Ground } from './ground';
import type { SurfaceMemo } from './manifold';
import { CLIP_SLACK, SEAM_WIDTH, SHALLOW_DEPTH } from './tolerances';
import { TrianglePiece } from './triangle-piece';
import { END, INDEX, TRIANGLE_SIZE, TRIANGLES, TriangleSets } from './triangle-sets';

/** By their place in the ground. */
const items: TrianglePiece[] = [];
const inSurface = new Pose();
const toShape = new Basis();
const fromShape = new Basis();
const bounds = new Bounds();
/** The shape's bounds in its own axes, which are much tighter than those in the surface's. */
const reach = new Bounds();
/** The box around the shape's core. The core of a sphere, a capsule or a box is that box. */
const coreCenter = new Vec3();
const coreHalf = new Vec3();
let isCoreBox = false;
const centroid = new Vec3();
const found = IntList.scratch();
const direction = new Vec3();
const lowest = new Vec3();

/** Adds to the ground those within its margin, and lowers its gap to a bound on the distance of those left out. */
export function gatherTriangles(surface: SurfaceShape, pose: Pose, riderPose: Pose, memo: SurfaceMemo, ground: Ground) {
  ground.rider.getBounds(inSurface.relative(pose, riderPose), bounds).inflate(ground.gap);
  memo.sets ??= new TriangleSets();
  let set = memo.sets.find(memo.pair, surface, bounds);
  if (set < 0) {
    // Of the triangles that are left out, nothing is known but that they are no nearer.
    ground.gap = Math.min(ground.gap, ground.margin);
    ground.clearances?.abandon();
    findForemostTriangles(surface, ground.rider, inSurface, ground.margin + SEAM_WIDTH, found.clear());
    set = memo.sets.hold(memo.pair, surface, found);
  }
  pickOverlapping(memo.sets, set);
  if (found.count === 0) return;
  toShape.setInverse(fromShape.setRotation(inSurface.rotation));
  takeRider(ground);
  cull(surface, memo.sets, ground);
}

function cull(surface: SurfaceShape, sets: TriangleSets, ground: Ground): void {
  const isSharp = ground.rider.rounding === 0;
  const { doubleSided } = surface;
  const { words } = sets;
  for (let i = 0; i < found.count; i++) {
    while (ground.count >= items.length) items.push(new TrianglePiece());
    const item = items[ground.count];
    const at = found.items[i];
    const { a, b, c } = item.triangle;
    bringIn(words, at, a);
    bringIn(words, at + 3, b);
    bringIn(words, at + 6, c);
    if (isSharp && isOutsideReach(a, b, c)) continue;
    const side = measure(item, ground, doubleSided);
    if (side === 0) continue;
    item.index = words[at + INDEX] | 0;
    sets.getRidges(at, surface, item.triangle);
    if (side < 0) reverse(item);
    ground.add(item);
  }
}

/** Returns 1 if the shape is near the triangle's front, -1 if near a back that counts, and else 0. */
function measure(item: TrianglePiece, ground: Ground, doubleSided: boolean): number {
  const { a, b, c, normal } = item.triangle;
  // Legend: e and g are the edges ab and ca, and n is the unit normal.
  const ex = b.x - a.x;
  const ey = b.y - a.y;
  const ez = b.z - a.z;
  const gx = a.x - c.x;
  const gy = a.y - c.y;
  const gz = a.z - c.z;
  let nx = gy * ez - gz * ey;
  let ny = gz * ex - gx * ez;
  let nz = gx * ey - gy * ex;
  const inverse = 1 / Math.sqrt(nx * nx + ny * ny + nz * nz);
  normal.x = nx *= inverse;
  normal.y = ny *= inverse;
  normal.z = nz *= inverse;
  const level = a.x * nx + a.y * ny + a.z * nz;
  const side = centroid.x * nx + centroid.y * ny + centroid.z * nz < level ? -1 : 1;
  direction.x = -side * nx;
  direction.y = -side * ny;
  direction.z = -side * nz;
  if (isCoreBox) {
    lowest.x = direction.x < 0 ? -coreHalf.x : coreHalf.x;
    lowest.y = direction.y < 0 ? -coreHalf.y : coreHalf.y;
    lowest.z = direction.z < 0 ? -coreHalf.z : coreHalf.z;
  } else ground.rider.support(direction, lowest);
  const { rounding } = ground.rider;
  const coreGap = side * (lowest.x * nx + lowest.y * ny + lowest.z * nz - level);
  item.distance = coreGap - rounding;
  if (item.distance > ground.margin || (side < 0 && !doubleSided)) {
    if (item.distance < ground.gap) ground.gap = item.distance;
    if (side > 0 || doubleSided) fenceOff(ground, item, direction.negate(direction));
    return 0;
  }

  // The core is at least its height above the plane, and its box's offset beyond an edge, from the triangle.
  const range = rounding + ground.margin + SEAM_WIDTH;
  const heightSquared = coreGap > 0 ? coreGap * coreGap : 0;
  let isOver = coreGap > -SHALLOW_DEPTH;
  let crossedEdges = 0;
  item.asideSquared = 0;
  for (let edge = 0, tail = a, head = b; edge < 3; edge++, tail = head, head = edge === 1 ? c : a) {
    const x = (head.y - tail.y) * nz - (head.z - tail.z) * ny;
    const y = (head.z - tail.z) * nx - (head.x - tail.x) * nz;
    const z = (head.x - tail.x) * ny - (head.y - tail.y) * nx;
    const limit = tail.x * x + tail.y * y + tail.z * z;
    const spread = coreHalf.x * Math.abs(x) + coreHalf.y * Math.abs(y) + coreHalf.z * Math.abs(z);
    const middle = coreCenter.x * x + coreCenter.y * y + coreCenter.z * z - limit;
    if (middle + spread <= 0) continue;
    crossedEdges |= 1 << edge;
    const beyond = lowest.x * x + lowest.y * y + lowest.z * z - limit;
    const squared = x * x + y * y + z * z;
    // Half of the slack that clipping allows, so that a point that passes is sure to be kept.
    if (4 * beyond * Math.abs(beyond) > CLIP_SLACK * CLIP_SLACK * squared) isOver = false;
    const offset = middle - spread;
    if (offset <= 0) continue;
    const asideSquared = (offset * offset) / squared;
    if (asideSquared > item.asideSquared) item.asideSquared = asideSquared;
    if (heightSquared + asideSquared <= range * range) continue;
    const length = Math.sqrt(heightSquared + asideSquared);
    item.distance = length - rounding;
    if (item.distance < ground.gap) ground.gap = item.distance;
    const up = coreGap > 0 ? (side * coreGap) / length : 0;
    const out = offset / (squared * length);
    direction.x = nx * up + x * out;
    direction.y = ny * up + y * out;
    direction.z = nz * up + z * out;
    fenceOff(ground, item, direction);
    return 0;
  }
  item.isUnderRider = isOver;
  item.crossedEdges = crossedEdges;
  item.height = item.distance;
  return side;
}

function fenceOff({ clearances }: Ground, item: TrianglePiece, normal: Vec3): void {
  if (clearances !== null && item.distance < clearances.range) clearances.add(normal, item);
}

function takeRider(ground: Ground): void {
  const shape = ground.rider;
  const own = shape.bounds;
  const { rounding } = shape;
  centroid.copy(shape.centroid);
  reach.copy(own).inflate(ground.gap + SEAM_WIDTH);
  own.getCenter(coreCenter);
  coreHalf.sub(own.max, coreCenter);
  coreHalf.set(coreHalf.x - rounding, coreHalf.y - rounding, coreHalf.z - rounding);
  isCoreBox = shape.kind === ShapeKind.Box || hasSegmentCore(shape);
}

/** Lists in `found` where those triangles of a set start whose bounds meet the shape's. */
function pickOverlapping({ words }: TriangleSets, set: number): void {
  const { x: minX, y: minY, z: minZ } = bounds.min;
  const { x: maxX, y: maxY, z: maxZ } = bounds.max;
  const end = words[set + END] | 0;
  const items = found.reserve(((end - set) / TRIANGLE_SIZE) | 0);
  let count = 0;
  for (let a = set + TRIANGLES; a < end; a += TRIANGLE_SIZE) {
    const b = a + 3;
    const c = a + 6;
    items[count] = a;
    count +=
      (+(words[a] <= maxX) | +(words[b] <= maxX) | +(words[c] <= maxX)) &
      (+(words[a] >= minX) | +(words[b] >= minX) | +(words[c] >= minX)) &
      (+(words[a + 1] <= maxY) | +(words[b + 1] <= maxY) | +(words[c + 1] <= maxY)) &
      (+(words[a + 1] >= minY) | +(words[b + 1] >= minY) | +(words[c + 1] >= minY)) &
      (+(words[a + 2] <= maxZ) | +(words[b + 2] <= maxZ) | +(words[c + 2] <= maxZ)) &
      (+(words[a + 2] >= minZ) | +(words[b + 2] >= minZ) | +(words[c + 2] >= minZ));
  }
  found.count = count;
}

function bringIn(words: Float64Array, at: number, point: Vec3): void {
  const { m } = toShape;
  const { position } = inSurface;
  const x = words[at] - position.x;
  const y = words[at + 1] - position.y;
  const z = words[at + 2] - position.z;
  point.x = m[0] * x + m[1] * y + m[2] * z;
  point.y = m[3] * x + m[4] * y + m[5] * z;
  point.z = m[6] * x + m[7] * y + m[8] * z;
}

/** The comparisons are joined as numbers: as branches they are hard to predict, and cost twice the time. */
function isOutsideReach(a: Vec3, b: Vec3, c: Vec3): boolean {
  const { min, max } = reach;
  const outside =
    (+(a.x > max.x) & +(b.x > max.x) & +(c.x > max.x)) |
    (+(a.y > max.y) & +(b.y > max.y) & +(c.y > max.y)) |
    (+(a.z > max.z) & +(b.z > max.z) & +(c.z > max.z)) |
    (+(a.x < min.x) & +(b.x < min.x) & +(c.x < min.x)) |
    (+(a.y < min.y) & +(b.y < min.y) & +(c.y < min.y)) |
    (+(a.z < min.z) & +(b.z < min.z) & +(c.z < min.z));
  return outside !== 0;
}

/** Makes the back the front. Exchanging b and c exchanges the edges ab and ca. */
function reverse(item: TrianglePiece): void {
  const { triangle } = item;
  const { b, c, normal, backRidges } = triangle;
  normal.negate(normal);
  direction.copy(b);
  b.copy(c);
  c.copy(direction);
  triangle.frontRidges = reverseEdges(backRidges);
  item.crossedEdges = reverseEdges(item.crossedEdges);
}

const reverseEdges = (bits: number): number => (bits & 2) | (bits >> 2) | ((bits & 1) << 2);
