/**
 * A glTF mesh has a primitive for each of its materials, and `GLTFLoader` makes a `Mesh` of each primitive. They are patches
 * of one surface, so a shape must be fitted to them together.
 *
 * The loader leaves no link from a `Mesh` to its glTF mesh, but what it does leave survives cloning. The primitives are the
 * first children of a `Group`. They have the glTF mesh's name, made unique by a count: crate, crate_1, crate_2. And they
 * lack `userData.name`, which every named node has.
 */

import type { Group, Mesh, Object3D } from 'three';

const COUNTED_NAME = /^(.+)_([1-9]\d*)$/;

/** The children of `parent` that are the primitives of one glTF mesh, if it has several. */
export function findPrimitives(parent: Object3D): Set<Object3D> {
  const primitives = new Set<Object3D>();
  const { children } = parent;
  const [, name, secondCount] = COUNTED_NAME.exec(children[1]?.name ?? '') ?? [];
  // `OBJLoader` marks its groups so. Their children are separate objects, whatever their names.
  if (!name || !(parent as Group).isGroup || 'materialLibraries' in parent) return primitives;

  const firstCount = Number(secondCount) - 1;
  if (firstCount > 0 && !wasNameTaken(name, parent)) return primitives;
  for (const child of children) {
    const count = firstCount + primitives.size;
    if (child.name !== (count > 0 ? `${name}_${count}` : name) || child.userData.name !== undefined) break;
    primitives.add(child);
  }
  return primitives.size > 1 ? primitives : new Set();
}

/** The count starts above 0 only where something in the file took the name first: usually the mesh's own node. */
function wasNameTaken(name: string, group: Object3D): boolean {
  // mesh_1 and mesh_2 are what the loader calls two meshes that have no names.
  if (name !== 'mesh' && group.userData.name !== undefined) return true;
  // The loader gives every geometry its bounds. One that lacks them was made some other way.
  if (!(group.children[0] as Mesh).geometry?.boundingBox) return false;
  let scene = group;
  while (scene.parent) scene = scene.parent;
  return scene.getObjectByName(name) !== undefined;
}
