import {
  box,
  CharacterController,
  CharacterMotor,
  capsule,
  cylinder,
  FloatingCharacter,
  heightfield,
  loadWorld,
  RigidbodyCharacter,
  saveWorld,
  sphere,
  triangleMesh,
  World,
} from 'ballast-physics';
import { describe, expect, it } from 'vitest';

/** Level squares, 16 m wide and facing up, at these heights. */
const sheets = (heights, doubleSided = false) =>
  triangleMesh({
    vertices: heights.flatMap((y) => [0, 1, 2, 2, 1, 3].flatMap((i) => [i & 2 ? 8 : -8, y, i & 1 ? 8 : -8])),
    doubleSided,
  });

const terrain = (heightAt) =>
  heightfield({
    heights: Array.from({ length: 33 * 33 }, (_, i) => heightAt((i % 33) / 2 - 8, Math.floor(i / 33) / 2 - 8)),
    columns: 33,
    rows: 33,
    cellSize: 0.5,
  });

const SURFACES = {
  heightfield: (y) => terrain(() => y),
  mesh: (y) => sheets([y]),
  'two-sided mesh': (y) => sheets([y], true),
};

const EDITS = {
  swapped: (_world, ground, make, rise) => ground.set({ shape: make(rise) }),
  'given new colliders': (_world, ground, make, rise) => ground.set({ colliders: [{ shape: make(rise) }] }),
  teleported: (_world, ground, _make, rise) => ground.setPosition([0.1, rise, 0]),
  'shifted on its body': (_world, ground, _make, rise) => ground.colliders[0].set({ position: [0, rise, 0] }),
  'removed and made again': (world, ground, make, rise) => {
    ground.remove();
    world.createBody({ type: 'static', shape: make(rise) });
  },
  'made again and removed': (world, ground, make, rise) => {
    world.createBody({ type: 'kinematic', shape: make(rise) });
    ground.remove();
  },
};

const run = (world, steps) => {
  for (let i = 0; i < steps; i++) world.step();
};
const heightOf = (body) => body.getPosition()[1];

function createScene(shape, options = {}) {
  const world = new World(options);
  return { world, ground: world.createBody({ type: 'static', shape }) };
}

const addCrate = (world, y, x = 0) => world.createBody({ shape: box({ size: [0.5, 0.5, 0.5] }), position: [x, y, 0] });

