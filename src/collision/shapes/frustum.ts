/** What cylinders and cones share: a straight side about the Y axis, between two flat ends. An end of radius 0 is a tip. */

import type { Vec3 } from '../../math/vec3';
import { clipToDisc } from '../narrowphase/clip-disc';
import { clipSegments } from '../narrowphase/clip-segments';
import { BASE, DISC, type Face, TOP } from '../narrowphase/face';
import { LEAST_FACING } from '../narrowphase/tolerances';
import type { Profile } from './profile';
import { ConvexShape } from './shape';

export abstract class Frustum extends ConvexShape {
  /** Metres, at y = -halfHeight. */
  readonly radius: number;
  /** Metres, at y = halfHeight. */
  readonly topRadius: number;
  readonly halfHeight: number;
  declare readonly profile: Profile;

  constructor(profile: Profile, measures: ConstructorParameters<typeof ConvexShape>[0]) {
    super(measures);
    this.profile = profile;
    this.radius = profile.bottom.radius;
    this.topRadius = profile.top.radius;
    this.halfHeight = profile.top.y;
  }

  getFace(out: Face, { x, y, z }: Vec3): Face {
    const { radius, topRadius, halfHeight, profile } = this;
    const radial = Math.sqrt(x * x + z * z);
    const endRadius = y < 0 ? radius : topRadius;
    const towardEnd = endRadius > 0 ? Math.abs(y) : 0;
    const towardSide = radial * profile.outward + y * profile.upward;
    out.rounding = 0;
    // The base of a flat cone can be the nearer to the direction, and yet too steep to clip against.
    if (towardEnd > towardSide && towardEnd > 2 * LEAST_FACING) {
      const sign = y < 0 ? -1 : 1;
      out.count = DISC;
      out.shoulderCount = 0;
      out.id = y < 0 ? BASE : TOP;
      out.clip = clipToDisc;
      out.radius = endRadius;
      out.normal.set(0, sign, 0);
      out.spoke.set(1, 0, 0);
      out.center.set(0, sign * halfHeight, 0);
      return out;
    }
    const { corners } = out.setSegment(clipSegments);
    corners[0] = radial > 0 ? (radius * x) / radial : radius;
    corners[1] = -halfHeight;
    corners[2] = radial > 0 ? (radius * z) / radial : 0;
    corners[3] = radial > 0 ? (topRadius * x) / radial : topRadius;
    corners[4] = halfHeight;
    corners[5] = radial > 0 ? (topRadius * z) / radial : 0;
    return out;
  }

  override getFaceNormal(id: number, out: Vec3): boolean {
    out.set(0, id === TOP ? 1 : -1, 0);
    return id === TOP ? this.topRadius > 0 : id === BASE && this.radius > 0;
  }
}

/** How far a disc of radius 1 about the unit vector `axis` reaches along X, Y and Z. `out` may be `axis`. */
export function unitDiscReach(axis: Vec3, out: Vec3): Vec3 {
  const { x, y, z } = axis;
  return out.set(Math.sqrt(y * y + z * z), Math.sqrt(x * x + z * z), Math.sqrt(x * x + y * y));
}
