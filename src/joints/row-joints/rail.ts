/**
 * The curve that a path joint follows: a cubic spline through its points, with knots as far apart as the points are.
 * Points in a line then give that line however they are spaced, and points on a circle very nearly give the circle.
 *
 * The spline's parameter t is only roughly a length. The true distance along the rail is the integral of |r′(t)|, which is
 * tabled at a few *stations* in each span and finished by Gauss–Legendre quadrature. Both t and the distance go on
 * without end: round and round a closed rail, and straight on past the ends of an open one. A rail never changes.
 */

import { Spline, SplinePoint } from '../../math/spline';
import { Vec3 } from '../../math/vec3';

const STATIONS_PER_SPAN = 8;

/** Metres. Neighbours nearer than this are one point, as when the last point of a loop repeats the first. */
const SAME_POINT = 1e-6;

/** Newton's method stops after a step shorter than this, in metres, or after so many steps. */
const LEAST_STEP = 1e-7;
const MAX_STEPS = 16;

/** Three-point Gauss–Legendre quadrature over [0, 1]. */
const GAUSS_PLACES = [0.1127016653792583, 0.5, 0.8872983346207417];
const GAUSS_WEIGHTS = [5 / 18, 8 / 18, 5 / 18];

/** A place on a rail. Set `parameter`, and `Rail.evaluate` fills in the vectors. */
export class RailPoint {
  parameter = 0.5;
  /** Metres from the first point, once `Rail.measure` has been called. */
  distance = 0.5;
  readonly position = new Vec3();
  readonly tangent = new Vec3();
  /** The change of the tangent for each metre. */
  readonly curvature = new Vec3();
  /** The same place on the spline itself: within one lap, and between the ends. */
  readonly onSpline = new SplinePoint();
}

const sample = new SplinePoint();
const offset = new Vec3();

/** The points without repeats. A closed list ends with its first point. */
export function listCorners(points: readonly Vec3[], isClosed: boolean): Vec3[] {
  const corners = [points[0]];
  for (const point of points) if (point.distance(corners[corners.length - 1]) > SAME_POINT) corners.push(point);
  if (!isClosed) return corners;
  while (corners.length > 1 && corners[corners.length - 1].distance(points[0]) <= SAME_POINT) corners.pop();
  return [...corners, points[0]];
}

export class Rail {
  /** Metres. */
  readonly length: number;
  /** 1/m, in its tightest bend. */
  readonly mostCurvature: number;
  /** The parameter at each station. */
  readonly stations: Float64Array;
  private readonly distances: Float64Array;
  /** 1/m: the size of the curvature at each station. */
  private readonly sharpness: Float64Array;
  private readonly spline: Spline;
  /** The parameter at the last station. */
  private readonly end: number;

  /** `corners` are from `listCorners`, and at least two. */
  constructor(
    corners: readonly Vec3[],
    readonly isClosed: boolean,
  ) {
    const knots = new Float64Array(corners.length);
    for (let i = 1; i < knots.length; i++) knots[i] = knots[i - 1] + corners[i].distance(corners[i - 1]);
    this.spline = new Spline(knots, corners, isClosed);
    this.end = knots[knots.length - 1];
    this.stations = Float64Array.from({ length: STATIONS_PER_SPAN * (knots.length - 1) + 1 }, (_, i) => {
      const span = Math.floor(i / STATIONS_PER_SPAN);
      const share = (i % STATIONS_PER_SPAN) / STATIONS_PER_SPAN;
      return share === 0 ? knots[span] : knots[span] + share * (knots[span + 1] - knots[span]);
    });
    this.distances = new Float64Array(this.stations.length);
    const point = new RailPoint();
    for (let i = 1; i < this.stations.length; i++) {
      point.onSpline.parameter = this.stations[i];
      this.distances[i] = this.integrate(i - 1, point).distance;
    }
    this.length = point.distance;
    this.sharpness = this.stations.map((parameter) => {
      point.parameter = parameter;
      return this.evaluate(point).curvature.length();
    });
    this.mostCurvature = this.sharpness.reduce((most, each) => Math.max(most, each));
  }

  evaluate(point: RailPoint): RailPoint {
    const { end } = this;
    const { parameter, onSpline, position, tangent, curvature } = point;
    onSpline.parameter = this.isClosed
      ? parameter - end * Math.floor(parameter / end)
      : Math.min(Math.max(parameter, 0), end);
    const { value, slope, bend } = this.spline.evaluate(onSpline);
    const beyond = this.isClosed ? 0 : parameter - onSpline.parameter;
    position.addScaled(value, slope, beyond);
    tangent.normalize(slope);
    curvature.projectOnPlane(bend, tangent).scale(curvature, beyond === 0 ? 1 / slope.lengthSquared() : 0);
    return point;
  }

  /** Sets the distance of a point that has been evaluated. */
  measure(point: RailPoint): RailPoint {
    const { parameter, slope } = point.onSpline;
    this.integrate(this.stationBefore(point), point);
    const beyond = point.parameter - parameter;
    point.distance += this.isClosed ? Math.round(beyond / this.end) * this.length : beyond * slope.length();
    return point;
  }

