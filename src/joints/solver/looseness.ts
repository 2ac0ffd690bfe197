/**
 * How far a joint would give if it were left to iteration, as a multiple of what could be seen.
 *
 * There it is a spring of the frequency ω, made for the masses of its own two bodies, so a load λ opens it by K·λ / ω², with K
 * as in rows.ts. A gap that lasts is seen sooner than one that passes. The first is reckoned from the loads of the last two
 * looks, and the second from what may come before the next: the weight of the heaviest body near, or a blow.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ConstraintRecord, Solving } from '../../dynamics/constraint-record';
import { IslandRecord, Survey } from '../../dynamics/islands/island-record';
import type { Simulation } from '../../dynamics/simulation';
import { StepRecord } from '../../dynamics/solver/solver-memory';
import { JOINT_OMEGA, NOMINAL_GRAVITY } from '../../dynamics/stiffness/allowances';
import { WorldRecord } from '../../dynamics/world-record';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Table } from '../../memory/table';
import { AxisRecord, Coordinate, Form, JointKind, JointRecord } from '../joint-record';

/** A gap can be seen from this many metres, or this share of a body's radius. Along a chain, the gaps add up. */
const VISIBLE = { gap: 7e-4, ofRadius: 0.004 };

/** This share of the heaviest body's weight, or of an added force, is reckoned to load a joint from its weakest side. */
const FORESEEN_SHARE = 0.3;

/** A gap that may only be passing counts at this share of its size. */
const PASSING_SHARE = 0.05;

/** A blow opens a joint by about this share of the way that the striker goes in a substep, times the root of their ratio of mass. */
const BLOW_SHARE = 0.3;

/** A spring or a motor fights its neighbours if it can undo this share of its bodies' speed in a substep, or 0.1 m/s. */
const STIFF_SHARE = 0.1;

/** That of a joint whose load is not yet known. It is only just more than is allowed. */
const UNTRIED = 1.05;

const velocity = new Vec3();

