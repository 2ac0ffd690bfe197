/** Where an axis is, and its direction among the joint's rows. Most are one row; a distance and a cone are lengths. */

import { MAX_CHORD_TURN } from '../../dynamics/solver/softness';
import { StepRecord } from '../../dynamics/solver/solver-memory';
import {
  abs,
  add,
  div,
  dot,
  length,
  less,
  max,
  min,
  mul,
  normalize,
  select,
  sqrt,
  sub,
  wide,
} from '../../kernel/arithmetic';
import { variables, type Wide, whenAny } from '../../kernel/tracer';
import { uniform } from '../../kernel/views';
import { Coordinate, LINEAR_ROWS } from '../joint-record';
import type { Axis, Bundle } from './rows';

/** Metres or radians. A shorter vector has no direction to speak of. */
const LEAST_LENGTH = 1e-9;

/** Newton steps toward the nearest point of an oval. */
const OVAL_ITERATIONS = 4;

/** The share of the aim along the chord which is left, for the square of the turn. */
export function fadeChord(squaredTurn: Wide): Wide {
  const excess = mul(squaredTurn, 1 / (MAX_CHORD_TURN * MAX_CHORD_TURN));
  return div(1, max(1, mul(excess, excess)));
}

interface Measure {
  position: Wide;
  direction: Wide[];
  drift: Wide;
}

/**
 * The length x of a vector of coordinates changes along the vector's own direction. A speed u across that direction
 * also takes it to √(x² + bend · h²·u²) within a substep, where `bend` is 1 for a path that is straight.
 */
function measureLength(parts: Wide[], speeds: Wide[], bend: (squaredLength: Wide) => Wide): Measure {
  const { substep, inverseSubstep } = uniform(StepRecord);
  const squared = dot(parts, parts);
  const position = sqrt(squared);
  const fallback = parts.map((_, i) => wide(i === 1 ? 1 : 0));
  const direction = select(less(LEAST_LENGTH, position), mul(parts, div(1, position)), fallback);
  const across = mul(sub(speeds, mul(dot(speeds, direction), direction)), substep);
  const reached = sqrt(max(add(squared, mul(dot(across, across), bend(squared))), 0));
  const share = fadeChord(div(dot(across, across), max(squared, LEAST_LENGTH * LEAST_LENGTH)));
  return { position, direction, drift: mul(sub(reached, position), inverseSubstep, share) };
}

/** A swinging axis follows a great circle, which bends by sin 2φ / 2φ. This has the same zeros, and is near enough between. */
function swingBend(squaredAngle: Wide): Wide {
  const share = mul(squaredAngle, 1 / (Math.PI * Math.PI));
  return div(mul(sub(1, mul(4, share)), sub(1, share)), add(1, mul(2, share)));
}

/**
 * The outward normal at the point of an ellipse that is nearest to p. For radii r it lies along pᵢ / (s + rᵢ²), where s
 * makes the vector zᵢ = rᵢ·pᵢ / (s + rᵢ²) a unit one. Newton's method on 1 / |z| climbs to that s without overshooting.
 */
function findOvalNormal(radii: Wide[], point: Wide[]): Wide[] {
  const p = point.map((part) => select(less(LEAST_LENGTH, abs(part)), part, LEAST_LENGTH));
  const squares = mul(radii, radii);
  // Counted from the lesser square, s stays positive and keeps its precision.
  const offsets = sub(squares, min(...squares));
  const scaled = mul(radii, p);
  let s = max(...sub(abs(scaled), offsets));
  for (let i = 0; i < OVAL_ITERATIONS; i++) {
    const divisors = add(offsets, s);
    const z = div(scaled, divisors);
    s = add(s, div(mul(sub(length(z), 1), dot(z, z)), dot(z, div(z, divisors))));
  }
  return normalize(div(p, add(offsets, s)));
}

/** An oval cone is an ellipse in the two swings. Its position is past `max` by as much as the swing is past the ellipse. */
function measureOval(axis: Axis, swings: Wide[], speeds: Wide[]): Measure {
  const radii = axis.ovalRadii;
  const direction = findOvalNormal(radii, swings);
  const reach = length(mul(radii, direction));
  const beyond = sub(dot(swings, direction), reach);
  // Near that point, the ellipse is a circle with its own radius of curvature.
  const fromCenter = add(div(mul(...radii, ...radii), mul(reach, reach, reach)), beyond);
  const { drift } = measureLength(mul(direction, max(fromCenter, 2 * LEAST_LENGTH)), speeds, () => wide(1));
  const squared = dot(swings, swings);
  const [curved, straight] = [swingBend(squared), wide(1)].map((bend) => measureLength(swings, speeds, () => bend));
  const bending = mul(sub(curved.drift, straight.drift), dot(straight.direction, direction));
  return { position: add(axis.max, beyond), direction, drift: add(drift, bending) };
}

function measureCone({ joint }: Bundle, axis: Axis, swings: Wide[], speeds: Wide[]): Measure {
  const cone = variables({ ...measureLength(swings, speeds, swingBend) });
  const isOval = less(0, axis.ovalRadii[0]);
  whenAny(isOval, () => {
    const oval = measureOval(axis, swings, speeds);
    cone.position = select(isOval, oval.position, cone.position);
    cone.direction = select(isOval, oval.direction, cone.direction);
    cone.drift = select(isOval, oval.drift, cone.drift);
  });
  // What a locked swing does is left to its lock.
  const direction = mul(cone.direction, sub(1, joint.locks.slice(Coordinate.SwingY)));
  return { position: cone.position, direction, drift: cone.drift };
}

/** Where an axis is, and its direction among the rows. Three rows have only the distance, and six all the others. */
export function measureAxis(bundle: Bundle, axis: Axis, coordinates: Wide[], speeds: Wide[]): Measure {
  if (coordinates.length === LINEAR_ROWS) return measureLength(coordinates, speeds, () => wide(1));
  const { coordinate } = axis;
  const is = (other: Coordinate) => less(abs(sub(coordinate, other)), 0.5);
  const cone = measureCone(bundle, axis, coordinates.slice(Coordinate.SwingY), speeds.slice(Coordinate.SwingY));
  const isCone = is(Coordinate.Cone);
  return {
    drift: select(isCone, cone.drift, 0),
    position: coordinates.reduce((found, value, row) => select(is(row), value, found), cone.position),
    direction: coordinates.map((_, row) =>
      select(is(row), 1, row < Coordinate.SwingY ? 0 : select(isCone, cone.direction[row - Coordinate.SwingY], 0)),
    ),
  };
}
