import { box, CharacterController, convexHull, loadWorld, saveWorld, triangulate, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { Section } from '../../src/save/container';
import { editSections, readDescription, withDescription } from './support';

const cube = box({ size: [1, 1, 1] });
const world = new World();
world.createBody({ type: 'static', shape: box({ size: [20, 1, 20] }), position: [0, -0.5, 0] });
const crate = world.createBody({ shape: cube, position: [0, 0.5, 0], density: 100 });
const rock = world.createBody({ shape: convexHull({ points: triangulate(cube).vertices }), position: [4, 0.5, 0] });
const mover = new CharacterController(world, { position: [-4, 0, 0] });
for (let i = 0; i < 90; i++) world.step();
const bytes = saveWorld(world);

function edit(change) {
  const description = readDescription(bytes);
  change(description);
  return withDescription(bytes, description);
}

function hashAfterSteps(file) {
  const loaded = loadWorld(file);
  for (let i = 0; i < 5; i++) loaded.step();
  return loaded.hash();
}

test.each([
  ['a position', ({ bodies }) => bodies[1].position.fill(3)],
  ['a rotation', ({ bodies }) => Object.assign(bodies[1], { rotation: [0.6, 0, 0, 0.8] })],
  ['a mass', ({ bodies }) => Object.assign(bodies[2], { mass: 50 })],
  ['a size', ({ shapes }) => shapes[1].halfExtents.fill(0.25)],
  ['a layer', ({ separatedLayers }) => separatedLayers.push([0, 0])],
])('the caches have no say once %s is edited', (_, change) => {
  const file = edit(change);
  expect(hashAfterSteps(file)).toBe(hashAfterSteps(editSections(file, (sections) => sections.delete(Section.Caches))));
  expect(hashAfterSteps(file)).not.toBe(hashAfterSteps(bytes));
});

test('a sleeper that is made smaller weighs less, and drops to the floor', () => {
  expect(crate.isSleeping).toBe(true);
  const loaded = loadWorld(edit(({ shapes }) => shapes[1].halfExtents.fill(0.25)));
  const small = loaded.getById(crate.id);
  expect(small.mass).toBeCloseTo(12.5, 4);
  expect(loaded.getById(rock.id).isSleeping).toBe(true);
  for (let i = 0; i < 60; i++) loaded.step();
  expect(small.getPosition()[1]).toBeCloseTo(0.25, 2);
});

test('an edit of the arrays alone reaches the inertia', () => {
  const file = editSections(bytes, (sections) => {
    const doubled = new Float64Array(sections.get(Section.Arrays).slice().buffer);
    // Eight vertices, and then six planes as a normal and a distance.
    for (let i = 0; i < doubled.length; i++) if (i < 24 || i % 4 === 3) doubled[i] *= 2;
    sections.set(Section.Arrays, new Uint8Array(doubled.buffer));
  });
  expect(loadWorld(file).getById(rock.id).getInertia()[0]).toBeCloseTo(4 / 6, 4);
});

test('a character is moved or resized together with its body, or not at all', () => {
  for (const change of [{ position: [7, 0, 0] }, { radius: 0.2 }, { height: 1.2 }]) {
    expect(() => loadWorld(edit(({ movers }) => Object.assign(movers[0], change)))).toThrow(/Edit both alike/);
  }
  const moved = edit(({ movers, bodies }) => {
    movers[0].position = bodies[3].position = [7, 0, 0];
  });
  expect(loadWorld(moved).getById(mover.id).getPosition()).toEqual([7, 0, 0]);
});
