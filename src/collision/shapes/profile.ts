/**
 * The outline of a round shape, which is a solid of revolution about its Y axis: a straight side between two ends, which
 * are both flat discs or both parts of balls. Drawing, buoyancy and drag are written against this, and know no kinds.
 */

/** One end of a profile, in metres. */
export interface ProfileEnd {
  /** The radius of the disc or the ball, and the height of its centre. */
  readonly radius: number;
  readonly y: number;
  /** The circle on which it meets the side. */
  readonly rimRadius: number;
  readonly rimY: number;
}

export interface Profile {
  readonly bottom: ProfileEnd;
  readonly top: ProfileEnd;
  /** Whether the ends are parts of balls. */
  readonly isRounded: boolean;
  /** The side's unit normal: its parts away from the axis, and along it. */
  readonly outward: number;
  readonly upward: number;
}

/** The solid that is wrapped round two balls on the axis, neither of which holds the other. */
export function roundedProfile(radius: number, y: number, topRadius: number, topY: number): Profile {
  const upward = radius === topRadius ? 0 : (radius - topRadius) / (topY - y);
  const outward = Math.sqrt(1 - upward * upward);
  const end = (radius: number, y: number) => ({ radius, y, rimRadius: radius * outward, rimY: y + radius * upward });
  return { bottom: end(radius, y), top: end(topRadius, topY), isRounded: true, outward, upward };
}

/** The solid that is wrapped round two discs. */
export function flatProfile(radius: number, topRadius: number, halfHeight: number): Profile {
  const height = 2 * halfHeight;
  const taper = radius - topRadius;
  const slant = Math.sqrt(height * height + taper * taper);
  const end = (radius: number, y: number) => ({ radius, y, rimRadius: radius, rimY: y });
  const [bottom, top] = [end(radius, -halfHeight), end(topRadius, halfHeight)];
  return { bottom, top, isRounded: false, outward: height / slant, upward: taper / slant };
}
