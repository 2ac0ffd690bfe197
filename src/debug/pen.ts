import type { Bounds } from '../math/bounds';
import type { Pose } from '../math/pose';
import { Vec3 } from '../math/vec3';

/** Coloured lines, laid out as a graphics card takes them: two vertices to a line, and three numbers to a vertex. */
export interface DebugLines {
  /** How many lines there are. */
  count: number;
  /** x, y, z for each vertex, in metres from the `origin` that was asked for. */
  positions: Float32Array;
  /** Red, green and blue for each vertex, from 0 to 1, in sRGB. */
  colors: Float32Array;
}

const NUMBERS_PER_LINE = 6;
const FIRST_CAPACITY = 256;

const AXES = ['x', 'y', 'z'] as const;
const from = new Vec3();
const to = new Vec3();

/** The whole of the buffer that `view` is the start of. */
const roomOf = (view: Float32Array) => (view.byteOffset === 0 ? new Float32Array(view.buffer) : view);

function enlarge(array: Float32Array): Float32Array {
  const larger = new Float32Array(Math.max(2 * array.length, FIRST_CAPACITY * NUMBERS_PER_LINE));
  larger.set(array);
  return larger;
}

/** Metres: the size of the mark at a joint's anchor. */
export const ANCHOR_REACH = 0.08;

/** Writes lines over whatever `out` held, and into larger arrays once those are full. */
export class Pen {
  /** 0xRRGGBB, for the lines that follow. */
  color = 0;
  private positions: Float32Array;
  private colors: Float32Array;
  private length = 0;

  constructor(
    private readonly out: DebugLines,
    private readonly origin: Vec3,
  ) {
    this.positions = roomOf(out.positions);
    this.colors = roomOf(out.colors);
  }

  line(start: Vec3, end: Vec3): void {
    if (this.length + NUMBERS_PER_LINE > this.positions.length) this.positions = enlarge(this.positions);
    if (this.length + NUMBERS_PER_LINE > this.colors.length) this.colors = enlarge(this.colors);
    this.vertex(start);
    this.vertex(end);
  }

  /** `lines` has six numbers for each, in the space of `pose`. */
  outline(lines: Float64Array, pose: Pose): void {
    for (let i = 0; i < lines.length; i += NUMBERS_PER_LINE) {
      this.line(pose.toWorld(from.load(lines, i), from), pose.toWorld(to.load(lines, i + 3), to));
    }
  }

  /** Three lines through a point, along the world's axes. */
  cross(point: Vec3, reach: number): void {
    for (const axis of AXES) {
      from.copy(point)[axis] -= reach;
      to.copy(point)[axis] += reach;
      this.line(from, to);
    }
  }

  box({ min, max }: Bounds): void {
    for (let corner = 0; corner < 8; corner++) {
      from.set(corner & 1 ? max.x : min.x, corner & 2 ? max.y : min.y, corner & 4 ? max.z : min.z);
      for (let bit = 0; bit < 3; bit++) {
        if (corner & (1 << bit)) continue;
        to.copy(from)[AXES[bit]] = max[AXES[bit]];
        this.line(from, to);
      }
    }
  }

  finish(): DebugLines {
    const { out, length } = this;
    out.count = length / NUMBERS_PER_LINE;
    out.positions = this.positions.subarray(0, length);
    out.colors = this.colors.subarray(0, length);
    return out;
  }

  /** The origin is taken off in double precision, so lines far out in the world lose nothing. */
  private vertex(point: Vec3): void {
    const { positions, colors, length, origin, color } = this;
    positions[length] = point.x - origin.x;
    positions[length + 1] = point.y - origin.y;
    positions[length + 2] = point.z - origin.z;
    colors[length] = (color >> 16) / 255;
    colors[length + 1] = ((color >> 8) & 255) / 255;
    colors[length + 2] = (color & 255) / 255;
    this.length = length + 3;
  }
}
