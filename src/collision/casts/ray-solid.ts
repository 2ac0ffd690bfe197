/**
 * Where a line passes through a convex solid, in closed form.
 *
 * A convex solid holds one interval of a line. Each solid is the common part of a few simple regions (slabs,
 * half-spaces, a ball, an endless tube or cone), so its interval starts as the whole line and its `cutLine` cuts it by
 * each in turn. The regions that several shapes share are here.
 *
 * Quadratics are solved about the line's closest approach to the centre. Solved about a distant origin, they would
 * lose half their digits. Arithmetic is spelled out because V8 boxes the numbers of any call that it does not inline.
 */

import { Vec3 } from '../../math/vec3';
import type { BoxShape } from '../shapes/box';
import type { Profile } from '../shapes/profile';
import { type Shape, ShapeKind, type SolidShape } from '../shapes/shape';
import type { SphereShape } from '../shapes/sphere';

/** The part of a line inside a solid, in metres from the line's origin. The normals point out, at any length. */
export class Passage {
  declare enter: number;
  declare exit: number;
  readonly enterNormal = new Vec3();
  readonly exitNormal = new Vec3();

  constructor() {
    this.enter = -Infinity;
    this.exit = Infinity;
  }
}

/** Returns false if the line misses the solid. `direction` is a unit vector. */
export function findPassage(shape: Shape, origin: Vec3, direction: Vec3, out: Passage): boolean {
  out.enter = -Infinity;
  out.exit = Infinity;
  // A method call that sees many kinds is not inlined, so the commonest are called directly.
  const { kind } = shape;
  if (kind === ShapeKind.Box) return throughBox((shape as BoxShape).halfExtents, origin, direction, out);
  if (kind === ShapeKind.Sphere) return throughBall(shape as SphereShape, origin, direction, out);
  return (shape as SolidShape).cutLine(origin, direction, out);
}

interface Round {
  readonly radius: number;
}

/** Sets the two normals to the points at which the line enters and leaves, as they are on a ball about the origin. */
export function findEnds(origin: Vec3, { x, y, z }: Vec3, { enter, exit, enterNormal, exitNormal }: Passage): void {
  enterNormal.x = origin.x + x * enter;
  enterNormal.y = origin.y + y * enter;
  enterNormal.z = origin.z + z * enter;
  exitNormal.x = origin.x + x * exit;
  exitNormal.y = origin.y + y * exit;
  exitNormal.z = origin.z + z * exit;
}

export function throughBall({ radius }: Round, origin: Vec3, direction: Vec3, out: Passage): boolean {
  const { x, y, z } = direction;
  const middle = -(origin.x * x + origin.y * y + origin.z * z);
  const nearestX = origin.x + x * middle;
  const nearestY = origin.y + y * middle;
  const nearestZ = origin.z + z * middle;
  const halfSquared = radius * radius - nearestX * nearestX - nearestY * nearestY - nearestZ * nearestZ;
  if (halfSquared < 0) return false;
  const half = Math.sqrt(halfSquared);
  out.enter = middle - half;
  out.exit = middle + half;
  findEnds(origin, direction, out);
  return true;
}

/** The endless tube about the Y axis. */
export function throughTube({ radius }: Round, origin: Vec3, direction: Vec3, out: Passage): boolean {
  const { x, z } = direction;
  const rateSquared = x * x + z * z;
  if (rateSquared === 0) return origin.x * origin.x + origin.z * origin.z <= radius * radius;
  const middle = -(origin.x * x + origin.z * z) / rateSquared;
  const nearestX = origin.x + x * middle;
  const nearestZ = origin.z + z * middle;
  const halfSquared = (radius * radius - nearestX * nearestX - nearestZ * nearestZ) / rateSquared;
  if (halfSquared < 0) return false;
  const half = Math.sqrt(halfSquared);
  out.enter = middle - half;
  out.exit = middle + half;
  findEnds(origin, direction, out);
  out.enterNormal.y = 0;
  out.exitNormal.y = 0;
  return true;
}

/** The slab that holds a profile's side. */
export function betweenRims({ bottom, top }: Profile, origin: Vec3, direction: Vec3, out: Passage): boolean {
  if (direction.y === 0) return origin.y >= bottom.rimY && origin.y <= top.rimY;
  const sign = direction.y < 0 ? -1 : 1;
  const enter = ((sign < 0 ? top : bottom).rimY - origin.y) / direction.y;
  const exit = ((sign < 0 ? bottom : top).rimY - origin.y) / direction.y;
  if (enter >= out.enter) {
    out.enter = enter;
    out.enterNormal.set(0, -sign, 0);
  }
  if (exit <= out.exit) {
    out.exit = exit;
    out.exitNormal.set(0, sign, 0);
  }
  return out.enter <= out.exit;
}

