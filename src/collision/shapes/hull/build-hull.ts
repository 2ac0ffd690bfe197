/**
 * From a cloud of points to a polytope: snap the points to a fine grid, wrap them in triangles, drop the vertices that
 * only noise put on the hull, and merge coplanar triangles. The grid decides only which points are joined to which;
 * the polytope's vertices are the user's own numbers.
 */

import { PhysicsError } from '../../../input/error';
import type { Bounds } from '../../../math/bounds';
import { Vec3 } from '../../../math/vec3';
import { MIN_LENGTH, PLATE_THICKNESS } from '../dimensions';
import { boundPoints, longestSide } from '../points';
import type { PolytopeData } from '../polytope';
import { GRID_SIZE } from './facet';
import { type Face, mergeFaces } from './merge-faces';
import { findTetrahedron, Quickhull, type Tetrahedron } from './quickhull';

/** A hull keeps at most this many vertices: those that stick out furthest. */
export const MAX_HULL_VERTICES = 256;

/** Bumps below this fraction of a hull's length are noise, as from a file that was written with few digits. */
const NOISE_PER_LENGTH = 1e-4;

/** The fraction of a coordinate that a few roundings to single precision can change. */
const NOISE_PER_COORDINATE = 2.5e-7;

/** Metres. A bump above this is kept on a hull of any size. */
const MAX_NOISE = 5e-4;

/** A bump above this fraction of the thickness is kept too, so that the two sides of a thin plate stay apart. */
const MAX_NOISE_PER_THICKNESS = 1e-2;

/** Points thinner than this fraction of their length are flat: it is what single precision leaves of a tilted plane. */
const MIN_THICKNESS_PER_LENGTH = 2.5e-7;

/** Grid units. No tolerance is smaller: it must stay well above the error of a height. */
const MIN_TOLERANCE = 1e-10 * GRID_SIZE;

/** `coordinates` are x, y, z for each of at least one point. `name` is what an error calls them. */
export function buildHull(coordinates: ArrayLike<number>, name: string): PolytopeData {
  const bounds = boundPoints(coordinates);
  const unitsPerMetre = GRID_SIZE / Math.max(longestSide(bounds), MIN_LENGTH);
  const low = [bounds.min.x, bounds.min.y, bounds.min.z];
  const grid = new Float64Array(coordinates.length);
  for (let i = 0; i < grid.length; i++) grid[i] = Math.round((coordinates[i] - low[i % 3]) * unitsPerMetre);
  const points = Array.from({ length: grid.length / 3 }, (_, point) => point);

  const start = findTetrahedron(grid, points);
  const least = Math.max(MIN_LENGTH * unitsPerMetre, MIN_THICKNESS_PER_LENGTH * start.length);
  if (start.width < least) refuseLine(start.length < least, name);
  if (start.thickness < least) {
    // A plate that is kilometres long needs more, or it would still count as flat.
    return buildHull(thicken(coordinates, start, Math.max(PLATE_THICKNESS, (4 * least) / unitsPerMetre)), name);
  }
  const noise = Math.min(expectedNoise(bounds) * unitsPerMetre, MAX_NOISE_PER_THICKNESS * start.thickness);
  const tolerance = Math.max(noise, MIN_TOLERANCE);
  const rough = new Quickhull(grid, start).grow(points, tolerance, MAX_HULL_VERTICES);
  const hull = dropFalseCorners(grid, rough, tolerance);
  return assemble(coordinates, hull.getVertices(), mergeFaces(grid, hull.facets, tolerance));
}

/** Metres. */
function expectedNoise(bounds: Bounds): number {
  const { min, max } = bounds;
  const reach = Math.max(-min.x, -min.y, -min.z, max.x, max.y, max.z);
  return Math.min(Math.max(NOISE_PER_LENGTH * longestSide(bounds), NOISE_PER_COORDINATE * reach), MAX_NOISE);
}

function refuseLine(isPoint: boolean, name: string): never {
  const fault = isPoint
    ? 'are the same point. Use a sphere for a particle'
    : 'lie on one line. Use a capsule or a cylinder for a rod';
  throw new PhysicsError('invalid-argument', `${name} must enclose a volume or an area, but they all ${fault}.`);
}

/** Copies points that lie in the plane of the tetrahedron's first three corners to both sides of it. */
function thicken(coordinates: ArrayLike<number>, { corners }: Tetrahedron, thickness: number): Float64Array {
  const [a, b, c] = corners.map(
    (point) => new Vec3(coordinates[3 * point], coordinates[3 * point + 1], coordinates[3 * point + 2]),
  );
  const normal = b.cross(b.sub(b, a), c.sub(c, a)).normalize(b);
  const shift = [normal.x, normal.y, normal.z].map((part) => (part * thickness) / 2);
  const { length } = coordinates;
  return new Float64Array(2 * length).map((_, i) => coordinates[i % length] + (i < length ? -1 : 1) * shift[i % 3]);
}

