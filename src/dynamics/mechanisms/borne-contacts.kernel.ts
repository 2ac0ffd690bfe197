/**
 * The contacts that a mechanism bears. Solved apart from its joints, a contact would see only the link that it touches, and
 * a heavy body would sink into a light link however firmly that was held. So their rows are in the matrix too: one for
 * each point, and three of friction. solver/contact-frame.ts has the Jacobians. Each is much like an ordinary contact of a
 * body as heavy as the whole mechanism.
 *
 * Friction that stuck or slipped outright would change its mind round after round. So it takes its bound from the load with
 * which a pass begins, and always stays in the matrix: where its full weight would ask for more than the bound, its weight
 * and its warm start are scaled down to just that (iteratively reweighted least squares).
 *
 * The ordinary passes still visit these contacts, to follow their separations and to give their warm starts.
 */

import {
  abs,
  add,
  all,
  any,
  combine,
  dot,
  inverseOrZero,
  length,
  less,
  max,
  mul,
  narrow,
  precise,
  select,
  sub,
  wide,
  zeros,
} from '../../kernel/arithmetic';
import { forRange, integer } from '../../kernel/integers';
import { type Int, kernel, lanewise, type Mask, region, variables, type Wide, whenAny } from '../../kernel/tracer';
import { bundled, element, gathered, loadInt, uniform } from '../../kernel/views';
import { LANES } from '../../memory/record';
import {
  type Contact,
  loadVelocities,
  type Point,
  relativeVelocity,
  relaxingBias,
  solvingBias,
} from '../solver/contact-frame';
import { CONTACT_LANE_WORDS, ContactBundle, PointBundle } from '../solver/solver-memory';
import { type Bounds, pushFor, review } from './active-set';
import { addWeights, addWrench, outer, twistChange, unfold } from './edges';
import {
  BORNE_LANE_WORDS,
  BorneBundle,
  BornePointBundle,
  FREEDOMS,
  NodeRecord,
  RoundRecord,
  SHIFTING,
  TRIANGLE,
} from './mechanism-memory';
import { shiftShare } from './shift-share';

/** A contact's rows have this share of a joint's weight. */
const WEIGHT_SHARE = 0.005;

/** The round is done again if friction is left at this many times its bound. */
const MAX_OVERSHOOT = 1.5;

const UNBOUNDED = 1e30;

function viewsOf(index: Int) {
  const at = element(region('borneBundle'), index, BORNE_LANE_WORDS);
  const source = element(region('contactBundle'), loadInt(at, LANES * BorneBundle.lane), CONTACT_LANE_WORDS);
  const pointCount = loadInt(at, LANES * BorneBundle.pointCount);
  const contact: Contact = bundled(ContactBundle, source);
  const borne = bundled(BorneBundle, at);
  // The fields that a lone point has no use for are never written, and may hold anything.
  const isPatch = less(0, borne.isPatch);
  const axes = precise([...contact.normal, ...contact.tangent1, ...contact.tangent2]);
  const [normal, ...tangents] = [0, 3, 6].map((start) => axes.slice(start, start + 3));

  function forEachPoint(trace: (point: Point, kept: ReturnType<typeof keptAt>, row: Wide[]) => void): void {
    forRange(0, pointCount, 1, (i) => {
      const point = bundled(PointBundle, element(source, i, LANES * PointBundle.size), LANES * ContactBundle.size);
      trace(point, keptAt(i), [...normal, ...combine(select(isPatch, point.levers, 0), tangents)]);
    });
  }
  const keptAt = (i: Int) =>
    bundled(BornePointBundle, element(at, i, LANES * BornePointBundle.size), LANES * BorneBundle.size);

  const gripRows = [...tangents.map((tangent) => [...tangent, ...zeros(3)]), [...zeros(3), ...normal]];
  const arms = [contact.anchorA, contact.anchorB];

  function measureTwist(): Wide[] {
    const [a, b] = loadVelocities(contact);
    return [...relativeVelocity(arms[0], arms[1], a, b), ...sub(b.angular, a.angular)];
  }
  const measureSlip = (twist: Wide[]): Wide[] => [
    ...sub(
      [contact.tangent1, contact.tangent2].map((tangent) => dot(tangent, twist)),
      contact.surfaceSpeeds,
    ),
    dot(contact.normal, twist.slice(3)),
  ];
  return { contact, borne, forEachPoint, isPatch, gripRows, arms, measureTwist, measureSlip };
}

