/** Each feature scene must show what its caption says. */

import { expect, test } from 'vitest';
import { scenes } from '../../examples/scenes';
import { expectNear, run } from '../support/worlds';

/** Returns the scene, and calls `watch` with it after every step. */
function play(name, seconds, watch = () => {}) {
  const instance = scenes.find((scene) => scene.name === name).create({ scale: 0.3 });
  for (let step = 0; step < 60 * seconds; step++) {
    instance.world.step();
    watch(instance);
  }
  return instance;
}

test('the ball follows the path that a second world foresaw, shot after shot', () => {
  play('trajectory', 9, ({ sanity }) => expect(sanity()).toMatch(/is 0\.000 mm/));
});

test('every fast body hits what is in its way, but for the discrete one', () => {
  expect(play('fast-bodies', 1).sanity()).toBe('missed, hit, hit, hit, hit');
});

test('only the crates that land with more than the impulse break', () => {
  // 20 kg from 1.5 m lands with 108 N·s, and from 3 m with 153.
  const { world } = play('breakable', 1.25);
  const whole = world.bodies.filter((body) => body.userData.finish === 'crate' && body.getPosition()[0] < 0);
  expect(whole.map((crate) => Math.round(10 * crate.getPosition()[0]) / 10)).toEqual([-7.5, -5.6]);
});

test('every crate on the conveyor gets up through the one-way belt, and down again', () => {
  const rides = new Map();
  play('conveyor', 11.5, ({ world }) => {
    for (const crate of world.bodies.filter(({ type }) => type === 'dynamic')) {
      const [x, y] = crate.getPosition();
      if (x < 0 && y > 3.5) rides.set(crate, 'up');
      else if (y < 1 && rides.has(crate)) rides.set(crate, 'down');
    }
  });
  expect([...rides.values()]).toEqual(['down', 'down', 'down']);
});

test('the robot arm stacks its three crates by friction, and puts them back', () => {
  const { world, sanity } = play('robot-arm', 0);
  const crates = world.bodies.filter((body) => body.userData.finish === 'crate');
  const starts = crates.flatMap((crate) => crate.getPosition());
  run(world, 18);
  expect(sanity()).toBe('3 of 3 crates stacked');
  run(world, 17.9);
  expectNear(
    crates.flatMap((crate) => crate.getPosition()),
    starts,
    0.03,
  );
});

test('layers sort every ball into its own bin', () => {
  expect(play('triggers-and-layers', 7).sanity()).toMatch(/^(\d\d) of \1 /);
});

test('the jump pads lead to the top tower', () => {
  let highest = 0;
  play('jump-pads', 8, ({ player: { character } }) => {
    if (character.isGrounded) highest = Math.max(highest, character.getPosition()[1]);
  });
  expect(highest).toBeCloseTo(9, 1);
});

test.each(['car', 'hovercraft'])('the %s drives half a lap on the road, the right way up', (name) => {
  const { player } = play(name, 10, ({ player: { vehicle } }) => {
    const [x, , z] = vehicle.getPosition();
    expect(Math.abs(Math.hypot(x, z) - 36)).toBeLessThan(5);
    expect(vehicle.getWorldVector([0, 1, 0])[1]).toBeGreaterThan(0.5);
  });
  expect(player.vehicle.getPosition()[2]).toBeLessThan(0);
});

test('the plate lies still, the column stands true, and the gripper lifts its cube without crushing it', () => {
  const { world, sanity } = play('loads', 3);
  const [hop, sink, squeeze] = sanity()
    .match(/[\d.]+/g)
    .map(Number);
  expect(hop).toBeLessThan(5);
  // A millimetre for each cube of the column.
  expect(sink).toBeLessThan(14);
  expect(squeeze).toBeLessThan(2);
  const gripped = world.bodies.findLast(({ type, mass }) => type === 'dynamic' && mass === 1);
  expect(gripped.getPosition()[1]).toBeGreaterThan(2.3);
});

test('only the last cube of the row leaves, and rods of every thickness roll abreast', () => {
  expect(play('rods-and-cubes', 1.1).sanity()).toBe('cubes at 0.0, 0.0, 0.0, 0.0, 3.0 m/s; rods at 0.7, 0.7, 0.7 m/s');
});

test('the clock ticks once for each beat of its pendulum, with its hands in step, and the cart keeps its speed', () => {
  // A beat takes 1.4 s, and a tick moves the minute hand by 3/5 of half of one of 14 pins.
  expect(play('clockwork', 7).sanity()).toMatch(
    /^5 ticks, .* at 0\.1\d turns, hands 0\.00\d rad out of step, cart at 2\.0 m/,
  );
});

test('the crane carries its crate to the lift, and that takes the lift down to the ground', () => {
  expect(play('crane', 17).sanity()).toMatch(/crate at 0\.6\d m .* deck at 0\.10 m/);
});
