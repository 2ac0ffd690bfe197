import { getBodyPose, getColliderPose } from '../../dynamics/bodies/poses';
import { remainderAt } from '../../dynamics/bodies/union/union';
import { orNull, readOptions } from '../../input/options';
import { readFunction, readNonNegative, readNumber, readPositive } from '../../input/scalars';
import { readVector, type Vector, type VectorLike, type VectorOut, writeVector } from '../../input/vectors';
import { Bounds } from '../../math/bounds';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Body } from '../../world/bodies/body';
import { readBodyOrMover } from '../../world/bodies/read-body';
import type { CharacterMover } from '../../world/character-mover';
import type { WorldContext } from '../../world/context';
import { ExistingRecord } from '../../world/existing-record';
import { defineProperties, doubleSetting, readersOf } from '../../world/settings';
import { defineSignposts } from '../../world/signposts';
import type { World } from '../../world/world';
import { FIELD_SETTINGS, Field, type FieldOptions, fieldReaders } from '../field/field';
import { fluidShape, getFluidParts } from '../fluid/fluid-union';
import { readWorld, vectorSetting } from '../handles';
import { WaterRecord, type WaterSurface } from './water-record';
import { WaterSystem } from './water-system';

/** What {@link Water} takes. */
export interface WaterOptions extends FieldOptions {
  /** Metres. The y of still water. In a region, it is never above the region's top. Default 0. */
  level?: number;
  /** kg/m³. Default 1000. */
  density?: number;
  /** m/s. The current, which drag carries bodies along with. Default: none. */
  flow?: VectorLike;
  /**
   * Scales all drag, which goes by the area that meets the flow. It is the rate a second at which a slow floater up to a
   * metre wide loses speed, broadside on. Default 2, at which fast bodies have a drag coefficient of 1.
   */
  linearDrag?: number;
  /** The same for spin. Default 2. */
  angularDrag?: number;
  /** Waves: the height above `level`. It must depend on its arguments alone, and may not edit the world. */
  surface?: WaterSurface | null;
}

const PROPERTIES = {
  ...FIELD_SETTINGS,
  level: doubleSetting(WaterRecord.level, readNumber, 0),
  density: doubleSetting(WaterRecord.density, readPositive, 1000),
  linearDrag: doubleSetting(WaterRecord.linearDrag, readNonNegative, 2),
  angularDrag: doubleSetting(WaterRecord.angularDrag, readNonNegative, 2),
};
export const WATER_SETTINGS = { ...PROPERTIES, flow: vectorSetting(WaterRecord.flow, readVector) };
const READERS = {
  ...readersOf(WATER_SETTINGS),
  surface: orNull((value, name) => readFunction(value as WaterSurface, name)),
};

const readChanges = (context: WorldContext, options: unknown) =>
  readOptions(options, 'Water', { ...READERS, ...fieldReaders(context) });

const SWIMMER = 'a body or a character';
const pose = new Pose();
const bounds = new Bounds();
const vector = new Vec3();

/** A sea, or a pool in a region. Bodies in it float or sink by the volume that they displace. Its surface faces +Y. */
export class Water extends Field {
  /** Metres. The y of still water. */
  declare level: number;
  /** kg/m³. */
  declare density: number;
  /** The rate a second at which a small, slow floater loses speed, broadside on. */
  declare linearDrag: number;
  /** The same for spin. */
  declare angularDrag: number;
  /** @internal */
  readonly system: WaterSystem;

  static {
    defineProperties(Water.prototype, PROPERTIES, ({ system }) => system.table);
    defineSignposts(Water.prototype, ['flow']);
  }

  constructor(world: World, options: WaterOptions = {}) {
    const context = readWorld(world);
    const changes = options instanceof ExistingRecord ? null : readChanges(context, options);
    const system = context.getSystem(WaterSystem);
    super(system, options instanceof ExistingRecord ? options.slot : system.allocate(changes?.id));
    this.system = system;
    if (changes) this.change(changes, true);
  }

  /** The function that makes its waves, or `null`. */
  get surface(): WaterSurface | null {
    return this.system.surfaces[this.liveSlot()] ?? null;
  }

