/** The exact solve's working copies. They are filled for each step and mean nothing afterwards. */

import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import { defineRecord, doubles, float, floats, link, links, symmetricMatrix, vector } from '../../memory/record';

/** A body's freedoms: three of velocity, then three of spin. */
export const FREEDOMS = 6;

/** The entries of a symmetric block, row after row up to the diagonal. */
export const TRIANGLE = (FREEDOMS * (FREEDOMS + 1)) / 2;

/** Node 0 stands for all scenery, and its `change` is always zero. Empty lanes of the elimination work on node 1. */
export const TRASH_NODE = 1;
export const FIRST_NODE = 4;

/** Metres or radians a second. A held row is freed only if its law is missed by more than this. */
export const LEAST_EXCESS = 1e-5;

/** An impulse is at a bound if it is within this share of it, as rounding leaves it. A freed one is moved well inside that. */
export const BOUND_SHARE = 1 - 4e-7;
export const NUDGE = { share: 2e-6, least: 1e-12 };

/** Metres and radians. A rigid row that is this far from being met has half its weight. */
export const SOFTENING_ERROR = { linear: 0.01, angular: 0.03 };

/**
 * A joint that is open by more than `gap` metres, a contact that is pressed in by more than `depth`, or a row that is out by
 * more than `rowError`, is mended by a shift, and only `kept` of that by speed. So it flings nothing; and if it is being
 * contradicted, it reports about the force that iteration would.
 */
export const SHIFTING = { gap: 3e-4, depth: 2e-3, rowError: 0.01, kept: 0.005 };

/** What steadying.ts keeps for a spin or a velocity. */
export const steadyFields = {
  flywheelSpeed: vector,
  /** As the last round left it, and what this pass holds on to. */
  lastSpeed: vector,
  heldSpeed: vector,
  /** The impulse given so far in this pass. */
  steadying: vector,
};

/** One body of a mechanism. */
export const NodeRecord = defineRecord('node', {
  /** Its block on the diagonal of the matrix; once that is factored, L and 1 / D. */
  matrix: doubles(TRIANGLE),
  /** The right-hand side, and the solution. */
  wrench: doubles(FREEDOMS),
  change: doubles(FREEDOMS),
  /** Where its motion is read, and where it is written. */
  motion: links(2),
  /** kg. The weight of a rigid row in its mechanism. */
  weight: float,
  /** m². The square of its mechanism's size, which turns that into the weight of an angular row. */
  leverage: float,
  /** As its joints have it, if it has any: turned with the body. */
  inverseInertia: symmetricMatrix,
  /** The geometric stiffness of its joints, times the square of the substep. See steadying.ts. */
  straightening: symmetricMatrix,
  /** The same at its worst, for the loads that are great enough to wrench it round. */
  wrenching: symmetricMatrix,
  /** kg·m² added to its inertia. */
  steadiness: symmetricMatrix,
  /** Its trace, or Infinity until the step's first round. */
  formerSteadiness: float,
  /** The velocity and the spin that it has only for one move, to close joints that are far open. */
  shift: floats(FREEDOMS),
  ...steadyFields,
});

/** The block between two nodes. Its rows belong to the one that is eliminated later. Block 0 is for empty lanes. */
export const BlockRecord = defineRecord('block', { entries: doubles(FREEDOMS * FREEDOMS) });

/** What the kernels of one round read. There is one, in slot 0. */
export const RoundRecord = defineRecord('round', {
  /** 1 if the bodies move after this pass, and 0 if it only relaxes. */
  looksAhead: float,
  /** The share of an error that is corrected in a second. */
  biasRate: float,
  /** 1 while rows may still change their minds freely. See active-set.ts. */
  mayRetry: float,
  /** 1 in the first round of a pass. */
  isFirst: float,
  /** 1 in the rounds that find what speeds the bodies would have without a shift. */
  isUnshifted: float,
});

/** Where a joint or a contact stands in the matrix. */
export const placeFields = {
  nodes: links(2),
  block: link,
  /** The same two nodes, with the one that is eliminated later first; and 1 if that is A. */
  orderedNodes: links(2),
  isLaterA: float,
};

/** A bundle that has those fields starts with them. */
export const PlaceBundle = defineRecord('placeBundle', placeFields);

/** For one of the solver's contact bundles, of which some lanes are borne by a mechanism. */
export const BorneBundle = defineRecord('borneBundle', {
  ...placeFields,
  /** These two are read in the first lane only: the first lane of that bundle, and the points that it has room for. */
  lane: link,
  pointCount: link,
  /** 1 if that is more than one. */
  isPatch: float,
  /** The weight of a rigid contact row, or 0 in a lane that is not borne. */
  weight: float,
  /** For sliding and for twisting: the bound, or −1 until there is one; the share by which it is scaled; and its weight. */
  grip: floats(2),
  gripShares: floats(2),
  gripWeights: floats(2),
  gripPushes: floats(3),
});

/** One point of each lane. A `BorneBundle` is followed by `MAX_POINTS` of these. */
export const BornePointBundle = defineRecord('bornePointBundle', {
  /** 1 if the point is in use, else 0. */
  isUsed: float,
  weight: float,
  push: float,
  excess: float,
});

export const BORNE_LANE_WORDS = BorneBundle.size + MAX_POINTS * BornePointBundle.size;
