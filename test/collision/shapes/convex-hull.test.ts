import { describe, expect, test } from 'vitest';
import { Random } from '../../../examples/scenes/random';
import { box } from '../../../src/collision/shapes/box';
import { convexHull, HullShape } from '../../../src/collision/shapes/convex-hull';
import { MAX_HULL_VERTICES } from '../../../src/collision/shapes/hull/build-hull';
import { Quat } from '../../../src/math/quat';
import { Vec3 } from '../../../src/math/vec3';
import { pointsOf, vec, xyz } from '../../support/shape-samples';

const random = new Random(5);
const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const shuffle = (items) =>
  items
    .map((item) => [random.next(), item])
    .sort((a, b) => a[0] - b[0])
    .map(([, item]) => item);
const CUBE = many(8, (i) => [i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1]);
const LATTICE = many(125, (i) => [i % 5, Math.floor(i / 5) % 5, Math.floor(i / 25)].map((x) => x / 2 - 1));
const jitter = (points, noise) => points.map((p) => p.map((x) => x + random.between(-noise, noise)));
const counts = ({ polytope }) => [polytope.vertexCount, polytope.faceCount, polytope.edgeCount];

function turn(points) {
  const rotation = new Quat().set(...random.rotation());
  return points.map((p) => xyz(new Vec3().rotate(rotation, vec(p))));
}

/** Lists what breaks the promises of a `Polytope`. Faces may be `noise` off their planes. */
function audit({ vertexCount, vertices, faceCount, planes, faceStarts, faceVertices, edgeCount, edges }, noise) {
  const faults = new Set();
  const points = pointsOf(vertices);
  const faceOf = new Map();
  const degrees = new Array(vertexCount).fill(0);
  if (vertexCount - edgeCount + faceCount !== 2) faults.add('Euler');
  for (let face = 0; face < faceCount; face++) {
    const normal = new Vec3().load(planes, 4 * face);
    const height = (p) => normal.dot(p) - planes[4 * face + 3];
    if (!(Math.abs(normal.length() - 1) < 1e-12)) faults.add('normal');
    if (points.some((p) => height(p) > 1e-9)) faults.add('vertex outside');
    const loop = faceVertices.subarray(faceStarts[face], faceStarts[face + 1]);
    loop.forEach((tail, i) => {
      const head = loop[(i + 1) % loop.length];
      const along = new Vec3().sub(points[head], points[tail]);
      const next = new Vec3().sub(points[loop[(i + 2) % loop.length]], points[head]);
      if (along.cross(along, next).dot(normal) <= 0) faults.add('concave face');
      if (height(points[tail]) < -noise) faults.add('warped face');
      faceOf.set(tail * vertexCount + head, face);
      degrees[tail]++;
    });
  }
  if (faceOf.size !== 2 * edgeCount || degrees.some((degree) => degree < 3)) faults.add('topology');
  for (let i = 0; i < edges.length; i += 4) {
    const [tail, head, left, right] = edges.subarray(i, i + 4);
    if (faceOf.get(tail * vertexCount + head) !== left || faceOf.get(head * vertexCount + tail) !== right)
      faults.add('edge');
  }
  return [...faults];
}

function furthestOutside({ planes }, points) {
  let most = -Infinity;
  for (const [x, y, z] of points) {
    for (let i = 0; i < planes.length; i += 4) {
      most = Math.max(most, planes[i] * x + planes[i + 1] * y + planes[i + 2] * z - planes[i + 3]);
    }
  }
  return most;
}

