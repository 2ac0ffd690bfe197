/**
 * A convex solid as a bundle of straight fibres: a quadrature rule for integrals over any part of it, which is exact
 * along each fibre and samples across them.
 *
 * The chords run in four directions, each on a Fibonacci lattice, in the space in which the shape is equally wide every
 * way. So a sheet or a needle is sampled as well as a cube. They are slanted to the shape's axes: a face that moves
 * through the shape then slides along them, and what it cuts off changes gradually. The four directions are mirror
 * images, so what is symmetric about the shape's own planes comes out symmetric.
 */

import { findPassage, Passage } from '../../../collision/casts/ray-solid';
import type { ConvexShape } from '../../../collision/shapes/shape';
import { Vec3 } from '../../../math/vec3';

/** The numbers of one chord. It starts at `Start` from the shape's centroid, and stands for `Volume` of the shape's. */
export enum Chord {
  Start = 0,
  Direction = 3,
  Length = 6,
  /** A share: they add up to 1. */
  Volume = 7,
  Size = 8,
}

/** Lines in each direction, and the stride of their lattice: neighbouring Fibonacci numbers, the first of them odd. */
const LINE_COUNT = 89;
const LINE_STRIDE = 55;

/** Along the lines and across them, at right angles to each other. The first is a little off a cube's diagonal. */
const FRAME = [new Vec3(6, 7, 8), new Vec3(7, -6, 0), new Vec3(48, 56, -85)];
const MIRRORS = [new Vec3(1, 1, 1), new Vec3(-1, 1, 1), new Vec3(1, -1, 1), new Vec3(1, 1, -1)];

/** No shape counts as thinner than the root of this share of its size, where its inertia is lost in rounding. */
const LEAST_SPREAD = 1e-14;

const found = new Float64Array(MIRRORS.length * LINE_COUNT * Chord.Size);
/** The columns of the map from the space in which the shape is equally wide to its own. */
const stretch = [new Vec3(), new Vec3(), new Vec3()];
const axes = [new Vec3(), new Vec3(), new Vec3()];
const middle = new Vec3();
const normal = new Vec3();
const point = new Vec3();
const passage = new Passage();

/** The Cholesky factor of the shape's covariance. */
function findStretch({ unitInertia: { xx, yy, zz, xy, xz, yz } }: ConvexShape): void {
  const half = (xx + yy + zz) / 2;
  const root = (spread: number) => Math.sqrt(Math.max(spread, LEAST_SPREAD * half));
  const [x, y, z] = stretch;
  x.set(root(half - xx), -xy / root(half - xx), -xz / root(half - xx));
  y.set(0, root(half - yy - x.y * x.y), 0);
  y.z = (-yz - x.y * x.z) / y.y;
  z.set(0, 0, root(half - zz - x.z * x.z - y.z * y.z));
}

/** How far the shape reaches from its centroid along `normal`, times the length of that. */
function measureReach(shape: ConvexShape): number {
  return shape.support(normal, point).sub(point, shape.centroid).dot(normal) + shape.rounding * normal.length();
}

/** Scales `axis`, and moves `middle`, so that middle ± axis / 2 spans the shape's shadow along the lines. */
function spanShadow(shape: ConvexShape, axis: Vec3, other: Vec3): void {
  normal.cross(axes[0], other).scale(normal, 1 / normal.dot(axis));
  const high = measureReach(shape);
  normal.negate(normal);
  const low = -measureReach(shape);
  middle.addScaled(middle, axis, (high + low) / 2);
  axis.scale(axis, high - low);
}

/** About 250 chords, end to end. */
export function layChords(shape: ConvexShape): Float32Array {
  const [direction, across, up] = axes;
  let end = 0;
  let total = 0;
  findStretch(shape);
  for (const mirror of MIRRORS) {
    for (let i = 0; i < 3; i++) {
      const { x, y, z } = point.multiply(FRAME[i], mirror);
      axes[i].scale(stretch[0], x).addScaled(axes[i], stretch[1], y).addScaled(axes[i], stretch[2], z);
    }
    direction.normalize(direction);
    middle.copy(shape.centroid);
    spanShadow(shape, across, up);
    spanShadow(shape, up, across);
    const area = Math.abs(normal.cross(across, up).dot(direction));
    for (let line = -(LINE_COUNT - 1) / 2; line < LINE_COUNT / 2; line++) {
      const turns = (line * LINE_STRIDE) / LINE_COUNT;
      point.addScaled(middle, across, line / LINE_COUNT).addScaled(point, up, turns - Math.round(turns));
      if (!findPassage(shape, point, direction, passage) || !(passage.enter < passage.exit)) continue;
      const length = passage.exit - passage.enter;
      point
        .addScaled(point, direction, passage.enter)
        .sub(point, shape.centroid)
        .store(found, end + Chord.Start);
      direction.store(found, end + Chord.Direction);
      found[end + Chord.Length] = length;
      found[end + Chord.Volume] = area * length;
      total += area * length;
      end += Chord.Size;
    }
  }
  for (let at = 0; at < end; at += Chord.Size) found[at + Chord.Volume] /= total;
  return new Float32Array(found.subarray(0, end));
}
