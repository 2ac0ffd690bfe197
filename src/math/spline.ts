/**
 * The cubic spline through points in space: one cubic between each two knots, with slope and curvature continuous.
 *
 * With hᵢ the span after knot i, dᵢ the slope of its chord and Mᵢ the second derivative at the knot, the slopes meet if
 *
 *     hᵢ₋₁·Mᵢ₋₁ + 2·(hᵢ₋₁ + hᵢ)·Mᵢ + hᵢ·Mᵢ₊₁ = 6·(dᵢ − dᵢ₋₁)
 *
 * A closed spline has this at every knot. An open one ends in parabolas: the M at each end is that of its neighbour.
 */

import { Vec3 } from './vec3';

/** The diagonal is twice the rest of its row, so each Gauss–Seidel sweep at least halves the error. */
const SWEEPS = 50;

/** A place on a spline. Set `parameter`, and `evaluate` fills in the rest. */
export class SplinePoint {
  parameter = 0.5;
  /** The index of the knot before it. */
  span = 0;
  readonly value = new Vec3();
  /** The first and second derivatives by the parameter. */
  readonly slope = new Vec3();
  readonly bend = new Vec3();
}

export class Spline {
  /** For each span and each of x, y and z: the coefficients of 1, t, t² and t³, with t counted from its knot. */
  private readonly cubics: Float64Array;

  /** `knots` rise, and there is one for each point. The last point of a closed spline repeats the first. */
  constructor(
    readonly knots: Float64Array,
    points: readonly Vec3[],
    isClosed: boolean,
  ) {
    const spans = knots.length - 1;
    this.cubics = new Float64Array(12 * spans);
    const widths = knots.subarray(1).map((knot, i) => knot - knots[i]);
    for (const [part, key] of (['x', 'y', 'z'] as const).entries()) {
      const slopes = widths.map((width, i) => (points[i + 1][key] - points[i][key]) / width);
      const bends = solveBends(widths, slopes, isClosed);
      for (let i = 0; i < spans; i++) {
        const at = 12 * i + 4 * part;
        this.cubics[at] = points[i][key];
        this.cubics[at + 1] = slopes[i] - (widths[i] * (2 * bends[i] + bends[i + 1])) / 6;
        this.cubics[at + 2] = bends[i] / 2;
        this.cubics[at + 3] = (bends[i + 1] - bends[i]) / (6 * widths[i]);
      }
    }
  }

  evaluate(point: SplinePoint): SplinePoint {
    const { knots, cubics } = this;
    const { parameter, value, slope, bend } = point;
    let span = 0;
    for (let end = knots.length - 1; end - span > 1; ) {
      const middle = (span + end) >> 1;
      if (knots[middle] <= parameter) span = middle;
      else end = middle;
    }
    point.span = span;
    const t = parameter - knots[span];
    const x = 12 * span;
    const y = x + 4;
    const z = x + 8;
    value.x = cubics[x] + t * (cubics[x + 1] + t * (cubics[x + 2] + t * cubics[x + 3]));
    value.y = cubics[y] + t * (cubics[y + 1] + t * (cubics[y + 2] + t * cubics[y + 3]));
    value.z = cubics[z] + t * (cubics[z + 1] + t * (cubics[z + 2] + t * cubics[z + 3]));
    slope.x = cubics[x + 1] + t * (2 * cubics[x + 2] + 3 * t * cubics[x + 3]);
    slope.y = cubics[y + 1] + t * (2 * cubics[y + 2] + 3 * t * cubics[y + 3]);
    slope.z = cubics[z + 1] + t * (2 * cubics[z + 2] + 3 * t * cubics[z + 3]);
    bend.x = 2 * cubics[x + 2] + 6 * t * cubics[x + 3];
    bend.y = 2 * cubics[y + 2] + 6 * t * cubics[y + 3];
    bend.z = 2 * cubics[z + 2] + 6 * t * cubics[z + 3];
    return point;
  }
}

/** M, for one coordinate. */
function solveBends(widths: Float64Array, slopes: Float64Array, isClosed: boolean): Float64Array {
  const spans = widths.length;
  const bends = new Float64Array(spans + 1);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (let i = isClosed ? 0 : 1; i < spans; i++) {
      const before = (i + spans - 1) % spans;
      const others = widths[before] * bends[before] + widths[i] * bends[i + 1];
      bends[i] = (6 * (slopes[i] - slopes[before]) - others) / (2 * (widths[before] + widths[i]));
    }
    if (!isClosed) bends[0] = bends[1];
    bends[spans] = bends[isClosed ? 0 : spans - 1];
  }
  return bends;
}
