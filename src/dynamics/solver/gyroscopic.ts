/**
 * Gyroscopic torque on a body that has joints: Euler's equation I·ω̇ + ω × I·ω = 0, in its principal axes. Such a body
 * must turn by just the angular velocity that its joints allowed, so it cannot follow the path of free-rotation.ts.
 *
 * The implicit midpoint rule keeps both the energy and the size of the angular momentum, where backward Euler loses
 * a tenth of it in seconds. With Δ the change over a substep h and ω̄ = ω + Δ/2, it asks for
 *
 *     I·Δ + h · ω̄ × I·ω̄ = 0
 *
 * One Newton step from Δ = 0 is enough. Its Jacobian has the columns Iₖ + h/2 · (ω × Iₖ + eₖ × I·ω).
 * The scale of I cancels, so only its shape is needed.
 */

import {
  add,
  cross,
  div,
  dot,
  less,
  min,
  mul,
  rotate,
  select,
  sqrt,
  sub,
  unrotate,
  type WideQuat,
  type WideVector,
  wide,
} from '../../kernel/arithmetic';
import type { Wide } from '../../kernel/tracer';

/**
 * In world axes: the angular velocity after a substep, and the mean one by which the body should turn during it.
 * `rotation` is that of the principal axes.
 */
export function precess(angular: WideVector, rotation: WideQuat, momentRoots: WideVector, substep: Wide) {
  const moments = mul(momentRoots, momentRoots);
  const omega = unrotate(rotation, angular);
  const momentum = mul(moments, omega);
  const [i, j, k] = moments;
  const [x, y, z] = omega;
  const [p, q, r] = mul(sub([k, i, j], [j, k, i]), mul(substep, 0.5));
  const a = [i, mul(q, z), mul(r, y)];
  const b = [mul(p, z), j, mul(r, x)];
  const c = [mul(p, y), mul(q, x), k];

  // Cramer's rule.
  const cofactors = [cross(b, c), cross(c, a), cross(a, b)];
  const determinant = dot(a, cofactors[0]);
  const torque = cross(momentum, omega);
  const factor = select(less(0, determinant), div(substep, determinant), 0);
  const change = cofactors.map((cofactor) => mul(dot(cofactor, torque), factor));

  // One Newton step is not exact at hundreds of radians a second. It must never add energy.
  const solved = add(omega, change);
  const kept = min(wide(1), sqrt(div(dot(omega, momentum), dot(solved, mul(moments, solved)))));
  const ended = mul(solved, kept);
  const mean = mul(add(omega, ended), 0.5);

  // By the end of the substep the body's axes have turned too. This is Rodrigues' formula for just that turn.
  const tangent = halfTangent(mul(mean, substep));
  const across = cross(tangent, ended);
  const turned = add(ended, mul(add(across, cross(tangent, across)), div(2, add(1, dot(tangent, tangent)))));
  return { angular: rotate(rotation, turned), mean: rotate(rotation, mean) };
}

/** rad². The series means nothing beyond this, and must not overflow. */
const MAX_TURN_SQUARED = 100;

/** A turn by θ is the quaternion (axis · tan(θ/2), 1), normalised. Two terms of the tangent's series are plenty. */
export const halfTangent = (turn: WideVector): WideVector =>
  mul(turn, add(1 / 2, mul(min(dot(turn, turn), MAX_TURN_SQUARED), 1 / 24)));
