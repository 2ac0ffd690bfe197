/** Fast bodies in the default mode: they hit whatever they meet, at the moment when they meet it, and nothing else. */

import { box, capsule, heightfield, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import {
  ball,
  cube,
  expectNear,
  heightOf,
  length,
  run,
  STEP,
  speedOf,
  tally,
  validate,
  weightless,
  withFloor,
} from '../support/worlds';

const ELASTIC = { bounciness: 1, friction: 0 };
const ICE = { friction: 0 };
/** Shares of a step's travel, so that a hit comes at every moment of a step. */
const PHASES = [0.02, 0.17, 0.38, 0.61, 0.8, 0.99];
const TYPES = ['static', 'kinematic', 'dynamic'];
/** A ball's radius and its speed. */
const SHOTS = [
  [0.002, 3],
  [0.002, 800],
  [0.05, 5],
  [0.05, 100],
  [0.5, 12],
  [0.5, 60],
  [2, 1000],
];

/** Where a ball starts, to reach the plane x = 0 at this phase of the third step. */
const startOf = (radius, speed, phase) => -radius - (2 + phase) * speed * STEP;

describe.each(TYPES)('a %s door', (type) => {
  const addDoor = (world, radius, options = {}) =>
    world.createBody({
      type,
      shape: box({ size: [radius, 8 * radius, 8 * radius] }),
      position: [radius / 2, 0, 0],
      mass: 3,
      ...options,
    });

  test('takes the momentum of a ball in the step of the hit, and reports it', () => {
    for (const [radius, speed] of SHOTS) {
      for (const phase of PHASES) {
        const world = weightless();
        const material = { bounciness: 0.5 };
        const door = addDoor(world, radius, { material });
        const position = [startOf(radius, speed, phase), 0, 0];
        const shot = world.createBody({ shape: ball(radius), material, position, linearVelocity: [speed, 0, 0] });
        const hits = [];
        shot.on('collisionEnter', (hit) =>
          hits.push([hit.impactSpeed, hit.impulseMagnitude, [...hit.getContact(0).point]]),
        );
        // A hit in the last few millimetres of a step is left to the next.
        const steps = (1 - phase) * speed * STEP < 0.02 ? 4 : 3;
        run(world, steps * STEP);
        validate(world);
        const impulse = 1.5 * speed * (type === 'dynamic' ? 0.75 : 1);
        expectNear(shot.getLinearVelocity(), [speed - impulse, 0, 0], 0.002 * speed);
        expectNear(door.getLinearVelocity(), [type === 'dynamic' ? impulse / 3 : 0, 0, 0], 0.002 * speed);
        expectNear(shot.getPosition()[0], -radius + (speed - impulse) * (steps - 2 - phase) * STEP, 0.02);
        expect(hits).toHaveLength(1);
        expectNear(hits[0].slice(0, 2), [speed, impulse], 0.005 * speed);
        expectNear(hits[0][2], [0, 0, 0], 0.02);
      }
    }
  });

  test('is not felt by a ball that passes 3 mm from its edge', () => {
    for (const [radius, speed] of SHOTS) {
      for (const before of [0.003, 0.01, 0.02, 0.04, 0.07, 0.11, 0.19, 0.5]) {
        const world = weightless();
        addDoor(world, radius);
        const events = tally(world, 'collisionEnter');
        const position = [-before - 2 * speed * STEP, 5 * radius + 0.003, 0];
        const shot = world.createBody({ shape: ball(radius), position, linearVelocity: [speed, 0, 0] });
        run(world, 14 * STEP);
        expect(shot.getLinearVelocity(), `${radius} ${speed} ${before}`).toEqual([speed, 0, 0]);
        expect(events.collisionEnter).toBe(0);
      }
    }
  });
});

test('a paddle always hits a ball that lies asleep', () => {
  for (const [radius, speed] of [...SHOTS, [0.02, 9]]) {
    for (const phase of PHASES) {
      const world = weightless();
      const target = world.createBody({ shape: ball(radius), material: ELASTIC });
      target.sleep();
      const position = [startOf(1.5 * radius, speed, phase), 0, 0];
      const shape = box({ size: [radius, 5 * radius, 5 * radius] });
      world.createBody({ type: 'kinematic', shape, position, material: ELASTIC, linearVelocity: [speed, 0, 0] });
      run(world, 5 * STEP);
      expectNear(target.getLinearVelocity(), [2 * speed, 0, 0], 0.01 * speed);
    }
  }
});

test.each([5, 40, 150, 600])(
  'a bat that turns at %d rad/s sends a ball off at twice the speed of the point that hits',
  (spin) => {
    for (const angle of [0.5, 1.1, 1.7, 2.3, 3.6, 5.2]) {
      const world = weightless();
      const colliders = [{ shape: box({ size: [1, 0.06, 0.06] }), position: [0.5, 0, 0], material: ELASTIC }];
      world.createBody({ type: 'kinematic', colliders, angularVelocity: [0, spin, 0] });
      const position = [0.8 * Math.cos(angle), 0, -0.8 * Math.sin(angle)];
      const target = world.createBody({ shape: ball(0.04), material: ELASTIC, position });
      run(world, angle / spin + 3 * STEP);
      expectNear(speedOf(target), 1.6 * spin, 0.03 * spin);
    }
  },
);

test.each([
  ['bounces off', ELASTIC, -1],
  ['slides along', ICE, 0],
])('a ball that %s a wall keeps the rest of its step', (_, material, sign) => {
  for (const [radius, speed] of [...SHOTS, [0.1, 30]]) {
    for (const phase of PHASES) {
      const world = weightless();
      world.createBody({ type: 'static', shape: box({ size: [1, 400, 400] }), position: [0.5, 0, 0], material });
      const position = [startOf(radius, speed, phase), 0, 0];
      const shot = world.createBody({ shape: ball(radius), material, position, linearVelocity: [speed, speed, 0] });
      run(world, 5 * STEP);
      expectNear(shot.getPosition(), [-radius + sign * (3 - phase) * speed * STEP, 5 * speed * STEP, 0], 0.01);
    }
  }
});

test.each(['static', 'kinematic'])('a ball bounces between two %s walls many times in a step', (type) => {
  for (const speed of [70, 333, 1000]) {
    const world = weightless();
    for (const x of [-0.6, 0.6])
      world.createBody({ type, shape: box({ size: [0.1, 50, 50] }), position: [x, 0, 0], material: ELASTIC });
    const shot = world.createBody({ shape: ball(0.05), material: ELASTIC, linearVelocity: [speed, 9, 0] });
    world.step();
    // Unfolded, its path is straight. Each bounce may come up to a millimetre early.
    const unfolded = (speed * STEP + 0.5) % 2;
    expectNear(
      shot.getPosition(),
      [unfolded < 1 ? unfolded - 0.5 : 1.5 - unfolded, 9 * STEP, 0],
      0.002 * (1 + speed * STEP),
    );
    expectNear(speedOf(shot), Math.hypot(speed, 9), 1e-4 * speed);
  }
});

test('64 bouncing bodies stay in a closed kinematic room', () => {
  const random = new Random(5);
  for (const [size, speed] of [
    [0.005, 10],
    [0.2, 100],
    [2, 1000],
  ]) {
    const world = new World();
    const material = { bounciness: 0.9 };
    const half = 15 * size;
    const colliders = [0, 1, 2].flatMap((axis) =>
      [-1, 1].map((sign) => ({
        shape: box({ size: [0, 1, 2].map((i) => (i === axis ? size / 4 : 2 * half + size)) }),
        position: [0, 1, 2].map((i) => (i === axis ? sign * half : 0)),
      })),
    );
    world.createBody({ type: 'kinematic', colliders, material });
    const shapes = [ball(size / 2), cube(size), capsule({ radius: size / 4, height: size })];
    const bodies = Array.from({ length: 64 }, (_, i) =>
      world.createBody({
        shape: shapes[i % 3],
        material,
        position: [i, i >> 2, i >> 4].map((place) => 4 * size * ((place & 3) - 1.5)),
        linearVelocity: random.vector(speed / Math.sqrt(3)),
      }),
    );
    run(world, 0.25, () => {
      expect(Math.max(...bodies.flatMap((body) => body.getPosition().map(Math.abs)))).toBeLessThan(half);
    });
  }
});

test('a heavy crate lands on a light one without sinking into it', () => {
  for (const [side, mass, speed] of [
    [1, 100, 5],
    [0.5, 100, 5],
    [0.2, 100, 5],
    [0.05, 10, 3],
    [1, 1, 10],
    [1, 7, 5],
    [1, 9, 5],
    [0.5, 7, 12],
    [0.5, 1000, 40],
    [1, 100, 300],
  ]) {
    for (const phase of PHASES) {
      const { world } = withFloor();
      const light = world.createBody({ shape: cube(side), position: [0, side / 2, 0] });
      const position = [0, 1.5 * side + (2 + phase) * speed * STEP, 0];
      const heavy = world.createBody({ shape: cube(side), mass, position, linearVelocity: [0, -speed, 0] });
      const label = `${side} ${mass} ${speed} ${phase}`;
      run(world, 0.3, () => expect(heightOf(heavy), label).toBeGreaterThan(1.5 * side - 0.02));
      expectNear(light.getPosition(), [0, side / 2, 0], 0.02);
      expectNear(heavy.getPosition(), [0, 1.5 * side, 0], 0.02);
    }
  }
});

test('a shot leaves a welded pair whole, and turning as one body would', () => {
  for (const speed of [10, 100, 600]) {
    for (const phase of PHASES) {
      const world = weightless();
      const [upper, lower] = [0.25, -0.25].map((y) =>
        world.createBody({ shape: cube(0.5), mass: 5, position: [0.25, y, 0], material: ICE, angularDamping: 0 }),
      );
      world.createJoint({ type: 'fixed', body: upper, connectedBody: lower });
      const position = [startOf(0.03, speed, phase), 0.3, 0];
      const shot = world.createBody({
        shape: ball(0.03),
        mass: 0.2,
        position,
        material: ICE,
        linearVelocity: [speed, 0, 0],
      });
      run(world, 6 * STEP, () => expectNear(lower.getLocalPoint(upper.getPosition()), [0, 0.5, 0], 0.01));
      const momentum = [upper, lower, shot].reduce((sum, body) => sum + body.mass * body.getLinearVelocity()[0], 0);
      expectNear(momentum, 0.2 * speed, 0.001 * speed);
      const inertia = (10 * (0.25 + 1)) / 12;
      const spin = (0.3 * speed) / (1 / 0.2 + 1 / 10 + 0.09 / inertia) / inertia;
      // The halves go straight on for the rest of the step, and the weld takes out what that leaves askew.
      expectNear(lower.getAngularVelocity(), [0, 0, -spin], (0.02 + (spin * STEP) ** 2 / 2) * spin);
    }
  }
});

test('a shot loads the joint of what it hits, and can break it', () => {
  const breaks = (breakForce) => {
    const world = weightless();
    const plate = world.createBody({ shape: box({ size: [0.05, 1, 1] }) });
    const joint = world.createJoint({ type: 'fixed', body: plate, breakForce });
    world.createBody({ shape: ball(0.02), mass: 0.1, position: [-2.5, 0, 0], linearVelocity: [100, 0, 0] });
    run(world, 0.1);
    return !joint.enabled;
  };
  // 10 N·s in a step is 600 N.
  expect([breaks(550), breaks(650)]).toEqual([true, false]);
});

test('thin rods that spin into each other and into walls gain no energy', () => {
  const random = new Random(3);
  for (const thickness of [0.003, 0.02]) {
    const world = weightless();
    const material = { bounciness: 1, friction: 0.4 };
    for (const x of [-1.5, 1.5])
      world.createBody({ type: 'kinematic', shape: box({ size: [1, 500, 500] }), position: [x, 0, 0], material });
    const shapes = [box({ size: [1, thickness, thickness] }), capsule({ radius: thickness / 2, height: 1 })];
    const rods = Array.from({ length: 6 }, (_, i) =>
      world.createBody({
        shape: shapes[i % 2],
        material,
        angularDamping: 0,
        position: [0, 1.1 * i, 0],
        rotation: random.rotation(),
        linearVelocity: [random.between(-30, 30), 5 - 2 * i, 0],
        angularVelocity: random.vector(80),
      }),
    );
    const energyOf = (rod) => {
      const spin = rod.getLocalVector(rod.getAngularVelocity());
      return speedOf(rod) ** 2 + spin.reduce((sum, part, i) => sum + part * part * rod.getInertia()[4 * i], 0);
    };
    const total = () => rods.reduce((sum, rod) => sum + energyOf(rod), 0);
    let least = total();
    run(world, 0.7, () => {
      expect(total()).toBeLessThan(1.01 * least);
      least = Math.min(least, total());
      for (const rod of rods) expect(Math.abs(rod.getPosition()[0])).toBeLessThan(1);
    });
  }
});

test('a one-way platform lets a fast ball up through it, and stops it on the way down', () => {
  for (const speed of [8, 200]) {
    const world = weightless();
    const platform = world.createBody({
      type: 'kinematic',
      shape: box({ size: [4, 0.05, 4] }),
      modifiableContacts: true,
    });
    world.modifyContacts(
      (contact) => (contact.enabled = contact.normal[1] < -0.5 && contact.relativeVelocity[1] < 0.1),
    );
    const events = tally(platform, 'collisionEnter');
    const shot = world.createBody({ shape: ball(0.1), position: [0, -1.03, 0], linearVelocity: [0, speed, 0] });
    run(world, 0.3);
    expectNear(heightOf(shot), 0.3 * speed - 1.03, 0.001);
    expect(events.collisionEnter).toBe(0);
    shot.setLinearVelocity([0, -speed, 0]);
    run(world, 0.4);
    expectNear(heightOf(shot), 0.125, 0.005);
  }
});

test('a ball that just fits between two walls ends its step between them', () => {
  const world = weightless();
  for (const x of [-0.103, 0.103])
    world.createBody({
      type: 'kinematic',
      shape: box({ size: [0.1, 50, 50] }),
      position: [x, 0, 0],
      material: ELASTIC,
    });
  const shot = world.createBody({ shape: ball(0.05), material: ELASTIC, linearVelocity: [1000, 0, 0] });
  run(world, 0.2, () => expect(Math.abs(shot.getPosition()[0])).toBeLessThan(0.02));
  expect(length(shot.getLinearVelocity())).toBeLessThanOrEqual(1000.1);
});

test("a 'speculative' ball meets a fine heightfield just as any other does", () => {
  const shape = heightfield({ heights: new Float32Array(257 * 257), columns: 257, rows: 257, cellSize: 0.25 });
  const [swept, speculative] = ['continuous', 'speculative'].map((collisionDetection) => {
    const world = new World();
    world.createBody({ type: 'static', shape });
    const shot = world.createBody({
      shape: ball(0.1),
      position: [1, 20, 1],
      linearVelocity: [30, -3000, 0],
      collisionDetection,
    });
    world.step();
    return shot.getPosition();
  });
  expect(speculative).toEqual(swept);
  expectNear(swept[1], 0.1, 0.005);
});

test.each([30, 200])('a volley that lands together on a light tray at %d m/s rebounds as from the floor', (speed) => {
  const { world } = withFloor();
  world.createBody({ shape: box({ size: [4, 0.1, 4] }), mass: 0.5, position: [0, 0.05, 0] });
  const material = { bounciness: 0.8, bounceCombine: 'maximum' };
  const shots = Array.from({ length: 144 }, (_, i) => {
    const position = [0.3 * (i % 12) - 1.65, 0.15 + 1.4 * speed * STEP, 0.3 * Math.floor(i / 12) - 1.65];
    return world.createBody({ shape: ball(0.05), material, position, linearVelocity: [0, -speed, 0] });
  });
  run(world, 3 * STEP);
  for (const shot of shots) expectNear(shot.getLinearVelocity(), [0, 0.8 * speed, 0], 0.02 * speed);
});
