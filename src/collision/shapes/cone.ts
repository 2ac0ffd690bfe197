import { checkOptions } from '../../input/options';
import type { Bounds } from '../../math/bounds';
import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { betweenRims, findEnds, type Passage } from '../casts/ray-solid';
import { placePointA, turnToward } from '../distance/point-distance';
import type { Separation } from '../distance/separation';
import { readLength } from './dimensions';
import { Frustum, unitDiscReach } from './frustum';
import { flatProfile } from './profile';
import { type Shape, ShapeKind } from './shape';

/** What {@link cone} takes. */
export interface ConeOptions {
  /** The radius of the base in metres. */
  radius: number;
  /** Metres from the base to the tip. */
  height: number;
}

const OPTIONS = new Set(['radius', 'height']);

/** A truly round cone with its tip toward +Y. The origin is halfway between the base and the tip. */
export function cone(options: ConeOptions): Shape {
  checkOptions(options, 'cone', OPTIONS);
  const radius = readLength(options.radius, 'cone radius');
  return new ConeShape(radius, readLength(options.height, 'cone height') / 2);
}

const axis = new Vec3();
const reach = new Vec3();
const end = new Vec3();
const nearest = new Vec3();
const offset = new Vec3();

/** The tip is at y = halfHeight, and the base at y = -halfHeight. */
export class ConeShape extends Frustum {
  readonly type = 'cone';
  readonly kind = ShapeKind.Cone;

  constructor(radius: number, halfHeight: number) {
    const squared = radius * radius;
    const height = 2 * halfHeight;
    const toBase = height / 4;
    const toTip = height - toBase;
    super(flatProfile(radius, 0, halfHeight), {
      volume: (Math.PI * squared * height) / 3,
      innerRadius: Math.min(toBase, (toTip * radius) / Math.sqrt(squared + height * height)),
      coreRadius: Math.max(toTip, Math.sqrt(squared + toBase * toBase)),
      curveRadius: radius,
    });
    this.centroid.y = toBase - halfHeight;
    const across = (3 / 20) * squared + (3 / 80) * height * height;
    this.unitInertia.set(across, (3 / 10) * squared, across);
    this.bounds.min.set(-radius, -halfHeight, -radius);
    this.bounds.max.set(radius, halfHeight, radius);
  }

  support(direction: Vec3, out: Vec3): Vec3 {
    const { radius, halfHeight } = this;
    const { x, y, z } = direction;
    const radial = Math.sqrt(x * x + z * z);
    if (2 * halfHeight * y >= radius * radial) return out.set(0, halfHeight, 0);
    const factor = radial > 0 ? radius / radial : 0;
    return out.set(x * factor, -halfHeight, z * factor);
  }

  override getBounds(pose: Pose, out: Bounds): Bounds {
    axis.rotate(pose.rotation, axis.set(0, 1, 0));
    unitDiscReach(axis, reach).scale(reach, this.radius);
    out.setCentered(end.addScaled(pose.position, axis, -this.halfHeight), reach);
    return out.includePoint(end.addScaled(pose.position, axis, this.halfHeight));
  }

  cutLine(origin: Vec3, direction: Vec3, out: Passage): boolean {
    return throughCone(this, origin, direction, out) && betweenRims(this.profile, origin, direction, out);
  }

  /** Works in the half-plane through the axis and the point, where the cone is a right triangle. */
  override measurePoint(out: Separation): boolean {
    const { radius, halfHeight } = this;
    const { normal, pointB } = out;
    const radial = Math.sqrt(pointB.x * pointB.x + pointB.z * pointB.z);
    const height = 2 * halfHeight;
    const slant = Math.sqrt(radius * radius + height * height);
    const belowTip = halfHeight - pointB.y;
    const base = belowTip - height;
    const side = (radial * height - belowTip * radius) / slant;
    const downSide = (radial * radius + belowTip * height) / slant;
    const isAtRim = downSide > slant && radial > radius;
    if (isAtRim || downSide < 0) {
      const across = isAtRim ? radial - radius : radial;
      const up = isAtRim ? -base : -belowTip;
      out.distance = Math.sqrt(across * across + up * up);
      normal.x = across / out.distance;
      normal.y = up / out.distance;
    } else {
      const isAtBase = base > side || downSide > slant;
      out.distance = isAtBase ? base : side;
      normal.x = isAtBase ? 0 : height / slant;
      normal.y = isAtBase ? -1 : radius / slant;
    }
    turnToward(pointB, normal);
    return placePointA(out);
  }
}

/**
 * The endless cone below the tip. With p measured from the tip and k the squared slope, the double cone is
 * x² + z² - k y² ≤ 0, which along the line is a t² + 2 b t + c ≤ 0. Its discriminant b² - a c is written with the
 * moment m = p × direction, as k (mx² + mz²) - my², which stays exact for a line through the tip.
 */
function throughCone(shape: ConeShape, origin: Vec3, direction: Vec3, out: Passage): boolean {
  const { radius, halfHeight } = shape;
  const { x, y, z } = direction;
  const k = (radius * radius) / (4 * halfHeight * halfHeight);
  const middle = -(origin.x * x + (origin.y - halfHeight) * y + origin.z * z);
  const p = nearest;
  p.x = origin.x + x * middle;
  p.y = origin.y - halfHeight + y * middle;
  p.z = origin.z + z * middle;
  const m = offset.cross(p, direction);
  const discriminant = k * (m.x * m.x + m.z * m.z) - m.y * m.y;
  if (discriminant < 0) return false;
  const a = x * x + z * z - k * y * y;
  const b = p.x * x + p.z * z - k * p.y * y;
  const c = p.x * p.x + p.z * p.z - k * p.y * p.y;
  // The roots at which the quadratic falls and rises through 0, each in the form that does not cancel.
  const q = b < 0 ? Math.sqrt(discriminant) - b : -Math.sqrt(discriminant) - b;
  let enter = q === 0 ? 0 : b < 0 ? c / q : q / a;
  let exit = q === 0 ? 0 : b < 0 ? q / a : c / q;
  if (a > 0) {
    if (p.y + (y * (enter + exit)) / 2 > 0) return false;
  } else if (y < 0) exit = Infinity;
  else enter = -Infinity;
  // A line that is exactly as steep as the side has one root, and that may be on the upper cone.
  if (a === 0 && b * y <= 0) return false;
  out.enter = middle + enter;
  out.exit = middle + exit;
  findEnds(origin, direction, out);
  toConeNormal(shape, out.enterNormal);
  toConeNormal(shape, out.exitNormal);
  return true;
}

/** Turns a point on the side into the normal there. The tip's is +Y. */
function toConeNormal({ radius, halfHeight }: ConeShape, point: Vec3): void {
  const radial = Math.sqrt(point.x * point.x + point.z * point.z);
  point.y = radial > 0 ? (radial * radius) / (2 * halfHeight) : 1;
}
