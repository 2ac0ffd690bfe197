import { describe, expect, it } from 'vitest';
import { box } from '../../../src/collision/shapes/box';
import { capsule } from '../../../src/collision/shapes/capsule';
import { cone } from '../../../src/collision/shapes/cone';
import { sphere } from '../../../src/collision/shapes/sphere';
import { Vec3 } from '../../../src/math/vec3';
import { heightfield, triangleMesh } from '../../../src/world/surfaces';
import { gapAlong, makeTriangle, oracleDistance, poseAt, RandomGeometry } from '../../support/geometry-oracle';
import { areaOf, at, contactsOf, ORIGIN, turn, X, Y, Z } from './contacts';

const TYPES = ['sphere', 'capsule', 'box', 'convexHull', 'cylinder', 'cone', 'taperedCapsule', 'taperedCylinder'];
const ball = sphere({ radius: 0.25 });
const cube = box({ size: [1, 1, 1] });

const quad = (a, b, c, d) => [a, b, c, a, c, d].flat();
const tile = (x, z, size) => quad([x, 0, z], [x, 0, z + size], [x + size, 0, z + size], [x + size, 0, z]);
const meshOf = (coordinates, doubleSided = false) =>
  triangleMesh({ vertices: new Float32Array(coordinates), doubleSided });

/** A square of `count` × `count` tiles, 4 m across, each shrunk by `crack`. */
function tiles(x, z, count, crack = 0) {
  const size = 4 / count;
  const place = (i) => tile(x + (i % count) * size, z + Math.floor(i / count) * size, size - crack);
  return Array.from({ length: count * count }, (_, i) => place(i)).flat();
}

/** A profile of x, y pairs, drawn out along Z in strips. */
function extrude(profile, strips = 4) {
  const z = (strip) => -2 + (4 * strip) / strips;
  return profile
    .slice(1)
    .flatMap((to, i) =>
      Array.from({ length: strips }, (_, s) =>
        quad([...profile[i], z(s)], [...profile[i], z(s + 1)], [...to, z(s + 1)], [...to, z(s)]),
      ).flat(),
    );
}

/** Moves the shape along Y until it is this far above y = 0. */
function lower(shape, pose, height) {
  const ground = makeTriangle(new Vec3(), Z, X);
  pose.position.y += height - gapAlong(ground, ORIGIN, shape, pose, Y);
  return pose;
}

const FLAT_FLOORS = {
  'a grid of 0.25 m cells': meshOf(tiles(-2, -2, 16)),
  'a heightfield': heightfield({ heights: new Float32Array(81), columns: 9, rows: 9, cellSize: 0.5 }),
  'T-junctions': meshOf([...tiles(-4, -4, 1), ...tiles(0, -4, 7), ...tiles(-4, 0, 5), ...tiles(0, 0, 3)]),
  'loose tiles with 1 mm cracks': meshOf(tiles(-2, -2, 8, 0.001)),
  'mixed winding, double-sided': meshOf(
    [...tiles(-4, -2, 4), ...tiles(-4, -2, 4).map((value, i) => (i % 3 === 0 ? -value : value))],
    true,
  ),
};

describe.each(Object.entries(FLAT_FLOORS))('a flat floor of %s', (name, floor) => {
  it.each(TYPES)('pushes a %s straight up, wherever it is', (type) => {
    const random = new RandomGeometry(TYPES.indexOf(type));
    for (let trial = 0; trial < 60; trial++) {
      const shape = random.convex(type, 0.1, 0.8);
      const pose = random.pose(0.6);
      if (trial % 2 === 0) pose.rotation.multiply(turn(Y, trial % 4 ? random.next() : 0), random.squareRotation());
      if (trial % 3 === 0) pose.position.x = random.pick([0, -0.0005, 0.5, 1e-9]);
      const margin = trial % 5 === 0 ? 0.3 : 0.02;
      const height = random.between(-0.015, 0.9 * margin);
      const { manifolds, least } = contactsOf(floor, ORIGIN, shape, lower(shape, pose, height), { margin });
      // What hangs over a crack can dip into it a little.
      expect(Math.abs(least - height)).toBeLessThan(name.includes('cracks') ? 2e-3 : 2e-4);
      expect(manifolds).toHaveLength(1);
      // A lean of 1 in 1,000 turns 5 m/s along the floor into 5 mm/s off it.
      expect(manifolds[0].normal.distance(Y)).toBeLessThan(name.includes('cracks') ? 1e-3 : 1e-6);
    }
  });

  it('pushes out a spike that has sunk in along an edge', () => {
    const { points } = contactsOf(
      floor,
      ORIGIN,
      cone({ radius: 0.05, height: 1 }),
      at(-0.0005, 0.47, 0.1, turn(Z, Math.PI)),
    );
    expect(Math.min(...points.map((point) => point.separation))).toBeCloseTo(-0.03, 6);
    expect(points[0].normal.distance(Y)).toBeLessThan(1e-6);
  });

  it('holds a cube by its four corners', () => {
    const { points, manifolds } = contactsOf(floor, ORIGIN, cube, at(0.1, 0.499, 0.2, turn(Y, 0.5)));
    expect(areaOf(points)).toBeGreaterThan(0.95);
    expect(manifolds[0].isOnFaceOfA).toBe(true);
  });
});

