import { describe, expect, test } from 'vitest';
import { Random } from '../../../examples/scenes/random';
import { box } from '../../../src/collision/shapes/box';
import { MAX_MESH_TRIANGLES, MeshShape } from '../../../src/collision/shapes/triangle-mesh';
import { triangulate } from '../../../src/collision/shapes/triangulate';
import { Quat } from '../../../src/math/quat';
import { Vec3 } from '../../../src/math/vec3';
import { triangleMesh } from '../../../src/world/surfaces';
import { parseObj } from '../../support/obj';
import { allTriangles, findAll, gridAsMesh, pointsOf, randomGrid, shoot, vec, xyz } from '../../support/shape-samples';

const random = new Random(3);
const unweld = ({ vertices, indices }) =>
  [...indices].flatMap((index) => [...vertices.slice(3 * index, 3 * index + 3)]);
const ridges = (mesh) => allTriangles(mesh).map((t) => [t.sourceIndex, t.frontRidges, t.backRidges]);
const quad = (a, b, c, d) => [a, b, c, a, c, d].flat();
const floor = (x0, x1, z0, z1, y = 0) => quad([x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]);

/** The total length of the edges that can be felt, counted once for each triangle. */
function ridgeLength(mesh, side = 'frontRidges') {
  let length = 0;
  for (const triangle of allTriangles(mesh)) {
    const { a, b, c } = triangle;
    [a.distance(b), b.distance(c), c.distance(a)].forEach((edge, i) => {
      if (triangle[side] & (1 << i)) length += edge;
    });
  }
  return length;
}

describe('a mesh behaves like the clean mesh', () => {
  const clean = gridAsMesh(randomGrid(random, { columns: 9, rows: 8 }));
  const expected = ridges(triangleMesh(clean));

  test.each([
    ['with 16-bit indices', { vertices: clean.vertices, indices: new Uint16Array(clean.indices) }],
    ['as a list of vectors', { vertices: pointsOf(clean.vertices), indices: new Uint32Array(clean.indices) }],
    ['without indices', { vertices: unweld(clean) }],
    ['with split vertices that differ slightly', { vertices: unweld(clean).map((x) => x + random.between(0, 1e-5)) }],
    ['100 km from the origin', { vertices: unweld(clean).map((x) => x + 1e5) }],
    ['with every triangle twice', { ...clean, indices: [...clean.indices, ...clean.indices] }],
    ['with degenerate triangles', { ...clean, indices: [...clean.indices, 1, 1, 1, 4, 5, 4] }],
  ])('%s', (_, options) => {
    const mesh = triangleMesh(options);
    expect(mesh.vertices.length).toBe(clean.vertices.length);
    expect(ridges(mesh)).toEqual(expected);
  });

  test.each([
    ['T-junctions', []],
    ['T-junctions stitched with slivers', [0, 0, 0, 0, 0, 3, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0, 0, 0.7]],
  ])('with %s, turned and rounded to single precision', (_, stitches) => {
    const flat = [floor(-2, 0, 0, 3), floor(0, 2, 0, 0.7), floor(0, 2, 0.7, 2), floor(0, 2, 2, 3), stitches].flat();
    for (let i = 0; i < 10; i++) {
      const rotation = new Quat().set(...random.rotation());
      const place = (p) => new Vec3().rotate(rotation, p.add(p, new Vec3(20, 5, 0)));
      const mesh = triangleMesh({ vertices: new Float32Array(pointsOf(flat).map(place).flatMap(xyz)) });
      expect(findAll(mesh).length).toBe(8);
      expect(ridgeLength(mesh)).toBeCloseTo(14, 4);
      for (let k = 0; k < 40; k++) {
        const origin = place(new Vec3(random.between(-1, 1), 2, 1));
        const target = place(new Vec3(0, 0, [0.7, 2][k] ?? random.between(0.1, 2.9)));
        expect(shoot(mesh, origin, new Vec3().sub(target, origin))?.distance).toBeCloseTo(target.distance(origin), 3);
      }
    }
  });

  test('with a fan of slivers, which leaves no hole', () => {
    const rim = (i) => [100, 0, 0.1 + i * 1e-5].map((x, axis) => (axis === 0 ? x - i * 0.01 : x));
    const mesh = triangleMesh({
      vertices: Array.from({ length: 500 }, (_, i) => [0, 0, 0, ...rim(i + 1), ...rim(i)]).flat(),
    });
    for (let i = 0; i < 200; i++) {
      expect(shoot(mesh, new Vec3(90, 1, random.between(0.091, 0.099)), new Vec3(0, -1, 0))?.distance).toBeCloseTo(
        1,
        9,
      );
    }
  });

  test('with mixed winding, if it is double-sided', () => {
    const vertices = [...floor(0, 1, 0, 1), ...floor(2, 1, 0, 1)];
    expect(ridgeLength(triangleMesh({ vertices }))).toBe(8);
    for (const side of ['frontRidges', 'backRidges']) {
      expect(ridgeLength(triangleMesh({ vertices, doubleSided: true }), side)).toBe(6);
    }
  });
});

