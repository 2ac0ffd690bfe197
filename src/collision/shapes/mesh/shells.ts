/**
 * Finds the closed shells of a mesh, which are what give it an inside.
 *
 * Triangles that share an edge, with no third on it, form a patch. A patch is wound consistently by flood fill, the way
 * that most of its area already is. Its boundary is what remains once opposite edges have cancelled. Boundaries may still
 * cancel in space, at T-junctions, beside dropped slivers, or where solids share a face. Patches that meet so form a
 * shell, which is closed if none of its boundary is left over.
 */

import { Bounds } from '../../../math/bounds';
import { IntList } from '../../../math/int-list';
import { Vec3 } from '../../../math/vec3';
import type { TriangleSurface } from '../surface/triangle-surface';
import type { MeshData } from './clean';
import { hashTriple, maskAbove } from './hashing';

type Mesh = MeshData & TriangleSurface;

/** The share of an edge's length at which it is tested. It is irrational, so that no T-junction lies just there. */
const TEST_PLACE = (3 - Math.sqrt(5)) / 2;

/** In tolerances: the widest crack that counts as closed. Dropped slivers leave one of up to 1. */
const MAX_CRACK = 2;

/** The cosine beyond which two edges that cross the same place run along each other. */
const PARALLEL = 0.99;

/**
 * For each triangle of the mesh: 1 if it is part of a closed shell, −1 if it is but is wound against it, and otherwise 0.
 * `triangles` lists those that count.
 */
export function findShells(mesh: Mesh, triangles: Int32Array): Int8Array {
  const finder = new ShellFinder(mesh, triangles.slice().sort());
  finder.linkEdges();
  finder.windPatches();
  return finder.dropOpenShells();
}

/** A half-edge is numbered as the corner that it starts from, in the mesh's indices. */
class ShellFinder {
  private readonly signs: Int8Array;
  /** For each half-edge, the next in the ring of all those between the same two vertices. */
  private readonly rings: Int32Array;
  /** For each triangle, the first triangle of its patch. */
  private readonly patches: Int32Array;

  constructor(
    private readonly mesh: Mesh,
    private readonly triangles: Int32Array,
  ) {
    this.signs = new Int8Array(mesh.triangleCount);
    this.rings = new Int32Array(mesh.indices.length);
    this.patches = new Int32Array(mesh.triangleCount);
  }

  private tailOf(edge: number): number {
    return this.mesh.indices[edge];
  }

  private headOf(edge: number): number {
    return this.mesh.indices[edge % 3 === 2 ? edge - 2 : edge + 1];
  }

  /** Writes where a half-edge starts, and the way from there to its end. */
  private place(edge: number, start: Vec3, way: Vec3): void {
    const { vertices } = this.mesh;
    way.load(vertices, 3 * this.headOf(edge)).sub(way, start.load(vertices, 3 * this.tailOf(edge)));
  }

  linkEdges(): void {
    const { rings, triangles } = this;
    const mask = maskAbove(4 * triangles.length);
    const buckets = new Int32Array(mask + 1).fill(-1);
    for (const triangle of triangles) {
      for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        const low = Math.min(this.tailOf(edge), this.headOf(edge));
        const high = Math.max(this.tailOf(edge), this.headOf(edge));
        let bucket = hashTriple(low, high, 0) & mask;
        for (; buckets[bucket] >= 0; bucket = (bucket + 1) & mask) {
          const tail = this.tailOf(buckets[bucket]);
          if ((tail === low || tail === high) && tail + this.headOf(buckets[bucket]) === low + high) break;
        }
        const first = buckets[bucket] < 0 ? edge : buckets[bucket];
        buckets[bucket] = first;
        rings[edge] = rings[first];
        rings[first] = edge;
      }
    }
  }

  windPatches(): void {
    const { rings, signs, patches } = this;
    const [members, corner, u, v] = [new IntList(), new Vec3(), new Vec3(), new Vec3()];
    for (const first of this.triangles) {
      if (signs[first] !== 0) continue;
      signs[first] = 1;
      members.clear().push(first);
      let area = 0;
      for (let i = 0; i < members.count; i++) {
        const triangle = members.items[i];
        patches[triangle] = first;
        this.place(3 * triangle, corner, u);
        this.place(3 * triangle + 1, corner, v);
        area += signs[triangle] * u.cross(u, v).length();
        for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
          const twin = rings[edge];
          const neighbour = triangleOf(twin);
          if (rings[twin] !== edge || signs[neighbour] !== 0) continue;
          signs[neighbour] = this.tailOf(twin) === this.tailOf(edge) ? -signs[triangle] : signs[triangle];
          members.push(neighbour);
        }
      }
      for (let i = 0; i < members.count && area < 0; i++) signs[members.items[i]] *= -1;
    }
  }

  /** Whether a half-edge is on its patch's boundary: no other of that patch cancels it. */
  private isBoundary(edge: number): boolean {
    const { rings, signs, patches } = this;
    let sum = signs[triangleOf(edge)];
    for (let other = rings[edge]; other !== edge; other = rings[other]) {
      if (patches[triangleOf(other)] !== patches[triangleOf(edge)]) continue;
      sum += signs[triangleOf(other)] * (this.tailOf(other) === this.tailOf(edge) ? 1 : -1);
    }
    return sum !== 0;
  }

  dropOpenShells(): Int8Array {
    const { signs, patches, triangles } = this;
    // Union-find, over the first triangles of patches.
    const parents = patches.slice();
    const shellOf = (triangle: number): number => {
      let shell = patches[triangle];
      for (; parents[shell] !== shell; shell = parents[shell]) parents[shell] = parents[parents[shell]];
      return shell;
    };
    const leaking: number[] = [];
    const along = new IntList();
    for (const triangle of triangles) {
      for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        if (!this.isBoundary(edge)) continue;
        if (this.sumBoundaries(edge, along.clear()) !== 0) leaking.push(triangle);
        for (let i = 0; i < along.count; i++) parents[shellOf(along.items[i])] = shellOf(triangle);
      }
    }
    const open = new Set(leaking.map(shellOf));
    for (const triangle of triangles) if (open.has(shellOf(triangle))) signs[triangle] = 0;
    return signs;
  }

  /** Adds up, by direction, the boundaries that run along a half-edge, its own included, and lists their triangles. */
  private sumBoundaries(edge: number, out: IntList): number {
    const { mesh, signs } = this;
    const [point, direction, start, way, bounds] = [new Vec3(), new Vec3(), new Vec3(), new Vec3(), new Bounds()];
    const crack = MAX_CRACK * mesh.tolerance;
    this.place(edge, point, direction);
    point.addScaled(point, direction, TEST_PLACE);
    direction.normalize(direction);
    mesh.findTriangles(bounds.clear().includePoint(point).inflate(crack), out);
    const near = out.items.slice(0, out.count);
    out.clear();
    let sum = 0;
    for (const triangle of near) {
      for (let other = 3 * triangle; other < 3 * triangle + 3; other++) {
        this.place(other, start, way);
        const cosine = way.dot(direction) / way.length();
        const share = start.sub(point, start).dot(way) / way.lengthSquared();
        const isAlong = Math.abs(cosine) > PARALLEL && share >= 0 && share <= 1;
        if (!isAlong || start.addScaled(start, way, -share).length() > crack || !this.isBoundary(other)) continue;
        sum += signs[triangle] * Math.sign(cosine);
        out.push(triangle);
      }
    }
    return sum;
  }
}

const triangleOf = (edge: number): number => (edge / 3) | 0;
