import { box, capsule, convexHull, cylinder, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { Random } from '../../../examples/scenes/random';
import { ball, cube, expectNear, G, length, run, weightless } from '../../support/worlds';
import { kineticEnergy as energy, spinMomentum } from './spin';

const sum = (vectors) => [0, 1, 2].map((axis) => vectors.reduce((total, vector) => total + vector[axis], 0));
const momentum = (body) => body.getLinearVelocity().map((part) => part * body.mass);

test('a thrown body follows its parabola', () => {
  const world = new World();
  const body = world.createBody({ shape: ball(), linearVelocity: [3, 10, 0] });
  run(world, 2);
  expectNear(body.getLinearVelocity(), [3, 10 - 2 * G, 0], 1e-3);
  // Semi-implicit Euler leads by half a substep.
  expectNear(body.getPosition(), [6, 20 - (G * 2 * (2 + 1 / 240)) / 2, 0], 1e-3);
});

test('an asymmetric body keeps its angular momentum within 2% for 10 s', () => {
  const random = new Random(1);
  for (let i = 0; i < 24; i++) {
    const world = weightless({ canSleep: false });
    const size = [random.between(0.1, 0.5), random.between(0.6, 1), random.between(1.2, 3)];
    const angularVelocity = random.direction().map((part) => part * (i % 2 ? 10 : random.between(0.2, 10)));
    const body = world.createBody({
      shape: box({ size }),
      angularDamping: 0,
      rotation: random.rotation(),
      angularVelocity,
    });
    const start = spinMomentum(body);
    run(world, 10, (step) => step % 20 === 19 && expectNear(spinMomentum(body), start, 0.02 * length(start)));
  }
});

test('any shape keeps its angular momentum and its energy within 0.5% for 10 s, at any spin', () => {
  const random = new Random(4);
  const shapes = [
    box({ size: [0.3, 0.8, 2] }),
    box({ size: [1, 1.001, 1.003] }),
    box({ size: [1, 0.001, 0.6] }),
    box({ size: [0.002, 2, 0.003] }),
    cylinder({ radius: 0.01, height: 2 }),
    convexHull({
      points: Array.from({ length: 12 }, () => random.vector(0.5)).map(([x, y, z]) => [x, y / 3, (x + z) / 9]),
    }),
  ];
  const world = weightless({ canSleep: false });
  const bodies = shapes.flatMap((shape, i) =>
    [1, 30, 500, 5000].flatMap((spin, k) =>
      [0, 1, 2, 3, 4].map((axis) =>
        world.createBody({
          shape,
          position: [10 * i, 10 * k, 10 * axis],
          angularDamping: 0,
          rotation: axis < 3 ? [0, 0, 0, 1] : random.rotation(),
          angularVelocity: (axis < 3 ? [0, 1, 2].map((each) => +(each === axis)) : random.direction()).map(
            (part) => part * spin,
          ),
        }),
      ),
    ),
  );
  const starts = bodies.map((body) => [spinMomentum(body), energy(body)]);
  run(world, 10);
  for (const [i, [startMomentum, startEnergy]] of starts.entries()) {
    expectNear(spinMomentum(bodies[i]), startMomentum, 0.005 * length(startMomentum));
    expectNear(energy(bodies[i]), startEnergy, 0.005 * startEnergy);
  }
});

test('a tumbling body turns as Euler’s equations say', () => {
  const random = new Random(5);
  for (let i = 0; i < 12; i++) {
    const world = weightless();
    const shape = box({ size: [0, 1, 2].map(() => random.between(0.05, 2)) });
    const spin = random.direction().map((part) => 20 * part);
    const body = world.createBody({ shape, angularDamping: 0, angularVelocity: spin });
    const [a, , , , b, , , , c] = body.getInertia();
    // The oracle is the midpoint rule with tiny steps, on the spin and on the world's Y axis, both as the body sees them.
    const rates = ([x, y, z, p, q, r]) => [
      ((b - c) * y * z) / a,
      ((c - a) * z * x) / b,
      ((a - b) * x * y) / c,
      q * z - r * y,
      r * x - p * z,
      p * y - q * x,
    ];
    let state = [...spin, 0, 1, 0];
    const advance = (slopes, time) => state.map((part, k) => part + slopes[k] * time);
    for (let k = 0; k < 2500; k++) state = advance(rates(advance(rates(state), 1e-4)), 2e-4);
    run(world, 0.5);
    expectNear(body.getLocalVector(body.getAngularVelocity()), state.slice(0, 3), 0.2);
    expectNear(body.getLocalVector([0, 1, 0]), state.slice(3), 0.01);
  }
});

test('a thin body that spins at thousands of radians a second gains no energy', () => {
  const random = new Random(3);
  for (const spin of [300, 3000, 100_000]) {
    const world = weightless();
    const angularVelocity = random.direction().map((part) => part * spin);
    const body = world.createBody({ shape: box({ size: [0.02, 0.1, 1] }), angularDamping: 0, angularVelocity });
    const start = energy(body);
    run(world, 2, () => expect(energy(body)).toBeLessThan(1.01 * start));
    expect(body.enabled).toBe(true);
  }
});

test('a body flips about its middle axis, and not about the other two', () => {
  const flips = [0, 1, 2].map((axis) => {
    const world = weightless();
    const angularVelocity = [0, 1, 2].map((each) => (each === axis ? 10 : 0.01));
    const body = world.createBody({ shape: box({ size: [0.2, 1, 2] }), angularDamping: 0, angularVelocity });
    let least = 1;
    run(world, 10, () => {
      least = Math.min(least, body.getWorldVector([0, 1, 2].map((each) => +(each === axis)))[axis]);
    });
    return least < -0.9;
  });
  expect(flips).toEqual([false, true, false]);
});

test('collisions conserve momentum and add no energy', () => {
  const random = new Random(2);
  const shapes = [
    ball(0.4),
    cube(0.7),
    box({ size: [1.2, 0.2, 0.5] }),
    capsule({ radius: 0.2, height: 1.2 }),
    cylinder({ radius: 0.4, height: 0.6 }),
    convexHull({ points: Array.from({ length: 12 }, () => random.vector(0.5)) }),
  ];
  let collisions = 0;
  for (let i = 0; i < 400; i++) {
    const world = weightless({ canSleep: false });
    world.on('collisionEnter', () => collisions++);
    const material = { bounciness: random.pick([0, 0.3, 0.8]), friction: random.pick([0, 0.6]) };
    const bodies = [-1, 1].map((side) =>
      world.createBody({
        shape: random.pick(shapes),
        material,
        mass: random.between(1, 8),
        position: [side * random.between(1, 1.2), random.between(-0.2, 0.2), random.between(-0.2, 0.2)],
        rotation: random.rotation(),
        linearVelocity: [-side * random.between(1, 5), 0, 0],
        angularVelocity: random.vector(3),
        angularDamping: 0,
      }),
    );
    const [before, energyBefore] = [sum(bodies.map(momentum)), energy(bodies[0]) + energy(bodies[1])];
    run(world, 1.2, () =>
      expect(energy(bodies[0]) + energy(bodies[1]), `trial ${i}`).toBeLessThan(1.0001 * energyBefore),
    );
    expectNear(sum(bodies.map(momentum)), before, 1e-3);
    world.dispose();
  }
  expect(collisions).toBeGreaterThan(350);
});

test('equal balls swap their velocities in an elastic collision', () => {
  const world = weightless();
  const material = { bounciness: 1 };
  const moving = world.createBody({ shape: ball(), material, position: [-2, 0, 0], linearVelocity: [4, 0, 0] });
  const still = world.createBody({ shape: ball(), material });
  run(world, 1);
  expectNear(moving.getLinearVelocity(), [0, 0, 0], 1e-3);
  expectNear(still.getLinearVelocity(), [4, 0, 0], 1e-3);
});
