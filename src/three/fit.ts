/** Turns triangles into a shape. A primitive lies along the axes of the triangles' space, and holds every vertex. */

import { box, capsule, convexHull, cylinder, type Shape, sphere, triangleMesh } from 'ballast-physics';
import { Box3, Quaternion, Vector3 } from 'three';
import type { Triangles } from './triangles';

export const FITS = ['mesh', 'hull', 'box', 'sphere', 'capsule', 'cylinder'] as const;

/** What to make of a mesh: its own triangles, their convex hull, or a primitive that holds them. */
export type Fit = (typeof FITS)[number];

/** A shape, and where it lies in the triangles' space. */
export interface FittedShape {
  shape: Shape;
  position: Vector3;
  rotation: Quaternion;
}

/** Metres. A solid round a flat mesh is this thick, since it needs a volume. */
const LEAST_THICKNESS = 0.001;

const UP = new Vector3(0, 1, 0);
const AXES = [UP, new Vector3(1, 0, 0), new Vector3(0, 0, 1)];

export function fitShape({ vertices, indices }: Triangles, fit: Fit, doubleSided: boolean): FittedShape {
  const position = new Vector3();
  const rotation = new Quaternion();
  if (fit === 'mesh') return { shape: triangleMesh({ vertices, indices, doubleSided }), position, rotation };
  if (fit === 'hull') return { shape: convexHull({ points: vertices }), position, rotation };

  const bounds = new Box3().setFromArray(vertices);
  bounds.getCenter(position);
  if (fit === 'box') {
    return {
      shape: box({ size: bounds.getSize(new Vector3()).clampScalar(LEAST_THICKNESS, Infinity) }),
      position,
      rotation,
    };
  }
  const points = Array.from({ length: vertices.length / 3 }, (_, i) =>
    new Vector3().fromArray(vertices, 3 * i).sub(position),
  );
  if (fit === 'sphere')
    return { shape: sphere({ radius: reach(points, (point) => point.length()) }), position, rotation };

  const candidates = AXES.map((axis) => ({ axis, shape: fitAlong(axis, points, fit) }));
  const { axis, shape } = candidates.reduce((best, next) => (next.shape.volume < best.shape.volume ? next : best));
  return { shape, position, rotation: rotation.setFromUnitVectors(UP, axis) };
}

const reach = (points: Vector3[], measure: (point: Vector3) => number): number =>
  points.reduce((most, point) => Math.max(most, measure(point)), LEAST_THICKNESS / 2);

function fitAlong(axis: Vector3, points: Vector3[], fit: 'capsule' | 'cylinder'): Shape {
  const along = (point: Vector3) => Math.abs(point.dot(axis));
  const acrossSquared = (point: Vector3) => Math.max(0, point.lengthSq() - along(point) * along(point));
  const radius = reach(points, (point) => Math.sqrt(acrossSquared(point)));
  if (fit === 'cylinder') return cylinder({ radius, height: 2 * reach(points, along) });
  // A point off the axis meets the cap short of the tip.
  const shortfall = (point: Vector3) => radius - Math.sqrt(Math.max(0, radius * radius - acrossSquared(point)));
  const tip = reach(points, (point) => along(point) + shortfall(point));
  return capsule({ radius, height: 2 * Math.max(radius, tip) });
}
