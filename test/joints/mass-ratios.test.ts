import { box, capsule, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { ball, cube, expectNear, heightOf, run, validate, withFloor } from '../support/worlds';
import { hangChain, substepsOf } from './rigs';

/** Unit boxes of these masses, one on another. The last starts `drop` metres above its place. */
const stack = (world, masses, drop = 0, x = 0) =>
  masses.map((mass, i) =>
    world.createBody({
      shape: cube(),
      mass,
      position: [x + 0.01 * i, i + 0.5 + (i === masses.length - 1 ? drop : 0), 0],
    }),
  );

function addPyramid(world, base) {
  const boxes = [];
  for (let row = 0; row < base; row++) {
    for (let i = 0; i < base - row; i++) {
      boxes.push(world.createBody({ shape: cube(), mass: 1000, position: [i + row / 2, row + 0.5, 0] }));
    }
  }
  return boxes;
}

describe('a heavy box on a 1 kg box', () => {
  test.each([10, 30, 100, 1000, 10_000])('of %s kg sinks under 2 cm, and sleeps', (mass) => {
    const { world } = withFloor();
    const [, heavy] = stack(world, [1, mass]);
    run(world, 2, () => expect(heightOf(heavy)).toBeGreaterThan(1.48));
    expect(heavy.isSleeping).toBe(true);
  });

  test.each([100, 1000])('of %s kg, dropped from 0.5 m, sinks under 6 cm, hardly bounces, and recovers', (mass) => {
    const { world } = withFloor();
    const [light, heavy] = stack(world, [1, mass], 0.5);
    run(world, 0.34);
    run(world, 4, () => expectNear(heightOf(heavy), 1.5, 0.06));
    expectNear(heightOf(heavy), 1.5, 0.02);
    expectNear(light.getPosition(), [0, 0.5, 0], 0.02);
    expect(heavy.isSleeping).toBe(true);
  });

  test('stays still when it is kept awake', () => {
    const { world } = withFloor({ canSleep: false });
    const [, heavy] = stack(world, [1, 1000]);
    run(world, 4);
    const settled = heavy.getPosition();
    run(world, 6, () => expectNear(heavy.getPosition(), settled, 0.0005));
  });

  test('rides a kinematic lift', () => {
    const { world, floor } = withFloor({}, { type: 'kinematic' });
    const [, heavy] = stack(world, [1, 1000]);
    run(world, 3, () => floor.setLinearVelocity([0, Math.min(1, world.time), 0]));
    expectNear(heightOf(heavy) - heightOf(floor), 2.5, 0.02);
  });
});

test.each([[[1, 1, 1, 1000]], [[1, 8, 64, 512]], [[1000, 1, 1000]], [[1, 200, 200, 200, 200, 200]]])(
  'a stack of %j kg stands',
  (masses) => {
    const { world } = withFloor();
    const top = stack(world, masses).at(-1);
    run(world, 4);
    expectNear(heightOf(top), masses.length - 0.5, 0.04);
  },
);

describe('promotion', () => {
  test('leaves alone equal masses, and a pile with a pebble on it', () => {
    const { world } = withFloor({ canSleep: false });
    const boxes = addPyramid(world, 8);
    world.createBody({ shape: cube(0.1), mass: 0.01, position: [3.5, 8.5, 0] });
    world.createBody({ shape: ball(0.05), mass: 0.01, position: [-0.06, 1.05, 0] });
    run(world, 1.5, () => expect(substepsOf(boxes[0])).toBe(4));

    const swinging = new World();
    const { joints } = hangChain(swinging, 1, Math.PI / 2);
    run(swinging, 3, () => expect(substepsOf(joints[0].body)).toBe(4));
  });

  test('reaches only the island that needs it, and ends when the load goes', () => {
    const { world } = withFloor({ canSleep: false });
    const [light, heavy] = stack(world, [1, 1000]);
    const [other] = stack(world, [1, 1], 0, 5);
    run(world, 1);
    expect([substepsOf(light), substepsOf(other)]).toEqual([24, 4]);
    heavy.remove();
    world.step();
    expect(substepsOf(light)).toBe(24);
    run(world, 2);
    expect(substepsOf(light)).toBe(4);
    validate(world);
  });

  test('holds every load, however many there are', () => {
    const { world } = withFloor();
    const loads = Array.from({ length: 100 }, (_, i) => stack(world, [1, 10_000], 0, 2 * i - 100)[1]);
    run(world, 0.1, () => expect(Math.min(...loads.map(heightOf))).toBeGreaterThan(1.48));
  });

  test('gives a body what it asks for', () => {
    const { world } = withFloor({ canSleep: false });
    const boxes = addPyramid(world, 10);
    run(world, 0.1);
    boxes[7].minSubsteps = 100;
    world.step();
    expect(substepsOf(boxes.at(-1))).toBe(100);
    boxes[7].minSubsteps = 0;
    run(world, 3);
    expect(substepsOf(boxes.at(-1))).toBe(4);
  });
});

test.each([
  [42, 1e-6],
  [42, 1e-7],
  [42, 1e-9],
  [1e6, 1e-3],
])('a plate of %f kg is not spun up by a wire of %f kg that is welded to it', (heavy, light) => {
  const world = new World({ gravity: [0, 0, 0] });
  const plate = world.createBody({ shape: box({ size: [1.5, 0.03, 1.5] }), mass: heavy, angularVelocity: [3, 5, 1] });
  const pose = { position: [0.4, 0.3, -0.2], rotation: [0.1, 0.5, 0.7, 0.5] };
  const wire = world.createBody({ shape: capsule({ radius: 0.001, height: 0.6 }), mass: light, ...pose });
  world.createJoint({ type: 'fixed', body: wire, connectedBody: plate });
  run(world, 0.5, () => expectNear(Math.hypot(...plate.getAngularVelocity()), Math.hypot(3, 5, 1), 0.2));
});
