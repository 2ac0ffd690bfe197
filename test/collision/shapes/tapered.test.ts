import {
  box,
  capsule,
  cone,
  convexHull,
  cylinder,
  loadWorld,
  plane,
  saveWorld,
  scaled,
  sphere,
  World,
} from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { Separation } from '../../../src/collision/distance/separation';
import { Pose } from '../../../src/math/pose';
import { Vec3 } from '../../../src/math/vec3';
import { Displacement, measureDisplacement } from '../../../src/sandbox/water/displacement';
import {
  oracleDistance,
  oraclePointDistance,
  poseAt,
  RandomGeometry,
  TAPERED_TYPES,
} from '../../support/geometry-oracle';
import { shoot } from '../../support/shape-samples';
import { turn, Z } from '../narrowphase/contacts';

function runOn(ground, body, seconds) {
  const world = new World();
  world.createBody({ type: 'static', shape: ground });
  const made = world.createBody(body);
  while (world.time < seconds && !made.isSleeping) world.step();
  return made;
}

test.each([
  ['a cone', cylinder({ radius: 0.6, topRadius: 0, height: 1 }), cone({ radius: 0.6, height: 1 })],
  ['a cylinder', cylinder({ radius: 0.6, topRadius: 0.6 + 1e-12, height: 1 }), cylinder({ radius: 0.6, height: 1 })],
  ['a capsule', capsule({ radius: 0.3, topRadius: 0.3 - 1e-12, height: 2 }), capsule({ radius: 0.3, height: 2 })],
  ['a ball', capsule({ radius: 0.2, topRadius: 0.5, height: 1 + 1e-8 }), sphere({ radius: 0.5 })],
  ['a ball, exactly', capsule({ radius: 0.2, topRadius: 0.5, height: 1 }), sphere({ radius: 0.5 })],
])('a taper that ends in %s has the same mass, rays and displacement', (_, tapered, plain) => {
  const measures = ({ volume, centroid, unitInertia, innerRadius }) => [
    volume,
    centroid.y,
    unitInertia.xx,
    unitInertia.yy,
    innerRadius,
  ];
  expect(measures(tapered)).toEqual(measures(plain).map((value) => expect.closeTo(value, 6)));
  const random = new RandomGeometry(1);
  for (let i = 0; i < 200; i++) {
    const origin = i % 10 ? random.vector(2) : new Vec3(0.1 * +(i > 100), i % 20 ? 3 : -3, 0);
    const direction = i % 10 ? new Vec3().sub(random.vector(0.5), origin) : new Vec3(0, -origin.y, 0);
    const [hit, expected] = [tapered, plain].map((shape) => shoot(shape, origin, direction, { backfaces: true }));
    expect(hit?.distance ?? -1).toBeCloseTo(expected?.distance ?? -1, 6);
    if (hit) expect(hit.normal.distance(expected.normal)).toBeLessThan(1e-3);

    const [surface, pose] = [{ normal: new Vec3(0, 1, 0), offset: 0 }, random.pose(0.5)];
    const [wet, expectedWet] = [new Displacement(), new Displacement()];
    measureDisplacement(tapered, pose, surface, wet);
    measureDisplacement(plain, pose, surface, expectedWet);
    expect(wet.volume).toBeCloseTo(expectedWet.volume, 3);
  }
});

