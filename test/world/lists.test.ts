/** The lists of a world's objects, read between edits. */

import { inspect, types } from 'node:util';
import { expect, test, vi } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { cube, weightless } from '../support/worlds';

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

const shape = cube();
const addColliders = (body, count) =>
  Array.from({ length: count }, (_, i) => body.addCollider({ shape, position: [2 * i, 0, 0] }));

test("a body's colliders, read after every kind of edit, are right and stay as they were", () => {
  const world = weightless();
  const random = new Random(2);
  const body = world.createBody({ type: 'static' });
  addColliders(body, 100);
  const checkpoint = world.checkpoint();
  const rareEdits = [
    () => world.restore(checkpoint),
    () => world.step(),
    () => body.set({ colliders: Array.from({ length: 80 }, () => ({ shape })) }),
  ];
  for (let turn = 1; turn <= 900; turn++) {
    const [list, ids] = [body.colliders, idsOf(world.colliders)];
    const index = Math.floor(random.next() * list.length);
    expect([list.length, list[index].id]).toEqual([ids.length, ids[index]]);
    if (turn % 75 === 0) rareEdits[(turn / 75) % 3]();
    else if (random.next() < 0.5) list[index].remove();
    else body.addCollider({ shape });
    expect(idsOf(list)).toEqual(ids);
  }
});

test('removing the first collider of a body until none is left walks its list only so often', () => {
  const walkFor = (count) => {
    const world = weightless();
    const body = world.createBody({ type: 'static' });
    addColliders(body, count);
    const spy = vi.spyOn(world.context.simulation, 'nextCollider');
    while (body.colliders.length > 0) {
      body.set({ gravityScale: 2 });
      body.colliders[0].remove();
    }
    return spy.mock.calls.length / count;
  };
  expect(walkFor(1000)).toBeLessThan(1.5 * walkFor(100));
});

test.each(['world', 'body'])('a list of the %s whose copying was put off answers as an array does', (owner) => {
  const world = weightless();
  const body = world.createBody({ type: 'static' });
  addColliders(body, 40);
  const read = () => (owner === 'world' ? world : body).colliders;
  const attempt = (use, list) => {
    try {
      return inspect(use(list));
    } catch (error) {
      return error.name;
    }
  };
  for (const use of [
    ...['', ' ', '01', '1.0', '1e0', '-0', '-1', '0.5', 'NaN', '4294967296'].map((key) => (list) => list[key]),
    (list) => list,
    (list) => Reflect.ownKeys(list),
    (list) => list[inspect.custom],
    (list) => Object.getOwnPropertyDescriptor(list, 'length'),
    (list) => Object.setPrototypeOf(list, null).length,
    (list) => [Object.isFrozen(list), Array.isArray(list), 3 in list, JSON.stringify(list)],
    (list) => [].concat(list),
    (list) => [list.pop(), list.length, list.reverse()[0]],
    (list) => [Object.assign(list, { length: 0 }).length, list[0], list.at(-1)],
  ]) {
    do {
      body.addCollider({ shape }).remove();
    } while (!types.isProxy(read()));
    const [list, plain] = [read(), body.colliders.slice()];
    body.addCollider({ shape }).remove();
    expect(attempt(use, list)).toBe(attempt(use, owner === 'world' ? Object.freeze(plain) : plain));
  }
});
