/** A body that bears many others, through contacts or through joints. */

import { box, cylinder, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { Random } from '../../../examples/scenes/random';
import { cube, G, heightOf, run, speedOf, withFloor } from '../../support/worlds';

/** Cubes of 1 kg on a loose plate. Returns them and the height at which they rest. */
function loadPlate(world, count, { mass = 1, scale = 1, drop = 0 }) {
  const across = Math.ceil(Math.sqrt(count));
  const side = scale * (0.35 * across + 0.1);
  world.createBody({ shape: box({ size: [side, 0.15 * scale, side] }), mass, position: [0, 0.075 * scale, 0] });
  const shape = cube(0.3 * scale);
  const place = (cell) => 0.35 * scale * (cell - (across - 1) / 2);
  const cubes = Array.from({ length: count }, (_, i) =>
    world.createBody({ shape, position: [place(i % across), 0.3 * scale + drop, place(Math.floor(i / across))] }),
  );
  return { cubes, rest: 0.3 * scale };
}

test.each([
  ...[4, 8, 9, 12, 20, 29, 32, 60, 100, 400].map((count) => [count, {}]),
  [100, { mass: 0.1 }],
  [100, { mass: 30 }],
  [64, { scale: 0.1 }],
  [64, { scale: 10 }],
])('%i cubes on one plate never hop by 5 mm, and sleep: %j', (count, options) => {
  const { world } = withFloor();
  const { cubes, rest } = loadPlate(world, count, options);
  run(world, 4, () => expect(Math.max(...cubes.map(heightOf))).toBeLessThan(rest + 0.005));
  expect(world.stats.awakeBodies).toBe(0);
  expect(Math.min(...cubes.map(heightOf))).toBeGreaterThan(rest - 0.005);
});

test.each([12, 100])(
  '%i cubes that are dropped on a plate never get back to their height, and sleep on it',
  (count) => {
    const { world } = withFloor();
    const { cubes, rest } = loadPlate(world, count, { drop: 0.05 });
    run(world, 5, () => expect(Math.max(...cubes.map(heightOf))).toBeLessThan(rest + 0.05));
    expect(world.stats.awakeBodies).toBe(0);
    expect(Math.min(...cubes.map(heightOf))).toBeGreaterThan(rest - 0.005);
  },
);

test.each([
  [2, 200],
  [4, 40],
  [4, 90],
  [4, 120],
])('%i pallets, each with four drums of %i kg, stand on each other and sleep', (tiers, mass) => {
  const { world } = withFloor();
  const shape = cylinder({ radius: 0.24, height: 0.8 });
  for (let tier = 0; tier < tiers; tier++) {
    world.createBody({ shape: box({ size: [1.2, 0.14, 1] }), mass: 20, position: [0, 0.94 * tier + 0.07, 0] });
    for (const x of [-0.3, 0.3]) {
      for (const z of [-0.25, 0.25]) world.createBody({ shape, mass, position: [x, 0.94 * tier + 0.54, z] });
    }
  }
  run(world, 3);
  expect(world.stats.awakeBodies).toBe(0);
  expect(heightOf(world.bodies.at(-1))).toBeGreaterThan(0.94 * tiers - 0.405);
});

test.each([12, 100])('%i cubes on a plate stay still when they are kept awake', (count) => {
  const { world } = withFloor({ canSleep: false });
  const { cubes } = loadPlate(world, count, {});
  run(world, 6);
  expect(Math.max(...cubes.map(speedOf))).toBeLessThan(0.002);
});

test.each([
  [5, 'fixed'],
  [30, 'fixed'],
  [100, 'fixed'],
  [30, 'ball'],
  [100, 'ball'],
])('a rack with %i weights, held by a %s joint, neither sags nor gains energy', (count, type) => {
  const world = new World();
  const random = new Random(count);
  const rack = world.createBody({ shape: box({ size: [2, 0.2, 2] }) });
  const hook = world.createJoint({ type, body: rack, anchor: [0, type === 'ball' ? 2 : 0, 0] });
  for (let i = 0; i < count; i++) {
    const body = world.createBody({ position: [random.between(-1, 1), -0.5, random.between(-1, 1)] });
    world.createJoint({ type: 'ball', body, connectedBody: rack, anchor: [0, 0.4, 0] });
  }
  const energy = () => world.bodies.reduce((sum, body) => sum + G * heightOf(body) + speedOf(body) ** 2 / 2, 0);
  const start = energy();
  run(world, 3, () => expect(energy() - start).toBeLessThan(0.001 * count * G));
  expect(hook.distance).toBeLessThan(0.01);
});

test.each([10, 12, 20])('a cube %s times as heavy as a loose plate lands on it without a hop', (mass) => {
  const { world } = withFloor();
  world.createBody({ shape: box({ size: [1, 0.1, 1] }), mass: 1, position: [0, 0.05, 0] });
  const load = world.createBody({ shape: cube(0.5), mass, position: [0, 0.85, 0] });
  run(world, 1 / 3);
  run(world, 1, () => expect(heightOf(load)).toBeLessThan(0.35 + 0.005));
});