type Views = ReturnType<typeof viewsOf>;

const forEachBorne = (first: Int, end: Int, trace: (views: Views) => void) =>
  forRange(first, end, LANES, (index) => lanewise(() => trace(viewsOf(index))));

const borneKernel = (name: string, trace: (views: Views) => void) =>
  kernel(name, (first, end) => forEachBorne(first, end, trace));

const byRow = ([slide, twist]: Wide[]): Wide[] => [slide, slide, twist];

const boundsOf = (isUsed: Wide): Bounds => ({ lower: wide(0), upper: mul(isUsed, UNBOUNDED) });

/** Takes the points over from the ordinary passes, to which a point with no mass is one to leave alone. */
export const claimBorneContacts = borneKernel('claimBorneContacts', ({ contact, borne, forEachPoint }) => {
  const weight = mul(gathered(NodeRecord, borne.nodes[1]).weight, WEIGHT_SHARE);
  const isBorne = less(0, weight);
  borne.weight = weight;
  borne.grip = [wide(-1), wide(0)];
  contact.massScale = select(isBorne, 1, contact.massScale);
  contact.slideMass = select(isBorne, 0, contact.slideMass);
  contact.twistMass = select(isBorne, 0, contact.twistMass);
  forEachPoint((point, kept) => {
    kept.isUsed = select(all(isBorne, less(0, point.mass)), 1, 0);
    point.mass = select(isBorne, 0, point.mass);
  });
});

/** Returns the weights against sliding and against twisting. `grip` is the most that the present load allows of each. */
function weighFriction({ contact, borne, measureSlip, measureTwist }: Views, grip: Wide[]): Wide[] {
  const { isFirst, looksAhead } = uniform(RoundRecord);
  // The solve pass may use the matrix of the relax pass before it, and then shares its bounds.
  const isFresh = any(less(0, mul(isFirst, sub(1, looksAhead))), less(borne.grip[0], 0));
  const bounds = select(isFresh, grip, borne.grip);
  const radius = mul(bounds[1], inverseOrZero(bounds[0]));
  const weights = mul(borne.weight, [wide(1), mul(radius, radius)]);
  const slip = measureSlip(measureTwist());
  const wanted = [
    length(sub(contact.slideImpulse, mul(weights[0], slip.slice(0, 2)))),
    abs(sub(contact.twistImpulse, mul(weights[1], slip[2]))),
  ];
  const shares = wanted.map((size, i) => select(less(size, bounds[i]), 1, mul(bounds[i], inverseOrZero(size))));
  const gripWeights = mul(weights, shares);
  Object.assign(borne, { grip: bounds, gripShares: shares, gripWeights });
  return gripWeights;
}

const shiftShareOf = ({ separation }: Point, weight: Wide): Wide =>
  select(less(0, weight), shiftShare(mul(separation, -1 / SHIFTING.depth)), 0);

/** Returns the greatest share of any point's correction that is a shift. */
function weigh(views: Views): Wide {
  const { contact, borne, forEachPoint, gripRows } = views;
  // The next warm start must be given with the inertia by which the solve will take it back.
  for (const [side, key] of (['inverseInertiaA', 'inverseInertiaB'] as const).entries()) {
    const node = gathered(NodeRecord, borne.nodes[side]);
    contact[key] = select(less(0, node.weight), node.inverseInertia, contact[key]);
  }
  const sum = variables({ weights: precise(zeros(TRIANGLE)), grip: zeros(2), shifted: wide(0) });
  forEachPoint((point, kept, row) => {
    const weight = select(less(0, point.impulse), mul(kept.isUsed, borne.weight), 0);
    kept.weight = weight;
    sum.shifted = max(sum.shifted, shiftShareOf(point, weight));
    sum.weights = add(sum.weights, outer(weight, row));
    const load = mul(max(point.impulse, 0), contact.friction);
    sum.grip = add(sum.grip, [load, mul(load, select(views.isPatch, point.distance, 0))]);
  });
  const [slide, twist] = weighFriction(views, sum.grip);
  const [alongFirst, alongSecond] = gripRows.map((row) => outer(slide, row.slice(0, 3)));
  const sliding = unfold(add(alongFirst, alongSecond), 3);
  const twisting = unfold(outer(twist, gripRows[2].slice(3)), 3);
  const weights = unfold(sum.weights, FREEDOMS).map((row, i) =>
    row.map((entry, j) => (i < 3 !== j < 3 ? entry : add(entry, (i < 3 ? sliding : twisting)[i % 3][j % 3]))),
  );
  addWeights(borne, views.arms, weights);
  return sum.shifted;
}

