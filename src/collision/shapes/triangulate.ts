import { IntList } from '../../math/int-list';
import { clamp } from '../../math/scalar';
import { atan2, cos, sin } from '../../math/trigonometry';
import type { HeightfieldShape } from './heightfield';
import type { Polytope } from './polytope';
import type { Profile, ProfileEnd } from './profile';
import { readShape } from './read-shape';
import { type ColliderKind, type ConvexKind, isConvex, type Shape, ShapeKind, type SurfaceShape } from './shape';
import { Triangle } from './triangle';
import type { MeshShape } from './triangle-mesh';

/** A shape's surface as triangles, for drawing. */
export interface Triangulation {
  /** x, y, z for each vertex, in metres, in the shape's own space. */
  vertices: Float32Array;
  /** Three vertex numbers for each triangle, counter-clockwise seen from the front. */
  indices: Uint32Array;
}

interface Triangles {
  vertices: ArrayLike<number>;
  indices: ArrayLike<number>;
}

/** Sides around a ball and around a disc, and bands from a pole to the equator. All fit in a hull's 256 vertices. */
const BALL_SIDES = 24;
const DISC_SIDES = 64;
const CAP_BANDS = 5;

/** Metres from the middle to the sides of the square that stands for a plane. */
const PLANE_REACH = 1000;

/**
 * New arrays of triangles that show a shape. Round shapes are approximated, with their vertices on the true surface; a
 * plane is a square 2 km wide. Meshes and heightfields give the triangles that collide.
 */
export function triangulate(shape: Shape): Triangulation {
  const { vertices, indices } = findSurface(readShape(shape, 'triangulate shape'));
  return { vertices: new Float32Array(vertices), indices: new Uint32Array(indices) };
}

/** The same in double precision. The arrays may be the shape's own. */
export function findSurface(shape: Shape): Triangles {
  if (!isConvex(shape)) return TRIANGULATORS[shape.kind as NonConvexKind](shape as never);
  const { polytope, profile } = shape;
  if (profile === null) return fanFaces(polytope as Polytope);
  return profile.isRounded ? revolve(traceRounded(profile), BALL_SIDES) : revolve(traceFlat(profile), DISC_SIDES);
}

type NonConvexKind = Exclude<ColliderKind, ConvexKind>;

const TRIANGULATORS: Record<NonConvexKind, (shape: never) => Triangles> = {
  [ShapeKind.Mesh]: meshTriangles,
  [ShapeKind.Heightfield]: gridTriangles,
  [ShapeKind.Plane]: () => ({
    vertices: [-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1].map((x) => x * PLANE_REACH),
    indices: [0, 1, 2, 0, 2, 3],
  }),
};

/** Points of an outline from the bottom up. The first and the last are on the axis. */
type Outline = [radius: number, y: number][];

function traceFlat({ bottom, top }: Profile): Outline {
  const rims: Outline = [bottom, top].filter(({ radius }) => radius > 0).map(({ radius, y }) => [radius, y]);
  return [[0, bottom.y], ...rims, [0, top.y]];
}

/** The two caps share the bands, as they share the half turn from pole to pole. */
function traceRounded({ bottom, top, outward, upward }: Profile): Outline {
  const rim = atan2(upward, outward);
  const topBands = clamp(Math.round(CAP_BANDS * (1 - (2 * rim) / Math.PI)), 1, 2 * CAP_BANDS - 1);
  const toPole = ({ radius, y }: ProfileEnd, side: number, bands: number): Outline =>
    Array.from({ length: bands + 1 }, (_, band) => {
      const latitude = side * rim + (band * (Math.PI - 2 * side * rim)) / (2 * bands);
      return [radius * cos(latitude), y + side * radius * sin(latitude)];
    });
  const lower = toPole(bottom, -1, 2 * CAP_BANDS - topBands);
  return [...lower.slice(top.y > bottom.y ? 0 : 1).reverse(), ...toPole(top, 1, topBands)];
}

function revolve(outline: Outline, sides: number): Triangles {
  const rings = outline.slice(1, -1);
  const vertices = [0, outline[0][1], 0, 0, outline[rings.length + 1][1], 0];
  for (const [radius, y] of rings) {
    for (let side = 0; side < sides; side++) {
      const angle = (2 * Math.PI * side) / sides;
      vertices.push(radius * sin(angle), y, radius * cos(angle));
    }
  }
  const at = (ring: number, side: number) =>
    ring < 0 ? 0 : ring === rings.length ? 1 : 2 + ring * sides + (side % sides);
  const indices: number[] = [];
  for (let ring = 0; ring < rings.length; ring++) {
    for (let side = 0; side < sides; side++) {
      indices.push(at(ring, side), at(ring, side + 1), at(ring + 1, side + 1));
      indices.push(at(ring, side + 1), at(ring, side), at(ring - 1, side));
    }
  }
  return { vertices, indices };
}

function fanFaces({ vertices, faceCount, faceStarts, faceVertices }: Polytope): Triangles {
  const indices: number[] = [];
  for (let face = 0; face < faceCount; face++) {
    for (let i = faceStarts[face] + 2; i < faceStarts[face + 1]; i++) {
      indices.push(faceVertices[faceStarts[face]], faceVertices[i - 1], faceVertices[i]);
    }
  }
  return { vertices, indices };
}

/** Lists the corners of the triangles that collide, in the user's order. */
function listCorners(surface: SurfaceShape, vertexAt: (triangle: number, corner: number) => number): Uint32Array {
  const found = new IntList();
  surface.findTriangles(surface.bounds, found);
  const triangles = found.items.subarray(0, found.count).sort();
  return new Uint32Array(3 * found.count).map((_, i) => vertexAt(triangles[Math.floor(i / 3)], i % 3));
}

function meshTriangles(mesh: MeshShape): Triangles {
  return {
    vertices: mesh.vertices,
    indices: listCorners(mesh, (triangle, corner) => mesh.indices[3 * triangle + corner]),
  };
}

function gridTriangles(field: HeightfieldShape): Triangles {
  const { columns, rows, scale } = field;
  const vertices = new Float64Array(3 * columns * rows);
  const triangle = new Triangle();
  const corners = [triangle.a, triangle.b, triangle.c];
  const indices = listCorners(field, (index, corner) => {
    if (corner === 0) field.getCorners(index, triangle);
    const { x, z } = corners[corner];
    const sample = Math.round(z / scale.z + (rows - 1) / 2) * columns + Math.round(x / scale.x + (columns - 1) / 2);
    corners[corner].store(vertices, 3 * sample);
    return sample;
  });
  return { vertices, indices };
}
