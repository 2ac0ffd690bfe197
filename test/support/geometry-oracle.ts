/**
 * A slow signed distance between any two shapes that shares no geometry code with the engine, and random shapes and
 * poses to try it on.
 *
 * The signed distance of convex solids is the greatest gap between their shadows on a line, over all lines. The oracle
 * simply searches the directions. Each one gives a true lower bound, so the oracle can only err low: by about 10⁻⁷ of
 * the shapes' size. A call costs up to a millisecond for each convex piece.
 */

import { box } from '../../src/collision/shapes/box';
import { capsule } from '../../src/collision/shapes/capsule';
import { cone } from '../../src/collision/shapes/cone';
import { convexHull } from '../../src/collision/shapes/convex-hull';
import { cylinder } from '../../src/collision/shapes/cylinder';
import { isConvex, isSurface, ShapeKind } from '../../src/collision/shapes/shape';
import { SphereShape, sphere } from '../../src/collision/shapes/sphere';
import { Triangle } from '../../src/collision/shapes/triangle';
import { IntList } from '../../src/math/int-list';
import { Pose } from '../../src/math/pose';
import { Quat } from '../../src/math/quat';
import { Vec3 } from '../../src/math/vec3';

const AXES = [new Vec3(1, 0, 0), new Vec3(0, 1, 0), new Vec3(0, 0, 1)];

/** A convex shape in the world, as the hull of some points, balls, and discs about one axis, swollen by a rounding. */
class Solid {
  points = [];
  discs = [];
  edges = [];
  normals = [];
  rounding = 0;
  balls = [];

  constructor(shape, pose, origin) {
    const turn = (v) => new Vec3().rotate(pose.rotation, v);
    const offset = new Vec3().sub(pose.position, origin);
    const place = (x, y, z) => new Vec3().add(turn(new Vec3(x, y, z)), offset);
    this.axis = turn(AXES[1]);
    if (shape.kind === ShapeKind.Sphere || shape.kind === ShapeKind.Capsule) {
      const half = shape.halfSegment ?? 0;
      this.points = [place(0, half, 0), place(0, -half, 0)];
      this.edges = [this.axis];
      this.rounding = shape.radius;
    } else if (shape.kind === ShapeKind.TaperedCapsule) {
      const { radius, topRadius, halfHeight } = shape;
      this.rounding = Math.min(radius, topRadius);
      this.balls = [
        { center: place(0, radius - halfHeight, 0), radius: radius - this.rounding },
        { center: place(0, halfHeight - topRadius, 0), radius: topRadius - this.rounding },
      ];
      this.edges = [this.axis];
    } else if (shape.type === 'cylinder' || shape.type === 'cone') {
      this.discs = [
        { center: place(0, -shape.halfHeight, 0), radius: shape.radius },
        { center: place(0, shape.halfHeight, 0), radius: shape.topRadius },
      ];
      this.edges = this.normals = [this.axis];
    } else if (shape.kind === ShapeKind.Triangle) {
      this.points = [shape.a, shape.b, shape.c].map(({ x, y, z }) => place(x, y, z));
      this.edges = this.points.map((point, i) => new Vec3().sub(this.points[(i + 1) % 3], point));
      this.normals = [new Vec3().cross(this.edges[0], this.edges[1])];
    } else {
      const { vertices: v, vertexCount, planes, faceCount, edges, edgeCount } = shape.polytope;
      for (let i = 0; i < vertexCount; i++) this.points.push(place(v[3 * i], v[3 * i + 1], v[3 * i + 2]));
      for (let i = 0; i < faceCount; i++) this.normals.push(turn(new Vec3().load(planes, 4 * i)));
      for (let i = 0; i < edgeCount; i++) {
        this.edges.push(new Vec3().sub(this.points[edges[4 * i]], this.points[edges[4 * i + 1]]));
      }
      if (shape.kind === ShapeKind.Box) this.edges = AXES.map(turn);
    }
  }

  /** How far the solid reaches along a unit vector. */
  reach(x, y, z) {
    let reach = -Infinity;
    for (const p of this.points) reach = Math.max(reach, p.x * x + p.y * y + p.z * z);
    if (this.discs.length > 0) {
      const { x: u, y: v, z: w } = this.axis;
      const sine = Math.sqrt((y * w - z * v) ** 2 + (z * u - x * w) ** 2 + (x * v - y * u) ** 2);
      for (const { center: p, radius } of this.discs)
        reach = Math.max(reach, p.x * x + p.y * y + p.z * z + radius * sine);
    }
    for (const { center: p, radius } of this.balls) reach = Math.max(reach, p.x * x + p.y * y + p.z * z + radius);
    return reach + this.rounding;
  }
}

