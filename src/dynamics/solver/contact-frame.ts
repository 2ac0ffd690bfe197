/**
 * The contact frame, in which the contact kernels work.
 *
 * Legend: n, t₁, t₂ are the normal and two tangents; r is the anchor from a centre of mass to the centre of the patch;
 * v and ω are velocities. There, B moves against A with
 *
 *     u = (v_B + ω_B × r_B) − (v_A + ω_A × r_A)        ω = ω_B − ω_A
 *
 * A point at x·t₁ + y·t₂ from the centre parts at the speed  n·u + y·(t₁·ω) − x·(t₂·ω).  So however many points a
 * patch has, they see only three *normal speeds*, g = (n·u, t₁·ω, t₂·ω), each through its row j = (1, y, −x). The last
 * two entries are its *levers*. An impulse λ at the point adds λ·j to three *normal impulses*, and changes g by λ·K·j,
 * where K is the 3 × 3 inverse mass of the pair. K·j is the point's *response*, and 1 / (j·K·j) its effective mass.
 *
 * The points are solved one after another on those three numbers, and the bodies are touched once. Friction has the
 * other three speeds: t₁·u and t₂·u for sliding, and n·ω for twisting.
 */

import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import {
  add,
  combine,
  cross,
  dot,
  inverseOrZero,
  less,
  max,
  min,
  mul,
  neg,
  select,
  sub,
  transform,
  type WideVector,
  zeros,
} from '../../kernel/arithmetic';
import { forRange, Integer } from '../../kernel/integers';
import {
  type Address,
  type Int,
  lanewise,
  type Mask,
  region,
  type Slots,
  type Wide,
  when,
  whenAny,
} from '../../kernel/tracer';
import { bundled, element, gathered, loadInt, loadSlots, uniform } from '../../kernel/views';
import { LANES } from '../../memory/record';
import { FAULT_SPEED, SLOP } from '../tolerances';
import { CONTACT_LANE_WORDS, ContactBundle, MotionRecord, PointBundle, StepRecord } from './solver-memory';

/** A bundle's manifolds have this many points, or in the last class, up to this many. Each class has its own code. */
const POINT_CLASSES = [1, 2, MAX_POINTS];

/** An even push takes no more than this many times a point's mass. For a body whose position is locked, it could be infinite. */
const MAX_EVEN_MASS_RATIO = 30;

const contactAt = (at: Address) => bundled(ContactBundle, at);
const pointAt = (at: Address, i: number) =>
  bundled(PointBundle, at, LANES * (ContactBundle.size + i * PointBundle.size));

export type Contact = ReturnType<typeof contactAt>;
export type Point = ReturnType<typeof pointAt>;

interface Velocity {
  linear: WideVector;
  angular: WideVector;
}

const bundleAt = (lane: Int) => element(region('contactBundle'), lane, CONTACT_LANE_WORDS);

export const countPreparedPoints = (lane: Int) => loadInt(bundleAt(lane), LANES * ContactBundle.pointCount);

/** Traces `trace` once for each class of bundle, and runs the right one on each bundle, from the group's first up to `laneCount`. */
export function forEachBundle(
  laneCount: Int,
  trace: (contact: Contact, points: Point[], manifolds: Slots) => void,
  countPoints = countPreparedPoints,
): void {
  forRange(uniform(StepRecord).firstLane, laneCount, LANES, (lane) => {
    const at = bundleAt(lane);
    const pointCount = countPoints(lane);
    for (const size of POINT_CLASSES) {
      const points = Array.from({ length: size }, (_, i) => pointAt(at, i));
      when(size === MAX_POINTS ? Integer.less(2, pointCount) : Integer.equal(pointCount, size), () =>
        lanewise(() => trace(contactAt(at), points, loadSlots(element(region('contactLanes'), lane)))),
      );
    }
  });
}

export function loadVelocities({ motionA, motionB }: Contact): [Velocity, Velocity] {
  const load = (slots: Slots) => {
    const { linear, angular } = gathered(MotionRecord, slots);
    return { linear, angular };
  };
  return [load(motionA[0]), load(motionB)];
}

/** u */
export const relativeVelocity = (anchorA: WideVector, anchorB: WideVector, a: Velocity, b: Velocity): WideVector =>
  sub(add(b.linear, cross(b.angular, anchorB)), add(a.linear, cross(a.angular, anchorA)));

/** g. A lone point is the centre of its patch, so it needs the first speed only. */
export function normalSpeeds(contact: Contact, points: Point[], a: Velocity, b: Velocity): Wide[] {
  const linear = dot(contact.normal, sub(b.linear, a.linear));
  const parting = add(linear, sub(dot(contact.armB, b.angular), dot(contact.armA, a.angular)));
  if (points.length === 1) return [parting];
  const spin = sub(b.angular, a.angular);
  return [parting, dot(contact.tangent1, spin), dot(contact.tangent2, spin)];
}

/** j · g */
export const atPoint = (point: Point, [parting, ...tilts]: Wide[]): Wide =>
  tilts.length === 0 ? parting : add(parting, dot(point.levers, tilts));

/** Σ λ · j */
export function sumOverPoints(points: Point[], impulses: Wide[]): Wide[] {
  if (points.length === 1) return impulses;
  const levers = points.map((point) => point.levers);
  return [add(...impulses), ...combine(impulses, levers)];
}

