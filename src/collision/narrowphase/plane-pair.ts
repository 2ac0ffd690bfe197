/** Contact with the half-space below y = 0: every corner, end or rim point of the shape that is low enough. */

import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import type { ConvexShape } from '../shapes/shape';
import { addRim } from './clip-disc';
import { DISC, Face } from './face';
import { type Patch, SEPARATION, STRIDE } from './patch';

const down = new Vec3();
const point = new Vec3();
const face = new Face();

/** The plane, as a disc without a rim. */
const ground = Object.assign(new Face(), { normal: new Vec3(0, 1, 0), rounding: 0 });

/** Fills `patch`, in the plane's space. */
export function collidePlane(shape: ConvexShape, pose: Pose, patch: Patch): void {
  const { polytope, rounding } = shape;
  down.unrotate(pose.rotation, patch.normal.set(0, 1, 0)).negate(down);
  patch.distance = pose.position.y - shape.support(down, point).dot(down) - rounding;
  if (patch.distance > patch.margin) return;
  patch.isOnFaceOfA = true;
  if (polytope === null && shape.getFace(face, down).count === DISC) {
    addRim(face.place(pose), ground, false, patch);
    return;
  }
  const corners = polytope === null ? face.corners : polytope.vertices;
  const count = polytope === null ? face.count : polytope.vertexCount;
  patch.reserve(count);
  patch.isUneven = true;
  for (let i = 0; i < count; i++) {
    const separation = pose.position.y - point.load(corners, 3 * i).dot(down) - rounding;
    if (separation > patch.margin) continue;
    const at = STRIDE * patch.count;
    pose.toWorld(point, point).store(patch.points, at);
    patch.points[at + 1] = patch.points[at + SEPARATION] = separation;
    patch.features[patch.count++] = i;
  }
}
