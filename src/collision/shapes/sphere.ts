import { checkOptions } from '../../input/options';
import type { Bounds } from '../../math/bounds';
import type { Pose } from '../../math/pose';
import type { Vec3 } from '../../math/vec3';
import { type Passage, throughBall } from '../casts/ray-solid';
import { measureBetweenPoints } from '../distance/point-distance';
import type { Separation } from '../distance/separation';
import type { Face } from '../narrowphase/face';
import { readLength } from './dimensions';
import { type Profile, roundedProfile } from './profile';
import { ConvexShape, type Shape, ShapeKind } from './shape';

/** What {@link sphere} takes. */
export interface SphereOptions {
  /** Metres. */
  radius: number;
}

const OPTIONS = new Set(['radius']);

/** A ball about the origin. */
export function sphere(options: SphereOptions): Shape {
  checkOptions(options, 'sphere', OPTIONS);
  return new SphereShape(readLength(options.radius, 'sphere radius'));
}

export class SphereShape extends ConvexShape {
  readonly type = 'sphere';
  readonly kind = ShapeKind.Sphere;
  readonly radius: number;
  declare readonly profile: Profile;

  constructor(radius: number) {
    super({ volume: (4 / 3) * Math.PI * radius * radius * radius, rounding: radius, innerRadius: radius });
    this.radius = radius;
    this.profile = roundedProfile(radius, 0, radius, 0);
    const moment = (2 / 5) * radius * radius;
    this.unitInertia.set(moment, moment, moment);
    this.bounds.includePoint(this.centroid).inflate(radius);
  }

  support(_direction: Vec3, out: Vec3): Vec3 {
    return out.set(0, 0, 0);
  }

  override getBounds(pose: Pose, out: Bounds): Bounds {
    out.min.add(pose.position, this.bounds.min);
    out.max.add(pose.position, this.bounds.max);
    return out;
  }

  getFace(out: Face): Face {
    const { corners } = out;
    corners[0] = corners[1] = corners[2] = 0;
    out.count = 1;
    out.shoulderCount = out.id = 0;
    out.rounding = this.radius;
    return out;
  }

  cutLine(origin: Vec3, direction: Vec3, out: Passage): boolean {
    return throughBall(this, origin, direction, out);
  }

  override measurePoint(out: Separation): boolean {
    out.pointA.set(0, 0, 0);
    return measureBetweenPoints(out);
  }
}
