/** Worlds that run out of memory. Their budgets, or their hosts' blocks, are cut to a few megabytes, so that they do so soon. */

import { box, CharacterController, Grab, heightfield, PhysicsError, RaycastVehicle } from 'ballast-physics';
import { portableKernels } from 'ballast-physics/portable';
import { expect, onTestFinished, test, vi } from 'vitest';
import { wasmSource } from '../../src/kernel/wasm-source';
import { ball, cube, expectNear, expectRefusal, heightOf, run, tally, validate, withFloor } from '../support/worlds';

const LIMITS = [
  [1.3, 'engine'],
  [2, 'host'],
  [3.1, 'engine'],
] as const;

const MESSAGES = { engine: /2 GiB/, host: /host refused memory.*no room/ };

const EVENTS = ['collisionEnter', 'collisionStay', 'collisionExit', 'triggerEnter', 'triggerExit', 'sleep', 'wake'];

function cramped(megabytes, refuser) {
  const maxBytes = megabytes * 2 ** 20;
  const acquire = (bytes) => {
    if (refuser === 'host' && bytes > maxBytes) throw new RangeError('no room');
    // A spare block may be larger than was asked for.
    const { buffer, kernels } = wasmSource.acquire(bytes);
    return refuser === 'host' && buffer.byteLength > maxBytes ? acquire(bytes) : { buffer, kernels };
  };
  const { world } = withFloor({ kernels: { ...portableKernels, source: { ...wasmSource, acquire } } });
  if (refuser === 'engine') world.context.simulation.memory.budget.maxBytes = maxBytes;
  const isLimit = (error) =>
    error instanceof PhysicsError && error.code === 'limit' && MESSAGES[refuser].test(error.message);
  return { world, heard: tally(world, ...EVENTS), isLimit };
}

/** Calls `make` with 0, 1, 2… until it is refused. */
function fill(make, isLimit) {
  for (let i = 0; ; i++) {
    try {
      make(i);
    } catch (error) {
      if (!isLimit(error)) throw error;
      return i;
    }
  }
}

/** Takes steps, each of which must finish, and returns how many reported the limit. */
function endure(world, steps, isLimit) {
  let refusals = 0;
  for (let i = 0; i < steps; i++) {
    const { stepCount } = world;
    try {
      world.step();
    } catch (error) {
      if (!isLimit(error)) throw error;
      refusals++;
    }
    expect(world.stepCount).toBe(stepCount + 1);
  }
  validate(world);
  return refusals;
}

/** Clears the world, in which a crate must then land as usual. Every enter must have had its exit. */
function expectRecovery(world, heard) {
  const [, ...others] = world.bodies;
  for (const body of others) body.remove();
  world.step();
  expect([heard.collisionExit, heard.triggerExit]).toEqual([heard.collisionEnter, heard.triggerEnter]);
  const crate = world.createBody({ shape: cube(), position: [0, 1, 0] });
  run(world, 1);
  expectNear(heightOf(crate), 0.5, 0.01);
  validate(world);
}

const onGrid = (i, side, gap) => [
  gap * (i % side),
  0.5 + gap * Math.floor(i / side / side),
  gap * (Math.floor(i / side) % side),
];

/** Each has room for its bodies, but not for what a step finds among them. */
const CROWDS = {
  contacts(world, megabytes) {
    for (let i = 0; i < 200 * megabytes; i++) world.createBody({ shape: cube(), position: onGrid(i, 7, 1) });
  },
  'manifolds on rough ground'(world, megabytes) {
    const heights = Array.from({ length: 400 }, (_, i) => 0.02 * ((i * i) % 7));
    world.createBody({ type: 'static', shape: heightfield({ heights, columns: 20, rows: 20, cellSize: 0.3 }) });
    for (let i = 0; i < 200 * megabytes; i++)
      world.createBody({ shape: cube(), position: onGrid(i, 2, 1e-3), layer: 1 });
    world.setLayerCollision(1, 1, false);
  },
  'contacts that each need a bundle'(world, megabytes) {
    const shape = box({ size: [30, 0.2, 30] });
    for (let i = 0; i < 2; i++) world.createBody({ shape, position: [0, 0.1 + 0.8 * i, 0] });
    for (let i = 0; i < 200 * megabytes; i++)
      world.createBody({ shape: ball(0.3), position: onGrid(i, 40, 0.8).map((x, k) => (k === 1 ? x : x - 14)) });
  },
  'overlaps with triggers'(world, megabytes) {
    for (let i = 0; i < 60 * megabytes; i++) {
      world.createBody({ type: 'static', isTrigger: true, shape: box({ size: [99, 9, 99] }) });
      for (const k of [0, 1]) world.createBody({ shape: ball(0.5), position: onGrid(2 * i + k, 20, 2) });
    }
  },
};

