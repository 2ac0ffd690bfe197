/**
 * The points where a polygon, a segment or a point (the incident face) lies over a polygon (the reference face), as
 * seen along the patch's normal. The incident face is cut by each side of the reference in turn, after Sutherland and
 * Hodgman. The normal need not be the reference's own: separations are measured along it, from face to face.
 *
 * A point is named by the two lines that meet in it, each an edge of one face or the other. A hull that has shoulders
 * shows now one face and now the next as it settles, so its corners are named by their vertices, and keep their forces.
 */

import type { Face } from './face';
import { type Patch, SEPARATION, STRIDE } from './patch';
import { CLIP_SLACK } from './tolerances';

/** A line's name is its edge's number, with this bit set for an edge of the reference. */
const REFERENCE_LINE = 0x100;
const LINE_MASK = 0x1ff;
const LINE_BITS = 9;

class Outline {
  corners = new Float64Array(3 * 16);
  /** For each corner, the name of the line that arrives, and above it that of the line that leaves. */
  names = new Int32Array(16);

  reserve(count: number): void {
    if (count <= this.names.length) return;
    this.names = new Int32Array(2 * count);
    this.corners = new Float64Array(6 * count);
  }
}

const front = new Outline();
const back = new Outline();

/** The high bits of a feature, which name the two faces. */
export const nameFaces = (a: number, b: number): number => ((a * 67 + b) & 0xfff) << (2 * LINE_BITS);

/** No point that is named by two lines has these bits. */
const VERTEX_FEATURE = 0x3fe00;

/** The feature of a corner or a shoulder of `own` that lies over `other`. */
export const nameVertex = (own: Face, index: number, other: Face, isOwnA: boolean): number =>
  (nameFaces(other.id, 0) | VERTEX_FEATURE) ^ (2 * own.vertexIds[index] + +isOwnA);

/** Adds to `patch` the points that are within its margin. */
export function clipToPolygon(reference: Face, incident: Face, isReferenceA: boolean, patch: Patch): void {
  const sides = reference.count;
  const rim = reference.corners;
  // (nx, ny, nz) points out of the reference face, whichever shape it belongs to.
  const sign = isReferenceA ? 1 : -1;
  const nx = sign * patch.normal.x;
  const ny = sign * patch.normal.y;
  const nz = sign * patch.normal.z;

  let count = incident.count;
  front.reserve(2 * (count + sides));
  back.reserve(2 * (count + sides));
  let corners = incident.corners;
  let names = back.names;
  let target = front;
  for (let i = 0; i < count; i++) names[i] = ((i === 0 ? count : i) - 1) | ((i & LINE_MASK) << LINE_BITS);

  for (let side = 0, tail = 3 * (sides - 1); side < sides; tail = 3 * side++) {
    const ex = rim[3 * side] - rim[tail];
    const ey = rim[3 * side + 1] - rim[tail + 1];
    const ez = rim[3 * side + 2] - rim[tail + 2];
    const sx = ey * nz - ez * ny;
    const sy = ez * nx - ex * nz;
    const sz = ex * ny - ey * nx;
    const limit =
      sx * rim[tail] + sy * rim[tail + 1] + sz * rim[tail + 2] + CLIP_SLACK * Math.sqrt(sx * sx + sy * sy + sz * sz);
    let outside = 0;
    for (let at = 0; at < 3 * count; at += 3) {
      if (corners[at] * sx + corners[at + 1] * sy + corners[at + 2] * sz > limit) outside++;
    }
    if (outside === count) return;
    if (outside === 0) continue;

    const line = (REFERENCE_LINE | side) & LINE_MASK;
    const { corners: keptCorners, names: keptNames } = target;
    let kept = 0;
    let px = corners[3 * count - 3];
    let py = corners[3 * count - 2];
    let pz = corners[3 * count - 1];
    let before = px * sx + py * sy + pz * sz - limit;
    for (let i = 0; i < count; i++) {
      const x = corners[3 * i];
      const y = corners[3 * i + 1];
      const z = corners[3 * i + 2];
      const beyond = x * sx + y * sy + z * sz - limit;
      // A segment is not a loop: it has no edge from its last corner back to its first.
      if (before > 0 !== beyond > 0 && (i > 0 || incident.count > 2)) {
        const t = before / (before - beyond);
        const edge = names[i] & LINE_MASK;
        keptCorners[3 * kept] = px + (x - px) * t;
        keptCorners[3 * kept + 1] = py + (y - py) * t;
        keptCorners[3 * kept + 2] = pz + (z - pz) * t;
        keptNames[kept++] = beyond > 0 ? edge | (line << LINE_BITS) : line | (edge << LINE_BITS);
      }
      if (beyond <= 0) {
        keptCorners[3 * kept] = x;
        keptCorners[3 * kept + 1] = y;
        keptCorners[3 * kept + 2] = z;
        keptNames[kept++] = names[i];
      }
      px = x;
      py = y;
      pz = z;
      before = beyond;
    }
    count = kept;
    corners = keptCorners;
    names = keptNames;
    target = target === front ? back : front;
  }

  patch.reserve(count + 1);
  const { points, features, margin } = patch;
  const { x: fx, y: fy, z: fz } = reference.normal;
  const level = fx * rim[0] + fy * rim[1] + fz * rim[2];
  const slant = 1 / (fx * nx + fy * ny + fz * nz);
  const { rounding } = incident;
  const faces = isReferenceA ? nameFaces(reference.id, incident.id) : ~nameFaces(incident.id, reference.id);
  for (let i = 0; i < count; i++) {
    const x = corners[3 * i];
    const y = corners[3 * i + 1];
    const z = corners[3 * i + 2];
    const height = (fx * x + fy * y + fz * z - level) * slant;
    if (height - rounding > margin) continue;
    const drop = isReferenceA ? rounding : height;
    const at = STRIDE * patch.count;
    points[at] = x - nx * drop;
    points[at + 1] = y - ny * drop;
    points[at + 2] = z - nz * drop;
    points[at + SEPARATION] = height - rounding;
    const isVertex = incident.shoulderCount > 0 && (names[i] & (REFERENCE_LINE | (REFERENCE_LINE << LINE_BITS))) === 0;
    features[patch.count++] = isVertex
      ? nameVertex(incident, names[i] >> LINE_BITS, reference, !isReferenceA)
      : faces ^ names[i];
  }
}
