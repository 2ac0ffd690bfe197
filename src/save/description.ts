/** The lasting part of a save: all that the user made, under names that no release may change. */

import { activateBody } from '../dynamics/bodies/bodies';
import { WorldRecord } from '../dynamics/world-record';
import { PhysicsError } from '../input/error';
import { readInRange, readInteger, readNumber } from '../input/scalars';
import type { Entity } from '../world/entity';
import type { World } from '../world/world';
import { MAX_STEP, WORLD_SETTINGS } from '../world/world-options';
import { type Item, readItem, readList, readRun, writeJson, writeRun, writeUserJson } from './json';
import { Loader } from './loader';
import { buildFilters, buildOverlaps, buildOwedEvents, describePairs } from './pairs';
import type { Part } from './part';
import { bodyPart, colliderPart } from './parts/bodies';
import { motorPart, moverPart } from './parts/characters';
import { jointPart } from './parts/joints';
import { grabPart, vehiclePart, waterPart, windPart } from './parts/sandbox';
import { getProperties, numbers, putProperties, settings } from './properties';
import { buildRemoved, describeRemoved, isIdReused, listRemovedColliders, withRemovedBodies } from './removed';
import { readShapes, ShapeWriter } from './shapes';

/** Each refers only to those before it. */
const PARTS = [
  bodyPart,
  colliderPart,
  jointPart,
  moverPart,
  motorPart,
  waterPart,
  windPart,
  grabPart,
  vehiclePart,
] as Part<Entity>[];

const MAX_INT = 0x7fffffff;

export const WORLD_PROPERTIES = {
  gravity: numbers(WorldRecord, 'gravity', readNumber),
  ...settings(WORLD_SETTINGS),
  time: numbers(WorldRecord, 'time', readNumber),
};

function describeUserData(object: Entity, choose: (object: Entity) => unknown): unknown[][] {
  const value = choose(object);
  try {
    const json = writeUserJson(value);
    return json ? [[object.id, json]] : [];
  } catch (cause) {
    const fault = `The userData of the ${object.noun} with id ${object.id} is not JSON (${String(cause).split('\n')[0]}).`;
    throw new PhysicsError('invalid-argument', `${fault} Pass saveWorld a userData function that picks what to keep.`);
  }
}

function buildUserData(list: unknown, key: string, find: (id: number, name: string) => Entity): void {
  for (const [i, entry] of readList(list, key).entries()) {
    const [id, value] = readList(entry, `${key}[${i}]`, 2);
    find(id as number, `${key}[${i}][0]`).userData = value;
  }
}

/** Returns the JSON, and the arrays of its shapes. */
export function describeWorld(world: World, chooseUserData: (object: Entity) => unknown): [string, Uint8Array] {
  const { context } = world;
  const table = context.simulation.world;
  const shapes = new ShapeWriter();
  const clock = {
    stepCount: world.stepCount,
    lastId: table.int(0, WorldRecord.lastId),
    carriedTime: world.stepper.carried,
  };
  const document: Item = { world: getProperties(WORLD_PROPERTIES, table, 0, clock), shapes: shapes.items };
  for (const { name, list, describe } of PARTS) {
    document[name] = writeRun(list(context), (object) => ({ id: object.id, ...describe(object, shapes) }));
  }
  const removed = listRemovedColliders(context);
  Object.assign(document, describePairs(context), describeRemoved(removed));
  const objects = [...PARTS.flatMap(({ list }) => list(context)), ...withRemovedBodies(removed)];
  const describeAll = (list: Entity[]) => list.flatMap((object) => describeUserData(object, chooseUserData));
  document.userData = describeAll(objects.filter((object) => !isIdReused(object)));
  if (objects.some(isIdReused)) document.removedUserData = describeAll(objects.filter(isIdReused));
  return [writeJson(document), shapes.packArrays()];
}

/** Fills an empty world. Every body is left awake, and with no contacts. */
export function buildWorld(world: World, document: Item, arrays: Uint8Array): Loader {
  const { context } = world;
  const { simulation } = context;
  const table = simulation.world;
  const clock = readItem(document.world, 'world');
  const loader = new Loader(
    context,
    readShapes(document.shapes, arrays),
    readInteger(clock.lastId, 'world.lastId', 0, MAX_INT),
  );
  putProperties(WORLD_PROPERTIES, { table, slot: 0, loader }, clock, 'world', ['stepCount', 'lastId', 'carriedTime']);
  table.setInt(0, WorldRecord.stepCount, readInteger(clock.stepCount, 'world.stepCount', ~MAX_INT, MAX_INT));
  world.stepper.carried = readInRange(clock.carriedTime, 'world.carriedTime', 0, MAX_STEP);

  for (const { name, build, finish } of PARTS) {
    readRun(document[name], name, (item, itemName) =>
      loader.create(item.id, itemName, () => build(loader, item, itemName)),
    );
    finish?.(loader);
  }
  table.setInt(0, WorldRecord.lastId, loader.lastId);
  buildRemoved(loader, document);
  buildUserData(
    document.userData,
    'userData',
    (id, name) => loader.objects.get(id) ?? loader.findEvenIfRemoved(id, name),
  );
  buildUserData(document.removedUserData ?? [], 'removedUserData', (id, name) => loader.findEvenIfRemoved(id, name));

  buildFilters(loader, document);
  for (const body of loader.enabledBodies) activateBody(simulation, body);
  for (const finish of loader.afterEnabling) finish();
  buildOverlaps(loader, document);
  buildOwedEvents(loader, document);
  return loader;
}
