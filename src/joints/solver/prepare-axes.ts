/** Copies a joint's axes into its bundle at the start of a step. */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ConstraintRecord } from '../../dynamics/constraint-record';
import { IslandRecord, Survey } from '../../dynamics/islands/island-record';
import { MAX_CORRECTION } from '../../dynamics/solver/softness';
import { StepRecord } from '../../dynamics/solver/solver-memory';
import { MAX_MAGNITUDE } from '../../input/scalars';
import {
  abs,
  add,
  all,
  any,
  clamp,
  div,
  less,
  max,
  min,
  mul,
  narrow,
  select,
  single,
  sub,
  wide,
  zeros,
} from '../../kernel/arithmetic';
import { integer } from '../../kernel/integers';
import { type Int, type Mask, variables, type Wide, whenAny } from '../../kernel/tracer';
import { gathered, uniform } from '../../kernel/views';
import { AxisRecord, Coordinate, JointRecord } from '../joint-record';
import { STALL_ACCELERATION } from '../stall';
import { UNBOUNDED } from './axis-parts';
import type { Axis, Bundle } from './rows';

/** Metres or radians. Stands for an infinite limit, which times a mass of zero would be NaN. */
export const FARTHEST_LIMIT = 1e10;

/** Radians. An oval cone is at least this wide, so that it has a boundary with a direction. */
const LEAST_SWING = 1e-3;

/** Metres. A line of no length has no direction, and a load that was wound right in would be flung to and fro through it. */
const SHORTEST_WINCH = 0.004;

const recordOf = (axis: Axis) => gathered(AxisRecord, axis.slot);

/** The stiffness and the damping of a spring that may be given either way: k = m·ω², and c = 2·ζ·m·ω. */
function tune(settings: Wide[], mass: Wide): Wide[] {
  const [stiffness, damping, frequency, dampingRatio] = narrow(settings);
  const omega = mul(frequency, 2 * Math.PI);
  const impedance = min(mul(min(mass, MAX_MAGNITUDE), omega), MAX_MAGNITUDE);
  return min(add([stiffness, damping], mul([omega, mul(2, dampingRatio)], impedance)), MAX_MAGNITUDE);
}

/**
 * A limit that is moved on every step is a wall in motion, and hands its speed to what it pushes. One that is set to a new
 * place once must not: over one step its speed would be huge. So a limit moves no faster than it was told to in the last
 * step, and gains no more than `MAX_CORRECTION` a step. The rest of its move is an error like any other.
 */
function prepareLimitSpeeds(axis: Axis): void {
  const { dt } = uniform(StepRecord);
  const { limitMotion } = recordOf(axis);
  const asked = div(limitMotion.slice(0, 2), dt);
  const speeds = limitMotion.slice(2).map((allowed, side) => clamp(asked[side], min(allowed, 0), max(allowed, 0)));
  axis.limitSpeeds = speeds;
  [axis.min, axis.max] = sub([axis.min, axis.max], mul(speeds, dt));
}

/** After the step: sets the speeds that the limits may have in the next. */
export function storeLimitSpeeds(axis: Axis): void {
  const record = recordOf(axis);
  const asked = div(record.limitMotion.slice(0, 2), uniform(StepRecord).dt);
  const next = axis.limitSpeeds.map((speed, side) =>
    clamp(asked[side], sub(min(speed, 0), MAX_CORRECTION), add(max(speed, 0), MAX_CORRECTION)),
  );
  record.limitMotion = [...zeros(2), ...next];
}

/** What few axes have. For the rest, this writes what `prepareAxes` did. */
function prepareExtras(axis: Axis): void {
  const record = recordOf(axis);
  const { mass } = record;
  [axis.stiffness, axis.damping] = tune(
    [record.stiffness, record.damping, record.frequency, record.dampingRatio],
    mass,
  );
  const { limitStiffness, limitDamping, limitFrequency, limitDampingRatio } = record;
  const limitSpring = tune([limitStiffness, limitDamping, limitFrequency, limitDampingRatio], mass);
  axis.limitSpring = limitSpring;
  axis.bounciness = select(less(0, add(...limitSpring)), 0, single(record.bounciness));
  axis.targetSpeed = single(record.targetSpeed);
  axis.springCap = min(mul(single(record.springCap), uniform(StepRecord).substep), UNBOUNDED);
  const radii = narrow([record.max, record.maxAboutZ]);
  axis.ovalRadii = select(less(radii[1], 0), 0, max(radii, LEAST_SWING));
  prepareLimitSpeeds(axis);
}

const isDistance = ({ coordinate }: Axis): Mask => less(abs(sub(coordinate, Coordinate.Distance)), 0.5);

export const isLinear = (axis: Axis): Mask => any(less(axis.coordinate, Coordinate.Twist), isDistance(axis));

/** The force or the torque at which a motor with no cap stalls. */
function measureStall({ slots }: Bundle, axis: Axis): Wide {
  const stalls = gathered(ConstraintRecord, slots).nodes.map((slot) => {
    const { isDynamic, island, mass, reach } = gathered(BodyRecord, slot);
    const heaviest = max(gathered(IslandRecord, island).survey[Survey.HeaviestMass], single(mass));
    return select(less(0, isDynamic), mul(heaviest, select(isLinear(axis), 1, reach)), 0);
  });
  return mul(max(...stalls), STALL_ACCELERATION);
}

/** Returns 1 if any axis has extras. */
export function prepareAxes(bundle: Bundle): Int {
  const { substep } = uniform(StepRecord);
  const state = variables({ slot: gathered(JointRecord, bundle.slots).firstAxis, found: integer(0) });
  bundle.forEachAxis((axis) => {
    const { slot } = state;
    const record = gathered(AxisRecord, slot);
    axis.slot = slot;
    axis.coordinate = record.coordinate;
    for (const key of ['min', 'max'] as const) axis[key] = clamp(single(record[key]), -FARTHEST_LIMIT, FARTHEST_LIMIT);
    for (const key of ['stiffness', 'damping', 'target', 'speed'] as const) axis[key] = single(record[key]);
    const [cap, friction] = narrow([record.maxForce, record.friction]);
    [axis.maxImpulse, axis.frictionImpulse] = mul([cap, friction], substep);
    axis.stallImpulse = axis.maxImpulse;
    const isUncapped = less(UNBOUNDED, axis.maxImpulse);
    whenAny(isUncapped, () => {
      axis.stallImpulse = select(isUncapped, mul(measureStall(bundle, axis), substep), axis.maxImpulse);
    });
    const isWinch = all(isDistance(axis), less(0, cap));
    axis.min = select(isWinch, max(axis.min, min(axis.max, SHORTEST_WINCH)), axis.min);
    axis.impulses = mul(record.forces, substep);
    axis.springCap = wide(UNBOUNDED);
    axis.springSoftening = wide(1);
    for (const key of ['targetSpeed', 'bounciness'] as const) axis[key] = wide(0);
    for (const key of ['limitSpring', 'limitSpeeds', 'ovalRadii', 'rebounds'] as const) axis[key] = zeros(2);
    whenAny(less(0, add(record.hasExtras, ...abs(record.limitMotion))), () => {
      prepareExtras(axis);
      state.found = integer(1);
    });
    state.slot = record.next;
  });
  return state.found;
}
