/** The mass properties and the radii of any solid of revolution, summed over the discs that it is a stack of. */

import type { Profile } from './profile';

/** The three-point Gauss–Legendre rule on 0 to 1. It is exact here, as no integrand is above the fourth degree. */
const RULE = [
  [0.1127016653792583, 5 / 18],
  [0.5, 8 / 18],
  [0.8872983346207417, 5 / 18],
];

/** Each disc's height, the square of its radius, and the volume that it stands for. */
function listDiscs({ bottom, top, isRounded }: Profile) {
  const band = (low: number, high: number, squaredAt: (y: number, share: number) => number) =>
    RULE.map(([share, weight]) => {
      const y = low + share * (high - low);
      const squared = squaredAt(y, share);
      return { y, squared, volume: Math.PI * squared * weight * (high - low) };
    });
  const discs = band(bottom.rimY, top.rimY, (_, share) => {
    const radius = bottom.rimRadius + share * (top.rimRadius - bottom.rimRadius);
    return radius * radius;
  });
  if (!isRounded) return discs;
  const onBall = (end: typeof top) => (y: number) => end.radius * end.radius - (y - end.y) * (y - end.y);
  return [
    ...band(bottom.y - bottom.radius, bottom.rimY, onBall(bottom)),
    ...discs,
    ...band(top.rimY, top.y + top.radius, onBall(top)),
  ];
}

/** The moments are for 1 kg, about the centroid. The rest is as in `ConvexShape`. */
export function measureProfile(profile: Profile) {
  const { bottom, top, isRounded, outward, upward } = profile;
  const discs = listDiscs(profile);
  const sum = (of: (disc: (typeof discs)[0]) => number) => discs.reduce((all, disc) => all + disc.volume * of(disc), 0);
  const volume = sum(() => 1);
  const centroidY = sum(({ y }) => y) / volume;
  const along = sum(({ squared }) => squared / 2) / volume;
  const across = along / 2 + sum(({ y }) => (y - centroidY) * (y - centroidY)) / volume;

  const rounding = isRounded ? Math.min(bottom.radius, top.radius) : 0;
  const toSide = bottom.rimRadius * outward + (bottom.rimY - centroidY) * upward;
  const reachOf = ({ radius, y }: typeof top) =>
    isRounded
      ? Math.abs(y - centroidY) + radius - rounding
      : Math.sqrt(radius * radius + (y - centroidY) * (y - centroidY));
  return {
    volume,
    centroidY,
    along,
    across,
    rounding,
    // Between the centres of two balls, where the centroid is, the side is nearer than either end.
    innerRadius: isRounded ? toSide : Math.min(toSide, centroidY - bottom.y, top.y - centroidY),
    coreRadius: Math.max(reachOf(bottom), reachOf(top)),
    curveRadius: Math.max(bottom.radius, top.radius),
  };
}
