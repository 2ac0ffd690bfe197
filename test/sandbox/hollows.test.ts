import { box, CharacterController, CharacterMotor, loadWorld, saveWorld, Water, Wind, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { expectNear } from '../support/worlds';
import { addFloor, CRATE, run, speedOf, turn } from './support';

const block = (size, position = [0, 0, 0]) => ({ shape: box({ size }), position });

/** 2 × 1 × 4 m outside, with its origin at the middle of its underside. */
const PLANKS = [
  block([2, 0.1, 4], [0, 0.05, 0]),
  ...[-1, 1].flatMap((side) => [
    block([0.1, 0.9, 4], [0.95 * side, 0.55, 0]),
    block([1.8, 0.9, 0.1], [0, 0.55, 1.95 * side]),
  ]),
];
const INSIDE = { ...block([1.8, 0.9, 3.8], [0, 0.55, 0]), isSolid: false };
const WHOLE = { ...block([2, 1, 4], [0, 0.5, 0]), isSolid: false };
const LID = block([2, 0.02, 4], [0, 1.01, 0]);

function harbour(colliders = [...PLANKS, INSIDE], options = { mass: 2000 }) {
  const world = new World();
  addFloor(world, -6);
  const water = new Water(world);
  const boat = world.createBody({ colliders, position: [0, -0.25, 0], ...options });
  const load = (options) => world.createBody({ shape: CRATE, position: boat.getWorldPoint([0, 0.5, 0]), ...options });
  return { world, water, boat, load };
}

describe('a hollow boat', () => {
  it.each([
    ['fills', INSIDE],
    ['takes in', WHOLE],
  ])('floats at the draft of its whole load, with dry cargo, if its hollow %s the planks', (_, hollow) => {
    for (const mass of [1, 1600]) {
      const { world, water, boat, load } = harbour([...PLANKS, hollow]);
      const cargo = load({ mass });
      run(world, 8);
      expectNear(-boat.getPosition()[1], (2000 + mass) / 8000, 0.004);
      expectNear(boat.getLocalPoint(cargo.getPosition()), [0, 0.5, 0], 0.003);
      expect([water.getDepth(cargo), water.getSubmergedFraction(cargo), cargo.isSleeping]).toEqual([0, 0, true]);
    }
  });

  it('keeps the current off its cargo, and a passenger dry', () => {
    const { world, water, boat } = harbour(undefined, { type: 'kinematic', position: [0, -0.8, 0] });
    water.set({ flow: [0, 0, 5], affectsCharacters: true });
    const cargo = world.createBody({ shape: CRATE, position: [0, -0.3, 1], material: { friction: 0 } });
    const { mover } = new CharacterMotor(new CharacterController(world, { position: [0, -0.7, -1] }));
    run(world, 1);
    expect([speedOf(cargo), water.getDepth(mover), mover.groundBody]).toEqual([0, 0, boat]);
    boat.colliders.at(-1).enabled = false;
    run(world, 0.2);
    expect(cargo.getPosition()[2]).toBeGreaterThan(1.4);
    expectNear(water.getDepth(mover), 0.7, 0.03);
  });

  it('carries all that its rim allows, and beyond that swamps and lets what floats go', () => {
    const { world, water, boat, load } = harbour(undefined, { mass: 4000 });
    const ballast = load({ shape: box({ size: [1.6, 0.2, 2] }), position: [0, -0.05, 0], mass: 100 });
    const cork = load({ shape: box({ size: [0.5, 0.2, 0.5] }), position: [0, 0.15, 0], mass: 10 });
    for (ballast.mass = 100; ballast.mass < 3800; ballast.mass += 100) run(world, 0.1);
    run(world, 5);
    expectNear(-boat.getPosition()[1], 7810 / 8000, 0.003);
    ballast.mass = 4200;
    run(world, 8);
    expectNear(boat.getPosition()[1], -6, 0.01);
    expectNear(water.getSubmergedFraction(cork), 0.2, 0.02);
    // Flooded, it stays down without its load.
    ballast.remove();
    run(world, 2);
    expectNear(boat.getPosition()[1], -6, 0.01);
  });

  it.each([
    ['has a lid', [...PLANKS, LID, INSIDE], {}],
    ['has no planks', [WHOLE], {}],
    ['is upside down', [...PLANKS, INSIDE], { rotation: turn([0, 0, 1], Math.PI), lockRotation: true }],
    ['is of wood', [...PLANKS, WHOLE], { mass: 1000 }],
  ])('comes up from under the water if it %s', (_, colliders, options) => {
    const { world, water, boat } = harbour(colliders, { mass: 3000, position: [0, -2.5, 0], ...options });
    run(world, 10);
    expectNear(water.getSubmergedFraction(boat), boat.mass / 8000, 0.01);
  });

  it('keeps a long load dry across a hold of many sections', () => {
    const sections = Array.from({ length: 8 }, (_, i) => block([1.8, 0.9, 0.475], [0, 0.55, 0.475 * (i - 3.5)]));
    const { world, boat, load } = harbour([...PLANKS, ...sections.map((each) => ({ ...each, isSolid: false }))]);
    load({ shape: box({ size: [1.6, 0.8, 3.6] }), mass: 2000 });
    run(world, 5);
    expectNear(-boat.getPosition()[1], 0.5, 0.005);
  });

  it('is not kept dry by the dinghy in its hold', () => {
    const { world, boat } = harbour();
    const colliders = [block([1, 0.02, 1], [0, 0.01, 0]), { ...block([1, 0.5, 1], [0, 0.27, 0]), isSolid: false }];
    world.createBody({ colliders, mass: 400, position: [0, -0.15, 0] });
    run(world, 6);
    expectNear(-boat.getPosition()[1], 0.3, 0.003);
  });

  it('goes on bit for bit from a save and from a checkpoint', () => {
    const { world, boat, load } = harbour([...PLANKS, WHOLE]);
    new Wind(world, { velocity: [9, 0, 3] });
    load({ mass: 300 });
    run(world, 0.5);
    const [copy, checkpoint] = [loadWorld(saveWorld(world)), world.checkpoint()];
    boat.colliders.at(-1).isSolid = true;
    run(world, 0.1);
    world.restore(checkpoint);
    for (const each of [world, copy]) run(each, 0.5);
    expect(copy.hash()).toBe(world.hash());
  });
});

describe('a hollow with no walls', () => {
  it('catches the wind as a solid does', () => {
    const world = new World({ gravity: [0, 0, 0] });
    new Wind(world, { velocity: [9, 0, 0] });
    const [solid, hollow] = [true, false].map((isSolid) => world.createBody({ shape: CRATE, isSolid }));
    run(world, 1);
    expect(speedOf(solid)).toBeGreaterThan(5);
    expectNear(speedOf(hollow), speedOf(solid), 1e-5);
  });

  it('drops a sleeping floater as it passes over, and lets it up again when it goes', () => {
    const world = new World();
    addFloor(world, -1);
    new Water(world);
    const crate = world.createBody({ shape: CRATE, density: 200, lockRotation: true });
    const dock = world.createBody({ type: 'kinematic', ...block([4, 4, 4], [-4, 0, 0]), isSolid: false });
    run(world, 8);
    expect(crate.isSleeping).toBe(true);
    dock.setLinearVelocity([2, 0, 0]);
    run(world, 2);
    dock.setLinearVelocity([0, 0, 0]);
    run(world, 2);
    expect([crate.isSleeping, +crate.getPosition()[1].toFixed(2)]).toEqual([true, -0.6]);
    dock.remove();
    run(world, 6);
    expectNear(crate.getPosition()[1], 0.24, 0.01);
  });
});
