import { portableKernels } from 'ballast-physics/portable';
import { describe, expect, test } from 'vitest';
import { scenes } from '../../examples/scenes';
import { rearrangeIndexes } from '../support/rearrange';
import { run, tally, validate } from '../support/worlds';

const SMALL = { scale: 0.05 };

/** The hash after every tenth step of a second. */
function play(world, afterEach?) {
  const hashes = [];
  run(world, 1, (step) => {
    afterEach?.(step);
    if (step % 10 === 9) hashes.push(world.hash());
  });
  return hashes;
}

describe.each(scenes.map((scene) => [scene.name, scene]))('%s', (_, scene) => {
  test('replays bit for bit from a checkpoint, and with its indexes rebuilt', () => {
    const { world } = scene.create(SMALL);
    const events = tally(world, 'bodyFault');
    run(world, 1.5);
    validate(world);
    const start = world.hash();
    const checkpoint = world.checkpoint();
    const first = play(world);
    validate(world);

    world.restore(checkpoint);
    expect(world.hash()).toBe(start);
    expect(play(world)).toEqual(first);

    world.restore(checkpoint);
    expect(play(world, (step) => step % 7 === 0 && rearrangeIndexes(world))).toEqual(first);
    validate(world);
    expect(events.bodyFault).toBe(0);
    expect(world.bodies.filter((body) => !(body.getPosition()[1] > -100))).toEqual([]);
    world.dispose();
  });
});

test.each(['heap', 'drum', 'terrain'])(
  'portable kernels give the bits of WebAssembly on %s',
  { tags: 'long' },
  (name) => {
    const scene = scenes.find((each) => each.name === name);
    const [fast, portable] = [undefined, portableKernels].map((kernels) => {
      const { world } = scene.create({ scale: 0.03, kernels });
      return Array.from({ length: 5 }, () => play(world));
    });
    expect(portable).toEqual(fast);
  },
);
