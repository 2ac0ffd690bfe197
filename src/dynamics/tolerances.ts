/** The tolerances that more than one stage of the step relies on. */

/** Metres. Surfaces closer than this are touching, and not merely near. */
export const SLOP = 0.001;

/** Metres. A path that cuts less deeply than this into a surface is left to the contacts. */
export const ALLOWED_DEPTH = 0.004;

/** Two dynamic bodies that are apart are looked at again while this share of the offset is still between them. */
export const DYNAMIC_RESERVE_SHARE = 0.5;

/**
 * A body is fast if it goes further in a step than the contact offset, or than this share of its reach. By then a small
 * one may have turned onto corners that its contacts left out, and sunk past its centre into a one-sided surface.
 */
export const FAST_SHARE = 0.5;

/** A meeting is foreseen if the pair flies further in a step than this many contact offsets, and within this many of B's inner radii. */
export const FORESEEN_OFFSETS = 1.5;
export const FORESEEN_RADII = 3;

/** Seconds that a bounce lasts, about. Points of one pair that land within it land together, so a box can land flat. */
export const IMPACT_DURATION = 0.004;

/** m/s. A contact that lands slipping faster than this has dynamic friction. A body set down gently should still grip. */
export const LANDING_SLIDING_SPEED = 0.4;

/** Seconds for which every body of an island must have been slow before the island sleeps. */
export const TIME_TO_SLEEP = 0.5;

/** Metres or radians a second. Beyond this, squares and products overflow single precision, and a body has faulted. */
export const FAULT_SPEED = 1e12;

/** The most substeps that a world or a body may ask for. */
export const MAX_SUBSTEPS = 256;

/**
 * A jointed body is a *slender link* if its least moment is under this share of the sum of the three: a rod 7 times as long
 * as it is wide. A stouter one has little to leak from a spin into a tumble, and is spared the cost of a start frame.
 */
export const SLENDER_MOMENT_SHARE = 0.02;

/** A joint's limit bounces down to this share of the world's `bounceThreshold`. It has no pile to keep quiet, as contacts have. */
export const LIMIT_BOUNCE_SHARE = 1 / 20;

/** Radians in a substep. Beyond this a jointed body's inertia is not turned with it: each jump of it would add energy. */
export const MAX_INERTIA_TURN = 1;
