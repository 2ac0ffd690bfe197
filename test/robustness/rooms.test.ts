import { expect, test } from 'vitest';
import { playRoom } from '../support/rooms';

/** Each motion of the walls meets each thing that they are made of. `npm run soak -- --only rooms` plays many more. */
const SEEDS = Array.from({ length: 30 }, (_, seed) => seed);

test.each(SEEDS)('nothing gets out of closed room %d, and nothing gains energy', (seed) => {
  expect(playRoom(seed, 12).failure).toBeUndefined();
});

test('a light, welded room stays shut through a hit whose paths cannot be solved', () => {
  expect(playRoom(1064, 2).failure).toBeUndefined();
});
