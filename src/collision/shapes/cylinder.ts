import { checkOptions } from '../../input/options';
import type { Bounds } from '../../math/bounds';
import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { betweenRims, type Passage, throughTube } from '../casts/ray-solid';
import { placePointA, turnToward } from '../distance/point-distance';
import type { Separation } from '../distance/separation';
import { readLength } from './dimensions';
import { Frustum, unitDiscReach } from './frustum';
import { flatProfile } from './profile';
import { type Shape, ShapeKind } from './shape';
import { TaperedCylinderShape } from './tapered-cylinder';

/** What {@link cylinder} takes. */
export interface CylinderOptions {
  /** Metres. */
  radius: number;
  /**
   * Metres. The radius of the upper end, for a cylinder that tapers; `radius` is then the lower one's, and one of the two
   * may be 0. Default: `radius`.
   */
  topRadius?: number | undefined;
  /** Metres from one flat end to the other. */
  height: number;
}

const OPTIONS = new Set(['radius', 'topRadius', 'height']);

/** A truly round cylinder, centred on the origin, along Y. */
export function cylinder(options: CylinderOptions): Shape {
  checkOptions(options, 'cylinder', OPTIONS);
  const { radius: given, topRadius: givenTop } = options;
  const radius = given === 0 && givenTop ? 0 : readLength(given, 'cylinder radius');
  const topRadius = givenTop === undefined ? radius : givenTop === 0 ? 0 : readLength(givenTop, 'cylinder topRadius');
  return createCylinder(radius, topRadius, readLength(options.height, 'cylinder height') / 2);
}

export const createCylinder = (radius: number, topRadius: number, halfHeight: number): Shape =>
  radius === topRadius
    ? new CylinderShape(radius, halfHeight)
    : new TaperedCylinderShape(radius, topRadius, halfHeight);

const axis = new Vec3();
const reach = new Vec3();

export class CylinderShape extends Frustum {
  readonly type = 'cylinder';
  readonly kind = ShapeKind.Cylinder;

  constructor(radius: number, halfHeight: number) {
    const squared = radius * radius;
    super(flatProfile(radius, radius, halfHeight), {
      volume: 2 * Math.PI * squared * halfHeight,
      innerRadius: Math.min(radius, halfHeight),
      coreRadius: Math.sqrt(squared + halfHeight * halfHeight),
      curveRadius: radius,
    });
    const across = squared / 4 + (halfHeight * halfHeight) / 3;
    this.unitInertia.set(across, squared / 2, across);
    this.bounds.setCentered(this.centroid, reach.set(radius, halfHeight, radius));
  }

  support(direction: Vec3, out: Vec3): Vec3 {
    const { x, y, z } = direction;
    const radial = Math.sqrt(x * x + z * z);
    const factor = radial > 0 ? this.radius / radial : 0;
    return out.set(x * factor, this.halfHeight * (y < 0 ? -1 : 1), z * factor);
  }

  override getBounds(pose: Pose, out: Bounds): Bounds {
    axis.rotate(pose.rotation, axis.set(0, 1, 0));
    unitDiscReach(axis, reach).scale(reach, this.radius);
    reach.addScaled(reach, axis.set(Math.abs(axis.x), Math.abs(axis.y), Math.abs(axis.z)), this.halfHeight);
    return out.setCentered(pose.position, reach);
  }

  cutLine(origin: Vec3, direction: Vec3, out: Passage): boolean {
    return throughTube(this, origin, direction, out) && betweenRims(this.profile, origin, direction, out);
  }

  /** Works in the half-plane through the axis and the point, where the cylinder is a rectangle. */
  override measurePoint(out: Separation): boolean {
    const { radius, halfHeight } = this;
    const { normal, pointB } = out;
    const { x, y, z } = pointB;
    const side = Math.sqrt(x * x + z * z) - radius;
    const end = Math.abs(y) - halfHeight;
    const isAtRim = side > 0 && end > 0;
    out.distance = isAtRim ? Math.sqrt(side * side + end * end) : Math.max(side, end);
    normal.x = isAtRim ? side / out.distance : +(side > end);
    normal.y = (y < 0 ? -1 : 1) * (isAtRim ? end / out.distance : 1 - normal.x);
    turnToward(pointB, normal);
    return placePointA(out);
  }
}
