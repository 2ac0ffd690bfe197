/**
 * The rows of a joint, in which its kernels work.
 *
 * Legend: r is the arm from a centre of mass to the anchor; v and ω are velocities; m and I are masses and inertias.
 * At the anchor, B moves against A with
 *
 *     u = (v_B + ω_B × r_B) − (v_A + ω_A × r_A)        ω = ω_B − ω_A
 *
 * A linear row is a direction n, and its speed is n·u. An angular row is a vector a, and its speed is a·ω. An impulse λ
 * on a row is the push λ·n at the anchor or the turn λ·a, on B, and its opposite on A. The impulses change the speeds
 * by K·λ. For rows along the world's axes, with [r] the matrix of r ×, and sums over the two bodies,
 *
 *         ⎡ Σ 1/m − [r]·I⁻¹·[r]     −Σ [r]·I⁻¹ ⎤
 *     K = ⎢                                    ⎥
 *         ⎣     Σ I⁻¹·[r]              Σ I⁻¹   ⎦
 *
 * All the locked rows are solved together, with K's inverse. Solved one after another they would fight: on a long arm
 * nearly every push is also a turn, and a door would sag on its hinge and feel its spring with the wrong inertia.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { MotionRecord, ResponseRecord, StepRecord } from '../../dynamics/solver/solver-memory';
import {
  add,
  all,
  atMost,
  buildMatrix,
  combine,
  cross,
  div,
  dot,
  inverseOrZero,
  less,
  max,
  min,
  mul,
  narrow,
  rowsOf,
  sub,
  transform,
  type WideMatrix,
  type WideVector,
  wide,
  zeros,
} from '../../kernel/arithmetic';
import { forRange, Integer } from '../../kernel/integers';
import {
  type Address,
  type Int,
  lanewise,
  region,
  type Slots,
  variables,
  type Wide,
  when,
  whenAny,
} from '../../kernel/tracer';
import { bundled, element, gathered, loadInt, loadSlots, uniform } from '../../kernel/views';
import { LANES } from '../../memory/record';
import { Form, LINEAR_ROWS, MAX_AXES, ROW_COUNT } from '../joint-record';
import { AxisBundle, JointBundle } from './joint-memory';

/**
 * This share of each block's trace is added to K's diagonal. It keeps rounding from making K singular, as it would be
 * for a small body on a long arm. It slows the solver's convergence by as little, and leaves no lasting error.
 */
const PADDING_SHARE = 5e-7;

/** K takes a body to move this share as easily on a locked axis as on a free one. */
const LOCK_GIVE = 0.03;

const jointAt = (at: Address) => bundled(JointBundle, at);
const axisAt = (at: Address) => bundled(AxisBundle, at);

export type Axis = ReturnType<typeof axisAt>;

/** Four joints of one form, with as many axes each. */
export interface Bundle {
  joint: ReturnType<typeof jointAt>;
  lane: Int;
  slots: Slots;
  rowCount: number;
  isSliding: Int;
  /** Whether the bodies' rotations matter, and not just the anchors. */
  hasFrames: Int;
  forEachAxis(trace: (axis: Axis, index: Int) => void): void;
}

const bundleAt = (lane: Int) => element(region('jointBundle'), lane, JointBundle.size);

function readHeader(lane: Int): { form: Int; axisCount: Int } {
  const at = bundleAt(lane);
  return { form: loadInt(at, LANES * JointBundle.form), axisCount: loadInt(at, LANES * JointBundle.axisCount) };
}

