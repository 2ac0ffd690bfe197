/** The steps that the shapes' closed forms for `measurePoint` share. */

import type { Vec3 } from '../../math/vec3';
import type { Separation } from './separation';

/** Metres. Below this, the difference of two nearest points is too short to give an exact normal. */
const CLEARLY_APART = 1e-4;

/** Given the nearest points, writes the distance and the normal, unless they are too close together to tell. */
export function measureBetweenPoints(out: Separation): boolean {
  const { pointA, pointB, normal } = out;
  const x = pointB.x - pointA.x;
  const y = pointB.y - pointA.y;
  const z = pointB.z - pointA.z;
  const distance = Math.sqrt(x * x + y * y + z * z);
  if (!(distance > CLEARLY_APART)) return false;
  normal.x = x / distance;
  normal.y = y / distance;
  normal.z = z / distance;
  out.distance = distance;
  return true;
}

/** Turns a normal in the half-plane of +X about the Y axis, into the half-plane of `point`. */
export function turnToward({ x, z }: Vec3, normal: Vec3): void {
  const radial = Math.sqrt(x * x + z * z);
  normal.z = radial > 0 ? (normal.x * z) / radial : 0;
  if (radial > 0) normal.x *= x / radial;
}

/** Given `pointB`, the normal and the distance, writes the nearest point. */
export function placePointA({ pointA, pointB, normal, distance }: Separation): true {
  pointA.x = pointB.x - normal.x * distance;
  pointA.y = pointB.y - normal.y * distance;
  pointA.z = pointB.z - normal.z * distance;
  return true;
}
