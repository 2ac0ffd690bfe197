import { describe, expect, it } from 'vitest';
import { box } from '../../../src/collision/shapes/box';
import { capsule } from '../../../src/collision/shapes/capsule';
import { cone } from '../../../src/collision/shapes/cone';
import { convexHull } from '../../../src/collision/shapes/convex-hull';
import { cylinder } from '../../../src/collision/shapes/cylinder';
import { plane } from '../../../src/collision/shapes/plane';
import { sphere } from '../../../src/collision/shapes/sphere';
import { Quat } from '../../../src/math/quat';
import { Vec3 } from '../../../src/math/vec3';
import {
  gapAlong,
  oracleDistance,
  oraclePointDistance,
  oracleSeparation,
  poseAt,
  RandomGeometry,
  TAPERED_TYPES,
} from '../../support/geometry-oracle';
import { areaOf, at, contactsOf, ORIGIN, turn, X, Y, Z } from './contacts';

const TYPES = ['sphere', 'capsule', 'box', 'convexHull', 'cylinder', 'cone'];

const cube = box({ size: [1, 1, 1] });
const cubeHull = convexHull({
  points: [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [1, 2, 4].map((bit) => (i & bit ? 0.5 : -0.5))),
});
const barrel = cylinder({ radius: 0.5, height: 1 });
const pill = capsule({ radius: 0.25, height: 1.5 });

/** Floors whose top is at y = 0, with their poses. */
const FLOORS = {
  plane: [plane(), ORIGIN],
  box: [box({ size: [200, 1, 200] }), at(0, -0.5, 0)],
  hull: [
    convexHull({
      points: [
        [-9, 0, -9],
        [9, 0, -9],
        [0, 0, 12],
        [0, -3, 0],
      ],
    }),
    ORIGIN,
  ],
  cylinder: [cylinder({ radius: 34, height: 0.3 }), at(0, -0.15, 0)],
  cone: [cone({ radius: 9, height: 2 }), at(0, -1, 0, turn(X, Math.PI))],
};

describe('every pair of shapes, against the oracle', () => {
  const pairs = ['plane', ...TYPES].flatMap((a) => TYPES.map((b) => [a, b]));
  for (const tapered of TAPERED_TYPES) {
    pairs.push(...['plane', 'capsule', 'box', 'cylinder', ...TAPERED_TYPES].map((a) => [a, tapered]));
    pairs.push([tapered, 'sphere'], [tapered, 'convexHull']);
  }
  it.each(pairs)('%s and %s have the true depth, normal, points and gap', (typeA, typeB) => {
    const random = new RandomGeometry(pairs.findIndex(([a, b]) => a === typeA && b === typeB));
    for (let trial = 0; trial < 12; trial++) {
      const low = trial % 4 === 3 ? 0.02 : 0.2;
      const a = typeA === 'plane' ? plane() : random.convex(typeA, low, 2);
      const b = random.convex(typeB, low, 2);
      const poseA = random.pose();
      const poseB = poseAt(new Vec3().addScaled(poseA.position, random.direction(), 3), random.rotation());
      if (trial % 3 === 0) poseB.rotation.multiply(poseA.rotation, random.squareRotation());
      const margin = trial % 6 === 5 ? 1 : 0.02;
      const start = oracleSeparation(a, poseA, b, poseB);
      poseB.position.addScaled(poseB.position, start.normal, random.between(-0.01, 1.3 * margin) - start.distance);

      const distance = oracleDistance(a, poseA, b, poseB);
      const { manifolds, points, least, gap } = contactsOf(a, poseA, b, poseB, { margin });
      if (points.length === 0) {
        expect(distance).toBeGreaterThan(margin - 1e-3);
        expect(gap).toBeLessThan(distance + 1e-5);
        expect(gap).toBeGreaterThan(0.9 * margin);
        continue;
      }
      expect(manifolds).toHaveLength(1);
      const { normal } = manifolds[0];
      expect(normal.length()).toBeCloseTo(1, 9);
      expect(Math.abs(least - distance)).toBeLessThan(1.5e-3);
      expect(new Set(points.map((point) => point.feature)).size).toBe(points.length);
      if (typeA !== 'plane') expect(gapAlong(a, poseA, b, poseB, normal)).toBeGreaterThan(distance - 1.5e-3);
      const { position } = points.find((point) => point.separation === least);
      expect(Math.abs(oraclePointDistance(b, poseB, position))).toBeLessThan(2e-3);
      expect(Math.abs(oraclePointDistance(a, poseA, position.addScaled(position, normal, -least)))).toBeLessThan(2e-3);
    }
  });

  it('finds the same depth with any cache, stale or not, as with none', () => {
    const random = new RandomGeometry(50);
    let cache = 0;
    for (let trial = 0; trial < 300; trial++) {
      const [a, b] = [random.convex(random.pick(TYPES.slice(2))), random.convex(random.pick(TYPES))];
      const pose = poseAt(random.direction().scale(random.direction(), 2), random.rotation());
      for (let step = 0; step < 12; step++) {
        const { least, manifolds } = contactsOf(a, ORIGIN, b, pose, { margin: 9 });
        pose.position.addScaled(pose.position, manifolds[0].normal, random.between(0, 0.015) - least);
        pose.rotation.multiply(pose.rotation, turn(random.direction(), 0.01));
        const fresh = contactsOf(a, ORIGIN, b, pose, { margin: 0.1 });
        const cached = contactsOf(a, ORIGIN, b, pose, { margin: 0.1, cache });
        cache = cached.cache;
        if (fresh.least > 0) expect(Math.abs(cached.least - fresh.least)).toBeLessThan(1.5e-3);
      }
    }
  });

  it('gives the same contacts 100 km from the origin', () => {
    const random = new RandomGeometry(51);
    const far = new Vec3(1e5, -1e5, 1e5);
    for (const typeA of TYPES) {
      for (const typeB of TYPES) {
        const [a, b] = [random.convex(typeA, 1, 2), random.convex(typeB, 1, 2)];
        const [rotationA, rotationB] = [random.rotation(), random.rotation()];
        const near = contactsOf(a, poseAt(new Vec3(), rotationA), b, at(0.25, 1, 0.5, rotationB), { margin: 2 });
        const farPose = at(far.x + 0.25, far.y + 1, far.z + 0.5, rotationB);
        const moved = contactsOf(a, poseAt(far, rotationA), b, farPose, { margin: 2 });
        expect(moved.points.map((point) => point.separation)).toEqual(near.points.map((point) => point.separation));
        expect(moved.manifolds[0].normal).toEqual(near.manifolds[0].normal);
        const { position } = moved.points[0];
        expect(position.sub(position, far).distance(near.points[0].position)).toBeLessThan(1e-10);
      }
    }
  });

  it('parts shapes whose centres coincide', () => {
    const random = new RandomGeometry(52);
    const shapes = TYPES.map((type) => random.convex(type, 1, 2));
    for (const a of shapes) {
      for (const b of shapes) {
        const { least, manifolds } = contactsOf(a, ORIGIN, b, ORIGIN);
        expect(least).toBeLessThan(0);
        expect(gapAlong(a, ORIGIN, b, ORIGIN, manifolds[0].normal)).toBeCloseTo(least, 2);
      }
    }
  });
});