describe('a surface that rises into what lies on it', () => {
  it.each(Object.keys(EDITS))('lifts every shape, and throws none, when it is %s', (edit) => {
    for (const [index, make] of Object.values(SURFACES).entries()) {
      for (const [k, rise] of [0.003, 0.1, 0.5, 3].entries()) {
        const { world, ground } = createScene(make(0));
        const bodies = [0.002, 0.05, 1].flatMap((d, row) =>
          [
            { shape: sphere({ radius: d / 2 }) },
            { shape: box({ size: [2 * d, d, d] }) },
            { shape: cylinder({ radius: d, height: d }) },
            { shape: capsule({ radius: d / 2, height: 2 * d }), rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] },
          ].map((options, column) => world.createBody({ ...options, position: [3 * column - 4, d / 2, 3 * row - 3] })),
        );
        run(world, 4);
        if ((index + k) % 2) for (const body of bodies) body.sleep();
        const before = bodies.map(heightOf);
        EDITS[edit](world, ground, make, rise);
        for (let step = 0; step < 6; step++) {
          world.step();
          const errors = bodies.map((body, i) => Math.abs(heightOf(body) - before[i] - rise));
          expect(Math.max(...errors), `surface ${index}, ${rise} m`).toBeLessThan(0.001);
        }
        world.dispose();
      }
    }
  });

  it('lifts a stack, a table and a jointed pair whole, and leaves what flies higher', () => {
    const { world, ground } = createScene(SURFACES.heightfield(0));
    const stack = [0, 1, 2, 3].map((level) => addCrate(world, 0.25 + 0.5 * level));
    const legs = [-1, 1].map((x) => ({ shape: box({ size: [0.1, 1, 1] }), position: [x, 0.5, 0] }));
    const top = { shape: box({ size: [2.1, 0.1, 1] }), position: [0, 1.05, 0] };
    const table = world.createBody({ colliders: [...legs, top], position: [3, 0, 0] });
    const [foot, head] = [addCrate(world, 0.25, -3), addCrate(world, 1.5, -3)];
    world.createJoint({ type: 'fixed', body: foot, connectedBody: head });
    const balloon = world.createBody({ shape: sphere({ radius: 0.1 }), position: [0, 1, 3], gravityScale: 0 });
    const lifted = [...stack, table, foot, head];
    run(world, 40);
    const before = lifted.map(heightOf);
    ground.set({ shape: SURFACES.heightfield(0.7) });
    world.step();
    for (const [i, body] of lifted.entries()) expect(heightOf(body) - before[i]).toBeCloseTo(0.7, 2);
    expect(heightOf(balloon)).toBe(1);
  });

  it('lifts a plank by its ends, and not by the pit under its middle', () => {
    const pitted = (rim, pit) => terrain((x) => (Math.abs(x) < 0.9 ? pit : rim));
    for (const [from, rim, to] of [
      [-1, 0.5, -0.5],
      [-1, 0, -0.2],
      [NaN, 0.5, NaN],
      [-1, 0.5, -1],
    ]) {
      const { world, ground } = createScene(pitted(0, from));
      const plank = world.createBody({ shape: box({ size: [3, 0.1, 0.4] }), position: [0, 0.05, 0] });
      run(world, 5);
      ground.set({ shape: pitted(rim, to) });
      run(world, 30);
      expect(heightOf(plank)).toBeCloseTo(rim + 0.05, 2);
    }
  });

  it('pushes along its own normal where there is no gravity', () => {
    const { world, ground } = createScene(sheets([0]), { gravity: [0, 0, 0] });
    ground.setRotation([0, 0, -Math.SQRT1_2, Math.SQRT1_2]);
    const crate = addCrate(world, 0, 0.25);
    run(world, 2);
    ground.setPosition([0.5, 0, 0]);
    world.step();
    expect(crate.getPosition()[0]).toBeCloseTo(0.75, 3);
  });

  it.each([CharacterController, RigidbodyCharacter, FloatingCharacter])('lifts a character: %o', (Mover) => {
    for (const make of Object.values(SURFACES)) {
      for (const [rise, edit, driver] of [
        [0.1, 'teleported', 'motor'],
        [0.5, 'swapped', 'moves'],
        [1.2, 'removed and made again', 'motor'],
        [3, 'swapped', 'nothing'],
      ]) {
        const { world, ground } = createScene(make(0));
        const mover = new Mover(world, { position: [0, 0, 0] });
        if (driver === 'motor') new CharacterMotor(mover);
        const step = () => {
          if (driver === 'moves') mover.move([0.02, -0.05, 0]);
          world.step();
        };
        for (let i = 0; i < 10; i++) step();
        EDITS[edit](world, ground, make, rise);
        for (let i = 0; i < 10; i++) {
          step();
          expect(Math.abs(heightOf(mover) - rise), `${rise} m, step ${i}`).toBeLessThan(0.01);
          expect(mover.isGrounded).toBe(true);
        }
        world.dispose();
      }
    }
  });

  it('lifts after a save or a checkpoint that was made between the edit and the step', () => {
    const { world, ground } = createScene(sheets([0]));
    const crate = addCrate(world, 0.25);
    run(world, 3);
    ground.setPosition([0, 1, 0]);
    const [twin, checkpoint] = [loadWorld(saveWorld(world)), world.checkpoint()];
    expect(twin.hash()).toBe(world.hash());
    world.step();
    world.restore(checkpoint);
    for (const each of [world, twin]) each.step();
    expect(heightOf(crate)).toBeCloseTo(1.25, 2);
    expect(twin.hash()).toBe(world.hash());
  });
});

describe.each([false, true])('what is truly beneath a surface stays there (two-sided: %s)', (doubleSided) => {
  it.each([
    ['the floor of a cave rises', [0, 2], [0.5, 2], 0.75],
    ['every storey rises', [-2, 0, 2], [-0.5, 1.5, 3.5], 1.75],
    ['every storey sinks', [-2, 0, 1], [-3, -1, 0], 0.25],
    ['a bridge is built', [0], [0, 1], 0.25],
    ['a bridge is raised', [0, 1], [0, 1.5], 0.25],
    ['the floor goes from under a bridge', [0, 1], [1], 0.25],
    ['the floor goes far away', [0], [50], 0.25],
  ])('%s', (_name, before, after, expected) => {
    const { world, ground } = createScene(sheets(before, doubleSided));
    const crate = addCrate(world, 0.25);
    run(world, 3);
    ground.set({ shape: sheets(after, doubleSided) });
    world.step();
    expect(heightOf(crate)).toBeCloseTo(expected, 2);
  });

  it('on a solid floor under terrain that is edited, or that dips past it and comes back', () => {
    const { world, ground } = createScene(sheets([1], doubleSided));
    world.createBody({ type: 'static', shape: box({ size: [4, 1, 4] }), position: [0, -0.5, 0] });
    const crate = addCrate(world, 0.25);
    for (const y of [-1.5, 0.5]) ground.setPosition([0, y, 0]);
    run(world, 2);
    expect(heightOf(crate)).toBeCloseTo(0.25, 2);
  });

  it('if it is moved along with the surface, in either order, or does not collide with it', () => {
    const { world, ground } = createScene(sheets([-2, 0], doubleSided));
    const crate = addCrate(world, 0.25);
    for (const [order, shift] of [
      [[ground, crate], 1],
      [[crate, ground], 1],
      [[ground, crate], -1],
      [[crate, ground], -1],
    ]) {
      for (const body of order) body.setPosition([0, heightOf(body) + shift, 0]);
      world.step();
      expect(heightOf(crate) - heightOf(ground)).toBeCloseTo(0.25, 2);
    }
    crate.set({ excludeLayers: [0] });
    ground.setPosition([0, 1, 0]);
    world.step();
    expect(heightOf(crate)).toBeCloseTo(0.25, 1);
  });
});
