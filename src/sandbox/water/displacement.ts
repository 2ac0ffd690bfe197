/**
 * How much of a convex shape lies under a plane, where that part's centre is, and what the plane cuts out of it.
 *
 * A polytope is summed as tetrahedra with a common apex on the plane, so the cut itself adds no volume. Any round
 * shape is a stack of discs, each cut along a chord: it stays truly round, and a log has no favourite side.
 */

import type { Polytope } from '../../collision/shapes/polytope';
import type { Profile } from '../../collision/shapes/profile';
import { type ConvexShape, ShapeKind } from '../../collision/shapes/shape';
import type { Pose } from '../../math/pose';
import { acos } from '../../math/trigonometry';
import { Vec3 } from '../../math/vec3';
import type { HalfSpace } from '../fluid/half-space';

/** Sums over the part that is under water, and over the *waterplane*: the shape's section at the surface. */
export class Displacement {
  /** m³ */
  declare volume: number;
  /** The volume times its centre. */
  readonly moment = new Vec3();
  /** m² of waterplane, and the integrals of x, z, x², z² and xz over it. */
  declare area: number;
  declare x: number;
  declare z: number;
  declare xx: number;
  declare zz: number;
  declare xz: number;

  constructor() {
    this.clear();
  }

  clear(): this {
    this.volume = this.area = this.x = this.z = this.xx = this.zz = this.xz = 0;
    this.moment.set(0, 0, 0);
    return this;
  }

  scale(factor: number): void {
    this.volume *= factor;
    this.moment.scale(this.moment, factor);
    this.scaleWaterplane(factor);
  }

  scaleWaterplane(factor: number): void {
    this.area *= factor;
    this.x *= factor;
    this.z *= factor;
    this.xx *= factor;
    this.zz *= factor;
    this.xz *= factor;
  }

  add(other: Displacement): void {
    this.volume += other.volume;
    this.moment.add(this.moment, other.moment);
    this.area += other.area;
    this.x += other.x;
    this.z += other.z;
    this.xx += other.xx;
    this.zz += other.zz;
    this.xz += other.xz;
  }
}

/** The six-point Gauss–Legendre rule on −1 to 1. It is exact for whole discs, and errs by 10⁻⁴ for cut ones. */
const GAUSS_NODES = [0.2386191860831969, 0.6612093864662645, 0.932469514203152].flatMap((node) => [-node, node]);
const GAUSS_WEIGHTS = [0.467913934572691, 0.3607615730481386, 0.1713244923791704].flatMap((each) => [each, each]);

/** An upright shape is tilted by this sine, so that the surface still crosses a range of its discs. */
const LEAST_TILT = 1e-7;

const apex = new Vec3();
const first = new Vec3();
const previous = new Vec3();
const point = new Vec3();
const entry = new Vec3();
const exit = new Vec3();
const product = new Vec3();
/** A polytope's vertices from the apex: x, y, z, and the height above the plane. */
let placed = new Float64Array(0);

/** The shape's axis; square to it, the way out of the water; and square to both, the way that chords run. */
const axis = new Vec3();
const across = new Vec3();
const chord = new Vec3();
/** Between the heights `low` and `high` on the axis, the squared radius is a + b y + c y². */
const band = new (class {
  low = 0.5;
  high = 0.5;
  a = 0.5;
  b = 0.5;
  c = 0.5;
})();
/** A point at x along `across` and y along `axis` is wet if tilt · x + rise · y ≤ depth. */
const cut = new (class {
  tilt = 0.5;
  rise = 0.5;
  depth = 0.5;
})();
const limits = new Float64Array(4);

/** Fills `out` for `shape` at `pose`. The plane and the sums are in the space that holds the pose. */
export function measureDisplacement(shape: ConvexShape, pose: Pose, plane: HalfSpace, out: Displacement): void {
  out.clear();
  const height = pose.toWorld(shape.centroid, point).dot(plane.normal) - plane.offset;
  const reach = shape.coreRadius + shape.rounding;
  if (height >= reach) return;
  if (height <= -reach) {
    out.volume = shape.volume;
    out.moment.scale(point, shape.volume);
  } else if (shape.polytope) {
    apex.addScaled(point, plane.normal, -height);
    addPolytope(shape.polytope, pose, plane, out);
  } else if (shape.kind === ShapeKind.Sphere) addBall(shape, pose, plane, out);
  else addDiscs(shape.profile as Profile, pose, plane, out);
}

