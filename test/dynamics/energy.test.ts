import { expect, test } from 'vitest';
import { createEnergyScene, playEnergyScene } from '../support/energy';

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
  ['a body strikes a hub in flight, whose joints were loaded a step before', 219],
  ['a chain bounces through a dead centre', 398],
  ['a fast-spinning plate stands on a hub', 779],
  ['a heavy body rolls into the edge of a light, laden plate', 1497],
  ['a chain is whipped', 2723],
  ['a light, thin link of a chain strikes the floor', 2778],
])('no energy is gained where %s', (_, seed) => {
  const { excess, report } = playEnergyScene(seed, 360);
  expect(excess, report).toBeLessThanOrEqual(1);
});

test('a light, thin link that is set spinning by a bounce stays on its joint', () => {
  const { world } = createEnergyScene(2778);
  for (let step = 0; step < 60; step++) {
    world.step();
    expect(Math.max(...world.joints.map((joint) => joint.distance))).toBeLessThan(0.03);
  }
});
