import { box } from '../../src/collision/shapes/box';
import { capsule } from '../../src/collision/shapes/capsule';
import { cone } from '../../src/collision/shapes/cone';
import { convexHull } from '../../src/collision/shapes/convex-hull';
import { cylinder } from '../../src/collision/shapes/cylinder';
import { sphere } from '../../src/collision/shapes/sphere';
import { Vec3 } from '../../src/math/vec3';
import { TAPERED_TYPES } from './geometry-oracle';
import { vec } from './shape-samples';

/** Depth functions of the solids about their own origins: negative inside, and convex. */
const DEPTHS = {
  sphere: ({ radius }, p) => p.length() - radius,
  capsule: ({ radius, height }, p) => Math.hypot(p.x, Math.max(Math.abs(p.y) - height / 2 + radius, 0), p.z) - radius,
  box: ({ size }, p) => Math.max(Math.abs(p.x) - size[0] / 2, Math.abs(p.y) - size[1] / 2, Math.abs(p.z) - size[2] / 2),
  cylinder: ({ radius, height }, p) => Math.max(Math.hypot(p.x, p.z) - radius, Math.abs(p.y) - height / 2),
  cone: ({ radius, height }, p) =>
    Math.max(
      (Math.hypot(p.x, p.z) * height + (p.y - height / 2) * radius) / Math.hypot(radius, height),
      -p.y - height / 2,
    ),
  taperedCylinder: ({ radius, topRadius, height }, p) =>
    Math.max(
      ((Math.hypot(p.x, p.z) - radius) * height + (p.y + height / 2) * (radius - topRadius)) /
        Math.hypot(radius - topRadius, height),
      Math.abs(p.y) - height / 2,
    ),
  // The union of all the balls between the two at the ends. The nearest is found by setting a derivative to zero.
  taperedCapsule({ radius, topRadius, height }, p) {
    const length = height - radius - topRadius;
    const growth = (topRadius - radius) / length;
    const [radial, y] = [Math.hypot(p.x, p.z), p.y + height / 2 - radius];
    const along = Math.max(0, Math.min(y + (radial * growth) / Math.sqrt(1 - growth * growth), length));
    return Math.hypot(radial, y - along) - radius - growth * along;
  },
};

/** The depth function of the hull of a few points, from every plane through three of them that has none in front. */
function hullDepth(points) {
  const planes = [];
  for (const a of points) {
    for (const b of points) {
      for (const c of points) {
        const normal = new Vec3().cross(new Vec3().sub(b, a), new Vec3().sub(c, a));
        if (normal.length() < 1e-9) continue;
        const offset = normal.normalize(normal).dot(a);
        const isNew = planes.every((plane) => plane.normal.distance(normal) > 1e-9);
        if (isNew && points.every((p) => normal.dot(p) <= offset + 1e-9)) planes.push({ normal, offset });
      }
    }
  }
  return (p) => planes.reduce((most, { normal, offset }) => Math.max(most, normal.dot(p) - offset), -Infinity);
}

export const SOLID_TYPES = ['sphere', 'capsule', 'box', 'cylinder', 'cone', 'convexHull', ...TAPERED_TYPES];

/** A solid, with a depth function that owes nothing to the engine. */
export function randomSolid(random, type) {
  if (type === 'convexHull') {
    const points = Array.from({ length: 10 }, () => vec(random.vector().map((x) => x + 0.3)));
    return { shape: convexHull({ points }), depth: hullDepth(points) };
  }
  const radius = random.between(0.3, 1);
  if (TAPERED_TYPES.includes(type)) {
    const topRadius = random.between(0.1, 1);
    const isCapsule = type === 'taperedCapsule';
    const options = {
      radius,
      topRadius,
      height: random.between(0.3, 2) + (isCapsule ? 2 * Math.max(radius, topRadius) : 0),
    };
    return { shape: (isCapsule ? capsule : cylinder)(options), depth: (p) => DEPTHS[type](options, p) };
  }
  const height = random.between(0.3, 2) + (type === 'capsule' ? 2 * radius : 0);
  const options = { sphere: { radius }, box: { size: [radius, height, 1.3] } }[type] ?? { radius, height };
  return { shape: { sphere, capsule, box, cylinder, cone }[type](options), depth: (p) => DEPTHS[type](options, p) };
}