const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** Golden-section search for the peak of `f` between `low` and `high`. Returns where it is, and its value. */
export function findPeak(f, low, high, rounds = 36) {
  let left = high - GOLDEN * (high - low);
  let right = low + GOLDEN * (high - low);
  let atLeft = f(left);
  let atRight = f(right);
  for (let round = 0; round < rounds; round++) {
    if (atLeft > atRight) {
      high = right;
      right = left;
      atRight = atLeft;
      left = high - GOLDEN * (high - low);
      atLeft = f(left);
    } else {
      low = left;
      left = right;
      atLeft = atRight;
      right = low + GOLDEN * (high - low);
      atRight = f(right);
    }
  }
  return atLeft > atRight ? { at: left, value: atLeft } : { at: right, value: atRight };
}

/** Directions spread evenly over the sphere, along Fibonacci's spiral. */
const SPREAD = Array.from({ length: 150 }, (_, i) => {
  const y = 1 - (2 * i + 1) / 150;
  const [radius, angle] = [Math.sqrt(1 - y * y), 2 * Math.PI * GOLDEN * i];
  return new Vec3(radius * Math.cos(angle), y, radius * Math.sin(angle));
});

function gapBetween(a, b, x, y, z) {
  const factor = 1 / Math.sqrt(x * x + y * y + z * z);
  return -a.reach(x * factor, y * factor, z * factor) - b.reach(-x * factor, -y * factor, -z * factor);
}

/** Searches a square of directions about the best so far, and again about the winner while that lies at the rim. */
function climb(a, b, start) {
  let best = start;
  for (let round = 0, width = 0.25; round < 12; round++) {
    const n = best.normal;
    const s = new Vec3().perpendicular(n);
    const t = new Vec3().cross(n, s);
    const gapAt = (u, v) => gapBetween(a, b, n.x + s.x * u + t.x * v, n.y + s.y * u + t.y * v, n.z + s.z * u + t.z * v);
    const bestAcross = (u) => findPeak((v) => gapAt(u, v), -width, width);
    const u = findPeak((u) => bestAcross(u).value, -width, width).at;
    const { at: v, value } = bestAcross(u);
    if (!(value > best.distance)) break;
    const normal = new Vec3().addScaled(n, s, u);
    best = { distance: value, normal: normal.addScaled(normal, t, v).normalize(normal) };
    if (Math.max(Math.abs(u), Math.abs(v)) < 0.99 * width) break;
  }
  return best;
}

function separateSolids(a, b) {
  const axes = [...a.normals, ...b.normals, ...a.edges.flatMap((e) => b.edges.map((f) => new Vec3().cross(e, f)))];
  const tried = [...SPREAD, ...axes, ...axes.map((axis) => new Vec3().negate(axis))]
    .filter((axis) => axis.lengthSquared() > 1e-30)
    .map((axis) => ({ distance: gapBetween(a, b, axis.x, axis.y, axis.z), normal: new Vec3().normalize(axis) }))
    .sort((p, q) => q.distance - p.distance);

  // Where flat-sided cores overlap, the best axis is a face's normal or square to two edges.
  let best = tried[0];
  const isFlatSided = [a, b].every(({ discs, balls }) => discs.length + balls.length === 0);
  if (isFlatSided && best.distance + a.rounding + b.rounding < -1e-9) {
    if (a.points.length > 3 || b.points.length > 3) return best;
  }
  // Cores that are apart have only one peak.
  const starts = [];
  for (const start of tried) {
    if (starts.length === 4 || (starts.length > 0 && best.distance + a.rounding + b.rounding > 0)) break;
    if (starts.some((other) => other.normal.dot(start.normal) > 0.95)) continue;
    starts.push(start);
    const peak = climb(a, b, start);
    if (peak.distance > best.distance) best = peak;
  }
  return best;
}

/** Every triangle of a mesh or a heightfield, in its own space. */
export function trianglesOf(surface) {
  const found = new IntList();
  surface.findTriangles(surface.bounds, found);
  return Array.from(found.items.subarray(0, found.count), (index) => surface.getTriangle(index, new Triangle()));
}

/** The gap between the shadows of two convex shapes on the line from A to B along `normal`, in the world. */
export function gapAlong(a, poseA, b, poseB, { x, y, z }) {
  return gapBetween(new Solid(a, poseA, poseA.position), new Solid(b, poseB, poseA.position), x, y, z);
}

/**
 * `{ distance, normal }`: the signed distance, and the world direction from A to B in which it is measured. At least
 * one shape must be convex. For a surface, it is the least over its triangles, each taken alone and from both sides.
 */
