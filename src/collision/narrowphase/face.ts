/**
 * The flat part of a shape's core that faces some direction: a polygon, a disc, a segment (the core of a capsule, or a
 * line along the side of a cylinder or cone) or a point. It always holds the core's furthest point in that direction.
 */

import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import type { CylinderShape } from '../shapes/cylinder';
import { scanVertices } from '../shapes/hull/support';
import type { Polytope } from '../shapes/polytope';
import { type ConvexShape, ShapeKind } from '../shapes/shape';
import type { Triangle } from '../shapes/triangle';
import { LEAST_FACING } from './tolerances';

/** The `count` of a disc. */
export const DISC = 0;

/** The ids of the flat ends of a cylinder or a cone. The side is 0. */
const BASE = 1;
const TOP = 2;

/** A face or an edge that is within about 0.6° of square to a direction is level. */
const LEVEL_SINE = 0.01;
const LEVEL_COSINE = 1 - (LEVEL_SINE * LEVEL_SINE) / 2;

const corner = new Vec3();
const top = new Vec3();

export class Face {
  /** The number of corners, or `DISC`. */
  count = 0;
  /** The number of a hull's other vertices that lie only a little below the face. */
  shoulderCount = 0;
  /** x, y, z for each corner, counter-clockwise about the normal, and then for each shoulder. */
  corners = new Float64Array(3 * 8);
  /** For a polygon with shoulders, the number in its hull of each corner and shoulder. */
  vertexIds = new Int32Array(8);
  /** The outward unit normal of a polygon or a disc. */
  readonly normal = new Vec3();
  /** Which of its shape's faces this is. */
  id = 0;
  /** Metres by which the shape's surface stands off from this face. */
  declare rounding: number;
  /** A disc's radius, its centre, and a unit vector in its plane that turns with the shape. */
  declare radius: number;
  readonly center = new Vec3();
  readonly spoke = new Vec3();

  constructor() {
    this.rounding = Infinity;
    this.radius = Infinity;
  }

  /** Whether the face has an area, and so a normal. */
  get isFlat(): boolean {
    return this.count === DISC || this.count > 2;
  }

  /** The face of `shape` that is turned most toward the unit vector `direction`, in the shape's own space. */
  setSupport(shape: ConvexShape, direction: Vec3): this {
    const { kind } = shape;
    if (kind === ShapeKind.Box) return this.setPolygon(shape.polytope as Polytope, findBoxFace(direction));
    if (kind === ShapeKind.Hull) {
      const polytope = shape.polytope as Polytope;
      const vertex = (scanVertices(polytope.vertices, direction) / 3) | 0;
      return this.setPolygon(polytope, findRestingFace(polytope, vertex, direction));
    }
    if (kind === ShapeKind.Triangle) return this.setTriangle(shape as Triangle);
    this.shoulderCount = 0;
    if (kind >= ShapeKind.Cylinder)
      return this.setCapOrSide(shape as CylinderShape, kind === ShapeKind.Cone, direction);
    const { corners } = this;
    corners[0] = corners[2] = corners[3] = corners[5] = 0;
    corners[4] = shape.coreRadius;
    corners[1] = -corners[4];
    this.count = corners[4] > 0 ? 2 : 1;
    this.rounding = shape.rounding;
    this.id = 0;
    return this;
  }

  setPolygon({ vertices, planes, faceStarts, faceVertices, shoulders }: Polytope, face: number): this {
    const start = faceStarts[face];
    const count = faceStarts[face + 1] - start;
    this.shoulderCount = shoulders[face + 1] - shoulders[face];
    const total = count + this.shoulderCount;
    if (total > this.vertexIds.length) {
      this.corners = new Float64Array(6 * total);
      this.vertexIds = new Int32Array(2 * total);
    }
    const { corners, vertexIds } = this;
    for (let i = 0; i < total; i++) {
      vertexIds[i] = i < count ? faceVertices[start + i] : shoulders[shoulders[face] + i - count];
      const vertex = 3 * vertexIds[i];
      corners[3 * i] = vertices[vertex];
      corners[3 * i + 1] = vertices[vertex + 1];
      corners[3 * i + 2] = vertices[vertex + 2];
    }
    this.normal.load(planes, 4 * face);
    this.count = count;
    this.rounding = 0;
    this.id = face;
    return this;
  }

  setTriangle({ a, b, c, normal }: Triangle): this {
    a.store(this.corners, 0);
    b.store(this.corners, 3);
    c.store(this.corners, 6);
    this.normal.copy(normal);
    this.count = 3;
    this.shoulderCount = 0;
    this.rounding = 0;
    this.id = 0;
    return this;
  }

