import type { ConvexShape } from '../../collision/shapes/shape';
import { Pose } from '../../math/pose';
import type { Vec3 } from '../../math/vec3';
import { getColliderPose } from '../bodies/poses';
import type { Simulation } from '../simulation';

/** Metres, about a storey. A surface that rises by more than this and the body's own size has gone elsewhere, and takes nothing along. */
export const MAX_RISE = 4;

const pose = new Pose();

export function maxRiseUnder({ shapes }: Simulation, rider: number): number {
  const { coreRadius, rounding } = shapes[rider] as ConvexShape;
  return MAX_RISE + 2 * (coreRadius + rounding);
}

export const getCentroid = (simulation: Simulation, rider: number, out: Vec3): Vec3 =>
  getColliderPose(simulation, rider, pose).toWorld((simulation.shapes[rider] as ConvexShape).centroid, out);
