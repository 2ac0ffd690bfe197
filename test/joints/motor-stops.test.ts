/** A motor that has gone as far as it can comes to rest there, and sleeps. */

import { World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { ball, cube, expectNear, run } from '../support/worlds';
import { X, Y } from './rigs';

describe('a motor that drives a limited joint through gears', () => {
  /** The driven joint moves by the product of the ratios for each radian of the motor. */
  function build(type, mass, motor, ratios, options = {}) {
    const world = new World();
    const addWheel = (z, settings = {}) =>
      world.createJoint({
        type: 'hinge',
        body: world.createBody({ shape: ball(0.15), mass: 5, position: [0, 0, z] }),
        axis: Y,
        ...settings,
      });
    const driver = addWheel(1, { motor });
    const body = world.createBody({ shape: cube(0.2), mass });
    const driven = world.createJoint({ type, body, axis: X, limits: { min: -0.5, max: 0.5 }, ...options });
    let connectedJoint = driver;
    for (const [i, ratio] of ratios.entries()) {
      const joint = i === ratios.length - 1 ? driven : addWheel(2 + i);
      world.createJoint({ type: 'gear', joint, connectedJoint, ratio });
      connectedJoint = joint;
    }
    return { world, driver, driven, body, read: () => (type === 'hinge' ? driven.angle : driven.translation) };
  }

  test.each(['slider', 'hinge'])('sleeps at either limit of a %s, and sets off again', (type) => {
    for (const ratios of [[0.15], [-2], [-0.5, 3, 0.2]]) {
      for (const mass of [0.1, 10, 500]) {
        for (const speed of [2, -20]) {
          for (const maxTorque of [1000, Infinity]) {
            const { world, driver, body, read } = build(type, mass, { speed, maxTorque }, ratios);
            const end = 0.5 * Math.sign(ratios.reduce((product, ratio) => product * ratio, speed));
            for (const sign of [1, -1]) {
              driver.motor = { speed: sign * speed, maxTorque };
              run(world, 8);
              expectNear(read(), sign * end, 0.002);
              expect(body.isSleeping, `${[ratios, mass, speed, maxTorque]}`).toBe(true);
            }
          }
        }
      }
    }
  });

  test('sleeps where that joint has a motor too', () => {
    const { world, body, read } = build('slider', 10, { speed: 5, maxTorque: 100 }, [0.15], {
      motor: { speed: 0.75, maxForce: 5000 },
    });
    run(world, 4);
    expectNear(read(), 0.5, 0.002);
    expect(body.isSleeping).toBe(true);
  });

  test.each([1, -1])('stays awake while it creeps to a limit or from one, with a sign of %d', (sign) => {
    const limits = { min: -0.0005, max: 0.0005 };
    const { world, driver, body } = build('slider', 10, { speed: sign * 0.002 }, [0.01], { limits });
    run(world, 10);
    expectNear(driver.angle, sign * 0.02, 0.001);
    expect(body.isSleeping).toBe(false);
  });
});

describe('a winch that is wound right in', () => {
  const damped = { shape: cube(0.5), linearDamping: 2, angularDamping: 2 };
  const LOADS = {
    'a load by its centre': (world, mass) => ({ body: world.createBody({ ...damped, mass, position: X }) }),
    'a load by its top': (world, mass) => ({
      body: world.createBody({ ...damped, mass, position: X }),
      anchor: [0, 0.25, 0],
    }),
    'a light hook under a load': (world, mass) => {
      const body = world.createBody({ ...damped, mass: mass / 100, position: X });
      const load = world.createBody({ ...damped, mass, position: [1, -1, 0] });
      world.createJoint({ type: 'ball', body: load, connectedBody: body, anchor: [0, 0.75, 0] });
      return { body, anchor: [0, 0.25, 0] };
    },
  };

  test.each(Object.keys(LOADS))('holds %s still', (name) => {
    for (const minDistance of [undefined, 0, 0.0001, 0.003, 0.005, 0.05]) {
      for (const mass of [0.05, 80, 2000]) {
        for (const speed of [-0.5, -10]) {
          const world = new World();
          const joint = world.createJoint({
            type: 'distance',
            ...LOADS[name](world, mass),
            connectedAnchor: [0, 2, 0],
            minDistance,
            motor: { speed, maxForce: 60 * mass },
          });
          run(world, 20);
          expect(joint.body.isSleeping, `${[minDistance, mass, speed]}`).toBe(true);
          expectNear(joint.distance, Math.max(minDistance ?? 0, 0.004), 0.0005);
          expect(joint.minDistance).toBe(minDistance ?? 0);
        }
      }
    }
  });
});