test.each(Object.keys(CROWDS))(
  'a step that has no memory for its %s finishes, and then throws',
  { tags: 'long' },
  (name) => {
    for (const [megabytes, refuser] of LIMITS) {
      const { world, heard, isLimit } = cramped(megabytes, refuser);
      CROWDS[name](world, megabytes);
      expect(endure(world, 4, isLimit)).toBeGreaterThan(0);
      expectRecovery(world, heard);
    }
  },
);

const wheels = Array.from({ length: 32 }, (_, i) => ({ position: [i / 32, 0, 0] }));
const drive = { limits: { min: -1, max: 1 } };

/** Each makes its ith object, in a world with 200 bodies. */
const MAKERS = {
  body: (world, i) => world.createBody({ shape: cube(), position: onGrid(i + 400, 20, 3) }),
  collider: (world) => world.bodies[0].addCollider({ shape: cube(), position: [0, -9, 0] }),
  joint: (world) =>
    world.createJoint({ type: 'configurable', body: world.bodies[1], linearX: drive, linearY: drive, angularX: drive }),
  'ignored pair': (world, i) => world.ignoreCollision(world.bodies[i % 200], world.colliders[1 + Math.floor(i / 200)]),
  character: (world, i) => new CharacterController(world, { position: onGrid(i + 400, 20, 3) }),
  grab: (world) => new Grab(world, { body: world.bodies[1] }),
  vehicle: (world) => new RaycastVehicle(world, { chassis: world.bodies[1], wheels }),
};

const REFUSALS = [
  ...Object.keys(MAKERS).map((name) => [name, 'engine', 1.3] as const),
  ...['body', 'joint'].map((name) => [name, 'host', 2] as const),
];

test.each(REFUSALS)(
  'a %s for which the %s has no memory is refused, and the world steps on',
  (name, refuser, megabytes) => {
    const { world, heard, isLimit } = cramped(megabytes, refuser);
    for (let i = 0; i < 200; i++) world.createBody({ shape: cube(), position: onGrid(i, 20, 3) });
    world.step();
    const checkpoint = world.checkpoint();
    const hash = world.hash();
    const count = fill((i) => MAKERS[name](world, i), isLimit);
    expectRefusal(world, () => MAKERS[name](world, count), MESSAGES[refuser], 'limit');
    expectNear(world.stats.memoryBytes / 2 ** 20, megabytes, 0.12 * megabytes);
    expect(endure(world, 3, isLimit)).toBe(0);
    expectRecovery(world, heard);
    world.restore(checkpoint);
    expect(world.hash()).toBe(hash);
  },
);

test('a host that allows no WebAssembly memory at all is not said to lack SIMD', async () => {
  // A copy of the module that has compiled nothing yet.
  const fresh = await import(`${new URL('../../src/kernel/wasm-source.ts', import.meta.url)}?fresh`);
  const refusal = vi.spyOn(WebAssembly, 'Memory').mockImplementation(
    class {
      constructor() {
        throw new RangeError('WebAssembly.Memory(): could not allocate memory');
      }
    } as never,
  );
  onTestFinished(() => refusal.mockRestore());
  expect(() => fresh.wasmSource.acquire(1)).toThrow(/^The host refused memory.*portableKernels/);
});

test('a checkpoint that ran out of memory while it was reused cannot be restored', () => {
  const { world } = withFloor();
  const checkpoint = world.checkpoint();
  for (let i = 0; i < 100; i++) world.createBody({ shape: cube(), position: onGrid(i, 20, 3) });
  vi.stubGlobal('Int32Array', function refuse() {
    throw new RangeError('no room');
  });
  expect(() => world.checkpoint(checkpoint)).toThrow(MESSAGES.host);
  vi.unstubAllGlobals();
  expectRefusal(world, () => world.restore(checkpoint), /was lost/);
});
