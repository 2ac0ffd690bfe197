import type { Vector } from 'ballast-physics';
import { expect, it } from 'vitest';
import { createClutter } from './soak/clutter';
import { soak } from './soak/soak';
import { CONTROLLERS, heading, Loop, levelDistance, MOVERS } from './support';

it.each(MOVERS)('%s never tunnels, sinks in, sticks or shakes in clutter', (_, make) => {
  expect(soak({ ...createClutter(1), make, moves: 1200, seed: 1, isOneSided: true })).toEqual([]);
});

it('has a judge that catches a mover which ignores things', () => {
  const [, make] = CONTROLLERS[0];
  const filter = ({ shape }: { shape: { type: string } }) => shape.type !== 'box';
  const faults = soak({
    ...createClutter(1),
    make: (world, options) => make(world, { ...options, filter }),
    moves: 500,
    seed: 1,
  });
  expect(faults.map(({ kind }) => kind)).toContain('deep');
});

it.each(MOVERS)('%s walks from a floor into the crease between two steep faces', (_, make) => {
  const corners = [
    { seed: 2, radius: 0.3, position: [9.722034, 0.163807, 0.046351], degrees: -22.5 },
    { seed: 2, radius: 0.45, position: [10.024868, 0.198308, -0.223238], degrees: 135 },
    { seed: 3, radius: 0.45, position: [4.636319, 0.920902, 7.407929], degrees: 135 },
  ];
  for (const { seed, degrees, ...options } of corners) {
    const walk = new Loop(make(createClutter(seed).world, options)).walk(heading(degrees, 2), 0.05);
    expect(levelDistance(walk.position, walk.path[0])).toBeGreaterThan(0.05);
  }
});

it.each(MOVERS)('%s leaves a pinch between a slope and a ceiling by the shortest way', (_, make) => {
  const { world } = createClutter(2);
  for (const depth of [1e-4, 1e-3, 1e-2]) {
    const position: Vector = [8.446239 + depth, 0.406409 + depth, 4.060549 + depth];
    const mover = make(world, { position });
    expect(levelDistance(mover.getPosition(), position)).toBeLessThan(5 * depth);
    mover.remove();
  }
});
