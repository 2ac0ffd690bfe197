import { box, capsule, cone, cylinder, heightfield, sphere, triangleMesh, triangulate, World } from 'ballast-physics';
import { expect, it } from 'vitest';
import { Random } from '../../examples/scenes/random';

const heights = Array.from({ length: 81 }, (_, i) => 0.02 * Math.sin(1.7 * i));
const terrain = heightfield({ heights, columns: 9, rows: 9, cellSize: 1 });

const GROUNDS = {
  heightfield: terrain,
  mesh: triangleMesh(triangulate(terrain)),
  'two-sided mesh': triangleMesh({ ...triangulate(terrain), doubleSided: true }),
  'sheet of 0.2 mm': box({ size: [8, 2e-4, 8] }),
};

const shapesOf = (d) => [
  sphere({ radius: d / 2 }),
  capsule({ radius: d / 4, height: d }),
  capsule({ radius: d / 40, height: d }),
  box({ size: [d, d / 2, d / 2] }),
  box({ size: [d, d / 30, d] }),
  cylinder({ radius: d / 3, height: d }),
  cone({ radius: d / 3, height: d }),
];

it.each(Object.keys(GROUNDS))('grains, needles and flakes from 0.1 mm to 2 cm land on a %s, and stay on it', (name) => {
  const random = new Random(3);
  for (const [gravity, steps] of [
    [9.81, 30],
    [100, 10],
  ]) {
    const world = new World({ gravity: [0, -gravity, 0] });
    world.createBody({ type: 'static', shape: GROUNDS[name] });
    const bodies = [1e-4, 1e-3, 4e-3, 2e-2].flatMap(shapesOf).map((shape) => {
      const position = [random.between(-1, 1), random.between(0.05, 0.3), random.between(-1, 1)];
      return world.createBody({ shape, position, rotation: random.rotation() });
    });
    for (let i = 0; i < steps; i++) world.step();
    const filter = (collider) => collider.body.type === 'static';
    for (const [i, body] of bodies.entries()) {
      expect(
        world.raycast(body.getCenterOfMass(), [0, -1, 0], { filter }),
        `body ${i} at ${gravity} m/s²`,
      ).not.toBeNull();
    }
    world.dispose();
  }
});

it('a grain can still fall off an edge, and through a one-way platform', () => {
  const world = new World();
  world.createBody({ type: 'static', shape: box({ size: [1, 0.1, 1] }), position: [0, -0.05, 0] });
  world.createBody({ type: 'static', shape: GROUNDS.mesh, position: [10, -0.03, 0], modifiableContacts: true });
  world.modifyContacts((contact) => {
    contact.enabled = false;
  });
  const shape = sphere({ radius: 5e-4 });
  const grains = [0.4, 10].map((x) => world.createBody({ shape, position: [x, 5e-4, 0], linearVelocity: [1, 0, 0] }));
  for (let i = 0; i < 40; i++) world.step();
  for (const grain of grains) expect(grain.getPosition()[1]).toBeLessThan(-0.5);
});
