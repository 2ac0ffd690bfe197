/** The integrator: semi-implicit Euler on the solver's dense copy of a group's bodies, four at a time. */

import {
  add,
  all,
  any,
  atMost,
  buildMatrix,
  div,
  dot,
  inverseOrZero,
  length,
  less,
  limitLength,
  mul,
  multiplyQuats,
  neg,
  normalize,
  rotateMatrix,
  rowsOf,
  select,
  single,
  sub,
  transform,
  type WideMatrix,
  type WideQuat,
  type WideVector,
  wide,
  zeros,
} from '../../kernel/arithmetic';
import { variables, type Wide, whenAny } from '../../kernel/tracer';
import { timeRest } from '../islands/rest';
import { FAULT_SPEED, SLENDER_MOMENT_SHARE } from '../tolerances';
import { type BodyViews, bodyKernel, recordKernel } from './body-views';
import { halfTangent, precess } from './gyroscopic';
import { foreseePrecession, isSlenderLink, StartFrame, startSpin, trueSpin, tumble } from './start-frame';

/** rad/s. Gyroscopic torque grows with the square of the spin, and below this it is left out. */
const LEAST_GYROSCOPIC_SPIN = 0.05;

/** Radians in a substep. The error in foreseeing a jointed body's precession grows with the square of this, and below it is left. */
const LEAST_CORRECTED_TURN = 0.03;

/** The inverse inertia of a body that bearings hold about some axes: the Schur complement, one axis at a time. */
function lockAxes(inverseInertia: WideMatrix, freedom: WideVector): WideMatrix {
  return freedom.reduce((matrix, isFree, axis) => {
    const rows = rowsOf(matrix);
    const shares = mul(rows[axis], mul(sub(1, isFree), inverseOrZero(rows[axis][axis])));
    return buildMatrix((i, j) => {
      const entry = sub(rows[i][j], mul(shares[i], rows[axis][j]));
      return i === axis || j === axis ? mul(entry, isFree) : entry;
    });
  }, inverseInertia);
}

const isInRange = (linear: WideVector, angular: WideVector) =>
  less(add(dot(linear, linear), dot(angular, angular)), FAULT_SPEED * FAULT_SPEED);

const isSpinning = (angular: WideVector) => less(LEAST_GYROSCOPIC_SPIN * LEAST_GYROSCOPIC_SPIN, dot(angular, angular));

/** Whether a body's moments differ, and no joint or lock holds it. Contacts see its spin in its start frame. */
const isTumbler = ({ momentRoots, jointCount }: BodyViews['bundle']) =>
  all(less(0, momentRoots[0]), atMost(jointCount, 0));

/** Takes the spins of slender links into their start frames or out of them, and leaves those of other bodies alone. */
function convertLinks(bundle: BodyViews['bundle'], convert: typeof trueSpin, spins: WideVector[], rotation: WideQuat) {
  const result = spins.map((spin) => variables({ spin }));
  const isLink = isSlenderLink(bundle);
  whenAny(isLink, () => {
    const frame = new StartFrame(bundle);
    for (const [i, spin] of spins.entries()) result[i].spin = select(isLink, convert(frame, spin, rotation), spin);
  });
  return result.map(({ spin }) => spin);
}

type LinkViews = Pick<BodyViews, 'response' | 'bundle' | 'step'>;

/** A jointed body's spin after a substep of gyroscopic torque, and how far that is ahead of the spin by which it turns. */
function precessLink({ response, bundle, step }: LinkViews, spin: WideVector) {
  const { rotation } = response;
  const [actual] = convertLinks(bundle, trueSpin, [spin], rotation);
  const next = precess(actual, multiplyQuats(rotation, bundle.startAxes), bundle.momentRoots, step.substep);
  return convertLinks(bundle, startSpin, [next.angular, sub(next.angular, next.mean)], rotation);
}