/** Turning a ball about its centre displaces nothing, so its waterplane counts as a point. */
function addBall({ rounding: radius }: ConvexShape, { position }: Pose, plane: HalfSpace, out: Displacement): void {
  const draft = radius + plane.offset - position.dot(plane.normal);
  const dry = 2 * radius - draft;
  out.volume = (Math.PI * draft * draft * (3 * radius - draft)) / 3;
  out.moment
    .scale(position, out.volume)
    .addScaled(out.moment, plane.normal, (-Math.PI * draft * draft * dry * dry) / 4);
  out.area = Math.PI * draft * dry;
  out.x = out.area * position.x;
  out.z = out.area * position.z;
  out.xx = out.area * position.x * position.x;
  out.zz = out.area * position.z * position.z;
  out.xz = out.area * position.x * position.z;
}

function addPolytope(polytope: Polytope, pose: Pose, { normal }: HalfSpace, out: Displacement): void {
  const { vertices, vertexCount, faceCount, faceStarts, faceVertices } = polytope;
  if (placed.length < 4 * vertexCount) placed = new Float64Array(4 * vertexCount);
  for (let i = 0; i < vertexCount; i++) {
    pose.toWorld(point.load(vertices, 3 * i), point).sub(point, apex);
    point.store(placed, 4 * i);
    placed[4 * i + 3] = point.x * normal.x + point.y * normal.y + point.z * normal.z;
  }
  for (let face = 0; face < faceCount; face++) {
    let corners = 0;
    let isCut = false;
    let from = 4 * faceVertices[faceStarts[face + 1] - 1];
    for (let i = faceStarts[face]; i < faceStarts[face + 1]; i++) {
      const to = 4 * faceVertices[i];
      const isWet = placed[to + 3] < 0;
      if (isWet !== placed[from + 3] < 0) {
        isCut = true;
        addCorner(findCrossing(from, to, isWet ? entry : exit), corners++, out);
      }
      if (isWet) addCorner(point.load(placed, to), corners++, out);
      from = to;
    }
    if (isCut) addWaterline(normal, out);
  }
  out.moment.addScaled(out.moment, apex, out.volume);
}

function findCrossing(from: number, to: number, out: Vec3): Vec3 {
  const share = placed[from + 3] / (placed[from + 3] - placed[to + 3]);
  out.x = placed[from] + share * (placed[to] - placed[from]);
  out.y = placed[from + 1] + share * (placed[to + 1] - placed[from + 1]);
  out.z = placed[from + 2] + share * (placed[to + 2] - placed[from + 2]);
  return out;
}

/** Takes the corners of a face's wet part in turn, and adds the tetrahedra of their fan. */
function addCorner(corner: Vec3, index: number, out: Displacement): void {
  if (index === 0) first.copy(corner);
  else if (index > 1) {
    const { x, y, z } = product.cross(previous, corner);
    const volume = (x * first.x + y * first.y + z * first.z) / 6;
    out.volume += volume;
    out.moment.x += (volume * (first.x + previous.x + corner.x)) / 4;
    out.moment.y += (volume * (first.y + previous.y + corner.y)) / 4;
    out.moment.z += (volume * (first.z + previous.z + corner.z)) / 4;
  }
  previous.copy(corner);
}

/** Adds to the waterplane the triangle of the apex and a face's waterline. */
function addWaterline(normal: Vec3, out: Displacement): void {
  product.cross(entry, exit);
  const area = (product.x * normal.x + product.y * normal.y + product.z * normal.z) / 2;
  // About its centre, a triangle has a twelfth of the second moment of its three corners.
  const x = (entry.x + exit.x) / 3;
  const z = (entry.z + exit.z) / 3;
  out.area += area;
  out.x += area * (apex.x + x);
  out.z += area * (apex.z + z);
  out.xx += area * ((entry.x * entry.x + exit.x * exit.x - 3 * x * x) / 12 + (apex.x + x) * (apex.x + x));
  out.zz += area * ((entry.z * entry.z + exit.z * exit.z - 3 * z * z) / 12 + (apex.z + z) * (apex.z + z));
  out.xz += area * ((entry.x * entry.z + exit.x * exit.z - 3 * x * z) / 12 + (apex.x + x) * (apex.z + z));
}

