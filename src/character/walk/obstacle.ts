/**
 * One convex piece of the world near a character: a triangle, a solid or a half-space, in the walking frame.
 *
 * The gap to a convex piece is a convex function of the hull's position. So the plane through the nearest point holds
 * for every other position too, which is all that casting, sliding and pushing out need to know.
 */

import { castRay, Ray } from '../../collision/casts/ray';
import { closestPointOnTriangle } from '../../collision/distance/closest-points';
import { Separation } from '../../collision/distance/separation';
import { ShapeHit } from '../../collision/distance/shape-hit';
import { measureSeparation } from '../../collision/distance/signed-distance';
import { CapsuleShape } from '../../collision/shapes/capsule';
import type { Profile } from '../../collision/shapes/profile';
import { type ConvexShape, type Shape, ShapeKind } from '../../collision/shapes/shape';
import type { Bounds } from '../../math/bounds';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { Contact } from './contact';
import type { Hull } from './hull';
import { UPRIGHT } from './tolerances';

/** Metres, or the sine of an angle. Anything smaller is rounding. */
const ROUNDING = 1e-9;

/** A contact normal that agrees this well with a face's, about 0.01°, is that face's. */
const SAME_FACE = 1 - 2e-8;

/** The hull's core, for the general distance routine. Its `coreRadius` is set before each use. */
const segment: CapsuleShape & { coreRadius: number } = new CapsuleShape(0, 0);
const segmentPose = new Pose();
const separation = new Separation();
const end = new Vec3();
const local = new Vec3();
const weights = new Vec3();
const localRay = new Ray();
const rayHit = new ShapeHit();

/** The gap between two intervals, from how far each begins past the other's end. It has no branch to be mispredicted. */
export const excess = (ahead: number, behind: number) => (ahead + Math.abs(ahead) + (behind + Math.abs(behind))) / 2;

/** As a contact, it holds its last measurement. */
export class Obstacle extends Contact {
  /** Null for a triangle. */
  shape: Shape | null = null;
  readonly pose = new Pose();
  readonly a = new Vec3();
  readonly b = new Vec3();
  readonly c = new Vec3();
  /** The normal of a triangle's front. */
  readonly front = new Vec3();
  isDoubleSided = false;
  /** The low corner of its bounds, then the high one. Every pass over the obstacles reads these, and an array is quickest. */
  readonly box = new Float64Array(6);
  /** Where the feet were at the last measurement. */
  readonly measuredAt = new Vec3();
  /** Whether that measurement was to the back of a one-sided triangle, which stops nothing. */
  isBehind = false;
  /** Left out for the rest of this move. */
  isPassable = false;

  /** Whether the `modifyContacts` listeners decide if it stops the hull, and what they said of the last measurement. */
  isModifiable = false;
  isAllowed: boolean | null = null;

  /** Readies a new obstacle. */
  reset(): void {
    this.measuredAt.x = Infinity;
    this.isPassable = false;
  }

  getBounds(out: Bounds): Bounds {
    out.min.load(this.box, 0);
    out.max.load(this.box, 3);
    return out;
  }

  /**
   * Whether a triangle lies below the core, and further than `reach` from its lower end. That distance is at least the one
   * to the plane, and from the foot of that perpendicular on to the bounds.
   */
  isClearBelow(hull: Hull, feet: Vec3, reach: number): boolean {
    const { box, front, a } = this;
    const bottom = feet.y + hull.radius;
    if (box[4] > bottom) return false;
    const height = (feet.x - a.x) * front.x + (bottom - a.y) * front.y + (feet.z - a.z) * front.z;
    const x = feet.x - height * front.x;
    const z = feet.z - height * front.z;
    const gapX = excess(box[0] - x, x - box[3]);
    const gapZ = excess(box[2] - z, z - box[5]);
    return height * height + gapX * gapX + gapZ * gapZ > reach * reach;
  }