describe('convexHull', () => {
  test('finds the nine corners of a box with an apex, also tripled, shuffled and 1 km away', () => {
    const house = [...CUBE.map(([x, y, z]) => [x, y, 1.5 * z]), [0, 0, 2.5]];
    const moved = shuffle([...house, ...house, ...house]).map((p) => p.map((x) => x + 1000));
    for (const points of [house, house.map(vec), moved, new Float32Array(moved.flat())]) {
      const hull = convexHull({ points });
      expect(counts(hull)).toEqual([9, 9, 16]);
      expect(hull.volume).toBeCloseTo(40 / 3, 9);
    }
  });

  test('makes six faces of a turned lattice, with noise or in single precision far away', () => {
    for (let i = 0; i < 60; i++) {
      const lattice = turn(jitter(shuffle(LATTICE), [0, 1e-12, 1e-7, 1e-5][i % 4]));
      const points = i % 3 ? lattice : lattice.map((p) => p.map((x) => Math.fround(x + 1000)));
      expect(counts(convexHull({ points }))).toEqual([8, 6, 12]);
    }
  });

  test('keeps the ends of a 64-sided prism whole, and the two sides of a thin plate apart', () => {
    const prism = many(128, (i) => [Math.cos((i * Math.PI) / 32), i < 64 ? -1 : 1, Math.sin((i * Math.PI) / 32)]);
    expect(counts(convexHull({ points: new Float32Array(turn(prism).flat()) }))).toEqual([128, 66, 192]);
    const plate = convexHull({ points: turn(CUBE.map(([x, y, z]) => [100 * x, 1e-4 * y, 100 * z])) });
    expect(counts(plate)).toEqual([8, 6, 12]);
    expect(plate.volume).toBeCloseTo(8, 6);
  });

  test('is a valid polyhedron around its points, whatever the noise and proportions', () => {
    expect(audit(box({ size: [1, 2, 3] }).polytope, 0)).toEqual([]);
    const clouds = [
      () => LATTICE,
      () => many(40, () => random.vector()),
      () => many(60, () => random.direction()),
      () => [...CUBE, ...CUBE, ...CUBE, ...CUBE],
      () => [[0, 1, 0], ...many(48, (i) => [Math.cos(i / 7), 0, Math.sin(i / 7)])],
    ];
    for (let i = 0; i < 400; i++) {
      const stretch = random.pick([
        [1, 1, 1],
        [1, 1, 1],
        [1, 0.01, 1],
        [1, 0.01, 0.01],
      ]);
      const cloud = jitter(random.pick(clouds)(), 10 ** random.between(-6, -2));
      const points = turn(cloud.map((p) => p.map((x, axis) => x * stretch[axis])));
      const { polytope } = convexHull({ points });
      expect(audit(polytope, 5e-4)).toEqual([]);
      expect(furthestOutside(polytope, points)).toBeLessThan(1e-3);
    }
  });

  test('simplifies thousands of points to the limit, and climbs to the true support point', () => {
    const points = many(5000, () => random.direction());
    const hull = convexHull({ points });
    expect(hull.polytope.vertexCount).toBe(MAX_HULL_VERTICES);
    expect(furthestOutside(hull.polytope, points)).toBeLessThan(0.02);
    expect(audit(hull.polytope, 5e-4)).toEqual([]);
    const vertices = pointsOf(hull.polytope.vertices);
    for (let i = 0; i < 300; i++) {
      const direction = vec(random.vector(10));
      expect(hull.support(direction, new Vec3()).dot(direction)).toBe(
        Math.max(...vertices.map((p) => p.dot(direction))),
      );
    }
    expect(new HullShape(structuredClone(hull.polytope))).toEqual(hull);
  });

  test('makes a plate 1 mm thick of points in one plane, however it is turned', () => {
    const square = CUBE.map(([x, , z]) => [x, 0, z]);
    const area = convexHull({ points: CUBE }).volume ** (2 / 3);
    for (const points of [square, new Float32Array(turn(square).flat())]) {
      const { volume, polytope } = convexHull({ points });
      expect(volume / area / 0.001).toBeCloseTo(1, 3);
      expect([polytope.vertexCount, polytope.faceCount]).toEqual([8, 6]);
    }
    expect(convexHull({ points: [0, 0, 0, 2, 0, 0, 0, 1, 0] }).volume).toBeCloseTo(0.001, 9);
    expect(convexHull({ points: [0, 0, 0, 2e4, 0, 0, 0, 1e4, 1e4] }).polytope.vertexCount).toBe(6);
  });

  test('says why points that enclose nothing are refused', () => {
    expect(() => convexHull({ points: [] })).toThrow(/at least four/);
    expect(() => convexHull({ points: many(5, () => [1, 2, 3]) })).toThrow(/same point/);
    expect(() => convexHull({ points: turn(many(5, (i) => [i, 0, 0])) })).toThrow(/one line/);
    expect(() => convexHull({ points: [0, 0, 0, 1] })).toThrow(/multiple of 3/);
    expect(() => convexHull({ points: [0, 0, 0, 1, Number.NaN, 1] })).toThrow(/y of point 1/);
    expect(() => convexHull({ points: [...CUBE, [1, 2]] })).toThrow(/points\[8\]/);
  });
});
