/**
 * Whether a hollow is an open vessel, and where its rim is. It is one if the solid colliders of its body wall it in on five
 * of its six sides, as a boat's or a bucket's do. With six it is sealed. With fewer, it stands for a watertight skin itself.
 */

import { findPassage, Passage } from '../../collision/casts/ray-solid';
import type { Part } from '../../dynamics/bodies/union/part';
import { Vec3 } from '../../math/vec3';

/** A side is open if at least this many of eight rays get out by it. A thwart stops a few, and a seam may let one through. */
const LEAST_ESCAPES = 3;

/** The rim is sought along directions that lean this many times more toward the opening than outward. */
const RIM_BIAS = 4;

/** In the hollow's own space. */
export interface Rim {
  readonly points: readonly Vec3[];
  /** A unit vector out of the opening. */
  readonly outward: Vec3;
  /** Metres from the opening to the bottom. */
  readonly depth: number;
}

const rimsByParts = new WeakMap<readonly Part[], Map<number, Rim | null>>();
const passage = new Passage();

/** For the hollow with this id, among its body's fluid parts. It is null if no water can get in. */
export function getRim(parts: readonly Part[], id: number): Rim | null {
  if (parts.length === 0) return null;
  let rims = rimsByParts.get(parts);
  if (!rims) {
    rims = new Map();
    rimsByParts.set(parts, rims);
  }
  if (!rims.has(id)) rims.set(id, findRim(parts, id));
  return rims.get(id) as Rim | null;
}

function findRim(parts: readonly Part[], id: number): Rim | null {
  const { shape, pose } = parts.find((part) => part.id === id) as Part;
  const walls = parts.filter((part) => !part.isHollow);
  const size = new Vec3().sub(shape.bounds.max, shape.bounds.min);
  // Directions are taken as if the shape's bounds were a cube.
  const furthest = ({ x, y, z }: Vec3) => {
    const direction = new Vec3(x / size.x, y / size.y, z / size.z);
    const point = shape.support(direction, new Vec3());
    return point.addScaled(point, direction, shape.rounding / direction.length());
  };
  const around = Array.from(
    { length: 27 },
    (_, i) => new Vec3((i % 3) - 1, (((i / 3) | 0) % 3) - 1, ((i / 9) | 0) - 1),
  );
  const origins = around.filter((each) => each.lengthSquared() === 3).map(furthest);
  for (const origin of origins) pose.toWorld(origin.lerp(origin, shape.centroid, 0.5), origin);

  const openings = around.filter((side) => {
    if (side.lengthSquared() !== 1) return false;
    const direction = new Vec3().rotate(pose.rotation, side);
    return origins.filter((origin) => !walls.some((wall) => isInWay(wall, origin, direction))).length >= LEAST_ESCAPES;
  });
  if (openings.length !== 1) return null;
  const [outward] = openings;
  const ring = around.filter((each) => !each.isZero() && each.dot(outward) === 0);
  const points = ring.map((each) => furthest(each.addScaled(each, outward, RIM_BIAS)));
  return { points, outward, depth: Math.abs(size.dot(outward)) };
}

function isInWay({ shape, pose }: Part, origin: Vec3, direction: Vec3): boolean {
  const along = new Vec3().unrotate(pose.rotation, direction);
  const isHit = findPassage(shape, pose.toLocal(origin, new Vec3()), along, passage);
  return isHit && passage.exit > Math.max(passage.enter, 0);
}