describe.each(Object.entries(FLOORS))('on the flat top of a %s', (_, [floor, floorPose]) => {
  const rest = (shape, pose) => {
    const contacts = contactsOf(floor, floorPose, shape, pose);
    expect(contacts.manifolds[0].normal.distance(Y)).toBeLessThan(1e-12);
    expect(contacts.manifolds[0].isOnFaceOfA).toBe(true);
    for (const { separation } of contacts.points) expect(separation).toBeCloseTo(-0.001, 9);
    return contacts.points;
  };

  it('a cube stands on its four corners', () => {
    for (const shape of [cube, cubeHull]) expect(areaOf(rest(shape, at(1, 0.499, 2, turn(Y, 1))))).toBeCloseTo(1, 9);
  });

  it('a cylinder and a cone stand on the largest square in their base', () => {
    for (const shape of [barrel, cone({ radius: 0.5, height: 1 })]) {
      expect(areaOf(rest(shape, at(1, 0.499, 2, turn(Y, 1))))).toBeCloseTo(0.5, 9);
    }
  });

  it('a capsule and a cylinder lie on the two ends of the line under their axis', () => {
    for (const [shape, radius] of [
      [pill, 0.25],
      [barrel, 0.5],
    ]) {
      const rolled = new Quat().multiply(turn(Z, Math.PI / 2), turn(Y, 0.7));
      const points = rest(shape, at(0, radius - 0.001, 2, rolled)).sort((p, q) => p.position.x - q.position.x);
      expect(points).toHaveLength(2);
      expect(points[0].position.distance(new Vec3(-0.5, -0.001, 2))).toBeLessThan(1e-9);
      expect(points[1].position.distance(new Vec3(0.5, -0.001, 2))).toBeLessThan(1e-9);
    }
  });

  it('a tilted cylinder rests on the lowest point of its rim', () => {
    const [sine, cosine] = [Math.sin(0.4), Math.cos(0.4)];
    const points = rest(barrel, at(0, 0.5 * (sine + cosine) - 0.001, 0, turn(Z, 0.4)));
    expect(points).toHaveLength(1);
    expect(points[0].position.x).toBeCloseTo(0.5 * (sine - cosine), 9);
  });
});

