/** Brings world matrices to what three.js would next draw with, without visiting the rest of the scene. */

import type { Object3D, SkinnedMesh } from 'three';

/** The parent's world matrix must be up to date. */
export function updateOwnMatrix(object: Object3D): void {
  // Without the flag, newer releases of three.js pass over an object whose matrix was set by hand.
  object.matrixWorldNeedsUpdate = true;
  object.updateWorldMatrix(false, false);
  // Its children are not updated here, so the renderer must still pass the change on to them.
  object.matrixWorldNeedsUpdate = true;
}

/** Updates `object` and its ancestors, but for those in `updated`, to which it adds the others. */
export function updateAncestry(object: Object3D | null, updated = new Set<Object3D>()): void {
  if (!object || updated.has(object)) return;
  updateAncestry(object.parent, updated);
  updateOwnMatrix(object);
  updated.add(object);
}

/** Updates all that the look of `root` depends on: its ancestors, its descendants, and their bones wherever those are. */
export function updateModel(root: Object3D): void {
  const updated = new Set<Object3D>();
  updateAncestry(root.parent, updated);
  root.updateMatrixWorld(true);
  root.traverse((object) => {
    for (const bone of (object as SkinnedMesh).skeleton?.bones ?? []) updateAncestry(bone, updated);
  });
}