describe.each(TAPERED_TYPES)('a %s', (type) => {
  test('measures points inside and outside it as the oracle does', () => {
    const random = new RandomGeometry(2);
    for (let i = 0; i < 60; i++) {
      const shape = random.convex(type);
      const out = new Separation();
      out.pointB.copy(i % 6 ? random.vector(0.6 * shape.coreRadius) : new Vec3(0, random.between(-2, 2), 0));
      expect(shape.measurePoint(out)).toBe(true);
      expect(out.distance - shape.rounding).toBeCloseTo(oraclePointDistance(shape, new Pose(), out.pointB), 5);
      expect(oraclePointDistance(shape, new Pose(), out.pointA)).toBeCloseTo(-shape.rounding, 5);
    }
  });

  test('is cast up to where the oracle finds a touch', () => {
    const random = new RandomGeometry(3);
    for (let i = 0; i < 20; i++) {
      const [shape, target, rotation] = [
        random.convex(type),
        random.convex(i % 2 ? type : undefined),
        random.rotation(),
      ];
      const world = new World();
      world.createBody({ type: 'static', shape: target });
      const direction = random.direction();
      const start = new Vec3().addScaled(target.centroid, direction, -9);
      const { distance } = world.shapeCast(shape, start, direction, { rotation });
      const end = poseAt(start.addScaled(start, direction, distance), rotation);
      expect(oracleDistance(target, new Pose(), shape, end)).toBeCloseTo(0, 4);
    }
  });

  test('goes on the same after a save', () => {
    const random = new RandomGeometry(4);
    const world = new World();
    world.createBody({ type: 'static', shape: plane() });
    for (const y of [2, 4]) {
      world.createBody({ shape: scaled(random.convex(type), y - 3), position: [0, y, 0], rotation: random.rotation() });
    }
    const copy = loadWorld(saveWorld(world));
    for (let i = 0; i < 90; i++) for (const each of [world, copy]) each.step();
    expect(copy.hash()).toBe(world.hash());
  });

  test('rolls in a circle about the tip that its side points to, and keeps its speed', () => {
    const shape = (type === 'taperedCapsule' ? capsule : cylinder)({ radius: 0.3, topRadius: 0.15, height: 1 });
    const { bottom, outward, upward } = shape.profile;
    const tipY = bottom.rimY + (bottom.rimRadius * outward) / upward;
    const world = new World();
    world.createBody({ type: 'static', shape: plane() });
    // It lies along X with that tip at the origin, and turns about its line of contact.
    const body = world.createBody({
      shape,
      position: [tipY * outward, tipY * upward, 0],
      rotation: turn(Z, Math.PI / 2 + Math.asin(upward)),
      angularVelocity: [3, 0, 0],
      linearVelocity: [0, 0, 3 * (tipY - shape.centroid.y) * upward],
      angularDamping: 0,
      linearDamping: 0,
    });
    while (world.time < 5) {
      world.step();
      const [x, y, z] = body.getPosition();
      expect(Math.abs(Math.hypot(x, z) - tipY * outward)).toBeLessThan(0.02);
      expect(Math.abs(y - tipY * upward)).toBeLessThan(0.001);
    }
    expect(Math.hypot(...body.getAngularVelocity()) / 3).toBeCloseTo(1, 1);
  });
});

test('a tapered cylinder stands on either end', () => {
  for (const [radius, topRadius] of [
    [0.5, 0.2],
    [0.2, 0.5],
  ]) {
    const shape = cylinder({ radius, topRadius, height: 0.6 });
    const body = runOn(plane(), { shape, position: [0, 0.35, 0], rotation: turn(Z, 0.05) }, 5);
    expect(body.isSleeping).toBe(true);
    expect(body.getPosition()[1]).toBeCloseTo(0.3, 3);
  }
});

describe.each([
  ['box', box({ size: [2, 0, 2] })],
  ['hull', convexHull({ points: [-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1] })],
])('a %s of no thickness', (_, plate) => {
  test('is a plate of 1 mm that falls flat', () => {
    expect(plate.volume).toBeCloseTo(0.004, 9);
    const body = runOn(plane(), { shape: plate, position: [0, 1, 0], rotation: turn(Z, 0.5) }, 5);
    expect(body.isSleeping).toBe(true);
    expect(Math.abs(body.getPosition()[1] - 0.0005)).toBeLessThan(0.0004);
  });

  test('stops a fast ball and bears it', () => {
    const ball = runOn(plate, { shape: sphere({ radius: 0.1 }), position: [0, 3, 0], linearVelocity: [0, -100, 0] }, 5);
    expect(ball.getPosition()[1]).toBeCloseTo(0.1005, 3);
  });
});
