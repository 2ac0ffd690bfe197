import { PhysicsError, refuse } from '../../input/error';
import { checkOptions } from '../../input/options';
import { readBoolean } from '../../input/scalars';
import type { Bounds } from '../../math/bounds';
import type { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { BoxSearch } from './mesh/box-search';
import { findSoundTriangles, type MeshData } from './mesh/clean';
import { findMeshEdgeFlags } from './mesh/ridges';
import { findShells } from './mesh/shells';
import { meshTolerance } from './mesh/tolerance';
import { MeshTree, TreeWalk } from './mesh/tree';
import { weld } from './mesh/weld';
import { isWoundAround } from './mesh/winding';
import { checkLimit, countPoints, type PointList, readListLength, readPoints } from './points';
import { type Shape, ShapeKind } from './shape';
import type { SurfaceTree } from './surface/tree-search';
import { TriangleSurface } from './surface/triangle-surface';
import type { TriangleWalk } from './surface/walk';
import type { Triangle } from './triangle';

/** What {@link triangleMesh} takes. */
export interface TriangleMeshOptions {
  /** Metres. Flat x, y, z numbers or a list of vectors. */
  vertices: PointList;
  /**
   * Three vertex numbers for each triangle, counter-clockwise seen from the front. Default: every three vertices in a
   * row are a triangle.
   */
  indices?: ArrayLike<number> | undefined;
  /** Whether backs collide as fronts do, for thin sheets and for meshes of mixed winding. Default: false. */
  doubleSided?: boolean;
}

const OPTIONS = new Set(['vertices', 'indices', 'doubleSided']);

export const MAX_MESH_TRIANGLES = 5_000_000;

const LIMIT_REMEDY = 'Split the mesh into chunks, or simplify it for collision.';

export function buildTriangleMesh(options: TriangleMeshOptions): Shape {
  checkOptions(options, 'triangleMesh', OPTIONS);
  const doubleSided = options.doubleSided !== undefined && readBoolean(options.doubleSided, 'triangleMesh doubleSided');
  checkSizes(options);
  const { vertices, numbers } = weld(readPoints(options.vertices, 'triangleMesh vertices'));
  const indices = options.indices === undefined ? numbers : readIndices(options.indices, numbers);
  return new MeshShape({ vertices, indices, doubleSided });
}

function checkSizes({ vertices, indices }: TriangleMeshOptions): void {
  const vertexCount = countPoints(vertices, 'triangleMesh vertices');
  const isIndexed = indices !== undefined;
  const count = isIndexed ? readListLength(indices, 'triangleMesh indices', 'an array of vertex numbers') : vertexCount;
  checkLimit(Math.floor(count / 3), MAX_MESH_TRIANGLES, 'triangles in this triangleMesh', LIMIT_REMEDY);
  checkLimit(vertexCount, 3 * MAX_MESH_TRIANGLES, 'vertices in this triangleMesh', LIMIT_REMEDY);
  if (count > 0 && count % 3 === 0) return;
  const name = isIndexed
    ? 'the length of triangleMesh indices'
    : 'the number of triangleMesh vertices, without indices,';
  refuse(name, count, 'a multiple of 3 above 0 (three corners a triangle)');
}

/** Checks the user's indices, and translates them to the welded vertices. */
function readIndices(given: ArrayLike<number>, numbers: Int32Array): Int32Array {
  const indices = new Int32Array(given.length);
  for (let i = 0; i < indices.length; i++) {
    const index = given[i];
    if (!(Number.isInteger(index) && index >= 0 && index < numbers.length)) {
      const name = `triangleMesh indices[${i}] (in triangle ${Math.floor(i / 3)})`;
      const remedy = index === numbers.length ? 'Indices count from 0, though those in an OBJ file count from 1.' : '';
      refuse(name, index, `the number of one of the ${numbers.length} vertices`, remedy);
    }
    indices[i] = numbers[index];
  }
  return indices;
}

export class MeshShape extends TriangleSurface implements MeshData {
  readonly type = 'triangleMesh';
  readonly kind = ShapeKind.Mesh;
  readonly vertices: Float64Array;
  readonly indices: Int32Array;
  declare readonly doubleSided: boolean;
  private readonly tree: MeshTree;
  private readonly search: BoxSearch;
  /** Found when first needed, since most meshes are never triggers. */
  private shells: Int8Array | null = null;

  /** Keeps the arrays, which must be welded. The arguments define the shape completely. */
  constructor({ vertices, indices, doubleSided }: MeshData, isMirrored = false) {
    super({ triangleCount: indices.length / 3, tolerance: meshTolerance(vertices), isMirrored });
    this.vertices = vertices;
    this.indices = indices;
    this.doubleSided = doubleSided;
    const data = { vertices, indices, doubleSided };
    const triangles = findSoundTriangles(data, this.tolerance);
    if (triangles.length === 0) {
      const message = `triangleMesh needs a triangle with an area, but all ${this.triangleCount} are points or lines.`;
      throw new PhysicsError('invalid-argument', `${message} Check that the indices belong to these vertices.`);
    }
    const corner = new Vec3();
    for (let i = 0; i < triangles.length; i++) {
      for (let k = 0; k < 3; k++) this.bounds.includePoint(corner.load(vertices, 3 * indices[3 * triangles[i] + k]));
    }
    this.tree = new MeshTree(data, triangles, this.bounds, this.tolerance);
    this.search = new BoxSearch(data, this.tree, this.bounds);
  }

  findTriangles(bounds: Bounds, out: IntList, most = Infinity): boolean {
    return this.search.find(bounds, out, most);
  }

  getTree(): SurfaceTree {
    return this.tree;
  }

  getCorners(index: number, out: Triangle): Triangle {
    const { vertices, indices } = this;
    out.a.load(vertices, 3 * indices[3 * index]);
    out.b.load(vertices, 3 * indices[3 * index + 1]);
    out.c.load(vertices, 3 * indices[3 * index + 2]);
    return out;
  }

  override encloses(point: Vec3): boolean {
    this.shells ??= findShells(this, this.tree.order);
    return isWoundAround(this, this.shells, point);
  }

  protected findEdgeFlags(index: number, triangle: Triangle): number {
    return findMeshEdgeFlags(this, index, triangle);
  }

  protected createWalk(): TriangleWalk {
    return new TreeWalk(this.tree, this.tolerance);
  }
}
