/** Shapes, each saved as the numbers that define it exactly. Long arrays go in a section of their own, one after another. */

import { BoxShape } from '../collision/shapes/box';
import { CapsuleShape, createCapsule } from '../collision/shapes/capsule';
import { ConeShape } from '../collision/shapes/cone';
import { HullShape } from '../collision/shapes/convex-hull';
import { CylinderShape, createCylinder } from '../collision/shapes/cylinder';
import { MIN_LENGTH } from '../collision/shapes/dimensions';
import type { Frustum } from '../collision/shapes/frustum';
import { HeightfieldShape, MAX_HEIGHTFIELD_SAMPLES } from '../collision/shapes/heightfield';
import { joinFaces, MAX_HULL_VERTICES } from '../collision/shapes/hull/build-hull';
import { plane } from '../collision/shapes/plane';
import { COORDINATE_RANGE, isCoordinate, readPoints } from '../collision/shapes/points';
import { type ColliderKind, type Shape, ShapeKind } from '../collision/shapes/shape';
import { SphereShape } from '../collision/shapes/sphere';
import type { TaperedCapsuleShape } from '../collision/shapes/tapered-capsule';
import { MAX_MESH_TRIANGLES, MeshShape } from '../collision/shapes/triangle-mesh';
import { refuse } from '../input/error';
import { readBoolean, readChoice, readInRange, readInteger } from '../input/scalars';
import { MAX_COORDINATE, readVector } from '../input/vectors';
import { Vec3 } from '../math/vec3';
import { refuseSave } from './container';
import { type Item, readItem, readList } from './json';
import { toList } from './properties';

type Numbers = Float64Array | Int32Array;

/** Hands out the arrays in turn. Each byte is used once, so no file can ask for more memory than its own size. */
class ArrayReader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  take<T extends Numbers>(Type: { new (buffer: ArrayBuffer): T; BYTES_PER_ELEMENT: number }, length: number): T {
    const start = this.at;
    this.at += length * Type.BYTES_PER_ELEMENT;
    if (this.at > this.bytes.length) refuseSave('its shapes need more numbers than it holds.');
    return new Type(this.bytes.slice(start, this.at).buffer);
  }
}

interface Codec<T> {
  describe(shape: T, arrays: Numbers[]): Item;
  build(item: Item, name: string, arrays: ArrayReader): Shape;
}

/** Half of a length, with room for the rounding of a scaled one. */
const readHalf = (value: unknown, name: string) => readInRange(value, name, MIN_LENGTH / 4, MAX_COORDINATE);

function checkIndices(indices: Int32Array, count: number, name: string): void {
  const stray = indices.find((index) => index < 0 || index >= count);
  if (stray !== undefined) refuse(`An index of ${name}`, stray, `below ${count}`);
}

/** Every edge must be walked once each way, and the faces must make a sphere (Euler's formula). */
function isClosed(loops: number[][], vertexCount: number): boolean {
  const walks = loops.flatMap((loop) => loop.map((tail, i) => [tail, loop[(i + 1) % loop.length]]));
  const keys = new Set(walks.map(([tail, head]) => tail * vertexCount + head));
  return (
    keys.size === walks.length &&
    walks.every(([tail, head]) => tail !== head && keys.has(head * vertexCount + tail)) &&
    new Set(loops.flat()).size === vertexCount &&
    vertexCount - walks.length / 2 + loops.length === 2
  );
}

