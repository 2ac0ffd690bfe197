import { refuse } from '../../input/error';
import { readNumber } from '../../input/scalars';
import { NONE } from '../../memory/record';
import { FieldRecord } from '../../sandbox/field/field-record';
import type { FieldSystem } from '../../sandbox/field/field-system';
import { GRAB_SETTINGS, Grab } from '../../sandbox/grab/grab';
import { GrabRecord } from '../../sandbox/grab/grab-record';
import { GrabSystem } from '../../sandbox/grab/grab-system';
import type { SandboxSystem } from '../../sandbox/handles';
import { RaycastVehicle } from '../../sandbox/vehicle/raycast-vehicle';
import { nextWheel } from '../../sandbox/vehicle/steering';
import { MAX_WHEELS, VEHICLE_SETTINGS, WHEEL_SETTINGS } from '../../sandbox/vehicle/vehicle-options';
import { VehicleRecord, WheelRecord } from '../../sandbox/vehicle/vehicle-record';
import { VehicleSystem } from '../../sandbox/vehicle/vehicle-system';
import { WATER_SETTINGS, Water } from '../../sandbox/water/water';
import { WaterRecord } from '../../sandbox/water/water-record';
import { WaterSystem } from '../../sandbox/water/water-system';
import { GUST_SETTINGS, WIND_SETTINGS, Wind } from '../../sandbox/wind/wind';
import { WindRecord } from '../../sandbox/wind/wind-record';
import { WindSystem } from '../../sandbox/wind/wind-system';
import type { WorldContext } from '../../world/context';
import type { Entity } from '../../world/entity';
import { ExistingRecord } from '../../world/existing-record';
import type { World } from '../../world/world';
import { type Item, readItem, readList } from '../json';
import type { Loader } from '../loader';
import type { Part } from '../part';
import {
  allNumbers,
  flags,
  getProperties,
  group,
  numbers,
  optional,
  type Properties,
  putProperties,
  reference,
  settings,
} from '../properties';

interface Kind<S> {
  name: string;
  System: new (context: WorldContext) => S;
  Handle: new (world: World, options: never) => unknown;
  properties: Properties;
  /** Keys that are not properties of its record. */
  others?: Record<string, (system: S, slot: number) => unknown>;
  /** Between the record's properties and its handle. */
  complete(system: S, slot: number, loader: Loader, item: Item, name: string): void;
}

function sandboxPart<S extends SandboxSystem<Entity>>(kind: Kind<S>): Part<Entity> {
  const { System, Handle, properties, others = {} } = kind;
  return {
    name: kind.name,
    list: (context) => context.findSystem(System)?.registry.all ?? [],
    describe({ context, slot }) {
      const system = context.getSystem(System);
      const item = getProperties(properties, system.table, slot);
      for (const key in others) item[key] = others[key](system, slot);
      return item;
    },
    build(loader, item, name) {
      const system = loader.context.getSystem(System);
      const slot = system.allocate();
      putProperties(properties, { table: system.table, slot, loader }, item, name, ['id', ...Object.keys(others)]);
      kind.complete(system, slot, loader, item, name);
      return new Handle(loader.context.world, new ExistingRecord(slot) as never) as Entity;
    },
  };
}

const region = reference('collider', FieldRecord.region, FieldRecord.regionId);

function completeField(system: FieldSystem<Entity>, slot: number, loader: Loader): void {
  system.file(slot);
  // First, because it wakes what is in the region.
  loader.afterEnabling.unshift(() => system.followRegion(slot));
}

export const WATER_PROPERTIES = {
  ...settings(WATER_SETTINGS),
  region,
  ...flags(WaterRecord.hasSurface, { hasSurface: 1 }),
};

export const waterPart = sandboxPart({
  name: 'waters',
  System: WaterSystem,
  Handle: Water,
  properties: WATER_PROPERTIES,
  complete: completeField,
});

export const WIND_PROPERTIES = {
  ...settings(WIND_SETTINGS),
  region,
  gust: group(settings(GUST_SETTINGS)),
  ...flags(WindRecord.isDrag, { isDrag: 1 }),
};

export const windPart = sandboxPart({
  name: 'winds',
  System: WindSystem,
  Handle: Wind,
  properties: WIND_PROPERTIES,
  complete: completeField,
});

export const GRAB_PROPERTIES = {
  body: reference('body', GrabRecord.body, GrabRecord.bodyId, false),
  carrier: reference('body', GrabRecord.carrier, GrabRecord.carrierId),
  ...settings(GRAB_SETTINGS),
  offset: numbers(GrabRecord, 'offset', readNumber),
  anchor: optional(GrabRecord.hasAnchor, 1, numbers(GrabRecord, 'anchor', readNumber)),
  target: numbers(GrabRecord, 'target', readNumber),
  ...flags(GrabRecord.hasLetGo, { hasLetGo: 1 }),
  ...flags(GrabRecord.ownsIgnore, { ownsIgnoredPair: 1 }),
};

export const grabPart = sandboxPart({
  name: 'grabs',
  System: GrabSystem as new (context: WorldContext) => SandboxSystem<Entity>,
  Handle: Grab,
  properties: GRAB_PROPERTIES,
  complete(_system, _slot, _loader, { body, carrier, ownsIgnoredPair }, name) {
    if (carrier === body || (carrier === null && ownsIgnoredPair)) refuse(`${name}.carrier`, carrier, 'another body');
  },
});

export const VEHICLE_PROPERTIES = {
  chassis: reference('body', VehicleRecord.chassis, VehicleRecord.chassisId, false),
  ...settings(VEHICLE_SETTINGS),
  input: group({
    ...allNumbers(VehicleRecord, ['throttle', 'steer', 'brake']),
    ...flags(VehicleRecord.handbrake, { handbrake: 1 }),
  }),
};

export const WHEEL_PROPERTIES = {
  ...settings(WHEEL_SETTINGS),
  ground: reference('collider', WheelRecord.ground, WheelRecord.groundId),
  ...allNumbers(WheelRecord, ['length', 'point', 'normal', 'steerAngle', 'spinAngle', 'spin', 'load', 'slip']),
};

export function listWheels(system: VehicleSystem, vehicle: number): number[] {
  const list = [];
  for (let wheel = system.firstWheel(vehicle); wheel !== NONE; wheel = nextWheel(system.wheels, wheel))
    list.push(wheel);
  return list;
}

export const vehiclePart = sandboxPart({
  name: 'vehicles',
  System: VehicleSystem,
  Handle: RaycastVehicle,
  properties: VEHICLE_PROPERTIES,
  others: {
    wheels: (system, slot) =>
      listWheels(system, slot).map((wheel) => getProperties(WHEEL_PROPERTIES, system.wheels, wheel)),
  },
  complete(system, vehicle, loader, item, name) {
    const wheels = readList(item.wheels, `${name}.wheels`);
    if (wheels.length === 0 || wheels.length > MAX_WHEELS)
      refuse(`${name}.wheels`, wheels, `a list of 1 to ${MAX_WHEELS}`);
    system.addWheels(vehicle, wheels.length);
    for (const [i, slot] of listWheels(system, vehicle).entries()) {
      const wheelName = `${name}.wheels[${i}]`;
      putProperties(
        WHEEL_PROPERTIES,
        { table: system.wheels, slot, loader },
        readItem(wheels[i], wheelName),
        wheelName,
      );
    }
  },
});
