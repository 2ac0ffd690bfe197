import { PhysicsError, refuse } from '../../input/error';
import { checkOptions } from '../../input/options';
import { readVector, type VectorLike } from '../../input/vectors';
import { Vec3 } from '../../math/vec3';
import { type Passage, throughBox } from '../casts/ray-solid';
import { placePointA } from '../distance/point-distance';
import type { Separation } from '../distance/separation';
import type { Face } from '../narrowphase/face';
import { isLength, LENGTH_RANGE, MIN_LENGTH, PLATE_THICKNESS } from './dimensions';
import type { Polytope } from './polytope';
import { ConvexShape, type Shape, ShapeKind } from './shape';

/** What {@link box} takes: one of `size` and `halfExtents`. */
export type BoxOptions =
  | {
      /** The full width, height and depth in metres. */
      size: VectorLike;
      halfExtents?: undefined;
    }
  | {
      /** Metres from the centre to the faces, along X, Y and Z. */
      halfExtents: VectorLike;
      size?: undefined;
    };

const OPTIONS = new Set(['size', 'halfExtents']);

/** A box centred on the origin. One that is 0 on one axis is a plate 1 mm thick. */
export function box(options: BoxOptions): Shape {
  checkOptions(options, 'box', OPTIONS);
  const isFull = options.size !== undefined;
  if (isFull === (options.halfExtents !== undefined)) {
    const message = `box takes either size or halfExtents, but it was given ${isFull ? 'both' : 'neither'}.`;
    throw new PhysicsError('invalid-argument', `${message} A 1 m cube is box({ size: [1, 1, 1] }).`);
  }
  const name = isFull ? 'box size' : 'box halfExtents';
  const given = isFull ? options.size : options.halfExtents;
  const extents = readVector(given, name, new Vec3());
  const flat = (['x', 'y', 'z'] as const).find((axis) => Math.abs(extents[axis]) < MIN_LENGTH);
  if (flat) extents[flat] = isFull ? PLATE_THICKNESS : PLATE_THICKNESS / 2;
  if (!(isLength(extents.x) && isLength(extents.y) && isLength(extents.z))) {
    refuse(name, given, `${LENGTH_RANGE} on every axis`, 'One axis may be 0, for a thin plate.');
  }
  return new BoxShape(isFull ? extents.scale(extents, 0.5) : extents);
}

// Bits 0, 1 and 2 of a vertex's number are set on the positive side of X, Y and Z.
// The faces are +X, -X, +Y, -Y, +Z, -Z. The edges come four along X, four along Y, four along Z.
const FACE_STARTS = new Uint16Array([0, 4, 8, 12, 16, 20, 24]);
const FACE_VERTICES = new Uint16Array([1, 3, 7, 5, 0, 4, 6, 2, 2, 6, 7, 3, 0, 1, 5, 4, 4, 5, 7, 6, 0, 2, 3, 1]);
// biome-ignore format: one axis a row
const EDGES = new Uint16Array([
  0, 1, 3, 5,   2, 3, 5, 2,   4, 5, 4, 3,   6, 7, 2, 4,
  0, 2, 5, 1,   1, 3, 0, 5,   4, 6, 1, 4,   5, 7, 4, 0,
  0, 4, 1, 3,   1, 5, 3, 0,   2, 6, 2, 1,   3, 7, 0, 2,
]);
// biome-ignore format: the starts, then the lists
const VERTEX_FACES = new Uint16Array([
  9, 12, 15, 18, 21, 24, 27, 30, 33,
  1, 3, 5,   0, 3, 5,   1, 2, 5,   0, 2, 5,   1, 3, 4,   0, 3, 4,   1, 2, 4,   0, 2, 4,
]);
const NO_SHOULDERS = new Uint16Array(FACE_STARTS.length);

/** Bytes in a box's eight vertices, and also in its six planes. */
const ARRAY_BYTES = 24 * Float64Array.BYTES_PER_ELEMENT;

/** Allocating a buffer costs several times more than the rest of a box, so this many arrays are cut from each. */
const ARRAYS_PER_BUFFER = 64;
let buffer = new ArrayBuffer(0);
let bytesUsed = 0;