  set surface(surface: WaterSurface | null) {
    this.set({ surface: READERS.surface(surface, 'surface') });
  }

  /** Changes any of the options that it was made with, and wakes the bodies in it. */
  set(options: WaterOptions): void {
    this.editSlot();
    this.change(readChanges(this.context, options), false);
  }

  /** m/s. */
  getFlow<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(this.system.table.position(this.liveSlot(), WaterRecord.flow, vector), out);
  }

  /** The y of the surface, with its waves, at `time` seconds: by default, now. */
  getHeight(x: number, z: number, time: number = this.world.time): number {
    const { gauge } = this.system;
    const slot = this.liveSlot();
    const wave = gauge.getWave(slot, readNumber(x, 'x'), readNumber(z, 'z'), readNumber(time, 'time'));
    this.context.rethrow();
    return gauge.getLevel(slot) + wave;
  }

  /** Metres from the surface down to a body's lowest point, or to a character's feet. 0 if it is not in this water. */
  getDepth(bodyOrMover: Body | CharacterMover): number {
    const { simulation } = this.context;
    const { gauge } = this.system;
    const body = this.startGauge(bodyOrMover);
    if (this.context.bodyOwners[body]) return this.getDepthOfFeet(body);
    let depth = 0;
    for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
      const shape = fluidShape(simulation, each);
      if (!shape || !gauge.measure(this.slot, each, shape)) continue;
      depth = Math.max(depth, gauge.spot.y - shape.getBounds(getColliderPose(simulation, each, pose), bounds).min.y);
    }
    this.context.rethrow();
    return depth;
  }

  /** The share of a body's or a character's volume that is under this water, from 0 to 1. */
  getSubmergedFraction(bodyOrMover: Body | CharacterMover): number {
    const { simulation } = this.context;
    const { gauge } = this.system;
    const body = this.startGauge(bodyOrMover);
    let volume = 0;
    let wetVolume = 0;
    const parts = getFluidParts(simulation, body);
    for (let each = simulation.firstCollider(body), i = 0; each !== NONE; each = simulation.nextCollider(each)) {
      const shape = fluidShape(simulation, each);
      if (!shape) continue;
      const remainder = remainderAt(parts, i++);
      volume += (remainder ?? shape).volume;
      if (gauge.measure(this.slot, each, shape, remainder)) wetVolume += gauge.displacement.volume;
    }
    this.context.rethrow();
    return wetVolume > 0 ? Math.min(wetVolume / volume, 1) : 0;
  }

  /** @internal */
  get noun(): string {
    return 'water';
  }

  /** Returns the body to measure, or `NONE`, which has no colliders, if the water is switched off. */
  private startGauge(bodyOrMover: Body | CharacterMover): number {
    const { context, system } = this;
    const isActing = system.isActing(this.liveSlot());
    const { slot } = readBodyOrMover(context, bodyOrMover, 'bodyOrMover', SWIMMER);
    system.gauge.lookAhead(0);
    return isActing ? slot : NONE;
  }

  /** A character's origin is between its feet. Its capsule may stop short of them. */
  private getDepthOfFeet(body: number): number {
    const { simulation } = this.context;
    const { x, y, z } = getBodyPose(simulation, body, pose).position;
    const depth = this.getHeight(x, z) - y;
    const { gauge } = this.system;
    const middle = gauge.spot.set(x, y + depth / 2, z);
    if (depth <= 0 || !gauge.isWithin(this.slot, vector.copy(middle))) return 0;
    const shelter = gauge.hollows.getShelter(this.slot, simulation.firstCollider(body), middle, 0);
    this.context.rethrow();
    return depth * (1 - shelter);
  }

  private change(changes: ReturnType<typeof readChanges>, isNew: boolean): void {
    const { system, slot } = this;
    this.edit(WATER_SETTINGS, changes, isNew, () => {
      if (changes.surface === undefined) return;
      system.surfaces[slot] = changes.surface ?? undefined;
      system.table.setInt(slot, WaterRecord.hasSurface, changes.surface ? 1 : 0);
    });
  }
}
