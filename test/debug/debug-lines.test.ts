import {
  box,
  capsule,
  computePenetration,
  cone,
  convexHull,
  cylinder,
  getDebugLines,
  heightfield,
  plane,
  sphere,
  World,
} from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';

const cube = box({ size: [1, 1, 1] });
const NOTHING = { shapes: false, joints: false };

const triples = (numbers) => Array.from({ length: numbers.length / 3 }, (_, i) => [...numbers.slice(3 * i, 3 * i + 3)]);
const colorCount = ({ colors }) => new Set(triples(colors).map(String)).size;

/** A floor, a stack of two cubes and a cube by itself, after `steps` steps. */
function stacks(steps) {
  const world = new World();
  world.createBody({ type: 'static', shape: plane() });
  const cubes = [
    [0, 0.5, 0],
    [0, 1.5, 0],
    [4, 0.5, 0],
  ].map((position) => world.createBody({ shape: cube, position }));
  for (let i = 0; i < steps; i++) world.step();
  return { world, cubes };
}

describe('debug lines', () => {
  const random = new Random(1);
  test.each([
    sphere({ radius: 0.7 }),
    capsule({ radius: 0.3, height: 1.5 }),
    cylinder({ radius: 0.4, height: 1 }),
    cone({ radius: 0.5, height: 1.2 }),
    capsule({ radius: 0.2, topRadius: 0.5, height: 1.5 }),
    cylinder({ radius: 0.6, topRadius: 0.2, height: 1 }),
    box({ size: [1, 2, 3] }),
    convexHull({ points: Array.from({ length: 20 }, () => random.vector()) }),
  ])('lie on the surface of a $type, and fit its bounds', (shape) => {
    const world = new World();
    const colliders = [{ shape, position: random.vector(), rotation: random.rotation() }];
    const [collider] = world.createBody({
      colliders,
      position: random.vector(9),
      rotation: random.rotation(),
    }).colliders;
    const pose = { position: collider.getPosition(), rotation: collider.getRotation() };
    const vertices = triples(getDebugLines(world).positions);
    const corners = triples(getDebugLines(world, { ...NOTHING, bounds: true }).positions);
    expect(vertices.length).toBeGreaterThanOrEqual(24);
    expect(corners).toHaveLength(24);
    const probe = sphere({ radius: 0.01 });
    for (const position of vertices) {
      expect(computePenetration(probe, { position }, shape, pose).depth).toBeCloseTo(0.01, 3);
      position.forEach((x, axis) => {
        expect(x).toBeGreaterThan(Math.min(...corners.map((corner) => corner[axis])) - 1e-5);
        expect(x).toBeLessThan(Math.max(...corners.map((corner) => corner[axis])) + 1e-5);
      });
    }
  });

  test('trace each edge of a surface once', () => {
    const world = new World();
    const shape = heightfield({ heights: new Array(12).fill(0), columns: 4, rows: 3, cellSize: 1 });
    world.createBody({ type: 'static', shape });
    expect(getDebugLines(world).count).toBe(3 * 3 + 4 * 2 + 3 * 2);
  });

  test('mark the four corners on which each cube rests', () => {
    const lines = getDebugLines(stacks(5).world, { ...NOTHING, contacts: true });
    const normals = triples(lines.positions).filter((_, i) => i % 8 === 6);
    expect(normals.map(([, y]) => Math.abs(Math.round(10 * y) / 10)).sort()).toEqual([...'000000001111'].map(Number));
  });

  test('colour bodies by island, and pick out those that sleep', () => {
    const { world, cubes } = stacks(5);
    const islands = getDebugLines(world, { ...NOTHING, islands: true });
    expect([islands.count, colorCount(islands)]).toEqual([36, 2]);
    expect(getDebugLines(world, { ...NOTHING, sleep: true }).count).toBe(0);
    cubes[0].sleep();
    expect(getDebugLines(world, { ...NOTHING, sleep: true }).count).toBe(24);
  });

  test('join the anchors of a joint while it holds', () => {
    const world = new World();
    const body = world.createBody({ shape: cube, position: [3, 0, 0] });
    const joint = world.createJoint({ type: 'distance', body, anchor: [0, 0.5, 0], connectedAnchor: [0, 4, 0] });
    expect(getDebugLines(world, { shapes: false }).positions.join()).toContain('3,0.5,0,0,4,0');
    joint.enabled = false;
    expect(getDebugLines(world, { shapes: false }).count).toBe(0);
  });

  test('draw a gear between its axles, a rope over its pivots, and a rail where its carrier is', () => {
    const draw = (make) => {
      const world = new World();
      make(world, ...[1, 5].map((x) => world.createBody({ shape: cube, position: [x, 0, 0] })));
      return getDebugLines(world, { shapes: false }).positions;
    };
    const gear = draw((world, ...bodies) => {
      const [joint, connectedJoint] = bodies.map((body) => world.createJoint({ type: 'hinge', body }));
      world.createJoint({ type: 'gear', joint, connectedJoint });
    });
    expect(gear.join()).toContain('1,0,0,5,0,0');
    const pivots = { pivot: [1, 3, 0], connectedPivot: [5, 4, 0] };
    const rope = draw((world, body, connectedBody) =>
      world.createJoint({ type: 'pulley', body, connectedBody, ...pivots }),
    );
    for (const line of ['1,0,0,1,3,0', '1,3,0,5,4,0', '5,4,0,5,0,0']) expect(rope.join()).toContain(line);
    const points = [
      [-4, 0, 0],
      [0, 2, 0],
      [4, 0, 0],
    ];
    const rail = draw((world, body, connectedBody) => world.createJoint({ type: 'path', body, connectedBody, points }));
    expect(triples(rail)).toContainEqual([5, 2, 0]);
    expect(Math.max(...rail)).toBe(9);
  });

  test('draw the rim of an oval cone', () => {
    const world = new World();
    world.createJoint({ type: 'ball', body: world.createBody({ shape: cube }), swingLimit: [0.3, 0.9] });
    const points = triples(getDebugLines(world, { shapes: false }).positions);
    expect(Math.max(...points.map(([, y]) => y))).toBeCloseTo(0.4 * Math.sin(0.9), 5);
    expect(Math.max(...points.map(([, , z]) => z))).toBeCloseTo(0.4 * Math.sin(0.3), 5);
  });

  test('follow the render pose, and stay sharp 1,000 km out', () => {
    const world = new World({ gravity: [0, 0, 0] });
    const body = world.createBody({ shape: cube, position: [1e6, 0, 0], linearVelocity: [6, 0, 0] });
    world.advance(1.25 / 60);
    const xs = triples(getDebugLines(world, { origin: [1e6, 0, 0] }).positions).map(([x]) => x);
    expect(Math.max(...xs)).toBeCloseTo(body.getRenderPosition()[0] - 1e6 + 0.5, 5);
  });

  test('leave out what is disabled or filtered, and reuse their memory', () => {
    const { world, cubes } = stacks(0);
    const lines = getDebugLines(world);
    const { buffer } = lines.positions;
    cubes[0].enabled = false;
    expect(getDebugLines(world, { filter: ({ body }) => body.type === 'dynamic' }, lines)).toBe(lines);
    expect([lines.count, lines.positions.length, lines.colors.length]).toEqual([24, 144, 144]);
    expect(lines.positions.buffer).toBe(buffer);
  });

  test('change nothing in the world', () => {
    const [watched, alone] = [stacks(0).world, stacks(0).world];
    for (let step = 0; step < 60; step++) {
      getDebugLines(watched, { contacts: true, bounds: true, islands: true, sleep: true });
      expect(watched.hash()).toBe(alone.hash());
      watched.step();
      alone.step();
    }
  });

  test('refuse bad input', () => {
    const { world } = stacks(0);
    expect(() => getDebugLines({})).toThrow(/world must be a World/);
    expect(() => getDebugLines(world, { contact: true })).toThrow(/Did you mean 'contacts'/);
    expect(() => getDebugLines(world, {}, [])).toThrow(/out must be/);
    expect(() => getDebugLines(world, { filter: (collider) => collider.remove() })).toThrow(/inside filter/);
    world.step();
  });
});
