/**
 * What water does to a body.
 *
 * - Lift is the weight of the water displaced, at the centre of that volume (Archimedes).
 * - Drag is in proportion to the same mass of water, not the body's. So the forces that throw a light crate upward and
 *   those that hold it back grow together, and it rises no faster than a bubble.
 * - The waterplane is a spring, of ρ g for each m², and is integrated implicitly along with the drag (see solver/added-mass.ts).
 *   It also damps, as a real hull does by making waves.
 */

import type { ConvexShape } from '../../collision/shapes/shape';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import type { Remainder } from '../../dynamics/bodies/union/remainder';
import { getParts, remainderAt, solidShape } from '../../dynamics/bodies/union/union';
import { wakeBody } from '../../dynamics/islands/wake';
import { SystemOrder } from '../../dynamics/system';
import { TIME_TO_SLEEP } from '../../dynamics/tolerances';
import { WorldRecord } from '../../dynamics/world-record';
import { PhysicsError } from '../../input/error';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { WorldContext } from '../../world/context';
import type { Entity } from '../../world/entity';
import { FieldSystem } from '../field/field-system';
import { Displacement } from './displacement';
import { Immersion } from './immersion';
import { WaterRecord, type WaterSurface } from './water-record';

/** m/s. Drag grows with speed, and is twice its slow rate at this one. */
const DOUBLING_SPEED = 2;

/** A waterplane drags a layer of water with it: this share of its width deep, and at most this many metres. */
const DRAGGED_LAYER = { share: 0.25, most: 0.25 };

/**
 * A floater so light that its spring is quicker than a step comes up from far too deep at the speed that would take this
 * many steps. Its speed changes only gradually over the substeps, so with under 2.6 it overshoots, leaves the water, falls
 * back, and never comes to rest.
 */
const STIFF_RETURN_STEPS = 3;

/**
 * A light floater's whole draft may be too small a distance for sleep to notice. So it stays awake while its draft is
 * both wrong and changing by more than this share, and by these metres, which is as well as a rotation is stored.
 */
const BALANCE = { share: 0.002, depth: 2e-7 };

/** The `buoyancy` of a character that has none set: it floats with its head and shoulders out. */
const CHARACTER_BUOYANCY = 1.3;

/**
 * Sums over one body. `displaced` is in kilograms, `perDepth` is how many more for each metre of draft, and `spinMass`
 * is the mass of water a second that resists its spin.
 */
const sums = new (class {
  volume = 0.5;
  wetVolume = 0.5;
  displaced = 0.5;
  perDepth = 0.5;
  spinMass = 0.5;
  isStirred = false;
})();

const lift = new Vec3();
const velocity = new Vec3();
const vector = new Vec3();

export class WaterSystem extends FieldSystem<Entity> {
  readonly order = SystemOrder.Water;
  readonly surfaces = this.table.addCompanion<WaterSurface>();
  /** For users' questions, which `surface` may ask in the middle of a step. */
  readonly gauge = new Immersion(this.context, this.table, this.surfaces);
  private readonly immersion = new Immersion(this.context, this.table, this.surfaces);
  /** Of the collider in hand, in the water that `findWater` chose. */
  private readonly wet = new Displacement();
  private draft = Number.NaN;

  constructor(context: WorldContext) {
    super(context, WaterRecord);
  }

  checkReady(): void {
    const { table } = this;
    for (let water = 1; water < table.count; water++) {
      if (!table.int(water, WaterRecord.hasSurface) || this.surfaces[water]) continue;
      const message = `The water with id ${table.int(water, WaterRecord.id)} has lost its surface function.`;
      throw new PhysicsError('unsupported', `${message} Give it back with water.set({ surface }).`);
    }
  }

  protected isChanging(water: number): boolean {
    return this.table.int(water, WaterRecord.hasSurface) !== 0;
  }

  protected mayReach(water: number, body: number): boolean {
    const { bodies } = this.simulation;
    const bottom = bodies.position(body, BodyRecord.center, vector).y - bodies.float(body, BodyRecord.reach);
    return this.isChanging(water) || bottom < this.table.double(water, WaterRecord.level);
  }

