/** Walls do no work in their own frame, however they move and however fast what hits them spins. */

import { box, sphere, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function spinOf(body) {
  const spin = body.getLocalVector(body.getAngularVelocity());
  const inertia = body.getInertia();
  const momentum = [0, 3, 6].map((row) => dot(inertia.slice(row, row + 3), spin));
  return { energy: dot(momentum, spin) / 2, momentum: body.getWorldVector(momentum) };
}

const kineticOf = (body) =>
  (body.mass * dot(body.getLinearVelocity(), body.getLinearVelocity())) / 2 + spinOf(body).energy;

/** The most by which `measure` rises above its lowest value so far, over some steps. */
function findRise(world, steps, measure) {
  let [lowest, rise] = [measure(), 0];
  for (let i = 0; i < steps; i++) {
    world.step();
    rise = Math.max(rise, measure() - lowest);
    lowest = Math.min(lowest, measure());
  }
  world.dispose();
  return rise;
}

/** The largest result of many random throws. */
const worstOf = (count, play) => Math.max(...Array.from({ length: count }, (_, seed) => play(new Random(seed))));

/** Throws in which the grain is last pushed at the very end of a step, and yet ends it off the floor. */
const LATE_LANDINGS = [377, 2203, 2347, 2810];

test.each(LATE_LANDINGS)('a grain that tumbles off the floor gets nothing from its friction (throw %d)', (seed) => {
  const random = new Random(seed);
  const world = new World({ gravity: [0, 0, 0] });
  const material = { friction: 0.8 };
  world.createBody({ type: 'static', shape: box({ size: [4, 1, 4] }), position: [0, -0.5, 0], material });
  const grain = world.createBody({
    shape: box({ size: [0.002, 0.003, 0.004] }),
    material,
    angularDamping: 0,
    position: [0, random.between(0.01, 0.02), 0],
    rotation: random.rotation(),
    linearVelocity: [random.between(1, 6), -random.between(0.8, 2.5), 0],
  });
  const start = kineticOf(grain);
  world.step();
  expect(findRise(world, 1, () => kineticOf(grain) / start)).toBeLessThan(1e-5);
});

test('a spinning plate that scrapes the wall of a centrifuge is not lifted for nothing', () => {
  const rate = 9;
  const gain = worstOf(100, (random) => {
    const world = new World({ gravity: [0, 0, 0] });
    const material = { friction: 0 };
    const colliders = [{ shape: box({ size: [1, 20, 20] }), position: [4.5, 0, 0] }];
    world.createBody({ type: 'kinematic', colliders, angularVelocity: [0, 0, rate], material });
    const plate = world.createBody({
      shape: box({ size: [0.3, 0.03, 0.3] }),
      material,
      angularDamping: 0,
      position: [3.75, 0, 0],
      rotation: random.rotation(),
      linearVelocity: [0, 3.75 * rate, 0],
      angularVelocity: random.direction().map((part) => 300 * part),
    });
    const start = kineticOf(plate);
    // Jacobi's integral.
    return findRise(world, 8, () => {
      const [[x, y], [u, v]] = [plate.getPosition(), plate.getLinearVelocity()];
      return (kineticOf(plate) - rate * (plate.mass * (x * v - y * u) + spinOf(plate).momentum[2])) / start;
    });
  });
  // Not 0: a hit keeps the energy of a spin, but not quite its direction, which counts in a turning frame.
  expect(gain).toBeLessThan(0.05);
});

test.each([-100, 0, 100])('a ball that slides into a bumper comes back no higher, on a cart at %d m/s', (speed) => {
  const gain = worstOf(20, (random) => {
    const world = new World({ gravity: [7, -7, 0] });
    const material = { friction: 0, bounciness: 1 };
    const colliders = [
      { shape: box({ size: [4, 1, 4] }), position: [0, -0.5, 0] },
      { shape: box({ size: [1, 1, 4] }), position: [1, 0.5, 0] },
    ];
    world.createBody({ type: 'kinematic', colliders, linearVelocity: [speed, 0, 0], material });
    const ball = world.createBody({
      shape: sphere({ radius: 0.005 }),
      material,
      mass: 1,
      position: [random.between(0, 0.1), 0.005, 0],
      linearVelocity: [speed + 4, 0, 0],
    });
    return findRise(world, 12, () => {
      // A velocity lags half a substep behind its position.
      const along = ball.getLinearVelocity()[0] - speed + 7 / 480;
      return ((along * along) / 2 - 7 * (ball.getPosition()[0] - speed * world.time)) / 8;
    });
  });
  expect(gain).toBeLessThan(1e-4);
});
