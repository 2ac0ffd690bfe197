import { box, scaled, sphere, triangleMesh, triangulate, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';

/** The triangles of a shape, as lists of three corners. */
function trianglesOf(shape, offset = [0, 0, 0]) {
  const { vertices, indices } = triangulate(shape);
  const corner = (i) => offset.map((shift, axis) => vertices[3 * indices[i] + axis] + shift);
  return Array.from({ length: indices.length / 3 }, (_, i) => [0, 1, 2].map((k) => corner(3 * i + k)));
}

const cube = (side, offset) => trianglesOf(box({ size: [side, side, side] }), offset);
const flip = (triangles) => triangles.map(([a, b, c]) => [a, c, b]);
const mesh = (triangles, doubleSided = false) => triangleMesh({ vertices: triangles.flat(), doubleSided });

/** Splits every other triangle on each edge, which its neighbours are not. */
const withTJunctions = (triangles) =>
  triangles.flatMap(([a, b, c], i) => {
    const [ab, bc, ca] = [
      [a, b],
      [b, c],
      [c, a],
    ].map(([p, q]) => p.map((value, axis) => (value + q[axis]) / 2));
    return i % 2
      ? [[a, b, c]]
      : [
          [a, ab, ca],
          [ab, b, bc],
          [ca, bc, c],
          [ab, bc, ca],
        ];
  });

/** Metres outside a cube, on the axis where that is most. */
const outside = (point, side, centre = [0, 0, 0]) =>
  Math.max(...point.map((x, axis) => Math.abs(x - centre[axis]))) - side / 2;
const inCube = (point) => outside(point, 4);
const inPair = (x) => (point) => Math.min(outside(point, 4), outside(point, 4, [x, 0, 0]));

const SOLIDS = {
  unwelded: [mesh(cube(4)), inCube],
  'inside out': [mesh(flip(cube(4))), inCube],
  mirrored: [scaled(mesh(cube(2)), [-2, 2, 2]), inCube],
  'of mixed winding': [
    mesh(
      cube(4).map((each, i) => (i % 3 ? each : flip([each])[0])),
      true,
    ),
    inCube,
  ],
  'with T-junctions': [mesh(withTJunctions(cube(4))), inCube],
  'with a face given twice': [mesh([...cube(4), cube(4)[0]]), inCube],
  'with a loose sheet through it': [
    mesh([
      ...cube(4),
      [
        [-1, 0, -1],
        [1, 0, 1],
        [9, 0, 0],
      ],
    ]),
    inCube,
  ],
  'around another': [mesh([...cube(4), ...cube(2)]), inCube],
  hollow: [mesh([...cube(4), ...flip(cube(2))]), (point) => Math.max(inCube(point), -outside(point, 2))],
  'of two that overlap': [mesh([...cube(4), ...cube(4, [1, 0, 0])]), inPair(1)],
  'of two that share a face': [mesh([...cube(4), ...cube(4, [4, 0, 0])]), inPair(4)],
  round: [mesh(trianglesOf(sphere({ radius: 2 }))), (point) => Math.hypot(...point) - 2],
};

function place(shape) {
  const world = new World({ gravity: [0, 0, 0] });
  return { world, zone: world.createBody({ type: 'static', shape, isTrigger: true }) };
}

function shoot(world, speed, from = [-5, 0.3, 0.2]) {
  const log = [];
  world.on('triggerEnter', () => log.push('enter'));
  world.on('triggerExit', () => log.push('exit'));
  world.createBody({ shape: sphere({ radius: 0.1 }), position: from, linearVelocity: [speed, 0, 0] });
  while (world.time < 14 / Math.abs(speed) + 0.05) world.step();
  return log;
}

test.each(Object.entries(SOLIDS))('a closed mesh has an inside: %s', (name, [shape, distanceOf]) => {
  const { world } = place(shape);
  const random = new Random(3);
  const probe = sphere({ radius: 0.001 });
  for (let i = 0; i < 200; i++) {
    // Half of them lie on a grid, in line with the corners and the diagonals.
    const point = [6, 3, 3].map((reach) => random.between(-3, reach)).map((x) => (i % 2 ? x : Math.round(2 * x) / 2));
    if (Math.abs(distanceOf(point)) < 0.2 || (name.includes('sheet') && point[1] === 0)) continue;
    expect(world.checkOverlap(probe, point, { triggers: true }), String(point)).toBe(distanceOf(point) < 0);
  }
  const crossings = name === 'hollow' ? ['enter', 'exit', 'enter', 'exit'] : ['enter', 'exit'];
  expect(shoot(world, 10)).toEqual(crossings);
  expect(shoot(place(shape).world, 900)).toEqual(['enter', 'exit']);
});

test('a mesh with a hole is only a surface, which a fast body meets from either side', () => {
  expect(place(mesh(cube(4).slice(1))).world.checkOverlap(sphere({ radius: 1 }), [0, 0, 0], { triggers: true })).toBe(
    false,
  );
  const sheet = mesh([
    [
      [0, -3, -3],
      [0, 3, -3],
      [0, 0, 3],
    ],
  ]);
  for (const way of [1, -1]) expect(shoot(place(sheet).world, 190 * way, [-5 * way, 0, 0])).toEqual(['enter', 'exit']);
});

test('every query that starts inside finds the trigger, and a solid mesh stays a surface', () => {
  const { world, zone } = place(mesh(cube(4)));
  const options = { triggers: true, initialOverlap: true, maxDistance: 0.5 };
  const ask = () => [
    world.raycast([0, 0, 0], [1, 0, 0], options),
    world.shapeCast(sphere({ radius: 0.1 }), [0, 0, 0], [1, 0, 0], options),
    world.closestPoint([0, 0, 0], options),
  ];
  for (const hit of ask()) expect(hit).toMatchObject({ distance: 0, startsInside: true, point: [0, 0, 0] });
  zone.colliders[0].isTrigger = false;
  expect(ask()).toEqual([null, null, null]);
  world.createBody({ shape: sphere({ radius: 0.1 }), isTrigger: true });
  world.step();
  expect(zone.colliders[0].getOverlaps()).toEqual([]);
});

test('a moving mesh takes in a body at rest, and another trigger', () => {
  const world = new World({ gravity: [0, 0, 0] });
  const zone = world.createBody({
    type: 'kinematic',
    shape: mesh(cube(4)),
    position: [-5, 0, 0],
    linearVelocity: [5, 0, 0],
    angularVelocity: [1, 2, 3],
    isTrigger: true,
  });
  const guests = [false, true].map((isTrigger) =>
    world.createBody({ type: 'static', shape: sphere({ radius: 0.1 }), isTrigger }),
  );
  while (world.time < 1) world.step();
  expect(zone.colliders[0].getOverlaps().map(({ body }) => body)).toEqual(guests);
});
