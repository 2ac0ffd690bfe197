/** Bodies whose many colliders are edited one at a time. */

import { loadWorld, saveWorld } from 'ballast-physics';
import { expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { ball, cube, expectNear, heightOf, run, validate, weightless, withFloor } from '../support/worlds';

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
