/** Jobs that read or copy a world. */

import { getDebugLines, heightfield, loadWorld, saveWorld, type World } from 'ballast-physics';
import { addCubes, addFloor, type Job, times } from './job';

type Read = (world: World) => unknown;

const READERS: Record<string, Read> = {
  hash: (world) => world.hash(),
  checkpoint: (world) => world.restore(world.checkpoint()),
  'debug-lines': (world) => getDebugLines(world),
  collisions: (world) => [world.getCollisions(), world.stats],
  save: (world) => loadWorld(saveWorld(world)).dispose(),
};

const ofFullWorld = (read: Read): Job => ({
  size: 500,
  prepare(world, size) {
    addFloor(world);
    addCubes(world, size);
    world.step();
    return () => times(3, () => read(world));
  },
});

/** The size is that of the crowd which 20 bodies are left of, so the work is the same at any size. */
const ofEmptiedWorld = (read: Read): Job => ({
  size: 5000,
  units: () => 1,
  prepare(world, size) {
    addFloor(world);
    const bodies = addCubes(world, size);
    world.step();
    for (const [i, body] of bodies.entries()) if ((i + 1) % (size / 20) !== 0) body.remove();
    world.step();
    return () => times(100, () => read(world));
  },
});

export const READS: Record<string, Job> = {
  ...Object.fromEntries(
    Object.entries(READERS).flatMap(([name, read]) => [
      [name, ofFullWorld(read)],
      [`${name}-after-removals`, ofEmptiedWorld(read)],
    ]),
  ),
  'step-after-removals': ofEmptiedWorld((world) => world.step()),
  'debug-lines-of-terrain': {
    size: 40_000,
    prepare(world, size) {
      const side = Math.round(Math.sqrt(size));
      const heights = times(side * side, (i) => Math.sin(i));
      world.createBody({ type: 'static', shape: heightfield({ heights, columns: side, rows: side, cellSize: 1 }) });
      return () => getDebugLines(world);
    },
  },
};
