import { describe, expect, it } from 'vitest';
import { Vec3 } from '../../src/math/vec3';
import { HalfSpace } from '../../src/sandbox/fluid/half-space';
import { Displacement, measureDisplacement } from '../../src/sandbox/water/displacement';
import { poseAt, RandomGeometry } from '../support/geometry-oracle';
import { getExposedArea } from '../support/shadow-area';
import { shoot } from '../support/shape-samples';

const TYPES = ['sphere', 'capsule', 'box', 'cylinder', 'cone', 'convexHull'];
const CELLS = 120;

/** Calls `visit` for each vertical column of a grid that passes through the shape. */
function forEachColumn(shape, pose, visit) {
  const { min, max } = shape.getBounds(pose, new shape.bounds.constructor());
  const [width, length] = [(max.x - min.x) / CELLS, (max.z - min.z) / CELLS];
  const distance = (x, y, z, way) =>
    shoot(shape, pose.toLocal(new Vec3(x, y, z), new Vec3()), new Vec3().unrotate(pose.rotation, new Vec3(0, way, 0)))
      ?.distance;
  for (let i = 0; i < CELLS * CELLS; i++) {
    // The rows are staggered, so that no straight edge lies along them.
    const x = min.x + ((i % CELLS) + ((i * 0.618) % 1)) * width;
    const z = min.z + (Math.floor(i / CELLS) + ((i * 0.755) % 1)) * length;
    const [up, down] = [distance(x, -10, z, 1), distance(x, 10, z, -1)];
    if (up && down) visit(x, z, up - 10, 10 - down, width * length);
  }
}

describe.each(TYPES)('a %s', (type) => {
  it('displaces what a grid of columns says, upright, level or tilted', () => {
    const random = new RandomGeometry(11);
    for (let trial = 0; trial < 8; trial++) {
      const shape = random.convex(type, 0.7, 2);
      const pose = poseAt(random.vector(), trial < 4 ? random.squareRotation() : random.rotation());
      const plane = new HalfSpace();
      plane.offset = pose.position.y + random.between(-0.3, 0.3);
      const expected = new Displacement();
      forEachColumn(shape, pose, (x, z, bottom, top, area) => {
        const wet = Math.max(Math.min(top, plane.offset) - bottom, 0);
        expected.volume += wet * area;
        expected.moment.addScaled(expected.moment, new Vec3(x, bottom + wet / 2, z), wet * area);
        if (wet === 0 || top < plane.offset) return;
        expected.area += area;
        expected.x += area * x;
        expected.z += area * z;
        expected.xx += area * x * x;
        expected.zz += area * z * z;
        expected.xz += area * x * z;
      });
      const found = new Displacement();
      measureDisplacement(shape, pose, plane, found);
      expect(Math.abs(found.volume - expected.volume)).toBeLessThan(0.002 * shape.volume);
      expect(found.moment.distance(expected.moment)).toBeLessThan(0.003 * shape.volume);
      for (const key of type === 'sphere' ? ['area'] : ['area', 'x', 'z', 'xx', 'zz', 'xz']) {
        expect(Math.abs(found[key] - expected[key])).toBeLessThan(
          0.02 * (expected.area + expected.xx + expected.zz) + 0.002,
        );
      }
    }
  });

  it('is split by any plane into two parts that add up to the whole', () => {
    const random = new RandomGeometry(12);
    const [plane, below, above] = [new HalfSpace(), new Displacement(), new Displacement()];
    for (let trial = 0; trial < 300; trial++) {
      const [shape, pose] = [random.convex(type, 0.02, 5), random.pose(0.3)];
      plane.normal.copy(random.direction());
      measureDisplacement(shape, pose, plane, below);
      plane.normal.negate(plane.normal);
      measureDisplacement(shape, pose, plane, above);
      below.add(above);
      // A face that a hull has merged from several triangles is not quite flat.
      const isMerged = type === 'convexHull' && shape.polytope.faceVertices.length > 3 * shape.polytope.faceCount;
      expect(below.volume / shape.volume).toBeCloseTo(1, isMerged ? 2 : 6);
      const center = below.moment.scale(below.moment, 1 / below.volume);
      expect(center.distance(pose.toWorld(shape.centroid, new Vec3()))).toBeLessThan(isMerged ? 1e-2 : 1e-6);
    }
  });

  it('shows the wind the area of its shadow', () => {
    const random = new RandomGeometry(13);
    for (let trial = 0; trial < 5; trial++) {
      const [shape, pose] = [random.convex(type, 0.7, 2), random.pose()];
      let shadow = 0;
      forEachColumn(shape, pose, (_x, _z, _bottom, _top, area) => {
        shadow += area;
      });
      const direction = new Vec3().unrotate(pose.rotation, new Vec3(0, 1, 0));
      expect(getExposedArea(shape, direction) / shadow).toBeCloseTo(1, 2);
    }
  });
});
