import { box, loadWorld, saveWorld, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { withForeignCaches } from '../save/support';
import { about, ball, cube, expectNear, G, heightOf, length, run, weightless, withFloor } from '../support/worlds';
import { GATE_INERTIA, measurePeriod, withGate, withLimb, X, Y, Z } from './rigs';

const TAU = 2 * Math.PI;

/** Links of half a metre along +X, each held to the last by the options for it. */
function buildArm(world, masses, optionsOf) {
  const joints = [];
  for (const [i, mass] of masses.entries()) {
    const shape = box({ size: [0.5, 0.1, 0.1] });
    const body = world.createBody({ shape, mass, position: [0.5 * i + 0.25, 0, 0], angularDamping: 0 });
    const connectedBody = joints.at(-1)?.body;
    joints.push(world.createJoint({ body, connectedBody, anchor: [-0.25, 0, 0], axis: Z, ...optionsOf(i) }));
  }
  return joints;
}

describe('a spring with a frequency', () => {
  test.each([0.01, 10, 1e4])('swings a gate of %s kg at that frequency, and after a change of mass', (mass) => {
    const { world, body, joint, swing } = withGate({ spring: { frequency: 1.5 } });
    for (const each of [mass, 30 * mass]) {
      body.mass = each;
      swing(1);
      expectNear(
        measurePeriod(world, 3, () => joint.angle),
        1 / 1.5,
        0.003,
      );
    }
  });

  test('overshoots by what its damping ratio says', () => {
    for (const dampingRatio of [0.3, 1]) {
      const { world, joint } = withGate({ spring: { frequency: 1, dampingRatio, target: 1 } });
      let most = 0;
      run(world, 3, () => (most = Math.max(most, joint.angle)));
      expectNear(most, 1 + Math.exp((-Math.PI * dampingRatio) / Math.sqrt(1 - dampingRatio ** 2)), 0.01);
    }
  });

  test.each(['slider', 'spring'])(
    'on a %s joint sags by g / ω², and moves two free bodies at its frequency',
    (type) => {
      const firm = (spring) => (type === 'spring' ? { ...spring, connectedAnchor: Y } : { spring, axis: Y });
      const world = new World();
      const body = world.createBody({ shape: ball(), mass: 37 });
      world.createJoint({ type, body, ...firm({ frequency: 2, dampingRatio: 1 }) });
      run(world, 3);
      expectNear(heightOf(body), -G / (2 * TAU) ** 2, 5e-4);
      expect(body.isSleeping).toBe(true);

      const space = weightless();
      const [light, heavy] = [1, 5].map((mass) => space.createBody({ shape: ball(), mass }));
      space.createJoint({ type, body: heavy, connectedBody: light, ...firm({ frequency: 2 }) });
      light.setLinearVelocity(Y);
      expectNear(
        measurePeriod(space, 3, () => light.getLinearVelocity()[1] - 1 / 6),
        0.5,
        0.003,
      );
    },
  );

  test('at a shoulder swings the whole arm, and follows what the hand takes and lets go', () => {
    const world = weightless();
    const shoulder = { type: 'hinge', spring: { frequency: 0.5 } };
    const [joint, , wrist] = buildArm(world, [3, 2, 1], (i) => (i === 0 ? shoulder : { type: 'fixed' }));
    const period = () => {
      wrist.body.addForce([0, joint.speed < 0 ? -1 : 1, 0], 'impulse');
      return measurePeriod(world, 7, () => joint.angle);
    };
    expectNear(period(), 2, 0.02);
    const load = world.createBody({ shape: cube(0.2), mass: 5, position: wrist.body.getWorldPoint([0.4, 0, 0]) });
    const grip = world.createJoint({ type: 'fixed', body: wrist.body, connectedBody: load });
    expectNear(period(), 2, 0.02);
    grip.remove();
    load.remove();
    expectNear(period(), 2, 0.02);
  });

  test('between two free links has its frequency', () => {
    const world = weightless();
    const [root, joint] = buildArm(world, [1, 4], () => ({ type: 'hinge', spring: { frequency: 1 } }));
    root.remove();
    joint.body.addTorque([0, 0, 0.01], 'impulse');
    expectNear(
      measurePeriod(world, 4, () => joint.angle),
      1,
      0.005,
    );
  });

  test('in a loop takes its own body: two on one gate are twice as stiff', () => {
    const { world, body, joint, swing } = withGate({ spring: { frequency: 1 } });
    world.createJoint({ type: 'hinge', body, anchor: [-0.7, 0.4, 0], axis: Y, spring: { frequency: 1 } });
    swing(1);
    expectNear(
      measurePeriod(world, 4, () => joint.angle),
      Math.SQRT1_2,
      0.005,
    );
  });

  test('is tuned alike after a restore to before it was weighed, and in a save', () => {
    const { world, body, swing } = withGate({ spring: { frequency: 1 } });
    run(world, 0.1);
    body.mass = 50;
    swing(1);
    const [checkpoint, file] = [world.checkpoint(), saveWorld(world)];
    run(world, 0.3);
    const [hash, { angle }] = [world.hash(), world.joints[0]];
    world.restore(checkpoint);
    const [loaded, rebuilt] = [file, withForeignCaches(file)].map((bytes) => loadWorld(bytes));
    for (const each of [world, loaded, rebuilt]) run(each, 0.3);
    expect([world.hash(), loaded.hash()]).toEqual([hash, hash]);
    expectNear(rebuilt.joints[0].angle, angle, 1e-4);
  });
});

describe("a spring's target speed", () => {
  test('takes away the lag of damping', () => {
    const lags = [0, 2].map((targetSpeed) => {
      const { world, joint } = withGate({ spring: { stiffness: 600, damping: 120, targetSpeed } });
      world.on('beforeStep', (dt) => joint.set({ spring: { target: 2 * (world.time + dt / 2) } }));
      run(world, 3);
      return 2 * world.time - joint.angle;
    });
    expectNear(lags, [(2 * 120) / 600, 0], 0.01);
  });

  test('on a ball joint is a spin in the axes of the body at rest', () => {
    const world = weightless();
    const body = world.createBody({ shape: ball(), rotation: about(Z, Math.PI / 2), angularDamping: 0 });
    world.createJoint({ type: 'ball', body, axis: [1, 1, 0], spring: { damping: 5, targetSpeed: [1, 2, 3] } });
    run(world, 0.5);
    run(world, 3, () => expectNear(body.getAngularVelocity(), [-2, 1, 3], 0.02));
  });
});

test('a short spring between tumbling bodies on the ground pulls by its stretch, and throws nothing', () => {
  const random = new Random(5);
  for (let i = 0; i < 12; i++) {
    const { world } = withFloor();
    const [body, connectedBody] = [100, 1].map((mass, k) =>
      world.createBody({ shape: cube(0.5), mass, position: [k, 0.5, 0], angularVelocity: random.vector(10) }),
    );
    const joint = world.createJoint({ type: 'spring', body, connectedBody, anchor: random.vector(1), stiffness: 300 });
    run(world, 1.5, () => expect(length(joint.getForce())).toBeLessThan(300 * (joint.distance + 0.3)));
  }
});

describe("a spring's cap", () => {
  test('is all that a stiff spring gives, and it holds what is less', () => {
    const { world, joint } = withGate({ spring: { stiffness: 1e6, damping: 1e3, target: 2, maxTorque: 5 } });
    run(world, 1);
    expectNear([joint.speed, joint.getTorque()[1]], [5 / GATE_INERTIA, 5], 0.01);

    const [held, dropped] = [11, 9].map((maxForce) => {
      const world = new World();
      const body = world.createBody({ shape: ball() });
      world.createJoint({ type: 'slider', body, axis: Y, spring: { stiffness: 1e5, damping: 1e3, maxForce } });
      run(world, 1);
      return body.getLinearVelocity()[1];
    });
    expectNear([held, dropped], [0, 9 - G], 0.01);
  });

  test('on a ball joint bounds the torque in any direction, and the target is still reached', () => {
    const random = new Random(3);
    for (let i = 0; i < 8; i++) {
      const target = about(random.direction(), 1.2);
      const { world, body, joint } = withLimb({
        type: 'ball',
        spring: { stiffness: 100, damping: 20, target, maxTorque: 2 },
      });
      let most = 0;
      run(world, 3, () => (most = Math.max(most, length(joint.getTorque()))));
      expectNear(most, 2, 0.06);
      expectNear(body.getRotation(), target, 0.003);
    }
  });

  test('on a ball joint holds just under it, about a slanted axis', () => {
    const turns = [1.9, 2.2].map((torque) => {
      const { world, body, joint } = withLimb({ type: 'ball', spring: { stiffness: 1e4, damping: 100, maxTorque: 2 } });
      world.on('beforeStep', () => body.addTorque([0.6 * torque, 0, 0.8 * torque]));
      run(world, 1);
      return joint.swingAngle;
    });
    expect(turns[0]).toBeLessThan(0.005);
    expect(turns[1]).toBeGreaterThan(0.4);
  });
});

describe('a rest rotation', () => {
  test('sets where the angle is zero, and reads back', () => {
    const { world, body, joint } = withGate({ restRotation: about(Y, 0.7), limits: { min: -1, max: 1 } });
    expectNear([joint.angle, ...joint.getRestRotation()], [-0.7, ...about(Y, 0.7)], 1e-6);
    joint.set({ spring: { frequency: 2, dampingRatio: 1 } });
    run(world, 2);
    expectNear(body.getRotation(), about(Y, 0.7), 0.002);
    joint.set({ restRotation: about(Y, 0.2) });
    expectNear(joint.angle, 0.5, 0.004);
    joint.set({ restRotation: null });
    expectNear(joint.angle, 0, 1e-6);
  });

  test.each(['fixed', 'slider', 'hinge'])('is pulled to by a %s joint from any rotation', (type) => {
    const random = new Random(8);
    for (const restRotation of [about(Y, Math.PI), ...Array.from({ length: 10 }, () => random.rotation())]) {
      const world = weightless();
      const [body, connectedBody] = [0, 1].map((x) => world.createBody({ shape: cube(0.5), position: [x, 0, 0] }));
      const joint = world.createJoint({ type, body, connectedBody, anchor: [0.5, 0, 0], axis: X, restRotation });
      run(world, 1.5);
      expectNear([joint.swingAngle, type === 'hinge' ? 0 : joint.angle], [0, 0], 0.002);
      expect(length(body.getAngularVelocity())).toBeLessThan(5);
    }
  });
});
