import { box, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { addFloor, ball, expectNear, run, speedOf, validate, weightless } from '../support/worlds';

const addBall = (world, radius, position, bounciness, options = {}) =>
  world.createBody({ shape: ball(radius), mass: 1, position, material: { bounciness }, linearDamping: 0, ...options });

/** `count` balls that touch, from the origin along X, and `strikers` more that come at them from `distance` away. */
function row({ count = 4, strikers = 1, radius = 0.5, speed = 3, distance = 1, bounciness = 1, threshold = 0.1 }) {
  const world = weightless({ bounceThreshold: threshold });
  const balls = Array.from({ length: strikers + count }, (_, i) => {
    const x = 2 * radius * (i - strikers);
    return addBall(world, radius, [i < strikers ? x - distance : x, 0, 0], bounciness, {
      linearVelocity: [i < strikers ? speed : 0, 0, 0],
    });
  });
  return { world, balls };
}

const speedsOf = (balls) => balls.map((each) => each.getLinearVelocity()[0]);
const energyOf = (balls) => balls.reduce((sum, each) => sum + (each.mass * speedOf(each) ** 2) / 2, 0);
const momentumOf = (balls) =>
  [0, 1, 2].map((axis) => balls.reduce((sum, each) => sum + each.mass * each.getLinearVelocity()[axis], 0));

describe('a blow through touching balls', () => {
  it.each([
    [1, 4, 0.5, 3],
    [2, 3, 0.5, 3],
    [3, 2, 0.1, 1],
    [1, 30, 0.03, 0.5],
  ])('from %i balls into %i sends as many off the far end', (strikers, count, radius, speed) => {
    for (const distance of [0.3, 0.311, 0.322, 0.337]) {
      const { world, balls } = row({ strikers, count, radius, speed, distance });
      run(world, 1);
      const expected = balls.map((_, i) => (i < count ? 0 : speed));
      expectNear(speedsOf(balls), expected, 0.01 * speed);
      validate(world);
    }
  });

  it('leaves the balls where they met, and the last where it would be had it set off just then', () => {
    const { world, balls } = row({ speed: 1, distance: 0.51 });
    run(world, 1);
    const places = balls.map((each) => each.getPosition()[0]);
    expectNear(places, [-1, 0, 1, 2, 3.49], 1e-4);
  });

  it('hands on (1 + e) / 2 of the speed at each ball', () => {
    const { world, balls } = row({ bounciness: 0.9, threshold: 0.5 });
    run(world, 1);
    expectNear(speedsOf(balls)[4], 3 * 0.95 ** 4, 1e-4);
    expectNear(momentumOf(balls), [3, 0, 0], 1e-5);
  });

  it('is reported with its impulse and speed', () => {
    const { world, balls } = row({ speed: 1, distance: 0.51 });
    const heard = [];
    balls[0].on('collisionEnter', ({ impulseMagnitude, impactSpeed }) => heard.push([impulseMagnitude, impactSpeed]));
    run(world, 1);
    expect(heard).toHaveLength(1);
    expectNear(heard[0], [1, 1], 1e-4);
  });

  it('does not pass through a thin wall', () => {
    const { world, balls } = row({ radius: 0.03, speed: 1, distance: 0.1 + 1 / 60 });
    world.createBody({ type: 'static', shape: box({ size: [0.004, 1, 1] }), position: [-0.033, 0, 0] });
    run(world, 1);
    expect(Math.max(...balls.slice(1).map(speedOf))).toBeLessThan(1e-3);
  });

  it('keeps a cradle on strings clicking', () => {
    const world = new World({ bounceThreshold: 0.1 });
    const balls = [0, 1, 2, 3, 4].map((i) => {
      const x = 0.2 * i;
      const body = addBall(world, 0.1, i === 0 ? [-0.6, -0.8, 0] : [x, -1, 0], 1);
      world.createJoint({ type: 'ball', body, anchor: i === 0 ? [0.6, 0.8, 0] : [0, 1, 0] });
      return body;
    });
    const swings = balls.map(() => 0);
    run(world, 4);
    run(world, 2, () => {
      for (const [i, each] of balls.entries())
        swings[i] = Math.max(swings[i], Math.abs(each.getPosition()[0] - 0.2 * i));
    });
    expect(Math.min(swings[0], swings[4])).toBeGreaterThan(0.5);
    expect(Math.max(...swings.slice(1, 4))).toBeLessThan(0.05);
  });

  it('scatters a rack at pool', () => {
    const world = new World({ bounceThreshold: 0.1, canSleep: false });
    addFloor(world, { material: { friction: 0, frictionCombine: 'minimum', bounceCombine: 'minimum' } });
    const radius = 0.0286;
    const cue = addBall(world, radius, [-0.5, radius, 0.002], 0.95, { linearVelocity: [1.1, 0, 0] });
    const rack = [0, 1, 2, 3, 4].flatMap((rank) =>
      Array.from({ length: rank + 1 }, (_, i) =>
        addBall(world, radius, [Math.sqrt(3) * radius * rank, radius, radius * (2 * i - rank)], 0.95),
      ),
    );
    run(world, 1);
    expectNear(momentumOf([cue, ...rack]), [1.1, 0, 0], 1e-3);
    expect(speedOf(cue)).toBeLessThan(0.4);
    expect(energyOf(rack)).toBeGreaterThan(0.5 * 0.605);
  });

  it('never makes energy or momentum, in any clump of any masses', () => {
    const random = new Random(1);
    for (let trial = 0; trial < 30; trial++) {
      const world = weightless({ bounceThreshold: random.pick([0, 0.1, 2]) });
      const bounciness = random.pick([0.3, 0.8, 1]);
      const balls = Array.from({ length: 27 }, (_, i) =>
        addBall(
          world,
          0.5,
          [i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)].map((x) => 1.001 * x),
          bounciness,
          {
            mass: random.between(0.3, 3),
            linearVelocity: random.direction().map((x) => x * random.pick([0, 0, 0.5])),
          },
        ),
      );
      const [energy, momentum] = [energyOf(balls), momentumOf(balls)];
      run(world, 0.5);
      expect(energyOf(balls)).toBeLessThan(1.001 * energy);
      expectNear(momentumOf(balls), momentum, 1e-4);
    }
  });
});
