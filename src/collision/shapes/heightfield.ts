import { refuse } from '../../input/error';
import { checkOptions } from '../../input/options';
import { readInteger } from '../../input/scalars';
import { MAX_COORDINATE } from '../../input/vectors';
import { Bounds } from '../../math/bounds';
import type { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { readLength } from './dimensions';
import { COORDINATE_RANGE, checkLimit, isCoordinate, readListLength } from './points';
import { type Shape, ShapeKind } from './shape';
import { EdgeFlag, EdgeFrame } from './surface/edge-frame';
import type { SurfaceTree } from './surface/tree-search';
import { TriangleSurface } from './surface/triangle-surface';
import type { TriangleWalk } from './surface/walk';
import { GridWalk } from './terrain/grid-walk';
import {
  boundsToGrid,
  collectCell,
  GRID_TOLERANCE,
  HeightBlocks,
  type HeightfieldData,
  HeightRange,
} from './terrain/height-grid';
import { HeightTree } from './terrain/height-tree';
import type { Triangle } from './triangle';

/** What {@link heightfield} takes. */
export interface HeightfieldOptions {
  /** Metres, as `heights[row * columns + column]`. A NaN makes a hole of every triangle that touches it. */
  heights: ArrayLike<number>;
  /** The number of samples along X, at least 2. */
  columns: number;
  /** The number of samples along Z, at least 2. */
  rows: number;
  /** Metres from one sample to the next: one number, or `[alongX, alongZ]`. */
  cellSize: number | ArrayLike<number>;
}

const OPTIONS = new Set(['heights', 'columns', 'rows', 'cellSize']);

export const MAX_HEIGHTFIELD_SAMPLES = 20_000_000;

export function buildHeightfield(options: HeightfieldOptions): Shape {
  checkOptions(options, 'heightfield', OPTIONS);
  const columns = readInteger(options.columns, 'heightfield columns', 2, MAX_HEIGHTFIELD_SAMPLES);
  const rows = readInteger(options.rows, 'heightfield rows', 2, MAX_HEIGHTFIELD_SAMPLES);
  checkLimit(columns * rows, MAX_HEIGHTFIELD_SAMPLES, 'samples in this heightfield', 'Split the terrain into chunks.');
  const scale = readCellSize(options.cellSize);
  if (Math.max(scale.x * (columns - 1), scale.z * (rows - 1)) > 2 * MAX_COORDINATE) {
    refuse(
      'heightfield cellSize',
      options.cellSize,
      `small enough to stay within ±${MAX_COORDINATE.toExponential()} m`,
    );
  }
  return new HeightfieldShape({ heights: readHeights(options.heights, columns, rows), columns, rows, scale });
}

function readCellSize(cellSize: HeightfieldOptions['cellSize']): Vec3 {
  const name = 'heightfield cellSize';
  const pair = typeof cellSize === 'number' ? [cellSize, cellSize] : cellSize;
  if (pair?.length !== 2) refuse(name, cellSize, 'a number, or two numbers as [alongX, alongZ]');
  return new Vec3(readLength(pair[0], name), 1, readLength(pair[1], name));
}

function readHeights(given: ArrayLike<number>, columns: number, rows: number): Float64Array {
  const length = readListLength(given, 'heightfield heights', 'an array of numbers');
  if (length !== columns * rows) {
    const remedy = 'Columns and rows count samples, which are one more than the cells between them.';
    refuse('the length of heightfield heights', length, `columns × rows (${columns * rows})`, remedy);
  }
  const heights = new Float64Array(length);
  for (let i = 0; i < length; i++) {
    if (!(isCoordinate(given[i]) || Number.isNaN(given[i]))) {
      const name = `heightfield heights[${i}] (row ${Math.floor(i / columns)}, column ${i % columns})`;
      refuse(name, given[i], `${COORDINATE_RANGE}, or NaN for a hole`);
    }
    heights[i] = given[i];
  }
  return heights;
}

/** For each half of a cell, the far corners of the triangles across ab, bc and ca, in columns and rows from corner b. */
// biome-ignore format: one half a row
const NEIGHBOURS = new Int32Array([
  -1, 0,   1, 0,   1, -2,
  -1, 1,   1, -1,  -1, -1,
]);

const inGrid = new Bounds();
const point = new Vec3();
const frame = new EdgeFrame();
const heightRange = new HeightRange();

/**
 * Cell `row * (columns - 1) + column` holds the triangles numbered twice that, and one more, as in three.js's
 * `PlaneGeometry`. With columns to the right and rows downward, their corners are
 *
 *   a─c     c
 *   │╱     ╱│
 *   b     a─b
 */
export class HeightfieldShape extends TriangleSurface implements HeightfieldData {
  readonly type = 'heightfield';
  readonly kind = ShapeKind.Heightfield;
  readonly heights: Float64Array;
  readonly columns: number;
  readonly rows: number;
  readonly scale: Vec3;
  private readonly blocks: HeightBlocks;
  /** Made when a search first needs it, as few do. */
  private tree: HeightTree | null = null;

  /** Keeps the parts of `data`, which define the shape completely. */
  constructor(data: HeightfieldData) {
    const { heights, columns, rows, scale } = data;
    const isMirrored = scale.x * scale.y * scale.z < 0;
    super({ triangleCount: 2 * (columns - 1) * (rows - 1), tolerance: GRID_TOLERANCE, isMirrored });
    this.heights = heights;
    this.columns = columns;
    this.rows = rows;
    this.scale = scale;
    this.blocks = new HeightBlocks(data);
    const { low, high } = this.blocks.low <= this.blocks.high ? this.blocks : { low: 0, high: 0 };
    this.bounds.includePoint(point.set((1 - columns) / 2, low, (1 - rows) / 2).multiply(point, scale));
    this.bounds.includePoint(point.set((columns - 1) / 2, high, (rows - 1) / 2).multiply(point, scale));
  }

  findTriangles(bounds: Bounds, out: IntList, most = Infinity): boolean {
    const { min, max } = boundsToGrid(this, bounds, inGrid);
    const { columns, rows } = this;
    if (max.x < 0 || max.z < 0 || min.x > columns - 1 || min.z > rows - 1) return true;
    heightRange.low = min.y;
    heightRange.high = max.y;
    const firstColumn = Math.max(min.x, 0) | 0;
    const lastColumn = Math.min(max.x, columns - 2) | 0;
    const firstRow = Math.max(min.z, 0) | 0;
    const lastRow = Math.min(max.z, rows - 2) | 0;
    if ((lastRow - firstRow + 1) * (lastColumn - firstColumn + 1) > most) return false;
    for (let row = firstRow; row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) collectCell(this, column, row, heightRange, out);
    }
    return true;
  }

  getTree(): SurfaceTree {
    this.tree ??= new HeightTree(this, this.blocks);
    return this.tree;
  }

  getCorners(index: number, out: Triangle): Triangle {
    const half = index & 1;
    const row = ((index >> 1) / (this.columns - 1)) | 0;
    const column = (index >> 1) - row * (this.columns - 1);
    this.getSample(column, row + half, out.a);
    this.getSample(column + half, row + 1, this.isMirrored ? out.c : out.b);
    this.getSample(column + 1, row, this.isMirrored ? out.b : out.c);
    return out;
  }

  getSample(column: number, row: number, out: Vec3): Vec3 {
    const { columns, rows, scale } = this;
    out.x = (column - (columns - 1) * 0.5) * scale.x;
    out.y = this.heights[row * columns + column] * scale.y;
    out.z = (row - (rows - 1) * 0.5) * scale.z;
    return out;
  }

  protected findEdgeFlags(index: number, triangle: Triangle): number {
    const { columns, rows } = this;
    const half = index & 1;
    let flags = 0;
    for (let edge = 0; edge < 3; edge++) {
      const entry = 2 * (3 * half + (this.isMirrored ? 2 - edge : edge));
      const column = ((index >> 1) % (columns - 1)) + half + NEIGHBOURS[entry];
      const row = (((index >> 1) / (columns - 1)) | 0) + 1 + NEIGHBOURS[entry + 1];
      const isInside = column >= 0 && column < columns && row >= 0 && row < rows;
      const isJoined = isInside && !Number.isNaN(this.getSample(column, row, point).y);
      flags |= (EdgeFlag.BothSides & ~(isJoined ? frame.set(triangle, edge).sidesHiddenBy(point) : 0)) << edge;
    }
    return flags;
  }

  protected createWalk(): TriangleWalk {
    return new GridWalk(this, this.blocks);
  }
}
