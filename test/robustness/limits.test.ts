import { CharacterController, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { WorldRecord } from '../../src/dynamics/world-record';
import {
  ball,
  cube,
  expectNear,
  expectRefusal,
  heightOf,
  run,
  tally,
  validate,
  weightless,
  withFloor,
} from '../support/worlds';
import { churn } from './churn';

test('100,000 bodies fall and land', { tags: 'long' }, () => {
  const { world } = withFloor();
  const shape = ball(0.25);
  const bodies = Array.from({ length: 100_000 }, (_, i) =>
    world.createBody({ shape, position: [(i % 320) - 160, 0.26, Math.floor(i / 320) - 160] }),
  );
  run(world, 0.1);
  expect(bodies.filter((body) => Math.abs(heightOf(body) - 0.25) > 0.005).length).toBe(0);
  expect(world.raycast([7, 5, 7], [0, -1, 0]).body.id).toBe(bodies[167 * 320 + 167].id);
  world.dispose();
});

describe('a limit is refused, with the world left whole', () => {
  test('on coordinates', () => {
    const { world } = withFloor();
    const body = world.createBody({ shape: cube(), position: [1e9, 0, 0] });
    expectRefusal(world, () => world.createBody({ position: [0, 2e9, 0] }), /within 1e\+9 m/);
    expectRefusal(world, () => body.setPosition([0, 0, -2e9]), /within 1e\+9 m/);
    expectRefusal(world, () => new CharacterController(world, { position: [2e9, 0, 0] }), /within 1e\+9 m/);
  });

  test.each([1e6, 5])('on coordinates, for a body that leaves them at %d m/s', (speed) => {
    const world = weightless();
    const events = tally(world, 'bodyFault');
    const body = world.createBody({ shape: cube(), position: [1e9 - speed / 2, 0, 0], linearVelocity: [speed, 0, 0] });
    run(world, 1);
    expect([events.bodyFault, body.enabled]).toEqual([1, false]);
    expect(body.getPosition()[0]).toBeLessThanOrEqual(1e9);
  });

  test('on contacts, once the step has been taken', () => {
    const { world } = withFloor();
    Object.assign(world.context.simulation, { maxContacts: 100 });
    const bodies = Array.from({ length: 150 }, (_, i) =>
      world.createBody({ shape: cube(), position: [2 * i - 150, 0.5, 0] }),
    );
    expect(() => world.step()).toThrow(
      expect.objectContaining({ code: 'limit', message: expect.stringMatching(/100 contacts/) }),
    );
    expect(world.stepCount).toBe(1);
    validate(world);
    for (const body of bodies.splice(80)) body.remove();
    run(world, 0.5);
    for (const body of bodies) expectNear(heightOf(body), 0.5, 0.005);
  });

  test('on ids', () => {
    const { world } = withFloor();
    world.context.simulation.world.setInt(0, WorldRecord.lastId, 0x7fffffff - 3);
    const body = world.createBody({ shape: cube(), position: [0, 1, 0] });
    expectRefusal(world, () => world.createBody({ shape: cube() }), /objects in its life/, 'limit');
    expectRefusal(world, () => new CharacterController(world), /objects in its life/, 'limit');
    run(world, 1);
    expectNear(heightOf(body), 0.5, 0.01);
  });
});

test('making and removing objects does not grow memory', { tags: 'long' }, () => {
  const step = churn();
  for (let i = 0; i < 600; i++) step();
  const before = step();
  for (let i = 0; i < 4800; i++) step();
  const after = step();
  expect(after.bytes).toBe(before.bytes);
  expect(after.slots).toBeLessThan(1.2 * before.slots);
});

test('200 worlds can be dropped without disposing of them, and each keeps to itself', () => {
  const hashes = new Set();
  for (let i = 0; i < 200; i++) {
    const { world } = withFloor();
    world.createBody({ shape: cube(), position: [0, 0.6, 0] });
    run(world, 0.2);
    hashes.add(world.hash());
  }
  expect(hashes.size).toBe(1);
});

test('a world made after others were disposed of finds no trace of them', () => {
  const play = (count) => {
    const { world } = withFloor();
    for (let i = 0; i < count; i++) world.createBody({ shape: cube(), position: [0.1 * i, 0.6 + i, 0] });
    run(world, 0.3);
    validate(world);
    const hash = world.hash();
    world.dispose();
    return hash;
  };
  const hash = play(3);
  for (const count of [300, 1, 50]) {
    play(count);
    expect(play(3)).toBe(hash);
  }
});

test.each(['step', 'advance', 'restore', 'dispose'])('%s from a listener is a clear error', (call) => {
  const world = new World();
  const argument = call === 'restore' ? world.checkpoint() : 0.1;
  const stop = world.on('afterStep', () => world[call](argument));
  expect(() => world.step()).toThrow(`${call} cannot be called from a listener`);
  stop();
  world.step();
  expect(world.stepCount).toBe(2);
});
