/** When the rows of an impact count as solved, or as jammed. Slow impacts and swept ones agree on these. */

/** The share of the speed of impact that may be left as an error in an elastic impact, where it adds up along a row of hundreds. */
export const ELASTIC_ERROR = 1e-5;

/** Sweeps after the last link was taken in, besides those for each link. Friction can keep a few points from ever agreeing. */
export const MAX_SWEEPS = 10;

/** Sweeps are left to themselves while each cuts the error to this share. */
export const GOOD_SWEEP = 0.6;

/** With an error still above this share, the rows contradict each other, as under a kinematic press, and nothing bounces. */
export const JAMMED_SHARE = 0.5;

/** Nor does it if a body would be thrown this many times as fast as the impact, as out of a wedge of 4°. */
export const MAX_THROW = 30;
