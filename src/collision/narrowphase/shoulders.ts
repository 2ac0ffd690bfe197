/** Adds a hull's shoulders, the vertices just below the face that it rests on, to the patch of that face. */

import { Vec3 } from '../../math/vec3';
import { isWithin } from './clip-disc';
import { nameVertex } from './clip-polygon';
import { DISC, type Face } from './face';
import { type Patch, SEPARATION, STRIDE } from './patch';
import { LEAST_FACING } from './tolerances';

const shoulder = new Vec3();
const foot = new Vec3();

/** Adds those that lie over the other face and within the margin. */
export function clipShoulders(own: Face, other: Face, isOwnA: boolean, patch: Patch): void {
  const { normal } = patch;
  const facing = other.normal.dot(normal);
  if (!other.isFlat || (isOwnA ? -facing : facing) < LEAST_FACING) return;
  const level = other.normal.dot(other.count === DISC ? other.center : foot.load(other.corners, 0));
  patch.reserve(own.shoulderCount + 1);
  for (let i = 0; i < own.shoulderCount; i++) {
    const height = (shoulder.load(own.corners, 3 * (own.count + i)).dot(other.normal) - level) / facing;
    const separation = isOwnA ? -height : height;
    if (separation > patch.margin || !isWithin(other, foot.addScaled(shoulder, normal, -height))) continue;
    (isOwnA ? foot : shoulder).store(patch.points, STRIDE * patch.count);
    patch.points[STRIDE * patch.count + SEPARATION] = separation;
    patch.features[patch.count++] = nameVertex(own, own.count + i, other, isOwnA);
    patch.isUneven = true;
  }
}
