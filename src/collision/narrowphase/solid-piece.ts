/** A whole convex collider, as a piece of ground. */

import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { Separation } from '../distance/separation';
import type { ConvexShape } from '../shapes/shape';
import { clipFaces } from './clip-faces';
import { collide } from './collide';
import { Face } from './face';
import { type Ground, Piece } from './ground';
import { ContactPatches, Manifold } from './manifold';
import { Patch } from './patch';
import { writeManifold } from './reduction';
import { DEPTH_ERROR, SEAM_WIDTH } from './tolerances';
import { findWayOut } from './way-out';

const IDENTITY = new Pose();

const found = new ContactPatches();
const known = new Patch();
const toRider = new Pose();
const faceA = new Face();
const faceB = new Face();
const separation = new Separation();
const local = new Vec3();
const vector = new Vec3();

export class SolidPiece extends Piece {
  declare shape: ConvexShape;
  readonly pose = new Pose();
  /** Its contact with the rider, as if it stood alone. */
  readonly contact = new Manifold();
  readonly normal = this.contact.normal;
  readonly isSolid = true;

  /** Until it is measured, the piece has no plane and no contact, and can only cover those of others. */
  place(shape: ConvexShape, pose: Pose, riderPose: Pose): this {
    this.shape = shape;
    this.pose.relative(riderPose, pose);
    this.height = -Infinity;
    this.distance = Infinity;
    this.asideSquared = this.contact.pointCount = 0;
    return this;
  }

  /** Finds its contact with the rider, if it has one. */
  measure({ rider, margin }: Ground): void {
    found.margin = margin;
    found.cache = 0;
    found.manifolds[0] = this.contact;
    collide(this.shape, this.pose, rider, IDENTITY, found);
    if (found.count > 0) this.readContact();
  }

  /** Takes a contact that is known already, in the world. `isA` says which side of it this piece is. */
  adopt(manifold: Manifold, isA: boolean, riderPose: Pose): void {
    known.load(manifold);
    if (!isA) known.flip();
    writeManifold(known, toRider.relative(riderPose, IDENTITY), this.contact);
    this.readContact();
  }

  project(direction: Vec3): this {
    const { shape, pose } = this;
    shape.support(local.unrotate(pose.rotation, direction), vector);
    this.extent = vector.dot(local) + pose.position.dot(direction) + shape.rounding;
    return this;
  }

  touches(point: Vec3): boolean {
    this.findNearestFace(point);
    return separation.distance <= SEAM_WIDTH;
  }

  /** The normals of a polytope's faces, or else that of the nearest surface and those of any flat ends. */
  getExit(index: number, point: Vec3, out: Vec3): boolean {
    const { shape } = this;
    if (index === 0 && shape.polytope === null) out.copy(this.findNearestFace(point));
    else if (index > 2 && shape.polytope === null) return false;
    else if (!shape.getFaceNormal(index, out)) return false;
    out.rotate(this.pose.rotation, out);
    return true;
  }

  collide(_rider: ConvexShape, patch: Patch): boolean {
    patch.load(this.contact);
    return true;
  }

  collideAnyEdge(_rider: ConvexShape, patch: Patch): void {
    patch.load(this.contact);
  }

  clip(rider: ConvexShape, patch: Patch): void {
    this.shape.getFace(faceA, local.unrotate(this.pose.rotation, patch.normal)).place(this.pose);
    clipFaces(faceA, rider.getFace(faceB, local.negate(patch.normal)), patch);
  }

  findExit(ground: Ground, out: Vec3): boolean {
    return findWayOut(ground, this, out);
  }

  private readContact(): void {
    const { contact, center, shape, pose } = this;
    this.height = this.distance = contact.separations[contact.findCenter(true, center)];
    // The points of a deep contact can lie off the piece. Then the piece's foremost point stands for them.
    this.findNearestFace(center);
    if (separation.distance < DEPTH_ERROR) return;
    shape.support(local.unrotate(pose.rotation, this.normal), center);
    pose.toWorld(center.addScaled(center, local, shape.rounding), center);
  }

  /** Sets `separation.distance` to how far the point is outside. Returns the normal there, in the shape's own space. */
  private findNearestFace(point: Vec3): Vec3 {
    const { polytope, rounding } = this.shape;
    const { pointB, normal } = separation;
    this.pose.toLocal(point, pointB);
    separation.distance = -Infinity;
    normal.set(0, 1, 0);
    if (polytope === null) this.shape.measurePoint(separation);
    for (let face = 0; polytope !== null && face < polytope.faceCount; face++) {
      const height = vector.load(polytope.planes, 4 * face).dot(pointB) - polytope.planes[4 * face + 3];
      if (height > separation.distance) separation.distance = height;
    }
    separation.distance -= rounding;
    return normal;
  }
}
