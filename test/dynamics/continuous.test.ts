import { box, capsule, cylinder, triangleMesh, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import {
  ball,
  cube,
  expectNear,
  heightOf,
  length,
  run,
  speedOf,
  tally,
  weightless,
  withFloor,
} from '../support/worlds';

const thinWall = box({ size: [0.05, 400, 400] });
const sheet = triangleMesh({ vertices: [0, -400, -400, 0, -400, 400, 0, 400, 0] });

/** How many of 200 shots end up beyond x = 0. */
function shoot(wall, options = {}) {
  const world = new World();
  const random = new Random(1);
  world.createBody({ type: 'static', ...wall });
  const shapes = [ball(0.05), cube(0.1), capsule({ radius: 0.03, height: 0.3 })];
  const shots = Array.from({ length: 200 }, (_, i) =>
    world.createBody({
      shape: shapes[i % 3],
      position: [random.between(-10, -5), 3 * Math.floor(i / 20), 3 * (i % 20) - 30],
      rotation: random.rotation(),
      linearVelocity: [random.between(50, 300), random.between(-5, 5), random.between(-5, 5)],
      angularVelocity: random.vector(30),
      ...options,
    }),
  );
  run(world, 1);
  return shots.filter((shot) => shot.getPosition()[0] > 0).length;
}

test('no shot passes through a thin wall or a mesh, unless it is discrete', () => {
  expect(shoot({ shape: thinWall })).toBe(0);
  expect(shoot({ shape: sheet })).toBe(0);
  expect(shoot({ shape: thinWall }, { collisionDetection: 'speculative' })).toBe(0);
  expect(shoot({ shape: thinWall }, { collisionDetection: 'discrete' })).toBeGreaterThan(150);
});

test("'continuousDynamic' shots are stopped by kinematic and dynamic walls too", () => {
  const options = { collisionDetection: 'continuousDynamic', mass: 0.01 };
  expect(shoot({ shape: thinWall, type: 'kinematic' }, options)).toBe(0);
  expect(shoot({ shape: thinWall, type: 'dynamic', mass: 1e5, gravityScale: 0 }, options)).toBe(0);
});

test('a ball dropped 100 m lands on a plank', () => {
  const world = new World();
  world.createBody({ type: 'static', shape: box({ size: [2, 0.12, 1] }) });
  const body = world.createBody({ shape: ball(0.1), position: [0, 100, 0] });
  run(world, 6);
  expectNear(body.getPosition(), [0, 0.16, 0], 0.002);
});

test.each([
  ['from 1 m', cube(20), -10, 1, 0, 0.03],
  ['from 100 m', cube(20), -10, 100, 0, 0.15],
  ['at 20 m/s onto a thin disc', cylinder({ radius: 10, height: 0.1 }), -0.05, 1, 20, 0.15],
])('a small cube that lands flat %s neither sinks nor skids', (_, shape, y, drop, speed, skid) => {
  for (let i = 0; i < 10; i++) {
    const world = new World();
    world.createBody({ type: 'static', shape, position: [0, y, 0] });
    const body = world.createBody({
      shape: cube(0.2),
      position: [1, 0.1 + drop * (1 + i / 100), 2],
      linearVelocity: [0, -speed, 0],
    });
    run(world, 6, () => expect(heightOf(body)).toBeGreaterThan(0.09));
    expectNear(body.getPosition(), [1, 0.1, 2], skid);
  }
});

test('two fast balls meet once, and keep their momentum', () => {
  for (let gap = 5; gap < 7; gap += 0.23) {
    const world = weightless();
    const events = tally(world, 'collisionEnter');
    const common = { shape: ball(0.1), collisionDetection: 'continuousDynamic', material: { bounciness: 0.5 } };
    const [left, right] = [-1, 1].map((side) =>
      world.createBody({ ...common, position: [side * gap, 0, 0], linearVelocity: [-100 * side, 0, 0] }),
    );
    run(world, 0.5, () => expect(left.getPosition()[0]).toBeLessThan(right.getPosition()[0]));
    expect(events.collisionEnter).toBe(1);
    expectNear(left.getLinearVelocity(), [-50, 0, 0], 0.1);
    expectNear(right.getLinearVelocity(), [50, 0, 0], 0.1);
  }
});

test('a caught body keeps its bounce', () => {
  const world = weightless();
  const material = { bounciness: 0.8 };
  world.createBody({ type: 'static', shape: thinWall, material });
  const body = world.createBody({ shape: ball(0.05), material, position: [-7, 0, 0], linearVelocity: [200, 0, 0] });
  run(world, 0.2);
  expectNear(body.getLinearVelocity(), [-160, 0, 0], 0.5);
});

test('a body that slides or rolls fast along a floor is not slowed', () => {
  const { world } = withFloor();
  const common = { linearVelocity: [80, 0, 0], angularDamping: 0 };
  const bodies = [
    world.createBody({
      ...common,
      shape: cube(0.2),
      position: [0, 0.1, 0],
      material: { friction: 0, frictionCombine: 'minimum' },
    }),
    world.createBody({ ...common, shape: ball(0.1), position: [0, 0.1, 2], angularVelocity: [0, 0, -800] }),
  ];
  run(world, 2);
  for (const body of bodies) expectNear(body.getPosition()[0], 160, 0.1);
});

test('a spinning rod does not swing through a post', () => {
  const world = weightless();
  world.createBody({ type: 'static', shape: box({ size: [0.05, 1, 0.05] }), position: [0, 0, -0.9] });
  const rod = world.createBody({
    shape: box({ size: [2, 0.05, 0.05] }),
    angularVelocity: [0, 60, 0],
    lockPosition: true,
  });
  run(world, 0.5, () => expect(rod.getWorldVector([1, 0, 0])[0]).toBeGreaterThan(0));
  expect(length(rod.getAngularVelocity())).toBeLessThan(1);
});

test('a kinematic bat hits a ball that a discrete one swings past', () => {
  const hit = (collisionDetection, start) => {
    const world = weightless();
    const colliders = [{ shape: box({ size: [1, 0.06, 0.06] }), position: [0.5, 0, 0] }];
    world.createBody({ type: 'kinematic', colliders, angularVelocity: [0, 40, 0], collisionDetection });
    const target = world.createBody({
      shape: ball(0.04),
      position: [0.8 * Math.cos(start), 0, -0.8 * Math.sin(start)],
    });
    run(world, 0.1);
    return speedOf(target);
  };
  for (const start of [0.3, 1, 1.2, 1.7, 2.3]) {
    for (const mode of ['continuous', 'speculative']) expect(hit(mode, start)).toBeGreaterThan(20);
  }
  expect(hit('discrete', 1)).toBe(0);
});

test.each(['static', 'kinematic'])('a fast body that glances off a %s wall keeps to its locks', (type) => {
  for (const angle of [1.3, 1.45]) {
    const world = weightless();
    const rotation = [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
    const wall = world.createBody({ type, shape: box({ size: [0.2, 50, 50] }), position: [5, 0, 0], rotation });
    if (type === 'kinematic') wall.setLinearVelocity([0, 0, -0.1]);
    const bead = world.createBody({
      shape: ball(0.2),
      linearVelocity: [80, 0, 0],
      lockPosition: [false, true, true],
      collisionDetection: 'continuousDynamic',
    });
    run(world, 0.5);
    expect(bead.getPosition().slice(1)).toEqual([0, 0]);
    expect(wall.getLocalPoint(bead.getPosition())[0]).toBeLessThan(-0.29);
  }
});

test('a fast ball whose floor contact is modified still meets the wall of the same mesh', () => {
  const room = triangleMesh({
    vertices: [-20, 0, -5, -20, 0, 5, 10, 0, 5, 10, 0, -5, 10, 5, 5, 10, 5, -5],
    indices: [0, 1, 2, 0, 2, 3, 3, 2, 4, 3, 4, 5],
  });
  for (const x of [0, 0.3, 0.6]) {
    const world = new World();
    world.createBody({ type: 'static', shape: room });
    world.modifyContacts((contact) => (contact.friction = 0));
    const body = world.createBody({
      shape: ball(0.1),
      position: [x, 0.1, 0],
      linearVelocity: [60, 0, 0],
      modifiableContacts: true,
    });
    run(world, 0.5);
    expectNear(body.getPosition()[0], 9.9, 0.01);
  }
});
