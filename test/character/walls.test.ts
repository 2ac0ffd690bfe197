import { box, CollisionFlags, capsule, cone, convexHull, cylinder, sphere, type Vector, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import {
  block,
  CONTROLLERS,
  DEGREE,
  distance,
  extrude,
  floorWorld,
  heading,
  Loop,
  MOVERS,
  polygons,
  REACH,
  spread,
} from './support';

/** An upright quad between two points on the floor. Seen from above, its front is to the right. */
const quad = ([x0, , z0]: Vector, [x1, , z1]: Vector, low = 0, high = 3): Vector[] => [
  [x0, low, z0],
  [x1, low, z1],
  [x1, high, z1],
  [x0, high, z0],
];

describe.each(CONTROLLERS)('%s against walls', (_, make) => {
  it.each([1, 5, 30, 60].flatMap((angle) => [[angle, 'box'] as const, [angle, 'mesh'] as const]))(
    'slides at %i° along a %s without losing speed',
    (angle, kind) => {
      const world = floorWorld();
      if (kind === 'box') block(world, [-20, 0, 0], [20, 3, 1]);
      else
        polygons(
          world,
          Array.from({ length: 60 }, (_, i) =>
            quad([(i % 20) - 2, 0, 0], [(i % 20) - 3, 0, 0], Math.floor(i / 20), Math.floor(i / 20) + 1),
          ),
        );
      const loop = new Loop(make(world, { position: [0, 0, -0.35] })).walk(heading(angle, 4), 3);
      for (let i = 1; i < loop.path.length; i++) {
        expect(60 * (loop.path[i][0] - loop.path[i - 1][0])).toBeCloseTo(4 * Math.cos(angle * DEGREE), 3);
      }
      expect(loop.position[2]).toBeCloseTo(-REACH, 4);
    },
  );

  it.each([30, 90, 135])('comes to rest in a corner of %i°, and leaves it at once', (angle) => {
    for (const aim of [0, 7]) {
      const world = floorWorld();
      const [left, right] = [heading(180 - angle / 2, 20), heading(180 + angle / 2, 20)];
      polygons(world, [quad([0, 0, 0], left), quad(right, [0, 0, 0])]);
      const loop = new Loop(make(world, { position: [-4, 0, 0.3] })).walk(heading(aim, 4), 3).restart();
      loop.walk(heading(aim, 4), 1);
      expect(Math.max(...loop.strides)).toBeLessThan(1e-6);
      expect(distance(loop.position, [-REACH / Math.sin((angle / 2) * DEGREE), 0, 0])).toBeLessThan(1e-4);
      loop.step([-4, 0, 0]);
      expect(loop.strides.at(-1)).toBeCloseTo(4 / 60, 9);
    }
  });

  it('falls straight down a steep corner of three faces while it presses into it', () => {
    const world = new World();
    const ring = (y: number) =>
      [-100, -25, 25, 100].map((angle): Vector => [heading(angle, 0.6)[0] + 0.17 * y, y, heading(angle, 0.6)[2]]);
    const [low, high] = [ring(-20), ring(5)];
    polygons(
      world,
      [0, 1, 2].map((i) => [low[i], low[i + 1], high[i + 1], high[i]]),
      true,
    );
    const loop = new Loop(make(world)).walk(heading(3, 8), 0.2).restart().walk(heading(3, 8), 0.6);
    expect(spread(loop.path.map(([, , z]) => z))).toBeLessThan(0.002);
    expect(loop.position[1]).toBeLessThan(-2);
  });

  it('slides along the crease where a ceiling comes down to the floor', () => {
    const world = floorWorld();
    extrude(world, [
      [10, 0],
      [-10, 4],
    ]);
    const loop = new Loop(make(world, { position: [-3, 0, 0] })).walk([3, 0, 2], 3);
    expect(loop.position[2]).toBeCloseTo(6, 4);
    expect(spread(loop.heights)).toBeLessThan(1e-6);
    expect(loop.mover.collisionFlags).toBe(CollisionFlags.Above | CollisionFlags.Below);
  });

  it.each([1, 8, 30])('does not squeeze through a gap that is too narrow, or shake in it, at %i m/s', (speed) => {
    const world = floorWorld();
    polygons(world, [quad([0, 0, -5], [0, 0, -0.28]), quad([0, 0, 0.28], [0, 0, 5])], true);
    const loop = new Loop(make(world, { position: [-1, 0, 0.05] }))
      .walk([speed, 0, 0], 3)
      .restart()
      .walk([speed, 0, 0], 1);
    expect(loop.position[0]).toBeLessThan(-0.15);
    expect(Math.max(...loop.strides)).toBeLessThan(1e-4);
  });

  it('goes round every kind of solid, a skin away', () => {
    const hull = convexHull({
      points: [
        [-1, -2, 0],
        [1, -2, 1],
        [1, -2, -1],
        [-1, 2, 0],
        [1, 2, 1],
        [1, 2, -1],
      ],
    });
    const solids = [
      sphere({ radius: 1 }),
      capsule({ radius: 0.5, height: 4 }),
      cylinder({ radius: 0.7, height: 4 }),
      cone({ radius: 1, height: 4 }),
      capsule({ radius: 0.3, topRadius: 0.8, height: 4 }),
      cylinder({ radius: 0.9, topRadius: 0.5, height: 4 }),
      hull,
    ];
    for (const shape of solids) {
      const world = floorWorld();
      world.createBody({ type: 'static', shape, position: [0, 1, 0] });
      const loop = new Loop(make(world, { position: [-3, 0, 0.2] })).walk([4, 0, 0], 3);
      const body = capsule({ radius: 0.319, height: 1.7 });
      expect(loop.path.some(([x, , z]) => world.checkOverlap(body, [x, 0.9, z], { exclude: loop.mover }))).toBe(false);
      expect(loop.position[0]).toBeGreaterThan(5);
      expect(spread(loop.heights)).toBeLessThan(1e-6);
    }
  });

  it.each([1, 100, 1e4, 1e7])('does not tunnel in a move of %i m', (length) => {
    const world = floorWorld();
    polygons(world, [
      quad([0.7, 0, -9], [0.7, 0, 9], 0, 9),
      [
        [-9, 5, -9],
        [9, 5, -9],
        [9, 5, 9],
        [-9, 5, 9],
      ],
    ]);
    const mover = make(world);
    expect(mover.move([length, 0, 0])).toBe(CollisionFlags.Sides | CollisionFlags.Below);
    expect(mover.getPosition()[0]).toBeCloseTo(0.7 - REACH, 4);
    expect(mover.move([0, 4 * length, 0])).toBe(CollisionFlags.Above);
    expect(mover.getPosition()[1]).toBeCloseTo(5 - 1.82, 4);
    expect(mover.move([0, -4 * length, 0])).toBe(CollisionFlags.Below);
    expect(mover.getPosition()[1]).toBeCloseTo(0, 4);
  });

  it('passes through the back of a one-sided mesh only', () => {
    for (const doubleSided of [false, true]) {
      const world = floorWorld();
      polygons(world, [quad([1, 0, 5], [1, 0, -5])], doubleSided);
      expect(new Loop(make(world)).walk([4, 0, 0], 1).position[0] > 1).toBe(!doubleSided);
    }
  });

  it('reports each surface that a move touches, once', () => {
    const world = floorWorld();
    const wall = block(world, [1, 0, -5], [2, 3, 5]);
    const mover = make(world);
    const hits: unknown[] = [];
    mover.on('hit', ({ body, normal, point, moveDirection }) =>
      hits.push([body.id, ...normal, point[0], moveDirection[0]].map((value) => Math.round(value * 100) / 100 + 0)),
    );
    mover.move([3, 0, 0]);
    expect(hits).toEqual([
      [wall.id, -1, 0, 0, 1, 1],
      [world.bodies[0].id, 0, 1, 0, 0.68, 1],
    ]);
    world.step();
    expect(mover.contactCount).toBe(2);
    expect([0, 1].map((i) => mover.getContact(i).body)).toContain(wall);
  });
});

describe.each(MOVERS)('%s inside geometry', (_, make) => {
  it.each([0.1, 0.5, 0.8])('comes up from %f m inside a box or a mesh floor', (depth) => {
    const mesh = new World();
    extrude(
      mesh,
      Array.from({ length: 20 }, (_, i) => [i / 5 - 2, 0]),
    );
    const solid = new World();
    block(solid, [-9, -9, -9], [9, 0, 9]);
    for (const world of [mesh, solid]) {
      const mover = make(world, { position: [0.05, -depth, 0] });
      expect(distance(mover.getPosition(), [0.05, 0, 0])).toBeLessThan(1e-6);
      expect(mover.isGrounded).toBe(true);
    }
  });

  it('gets out of a wall that is built on it', () => {
    const world = floorWorld();
    const mover = make(world);
    block(world, [-0.2, 0, -5], [3, 4, 5]);
    world.step();
    expect(distance(mover.getPosition(), [-0.2 - REACH, 0, 0])).toBeLessThan(1e-4);
  });

  it('gets out of a pile of boxes that each push it into another', () => {
    const world = floorWorld();
    for (const x of [-1, 0])
      for (const z of [-1, 0])
        world.createBody({ type: 'static', shape: box({ size: [1, 3, 1] }), position: [x + 0.5, 1.5, z + 0.5] });
    const mover = make(world, { position: [0.05, 0, 0.02] });
    const [x, y, z] = mover.getPosition();
    expect(world.checkOverlap(capsule({ radius: 0.3, height: 1.78 }), [x, y + 0.9, z], { exclude: mover })).toBe(false);
  });

  it('walks out of a corridor that is narrower than its skin', () => {
    const world = floorWorld();
    block(world, [-2, 0, 0.31], [2, 3, 1]);
    block(world, [-2, 0, -1], [2, 3, -0.31]);
    expect(new Loop(make(world)).walk([2, 0, 0], 2).position[0]).toBeGreaterThan(3.99);
  });
});
