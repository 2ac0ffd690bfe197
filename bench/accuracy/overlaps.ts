/** Tests of shapes that overlap from the start. */

import { dynamicBody, type ShapeData, staticBody } from '../../examples/scenes/benchmarks/blueprint';
import { ORIGIN } from '../../examples/scenes/geometry';
import { Random } from '../../examples/scenes/random';
import type { Engine } from '../engines/engine';
import { ballOf, finalPosition, simulate, type Trial } from './trial';

const CUBE: ShapeData = { type: 'box', size: [1, 1, 1], density: 1000 };

/** The wall is one cube thick, with its faces at z = ±0.5. */
function ballInWall(engine: Engine): string {
  const random = new Random(1);
  const radius = 0.25;
  const wall = Array.from({ length: 49 }, (_, i) => staticBody(CUBE, [(i % 7) - 3, Math.floor(i / 7) - 3, 0]));
  const depths = Array.from({ length: 10 }, () => {
    const ball = dynamicBody(ballOf(radius), [random.between(-1, 1), random.between(-1, 1), 0.5 - 0.3]);
    const [, , z] = finalPosition(engine, { bodies: [...wall, ball], gravity: ORIGIN, canSleep: true }, 3);
    return 0.5 + radius - Math.abs(z);
  });
  return `${depths.filter((depth) => depth > radius / 4).length}`;
}

function overlappingColliders(engine: Engine): string {
  const body = dynamicBody(
    [-0.25, 0.25].map((x) => ({ shape: CUBE, position: [x, 0, 0] })),
    ORIGIN,
  );
  return simulate(engine, { bodies: [body] }, (simulation) => {
    simulation.frame();
    return simulation.massOf(body).toFixed(0);
  });
}

export const overlapTrials: Record<string, Trial> = {
  'in-wall': {
    description: 'Of ten balls made with their centres 0.3 m inside a wall of flush cubes, how many stay in',
    target: '0',
    run: ballInWall,
  },
  overlap: {
    description: 'Two unit cubes on one body overlap by half, at 1,000 kg/m³: mass, kg',
    target: '1500 ± 3%',
    run: overlappingColliders,
  },
};
