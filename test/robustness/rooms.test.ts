import { expect, test } from 'vitest';
import { playRoom } from '../support/rooms';

/** Each motion of the walls meets each thing that they are made of. `npm run soak -- --only rooms` plays many more. */
const SEEDS = Array.from({ length: 30 }, (_, seed) => seed);

test.each(SEEDS)('nothing gets out of closed room %d, and nothing gains energy', (seed) => {
  expect(playRoom(seed, 12).failure).toBeUndefined();
});
