import { expect, test } from 'vitest';
import { Random } from '../../../examples/scenes/random';
import { addColumn, addPyramid } from '../../support/stacks';
import { cube, expectNear, heightOf, run, withFloor } from '../../support/worlds';

test('a pyramid of 990 boxes stands for 60 s', { tags: 'long' }, () => {
  const { world } = withFloor({ canSleep: false });
  addPyramid(world, 44);
  run(world, 60);
  const [x, y, z] = world.bodies.at(-1).getPosition();
  expect(43.5 - y).toBeLessThan(0.02);
  expect(Math.hypot(x, z)).toBeLessThan(0.02);
});

test.each([1, 2, 3, 4])('a column of 50 boxes stands for 20 s (seed %i)', (seed) => {
  const { world } = withFloor({ canSleep: seed === 1 });
  const top = addColumn(world, 50, { seed }).at(-1);
  run(world, 20);
  expectNear(top.getPosition(), [0, 49.5, 0], 0.5);
});

test('a column that overhangs its support topples', () => {
  const { world } = withFloor();
  const boxes = Array.from({ length: 6 }, (_, i) =>
    world.createBody({ shape: cube(), position: [0.2 * i, i + 0.5, 0] }),
  );
  run(world, 5);
  expect(heightOf(boxes[5])).toBeLessThan(2);
});

test('a stack stays still while the step varies', () => {
  const { world } = withFloor({ canSleep: false });
  const top = addColumn(world, 8).at(-1);
  run(world, 2);
  const rest = top.getPosition();
  const random = new Random(3);
  for (let i = 0; i < 600; i++) {
    world.step(random.between(1 / 240, 1 / 50));
    expectNear(top.getPosition(), rest, 0.005);
  }
});

test('bodies that start inside each other part at no more than their cap, and keep no speed', () => {
  const { world } = withFloor();
  const body = world.createBody({ shape: cube(), position: [0, 0.1, 0], maxDepenetrationVelocity: 0.5 });
  let last = 0.1;
  run(world, 2, () => {
    expect(heightOf(body) - last).toBeLessThan(0.51 / 60);
    last = heightOf(body);
    expect(last).toBeLessThan(0.501);
  });
  expectNear(last, 0.5, 1e-3);
});
