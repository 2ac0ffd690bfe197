/** Where a field reaches, and which sleepers it must wake. What it does to a body is left to water and wind. */

import type { CharacterMotor } from '../../character/motor/motor';
import { ProxyRecord, Tree } from '../../collision/broadphase/proxy';
import { BodyFlag, BodyRecord } from '../../dynamics/bodies/body-record';
import { ColliderRecord } from '../../dynamics/bodies/collider-record';
import { isInPlay } from '../../dynamics/bodies/colliders';
import { getColliderPose } from '../../dynamics/bodies/poses';
import { wakeBody } from '../../dynamics/islands/wake';
import type { Isolation } from '../../dynamics/isolation';
import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { type Layout, NONE } from '../../memory/record';
import type { WorldContext } from '../../world/context';
import type { Entity } from '../../world/entity';
import { Load } from '../fluid/load';
import { Loads } from '../fluid/loads';
import { SandboxSystem } from '../handles';
import { FieldRecord } from './field-record';

/** A field that changes by itself looks at each sleeper once in this many steps. */
const POLL_PERIOD = 8;

const NO_FIELDS: readonly number[] = [];
const isLess = (a: number, b: number) => a < b;

const pose = new Pose();
const bounds = new Bounds();
const before = new Bounds();
const vector = new Vec3();

export abstract class FieldSystem<T extends Entity> extends SandboxSystem<T> {
  /** Whether any field acts in this step. */
  protected isAnyActing = false;
  protected readonly loads: Loads;
  protected readonly load = new Load();
  protected readonly isOlder = (a: number, b: number) =>
    this.table.int(a, FieldRecord.id) < this.table.int(b, FieldRecord.id);
  /** Those that act in this step, and that a search of the triggers would not find. */
  private readonly unbounded = new IntList();
  private hasRegions = false;
  /** By collider: the fields that fill it, and some that no longer do. It is made again when it is null. */
  private fieldsByRegion: Map<number, number[]> | null = null;
  private readonly near = new IntList();
  private readonly found = new IntList();
  private readonly stirred = new IntList();

  constructor(context: WorldContext, layout: Layout) {
    super(context, layout);
    this.loads = context.getSystem(Loads);
  }

  /** Whether the field varies with time. */
  protected abstract isChanging(field: number): boolean;

  /** Whether the fields' changing calls for a sleeping body to wake. */
  protected abstract stirs(body: number): boolean;

  /** Acts on an awake body. */
  protected abstract push(body: number, dt: number): void;

  /** Whether a field without a region may matter to a body. */
  protected abstract mayReach(field: number, body: number): boolean;

  /** A region that has moved must wake its sleepers while they can be woken. */
  isolate(_: Isolation, isOn: boolean): void {
    if (isOn) for (const { slot } of this.registry.all) this.followRegion(slot);
  }

  beforeSimulation(_dt: number): void {
    const { simulation, unbounded, stirred } = this;
    const { activeBodies, awakeBodies, broadphase } = simulation;
    const { all } = this.registry;
    let isAllChanging = false;
    this.isAnyActing = this.hasRegions = false;
    unbounded.clear();
    stirred.clear();
    for (let i = 0; i < all.length; i++) {
      const { slot } = all[i];
      this.followRegion(slot);
      if (!this.isActing(slot)) continue;
      this.isAnyActing = true;
      if (!this.isBounded(slot)) {
        unbounded.push(slot);
        isAllChanging ||= this.isChanging(slot);
        continue;
      }
      this.hasRegions = true;
      if (!this.isChanging(slot) || awakeBodies.count === activeBodies.count) continue;
      // A wave may stand above its region.
      this.getProxyBounds(this.regionOf(slot), bounds).max.y = Infinity;
      broadphase.query(bounds, Tree.Moving, stirred);
    }
    if (awakeBodies.count === activeBodies.count) return;
    if (isAllChanging) for (let i = 0; i < activeBodies.count; i++) this.poll(activeBodies.i32[i]);
    else this.pollStirred();
  }

  beforeSolve(dt: number): void {
    if (!this.isAnyActing) return;
    const { simulation } = this;
    const { awakeBodies } = simulation;
    for (let i = 0; i < awakeBodies.count; i++) {
      if (simulation.isDynamic(awakeBodies.i32[i])) this.push(awakeBodies.i32[i], dt);
    }
  }