  protected stirs(body: number, dt: number): boolean {
    const { simulation } = this;
    this.immersion.time = simulation.world.double(0, WorldRecord.time) + dt;
    sums.isStirred = false;
    for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
      const shape = solidShape(simulation, each);
      if (shape) this.findWater(each, shape, null);
    }
    return sums.isStirred;
  }

  protected push(body: number, dt: number): void {
    const { simulation, load } = this;
    // Forces are those of the end of the step, so they see the surface as it will be then.
    this.immersion.time = simulation.world.double(0, WorldRecord.time) + dt;
    sums.volume = sums.wetVolume = sums.displaced = sums.perDepth = sums.spinMass = 0;
    sums.isStirred = false;
    const parts = getParts(simulation, body);
    for (let each = simulation.firstCollider(body), i = 0; each !== NONE; each = simulation.nextCollider(each)) {
      const shape = solidShape(simulation, each);
      if (!shape) continue;
      const remainder = remainderAt(parts, i++);
      if (remainder) sums.volume += remainder.volume;
      else sums.volume += shape.volume;
    }
    load.clear();
    for (let each = simulation.firstCollider(body), i = 0; each !== NONE; each = simulation.nextCollider(each)) {
      const shape = solidShape(simulation, each);
      const water = shape ? this.findWater(each, shape, remainderAt(parts, i++)) : NONE;
      if (water !== NONE && this.wet.volume > 0) this.addCollider(body, water, dt);
    }
    if (sums.wetVolume > 0) this.finishBody(body, dt);
  }

  /** The water in which a collider displaces most, so that overlapping ones do not add up. The newer wins a tie. */
  private findWater(collider: number, shape: ConvexShape, remainder: Remainder | null): number {
    const { active, immersion, wet } = this;
    const { displacement } = immersion;
    let best = NONE;
    for (let i = 0; i < active.count; i++) {
      const water = active.items[i];
      if (!this.takes(water, collider) || !immersion.measure(water, collider, shape, remainder)) continue;
      if (best !== NONE && displacement.volume < wet.volume) continue;
      best = water;
      wet.clear().add(displacement);
      this.draft = immersion.draft;
      if (sums.isStirred || displacement.area === 0 || !this.isChanging(water)) continue;
      const now = this.simulation.world.double(0, WorldRecord.time);
      sums.isStirred = immersion.hasMovedSince(water, shape, now);
    }
    return best;
  }

  /** Adds the lift and the linear drag of `wet` to the load, and the waterplane's part of the inertia. */
  private addCollider(body: number, water: number, dt: number): void {
    const { table, load, wet } = this;
    const { bodies } = this.simulation;
    const ownDial = bodies.double(body, BodyRecord.buoyancy);
    const dial = ownDial < 0 && this.context.bodyOwners[body] ? CHARACTER_BUOYANCY : ownDial;
    const ownMass = bodies.double(body, BodyRecord.mass);
    const ownDensity = ownMass / sums.volume;
    const density = dial < 0 ? table.double(water, WaterRecord.density) : dial * ownDensity;
    // A body that the dial makes sink is still slowed.
    const dragDensity = dial < 0 ? density : Math.max(density, ownDensity);

    lift.scale(this.getGravity(body, dt, lift), -density);
    load.force.addScaled(load.force, lift, wet.volume);
    load.torque.add(load.torque, vector.cross(wet.moment, lift));
    sums.wetVolume += wet.volume;
    sums.displaced += density * wet.volume;
    sums.perDepth += density * wet.area;

    const flow = table.position(water, WaterRecord.flow, vector);
    const { x, y, z } = velocity.sub(this.getVelocity(body, velocity), flow);
    const haste = Math.sqrt(x * x + y * y + z * z) / DOUBLING_SPEED;
    const linearRate = dragDensity * table.double(water, WaterRecord.linearDrag) * (1 + haste);
    const angularRate = dragDensity * table.double(water, WaterRecord.angularDrag);
    const layer = Math.min(DRAGGED_LAYER.share * Math.sqrt(Math.max(wet.area, 0)), DRAGGED_LAYER.most);
    const drag = linearRate * wet.volume;
    // A small body can go from dry to wholly under in a step, where it has no waterplane. Its lift is still a spring,
    // which runs out over its draft; taken as steady, it would throw the body out faster than it fell in.
    const springArea = this.draft > 0 ? Math.max(wet.area, wet.volume / this.draft) : wet.area;
    const stiffMass = Math.max(lift.y, 0) * springArea * dt * dt;
    const excess = Math.max(1 - ownMass / (density * wet.volume), 0);
    const stiffShare = (excess * stiffMass) / (stiffMass + ownMass);
    const spring = Math.max(lift.y, 0) * dt * (1 + stiffShare * (STIFF_RETURN_STEPS - 1));
    const heave = spring * springArea + linearRate * layer * wet.area;
    load.force.addScaled(load.force, velocity, -drag);
    load.force.y -= heave * (y + flow.y);
    // The mass comes from the slope of drag against speed, which is steeper than their ratio.
    const slope = (drag * (1 + 2 * haste)) / (1 + haste);
    load.mass.addScaled(load.mass, vector.set(slope, slope + heave, slope), dt);

    // Lift that acts above the centre of mass makes a pendulum, which is a spring too.
    const tilt = (spring + angularRate * layer) * dt;
    const pendulum = spring * Math.max(wet.moment.y, 0) * dt;
    load.inertia.xx += tilt * wet.zz + pendulum;
    load.inertia.zz += tilt * wet.xx + pendulum;
    load.inertia.xz -= tilt * wet.xz;
    sums.spinMass += angularRate * wet.volume;
  }

  /** The gravity that the body itself feels, so that it floats at the same draft however that is scaled. */
  private getGravity(body: number, dt: number, out: Vec3): Vec3 {
    const { bodies, world } = this.simulation;
    const motor = this.motorOf(body);
    world.position(0, WorldRecord.gravity, out);
    if (!motor) return out.scale(out, bodies.double(body, BodyRecord.gravityScale));
    const strength = (motor.gravityStrength ?? out.length()) * motor.gravityScale;
    // A motor's gravity is stronger on the way down. Its speed tells for how much of a step that has applied.
    const { fallGravityMultiplier: multiplier } = motor;
    const sinking = -motor.getDynamicVelocity(out).y;
    const share = sinking > 0 ? Math.min(sinking / Math.abs(multiplier * strength * dt), 1) : 0;
    return motor.mover.getUp(out).scale(out, -strength * (1 + share * (multiplier - 1)));
  }

  private finishBody(body: number, dt: number): void {
    const { simulation, load } = this;
    const { bodies } = simulation;
    const mass = bodies.double(body, BodyRecord.mass);
    const { x, y, z } = bodies.vector(body, BodyRecord.angularVelocity, velocity);
    const rimSpeed = Math.sqrt(x * x + y * y + z * z) * bodies.float(body, BodyRecord.reach);
    load.spinDrag = (dt * sums.spinMass * (1 + rimSpeed / DOUBLING_SPEED)) / mass;
    load.spinRate = 1 / dt;
    load.wetShare = Math.min(sums.wetVolume / sums.volume, 1);
    this.applyLoad(body);

    const canRise = bodies.float(body, BodyRecord.inverseMass + 1) > 0 && lift.y !== 0;
    const allowed = BALANCE.share * mass + BALANCE.depth * sums.perDepth;
    const change = Math.abs(bodies.float(body, BodyRecord.linearVelocity + 1)) * TIME_TO_SLEEP * sums.perDepth;
    const isSettling = canRise && Math.min(Math.abs(sums.displaced - mass), change) > allowed;
    if (sums.isStirred || (isSettling && this.isAdrift(body))) wakeBody(simulation, body);
  }
}
