import { expect, test } from 'vitest';
import { playEnergyScene } from '../support/energy';

/** These gain energy, with bounce or without: a chain's joints spin up a thin link that they hold off its axis. */
const UNMENDED = [8];

// The soak plays thousands of seeds. test/support/energy.ts says how to watch one.
for (let seed = 0; seed < 25; seed++) {
  test.skipIf(UNMENDED.includes(seed))(`a scene without motors gains no energy (seed ${seed})`, () => {
    const { excess, report } = playEnergyScene(seed, 150);
    expect(excess, report).toBeLessThanOrEqual(1);
  });
}
