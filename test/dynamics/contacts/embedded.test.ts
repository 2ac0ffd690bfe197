/** A body that is inside ground made of blocks comes out as it would from one block of the same size. */

import { box, capsule, computePenetration, cone, convexHull, cylinder, sphere, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { RandomGeometry } from '../../support/geometry-oracle';

const ICE = { friction: 0, frictionCombine: 'minimum' };
const range = (count) => [...Array(count).keys()];
const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));

/** The colliders that fill the box from `min` to `max`, `counts` of them along each axis. */
function blocks(min, max, counts) {
  const size = min.map((low, axis) => (max[axis] - low) / counts[axis]);
  const shape = box({ size });
  return range(counts[0] * counts[1] * counts[2]).map((i) => {
    const cell = [i % counts[0], Math.floor(i / counts[0]) % counts[1], Math.floor(i / (counts[0] * counts[1]))];
    return { shape, position: cell.map((index, axis) => min[axis] + (index + 0.5) * size[axis]) };
  });
}

const BUILDERS = {
  'static bodies': (world, colliders) => colliders.map((each) => world.createBody({ type: 'static', ...each })),
  'kinematic bodies': (world, colliders) => colliders.map((each) => world.createBody({ type: 'kinematic', ...each })),
  'one static body': (world, colliders) => world.createBody({ type: 'static', colliders }),
  'one dynamic body': (world, colliders) => world.createBody({ colliders, lockPosition: true, lockRotation: true }),
};

const RIDERS = {
  ball: (size) => sphere({ radius: size }),
  box: (size) => box({ size: [2 * size, 1.4 * size, 1.7 * size] }),
  plate: (size) => box({ size: [2 * size, 0.1 * size, 2 * size] }),
  capsule: (size) => capsule({ radius: size / 2, height: 3 * size }),
  cylinder: (size) => cylinder({ radius: size, height: 1.5 * size }),
  cone: (size) => cone({ radius: size, height: 2 * size }),
  hull: (size, random) => convexHull({ points: range(36).map(() => random.between(-size, size)) }),
};

/** Where a body that starts among the colliders is a second later, with no gravity. */
function release(build, colliders, options) {
  const world = new World({ gravity: [0, 0, 0] });
  build(world, colliders);
  const body = world.createBody({ material: ICE, ...options });
  for (let i = 0; i < 60; i++) world.step();
  const pose = { position: body.getPosition(), rotation: body.getRotation() };
  world.dispose();
  return pose;
}

const depthIn = ({ shape, position }, rider, pose) => computePenetration(rider, pose, shape, { position })?.depth ?? 0;

describe.each(Object.entries(BUILDERS))('from a wall of %s', (name, build) => {
  const wall = (thickness, counts) => blocks([-2, -2, -thickness], [2, 2, 0], counts);

  it('a ball comes straight out, on a seam, on a corner of four blocks, or anywhere between', () => {
    for (const [x, y] of [0, 0.001, 0.1, 0.24, 0.5].flatMap((x) => [0, 0.05, 0.5].map((y) => [x, y]))) {
      const { position } = release(build, wall(1, [4, 4, 1]), { shape: RIDERS.ball(0.25), position: [x, y, -0.3] });
      expect(distance(position, [x, y, 0.25])).toBeLessThan(0.002);
    }
  });

  it('any shape leaves by the face that it leaves one block by, whatever its depth and the size of the blocks', () => {
    const random = new RandomGeometry(name.length);
    for (let trial = 0; trial < 14; trial++) {
      const size = random.size(0.02, 0.4);
      const shape = Object.values(RIDERS)[trial % 7](size, random);
      const across = random.pick([2, 4, 8]);
      const thickness = random.between(0.5, 2);
      const colliders = wall(thickness, [across, across, random.pick([1, 2, 3, 5])]);
      const [whole] = wall(thickness, [1, 1, 1]);
      const offset = () => random.pick([0, 0.001, random.between(-0.3, 0.3)]);
      const { x, y, z, w } = random.rotation();
      const start = {
        shape,
        position: [offset(), offset(), random.between(-0.9 * thickness, size / 2)],
        rotation: trial % 3 === 0 ? [0, 0, 0, 1] : [x, y, z, w],
      };
      // One that may turn tumbles out by a path that any small difference changes.
      const locked = { ...start, lockRotation: true };
      const expected = release(build, [whole], locked).position;
      expect(distance(release(build, colliders, locked).position, expected)).toBeLessThan(0.002 + 0.1 * size);
      expect(depthIn(whole, shape, release(build, colliders, start))).toBeLessThan(0.002);
    }
  });
});

describe.each([1, 0.5])('from a corner of blocks of %d m', (side) => {
  const cells = (min, max) =>
    blocks(
      min,
      max,
      min.map((low, axis) => (max[axis] - low) / side),
    );
  /** A floor, and two walls that stand on it. The open space is where x, y and z are all positive. */
  const room = [...cells([-2, -2, -2], [2, 0, 2]), ...cells([-2, 0, -2], [0, 2, 2]), ...cells([0, 0, -2], [2, 2, 0])];

  it.each(['ball', 'box'])('a %s in the floor, a wall, or the blocks behind both ends up in the room', (rider) => {
    for (const size of [0.05, 0.25]) {
      const shape = RIDERS[rider](size);
      const { max } = shape.bounds;
      for (const position of [
        [1, -0.3, 1],
        [-0.3, 0.1, 1],
        [-0.1, -0.3, 1],
        [-0.3, -0.3, 0.7],
        [-0.2, -0.1, -0.3],
      ]) {
        const nearest = [max.x, max.y, max.z].map((least, axis) => Math.max(least, position[axis]));
        const end = release(BUILDERS['static bodies'], room, { shape, position, lockRotation: true }).position;
        expect(distance(end, nearest), `from ${position} to ${end}`).toBeLessThan(0.05);
      }
    }
  });
});

it.each([0.02, 0.05, 0.1, 0.3])(
  'a ball of radius %d m that falls on the seam of a loose slab rests on top',
  (radius) => {
    function drop(x, parts) {
      const world = new World();
      world.createBody({ type: 'static', shape: box({ size: [10, 1, 10] }), position: [0, -1.5, 0] });
      world.createBody({ colliders: blocks([-1, -1, -1], [1, 0, 1], [parts, 1, 1]) });
      const ball = world.createBody({ shape: sphere({ radius }), position: [x, 2 + radius, 0] });
      for (let i = 0; i < 120; i++) world.step();
      return ball.getPosition();
    }
    for (const x of [0, 0.0005, radius / 2]) {
      const end = drop(x, 2);
      expect(end[1]).toBeCloseTo(radius, 2);
      expect(distance(end, drop(x, 1))).toBeLessThan(0.01);
    }
  },
);
