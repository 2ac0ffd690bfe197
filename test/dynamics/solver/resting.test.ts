/** What rests keeps its height: at any count, size and mass, when its load changes, and when the step does. */

import { box, cylinder } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../examples/scenes/random';
import { substepsOf } from '../../joints/rigs';
import { addColumn, addPyramid } from '../../support/stacks';
import { cube, expectNear, G, heightOf, run, speedOf, validate, withFloor } from '../../support/worlds';

const MM = 0.001;

/** The furthest that a body gets from the height at which it starts. */
function excursion(world, body, seconds) {
  const start = heightOf(body);
  let most = 0;
  run(world, seconds, () => {
    most = Math.max(most, Math.abs(heightOf(body) - start));
  });
  return most;
}

describe('a column', () => {
  test.each([0.05, 1, 20])('of cubes of %s m never sinks by 1 mm a cube, and smoothly with the count', (side) => {
    let last = 0;
    for (const count of [2, 3, 5, 8, 12, 17, 20, 24, 29, 30, 31, 40, 50]) {
      const { world } = withFloor();
      const top = addColumn(world, count, { side }).at(-1);
      const sink = excursion(world, top, 2 * Math.sqrt(Math.max(side, 1))) / count;
      expect(sink, `${count} cubes`).toBeLessThan(Math.min(1, side * 5) * MM);
      expectNear(sink, last, 0.5 * MM);
      expect(top.isSleeping, `${count} cubes`).toBe(true);
      last = sink;
    }
  });

  test.each([1e-3, 1e4])('of %s kg a cube stands as one of 1 kg does', (mass) => {
    const { world } = withFloor();
    expect(excursion(world, addColumn(world, 29, { mass }).at(-1), 2)).toBeLessThan(29 * MM);
  });

  test('of 50 whose lowest is welded down stands true', () => {
    const { world } = withFloor();
    const boxes = addColumn(world, 50);
    world.createJoint({ type: 'fixed', body: boxes[0] });
    expect(excursion(world, boxes.at(-1), 3)).toBeLessThan(50 * MM);
  });

  test.each([5, 20, 40])('of %i that lands from small gaps does not sleep sunk', (count) => {
    const { world } = withFloor();
    const top = addColumn(world, count, { gap: 0.005 }).at(-1);
    run(world, 6);
    expect(top.isSleeping).toBe(true);
    expectNear(heightOf(top), count - 0.5, 0.5 * MM * count);
  });

  test('that is built a cube at a time keeps its height', () => {
    const { world } = withFloor();
    let top = null;
    for (let i = 0; i < 20; i++) {
      top = world.createBody({ shape: cube(), position: [0, top ? heightOf(top) + 1.01 : 0.5, 0] });
      run(world, 0.4);
    }
    run(world, 3);
    expectNear(heightOf(top), 19.5, 20 * MM);
  });

  test('that is made in the air falls as one', () => {
    const { world, floor } = withFloor();
    floor.remove();
    const boxes = addColumn(world, 20);
    run(world, 0.5);
    for (const body of boxes) expectNear(body.getLinearVelocity(), [0, -0.5 * G, 0], 1e-3);
  });

  test.each([3, 10, 30])('of %i does not bob while the step varies from 1/120 to 1/30 s', (count) => {
    const { world } = withFloor({ canSleep: false });
    const top = addColumn(world, count).at(-1);
    const random = new Random(count);
    const heights = Array.from({ length: 400 }, () => {
      world.step(random.between(1 / 120, 1 / 30));
      return heightOf(top);
    });
    expect(Math.max(...heights) - Math.min(...heights)).toBeLessThan(Math.max(1, count / 10) * MM);
  });
});

test.each([10, 25, 44])('a pyramid of %i rows never sinks by 2 cm, and sleeps', (rows) => {
  const { world } = withFloor();
  const top = addPyramid(world, rows).at(-1);
  expect(excursion(world, top, 1.5)).toBeLessThan(0.02);
  expect(top.isSleeping).toBe(true);
});

test.each([
  [0.02, 0],
  [0.02, 0.001],
  [0.005, 0],
  [0.1, 0.001],
])('twelve discs %s m thick, set %s m apart, end up overlapping by under 0.5 mm', (height, gap) => {
  const { world } = withFloor();
  const shape = cylinder({ radius: 10 * height, height });
  const discs = Array.from({ length: 12 }, (_, i) =>
    world.createBody({ shape, position: [0, (height + gap) * i + height / 2, 0] }),
  );
  run(world, 4);
  for (let i = 1; i < 12; i++) expectNear(heightOf(discs[i]) - heightOf(discs[i - 1]), height, 0.5 * MM);
  expect(discs[11].isSleeping).toBe(true);
});

test.each([0.025, 0.1, 1])('a tower of crossed blocks %s m wide stands, and stops swaying after a nudge', (width) => {
  const { world } = withFloor({ canSleep: false });
  const [long, high, short] = [3 * width, 0.6 * width, 0.96 * width];
  const blocks = Array.from({ length: 54 }, (_, i) => {
    const [layer, across] = [Math.floor(i / 3), width * ((i % 3) - 1)];
    const y = high * (layer + 0.5);
    const size = layer % 2 ? [short, high, long] : [long, high, short];
    return world.createBody({ shape: box({ size }), position: layer % 2 ? [across, y, 0] : [0, y, across] });
  });
  run(world, 0.5);
  const nudge = 0.3 * Math.sqrt(width);
  for (const body of blocks) body.setLinearVelocity([(nudge * heightOf(body)) / (18 * high), 0, 0]);
  run(world, 5);
  expectNear(blocks[52].getPosition(), [0, 17.5 * high, 0], 0.1 * width);
  expect(speedOf(blocks[52])).toBeLessThan(nudge / 5);
});

