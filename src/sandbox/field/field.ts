import { isSurface } from '../../collision/shapes/shape';
import { PhysicsError } from '../../input/error';
import { type LayerSet, readLayerSet } from '../../input/layers';
import { asGiven } from '../../input/options';
import { NONE } from '../../memory/record';
import { Body } from '../../world/bodies/body';
import { Collider } from '../../world/bodies/collider';
import type { WorldContext } from '../../world/context';
import { type Entity, readEntity, type UserData } from '../../world/entity';
import { checkIdKept, type IdOption, readId } from '../../world/ids';
import { flagSetting, initializerOf, intSetting, type Settings, writeSettings } from '../../world/settings';
import { ENABLED, SandboxObject } from '../handles';
import { FieldRecord } from './field-record';
import type { FieldSystem } from './field-system';

/** What water and wind both take. */
export interface FieldOptions extends IdOption {
  /** The trigger collider that it fills, and moves and is removed with. Default: none, so it is everywhere. */
  region?: Collider | null;
  /** The layers that it acts on. Default: all. */
  layerMask?: LayerSet;
  /** Whether it acts on characters, through their motors. Default false. */
  affectsCharacters?: boolean;
  /** Default true. */
  enabled?: boolean;
  userData?: UserData;
}

export const FIELD_SETTINGS = {
  enabled: ENABLED,
  layerMask: intSetting(FieldRecord.layerMask, readLayerSet, -1),
  affectsCharacters: flagSetting(FieldRecord.affectsCharacters, 1, false),
};

function readRegion(context: WorldContext, value: unknown, name: string): Collider | null {
  if (value === null) return null;
  const expected = value instanceof Body ? 'a collider, such as body.colliders[0]' : 'a trigger collider';
  const region = readEntity(context, value, name, Collider, expected);
  if (!region.isTrigger) {
    throw new PhysicsError(
      'invalid-argument',
      `${name} must be a trigger. Give collider ${region.id} isTrigger: true.`,
    );
  }
  if (isSurface(region.shape)) {
    const message = `${name} is a ${region.shape.type}, which has no inside. Use a convex shape.`;
    throw new PhysicsError('invalid-argument', message);
  }
  return region;
}

/** The readers of the options that are not settings. */
export const fieldReaders = (context: WorldContext) => ({
  region: (value: unknown, name: string) => readRegion(context, value, name),
  id: readId,
  userData: asGiven,
});

/** What water and wind have in common. */
export abstract class Field extends SandboxObject {
  /** The layers that it acts on. It reads back as a bit mask. */
  declare layerMask: LayerSet;
  /** Whether it acts on characters. */
  declare affectsCharacters: boolean;

  /** @internal */
  abstract readonly system: FieldSystem<Entity>;

  /** The trigger collider that it fills, or `null` if it is everywhere. */
  get region(): Collider | null {
    const region = this.system.regionOf(this.liveSlot());
    return region === NONE ? null : this.context.colliders.at(region);
  }

  set region(region: Collider | null) {
    this.set({ region: readRegion(this.context, region, 'region') });
  }

  /** Changes any of the options that it was made with. */
  abstract set(options: FieldOptions): void;

  /** @internal */
  destroy(slot: number): void {
    this.system.destroy(slot);
  }

  /** @internal Applies checked options. `write` stores those that are not settings. */
  edit(
    settings: Settings,
    changes: { id?: number; region?: Collider | null; userData?: UserData },
    isNew: boolean,
    write: () => void,
  ): void {
    const { system, slot } = this;
    const { table } = system;
    checkIdKept(this.id, changes.id);
    if ('userData' in changes) this.userData = changes.userData;
    const record = () => table.i32.subarray(slot * table.stride, (slot + 1) * table.stride);
    const [before, callbacks] = [record().slice(), table.companions.map((each) => each[slot])];
    if (isNew) initializerOf(settings)(table, slot);
    writeSettings(settings, table, slot, changes);
    write();
    if (changes.region !== undefined) {
      table.setInt(slot, FieldRecord.region, changes.region?.slot ?? NONE);
      table.setInt(slot, FieldRecord.regionId, changes.region?.id ?? 0);
      system.file(slot);
    }
    // Setting the same values on every frame must not keep the world awake.
    const after = record().slice();
    const isSame = after.every((word, i) => word === before[i]);
    // Nor is it a change to give a loaded field its function back.
    if (isSame && table.companions.every((each, i) => !callbacks[i] || each[slot] === callbacks[i])) return;
    record().set(before);
    system.wakeWithin(slot);
    record().set(after);
    system.followRegion(slot);
    system.wakeWithin(slot);
  }
}
