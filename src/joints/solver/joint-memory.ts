/** The joint solver's working copies. They are filled for each group and mean nothing afterwards. */

import { placeFields, steadyFields } from '../../dynamics/mechanisms/mechanism-memory';
import { defineRecord, float, floats, link, links, quaternion, symmetricMatrix } from '../../memory/record';
import { IMPULSE_COUNT, MAX_AXES, ROW_COUNT } from '../joint-record';

/** The two passes of a substep run one kernel. Each has a `PassRecord` in the slot of this number. */
export enum Pass {
  Relax,
  Solve,
}

export const PassRecord = defineRecord('jointPass', {
  /** The bias rate and the mass scale of locks and limits. See dynamics/solver/softness.ts. */
  softness: floats(2),
  /** 1 if the bodies move after this pass, else 0. */
  looksAhead: float,
});

/** What the solver keeps for four joints of one form. rows.ts explains the terms. */
export const JointBundle = defineRecord('jointBundle', {
  /** These two are read in the first lane only: all four have the same. */
  form: link,
  axisCount: link,
  /** Where each body's motion is read, and where it is written. */
  motionA: links(2),
  motionB: links(2),
  inverseMassA: floats(3),
  inverseMassB: floats(3),
  /** The force and the torque on B, summed over the step so far. */
  totalImpulse: floats(ROW_COUNT),
  lockImpulses: floats(ROW_COUNT),
  /** The strain for a unit of push, and for a unit of turn. See overload.ts. */
  strains: floats(2),

  // For the poses that the bodies have now.
  inverseInertiaA: symmetricMatrix,
  inverseInertiaB: symmetricMatrix,
  armA: floats(3),
  armB: floats(3),
  errors: floats(ROW_COUNT),
  factors: floats((ROW_COUNT * (ROW_COUNT + 1)) / 2),
  angularRows: floats(9),
  linearRows: floats(9),

  // As at the start of the step.
  locks: floats(ROW_COUNT),
  /** Into how many parts each body's mass is split. */
  splits: floats(2),
  /** The bodies' inverse masses together, as K takes them; and what K adds to each inverse inertia, for locked axes. */
  assumedInverseMass: floats(3),
  giveA: floats(3),
  giveB: floats(3),
  startInertiaA: symmetricMatrix,
  startInertiaB: symmetricMatrix,
  startArmA: floats(3),
  startArmB: floats(3),
  startGap: floats(3),
  startFrameA: quaternion,
  startFrameB: quaternion,
  countsTurns: float,
  nearTwist: float,
});

/** One axis of each of four joints. axis-parts.ts explains the terms. */
export const AxisBundle = defineRecord('jointAxisBundle', {
  slot: link,
  coordinate: float,
  min: float,
  max: float,
  stiffness: float,
  damping: float,
  target: float,
  speed: float,
  /** The motor's own cap, and that at which it stalls if it has none. See ../stall.ts. */
  maxImpulse: float,
  stallImpulse: float,
  frictionImpulse: float,
  /** In the order of `Impulse`. */
  impulses: floats(IMPULSE_COUNT),
  targetSpeed: float,
  /** The most impulse that the spring may give. */
  springCap: float,
  /** How many times softer it is made, to keep within a cap that it shares. */
  springSoftening: float,
  /** The stiffness and the damping of soft limits. Both are 0 if the limits are hard. */
  limitSpring: floats(2),
  /** How fast `min` and `max` move. */
  limitSpeeds: floats(2),
  bounciness: float,
  /** The half-angles of an oval cone, or zeros. */
  ovalRadii: floats(2),

  // For the poses that the bodies have now.
  position: float,
  /** The speed with which it got there, and the same a substep earlier. */
  actualSpeed: float,
  formerSpeed: float,
  /** What the relax pass adds to the speed that each limit allows, for a bounce. */
  rebounds: floats(2),
  /** How fast the position will grow over the next substep, beyond its speed, because its direction turns. */
  drift: float,
  direction: floats(ROW_COUNT),
  coupling: floats(ROW_COUNT),
  response: floats(ROW_COUNT),
  inverseMass: float,
});

/** What the exact solve keeps for four joints. exact-joints.kernel.ts explains the terms. */
export const ExactJointBundle = defineRecord('exactJointBundle', {
  ...placeFields,
  /** Of a linear and of an angular rigid row, while the joint is closed. */
  fullWeights: floats(2),
  /** The share of its correction that moves the bodies, and leaves them no speed. */
  shiftShare: float,
  /** See drift.ts. */
  drift: floats(3),
  rowWeights: floats(ROW_COUNT),
  pushes: floats(ROW_COUNT),
  /** The push for which its bodies are steadied, and the strain of overload.ts for a unit of that. */
  load: float,
  strain: float,
  /** kg. A rope's own steadiness, which works on the velocity between its ends. */
  ropeMass: float,
  ...steadyFields,
});

/** The same for each law of one axis. An `ExactJointBundle` is followed by `MAX_AXES` of these. */
export const ExactAxisBundle = defineRecord('exactAxisBundle', {
  /** The compliance of a rigid row along it. */
  give: float,
  /** The spring's, as the last solve pass had it. */
  targetSpeed: float,
  weights: floats(IMPULSE_COUNT),
  pushes: floats(IMPULSE_COUNT),
  excesses: floats(IMPULSE_COUNT),
  /** The laws of the pass in hand. */
  biases: floats(IMPULSE_COUNT),
  compliances: floats(IMPULSE_COUNT),
  lowers: floats(IMPULSE_COUNT),
  uppers: floats(IMPULSE_COUNT),
});

export const EXACT_LANE_WORDS = ExactJointBundle.size + MAX_AXES * ExactAxisBundle.size;