/** Returns 1 if any overlap is to be mended by a shift. */
export const weighBorneContacts = kernel('weighBorneContacts', (first, end) => {
  const found = variables({ any: integer(0) });
  forEachBorne(first, end, (views) =>
    whenAny(less(0, weigh(views)), () => {
      found.any = integer(1);
    }),
  );
  return found.any;
});

export const loadBorneContacts = borneKernel('loadBorneContacts', (views) => {
  const { contact, borne, forEachPoint, gripRows, arms } = views;
  const twist = views.measureTwist();
  const sum = variables({ wrench: precise(zeros(FREEDOMS)) });
  forEachPoint((point, kept, row) => {
    const { impulse } = point;
    const leak = mul(impulse, inverseOrZero(borne.weight));
    const looksAhead = less(0, uniform(RoundRecord).looksAhead);
    const correction = sub(1, mul(uniform(RoundRecord).isUnshifted, shiftShareOf(point, kept.isUsed)));
    const bias = select(
      looksAhead,
      add(mul(solvingBias(contact, point.separation), correction), leak),
      relaxingBias(point),
    );
    const excess = add(dot(narrow(row), twist), bias);
    const push = pushFor(impulse, kept.weight, excess, boundsOf(kept.isUsed));
    Object.assign(kept, { push, excess });
    sum.wrench = add(sum.wrench, mul(row, push));
  });

  const before = [...contact.slideImpulse, contact.twistImpulse];
  const slip = views.measureSlip(twist);
  const [shares, weights] = [borne.gripShares, borne.gripWeights].map(byRow);
  const pushes = sub(mul(before, sub(shares, 1)), mul(weights, slip));
  borne.gripPushes = pushes;
  addWrench(borne, arms, add(sum.wrench, combine(precise(pushes), gripRows)));
});

/** Returns 1 if any row must be freed or held. */
export const reviewBorneContacts = kernel('reviewBorneContacts', (first, end) => {
  const found = variables({ any: integer(0) });
  forEachBorne(first, end, ({ contact, borne, forEachPoint, gripRows, arms }) => {
    const isBorne = less(0, borne.weight);
    const report = (hasChanged: Mask) =>
      whenAny(all(isBorne, hasChanged), () => {
        found.any = integer(1);
      });
    // The relax pass has added this substep's impulses to the totals already.
    const counted = sub(1, uniform(RoundRecord).looksAhead);
    const change = twistChange(borne, arms);
    forEachPoint((point, kept, row) => {
      const before = point.impulse;
      const reviewed = review(before, kept, boundsOf(kept.isUsed), dot(row, change));
      const impulse = select(isBorne, reviewed.impulse, before);
      point.impulse = impulse;
      point.totalImpulse = add(point.totalImpulse, mul(sub(impulse, before), counted));
      report(reviewed.hasChanged);
    });

    const speedChanges = gripRows.map((row) => dot(row, change));
    const given = narrow(sub(borne.gripPushes, mul(speedChanges, byRow(borne.gripWeights))));
    const [x, y, aboutNormal] = select(isBorne, given, 0);
    const [slide, twist] = [add(contact.slideImpulse, [x, y]), add(contact.twistImpulse, aboutNormal)];
    contact.slideImpulse = slide;
    contact.twistImpulse = twist;
    contact.totalSlideImpulse = add(contact.totalSlideImpulse, mul([x, y], counted));
    const [mostSlide, mostTwist] = mul(borne.grip, MAX_OVERSHOOT);
    report(
      all(less(0, uniform(RoundRecord).mayRetry), any(less(mostSlide, length(slide)), less(mostTwist, abs(twist)))),
    );
  });
  return found.any;
});
