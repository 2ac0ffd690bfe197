/** Prints, as JSON, what outlives worlds that have been worked hard. It needs `--expose-gc`, and so a process of its own. */

import { setTimeout } from 'node:timers/promises';
import { box, CharacterController, heightfield, sphere, World } from 'ballast-physics';
import { createEverything } from '../support/everything';

/** Collects garbage, lets finalizers run, and returns the bytes that typed arrays take. */
async function measure() {
  for (let i = 0; i < 4; i++) {
    await setTimeout(5);
    globalThis.gc?.();
  }
  return process.memoryUsage().arrayBuffers;
}

/** Fast and bouncy balls, half of them jointed, land on terrain among listeners and queries. */
function createCrowd(count) {
  const world = new World();
  const shape = sphere({ radius: 0.3 });
  const terrain = heightfield({ heights: new Float64Array(129 * 129), columns: 129, rows: 129, cellSize: 1 });
  world.createBody({ type: 'static', shape: terrain });
  world.on('collisionStay', () => {});
  let connectedBody = null;
  for (let i = 0; i < count; i++) {
    const position = [(i % 100) - 50, 0.4, Math.floor(i / 100) - 50];
    const body = world.createBody({
      shape,
      position,
      linearVelocity: [0, i % 23 ? -2 : -40, 0],
      material: { bounciness: 0.5 },
    });
    if (i % 4 === 1) world.createJoint({ type: 'ball', body, connectedBody });
    connectedBody = body;
  }
  const mover = new CharacterController(world, { position: [60, 0, 60] });
  mover.on('hit', () => {});
  for (let i = 0; i < 3; i++) {
    mover.move([0.1, -0.1, 0]);
    world.step();
  }
  world.overlap(box({ size: [200, 9, 200] }), [0, 0, 0]);
  return world;
}

function dropWorld(create) {
  const world = create();
  for (let i = 0; i < 4; i++) world.step();
  return new WeakRef(world.context.simulation);
}

const dropped = [dropWorld(() => createCrowd(100)), dropWorld(createEverything)];
const start = await measure();
const isCollected = dropped.map((each) => each.deref() === undefined);

const COUNT = 1200;
const left = {};
const note = async (name) => {
  left[name] = (await measure()) - start;
};

function disposeAndKeep() {
  const world = createCrowd(COUNT);
  const { kernels } = world.context.simulation.memory;
  const { buffer } = world.context.simulation.bodies.i32;
  const others = [kernels, buffer, world.bodies[9], world.joints[9], world.colliders[0].shape];
  const kept = [world, world.bodies[5], world.colliders[5], world.joints[5]];
  world.dispose();
  return { kept, others: others.map((each) => new WeakRef(each)) };
}

const { kept, others } = disposeAndKeep();
await note('disposed');
isCollected.push(...others.map((each) => each.deref() === undefined));
const last = new WeakRef(createCrowd(COUNT));
await note('collected');
isCollected.push(last.deref() === undefined);
console.log(JSON.stringify({ isCollected, left, kept: kept.length }));
