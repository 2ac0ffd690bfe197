/** The lists of a world's objects, read between edits. */

import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { weightless } from '../support/worlds';

const idsOf = (list) => list.map(({ id }) => id);

test('a list that is read after every edit is right, and stays as it was', () => {
  const world = weightless();
  const random = new Random(1);
  const live = Array.from({ length: 200 }, () => world.createBody());
  const kept = [];
  for (let turn = 0; turn < 3000; turn++) {
    const list = world.bodies;
    const index = random.pick([0, live.length - 1, Math.floor(random.next() * live.length)]);
    expect([list.length, list[index].id, list.at(-1)?.id, list[live.length]]).toEqual([
      live.length,
      live[index].id,
      live.at(-1)?.id,
      undefined,
    ]);
    if (turn % 37 === 0) kept.push({ list, ids: idsOf(live), index });
    if (random.next() < 0.5) live.push(world.createBody());
    else live.splice(index, 1)[0].remove();
    if (turn % 1000 === 999) world.step();
  }
  for (const [i, { list, ids, index }] of kept.entries()) {
    const readers = [
      () => expect(list[index].id).toBe(ids[index]),
      () => expect(Object.isFrozen(list) && Array.isArray(list)).toBe(true),
      () => expect(() => list.push(list[0])).toThrow(TypeError),
      () => expect(Object.keys(list).length).toBe(ids.length),
      () => expect(inspect(list)).toContain(`id: ${ids[0]},`),
    ];
    readers[i % readers.length]();
    expect(idsOf([...list])).toEqual(ids);
  }
});

test.each([
  ['first', (list) => list[0]],
  ['last', (list) => list.at(-1)],
  ['middle', (list) => list[list.length >> 1]],
])('removing the %s body until none is left looks at each only so often', (_, choose) => {
  const looksFor = (count) => {
    const world = weightless();
    let looks = 0;
    for (let i = 0; i < count; i++) {
      const body = world.createBody();
      const { id } = body;
      Object.defineProperty(body, 'id', { get: () => (looks++ < 0 ? 0 : id) });
    }
    while (world.bodies.length > 0) choose(world.bodies).remove();
    return looks / count;
  };
  expect(looksFor(3000)).toBeLessThan(1.2 * looksFor(300));
});
