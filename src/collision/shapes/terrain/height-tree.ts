/** A quadtree over a heightfield. A node of level k is a square of 2ᵏ cells a side, with the range of its heights. */

import type { Bounds } from '../../../math/bounds';
import type { IntList } from '../../../math/int-list';
import type { SurfaceTree } from '../surface/tree-search';
import { BLOCK_CELLS, collectCell, type HeightBlocks, type HeightfieldData, HeightRange } from './height-grid';

/** A node's number is its level in these low bits, and above them its first sample. */
const LEVEL_BITS = 5;
const LEVEL_MASK = (1 << LEVEL_BITS) - 1;

/** The level of a block. Smaller squares read their samples, so that the tree takes a third of the blocks' memory. */
const BLOCK_LEVEL = 31 - Math.clz32(BLOCK_CELLS);

const range = new HeightRange();
const ALL_HEIGHTS = { low: -Infinity, high: Infinity };

export class HeightTree implements SurfaceTree {
  readonly root: number;
  /** For each level from that of the blocks up: low and high for each square, row by row. */
  private readonly levels: Float64Array[];

  constructor(
    private readonly field: HeightfieldData,
    blocks: HeightBlocks,
  ) {
    this.levels = [blocks.ranges];
    let level = BLOCK_LEVEL;
    while (1 << level < Math.max(field.columns, field.rows) - 1) this.levels.push(this.merge(level++));
    this.root = level;
  }

  getBounds(node: number, { min, max }: Bounds): boolean {
    const { columns, rows, scale } = this.field;
    const level = node & LEVEL_MASK;
    const row = ((node >> LEVEL_BITS) / columns) | 0;
    const column = (node >> LEVEL_BITS) - row * columns;
    const endRow = Math.min(row + (1 << level), rows - 1);
    const endColumn = Math.min(column + (1 << level), columns - 1);
    if (level < BLOCK_LEVEL) this.readSamples(column, endColumn, row, endRow);
    else {
      const at = 2 * ((row >> level) * squaresIn(columns, level) + (column >> level));
      range.low = this.levels[level - BLOCK_LEVEL][at];
      range.high = this.levels[level - BLOCK_LEVEL][at + 1];
    }
    // A negative scale exchanges the ends.
    min.x = ((scale.x < 0 ? endColumn : column) - (columns - 1) * 0.5) * scale.x;
    max.x = ((scale.x < 0 ? column : endColumn) - (columns - 1) * 0.5) * scale.x;
    min.y = (scale.y < 0 ? range.high : range.low) * scale.y;
    max.y = (scale.y < 0 ? range.low : range.high) * scale.y;
    min.z = ((scale.z < 0 ? endRow : row) - (rows - 1) * 0.5) * scale.z;
    max.z = ((scale.z < 0 ? row : endRow) - (rows - 1) * 0.5) * scale.z;
    return range.low <= range.high;
  }

  split(node: number, out: IntList): void {
    const { columns, rows } = this.field;
    const level = node & LEVEL_MASK;
    const row = ((node >> LEVEL_BITS) / columns) | 0;
    const column = (node >> LEVEL_BITS) - row * columns;
    if (level === 0) {
      const first = out.count;
      collectCell(this.field, column, row, ALL_HEIGHTS, out);
      for (let i = first; i < out.count; i++) out.items[i] = ~out.items[i];
      return;
    }
    for (let quarter = 0; quarter < 4; quarter++) {
      const x = column + ((quarter & 1) << (level - 1));
      const z = row + ((quarter >> 1) << (level - 1));
      if (x < columns - 1 && z < rows - 1) out.push(((z * columns + x) << LEVEL_BITS) | (level - 1));
    }
  }

  private readSamples(firstColumn: number, lastColumn: number, firstRow: number, lastRow: number): void {
    const { heights, columns } = this.field;
    range.low = Infinity;
    range.high = -Infinity;
    for (let row = firstRow; row <= lastRow; row++) {
      for (let at = row * columns + firstColumn; at <= row * columns + lastColumn; at++) {
        if (heights[at] < range.low) range.low = heights[at];
        if (heights[at] > range.high) range.high = heights[at];
      }
    }
  }

  /** The ranges of the level above this one. */
  private merge(level: number): Float64Array {
    const { columns, rows } = this.field;
    const fine = this.levels[level - BLOCK_LEVEL];
    const [fineWidth, width] = [squaresIn(columns, level), squaresIn(columns, level + 1)];
    const coarse = new Float64Array(2 * width * squaresIn(rows, level + 1));
    for (let i = 0; i < coarse.length; i++) coarse[i] = i & 1 ? -Infinity : Infinity;
    for (let i = 0; 2 * i < fine.length; i++) {
      const at = 2 * ((Math.floor(i / fineWidth) >> 1) * width + ((i % fineWidth) >> 1));
      coarse[at] = Math.min(coarse[at], fine[2 * i]);
      coarse[at + 1] = Math.max(coarse[at + 1], fine[2 * i + 1]);
    }
    return coarse;
  }
}

/** How many squares of a level cover the cells between this many samples. */
const squaresIn = (samples: number, level: number): number => ((samples - 2) >> level) + 1;