/** In the solve pass, a gap may close within the substep, and an overlap is pushed out. */
export const solvingBias = (contact: Contact, separation: Wide): Wide =>
  select(
    less(0, separation),
    mul(separation, uniform(StepRecord).inverseSubstep),
    max(mul(separation, contact.biasRate), contact.leastBias),
  );

/**
 * In the relax pass, a point that is not yet touching is left to the next substep, so that an impact is never split between
 * two steps. One that was held back has landed, even if short of the surface: let go, it could be held and freed for ever.
 */
export function relaxingBias({ separation, impulse }: Point): Wide {
  const closing = mul(max(separation, 0), uniform(StepRecord).inverseSubstep);
  return select(less(0, impulse), closing, select(less(SLOP, separation), FAULT_SPEED, closing));
}

/** What a point is asked for: speed + bias ≥ 0, by a spring whose mass scale is `scale`, or rigidly. See softness.ts. */
interface Demand {
  bias: Wide;
  scale?: Wide;
}

/**
 * Changes all the impulses by the one amount that best meets the demands, and leaves none negative. One point after
 * another, the first would take too much of a flat landing and set the body spinning; this takes the even part first.
 */
function pushEvenly(points: Point[], demands: Demand[], impulses: Wide[], speeds: Wide[]) {
  const response = add(...points.map((point) => point.response));
  const errors = points.map((point, i) => add(atPoint(point, speeds), demands[i].bias));
  const slopes = points.map((point) => atPoint(point, response));
  for (const [i, { scale }] of demands.entries()) {
    if (!scale) continue;
    const compliance = mul(sub(1, scale), inverseOrZero(mul(scale, points[i].mass)));
    errors[i] = add(errors[i], mul(compliance, impulses[i]));
    slopes[i] = add(slopes[i], compliance);
  }
  const mass = min(inverseOrZero(add(...slopes)), mul(points[0].mass, MAX_EVEN_MASS_RATIO));
  const change = neg(min(mul(add(...errors), mass), ...impulses));
  return { impulses: add(impulses, change), speeds: add(speeds, mul(change, response)) };
}

/** Projected Gauss–Seidel over the points, in all lanes or those that are open. Returns the change in the normal impulses. */
export function solvePoints(points: Point[], startSpeeds: Wide[], demands: Demand[], isOpen?: Mask): Wide[] {
  const before = points.map((point) => point.impulse);
  const isLone = points.length === 1;
  let { impulses, speeds } = isLone
    ? { impulses: [...before], speeds: startSpeeds }
    : pushEvenly(points, demands, before, startSpeeds);
  for (const [i, point] of points.entries()) {
    const { bias, scale } = demands[i];
    const rigid = max(sub(impulses[i], mul(point.mass, add(atPoint(point, speeds), bias))), 0);
    const impulse = scale ? mul(scale, rigid) : rigid;
    speeds = add(speeds, mul(sub(impulse, impulses[i]), point.response));
    impulses[i] = impulse;
  }
  if (isOpen) impulses = select(isOpen, impulses, before);
  for (const [i, point] of points.entries()) point.impulse = impulses[i];
  return sumOverPoints(points, sub(impulses, before));
}

/** Applies an impulse to B and its opposite to A. `torqueOn` gives its angular part for one body or the other. */
function storeVelocities(
  contact: Contact,
  a: Velocity,
  b: Velocity,
  push: WideVector,
  torqueOn: (side: 'A' | 'B') => WideVector,
) {
  // Scenery has colours of its own, so whole bundles skip this.
  whenAny(less(0, contact.isDynamicA), () => {
    const motionA = gathered(MotionRecord, contact.motionA[1]);
    motionA.linear = sub(a.linear, mul(contact.inverseMassA, push));
    motionA.angular = sub(a.angular, transform(contact.inverseInertiaA, torqueOn('A')));
  });
  const motionB = gathered(MotionRecord, contact.motionB);
  motionB.linear = add(b.linear, mul(contact.inverseMassB, push));
  motionB.angular = add(b.angular, transform(contact.inverseInertiaB, torqueOn('B')));
}

/** Applies the normal impulses to B, and their opposite to A. */
export function applyNormalImpulses(contact: Contact, a: Velocity, b: Velocity, [push, ...tilts]: Wide[]): void {
  const tilt = tilts.length > 0 ? combine(tilts, [contact.tangent1, contact.tangent2]) : null;
  const torque = (arm: WideVector) => (tilt ? add(mul(push, arm), tilt) : mul(push, arm));
  storeVelocities(contact, a, b, mul(push, contact.normal), (side) => torque(contact[`arm${side}`]));
}

/** The same, with friction. */
export function applyImpulses(contact: Contact, a: Velocity, b: Velocity, normal: Wide[], slide: Wide[], twist: Wide) {
  const axes = [contact.normal, contact.tangent1, contact.tangent2];
  const [push, ...tilts] = normal;
  const linear = combine([push, ...slide], axes);
  const angular = tilts.length > 0 ? combine([twist, ...tilts], axes) : null;
  const torque = (anchor: WideVector) => (angular ? add(cross(anchor, linear), angular) : cross(anchor, linear));
  storeVelocities(contact, a, b, linear, (side) => torque(contact[`anchor${side}`]));
}

/** Applies a pure angular impulse to B, and its opposite to A. */
export function applyTorque(contact: Contact, a: Velocity, b: Velocity, torque: WideVector): void {
  storeVelocities(contact, a, b, zeros(3), () => torque);
}
