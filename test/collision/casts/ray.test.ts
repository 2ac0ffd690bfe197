import { describe, expect, test } from 'vitest';
import { Random } from '../../../examples/scenes/random';
import { box } from '../../../src/collision/shapes/box';
import { capsule } from '../../../src/collision/shapes/capsule';
import { cone } from '../../../src/collision/shapes/cone';
import { cylinder } from '../../../src/collision/shapes/cylinder';
import { plane } from '../../../src/collision/shapes/plane';
import { sphere } from '../../../src/collision/shapes/sphere';
import { triangulate } from '../../../src/collision/shapes/triangulate';
import { Vec3 } from '../../../src/math/vec3';
import { heightfield, triangleMesh } from '../../../src/world/surfaces';
import {
  allTriangles,
  gridAsMesh,
  pointsOf,
  randomGrid,
  randomSoup,
  shoot,
  vec,
  xyz,
} from '../../support/shape-samples';
import { randomSolid, SOLID_TYPES } from '../../support/solids';

const random = new Random(17);
const DOWN = new Vec3(0, -1, 0);
const AXES = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
];
const minus = (a, b) => new Vec3().sub(a, b);
const randomDirection = () => vec(random.next() < 0.25 ? random.pick(AXES) : random.direction());

/** Where the convex function `depth` is negative along a line, by ternary search and bisection. */
function searchPassage(depth, origin, direction) {
  const point = new Vec3();
  const at = (t) => depth(point.addScaled(origin, direction, t));
  let [low, high] = [-20, 20];
  for (let i = 0; i < 60; i++) {
    const third = (high - low) / 3;
    if (at(low + third) < at(high - third)) high -= third;
    else low += third;
  }
  if (at(low) > 0) return null;
  return [-20, 20].map((outside) => {
    let inside = low;
    for (let i = 0; i < 50; i++) {
      const middle = (inside + outside) / 2;
      if (at(middle) > 0) outside = middle;
      else inside = middle;
    }
    return inside;
  });
}

describe.each(SOLID_TYPES)('a ray at a %s', (type) => {
  test('enters and leaves where a search along it does', () => {
    const seen = { outside: 0, inside: 0 };
    for (let round = 0; round < 4; round++) {
      const { shape, depth } = randomSolid(random, type);
      const expectSurface = (hit, distance, side) => {
        expect(hit.distance).toBeCloseTo(distance, 8);
        expect(depth(new Vec3().addScaled(hit.point, hit.normal, 1e-7)) / 1e-7).toBeCloseTo(side, 4);
        expect([hit.triangleIndex, hit.startsInside]).toEqual([-1, false]);
      };
      for (let i = 0; i < 150; i++) {
        const origin = vec(random.vector(random.pick([0.5, 1.5])));
        const direction = randomDirection();
        const [enter, exit] = searchPassage(depth, origin, direction) ?? [-1, -1];
        const cast = (options) => shoot(shape, origin, direction, options);
        if (exit < 0) expect(cast({ backfaces: true, initialOverlap: true })).toBeNull();
        else if (enter > 0) {
          seen.outside++;
          expectSurface(cast(), enter, 1);
          expect(cast({ maxDistance: enter - 1e-6 })).toBeNull();
          expect(shoot(shape, cast().point, direction).distance).toBeCloseTo(0, 9);
          const far = shoot(shape, new Vec3().addScaled(origin, direction, -1e5), direction);
          expect(far.distance).toBeCloseTo(1e5 + enter, 6);
        } else {
          seen.inside++;
          expect(cast()).toBeNull();
          expect(cast({ initialOverlap: true })).toMatchObject({ distance: 0, point: origin, startsInside: true });
          expectSurface(cast({ backfaces: true }), exit, -1);
        }
      }
    }
    expect(Math.min(seen.outside, seen.inside)).toBeGreaterThan(15);
  });
});

describe('a ray', () => {
  const size = { radius: 1, height: 2 };

  test('down the axis hits the top, and from the top hits only if it heads inward', () => {
    for (const shape of [sphere({ radius: 1 }), capsule(size), cylinder(size), cone(size), box({ size: [2, 2, 2] })]) {
      const hit = shoot(shape, vec([0, 5, 0]), DOWN, { maxDistance: 4 });
      expect([hit.distance, ...xyz(hit.normal)]).toEqual([4, 0, 1, 0]);
      expect(shoot(shape, vec([0, -5, 0]), vec([0, 1, 0])).distance).toBe(4);
      expect(shoot(shape, vec([0, 1, 0]), DOWN).distance).toBe(0);
      expect(shoot(shape, vec([0, 1, 0]), vec([0, 1, 0]), { backfaces: true })).toBeNull();
    }
  });

  test("parallel to a cone's side hits the other side, and not the cone's mirror image", () => {
    const shape = cone({ radius: 2, height: 2 });
    expect(xyz(shoot(shape, vec([-2, 2, 0]), vec([1, -1, 0])).point).map((x) => +x.toFixed(9))).toEqual([-0.5, 0.5, 0]);
    expect(shoot(shape, vec([-2, 4, 0]), vec([1, -1, 0]))).toBeNull();
    expect(shoot(shape, vec([3, -1, 0]), vec([-1, 1, 0]))).toBeNull();
  });

  test('treats a plane as a solid half-space', () => {
    expect(shoot(plane(), vec([1e6, 3, 0]), vec([4, -3, 0])).distance).toBeCloseTo(5, 12);
    expect(shoot(plane(), vec([0, 1, 0]), vec([1, 0, 0]))).toBeNull();
    expect(shoot(plane(), vec([0, -1, 0]), DOWN, { backfaces: true })).toBeNull();
    expect(shoot(plane(), vec([0, -1, 0]), vec([0, 1, 0]), { backfaces: true }).distance).toBe(1);
    expect(shoot(plane(), vec([0, -1, 0]), vec([1, 0, 0]), { initialOverlap: true }).startsInside).toBe(true);
  });
});

