import { readFileSync } from 'node:fs';
import { CharacterController, CharacterMotor, Grab, loadWorld, saveWorld, World } from 'ballast-physics';
import { portableKernels } from 'ballast-physics/portable';
import { describe, expect, test } from 'vitest';
import { RELEASE } from '../../src/save/caches/caches';
import { direct, findNamed } from '../support/everything';
import { cube, expectNear, expectRefusal, run, tally, validate, withFloor } from '../support/worlds';
import { compareReadings, createBusyWorld, takeReadings, withForeignCaches } from './support';

const EVENTS = ['collisionEnter', 'collisionExit', 'triggerEnter', 'triggerExit', 'sleep', 'wake'];

/** Every event and hash of the next steps. */
function record(world, steps) {
  const log = [];
  for (const name of EVENTS) world.on(name, ({ body, otherBody }) => log.push(`${name} ${body.id} ${otherBody?.id}`));
  for (let i = 0; i < steps; i++) {
    world.step();
    log.push(world.hash());
  }
  return log;
}

describe('in the same release', () => {
  test.each([
    ['WebAssembly', undefined],
    ['portable', portableKernels],
  ])('a loaded world goes on bit for bit, on %s kernels', { tags: 'long' }, (_, kernels) => {
    const world = createBusyWorld();
    const hash = world.hash();
    const bytes = saveWorld(world);
    const copy = direct(loadWorld(bytes, { kernels }));
    validate(copy);
    expect([world.hash(), copy.hash()]).toEqual([hash, hash]);
    expect(Buffer.from(saveWorld(copy)).equals(bytes)).toBe(true);
    expect(takeReadings(copy)).toEqual(takeReadings(world));
    expect(record(copy, 100)).toEqual(record(world, 100));
  });

  test('it also does through uneven frames', () => {
    const { world } = withFloor();
    const lift = world.createBody({ type: 'kinematic', shape: cube(), position: [0, 0.5, 0] });
    const rider = world.createBody({ shape: cube(), position: [0, 1.5, 0] });
    const play = (each, from, to) => {
      for (let frame = from; frame < to; frame++) {
        each.getById(lift.id).movePosition([0, 0.5 + 0.01 * frame, 0]);
        each.getById(rider.id).addForce([1, 0, 0]);
        each.advance(0.011);
      }
      return each.hash();
    };
    play(world, 0, 10);
    expect(play(loadWorld(saveWorld(world)), 10, 30)).toBe(play(world, 10, 30));
  });

  test('the caches are stamped with the version of the package', () => {
    expect(RELEASE).toBe(JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')).version);
  });
});

describe('without its caches', () => {
  test('a world has all the same objects, and goes on nearly as the saved one', () => {
    const world = createBusyWorld();
    const bytes = saveWorld(world, { caches: false });
    const copy = direct(loadWorld(bytes));
    validate(copy);
    expect(direct(loadWorld(withForeignCaches(saveWorld(world)))).hash()).toBe(copy.hash());
    expect(compareReadings(takeReadings(copy), takeReadings(world))).toEqual([]);
    for (const each of [world, copy]) run(each, 0.05);
    for (const body of world.bodies) expectNear(copy.getById(body.id).getPosition(), body.getPosition(), 0.02);
  });

  test('sleepers sleep on, wake together, and what touched does not enter again', () => {
    const { world } = withFloor();
    const stack = [0, 1, 2].map((i) => world.createBody({ shape: cube(), position: [0, 0.5 + i, 0] }));
    const leaver = world.createBody({ shape: cube(), position: [5, 0.5, 0] });
    world.createBody({ type: 'static', shape: cube(2), isTrigger: true });
    run(world, 1);
    leaver.setPosition([5, 10, 0]);
    const copy = loadWorld(saveWorld(world, { caches: false }));
    const events = tally(copy, ...EVENTS);
    run(copy, 0.1);
    expect(stack.map(({ id }) => copy.getById(id).isSleeping)).toEqual([true, true, true]);
    copy.getById(stack[2].id).wake();
    run(copy, 0.1);
    expect(events).toEqual({ collisionEnter: 0, collisionExit: 1, triggerEnter: 0, triggerExit: 0, sleep: 0, wake: 3 });
  });
});

test('an empty world is saved, and ids go on from where they were', () => {
  const world = new World({ gravity: [1, 2, 3], substeps: 7, maxFrameTime: Infinity });
  world.createBody({ shape: cube() }).remove();
  const copy = loadWorld(saveWorld(world).buffer as ArrayBuffer);
  expect([copy.getGravity(), copy.substeps, copy.maxFrameTime, copy.hash()]).toEqual([
    [1, 2, 3],
    7,
    Infinity,
    world.hash(),
  ]);
  expect(copy.createBody().id).toBe(world.createBody().id);
});

test('a shape that colliders share is saved once, and shared again', () => {
  const world = new World();
  const shape = cube();
  for (let i = 0; i < 2; i++) world.createBody({ shape });
  const [a, b] = loadWorld(saveWorld(world)).colliders;
  expect(a.shape).toBe(b.shape);
});

test('the events that an edit left owing arrive, after a load as after a restore', () => {
  const { world } = withFloor();
  const body = world.createBody({ shape: cube(), position: [0, 0.5, 0] });
  const grab = new Grab(world, { body });
  const listen = (each) => [tally(each, 'collisionExit'), tally(each.getById(grab.id), 'release')];
  const heard = listen(world);
  run(world, 0.1);
  grab.release();
  body.enabled = false;
  const copy = loadWorld(saveWorld(world));
  const heardInCopy = listen(copy);
  world.restore(world.checkpoint());
  for (const each of [world, copy]) each.step();
  for (const each of [heard, heardInCopy]) expect(each).toEqual([{ collisionExit: 1 }, { release: 1 }]);
});

test('stepping while a function is missing throws and names it', () => {
  const world = loadWorld(saveWorld(createBusyWorld(5)));
  const { player, pool } = findNamed(world);
  expectRefusal(world, () => world.step(), new RegExp(`${player.id}.*filter`), 'unsupported');
  player.set({ filter: null });
  expectRefusal(world, () => world.advance(1), new RegExp(`${pool.id}.*surface`), 'unsupported');
  pool.set({ surface: () => 0 });
  world.step();
});

describe('userData', () => {
  const roundTrip = (userData, options?) => {
    const world = new World();
    world.createBody({ userData });
    return loadWorld(saveWorld(world, options)).bodies[0].userData;
  };

  test.each([[undefined], [null], [0], [''], ['"\\\n\u2028 é 🎲 \ud800'], [{ list: [1, { deep: false }] }]])(
    '%j is kept',
    (value) => {
      expect(roundTrip(value)).toEqual(value);
    },
  );

  test('loses what JSON loses', () => {
    expect(roundTrip({ score: 3, onHit() {} })).toEqual({ score: 3 });
    expect(roundTrip(() => {})).toBeUndefined();
  });

  test('that JSON cannot hold is refused by id, unless a function picks what to keep', () => {
    const circular = { name: 'crate', self: null };
    circular.self = circular;
    expect(() => roundTrip(circular)).toThrow(/userData of the body with id 1 is not JSON/);
    expect(roundTrip(circular, { userData: ({ userData }) => userData.name })).toBe('crate');
  });
});

test("a world can be saved from 'afterStep', but not from the middle of a step", () => {
  const { world } = withFloor();
  const motor = new CharacterMotor(new CharacterController(world));
  let bytes: Uint8Array;
  world.on('afterStep', () => {
    bytes = saveWorld(world);
  });
  world.step();
  expect(loadWorld(bytes).hash()).toBe(world.hash());
  motor.on('beforeMove', () => saveWorld(world));
  expect(() => world.step()).toThrow(/middle of a step/);
  expectRefusal(world, () => saveWorld(world, { cashes: false } as never), /Did you mean 'caches'/);
  expectRefusal(world, () => saveWorld({} as never), /must be a World/);
});

test.each([true, false])('a late joiner hears the exits of what was removed before the save (caches: %s)', (caches) => {
  const { world, floor } = withFloor();
  const plate = world.createBody({ type: 'static', shape: cube(9), isTrigger: true });
  const coin = world.createBody({ shape: cube(), position: [0, 0.5, 0], userData: 'coin' });
  const cart = world.createBody({ shape: cube(), position: [2, 0.5, 0], userData: 'cart' });
  const wheel = cart.addCollider({ shape: cube(), position: [1, 0, 0], userData: 'wheel' });
  const listen = (each) => {
    const log = [];
    for (const [{ id }, name] of [
      [floor, 'collisionExit'],
      [plate, 'triggerExit'],
    ]) {
      each.getById(id).on(name, ({ otherBody, otherCollider }) => {
        log.push([name, ...[otherBody, otherCollider].flatMap((other) => [other.id, other.userData, other.isRemoved])]);
      });
    }
    return log;
  };
  const heard = listen(world);
  run(world, 0.2);
  coin.remove();
  wheel.remove();

  const loaded = loadWorld(saveWorld(loadWorld(saveWorld(world, { caches })), { caches }));
  const heardLate = listen(loaded);
  expect([loaded.getById(coin.id), loaded.getById(wheel.id), loaded.bodies.length]).toEqual([null, null, 3]);
  world.step();
  loaded.step();
  expect(heard).toContainEqual(['triggerExit', cart.id, 'cart', false, wheel.id, 'wheel', true]);
  expect([heardLate, heard.length]).toEqual([heard, 4]);
  validate(loaded);
});