export const loadBodies = recordKernel('loadBodies', ({ body, motion, response, bundle, step }) => {
  const { rotation, inverseMass, angularFreedom, isDynamic } = body;
  // Constraints are prepared from these, and must not see one that has run wild.
  const isSound = isInRange(body.linearVelocity, body.angularVelocity);
  const linearVelocity = select(isSound, body.linearVelocity, 0);
  const angularVelocity = select(isSound, body.angularVelocity, 0);
  const { substep, gravity } = step;
  const world = variables({ inverseInertia: rotateMatrix(rotation, body.inverseInertia) });
  whenAny(less(add(...angularFreedom), 3), () => {
    world.inverseInertia = lockAxes(world.inverseInertia, angularFreedom);
  });
  const pull = add(mul(gravity, single(body.gravityScale)), mul(body.force, inverseMass));
  const acceleration = pull.map((part, axis) => select(less(0, inverseMass[axis]), part, 0));

  motion.linear = linearVelocity;
  motion.angular = angularVelocity;
  motion.shift = zeros(3);
  motion.turn = zeros(3);
  response.inverseMass = inverseMass;
  response.inverseInertia = world.inverseInertia;
  response.isDynamic = isDynamic;
  response.maxDepenetrationVelocity = single(body.maxDepenetrationVelocity);
  response.acceleration = acceleration;
  response.rotation = [...zeros(3), wide(1)];

  // Damping is integrated implicitly, so no amount of it can reverse a velocity.
  const kept = (damping: Wide) => div(1, add(1, mul(substep, single(damping), isDynamic)));
  const cap = (limit: Wide) => select(less(0, isDynamic), single(limit), FAULT_SPEED);
  bundle.linearGain = mul(substep, acceleration);
  bundle.angularGain = mul(substep, transform(world.inverseInertia, body.torque));
  bundle.linearKept = kept(body.linearDamping);
  bundle.angularKept = kept(body.angularDamping);
  bundle.maxLinear = cap(body.maxLinearVelocity);
  bundle.maxAngular = cap(body.maxAngularVelocity);
  bundle.freeLinear = linearVelocity;
  bundle.freeAngular = angularVelocity;
  bundle.faults = select(isSound, 0, 1);
  const { jointCount, momentRoots } = body;
  const isSlender = all(less(0, momentRoots[0]), less(momentRoots[0], Math.sqrt(SLENDER_MOMENT_SHARE)));
  Object.assign(bundle, { jointCount, momentRoots, isSlenderLink: select(all(less(0, jointCount), isSlender), 1, 0) });
  bundle.startAxes = multiplyQuats(rotation, body.principalAxes);
  bundle.startRotation = rotation;
});

/**
 * Applies gravity, forces, damping and gyroscopic torque for one substep, and warm starts the contacts.
 *
 * Warm starting applies the last substep's impulses again. Their sum on a body is simply what constraints did to its
 * velocity in that substep, so it can be repeated here for a fraction of the cost of a pass over the contacts.
 */
export const integrateVelocities = bodyKernel('integrateVelocities', ({ motion, response, bundle, step }) => {
  const { linear, angular } = motion;
  const free = variables({
    linear: mul(add(linear, bundle.linearGain), bundle.linearKept),
    angular: mul(add(angular, bundle.angularGain), bundle.angularKept),
  });
  const spin = free.angular;

  bundle.gyroscopicLead = zeros(3);
  bundle.gyroscopicChange = zeros(3);
  const { jointCount, momentRoots } = bundle;
  const precesses = all(less(0, momentRoots[0]), isSpinning(spin));
  const isJointed = all(precesses, less(0, jointCount));
  whenAny(isJointed, () => {
    const [ended, lead] = precessLink({ response, bundle, step }, spin);
    free.angular = select(isJointed, ended, spin);
    bundle.gyroscopicLead = select(isJointed, lead, 0);
    bundle.gyroscopicChange = select(isJointed, sub(ended, spin), 0);
  });
  const tumbles = all(precesses, atMost(jointCount, 0));
  whenAny(tumbles, () => {
    const ahead = foreseePrecession(new StartFrame(bundle), angular, step.substep);
    bundle.gyroscopicLead = select(tumbles, neg(ahead), bundle.gyroscopicLead);
  });

  // A body whose velocity has run wild is stopped here, before it can hand that on to its neighbours.
  const isSound = isInRange(free.linear, free.angular);
  bundle.faults = select(isSound, bundle.faults, 1);
  const freeLinear = select(isSound, limitLength(free.linear, bundle.maxLinear), 0);
  const freeAngular = select(isSound, limitLength(free.angular, bundle.maxAngular), 0);
  const repeats = all(isSound, less(0, step.repeatsReaction));
  motion.linear = add(freeLinear, select(repeats, sub(linear, bundle.freeLinear), 0));
  // Constraints must see the spin by which the body will really turn. It gets the rest once it has turned.
  const lead = select(isSound, bundle.gyroscopicLead, 0);
  bundle.gyroscopicLead = lead;
  motion.angular = add(sub(freeAngular, lead), select(repeats, sub(angular, bundle.freeAngular), 0));
  bundle.freeLinear = freeLinear;
  bundle.freeAngular = freeAngular;
});