describe('a patch', () => {
  it('holds a pebble at the very rim of a wide disc', () => {
    const [disc, pose] = FLOORS.cylinder;
    for (let angle = 0; angle < 1; angle += 0.1) {
      const place = at(33.98 * Math.cos(angle), 0.0099, 33.98 * Math.sin(angle));
      expect(areaOf(contactsOf(disc, pose, box({ size: [0.02, 0.02, 0.02] }), place).points)).toBeCloseTo(4e-4, 9);
    }
  });

  it('spans the lens that two offset caps share', () => {
    const { points } = contactsOf(barrel, ORIGIN, barrel, at(0.6, 0.999, 0));
    expect(areaOf(points)).toBeCloseTo((0.4 * 0.8) / 2, 3);
  });

  it('keeps the deepest corner and most of the area of an octagon', () => {
    for (const shape of [cube, cubeHull]) {
      const pose = at(0, 0.999, 0, new Quat().multiply(turn(X, 0.004), turn(Y, Math.PI / 4)));
      const { points, least } = contactsOf(shape, ORIGIN, shape, pose);
      expect(areaOf(points)).toBeGreaterThan(0.58);
      expect(least).toBeCloseTo(oracleDistance(shape, ORIGIN, shape, pose), 3);
    }
  });

  it('has two points where round sides lie along each other, or along an edge', () => {
    const cases = [
      [pill, pill, at(0.499, 0.3, 0), 0.7],
      [barrel, barrel, at(0.999, 0.3, 0), 0.7],
      [pill, barrel, at(0.749, 0.3, 0), 0.7],
      [cube, pill, at(0.67, 0.3, 0.67), 0.7],
      [cubeHull, pill, at(0.67, 0.3, 0.67), 0.7],
      [cube, barrel, at(0.85, 0.3, 0.85), 0.7],
    ];
    for (const [a, b, pose, length] of cases) {
      const { points } = contactsOf(a, ORIGIN, b, pose);
      expect(points).toHaveLength(2);
      expect(points[0].position.distance(points[1].position)).toBeCloseTo(length, 3);
    }
  });

  it('holds both ends of a capsule that lies just beyond the edge of a box', () => {
    const { points } = contactsOf(box({ size: [3, 1, 1] }), ORIGIN, pill, at(0, 0.749, 0.501, turn(Z, Math.PI / 2)));
    expect(points.map(({ position }) => +position.x.toFixed(6)).sort((a, b) => a - b)).toEqual([-0.5, 0.5]);
  });

  it('keeps its normal and its features while a stack trembles', () => {
    const random = new RandomGeometry(53);
    for (const [a, b] of [
      [cube, cube],
      [cubeHull, cubeHull],
      [cube, barrel],
      [barrel, barrel],
    ]) {
      for (const offset of [0, 0.3]) {
        const first = contactsOf(a, ORIGIN, b, at(offset, 0.999, 0));
        let { cache } = first;
        for (let step = 0; step < 50; step++) {
          const pose = at(offset, 0.999, 0, turn(random.direction(), 2e-5));
          pose.position.add(pose.position, random.vector(2e-5));
          const now = contactsOf(a, ORIGIN, b, pose, { cache });
          cache = now.cache;
          expect(now.manifolds[0].normal.distance(Y)).toBe(0);
          expect(now.points.map((point) => point.feature).sort()).toEqual(
            first.points.map((point) => point.feature).sort(),
          );
        }
      }
    }
  });

  it('points from corner to corner when a fast box will narrowly miss another', () => {
    for (const shape of [cube, cubeHull]) {
      const { manifolds, least } = contactsOf(cube, ORIGIN, shape, at(1.6, 1.1, 1.2), { margin: 1 });
      const offset = new Vec3(0.6, 0.1, 0.2);
      expect(least).toBeCloseTo(offset.length(), 9);
      expect(manifolds[0].normal.distance(offset.normalize(offset))).toBeLessThan(1e-9);
      expect(manifolds[0].isOnFaceOfA).toBe(false);
    }
  });

  it('says that it is on a face of A only when its normal is one', () => {
    const random = new RandomGeometry(54);
    const seen = new Set();
    for (let trial = 0; trial < 2000; trial++) {
      const [a, b] = [random.pick([cube, cubeHull]), random.convex()];
      const [{ normal, isOnFaceOfA }] = contactsOf(a, ORIGIN, b, random.pose(1.2), { margin: 9 }).manifolds;
      const facing = Math.max(Math.abs(normal.x), Math.abs(normal.y), Math.abs(normal.z));
      expect(isOnFaceOfA).toBe(facing > 1 - 1e-12);
      seen.add(isOnFaceOfA);
    }
    expect(seen.size).toBe(2);
    expect(contactsOf(sphere({ radius: 0.5 }), ORIGIN, cube, at(0, 1, 0)).manifolds[0].isOnFaceOfA).toBe(false);
  });
});