function addDiscs(profile: Profile, pose: Pose, { normal, offset }: HalfSpace, out: Displacement): void {
  axis.rotate(pose.rotation, axis.set(0, 1, 0));
  cut.rise = axis.dot(normal);
  cut.depth = offset - pose.position.dot(normal);
  const { x, y, z } = across.addScaled(normal, axis, -cut.rise);
  cut.tilt = Math.max(Math.sqrt(x * x + y * y + z * z), LEAST_TILT);
  if (cut.tilt > LEAST_TILT) across.scale(across, 1 / cut.tilt);
  else across.perpendicular(axis);
  chord.cross(axis, across);

  // About the side's middle, its radius is mean · (1 + taper · y / half).
  const { bottom, top } = profile;
  const mean = (top.rimRadius + bottom.rimRadius) / 2;
  const taper = (top.rimRadius - bottom.rimRadius) / (2 * mean);
  const middle = (top.rimY + bottom.rimY) / 2;
  const half = (top.rimY - bottom.rimY) / 2;
  if (half > 0) {
    const b = (2 * mean * mean * taper) / half;
    band.low = bottom.rimY;
    band.high = top.rimY;
    band.c = (mean * mean * taper * taper) / (half * half);
    band.b = b - 2 * band.c * middle;
    band.a = mean * mean - middle * (b - band.c * middle);
    addBand(pose, out);
  }
  for (let side = -1; profile.isRounded && side <= 1; side += 2) {
    const { radius, y, rimY } = side < 0 ? bottom : top;
    band.low = side < 0 ? y - radius : rimY;
    band.high = side < 0 ? rimY : y + radius;
    band.a = radius * radius - y * y;
    band.b = 2 * y;
    band.c = -1;
    addBand(pose, out);
  }
}

/** Splits the band where the surface grazes a disc's rim, (depth − rise · y)² = tilt² · radius², and sums each span. */
function addBand(pose: Pose, out: Displacement): void {
  const { low, high, a, b, c } = band;
  const { tilt, rise, depth } = cut;
  const squared = tilt * tilt;
  const linear = 2 * depth * rise + squared * b;
  const discriminant = 4 * (depth * rise * b + rise * rise * a + c * depth * depth) + squared * (b * b - 4 * a * c);
  const q = (linear + (linear < 0 ? -tilt : tilt) * Math.sqrt(discriminant)) / 2;
  const one = q / (rise * rise - squared * c);
  const other = (depth * depth - squared * a) / q;
  // A root that does not exist is NaN, and fails these comparisons.
  const splitOne = one > low && one < high ? one : low;
  const splitOther = other > low && other < high ? other : low;
  limits[0] = low;
  limits[1] = Math.min(splitOne, splitOther);
  limits[2] = Math.max(splitOne, splitOther);
  limits[3] = high;
  for (let span = 0; span < 3; span++) if (limits[span] < limits[span + 1]) addSpan(span, pose, out);
}

function addSpan(span: number, { position }: Pose, out: Displacement): void {
  const half = (limits[span + 1] - limits[span]) / 2;
  for (let i = 0; i < GAUSS_NODES.length; i++) {
    const y = limits[span] + half * (1 + GAUSS_NODES[i]);
    const thickness = half * GAUSS_WEIGHTS[i];
    const squared = band.a + y * (band.b + y * band.c);
    const radius = Math.sqrt(Math.max(squared, 0));
    const x = (cut.depth - cut.rise * y) / cut.tilt;
    if (x <= -radius) continue;
    const halfChord = x < radius ? Math.sqrt(Math.max(squared - x * x, 0)) : 0;
    const volume = thickness * (x < radius ? squared * acos(-x / radius) + x * halfChord : Math.PI * squared);
    const sideways = (-2 / 3) * halfChord * halfChord * halfChord * thickness;
    out.volume += volume;
    out.moment.x += volume * (position.x + axis.x * y) + across.x * sideways;
    out.moment.y += volume * (position.y + axis.y * y) + across.y * sideways;
    out.moment.z += volume * (position.z + axis.z * y) + across.z * sideways;

    const area = (2 * halfChord * thickness) / cut.tilt;
    const middleX = position.x + axis.x * y + across.x * x;
    const middleZ = position.z + axis.z * y + across.z * x;
    const spread = (halfChord * halfChord) / 3;
    out.area += area;
    out.x += area * middleX;
    out.z += area * middleZ;
    out.xx += area * (middleX * middleX + spread * chord.x * chord.x);
    out.zz += area * (middleZ * middleZ + spread * chord.z * chord.z);
    out.xz += area * (middleX * middleZ + spread * chord.x * chord.z);
  }
}
