import { box, capsule, convexHull, cylinder, plane, sphere, triangleMesh, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { RandomGeometry, TAPERED_TYPES } from '../../support/geometry-oracle';
import { at, contactsOf, ORIGIN, turn, Z } from './contacts';
import { deepestOverlap, drop, PAIRS, SIZES } from './drop';

const FLOOR = { type: 'static', shape: box({ size: [400, 2, 400] }), position: [0, -1, 0] };

function runUntilAsleep(world, body, seconds) {
  while (world.time < seconds && !body.isSleeping) world.step();
  expect(body.isSleeping).toBe(true);
}

it.each(Object.keys(SIZES))('every pair of shapes comes to rest and sleeps: %s', (size) => {
  // For time's sake, a pair with a tapered shape is dropped at only one of the sizes. The soak tries them all.
  const sizes = Object.keys(SIZES);
  const isDue = (pair, seed) =>
    !pair.some((type) => TAPERED_TYPES.includes(type)) || sizes[seed % sizes.length] === size;
  expect(PAIRS.map((pair, seed) => isDue(pair, seed) && drop(pair, SIZES[size], seed)).filter(Boolean)).toEqual([]);
});

it.each([3015, 7029, 32017, 42015, 49045, 71020])('plates that rock in place come to rest: seed %i', (seed) => {
  expect(drop(PAIRS[seed % 1000], SIZES['plates and rods'], seed)).toBeNull();
});

it.each([
  ['a plane', { type: 'static', shape: plane() }],
  ['a box', FLOOR],
])('slivers of hulls stop rocking on %s', (_, floor) => {
  const random = new RandomGeometry(1);
  const world = new World();
  world.createBody(floor);
  const slivers = Array.from({ length: 200 }, (_, i) => {
    const size = i % 2 ? [1, 0.02, 0.03] : [1, 0.01, 0.4];
    const points = Array.from({ length: 12 }, () => size.map((side) => side * random.between(-0.5, 0.5)));
    const position = [4 * (i % 20), 1, 4 * Math.floor(i / 20)];
    return world.createBody({ shape: convexHull({ points }), position, rotation: random.rotation() });
  });
  while (world.time < 6) world.step();
  expect(slivers.filter((sliver) => !sliver.isSleeping).length).toBe(0);
});

it('a chip that rolls over within a step stays above a heightfield', () => {
  expect(drop(['heightfield', 'convexHull'], SIZES['tiny on huge'], 17045)).toBeNull();
});

it('flat hulls that lie across a smaller block stop rocking within three seconds, nine times in ten', () => {
  const random = new RandomGeometry(1);
  const world = new World();
  world.createBody(FLOOR);
  const slabs = Array.from({ length: 200 }, (_, i) => {
    const [x, z] = [4 * (i % 20), 4 * Math.floor(i / 20)];
    const size = [random.between(0.3, 0.8), 0.05, random.between(0.15, 0.4)];
    world.createBody({ shape: box({ size }), mass: 1, position: [x, 0.025, z] });
    const points = Array.from({ length: 14 }, () => [2, 0.03, 0.9].map((side) => side * random.between(-0.5, 0.5)));
    return world.createBody({ shape: convexHull({ points }), mass: 5, position: [x, 0.1, z] });
  });
  while (world.time < 3) world.step();
  expect(slabs.filter((slab) => !slab.isSleeping).length).toBeLessThan(20);
});

describe('a body sleeps without sinking', () => {
  it.each([
    ['a planet', sphere({ radius: 20 })],
    ['a wide pipe', cylinder({ radius: 20, height: 30 })],
    ['a wide capsule', capsule({ radius: 20, height: 60 })],
  ])('as a small crate on %s', (_, shape) => {
    const world = new World();
    world.createBody({ type: 'static', shape, position: [0, -20, 0], rotation: turn(Z, Math.PI / 2) });
    const crate = world.createBody({
      shape: box({ size: [0.1, 0.05, 0.1] }),
      position: [0, 0.1, 0.5],
      rotation: turn(Z, 0.3),
    });
    runUntilAsleep(world, crate, 3);
    expect(deepestOverlap(world)).toBeLessThan(0.001);
  });

  it.each([
    ['a plane', { type: 'static', shape: plane() }],
    ['a box', FLOOR],
  ])('as a flat stone of many facets on %s', (_, floor) => {
    const random = new RandomGeometry(1);
    const points = Array.from({ length: 200 }, () => random.direction()).map(({ x, y, z }) => [x / 2, y / 12, z / 3]);
    const world = new World();
    world.createBody(floor);
    const stone = world.createBody({ shape: convexHull({ points }), position: [0, 0.6, 0], rotation: turn(Z, 0.4) });
    runUntilAsleep(world, stone, 10);
    expect(deepestOverlap(world)).toBeLessThan(0.001);
  });

  it('as a slab of 400 colliders that slides over tiles', () => {
    const world = new World();
    const grid = (side) => Array.from({ length: side * side }, (_, i) => [i % side, Math.floor(i / side)]);
    const [tile, part] = [1, 0.25].map((width) => box({ size: [width, 0.2, width] }));
    world.createBody({
      type: 'static',
      colliders: grid(10).map(([x, z]) => ({ shape: tile, position: [x, -0.1, z] })),
    });
    const colliders = grid(20).map(([x, z]) => ({ shape: part, position: [x / 4, 0.1, z / 4] }));
    const slab = world.createBody({ colliders, linearVelocity: [4, 0, 0] });
    runUntilAsleep(world, slab, 2);
    const [x, y] = slab.getPosition();
    expect(x / (4 ** 2 / (2 * 0.6 * 9.81))).toBeCloseTo(1, 1);
    expect(Math.abs(y)).toBeLessThan(0.001);
  });
});

it('a long rod that is dropped never gains energy', () => {
  const shape = capsule({ radius: 0.01, height: 3 });
  for (let seed = 0; seed < 30; seed++) {
    const random = new RandomGeometry(seed);
    const world = new World();
    world.createBody(FLOOR);
    const rod = world.createBody({
      shape,
      position: [0, 5, 0],
      rotation: random.rotation(),
      angularVelocity: random.vector(3),
    });
    let most = 0;
    for (let i = 0; i < 200; i++) {
      world.step();
      most = Math.max(most, 9.81 * rod.getPosition()[1] + Math.hypot(...rod.getLinearVelocity()) ** 2 / 2);
    }
    // The first spin is worth up to 10 J.
    expect(most).toBeLessThan(9.81 * 5 + 10);
    world.dispose();
  }
});

it('a blade that has slid into the far side of a valley is pushed out of it', () => {
  const [near, line, far] = [-3, 0, 3].map((x) => [-3, 3].map((z) => [x, Math.max(0, x / 2), z]));
  const valley = triangleMesh({
    vertices: [near[0], near[1], line[0], line[0], near[1], line[1], line[0], line[1], far[0], far[0], line[1], far[1]],
  });
  const blade = convexHull({ points: [-0.4, 0, -0.1, -0.4, 0, 0.1, -0.4, 0.02, 0, 0.1, 0, 0] });
  const { points } = contactsOf(valley, ORIGIN, blade, at(0, -0.002, 0));
  const onSlope = points.filter(({ normal }) => normal.x < -0.4);
  expect(Math.min(...onSlope.map(({ separation }) => separation))).toBeCloseTo(-0.052 * Math.cos(Math.atan(0.5)), 4);
});

it.each([0, 0.05, 0.18, 0.3])('a plank across a wall that is sunk %f m into the floor stays on the floor', (sunk) => {
  const world = new World();
  const floor = [-9, 0, -9, -9, 0, 9, 9, 0, 9, 9, 0, -9];
  const wall = [0, -sunk, -2, 0, 3, -2, 0, 3, 2, 0, -sunk, 2];
  const indices = [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7];
  world.createBody({ type: 'static', shape: triangleMesh({ vertices: [...floor, ...wall], indices }) });
  const plank = world.createBody({ shape: box({ size: [1.1, 0.12, 0.4] }), position: [0.03, 0.06, 0.3] });
  runUntilAsleep(world, plank, 5);
  expect(plank.getPosition()[1]).toBeCloseTo(0.06, 2);
});
