/**
 * The flat part of a shape's core that faces some direction: a polygon, a disc, a segment (the core of a capsule, or a
 * line along the side of a cylinder or cone) or a point. It always holds the core's furthest point in that direction.
 */

import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import type { Polytope } from '../shapes/polytope';
import type { Patch } from './patch';

/** The `count` of a disc. */
export const DISC = 0;

/** The ids of the flat ends of a cylinder or a cone. The side is 0. */
export const BASE = 1;
export const TOP = 2;

/** Adds to `patch` the points where a face and another lie over each other. */
export type FaceClipper = (own: Face, other: Face, isOwnA: boolean, patch: Patch) => void;

const corner = new Vec3();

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
  /** What clips a disc, a segment or a polygon's shoulders. The shape brings it, so that it ships only with that shape. */
  clip: FaceClipper | null;

  constructor(clip: FaceClipper | null = null) {
    this.clip = clip;
    this.rounding = Infinity;
    this.radius = Infinity;
  }

  /** Whether the face has an area, and so a normal. */
  get isFlat(): boolean {
    return this.count === DISC || this.count > 2;
  }

  /** Starts a segment. The caller writes its two corners and its rounding. */
  setSegment(clip: FaceClipper): this {
    this.count = 2;
    this.shoulderCount = this.id = 0;
    this.clip = clip;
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
}