/** Runs `trace` on each bundle from the group's first up to `laneCount`. It is traced once for each of the row counts given. */
export function forEachBundle(
  laneCount: Int,
  trace: (bundle: Bundle) => void,
  rowCounts = [LINEAR_ROWS, ROW_COUNT],
  header = readHeader,
  firstLane = uniform(StepRecord).firstJointLane,
): void {
  forRange(firstLane, laneCount, LANES, (lane) => {
    const { form, axisCount } = header(lane);
    const isSliding = Integer.equal(form, Form.Sliding);
    const hasFrames = Integer.less(Form.Point, form);
    const joint = jointAt(bundleAt(lane));
    const forEachAxis = (visit: (axis: Axis, index: Int) => void) =>
      forRange(0, axisCount, 1, (index) => {
        const first = element(region('jointAxisBundle'), lane, MAX_AXES * AxisBundle.size);
        visit(axisAt(element(first, index, LANES * AxisBundle.size)), index);
      });
    for (const rowCount of rowCounts) {
      const run = () =>
        lanewise(() => {
          trace({
            joint,
            lane,
            slots: loadSlots(element(region('jointLanes'), lane)),
            rowCount,
            isSliding,
            hasFrames,
            forEachAxis,
          });
        });
      if (rowCounts.length === 1) run();
      else when(rowCount === LINEAR_ROWS ? Integer.equal(form, Form.Point) : hasFrames, run);
    }
  });
}

export const inThrees = (parts: Wide[]): WideVector[] => [0, 3, 6].map((start) => parts.slice(start, start + 3));

/** The dot product of `v` with each of the rows. */
export const along = (rows: WideVector[], v: WideVector): WideVector => rows.map((row) => dot(row, v));

/** `value` as it is, unless the joints slide: then `change` is made to it. */
export function ifSliding(bundle: Bundle, value: Wide[], change: (rows: WideVector[]) => Wide[]): Wide[] {
  if (bundle.rowCount === LINEAR_ROWS) return value;
  const result = variables({ value });
  when(bundle.isSliding, () => {
    result.value = change(inThrees(bundle.joint.linearRows));
  });
  return result.value;
}

/**
 * Where three or more joints take turns at one body, they can chase each other round it, and with warm starts the chase
 * grows until the body is thrown away. So each is told that it has only a share of the body's mass, which makes their
 * order matter little (after Tonge and others, "Mass Splitting", 2012). A chain needs none of this, and gets none.
 * The joints that anchor a hub to scenery are solved last, and share its mass only among themselves.
 */
export const massSplits = (jointCount: Wide): Wide => max(mul(jointCount, 0.5), 1);

/**
 * A body's locked axes can leave a row with no way to move, and K singular: the least error would then ask for a boundless
 * impulse. So K is told that they give a little. The body does not give, and rows that can be met are still met in the end.
 * Returns the inverse mass to assume on a locked axis, and the inverse inertia to add about each of the world's axes.
 */
export function giveOfLocks(slots: Slots, motion: Slots, arm: WideVector): { linear: Wide; angular: WideVector } {
  const response = gathered(ResponseRecord, motion);
  const stiffest = min(...response.inverseMass, ...response.inverseInertia.slice(0, 3));
  const give = variables({ linear: wide(0), angular: zeros(3) });
  whenAny(all(less(0, response.isDynamic), atMost(stiffest, 0)), () => {
    const { isDynamic, mass, angularFreedom, inverseInertia } = gathered(BodyRecord, slots);
    const [kilograms] = narrow([mass]);
    const least = min(...inverseInertia.slice(0, 3));
    const aboutAnchor = div(least, add(1, mul(least, kilograms, dot(arm, arm))));
    give.linear = mul(LOCK_GIVE, isDynamic, inverseOrZero(kilograms));
    give.angular = mul(sub(1, angularFreedom), mul(LOCK_GIVE, aboutAnchor));
  });
  return { linear: give.linear, angular: give.angular };
}

