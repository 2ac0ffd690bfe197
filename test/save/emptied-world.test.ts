/** A world that has held far more than it does now. */

import { expect, test, vi } from 'vitest';
import { Table } from '../../src/memory/table';
import { cube, run, validate, withFloor } from '../support/worlds';

/** Twenty crates, in slots all over the tables, are left of `count`. */
function createEmptied(count) {
  const { world } = withFloor();
  const shape = cube();
  const crates = Array.from({ length: count }, (_, i) =>
    world.createBody({ shape, position: [2 * (i % 60), 0.5, 2 * Math.floor(i / 60)] }),
  );
  world.step();
  const full = world.checkpoint();
  const fullHash = world.hash();
  for (const [i, crate] of crates.entries()) if ((i + 1) % (count / 20) !== 0) crate.remove();
  world.step();
  return { world, full, fullHash };
}

/** The bytes of all the typed arrays in an object, and 8 for each item of its arrays. */
const sizeOf = (value) => {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  return typeof value === 'object' && value && !value.world
    ? Object.values(value).reduce((sum, each) => sum + 8 + sizeOf(each), 0)
    : 0;
};

test('its checkpoint is as small, and its hash reads as few records, as a fresh world’s', () => {
  const [fresh, emptied] = [20, 1000].map((count) => {
    const { world } = createEmptied(count);
    const visits = vi.spyOn(Table.prototype, 'after');
    world.hash();
    const reads = visits.mock.calls.length;
    visits.mockRestore();
    return {
      reads,
      bytes: sizeOf(
        world
          .checkpoint()
          .snapshot.copies.map(({ companions, ...rest }) => [rest, companions.map((each) => each.map(() => 0))]),
      ),
    };
  });
  expect(emptied.reads).toBe(fresh.reads);
  expect(emptied.bytes).toBeLessThan(2 * fresh.bytes);
});

test('it goes back and forth between full and empty checkpoints, and on from each as before', () => {
  const { world, full, fullHash } = createEmptied(600);
  const empty = world.checkpoint();
  const [hash, bodies] = [world.hash(), world.bodies];
  const goOn = () => {
    world.bodies[3].remove();
    for (let i = 0; i < 3; i++) world.createBody({ shape: cube(), position: [-5, 0.5 + i, 0] });
    run(world, 0.05);
    validate(world);
    return world.hash();
  };
  const expected = goOn();
  for (const before of [null, full]) {
    if (before) world.restore(before);
    if (before) expect(world.hash()).toBe(fullHash);
    world.restore(empty);
    expect([world.hash(), world.bodies.length, bodies.some((body) => body.isRemoved)]).toEqual([hash, 21, false]);
    expect(goOn()).toBe(expected);
  }
});
