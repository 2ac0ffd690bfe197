/** What the sandbox's objects share: a record in a table of their own, a handle, and settings. */

import { takeId } from '../dynamics/ids';
import { PLACES } from '../dynamics/promise-room';
import type { Simulation } from '../dynamics/simulation';
import type { System, SystemOrder } from '../dynamics/system';
import { refuse } from '../input/error';
import type { Reader } from '../input/options';
import { Vec3 } from '../math/vec3';
import { defineRecord, int, type Layout } from '../memory/record';
import { Table } from '../memory/table';
import type { WorldContext } from '../world/context';
import { Entity } from '../world/entity';
import { checkIdFree } from '../world/ids';
import type { Registry } from '../world/registry';
import { flagSetting, optionalSetting, type Setting } from '../world/settings';
import { World } from '../world/world';

/** Every sandbox record starts with these. */
export const commonFields = { id: int, enabled: int };

const Common = defineRecord('sandbox object', commonFields);

export const ENABLED = flagSetting(Common.enabled, 1, true);

export const vectorSetting = (
  field: number,
  read: (value: unknown, name: string, out: Vec3) => Vec3,
): Setting<Vec3> => ({
  read: ((value, name) => read(value, name, new Vec3())) as Reader<Vec3>,
  initial: new Vec3(),
  get: (table, slot) => table.position(slot, field, new Vec3()),
  write: (table, slot, value) => table.setPosition(slot, field, value),
});

/** Stands for a setting that was left to follow from a body's mass. It reads back as `null`. */
export const AUTOMATIC = -1;

export const automaticSetting = (field: number, read: Reader<number>) => optionalSetting(field, read, AUTOMATIC);

/** The context of a world that may be edited now. */
export function readWorld(world: unknown): WorldContext {
  if (!(world instanceof World)) return refuse('world', world, 'a World');
  world.context.checkEditable();
  return world.context;
}

/** The system of one kind of object. Its objects act in the order of their ids. */
export abstract class SandboxSystem<T extends Entity> implements System {
  abstract readonly order: SystemOrder;
  readonly simulation: Simulation;
  readonly table: Table;
  readonly registry: Registry<T>;

  constructor(
    readonly context: WorldContext,
    layout: Layout,
  ) {
    this.simulation = context.simulation;
    this.table = new Table(context.simulation.memory, layout, 'state');
    context.simulation.memory.budget.promise(this.table, PLACES);
    this.registry = context.addRegistry<T>(this.table);
  }

  /** A zeroed record with a new id, or the chosen one. */
  allocate(chosenId?: number): number {
    checkIdFree(this.context, chosenId);
    this.table.checkRoom(1);
    const id = takeId(this.simulation, chosenId);
    const slot = this.table.allocate();
    this.table.setInt(slot, Common.id, id);
    return slot;
  }

  isEnabled(slot: number): boolean {
    return this.table.int(slot, Common.enabled) !== 0;
  }
}

/** Something that acts on a world's bodies in every step, until it is disabled or removed. */
export abstract class SandboxObject<Events = unknown> extends Entity<Events> {
  /** Whether it acts. A disabled object keeps its settings. */
  declare enabled: boolean;

  /** @internal */
  constructor(system: SandboxSystem<Entity>, slot: number) {
    super(system.context, system.registry, slot, system.table.int(slot, Common.id));
  }

  /** @internal */
  get eventNames(): readonly (keyof Events & string)[] {
    return [];
  }
}
