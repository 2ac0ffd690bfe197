import { box, cylinder, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { kineticEnergyOf } from '../support/energy';
import {
  addFloor,
  ball,
  cube,
  expectNear,
  G,
  heightOf,
  run,
  speedOf,
  validate,
  weightless,
  withFloor,
} from '../support/worlds';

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

describe('an impact through touching balls', () => {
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

const SLICK = { friction: 0, frictionCombine: 'minimum', bounceCombine: 'minimum' };
const RUBBER = { bounciness: 0.8, bounceCombine: 'maximum' };

/** Strikes a row of elastic bodies 1 m wide at 3 m/s, with the default threshold. Returns their speeds afterwards. */
function strikeRow({
  shape = cube(),
  count = 5,
  strikers = 1,
  gap = 0,
  distance = 0.11,
  hasFloor = false,
  offCenter = 0,
  mass = 1,
  friction = 0.6,
}) {
  const world = hasFloor ? withFloor({}, { material: SLICK }).world : weightless();
  const bodies = Array.from({ length: strikers + count }, (_, i) =>
    world.createBody({
      shape,
      mass,
      material: { bounciness: 1, friction },
      position: [(1 + gap) * i - (i < strikers ? distance : 0), 0.5, 0],
      centerOfMass: [0, offCenter * (i % 2 ? 1 : -1), offCenter * ((i % 3) - 1)],
      linearVelocity: [i < strikers ? 3 : 0, 0, 0],
    }),
  );
  run(world, 0.2 + (count * Math.max(gap, 0)) / 3);
  const speeds = bodies.map(speedOf);
  world.dispose();
  return speeds;
}

describe('an impact through a row', () => {
  const cases = [
    ...[1, 2, 20, 200].map((count) => ({ count })),
    ...[-0.002, 0.0005, 0.005, 0.019, 0.021, 0.1].map((gap) => ({ gap })),
    ...[0.001, 1000].map((mass) => ({ mass })),
    ...[0.122, 0.137, 0.149].map((distance) => ({ distance })),
    { strikers: 2 },
    { offCenter: 0.001 },
    { friction: 0 },
    { hasFloor: true },
  ];

  it.each([
    ['cubes', cube()],
    ['balls', ball()],
    ['cylinders', cylinder({ radius: 0.5, height: 1 })],
  ])('of %s sends off as many as came, for any count, gap, mass or moment', (_, shape) => {
    for (const options of cases) {
      const { count = 5 } = options as { count?: number };
      const errors = strikeRow({ shape, ...options }).map((speed, i) => Math.abs(speed - (i < count ? 0 : 3)));
      expect(Math.max(...errors), JSON.stringify(options)).toBeLessThan(0.03);
    }
  });

  it('is reported by every pair, with the impulse and the speed that went through it', () => {
    const { world } = row({ speed: 3, distance: 0.11, threshold: 2 });
    const heard = [];
    world.on(
      'collisionEnter',
      (event) => event.impulseMagnitude > 0 && heard.push([event.impulseMagnitude, event.impactSpeed]),
    );
    world.on(
      'collisionStay',
      (event) => event.impulseMagnitude > 0.01 && heard.push([event.impulseMagnitude, event.impactSpeed]),
    );
    run(world, 0.2);
    expect(heard).toHaveLength(4);
    for (const each of heard) expectNear(each, [3, 3], 1e-4);
  });

  it('hangs from hinges as a cradle of cubes, and hands the whole swing on', () => {
    const world = new World({ bounceThreshold: 0.5 });
    const bodies = [0, 1, 2, 3, 4].map((i) => {
      const angle = i === 0 ? 0.6 : 0;
      const body = world.createBody({
        shape: cube(0.2),
        material: { bounciness: 1 },
        angularDamping: 0,
        position: [0.2 * i - Math.sin(angle), -Math.cos(angle), 0],
        rotation: [0, 0, -Math.sin(angle / 2), Math.cos(angle / 2)],
      });
      world.createJoint({ type: 'hinge', body, anchor: [0, 1, 0], axis: [0, 0, 1] });
      return body;
    });
    run(world, 0.55);
    const swings = bodies.map(() => 0);
    run(world, 0.8, () => {
      for (const [i, each] of bodies.entries())
        swings[i] = Math.max(swings[i], Math.abs(each.getPosition()[0] - 0.2 * i));
    });
    expectNear(swings, [0, 0, 0, 0, Math.sin(0.6)], 0.01);
  });
});

it('a break at pool is symmetric, and scatters the rack at any speed, with friction or without', () => {
  for (const friction of [0, 0.6]) {
    for (const speed of [2.5, 5, 12]) {
      const { world } = withFloor({}, { material: SLICK });
      const add = (x, z, vx = 0) =>
        addBall(world, 0.25, [x, 0.25, z], 0, { material: { bounciness: 0.95, friction }, linearVelocity: [vx, 0, 0] });
      add(-0.515, 0, speed);
      const ranks = [0, 1, 2, 3, 4].map((rank) =>
        Array.from({ length: rank + 1 }, (_, i) => add(0.25 * Math.sqrt(3) * rank, 0.25 * (2 * i - rank))),
      );
      run(world, 0.2);
      for (const rank of ranks) {
        for (const [i, each] of rank.entries()) {
          const [x, y, z] = rank.at(-1 - i).getLinearVelocity();
          expectNear(each.getLinearVelocity(), [x, y, -z], 0.002 * speed);
        }
      }
      // Five collisions lead to the back rank, each losing (1 − e²) / 2 = 5%, and the cue ball keeps a little.
      expect(energyOf(ranks.flat())).toBeGreaterThan(0.7 * (speed ** 2 / 2));
    }
  }
});

describe('what is held in place', () => {
  /** The share of its drop to which a ball rebounds from a column of crates of 1 kg. */
  function reboundFromColumn({ count, mass, bounciness = 0, drop = 1, size = 1 }) {
    const { world } = withFloor({}, { material: { bounciness } });
    const crates = Array.from({ length: count }, (_, i) =>
      world.createBody({ shape: cube(size), mass: 1, position: [0, size * (i + 0.5), 0], material: { bounciness } }),
    );
    run(world, 0.5);
    const start = heightOf(crates.at(-1)) + 0.75 * size;
    const body = world.createBody({ shape: ball(size / 4), mass, position: [0, start + drop, 0], material: RUBBER });
    const fall = Math.sqrt((2 * drop) / G);
    run(world, fall + 0.05);
    let apex = 0;
    run(world, fall, () => {
      apex = Math.max(apex, heightOf(body) - start);
    });
    world.dispose();
    return apex / drop;
  }

  it('by the ground returns a ball as the ground would, for any mass and stack', () => {
    for (const count of [1, 3, 10]) {
      for (const mass of [0.001, 0.03, 1, 30, 1000]) {
        for (const bounciness of [0, 0.8])
          expectNear(reboundFromColumn({ count, mass, bounciness, drop: 2 }), 0.64, 0.01);
      }
    }
  });

  it('does so whenever in the step the ball lands, and however deep it is first seen', () => {
    for (let drop = 1; drop < 1.1; drop += 0.013)
      expectNear(reboundFromColumn({ count: 1, mass: 1, drop, size: 0.3 }), 0.64, 0.001);
  });

  it.each([
    ['a weld', { type: 'fixed' }],
    ['a slider across the shot', { type: 'slider', axis: [0, 1, 0] }],
    ['the limit of a hinge', { type: 'hinge', axis: [0, 1, 0], anchor: [0, 0, -1], limits: { min: -1, max: 0 } }],
    ['a strong motor', { type: 'slider', axis: [1, 0, 0], motor: { speed: 0, maxForce: 1e6 } }],
  ])('by %s returns a ball five times its mass, and the joint feels it', (_, options) => {
    const world = weightless();
    const body = world.createBody({ shape: box({ size: [0.2, 2, 2] }), mass: 1 });
    const joint = world.createJoint({ body, ...options });
    const shot = world.createBody({
      shape: ball(0.25),
      mass: 5,
      position: [-0.7, 0, 0.3],
      linearVelocity: [4, 0, 0],
      material: RUBBER,
    });
    let impulse = 0;
    run(world, 0.3, () => {
      impulse += joint.getForce()[0] * world.fixedStep;
    });
    expectNear(shot.getLinearVelocity(), [-3.2, 0, 0], 0.02);
    expectNear(Math.abs(impulse), 5 * 7.2, 0.2);
  });
});

it('a light ball that falls on top of a heavy one rises nine times as high', () => {
  const { world } = withFloor({}, { material: { bounciness: 1 } });
  addBall(world, 0.25, [0, 1.25, 0], 1, { mass: 1000 });
  const light = addBall(world, 0.05, [0, 1.55, 0], 1, { mass: 0.1 });
  let apex = 0;
  run(world, 2, () => {
    apex = Math.max(apex, heightOf(light) - 0.55);
  });
  expectNear(apex, 9, 0.05);
});

it('a kinematic paddle sends a ball off at 1 + e times its own speed, and a press does not fire it out', () => {
  const open = weightless();
  open.createBody({ type: 'kinematic', shape: cube(), position: [-0.8, 0, 0], linearVelocity: [3, 0, 0] });
  const struck = open.createBody({ shape: ball(0.25), material: RUBBER });
  run(open, 0.2);
  expectNear(struck.getLinearVelocity(), [5.4, 0, 0], 1e-3);

  const { world } = withFloor({}, { material: SLICK });
  const press = { type: 'kinematic', shape: box({ size: [4, 1, 4] }), material: SLICK };
  world.createBody({ ...press, position: [0, 1.1, 0], rotation: [0, 0, 1e-4, 1], linearVelocity: [0, -3, 0] });
  const squeezed = world.createBody({ shape: ball(0.25), position: [0, 0.25, 0], material: RUBBER });
  run(world, 0.08, () => expect(speedOf(squeezed)).toBeLessThan(3));
});

it('a ball that bounces with enough friction leaves rolling, at five sevenths of its speed', () => {
  const { world } = withFloor();
  const body = world.createBody({
    shape: ball(0.25),
    position: [0, 1.25, 0],
    linearVelocity: [2, 0, 0],
    material: RUBBER,
  });
  run(world, 0.6);
  expect(body.getLinearVelocity()[1]).toBeGreaterThan(1);
  expectNear(body.getLinearVelocity()[0], 10 / 7, 1e-3);
});

it('an impact on a clump of boxes makes no energy or momentum, with any mixture of mass, bounciness and friction', () => {
  const random = new Random(2);
  for (let trial = 0; trial < 40; trial++) {
    const world = weightless({ bounceThreshold: random.pick([0.1, 2]) });
    const add = (options) =>
      world.createBody({
        mass: 10 ** random.between(-1.5, 1.5),
        material: { bounciness: random.pick([0, 0.5, 1, 1]), friction: random.pick([0, 0.6, 2]) },
        angularDamping: 0,
        ...options,
      });
    const bodies = Array.from({ length: 8 }, (_, i) => add({ shape: cube(), position: [i & 1, (i >> 1) & 1, i >> 2] }));
    bodies.push(
      add({
        shape: box({ size: [0.3, 0.5, 0.9] }),
        position: [-1.1, random.next(), random.next()],
        rotation: random.rotation(),
        linearVelocity: [random.between(3, 6), 0, 0],
        angularVelocity: random.vector(5),
      }),
    );
    const total = () => bodies.reduce((sum, body) => sum + kineticEnergyOf(body), 0);
    const [energy, momentum] = [total(), momentumOf(bodies)];
    run(world, 0.3, () => expect(total(), `trial ${trial}`).toBeLessThan(1.001 * energy));
    expectNear(momentumOf(bodies), momentum, 1e-4 * momentum[0]);
    world.dispose();
  }
});

it.each([4, 121, 144])('%i balls that land together on a tray rebound as from the floor under it', (count) => {
  const { world } = withFloor();
  const material = { bounciness: 0.6 };
  const across = Math.sqrt(count);
  world.createBody({ shape: box({ size: [across, 0.2, across] }), mass: count, position: [0, 0.1, 0], material });
  run(world, 0.2);
  const place = (cell) => cell - (across - 1) / 2;
  const balls = Array.from({ length: count }, (_, i) => {
    const position = [place(i % across), 0.41, place(Math.floor(i / across))];
    return world.createBody({ shape: ball(0.2), position, linearVelocity: [0, -5, 0], material });
  });
  run(world, 0.05);
  for (const each of balls) expectNear(each.getLinearVelocity()[1], 3 - 0.05 * G, 0.2);
});
