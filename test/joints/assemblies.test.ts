import { box, cylinder, heightfield, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { buildBridge } from '../../examples/scenes/bridge';
import { overshoot } from '../../examples/scenes/ragdoll';
import { ragdolls } from '../../examples/scenes/ragdolls';
import { about, ball, cube, expectNear, G, heightOf, run, speedOf, withFloor } from '../support/worlds';
import { DEGREE, hangChain, Y, Z } from './rigs';

test.each([
  [0, 0],
  [0.5, 0],
  [0.5, 0.5],
  [0.5, 1],
])('a bridge that sags %s m carries 200 kg dropped from %s m with every gap under 1 cm', (sag, drop) => {
  const world = new World();
  const joints = buildBridge(world, sag);
  const crate = world.createBody({ shape: cube(0.8), mass: 200, position: [0.1, 0.47 - sag + drop, 0] });
  run(world, 4, () => expect(Math.max(...joints.map((joint) => joint.distance))).toBeLessThan(0.01));
  expectNear(crate.getPosition(), [0.1, 0.35 - sag, 0], 0.15);
  // It may swing along a slack bridge for as long as nothing damps it, but it does not bob.
  run(world, 0.7, () => expect(Math.abs(crate.getLinearVelocity()[1])).toBeLessThan(0.1));
  crate.linearDamping = 3;
  run(world, 2);
  expect(speedOf(crate)).toBeLessThan(0.1);
});

test.each([1, 2, 3, 4, 5, 6])('ragdoll %s keeps its limits down the stairs, and falls asleep', (seed) => {
  const { world } = ragdolls.create({ scale: 0, seed });
  const worst = () => Math.max(...world.joints.map(overshoot));
  run(world, 8, () => expect(worst()).toBeLessThan(5 * DEGREE));
  expect(worst()).toBeLessThan(DEGREE);
  expect(world.stats.awakeBodies).toBe(0);
  expect(heightOf(world.joints[0].body)).toBeLessThan(3);
});

test.each(['ball', 'hinge'])('a chain of %s joints holds 100 kg, hanging and swung, and gains no energy', (type) => {
  const hanging = new World();
  const { stretch } = hangChain(hanging, 100, 0, type);
  run(hanging, 2);
  expect(stretch()).toBeLessThan(0.005);

  const world = new World();
  const swung = hangChain(world, 100, Math.PI / 2, type);
  const energy = () =>
    world.bodies.reduce((sum, body) => sum + body.mass * (G * heightOf(body) + speedOf(body) ** 2 / 2), 0);
  run(world, 8, () => {
    expect(swung.stretch()).toBeLessThan(0.03);
    expect(energy()).toBeLessThan(0.005 * 100 * G * 10);
  });
});

test('a welded pair that is shot at a thin wall stays whole, and on its side', () => {
  const world = new World();
  world.createBody({ type: 'static', shape: box({ size: [0.05, 50, 50] }), position: [10.3, 0, 0] });
  const [connectedBody, body] = [0, 0.5].map((x) =>
    world.createBody({ shape: ball(0.1), position: [x, 0, 0], linearVelocity: [100, 0, 0] }),
  );
  const joint = world.createJoint({ type: 'fixed', body, connectedBody });
  run(world, 0.5, () => {
    expect(joint.distance).toBeLessThan(0.1);
    expect(body.getPosition()[0]).toBeLessThan(10.3);
  });
});

test.each(['flat', 'rolling'])('a car on sprung, driven wheels covers %s ground at its speed', (ground) => {
  const { world, floor } = withFloor();
  if (ground === 'rolling') {
    const heights = Array.from({ length: 400 * 20 }, (_, i) => 0.15 * (Math.cos(((i % 400) - 200) / 4) - 1));
    floor.set({ shape: heightfield({ heights, columns: 400, rows: 20, cellSize: 1 }), position: [0, 0, 0] });
  }
  const chassis = world.createBody({ shape: box({ size: [4, 0.5, 1.6] }), mass: 1200, position: [0, 0.8, 0] });
  const shape = cylinder({ radius: 0.4, height: 0.25 });
  const rotation = about([1, 0, 0], Math.PI / 2);
  const joints = [-1.4, 1.4].flatMap((x) =>
    [-1, 1].map((z) =>
      world.createJoint({
        type: 'configurable',
        body: world.createBody({ shape, mass: 20, position: [x, 0.4, z], rotation, material: { friction: 1.4 } }),
        connectedBody: chassis,
        axis: Y,
        secondaryAxis: Z,
        linearY: { limits: { min: -0.25, max: 0.25 }, spring: { stiffness: 30000, damping: 3000 } },
        angularX: { motor: { speed: -15 / 0.4, maxTorque: 700 } },
      }),
    ),
  );
  run(world, 5);
  const start = chassis.getPosition()[0];
  run(world, 4, () => {
    for (const joint of joints) expect(joint.swingAngle).toBeLessThan(DEGREE);
  });
  expectNear((chassis.getPosition()[0] - start) / 4, 15, 0.3);
});
