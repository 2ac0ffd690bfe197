import { box, capsule, cone, convexHull, cylinder, sphere, Water, Wind, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { Vec3 } from '../../src/math/vec3';
import { getExposedArea } from '../support/shadow-area';
import { expectNear } from '../support/worlds';
import { G, run, speedOf, turn } from './support';

const WEIGHTLESS = { gravity: [0, 0, 0] };
const HALF_AIR = 1.225 / 2;
const Y = [0, 1, 0];
const block = (size, position = [0, 0, 0]) => ({ shape: box({ size }), position });

/** The force and the torque on a body that is too heavy to give way. */
function measureLoad(addFluid, options, worldOptions = WEIGHTLESS) {
  const world = new World(worldOptions);
  addFluid(world);
  const body = world.createBody({ mass: 1e9, inertia: [1e9, 1e9, 1e9], angularDamping: 0, ...options });
  world.step();
  return [...body.getLinearVelocity(), ...body.getAngularVelocity()].map((part) => part * 6e10);
}
const inWind = (velocity) => (world) => new Wind(world, { velocity });
const inCurrent = (flow, level) => (world) => new Water(world, { flow, level });

describe('drag by area', () => {
  it.each([2000, 20_000])('gives a 2 × 8 m hull that is pushed by %i N its terminal speeds', (force) => {
    for (const [axis, area] of [
      [2, 2 * 0.5],
      [0, 8 * 0.5],
    ]) {
      const world = new World({ fixedStep: 0.1 });
      new Water(world);
      const hull = world.createBody({ ...block([2, 1, 8]), density: 500, lockRotation: true });
      const push = [0, 1, 2].map((i) => (i === axis ? force : 0));
      run(world, 25, () => hull.addForce(push));
      // force = ρ · area · (linearDrag · 1 m · v + v² / 2)
      const speed = Math.sqrt(4 + (2 * force) / (1000 * area)) - 2;
      expectNear(hull.getLinearVelocity()[axis] / speed, 1, 0.03);
    }
  });

  it('pushes an inclined plate along its normal, in proportion to the angle up to the stall', () => {
    for (const angle of [0.02, 0.1, 0.24, 0.26, 0.8, 1.5]) {
      const load = measureLoad(inWind([10, 0, 0]), { ...block([2, 1e-5, 3]), rotation: turn([0, 0, 1], -angle) });
      const normal = HALF_AIR * 100 * 6 * Math.min(4 * Math.sin(angle), 1);
      expectNear(load, [normal * Math.sin(angle), normal * Math.cos(angle), 0, 0, 0, 0], 0.002 * normal);
    }
  });

  it('does the same in water, whose viscous term goes by the thickness', () => {
    const load = measureLoad(inCurrent([3, 0, 0], 9), { ...block([2, 1e-4, 3]), rotation: turn([0, 0, 1], -0.6) });
    const normal = 500 * 9 * 6;
    const [sine, cosine] = [Math.sin(0.6), Math.cos(0.6)];
    expectNear(load[0] * sine + load[1] * cosine, normal, 0.001 * normal);
    // Along the plate there is only the friction of its skin.
    expectNear(load[0] * cosine - load[1] * sine, 0.01 * normal, 0.005 * normal);
  });

  it.each([
    ['ball', sphere({ radius: 0.7 }), 0.001],
    ['cube', box({ size: [1, 1, 1] }), 0.001],
    ['brick', box({ size: [0.5, 1, 2] }), 0.001],
    ['capsule', capsule({ radius: 0.4, height: 2 }), 0.02],
    ['cylinder', cylinder({ radius: 0.5, height: 1.5 }), 0.02],
    ['cone', cone({ radius: 0.6, height: 1 }), 0.05],
    ['tapered capsule', capsule({ radius: 0.2, topRadius: 0.5, height: 2 }), 0.05],
    ['tapered cylinder', cylinder({ radius: 0.6, topRadius: 0.3, height: 1 }), 0.05],
    ['hull', convexHull({ points: [0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1] }), 0.001],
  ])('drags a %s along the wind by the area of its shadow', (name, shape, tolerance) => {
    const random = new Random(3);
    for (let trial = 0; trial < 5; trial++) {
      const way = new Vec3(random.between(-1, 1), random.between(-1, 1), random.between(-1, 1));
      const { x, y, z } = way.normalize(way);
      const force = new Vec3(...measureLoad(inWind([10 * x, 10 * y, 10 * z]), { shape }));
      const drag = HALF_AIR * 100 * getExposedArea(shape, way);
      expectNear(force.dot(way) / drag, 1, tolerance);
      if (name === 'ball' || name === 'cube') expectNear(force.length() / drag, 1, tolerance);
    }
  });

  it.each([
    ['round', cylinder({ radius: 0.01, height: 2 })],
    ['square', box({ size: [0.02, 2, 0.02] })],
  ])('gives a %s rod no lift in the wind, and in water only the drag of the flow across it', (_, shape) => {
    for (const angle of [0.1, 0.4, 1.2]) {
      const [across, along] = [Math.sin(angle), Math.cos(angle)];
      const drag = HALF_AIR * 100 * getExposedArea(shape, new Vec3(across, along, 0));
      const inAir = measureLoad(inWind([10 * across, 10 * along, 0]), { shape });
      expectNear(inAir, [drag * across, drag * along, 0, 0, 0, 0], 0.1 * drag);
      const [force] = measureLoad(inCurrent([10 * across, 10 * along, 0], 9), { shape });
      // force = ρ · area · (linearDrag · width · v + v² / 2), or down to π / 4 of that for a round one
      expectNear(force / (1000 * 0.04 * (0.4 * across + 50 * across * across)), 0.9, 0.15);
    }
  });

  it.each([0.01, 0.3, 0.9])('slows a ball and a log with %f of their height under at `linearDrag`', (share) => {
    for (const [shape, rotation] of [
      [sphere({ radius: 0.4 }), undefined],
      [cylinder({ radius: 0.4, height: 3 }), turn([1, 0, 0], Math.PI / 2)],
    ]) {
      const world = new World(WEIGHTLESS);
      const water = new Water(world, { level: 0.8 * share - 0.4 });
      const volume = shape.volume * water.getSubmergedFraction(world.createBody({ shape, rotation }));
      const [force] = measureLoad(inCurrent([0.001, 0, 0], water.level), { shape, rotation });
      expectNear(force / (2 * 1000 * volume * 0.001), 1, 0.05);
    }
  });

  it('lets the wind have only what is above the water', () => {
    const addBoth = (world) => [
      new Water(world, { level: 0.25, linearDrag: 0 }),
      new Wind(world, { velocity: [9, 0, 0] }),
    ];
    const force = HALF_AIR * 81 * 0.25 * 3;
    expectNear(measureLoad(addBoth, block([2, 1, 3])), [force, 0, 0, 0, 0, -0.375 * force], 0.001 * force);
  });

  it('resists a turning paddle by the fourth power of its length', () => {
    const slowing = [2, 4].map((length) => {
      const world = new World(WEIGHTLESS);
      new Wind(world);
      const options = { inertia: [100, 100, 100], angularVelocity: [0, 1, 0], angularDamping: 0 };
      const paddle = world.createBody({ ...block([length, 1, 1e-4]), ...options });
      world.step();
      return (1 - paddle.getAngularVelocity()[1]) * 6000;
    });
    // The torque is ½ ρ ω² ∫ |x|³ dx.
    expectNear(slowing[0] / (HALF_AIR / 2), 1, 0.1);
    expectNear(slowing[1] / slowing[0], 16, 0.1);
  });
});

describe('a body of many colliders', () => {
  const cubes = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((z) => [-0.5, 0.5].map((x) => block([1, 1, 1], [x, 0, z - 3.5])));
  const walls = [-1, 1].flatMap((side) => [
    block([0.1, 1, 8], [0.95 * side, 0, 0]),
    block([2, 1, 0.1], [0, 0, 3.95 * side]),
  ]);

  it.each([
    ['flush cubes', cubes],
    ['copies', [block([2, 1, 8]), block([2, 1, 8]), block([2, 1, 8])]],
    ['overlapping boxes', [block([2, 1, 5], [0, 0, -1.5]), block([2, 1, 6], [0, 0, 1])]],
    ['a box with a ball inside', [{ shape: sphere({ radius: 0.45 }) }, block([2, 1, 8])]],
    ['walls around a hollow', [...walls, { ...block([1.8, 1, 7.8]), isSolid: false }]],
    ['walls inside a hollow', [...walls, { ...block([2, 1, 8]), isSolid: false }]],
  ])('drags as one hull when it is made of %s', (_, colliders) => {
    for (const addFluid of [inWind([7, 2, 9]), inCurrent([1, 0, 2], 0.1), inCurrent([1, 0.5, 2], 9)]) {
      const [parts, whole] = [colliders, [block([2, 1, 8])]].map((colliders) =>
        measureLoad(addFluid, { colliders, centerOfMass: [0, 0, 1] }),
      );
      expectNear(parts, whole, 0.01 * Math.hypot(...whole));
    }
  });

  it('shows the faces between two cubes gradually as they part', () => {
    const drags = [-0.1, 0, 0.001, 0.03, 0.06, 0.09, 0.12, 0.15, 1].map((gap) => {
      const colliders = [block([1, 1, 1]), block([1, 1, 1], [1 + gap, 0, 0])];
      return measureLoad(inWind([10, 0, 0]), { colliders })[0] / (HALF_AIR * 100);
    });
    expectNear([drags[0], drags[1], drags[2], drags.at(-1)], [1, 1, 1, 2], 0.01);
    for (let i = 1; i < drags.length; i++) expectNear(drags[i] - drags[i - 1], 0.125, 0.126);
  });

  it('counts overlapping round shapes once', () => {
    const log = (height, y) => ({ shape: cylinder({ radius: 0.3, height }), position: [0, y, 0] });
    for (const velocity of [
      [10, 0, 0],
      [0, 10, 0],
    ]) {
      const [parts, whole] = [[log(2, -0.5), log(2, 0.5)], [log(3, 0)]].map((colliders) =>
        measureLoad(inWind(velocity), { colliders }).slice(0, 3),
      );
      expectNear(parts, whole, 0.02 * Math.hypot(...whole));
    }
  });
});

describe('a boat', () => {
  /** A hull with fins, which are its own colliders or are bodies welded to it. */
  function launch(fins, isJoined) {
    const world = new World({ fixedStep: 1 / 20 });
    new Water(world);
    const hull = world.createBody({ colliders: [block([2, 1, 8]), ...(isJoined ? [] : fins)], density: 300 });
    for (const fin of isJoined ? fins : [])
      world.createJoint({ type: 'fixed', body: world.createBody({ ...fin, density: 300 }), connectedBody: hull });
    return { world, hull };
  }

  it('tracks: a push at 45° takes it mostly ahead', () => {
    const { world, hull } = launch([], false);
    run(world, 8, () => hull.addForce([3000, 0, 3000]));
    const [x, , z] = hull.getLocalVector(hull.getLinearVelocity());
    expect(z / x).toBeGreaterThan(3);
  });

  it('makes less leeway with a keel, of either kind', () => {
    const keel = block([0.04, 0.8, 4], [0, -0.9, 0]);
    const [bare, own, joined] = [launch([], false), launch([keel], false), launch([keel], true)].map(
      ({ world, hull }) => {
        run(world, 5, () => hull.addForceAtPosition([2500, 0, 0], hull.getWorldPoint([0, -0.6, 0])));
        return hull.getLinearVelocity()[0];
      },
    );
    expect(own).toBeLessThan(0.55 * bare);
    expectNear(joined / own, 1, 0.1);
  });

  it.each([-0.4, 0.4])('turns to a rudder at %f radians, of either kind', (angle) => {
    const rudder = { ...block([0.04, 1, 1], [0, -1, -3.5]), rotation: turn(Y, angle) };
    const [own, joined] = [false, true].map((isJoined) => {
      const { world, hull } = launch([rudder], isJoined);
      run(world, 5, () => hull.addRelativeForce([0, 0, 4000]));
      return hull.getAngularVelocity()[1];
    });
    expect(own / angle).toBeLessThan(-0.1);
    expectNear(joined / own, 1, 0.3);
  });
});

describe('light, thin and fast things', () => {
  const getEnergy = (bodies, flow) =>
    bodies.reduce((sum, body) => {
      const spin = body.getLocalVector(body.getAngularVelocity());
      const turning = body
        .getInertia()
        .reduce((part, entry, i) => part + entry * spin[i % 3] * spin[Math.floor(i / 3)], 0);
      return sum + turning + body.mass * Math.hypot(...body.getLinearVelocity().map((part, i) => part - flow[i])) ** 2;
    }, 0);

  function addThin(world, random, kind, options) {
    const [size, thickness] = [random.between(0.1, 2), 10 ** random.between(-3, -1.5)];
    const shape = [
      box({ size: [size, thickness, random.between(0.1, 2)] }),
      cylinder({ radius: size / 2, height: thickness }),
      cone({ radius: size / 2, height: thickness }),
      capsule({ radius: thickness, height: size + 0.1 }),
    ][kind % 4];
    const rotation = turn([0.48, 0.6, 0.64], random.between(0, 6));
    return world.createBody({ shape, rotation, density: 10 ** random.between(0, 2.5), angularDamping: 0, ...options });
  }

  it.each([1 / 240, 1 / 60, 1 / 10])('never gain energy relative to the flow, at a step of %f', (fixedStep) => {
    const random = new Random(5);
    const arrow = (size) => [0, 0, 0].map(() => random.between(-size, size));
    for (let trial = 0; trial < 24; trial++) {
      const world = new World({ ...WEIGHTLESS, fixedStep });
      const flow = arrow(3);
      if (trial % 3 === 0) new Wind(world, { velocity: flow });
      else new Water(world, { flow, level: trial % 3 === 1 ? 0 : 1e4, angularDrag: random.between(0, 9) });
      const linearVelocity = arrow(10 ** random.between(0, 2.5));
      const bodies = [
        addThin(world, random, trial, { linearVelocity, angularVelocity: trial < 16 ? arrow(30) : [0, 0, 0] }),
      ];
      if (trial >= 16) {
        bodies.push(addThin(world, random, 0, { linearVelocity, position: arrow(0.5) }));
        world.createJoint({ type: trial % 2 ? 'fixed' : 'hinge', body: bodies[0], connectedBody: bodies[1] });
      }
      const start = getEnergy(bodies, flow);
      let last = start;
      for (let step = 0; step < 20; step++) {
        world.step();
        const energy = getEnergy(bodies, flow);
        expect(energy - last).toBeLessThan(1e-3 * (trial < 16 ? last : start) + 1e-9 * start);
        last = energy;
      }
    }
  });

  it('lets a sheet of foil slip edgewise as freely as it would fall', () => {
    const world = new World();
    new Wind(world, { velocity: [20, 0, -20] });
    const options = { rotation: turn(Y, Math.PI / 4), lockRotation: true, linearVelocity: [0, 0, 0], mass: 1e-3 };
    const sheet = world.createBody({ ...block([1e-6, 1, 1]), ...options });
    run(world, 0.5);
    expectNear(sheet.getLinearVelocity(), [20, -G / 2, -20], 0.05);
  });

  it.each([1 / 30, 1 / 60])(
    'come to rest on calm water at their true draft, and sleep, at a step of %f',
    (fixedStep) => {
      const world = new World({ fixedStep });
      const water = new Water(world);
      const random = new Random(8);
      const floaters = Array.from({ length: 12 }, (_, i) =>
        addThin(world, random, i % 3, { position: [30 * i, random.between(0, 1), 0], angularDamping: 0.05 }),
      );
      run(world, 12);
      expect(floaters.filter((body) => !body.isSleeping).length).toBe(0);
      for (const body of floaters) expectNear((1000 * water.getSubmergedFraction(body)) / body.density, 1, 0.1);
    },
  );

  /** Ten links that hang from a fixed point. */
  function hangRope(addFluid, mass) {
    const world = new World();
    addFluid(world);
    const shape = capsule({ radius: 0.01, height: 0.3 });
    for (let i = 0; i < 10; i++) {
      const body = world.createBody({ shape, mass, position: [0, 1 - 0.3 * i, 0] });
      world.createJoint({ type: 'ball', body, connectedBody: world.bodies[i - 1], anchor: [0, 0.15, 0] });
    }
    return world;
  }

  it.each([1e-4, 1e-3])('stream in a gale as a rope of %f kg links, and come to rest', (mass) => {
    const world = hangRope(inWind([30, 0, 3]), mass);
    run(world, 2, () => expect(Math.max(...world.bodies.map(speedOf))).toBeLessThan(45));
    expect(Math.max(...world.bodies.map(speedOf))).toBeLessThan(0.5);
    expect(world.bodies[9].getPosition()[0]).toBeGreaterThan(2.7);
  });

  it('stream in a river as a rope of 10 g links, and are not thrown about', () => {
    const world = hangRope(inCurrent([4, 0, 1], 0), 0.01);
    run(world, 3, () => expect(Math.max(...world.bodies.map(speedOf))).toBeLessThan(12));
    expect(world.bodies[9].getPosition()[0]).toBeGreaterThan(1.5);
  });

  it('ride the waves, and are not left under them', () => {
    const world = new World();
    const water = new Water(world, { surface: (x, _z, time) => 0.3 * Math.sin(0.4 * x - 2 * time) });
    const sheet = world.createBody({ ...block([1, 0.005, 1]), density: 100 });
    run(world, 2);
    run(world, 4, () => {
      const [x, y, z] = sheet.getPosition();
      expect(Math.abs(y - water.getHeight(x, z))).toBeLessThan(0.01);
      expect(speedOf(sheet)).toBeLessThan(1.5);
    });
  });
});
