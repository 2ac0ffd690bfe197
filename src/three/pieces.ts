/** Decides which parts of a model go into one shape. */

import { DoubleSide, type Object3D } from 'three';
import type { Fit } from './fit';
import { findPrimitives } from './gltf';
import type { Part } from './parts';

/** What one collider is made from. */
export interface Piece {
  /** Unless the model is merged, they all have the same matrix. */
  parts: Part[];
  /** The object that it stands for. */
  source: Object3D;
  fit: Fit;
  doubleSided: boolean;
}

/** One piece for each mesh or instance, or with `joinsPrimitives` for each glTF mesh that some of them make up. */
export function splitIntoPieces(parts: Part[], fit: Fit, root: Object3D, joinsPrimitives: boolean): Piece[] {
  const primitives = new Map<Object3D, Set<Object3D>>();
  const pieces = new Map<Part | string, Piece>();
  for (const part of parts) {
    const { mesh, matrix } = part;
    const group = joinsPrimitives && mesh !== root ? mesh.parent : null;
    if (group && !primitives.has(group)) primitives.set(group, findPrimitives(group));
    // The matrix tells the instances of an instanced glTF mesh apart.
    const key = group && primitives.get(group)?.has(mesh) ? [group.id, matrix.elements].join() : part;
    const piece = pieces.get(key);
    if (piece && group) {
      piece.parts.push(part);
      piece.source = group;
    } else pieces.set(key, { parts: [part], source: mesh, fit, doubleSided: false });
  }
  return [...pieces.values()];
}

/** A triangle mesh is one-sided or two-sided throughout, so a piece whose materials differ in that becomes two. */
export function splitBySides(piece: Piece): Piece[] {
  return [false, true].flatMap((doubleSided) => {
    const parts = piece.parts
      .map((part) => ({ ...part, runs: part.runs.filter(({ side }) => (side === DoubleSide) === doubleSided) }))
      .filter(({ runs }) => runs.length > 0);
    return parts.length > 0 ? [{ ...piece, parts, doubleSided }] : [];
  });
}
