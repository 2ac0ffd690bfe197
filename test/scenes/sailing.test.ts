import { expect, test } from 'vitest';
import { idleInput } from '../../examples/scenes/player';
import { sailing } from '../../examples/scenes/sandbox/sailing';
import { run } from '../support/worlds';

test('the yacht gains ground to windward on each tack, and without its keel it cannot', () => {
  const { world, player } = sailing.create();
  const hull = player.vehicle;
  world.fixedStep = 1 / 20;
  /** Where it was as the bow passed through the wind, which blows toward −Z. */
  const tacks = [hull.getPosition()[2]];
  run(world, 42, () => {
    if (hull.getWorldVector([0, 0, 1])[0] > 0 !== (tacks.length % 2 === 1)) tacks.push(hull.getPosition()[2]);
    expect(hull.getWorldVector([0, 1, 0])[1]).toBeGreaterThan(0.85);
  });
  expect(tacks.length).toBe(3);
  for (const i of [1, 2]) expect(tacks[i] - tacks[i - 1]).toBeGreaterThan(5);

  const bare = sailing.create();
  bare.player.vehicle.colliders[2].remove();
  bare.world.fixedStep = 1 / 20;
  run(bare.world, 6);
  expect(bare.player.vehicle.getPosition()[2]).toBeLessThan(tacks[0] - 2);
});

test.each([-1, 1])('the yacht answers a helm of %i', (steer) => {
  const { world, player } = sailing.create();
  world.fixedStep = 1 / 20;
  run(world, 5);
  player.takeControl({ ...idleInput(), steer });
  run(world, 1);
  // Seen from above, a turn to the right is clockwise.
  expect(player.vehicle.getAngularVelocity()[1] * steer).toBeLessThan(-0.05);
});
