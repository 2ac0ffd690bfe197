/**
 * How a body turns when nothing acts on it: the Euler top. The scheme keeps the energy and the angular momentum vector
 * exactly, at any spin and for any shape; only the timing along the true path is approximate.
 *
 * Legend: everything is in the principal axes. l is the direction of the angular momentum L, and w₁, w₂, w₃ are the
 * inverse moments, w₂ the middle one. With k = (w₂ − w₃) / (w₁ − w₃), and time in units of 1 / (|L| · (w₁ − w₃)),
 * Euler's equations are
 *
 *     l̇₁ = −k·l₂·l₃        l̇₂ = l₃·l₁        l̇₃ = −(1 − k)·l₁·l₂
 *
 * Their solutions are Jacobi's elliptic functions, so the addition theorem of those carries l on by any time, given
 * sn, cn and dn of that time. An error in their amplitude is only an error of the time.
 *
 * The body then turns so that L stays put in the world. Its angular velocity is w₂·L + (w₁ − w₂)·L₁·e₁ + (w₃ − w₂)·L₃·e₃,
 * so it twists about e₁, makes the least turn that lines l up again, and precesses about L. For a body with two equal
 * moments, k is 0 and that is the exact motion.
 */

import {
  add,
  clamp,
  cross,
  div,
  dot,
  length,
  less,
  max,
  min,
  mul,
  multiplyQuats,
  normalize,
  select,
  sqrt,
  sub,
  type WideQuat,
  type WideVector,
} from '../../kernel/arithmetic';
import type { Wide } from '../../kernel/tracer';

/** Added to a float and taken away again, this rounds it to a whole number. */
const ROUNDER = 1.5 * (1 << 23);

/** Keeps divisors and quaternions from being 0, and is too small to change any other. */
const TINY = 1e-18;

/**
 * The amplitude am(u, m) is taken as u / √(1 + this · m·u²). A third would match its series. This is a little more, so
 * that at m = 1 it stays under π/2 as the true one does, and a spin about the middle axis stays there.
 */
const AMPLITUDE_LAG = 0.42;

/** sin(θ/2) and cos(θ/2), both times some factor: a Padé approximant of the tangent, good to 0.001 rad for any angle. */
function halveAngle(angle: Wide): [Wide, Wide] {
  const turns = sub(add(mul(angle, 1 / (2 * Math.PI)), ROUNDER), ROUNDER);
  const x = clamp(sub(mul(angle, 0.5), mul(turns, Math.PI)), -2, 2);
  const squared = mul(x, x);
  return [mul(x, sub(1, mul(squared, 10 / 105))), add(1, mul(squared, sub(mul(squared, 1 / 105), 45 / 105)))];
}

/** sin θ and cos θ, from what `halveAngle` gives. */
function doubleAngle([sine, cosine]: Wide[]): Wide[] {
  const [above, below] = [mul(sine, sine), mul(cosine, cosine)];
  return mul([mul(2, sine, cosine), sub(below, above)], div(1, add(above, below)));
}

/** l, after `time`. */
function solveEuler([l1, l2, l3]: WideVector, k: Wide, time: Wide): WideVector {
  const rest = sub(1, k);
  // The squares of the rates at which l would circle the first axis, and the third. It circles the faster.
  const first = mul(rest, add(mul(l1, l1), mul(k, l2, l2)));
  const third = mul(k, add(mul(l3, l3), mul(rest, l2, l2)));
  const faster = max(first, third, TINY);
  const slower = min(first, third);
  const rate = sqrt(faster);
  const amplitude = div(mul(rate, time), sqrt(add(1, mul(AMPLITUDE_LAG, slower, time, time))));
  const [sn, cn] = doubleAngle(halveAngle(amplitude));
  const s = div(sn, rate);
  const dn = sqrt(add(mul(cn, cn), mul(sub(faster, slower), s, s)));
  const [c, d] = select(less(first, third), [dn, cn], [cn, dn]);
  // The theorem's common divisor is whatever keeps the length at 1.
  return normalize([
    sub(mul(l1, d), mul(k, s, l2, l3, c)),
    add(mul(l2, c, d), mul(s, l1, l3)),
    sub(mul(l3, c), mul(rest, s, l1, l2, d)),
  ]);
}

/** The angular momentum after `duration`, and the turn made, which is not normalised. The momentum must not be 0. */
export function rotateFreely(momentum: WideVector, [w1, w2, w3]: WideVector, duration: Wide) {
  const size = length(momentum);
  const start = mul(momentum, div(1, size));
  const time = mul(size, duration);
  const spread = sub(w1, w3);
  const end = solveEuler(start, div(sub(w2, w3), spread), mul(spread, time));

  const twist = halveAngle(mul(sub(w1, w2), add(start[0], end[0]), 0.5, time));
  const [sine, cosine] = doubleAngle(twist);
  const twisted = [end[0], sub(mul(cosine, end[1]), mul(sine, end[2])), add(mul(sine, end[1]), mul(cosine, end[2]))];
  const between = add(twisted, start);
  const [x, y, z] = cross(twisted, between);
  const w = add(mul(dot(between, between), 0.5), TINY);
  const [p, q] = twist;
  const linedUp = [
    add(mul(x, q), mul(w, p)),
    add(mul(y, q), mul(z, p)),
    sub(mul(z, q), mul(y, p)),
    sub(mul(w, q), mul(x, p)),
  ];

  const meanSquare = mul(add(mul(start[2], start[2]), mul(end[2], end[2])), 0.5);
  const [along, scalar] = halveAngle(mul(add(w2, mul(sub(w3, w2), meanSquare)), time));
  const turn: WideQuat = multiplyQuats([...mul(start, along), scalar], linedUp);
  return { momentum: mul(end, size), turn };
}