const hull: Codec<HullShape> = {
  describe({ polytope: { vertexCount, vertices, faceCount, planes, faceStarts, faceVertices } }, arrays) {
    arrays.push(vertices, planes);
    const faces = Array.from({ length: faceCount }, (_, i) => [
      ...faceVertices.subarray(faceStarts[i], faceStarts[i + 1]),
    ]);
    return { vertexCount, faces };
  },
  build(item, name, arrays) {
    const vertexCount = readInteger(item.vertexCount, `${name}.vertexCount`, 4, MAX_HULL_VERTICES);
    const readCorner = (value: unknown) => readInteger(value, `A corner of ${name}`, 0, vertexCount - 1);
    const loops = readList(item.faces, `${name}.faces`).map((face) =>
      readList(face, `A face of ${name}`).map(readCorner),
    );
    if (loops.some((loop) => loop.length < 3) || !isClosed(loops, vertexCount)) refuseSave(`${name} is not closed.`);
    const vertices = arrays.take(Float64Array, 3 * vertexCount);
    const planes = arrays.take(Float64Array, 4 * loops.length);
    readPoints(vertices, `${name} vertices`);
    const isSound = planes.every((value, i) => Math.abs(value) <= (i % 4 === 3 ? 2 * MAX_COORDINATE : 2));
    const shape = isSound ? new HullShape(joinFaces(vertices, loops, planes)) : null;
    return shape && shape.volume > 0 ? shape : refuseSave(`${name} encloses no volume.`);
  },
};

const mesh: Codec<MeshShape> = {
  describe({ vertices, indices, triangleCount, doubleSided, isMirrored }, arrays) {
    arrays.push(vertices, indices);
    return { vertexCount: vertices.length / 3, triangleCount, doubleSided, isMirrored };
  },
  build(item, name, arrays) {
    const vertexCount = readInteger(item.vertexCount, `${name}.vertexCount`, 3, 3 * MAX_MESH_TRIANGLES);
    const triangleCount = readInteger(item.triangleCount, `${name}.triangleCount`, 1, MAX_MESH_TRIANGLES);
    const doubleSided = readBoolean(item.doubleSided, `${name}.doubleSided`);
    const vertices = arrays.take(Float64Array, 3 * vertexCount);
    const indices = arrays.take(Int32Array, 3 * triangleCount);
    readPoints(vertices, `${name} vertices`);
    checkIndices(indices, vertexCount, name);
    return new MeshShape({ vertices, indices, doubleSided }, readBoolean(item.isMirrored, `${name}.isMirrored`));
  },
};

const terrain: Codec<HeightfieldShape> = {
  describe({ heights, columns, rows, scale }, arrays) {
    // The bits of a NaN differ between hosts, and the same world should give the same file on all.
    arrays.push(heights.map((height) => (Number.isNaN(height) ? Number.NaN : height)));
    return { columns, rows, scale: toList(scale) };
  },
  build(item, name, arrays) {
    const columns = readInteger(item.columns, `${name}.columns`, 2, MAX_HEIGHTFIELD_SAMPLES);
    const rows = readInteger(item.rows, `${name}.rows`, 2, Math.floor(MAX_HEIGHTFIELD_SAMPLES / columns));
    const scale = readVector(item.scale, `${name}.scale`, new Vec3());
    if (scale.x * scale.y * scale.z === 0) refuse(`${name}.scale`, item.scale, 'other than 0 on every axis');
    const heights = arrays.take(Float64Array, columns * rows);
    const stray = heights.find((height) => !isCoordinate(height) && !Number.isNaN(height));
    if (stray !== undefined) refuse(`A height of ${name}`, stray, COORDINATE_RANGE);
    return new HeightfieldShape({ heights, columns, rows, scale });
  },
};

const roundCodec = (Round: typeof CylinderShape | typeof ConeShape): Codec<CylinderShape | ConeShape> => ({
  describe: ({ radius, halfHeight }) => ({ radius, halfHeight }),
  build: (item, name) =>
    new Round(readHalf(item.radius, `${name}.radius`), readHalf(item.halfHeight, `${name}.halfHeight`)),
});

