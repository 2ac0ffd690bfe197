/** Scenes so far from the origin that a float cannot tell neighbours apart. */

import { box, loadWorld, saveWorld, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { ball, cube, expectNear, run, validate } from '../support/worlds';

/** Metres. The second lies where bounds begin to be trimmed. */
const DISTANCES = [1e5, 2 ** 17 - 2, 1e6, -6.4e6, 0.999e9];

function createFloor(distance) {
  const world = new World();
  const at = (...offset) => offset.map((part) => part + distance);
  world.createBody({ type: 'static', shape: box({ size: [99, 2, 99] }), position: at(0, -1, 0) });
  return { world, at };
}

test.each(DISTANCES)('separate boxes %d m out have one contact each', (distance) => {
  const { world, at } = createFloor(distance);
  for (let i = 0; i < 100; i++)
    world.createBody({ shape: cube(), position: at(1.5 * (i % 10), 0.5, 1.5 * Math.floor(i / 10)) });
  run(world, 0.1);
  expect(world.stats.contacts).toBe(100);
  validate(world);
});

test.each(DISTANCES)('balls meet %d m out as they do at the origin, and a loaded copy agrees', (distance) => {
  const [near, far] = [0, distance].map((each) => {
    const { world, at } = createFloor(each);
    const balls = [1, 8, 40].flatMap((speed, lane) =>
      [0, 1].map((i) =>
        world.createBody({
          shape: ball(),
          position: at(1.8 * i, 0.6, 3 * lane),
          linearVelocity: [i ? -1 : speed, 0, 0],
        }),
      ),
    );
    run(world, 0.3);
    const copy = loadWorld(saveWorld(world));
    for (const twin of [world, copy]) run(twin, 0.5);
    expect(copy.hash()).toBe(world.hash());
    validate(world);
    return balls.flatMap((body) => body.getPosition().map((part) => part - each));
  });
  expectNear(far, near, 0.005);
});