/** K, for the arms, inertias and rows that the bundle holds. */
export function inverseMassMatrix(bundle: Bundle): Wide[][] {
  const { joint } = bundle;
  const [splitsA, splitsB] = joint.splits;
  const [a, b] = [
    { arm: joint.armA, inertia: addDiagonal(mul(joint.inverseInertiaA, splitsA), joint.giveA) },
    { arm: joint.armB, inertia: addDiagonal(mul(joint.inverseInertiaB, splitsB), joint.giveB) },
  ].map(({ arm, inertia }) => {
    // How the anchor moves for a turn about each axis, and then for a push along each.
    const byTurn = rowsOf(inertia).map((spin) => cross(spin, arm));
    const byPush = arm.map((_, i) => cross(column(byTurn, i), arm));
    return { inertia, byTurn, linear: buildMatrix((i, j) => byPush[i][j]) };
  });
  const linear = pad(addDiagonal(add(a.linear, b.linear), joint.assumedInverseMass));
  if (bundle.rowCount === LINEAR_ROWS) return rowsOf(linear);

  const angularRows = inThrees(joint.angularRows);
  const byTurn = a.byTurn.map((motion, i) => add(motion, b.byTurn[i]));
  const mixed = angularRows.map((row) => combine(row, byTurn));
  const blocks = ifSliding(bundle, [...linear, ...mixed.flat()], (rows) => [
    ...project(linear, rows),
    ...mixed.flatMap((motion) => along(rows, motion)),
  ]);
  const lowerLeft = inThrees(blocks.slice(linear.length));
  const lowerRight = rowsOf(project(pad(add(a.inertia, b.inertia)), angularRows));
  return [
    ...rowsOf(blocks).map((row, i) => [...row, ...column(lowerLeft, i)]),
    ...lowerLeft.map((row, i) => [...row, ...lowerRight[i]]),
  ];
}

const column = (rows: WideVector[], index: number): WideVector => rows.map((row) => row[index]);

const addDiagonal = (matrix: WideMatrix, diagonal: WideVector): WideMatrix =>
  matrix.map((entry, i) => (i < 3 ? add(entry, diagonal[i]) : entry));

function pad(matrix: WideMatrix): WideMatrix {
  const padding = mul(add(...matrix.slice(0, 3)), PADDING_SHARE);
  return addDiagonal(matrix, [padding, padding, padding]);
}

/** The matrix as the rows see it. */
function project(matrix: WideMatrix, rows: WideVector[]): WideMatrix {
  const products = rows.map((row) => transform(matrix, row));
  return buildMatrix((i, j) => dot(rows[i], products[j]));
}

export interface Velocity {
  linear: WideVector;
  angular: WideVector;
}

export function loadVelocities({ joint }: Bundle): Velocity[] {
  return [joint.motionA, joint.motionB].map(([source]) => {
    const { linear, angular } = gathered(MotionRecord, source);
    return { linear, angular };
  });
}

export function rowSpeeds(bundle: Bundle, [a, b]: Velocity[]): Wide[] {
  const { joint } = bundle;
  const u = sub(add(b.linear, cross(b.angular, joint.armB)), add(a.linear, cross(a.angular, joint.armA)));
  const linear = ifSliding(bundle, u, (rows) => along(rows, u));
  if (bundle.rowCount === LINEAR_ROWS) return linear;
  return [...linear, ...along(inThrees(joint.angularRows), sub(b.angular, a.angular))];
}

/** Applies an impulse on each row. */
export function applyImpulses(bundle: Bundle, [a, b]: Velocity[], impulses: Wide[]): void {
  const { joint } = bundle;
  const linear = impulses.slice(0, LINEAR_ROWS);
  const push = ifSliding(bundle, linear, (rows) => combine(linear, rows));
  const turn = bundle.rowCount > LINEAR_ROWS ? combine(impulses.slice(LINEAR_ROWS), inThrees(joint.angularRows)) : null;
  const torque = (arm: WideVector) => (turn ? add(cross(arm, push), turn) : cross(arm, push));
  joint.totalImpulse = add([...push, ...(turn ?? [])], joint.totalImpulse);

  const motionA = gathered(MotionRecord, joint.motionA[1]);
  motionA.linear = sub(a.linear, mul(joint.inverseMassA, push));
  motionA.angular = sub(a.angular, transform(joint.inverseInertiaA, torque(joint.armA)));
  const motionB = gathered(MotionRecord, joint.motionB[1]);
  motionB.linear = add(b.linear, mul(joint.inverseMassB, push));
  motionB.angular = add(b.angular, transform(joint.inverseInertiaB, torque(joint.armB)));
}
