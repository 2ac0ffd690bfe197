/**
 * What water does to a body.
 *
 * - Lift is the weight of the water displaced, at the centre of that volume (Archimedes).
 * - Drag goes by the area that meets the flow, and by the mass of the water, not the body's (see resistance.ts).
 * - The waterplane is a spring, of ρ g for each m², and is integrated implicitly along with the drag (see fluid/integrate.ts).
 */

import type { ConvexShape } from '../../collision/shapes/shape';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { isHollow } from '../../dynamics/bodies/collider-record';
import type { Part } from '../../dynamics/bodies/union/part';
import type { Remainder } from '../../dynamics/bodies/union/remainder';
import { remainderAt } from '../../dynamics/bodies/union/union';
import { wakeBody } from '../../dynamics/islands/wake';
import { SystemOrder } from '../../dynamics/system';
import { TIME_TO_SLEEP } from '../../dynamics/tolerances';
import { WorldRecord } from '../../dynamics/world-record';
import { PhysicsError } from '../../input/error';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { WorldContext } from '../../world/context';
import type { Entity } from '../../world/entity';
import { FieldSystem } from '../field/field-system';
import { fluidShape, getFluidParts, getPoseAboutCenter } from '../fluid/fluid-union';
import { ANGULAR, type Load } from '../fluid/load';
import { isAdrift } from '../fluid/loads';
import { type Facing, getSkin } from '../fluid/skin';
import type { Displacement } from './displacement';
import { Immersion, Wetting } from './immersion';
import { Resistance } from './resistance';
import { WaterRecord, type WaterSurface } from './water-record';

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

/** A collider that has at least this share of its volume out of the water makes waves in full as it bobs. */
const BOBBING_SHARE = 0.05;

/** m/s. A boat whose rim is awash can hang nearly still before it sinks or rises, so it stays awake down to this speed. */
const AWASH_SPEED = 1e-3;

/** The `buoyancy` of a character that has none set: it floats with its head and shoulders out. */
const CHARACTER_BUOYANCY = 1.3;

/** Sums over one body. `displaced` is in kilograms, and `perDepth` is how many more for each metre of draft. */
class Sums {
  volume = 0.5;
  displaced = 0.5;
  perDepth = 0.5;
  liftsUp = false;
  isStirred = false;
}

