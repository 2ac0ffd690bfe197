/**
 * Contacts keep a body's inertia and arms as they were at the start of the step, while the body turns. A rod's spin
 * about its length has almost no energy; seen against an axis that is out of date, it is a tumble with a great deal.
 *
 * So during a step, the solver holds a body's angular velocity in its *start frame*: as the spin of a body that has not
 * turned, and has the same energy. Whatever energy a contact takes from the one, it takes from the other.
 *
 * Legend: in principal axes, y = √I·ω is the *scaled spin*, whose squared length is twice the energy. Any rotation of y
 * keeps that. The start frame's y is the true one, rotated by the turn made so far with its part about each axis scaled by
 *
 *     g = (1, min(1, I₁/I₃)³, min(1, I₁/I₂)³).
 *
 * Where the moments are alike, g = 1 leaves ω as it is in the world, and a ball or a wheel rolls on as it should. A rod's
 * tumble has g near 0, so its spin is carried along with its length, as its contacts' arms would be. Every g keeps the
 * energy. With a lower power, a long roller begins to wobble at a lower speed.
 */

import {
  add,
  combine,
  conjugate,
  cross,
  div,
  dot,
  less,
  min,
  mul,
  multiplyQuats,
  normalize,
  rotate,
  sub,
  swing,
  unrotate,
  vectorPart,
  type WideQuat,
  type WideVector,
  wide,
} from '../../kernel/arithmetic';
import type { Mask, Wide } from '../../kernel/tracer';
import { rotateFreely } from './free-rotation';

/** The axes that `q` turns to. If rounding has left it off unit length, they are off in length only, and not in direction. */
function scaledAxesOf(q: WideQuat): WideVector[] {
  const [x, y, z, w] = q;
  const [xx, yy, zz, ww] = mul(q, q);
  const [xy, xz, yz, wx, wy, wz] = mul([x, x, y, w, w, w], [y, z, z, x, y, z], 2);
  return [
    [sub(add(ww, xx), add(yy, zz)), add(xy, wz), sub(xz, wy)],
    [sub(xy, wz), sub(add(ww, yy), add(xx, zz)), add(yz, wx)],
    [add(xz, wy), sub(yz, wx), sub(add(ww, zz), add(xx, yy))],
  ];
}

/** Four bodies' principal axes at the start of the step. */
export class StartFrame {
  readonly axes: WideVector[];
  /** √I, to some scale, and its inverse. */
  readonly roots: WideVector;
  readonly inverseRoots: WideVector;
  /** g */
  readonly shares: WideVector;

  constructor({ startAxes, momentRoots }: { startAxes: WideQuat; momentRoots: WideVector }) {
    const [first, second, third] = mul(momentRoots, momentRoots);
    const ratios = min(div(first, [third, second]), 1);
    this.axes = scaledAxesOf(startAxes);
    this.roots = momentRoots;
    this.inverseRoots = div(1, momentRoots);
    this.shares = [wide(1), ...mul(ratios, ratios, ratios)];
  }

  fromWorld = (vector: WideVector): WideVector => this.axes.map((axis) => dot(axis, vector));
  toWorld = (vector: WideVector): WideVector => combine(vector, this.axes);
  scaleSpin = (angular: WideVector): WideVector => mul(this.roots, this.fromWorld(angular));
  unscaleSpin = (scaled: WideVector): WideVector => this.toWorld(mul(this.inverseRoots, scaled));
  /** A rotation in world axes, in these. */
  turnFromWorld = (turn: WideQuat): WideQuat => [...this.fromWorld(vectorPart(turn)), turn[3]];
  /** The rotation that takes the true y to the start frame's, for a body that has made this turn. */
  carry = (turn: WideQuat): WideQuat => normalize([...mul(this.shares, vectorPart(turn)), turn[3]]);
}

/** The true angular velocity of a body that has turned by `rotation`, from that in its start frame. All in world axes. */
export function trueSpin(frame: StartFrame, angular: WideVector, rotation: WideQuat): WideVector {
  const change = swing(conjugate(frame.carry(frame.turnFromWorld(rotation))), frame.scaleSpin(angular));
  return rotate(rotation, add(angular, frame.unscaleSpin(change)));
}

/** The other way: the angular velocity in the start frame, from the true one. */
export function startSpin(frame: StartFrame, angular: WideVector, rotation: WideQuat): WideVector {
  const unturned = unrotate(rotation, angular);
  const change = swing(frame.carry(frame.turnFromWorld(rotation)), frame.scaleSpin(unturned));
  return add(unturned, frame.unscaleSpin(change));
}

export const isSlenderLink = (bundle: { isSlenderLink: Wide }): Mask => less(0, bundle.isSlenderLink);

/** Lets a body turn freely for a substep. Returns its new rotation, not normalised, and the change in `angular`. */
export function tumble(frame: StartFrame, angular: WideVector, rotation: WideQuat, substep: Wide) {
  const { roots, inverseRoots } = frame;
  const before = frame.turnFromWorld(rotation);
  const scaled = frame.scaleSpin(angular);
  const momentum = mul(roots, unrotate(frame.carry(before), scaled));
  const free = rotateFreely(momentum, mul(inverseRoots, inverseRoots), substep);
  const after = multiplyQuats(before, free.turn);
  return {
    rotation: [...frame.toWorld(vectorPart(after)), after[3]],
    change: frame.unscaleSpin(sub(rotate(frame.carry(after), mul(inverseRoots, free.momentum)), scaled)),
  };
}

/**
 * How far gyroscopic torque will change `angular` in half a substep. Contacts are shown that much more, and the body
 * then turns without it, as in the RATTLE scheme: else they would let it sink and then stop it, and so sap a spinning top.
 *
 * In the start frame, y turns with an angular velocity n, where nᵢ = (cᵢ − c₂)·yᵢ and cᵢ = gᵢ / √Iᵢ + Iᵢ / √(I₁·I₂·I₃).
 * The forecast fades as that turn nears a radian in a substep.
 */
export function foreseePrecession(frame: StartFrame, angular: WideVector, substep: Wide): WideVector {
  const { roots, inverseRoots, shares } = frame;
  const scaled = frame.scaleSpin(angular);
  const c = add(mul(shares, inverseRoots), mul(roots, roots, mul(...inverseRoots)));
  const turn = mul(sub(c, c[1]), scaled, substep);
  const squared = dot(turn, turn);
  return frame.unscaleSpin(mul(cross(turn, scaled), div(0.5, add(1, mul(squared, squared)))));
}
