import { refuse } from '../../input/error';
import { checkOptions } from '../../input/options';
import type { Bounds } from '../../math/bounds';
import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { Passage, throughBall, throughTube } from '../casts/ray-solid';
import { measureBetweenPoints } from '../distance/point-distance';
import { measureCapsuleCore } from '../distance/round-cores';
import type { Separation } from '../distance/separation';
import { clipSegments } from '../narrowphase/clip-segments';
import type { Face } from '../narrowphase/face';
import { collideWithCapsule } from '../narrowphase/round-pair';
import { readLength } from './dimensions';
import { type Profile, roundedProfile } from './profile';
import { ConvexShape, type Shape, ShapeKind } from './shape';
import { isTapered, TaperedCapsuleShape } from './tapered-capsule';

/** What {@link capsule} takes. */
export interface CapsuleOptions {
  /** Metres. */
  radius: number;
  /** Metres. The radius of the upper cap, for a capsule that tapers; `radius` is then the lower one's. Default: `radius`. */
  topRadius?: number | undefined;
  /** Metres from tip to tip, both caps included, so at least twice the greater radius. */
  height: number;
}

const OPTIONS = new Set(['radius', 'topRadius', 'height']);

/** The fraction by which a height may fall short of the diameter, as a product of rounded numbers can. */
const HEIGHT_ROUNDING = 1e-12;

/** A cylinder with a half ball on each end, centred on the origin, along Y. */
export function capsule(options: CapsuleOptions): Shape {
  checkOptions(options, 'capsule', OPTIONS);
  const radius = readLength(options.radius, 'capsule radius');
  const height = readLength(options.height, 'capsule height');
  const topRadius = options.topRadius === undefined ? radius : readLength(options.topRadius, 'capsule topRadius');
  const least = 2 * Math.max(radius, topRadius);
  if (height < least * (1 - HEIGHT_ROUNDING)) {
    const remedy = `The height includes both caps: for a straight part of ${height}, pass ${height + radius + topRadius}.`;
    refuse(
      'capsule height',
      height,
      `at least twice the ${topRadius > radius ? 'topRadius' : 'radius'} (${least})`,
      remedy,
    );
  }
  return createCapsule(radius, topRadius, height / 2);
}

export function createCapsule(radius: number, topRadius: number, halfHeight: number): Shape {
  if (isTapered(radius, topRadius, halfHeight)) return new TaperedCapsuleShape(radius, topRadius, halfHeight);
  const greater = Math.max(radius, topRadius);
  return new CapsuleShape(greater, Math.max(0, halfHeight - greater));
}

const reach = new Vec3();
const offset = new Vec3();
const cap = new Passage();

export class CapsuleShape extends ConvexShape {
  readonly type = 'capsule';
  readonly kind = ShapeKind.Capsule;
  readonly radius: number;
  /** Metres. The core is the segment from -halfSegment to halfSegment on Y. */
  readonly halfSegment: number;
  declare readonly profile: Profile;
  override readonly collide = collideWithCapsule;
  readonly measureCore = measureCapsuleCore;

  constructor(radius: number, halfSegment: number) {
    const squared = radius * radius;
    const tube = 2 * Math.PI * squared * halfSegment;
    const caps = (4 / 3) * Math.PI * squared * radius;
    super({ volume: tube + caps, rounding: radius, innerRadius: radius, coreRadius: halfSegment });
    this.radius = radius;
    this.halfSegment = halfSegment;
    this.profile = roundedProfile(radius, -halfSegment, radius, halfSegment);
    // A cap's centroid lies 3/8 of the radius beyond the end of the segment.
    const capsAcross = (2 / 5) * squared + halfSegment * (halfSegment + (3 / 4) * radius);
    const tubeAcross = squared / 4 + (halfSegment * halfSegment) / 3;
    const across = (tube * tubeAcross + caps * capsAcross) / this.volume;
    const along = ((tube / 2 + (2 / 5) * caps) * squared) / this.volume;
    this.unitInertia.set(across, along, across);
    this.bounds.setCentered(this.centroid, reach.set(radius, halfSegment + radius, radius));
  }

  support(direction: Vec3, out: Vec3): Vec3 {
    return out.set(0, this.coreRadius * (direction.y < 0 ? -1 : 1), 0);
  }

  override getBounds(pose: Pose, out: Bounds): Bounds {
    const { radius } = this;
    const { x, y, z } = reach.rotate(pose.rotation, reach.set(0, this.halfSegment, 0));
    return out.setCentered(pose.position, reach.set(Math.abs(x) + radius, Math.abs(y) + radius, Math.abs(z) + radius));
  }

  getFace(out: Face): Face {
    const { corners } = out.setSegment(clipSegments);
    corners[0] = corners[2] = corners[3] = corners[5] = 0;
    corners[4] = this.halfSegment;
    corners[1] = -corners[4];
    out.count = corners[4] > 0 ? 2 : 1;
    out.rounding = this.radius;
    return out;
  }

  /** Where the line crosses the tube beyond an end of the segment, the ball at that end decides in its place. */
  cutLine(origin: Vec3, direction: Vec3, out: Passage): boolean {
    if (!throughTube(this, origin, direction, out)) return false;
    const { halfSegment } = this;
    offset.copy(origin);
    const enterY = origin.y + direction.y * out.enter;
    const exitY = origin.y + direction.y * out.exit;
    if (Math.abs(enterY) > halfSegment) {
      offset.y = origin.y - Math.sign(enterY) * halfSegment;
      if (!throughBall(this, offset, direction, cap)) return false;
      out.enter = cap.enter;
      out.enterNormal.copy(cap.enterNormal);
    }
    if (Math.abs(exitY) > halfSegment) {
      offset.y = origin.y - Math.sign(exitY) * halfSegment;
      if (!throughBall(this, offset, direction, cap)) return false;
      out.exit = cap.exit;
      out.exitNormal.copy(cap.exitNormal);
    }
    return true;
  }

  override measurePoint(out: Separation): boolean {
    const { pointA, pointB } = out;
    pointA.x = pointA.z = 0;
    pointA.y = Math.max(-this.coreRadius, Math.min(pointB.y, this.coreRadius));
    return measureBetweenPoints(out);
  }
}
