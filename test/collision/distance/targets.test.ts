import { expect, test } from 'vitest';
import { closestPointOnShape } from '../../../src/collision/distance/closest-point';
import { shapesOverlap } from '../../../src/collision/distance/overlap';
import { findPenetration } from '../../../src/collision/distance/penetration';
import { Separation } from '../../../src/collision/distance/separation';
import { ShapeHit } from '../../../src/collision/distance/shape-hit';
import { box } from '../../../src/collision/shapes/box';
import { plane } from '../../../src/collision/shapes/plane';
import { isSurface } from '../../../src/collision/shapes/shape';
import { sphere } from '../../../src/collision/shapes/sphere';
import { Pose } from '../../../src/math/pose';
import { Vec3 } from '../../../src/math/vec3';
import { triangleMesh } from '../../../src/world/surfaces';
import { fastDistance, flatMesh, randomSurface } from '../../support/distances';
import { POINT, poseAt, RandomGeometry } from '../../support/geometry-oracle';

const HOME = new Pose();

/** A target of any kind up to 100 km from the origin, and a pose near it. */
function arrange(random, reach) {
  const target = random.pick([() => random.convex(), () => randomSurface(random), plane])();
  const targetPose = random.pose(random.pick([1, 1e5]));
  return { target, targetPose, pose: new Pose().compose(targetPose, random.pose(reach)) };
}

test('the closest point of any target lies on it, at its distance', () => {
  const random = new RandomGeometry(1);
  for (let trial = 0; trial < 300; trial++) {
    const { target, targetPose, pose } = arrange(random, random.size(0.3, 300));
    const distance = Math.max(0, fastDistance(target, targetPose, POINT, pose));
    const hit = new ShapeHit();
    expect(closestPointOnShape(target, targetPose, pose.position, Infinity, hit)).toBe(true);
    expect(hit.distance).toBeCloseTo(distance, 7);
    expect(new Vec3().addScaled(hit.point, hit.normal, distance).distance(pose.position)).toBeLessThan(1e-6);
    expect(fastDistance(target, targetPose, POINT, poseAt(hit.point))).toBeLessThan(1e-7);
    expect(closestPointOnShape(target, targetPose, pose.position, distance + 1e-6, hit)).toBe(true);
    expect(closestPointOnShape(target, targetPose, pose.position, 0.999 * distance, hit)).toBe(distance === 0);
  }
});

test('a shape overlaps any target just when it is inside it, and the penetration frees it', () => {
  const random = new RandomGeometry(2);
  let overlaps = 0;
  for (let trial = 0; trial < 400; trial++) {
    const { target, targetPose, pose } = arrange(random, 1);
    const [shape, out] = [random.convex(), new Separation()];
    const distance = fastDistance(target, targetPose, shape, pose);
    expect(shapesOverlap(target, targetPose, shape, pose)).toBe(distance < 0);
    expect(findPenetration(target, targetPose, shape, pose, out)).toBe(distance < 0);
    if (distance >= 0) continue;
    overlaps++;
    if (!isSurface(target)) expect(out.distance).toBeCloseTo(distance, 7);
    pose.position.addScaled(pose.position, out.normal, -out.distance);
    expect(shapesOverlap(target, targetPose, shape, pose)).toBe(false);
  }
  expect(overlaps).toBeGreaterThan(150);
});

test('a box sunk in a finely divided floor leaves straight up, even from more than halfway in', () => {
  const out = new Separation();
  for (const depth of [0.01, 0.4, 0.8]) {
    findPenetration(flatMesh(16, 0.25), HOME, box({ size: [1, 1, 1] }), poseAt(new Vec3(0.13, 0.5 - depth, 0.2)), out);
    expect(out.distance).toBeCloseTo(-depth, 9);
    expect(out.normal.y).toBeCloseTo(1, 9);
  }
});

test('a ball in the corner of a floor and a wall leaves both by the shortest move', () => {
  const vertices = [0, 0, -5, 0, 0, 5, 9, 0, 0, 0, 0, -5, 0, 9, 0, 0, 0, 5];
  const out = new Separation();
  findPenetration(triangleMesh({ vertices }), HOME, sphere({ radius: 1 }), poseAt(new Vec3(0.7, 0.6, 0)), out);
  expect(out.distance).toBeCloseTo(-0.5, 9);
  expect(out.normal.distance(new Vec3(0.6, 0.8, 0))).toBeLessThan(1e-9);
});
