/** Finds everything that three.js draws as triangles under an object. */

import {
  type BatchedMesh,
  type InstancedMesh,
  type LOD,
  type Material,
  Matrix4,
  Mesh,
  type Object3D,
  type Side,
  type SkinnedMesh,
} from 'three';
import { nameOf, refuse } from './errors';

/** A stretch of a geometry's index, or of its vertices if it has none. */
interface Range {
  start: number;
  count: number;
}

/** Whole triangles that are drawn with one material. */
export interface Run extends Range {
  side: Side;
}

/** One drawn copy of some triangles: a mesh, or an instance of one. */
export interface Part {
  mesh: Mesh;
  /** What gives its vertices: `mesh`, or a stand-in that has one instance's morphs. */
  posed: Mesh;
  /** To world space. */
  matrix: Matrix4;
  /** Where its draw range starts. */
  start: number;
  /** In the order of their starts. There is at least one. */
  runs: Run[];
}

/** World matrices must be up to date. */
export function* findParts(object: Object3D): Generator<Part> {
  if (isSurface(object)) {
    for (const { range, ...copy } of copiesOf(object)) {
      const runs = runsOf(object, range);
      // A scale of 0 is the usual way to hide an instance.
      if (runs.length === 0 || copy.matrix.determinant() === 0) continue;
      yield { mesh: object, ...copy, start: range.start, runs };
    }
  }
  const coarserLevels = (object as LOD).isLOD ? (object as LOD).levels.slice(1).map((level) => level.object) : [];
  for (const child of object.children) if (!coarserLevels.includes(child)) yield* findParts(child);
}

/** The marks of three.js's add-ons whose triangles are only a template, which a shader lays out on the screen. */
const SCREEN_SPACE_MARKS = ['isLineSegmentsGeometry', 'isLensflare', 'isLensflareMesh', 'isGaussianSplat'];

function isSurface(object: Object3D): object is Mesh {
  const { isMesh, geometry } = object as Mesh;
  if (!isMesh || !geometry.attributes.position) return false;
  return !SCREEN_SPACE_MARKS.some((mark) => mark in object || mark in geometry);
}

function* copiesOf(mesh: Mesh): Generator<Pick<Part, 'posed' | 'matrix'> & { range: Range }> {
  const range = mesh.geometry.drawRange;
  const instanceMatrix = (id: number) => {
    const matrix = new Matrix4();
    (mesh as InstancedMesh).getMatrixAt(id, matrix);
    return matrix.premultiply(mesh.matrixWorld);
  };

  if ((mesh as BatchedMesh).isBatchedMesh) {
    const batch = mesh as BatchedMesh;
    for (const id of shownInstances(batch)) {
      const range = batch.getGeometryRangeAt(batch.getGeometryIdAt(id));
      if (range) yield { posed: mesh, matrix: instanceMatrix(id), range };
    }
  } else if ((mesh as InstancedMesh).isInstancedMesh) {
    const instances = mesh as InstancedMesh;
    for (let id = 0; id < Math.min(instances.count, instances.instanceMatrix.count); id++) {
      yield { posed: poseInstance(instances, id), matrix: instanceMatrix(id), range };
    }
  } else yield { posed: mesh, matrix: mesh.matrixWorld, range };
}

/** A batch does not list its instances. Asked about a deleted one, r170 answers -1 and later releases throw. */
function* shownInstances(batch: BatchedMesh): Generator<number> {
  const exists = (id: number) => {
    try {
      return batch.getGeometryIdAt(id) >= 0;
    } catch {
      return false;
    }
  };
  for (let id = 0, found = 0; id < batch.maxInstanceCount && found < batch.instanceCount; id++) {
    if (!exists(id)) continue;
    found++;
    if (batch.getVisibleAt(id)) yield id;
  }
}

function poseInstance(instances: InstancedMesh, id: number): Mesh {
  if (!instances.morphTexture || !instances.geometry.morphAttributes.position) return instances;
  const standIn = new Mesh(instances.geometry, instances.material);
  instances.getMorphAt(id, standIn);
  return standIn;
}

/** With a list of materials three.js draws the geometry's groups, and only those that have a material. */
function runsOf({ geometry, material }: Mesh, range: Range): Run[] {
  const materials: (Material | undefined)[] = [material].flat();
  const groups = Array.isArray(material) ? geometry.groups : [{ start: 0, count: Infinity, materialIndex: 0 }];
  const last = Math.min(range.start + range.count, (geometry.index ?? geometry.attributes.position).count);
  const runs: Run[] = [];
  for (const group of groups) {
    const side = materials[group.materialIndex ?? 0]?.side;
    const start = Math.max(group.start, range.start);
    const count = 3 * Math.floor((Math.min(group.start + group.count, last) - start) / 3);
    if (side !== undefined && count > 0) runs.push({ start, count, side });
  }
  return runs.sort((a, b) => a.start - b.start);
}

/** Throws unless three.js can give the mesh's vertices. */
export function checkReadable(mesh: Mesh): void {
  const { index, attributes } = mesh.geometry;
  if (!attributes.position.array || (index && !index.array)) {
    refuse(
      `The geometry of ${nameOf(mesh)} is only on the graphics card. Make its colliders before freeing its arrays.`,
    );
  }
  const { isSkinnedMesh, skeleton } = mesh as SkinnedMesh;
  if (isSkinnedMesh && !(skeleton && attributes.skinIndex && attributes.skinWeight)) {
    refuse(`There is no skeleton, or there are no skin weights, in ${nameOf(mesh)}. Bind it first.`);
  }
}

/** Equal for two parts whose triangles are the same in their own spaces. */
export function geometryKey({ mesh, posed, start, runs }: Part): string {
  const source = (mesh as SkinnedMesh).isSkinnedMesh ? `skin ${mesh.id}` : mesh.geometry.id;
  return [source, posed.morphTargetInfluences, start, runs.map((run) => [run.start, run.count, run.side])].join(';');
}
