import { World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { kineticEnergyOf } from '../support/energy';
import { ball, expectNear, G, heightOf, run, speedOf, weightless } from '../support/worlds';
import { GATE_INERTIA, withGate, withLimb, X, Y } from './rigs';

/** A ball of 4 kg on an upright slider. */
function withLift(options, world = new World()) {
  const body = world.createBody({ shape: ball(), mass: 4 });
  return { world, body, joint: world.createJoint({ type: 'slider', body, axis: Y, ...options }) };
}

/** A load of 20 kg that hangs 30 m below a hook. */
function withRope(options) {
  const world = new World();
  const body = world.createBody({ shape: ball(), mass: 20 });
  return { world, body, joint: world.createJoint({ type: 'distance', body, connectedAnchor: [0, 30, 0], ...options }) };
}

describe('soft limits', () => {
  test.each([400, 1e4, 1e9])('of stiffness %s give by the load over it, and sleep', (stiffness) => {
    const spring = { stiffness, damping: 2 * Math.sqrt(4 * stiffness) };
    const { world, body, joint } = withLift({ limits: { min: -0.5, spring } });
    run(world, 0.25);
    expectNear(speedOf(body), 0.25 * G, 1e-3);
    run(world, 3);
    expectNear(joint.translation, -0.5 - (4 * G) / stiffness, 5e-4);
    expectNear(joint.getForce(), [0, 4 * G, 0], 0.2);
    expect(body.isSleeping).toBe(true);
  });

  test.each([-3, 3])('are passed by v / ω at %s rad/s, and give the speed back', (speed) => {
    const { world, joint, swing } = withGate({ limits: { min: -1, max: 1, spring: { frequency: 1 } } });
    swing(speed);
    let most = 0;
    run(world, 1.1, () => (most = Math.max(most, Math.abs(joint.angle))));
    expectNear([most, joint.speed], [1 + 3 / (2 * Math.PI), -speed], 0.01);
  });

  test('stall a motor at its cap, and stop one that has none', () => {
    const angles = [20, Infinity].map((maxTorque) => {
      const limits = { max: 0.5, spring: { stiffness: 100, damping: 30 } };
      const { world, joint } = withGate({ limits, motor: { speed: 1, maxTorque } });
      run(world, 4);
      return joint.angle;
    });
    expectNear(angles, [0.7, 0.5], 0.005);
  });
});

describe('bouncy limits', () => {
  test.each([0.3, 0.8, 1])('of %s give back that share of any speed', (bounciness) => {
    for (const speed of [-20, -3.1, -1, 0.5, 2.3, 7]) {
      const { world, joint, swing } = withGate({ limits: { min: -0.4, max: 0.4, bounciness } });
      swing(speed);
      while (joint.speed * speed > 0) world.step();
      expectNear(joint.speed / speed, -bounciness, 0.01);
    }
  });

  test('return a dropped weight to e² of its height, never higher, and let it sleep', () => {
    for (const bounciness of [0.6, 1]) {
      const { world, body, joint } = withLift({ limits: { min: -1, bounciness } });
      let top = -1;
      run(world, 0.5);
      run(world, 8, () => (top = Math.max(top, joint.translation)));
      expectNear(top, bounciness ** 2 - 1, 0.04);
      expect(top).toBeLessThan(0.002);
      expect(body.isSleeping).toBe(bounciness < 1);
    }
  });
});

describe('an oval cone', () => {
  const reachOf = (joint) => {
    const [, y, z] = joint.getAngles();
    return Math.hypot(y / joint.swingLimit[0], z / joint.swingLimit[1]);
  };

  test.each(['ball', 'configurable'])('of a %s joint holds a torque where the ellipse faces it', (type) => {
    const free = type === 'ball' ? {} : { angularY: 'free', angularZ: 'free' };
    for (const turn of [0, 0.5, 1.2, Math.PI / 2, 2.5, 4]) {
      const { world, body, joint } = withLimb({ type, swingLimit: [0.2, 0.5], secondaryAxis: X, ...free });
      body.set({ angularDamping: 20, linearDamping: 20 });
      // The joint's Y is the world's X, and its Z is −Z.
      const [y, z] = [Math.cos(turn), Math.sin(turn)];
      world.on('beforeStep', () => body.addTorque([3 * y, 0, -3 * z]));
      if (type === 'ball') joint.set({ twistLimits: { min: 0, max: 0 } });
      run(world, 3);
      const support = Math.hypot(0.2 * y, 0.5 * z);
      expectNear(reachOf(joint), 1, 0.005);
      expectNear(joint.getAngles().slice(1), [(0.04 * y) / support, (0.25 * z) / support], 0.01);
    }
  });

  test.each([
    [0.3, 1.2],
    [2, 0.8],
    [1, 0.05],
    [0, 0.8],
  ])('of %s by %s keeps a thrown limb within it, and adds no energy', (y, z) => {
    const random = new Random(2);
    for (let i = 0; i < 6; i++) {
      const { world, body, joint } = withLimb({ type: 'ball', swingLimit: [y, z] });
      body.addTorque(
        random.vector(1).map((part, axis) => (axis === 1 ? 0 : 1.5 * part)),
        'impulse',
      );
      world.step();
      const start = kineticEnergyOf(body);
      run(world, 2, () => {
        const [, aboutY, aboutZ] = joint.getAngles();
        expect(Math.hypot(aboutY / (y + 0.04), aboutZ / (z + 0.04))).toBeLessThan(1);
        expect(kineticEnergyOf(body)).toBeLessThan(1.02 * start);
      });
    }
  });
});

describe('friction', () => {
  test('stops a gate in I·ω² / 2τ', () => {
    const { world, body, joint, swing } = withGate({ friction: 10 });
    swing(2);
    run(world, 3);
    expectNear(joint.angle, (GATE_INERTIA * 4) / 20, 0.01);
    expect(body.isSleeping).toBe(true);
  });

  test.each([
    [41, null, 0],
    [30, null, 30 / 4 - G],
    [10, { speed: 9, maxForce: 60 }, 50 / 4 - G],
    [10, { speed: 9, maxForce: 45 }, 0],
    [10, { speed: 9, maxForce: 20 }, 30 / 4 - G],
    [10, { speed: 2 }, 2],
  ])('of %s N on a slider, with the motor %j', (friction, motor, speed) => {
    const { world, joint } = withLift({ friction, motor });
    run(world, 1);
    expectNear(joint.speed, speed, 0.01);
  });
});

describe('a winch', () => {
  test('winds in to one limit and pays out to the other, bears the load, and sleeps there', () => {
    const { world, body, joint } = withRope({ minDistance: 28, maxDistance: 31, motor: { speed: -2 } });
    run(world, 0.5);
    expectNear([body.getLinearVelocity()[1], joint.getForce()[1]], [2, 20 * G], 0.05);
    run(world, 2);
    expectNear(joint.distance, 28, 0.002);
    expect(body.isSleeping).toBe(true);
    joint.set({ motor: { speed: 3 } });
    run(world, 2);
    expectNear(joint.distance, 31, 0.002);
    expect(body.isSleeping).toBe(true);
  });

  test('has no limits unless given, and slips under more than its strength', () => {
    const { world, body, joint } = withRope({ motor: { speed: -1, maxForce: 150 } });
    expect([joint.minDistance, joint.maxDistance]).toEqual([0, Infinity]);
    run(world, 1);
    expectNear(body.getLinearVelocity()[1], 150 / 20 - G, 0.01);
  });

  test('that is wound right in holds its load at the hook', () => {
    const { world, body, joint } = withRope({ connectedAnchor: [0, 2, 0], motor: { speed: -2 } });
    run(world, 4);
    expect(joint.distance).toBeLessThan(0.005);
    expect(body.isSleeping).toBe(true);
  });
});

describe('a limit that moves', () => {
  test.each([0.3, 3, 6, 12, -3])('at %s m/s gives a load on a rope that speed', (speed) => {
    const { world, body, joint } = withRope({ maxDistance: 30 });
    world.on('beforeStep', (dt) => (joint.maxDistance -= speed * dt));
    run(world, 1);
    run(world, 0.5, () => {
      expectNear([body.getLinearVelocity()[1], joint.getForce()[1] / 20], [speed, G], 0.05);
      expectNear(joint.distance, joint.maxDistance, 0.002);
    });
  });

  test('pushes a gate along, and leaves it swinging', () => {
    const { world, joint } = withGate({ limits: { min: 0 } });
    run(world, 0.5, (i) => joint.set({ limits: { min: (5 * (i + 1)) / 60 } }));
    run(world, 0.2);
    expectNear(joint.speed, 5, 0.05);
  });

  test.each([0.05, 5])('once, by %s m, throws nothing', (move) => {
    const { world, body, joint } = withRope({ maxDistance: 30 });
    run(world, 0.1);
    joint.maxDistance -= move;
    run(world, 2, () => expect(heightOf(body)).toBeLessThan(move + 0.002));
    expectNear(heightOf(body), move, 0.002);
  });
});

test.each([3, 30, 1000, 1e6])('a joint that is opened by %s m drags its partner at about 4 m/s', (distance) => {
  for (const type of ['ball', 'hinge', 'fixed', 'distance', 'slider']) {
    for (const mass of [1, 100]) {
      const world = weightless();
      const body = world.createBody({ shape: ball(), position: [1, 0, 0] });
      const connectedBody = world.createBody({ shape: ball(), mass });
      const anchors = type === 'distance' ? { connectedAnchor: [0, 0, 0] } : { anchor: [-0.5, 0, 0] };
      const joint = world.createJoint({ type, body, connectedBody, ...anchors });
      connectedBody.setPosition([0, distance, 0]);
      let before = body.getWorldPoint(joint.getAnchor());
      run(world, 1, () => {
        const now = body.getWorldPoint(joint.getAnchor());
        const pace = 60 * Math.hypot(...now.map((part, i) => part - before[i]));
        expect(pace, `${type} ${mass}`).toBeLessThan(4.5);
        // It swings about the anchor as a pendulum does whose pivot sets off, which can double the speed.
        expect(speedOf(body)).toBeLessThan(8);
        before = now;
      });
    }
  }
});
