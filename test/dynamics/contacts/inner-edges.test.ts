import { box, capsule, convexHull, cylinder, heightfield, plane, sphere, triangleMesh, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { triangulate } from '../../../src/collision/shapes/triangulate';
import { RandomGeometry } from '../../support/geometry-oracle';
import { gridAsMesh } from '../../support/shape-samples';

const ICE = { friction: 0, frictionCombine: 'minimum' };
const turn = (axis, angle) => [...axis.map((x) => x * Math.sin(angle / 2)), Math.cos(angle / 2)];
const range = (count) => [...Array(count).keys()];
const cube = box({ size: [1, 1, 1] });
const level = (columns, rows, cellSize) => ({ heights: Array(columns * rows).fill(0), columns, rows, cellSize });

/** Each with the height of its centre when it rests. */
const RIDERS = {
  box: [{ shape: box({ size: [0.5, 0.5, 0.5] }) }, 0.25],
  plank: [{ shape: box({ size: [2.5, 0.1, 0.6] }), rotation: turn([0, 1, 0], 0.4) }, 0.05],
  marble: [{ shape: sphere({ radius: 0.1 }) }, 0.1],
  ball: [{ shape: sphere({ radius: 0.5 }) }, 0.5],
  capsule: [{ shape: capsule({ radius: 0.2, height: 1 }), rotation: turn([0, 0, 1], Math.PI / 2) }, 0.2],
  puck: [{ shape: cylinder({ radius: 0.3, height: 0.2 }) }, 0.1],
  log: [{ shape: cylinder({ radius: 0.3, height: 0.8 }), rotation: turn([1, 0, 0], Math.PI / 2) }, 0.3],
};

/** Copies of a shape, `pitch` apart, that cover x from -2 to 22 and z from -4 to 4. */
const tiles = (shape, pitch, y) =>
  range(24 / pitch).flatMap((i) =>
    range(8 / pitch).map((k) => ({ shape, position: [(i + 0.5) * pitch - 2, y, (k + 0.5) * pitch - 4] })),
  );
const apart = (type, colliders) => (world) => colliders.map((collider) => world.createBody({ type, ...collider }));

/** Floors whose top is at y = 0. */
const FLOORS = {
  'box tiles': apart('static', tiles(cube, 1, -0.5)),
  'kinematic tiles': apart('kinematic', tiles(cube, 1, -0.5)),
  'one body of tiles': (world) => world.createBody({ type: 'static', colliders: tiles(cube, 1, -0.5) }),
  'tiles with cracks of 0.5 mm': apart('static', tiles(box({ size: [0.9995, 1, 0.9995] }), 1, -0.5)),
  'three-sided hull tiles': apart(
    'static',
    [1, -1].flatMap((side) => {
      const points = [-1, 0].flatMap((y) => [-1, y, -1, 1, y, 1, side, y, -side]);
      return tiles(convexHull({ points }), 2, 0);
    }),
  ),
  'closed mesh blocks': apart('static', tiles(triangleMesh(triangulate(cube)), 1, -0.5)),
  'mesh chunks': apart('static', tiles(triangleMesh(gridAsMesh(level(9, 9, 0.25))), 2, 0)),
  'heightfield chunks': apart('static', tiles(heightfield(level(9, 9, 0.25)), 2, 0)),
  'one mesh': apart('static', [{ shape: triangleMesh(gridAsMesh(level(97, 33, 0.25))), position: [10, 0, 0] }]),
  'a dynamic raft of tiles': (world) => {
    world.createBody({ type: 'static', shape: box({ size: [30, 1, 30] }), position: [10, -1.5, 0] });
    world.createBody({ colliders: tiles(box({ size: [2, 1, 2] }), 2, -0.5), mass: 5 });
  },
};

function settle(world, options) {
  const body = world.createBody({ material: ICE, angularDamping: 0, canSleep: false, ...options });
  for (let i = 0; i < 20; i++) world.step();
  return body;
}

/** Sends a body off, and returns the worst that happened to its motion across `axis` and along its path. */
function glide(world, body, velocity, steps, axis = 1) {
  const start = body.getPosition()[axis];
  const speed = Math.hypot(...velocity);
  const worst = { bump: 0, rise: 0, loss: 0, swerve: 0 };
  body.setLinearVelocity(velocity);
  for (let i = 0; i < steps; i++) {
    world.step();
    const now = body.getLinearVelocity();
    worst.bump = Math.max(worst.bump, Math.abs(now[axis]));
    worst.rise = Math.max(worst.rise, body.getPosition()[axis] - start);
    worst.loss = Math.max(worst.loss, Math.abs(1 - Math.hypot(...now) / speed));
    worst.swerve = Math.max(worst.swerve, Math.abs(Math.atan2(now[2], now[0]) - Math.atan2(velocity[2], velocity[0])));
  }
  return worst;
}

function expectSmooth({ bump, rise, loss, swerve }) {
  expect(bump).toBeLessThan(0.02);
  expect(rise).toBeLessThan(0.001);
  expect(loss).toBeLessThan(0.01);
  expect(swerve).toBeLessThan((0.1 * Math.PI) / 180);
}

describe.each(Object.keys(FLOORS))('on %s', (floor) => {
  it.each(Object.keys(RIDERS))('a frictionless %s feels no seam', (rider) => {
    const [options, height] = RIDERS[rider];
    const world = new World();
    FLOORS[floor](world);
    for (const velocity of [
      [5, 0, 0],
      [0.7, 0, 0.4],
      [12, 0, 1.5],
    ]) {
      const body = settle(world, { ...options, position: [0.37, height, 0.02] });
      expectSmooth(glide(world, body, velocity, 90));
      body.remove();
    }
    world.dispose();
  });
});

describe('a body that lands and glides takes the path that it takes on one slab', () => {
  const slab = (x, y, z) => box({ size: [x, y, z] });
  /** For a tile's size and its place in the grid: its shape and its centre, or null for none. */
  const LAYOUTS = {
    'a brick bond': (side, i, k) => [slab(side, 0.5, side), [(i + (k & 1) / 2) * side, -0.25, k * side]],
    'overlapping tiles': (side, i, k) => [slab(1.3 * side, 0.5, side), [i * side, -0.25, k * side]],
    'thin tiles': (side, i, k) => [slab(side, 0.02, side), [i * side, -0.01, k * side]],
    'boxes and meshes in turn': (side, i, k) => {
      const shape = slab(side, 0.5, side);
      return [(i + k) & 1 ? triangleMesh(triangulate(shape)) : shape, [i * side, -0.25, k * side]];
    },
    'tiles set into a plane': (side, i, k) => {
      if (i === 0 && k === 0) return [plane(), [0, 0, 0]];
      return (i + k) & 1 ? [slab(side, 0.5, side), [i * side, -0.25, k * side]] : null;
    },
  };

  it.each(Object.keys(LAYOUTS))('on %s', (layout) => {
    const random = new RandomGeometry(layout.length);
    for (const [options, height] of Object.values(RIDERS)) {
      const side = random.size(0.25, 2);
      const linearVelocity = [random.size(0.3, 5), 0, random.between(0, 0.2)];
      const position = [random.between(0, 0.3), height + random.pick([0, 0.2]), random.pick([side / 2, 0.1])];
      function ride(pieces) {
        const world = new World();
        for (const [shape, position] of pieces) world.createBody({ type: 'static', shape, position });
        const body = world.createBody({ ...options, position, linearVelocity, material: ICE });
        for (let i = 0; i < 30; i++) world.step();
        const end = [...body.getPosition(), ...body.getLinearVelocity()];
        world.dispose();
        return end;
      }
      const span = (from, to) => range(Math.ceil((to - from) / side) + 2).map((i) => i + Math.floor(from / side));
      const expected = ride([[slab(20, 0.5, 20), [0, -0.25, 0]]]);
      const pieces = span(-1.5, 4.2).flatMap((i) => span(-1, 2).map((k) => LAYOUTS[layout](side, i, k)));
      const end = ride(pieces.filter(Boolean));
      expect(Math.hypot(...end.map((value, i) => value - expected[i]))).toBeLessThan(0.02);
    }
  });
});

describe('seams', () => {
  it('are not hidden by a one-way platform that a ball is passing through', () => {
    const world = new World({ gravity: [-5, 0, 0] });
    for (const i of range(8)) world.createBody({ type: 'static', shape: cube, position: [-0.5, i - 2.5, 0] });
    world.createBody({ type: 'static', shape: cube, position: [0.5, 0.5, 0], modifiableContacts: true });
    world.modifyContacts((contact) => {
      contact.enabled = false;
    });
    const ball = world.createBody({ ...RIDERS.marble[0], position: [0.1, -0.5, 0], material: ICE });
    ball.setLinearVelocity([0, 1, 0]);
    while (world.time < 2) {
      world.step();
      expect(ball.getPosition()[0]).toBeCloseTo(0.1, 2);
      expect(ball.getLinearVelocity()[1]).toBeCloseTo(1, 2);
    }
  });

  it('do not bump a rolling ball', () => {
    const world = new World();
    FLOORS['box tiles'](world);
    const body = settle(world, { ...RIDERS.marble[0], position: [0.37, 0.1, 0.3], material: {} });
    body.setAngularVelocity([0, 0, -50]);
    expectSmooth(glide(world, body, [5, 0, 0], 200));
  });

  it.each(['box', 'ball', 'puck'])('do not catch a %s that is pressed along a wall of blocks', (rider) => {
    const world = new World({ gravity: [0, -9.81, -5] });
    const [options, height] = RIDERS[rider];
    const reach = options.shape.bounds.max.z;
    FLOORS['box tiles'](world);
    for (const i of range(22)) world.createBody({ type: 'static', shape: cube, position: [i, 0.5, -0.5] });
    const body = settle(world, { ...options, position: [0.2, height, reach] });
    expectSmooth(glide(world, body, [5, 0, 0], 200, 2));
  });

  it('are not felt by a ball that runs between two rails of blocks', () => {
    const world = new World();
    for (const i of range(22)) {
      for (const z of [-0.8, 0.8]) world.createBody({ type: 'static', shape: cube, position: [i, -0.5, z] });
    }
    expectSmooth(glide(world, settle(world, { ...RIDERS.ball[0], position: [0.2, 0.4, 0] }), [5, 0, 0], 200));
  });

  it('under a sledge of flush boxes do not catch on the rollers that bear it', () => {
    const world = new World();
    const roller = { shape: capsule({ radius: 0.2, height: 2 }), rotation: turn([1, 0, 0], Math.PI / 2) };
    for (const i of range(12)) world.createBody({ type: 'static', ...roller, position: [1.3 * i - 3, -0.2, 0] });
    // The sledge's real front edge never reaches a roller.
    const colliders = range(40).map((i) => ({ shape: cube, position: [i - 25, 0.5, 0], material: ICE }));
    const sledge = settle(world, { colliders, material: undefined, centerOfMass: [0, 0.5, 0] });
    expectSmooth(glide(world, sledge, [2, 0, 0], 120));
  });

  it('are not felt on a moving deck', () => {
    const world = new World();
    world.createBody({ type: 'kinematic', colliders: tiles(cube, 1, -0.5), linearVelocity: [-2, 0, 0] });
    expectSmooth(glide(world, settle(world, { ...RIDERS.box[0], position: [0, 0.25, 0] }), [3, 0, 0], 200));
  });

  it.each(['box', 'puck', 'ball'])('at the toe of a ramp let a %s go up and come down again', (rider) => {
    const world = new World();
    const [options, height] = RIDERS[rider];
    const points = [-2, 2].flatMap((z) => [2, 0, z, 12, 0, z, 12, 1.5, z]);
    world.createBody({ type: 'static', shape: convexHull({ points }) });
    world.createBody({ type: 'static', shape: box({ size: [20, 1, 4] }), position: [-8, -0.5, 0] });
    const body = settle(world, { ...options, position: [0.03, height, 0] });
    glide(world, body, [3, 0, 0], 330);
    // Each of the two folds of 8.5° costs a few per cent at most.
    expect(body.getLinearVelocity()[0]).toBeLessThan(-2.7);
  });

  it('at the toe of a ramp cost a fast box no part of a step', () => {
    const points = [-2, 2].flatMap((z) => [2, 0, z, 12, 0, z, 12, 1.5, z]);
    for (const start of range(10)) {
      const world = new World();
      world.createBody({ type: 'static', shape: convexHull({ points }) });
      world.createBody({ type: 'static', shape: box({ size: [40, 1, 4] }), position: [0, -0.5, 0] });
      const body = settle(world, { ...RIDERS.box[0], position: [start / 120, 0.25, 0] });
      body.setLinearVelocity([5, 0, 0]);
      for (let i = 0; i < 30; i++) {
        const [before] = body.getPosition();
        world.step();
        expect(body.getPosition()[0] - before).toBeGreaterThan((0.8 * 5) / 60);
      }
    }
  });

  it.each(['speculative', 'discrete'])('are not felt with %s collision detection', (collisionDetection) => {
    const world = new World();
    FLOORS['box tiles'](world);
    const body = settle(world, { ...RIDERS.box[0], position: [0.37, 0.25, 0], collisionDetection });
    expectSmooth(glide(world, body, [9, 0, 0.5], 120));
  });

  it.each(['ball', 'capsule', 'box'])(
    'between chunks of hills leave a %s the path that it has on one piece',
    (rider) => {
      const hill = (x, z) => 0.3 * Math.cos(0.5 * x) + 0.02 * z * z;
      function ride(cells) {
        const world = new World();
        const side = cells + 1;
        for (let x = -16; x < 16; x += cells / 2) {
          for (let z = -16; z < 16; z += cells / 2) {
            const heights = range(side * side).map((i) => hill(x + (i % side) / 2, z + Math.floor(i / side) / 2));
            const shape = heightfield({ heights, columns: side, rows: side, cellSize: 0.5 });
            world.createBody({ type: 'static', shape, position: [x + cells / 4, 0, z + cells / 4] });
          }
        }
        const [options, height] = RIDERS[rider];
        const position = [-12.5, 0.31 + height, 0.3];
        const body = world.createBody({ ...options, position, material: ICE, linearVelocity: [3, 0, 0] });
        for (let i = 0; i < 300; i++) world.step();
        return body.getPosition()[0] - position[0];
      }
      expect(ride(64)).toBeGreaterThan(14);
      expect(ride(4) / ride(64)).toBeCloseTo(1, 1.7);
    },
  );

  it('give the same bits again after a restore', () => {
    const world = new World();
    FLOORS['box tiles'](world);
    for (const [i, [options, height]] of Object.values(RIDERS).entries()) {
      world.createBody({ ...options, position: [0.4, height, i - 3.03], linearVelocity: [8, 0, 0.1 * i] });
    }
    const run = () => range(40).map(() => world.step() ?? world.hash());
    run();
    const checkpoint = world.checkpoint();
    const hashes = run();
    world.restore(checkpoint);
    expect(run()).toEqual(hashes);
  });

  it('let a crate sleep across four tiles, and drop it when they go', () => {
    const world = new World();
    const floor = FLOORS['box tiles'](world);
    const crate = world.createBody({ shape: cube, position: [0.49, 0.6, 0.495] });
    for (let i = 0; i < 90; i++) world.step();
    expect(crate.isSleeping).toBe(true);
    for (const tile of floor) tile.remove();
    for (let i = 0; i < 30; i++) world.step();
    expect(crate.getPosition()[1]).toBeLessThan(-0.5);
  });
});

describe.each([
  ['boxes', box({ size: [4, 1, 4] })],
  ['meshes', triangleMesh(triangulate(box({ size: [4, 1, 4] })))],
])('real edges between %s', (_, slab) => {
  function stepOf(height) {
    const world = new World();
    world.createBody({ type: 'static', shape: slab, position: [0, -0.5, 0] });
    world.createBody({ type: 'static', shape: slab, position: [4, height - 0.5, 0] });
    return world;
  }

  it('bump a ball at a 2 cm lip', () => {
    const world = stepOf(0.02);
    const body = settle(world, { ...RIDERS.ball[0], position: [0, 0.5, 0] });
    // It leaves along the tangent at the lip, which is 16° up.
    expect(glide(world, body, [3, 0, 0], 60).bump).toBeGreaterThan(0.5);
  });

  it.each([0.02, 0.005])('stop a box at a lip of %d m', (height) => {
    const world = stepOf(height);
    const body = settle(world, { shape: box({ size: [1, 0.1, 1] }), position: [0, 0.05, 0] });
    glide(world, body, [1, 0, 0], 150);
    expect(body.getPosition()[0]).toBeLessThan(1.505);
  });

  it('stop a shape that meets a wall only at the floor', () => {
    const world = stepOf(0.9);
    const points = [-0.5, 0.5].flatMap((z) => [-0.5, 0, z, 0.5, 0, z, -0.5, 0.1, z]);
    const body = settle(world, { shape: convexHull({ points }), position: [0, 0, 0] });
    glide(world, body, [1, 0, 0], 150);
    expect(body.getPosition()[0]).toBeLessThan(1.505);
  });

  it('let a slow ball roll round a ledge', () => {
    const world = stepOf(-0.5);
    const body = settle(world, { ...RIDERS.ball[0], position: [1.9, 0.5, 0] });
    body.setLinearVelocity([0.3, 0, 0]);
    while (body.getPosition()[1] > 0.4) {
      world.step();
      const [x, y] = body.getPosition();
      if (x > 2) expect(Math.hypot(x - 2, y)).toBeCloseTo(0.5, 2);
      expect(world.time).toBeLessThan(3);
    }
  });
});
