/** Bodies whose many colliders are edited one at a time. */

import { loadWorld, saveWorld } from 'ballast-physics';
import { expect, test, vi } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { Part } from '../../src/dynamics/bodies/union/part';
import { Bounds } from '../../src/math/bounds';
import { ball, cube, expectNear, heightOf, run, validate, weightless, withFloor } from '../support/worlds';

const unitCube = cube();
const readMass = (body) => [body.mass, ...body.getInertia()];
const describeCollider = (each) => ({
  shape: each.shape,
  position: each.getLocalPosition(),
  enabled: each.enabled,
});

test.each([8, 16, 40])(
  'random edits among %s overlapping colliders give the mass of a new body, to the bit',
  (count) => {
    const random = new Random(count);
    const shapes = [cube(), cube(0.6), ball(0.4)];
    const anew = () => ({ shape: random.pick(shapes), position: random.vector(1.6) });
    const { world } = withFloor();
    const body = world.createBody({
      density: 3,
      position: [0, 2, 0],
      angularVelocity: [1, 2, 0],
      colliders: Array.from({ length: count }, anew),
    });
    const checkpoint = world.checkpoint();
    const edits = [
      () => body.addCollider(anew()),
      () => random.pick(body.colliders).remove(),
      () => random.pick(body.colliders).set(anew()),
      () => random.pick(body.colliders).set({ position: random.vector(1.6) }),
      () => random.pick(body.colliders).set({ enabled: random.next() < 0.5 }),
      () => body.set({ enabled: random.next() < 0.7 }),
      () => world.step(),
      () => (random.next() < 0.5 ? world.restore(checkpoint) : world.checkpoint(checkpoint)),
    ];
    for (let turn = 1; turn <= 90; turn++) {
      random.pick(edits)();
      if (turn % 15 !== 0) continue;
      const twin = loadWorld(saveWorld(world));
      const fresh = weightless().createBody({ density: 3, colliders: body.colliders.map(describeCollider) });
      expect(readMass(body)).toEqual(readMass(fresh));
      for (const each of [world, twin]) each.step();
      expect(twin.hash()).toBe(world.hash());
      validate(world);
    }
  },
);

test('a raft that gains and loses boards on the floor stays where it is, and is held up by those that are left', () => {
  const { world } = withFloor();
  const raft = world.createBody({ density: 100, position: [0, 0.5, 0] });
  const boards = Array.from({ length: 64 }, (_, i) =>
    raft.addCollider({ shape: cube(), position: [i % 8, 0, i >> 3] }),
  );
  run(world, 0.2);
  for (const board of boards.slice(0, 32)) board.remove();
  expectNear(boards[63].getPosition(), [7, 0.5, 7], 0.002);
  expectNear(raft.getCenterOfMass(), [3.5, 0.5, 5.5], 0.002);
  run(world, 1);
  expectNear(heightOf(raft), 0.5, 0.002);
  expect([raft.isSleeping, raft.mass, world.stats.contacts]).toEqual([true, 3200, 32]);
  boards[32].remove();
  raft.sleep();
  world.step();
  expect(raft.isSleeping).toBe(true);
  validate(world);
});

test.each(['dynamic', 'static'] as const)(
  'editing a collider of a %s body reads no more records among many',
  (type) => {
    const readsFor = (count) => {
      const world = weightless();
      const body = world.createBody({ type });
      const { colliders, contacts } = world.context.simulation;
      const place = (i, y) => [2 * (i % 30), y, 2 * Math.floor(i / 30)];
      for (let i = 0; i < count; i++) world.createBody({ shape: cube(), position: place(i, 1) });
      let reads = 0;
      const counted = (work) => {
        const { int } = colliders;
        colliders.int = contacts.int = function (slot, field) {
          reads++;
          return int.call(this, slot, field);
        };
        work();
        for (const table of [colliders, contacts]) Reflect.deleteProperty(table, 'int');
      };
      counted(() => {
        for (let i = 0; i < count; i++) body.addCollider({ shape: cube(), position: place(i, 0) });
      });
      world.step();
      counted(() => {
        for (const collider of [...body.colliders].reverse()) collider.remove();
      });
      return reads / count;
    };
    expect(readsFor(600)).toBeLessThan(1.2 * readsFor(60));
  },
);

test.each([
  ['at one point', () => ({ shape: unitCube })],
  ['at one point, each larger than the last', (i) => ({ shape: cube(1 + i / 1000) })],
  ['in a row of a set length', (i, count) => ({ shape: unitCube, position: [i / count, 0, 0] })],
])('colliders %s are added and removed without comparing every pair', (_, describe) => {
  const workFor = (count, enabled) => {
    const body = weightless().createBody({ enabled });
    const spies = [vi.spyOn(Bounds.prototype, 'overlaps'), vi.spyOn(Part.prototype, 'cut')];
    const colliders = Array.from({ length: count }, (_, i) => body.addCollider(describe(i, count)));
    for (const collider of colliders) collider.remove();
    const calls = spies[0].mock.calls.length + spies[1].mock.calls.length;
    vi.restoreAllMocks();
    return calls / count;
  };
  // By pairs it would be ten times as much. A tree that is ten times as large is two or three times as deep.
  for (const enabled of [true, false]) expect(workFor(300, enabled)).toBeLessThan(3 * workFor(30, enabled));
});

test('a heap of colliders has the mass of a new body, to the bit, as it is taken apart', () => {
  const random = new Random(5);
  const shapes = [unitCube, cube(0.7), ball(0.5)];
  const body = weightless().createBody({ density: 2 });
  for (let i = 0; i < 60; i++) body.addCollider({ shape: random.pick(shapes), position: random.vector(0.4) });
  for (let left = 60; left > 1; left--) {
    if (left % 10 === 0) {
      const fresh = weightless().createBody({ density: 2, colliders: body.colliders.map(describeCollider) });
      expect(readMass(body)).toEqual(readMass(fresh));
    }
    random.pick(body.colliders).remove();
  }
});

test('a density that gives an impossible mass is refused, and changes nothing', () => {
  const world = weightless();
  const [huge, tiny] = [cube(1e6), cube(1e-5)];
  const body = world.createBody({ density: 100, colliders: [{ shape: unitCube }, { shape: huge, isTrigger: true }] });
  const scenery = world.createBody({ type: 'static', shape: huge, density: 100 });
  const hash = world.hash();
  for (const call of [
    () => world.createBody({ shape: huge, density: 100 }),
    () => world.createBody({ shape: tiny, density: 100 }),
    () => world.createBody({ colliders: [{ shape: huge, isTrigger: false }], isTrigger: true, density: 100 }),
    () => body.set({ density: 1e16, position: [1, 0, 0] }),
    () => body.set({ density: 1e-10 }),
    () => body.set({ isTrigger: false }),
    () => body.set({ colliders: [{ shape: huge }] }),
    () => body.addCollider({ shape: huge }),
    () => body.colliders[0].set({ shape: huge }),
    () => body.colliders[1].set({ isTrigger: false }),
    () => scenery.set({ type: 'dynamic' }),
  ]) {
    expect(call).toThrow(/^density × volume must be from 1e-9 to 1e\+15 kg/);
    expect(world.hash()).toBe(hash);
  }
  body.addCollider({ shape: tiny, position: [2, 0, 0] });
  body.addCollider({ shape: huge, isSolid: false });
  expect(body.mass).toBeCloseTo(100);
  scenery.set({ type: 'dynamic', mass: 5 });
  expect(scenery.mass).toBe(5);
});
