/** One polytope of a pair, in its own space: the half of the separating axis test that is the same for A and for B. */

import { Basis } from '../../math/basis';
import { Vec3 } from '../../math/vec3';
import type { Polytope } from '../shapes/polytope';
import type { Patch } from './patch';
import { AXIS_BIAS, DEPTH_TIE } from './tolerances';

/** Numbers to an arc: the normals on the edge's left and right, their cross product, and the edge's tail. */
export const ARC_STRIDE = 12;

export class PolytopeSide {
  /** The shape's inner radius over its outer one. */
  roundness = 0.5;
  declare polytope: Polytope;
  /** The other polytope's pose. */
  readonly otherBasis = new Basis();
  readonly otherOrigin = new Vec3();
  /** Some point of the other polytope. The nearer it is to the contact, the more it rules out. */
  readonly witness = new Vec3();
  /** The best face, the gap along its normal (-Infinity if all were ruled out), and the other's vertex at that gap. */
  face = 0;
  declare gap: number;
  nearestVertex = 0;
  /** The edges that `listEdges` could not rule out. */
  edges = new Int32Array(64);
  private heights = new Float64Array(64);
  private arcs = new Float64Array(64 * ARC_STRIDE);

  constructor() {
    this.gap = -Infinity;
  }

  /** Writes to `out` a point of the other polytope's space, as seen from this one. */
  bringIn({ x, y, z }: Vec3, out: Vec3): void {
    const { m } = this.otherBasis;
    const origin = this.otherOrigin;
    out.x = origin.x + m[0] * x + m[1] * y + m[2] * z;
    out.y = origin.y + m[3] * x + m[4] * y + m[5] * z;
    out.z = origin.z + m[6] * x + m[7] * y + m[8] * z;
  }

  /** Looks among the faces that come within the bias of the patch's distance, and raises that to the best gap. */
  findBestFace(other: PolytopeSide, patch: Patch): void {
    const { planes, faceCount, edgeCount } = this.polytope;
    if (edgeCount > this.edges.length) {
      this.edges = new Int32Array(edgeCount);
      this.heights = new Float64Array(edgeCount);
      this.arcs = new Float64Array(edgeCount * ARC_STRIDE);
    }
    const { heights } = this;
    const { vertices } = other.polytope;
    const { m } = this.otherBasis;
    const origin = this.otherOrigin;
    const { x: wx, y: wy, z: wz } = this.witness;
    let least = patch.distance - 2 * AXIS_BIAS;
    let best = -Infinity;
    for (let face = 0; face < faceCount; face++) {
      const nx = planes[4 * face];
      const ny = planes[4 * face + 1];
      const nz = planes[4 * face + 2];
      const level = planes[4 * face + 3];
      const height = nx * wx + ny * wy + nz * wz - level;
      heights[face] = height;
      if (height <= least) continue;

      const x = m[0] * nx + m[3] * ny + m[6] * nz;
      const y = m[1] * nx + m[4] * ny + m[7] * nz;
      const z = m[2] * nx + m[5] * ny + m[8] * nz;
      const base = nx * origin.x + ny * origin.y + nz * origin.z - level;
      let gap = Infinity;
      let nearest = 0;
      for (let at = 0; at < vertices.length && gap > least; at += 3) {
        const along = base + x * vertices[at] + y * vertices[at + 1] + z * vertices[at + 2];
        if (along >= gap) continue;
        gap = along;
        nearest = at;
      }
      if (gap <= least) continue;
      least = best = gap;
      this.face = face;
      this.nearestVertex = (nearest / 3) | 0;
    }
    this.gap = best;
    if (best > patch.distance) patch.distance = best;
  }

