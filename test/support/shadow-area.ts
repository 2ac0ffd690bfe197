/** The area that a convex shape shows to the wind, which is that of its shadow. Every shape has a closed form. */

import type { CapsuleShape } from '../../src/collision/shapes/capsule';
import type { CylinderShape } from '../../src/collision/shapes/cylinder';
import type { Polytope } from '../../src/collision/shapes/polytope';
import { type ConvexShape, ShapeKind } from '../../src/collision/shapes/shape';
import { acos } from '../../src/math/trigonometry';
import { Vec3 } from '../../src/math/vec3';

const origin = new Vec3();
const previous = new Vec3();
const corner = new Vec3();
const product = new Vec3();

/** For each face of a polytope, its area times its normal. */
const faceVectors = new WeakMap<Polytope, Float64Array>();

/** The area in m² of a shape's shadow along a unit vector in its own space. */
export function getExposedArea(shape: ConvexShape, direction: Vec3): number {
  if (shape.polytope) return getPolytopeShadow(shape.polytope, direction);
  const { radius, topRadius, halfHeight } = shape as CylinderShape;
  const disc = Math.PI * radius * radius;
  if (shape.kind === ShapeKind.Sphere) return disc;
  const along = Math.abs(direction.y);
  const across = Math.sqrt(direction.x * direction.x + direction.z * direction.z);
  if (shape.kind === ShapeKind.Capsule) return disc + 4 * radius * (shape as CapsuleShape).halfSegment * across;
  if (shape.kind === ShapeKind.Cylinder) return disc * along + 4 * radius * halfHeight * across;
  if (shape.kind === ShapeKind.TaperedCapsule) {
    return wrapCircles(radius, topRadius, (2 * halfHeight - radius - topRadius) * across);
  }
  // The ends cast ellipses, which are circles squashed by `along`.
  if (shape.kind === ShapeKind.TaperedCylinder)
    return along * wrapCircles(radius, topRadius, (2 * halfHeight * across) / along);

  // A cone's base casts an ellipse. If the tip falls outside it, two tangents join them.
  const tip = 2 * halfHeight * across;
  const minor = radius * along;
  if (tip <= minor) return disc * along;
  return radius * (minor * (Math.PI - acos(minor / tip)) + Math.sqrt(tip * tip - minor * minor));
}

/** The area inside a string that is drawn tight round two circles. */
function wrapCircles(radius: number, other: number, apart: number): number {
  const [small, large] = [Math.min(radius, other), Math.max(radius, other)];
  if (apart <= large - small) return Math.PI * large * large;
  const angle = acos((large - small) / apart);
  return large * large * (Math.PI - angle) + small * small * angle + (large + small) * apart * Math.sin(angle);
}

/** The front faces cover the shadow once, and so do the back faces. */
function getPolytopeShadow(polytope: Polytope, { x, y, z }: Vec3): number {
  const vectors = faceVectors.get(polytope) ?? measureFaces(polytope);
  let sum = 0;
  for (let i = 0; i < vectors.length; i += 3) sum += Math.abs(vectors[i] * x + vectors[i + 1] * y + vectors[i + 2] * z);
  return sum / 2;
}

function measureFaces(polytope: Polytope): Float64Array {
  const { vertices, faceCount, faceStarts, faceVertices } = polytope;
  const vectors = new Float64Array(3 * faceCount);
  for (let face = 0; face < faceCount; face++) {
    origin.load(vertices, 3 * faceVertices[faceStarts[face]]);
    previous.set(0, 0, 0);
    for (let i = faceStarts[face] + 1; i < faceStarts[face + 1]; i++) {
      product.cross(previous, corner.load(vertices, 3 * faceVertices[i]).sub(corner, origin));
      previous.load(vectors, 3 * face).addScaled(previous, product, 1 / 2);
      previous.store(vectors, 3 * face);
      previous.copy(corner);
    }
  }
  faceVectors.set(polytope, vectors);
  return vectors;
}