export function oracleSeparation(a, poseA, b, poseB) {
  if (!isConvex(b)) {
    if (!isConvex(a)) throw new Error('The oracle needs one convex shape.');
    const { distance, normal } = oracleSeparation(b, poseB, a, poseA);
    return { distance, normal: normal.negate(normal) };
  }
  const solid = new Solid(b, poseB, poseA.position);
  if (isConvex(a)) return separateSolids(new Solid(a, poseA, poseA.position), solid);
  if (!isSurface(a)) {
    const normal = new Vec3().rotate(poseA.rotation, AXES[1]);
    return { distance: -solid.reach(-normal.x, -normal.y, -normal.z), normal };
  }
  const pieces = trianglesOf(a).map((triangle) => {
    const piece = new Solid(triangle, poseA, poseA.position);
    return { piece, atLeast: Math.max(...SPREAD.map(({ x, y, z }) => gapBetween(piece, solid, x, y, z))) };
  });
  let least = { distance: Infinity, normal: new Vec3() };
  for (const { piece, atLeast } of pieces.sort((p, q) => p.atLeast - q.atLeast)) {
    if (atLeast >= least.distance) break;
    const found = separateSolids(piece, solid);
    if (found.distance < least.distance) least = found;
  }
  return least;
}

/** The gap between two shapes or, if negative, their depth. */
export const oracleDistance = (a, poseA, b, poseB) => oracleSeparation(a, poseA, b, poseB).distance;

/** A shape of no size. */
export const POINT = new SphereShape(0);

/** The signed distance of a world point from a shape's surface. */
export const oraclePointDistance = (shape, pose, point) => oracleDistance(shape, pose, POINT, poseAt(point));

export function poseAt(position, rotation = new Quat()) {
  const pose = new Pose();
  pose.position.copy(position);
  pose.rotation.copy(rotation);
  return pose;
}

/** A free-standing triangle whose edges are all ridges. */
export function makeTriangle(a, b, c) {
  const triangle = new Triangle();
  triangle.a.copy(a);
  triangle.b.copy(b);
  triangle.c.copy(c);
  triangle.normal.cross(new Vec3().sub(b, a), new Vec3().sub(c, a)).normalize(triangle.normal);
  triangle.frontRidges = triangle.backRidges = 7;
  return triangle;
}

export const CONVEX_TYPES = ['sphere', 'capsule', 'box', 'convexHull', 'cylinder', 'cone'];
export const TAPERED_TYPES = ['taperedCapsule', 'taperedCylinder'];

/** Seeded numbers, directions, poses and shapes. */
export class RandomGeometry {
  constructor(seed) {
    this.state = seed >>> 0;
  }

  /** From 0 up to 1, by Tommy Ettinger's Mulberry32. */
  next() {
    this.state = (this.state + 0x6d2b79f5) >>> 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  between(low, high) {
    return low + (high - low) * this.next();
  }

  /** Spread evenly over the orders of magnitude. */
  size(low, high) {
    return low * (high / low) ** this.next();
  }

  pick(choices) {
    return choices[Math.floor(this.next() * choices.length)];
  }

  /** A point of the cube that reaches this far from the origin. */
  vector(reach = 1) {
    return new Vec3(this.between(-reach, reach), this.between(-reach, reach), this.between(-reach, reach));
  }

  direction() {
    for (;;) {
      const v = this.vector();
      if (v.length() > 0.1 && v.length() < 1) return v.normalize(v);
    }
  }

  rotation() {
    return new Quat().setAxisAngle(this.direction(), this.between(0, 2 * Math.PI));
  }

  /** Quarter turns about the axes, which leave faces and edges parallel. */
  squareRotation() {
    const quarters = () => new Quat().setAxisAngle(this.pick(AXES), (this.pick([0, 1, 2, 3]) * Math.PI) / 2);
    return new Quat().multiply(quarters(), quarters());
  }

  pose(reach = 1) {
    return poseAt(this.vector(reach), this.rotation());
  }

  /** A convex shape whose dimensions lie between `low` and `high` metres. A wide range gives plates and rods. */
  convex(type = this.pick(CONVEX_TYPES), low = 0.2, high = 2) {
    const [x, y, z] = [this.size(low, high), this.size(low, high), this.size(low, high)];
    if (type === 'sphere') return sphere({ radius: x / 2 });
    if (type === 'capsule') return capsule({ radius: x / 2, height: x + y });
    if (type === 'box') return box({ size: [x, y, z] });
    if (type === 'cylinder') return cylinder({ radius: x / 2, height: y });
    if (type === 'cone') return cone({ radius: x / 2, height: y });
    if (type === 'taperedCapsule') return capsule({ radius: x / 2, topRadius: z / 2, height: Math.max(x, z) + y });
    if (type === 'taperedCylinder') return cylinder({ radius: x / 2, topRadius: z / 2, height: y });
    const point = () => new Vec3().multiply(this.direction(), new Vec3(x / 2, y / 2, z / 2));
    if (type === 'triangle') return makeTriangle(point(), point(), point());
    if (type === 'convexHull') return convexHull({ points: Array.from({ length: this.pick([5, 8, 16]) }, point) });
    throw new Error(`No random ${type}.`);
  }
}
