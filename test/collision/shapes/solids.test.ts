import { describe, expect, test } from 'vitest';
import { Random } from '../../../examples/scenes/random';
import { box } from '../../../src/collision/shapes/box';
import { capsule } from '../../../src/collision/shapes/capsule';
import { cone } from '../../../src/collision/shapes/cone';
import { cylinder } from '../../../src/collision/shapes/cylinder';
import { plane } from '../../../src/collision/shapes/plane';
import { sphere } from '../../../src/collision/shapes/sphere';
import { triangulate } from '../../../src/collision/shapes/triangulate';
import { Bounds } from '../../../src/math/bounds';
import { Pose } from '../../../src/math/pose';
import { Vec3 } from '../../../src/math/vec3';
import { pointsOf, vec } from '../../support/shape-samples';
import { randomSolid, SOLID_TYPES } from '../../support/solids';

describe.each(SOLID_TYPES)('a %s', (type) => {
  const random = new Random(11);
  const { shape, depth } = randomSolid(random, type);
  const surfacePoint = (direction) => {
    const point = shape.support(direction, new Vec3());
    return point.addScaled(point, direction, shape.rounding);
  };

  test('has the volume, centroid and inertia that integration finds', () => {
    const { min, max } = shape.bounds;
    const size = new Vec3().sub(max, min);
    const samples = 200_000;
    const p = new Vec3();
    const sums = { count: 0, x: 0, y: 0, z: 0, xx: 0, yy: 0, zz: 0, xy: 0, xz: 0, yz: 0 };
    for (let i = 0; i < samples; i++) {
      // Multiples of these irrational numbers fill a cube evenly.
      p.set((i * 0.819172513396) % 1, (i * 0.671043606704) % 1, (i * 0.549700477902) % 1);
      if (depth(p.multiply(p, size).add(p, min)) > 0) continue;
      const { x, y, z } = p.sub(p, shape.centroid);
      sums.count++;
      sums.x += x;
      sums.y += y;
      sums.z += z;
      sums.xx += y * y + z * z;
      sums.yy += x * x + z * z;
      sums.zz += x * x + y * y;
      sums.xy -= x * y;
      sums.xz -= x * z;
      sums.yz -= y * z;
    }
    expect(((sums.count / samples) * size.x * size.y * size.z) / shape.volume).toBeCloseTo(1, 2);
    expect(Math.hypot(sums.x, sums.y, sums.z) / sums.count).toBeLessThan(2e-3);
    for (const key of ['xx', 'yy', 'zz', 'xy', 'xz', 'yz']) {
      expect((sums[key] / sums.count - shape.unitInertia[key]) / shape.unitInertia.xx).toBeCloseTo(0, 2);
    }
  });

  test('gives support points on its surface that no other point of it passes', () => {
    const drawn = pointsOf(triangulate(shape).vertices);
    for (let i = 0; i < 100; i++) {
      const direction = vec(random.direction());
      const point = surfacePoint(direction);
      expect(depth(point)).toBeCloseTo(0, 9);
      expect(Math.max(...drawn.map((p) => p.dot(direction)))).toBeLessThan(point.dot(direction) + 1e-6);
      expect(point.distance(shape.centroid)).toBeLessThan(shape.coreRadius + shape.rounding + 1e-9);
    }
    expect(-depth(shape.centroid)).toBeCloseTo(shape.innerRadius, 9);
  });

  test('has tight bounds at any pose', () => {
    const pose = new Pose();
    for (let i = 0; i < 20; i++) {
      pose.position.set(...random.vector(50));
      pose.rotation.set(...random.rotation());
      const { min, max } = shape.getBounds(pose, new Bounds());
      for (const axis of ['x', 'y', 'z']) {
        for (const sign of [-1, 1]) {
          const direction = Object.assign(new Vec3(), { [axis]: sign });
          const extreme = pose.toWorld(surfacePoint(direction.unrotate(pose.rotation, direction)), new Vec3());
          expect((sign < 0 ? min : max)[axis]).toBeCloseTo(extreme[axis], 9);
        }
      }
    }
  });

  test('is drawn as a closed surface that faces outward', () => {
    const { vertices, indices } = triangulate(shape);
    const points = pointsOf(vertices);
    const edges = new Set();
    let volume = 0;
    for (let i = 0; i < indices.length; i += 3) {
      const [a, b, c] = indices.subarray(i, i + 3);
      volume += points[a].dot(new Vec3().cross(points[b], points[c])) / 6;
      edges.add([a, b].join()).add([b, c].join()).add([c, a].join());
    }
    expect(edges.size).toBe(indices.length);
    expect([...edges].every((edge) => edges.has(edge.split(',').reverse().join()))).toBe(true);
    expect(Math.max(...points.map((p) => Math.abs(depth(p))))).toBeLessThan(1e-6);
    expect(volume / shape.volume).toBeGreaterThan(0.96);
  });
});

test('bad dimensions are refused by name', () => {
  expect(() => sphere({ radius: -1 })).toThrow(/sphere radius must be greater than 0/);
  expect(() => sphere({ raduis: 1 })).toThrow(/Did you mean 'radius'/);
  expect(() => capsule({ radius: 1, height: 1 })).toThrow(/includes both caps/);
  expect(() => box({ size: [1, 0, 0] })).toThrow(/box size/);
  expect(() => box({ size: [1, -0.1, 1] })).toThrow(/box size/);
  expect(() => capsule({ radius: 0.1, topRadius: 1, height: 1 })).toThrow(/twice the topRadius/);
  expect(() => capsule({ radius: 1, topRadius: 0, height: 3 })).toThrow(/capsule topRadius/);
  expect(() => cylinder({ radius: 0, topRadius: 0, height: 1 })).toThrow(/cylinder radius/);
  expect(() => cylinder({ radius: 1, topRadius: -1, height: 1 })).toThrow(/cylinder topRadius/);
  expect(() => box({})).toThrow(/neither/);
  expect(() => cylinder({ radius: 1, height: Number.NaN })).toThrow(/cylinder height/);
  expect(() => cone({ height: 1 })).toThrow(/cone radius/);
  expect(() => plane({ normal: [1, 0, 0] })).toThrow(/position and rotation/);
  expect(() => triangulate({})).toThrow(/must be a shape/);
});