const pose = new Pose();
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
  private readonly wet = new Wetting();
  private readonly sums = new Sums();
  private readonly resistance = new Resistance();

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

  override beforeSimulation(dt: number): void {
    this.immersion.lookAhead(dt);
    super.beforeSimulation(dt);
    if (this.isAnyActing) this.immersion.hollows.wakePassed();
  }

  override beforeSolve(dt: number): void {
    this.immersion.lookAhead(dt);
    super.beforeSolve(dt);
  }

  protected isChanging(water: number): boolean {
    return this.table.int(water, WaterRecord.hasSurface) !== 0;
  }

  protected mayReach(water: number, body: number): boolean {
    const { bodies } = this.simulation;
    const bottom = bodies.position(body, BodyRecord.center, vector).y - bodies.float(body, BodyRecord.reach);
    return this.isChanging(water) || bottom < this.table.double(water, WaterRecord.level);
  }

  protected stirs(body: number): boolean {
    const { simulation, sums } = this;
    sums.isStirred = false;
    for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
      const shape = fluidShape(simulation, each);
      if (shape) this.findWater(each, shape, null);
    }
    return sums.isStirred;
  }

  protected push(body: number, dt: number): void {
    const { simulation, load, sums, resistance } = this;
    const parts = getFluidParts(simulation, body);
    // The water whose drag is being gathered.
    let current = NONE;
    sums.isStirred = false;
    for (let each = simulation.firstCollider(body), i = -1; each !== NONE; each = simulation.nextCollider(each)) {
      const shape = fluidShape(simulation, each);
      if (!shape) continue;
      const water = this.findWater(each, shape, remainderAt(parts, ++i));
      if (water === NONE) continue;
      if (current === NONE) this.startBody(each, shape, parts);
      else if (water !== current) resistance.addTo(load, simulation, body);
      if (water !== current) this.startWater(body, water);
      current = water;
      this.addDrag(each, shape, getSkin(shape, parts).facings[i], water);
      if (isHollow(simulation.colliders, each)) this.flood(each, water);
      if (this.wet.displacement.volume > 0) this.addLift(body, water, dt);
    }
    if (current === NONE) return;
    resistance.addTo(load, simulation, body);
    this.finishBody(body, dt);
  }

  /** The water in which a collider displaces most, so that overlapping ones do not add up. The newer wins a tie. */
  private findWater(collider: number, shape: ConvexShape, remainder: Remainder | null): number {
    const { immersion, wet } = this;
    const waters = this.findFields(collider);
    let best = NONE;
    for (let i = 0; i < waters.count; i++) {
      if (!immersion.measure(waters.items[i], collider, shape, remainder)) continue;
      if (best !== NONE && immersion.displacement.volume < wet.displacement.volume) continue;
      best = waters.items[i];
      wet.copy(immersion);
      this.sums.isStirred ||= immersion.isStirred && immersion.displacement.area !== 0;
    }
    return best;
  }

  private startBody(collider: number, shape: ConvexShape, parts: readonly Part[]): void {
    const { simulation, sums } = this;
    const body = simulation.bodyOf(collider);
    if (parts.length > 1) simulation.bodies.rotation(body, BodyRecord.rotation, pose.rotation);
    else getPoseAboutCenter(simulation, collider, pose);
    this.resistance.fit(simulation, body, getSkin(shape, parts), pose.rotation);
    this.load.clear();
    sums.displaced = sums.perDepth = 0;
    sums.liftsUp = false;
    sums.volume = parts.length === 0 ? shape.volume : 0;
    for (let i = 0; i < parts.length; i++) sums.volume += (parts[i].remainder ?? parts[i].shape).volume;
  }

  /** A body's `buoyancy`: the water's density as a multiple of its own, or less than 0 to leave the water's as it is. */
  private dialOf(body: number): number {
    const dial = this.simulation.bodies.double(body, BodyRecord.buoyancy);
    return dial < 0 && this.context.bodyOwners[body] ? CHARACTER_BUOYANCY : dial;
  }

  private startWater(body: number, water: number): void {
    const { table, resistance } = this;
    const dial = this.dialOf(body);
    const ownDensity = this.simulation.bodies.double(body, BodyRecord.mass) / this.sums.volume;
    // A body that the dial makes sink is still slowed.
    resistance.density = dial < 0 ? table.double(water, WaterRecord.density) : Math.max(dial, 1) * ownDensity;
    resistance.linearRate = table.double(water, WaterRecord.linearDrag);
    resistance.angularRate = table.double(water, WaterRecord.angularDrag);
    resistance.volume = resistance.bobbingVolume = resistance.sag = 0;
  }

  private addDrag(collider: number, shape: ConvexShape, facing: Facing, water: number): void {
    const { simulation, resistance } = this;
    const { plane, heave, share, displacement } = this.wet;
    const { elements } = resistance.drag;
    const body = simulation.bodyOf(collider);
    this.getVelocity(body, elements.velocity).sub(
      elements.velocity,
      this.table.position(water, WaterRecord.flow, vector),
    );
    elements.velocity.y -= heave.y;
    elements.shear.copy(heave);
    elements.share = share;
    simulation.bodies.vector(body, BodyRecord.angularVelocity, elements.spin);
    resistance.drag.addCollider(shape, facing, getPoseAboutCenter(simulation, collider, pose), plane);
    resistance.volume += displacement.volume;
    // A character is no capsule, but has limbs, and is as hard to move up through water as sideways.
    const emergence = this.context.bodyOwners[body] ? 1 : this.wet.dryShare / BOBBING_SHARE;
    resistance.bobbingVolume += displacement.volume * Math.min(emergence, 1);
    resistance.sag = Math.max(resistance.sag, this.wet.sag);
    this.loads.waterlines.add(collider).copy(plane);
  }

  private flood(hollow: number, water: number): void {
    const { simulation } = this;
    const flooding = this.immersion.hollows.getFlooding(water, hollow);
    const speed = Math.abs(simulation.bodies.float(simulation.bodyOf(hollow), BodyRecord.linearVelocity + 1));
    this.wet.displacement.scale(1 - flooding);
    this.sums.isStirred ||= flooding > 0 && flooding < 1 && speed > AWASH_SPEED;
  }

  /** Adds to the load the lift of `wet`, and the springs of its waterplane. */
  private addLift(body: number, water: number, dt: number): void {
    const { load, sums } = this;
    const { displacement: wet, draft, heave } = this.wet;
    const { bodies } = this.simulation;
    const dial = this.dialOf(body);
    const ownMass = bodies.double(body, BodyRecord.mass);
    const density = dial < 0 ? this.table.double(water, WaterRecord.density) : (dial * ownMass) / sums.volume;

    lift.scale(this.getGravity(body, dt, lift), -density);
    load.push(vector.scale(lift, wet.volume));
    load.push(vector.cross(wet.moment, lift), ANGULAR);
    sums.displaced += density * wet.volume;
    sums.perDepth += density * wet.area;
    if (!(lift.y > 0)) return;
    sums.liftsUp = true;

    // A small body can go from dry to wholly under in a step, where it has no waterplane. Its lift is still a spring,
    // which runs out over its draft; taken as steady, it would throw the body out faster than it fell in.
    const springArea = draft > 0 ? Math.max(wet.area, wet.volume / draft) : wet.area;
    const stiffMass = lift.y * springArea * dt * dt;
    const excess = Math.max(1 - ownMass / (density * wet.volume), 0);
    const stiffShare = (excess * stiffMass) / (stiffMass + ownMass);
    const steps = 1 + stiffShare * (STIFF_RETURN_STEPS - 1);
    // The surface is already that of one step on. Over the other steps, what counts is motion relative to the waves.
    const carried = 1 - 1 / steps;
    this.getVelocity(body, velocity).y -= carried * heave.y;
    bodies.vector(body, BodyRecord.angularVelocity, vector).x += carried * heave.z;
    vector.z -= carried * heave.x;
    addSprings(load, wet, springArea, lift.y * dt * steps, velocity, vector);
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
    const { simulation, sums } = this;
    const { bodies } = simulation;
    const mass = bodies.double(body, BodyRecord.mass);
    this.applyLoad(body, dt);

    const canRise = bodies.float(body, BodyRecord.inverseMass + 1) > 0 && sums.liftsUp;
    const allowed = BALANCE.share * mass + BALANCE.depth * sums.perDepth;
    const change = Math.abs(bodies.float(body, BodyRecord.linearVelocity + 1)) * TIME_TO_SLEEP * sums.perDepth;
    const isSettling = canRise && Math.min(Math.abs(sums.displaced - mass), change) > allowed;
    if (sums.isStirred || (isSettling && isAdrift(simulation, body))) wakeBody(simulation, body);
  }
}

