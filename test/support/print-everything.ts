/** Plays the scene that uses every feature, through a save, and prints all that came of it. Every build must print the same. */

import { getDebugLines, loadWorld, saveWorld } from 'ballast-physics';
import { portableKernels } from 'ballast-physics/portable';
import { createEverything, direct } from './everything';

let world = createEverything({});
for (let round = 0; round < 3; round++) {
  for (let step = 0; step < 100; step++) world.step();
  const bytes = saveWorld(world);
  console.log(world.hash(), JSON.stringify(world.stats), getDebugLines(world).count, bytes.join());
  world = direct(loadWorld(bytes, round === 1 ? { kernels: portableKernels } : {}));
}
