import { World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import {
  cube,
  expectNear,
  expectRefusal,
  G,
  heightOf,
  length,
  run,
  speedOf,
  tally,
  withFloor,
} from '../support/worlds';
import { measurePeriod } from './rigs';

/** Two weights, each 10 m under its pivot. */
function hang(mass, connectedMass, options = {}, world = new World()) {
  const [body, connectedBody] = [mass, connectedMass].map((each, i) =>
    world.createBody({ shape: cube(0.4), mass: each, position: [4 * i, 0.2, 0] }),
  );
  const pivots = { pivot: [0, 10.2, 0], connectedPivot: [4, 10.2, 0] };
  return {
    world,
    body,
    connectedBody,
    pulley: world.createJoint({ type: 'pulley', body, connectedBody, ...pivots, ...options }),
  };
}

describe('a pulley', () => {
  test.each([
    [3, 1, 1],
    [1, 50, 1],
    [1, 5000, 1],
    [3, 8, 4],
    [1, 1, 0.5],
  ])('accelerates %d kg against %d kg on %d falls as Atwood found', (first, second, ratio) => {
    const { world, body, connectedBody, pulley } = hang(first, second, { ratio });
    run(world, 1);
    const fall = (G * (first - second / ratio)) / (first + second / ratio ** 2);
    expectNear(body.getLinearVelocity(), [0, -fall, 0], 0.01);
    expectNear(connectedBody.getLinearVelocity(), [0, fall / ratio, 0], 0.01);
    expectNear(pulley.getForce(), [0, first * (G - fall), 0], 0.02);
    expectNear(pulley.distance, 10 + 10 * ratio, 2e-3);
  });

  test('holds four times the weight on a tackle of four falls, and sleeps', () => {
    const { world, body, connectedBody } = hang(25, 100, { ratio: 4 });
    run(world, 2);
    expect([body.isSleeping, connectedBody.isSleeping]).toEqual([true, true]);
    expectNear(heightOf(connectedBody), 0.2, 2e-3);
    body.wake();
    expect(connectedBody.isSleeping).toBe(false);
  });

  test('goes slack, and is taken up without a bounce', () => {
    const { world, body, connectedBody, pulley } = hang(1, 1, { length: 21 });
    run(world, 0.25);
    expectNear(speedOf(body), G / 4, 1e-3);
    expect(length(pulley.getForce())).toBe(0);
    run(world, 1, () => expect(pulley.distance).toBeLessThan(21.002));
    expectNear([heightOf(body), heightOf(connectedBody)], [-0.3, -0.3], 2e-3);
  });

  test('lifts the lighter body when its rope is shortened', () => {
    const { world, body, connectedBody, pulley } = hang(1, 20, {}, withFloor().world);
    run(world, 1);
    run(world, 2, () => {
      pulley.length -= 1 / 120;
    });
    expectNear(body.getLinearVelocity(), [0, 0.5, 0], 0.01);
    run(world, 1);
    expectNear([heightOf(body), heightOf(connectedBody), pulley.length], [1.2, 0.2, 19], 5e-3);
  });

  test('stops a body that is hauled up to its pivot, and comes to rest', () => {
    const { world, body, connectedBody } = hang(1, 3, { anchor: [0, 0.2, 0], pivot: [0, 2, 0] });
    body.set({ linearVelocity: [0.3, 0, 0.1], linearDamping: 1, angularDamping: 2 });
    run(world, 8, () => expect(heightOf(connectedBody)).toBeGreaterThan(-1.41));
    expectNear(body.getPosition(), [0, 1.78, 0], 0.01);
    expect(body.isSleeping).toBe(true);
  });

  test('swings as a pendulum where its other end is tied to the world, and keeps its swing', () => {
    const world = new World({ canSleep: false });
    const body = world.createBody({ shape: cube(0.1), position: [2 * Math.sin(0.2), -2 * Math.cos(0.2), 0] });
    world.createJoint({ type: 'pulley', body, pivot: [0, 0, 0] });
    const period = measurePeriod(world, 15, () => body.getPosition()[0]);
    expectNear(period, 2 * Math.PI * Math.sqrt(2 / G) * (1 + 0.2 ** 2 / 16), 2e-3);
    expectNear(heightOf(body) + speedOf(body) ** 2 / (2 * G), -2 * Math.cos(0.2), 1e-3);
  });

  test('snaps at its breakForce', () => {
    const { world, body, connectedBody, pulley } = hang(2, 2, { breakForce: 25 });
    const counts = tally(connectedBody, 'jointBreak');
    run(world, 0.3);
    expect(pulley.isBroken).toBe(false);
    body.mass = 5;
    run(world, 1);
    expect([pulley.isBroken, counts.jointBreak]).toEqual([true, 1]);
    expectNear(length(pulley.getForce()), (2 * 5 * 2 * G) / 7, 1.5);
  });

  test('reads its options back, and refuses bad ones', () => {
    const { world, body, pulley } = hang(1, 1, { ratio: 2 });
    expect([pulley.getPivot(), pulley.getConnectedPivot(), pulley.getConnectedAnchor()]).toEqual([
      [0, 10.2, 0],
      [4, 10.2, 0],
      [0, 0, 0],
    ]);
    pulley.set({ pivot: [0, 5.2, 0], length: null });
    expectNear([pulley.length, pulley.ratio], [25, 2], 1e-9);
    expectRefusal(world, () => world.createJoint({ type: 'pulley', body }), /pivot must be the point/);
    for (const ratio of [0, -1]) expectRefusal(world, () => pulley.set({ ratio }), /ratio/);
    expectRefusal(world, () => pulley.set({ length: -1 }), /length/);
    expectRefusal(world, () => pulley.pivot, /getPivot/);
  });
});
