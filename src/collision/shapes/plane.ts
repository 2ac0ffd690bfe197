import { refuse } from '../../input/error';
import { MAX_COORDINATE } from '../../input/vectors';
import type { Vec3 } from '../../math/vec3';
import { behindPlanes, type Passage } from '../casts/ray-solid';
import { collidePlane } from '../narrowphase/plane-pair';
import { Family, Shape, ShapeKind, type SolidShape } from './shape';

/** The infinite solid half-space below local y = 0. Place and tilt it with its body's or collider's pose. */
export function plane(): Shape;
export function plane(options?: unknown): Shape {
  // Other engines take a normal or an offset here. Ignoring one would leave the floor silently in the wrong place.
  if (options !== undefined && Object.values(options ?? {}).some((value) => value !== undefined)) {
    refuse("plane's argument", options, 'absent', "Place a plane with its body's position and rotation.");
  }
  return new PlaneShape();
}

/** The plane's normal, and its offset. */
const SURFACE = new Float64Array([0, 1, 0, 0]);

export class PlaneShape extends Shape implements SolidShape {
  readonly type = 'plane';
  readonly kind = ShapeKind.Plane;
  readonly collide = collidePlane;

  constructor() {
    super(Family.HalfSpace);
    this.bounds.min.set(-MAX_COORDINATE, -MAX_COORDINATE, -MAX_COORDINATE);
    this.bounds.max.set(MAX_COORDINATE, 0, MAX_COORDINATE);
  }

  cutLine(origin: Vec3, direction: Vec3, out: Passage): boolean {
    return behindPlanes(SURFACE, origin, direction, out);
  }
}
