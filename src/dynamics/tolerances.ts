/** The tolerances that more than one stage of the step relies on. */

/** Metres. Surfaces closer than this are touching, and not merely near. */
export const SLOP = 0.001;

/** Metres. A path that cuts less deeply than this into a surface is left to the contacts. */
export const ALLOWED_DEPTH = 0.004;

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
