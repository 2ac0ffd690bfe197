/**
 * Writes local matrices into a three.js object, while its `scale` and its parent stay the user's to change.
 *
 * Under a parent that is scaled unevenly a turned object needs shear, which a position, a quaternion and a scale cannot
 * hold. For as long as that lasts, `matrixAutoUpdate` is switched off and the matrix itself counts.
 */

import { Matrix4, type Object3D, type Vector3 } from 'three';
import { splitMatrix, UNIT_SCALE } from './frame';

/** A matrix counts as rigid if the products of its columns are this near to those of a rotation. */
const RIGID_TOLERANCE = 1e-6;

const product = new Matrix4();

export class Placement {
  /** Whether it was this that switched `matrixAutoUpdate` off. */
  private holdsMatrix = false;
  private readonly stopWatching: () => void;

  /** `attachment` is what the object's scale is multiplied by. It is corrected when `attach` rewrites that scale. */
  constructor(
    private readonly object: Object3D,
    attachment: Matrix4,
  ) {
    this.stopWatching = watchAttach(object, (oldScale) => {
      const correction = oldScale.divide(object.scale);
      if ([...correction].every((factor) => Number.isFinite(factor) && factor !== 0)) attachment.scale(correction);
    });
  }

  /** `local` is the local matrix, less the object's own scale. */
  write(local: Matrix4): void {
    const { object } = this;
    const needsMatrix = !isRigid(local);
    if (!needsMatrix) object.quaternion.setFromRotationMatrix(local);
    if (object.matrixAutoUpdate || this.holdsMatrix) {
      this.holdsMatrix = needsMatrix;
      object.matrixAutoUpdate = !needsMatrix;
    }
    object.matrix.copy(local).scale(object.scale);
    this.writePosition();
    object.matrixWorldNeedsUpdate = true;
    if (object.matrixWorldAutoUpdate) return;
    object.matrixWorld.copy(object.matrix);
    if (object.parent) object.matrixWorld.premultiply(object.parent.matrixWorld);
  }

  /** Hands the object back to its position, quaternion and scale, with its origin where it is and any shear dropped. */
  release(): void {
    const { object } = this;
    this.stopWatching();
    if (!this.holdsMatrix) return;
    const frame = splitMatrix(product.copy(object.matrix).scale(UNIT_SCALE.clone().divide(object.scale)));
    if (frame) {
      object.quaternion.copy(frame.rotation);
      object.matrix.compose(frame.position, frame.rotation, object.scale);
      this.writePosition();
    }
    object.matrixAutoUpdate = true;
  }

  /** The position that gives the object's matrix. three.js turns and scales about the `pivot`, where there is one. */
  private writePosition(): void {
    const { position, pivot, matrix } = this.object;
    if (pivot) position.copy(pivot).applyMatrix4(matrix).sub(pivot);
    else position.setFromMatrixPosition(matrix);
  }
}

/**
 * Calls `listener` when `attach` has given `object` a new scale, so as to keep its size in the world under a new parent.
 * Afterwards nothing tells that from a scale that the user has set. But `attach` does it by calling `applyMatrix4`, and
 * then fires 'added', so those two are watched. Returns the function that stops watching.
 */
function watchAttach(object: Object3D, listener: (oldScale: Vector3) => void): () => void {
  const { applyMatrix4 } = object;
  const wasOwn = Object.hasOwn(object, 'applyMatrix4');
  let change: { from: Vector3; to: Vector3 } | null = null;
  const watched = (matrix: Matrix4) => {
    const from = object.scale.clone();
    applyMatrix4.call(object, matrix);
    change = { from, to: object.scale.clone() };
  };
  const onAdded = () => {
    if (change?.to.equals(object.scale)) listener(change.from);
    change = null;
  };
  object.applyMatrix4 = watched;
  object.addEventListener('added', onAdded);
  return () => {
    object.removeEventListener('added', onAdded);
    if (object.applyMatrix4 !== watched) return;
    if (wasOwn) object.applyMatrix4 = applyMatrix4;
    else Reflect.deleteProperty(object, 'applyMatrix4');
  };
}

function isRigid(candidate: Matrix4): boolean {
  const { elements } = product.copy(candidate).transpose().multiply(candidate);
  for (let column = 0; column < 3; column++) {
    for (let row = 0; row <= column; row++) {
      if (Math.abs(elements[4 * column + row] - (row === column ? 1 : 0)) > RIGID_TOLERANCE) return false;
    }
  }
  return candidate.determinant() > 0;
}
