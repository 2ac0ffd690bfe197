import { expect, test } from 'vitest';
import { playEnergyScene } from '../support/energy';

// The soak plays thousands of seeds. test/support/energy.ts says how to watch one.
for (let seed = 0; seed < 25; seed++) {
  test(`a scene without motors gains no energy (seed ${seed})`, () => {
    const { excess, report } = playEnergyScene(seed, 150);
    expect(excess, report).toBeLessThanOrEqual(1);
  });
}

test.each([
  ['a heavy body swings from a light link', 33],
  ['a heavy body jerks a very light link', 108],
  ['thin links are joined off their axes', 153],
  ['a light plate is jammed under a heavy, turning cube', 627],
  ['a long chain of thin links bounces', 68],
])('no energy is gained where %s', (_, seed) => {
  const { excess, report } = playEnergyScene(seed, 360);
  expect(excess, report).toBeLessThanOrEqual(1);
});
