/** A motor with no cap stalls on what it cannot move, as one with a cap does. */

import { box } from 'ballast-physics';
import { expect, test } from 'vitest';
import { cube, expectNear, heightOf, run, speedOf, weightless, withFloor } from '../support/worlds';

const RAMS = {
  slider: { type: 'slider', axis: [0, -1, 0] },
  winch: { type: 'distance', connectedAnchor: [0, 6, 0] },
  path: {
    type: 'path',
    points: [
      [0, 2, 0],
      [0, -40, 0],
    ],
  },
};

test.each(Object.keys(RAMS))('a %s that drives a crate at the floor stalls there', (kind) => {
  for (const mass of [0.1, 100, 1e5]) {
    for (const speed of [0.1, 1, 3]) {
      const { world } = withFloor();
      const body = world.createBody({ shape: cube(), mass, position: [0, 0.55, 0] });
      world.createJoint({ ...RAMS[kind], body, motor: { speed } });
      run(world, 1.5);
      expectNear(heightOf(body), 0.5, 0.002);
      expect(speedOf(body)).toBeLessThan(0.001);
    }
  }
});

test.each([0.2, 1, 3])('a door that swings at %f rad/s stalls on a post, and reads no speed', (speed) => {
  const world = weightless();
  const door = world.createBody({ shape: box({ size: [1, 2, 0.05] }), mass: 30, position: [0.5, 0, 0] });
  const hinge = world.createJoint({
    type: 'hinge',
    body: door,
    anchor: [-0.5, 0, 0],
    axis: [0, 1, 0],
    motor: { speed },
  });
  world.createBody({ type: 'static', shape: box({ size: [0.2, 2, 0.2] }), position: [0.8, 0, -0.3] });
  run(world, 3);
  // The door's face, 25 mm from its middle, meets the post's corner at (0.9, -0.2).
  expectNear(hinge.angle, Math.atan2(0.2, 0.9) - Math.asin(0.025 / Math.hypot(0.2, 0.9)), 0.003);
  expectNear(hinge.speed, 0, 0.001);
});

test('it still pushes whatever can move, however heavy', () => {
  const { world } = withFloor();
  const ram = world.createBody({ shape: cube(0.5), mass: 1, position: [0, 0.5, 0] });
  const load = world.createBody({ shape: cube(), mass: 1e4, position: [0.8, 0.5, 0] });
  world.createJoint({ type: 'slider', body: ram, axis: [1, 0, 0], motor: { speed: 0.5 } });
  run(world, 2);
  expectNear(load.getPosition()[0], 1.75, 0.01);
});
