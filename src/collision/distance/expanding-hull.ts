/**
 * The convex hull of triangles that EPA grows inside a Minkowski difference.
 *
 * A new point removes the faces that it sees, found by spreading from one of them so that they form one patch, and is
 * joined to the rim of the hole. Faces wind counter-clockwise seen from outside. Their heights above the origin are
 * signed, so the origin may lie on the hull or a rounding error outside it.
 *
 * Edge e of face f is numbered 3f + e, and runs from `corners[3f + e]` to the face's next corner.
 */

import { Vec3 } from '../../math/vec3';
import { Vertex } from './minkowski-difference';

/** Enough for the tolerance on any pair but curved cores that nearly share an axis, where all directions tie. */
const MAX_VERTICES = 128;

/** A closed hull has 2v − 4 faces, and those being replaced are held until their successors are made. */
const MAX_FACES = 4 * MAX_VERTICES;

/** Metres. A point must clear a face by this much to see it, so that a point in line with an edge never makes a face with it. */
const COPLANAR_HEIGHT = 1e-12;

/** The corners of a tetrahedron's faces when vertex 3 is behind face 0, and the twin of each of their edges. */
const TETRAHEDRON_CORNERS = [0, 1, 2, 1, 0, 3, 2, 1, 3, 0, 2, 3];
const TETRAHEDRON_TWINS = [3, 6, 9, 0, 11, 7, 1, 5, 10, 2, 8, 4];

const first = new Vec3();
const second = new Vec3();
const normal = new Vec3();

const nextEdge = (edge: number): number => (edge % 3 === 2 ? edge - 2 : edge + 1);

export class ExpandingHull {
  /** The first `vertexCount` are in use, and the one after them receives the next point. */
  readonly vertices = Array.from({ length: MAX_VERTICES + 1 }, () => new Vertex());
  vertexCount = 0;
  /** How many face slots have been used. */
  faceCount = 0;
  readonly corners = new Int32Array(3 * MAX_FACES);
  readonly normals = new Float64Array(3 * MAX_FACES);
  /** Infinity for a slot that holds no face. */
  readonly heights = new Float64Array(MAX_FACES);
  /** For each edge, the same edge in the neighbouring face. */
  private readonly twins = new Int32Array(3 * MAX_FACES);
  /** The edges of the surviving faces round the hole, in order. */
  private readonly rim = new Int32Array(3 * MAX_FACES);
  private rimCount = 0;
  private readonly freeFaces = new Int32Array(MAX_FACES);
  private freeCount = 0;

  /** Starts again from the first four vertices. */
  reset(): void {
    const { vertices, corners, twins } = this;
    const origin = vertices[0].point;
    normal.cross(first.sub(vertices[1].point, origin), second.sub(vertices[2].point, origin));
    if (normal.dot(first.sub(vertices[3].point, origin)) > 0) {
      const swapped = vertices[0];
      vertices[0] = vertices[1];
      vertices[1] = swapped;
    }
    for (let edge = 0; edge < TETRAHEDRON_CORNERS.length; edge++) {
      corners[edge] = TETRAHEDRON_CORNERS[edge];
      twins[edge] = TETRAHEDRON_TWINS[edge];
    }
    this.vertexCount = this.faceCount = 4;
    this.freeCount = 0;
    for (let face = 0; face < 4; face++) this.measure(face);
  }

  findLowestFace(): number {
    const { heights, faceCount } = this;
    let lowest = 0;
    let least = heights[0];
    for (let face = 1; face < faceCount; face++) {
      if (!(heights[face] < least)) continue;
      lowest = face;
      least = heights[face];
    }
    return lowest;
  }

  /** Takes in `vertices[vertexCount]`, which must see `face`. Returns false, with the hull spoilt, if it cannot. */
  grow(face: number): boolean {
    const { corners, twins, rim } = this;
    this.rimCount = 0;
    this.remove(face);
    for (let edge = 3 * face; edge < 3 * face + 3; edge++) this.spread(twins[edge]);

    const { rimCount } = this;
    if (rimCount < 3 || this.faceCount + rimCount > MAX_FACES) return false;
    // The rim is a loop.
    rim[rimCount] = rim[0];
    for (let i = 0; i < rimCount; i++) if (corners[rim[i]] !== corners[nextEdge(rim[i + 1])]) return false;
    for (let i = 0; i < rimCount; i++) {
      const added = this.freeCount > 0 ? this.freeFaces[--this.freeCount] : this.faceCount++;
      corners[3 * added] = corners[nextEdge(rim[i])];
      corners[3 * added + 1] = corners[rim[i]];
      corners[3 * added + 2] = this.vertexCount;
      this.join(3 * added, rim[i]);
      this.measure(added);
    }
    for (let i = 0; i < rimCount; i++) this.join(twins[rim[i]] + 1, twins[rim[i + 1]] + 2);
    this.vertexCount++;
    return true;
  }

  get isFull(): boolean {
    return this.vertexCount === MAX_VERTICES;
  }

  /** Enters a face through `edge`, and either removes it and goes on, or records the edge as part of the rim. */
  private spread(edge: number): void {
    const face = (edge / 3) | 0;
    const height = this.heights[face];
    if (height === Infinity) return;
    const { normals } = this;
    const { x, y, z } = this.vertices[this.vertexCount].point;
    if (normals[3 * face] * x + normals[3 * face + 1] * y + normals[3 * face + 2] * z - height <= COPLANAR_HEIGHT) {
      this.rim[this.rimCount++] = edge;
      return;
    }
    this.remove(face);
    this.spread(this.twins[nextEdge(edge)]);
    this.spread(this.twins[nextEdge(nextEdge(edge))]);
  }

  private remove(face: number): void {
    this.heights[face] = Infinity;
    this.freeFaces[this.freeCount++] = face;
  }

  private join(edge: number, twin: number): void {
    this.twins[edge] = twin;
    this.twins[twin] = edge;
  }

  private measure(face: number): void {
    const { vertices, corners, normals } = this;
    const a = vertices[corners[3 * face]].point;
    const b = vertices[corners[3 * face + 1]].point;
    const c = vertices[corners[3 * face + 2]].point;
    const x = (b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y);
    const y = (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
    const z = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    const length = Math.sqrt(x * x + y * y + z * z);
    const factor = length > 0 ? 1 / length : 0;
    normals[3 * face] = x * factor;
    normals[3 * face + 1] = y * factor;
    normals[3 * face + 2] = z * factor;
    // A face with no area is never the lowest and is seen by nothing.
    this.heights[face] = length > 0 ? (x * a.x + y * a.y + z * a.z) * factor : Number.MAX_VALUE;
  }
}
