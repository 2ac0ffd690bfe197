/** Works out the need of every awake manifold, so that ordinary code has only the few that need much to look at. */

import {
  abs,
  add,
  all,
  cross,
  difference,
  div,
  dot,
  inverseOrZero,
  length,
  less,
  max,
  min,
  mul,
  narrow,
  select,
  single,
  sqrt,
  sub,
  wide,
} from '../../kernel/arithmetic';
import { forRange } from '../../kernel/integers';
import { type Int, kernel, lanewise, type Mask, region, variables, type Wide, whenAny } from '../../kernel/tracer';
import { element, gathered, loadSlots, prefetch, storeWide, uniform } from '../../kernel/views';
import { LANES } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { ContactRecord, Load, ManifoldRecord, PARTING, STEADY_SHARE } from '../contacts/contact-record';
import { IslandRecord, Survey } from '../islands/island-record';
import { fetchBlock } from '../solver/fetch-ahead';
import { contactSplits } from '../solver/mass-splitting';
import { MAX_OFFSET } from '../solver/preload';
import { StepRecord } from '../solver/solver-memory';
import {
  CONTACT_OMEGA,
  EASY_IMPACT_RATIO,
  EASY_JOINED_RATIO,
  EASY_RATIO,
  FEW_BODIES,
  HEAVY_GIVE,
  HEAVY_SHARE,
  IMPACT_GIVE,
  JOINT_GIVE,
  JOINT_IMPACT_GIVE,
  JOINT_OMEGA,
  LEAST_LENIENCY,
  NOMINAL_BODY_COUNT,
  SPAN_LEVERAGE,
  SWAY,
} from './allowances';

type Body = ReturnType<typeof gathered<typeof BodyRecord.declaration.fields>>;
type Manifold = ReturnType<typeof gathered<typeof ManifoldRecord.declaration.fields>>;

/** m/s. The solver's own errors do not part a loaded contact this fast. */
const PARTING_SPEED = 0.1;

/** m/s at a body's edge. No contact of a swaying tower tilts this fast. */
const TUMBLING_SPEED = 0.1;

/** A body split more than this is a wide hub. A load near its rim tilts it, and so gives this many times more again. */
const HUB = { splits: 4, tilting: 4 };

const beyond = (ratio: Wide, easy: number) => max(sub(ratio, easy), 0);

/** The squared rate at which a spring gives by `give` under an acceleration of its own mass. */
const toBear = (acceleration: Wide, give: Wide, omega: number) => div(acceleration, mul(give, omega * omega));

/** The squared rate at which it stops `ratio` times its own mass within `give`. */
const toStop = (ratio: Wide, speed: Wide, give: Wide, omega: number) =>
  div(mul(ratio, speed, speed), mul(give, give, omega * omega));

/** For the load that the last steps measured, as a squared rate. */
function measureLoad(manifold: Manifold, a: Body, b: Body, [leniency, height, , mostForce]: Wide[]): Wide {
  const { allowance, thickness } = manifold;
  const force = add(...manifold.normalForces);
  const [preload, eagerness, lastLoad, lasting] = manifold.loads;
  const explained = select(less(mostForce, force), div(mostForce, force), 1);
  // The loads of a landing heap come and go, so a load counts only as fast as it is learnt.
  const lastingLoad = mul(min(lasting, mul(preload, 1 / STEADY_SHARE)), explained);
  whenAny(less(mostForce, force), () => {
    manifold.loads = [
      select(less(mostForce, force), min(preload, mul(lasting, explained)), preload),
      eagerness,
      lastLoad,
      lasting,
    ];
  });
  const recoverable = mul(max(mul(leniency, leniency, NOMINAL_BODY_COUNT / FEW_BODIES), 1), MAX_OFFSET);
  const allowed = min(mul(allowance, max(leniency, LEAST_LENIENCY)), recoverable);
  // The layers above are no more than the island's height can hold, nor than the load on all its supports can account for.
  const { gravity } = uniform(StepRecord);
  const squaredGravity = dot(gravity, gravity);
  const weights = mul(
    min(force, mostForce),
    abs(dot(manifold.normal, gravity)),
    inverseOrZero(mul(squaredGravity, single(b.mass))),
  );
  const layers = min(div(height, thickness), mul(weights, max(mul(b.partnerCount, 0.5), 1)));
  const { reach } = b;
  // A cube's width squared is 4/3 of its bounding radius squared.
  const allowedSway = max(mul(leniency, leniency, leniency, SWAY.nominal), SWAY.least);
  const sway = div(mul(layers, layers, thickness), mul(reach, reach, 4 / 3, allowedSway));
  // Only a patch that lies flat holds its body upright. In a landing heap, many are flat for a moment as they tumble.
  const bearing = add(...manifold.normalForces.map((each) => select(less(0, each), 1, 0)));
  const tilting = mul(length(cross(sub(b.angularVelocity, a.angularVelocity), manifold.normal)), reach);
  const isUpright = all(less(2, bearing), less(tilting, TUMBLING_SPEED));
  return mul(lastingLoad, max(div(1, allowed), select(isUpright, sway, 0)));
}

/**
 * For what is about to be felt: the squared rates for the weight or the motors of the other body, and for its impact. `side` is 1 for B,
 * which the normal pushes, and −1 for A.
 */