function allocateArray(): Float64Array {
  if (bytesUsed === buffer.byteLength) {
    buffer = new ArrayBuffer(ARRAYS_PER_BUFFER * ARRAY_BYTES);
    bytesUsed = 0;
  }
  bytesUsed += ARRAY_BYTES;
  return new Float64Array(buffer, bytesUsed - ARRAY_BYTES, ARRAY_BYTES / Float64Array.BYTES_PER_ELEMENT);
}

function boxPolytope({ x, y, z }: Vec3): Polytope {
  const vertices = allocateArray();
  for (let vertex = 0; vertex < 8; vertex++) {
    vertices[3 * vertex] = vertex & 1 ? x : -x;
    vertices[3 * vertex + 1] = vertex & 2 ? y : -y;
    vertices[3 * vertex + 2] = vertex & 4 ? z : -z;
  }
  const planes = allocateArray();
  for (let face = 0; face < 6; face++) {
    const axis = face >> 1;
    planes[4 * face + axis] = face & 1 ? -1 : 1;
    planes[4 * face + 3] = axis === 0 ? x : axis === 1 ? y : z;
  }
  return {
    vertexCount: 8,
    vertices,
    faceCount: 6,
    planes,
    faceStarts: FACE_STARTS,
    faceVertices: FACE_VERTICES,
    edgeCount: 12,
    edges: EDGES,
    vertexFaces: VERTEX_FACES,
    shoulders: NO_SHOULDERS,
  };
}

export class BoxShape extends ConvexShape {
  readonly type = 'box';
  readonly kind = ShapeKind.Box;
  readonly halfExtents: Vec3;
  declare readonly polytope: Polytope;

  /** Keeps `halfExtents`. */
  constructor(halfExtents: Vec3) {
    const { x, y, z } = halfExtents;
    super({ volume: 8 * x * y * z, innerRadius: Math.min(x, y, z), coreRadius: halfExtents.length() });
    this.halfExtents = halfExtents;
    this.polytope = boxPolytope(halfExtents);
    this.unitInertia.set((y * y + z * z) / 3, (x * x + z * z) / 3, (x * x + y * y) / 3);
    this.bounds.setCentered(this.centroid, halfExtents);
  }

  support(direction: Vec3, out: Vec3): Vec3 {
    const { x, y, z } = this.halfExtents;
    return out.set(direction.x < 0 ? -x : x, direction.y < 0 ? -y : y, direction.z < 0 ? -z : z);
  }

  getFace(out: Face, direction: Vec3): Face {
    return out.setPolygon(this.polytope, findBoxFace(direction));
  }

  cutLine(origin: Vec3, direction: Vec3, out: Passage): boolean {
    return throughBox(this.halfExtents, origin, direction, out);
  }

  override measurePoint(out: Separation): boolean {
    const { halfExtents } = this;
    const { normal, pointB } = out;
    const x = Math.abs(pointB.x) - halfExtents.x;
    const y = Math.abs(pointB.y) - halfExtents.y;
    const z = Math.abs(pointB.z) - halfExtents.z;
    const furthest = Math.max(x, y, z);
    // Outside, every face that the point is beyond has a part in the normal. Inside, only the nearest has.
    const isOutside = furthest > 0;
    const partY = isOutside ? Math.max(y, 0) : +(y === furthest);
    const partX = isOutside ? Math.max(x, 0) : +(x === furthest && partY === 0);
    const partZ = isOutside ? Math.max(z, 0) : 1 - partX - partY;
    const length = Math.sqrt(partX * partX + partY * partY + partZ * partZ);
    normal.x = (pointB.x < 0 ? 0 - partX : partX) / length;
    normal.y = (pointB.y < 0 ? 0 - partY : partY) / length;
    normal.z = (pointB.z < 0 ? 0 - partZ : partZ) / length;
    out.distance = isOutside ? length : furthest;
    return placePointA(out);
  }
}

function findBoxFace({ x, y, z }: Vec3): number {
  if (x * x > y * y && x * x > z * z) return x < 0 ? 1 : 0;
  return y * y > z * z ? (y < 0 ? 3 : 2) : z < 0 ? 5 : 4;
}
