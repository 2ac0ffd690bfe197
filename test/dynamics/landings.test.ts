import { cone, convexHull, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';
import { kineticEnergyOf } from '../support/energy';
import { addFloor, G, run } from '../support/worlds';

test('a dead body that lands hard on a corner, at any moment of a step, does not hop', () => {
  const random = new Random(7);
  const material = { friction: 1 };
  for (let i = 0; i < 200; i++) {
    const world = new World();
    addFloor(world, { material });
    const points = Array.from({ length: 12 }, () => random.vector(0.28));
    const body = world.createBody({
      shape: i % 2 ? convexHull({ points }) : cone({ radius: 0.2, height: 0.5 }),
      material,
      position: [0, random.between(0.5, 0.7), 0],
      rotation: random.rotation(),
      linearVelocity: [0, -random.between(2, 8), 0],
    });
    const measure = () => kineticEnergyOf(body) + G * body.mass * body.getCenterOfMass()[1];
    const start = measure();
    let lowest = start;
    run(world, 0.3, () => {
      expect(measure() - lowest).toBeLessThan(0.02 * start);
      lowest = Math.min(lowest, measure());
    });
    world.dispose();
  }
});
