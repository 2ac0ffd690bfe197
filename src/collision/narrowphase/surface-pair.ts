/** Contact between a surface and a convex shape. */

import type { Pose } from '../../math/pose';
import type { ConvexShape, SurfaceShape } from '../shapes/shape';
import { Ground } from './ground';
import { removeInternalEdges } from './internal-edges';
import type { ContactPatches } from './manifold';

/** The cache of a pair with a surface that touched last time. One that did not looks further, to learn a gap worth having. */
const TOUCHING = 1;

const ground = new Ground();

export function collideSurface(
  surface: SurfaceShape,
  pose: Pose,
  rider: ConvexShape,
  riderPose: Pose,
  out: ContactPatches,
) {
  const { clearances } = out;
  ground.rider = rider;
  ground.count = 0;
  ground.margin = out.margin;
  ground.gap = out.cache === TOUCHING ? out.margin : out.margin + rider.innerRadius / 2;
  if (clearances !== null && clearances.range > ground.gap) ground.gap = clearances.range;
  ground.clearances = clearances;
  surface.gather(pose, riderPose, out.memo, ground);
  ground.ownCount = ground.count;
  removeInternalEdges(ground).write(riderPose, out);
  ground.clearances = null;
  out.gap = out.count > 0 ? 0 : Math.max(0, ground.gap);
  out.cache = out.count > 0 ? TOUCHING : 0;
}
