/** Soundings of the meshes and heightfields that can hold a collider up. */

import { Tree } from '../../collision/broadphase/proxy';
import { castRay, Ray } from '../../collision/casts/ray';
import { castShape, ShapeCast } from '../../collision/casts/shape-cast';
import { ShapeHit } from '../../collision/distance/shape-hit';
import { SEAM_WIDTH } from '../../collision/narrowphase/tolerances';
import { type ConvexShape, isSurface } from '../../collision/shapes/shape';
import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { ColliderRecord } from '../bodies/collider-record';
import { getColliderPose } from '../bodies/poses';
import { passesFilters } from '../contacts/filter';
import type { Simulation } from '../simulation';

/** Metres that the line runs each way. It is long, since a surface that came in at an end would upset the count. */
const HALF_LENGTH = 1000;

const found = IntList.scratch();
const bounds = new Bounds();
const pose = new Pose();
const ray = new Ray();
const cast = new ShapeCast();
const hit = new ShapeHit();
const top = new Vec3();

export class PlumbLine {
  readonly origin = new Vec3();
  /** A unit vector. */
  readonly up = new Vec3();
  /** Metres above the origin, from the top down: where the line crosses a surface that holds things up. */
  readonly layers: number[] = [];
  /** How many of them are above the origin. */
  countAbove = 0;
  /** Where `drop` last landed. */
  readonly landing = new Vec3();
  /** A surface to leave out, or `NONE`. */
  except = NONE;

  /** Sets `layers` and `countAbove`. */
  sound(simulation: Simulation, rider: number): void {
    const { layers, up } = this;
    layers.length = 0;
    top.addScaled(this.origin, up, HALF_LENGTH);
    this.findSurfaces(simulation, rider, bounds.clear().includePoint(top), 2 * HALF_LENGTH);
    for (let i = 0; i < found.count; i++) {
      getColliderPose(simulation, found.items[i], pose).toLocal(top, ray.origin);
      ray.direction.unrotate(pose.rotation, up).negate(ray.direction);
      ray.maxDistance = 2 * HALF_LENGTH;
      while (ray.maxDistance > 0 && castRay(simulation.shapes[found.items[i]], ray, hit)) {
        layers.push(ray.maxDistance - hit.distance - HALF_LENGTH);
        ray.origin.addScaled(ray.origin, ray.direction, hit.distance + SEAM_WIDTH);
        ray.maxDistance -= hit.distance + SEAM_WIDTH;
      }
    }
    layers.sort((a, b) => b - a);
    // Chunks that meet on the line are one layer.
    for (let i = layers.length - 1; i > 0; i--) if (layers[i - 1] - layers[i] < SEAM_WIDTH) layers.splice(i, 1);
    this.countAbove = 0;
    while (layers[this.countAbove] > 0) this.countAbove++;
  }

  /** How far the rider falls onto a surface from `height` metres above where it is, if less than `limit`; else `limit`. */
  drop(simulation: Simulation, rider: number, height: number, limit: number): number {
    const { position } = getColliderPose(simulation, rider, cast.pose);
    position.addScaled(position, this.up, height);
    cast.shape = simulation.shapes[rider] as ConvexShape;
    cast.direction.negate(this.up);
    this.findSurfaces(simulation, rider, cast.shape.getBounds(cast.pose, bounds), limit);
    let least = limit;
    for (let i = 0; i < found.count; i++) {
      cast.maxDistance = least;
      const surface = found.items[i];
      if (!castShape(simulation.shapes[surface], getColliderPose(simulation, surface, pose), cast, hit)) continue;
      least = hit.distance;
      this.landing.copy(hit.point);
    }
    return least;
  }

  /** Lists in `found`, oldest first, the surfaces that a box may meet on its way down and that the rider collides with. */
  private findSurfaces(simulation: Simulation, rider: number, box: Bounds, reach: number): void {
    const trees = Tree.Static | Tree.Moving;
    const layerMask = simulation.layerMaskOf(simulation.bodyOf(rider));
    const sweeper = simulation.broadphase.startSweep(box, ray.direction.negate(this.up), trees);
    const path = { reach };
    found.clear();
    for (let each = sweeper.next(trees, path); each !== NONE; each = sweeper.next(trees, path)) {
      if (each === this.except || !isSurface(simulation.shapes[each])) continue;
      const isHeeded = (layerMask & (1 << simulation.colliders.int(each, ColliderRecord.layer))) !== 0;
      if (isHeeded && passesFilters(simulation, rider, each)) found.push(each);
    }
    sweeper.finish();
    found.sort(simulation.isColliderOlder);
  }
}