const taperedCodec = (create: typeof createCapsule, least: number): Codec<Frustum | TaperedCapsuleShape> => ({
  describe: ({ radius, topRadius, halfHeight }) => ({ radius, topRadius, halfHeight }),
  build(item, name) {
    const radius = readInRange(item.radius, `${name}.radius`, least, MAX_COORDINATE);
    const topRadius = readInRange(item.topRadius, `${name}.topRadius`, least, MAX_COORDINATE);
    readHalf(Math.max(radius, topRadius), `The greater radius of ${name}`);
    return create(radius, topRadius, readHalf(item.halfHeight, `${name}.halfHeight`));
  },
});

/** By the `type` that is saved. */
const CODECS = {
  sphere: {
    describe: ({ radius }: SphereShape) => ({ radius }),
    build: (item, name) => new SphereShape(readHalf(item.radius, `${name}.radius`)),
  },
  box: {
    describe: ({ halfExtents }: BoxShape) => ({ halfExtents: toList(halfExtents) }),
    build(item, name) {
      const [x, y, z] = readList(item.halfExtents, `${name}.halfExtents`, 3).map((half) =>
        readHalf(half, `${name}.halfExtents`),
      );
      return new BoxShape(new Vec3(x, y, z));
    },
  },
  capsule: {
    describe: ({ radius, halfSegment }: CapsuleShape) => ({ radius, halfSegment }),
    build: (item, name) =>
      new CapsuleShape(
        readHalf(item.radius, `${name}.radius`),
        readInRange(item.halfSegment, `${name}.halfSegment`, 0, MAX_COORDINATE),
      ),
  },
  cylinder: roundCodec(CylinderShape),
  cone: roundCodec(ConeShape),
  taperedCapsule: taperedCodec(createCapsule, MIN_LENGTH / 4),
  taperedCylinder: taperedCodec(createCylinder, 0),
  convexHull: hull,
  triangleMesh: mesh,
  heightfield: terrain,
  plane: { describe: () => ({}), build: () => plane() },
} satisfies Record<string, Codec<never>>;

const SAVED_TYPES: Record<ColliderKind, keyof typeof CODECS> = {
  [ShapeKind.Sphere]: 'sphere',
  [ShapeKind.Box]: 'box',
  [ShapeKind.Capsule]: 'capsule',
  [ShapeKind.Cylinder]: 'cylinder',
  [ShapeKind.Cone]: 'cone',
  [ShapeKind.TaperedCapsule]: 'taperedCapsule',
  [ShapeKind.TaperedCylinder]: 'taperedCylinder',
  [ShapeKind.Hull]: 'convexHull',
  [ShapeKind.Mesh]: 'triangleMesh',
  [ShapeKind.Heightfield]: 'heightfield',
  [ShapeKind.Plane]: 'plane',
};

const TYPES = Object.values(SAVED_TYPES);

/** Numbers the shapes in the order in which they are first asked for. */
export class ShapeWriter {
  readonly items: Item[] = [];
  private readonly arrays: Numbers[] = [];
  private readonly numbers = new Map<Shape, number>();

  numberOf(shape: Shape): number {
    if (!this.numbers.has(shape)) {
      this.numbers.set(shape, this.items.length);
      const type = SAVED_TYPES[shape.kind as ColliderKind];
      this.items.push({ type, ...CODECS[type].describe(shape as never, this.arrays) });
    }
    return this.numbers.get(shape) as number;
  }

  packArrays(): Uint8Array {
    const bytes = new Uint8Array(this.arrays.reduce((sum, { byteLength }) => sum + byteLength, 0));
    let at = 0;
    for (const { buffer, byteOffset, byteLength } of this.arrays) {
      bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
      at += byteLength;
    }
    return bytes;
  }
}

export function readShapes(items: unknown, arrayBytes: Uint8Array): Shape[] {
  const arrays = new ArrayReader(arrayBytes);
  return readList(items, 'shapes').map((value, i) => {
    const name = `shapes[${i}]`;
    const item = readItem(value, name);
    return CODECS[readChoice(item.type, `${name}.type`, TYPES)].build(item, name, arrays);
  });
}
