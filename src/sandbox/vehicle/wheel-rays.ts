/** Where each wheel meets the ground. */

import { BodyFlag, BodyRecord } from '../../dynamics/bodies/body-record';
import { ColliderFlag, ColliderRecord, isSolid } from '../../dynamics/bodies/collider-record';
import { getBodyPose } from '../../dynamics/bodies/poses';
import { passesFilters } from '../../dynamics/contacts/filter';
import type { LinkIndex } from '../../dynamics/link-index';
import type { Simulation } from '../../dynamics/simulation';
import { SLOP } from '../../dynamics/tolerances';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Table } from '../../memory/table';
import type { ColliderHit } from '../../query/hit-list';
import { PathSearch } from '../../query/path-search';
import { type ColliderTest, QueryFilter } from '../../query/query-filter';
import { WheelRecord } from './vehicle-record';

/** A surface that leans from the suspension by more than about 75° is a wall, and bears nothing. */
const LEAST_GROUND_COSINE = 0.25;

const pose = new Pose();
const velocity = new Vec3();

export class WheelRays implements ColliderTest {
  private readonly filter: QueryFilter;
  private readonly search: PathSearch;
  private chassis = NONE;

  constructor(
    private readonly simulation: Simulation,
    private readonly wheels: Table,
    private readonly byGround: LinkIndex,
  ) {
    this.filter = new QueryFilter(simulation);
    this.filter.test = this;
    this.search = new PathSearch(this.filter);
  }

  /** Call it before the wheels of each vehicle. */
  aim(chassis: number, layerMask: number): void {
    const { direction } = this.search.ray;
    this.chassis = chassis;
    this.filter.layerMask = layerMask;
    direction.rotate(getBodyPose(this.simulation, chassis, pose).rotation, direction.set(0, -1, 0));
  }

  /** A wheel rolls on what its chassis would collide with, but not on a kinematic character, which could not give way. */
  accepts(collider: number): boolean {
    const { simulation, chassis } = this;
    const other = simulation.bodyOf(collider);
    if (other === chassis || simulation.hasFlag(other, BodyFlag.Steered)) return false;
    let own = simulation.firstCollider(chassis);
    while (own !== NONE && !isSolid(simulation.colliders, own)) own = simulation.nextCollider(own);
    return own === NONE || passesFilters(simulation, own, collider);
  }

  /** Writes the wheel's ground and its length. */
  update(wheel: number): void {
    const { wheels } = this;
    const hit = this.cast(wheel);
    wheels.setInt(wheel, WheelRecord.ground, hit ? hit.collider : NONE);
    this.byGround.note(wheel);
    wheels.setInt(wheel, WheelRecord.groundId, hit ? hit.id : 0);
    if (!hit) {
      wheels.setDouble(wheel, WheelRecord.length, wheels.double(wheel, WheelRecord.suspensionLength));
      return;
    }
    wheels.setDouble(wheel, WheelRecord.length, hit.distance - wheels.double(wheel, WheelRecord.radius));
    wheels.setPosition(wheel, WheelRecord.point, hit.point);
    wheels.setPosition(wheel, WheelRecord.normal, hit.normal);
  }

  /** Whether the ground under a wheel is no longer what `update` found, or is on the move. */
  hasChanged(wheel: number): boolean {
    const { wheels, simulation } = this;
    const hit = this.cast(wheel);
    if ((hit ? hit.id : 0) !== wheels.int(wheel, WheelRecord.groundId)) return true;
    if (!hit) return false;
    const before = wheels.double(wheel, WheelRecord.length) + wheels.double(wheel, WheelRecord.radius);
    return Math.abs(hit.distance - before) > SLOP || isMoving(simulation, hit.collider);
  }

  private cast(wheel: number): ColliderHit | null {
    const { wheels, search } = this;
    const { ray } = search;
    pose.toWorld(wheels.position(wheel, WheelRecord.position, ray.origin), ray.origin);
    ray.maxDistance = wheels.double(wheel, WheelRecord.suspensionLength) + wheels.double(wheel, WheelRecord.radius);
    const hit = search.castRay(false) > 0 ? search.hits.get(0) : null;
    return hit && hit.normal.dot(ray.direction) <= -LEAST_GROUND_COSINE ? hit : null;
  }
}

/** Whether a collider is a conveyor, or its body is under way. */
export function isMoving(simulation: Simulation, collider: number): boolean {
  const { bodies, colliders } = simulation;
  const body = simulation.bodyOf(collider);
  if (colliders.hasBits(collider, ColliderRecord.flags, ColliderFlag.HasSurfaceVelocity)) return true;
  if (!simulation.isAwake(body)) return false;
  if (simulation.isDynamic(body)) return bodies.float(body, BodyRecord.sleepTime) === 0;
  const speed = bodies.vector(body, BodyRecord.linearVelocity, velocity).lengthSquared();
  return speed + bodies.vector(body, BodyRecord.angularVelocity, velocity).lengthSquared() > 0;
}
