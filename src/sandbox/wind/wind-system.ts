/**
 * What wind does to a body. It presses on the part of the body's surface that is out of the water (see fluid/drag.ts), which
 * makes the drag ½ ρ A u² on the area A that faces the air, and lift on what is thin. Each collider has the air of its
 * centroid. Where winds overlap, their velocities add up.
 */

import { shapesOverlap } from '../../collision/distance/overlap';
import type { ConvexShape } from '../../collision/shapes/shape';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getColliderPose } from '../../dynamics/bodies/poses';
import { wakeBody } from '../../dynamics/islands/wake';
import { SystemOrder } from '../../dynamics/system';
import { TIME_TO_SLEEP } from '../../dynamics/tolerances';
import { WorldRecord } from '../../dynamics/world-record';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { WorldContext } from '../../world/context';
import type { Entity } from '../../world/entity';
import { FieldSystem } from '../field/field-system';
import { Drag } from '../fluid/drag';
import { fluidShape, getFluidParts, getPoseAboutCenter } from '../fluid/fluid-union';
import { HalfSpace } from '../fluid/half-space';
import { getSkin, type Skin } from '../fluid/skin';
import { getGustNoise } from './gusts';
import { WindRecord } from './wind-record';

/** kg/m³, at sea level. The drag coefficient is 1 for every shape. */
const AIR_DENSITY = 1.225;

const pose = new Pose();
const regionPose = new Pose();
const centroid = new Vec3();
const air = new Vec3();
const vector = new Vec3();
const dry = new HalfSpace();

export class WindSystem extends FieldSystem<Entity> {
  readonly order = SystemOrder.Wind;
  /** Whether a wind that `measure` found has gusts. */
  private isGusty = false;
  private readonly drag = new Drag();
  /** The winds of plain acceleration that reach the body in hand. */
  private readonly accelerations = new IntList();

  constructor(context: WorldContext) {
    super(context, WindRecord);
    this.drag.viscous = 0;
    this.drag.inertial = this.drag.axial = AIR_DENSITY / 2;
    this.drag.elements.share = 1;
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

  protected stirs(body: number): boolean {
    return this.measure(body) && this.isGusty && this.isStrong(body);
  }

  protected push(body: number, dt: number): void {
    if (!this.measure(body)) return;
    this.applyLoad(body, dt);
    // Friction that holds a body in one gust may not in the next. In a steady wind, what has stopped may sleep.
    if (this.isGusty && this.isStrong(body)) wakeBody(this.simulation, body);
  }

  /** Whether the load would get the body moving, were it free, in the time that it takes to fall asleep. */
  private isStrong(body: number): boolean {
    const { bodies, world } = this.simulation;
    const least = (bodies.double(body, BodyRecord.mass) * world.double(0, WorldRecord.sleepThreshold)) / TIME_TO_SLEEP;
    return vector.load(this.load.force, 0).lengthSquared() > least * least;
  }

  /** Fills `load`, and returns whether any wind reaches the body. */
  private measure(body: number): boolean {
    const { simulation, table, accelerations } = this;
    const parts = getFluidParts(simulation, body);
    let isInAir = false;
    this.isGusty = false;
    accelerations.clear();
    for (let each = simulation.firstCollider(body), n = -1; each !== NONE; each = simulation.nextCollider(each)) {
      const shape = fluidShape(simulation, each);
      if (!shape) continue;
      const winds = this.findFields(each);
      let hasAir = false;
      n++;
      air.set(0, 0, 0);
      for (let i = 0; i < winds.count; i++) {
        const wind = winds.items[i];
        if (!this.reaches(wind, each, shape)) continue;
        this.isGusty ||= this.isChanging(wind);
        if (table.int(wind, WindRecord.isDrag)) {
          air.add(air, this.sample(wind, WindRecord.velocity, pose.toWorld(shape.centroid, centroid), vector));
          hasAir = isInAir = true;
        } else accelerations.push(wind);
      }
      if (hasAir) this.addDrag(each, shape, getSkin(shape, parts), n);
    }
    if (!isInAir && accelerations.count === 0) return false;

    const { slope } = this.load.copy(this.drag.sum());
    for (let i = 0; i < 36; i++) slope[i] *= this.drag.steepness;
    // Each acts once, however many colliders it reaches.
    const { items, count } = accelerations.sort(this.isOlder);
    for (let i = 0; i < count; i++) {
      if (i > 0 && items[i] === items[i - 1]) continue;
      this.sample(items[i], WindRecord.acceleration, ZERO, vector);
      this.load.push(vector.scale(vector, simulation.bodies.double(body, BodyRecord.mass)));
    }
    return true;
  }

  /** It leaves `pose` as the collider's. */
  private reaches(wind: number, collider: number, shape: ConvexShape): boolean {
    const { simulation } = this;
    const region = this.regionOf(wind);
    getColliderPose(simulation, collider, pose);
    if (region === NONE) return true;
    return shapesOverlap(simulation.shapes[region], getColliderPose(simulation, region, regionPose), shape, pose);
  }

  /** For a collider in `air`, which has facing number `index` of its body's skin. */
  private addDrag(collider: number, shape: ConvexShape, skin: Skin, index: number): void {
    const { simulation, drag } = this;
    const { velocity, spin } = drag.elements;
    const body = simulation.bodyOf(collider);
    const water = this.loads.waterlines.find(collider);
    this.getVelocity(body, velocity).sub(velocity, air);
    simulation.bodies.vector(body, BodyRecord.angularVelocity, spin);
    getPoseAboutCenter(simulation, collider, pose);
    drag.aspect = skin.width / skin.length;
    drag.addCollider(shape, skin.facings[index], pose, water ? dry.copy(water).flip() : dry.fill());
  }
}
