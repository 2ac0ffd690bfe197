/** Bodies that are gripped, pressed or wedged. */

import { box, capsule, cylinder, plane, triangleMesh, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { substepsOf } from '../../joints/rigs';
import { about, ball, cube, heightOf, run, speedOf, weightless, withFloor } from '../../support/worlds';

const DEGREE = Math.PI / 180;

test.each([
  [1, 0.045, 1],
  [12, 0.045, 1],
  [60, 0.045, 1],
  [600, 0.045, 1],
  [12, 0.002, 1],
  [5000, 45, 10],
])('a gripper driven with %s N holds a cube of %s kg without crushing it (scale %s)', (maxForce, mass, scale) => {
  const world = new World();
  const held = world.createBody({ shape: cube(0.04 * scale), mass, gravityScale: 0 });
  const shape = box({ size: [0.02 * scale, 0.06 * scale, 0.06 * scale] });
  const pads = [-1, 1].map((side) => {
    const body = world.createBody({ shape, mass: 0.2 * scale ** 3, position: [0.035 * scale * side, 0, 0] });
    world.createJoint({ type: 'slider', body, axis: [1, 0, 0], motor: { speed: -0.1 * side * scale, maxForce } });
    return body;
  });
  const expectHeld = () =>
    expect(pads[1].getPosition()[0] - pads[0].getPosition()[0]).toBeGreaterThan((0.06 - 0.002) * scale);
  run(world, 0.5, expectHeld);
  held.gravityScale = 1;
  run(world, 2, expectHeld);
  expect(heightOf(held)).toBeGreaterThan(-0.002 * scale);
});

/** A press comes down at 0.5 m/s until it meets the floor. Returns the fastest that the body moves while it is under it. */
function press(shape, radius, tilt, friction) {
  const material = { friction };
  const { world } = withFloor({}, { material });
  const body = world.createBody({ shape, position: [0.13, radius, 0.07], material });
  world.createBody({
    type: 'kinematic',
    shape: box({ size: [100, 1, 100] }),
    position: [0, radius + (radius + 0.5) / Math.cos(tilt) + radius * tilt + 0.05, 0],
    rotation: about([0, 0, 1], tilt),
    linearVelocity: [0, -0.5, 0],
    material,
  });
  let fastest = 0;
  run(world, 0.1 + 4 * radius, () => {
    fastest = Math.max(fastest, speedOf(body));
    expect(substepsOf(body)).toBe(4);
  });
  return fastest;
}

test.each([0.1, 0.5, 2])('a flat press does not shoot out a ball of radius %s', (radius) => {
  for (const friction of [0, 0.6]) expect(press(ball(radius), radius, 0, friction)).toBeLessThan(0.6);
});

test.each([0.02, 0.05, 0.1, 0.3, 0.7])(
  'a slippery press that is tilted by %s rad drives a body no faster than it must',
  (tilt) => {
    for (const shape of [ball(), cube()])
      expect(press(shape, 0.5, tilt, 0)).toBeLessThan((1.05 * 0.5) / Math.tan(tilt));
  },
);

test.each([0.1, 0.5, 1, 1.7, 1.9, 5, 30])(
  'a ball that can only slide stops at a wall that closes at %s°',
  (degrees) => {
    const angle = degrees * DEGREE;
    for (const friction of [0, 0.6]) {
      const world = weightless();
      const material = { friction };
      const position = [1.01 * Math.sin(angle), 0, 1.01 * Math.cos(angle)];
      world.createBody({
        type: 'static',
        shape: box({ size: [400, 4, 1] }),
        rotation: about([0, 1, 0], angle),
        position,
        material,
      });
      const body = world.createBody({
        shape: ball(),
        lockPosition: [false, true, true],
        linearVelocity: [5, 0, 0],
        material,
      });
      run(world, 3, () => {
        expect(body.getPosition()[0] * Math.sin(angle) - 0.01).toBeLessThan(0.005);
        expect(speedOf(body)).toBeLessThan(5.001);
      });
    }
  },
);

const FLOORS = {
  plane: () => ({ shape: plane() }),
  'thin slab': () => ({ shape: box({ size: [20, 0.05, 20] }), position: [0, -0.025, 0] }),
  mesh: () => ({
    shape: triangleMesh({ vertices: [-10, 0, -10, -10, 0, 10, 10, 0, 10, 10, 0, -10], indices: [0, 1, 2, 0, 2, 3] }),
  }),
};

test.each(Object.keys(FLOORS))('a press never pushes a body through a floor that is a %s', (floor) => {
  for (const radius of [0.05, 0.5]) {
    const height = 2 * radius;
    const shapes = [ball(radius), cube(height), cylinder({ radius, height }), capsule({ radius: radius / 2, height })];
    for (const speed of [0.5, 5]) {
      const world = new World();
      world.createBody({ type: 'static', ...FLOORS[floor]() });
      const bodies = shapes.map((shape, i) => world.createBody({ shape, position: [3 * i - 4.37, radius, 0.07] }));
      const ram = world.createBody({
        type: 'kinematic',
        shape: box({ size: [20, 4, 20] }),
        position: [0, 2 + height + 0.05, 0],
        linearVelocity: [0, -speed, 0],
      });
      const expectNotThrough = () => {
        for (const body of bodies)
          expect(heightOf(body), `radius ${radius}, ${speed} m/s`).toBeGreaterThan(-radius / 2);
      };
      // It comes right down to the floor, stays for a while, and goes up again.
      run(world, (height + 0.05) / speed, expectNotThrough);
      ram.setLinearVelocity([0, 0, 0]);
      run(world, 0.5, expectNotThrough);
      ram.setLinearVelocity([0, 2, 0]);
      run(world, 1.5, expectNotThrough);
      for (const body of bodies) expect(heightOf(body)).toBeGreaterThan(0.45 * radius);
    }
  }
});
