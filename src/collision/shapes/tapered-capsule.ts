import type { Bounds } from '../../math/bounds';
import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { betweenRims, Passage, throughBall, throughSide } from '../casts/ray-solid';
import { placePointA, turnToward } from '../distance/point-distance';
import type { Separation } from '../distance/separation';
import { clipSegments } from '../narrowphase/clip-segments';
import type { Face } from '../narrowphase/face';
import { measureProfile } from './measure-profile';
import { type Profile, type ProfileEnd, roundedProfile } from './profile';
import { ConvexShape, ShapeKind } from './shape';

/** The share of the greater radius by which the lesser ball must stand out, for the side's slope to survive rounding. */
const LEAST_PROTRUSION = 1e-9;

const point = new Vec3();
const center = new Vec3();
const reach = new Vec3();
const ball = new Passage();

/**
 * The solid that is wrapped round two balls of different radii. Its rounding is the lesser radius, so its core is wrapped
 * round a point and a ball.
 */
export class TaperedCapsuleShape extends ConvexShape {
  readonly type = 'capsule';
  readonly kind = ShapeKind.TaperedCapsule;
  declare readonly profile: Profile;

  /** `halfHeight` is from the origin to either tip. The arguments must pass `isTapered`. */
  constructor(
    readonly radius: number,
    readonly topRadius: number,
    readonly halfHeight: number,
  ) {
    const profile = roundedProfile(radius, radius - halfHeight, topRadius, halfHeight - topRadius);
    const measures = measureProfile(profile);
    super(measures);
    this.profile = profile;
    this.bounds.setCentered(this.centroid, reach.set(this.curveRadius, halfHeight, this.curveRadius));
    this.centroid.y = measures.centroidY;
    this.unitInertia.set(measures.across, measures.along, measures.across);
  }

  support(direction: Vec3, out: Vec3): Vec3 {
    const { bottom, top, upward } = this.profile;
    return this.supportBall(direction.y >= upward * direction.length() ? top : bottom, direction, out);
  }

  private supportBall({ radius, y }: ProfileEnd, direction: Vec3, out: Vec3): Vec3 {
    const length = direction.length();
    const factor = length > 0 ? (radius - this.rounding) / length : 0;
    return out.set(direction.x * factor, y + direction.y * factor, direction.z * factor);
  }

  /** The segment between the furthest points of the two balls. Where the direction is the side's normal, it is on the side. */
  getFace(out: Face, direction: Vec3): Face {
    const { corners } = out.setSegment(clipSegments);
    this.supportBall(this.profile.bottom, direction, point).store(corners, 0);
    this.supportBall(this.profile.top, direction, point).store(corners, 3);
    out.rounding = this.rounding;
    return out;
  }

  override getBounds(pose: Pose, out: Bounds): Bounds {
    const { bottom, top } = this.profile;
    pose.toWorld(center.set(0, bottom.y, 0), center);
    out.setCentered(center, reach.set(bottom.radius, bottom.radius, bottom.radius));
    pose.toWorld(center.set(0, top.y, 0), center);
    out.includePoint(point.add(center, reach.set(top.radius, top.radius, top.radius)));
    return out.includePoint(point.sub(center, reach));
  }

  /** The solid is the union of the side's part and the balls, so the line enters it at the first and leaves at the last. */
  cutLine(origin: Vec3, direction: Vec3, out: Passage): boolean {
    const { profile } = this;
    if (!(throughSide(profile, origin, direction, out) && betweenRims(profile, origin, direction, out))) {
      out.enter = Infinity;
      out.exit = -Infinity;
    }
    includeBall(profile.bottom, origin, direction, out);
    includeBall(profile.top, origin, direction, out);
    if (out.enter > out.exit) return false;
    // On a rim, rounding could give the normal of the cut between the parts.
    this.findNormal(point.addScaled(origin, direction, out.enter), out.enterNormal);
    this.findNormal(point.addScaled(origin, direction, out.exit), out.exitNormal);
    return true;
  }

  override measurePoint(out: Separation): boolean {
    const { pointB, normal } = out;
    const { radius, y } = this.findNormal(pointB, normal);
    out.distance = pointB.dot(normal) - y * normal.y - radius + this.rounding;
    return placePointA(out);
  }

  /** Writes the normal of the surface that is nearest to `place`. Returns a ball that touches the tangent plane there. */
  private findNormal(place: Vec3, out: Vec3): ProfileEnd {
    const { bottom, top, outward, upward } = this.profile;
    const radial = Math.sqrt(place.x * place.x + place.z * place.z);
    const isPastTop = (place.y - top.y) * outward > radial * upward;
    const end = isPastTop ? top : bottom;
    if (isPastTop || (place.y - bottom.y) * outward < radial * upward) {
      out.normalize(out.set(place.x, place.y - end.y, place.z));
    } else turnToward(place, out.set(outward, upward, 0));
    return end;
  }
}

/** Whether the radii differ, and the greater ball does not hold the lesser. If not, the shape is a plain capsule. */
export function isTapered(radius: number, topRadius: number, halfHeight: number): boolean {
  return radius !== topRadius && halfHeight > Math.max(radius, topRadius) * (1 + LEAST_PROTRUSION);
}

function includeBall(end: ProfileEnd, origin: Vec3, direction: Vec3, out: Passage): void {
  if (!throughBall(end, point.set(origin.x, origin.y - end.y, origin.z), direction, ball)) return;
  out.enter = Math.min(out.enter, ball.enter);
  out.exit = Math.max(out.exit, ball.exit);
}
