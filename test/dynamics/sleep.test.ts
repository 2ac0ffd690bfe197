import { box, capsule, plane, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import {
  about,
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

function shelfScene(type = 'static') {
  const world = new World();
  world.setLayerCollision(0, 1, false);
  const shelf = world.createBody({ type, shape: box({ size: [6, 0.2, 2] }), position: [0, -0.1, 0] });
  const boxes = [
    [-2, 0.5, 0],
    [0, 0.5, 0],
    [0, 1.5, 0],
  ].map((position) => world.createBody({ shape: cube(), position }));
  run(world, 2);
  expect(boxes.map((body) => body.isSleeping)).toEqual([true, true, true]);
  return { world, shelf, boxes };
}

test.each([
  ['removed', (shelf) => shelf.remove()],
  ['teleported', (shelf) => shelf.setPosition([50, 0, 0])],
  ['disabled', (shelf) => shelf.set({ enabled: false })],
  ['moved to another layer', (shelf) => shelf.set({ layer: 1 })],
  ['made a trigger', (shelf) => shelf.set({ isTrigger: true })],
  ['made dynamic', (shelf) => shelf.set({ type: 'dynamic' })],
  ['given another shape', (shelf) => shelf.set({ shape: ball(0.01), position: [0, -0.1, 0.9] })],
  ['left without its collider', (shelf) => shelf.colliders[0].remove()],
  ['left by its collider', (shelf) => shelf.colliders[0].set({ position: [0, 0, 9] })],
  ['parted from their layer', (shelf) => shelf.world.setLayerCollision(0, 0, false)],
  ['ignored', (shelf, boxes) => boxes.map((body) => shelf.world.ignoreCollision(shelf, body))],
])('boxes asleep on a shelf fall when it is %s', (_, edit) => {
  for (const type of ['static', 'kinematic']) {
    const { world, shelf, boxes } = shelfScene(type);
    edit(shelf, boxes);
    run(world, 1);
    for (const body of boxes) expect(heightOf(body)).toBeLessThan(-2);
  }
});

test('sleepers follow a kinematic support that starts to creep', () => {
  const { world, shelf, boxes } = shelfScene('kinematic');
  shelf.setLinearVelocity([0.01, -0.01, 0]);
  run(world, 10);
  expectNear(boxes[2].getPosition(), [0.1, 1.4, 0], 0.005);
});

test.each([
  ['a force', (body) => body.addForce([1e-3, 0, 0])],
  ['an impulse', (body) => body.addTorque([0, 1e-3, 0], 'impulse')],
  ['a velocity', (body) => body.setLinearVelocity([0.01, 0, 0])],
  ['a new mass', (body) => body.set({ mass: 3 })],
  ['a new material', (body) => body.colliders[0].set({ material: { friction: 0 } })],
  ['a touch', (body) => body.world.createBody({ shape: ball(), position: [0, 2.51, 0] })],
])('%s wakes a body and its island, and no other', (_, edit) => {
  const { world, boxes } = shelfScene();
  const events = tally(world, 'wake');
  edit(boxes[1]);
  run(world, 0.1);
  expect(boxes.map((body) => body.isSleeping)).toEqual([true, false, false]);
  expect(events.wake).toBe(2);
});

test('a change of gravity wakes everything, and setting the same gravity nothing', () => {
  const { world, boxes } = shelfScene();
  world.setGravity(world.getGravity());
  boxes[0].userData = 'quiet';
  boxes[0].addForce([0, 0, 0]);
  expect(world.stats.awakeBodies).toBe(0);
  world.setGravity([0, 5, 0]);
  expect(world.stats.awakeBodies).toBe(3);
});

test('scenery that appears inside a sleeper pushes it out', () => {
  const { world, boxes } = shelfScene();
  world.createBody({ type: 'static', shape: cube(), position: [-2, -0.3, 0] });
  run(world, 1);
  expectNear(heightOf(boxes[0]), 0.7, 0.005);
});

test('a body that may not sleep keeps its island awake', () => {
  const { world, boxes } = shelfScene();
  boxes[2].canSleep = false;
  run(world, 2);
  expect(boxes.map((body) => body.isSleeping)).toEqual([true, false, false]);
});

test('a box falls asleep after the ball that touched it has rolled away', () => {
  const { world } = withFloor();
  const crate = world.createBody({ shape: cube(), position: [0, 0.5, 0], mass: 20 });
  const roller = world.createBody({
    shape: ball(),
    position: [1, 0.5, 0],
    linearVelocity: [2, 0, 0],
    angularDamping: 0,
  });
  run(world, 2);
  expect([crate.isSleeping, roller.isSleeping]).toEqual([true, false]);
});

test('a body that is thrown straight up does not fall asleep at the top', () => {
  const world = new World({ gravity: [0, -0.5, 0] });
  const body = world.createBody({ shape: ball(), linearVelocity: [0, 1, 0] });
  run(world, 4, () => expect(body.isSleeping).toBe(false));
});

test('sleep() stops a body in the air until it is woken, with one event each way', () => {
  const world = new World();
  const body = world.createBody({ shape: ball(), linearVelocity: [1, 0, 0] });
  const events = tally(body, 'sleep', 'wake');
  body.sleep();
  run(world, 1);
  expect(body.getPosition()).toEqual([0, 0, 0]);
  expect(world.movedBodies).toEqual([]);
  body.wake();
  run(world, 1);
  expect(heightOf(body)).toBeLessThan(-4);
  expect(events).toEqual({ sleep: 1, wake: 1 });
});

test('a sleeper that is removed does not report waking', () => {
  const { world } = withFloor();
  const [lower, upper] = [0.5, 1.5].map((y) => world.createBody({ shape: cube(), position: [0, y, 0] }));
  const woken: number[] = [];
  world.on('wake', ({ body }) => woken.push(body.id));
  run(world, 2);
  lower.remove();
  world.step();
  expect(woken).toEqual([upper.id]);
});

test.each(['pair', 'matrix'])('a sleeper is pushed out of a wall that the %s no longer lets it ignore', (kind) => {
  const { world } = withFloor({}, { layer: 1 });
  const crate = world.createBody({ shape: cube(), position: [0, 0.5, 0], layer: 5 });
  const bystander = world.createBody({ shape: cube(), position: [9, 0.5, 0], layer: 5 });
  const wall = world.createBody({ type: 'static', shape: cube(), position: [0.8, 0.5, 0] });
  const collide = (does) =>
    kind === 'pair' ? world.ignoreCollision(crate, wall, !does) : world.setLayerCollision(0, 5, does);
  collide(false);
  run(world, 1);
  expect(crate.isSleeping).toBe(true);
  collide(true);
  expect(bystander.isSleeping).toBe(true);
  run(world, 1);
  expectNear(crate.getPosition()[0], -0.2, 0.02);
});

test('a belt slower than the sleep threshold carries a parcel to its end, where it sleeps', () => {
  const { world } = withFloor({}, { material: { surfaceVelocity: [0.02, 0, 0] } });
  const parcel = world.createBody({ shape: cube(), position: [0, 0.5, 0] });
  world.createBody({ type: 'static', shape: cube(), position: [1.1, 0.5, 0] });
  run(world, 3);
  expectNear(parcel.getPosition()[0], 0.06, 0.002);
  run(world, 4);
  expect(parcel.isSleeping).toBe(true);
});

test('a body under weak gravity does not fall asleep in the air, but does once it has landed', () => {
  const { world } = withFloor();
  const options = { shape: cube(), gravityScale: 0.005 };
  const dropped = world.createBody({ ...options, position: [0, 1, 0] });
  const thrown = world.createBody({ ...options, position: [3, 1, 0], linearVelocity: [0, 0.1, 0] });
  run(world, 12);
  for (const body of [dropped, thrown]) {
    expectNear(heightOf(body), 0.5, 0.002);
    expect(body.isSleeping).toBe(true);
  }
});

const Z = [0, 0, 1];
const DEGREE = Math.PI / 180;

/** Steps until the whole world sleeps, and returns the time, or Infinity if it is still awake after `seconds`. */
function timeToSleep(world, seconds) {
  while (world.time < seconds) {
    world.step();
    if (world.stats.awakeBodies === 0) return world.time;
  }
  return Infinity;
}

function hangPendulum(world, length, angle, options = {}) {
  const position = [length * Math.sin(angle), -length * Math.cos(angle), 0];
  const shape = ball(Math.min(length / 20, 0.5));
  const body = world.createBody({ shape, position, rotation: about(Z, angle), ...options });
  world.createJoint({ type: 'hinge', body, anchor: [0, length, 0], axis: Z });
  return body;
}

function onPlane(options = {}) {
  const world = new World();
  world.createBody({ type: 'static', shape: plane(), ...options });
  return world;
}

describe('what would still move does not sleep', () => {
  test.each([0.1, 1, 10, 100, 1000])('a pendulum of %s m swings on from 1°', (length) => {
    const world = new World();
    hangPendulum(world, length, DEGREE);
    expect(timeToSleep(world, 12)).toBe(Infinity);
  });

  test.each([0.002, 1, 200])('a body of %s m drifts, spins, slides and rolls at any speed', (size) => {
    for (const speed of [0.04, 0.002]) {
      const ice = { material: { friction: 0 } };
      const linearVelocity = [speed / 2, 0, 0];
      const angularVelocity = [0, 0, -speed / 2 / size];
      for (const [world, options] of [
        [weightless(), { shape: cube(size), linearVelocity: [speed, 0, 0] }],
        [weightless(), { shape: ball(size), angularVelocity: [0, Math.max(speed / 2 / size, 1e-4), 0] }],
        [onPlane(ice), { shape: cube(2 * size), linearVelocity, ...ice }],
        [onPlane(), { shape: ball(size), linearVelocity, angularVelocity }],
        [onPlane({ material: { surfaceVelocity: linearVelocity } }), { shape: cube(2 * size) }],
      ] as const) {
        world.createBody({ position: [0, size, 0], ...options });
        expect(timeToSleep(world, 3), JSON.stringify({ ...options, shape: options.shape.type })).toBe(Infinity);
      }
    }
  });

  test.each([1e-2, 1e-3, 1e-4])(
    'a ball sets off down a slope of %s rad, and a pole topples from that lean',
    (angle) => {
      const slope = onPlane({ rotation: about(Z, angle) });
      slope.createBody({ shape: ball(), position: [0, 0.5, 0] });
      expect(timeToSleep(slope, 3)).toBe(Infinity);

      for (const height of [0.1, 10]) {
        const world = onPlane();
        const radius = height / 50;
        const position = [0, radius + (height / 2 - radius) * Math.cos(angle), 0];
        const pole = world.createBody({ shape: capsule({ radius, height }), position, rotation: about(Z, angle) });
        timeToSleep(world, 12);
        expect(heightOf(pole)).toBeLessThan(2 * radius);
      }
    },
  );

  test.each([1e-2, 1e-4, 1e-6])('a body falls under a gravity of %s m/s², with steps of uneven length', (gravity) => {
    const random = new Random(1);
    const world = new World({ gravity: [0, -gravity, 0] });
    const body = world.createBody({ shape: cube(), linearVelocity: [0, gravity, 0] });
    while (world.time < 4 && !body.isSleeping) world.step(random.between(1 / 120, 1 / 30));
    expect(body.isSleeping).toBe(false);
  });

  test('a slow drift is handed on by a knock', () => {
    for (const delay of [0.4, 0.55, 0.7, 0.85]) {
      const world = weightless();
      world.createBody({ shape: cube(), linearVelocity: [0.01, 0, 0] });
      const struck = world.createBody({ shape: cube(), position: [1 + 0.01 * delay, 0, 0] });
      run(world, 3);
      expectNear(struck.getLinearVelocity()[0], 0.005, 0.001);
    }
  });

  test('a ball rolls slowly across a floor of loose tiles', () => {
    const { world } = withFloor();
    for (let i = 0; i < 25; i++) world.createBody({ shape: cube(), position: [i % 5, 0.5, Math.floor(i / 5)] });
    const motion = { linearVelocity: [0.02, 0, 0], angularVelocity: [0, 0, -0.1] };
    const roller = world.createBody({ shape: ball(0.2), mass: 0.1, position: [2, 1.2, 2], ...motion });
    run(world, 5);
    expectNear(roller.getPosition()[0], 2.1, 0.01);
  });

  test.each([
    [1, 10],
    [3, 3],
    [6, 1],
  ])('a ball rolls slowly over a block of boxes %s wide and %s high while that settles', (side, height) => {
    for (const mass of [0.1, 10]) {
      const { world } = withFloor();
      for (let i = 0; i < side * side * height; i++) {
        const position = [i % side, 0.5 + Math.floor(i / side / side), Math.floor(i / side) % side];
        world.createBody({ shape: cube(), mass: 1, position });
      }
      const motion = { linearVelocity: [0.02, 0, 0], angularVelocity: [0, 0, -0.1] };
      world.createBody({ shape: ball(0.2), mass, position: [0, height + 0.2, 0], ...motion });
      expect(timeToSleep(world, 4)).toBe(Infinity);
    }
  });

  test.each([0.1, 1, 10])('a weighted ball of %s m rocks on from 10°', (radius) => {
    const world = onPlane();
    const rocker = { shape: ball(radius), centerOfMass: [0, -radius / 2, 0], angularDamping: 0 };
    world.createBody({ ...rocker, position: [0, radius, 0], rotation: about(Z, 10 * DEGREE) });
    expect(timeToSleep(world, 10)).toBe(Infinity);
  });
});

describe('what is at rest sleeps', () => {
  test.each([0.1, 1, 10])('a damped pendulum of %s m ends within 5 mm of plumb', (length) => {
    const world = new World();
    const bob = hangPendulum(world, length, DEGREE, { linearDamping: 0.5 });
    expect(timeToSleep(world, 30)).toBeLessThan(30);
    expectNear(bob.getPosition()[0], 0, 0.005);
  });

  test.each([0.5, 2, 8])('a drift that is damped at %s a second ends within 5 mm of its goal', (linearDamping) => {
    const world = weightless();
    const body = world.createBody({ shape: cube(), linearVelocity: [0.04, 0, 0], linearDamping });
    expect(timeToSleep(world, 10)).toBeLessThan(10);
    expectNear(body.getPosition()[0], 0.04 / linearDamping, 0.005);
  });

  test('a higher sleepThreshold lets it sleep sooner, and 0 keeps it awake', () => {
    const [never, usual, soon] = [0, 0.05, 0.5].map((sleepThreshold) => {
      const world = weightless({ sleepThreshold });
      world.createBody({ shape: cube(), linearVelocity: [1, 0, 0], linearDamping: 1 });
      return timeToSleep(world, 10);
    });
    expect(never).toBe(Infinity);
    expect(usual).toBeLessThan(10);
    expect(soon).toBeLessThan(usual - 1);
  });

  test.each([0.002, 1, 200])('a box of %s m that friction holds on a slope sleeps within a second', (size) => {
    const rotation = about(Z, 0.3);
    const world = onPlane({ rotation });
    const position = [(-size / 2) * Math.sin(0.3), (size / 2) * Math.cos(0.3), 0];
    world.createBody({ shape: cube(size), position, rotation });
    expect(timeToSleep(world, 1)).toBeLessThan(1);
  });

  test('a ball that crawls ever more slowly sleeps, and one that a slight slope speeds up does not', () => {
    const [level, downhill] = [0, -1e-5].map((angle) => {
      const world = onPlane({ rotation: about(Z, angle) });
      const motion = { linearVelocity: [0.001, 0, 0], angularVelocity: [0, 0, -0.002] };
      world.createBody({ shape: ball(), position: [0, 0.5, 0], ...motion });
      return timeToSleep(world, 10);
    });
    expect(level).toBeLessThan(4);
    expect(downhill).toBe(Infinity);
  });

  test('a ball that only spins slowly on the spot does not keep its pile awake', () => {
    const { world } = withFloor();
    world.createBody({ shape: cube(), position: [0, 0.5, 0] });
    world.createBody({ shape: ball(), position: [0, 1.5, 0], angularVelocity: [0, 0.05, 0] });
    expect(timeToSleep(world, 1.5)).toBeLessThan(1.5);
  });

  test.each([0.05, 1])('a heap of boxes of %s m sleeps within a second of its last quick move', (size) => {
    const random = new Random(2);
    const { world } = withFloor();
    const boxes = Array.from({ length: 36 }, (_, i) => {
      const position = [i % 3, 1 + Math.floor(i / 9), Math.floor(i / 3) % 3].map((part) => 1.8 * size * part);
      return world.createBody({ shape: cube(size), position, rotation: random.rotation() });
    });
    let lastQuick = 0;
    while (world.stats.awakeBodies > 0 && world.time < 15) {
      world.step();
      if (boxes.some((each) => speedOf(each) + size * length(each.getAngularVelocity()) > 0.05)) lastQuick = world.time;
    }
    expect(world.stats.awakeBodies).toBe(0);
    expect(world.time - lastQuick).toBeLessThan(1);
  });
});