describe('rough ground, against the oracle', () => {
  it.each(TYPES)('has the true distance to a %s, and a gap that is no greater', (type) => {
    const random = new RandomGeometry(20 + TYPES.indexOf(type));
    for (let trial = 0; trial < 12; trial++) {
      const heights = Float32Array.from({ length: 16 }, () => random.between(-0.4, 0.4));
      const ground = heightfield({ heights, columns: 4, rows: 4, cellSize: 1 });
      const groundPose = random.pose(1000);
      const shape = random.convex(type, 0.2, 1);
      const local = at(random.between(-0.7, 0.7), 1.6, random.between(-0.7, 0.7), random.rotation());
      const wanted = random.between(0, 0.03);
      for (let step = 0; step < 20; step++)
        local.position.y -= contactsOf(ground, ORIGIN, shape, local, { margin: 2 }).least - wanted;
      const pose = poseAt(local.position, local.rotation);
      pose.compose(groundPose, pose);

      const distance = oracleDistance(ground, groundPose, shape, pose);
      const { least, gap, points } = contactsOf(ground, groundPose, shape, pose);
      expect(Math.abs(distance - wanted)).toBeLessThan(1.5e-3);
      if (points.length > 0) expect(Math.abs(least - distance)).toBeLessThan(1.5e-3);
      else {
        expect(distance).toBeGreaterThan(0.019);
        expect(gap).toBeLessThan(distance + 1e-5);
      }
    }
  });
});

describe('real edges', () => {
  const step = (height) =>
    meshOf(
      extrude([
        [-2, 0],
        [0, 0],
        [0, height],
        [0.003, height],
        [2, height],
      ]),
    );

  it('a ball meets a 2 cm lip at its corner, and the floor below', () => {
    const reach = Math.sqrt(0.25 ** 2 - 0.23 ** 2);
    const { manifolds } = contactsOf(step(0.02), ORIGIN, ball, at(-reach, 0.25, 0.3));
    expect(manifolds.map((manifold) => manifold.isOnFaceOfA)).toEqual([true, false]);
    expect(manifolds[1].normal.distance(new Vec3(-reach / 0.25, 0.23 / 0.25, 0))).toBeLessThan(1e-6);
  });

  it('a ball rolls over a ledge on a normal that turns with it', () => {
    for (let angle = 0; angle < Math.PI / 2; angle += 0.1) {
      const normal = new Vec3(-Math.sin(angle), Math.cos(angle), 0);
      const { points } = contactsOf(step(1), ORIGIN, ball, at(0.249 * normal.x, 1 + 0.249 * normal.y, 0));
      expect(points).toHaveLength(1);
      expect(points[0].normal.distance(normal)).toBeLessThan(1e-6);
    }
  });

  it('a crate pressed into a low step is pushed back, and not lifted onto it', () => {
    for (const depth of [-0.01, 0, 0.001, 0.008]) {
      const { manifolds, least } = contactsOf(step(0.2), ORIGIN, cube, at(depth - 0.5, 0.4995, 0.3));
      expect(least).toBeCloseTo(Math.min(-depth, -0.0005), 6);
      expect(manifolds.map(({ normal }) => [Math.round(normal.x) + 0, Math.round(normal.y) + 0]).sort()).toEqual([
        [-1, 0],
        [0, 1],
      ]);
    }
  });

  it('a plank on a roof ridge is held along the ridge, by its own face', () => {
    const roof = meshOf(
      extrude(
        [
          [-1, -1],
          [0, 0],
          [1, -1],
        ],
        16,
      ),
    );
    for (const tilt of [0, 0.002, 0.2]) {
      const up = new Vec3().rotate(turn(X, tilt / 100), new Vec3().rotate(turn(Z, tilt), Y));
      const pose = at(0.498 * up.x, 0.498 * up.y, 0.1, turn(X, tilt / 100));
      pose.rotation.multiply(pose.rotation, turn(Z, tilt));
      const { manifolds, points } = contactsOf(roof, ORIGIN, cube, pose);
      expect(manifolds).toHaveLength(1);
      expect(manifolds[0].normal.distance(up)).toBeLessThan(3e-3);
      const along = points.map((point) => point.position.z);
      expect(Math.max(...along) - Math.min(...along)).toBeCloseTo(1, 2);
    }
  });

  it('a ball and a capsule in a trench get a patch on each side', () => {
    const trench = meshOf(
      extrude([
        [-1, 1],
        [0, 0],
        [1, 1],
      ]),
    );
    for (const [shape, count] of [
      [ball, 1],
      [capsule({ radius: 0.25, height: 1 }), 2],
    ]) {
      const { manifolds } = contactsOf(trench, ORIGIN, shape, at(0, 0.25 * Math.SQRT2, 0.5, turn(X, Math.PI / 2)));
      expect(manifolds.map(({ normal }) => normal.x.toFixed(4)).sort()).toEqual(['-0.7071', '0.7071']);
      for (const { points } of manifolds) expect(points.length).toBeGreaterThanOrEqual(count);
    }
  });
});

describe('sides', () => {
  it('the back of a mesh is felt only if it is double-sided', () => {
    const below = at(0.3, -0.24, 0.2);
    const oneSided = contactsOf(meshOf(tiles(-2, -2, 2)), ORIGIN, ball, below);
    expect(oneSided.points).toHaveLength(0);
    expect(oneSided.gap).toBe(0);
    const { points } = contactsOf(meshOf(tiles(-2, -2, 2), true), ORIGIN, ball, below);
    expect(points).toHaveLength(1);
    expect(points[0].normal.y).toBe(-1);
    expect(points[0].separation).toBeCloseTo(-0.01, 9);
  });

  it('a crate sunk deep into a fine mesh is pushed up by its whole depth', () => {
    const { manifolds, least } = contactsOf(
      FLAT_FLOORS['a grid of 0.25 m cells'],
      ORIGIN,
      cube,
      at(0.1, 0.2, 0, turn(Y, 1)),
    );
    expect(manifolds).toHaveLength(1);
    expect(manifolds[0].normal.y).toBeCloseTo(1, 9);
    expect(least).toBeCloseTo(-0.3, 9);
  });
});
