import { box, World } from 'ballast-physics';
import { vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { about, ball, cube, expectNear, G, heightOf, length, run, speedOf, weightless } from '../support/worlds';
import { DEGREE, measurePeriod, withLimb, X, Y, Z } from './rigs';

const scale = (vector, factor) => vector.map((part) => part * factor);

describe('a ball joint', () => {
  const LIMITS = { type: 'ball', swingLimit: 45 * DEGREE, twistLimits: { min: -30 * DEGREE, max: 30 * DEGREE } };

  test('keeps its limits under 5 N·m about each axis in turn', () => {
    const { world, body, joint } = withLimb(LIMITS);
    for (const axis of [X, Y, Z, scale(Y, -1), scale(X, -1), scale(Z, -1)]) {
      // Nothing damps the limb, so it is still flying round the cone when its turn ends.
      let widest = 0;
      for (let i = 0; i < 90; i++) {
        body.addTorque(scale(axis, 5));
        world.step();
        expect(joint.swingAngle).toBeLessThan(47 * DEGREE);
        expect(Math.abs(joint.angle)).toBeLessThan(32 * DEGREE);
        expectNear(joint.swingAngle, vec3.angle(body.getWorldVector(Y), Y), 1e-3);
        if (i >= 45) widest = Math.max(widest, joint.swingAngle);
      }
      if (axis[1] === 0) expect(widest).toBeGreaterThan(44 * DEGREE);
      else expectNear(joint.angle, axis[1] * 30 * DEGREE, 2 * DEGREE);
    }
  });

  test.each([0, 5, 120, 170])('keeps a swing limit of %s°', (limit) => {
    const { world, body, joint } = withLimb({ type: 'ball', swingLimit: limit * DEGREE });
    world.on('beforeStep', () => body.addTorque([0.6, 0, 0.8]));
    let widest = 0;
    run(world, 2, () => {
      widest = Math.max(widest, joint.swingAngle);
    });
    expectNear(widest, limit * DEGREE, DEGREE);
  });

  test.each([[X], [Y], [Z]])('has friction that holds up to its torque about %j', (axis) => {
    for (const torque of [1.9, 2.1]) {
      const { world, body, joint } = withLimb({ type: 'ball', friction: 2 });
      world.on('beforeStep', () => body.addTorque(scale(axis, torque)));
      run(world, 0.5);
      const turned = length(joint.getAngles());
      if (torque < 2) expect(turned).toBeLessThan(0.001);
      else expect(turned).toBeGreaterThan(0.05);
    }
  });

  test('is sprung to any rotation', () => {
    const random = new Random(2);
    const { world, body, joint } = withLimb({ type: 'ball', spring: { stiffness: 30, damping: 3 } });
    for (let i = 0; i < 12; i++) {
      const target = about(random.direction(), random.between(0, 2.3));
      joint.set({ spring: { target } });
      run(world, 2);
      for (const axis of [X, Y]) expectNear(body.getWorldVector(axis), vec3.transformQuat([], axis, target), 0.01);
    }
  });

  test('lets a thin rod circle without spinning it up', () => {
    const world = new World();
    const shape = box({ size: [0.03, 2, 0.03] });
    const body = world.createBody({ shape, position: [1, 0, 0], rotation: about(Z, Math.PI / 2), angularDamping: 0 });
    body.set({ linearVelocity: [0, 0, -3], angularVelocity: [0, 3, 0] });
    world.createJoint({ type: 'ball', body, anchor: [0, 1, 0] });
    const energy = () => G * (heightOf(body) + 1) + (2 / 3) * speedOf(body) ** 2;
    const start = energy();
    run(world, 10);
    expectNear(energy() / start, 1, 0.05);
    expect(Math.abs(body.getLocalVector(body.getAngularVelocity())[1])).toBeLessThan(1);
  });
});

describe('a slider', () => {
  function withSlider(options, axis = [1, 1, 0]) {
    const world = new World();
    const body = world.createBody({ shape: cube(), mass: 5 });
    return { world, body, joint: world.createJoint({ type: 'slider', body, axis, anchor: [0.3, 1, 2], ...options }) };
  }

  test('runs down a slope as on ice, without turning, and stops at its limit', () => {
    const { world, body, joint } = withSlider({ limits: { min: -5, max: 1 } });
    run(world, 1);
    expectNear(joint.speed, -G / Math.SQRT2, 0.005);
    run(world, 1);
    expectNear(joint.translation, -5, 0.001);
    expectNear(body.getPosition(), [-5 / Math.SQRT2, -5 / Math.SQRT2, 0], 0.003);
    expectNear(body.getRotation(), [0, 0, 0, 1], 0.001);
  });

  test('lifts with a motor that is strong enough, and sinks with one that is not', () => {
    for (const maxForce of [40, 100]) {
      const { world, joint } = withSlider({ motor: { speed: 1, maxForce } }, Y);
      run(world, 1);
      expectNear(joint.speed, Math.min(1, maxForce / 5 - G), 0.005);
    }
  });

  test('sags on its spring by weight over stiffness', () => {
    const { world, joint } = withSlider({ spring: { stiffness: 500, damping: 100, target: 1 } }, Y);
    run(world, 3);
    expectNear(joint.translation, 1 - (5 * G) / 500, 0.001);
  });

  test('flings a bead outward along a turning rod as cosh(ωt)', () => {
    const world = weightless();
    const connectedBody = world.createBody({ type: 'kinematic', angularVelocity: [0, 2, 0] });
    const body = world.createBody({ position: [1, 0, 0], linearVelocity: [0, 0, -2], angularVelocity: [0, 2, 0] });
    const joint = world.createJoint({ type: 'slider', body, connectedBody, connectedAnchor: [0, 0, 0] });
    run(world, 1);
    expectNear(joint.translation / Math.cosh(2), 1, 0.01);
  });
});

describe('between two anchors', () => {
  function hang(options, y = -1) {
    const world = new World();
    const body = world.createBody({ shape: ball(0.1), mass: 2, position: [0, y, 0] });
    return { world, body, joint: world.createJoint({ body, connectedAnchor: [0, 0, 0], ...options }) };
  }

  test('a rope is slack until it is taut, and can be wound in', () => {
    const { world, body, joint } = hang({ type: 'distance', maxDistance: 3 });
    run(world, 0.5);
    expectNear([speedOf(body), length(joint.getForce())], [G / 2, 0], 0.001);
    run(world, 2, () => expect(joint.distance).toBeLessThan(3.005));
    expectNear(joint.getForce(), [0, 2 * G, 0], 0.01);
    for (let i = 300; i >= 0; i--) {
      joint.maxDistance = i / 100;
      world.step();
    }
    run(world, 2);
    expect(joint.distance).toBeLessThan(0.001);
    expect([joint.minDistance, joint.maxDistance]).toEqual([0, 0]);
  });

  test('a rod holds a body up as well as down', () => {
    const { world, joint } = hang({ type: 'distance' }, 1.5);
    expect([joint.minDistance, joint.maxDistance]).toEqual([1.5, 1.5]);
    run(world, 1);
    expectNear(joint.distance, 1.5, 0.001);
  });

  test.each([50, 2000])('a spring of %s N/m has the period of theory', (stiffness) => {
    const { world, body } = hang({ type: 'spring', stiffness });
    world.canSleep = false;
    const period = 2 * Math.PI * Math.sqrt(2 / stiffness);
    expectNear(measurePeriod(world, 6 * period, () => heightOf(body) + 1 + (2 * G) / stiffness) / period, 1, 0.005);
  });

  test('a damped spring of no length settles at weight over stiffness', () => {
    const { world, body } = hang({ type: 'spring', stiffness: 200, damping: 20 }, 0);
    run(world, 4);
    expectNear(heightOf(body), (-2 * G) / 200, 0.001);
    expect(body.isSleeping).toBe(true);
  });
});

test('a fixed joint holds a beam out level, and reports its moment', () => {
  const world = new World();
  const body = world.createBody({ shape: box({ size: [4, 0.2, 0.2] }), mass: 10, position: [2, 0, 0] });
  const joint = world.createJoint({ type: 'fixed', body, anchor: [-2, 0, 0] });
  run(world, 1);
  expectNear(body.getPosition(), [2, 0, 0], 0.001);
  expectNear(joint.getTorque(), [0, 0, 20 * G], 0.1);
});

describe('a configurable joint', () => {
  const AXES = ['linearX', 'linearY', 'linearZ', 'angularX', 'angularY', 'angularZ'];
  const coordinates = (joint) => [...joint.getOffset(), ...joint.getAngles()];

  test.each(AXES)('moves on %s alone, from limit to limit', (name) => {
    const limits = { min: -0.4, max: 0.9 };
    const { world, body, joint } = withLimb({ type: 'configurable', axis: X, [name]: { limits } });
    for (const sign of [1, -1]) {
      const along = scale([X, Y, Z][AXES.indexOf(name) % 3], 5 * sign);
      run(world, 2, () => (name.startsWith('linear') ? body.addForce(along) : body.addTorque(along)));
      const expected = AXES.map((each) => (each !== name ? 0 : sign > 0 ? limits.max : limits.min));
      expectNear(coordinates(joint), expected, 0.02);
    }
  });

  test('reaches a target on all six axes at once', () => {
    const targets = [0.5, -1, 0.2, 4, 0.7, -0.9];
    const springs = AXES.map((name, i) => [name, { spring: { stiffness: 100, damping: 25, target: targets[i] } }]);
    const { world, joint } = withLimb({ type: 'configurable', ...Object.fromEntries(springs) });
    run(world, 4);
    expectNear(coordinates(joint), targets, 0.002);
  });

  test('steers a wheel that spins', () => {
    const { world, body, joint } = withLimb({
      type: 'configurable',
      anchor: [0, 0, 0],
      secondaryAxis: Z,
      angularX: { motor: { speed: 40 } },
      angularY: { spring: { stiffness: 500, damping: 30, target: 0.6 } },
    });
    run(world, 2);
    expectNear(body.getWorldVector(Y), [-Math.sin(0.6), Math.cos(0.6), 0], 0.005);
    expectNear(joint.angle, 80, 0.2);
  });

  test('with any axes free, keeps the momentum of a tumbling pair and adds no energy', () => {
    const random = new Random(3);
    for (let trial = 0; trial < 40; trial++) {
      const world = weightless({ canSleep: false });
      const pair = [1, 3].map((mass) =>
        world.createBody({
          shape: ball(),
          mass,
          position: random.vector(),
          rotation: random.rotation(),
          linearVelocity: random.vector(),
          angularVelocity: random.vector(3),
          angularDamping: 0,
        }),
      );
      const sum = (part) => pair.map(part).reduce((a, b) => a.map((x, i) => x + b[i]));
      const momentum = (body) => scale(body.getLinearVelocity(), body.mass);
      const spin = (body) => scale(body.getAngularVelocity(), 0.1 * body.mass);
      const totals = () =>
        sum((body) => [
          ...momentum(body),
          ...vec3.add([], spin(body), vec3.cross([], body.getPosition(), momentum(body))),
        ]);
      const energy = () =>
        sum((body) => [body.mass * (speedOf(body) ** 2 + 0.1 * length(body.getAngularVelocity()) ** 2)])[0];
      const motions = AXES.map((name) => [name, random.pick(['locked', { limits: { min: -0.8, max: 0.8 } }])]);
      const [body, connectedBody] = pair;
      const placing = { anchor: random.vector(0.5), axis: random.direction() };
      const joint = world.createJoint({
        type: 'configurable',
        body,
        connectedBody,
        ...placing,
        ...Object.fromEntries(motions),
      });
      const [before, startEnergy] = [totals(), energy()];
      run(world, 2);
      expectNear(totals(), before, 0.02);
      expect(energy()).toBeLessThan(1.01 * startEnergy);
      for (const [i, value] of coordinates(joint).entries()) {
        expect(Math.abs(value)).toBeLessThan(motions[i][1] === 'locked' ? 0.01 : 0.81);
      }
    }
  });
});
