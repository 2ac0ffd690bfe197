/** The tolerances of contact generation. */

/**
 * Metres. A face is clipped this far outside its edges. Two equal boxes in a stack have their corners exactly on each
 * other's edges, where rounding would otherwise make and unmake points.
 */
export const CLIP_SLACK = 1e-4;

/** Metres. Points whose depths agree this well are equally deep, and the first wins, so that the choice is steady. */
export const DEPTH_TIE = 1e-4;

/** A later point must give this many times the span or the area of an earlier one to be kept in its place. */
export const SPREAD_BIAS = 1.02;

/**
 * Metres. How much better an axis must be to displace a preferred one: a face of A is preferred to a face of B, and
 * either to a pair of edges. It is above the sag of a resting contact, and too small to be seen.
 */
export const AXIS_BIAS = 5e-4;

/** The share of that bias that the axis chosen last time must still win by. */
export const HYSTERESIS = 0.5;

/** Metres. A patch whose deepest point is this near to the true distance needs no further point to stand for it. */
export const DEPTH_ERROR = 1e-3;

/** Metres. Below this length, the difference of two nearest points is too short to give a normal. */
export const LEAST_OFFSET = 1e-7;

/** The squared sine of the angle below which two edges are parallel, and give no separating axis. */
export const PARALLEL_EDGES = 1e-10;

/** The squared sine of the angle, about 6°, within which two round sides lie along each other and get two points. */
export const ALONGSIDE = 0.01;

/** The cosine of the steepest angle to the normal, about 78°, at which a face is still worth clipping against. */
export const LEAST_FACING = 0.2;

/** The cosine of the angle, 60°, beyond which a face that ends under another is its inner wall, not its neighbour. */
export const CROSSWISE = 0.5;

/** The cosine of the angle, about 2.5°, within which two normals may be taken for one. */
export const SAME_NORMAL = 0.999;

/** The cosine of the angle, about 8°, within which crossing edges are close to lying on a face, and get its points too. */
export const NEARLY_FLUSH = 0.99;

/** The cosine of the angle, about 1°, within which the patches of different triangles are joined. */
export const SAME_PATCH = 0.9998;

/** The same, about 20°, once a pair has all the patches that it can hold. */
export const SIMILAR_PATCH = 0.94;

/** Metres. Triangles this close together are one surface, whatever the mesh says: T-junctions leave such cracks. */
export const SEAM_WIDTH = 2e-3;

/** Metres. A corner no deeper than this under a triangle came in through its face, and not from the side. */
export const SHALLOW_DEPTH = 5e-3;