describe('a ray at a surface', () => {
  const soup = randomSoup(random, 200);

  test.each([
    ['mesh', triangleMesh(soup)],
    ['double-sided mesh', triangleMesh({ ...soup, doubleSided: true })],
    ['heightfield', heightfield(randomGrid(random, { columns: 30, holes: 0.03 }))],
  ])('hits the triangle of a %s that a test of them all finds', (_, surface) => {
    const triangles = allTriangles(surface);
    const point = new Vec3();
    let hits = 0;
    for (let i = 0; i < 500; i++) {
      const origin = vec(random.vector(7));
      const direction = randomDirection();
      const options = { backfaces: i % 2 === 0, maxDistance: random.pick([4, Infinity]) };
      let best = null;
      for (const triangle of triangles) {
        const { a, b, c, normal } = triangle;
        const distance = (a.dot(normal) - origin.dot(normal)) / normal.dot(direction);
        if (!(distance >= 0 && distance < (best?.distance ?? options.maxDistance))) continue;
        if (normal.dot(direction) > 0 && !options.backfaces && !surface.doubleSided) continue;
        point.addScaled(origin, direction, distance);
        const isLeftOf = (p, q) => new Vec3().cross(minus(q, p), minus(point, p)).dot(normal) >= 0;
        if (isLeftOf(a, b) && isLeftOf(b, c) && isLeftOf(c, a)) best = { distance, triangle };
      }
      const hit = shoot(surface, origin, direction, options);
      expect(hit?.triangleIndex).toBe(best?.triangle.sourceIndex);
      if (!hit) continue;
      hits++;
      const { a, b, c, normal } = best.triangle;
      const { x, y, z } = hit.barycentric;
      expect(hit.distance).toBeCloseTo(best.distance, 9);
      expect(point.scale(a, x).addScaled(point, b, y).addScaled(point, c, z).distance(hit.point)).toBeLessThan(1e-9);
      expect(hit.normal.dot(direction)).toBeCloseTo(-Math.abs(normal.dot(direction)), 9);
    }
    expect(hits).toBeGreaterThan(40);
  });

  test.each([0, 1e5])('never slips out of a closed mesh %d m from the origin, at a vertex or an edge', (shift) => {
    const { vertices, indices } = triangulate(sphere({ radius: 3 }));
    const mesh = triangleMesh({ vertices: Array.from(vertices, (x) => x + shift), indices, doubleSided: true });
    let worst = 0;
    for (const { a, b } of allTriangles(mesh)) {
      for (let i = 0; i < 20; i++) {
        const origin = vec(random.vector(i % 4 ? 1 : 0).map((x) => x + shift));
        const target = new Vec3().lerp(a, b, i % 2 ? random.next() : 0);
        worst = Math.max(worst, shoot(mesh, origin, minus(target, origin))?.point.distance(target) ?? Infinity);
      }
    }
    expect(worst).toBeLessThan(1e-9);
  });

  test.each([0, 0.05])(
    'never slips through the samples or along the grid lines of terrain of roughness %d',
    (roughness) => {
      const grid = randomGrid(random, { cellSize: 0.3, roughness });
      const { vertices, indices } = gridAsMesh(grid);
      const slants = [
        [0, 0],
        [1, 0],
        [-1, 0],
        [0, 1],
        [0, -1],
        [1, 1],
        [1, -1],
        [-2, 1],
      ];
      for (const surface of [heightfield(grid), triangleMesh({ vertices, indices })]) {
        let worst = 0;
        for (const target of pointsOf(vertices)) {
          const isBorder = Math.abs(target.x) === surface.bounds.max.x || Math.abs(target.z) === surface.bounds.max.z;
          for (const [x, z] of isBorder ? [[0, 0]] : slants) {
            const origin = new Vec3().add(target, vec([3 * x, 3, 3 * z]));
            worst = Math.max(worst, shoot(surface, origin, minus(target, origin))?.point.distance(target) ?? Infinity);
          }
        }
        expect(worst).toBeLessThan(1e-9);
      }
    },
  );

  test('hits at 0 from a point on it, at exactly its reach, and not at all along it', () => {
    const flat = randomGrid(random, { roughness: 0 });
    for (const surface of [heightfield(flat), triangleMesh(gridAsMesh(flat))]) {
      for (let i = 0; i < 50; i++) {
        const [x, , z] = random.vector(3);
        expect(shoot(surface, vec([x, 0, z]), vec([z, -1, x])).distance).toBeCloseTo(0, 12);
        expect(shoot(surface, vec([x, 1.3, z]), DOWN, { maxDistance: 1.3 })?.distance).toBe(1.3);
        expect(shoot(surface, vec([x, 0, z]), vec([z, 0, x]), { backfaces: true })).toBeNull();
      }
    }
  });
});