  removeCollider(collider: number): void {
    for (const field of this.fieldsIn(collider)) if (this.regionOf(field) === collider) this.destroy(field);
    this.fieldsByRegion?.delete(collider);
  }

  afterRestore(): void {
    this.fieldsByRegion = null;
  }

  /** Call it when a field has been given a region. */
  file(field: number): void {
    const region = this.regionOf(field);
    if (region === NONE) return;
    const others = this.fieldsIn(region).filter((each) => each !== field && this.regionOf(each) === region);
    this.fieldsByRegion?.set(region, [...others, field]);
  }

  destroy(field: number): void {
    this.wakeWithin(field);
    this.table.free(field);
  }

  regionOf(field: number): number {
    return this.table.int(field, FieldRecord.region);
  }

  /** Whether the field is enabled, and so is its region if it has one. */
  isActing(field: number): boolean {
    const region = this.regionOf(field);
    return this.isEnabled(field) && (region === NONE || isInPlay(this.simulation, region));
  }

  /** Notes where the region is. If that has changed, it wakes what was in it and what is now. */
  followRegion(field: number): void {
    const { table, simulation } = this;
    const region = this.regionOf(field);
    if (region === NONE) return;
    const isOn = isInPlay(simulation, region);
    simulation.shapes[region].getBounds(getColliderPose(simulation, region, pose), bounds);
    this.getBounds(field, before);
    const isSame = bounds.contains(before) && before.contains(bounds);
    if (isSame && isOn === (table.int(field, FieldRecord.isRegionInPlay) !== 0)) return;
    this.wakeWithin(field);
    table.setPosition(field, FieldRecord.low, bounds.min);
    table.setPosition(field, FieldRecord.high, bounds.max);
    table.setInt(field, FieldRecord.isRegionInPlay, +isOn);
    this.wakeWithin(field);
  }

  /** Wakes the bodies that the field may be acting on. Call it before a change, and after. */
  wakeWithin(field: number): void {
    const { simulation } = this;
    const { activeBodies } = simulation;
    if (!this.isEnabled(field)) return;
    if (this.regionOf(field) === NONE) {
      for (let i = 0; i < activeBodies.count; i++) {
        if (this.mayReach(field, activeBodies.i32[i])) this.wakeIfTaken(field, activeBodies.i32[i]);
      }
    } else if (this.table.int(field, FieldRecord.isRegionInPlay)) {
      const { found } = this;
      simulation.broadphase.query(this.getBounds(field, before), Tree.Moving, found.clear());
      for (let i = 0; i < found.count; i++) this.wakeIfTaken(field, simulation.bodyOf(found.items[i]));
    }
  }

  /** The fields that act in this step and may reach a collider, oldest first. The list lasts until the next call. */
  protected findFields(collider: number): IntList {
    const { simulation, near, found, unbounded } = this;
    near.clear();
    for (let i = 0; i < unbounded.count; i++)
      if (this.takes(unbounded.items[i], collider)) near.push(unbounded.items[i]);
    if (!this.hasRegions) return near;
    // A wave may lift a collider above the region that the rest of its body is in.
    const body = simulation.bodyOf(collider);
    const { y } = simulation.bodies.position(body, BodyRecord.center, vector);
    this.getProxyBounds(collider, bounds).min.y = y - simulation.bodies.float(body, BodyRecord.reach);
    simulation.broadphase.query(bounds, Tree.Trigger, found.clear());
    for (let i = 0; i < found.count; i++) {
      const fields = this.fieldsIn(found.items[i]);
      for (let k = 0; k < fields.length; k++) {
        const field = fields[k];
        if (this.regionOf(field) !== found.items[i] || !this.isEnabled(field) || !this.isBounded(field)) continue;
        if (this.takes(field, collider)) near.push(field);
      }
    }
    return near.sort(this.isOlder);
  }