  measure(hull: Hull, feet: Vec3): void {
    const { measuredAt: at, shape } = this;
    if (at.x === feet.x && at.y === feet.y && at.z === feet.z) return;
    at.copy(feet);
    this.isBehind = false;
    this.isAllowed = null;
    if (shape === null) this.measureTriangle(hull, feet);
    else if (shape.kind === ShapeKind.Plane) this.measureHalfSpace(hull, feet);
    else this.measureSolid(shape as ConvexShape, hull, feet);
    this.gap -= hull.radius;
  }

  /** An end of the core is nearest if the rest of the core leads away from its nearest point. Else the side is. */
  private measureTriangle(hull: Hull, feet: Vec3): void {
    const { a, b, c, front, point, normal } = this;
    const bottom = feet.y + hull.radius;
    const top = feet.y + hull.coreTop;
    end.copy(feet).y = bottom;
    this.isOnFace = closestPointOnTriangle(end, a, b, c, point, weights);
    if (point.y > bottom + ROUNDING) {
      end.y = top;
      this.isOnFace = closestPointOnTriangle(end, a, b, c, point, weights);
      if (point.y < top - ROUNDING) {
        this.findNearestToAxis(feet);
        end.y = point.y = Math.max(bottom, Math.min(point.y, top));
        this.isOnFace = false;
      }
    }
    const x = end.x - point.x;
    const y = end.y - point.y;
    const z = end.z - point.z;
    const distance = Math.sqrt(x * x + y * y + z * z);
    let facing = (x * front.x + y * front.y + z * front.z) / distance;
    if (distance > ROUNDING) {
      this.gap = distance;
      this.isOnFace ||= Math.abs(facing) > SAME_FACE;
      normal.x = x / distance;
      normal.y = y / distance;
      normal.z = z / distance;
    } else {
      // The core pierces the triangle, and belongs on the side that its middle is on.
      facing = (feet.x - a.x) * front.x + ((bottom + top) / 2 - a.y) * front.y + (feet.z - a.z) * front.z;
      this.gap = Math.abs(facing) - (Math.abs(front.y) * (top - bottom)) / 2;
      this.isOnFace = true;
    }
    if (facing >= -UPRIGHT) this.surface.copy(front);
    else {
      this.surface.negate(front);
      this.isBehind = !this.isDoubleSided;
    }
    if (this.isOnFace) normal.copy(this.surface);
  }

  /** Seen from above, the core is a point. */
  private findNearestToAxis(feet: Vec3): void {
    const { a, b, c, front, point } = this;
    let least = Infinity;
    let turns = 0;
    for (let edge = 0; edge < 3; edge++) {
      const tail = edge === 0 ? a : edge === 1 ? b : c;
      const head = edge === 0 ? b : edge === 1 ? c : a;
      const ex = head.x - tail.x;
      const ez = head.z - tail.z;
      const x = feet.x - tail.x;
      const z = feet.z - tail.z;
      turns += Math.sign(ex * z - ez * x);
      const along = x * ex + z * ez;
      const share = along <= 0 ? 0 : Math.min(1, along / (ex * ex + ez * ez));
      const squared = (x - share * ex) * (x - share * ex) + (z - share * ez) * (z - share * ez);
      if (squared >= least) continue;
      least = squared;
      point.x = tail.x + share * ex;
      point.y = tail.y + share * (head.y - tail.y);
      point.z = tail.z + share * ez;
    }
    if (Math.abs(turns) < 3 || Math.abs(front.y) < ROUNDING) return;
    point.copy(feet).y = a.y - ((feet.x - a.x) * front.x + (feet.z - a.z) * front.z) / front.y;
  }

  private measureHalfSpace(hull: Hull, feet: Vec3): void {
    const { normal, point, pose } = this;
    this.surface.copy(normal.rotate(pose.rotation, normal.set(0, 1, 0)));
    end.copy(feet).y += normal.y >= 0 ? hull.radius : hull.coreTop;
    this.gap = local.sub(end, pose.position).dot(normal);
    point.addScaled(end, normal, -this.gap);
    this.isOnFace = true;
  }