  /** Moves the face from its shape's space to the space in which the shape is at `pose`. */
  place(pose: Pose): this {
    const { corners } = this;
    const { position, rotation } = pose;
    const { x: qx, y: qy, z: qz, w: qw } = rotation;
    for (let at = 0; at < 3 * (this.count + this.shoulderCount); at += 3) {
      const x = corners[at];
      const y = corners[at + 1];
      const z = corners[at + 2];
      const tx = 2 * (qy * z - qz * y);
      const ty = 2 * (qz * x - qx * z);
      const tz = 2 * (qx * y - qy * x);
      corners[at] = position.x + x + qw * tx + (qy * tz - qz * ty);
      corners[at + 1] = position.y + y + qw * ty + (qz * tx - qx * tz);
      corners[at + 2] = position.z + z + qw * tz + (qx * ty - qy * tx);
    }
    this.normal.rotate(rotation, this.normal);
    if (this.count === DISC) {
      pose.toWorld(this.center, this.center);
      this.spoke.rotate(rotation, this.spoke);
    }
    return this;
  }

  /** Turns a disc into the square whose corners are on its rim. */
  inscribeSquare(): void {
    const { center, spoke, normal, radius, corners } = this;
    for (let i = 0; i < 4; i++) {
      corner.addScaled(center, spoke, radius).store(corners, 3 * i);
      spoke.cross(normal, spoke);
    }
    this.count = 4;
  }

  private setCapOrSide({ radius, halfHeight }: CylinderShape, isCone: boolean, { x, y, z }: Vec3): this {
    const radial = Math.sqrt(x * x + z * z);
    const height = 2 * halfHeight;
    const towardCap = isCone ? -y : Math.abs(y);
    const towardSide = isCone ? (radial * height + y * radius) / Math.sqrt(height * height + radius * radius) : radial;
    this.rounding = 0;
    // The base of a flat cone can be the nearer to the direction, and yet too steep to clip against.
    if (towardCap > towardSide && towardCap > 2 * LEAST_FACING) {
      const sign = y < 0 ? -1 : 1;
      this.count = DISC;
      this.id = y < 0 ? BASE : TOP;
      this.radius = radius;
      this.normal.set(0, sign, 0);
      this.spoke.set(1, 0, 0);
      this.center.set(0, sign * halfHeight, 0);
      return this;
    }
    const { corners } = this;
    corners[0] = radial > 0 ? (radius * x) / radial : radius;
    corners[1] = -halfHeight;
    corners[2] = radial > 0 ? (radius * z) / radial : 0;
    corners[3] = isCone ? 0 : corners[0];
    corners[4] = halfHeight;
    corners[5] = isCone ? 0 : corners[2];
    this.count = 2;
    this.id = 0;
    return this;
  }
}

/** Writes to `out` the normal of the flat face with this id, or returns false if the shape has none. */
export function getFaceNormal({ polytope, kind }: ConvexShape, id: number, out: Vec3): boolean {
  if (polytope === null) {
    out.set(0, id === TOP ? 1 : -1, 0);
    return kind === ShapeKind.Cylinder || (kind === ShapeKind.Cone && id === BASE);
  }
  if (id < polytope.faceCount) out.load(polytope.planes, 4 * id);
  return id < polytope.faceCount;
}

function findBoxFace({ x, y, z }: Vec3): number {
  if (x * x > y * y && x * x > z * z) return x < 0 ? 1 : 0;
  return y * y > z * z ? (y < 0 ? 3 : 2) : z < 0 ? 5 : 4;
}

/** As `findFaceAround`. But a hull that lies on an edge needs both its ends, and the best face may have only one. */
function findRestingFace(polytope: Polytope, vertex: number, direction: Vec3): number {
  const { vertices, planes, vertexFaces, faceStarts, faceVertices } = polytope;
  let best = findFaceAround(polytope, vertex, direction);
  if (corner.load(planes, 4 * best).dot(direction) > LEVEL_COSINE) return best;
  let most = 0;
  top.load(vertices, 3 * vertex);
  for (let i = vertexFaces[vertex]; i < vertexFaces[vertex + 1]; i++) {
    const face = vertexFaces[i];
    const facing = corner.load(planes, 4 * face).dot(direction);
    for (let k = faceStarts[face]; k < faceStarts[face + 1] && facing > most; k++) {
      const drop = corner
        .load(vertices, 3 * faceVertices[k])
        .sub(top, corner)
        .dot(direction);
      if (!(drop * drop < LEVEL_SINE * LEVEL_SINE * corner.lengthSquared())) continue;
      most = facing;
      best = face;
    }
  }
  return best;
}

/** Of the faces around a vertex, the one that is turned most toward `direction`. */
export function findFaceAround({ planes, vertexFaces }: Polytope, vertex: number, direction: Vec3): number {
  const { x, y, z } = direction;
  let best = 0;
  let most = -Infinity;
  for (let i = vertexFaces[vertex]; i < vertexFaces[vertex + 1]; i++) {
    const face = vertexFaces[i];
    const facing = planes[4 * face] * x + planes[4 * face + 1] * y + planes[4 * face + 2] * z;
    if (facing <= most) continue;
    most = facing;
    best = face;
  }
  return best;
}