/**
 * Gyroscopic torque was foreseen for a free body. But what the joints have since done to the spin precesses too, so it is
 * applied again, to the spin as they left it. Else it would act as friction on a gyroscope, which would droop.
 */
function correctPrecession(views: LinkViews, foreseen: WideVector): WideVector {
  const { bundle, step } = views;
  const change = bundle.gyroscopicChange;
  const turn = mul(foreseen, step.substep);
  const precesses = all(
    less(0, dot(change, change)),
    less(LEAST_CORRECTED_TURN * LEAST_CORRECTED_TURN, dot(turn, turn)),
  );
  const result = variables({ angular: foreseen });
  whenAny(precesses, () => {
    const [ended] = precessLink(views, sub(foreseen, change));
    result.angular = select(precesses, ended, foreseen);
    // This is no constraint's doing, so warm starting must not repeat it.
    bundle.freeAngular = add(bundle.freeAngular, sub(result.angular, foreseen));
  });
  return result.angular;
}

export const integratePositions = bodyKernel('integratePositions', ({ motion, response, bundle, step }) => {
  const { substep } = step;
  const seen = motion.angular;
  const turn = mul(substep, seen);
  const angular = correctPrecession({ response, bundle, step }, add(seen, bundle.gyroscopicLead));
  const before = response.rotation;
  const next = variables({ angular, rotation: multiplyQuats([...halfTangent(turn), wide(1)], before) });
  const isLink = isSlenderLink(bundle);
  whenAny(isLink, () => {
    const frame = new StartFrame(bundle);
    const trueTurn = mul(substep, trueSpin(frame, seen, before));
    const rotation = multiplyQuats([...halfTangent(trueTurn), wide(1)], before);
    const ended = select(isLink, startSpin(frame, trueSpin(frame, angular, before), normalize(rotation)), angular);
    next.angular = ended;
    next.rotation = select(isLink, rotation, next.rotation);
    bundle.freeAngular = add(bundle.freeAngular, sub(ended, angular));
  });
  const tumbles = all(isTumbler(bundle), isSpinning(angular));
  whenAny(tumbles, () => {
    const { change, rotation } = tumble(new StartFrame(bundle), angular, before, substep);
    const gained = select(tumbles, change, 0);
    next.angular = add(next.angular, gained);
    next.rotation = select(tumbles, rotation, next.rotation);
    // This is no constraint's doing, so warm starting must not repeat it.
    bundle.freeAngular = add(bundle.freeAngular, gained);
  });
  motion.angular = next.angular;
  motion.shift = add(motion.shift, mul(substep, motion.linear));
  motion.turn = add(motion.turn, turn);
  response.rotation = normalize(next.rotation);
});

/** Writes the new poses and velocities back, with how far each body went and how long it has been slow. */
export const storeBodies = recordKernel('storeBodies', (views) => {
  const { body, history, motion, response, bundle } = views;
  const { center } = body;
  const { linear, angular } = motion;
  const rotation = bundle.startRotation;
  const { shift } = motion;
  const distance = length(shift);
  const angle = length(motion.turn);

  history.center = center;
  history.rotation = rotation;
  body.center = add(center, shift);
  body.rotation = select(less(0, angle), normalize(multiplyQuats(response.rotation, rotation)), rotation);
  body.linearVelocity = limitLength(linear, bundle.maxLinear);
  const ended = variables({ angular });
  const hasTurned = all(any(isTumbler(bundle), isSlenderLink(bundle)), less(0, angle));
  whenAny(hasTurned, () => {
    ended.angular = select(hasTurned, trueSpin(new StartFrame(bundle), angular, response.rotation), angular);
  });
  body.angularVelocity = limitLength(ended.angular, bundle.maxAngular);
  body.force = zeros(3);
  body.torque = zeros(3);

  const isSound = all(isInRange(linear, angular), atMost(bundle.faults, 0));
  body.travel = select(isSound, add(distance, mul(angle, body.coreReach)), Infinity);

  whenAny(atMost(0, views.step.sleepThreshold), () => timeRest(views, distance, angle));
});
