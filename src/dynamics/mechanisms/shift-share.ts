import { clamp, mul, sub } from '../../kernel/arithmetic';
import type { Wide } from '../../kernel/tracer';
import { SHIFTING } from './mechanism-memory';

/** The share of a correction that is a shift, for an error of this many times the one in `SHIFTING`. */
export const shiftShare = (error: Wide): Wide => mul(clamp(sub(error, 1), 0, 1), 1 - SHIFTING.kept);
