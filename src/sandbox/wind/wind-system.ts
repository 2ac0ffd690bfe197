/**
 * What wind does to a body. Each collider feels the drag ½ ρ A |u| u at its centroid, where u is the air's velocity
 * past it and A the area of its shadow along u. Where winds overlap, their velocities add up before that. A collider
 * that lies partly inside others of its body shows the same share of its area as it keeps of its volume.
 */

import { shapesOverlap } from '../../collision/distance/overlap';
import type { ConvexShape } from '../../collision/shapes/shape';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getColliderPose } from '../../dynamics/bodies/poses';
import type { Remainder } from '../../dynamics/bodies/union/remainder';
import { getParts, remainderAt, solidShape } from '../../dynamics/bodies/union/union';
import { wakeBody } from '../../dynamics/islands/wake';
import { SystemOrder } from '../../dynamics/system';
import { TIME_TO_SLEEP } from '../../dynamics/tolerances';
import { WorldRecord } from '../../dynamics/world-record';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { WorldContext } from '../../world/context';
import type { Entity } from '../../world/entity';
import { FieldSystem } from '../field/field-system';
import { getExposedArea } from './exposed-area';
import { getGustNoise } from './gusts';
import { WindRecord } from './wind-record';

/** kg/m³, at sea level. The drag coefficient is 1 for every shape. */
const AIR_DENSITY = 1.225;

const pose = new Pose();
const regionPose = new Pose();
const centroid = new Vec3();
const lever = new Vec3();
const air = new Vec3();
const acceleration = new Vec3();
const vector = new Vec3();
const velocity = new Vec3();

export class WindSystem extends FieldSystem<Entity> {
  readonly order = SystemOrder.Wind;
  /** Whether a wind that `measure` found has gusts. */
  private isGusty = false;

  constructor(context: WorldContext) {
    super(context, WindRecord);
  }

  /** A wind's `velocity` or `acceleration` at a point now, with its gusts. These travel with the air. */
  sample(wind: number, field: number, point: Vec3, out: Vec3): Vec3 {
    const { table } = this;
    const strength = table.double(wind, WindRecord.gustStrength);
    if (strength === 0) return table.position(wind, field, out);
    const squared = table.position(wind, WindRecord.velocity, out).lengthSquared();
    const time = this.simulation.world.double(0, WorldRecord.time) - (squared > 0 ? point.dot(out) / squared : 0);
    const noise = getGustNoise(table.int(wind, WindRecord.seed), time * table.double(wind, WindRecord.gustFrequency));
    return out.scale(table.position(wind, field, out), Math.max(1 + strength * noise, 0));
  }

  protected isChanging(wind: number): boolean {
    return this.table.double(wind, WindRecord.gustStrength) > 0;
  }

  protected mayReach(): boolean {
    return true;
  }

  protected stirs(body: number, dt: number): boolean {
    return this.measure(body, dt) && this.isGusty && this.isStrong(body);
  }

  protected push(body: number, dt: number): void {
    if (!this.measure(body, dt)) return;
    this.applyLoad(body);
    // Friction that holds a body in one gust may not in the next. In a steady wind, what has stopped may sleep.
    if (this.isGusty && this.isStrong(body)) wakeBody(this.simulation, body);
  }

  /** Whether the load would get the body moving, were it free, in the time that it takes to fall asleep. */
  private isStrong(body: number): boolean {
    const { bodies, world } = this.simulation;
    const least = (bodies.double(body, BodyRecord.mass) * world.double(0, WorldRecord.sleepThreshold)) / TIME_TO_SLEEP;
    const { x, y, z } = this.load.force;
    return x * x + y * y + z * z > least * least;
  }

  /** Fills `load`, and returns whether any wind reaches the body. */
  private measure(body: number, dt: number): boolean {
    const { simulation, active, table, load } = this;
    let isReached = false;
    this.isGusty = false;
    load.clear();
    const parts = getParts(simulation, body);
    for (let each = simulation.firstCollider(body), n = 0; each !== NONE; each = simulation.nextCollider(each)) {
      const shape = solidShape(simulation, each);
      if (!shape) continue;
      const remainder = remainderAt(parts, n++);
      let hasAir = false;
      air.set(0, 0, 0);
      for (let i = 0; i < active.count; i++) {
        const wind = active.items[i];
        if (!table.int(wind, WindRecord.isDrag) || !this.reaches(wind, each, shape)) continue;
        pose.toWorld(remainder ? remainder.centroid : shape.centroid, centroid);
        air.add(air, this.sample(wind, WindRecord.velocity, centroid, vector));
        this.isGusty ||= this.isChanging(wind);
        hasAir = isReached = true;
      }
      if (hasAir) this.addDrag(body, shape, remainder, dt);
    }

    for (let i = 0; i < active.count; i++) {
      const wind = active.items[i];
      if (table.int(wind, WindRecord.isDrag) || !this.reachesBody(wind, body)) continue;
      this.sample(wind, WindRecord.acceleration, centroid, acceleration);
      load.force.addScaled(load.force, acceleration, simulation.bodies.double(body, BodyRecord.mass));
      this.isGusty ||= this.isChanging(wind);
      isReached = true;
    }
    return isReached;
  }

  /** If it does, `pose` is left as the collider's. */
  private reaches(wind: number, collider: number, shape: ConvexShape): boolean {
    const { simulation } = this;
    if (!this.takes(wind, collider)) return false;
    const region = this.regionOf(wind);
    getColliderPose(simulation, collider, pose);
    if (region === NONE) return true;
    return shapesOverlap(simulation.shapes[region], getColliderPose(simulation, region, regionPose), shape, pose);
  }

  private reachesBody(wind: number, body: number): boolean {
    const { simulation } = this;
    for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
      const shape = solidShape(simulation, each);
      if (shape && this.reaches(wind, each, shape)) return true;
    }
    return false;
  }

  /** For the collider at `pose`, in `air`. */
  private addDrag(body: number, shape: ConvexShape, remainder: Remainder | null, dt: number): void {
    const { load, loads } = this;
    const { bodies } = this.simulation;
    lever.sub(centroid, bodies.position(body, BodyRecord.center, lever));
    vector.cross(bodies.vector(body, BodyRecord.angularVelocity, vector), lever);
    const { x, y, z } = air.sub(air, this.getVelocity(body, velocity)).sub(air, vector);
    const speed = Math.sqrt(x * x + y * y + z * z);
    if (speed === 0) return;
    const area = getExposedArea(shape, vector.unrotate(pose.rotation, air).scale(vector, 1 / speed));
    const share = remainder ? remainder.volume / shape.volume : 1;
    const drag = (AIR_DENSITY / 2) * share * area * speed * (1 - loads.wetShares[body]);
    load.force.addScaled(load.force, air, drag);
    load.torque.addScaled(load.torque, vector.cross(lever, air), drag);
    // Drag that goes with the square of the speed changes twice as fast as it is large.
    const mass = 2 * drag * dt;
    load.mass.set(load.mass.x + mass, load.mass.y + mass, load.mass.z + mass);
    load.inertia.addPointMass(mass, lever);
  }
}