  /** After `findBestFace`: lists the edges that may give a gap as great as the patch's distance, and counts them. */
  listEdges(patch: Patch): number {
    const { edges, edgeCount, planes } = this.polytope;
    const { heights } = this;
    // If this side's own face is the best so far, an edge is of interest only if it does better.
    const least = patch.distance + (this.gap === patch.distance ? DEPTH_TIE : -DEPTH_TIE);
    const hidden = Math.min(least, 0);
    let count = 0;
    for (let edge = 0; edge < edgeCount; edge++) {
      const left = edges[4 * edge + 2];
      const right = edges[4 * edge + 3];
      const l = heights[left];
      const r = heights[right];
      if (l <= hidden && r <= hidden) continue;
      if (l <= least && r <= least) {
        // The witness is higher between the two normals only if it lies in their wedge.
        const cosine =
          planes[4 * left] * planes[4 * right] +
          planes[4 * left + 1] * planes[4 * right + 1] +
          planes[4 * left + 2] * planes[4 * right + 2];
        if (r <= cosine * l || l <= cosine * r) continue;
      }
      this.edges[count++] = edge;
    }
    return count;
  }

  /** The arcs of the listed edges, in the space of `viewer`. */
  buildArcs(count: number, viewer: PolytopeSide): Float64Array {
    const { edges, planes, vertices } = this.polytope;
    const { arcs } = this;
    const { m } = viewer.otherBasis;
    for (let i = 0, at = 0; i < count; i++, at += ARC_STRIDE) {
      const edge = 4 * this.edges[i];
      const left = 4 * edges[edge + 2];
      const right = 4 * edges[edge + 3];
      const tail = 3 * edges[edge];
      for (let k = 0; k < 3; k++) {
        const x = m[3 * k];
        const y = m[3 * k + 1];
        const z = m[3 * k + 2];
        arcs[at + k] = x * planes[left] + y * planes[left + 1] + z * planes[left + 2];
        arcs[at + 3 + k] = x * planes[right] + y * planes[right + 1] + z * planes[right + 2];
        arcs[at + 9 + k] = x * vertices[tail] + y * vertices[tail + 1] + z * vertices[tail + 2];
      }
      arcs[at + 6] = arcs[at + 1] * arcs[at + 5] - arcs[at + 2] * arcs[at + 4];
      arcs[at + 7] = arcs[at + 2] * arcs[at + 3] - arcs[at] * arcs[at + 5];
      arcs[at + 8] = arcs[at] * arcs[at + 4] - arcs[at + 1] * arcs[at + 3];
      arcs[at + 9] += viewer.otherOrigin.x;
      arcs[at + 10] += viewer.otherOrigin.y;
      arcs[at + 11] += viewer.otherOrigin.z;
    }
    return arcs;
  }

  /** Whether an edge is the furthest part of the polytope along a direction that is square to it. */
  isOnArc(edge: number, { x, y, z }: Vec3): boolean {
    const { edges, planes } = this.polytope;
    const left = 4 * edges[4 * edge + 2];
    const right = 4 * edges[4 * edge + 3];
    const l = x * planes[left] + y * planes[left + 1] + z * planes[left + 2];
    const r = x * planes[right] + y * planes[right + 1] + z * planes[right + 2];
    const cosine =
      planes[left] * planes[right] + planes[left + 1] * planes[right + 1] + planes[left + 2] * planes[right + 2];
    return l > cosine * r && r > cosine * l;
  }

  /** Writes to `out` the corner of `face` that is nearest to the witness. */
  findCornerNearWitness(out: Vec3): void {
    const { vertices, faceStarts, faceVertices } = this.polytope;
    let nearest = 0;
    let least = Infinity;
    for (let i = faceStarts[this.face]; i < faceStarts[this.face + 1]; i++) {
      const squared = out.load(vertices, 3 * faceVertices[i]).distanceSquared(this.witness);
      if (squared >= least) continue;
      least = squared;
      nearest = faceVertices[i];
    }
    out.load(vertices, 3 * nearest);
  }

  /** Of the two faces that share an edge, the one that is turned more toward the direction. */
  findFaceBeside(edge: number, { x, y, z }: Vec3): number {
    const { edges, planes } = this.polytope;
    const left = edges[4 * edge + 2];
    const right = edges[4 * edge + 3];
    const lead =
      x * (planes[4 * left] - planes[4 * right]) +
      y * (planes[4 * left + 1] - planes[4 * right + 1]) +
      z * (planes[4 * left + 2] - planes[4 * right + 2]);
    return lead >= 0 ? left : right;
  }
}