/** Writes it to the joint's constraint. `isInChain` says whether its assembly has other joints. */
export function measureLooseness(
  simulation: Simulation,
  joints: Table,
  axes: Table,
  joint: number,
  isInChain: boolean,
): void {
  const { constraints, islands, world, solver } = simulation;
  const { f32, f64, i32 } = simulation.bodies;
  const record = joint * ConstraintRecord.size;
  const substep = solver.step.f32[StepRecord.nominalStep] / world.int(0, WorldRecord.substeps);
  let reach = Infinity;
  let heaviest = 0;
  let strongest = 0;
  let squaredSpeed = 0;
  // The speed for a unit of push, by turning and by shifting; the spin for a unit of turn; and what the last torque gave.
  let mobility = 0;
  let inverseMass = 0;
  let turning = 0;
  let bending = 0;
  for (let side = 0; side < 2; side++) {
    const body = constraints.i32[record + ConstraintRecord.nodes + side];
    const at = body * BodyRecord.size;
    if (f32[at + BodyRecord.isDynamic] === 0) {
      squaredSpeed = Math.max(
        squaredSpeed,
        simulation.bodies.vector(body, BodyRecord.linearVelocity, velocity).lengthSquared(),
      );
      continue;
    }
    const anchor = (joint * JointRecord.size + (side === 0 ? JointRecord.anchorA : JointRecord.anchorB)) >> 1;
    const center = (at + BodyRecord.localCenter) >> 1;
    const x = joints.f64[anchor] - f64[center];
    const y = joints.f64[anchor + 1] - f64[center + 1];
    const z = joints.f64[anchor + 2] - f64[center + 2];
    const inertia = at + BodyRecord.inverseInertia;
    const trace = f32[inertia] + f32[inertia + 1] + f32[inertia + 2];
    const aboutArm =
      f32[inertia] * x * x +
      f32[inertia + 1] * y * y +
      f32[inertia + 2] * z * z +
      2 * (f32[inertia + 3] * x * y + f32[inertia + 4] * x * z + f32[inertia + 5] * y * z);
    const squaredArm = x * x + y * y + z * z;
    inverseMass += 1 / f64[(at + BodyRecord.mass) >> 1];
    mobility += (trace * squaredArm - aboutArm) / 2;
    turning += trace / 3;
    bending +=
      constraints.f32[record + ConstraintRecord.wrenches + side] *
      Math.max(Math.sqrt(squaredArm), f32[at + BodyRecord.reach]);
    strongest = Math.max(strongest, f32[at + BodyRecord.formerForce]);
    reach = Math.min(reach, f32[at + BodyRecord.reach]);
    const survey = i32[at + BodyRecord.island] * IslandRecord.size + IslandRecord.survey;
    heaviest = islands.f32[survey + Survey.HeaviestMass];
    squaredSpeed = Math.max(squaredSpeed, islands.f32[survey + Survey.SquaredSpeed]);
  }

  const load =
    constraints.f32[record + ConstraintRecord.force] + constraints.f32[record + ConstraintRecord.torque] / reach;
  const stretching = load > 0 ? constraints.f32[record + ConstraintRecord.burden] / load : 0;
  const firstAxis = joints.int(joint, JointRecord.firstAxis);
  // A lone joint's locks are solved together as it is, whatever its arms.
  const weakest = isInChain || firstAxis !== NONE ? inverseMass + mobility : inverseMass;
  const foreseen = FORESEEN_SHARE * Math.max(NOMINAL_GRAVITY * heaviest, strongest) * weakest;
  const give = (substep * substep) / (JOINT_OMEGA * JOINT_OMEGA);
  // The exact solve leaves no gap to be measured, so there the torque is taken at its worst.
  const bent = constraints.i32[record + ConstraintRecord.solving] === Solving.Iterated ? 0 : bending;
  const gap = Math.max(give * Math.max(stretching, bent), constraints.f32[record + ConstraintRecord.gap]);
  const lasting = Math.min(gap, constraints.f32[record + ConstraintRecord.formerGap]);
  constraints.f32[record + ConstraintRecord.formerGap] = gap;
  const passing = Math.max(gap, give * foreseen, BLOW_SHARE * Math.sqrt(squaredSpeed * heaviest * weakest) * substep);
  let looseness = Math.max(lasting, PASSING_SHARE * passing) / Math.min(VISIBLE.gap, VISIBLE.ofRadius * reach);

  // A chain that has borne nothing yet may be about to bear anything.
  if (isInChain && load === 0 && constraints.f32[record + ConstraintRecord.looseness] === 0)
    looseness = Math.max(looseness, UNTRIED);

  // The rows of gears, pulleys and paths lean on each other and on the joints round them.
  if (joints.int(joint, JointRecord.kind) >= JointKind.Gear) looseness = Infinity;

  const mayFight = isInChain && joints.int(joint, JointRecord.form) !== Form.Point;
  for (let axis = firstAxis; mayFight && axis !== NONE; axis = axes.int(axis, AxisRecord.next)) {
    const at = axis * AxisRecord.size;
    const omega = 2 * Math.PI * axes.f64[(at + AxisRecord.frequency) >> 1];
    const impedance = axes.f32[at + AxisRecord.mass] * omega;
    const damping =
      axes.f64[(at + AxisRecord.damping) >> 1] + 2 * axes.f64[(at + AxisRecord.dampingRatio) >> 1] * impedance;
    const drag = damping + substep * (axes.f64[(at + AxisRecord.stiffness) >> 1] + impedance * omega);
    const response = axes.f32[at + AxisRecord.coordinate] < Coordinate.Twist ? weakest : turning;
    const share = (drag + axes.f64[(at + AxisRecord.maxForce) >> 1]) * substep * response;
    if (share > STIFF_SHARE) looseness = Infinity;
  }
  constraints.f32[record + ConstraintRecord.looseness] = looseness;
}