function foresee(
  manifold: Manifold,
  body: Body,
  other: Body,
  side: number,
  [joinedMass, jointLeniency]: Wide[],
): Wide[] {
  const [mass, otherMass] = narrow([body.mass, other.mass]);
  const splits = contactSplits(body);
  const lightness = add(splits, mul(beyond(splits, HUB.splits), HUB.tilting));
  const heaviness = div(mul(otherMass, other.isDynamic, lightness), mass);
  const ratio = beyond(heaviness, EASY_IMPACT_RATIO);
  const isJoined = less(0, body.jointCount);
  const joinedRatio = select(isJoined, beyond(div(joinedMass, mass), EASY_JOINED_RATIO), 0);
  const drive = mul(other.drive, other.isDynamic);
  const isLight = all(less(0, body.isDynamic), less(0, add(ratio, joinedRatio, drive)));
  const found = variables({ rates: [wide(0), wide(0)] });
  whenAny(isLight, () => {
    const push = mul(manifold.normal, side);
    const arm = difference(body.center, other.center);
    const velocity = sub(add(other.linearVelocity, cross(other.angularVelocity, arm)), body.linearVelocity);
    const closing = max(dot(velocity, push), 0);
    // An impact is not over when the bodies stop closing, but when its force has gone. That counts as the speed that it gives in a step.
    const { loads, normalForces } = manifold;
    const passingShare = sub(1, mul(loads[Load.Lasting], inverseOrZero(loads[Load.Last])));
    const kick = div(mul(add(...normalForces), passingShare, uniform(StepRecord).dt), max(otherMass, mass));
    const speed = max(closing, kick);
    const pull = add(
      mul(uniform(StepRecord).gravity, single(other.gravityScale)),
      div(add(other.force, other.rowForce), max(otherMass, mass)),
    );
    const weight = mul(beyond(heaviness, EASY_RATIO), max(dot(pull, push), 0));
    const allowance = mul(manifold.allowance, HEAVY_SHARE);
    const forDrive = toBear(select(less(0, closing), div(drive, mass), 0), min(allowance, HEAVY_GIVE), CONTACT_OMEGA);
    const forWeight = select(
      isJoined,
      toBear(mul(weight, SPAN_LEVERAGE), wide(JOINT_GIVE), JOINT_OMEGA),
      toBear(weight, min(allowance, HEAVY_GIVE), CONTACT_OMEGA),
    );
    // Whatever stops a limb must stop, through its joints, all that follows it.
    const forImpact = max(
      toStop(ratio, speed, min(mul(allowance, IMPACT_GIVE / HEAVY_GIVE), IMPACT_GIVE), CONTACT_OMEGA),
      toStop(joinedRatio, speed, mul(jointLeniency, JOINT_IMPACT_GIVE), JOINT_OMEGA),
    );
    found.rates = select(isLight, [max(forWeight, forDrive), forImpact], 0);
  });
  return found.rates;
}

/** Whether a manifold bears a steady load, though all its points are surely parting. */
function isParting(manifold: Manifold, a: Body, b: Body): Mask {
  const speed = sub(dot(sub(b.linearVelocity, a.linearVelocity), manifold.normal), PARTING_SPEED);
  const found = variables({ margin: wide(0) });
  const mayPart = all(less(0, speed), less(mul(manifold.loads[Load.Last], STEADY_SHARE), manifold.loads[Load.Preload]));
  whenAny(mayPart, () => {
    const turning = add(...[a, b].map((body) => mul(length(body.angularVelocity), body.reach)));
    found.margin = select(mayPart, sub(speed, turning), 0);
  });
  return less(0, found.margin);
}

function fetchAhead(index: Int, count: Int): void {
  fetchBlock(
    'awakeManifolds',
    index,
    count,
    (manifolds) => {
      prefetch(ManifoldRecord, manifolds, ManifoldRecord.points);
      prefetch(ManifoldRecord, manifolds, ManifoldRecord.staticFriction, ManifoldRecord.normalForces);
      prefetch(ContactRecord, gathered(ManifoldRecord, manifolds).contact, ContactRecord.nextEnds, ContactRecord.nodes);
    },
    (manifolds) => {
      for (const bodies of gathered(ContactRecord, gathered(ManifoldRecord, manifolds).contact).nodes) {
        for (const field of [BodyRecord.linearVelocity, BodyRecord.mass])
          prefetch(BodyRecord, bodies, field + 1, field);
      }
    },
  );
}

/** Sets each manifold's needs, in substeps, and answers with the greatest of them. */
export const measureContactNeeds = kernel('measureContactNeeds', (count) =>
  forRange(0, count, LANES, (index) => {
    fetchAhead(index, count);
    lanewise(() => {
      const manifolds = loadSlots(element(region('awakeManifolds'), index));
      const manifold = gathered(ManifoldRecord, manifolds);
      const [a, b] = gathered(ContactRecord, manifold.contact).nodes.map((slots) => gathered(BodyRecord, slots));
      const { survey } = gathered(IslandRecord, b.island);
      const joined = [survey[Survey.JoinedMass], survey[Survey.JointLeniency]];
      const [onA, onB] = [foresee(manifold, a, b, -1, joined), foresee(manifold, b, a, 1, joined)];
      const isOnA = less(max(...onB), max(...onA));
      const squaredRates = [measureLoad(manifold, a, b, survey), ...select(isOnA, onA, onB)];
      const needs = mul(sqrt(squaredRates), uniform(StepRecord).nominalStep);
      const parts = isParting(manifold, a, b);
      manifold.needs = [...needs, select(parts, PARTING, select(isOnA, 0, 1))];
      storeWide(element(region('answers'), index), 0, select(parts, Infinity, max(...needs)));
    });
  }),
);