/**
 * Adds how the lift will change over a step, at `stiffness` newtons for each m² and m/s. A point of the waterplane rises at
 * v.y − z·ω.x + x·ω.z. Whatever `area` has beyond the waterplane's is put at the centre of buoyancy.
 */
function addSprings(load: Load, wet: Displacement, area: number, stiffness: number, velocity: Vec3, spin: Vec3): void {
  const { force, slope } = load;
  const centerX = wet.moment.x / wet.volume;
  const centerZ = wet.moment.z / wet.volume;
  const extra = area - wet.area;
  // Lift that acts above the centre of mass makes a pendulum, which is a spring too.
  const pendulum = Math.max(wet.moment.y, 0);
  const heave = stiffness * area;
  const x = stiffness * (wet.x + extra * centerX);
  const z = stiffness * (wet.z + extra * centerZ);
  const xx = stiffness * (wet.xx + extra * centerX * centerX + pendulum);
  const zz = stiffness * (wet.zz + extra * centerZ * centerZ + pendulum);
  const xz = stiffness * (wet.xz + extra * centerX * centerZ);
  force[1] -= heave * velocity.y - z * spin.x + x * spin.z;
  force[3] -= -z * velocity.y + zz * spin.x - xz * spin.z;
  force[5] -= x * velocity.y - xz * spin.x + xx * spin.z;
  slope[7] += heave;
  slope[21] += zz;
  slope[35] += xx;
  slope[19] = slope[9] -= z;
  slope[31] = slope[11] += x;
  slope[33] = slope[23] -= xz;
}
