import { box, capsule, cylinder, plane, triangleMesh, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../examples/scenes/random';
import { about, addFloor, expectNear, G, length, run, weightless } from '../../support/worlds';
import { kineticEnergy, spinMomentum } from './spin';

/** One metre long or wide, and `aspect` times thinner. */
const SHAPES = {
  rod: (aspect) => cylinder({ radius: 0.5 / aspect, height: 1 }),
  needle: (aspect) => capsule({ radius: 0.5 / aspect, height: 1 }),
  bar: (aspect) => box({ size: [1, 1 / aspect, 1.5 / aspect] }),
  plate: (aspect) => box({ size: [1, 1 / aspect, 0.6] }),
  coin: (aspect) => cylinder({ radius: 0.5, height: 1 / aspect }),
};

const ASPECTS = [3, 30, 100, 300, 1000];

const SHEET = triangleMesh({
  vertices: [-900, 0, -900, -900, 0, 900, 900, 0, 900, 900, 0, -900],
  indices: [0, 1, 2, 0, 2, 3],
});
const GROUNDS = [{ shape: box({ size: [1800, 2, 1800] }), position: [0, -1, 0] }, { shape: plane() }, { shape: SHEET }];

/** Without it, a round body would roll for minutes. */
const material = { rollingResistance: 0.3 };

const ON_ITS_SIDE = about([1, 0, 0], Math.PI / 2);
const scaled = (vector, factor) => vector.map((part) => part * factor);
const energyOf = (bodies) =>
  bodies.reduce((sum, body) => sum + kineticEnergy(body) + body.mass * G * body.getCenterOfMass()[1], 0);

/** Energy may come back only as a body is lifted out of an overlap: by a few centimetres of its fall at most. */
function expectToSettle(world, bodies, label) {
  const start = energyOf(bodies);
  let least = start;
  let highest = start;
  let rise = 0;
  while (world.time < 40 && !bodies.every((body) => body.isSleeping)) {
    world.step();
    const energy = energyOf(bodies);
    least = Math.min(least, energy);
    highest = Math.max(highest, energy);
    rise = Math.max(rise, energy - least);
  }
  expect(highest, label).toBeLessThan(1.001 * start);
  expect(rise, label).toBeLessThan(0.02 * start);
  for (const body of bodies) {
    expect(body.isSleeping, label).toBe(true);
    expect(body.getCenterOfMass()[1], label).toBeGreaterThan(-0.001);
  }
  world.dispose();
}

describe.each(Object.entries(SHAPES))('a thrown %s gains no energy, and comes to rest', (name, makeShape) => {
  test('on a box, a plane or a mesh', () => {
    const random = new Random(name.length);
    for (const [i, aspect] of ASPECTS.entries()) {
      for (const [k, spin] of [3, 30, 300].entries()) {
        const world = new World();
        world.createBody({ type: 'static', material, ...GROUNDS[(i + k) % GROUNDS.length] });
        const body = world.createBody({
          shape: makeShape(aspect),
          material,
          position: [0, 1.2, 0],
          rotation: random.rotation(),
          linearVelocity: random.vector(4),
          angularVelocity: scaled(random.direction(), spin),
        });
        expectToSettle(world, [body], `aspect ${aspect}, ${spin} rad/s`);
      }
    }
  });

  test('on others like it', () => {
    const random = new Random(name.length);
    for (const aspect of ASPECTS) {
      const world = new World();
      world.createBody({ type: 'static', material, shape: plane() });
      const bodies = [1, 3, 10, 100].map((spin, i) =>
        world.createBody({
          shape: makeShape(aspect),
          material,
          position: [random.between(-0.2, 0.2), 0.7 + 1.3 * i, random.between(-0.2, 0.2)],
          rotation: random.rotation(),
          angularVelocity: scaled(random.direction(), spin),
        }),
      );
      expectToSettle(world, bodies, `aspect ${aspect}`);
    }
  });
});

test('a cylinder rolls down a slope at two thirds of the speed of sliding, however thin', () => {
  const [along, across] = [G * Math.sin(0.1), G * Math.cos(0.1)];
  for (const radius of [1, 0.1, 0.03, 0.01, 0.003, 0.001]) {
    const world = new World({ gravity: [along, -across, 0] });
    addFloor(world);
    const shape = cylinder({ radius, height: 2 });
    const body = world.createBody({ shape, position: [0, radius, 0], rotation: ON_ITS_SIDE, angularDamping: 0 });
    run(world, 2);
    expectNear(body.getLinearVelocity(), [(2 / 3) * along * 2, 0, 0], 0.01);
  }
});

test('a wheel or a roller keeps a straight line', () => {
  for (const height of [0.02, 0.25, 0.7, 3]) {
    for (const speed of [5, 25, 40]) {
      const world = new World();
      world.createBody({ type: 'static', shape: plane() });
      const body = world.createBody({
        shape: cylinder({ radius: 0.35, height }),
        position: [0, 0.35, 0],
        rotation: ON_ITS_SIDE,
        linearVelocity: [speed, 0, 0],
        angularVelocity: [0, 0, -speed / 0.35],
      });
      run(world, 10);
      expectNear(body.getPosition().slice(1), [0.35, 0], 0.005);
      world.dispose();
    }
  }
});

test('a top precesses at the rate that its momentum gives, and stays up', () => {
  const world = new World();
  world.createBody({ type: 'static', shape: plane(), material: { friction: 0, frictionCombine: 'minimum' } });
  const [tilt, spin, axial] = [0.3, 150, 0.02];
  const top = world.createBody({
    shape: capsule({ radius: 0.01, height: 0.22 }),
    mass: 1,
    inertia: [0.012, axial, 0.012],
    position: [0, 0.01 + 0.1 * Math.cos(tilt), 0],
    rotation: about([0, 0, 1], -tilt),
    angularVelocity: [spin * Math.sin(tilt), spin * Math.cos(tilt), 0],
    angularDamping: 0,
  });
  run(world, 4);
  const [x, y, z] = top.getWorldVector([0, 1, 0]);
  expectNear(Math.acos(y), tilt, 0.01);
  expectNear(Math.atan2(-z, x), (4 * G * 0.1) / (axial * spin), 0.05);
});

test('a rod that has lost its joint has its true inertia', () => {
  const world = weightless();
  const rod = world.createBody({ shape: cylinder({ radius: 0.005, height: 2 }), mass: 1 });
  world.createJoint({ type: 'ball', body: rod }).remove();
  rod.addTorque([0, 1e-4, 0], 'impulse');
  expectNear(spinMomentum(rod), [0, 1e-4, 0], 1e-7);
  expectNear(length(rod.getAngularVelocity()), 8, 0.01);
});
