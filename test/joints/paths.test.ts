import { box, loadWorld, saveWorld, World } from 'ballast-physics';
import { vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { ball, expectNear, expectRefusal, G, heightOf, length, run, speedOf, weightless } from '../support/worlds';
import { measurePeriod, X, Y } from './rigs';

const TURN = 2 * Math.PI;
const sample = (count, place) => Array.from({ length: count }, (_, i) => place(i / count));
/** Upright, from its lowest point at the origin. */
const hoop = (radius, count = 24) =>
  sample(count, (t) => [radius * Math.sin(TURN * t), radius * (1 - Math.cos(TURN * t)), 0]);
const LINE = [
  [0, 0, 0],
  [10, 0, 0],
];

function thread(world, points, options = {}, bodyOptions = {}) {
  const body = world.createBody({ shape: ball(0.5), mass: 2, position: points[0], angularDamping: 0, ...bodyOptions });
  return { world, body, path: world.createJoint({ type: 'path', body, points, ...options }) };
}

const turned = (body, axis) => [...vec3.transformQuat([0, 0, 0], axis, body.getRotation())];

describe('a rail', () => {
  test('is the circle through points that are unevenly spaced on one, and is measured in metres', () => {
    const points = sample(24, (t) => TURN * t + 0.6 * Math.sin(TURN * t)).map((a) => [
      3 * Math.cos(a),
      0,
      3 * Math.sin(a),
    ]);
    const { path } = thread(weightless(), [...points, points[0]], { closed: true });
    expectNear(path.length, 3 * TURN, 2e-3);
    for (let s = -5; s < 25; s += 0.7) {
      expectNear(path.getPointAt(s), [3 * Math.cos(s / 3), 0, 3 * Math.sin(s / 3)], 3e-3);
      expectNear(path.getDirectionAt(s), [-Math.sin(s / 3), 0, Math.cos(s / 3)], 3e-3);
    }
  });

  test('is straight through points in a line', () => {
    const { path } = thread(
      weightless(),
      [0, 0.01, 5, 5, 5.2, 40].map((x) => [x, 0, 0]),
    );
    for (let s = 0; s <= 40; s += 2.5) expectNear(path.getPointAt(s), [s, 0, 0], 1e-6);
  });
});

describe('a path', () => {
  test.each([false, true])('swings a bead in a hoop with the period of a pendulum (align: %s)', (align) => {
    const { world, body } = thread(
      new World({ canSleep: false }),
      hoop(2),
      { closed: true, align },
      { linearVelocity: [0.2, 0, 0] },
    );
    // An aligned ball also has to be turned.
    const inertia = 2 ** 2 + (align ? 0.4 * 0.5 ** 2 : 0);
    expectNear(
      measurePeriod(world, 10, () => body.getPosition()[0]),
      TURN * Math.sqrt(inertia / (2 * G)),
      0.01,
    );
  });

  test.each([10, 60])('loops the loop from %d m/s, pressing as hard as it should and keeping its energy', (speed) => {
    const { world, body, path } = thread(new World(), hoop(2), { closed: true }, { linearVelocity: [speed, 0, 0] });
    const peaks = [];
    run(world, 10, () => {
      expectNear(Math.sqrt(speedOf(body) ** 2 + 2 * G * heightOf(body)), speed, 0.004 * speed);
      expect(path.distance).toBeLessThan(1e-3);
      peaks.push(length(path.getForce()));
    });
    const most = 2 * (speed ** 2 / 2 + G);
    expectNear(Math.max(...peaks), most, 0.02 * most);
    expect(path.translation).toBeGreaterThan(5 * path.length);
  });

  test('carries a train over hills and bends, and it keeps its energy', () => {
    const world = new World();
    const hills = sample(14, (t) => TURN * t).map((a) => [9 * Math.sin(a), 2 * Math.cos(2 * a), 6 * Math.cos(a)]);
    const { path: guide } = thread(weightless(), hills, { closed: true });
    const carts = [50, 2000, 50].map((mass, i) => {
      const start = {
        mass,
        position: guide.getPointAt(1.5 * i),
        linearVelocity: guide.getDirectionAt(1.5 * i).map((x) => 8 * x),
      };
      return thread(world, hills, { closed: true, align: true }, start).body;
    });
    for (const i of [0, 2])
      world.createJoint({ type: 'distance', body: carts[i], connectedBody: carts[1], connectedAnchor: [0, 0, 0] });
    const energyOf = (body) =>
      body.mass * (G * heightOf(body) + (speedOf(body) ** 2 + 0.1 * length(body.getAngularVelocity()) ** 2) / 2);
    const energy = () => carts.reduce((sum, body) => sum + energyOf(body), 0);
    world.step();
    const start = energy();
    run(world, 6, () => expectNear(energy(), start, 0.005 * start));
  });

  test('keeps to its own stretch where the rail crosses itself', () => {
    const eight = sample(32, (t) => [4 * Math.sin(TURN * t), 0, 2 * Math.sin(2 * TURN * t)]);
    const { world, body, path } = thread(new World(), eight, { closed: true, motor: { speed: 5 } });
    run(world, 10, () => expectNear(body.getPosition(), path.getPointAt(5 * world.time), 0.02));
    expectNear([path.translation, path.speed], [50, 5], 0.02);
  });

  test('keeps a cart upright on a spiral ramp, with its axis along the rail', () => {
    const spiral = sample(36, (t) => [3 * Math.cos(3 * TURN * t), -12 * t, 3 * Math.sin(3 * TURN * t)]);
    const { world, body, path } = thread(
      new World(),
      spiral,
      { align: true, axis: X },
      { shape: box({ size: [1, 0.3, 0.5] }) },
    );
    run(world, 1);
    run(world, 6, () => {
      expectNear(turned(body, X), path.getDirectionAt(path.translation), 5e-3);
      expectNear(turned(body, [0, 0, 1])[1], 0, 5e-3);
    });
    expect(path.translation).toBeGreaterThan(40);
  });

  test('turns a cart over in a loop, and brings it round a knotted rail as it began', () => {
    const loop = thread(new World(), hoop(2), { closed: true, align: true, motor: { speed: TURN } });
    run(loop.world, 1);
    expectNear(turned(loop.body, Y), [0, -1, 0], 0.01);

    const knot = sample(40, (t) => TURN * t).map((a) => [
      Math.sin(a) + 2 * Math.sin(2 * a),
      Math.cos(a) - 2 * Math.cos(2 * a),
      -Math.sin(3 * a),
    ]);
    const { world, body, path } = thread(new World(), knot, { closed: true, align: true });
    path.set({ motor: { speed: 8 }, limits: { max: path.length } });
    run(world, 5);
    expectNear([turned(body, X), turned(body, Y)].flat(), [...X, ...Y], 5e-3);
  });

  test('stops at its ends and its limits however strong its motor is, and then sleeps', () => {
    const { world, body, path } = thread(new World(), LINE, { motor: { speed: 50 } });
    for (const [changes, x] of [
      [{}, 10],
      [{ limits: { max: 7 } }, 7],
      [{ limits: { min: 2 }, motor: { speed: -50 } }, 2],
      [{ limits: null }, 0],
    ]) {
      path.set(changes);
      run(world, 2);
      expectNear(body.getPosition(), [x, 0, 0], 2e-3);
      expect(body.isSleeping).toBe(true);
    }
  });

  test('has a motor of limited force, and friction', () => {
    const { world, path } = thread(new World(), LINE, { motor: { speed: 9, maxForce: 5 }, friction: 1 });
    run(world, 1);
    expectNear(path.speed, 2, 1e-3);
    expectNear(path.getForce(), [4, 2 * G, 0], 0.01);
  });

  test('has limits that bounce, or are soft', () => {
    for (const speed of [3, -4.1, 17]) {
      const start = { position: [5, 0, 0], linearVelocity: [speed, 0, 0] };
      const { world, path } = thread(new World(), LINE, { limits: { min: 3, max: 7, bounciness: 0.5 } }, start);
      run(world, 4 / Math.abs(speed));
      expectNear(path.speed, -0.5 * speed, 1e-3);
    }
    const limits = { max: 1, spring: { frequency: 1, dampingRatio: 1 } };
    const { world, path } = thread(
      new World(),
      [
        [0, 0, 0],
        [0, -5, 0],
      ],
      { limits },
    );
    run(world, 4);
    expectNear(path.translation, 1 + G / TURN ** 2, 5e-3);
  });

  test('pushes back on the body that carries its rail', () => {
    const world = weightless();
    const carrier = world.createBody({ shape: ball(2), mass: 6, angularDamping: 0 });
    const { body, path } = thread(
      world,
      hoop(1),
      { closed: true, connectedBody: carrier },
      { linearVelocity: [4, 0, 0] },
    );
    run(world, 5);
    const [v, w] = [body, carrier].map((each) => each.getLinearVelocity());
    expectNear(
      [0, 1, 2].map((i) => 2 * v[i] + 6 * w[i]),
      [8, 0, 0],
      1e-3,
    );
    expectNear(2 * length(v) ** 2 + 6 * length(w) ** 2 + 9.6 * length(carrier.getAngularVelocity()) ** 2, 32, 0.1);
    expect(path.distance).toBeLessThan(1e-3);
  });

  test('draws a body on to the rail, and finds it again after a teleport', () => {
    const { world, body, path } = thread(weightless(), hoop(2), { closed: true }, { position: [3, 2, 0] });
    run(world, 1);
    expectNear(body.getPosition(), [2, 2, 0], 2e-3);
    body.set({ position: [-2, 2, 0] });
    run(world, 0.5);
    expectNear(body.getPosition(), [-2, 2, 0], 2e-3);
    expectNear(path.getPointAt(path.translation), [-2, 2, 0], 2e-3);
  });

  test('keeps its laps and its heading in a save without caches', () => {
    const { world, body, path } = thread(new World(), hoop(1), { closed: true, align: true, motor: { speed: 9 } });
    run(world, 2);
    const loaded = loadWorld(saveWorld(world, { caches: false }));
    for (const each of [world, loaded]) run(each, 0.5);
    expectNear(loaded.getById(path.id).translation, path.translation, 1e-3);
    expectNear(loaded.getById(body.id).getRotation(), body.getRotation(), 1e-3);
  });

  test('reads its options back, and refuses points that make no rail', () => {
    const { world, body, path } = thread(weightless(), LINE);
    expect([path.points, path.closed, path.align, path.limits, path.motor, path.getUp()]).toEqual([
      LINE,
      false,
      false,
      null,
      null,
      Y,
    ]);
    path.points = hoop(1);
    path.closed = true;
    expectNear(path.length, TURN, 1e-3);
    const make = (options) => () => world.createJoint({ type: 'path', body, ...options });
    expectRefusal(world, make({}), /points must be a list/);
    expectRefusal(world, make({ points: [X, [0, Number.NaN, 0]] }), /points\[1\]/);
    expectRefusal(world, make({ points: [X, X] }), /two different points/);
    expectRefusal(world, make({ points: [X, Y, X] }), /doubles back on itself near \[0, 1, 0\]/);
    expectRefusal(world, () => path.set({ points: LINE }), /three different points/);
    expectRefusal(world, () => path.set({ limits: { min: 2, max: 1 } }), /limits.min/);
    expectRefusal(world, () => path.set({ length: 3 }), /length/);
  });
});

test('a cart that is made far from a winding rail is drawn in without being flung', () => {
  const winding = sample(14, (t) => TURN * t).map((a) => [
    9 * Math.sin(a) + 2 * Math.sin(3 * a),
    2 * Math.cos(2 * a),
    6 * Math.cos(a),
  ]);
  const { world, body, path } = thread(weightless(), winding, { closed: true, align: true }, { position: [25, 12, 7] });
  run(world, 8, () => expect(speedOf(body)).toBeLessThan(4));
  expect(path.distance).toBeLessThan(1e-3);
});