describe('the edges that can be felt', () => {
  const cube = unweld(triangulate(box({ size: [1, 1, 1] })));

  test('are the twelve of a cube from outside, and none from inside', () => {
    expect(ridgeLength(triangleMesh({ vertices: cube }))).toBe(24);
    expect(ridgeLength(triangleMesh({ vertices: cube }), 'backRidges')).toBe(0);
  });

  test('leave out the foot of a cube that stands on a floor, but not a 2 cm lip', () => {
    const standing = allTriangles(triangleMesh({ vertices: [...cube, ...floor(-3, 4, -3, 3, -0.5)] }));
    const feet = standing.filter(({ normal, a, b, c }) => normal.y === 0 && a.y + b.y + c.y < 0);
    expect(feet.length).toBe(4);
    for (const { a, b, c, frontRidges } of feet) expect(frontRidges & (a.y === b.y ? 1 : b.y === c.y ? 2 : 4)).toBe(0);
    expect(ridgeLength(triangleMesh({ vertices: [...floor(0, 1, 0, 1), ...floor(1, 2, 0, 1, 0.02)] }))).toBe(8);
  });

  test('leave out a floor edge that a third face hangs from', () => {
    const fin = quad([1, 0, 0], [1, 0, 1], [1, -1, 1], [1, -1, 0]);
    const mesh = triangleMesh({ vertices: [...floor(0, 1, 0, 1), ...fin, ...floor(1, 2, 0, 1)] });
    // The floor's outline, and all four edges of the fin, which sees only backs above it.
    expect(ridgeLength(mesh)).toBe(6 + 4);
  });
});

describe('triangleMesh', () => {
  const vertices = floor(0, 1, 0, 1);

  test('says where a bad number is', () => {
    expect(() => triangleMesh({ vertices: vertices.with(7, Number.NaN) })).toThrow(
      /vertices\[7\] \(y of point 2\).*NaN/,
    );
    for (const index of [6, -1, 0.5, Number.NaN]) {
      expect(() => triangleMesh({ vertices, indices: [0, 1, 2, 3, index, 5] })).toThrow(
        /indices\[4\] \(in triangle 1\)/,
      );
    }
    expect(() => triangleMesh({ vertices, indices: [0, 1] })).toThrow(/multiple of 3/);
    expect(() => triangleMesh({ vertices: [] })).toThrow(/above 0/);
    expect(() => triangleMesh({ vertices, indices: [0, 0, 1] })).toThrow(/points or lines/);
  });

  test('refuses too many triangles before it reads any', () => {
    const indices = { length: 3 * (MAX_MESH_TRIANGLES + 1) };
    expect(() => triangleMesh({ vertices, indices })).toThrow(expect.objectContaining({ code: 'limit' }));
  });

  test('copies its input, and is rebuilt exactly from its own numbers', () => {
    const given = new Float64Array(unweld(gridAsMesh(randomGrid(random))));
    const mesh = triangleMesh({ vertices: given });
    given.fill(0);
    const data = structuredClone({ vertices: mesh.vertices, indices: mesh.indices, doubleSided: false });
    expect(new MeshShape(data).tree.integers).toEqual(mesh.tree.integers);
  });

  test('finds triangles whose centres coincide or spread over many magnitudes', () => {
    const star = Array.from({ length: 300 }, (_, i) => [-1, -1, -1, 1, 1, 1, i / 300, -1, 1]);
    const nested = Array.from({ length: 300 }, (_, i) => floor(1.07 ** i, 1.05 * 1.07 ** i, 0, 1));
    expect(findAll(triangleMesh({ vertices: star.flat() })).length).toBe(300);
    expect(findAll(triangleMesh({ vertices: nested.flat() })).length).toBe(600);
  });

  test('takes an OBJ file with quads', () => {
    const mesh = triangleMesh(parseObj('v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0 # last\nf 1/1 2/2 -2 -1\r\n'));
    expect(shoot(mesh, vec([0.9, 2, 0.1]), vec([0, -1, 0]))).toMatchObject({ distance: 2, triangleIndex: 1 });
  });
});
