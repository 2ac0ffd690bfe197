import { loadWorld, saveWorld, Water, Wind, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { ball, cube, expectRefusal, run, tally, weightless } from '../support/worlds';

test('a world whose clock is set has the waves and the gusts of one that has run for that long', () => {
  const [server, client] = [new World(), new World()];
  for (const world of [server, client]) {
    new Water(world, { surface: (x, _z, time) => 0.2 * Math.sin(x + time) });
    new Wind(world, { velocity: [5, 0, 0], gust: { strength: 1 } });
  }
  run(server, 3);
  client.set({ time: server.time, stepCount: server.stepCount });
  for (const world of [server, client]) {
    world.createBody({ shape: cube(), density: 300 });
    run(world, 0.5);
  }
  expect(client.bodies[0].getState()).toEqual(server.bodies[0].getState());
  const { time, stepCount } = loadWorld(saveWorld(client));
  expect([time, stepCount]).toEqual([server.time, 210]);
});

test('a trigger hears the same when the clock is put back before every step', () => {
  const world = weightless();
  world.createBody({ type: 'static', shape: cube(), isTrigger: true });
  world.createBody({ shape: ball(0.1), position: [-1, 0, 0], linearVelocity: [2, 0, 0] });
  const counts = tally(world, 'triggerEnter', 'triggerExit');
  run(world, 1, () => world.set({ stepCount: 0, time: 0 }));
  expect(counts).toEqual({ triggerEnter: 1, triggerExit: 1 });
});

test('a clock that cannot be is refused', () => {
  const world = new World({ time: 2, stepCount: 120 });
  for (const bad of [
    { time: NaN },
    { time: -1 },
    { time: 3, stepCount: 0.5 },
    { stepCount: -1 },
    { stepCount: 2 ** 31 },
  ])
    expectRefusal(world, () => world.set(bad), /time|stepCount/, 'invalid-argument');
  expect([world.time, world.stepCount]).toEqual([2, 120]);
});
