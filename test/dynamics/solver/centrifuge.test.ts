import { box, cylinder, World } from 'ballast-physics';
import { expect, it } from 'vitest';

const shape = box({ size: [0.2, 0.2, 0.2] });

it.each([
  [1, 30],
  [3, 3],
  [6, 3],
  [10, 0.5],
])('a crate stays on the walls of a corner that turns at %d rad/s, %d m from the axis', (spin, radius) => {
  const world = new World({ gravity: [0, 0, 0], canSleep: false });
  const colliders = [
    { shape: box({ size: [1, 4, 4] }), position: [radius + 0.6, 0, radius] },
    { shape: box({ size: [4, 4, 1] }), position: [radius, 0, radius + 0.6] },
  ];
  const angularVelocity = [0, spin, 0];
  const room = world.createBody({ type: 'kinematic', colliders, angularVelocity });
  const position = [radius, 0, radius];
  const crate = world.createBody({ shape, position, angularVelocity, linearVelocity: room.getPointVelocity(position) });
  for (let i = 0; i < 60; i++) world.step();
  const [x, , z] = room.getLocalPoint(crate.getPosition());
  expect(Math.hypot(x - radius, z - radius)).toBeLessThan(0.004);
});

it('a fast roller does not throw the crate that is held on top of it', () => {
  const world = new World({ canSleep: false });
  const rotation = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];
  const roller = cylinder({ radius: 0.5, height: 2 });
  world.createBody({ type: 'kinematic', shape: roller, rotation, angularVelocity: [0, 0, 20] });
  const locks = { lockPosition: [true, false, true], lockRotation: true };
  const crate = world.createBody({ shape, position: [0, 0.6, 0], material: { friction: 0 }, ...locks });
  for (let i = 0; i < 60; i++) world.step();
  expect(crate.getPosition()[1]).toBeCloseTo(0.6, 2);
});
