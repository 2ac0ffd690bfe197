/** Colliders of one body that overlap weigh, displace and catch the wind once. */

import { readFileSync } from 'node:fs';
import { box, capsule, loadWorld, saveWorld, Water, Wind, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { withForeignCaches } from '../save/support';
import { randomSolid, SOLID_TYPES } from '../support/solids';
import { measureUnion } from '../support/union-oracle';
import { about, ball, cube, expectNear, G, length, run, weightless } from '../support/worlds';

const weigh = (colliders, world = new World()) => world.createBody({ density: 1, colliders });
const readMass = (body) => [body.mass, ...body.getInertia()];

/** Two cubes in a row, which make one box. */
const twoCubes = (side, shift) => [0, shift].map((x) => ({ shape: cube(side), position: [x * side, 0, 0] }));

const randomSolids = (random, count, reach = 0.5) =>
  Array.from({ length: count }, () => ({
    ...randomSolid(random, random.pick(SOLID_TYPES)),
    position: random.vector(reach),
    rotation: random.rotation(),
  }));
const collidersOf = (solids) => solids.map(({ shape, position, rotation }) => ({ shape, position, rotation }));

describe('mass', () => {
  test.each([0.002, 1, 500])('two cubes of %s m are one box, and gain mass steadily as they part', (side) => {
    let last = 1;
    for (let shift = 0; shift <= 1; shift += 1 / 32) {
      const body = weigh(twoCubes(side, shift));
      const whole = weigh([{ shape: box({ size: [(1 + shift) * side, side, side] }) }]);
      expectNear(body.mass / whole.mass, 1, 0.01);
      expectNear(body.getCenterOfMass(), [(shift * side) / 2, 0, 0], 0.005 * side);
      expectNear(body.getInertia(), whole.getInertia(), 0.02 * length(whole.getInertia()));
      if (shift > 0) expectNear(body.mass / side ** 3 - last, 1 / 32, 0.01);
      last = body.mass / side ** 3;
    }
  });

  test.each([0.1, 0.6, 1.2, 1.9])('two balls of radius 1, %s m apart, lose their lens', (distance) => {
    const lens = (Math.PI * (4 + distance) * (2 - distance) ** 2) / 12;
    const body = weigh([0, distance].map((y) => ({ shape: ball(1), position: [0, y, 0] })));
    expectNear(body.mass / ((8 * Math.PI) / 3 - lens), 1, 0.005);
  });

  test('a collider inside another, or the same again, adds nothing, whichever comes first', () => {
    const random = new Random(1);
    for (const type of SOLID_TYPES) {
      const outer = { shape: randomSolid(random, type).shape };
      const { x, y, z } = outer.shape.centroid;
      const inner = { shape: cube(0.05), position: [x, y, z], rotation: random.rotation() };
      const alone = readMass(weigh([outer]));
      expectNear(readMass(weigh([inner, outer, outer, inner, outer])), alone, 1e-9);
    }
  });

  test('thin sheets and needles that lie along each other count once', () => {
    const rotation = about([0.6, 0, 0.8], 1);
    const sheets = [
      [2, 1e-4, 1],
      [1, 1e-4, 2],
    ].map((size) => ({ shape: box({ size }), rotation }));
    expectNear(weigh(sheets).mass / 3e-4, 1, 0.02);
    const needle = (height, y) => ({ shape: capsule({ radius: 1e-3, height }), position: [0, y, 0] });
    expectNear(weigh([needle(2, 0), needle(2, 0.7)]).mass / weigh([needle(2.7, 0)]).mass, 1, 0.02);
  });

  test('colliders that only touch keep their exact values', () => {
    const [sine, cosine] = [Math.sin(0.7), Math.cos(0.7)];
    const row = [0, 1, 2].map((i) => ({ position: [i * cosine, i * sine, 0], rotation: about([0, 0, 1], 0.7) }));
    expect(weigh(row.map((place) => ({ ...place, shape: cube() }))).mass).toBe(3);
    expect(weigh(row.map((place) => ({ ...place, shape: ball() }))).mass).toBe(3 * ball().volume);
  });

  test.each([2, 2, 2, 3, 5, 20].map((count, seed) => [count, seed]))(
    '%s random solids match brute force',
    (count, seed) => {
      const solids = randomSolids(new Random(seed), count);
      const { volume, center, inertia } = measureUnion(solids, 4000);
      const body = weigh(collidersOf(solids));
      expectNear(body.mass / volume, 1, 0.02);
      expectNear(body.getCenterOfMass(), center, 0.02);
      expectNear(body.getInertia(), inertia, 0.03 * length(inertia));
    },
  );

  test('it is the same to the bit after any edits and rollbacks as for a body made at once', () => {
    const random = new Random(7);
    const world = new World();
    const body = weigh(collidersOf(randomSolids(random, 6)), world);
    let checkpoint = world.checkpoint();
    const edits = [
      () => body.addCollider(collidersOf(randomSolids(random, 1))[0]),
      () => body.colliders.length > 2 && random.pick(body.colliders).remove(),
      () => random.pick(body.colliders).set({ position: random.vector(0.8) }),
      () => random.pick(body.colliders).set({ shape: cube(random.between(0.5, 2)) }),
      () => random.pick(body.colliders).set({ enabled: random.next() < 0.6 }),
      () => (checkpoint = world.checkpoint()),
      () => world.restore(checkpoint),
    ];
    for (let i = 0; i < 40; i++) {
      random.pick(edits)();
      expect(readMass(body)).toEqual(readMass(loadWorld(withForeignCaches(saveWorld(world))).bodies[0]));
    }
  });

  test('a crowd weighs the same whether it comes at once or one by one', () => {
    const random = new Random(3);
    const colliders = Array.from({ length: 120 }, () => ({
      shape: cube(random.between(0.5, 1)),
      position: random.vector(0.4),
      rotation: random.rotation(),
    }));
    const body = weigh([]);
    for (const collider of colliders) body.addCollider(collider);
    expect(readMass(body)).toEqual(readMass(weigh(colliders)));
  });
});

describe('water and wind', () => {
  test.each([1, 50, 700])(
    'a raft of overlapping boxes of density %s floats level, at the draft of one box',
    (density) => {
      const world = new World();
      new Water(world, {});
      const colliders = [0, 0.6, 2.2].map((x) => ({ shape: box({ size: [2, 0.5, 2] }), position: [x, 0, 0] }));
      const raft = world.createBody({ colliders, mass: density * 4.2, position: [0, 0.25, 0] });
      run(world, 6);
      expect(raft.isSleeping).toBe(true);
      expectNear((0.25 - raft.getCenterOfMass()[1]) / (density / 2000), 1, 0.03);
      expectNear(raft.getRotation(), [0, 0, 0, 1], 0.002);
    },
  );

  test.each([1, 2, 3])('random solids (seed %s) are lifted at the centre of what is under water', (seed) => {
    const solids = randomSolids(new Random(seed), 4);
    for (const level of [-0.2, 0.3, 9]) {
      const wet = measureUnion(solids, 4000, ({ y }) => y < level);
      const world = new World();
      const water = new Water(world, { level, linearDrag: 0, angularDrag: 0 });
      const body = world.createBody({ colliders: collidersOf(solids), mass: 1e4, inertia: [1e4, 1e4, 1e4] });
      const volume = weigh(collidersOf(solids)).mass;
      expectNear((water.getSubmergedFraction(body) * volume) / wet.volume, 1, 0.03);
      const [x, , z] = body.getCenterOfMass().map((part, i) => wet.center[i] - part);
      world.step(1e-3);
      const lift = body.getLinearVelocity()[1] + G * 1e-3;
      expectNear(lift / (0.1 * wet.volume * G * 1e-3), 1, 0.03);
      expectNear(body.getAngularVelocity(), [-z * lift, 0, x * lift], 0.02 * lift);
    }
  });

  test.each(['water', 'wind'])('%s drags two overlapping cubes as it does one box', (kind) => {
    const [parts, whole] = [twoCubes(1, 0.5), [{ shape: box({ size: [1.5, 1, 1] }) }]].map((colliders) => {
      const world = weightless();
      if (kind === 'water') new Water(world, { level: 9, flow: [0, 0, 1] });
      else new Wind(world, { velocity: [0, 0, 30] });
      const body = world.createBody({ colliders, mass: 1500 });
      run(world, 0.5);
      return body;
    });
    expectNear(parts.getLinearVelocity(), whole.getLinearVelocity(), 0.01 * whole.getLinearVelocity()[2]);
    expectNear(parts.getAngularVelocity(), [0, 0, 0], 0.01);
  });
});

test('a version 1 save, from when overlaps counted twice, keeps its poses, velocities and settings', () => {
  const world = loadWorld(readFileSync(new URL('../save/fixtures/version-1-overlaps.ballast', import.meta.url)));
  const [dense, weighed, tuned] = world.bodies;
  for (const [i, body] of world.bodies.entries()) {
    expectNear(body.getPosition(), [5 * i, 2, 3], 1e-9);
    expectNear(body.getRotation(), about([0, 0, 1], 0.5), 1e-7);
    expect([...body.getLinearVelocity(), ...body.getAngularVelocity()]).toEqual([1, 2, 3, 0, 0, 4]);
  }
  // Each is a cube of 2 m, with one of 1 m that is half inside it.
  expect(dense.density).toBe(1000);
  expectNear(dense.mass, 8500, 50);
  expect(weighed.mass).toBe(30);
  expectNear(weighed.getLocalPoint(weighed.getCenterOfMass()), [0.625 / 8.5, 0, 0], 0.002);
  expectNear(tuned.getLocalPoint(tuned.getCenterOfMass()), [0, -0.5, 0], 1e-6);
  expect(tuned.getInertia()).toEqual([1, 0, 0, 0, 2, 0, 0, 0, 3]);
  expectNear(world.joints[0].getAnchor(), [1, 1, 1], 1e-6);
  expect(world.joints[0].distance).toBeLessThan(1e-6);
});
