/** Joints, locks and contacts that ask for the impossible. The bodies may shake, but must not be thrown away. */

import { box, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { playKnot } from '../support/knots';
import { about, ball, cube, heightOf, length, run, speedOf, weightless, withFloor } from '../support/worlds';

/** The most that any body reaches in two seconds, in m/s and rad/s together. One that faults counts as infinite. */
function topSpeed(world) {
  const rateOf = (body) => (body.enabled ? speedOf(body) + length(body.getAngularVelocity()) : Infinity);
  let top = 0;
  run(world, 2, () => {
    top = Math.max(top, ...world.bodies.map(rateOf));
  });
  return top;
}

/** Each has unit cubes, and joints between them by index. */
const ASSEMBLIES = {
  'a tireless motor against a locked axis': {
    bodies: [{ angularVelocity: [7, 8.2, -5], lockRotation: [true, false, false] }],
    joints: [[0, null, { type: 'hinge', motor: { speed: 0.94 }, limits: { min: -1.9, max: 0.9 } }]],
  },
  'a weld and a rope that is too long for it': {
    bodies: [{}, { position: [-1.9, 2.6, 1.8], mass: 13 }],
    joints: [
      [0, 1, { type: 'distance', minDistance: 5 }],
      [0, 1, { type: 'fixed', anchor: [0.47, -0.58, -0.74] }],
    ],
  },
  'a weld and a ball joint that disagree': {
    bodies: [{}, { position: [2.8, 2.3, 0.45] }],
    joints: [
      [1, 0, { type: 'ball', connectedAnchor: [-0.5, -0.77, -0.087] }],
      [1, 0, { type: 'configurable' }],
      [0, 1, { type: 'fixed' }],
    ],
  },
  'a ball joint between two pinned bodies': {
    bodies: [
      { angularVelocity: [2.3, 2.5, -6.2], lockPosition: [true, true, true] },
      { position: [2.7, 1.8, 2.1] },
      { position: [0.8, 0.95, 1.6], lockPosition: [true, true, true] },
    ],
    joints: [
      [1, 0, { type: 'spring' }],
      [2, 0, { type: 'ball' }],
    ],
  },
  'three joints that hold one locked body': {
    bodies: [{ angularVelocity: [6.4, 8, 9.2], lockPosition: [true, true, false], lockRotation: [true, false, false] }],
    joints: [
      [0, null, { type: 'fixed', anchor: [0.77, -0.42, 0.24] }],
      [0, null, { type: 'slider' }],
      [0, null, { type: 'configurable' }],
    ],
  },
};

test.each(Object.keys(ASSEMBLIES))('%s: nothing runs away', (name) => {
  const world = new World();
  world.setLayerCollision(0, 0, false);
  const bodies = ASSEMBLIES[name].bodies.map((options) => world.createBody({ shape: cube(), ...options }));
  for (const [a, b, options] of ASSEMBLIES[name].joints) {
    world.createJoint({ ...options, body: bodies[a], connectedBody: bodies[b] ?? null });
  }
  expect(topSpeed(world)).toBeLessThan(20);
});

test.each(Array.from({ length: 24 }, (_, seed) => seed))('random knot %s strains, and stays under 20 m/s', (seed) => {
  const { top, name } = playKnot(seed);
  expect(top, name).toBeLessThan(20);
});

describe.each(['hinge', 'slider'])('a %s whose motor has no cap', (type) => {
  test.each([0.01, 2, 200])('stalls against a weld, at %s a second', (speed) => {
    const world = weightless();
    const body = world.createBody({ shape: cube() });
    const joint = world.createJoint({ type, body, axis: [0, 0, 1], motor: { speed } });
    world.createJoint({ type: 'fixed', body });
    run(world, 2, () => expect(Math.abs(type === 'hinge' ? joint.angle : joint.translation)).toBeLessThan(0.02));
  });
});

test.each([2, 5])('a rod of 1 cm on an arm of %d m, whose end outruns it in a substep, adds no spin', (arm) => {
  const world = weightless({ fixedStep: 1 / 20 });
  const body = world.createBody({ shape: cube(), linearVelocity: [3, 0, 1] });
  const shape = box({ size: [0.3, 1, 0.3] });
  const connectedBody = world.createBody({ shape, position: [arm, 0.01, 0], angularVelocity: [5, 200, 9] });
  world.createJoint({ type: 'distance', body, connectedBody, connectedAnchor: [-arm, 0, 0] });
  expect(topSpeed(world)).toBeLessThan(200);
});

test('a chain that is locked to a plane holds together as it swings', () => {
  const { world } = withFloor();
  const planar = { lockPosition: [false, false, true], lockRotation: [true, true, false] };
  let connectedBody = null;
  for (let i = 0; i < 5; i++) {
    const body = world.createBody({ shape: box({ size: [0.8, 0.2, 0.2] }), position: [i + 0.5, 9, 0], ...planar });
    world.createJoint({ type: 'hinge', body, connectedBody, anchor: [-0.5, 0, 0], axis: [0, 0, 1] });
    connectedBody = body;
  }
  let lowest = Infinity;
  run(world, 3, () => {
    lowest = Math.min(lowest, heightOf(connectedBody));
    const [x, y, z] = connectedBody.getPosition();
    expect([Math.hypot(x, y - 9) < 4.52, z]).toEqual([true, 0]);
  });
  expect(lowest).toBeLessThan(5);
});

describe.each([
  ['ball', ball()],
  ['crate', cube()],
])('a %s that a kinematic wall presses against its locks', (_, shape) => {
  test.each([0, 1e-6, 1e-4, 1e-2])('stays slow, with the wall %d rad off square', (tilt) => {
    for (const lockPosition of [
      [true, false, false],
      [true, true, true],
    ]) {
      const world = weightless();
      world.createBody({ shape, position: [0, 0.13, 0.07], lockPosition });
      const pose = { position: [-1.2, 0, 0], rotation: about([0, 1, 0], tilt) };
      world.createBody({ type: 'kinematic', shape: box({ size: [1, 4, 4] }), ...pose, linearVelocity: [0.5, 0, 0] });
      expect(topSpeed(world)).toBeLessThan(10);
    }
  });
});