  /** Whether the field acts on this kind of collider, and its region's bounds come near the body. */
  private takes(field: number, collider: number): boolean {
    const { table, simulation } = this;
    const { bodies, colliders } = simulation;
    const body = simulation.bodyOf(collider);
    if (!table.hasBits(field, FieldRecord.layerMask, 1 << colliders.int(collider, ColliderRecord.layer))) return false;
    if (this.context.bodyOwners[body] && !table.int(field, FieldRecord.affectsCharacters)) return false;
    if (this.regionOf(field) === NONE) return true;
    const { min, max } = this.getBounds(field, before);
    const { x, y, z } = bodies.position(body, BodyRecord.center, vector);
    const gap = Math.max(min.x - x, min.y - y, min.z - z, x - max.x, y - max.y, z - max.z);
    return gap <= bodies.float(body, BodyRecord.reach);
  }

  /** The motor that drives a character's body, if it is running. */
  protected motorOf(body: number): CharacterMotor | null {
    const motor = this.context.bodyOwners[body]?.mover.motor;
    return motor?.enabled ? motor : null;
  }

  /** The velocity that drag acts on. What a character's legs do is left out, or drag would soon undo all of it. */
  protected getVelocity(body: number, out: Vec3): Vec3 {
    return (
      this.motorOf(body)?.getDynamicVelocity(out) ?? this.simulation.bodies.vector(body, BodyRecord.linearVelocity, out)
    );
  }

  /** Gives `load` to a body, or to the motor of its character. */
  protected applyLoad(body: number, dt: number): void {
    const { load } = this;
    const owner = this.context.bodyOwners[body];
    if (owner) {
      // A motor runs while its body sleeps, and must not lose the field's force then.
      wakeBody(this.simulation, body);
      const mass = this.simulation.bodies.double(body, BodyRecord.mass);
      const { force, slope } = load;
      vector.x = force[0] / (mass + slope[0] * dt);
      vector.y = force[1] / (mass + slope[7] * dt);
      vector.z = force[2] / (mass + slope[14] * dt);
      if (owner.takeForce(vector, 'acceleration') || this.simulation.hasFlag(body, BodyFlag.Steered)) return;
    }
    this.loads.apply(body, load);
  }

  /** A region is a trigger when it is given, but the user may since have made it something else. */
  private isBounded(field: number): boolean {
    const region = this.regionOf(field);
    return region !== NONE && this.simulation.triggers.has(region);
  }

  private fieldsIn(region: number): readonly number[] {
    if (!this.fieldsByRegion) {
      this.fieldsByRegion = new Map();
      for (const { slot } of this.registry.all) this.file(slot);
    }
    return this.fieldsByRegion.get(region) ?? NO_FIELDS;
  }

  /** Polls the body of each collider in `stirred`, once. */
  private pollStirred(): void {
    const { items, count } = this.stirred;
    this.stirred.clear();
    for (let i = 0; i < count; i++) {
      const body = this.simulation.bodyOf(items[i]);
      if (this.isDue(body)) this.stirred.push(body);
    }
    this.stirred.sort(isLess);
    for (let i = 0; i < this.stirred.count; i++) if (i === 0 || items[i] !== items[i - 1]) this.poll(items[i]);
  }

  private poll(body: number): void {
    if (this.isDue(body) && this.stirs(body)) wakeBody(this.simulation, body);
  }

  /** Whether a body is a sleeper whose turn it is to be looked at. */
  private isDue(body: number): boolean {
    const { simulation } = this;
    if (simulation.isAwake(body) || !simulation.isDynamic(body)) return false;
    // Ids tend to come in even strides, which would have every sleeper polled in the same few steps.
    const turn = simulation.bodies.int(body, BodyRecord.id) % (2 * POLL_PERIOD - 1);
    return (turn + simulation.stepCount) % POLL_PERIOD === 0;
  }

  private getProxyBounds(collider: number, out: Bounds): Bounds {
    const { proxies } = this.simulation.broadphase;
    proxies.vector(collider, ProxyRecord.low, out.min);
    proxies.vector(collider, ProxyRecord.high, out.max);
    return out;
  }

  private wakeIfTaken(field: number, body: number): void {
    const { simulation } = this;
    if (!simulation.isDynamic(body)) return;
    let each = simulation.firstCollider(body);
    while (each !== NONE && !this.takes(field, each)) each = simulation.nextCollider(each);
    if (each !== NONE) wakeBody(simulation, body);
  }

  private getBounds(field: number, out: Bounds): Bounds {
    this.table.position(field, FieldRecord.low, out.min);
    this.table.position(field, FieldRecord.high, out.max);
    return out;
  }
}
