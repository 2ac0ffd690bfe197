/**
 * Soft constraints (after Erin Catto, "Soft Constraints", GDC 2011).
 *
 * Treat a constraint with error C and effective mass m as a spring of angular frequency ω and damping ratio ζ, and
 * integrate it implicitly over a substep h. The impulse λ then satisfies
 *
 *     λ = massScale · (λ₀ − m · (Ċ + biasRate · C))
 *
 * where λ₀ is the impulse applied so far, biasRate = ω / (2ζ + hω), and massScale = a / (1 + a) with a = hω(2ζ + hω).
 * A rigid constraint is the same with a mass scale of 1.
 */

import type { Table } from '../../memory/table';
import type { Simulation } from '../simulation';
import { WorldRecord } from '../world-record';
import type { Group } from './groups';
import { StepRecord } from './solver-memory';

/** The spring of one kind of constraint: its frequency as a share of the substep rate, and its damping ratio. */
interface Spring {
  readonly frequencyShare: number;
  readonly dampingRatio: number;
}

export const CONTACT_SPRING: Spring = { frequencyShare: 1 / 8, dampingRatio: 10 };

/** Scenery is twice as stiff, so that a load cannot press a body through it. */
export const SCENERY_SPRING: Spring = { frequencyShare: 1 / 4, dampingRatio: 5 };

/** With two passes a substep, a loaded chain rings ever louder unless (hω)² is below 2. This share gives 1.6. */
export const JOINT_SPRING: Spring = { frequencyShare: 1 / 5, dampingRatio: 2 };

/** A loaded chain that closed its gaps as fast would toss its load. */
export const PROMOTED_JOINT_SPRING: Spring = { frequencyShare: 1 / 5, dampingRatio: 8 };

/** Metres or radians a second. A joint's error is corrected no faster than this, so that mending it flings nothing. */
export const MAX_CORRECTION = 4;

/** Writes a spring's bias rate and mass scale for a group to two floats of a record. */
export function writeSoftness(
  { world, solver }: Simulation,
  group: Group,
  spring: Spring,
  table: Table,
  slot: number,
  field: number,
): void {
  const rate = group.stiffness / solver.step.float(0, StepRecord.nominalStep);
  const omega = 2 * Math.PI * spring.frequencyShare * rate;
  // Damping grows with the stiffness, which keeps the bias rate down: a heavy body that is pushed out fast flies on.
  // But the passes settle their own errors only as fast as the bias rate, and boxes on a loaded pallet need that.
  const stiffening = group.stiffness / world.int(0, WorldRecord.substeps);
  const dampingRatio = spring.dampingRatio * (spring === CONTACT_SPRING ? Math.sqrt(stiffening) : stiffening);
  const substep = solver.step.float(0, StepRecord.dt) / group.substeps;
  const damping = 2 * dampingRatio + substep * omega;
  const a = substep * omega * damping;
  table.setFloat(slot, field, omega / damping);
  table.setFloat(slot, field + 1, a / (1 + a));
}

/** Radians in a substep. Beyond this the aim along the chord fades: it grows as the spin squared, and would feed the spin. */
export const MAX_CHORD_TURN = 0.5;
