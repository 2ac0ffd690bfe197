/** A floating character's collider starts above its feet. Queries and triggers see a capsule of its whole height. */

import { CapsuleShape } from '../../collision/shapes/capsule';
import type { Shape } from '../../collision/shapes/shape';
import type { Simulation } from '../../dynamics/simulation';
import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';

const drop = new Vec3();

export class WholeShapes {
  /** By the collider's own shape, which characters with different clearances may share. */
  private readonly cache = new WeakMap<Shape, CapsuleShape>();

  constructor(private readonly simulation: Simulation) {}

  /** Also moves `pose`, which is the collider's, to that of the shape returned. */
  find(collider: number, pose: Pose): Shape {
    const shape = this.simulation.shapes[collider];
    const clearance = this.simulation.clearanceOf(collider);
    if (clearance === 0 || !(shape instanceof CapsuleShape)) return shape;
    const halfSegment = shape.halfSegment + clearance / 2;
    let whole = this.cache.get(shape);
    if (whole?.halfSegment !== halfSegment) {
      whole = new CapsuleShape(shape.radius, halfSegment);
      this.cache.set(shape, whole);
    }
    pose.toWorld(drop.set(0, -clearance / 2, 0), drop);
    pose.position.copy(drop);
    return whole;
  }
}