describe('a load on a floor of touching cubes', () => {
  function loadPile(side, layers, mass, drop = 0) {
    const { world } = withFloor();
    const shape = cube();
    const half = side >> 1;
    const pile = Array.from({ length: side * side * layers }, (_, i) => {
      const position = [(i % side) - half, Math.floor(i / (side * side)) + 0.5, (Math.floor(i / side) % side) - half];
      return world.createBody({ shape, position });
    });
    return { world, pile, load: world.createBody({ shape: cube(0.9), mass, position: [0, layers + 0.45 + drop, 0] }) };
  }

  test.each([
    [1, 1, 1000],
    [11, 1, 1000],
    [33, 1, 1000],
    [45, 1, 1000],
    [11, 1, 30],
    [11, 1, 30_000],
    [13, 3, 1000],
  ])('%i wide and %i deep sinks under 2 cm at %i kg, and only what bears it is solved finely', (side, layers, mass) => {
    const { world, pile, load } = loadPile(side, layers, mass);
    expect(excursion(world, load, 0.3)).toBeLessThan(0.02);
    expect(pile.filter((body) => substepsOf(body) > 4).length).toBeLessThanOrEqual(layers * (2 * layers - 1) ** 2);
    validate(world);
  });

  test('that is dropped on it comes to rest on top', () => {
    const { world, load } = loadPile(7, 3, 1000, 0.2);
    run(world, 3);
    expectNear(heightOf(load), 3.45, 0.02);
  });

  test('trades momentum truly with the neighbours that take fewer substeps', () => {
    const { world, floor } = withFloor({}, { material: { friction: 0, frictionCombine: 'minimum' } });
    const [light, other] = [0, 1].map((x) => world.createBody({ shape: cube(), position: [x, 0.5, 0] }));
    const load = world.createBody({ shape: cube(0.9), mass: 200, position: [0, 1.45, 0] });
    for (let i = 0; i < 60; i++) {
      other.addForce([-20, 0, 0]);
      world.step();
    }
    expect([substepsOf(light) > 4, substepsOf(other), floor.type]).toEqual([true, 4, 'static']);
    const momentum = [light, other, load].reduce((sum, body) => sum + body.mass * body.getLinearVelocity()[0], 0);
    expectNear(momentum, -20, 0.02);
    expectNear(other.getLinearVelocity()[0], -20 / 202, 0.005);
  });
});

describe.each([
  ['is removed', (load) => load.remove()],
  ['is teleported away', (load) => load.setPosition([50, 0.5, 0])],
  ['is thrown up', (load) => load.setLinearVelocity([0, 8, 0])],
  ['is lifted', (load) => load.set({ type: 'kinematic', linearVelocity: [0, 1, 0] })],
  ['is made light', (load) => load.set({ mass: 1 })],
])('when its load %s', (_, unload) => {
  test.each([
    [5, 3],
    [5, 100],
    [5, 3000],
    [15, 100],
  ])('a column of %i does not hop from under %i kg', (count, mass) => {
    for (const canSleep of [true, false]) {
      const { world } = withFloor({ canSleep });
      const top = addColumn(world, count).at(-1);
      const load = world.createBody({ shape: cube(), mass, position: [0, count + 0.5, 0] });
      run(world, 1.5);
      unload(load);
      run(world, 0.5, () => expect(heightOf(top)).toBeLessThan(count - 0.5 + MM));
    }
  });
});

test('a column does not hop when a force that pressed it stops', () => {
  const { world } = withFloor();
  const top = addColumn(world, 5).at(-1);
  run(world, 3, () => top.addForce([0, -100 * G, 0]));
  run(world, 0.5, () => expect(heightOf(top)).toBeLessThan(4.5 + MM));
});

test.each([
  [8, 10, 2],
  [8, 20, 2],
  [8, 20, 0.5],
  [12, 50, 1],
  [5, 50, 1],
])('a column of %i does not throw back %i times the mass of a cube that falls %s m on it', (count, mass, drop) => {
  const { world } = withFloor();
  addColumn(world, count, { side: 0.5 });
  const rest = 0.5 * count + 0.25;
  const load = world.createBody({ shape: cube(0.5), mass, position: [0, rest + drop, 0] });
  while (heightOf(load) > rest) world.step();
  run(world, 1.5, () => expect(heightOf(load)).toBeLessThan(rest + 0.01));
});

describe('a heavy lid that is made flush on a slab, but is held up otherwise, does not clamp it', () => {
  test.each([
    ['by a joint', (world, body) => world.createJoint({ type: 'fixed', body })],
    ['by a lock', (_, body) => body.set({ lockPosition: true, lockRotation: true })],
    ['by a force', (world, body) => world.on('beforeStep', () => body.addForce([0, 100 * G, 0]))],
  ])('%s', (_, hold) => {
    const { world } = withFloor();
    const shape = box({ size: [1, 0.2, 1] });
    const slab = world.createBody({ shape, position: [0, 0.1, 0] });
    hold(world, world.createBody({ shape, mass: 100, position: [0, 0.3, 0] }));
    for (let i = 0; i < 60; i++) {
      slab.addForce([15, 0, 0]);
      world.step();
    }
    expect(slab.getPosition()[0]).toBeGreaterThan(3);
  });
});
