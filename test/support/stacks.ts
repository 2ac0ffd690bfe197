/** Stacks of cubes on the floor at y = 0. Each returns its bodies from the bottom up. */

import { Random } from '../../examples/scenes/random';
import { cube } from './worlds';

/** Each cube is up to a hundredth of its side out of line. */
export function addColumn(world, count, { side = 1, mass = 1, gap = 0, seed = 1 } = {}) {
  const random = new Random(seed);
  const shape = cube(side);
  const jitter = () => side * random.between(-0.01, 0.01);
  return Array.from({ length: count }, (_, i) =>
    world.createBody({ shape, mass, position: [jitter(), side * (i + 0.5) + gap * i, jitter()] }),
  );
}

export function addPyramid(world, rows, mass = 1) {
  const shape = cube();
  const boxes = [];
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i < rows - row; i++) {
      boxes.push(world.createBody({ shape, mass, position: [i - (rows - 1 - row) / 2, row + 0.5, 0] }));
    }
  }
  return boxes;
}
