/** Arms, levers, beams and linkages, against their statics. */

import { box, capsule, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { kineticEnergyOf } from '../support/energy';
import { about, ball, cube, expectNear, G, heightOf, run, speedOf, withFloor } from '../support/worlds';
import { DEGREE, Z } from './rigs';

/** A level row of `count` bars from the origin along +X, each joined to the one before. */
function addRow(world, { count, size, mass }, joint) {
  const [bodies, joints] = [[], []];
  for (let i = 0; i < count; i++) {
    const body = world.createBody({ shape: box({ size }), mass, position: [(i + 0.5) * size[0], 0, 0] });
    joints.push(world.createJoint({ body, connectedBody: bodies.at(-1), anchor: [-size[0] / 2, 0, 0], ...joint }));
    bodies.push(body);
  }
  return { bodies, joints, tip: () => bodies.at(-1).getWorldPoint([size[0] / 2, 0, 0]) };
}

/** Each spring bends by the moment of the links beyond it, over its stiffness. */
function solveArm(count, length, mass, stiffness) {
  let slopes = Array(count).fill(0);
  for (let round = 0; round < 200; round++) {
    const spans = slopes.map((slope) => length * Math.cos(slope));
    const momentAt = (i) => spans.reduce((sum, span, k) => sum + (k < i ? 0 : span * (count - k - 0.5)), 0) * mass * G;
    let slope = 0;
    slopes = slopes.map((old, i) => {
      slope += momentAt(i) / stiffness;
      return (old + slope) / 2;
    });
  }
  return slopes.reduce((sum, slope) => sum + length * Math.sin(slope), 0);
}

describe.each(['hinge', 'ball'])('a level arm on %s springs', (type) => {
  test.each([
    [4, 6, 1e3, 200],
    [4, 6, 1e4, 200],
    [4, 6, 1e6, 1e4],
    [4, 6, 1e9, 1e6],
    [2, 0.01, 10, 0.1],
    [12, 500, 1e8, 1e7],
  ])(
    'of %s links of %s kg, stiffness %s and damping %s, sleeps at the sag of statics',
    (count, mass, stiffness, damping) => {
      const world = new World();
      const arm = addRow(
        world,
        { count, size: [0.375, 0.1, 0.1], mass },
        { type, axis: Z, spring: { stiffness, damping } },
      );
      run(world, 4);
      const sag = solveArm(count, 0.375, mass, stiffness);
      expectNear(-arm.tip()[1], sag, 0.02 * sag + 1e-4);
      expect(world.stats.awakeBodies).toBe(0);
    },
  );
});

describe.each([1, 20])('hanging links whose motors drive into limits of %s°', (degrees) => {
  test.each([100, 1e4, Infinity])('rest on them, at a strength of %s N·m', (maxTorque) => {
    const world = new World();
    const limits = { min: -degrees * DEGREE, max: degrees * DEGREE };
    const joints = [];
    for (let i = 0; i < 3; i++) {
      const body = world.createBody({
        shape: capsule({ radius: 0.05, height: 0.5 }),
        position: [0, -0.5 * i - 0.25, 0],
      });
      const motor = { speed: i === 1 ? -2 : 2, maxTorque };
      const connectedBody = joints.at(-1)?.body;
      joints.push(
        world.createJoint({ type: 'hinge', body, connectedBody, anchor: [0, 0.25, 0], axis: Z, limits, motor }),
      );
    }
    run(world, 2, () =>
      expect(Math.max(...joints.map(({ angle }) => Math.abs(angle)))).toBeLessThan(limits.max + 2e-3),
    );
    for (const [i, { angle, body }] of joints.entries()) {
      expectNear(angle, i === 1 ? limits.min : limits.max, 1e-3);
      expect(speedOf(body)).toBeLessThan(1e-3);
    }
  });
});

describe.each([0.3, 1, 3, 30])('a block that is hinged %s m away', (arm) => {
  test.each([{}, { motor: { speed: -1, maxTorque: 500 } }])('rests on its limit, and sleeps, with %j', (options) => {
    const world = new World();
    const body = world.createBody({ shape: cube(0.3), mass: 10, position: [arm, 0, 0] });
    const limits = { min: -0.1, max: 0.1 };
    const joint = world.createJoint({ type: 'hinge', body, anchor: [-arm, 0, 0], axis: Z, limits, ...options });
    run(world, 3, () => expect(joint.distance).toBeLessThan(0.002));
    expectNear(joint.angle, -0.1, 2e-3);
    expect([speedOf(body), body.isSleeping]).toEqual([0, true]);
  });
});

test.each([
  [2, 0.5, 1],
  [10, 0.5, 1],
  [10, 0.02, 0.001],
  [10, 5, 1e5],
  [40, 0.5, 1],
])('%s blocks of %s m and %s kg, welded end to end, droop by under 0.5%% of their length', (count, side, mass) => {
  const world = new World();
  const { tip, joints } = addRow(world, { count, size: [side, side, side], mass }, { type: 'fixed' });
  run(world, 2, () => expect(Math.abs(tip()[1])).toBeLessThan(0.005 * count * side));
  const moment = (mass * G * side * count ** 2) / 2;
  expectNear(joints[0].getTorque(), [0, 0, moment], 0.01 * moment);
});

test.each([2, 20, 200, 20_000])('%s kg that falls on a welded ball of 1 kg rebounds as from a static one', (mass) => {
  const [welded, fixed] = ['dynamic', 'static'].map((type) => {
    const world = new World();
    const body = world.createBody({ type, shape: ball(0.25) });
    if (type === 'dynamic') world.createJoint({ type: 'fixed', body });
    const load = world.createBody({ shape: cube(), mass, position: [0, 3.75, 0] });
    run(world, 0.8);
    let highest = -Infinity;
    run(world, 0.6, () => {
      highest = Math.max(highest, heightOf(load));
    });
    return highest;
  });
  expectNear(welded, fixed, 0.02);
});

test.each([0.001, 1, 1000])('a four-bar linkage with a coupler of %s kg follows its closed form', (mass) => {
  const [crank, coupler, rocker, base] = [0.3, 1, 0.7, 0.9];
  /** Where the coupler meets the rocker: on a circle about the crank's pin, and on one about the rocker's pivot. */
  const solve = (angle) => {
    const pin = [crank * Math.cos(angle), crank * Math.sin(angle), 0];
    const span = Math.hypot(base - pin[0], pin[1]);
    const slope =
      Math.atan2(-pin[1], base - pin[0]) + Math.acos((coupler ** 2 + span ** 2 - rocker ** 2) / (2 * coupler * span));
    return [pin, [pin[0] + coupler * Math.cos(slope), pin[1] + coupler * Math.sin(slope), 0]];
  };
  const world = new World();
  world.setLayerCollision(0, 0, false);
  const corners = [[0, 0, 0], ...solve(0), [base, 0, 0]];
  const bars = [crank, coupler, rocker].map((length, i) => {
    const [from, to] = corners.slice(i);
    const rotation = about(Z, Math.atan2(to[1] - from[1], to[0] - from[0]));
    const position = from.map((part, k) => (part + to[k]) / 2);
    return world.createBody({
      shape: box({ size: [length, 0.05, 0.05] }),
      mass: i === 1 ? mass : 1,
      position,
      rotation,
    });
  });
  const [drive] = corners.map((corner, i) => {
    const body = bars[Math.min(i, 2)];
    const connectedBody = i < 3 ? bars[i - 1] : undefined;
    return world.createJoint({ type: 'hinge', body, connectedBody, anchor: body.getLocalPoint(corner), axis: Z });
  });
  drive.motor = { speed: 3 };
  run(world, 4, () => expectNear(bars[2].getWorldPoint([-rocker / 2, 0, 0]), solve(drive.angle)[1], 1e-3));
  expectNear(drive.angle, 12, 0.05);
});

describe.each(['hinge', 'ball'])('an undamped pendulum on %s joints', (type) => {
  test.each([
    [1, 0.03],
    [1, 1],
    [2, 0.1],
    [2, 1],
    [4, 0.3],
  ])('of %s links of %s m gains no energy in 20 s', (count, length) => {
    const world = new World({ canSleep: false });
    const size = [length, 0.2 * length, 0.3 * length];
    const { bodies } = addRow(world, { count, size, mass: 1 }, { type, axis: [0, 0.1, 1] });
    for (const [i, body] of bodies.entries()) body.set({ angularDamping: 0, mass: 3 ** i });
    const fall = bodies.reduce((sum, body) => sum + G * body.mass * body.getPosition()[0], 0);
    let mean = 0;
    run(world, 18);
    run(world, 2, () => {
      for (const body of bodies) mean += (kineticEnergyOf(body) + G * body.mass * heightOf(body)) / 120;
    });
    expect(mean).toBeLessThan(0.02 * fall);
  });
});

test.each([0.002, 0.02, 0.2])('a body that is welded %s m into the floor is not thrown when the weld goes', (depth) => {
  const { world } = withFloor();
  const body = world.createBody({ shape: cube(0.5), position: [0, 0.25 - depth, 0] });
  const joint = world.createJoint({ type: 'fixed', body, anchor: [0.2, 0.2, 0] });
  world.createBody({ shape: cube(), mass: 1000, position: [0, 1 - depth, 0] });
  run(world, 0.4);
  world.step(0.003);
  joint.remove();
  run(world, 0.5, () => expect(Math.max(...world.bodies.map(speedOf))).toBeLessThan(4));
});
