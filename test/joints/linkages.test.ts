import { expect, test } from 'vitest';
import { playLinkage } from '../support/linkages';

test.each(Array.from({ length: 24 }, (_, i) => 10_000 + i))(
  'random linkage %s holds together, gains no energy and sleeps',
  (seed) => expect(playLinkage(seed)).toEqual([]),
);

test.each([526, 2581])('linkage %s is snatched taut, and gets no energy back from what steadies its links', (seed) =>
  expect(playLinkage(seed)).toEqual([]),
);
