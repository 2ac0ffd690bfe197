import { describe, expect, test } from 'vitest';
import { Random } from '../../../examples/scenes/random';
import { cylinder } from '../../../src/collision/shapes/cylinder';
import { plane } from '../../../src/collision/shapes/plane';
import { scaled } from '../../../src/collision/shapes/scaled';
import { Vec3 } from '../../../src/math/vec3';
import { heightfield, triangleMesh } from '../../../src/world/surfaces';
import { gridAsMesh, randomGrid, shoot, vec } from '../../support/shape-samples';
import { randomSolid, SOLID_TYPES } from '../../support/solids';

const random = new Random(21);

describe('scaled', () => {
  test.each([
    [[2, 2, 2], SOLID_TYPES],
    [[-2, 2, 2], SOLID_TYPES],
    [
      [3, 0.2, -3],
      ['box', 'cylinder', 'taperedCylinder', 'cone', 'convexHull'],
    ],
    [
      [3, -0.2, 3],
      ['box', 'cylinder', 'taperedCylinder', 'convexHull'],
    ],
    [
      [0.5, 2, 3],
      ['box', 'convexHull'],
    ],
  ])('by %j is exact for %j, and a close hull for the rest', (scale, exactTypes) => {
    for (const type of SOLID_TYPES) {
      const { shape, depth } = randomSolid(random, type);
      const result = scaled(shape, scale);
      const isExact = exactTypes.includes(type);
      expect(result.type).toBe(isExact ? shape.type : 'convexHull');
      const volume = shape.volume * Math.abs(scale[0] * scale[1] * scale[2]);
      expect(Math.abs(result.volume / volume - 1)).toBeLessThan(isExact ? 1e-9 : 0.04);
      for (let i = 0; i < 20; i++) {
        const direction = vec(random.direction());
        const point = result.support(direction, new Vec3());
        point.addScaled(point, direction, result.rounding).multiply(point, vec(scale.map((x) => 1 / x)));
        expect(depth(point)).toBeCloseTo(0, 9);
      }
    }
  });

  test('makes a flat disc of a cylinder', () => {
    const disc = scaled(cylinder({ radius: 0.5, height: 2 }), [34, 0.3, 34]);
    expect(disc).toMatchObject({ type: 'cylinder', radius: 17, halfHeight: 0.3 });
  });

  test('keeps the fronts, triangle numbers and corner order of a surface in a mirror', () => {
    const grid = randomGrid(random);
    for (const surface of [heightfield(grid), triangleMesh(gridAsMesh(grid))]) {
      for (const scale of [
        [-2, 1, 3],
        [1, -1, 1],
        [-1, 2, -1],
      ]) {
        const mirrored = scaled(surface, scale);
        for (let i = 0; i < 20; i++) {
          const origin = vec(random.vector(4).with(1, 9));
          const hit = shoot(surface, origin, vec([0, -1, 0]));
          const image = shoot(mirrored, origin.multiply(origin, vec(scale)), vec([0, -scale[1], 0]));
          expect(image.triangleIndex).toBe(hit.triangleIndex);
          expect(image.barycentric.distance(hit.barycentric)).toBeLessThan(1e-9);
          expect(image.point.distance(hit.point.multiply(hit.point, vec(scale)))).toBeLessThan(1e-9);
        }
      }
    }
  });

  test('refuses a scale that leaves no shape', () => {
    const { shape } = randomSolid(random, 'box');
    expect(() => scaled(shape, [1, 0, 1])).toThrow(/other than 0/);
    expect(() => scaled(shape, Number.NaN)).toThrow(/finite/);
    expect(() => scaled(shape, 1e-9)).toThrow(/size stays/);
    expect(() => scaled(shape, 1e12)).toThrow(/size stays/);
    expect(() => scaled(null, 2)).toThrow(/must be a shape/);
    expect(() => scaled(plane(), -1)).toThrow(/rotate/);
    expect(scaled(plane(), [-1, 5, 2]).type).toBe('plane');
  });
});
