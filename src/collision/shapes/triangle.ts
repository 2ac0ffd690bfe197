import { Vec3 } from '../../math/vec3';
import { closestPointOnTriangle } from '../distance/closest-points';
import { measureBetweenPoints } from '../distance/point-distance';
import type { Separation } from '../distance/separation';
import type { Face } from '../narrowphase/face';
import { ConvexShape, ShapeKind } from './shape';

/** A scratch copy of one triangle of a surface, in the surface's space, that convex routines can treat as a shape. */
export class Triangle extends ConvexShape {
  readonly type = 'triangleMesh';
  readonly kind = ShapeKind.Triangle;
  /** The corners, counter-clockwise seen from the front. */
  readonly a = new Vec3();
  readonly b = new Vec3();
  readonly c = new Vec3();
  /** The unit normal of the front. */
  readonly normal = new Vec3();
  /** The triangle's number in the mesh as the user gave it. */
  sourceIndex = 0;
  /** Whether b and c are the user's third and second corner, as they are in a mirrored surface. */
  isMirrored = false;
  /**
   * One bit for each of the edges ab, bc and ca, set if the edge can be felt from the front: it is a ridge, or has no
   * known neighbour. A clear bit means that the surface goes on flat or folds inward there.
   */
  frontRidges = 0;
  /** The same, seen from the back. */
  backRidges = 0;

  support(direction: Vec3, out: Vec3): Vec3 {
    const { a, b, c } = this;
    const alongA = a.dot(direction);
    const alongB = b.dot(direction);
    const alongC = c.dot(direction);
    return out.copy(alongA >= alongB && alongA >= alongC ? a : alongB >= alongC ? b : c);
  }

  getFace(out: Face): Face {
    const { a, b, c, normal } = this;
    a.store(out.corners, 0);
    b.store(out.corners, 3);
    c.store(out.corners, 6);
    out.normal.copy(normal);
    out.count = 3;
    out.shoulderCount = 0;
    out.rounding = 0;
    out.id = 0;
    return out;
  }

  /** It has no inside. */
  cutLine(): boolean {
    return false;
  }

  override measurePoint(out: Separation): boolean {
    closestPointOnTriangle(out.pointB, this.a, this.b, this.c, out.pointA);
    return measureBetweenPoints(out);
  }
}

const side = new Vec3();

/** Sets the normal of a triangle from its corners. */
export function updateNormal(triangle: Triangle): Triangle {
  const { a, b, c, normal } = triangle;
  normal.sub(b, a).cross(normal, side.sub(c, a)).normalize(normal);
  return triangle;
}
