import { refuse } from '../../input/error';
import { readNumber } from '../../input/scalars';
import { MAX_COORDINATE, readVector, type VectorLike } from '../../input/vectors';
import { Vec3 } from '../../math/vec3';
import { BoxShape } from './box';
import { CapsuleShape, createCapsule } from './capsule';
import { ConeShape } from './cone';
import { HullShape } from './convex-hull';
import { createCylinder } from './cylinder';
import { isLength, LENGTH_RANGE } from './dimensions';
import type { Frustum } from './frustum';
import { HeightfieldShape } from './heightfield';
import { buildHull } from './hull/build-hull';
import { readShape } from './read-shape';
import { type ColliderKind, isConvex, type Shape, ShapeKind } from './shape';
import { SphereShape } from './sphere';
import type { TaperedCapsuleShape } from './tapered-capsule';
import { MeshShape } from './triangle-mesh';
import { findSurface } from './triangulate';

/** Factors that differ by this fraction are equal. Those taken from a single-precision matrix seldom agree better. */
const SCALE_ROUNDING = 1e-6;

const isSameSize = (a: number, b: number): boolean => Math.abs(a - b) <= SCALE_ROUNDING * a;

/**
 * A shape stretched about its own origin, by one factor or by one for each axis. A negative factor mirrors, and fronts
 * stay outward. The result is exact, except that a round shape which would not stay round (or a cone turned upside
 * down) becomes a convex hull.
 */
export function scaled(shape: Shape, scale: number | VectorLike): Shape {
  readShape(shape, 'scaled shape');
  const name = 'scaled scale';
  const factors = new Vec3(1, 1, 1);
  if (typeof scale === 'number') factors.scale(factors, readNumber(scale, name));
  else readVector(scale, name, factors);
  const { x, y, z } = factors;
  if (x === 0 || y === 0 || z === 0) refuse(name, scale, 'other than 0 on every axis', 'A shape cannot be flattened.');
  if (x === 1 && y === 1 && z === 1) return shape;
  if (shape.kind === ShapeKind.Plane) {
    if (y < 0) refuse(name, scale, 'positive on Y for a plane', 'For a ceiling, rotate its body or collider.');
  } else if (!staysInRange(shape, factors)) refuse(name, scale, `such that the shape's size stays ${LENGTH_RANGE}`);
  return (
    SCALERS[shape.kind as ColliderKind](shape as never, factors) ??
    new HullShape(buildHull(scalePoints(findSurface(shape).vertices, factors), 'the scaled points'))
  );
}

function staysInRange(shape: Shape, factors: Vec3): boolean {
  const from = new Vec3().multiply(shape.bounds.min, factors);
  const to = new Vec3().multiply(shape.bounds.max, factors);
  const reach = Math.max(...[from.x, from.y, from.z, to.x, to.y, to.z].map(Math.abs));
  const sizes = [to.x - from.x, to.y - from.y, to.z - from.z].map(Math.abs);
  return reach <= MAX_COORDINATE && (isConvex(shape) ? sizes.every(isLength) : sizes.some(isLength));
}

function scalePoints(coordinates: ArrayLike<number>, { x, y, z }: Vec3): Float64Array {
  const factors = [x, y, z];
  return new Float64Array(coordinates.length).map((_, i) => coordinates[i] * factors[i % 3]);
}

const sizeOf = ({ x, y, z }: Vec3) => new Vec3(Math.abs(x), Math.abs(y), Math.abs(z));
const staysRound = ({ x, z }: Vec3) => isSameSize(Math.abs(x), Math.abs(z));
const isUniform = (factors: Vec3) => staysRound(factors) && isSameSize(Math.abs(factors.x), Math.abs(factors.y));

/** The lower radius, the upper one and half the height. A mirror in Y exchanges the ends. */
function scaleEnds({ radius, topRadius, halfHeight }: Frustum | TaperedCapsuleShape, { x, y }: Vec3) {
  const [lower, upper] = y < 0 ? [topRadius, radius] : [radius, topRadius];
  return [Math.abs(x) * lower, Math.abs(x) * upper, Math.abs(y) * halfHeight] as const;
}

const scaleCylinder = (shape: Frustum, factors: Vec3) =>
  staysRound(factors) ? createCylinder(...scaleEnds(shape, factors)) : null;

/** Each gives a shape of the same kind, or null if only a hull will do. */
const SCALERS: Record<ColliderKind, (shape: never, factors: Vec3) => Shape | null> = {
  [ShapeKind.Sphere]: ({ radius }: SphereShape, factors) =>
    isUniform(factors) ? new SphereShape(Math.abs(factors.x) * radius) : null,
  [ShapeKind.Capsule]: ({ radius, halfSegment }: CapsuleShape, factors) =>
    isUniform(factors) ? new CapsuleShape(Math.abs(factors.x) * radius, Math.abs(factors.y) * halfSegment) : null,
  [ShapeKind.TaperedCapsule]: (shape: TaperedCapsuleShape, factors) =>
    isUniform(factors) ? createCapsule(...scaleEnds(shape, factors)) : null,
  [ShapeKind.Cylinder]: scaleCylinder,
  [ShapeKind.TaperedCylinder]: scaleCylinder,
  [ShapeKind.Cone]: ({ radius, halfHeight }: ConeShape, factors) =>
    staysRound(factors) && factors.y > 0 ? new ConeShape(Math.abs(factors.x) * radius, factors.y * halfHeight) : null,
  [ShapeKind.Box]: ({ halfExtents }: BoxShape, factors) =>
    new BoxShape(new Vec3().multiply(sizeOf(factors), halfExtents)),
  [ShapeKind.Hull]: () => null,
  [ShapeKind.Mesh]: scaleMesh,
  [ShapeKind.Heightfield]: ({ heights, columns, rows, scale }: HeightfieldShape, factors) =>
    new HeightfieldShape({ heights, columns, rows, scale: new Vec3().multiply(scale, factors) }),
  [ShapeKind.Plane]: (shape: Shape) => shape,
};

function scaleMesh({ vertices, indices, doubleSided, isMirrored }: MeshShape, factors: Vec3): Shape {
  const mirrors = factors.x * factors.y * factors.z < 0;
  const wound = mirrors ? indices.map((_, i) => indices[i + (i % 3 === 1 ? 1 : i % 3 === 2 ? -1 : 0)]) : indices;
  return new MeshShape(
    { vertices: scalePoints(vertices, factors), indices: wound, doubleSided },
    mirrors !== isMirrored,
  );
}