  private measureSolid(shape: ConvexShape, hull: Hull, feet: Vec3): void {
    const { normal, pose } = this;
    // The lower end is nearest to most things, and many shapes have a closed form for a point.
    end.copy(feet).y += hull.radius;
    pose.toLocal(end, separation.pointB);
    const isEndNearest =
      shape.measurePoint(separation) &&
      separation.distance > 0 &&
      normal.rotate(pose.rotation, separation.normal).y >= -ROUNDING;
    if (isEndNearest) {
      separation.distance -= shape.rounding;
      separation.pointA.addScaled(separation.pointA, separation.normal, shape.rounding);
    } else {
      segment.coreRadius = (hull.coreTop - hull.radius) / 2;
      end.y += segment.coreRadius;
      pose.toLocal(end, segmentPose.position);
      segmentPose.rotation.conjugate(pose.rotation);
      separation.distance = Infinity;
      measureSeparation(shape, segment, segmentPose, separation);
      normal.rotate(pose.rotation, separation.normal);
    }
    this.gap = separation.distance;
    pose.toWorld(separation.pointA, this.point);
    this.isOnFace = findFace(shape, separation, local);
    this.surface.rotate(pose.rotation, local);
  }

  /** Shortens the ray to a hit, if there is one, and writes the surface's normal. */
  stopRay(ray: Ray, normal: Vec3): boolean {
    const { shape, pose } = this;
    if (shape === null) return this.stopRayAtTriangle(ray, normal);
    pose.toLocal(ray.origin, localRay.origin);
    localRay.direction.unrotate(pose.rotation, ray.direction);
    localRay.maxDistance = ray.maxDistance;
    localRay.initialOverlap = true;
    if (!castRay(shape, localRay, rayHit)) return false;
    ray.maxDistance = rayHit.distance;
    if (rayHit.startsInside) normal.set(0, -1, 0);
    else normal.rotate(pose.rotation, rayHit.normal);
    return true;
  }

  private stopRayAtTriangle(ray: Ray, normal: Vec3): boolean {
    const { a, front } = this;
    const { origin, direction } = ray;
    const rate = direction.dot(front);
    if (rate > 0 && !this.isDoubleSided) return false;
    const distance = local.sub(a, origin).dot(front) / rate;
    if (!(distance >= 0 && distance <= ray.maxDistance)) return false;
    end.x = origin.x + direction.x * distance;
    end.y = origin.y + direction.y * distance;
    end.z = origin.z + direction.z * distance;
    closestPointOnTriangle(end, a, this.b, this.c, local, weights);
    if (local.distanceSquared(end) > ROUNDING * ROUNDING) return false;
    ray.maxDistance = distance;
    if (rate > 0) normal.negate(front);
    else normal.copy(front);
    return true;
  }
}

/** Writes the normal of the face that best matches a contact, and returns whether the contact is inside that face. */
function findFace(shape: ConvexShape, { normal, pointA }: Separation, out: Vec3): boolean {
  const { polytope, profile } = shape;
  out.copy(normal);
  if (polytope === null) {
    const { bottom, top, isRounded } = profile as Profile;
    const isOnEnd = Math.abs(normal.y) > SAME_FACE && (normal.y < 0 ? bottom : top).radius > 0;
    return isRounded || isOnEnd || Math.abs(pointA.y) < top.y - ROUNDING;
  }
  const { planes, faceCount } = polytope;
  let best = -1;
  for (let at = 0; at < 4 * faceCount; at += 4) {
    const agreement = planes[at] * normal.x + planes[at + 1] * normal.y + planes[at + 2] * normal.z;
    if (agreement <= best) continue;
    best = agreement;
    out.load(planes, at);
  }
  return best > SAME_FACE;
}