/**
 * The endless cone of a profile's side, which must slope. It is measured from the shape and not from its tip, which may
 * be any distance away. Along the line, the offset from the axis is p + t d and the cone's radius is r + t g, so the line is
 * inside where a t² + 2 b t + c ≤ 0. The discriminant b² − a c is written as |r d − g p|² − (p × d)², which cancels less.
 */
export function throughSide(profile: Profile, origin: Vec3, direction: Vec3, out: Passage): boolean {
  const { bottom, outward, upward } = profile;
  const { x, y, z } = direction;
  const middle = -(origin.x * x + origin.y * y + origin.z * z);
  const px = origin.x + x * middle;
  const pz = origin.z + z * middle;
  const slope = -upward / outward;
  const r = bottom.rimRadius + slope * (origin.y + y * middle - bottom.rimY);
  const g = slope * y;
  const a = x * x + z * z - g * g;
  const b = px * x + pz * z - r * g;
  const c = px * px + pz * pz - r * r;
  const moment = px * z - pz * x;
  const discriminant = (r * x - g * px) * (r * x - g * px) + (r * z - g * pz) * (r * z - g * pz) - moment * moment;
  // A line that is exactly as steep as the side has one root, and that may be on the cone beyond the tip.
  if ((discriminant < 0 && a >= 0) || (a === 0 && b * g >= 0)) return false;
  // The roots at which the quadratic falls and rises through 0, each in the form that does not cancel.
  const root = Math.sqrt(Math.max(discriminant, 0));
  const q = b < 0 ? root - b : -root - b;
  out.enter = a <= 0 && g < 0 ? -Infinity : middle + (q === 0 ? 0 : b < 0 ? c / q : q / a);
  out.exit = a <= 0 && g > 0 ? Infinity : middle + (q === 0 ? 0 : b < 0 ? q / a : c / q);
  findEnds(origin, direction, out);
  toSideNormal(profile, out.enterNormal);
  toSideNormal(profile, out.exitNormal);
  return true;
}

/** Turns a point on a profile's side into the normal there. A tip's is along the axis. */
function toSideNormal({ outward, upward }: Profile, point: Vec3): void {
  const radial = Math.sqrt(point.x * point.x + point.z * point.z);
  point.y = radial > 0 ? (radial * upward) / outward : Math.sign(upward);
}

export function throughBox(halfExtents: Vec3, origin: Vec3, direction: Vec3, out: Passage): boolean {
  let enter = -Infinity;
  let exit = Infinity;
  let enterAxis = 0;
  let exitAxis = 0;
  for (let axis = 0; axis < 3; axis++) {
    const half = axis === 0 ? halfExtents.x : axis === 1 ? halfExtents.y : halfExtents.z;
    const from = axis === 0 ? origin.x : axis === 1 ? origin.y : origin.z;
    const rate = axis === 0 ? direction.x : axis === 1 ? direction.y : direction.z;
    if (rate === 0) {
      if (Math.abs(from) > half) return false;
      continue;
    }
    const ahead = half * (1 - 2 * +(rate < 0));
    const near = (-ahead - from) / rate;
    const far = (ahead - from) / rate;
    if (near > enter) {
      enter = near;
      enterAxis = axis;
    }
    if (far < exit) {
      exit = far;
      exitAxis = axis;
    }
  }
  if (enter > exit) return false;
  const { x, y, z } = direction;
  out.enter = enter;
  out.exit = exit;
  out.enterNormal.set(
    enterAxis === 0 ? -Math.sign(x) : 0,
    enterAxis === 1 ? -Math.sign(y) : 0,
    enterAxis === 2 ? -Math.sign(z) : 0,
  );
  out.exitNormal.set(
    exitAxis === 0 ? Math.sign(x) : 0,
    exitAxis === 1 ? Math.sign(y) : 0,
    exitAxis === 2 ? Math.sign(z) : 0,
  );
  return true;
}

export function behindPlanes(planes: Float64Array, origin: Vec3, direction: Vec3, out: Passage): boolean {
  let enter = -Infinity;
  let exit = Infinity;
  let enterPlane = 0;
  let exitPlane = 0;
  for (let i = 0; i < planes.length; i += 4) {
    const depth = planes[i + 3] - (planes[i] * origin.x + planes[i + 1] * origin.y + planes[i + 2] * origin.z);
    const rate = planes[i] * direction.x + planes[i + 1] * direction.y + planes[i + 2] * direction.z;
    if (rate === 0) {
      if (depth < 0) return false;
      continue;
    }
    const crossing = depth / rate;
    // The sign is as good as random. `&&` would branch on it, and `&` does not.
    if (+(rate < 0) & +(crossing > enter)) {
      enter = crossing;
      enterPlane = i;
    } else if (+(rate > 0) & +(crossing < exit)) {
      exit = crossing;
      exitPlane = i;
    }
    if (enter > exit) return false;
  }
  out.enter = enter;
  out.exit = exit;
  out.enterNormal.load(planes, enterPlane);
  out.exitNormal.load(planes, exitPlane);
  return true;
}
