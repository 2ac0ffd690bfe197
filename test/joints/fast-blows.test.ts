/** A ball strikes a body that a gear, a pulley or a path holds. It must rebound alike whether the solver or a sweep finds the hit. */

import { box } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { about, ball, expectNear, length, run, STEP, speedOf, validate, weightless } from '../support/worlds';
import { X, Y, Z } from './rigs';

const BOUNCINESS = 0.8;
const material = { bounciness: BOUNCINESS, staticFriction: 0, dynamicFriction: 0 };
const SPEEDS = [5, 10, 12, 14, 20, 100, 400];
const MASSES = [0.2, 2, 50];

const addPaddle = (world, mass) => world.createBody({ shape: box({ size: [0.2, 1, 1] }), mass, material });

/** A ball of 1 kg flies along X at the paddle. Returns its speed afterwards as a share of that before. */
function shoot(world, speed, afterEach?) {
  const shot = world.createBody({
    shape: ball(0.1),
    mass: 1,
    material,
    position: [-0.2 - 2.4 * speed * STEP, 0, 0],
    linearVelocity: [speed, 0, 0],
  });
  run(world, 5 * STEP, afterEach);
  validate(world);
  return shot.getLinearVelocity()[0] / speed;
}

const reboundFrom = (mass) => (1 - BOUNCINESS * mass) / (1 + mass);

function addRack(world, body, ratio, options = {}) {
  const pinion = world.createBody({ shape: ball(0.25), mass: 1, position: [0, 5, 0], angularDamping: 0 });
  const connectedJoint = world.createJoint({ type: 'hinge', body: pinion, axis: Z, ...options });
  const joint = world.createJoint({ type: 'slider', body, axis: X });
  return world.createJoint({ type: 'gear', joint, connectedJoint, ratio });
}

const addPath = (world, body, from, options = {}) =>
  world.createJoint({ type: 'path', body, points: [from, from.map((part) => -part)], ...options });

const HOLDS = {
  'a path': (world, body) => addPath(world, body, [0, -5, 0]),
  'an aligned path': (world, body) => addPath(world, body, [0, -5, 0], { align: true }),
  'the limit of a path': (world, body) => addPath(world, body, [-5, 0, 0], { limits: { min: 0, max: 5 } }),
  'the motor of a path': (world, body) => addPath(world, body, [-5, 0, 0], { motor: { speed: 0 } }),
  'a taut pulley': (world, body) => world.createJoint({ type: 'pulley', body, pivot: [-3, 0, 0] }),
  'a locked rack': (world, body) => addRack(world, body, 0.1, { limits: { min: 0, max: 0 } }),
};

describe.each(['awake', 'asleep'])('a paddle that is %s', (state) => {
  const settle = (world, paddle) => {
    if (state === 'asleep') run(world, 2);
    expect(paddle.isSleeping).toBe(state === 'asleep');
  };

  test.each(Object.keys(HOLDS))('is a wall when held by %s, which bears the blow', (name) => {
    for (const mass of MASSES) {
      for (const speed of SPEEDS) {
        const world = weightless();
        const paddle = addPaddle(world, mass);
        const joint = HOLDS[name](world, paddle);
        settle(world, paddle);
        let impulse = 0;
        const rebound = shoot(world, speed, () => {
          impulse += joint.getForce()[0] * STEP;
          expect(length(paddle.getPosition())).toBeLessThan(0.001);
        });
        expectNear(rebound, -BOUNCINESS, 0.01);
        expectNear(impulse / speed, -1 - BOUNCINESS, 0.02);
      }
    }
  });

  test.each([1, -0.1, 0.01])('has the inertia of its pinion, at a ratio of %f', (ratio) => {
    for (const mass of MASSES) {
      for (const speed of SPEEDS) {
        const world = weightless();
        const paddle = addPaddle(world, mass);
        addRack(world, paddle, ratio);
        settle(world, paddle);
        expectNear(shoot(world, speed), reboundFrom(mass + (0.4 * 0.25 ** 2) / ratio ** 2), 0.01);
      }
    }
  });

  test('has the mass of its counterweight', () => {
    for (const mass of MASSES) {
      for (const speed of SPEEDS) {
        const world = weightless();
        const body = addPaddle(world, mass);
        const connectedBody = world.createBody({ shape: ball(0.2), mass: 3, position: [0, 5, 0] });
        world.createJoint({ type: 'pulley', body, connectedBody, pivot: [-3, 0, 0], connectedPivot: [0, 100, 0] });
        settle(world, body);
        expectNear(shoot(world, speed), reboundFrom(mass + 3), 0.01);
      }
    }
  });

  test('has the mass of the frame that its gear is on', () => {
    for (const mass of MASSES) {
      for (const speed of SPEEDS) {
        const world = weightless();
        const body = addPaddle(world, mass);
        const add = (x) => world.createBody({ shape: ball(0.2), mass: 2, position: [x, 0, 0] });
        const slide = (each, connectedBody) =>
          world.createJoint({ type: 'slider', body: each, connectedBody, axis: X });
        // The paddle moves as far as the far body does against its frame, and those two recoil as a mass of 1 kg.
        world.createJoint({ type: 'gear', joint: slide(body, undefined), connectedJoint: slide(add(200), add(100)) });
        settle(world, body);
        expectNear(shoot(world, speed), reboundFrom(mass + 1), 0.01);
      }
    }
  });
});

test('a load that swings on a pulley is free to swing faster', () => {
  for (const mass of MASSES) {
    for (const speed of SPEEDS) {
      const world = weightless();
      const body = addPaddle(world, mass);
      body.setLinearVelocity([0.5, 0, 0]);
      world.createJoint({ type: 'pulley', body, pivot: [0, 1000, 0] });
      expectNear(shoot(world, speed), reboundFrom(mass) * (1 - 0.5 / speed) + 0.5 / speed, 0.01);
    }
  }
});

test('a blow breaks a path that is too weak for it', () => {
  for (const speed of SPEEDS) {
    for (const share of [0.5, 2]) {
      const world = weightless();
      const breakForce = (share * (1 + BOUNCINESS) * speed) / STEP;
      const joint = addPath(world, addPaddle(world, 2), [0, -5, 0], { breakForce });
      shoot(world, speed);
      expect(joint.enabled).toBe(share > 1);
    }
  }
});

test('a bat that a motor drives through a gear does not give way', () => {
  for (const mass of MASSES) {
    for (const speed of [5, 10, 20, 40]) {
      for (const angle of [-2, -2.13, -2.26]) {
        const world = weightless();
        const bat = world.createBody({
          shape: box({ size: [2.4, 0.02, 0.1] }),
          mass,
          material,
          rotation: about(Z, angle),
        });
        const wheel = world.createBody({ shape: ball(0.2), position: [0, 0, 3] });
        const joint = world.createJoint({ type: 'hinge', body: bat, axis: Z });
        const connectedJoint = world.createJoint({ type: 'hinge', body: wheel, axis: Y, motor: { speed } });
        world.createJoint({ type: 'gear', joint, connectedJoint });
        const shot = world.createBody({ shape: ball(0.05), mass: 1, material, position: [1, 0.06, 0] });
        run(world, 0.5);
        expectNear(speedOf(shot) / speed, 1 + BOUNCINESS, 0.02);
      }
    }
  }
});
