/**
 * What internal-edge removal works on. The *rider* is one convex shape, and the *ground* is the union of the convex
 * *pieces* around it: triangles of meshes and heightfields, and whole colliders. Everything is in the rider's space.
 */

import { Vec3 } from '../../math/vec3';
import type { ConvexShape } from '../shapes/shape';
import type { Clearances } from './clearance';
import type { Patch } from './patch';

export abstract class Piece {
  /** The normal of its own plane: a triangle's face, or a solid's contact with the rider. */
  abstract readonly normal: Vec3;
  /** Whether it has an inside. */
  abstract readonly isSolid: boolean;
  /** On the piece, where its own contact is deepest. It is set along with a patch that has points. */
  readonly center = new Vec3();
  /** The collider that it belongs to, if the ground has several. */
  owner = 0;
  /** A triangle's number in its surface, or 0. */
  index = 0;
  /** Metres. The rider's gap along `normal`. */
  height = 0.5;
  /** Metres. The rider's gap along `normal` at first, and later along the best axis. */
  distance = 0.5;
  /** Square metres. The square of a distance by which all of the rider's core is beside the piece, or 0. */
  asideSquared = 0.5;
  /** Whether the rider's lowest point is over the face and not deep, so that no other axis can be better. */
  isUnderRider = false;
  /** Metres. What `project` last found. As a result, V8 would box it. */
  extent = 0.5;

  /** Sets `extent` to the greatest `direction` · point of the piece. */
  abstract project(direction: Vec3): this;

  /** Whether the point is in the piece, or within `SEAM_WIDTH` of it. */
  abstract touches(point: Vec3): boolean;

  /** False if the piece faces the rider so squarely that no crosswise face which the rider is in front of can hide it. */
  mayBeBuried(_rider: ConvexShape): boolean {
    return true;
  }

  /** Fills `patch` as if the piece stood alone. Returns false if the normal is known to come from an inactive edge. */
  abstract collide(rider: ConvexShape, patch: Patch): boolean;

  /** Fills `patch` as if the piece stood alone, whichever edge the normal comes from. */
  abstract collideAnyEdge(rider: ConvexShape, patch: Patch): void;

  /** Adds the points where the rider lies over the piece, as seen along the patch's normal. */
  abstract clip(rider: ConvexShape, patch: Patch): void;

  /** Writes one of the directions in which a point can leave the piece, or returns false if there are no more. */
  abstract getExit(index: number, point: Vec3, out: Vec3): boolean;

  /** Writes the normal of the face by which the rider should leave. Returns false if its own contact is the way out. */
  abstract findExit(ground: Ground, out: Vec3): boolean;
}

export class Ground {
  declare rider: ConvexShape;
  /** Those of the collider whose contact is wanted come first, up to `ownCount`. The rest are its neighbours'. */
  readonly pieces: Piece[] = [];
  count = 0;
  ownCount = 0;
  /** Metres. Points that are further apart than this are left out. */
  margin = 0.5;
  /** Metres. At first, how far to look, at least the margin. In the end, a lower bound on the rider's distance. */
  gap = 0.5;
  /** As in `ContactPatches`. */
  clearances: Clearances | null = null;

  add(piece: Piece): void {
    this.pieces[this.count++] = piece;
  }

  /** Adds the pieces that may touch a point and are not here yet. A lone surface has none. */
  extendTo(_point: Vec3): void {}
}
