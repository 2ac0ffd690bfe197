import type { Bounds } from '../../math/bounds';
import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { betweenRims, type Passage, throughSide } from '../casts/ray-solid';
import { placePointA, turnToward } from '../distance/point-distance';
import type { Separation } from '../distance/separation';
import { Frustum, unitDiscReach } from './frustum';
import { measureProfile } from './measure-profile';
import { flatProfile } from './profile';
import { ShapeKind } from './shape';

const axis = new Vec3();
const reach = new Vec3();
const end = new Vec3();
const corner = new Vec3();

/** A cylinder whose two ends differ in radius. Either may be a tip. */
export class TaperedCylinderShape extends Frustum {
  readonly type = 'cylinder';
  readonly kind = ShapeKind.TaperedCylinder;

  constructor(radius: number, topRadius: number, halfHeight: number) {
    const profile = flatProfile(radius, topRadius, halfHeight);
    const measures = measureProfile(profile);
    super(profile, measures);
    this.bounds.setCentered(this.centroid, reach.set(this.curveRadius, halfHeight, this.curveRadius));
    this.centroid.y = measures.centroidY;
    this.unitInertia.set(measures.across, measures.along, measures.across);
  }

  support({ x, y, z }: Vec3, out: Vec3): Vec3 {
    const { bottom, top } = this.profile;
    const radial = Math.sqrt(x * x + z * z);
    const rim = (top.y - bottom.y) * y >= (bottom.radius - top.radius) * radial ? top : bottom;
    const factor = radial > 0 ? rim.radius / radial : 0;
    return out.set(x * factor, rim.y, z * factor);
  }

  override getBounds(pose: Pose, out: Bounds): Bounds {
    unitDiscReach(axis.rotate(pose.rotation, axis.set(0, 1, 0)), reach);
    out.setCentered(end.addScaled(pose.position, axis, -this.halfHeight), corner.scale(reach, this.radius));
    end.addScaled(pose.position, axis, this.halfHeight);
    out.includePoint(corner.addScaled(end, reach, this.topRadius));
    return out.includePoint(corner.addScaled(end, reach, -this.topRadius));
  }

  cutLine(origin: Vec3, direction: Vec3, out: Passage): boolean {
    return throughSide(this.profile, origin, direction, out) && betweenRims(this.profile, origin, direction, out);
  }

  /** Works in the half-plane through the axis and the point, where the shape is a trapezoid. */
  override measurePoint(out: Separation): boolean {
    const { bottom, top, outward, upward } = this.profile;
    const { normal, pointB } = out;
    const { x, y, z } = pointB;
    const radial = Math.sqrt(x * x + z * z);
    const isPastTop = (y - top.y) * outward > (radial - top.radius) * upward;
    const isPastBottom = (y - bottom.y) * outward < (radial - bottom.radius) * upward;
    const across = radial - (isPastTop ? top : bottom).radius;
    const up = y - (isPastTop ? top : bottom).y;
    if ((isPastTop || isPastBottom) && across >= 0) {
      out.distance = Math.sqrt(across * across + up * up);
      normal.x = across / out.distance;
      normal.y = up / out.distance;
    } else {
      // Off a rim, the plane that the point is highest above is the nearest.
      const aboveSide = across * outward + up * upward;
      const aboveEnd = Math.abs(y) - top.y;
      out.distance = Math.max(aboveSide, aboveEnd);
      normal.x = aboveSide > aboveEnd ? outward : 0;
      normal.y = aboveSide > aboveEnd ? upward : y < 0 ? -1 : 1;
    }
    turnToward(pointB, normal);
    return placePointA(out);
  }
}
