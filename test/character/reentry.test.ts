/** A callback that calls back into the engine either leaves the results as they were, or gets an error that says so. */

import { box, CharacterMotor, getDebugLines, loadWorld, saveWorld, sphere, Water } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { block, floorWorld, MOVERS, run } from './support';

const BALL = sphere({ radius: 0.4 });

/** A character runs over a step, through a trigger and into a crate and a wall, while a ball flies at that wall. */
function build(make, source = '', intrude = () => {}) {
  const world = floorWorld();
  const callAt = (name) => name === source && intrude();
  const modifiableContacts = true;
  block(world, [0.4, 0, -9], [9, 0.2, 9], { modifiableContacts });
  block(world, [1.5, 0, -9], [2, 3, 9], { modifiableContacts });
  block(world, [0.6, 0, -9], [0.7, 3, 9], { isTrigger: true });
  world.createBody({ shape: box({ size: [0.5, 1, 0.5] }), position: [1, 0.7, 0.9], mass: 20 });
  world.createBody({ shape: BALL, position: [-5, 1, 4], linearVelocity: [90, 0, 0] });
  world.createBody({ shape: BALL, position: [-9, 0.4, 0] });
  const mover = make(world, { filter: () => callAt('filter') || true });
  const other = make(world, { position: [0, 0, -0.7], filter: () => true });
  const motor = new CharacterMotor(mover);
  motor.setInput({ move: [1, 0, 0.3] });
  new Water(world, { level: 0.1, affectsCharacters: false, surface: () => callAt('surface') || 0 });
  world.modifyContacts(() => callAt('modifyContacts'));
  mover.on('hit', () => callAt('hit'));
  motor.on('beforeMove', () => callAt('beforeMove'));
  const filter = () => callAt('query') || true;
  const play = () => {
    const answers = [];
    run(world, 0.3, () => {
      if (world.stepCount % 6 !== 0) return;
      other.move([0.3, 0, 0]);
      mover.move([0.1, 0, 0]);
      answers.push(
        mover.contactCount,
        world.raycast([-20, 0.5, 0], [1, 0, 0], { filter }).distance,
        world.shapeCast(BALL, [0, 5, 0], [0, -1, 0], { filter }).distance,
        world.closestPoint([0, 5, 0], { filter }).distance,
        world.overlap(BALL, [1.2, 0.3, 0], { filter }).length,
      );
    });
    return [answers, world.hash()];
  };
  return { world, mover, other, motor, play };
}

const ask = ({ world, other }) => [
  other.contactCount,
  other.getVelocity(),
  other.getGroundVelocity(),
  other.getRenderPosition(),
  other.canCollideWith(world.colliders[0]),
  world.raycast([0, 9, 0], [0.1, -1, 0], { filter: () => true }),
  world.shapeCast(BALL, [0, 9, 0], [0.1, -1, 0]),
  world.closestPoint([3, 3, 3]),
  world.overlap(BALL, [0, 0, 0]),
];

/** Each takes the scene whose callback is running, and another. */
const INTRUSIONS = {
  'asks about its world': (own) => ask(own),
  'asks about another': (_, { world, ...rest }) => ask({ world, ...rest }),
  'reads its own contacts': ({ mover }) => mover.contactCount,
  'draws its world': ({ world }) => getDebugLines(world, { filter: ({ id }) => id < 5 }),
  'edits another world': (_, { world }) => world.createBody({ shape: BALL, position: [0, 1, 0] }).remove(),
  'steps another world': (_, { world }) => world.step(),
  'moves a character of another': (_, { other }) => other.move([0.01, -0.1, 0.02]),
  'teleports one': (_, { mover }) => mover.teleport([0.1, 0.1, 0]),
  'has one jump': (_, { motor }) => motor.jump(),
};

const SOURCES = ['filter', 'modifyContacts', 'surface', 'hit', 'beforeMove', 'query'];

/** One controller and one dynamic mover. */
describe.each([MOVERS[0], MOVERS[3]])('%s', (_, make) => {
  let expected: unknown;

  test.each(SOURCES)('nothing that %s calls changes a result', (source) => {
    expected ??= build(make).play();
    const elsewhere = build(make);
    const refused = new Set();
    let calls = 0;
    let isIntruding = false;
    const intrusions = Object.entries(INTRUSIONS);
    const scene = { current: null };
    scene.current = build(make, source, () => {
      // A stride that shares no factor with the calls of a step comes to each of them in turn.
      if (!scene.current || isIntruding || calls++ % 7 !== 0) return;
      isIntruding = true;
      for (const [name, intrude] of intrusions) {
        try {
          intrude(scene.current, elsewhere);
        } catch (error) {
          refused.add(`${name}: ${error.code}`);
        }
      }
      isIntruding = false;
    });
    expect(scene.current.play()).toEqual(expected);
    expect(calls).toBeGreaterThan(5);
    const names = ['steps another world', 'moves a character of another', 'teleports one', 'has one jump'];
    const locked =
      { filter: ['reads its own contacts', ...names], modifyContacts: names, surface: names }[source] ?? [];
    expect([...refused].sort()).toEqual(locked.map((name) => `${name}: locked`).sort());
  });
});

test.each(MOVERS)('%s: the error of a filter that asks about its own character names the cause', (_, make) => {
  const world = floorWorld();
  const mover = make(world);
  mover.filter = () => mover.contactCount > 0;
  expect(() => world.step()).toThrow(/calls its filter, which is running/);
  mover.filter = (collider) => mover.canCollideWith(collider);
  expect(() => mover.contactCount).toThrow(/calls its filter, which is running/);
  mover.filter = () => loadWorld(saved) && true;
  expect(() => mover.contactCount).toThrow(/inside a character's filter/);
  mover.filter = null;
  world.step();
  expect(mover.isGrounded).toBe(true);
});

const saved = saveWorld(floorWorld());

test('filters that ask about each other end in an error, and soon', () => {
  const world = floorWorld();
  let calls = 0;
  const movers = [0, 1, 2, 3, 4, 5].map((i) =>
    MOVERS[0][1](world, { position: [0.63 * Math.cos(i), 0, 0.63 * Math.sin(i)] }),
  );
  for (const mover of movers)
    mover.filter = () => ++calls && movers.every((each) => each === mover || each.contactCount >= 0);
  expect(() => world.step()).toThrow(/cannot be asked what it touches here/);
  expect(calls).toBeLessThan(1000);
});
