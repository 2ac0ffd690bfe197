/**
 * The principal axes and moments of an inertia tensor: its eigenvectors and eigenvalues, by Jacobi's method. Each round
 * turns the axes about one of themselves, by the angle that clears the largest entry off the diagonal.
 */

import { Quat } from './quat';
import { SymmetricMatrix } from './symmetric-matrix';
import type { Vec3 } from './vec3';

/** An entry off the diagonal that is less than this share of the trace is taken for 0. */
const NEGLIGIBLE_SHARE = 1e-14;

/** The method converges quadratically, and takes about ten rounds. */
const MAX_ROUNDS = 24;

const turned = new SymmetricMatrix();
const turn = new Quat();

/**
 * Writes the rotation that takes the principal axes to those of `inertia`, and the moments about them. The second
 * moment is the middle one, and the first is the one whose inverse differs most from its: the length of a rod, or the
 * axle of a wheel.
 */
export function findPrincipalAxes(inertia: SymmetricMatrix, axes: Quat, moments: Vec3): void {
  axes.identity();
  turned.scale(inertia, 1);
  const negligible = NEGLIGIBLE_SHARE * (inertia.xx + inertia.yy + inertia.zz);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { xx, yy, zz, xy, xz, yz } = turned;
    const largest = Math.max(Math.abs(xy), Math.abs(xz), Math.abs(yz));
    if (largest <= negligible) break;
    if (largest === Math.abs(yz)) turn.set(halfTangent(yz, yy - zz), 0, 0, 1);
    else if (largest === Math.abs(xz)) turn.set(0, halfTangent(xz, zz - xx), 0, 1);
    else turn.set(0, 0, halfTangent(xy, xx - yy), 1);
    axes.normalize(axes.multiply(axes, turn));
    turned.rotate(turn.conjugate(axes), inertia);
  }

  moments.set(turned.xx, turned.yy, turned.zz);
  for (let shifts = 0; shifts < 2 && (moments.x - moments.y) * (moments.y - moments.z) < 0; shifts++) {
    moments.set(moments.y, moments.z, moments.x);
    axes.multiply(axes, turn.set(0.5, 0.5, 0.5, 0.5));
  }
  const { x, y, z } = moments;
  if (Math.abs((x - y) * z) >= Math.abs((y - z) * x)) return;
  moments.set(z, y, x);
  axes.multiply(axes, turn.set(0, Math.SQRT1_2, 0, Math.SQRT1_2));
}

/** tan(θ/2), for the least angle θ with tan 2θ = 2 · entry / difference. */
function halfTangent(entry: number, difference: number): number {
  const root = Math.sqrt(difference * difference + 4 * entry * entry);
  const tangent = (2 * entry) / (difference < 0 ? difference - root : difference + root);
  return tangent / (1 + Math.sqrt(1 + tangent * tangent));
}