  /**
   * Slides `point` along the rail until it is nearest to `target`, by Newton's method on (target − r)·r′ = 0. It stays on
   * its own stretch where the rail crosses itself.
   */
  slide(point: RailPoint, target: Vec3): RailPoint {
    this.evaluate(point);
    for (let i = 0; i < MAX_STEPS; i++) {
      offset.sub(target, point.position);
      // Toward the centre of a bend, every part of it is equally near, and the full step would be endless.
      const stiffness = Math.max(1 - offset.dot(point.curvature), 0.5);
      const step = offset.dot(point.tangent) / stiffness;
      if (!(Math.abs(step) > LEAST_STEP)) break;
      point.parameter += step / point.onSpline.slope.length();
      this.evaluate(point);
    }
    return point;
  }

  /** Puts `point` at the place on the whole rail, in its first lap, that is nearest to `target`. Of equals, the first. */
  findNearest(point: RailPoint, target: Vec3): RailPoint {
    const { stations } = this;
    const start = new Vec3();
    const chord = new Vec3();
    let least = Infinity;
    let nearest = 0;
    for (let i = 0; i < stations.length; i++) {
      sample.parameter = stations[i];
      const { value } = this.spline.evaluate(sample);
      if (i > 0) {
        chord.sub(value, start);
        const share = Math.min(Math.max(offset.sub(target, start).dot(chord) / chord.lengthSquared(), 0), 1);
        const gap = offset.addScaled(offset, chord, -share).length();
        if (gap < least - SAME_POINT) {
          least = gap;
          nearest = stations[i - 1] + share * (stations[i] - stations[i - 1]);
        }
      }
      start.copy(value);
    }
    point.parameter = nearest;
    return this.slide(point, target);
  }

  /** Puts `point` this many metres from the first point. */
  findDistance(point: RailPoint, distance: number): RailPoint {
    let low = -Infinity;
    let high = Infinity;
    point.parameter = (distance * this.end) / this.length;
    // Newton's method, and bisection whenever that leaves what is known to hold the answer.
    for (let i = 0; i < 4 * MAX_STEPS; i++) {
      const step = distance - this.measure(this.evaluate(point)).distance;
      if (Math.abs(step) <= LEAST_STEP) break;
      if (step > 0) low = point.parameter;
      else high = point.parameter;
      const next = point.parameter + step / point.onSpline.slope.length();
      point.parameter = next >= low && next <= high ? next : (low + high) / 2;
    }
    return point;
  }

  /** Moves a point of a closed rail by whole laps, to be as near as it can to this distance. */
  chooseLap(point: RailPoint, distance: number): RailPoint {
    if (this.isClosed)
      point.parameter += this.end * Math.round((distance - this.measure(point).distance) / this.length);
    return point;
  }

  /** 1/m: the greatest curvature from a point that has been evaluated, to `reach` metres on. A negative reach looks back. */
  findSharpest(point: RailPoint, reach: number): number {
    const { distances, sharpness } = this;
    const count = distances.length - 1;
    let sharpest = 0;
    let piece = this.stationBefore(point);
    // The point may be at the far end of its own piece.
    let left = Math.abs(reach) + distances[piece + 1] - distances[piece];
    for (let i = 0; i < count && left > 0 && piece >= 0 && piece < count; i++) {
      sharpest = Math.max(sharpest, sharpness[piece], sharpness[piece + 1]);
      left -= distances[piece + 1] - distances[piece];
      piece += reach < 0 ? -1 : 1;
      if (this.isClosed) piece = (piece + count) % count;
    }
    return sharpest;
  }

  /** A place where the rail doubles back on itself, and so has no direction; or null. */
  findCusp(): Vec3 | null {
    const point = new RailPoint();
    const before = new Vec3();
    for (const [i, parameter] of this.stations.entries()) {
      point.parameter = parameter;
      const { tangent, position } = this.evaluate(point);
      if (i > 0 && !(tangent.dot(before) > 0)) return position;
      before.copy(tangent);
    }
    return null;
  }

  private stationBefore({ onSpline }: RailPoint): number {
    let station = STATIONS_PER_SPAN * onSpline.span;
    while (station + 2 < this.stations.length && this.stations[station + 1] <= onSpline.parameter) station++;
    return station;
  }

  /** Sets the point's distance within one lap, from that of a station just before it. */
  private integrate(station: number, point: RailPoint): RailPoint {
    const start = this.stations[station];
    const width = point.onSpline.parameter - start;
    point.distance = this.distances[station];
    for (let i = 0; i < GAUSS_PLACES.length; i++) {
      sample.parameter = start + GAUSS_PLACES[i] * width;
      point.distance += GAUSS_WEIGHTS[i] * width * this.spline.evaluate(sample).slope.length();
    }
    return point;
  }
}
