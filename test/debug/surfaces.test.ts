import { getDebugLines, heightfield, scaled, triangleMesh, triangulate, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { Random } from '../../examples/scenes/random';

const hills = (columns, rows = columns) => {
  const heights = new Float32Array(columns * rows).map((_, i) => (i % 7) / 8);
  return heightfield({ heights, columns, rows, cellSize: 1 });
};

function worldOf(...bodies) {
  const world = new World();
  for (const body of bodies) world.createBody({ type: 'static', ...body });
  return world;
}

const keyOf = (a, b) => [String(a), String(b)].sort().join(' ');
const pointAt = (numbers, i) => [...numbers.subarray(3 * i, 3 * i + 3)];

const listLines = ({ count, positions }) =>
  Array.from({ length: count }, (_, i) => keyOf(pointAt(positions, 2 * i), pointAt(positions, 2 * i + 1)));

/** The edges of a shape's triangles that start at a point which `isWanted`, moved by `shift`. */
function edgesOf(shape, shift = [0, 0, 0], isWanted = (_point) => true) {
  const { vertices, indices } = triangulate(shape);
  const corner = (i) => pointAt(vertices, indices[i]).map((x, axis) => x + shift[axis]);
  const starts = [...indices.keys()].filter((i) => isWanted(corner(i)));
  return new Set(starts.map((i) => keyOf(corner(i), corner(i % 3 === 2 ? i - 2 : i + 1))));
}

test('a surface that fits the budget shows each edge once, and none in its holes', () => {
  const random = new Random(1);
  const heights = Array.from({ length: 13 * 9 }, () => (random.next() < 0.2 ? Number.NaN : random.pick([0, 1, 2])));
  const field = heightfield({ heights, columns: 13, rows: 9, cellSize: 1 });
  for (const shape of [field, scaled(field, [-1, 2, 3]), triangleMesh(triangulate(field))]) {
    expect(listLines(getDebugLines(worldOf({ shape }))).sort()).toEqual([...edgesOf(shape)].sort());
  }
});

describe.each([hills(50, 41), triangleMesh(triangulate(hills(50, 41)))])('a $type that passes the budget', (shape) => {
  const position = [100, 0, 0];

  test('keeps within any budget, and is shown from end to end', () => {
    const world = worldOf({ shape });
    for (const maxTriangles of [300, 1000, 3919, 3920]) {
      const { count, positions } = getDebugLines(world, { maxTriangles });
      expect(count).toBeLessThanOrEqual(3 * maxTriangles);
      const xs = positions.filter((_, i) => i % 3 === 0);
      const zs = positions.filter((_, i) => i % 3 === 2);
      for (const span of [xs, zs]) expect(Math.min(-Math.min(...span), Math.max(...span))).toBeGreaterThan(18);
    }
  });

  test('is whole near the focus, even from high above, and leaves a small surface whole', () => {
    const door = hills(4);
    const world = worldOf({ shape, position }, { shape: door });
    const near = edgesOf(shape, position, ([x, , z]) => Math.hypot(x - 110, z + 5) < 3);
    for (const height of [0, 6]) {
      const drawn = new Set(listLines(getDebugLines(world, { maxTriangles: 2000, focus: [110, height, -5] })));
      expect([...near, ...edgesOf(door)].filter((edge) => !drawn.has(edge))).toEqual([]);
    }
  });
});

test('by default, a terrain of 8 million triangles or of a thousand chunks gives a bounded number of lines', () => {
  const shape = hills(17);
  const chunks = Array.from({ length: 1000 }, (_, i) => ({ shape, position: [16 * i, 0, 0] }));
  for (const world of [worldOf({ shape: hills(2049) }), worldOf(...chunks)]) {
    expect(getDebugLines(world).count).toBeLessThan(300_000);
  }
});
