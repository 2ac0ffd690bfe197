import type { ConvexShape } from '../collision/shapes/shape';
import { getWholeShape } from '../dynamics/bodies/poses';
import { overlapsShape } from '../dynamics/trigger-geometry';
import { Bounds } from '../math/bounds';
import { IntList } from '../math/int-list';
import { Pose } from '../math/pose';
import type { QueryFilter } from './query-filter';

const bounds = new Bounds();
const colliderPose = new Pose();

/** Finds the colliders that a shape overlaps. A filter that searches needs an `OverlapSearch` of its own. */
export class OverlapSearch {
  /** Where the shape is, in the world. */
  readonly pose = new Pose();
  /** The slots found, in the order of their ids. */
  readonly found = new IntList();

  constructor(private readonly filter: QueryFilter) {}

  /** Returns how many were found. Without `findsAll` it stops at the first, which may be any of them. */
  run(shape: ConvexShape, findsAll: boolean): number {
    const { filter, found, pose } = this;
    const { simulation } = filter;
    simulation.broadphase.query(shape.getBounds(pose, bounds), filter.trees, found.clear());
    let kept = 0;
    for (let i = 0; i < found.count && (findsAll || kept === 0); i++) {
      const collider = found.items[i];
      if (!filter.accepts(collider)) continue;
      const whole = getWholeShape(simulation, collider, colliderPose);
      if (overlapsShape(simulation, collider, whole, colliderPose, shape, pose)) found.items[kept++] = collider;
    }
    found.count = kept;
    return found.sort(simulation.isColliderOlder).count;
  }
}
