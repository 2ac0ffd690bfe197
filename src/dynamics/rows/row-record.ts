import { defineRecord, float, floats, int, link, links } from '../../memory/record';

/** A gear between two joints needs this many. */
export const MAX_ROW_BODIES = 4;

/** The words of one body's Jacobian: three linear, then three angular. */
export const TWIST = 6;

/** One row of the step in hand. solve-rows.ts has its law. All vectors are in the world's axes. */
export const RowRecord = defineRecord('row', {
  bodyCount: int,
  /** Each body's slot among the solver's motions. */
  motions: links(MAX_ROW_BODIES),
  /** J, and M⁻¹·Jᵀ: what a unit impulse adds to each body's velocities. */
  jacobians: floats(MAX_ROW_BODIES * TWIST),
  responses: floats(MAX_ROW_BODIES * TWIST),
  /** J·M⁻¹·Jᵀ. It is 0 for a row that can move nothing, and so is idle. */
  inverseMass: float,

  // For the pass in hand.
  bias: float,
  compliance: float,
  lower: float,
  upper: float,
  /** λ: the whole impulse of this substep. */
  impulse: float,
  /** The part of it that the bodies have had, while it changes. */
  applied: float,
  coneRadius: float,
  /** J·v, as last measured. */
  rate: float,
  /** J · the bodies' shifts and turns, when the error was last brought up to date. */
  travel: float,
  /** 1 from its first substep on. */
  hasBegun: float,
  /** The impulse of the substeps before. Once the row is finished, it is the mean force. */
  total: float,
  /** 1 if another kind finds `impulse`, and applies each change in it. The row still applies its own warm start. */
  isSolvedElsewhere: int,

  // What its owner asked for. See `Rows`.
  error: float,
  drift: float,
  speed: float,
  stiffness: float,
  damping: float,
  inverseCarried: float,
  acceleration: float,
  minForce: float,
  maxForce: float,
  firstLoad: link,
  loadCount: int,
  loadShare: float,
  /** In the first row of a cone, how many rows it has. It is −1 in the others. */
  coneSize: int,
  coneForce: float,
  coneFriction: float,
  bodies: links(MAX_ROW_BODIES),
  /** The share of the impulse that each body feels: 1 as a rule, and 0 if it is kinematic. */
  pushes: floats(MAX_ROW_BODIES),
  /** From each centre of mass to where the row acts, if that is at a point. */
  arms: floats(3 * MAX_ROW_BODIES),
  /** The word of the owner's table that holds the warm start. */
  keptWord: link,
  /** How much more force than that the owner expects. */
  surge: float,
  /** 1 if the owner aims it anew on each substep. */
  isAimed: int,
  /** The indices of its owner and of its group. */
  owner: link,
  group: link,

  // In the first row of a block, and 0 in the others.
  blockSize: int,
  tag: link,
  constraint: link,
});