/**
 * A point in the middle of an edge or a face may join the hull before the corners around it, and then stays. So build
 * again, with the vertices that clearly stick out going first: the others then join only if they are needed.
 */
function dropFalseCorners(grid: Float64Array, hull: Quickhull, tolerance: number): Quickhull {
  const corners = findClearCorners(grid, hull, tolerance);
  if (corners.length === hull.vertexCount || corners.length < 4) return hull;
  const start = findTetrahedron(grid, corners);
  if (start.thickness <= tolerance) return hull;
  const rebuilt = new Quickhull(grid, start).grow(corners, tolerance, MAX_HULL_VERTICES);
  rebuilt.grow(hull.getVertices(), tolerance, MAX_HULL_VERTICES);
  return rebuilt.vertexCount < hull.vertexCount ? dropFalseCorners(grid, rebuilt, tolerance) : hull;
}

/** The vertices that stand more than `tolerance` above all their neighbours, along the mean normal around them. */
function findClearCorners(grid: Float64Array, hull: Quickhull, tolerance: number): number[] {
  const stars = new Map(hull.getVertices().map((vertex) => [vertex, { normal: new Vec3(), ring: [] as number[] }]));
  for (const { corners, normal } of hull.facets) {
    corners.forEach((corner, i) => {
      const star = stars.get(corner);
      star?.normal.add(star.normal, normal);
      star?.ring.push(corners[(i + 1) % 3]);
    });
  }
  const point = new Vec3();
  const clear: number[] = [];
  for (const [vertex, { normal, ring }] of stars) {
    const top = normal.normalize(normal).dot(point.load(grid, 3 * vertex));
    if (ring.every((other) => top - normal.dot(point.load(grid, 3 * other)) > tolerance)) clear.push(vertex);
  }
  return clear;
}

function assemble(coordinates: ArrayLike<number>, points: number[], faces: Face[]): PolytopeData {
  const vertexCount = points.length;
  const vertices = new Float64Array(3 * vertexCount);
  for (let i = 0; i < vertices.length; i++) vertices[i] = coordinates[3 * points[Math.floor(i / 3)] + (i % 3)];
  const vertexOf = new Map(points.map((point, vertex) => [point, vertex]));
  const loops = faces.map(({ corners }) => corners.map((point) => vertexOf.get(point) as number));

  const planes = new Float64Array(4 * faces.length);
  for (const [face, loop] of loops.entries()) fitPlane(vertices, loop, faces[face].normal, planes.subarray(4 * face));
  return joinFaces(vertices, loops, planes);
}

/** Makes a polytope of its vertices, the loop of vertices round each face, and the faces' planes. */
export function joinFaces(vertices: Float64Array, loops: number[][], planes: Float64Array): PolytopeData {
  const vertexCount = vertices.length / 3;
  const faceStarts = new Uint16Array(loops.length + 1);
  const edges: number[] = [];
  const faceAlong = new Map<number, number>();
  loops.forEach((loop, face) => {
    faceStarts[face + 1] = faceStarts[face] + loop.length;
    loop.forEach((tail, i) => {
      const head = loop[(i + 1) % loop.length];
      const right = faceAlong.get(head * vertexCount + tail);
      if (right === undefined) faceAlong.set(tail * vertexCount + head, face);
      else edges.push(tail, head, face, right);
    });
  });
  return {
    vertexCount,
    vertices,
    faceCount: loops.length,
    planes,
    faceStarts,
    faceVertices: Uint16Array.from(loops.flat()),
    edgeCount: edges.length / 4,
    edges: Uint16Array.from(edges),
  };
}

/**
 * Writes a plane that has every vertex behind it. Its normal is the polygon's mean, unless `fallback` fits better, as
 * it can on a face hardly wider than the noise.
 */
function fitPlane(vertices: Float64Array, loop: number[], fallback: Vec3, out: Float64Array): void {
  const origin = new Vec3().load(vertices, 3 * loop[0]);
  const mean = new Vec3();
  const point = new Vec3();
  const next = new Vec3();
  for (let i = 2; i < loop.length; i++) {
    point.load(vertices, 3 * loop[i - 1]).sub(point, origin);
    next.load(vertices, 3 * loop[i]).sub(next, origin);
    mean.add(mean, point.cross(point, next));
  }
  let leastGap = Infinity;
  for (const normal of mean.lengthSquared() > 0 ? [mean.normalize(mean), fallback] : [fallback]) {
    let top = -Infinity;
    for (let i = 0; i < vertices.length; i += 3) top = Math.max(top, normal.dot(point.load(vertices, i)));
    let gap = 0;
    for (const vertex of loop) gap = Math.max(gap, top - normal.dot(point.load(vertices, 3 * vertex)));
    if (gap >= leastGap) continue;
    leastGap = gap;
    normal.store(out, 0);
    out[3] = top;
  }
}
