/** A joint that breaks does not stop the blow that broke it. */

import { box, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { ball, cube, expectNear, G, run, tally, validate, weightless } from '../support/worlds';
import { Y, Z } from './rigs';

/** A ball of 100 kg meets a pane of 1 kg. */
function strikePane(world, speed, bounciness, options) {
  const pane = world.createBody({ shape: box({ size: [0.05, 1, 1] }), mass: 1, position: [0.53, 0, 0] });
  const joint = world.createJoint({ type: 'fixed', body: pane, ...options });
  const material = { bounciness, bounceCombine: 'maximum' };
  const striker = world.createBody({ shape: ball(0.2), mass: 100, linearVelocity: [speed, 0, 0], material });
  return { pane, joint, striker };
}

test.each([0.5, 1, 2, 5, 20, 300])('a heavy ball at %f m/s goes on through a pane on a weak joint', (speed) => {
  for (const kind of [
    { type: 'fixed' },
    { type: 'path', points: [-1, 1].map((y) => [0.53, y, 0]) },
    { type: 'ball' },
    { type: 'slider', axis: Y },
  ]) {
    for (const bounciness of [0, 0.5]) {
      const world = weightless();
      const breaks = tally(world, 'jointBreak');
      const { pane, joint, striker } = strikePane(world, speed, bounciness, { ...kind, breakForce: 100 });
      run(world, 1);
      expect([joint.isBroken, breaks.jointBreak]).toEqual([true, 1]);
      const [left, given] = [striker, pane].map((body) => body.getLinearVelocity()[0]);
      expectNear(100 * left + given, 100 * speed, 100 / 60 + 1e-3 * speed);
      expect(left).toBeGreaterThan(0.95 * speed);
      validate(world);
    }
  }
});

test.each([1, 5, 300])('a joint that is strong enough stops it from %f m/s', (speed) => {
  const world = weightless();
  const { joint, striker } = strikePane(world, speed, 0, { breakForce: 1.2 * 100 * speed * 60 });
  run(world, 1);
  expect(joint.isBroken).toBe(false);
  expectNear(striker.getLinearVelocity()[0], 0, 0.05);
});

test('a thread that snaps does not check a fall', () => {
  const world = new World();
  const body = world.createBody({ shape: cube(), mass: 200, linearDamping: 0 });
  const joint = world.createJoint({
    type: 'distance',
    body,
    connectedAnchor: [0, 1, 0],
    maxDistance: 3,
    breakForce: 50,
  });
  run(world, 1);
  expect(joint.isBroken).toBe(true);
  expectNear(body.getLinearVelocity()[1], -G, 0.01);
});

test('nor does a rope that snaps on its pulley', () => {
  const world = new World();
  const [body, connectedBody] = [0, 2].map((x) => world.createBody({ shape: cube(), mass: 200, position: [x, 0, 0] }));
  const pivots = { pivot: [0, 5, 0], connectedPivot: [2, 5, 0] };
  const joint = world.createJoint({ type: 'pulley', body, connectedBody, ...pivots, length: 14, breakForce: 50 });
  const forces = [];
  world.on('jointBreak', ({ force }) => forces.push(force));
  run(world, 1);
  expect([joint.isBroken, forces.length]).toEqual([true, 1]);
  expect(forces[0]).toBeGreaterThan(50);
  for (const each of [body, connectedBody]) expectNear(each.getLinearVelocity()[1], -G, 0.01);
  validate(world);
});

test('machines elsewhere run as if nothing had broken', () => {
  const [calm, broken] = [Infinity, 100].map((breakForce) => {
    const world = weightless();
    const add = (x, options = {}) => world.createBody({ shape: cube(0.4), position: [x, 0, 10], ...options });
    const bodies = [add(0, { angularVelocity: [0, 0, 250] }), add(1), add(3), add(6)];
    const hinges = bodies.slice(0, 2).map((body) => world.createJoint({ type: 'hinge', body, axis: Z }));
    world.createJoint({ type: 'gear', joint: hinges[0], connectedJoint: hinges[1], ratio: 2 });
    const points = [-1, 20].map((y) => [3, y, 10]);
    world.createJoint({ type: 'path', body: bodies[2], points, motor: { speed: 2 } });
    const lift = world.createJoint({ type: 'slider', body: bodies[3], axis: Y, limits: { min: 0, max: 9 } });
    const { joint } = strikePane(world, 1, 0, { breakForce });
    let height = 0;
    run(world, 1, () => {
      height += 0.01;
      lift.set({ limits: { min: height, max: 9 } });
    });
    expect(joint.isBroken).toBe(breakForce < Infinity);
    return bodies.map((body) => [...body.getPosition(), ...body.getRotation(), ...body.getLinearVelocity()]);
  });
  expect(broken).toEqual(calm);
});
