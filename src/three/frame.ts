/**
 * A three.js transform may stretch, shear and mirror; a body only moves and turns. So every world matrix is split as
 *
 *     matrix = rigid · stretch
 *
 * The rigid part becomes the pose of a body or collider, and the stretch is baked into its shape. Any rotation would
 * make the equation hold. The one chosen follows the object's own axes, so that a mirrored object counts as mirrored,
 * and not as turned over.
 */

import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';

export interface Frame {
  position: Vector3;
  rotation: Quaternion;
  /** Has no translation. */
  stretch: Matrix4;
}

export const UNIT_SCALE = new Vector3(1, 1, 1);

/** Splits `matrix`: if `object` is given, its world matrix or that of one of its instances. Returns null if it has a scale of 0. */
export function splitMatrix(matrix: Matrix4, object: Object3D | null = null): Frame | null {
  if (!(Math.abs(matrix.determinant()) > 0)) return null;
  const [x, y, z] = [0, 1, 2].map((column) => new Vector3().setFromMatrixColumn(matrix, column));
  for (let link: Object3D | null = object; link; link = link.parent) {
    if (link.scale.y < 0) y.negate();
    if (link.scale.z < 0) z.negate();
  }
  // Y and Z, made square to each other, settle the rotation. Any mirroring that is left over falls on X.
  y.normalize();
  x.crossVectors(y, z).normalize();
  z.crossVectors(x, y);
  const turn = new Matrix4().makeBasis(x, y, z);
  return {
    position: new Vector3().setFromMatrixPosition(matrix),
    rotation: new Quaternion().setFromRotationMatrix(turn),
    stretch: turn.transpose().multiply(matrix).setPosition(0, 0, 0),
  };
}
