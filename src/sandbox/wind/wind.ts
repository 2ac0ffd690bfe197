import { PhysicsError } from '../../input/error';
import { orNull, readOptions } from '../../input/options';
import { readInteger, readNonNegative, readPositive } from '../../input/scalars';
import {
  readPosition,
  readVector,
  type Vector,
  type VectorLike,
  type VectorOut,
  writeVector,
} from '../../input/vectors';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { WorldContext } from '../../world/context';
import { ExistingRecord } from '../../world/existing-record';
import {
  defineProperties,
  doubleSetting,
  initializerOf,
  readersOf,
  type Setting,
  writeSettings,
} from '../../world/settings';
import { defineSignposts } from '../../world/signposts';
import type { World } from '../../world/world';
import { FIELD_SETTINGS, Field, type FieldOptions, fieldReaders } from '../field/field';
import { holdsPoint } from '../field/region';
import { readWorld, vectorSetting } from '../handles';
import { WindRecord } from './wind-record';
import { WindSystem } from './wind-system';

/** How a wind rises and falls. */
export interface Gust {
  /** The share by which it may exceed or fall short of its mean. At 1 it ranges from calm to double. Default 0. */
  strength: number;
  /** How many times a second it takes a new course. Default 0.3. */
  frequency: number;
}

/** What {@link Wind} takes. Give it a `velocity` or an `acceleration`, not both. */
export interface WindOptions extends FieldOptions {
  /** m/s of the air. It drags on the area that faces it, so light, broad things blow furthest. Default: still air. */
  velocity?: VectorLike;
  /** m/s², the same for every body. */
  acceleration?: VectorLike;
  /** Default: none. */
  gust?: Partial<Gust> | null;
  /** A whole number from 0 to 2³² − 1 that chooses the gusts. Default 0. */
  seed?: number;
}

const SEED: Setting<number> = {
  read: (value, name) => readInteger(value, name, 0, 0xffffffff),
  initial: 0,
  get: (table, slot) => table.int(slot, WindRecord.seed) >>> 0,
  write: (table, slot, value) => table.setInt(slot, WindRecord.seed, value),
};
const PROPERTIES = { ...FIELD_SETTINGS, seed: SEED };
export const WIND_SETTINGS = {
  ...PROPERTIES,
  velocity: vectorSetting(WindRecord.velocity, readVector),
  acceleration: vectorSetting(WindRecord.acceleration, readVector),
};
export const GUST_SETTINGS = {
  strength: doubleSetting(WindRecord.gustStrength, readNonNegative, 0),
  frequency: doubleSetting(WindRecord.gustFrequency, readPositive, 0.3),
};
const READERS = {
  ...readersOf(WIND_SETTINGS),
  gust: orNull((value, name) => readOptions(value, name, readersOf(GUST_SETTINGS), 'gust.')),
};

function readChanges(context: WorldContext, options: unknown) {
  const changes = readOptions(options, 'Wind', { ...READERS, ...fieldReaders(context) });
  if (!changes.velocity || !changes.acceleration) return changes;
  throw new PhysicsError('invalid-argument', 'Wind takes a velocity or an acceleration, not both. Make two winds.');
}

const place = new Vec3();
const vector = new Vec3();

/** Moving air, everywhere or in a region. */
export class Wind extends Field {
  /** Chooses the gusts. The same seed gives the same wind at the same place and time. */
  declare seed: number;
  /** @internal */
  readonly system: WindSystem;

  static {
    defineProperties(Wind.prototype, PROPERTIES, ({ system }) => system.table);
    defineSignposts(Wind.prototype, ['velocity', 'acceleration']);
  }

  constructor(world: World, options: WindOptions = {}) {
    const context = readWorld(world);
    const changes = options instanceof ExistingRecord ? null : readChanges(context, options);
    const system = context.getSystem(WindSystem);
    super(system, options instanceof ExistingRecord ? options.slot : system.allocate(changes?.id));
    this.system = system;
    if (changes) this.change(changes, true);
  }

  /** How it rises and falls, frozen. What is assigned is merged in, as by `set`. */
  get gust(): Readonly<Gust> {
    const [{ table }, slot] = [this.system, this.liveSlot()];
    const { strength, frequency } = GUST_SETTINGS;
    return Object.freeze({ strength: strength.get(table, slot), frequency: frequency.get(table, slot) });
  }

  set gust(gust: Partial<Gust> | null) {
    this.set({ gust: READERS.gust(gust, 'gust') });
  }

  /** Changes any of its options, and wakes the bodies in it. A `velocity` replaces an `acceleration`, and the reverse. */
  set(options: WindOptions): void {
    this.editSlot();
    this.change(readChanges(this.context, options), false);
  }

  /** m/s. The mean, without gusts. */
  getVelocity<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(this.system.table.position(this.liveSlot(), WindRecord.velocity, vector), out);
  }

  /** m/s². The mean, without gusts. */
  getAcceleration<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(this.system.table.position(this.liveSlot(), WindRecord.acceleration, vector), out);
  }

  /** m/s of the air at a point now, with gusts. It is zero outside the region, and for a wind of plain acceleration. */
  getVelocityAt<T extends VectorOut = Vector>(point: VectorLike, out?: T): T {
    return writeVector(this.sample(WindRecord.velocity, point), out);
  }

  /** As `getVelocityAt`, in m/s², for a wind of plain acceleration. */
  getAccelerationAt<T extends VectorOut = Vector>(point: VectorLike, out?: T): T {
    return writeVector(this.sample(WindRecord.acceleration, point), out);
  }

  /** @internal */
  get noun(): string {
    return 'wind';
  }

  private sample(field: number, point: VectorLike): Vec3 {
    const { system } = this;
    const slot = this.liveSlot();
    const region = system.regionOf(slot);
    readPosition(point, 'point', place);
    if (!system.isActing(slot) || (region !== NONE && !holdsPoint(system.simulation, region, place))) return ZERO;
    return system.sample(slot, field, place, vector);
  }

  private change(changes: ReturnType<typeof readChanges>, isNew: boolean): void {
    const { slot } = this;
    const { table } = this.system;
    this.edit(WIND_SETTINGS, changes, isNew, () => {
      if (isNew || changes.gust === null) initializerOf(GUST_SETTINGS)(table, slot);
      if (changes.gust) writeSettings(GUST_SETTINGS, table, slot, changes.gust);
      if (!isNew && !changes.velocity && !changes.acceleration) return;
      table.setInt(slot, WindRecord.isDrag, changes.acceleration ? 0 : 1);
      table.setPosition(slot, changes.acceleration ? WindRecord.velocity : WindRecord.acceleration, ZERO);
    });
  }
}
