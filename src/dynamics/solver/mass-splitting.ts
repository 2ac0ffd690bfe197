/**
 * Mass splitting (after Tonge and others, "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation", 2012).
 *
 * Each contact is solved as if it alone pushed on its bodies. On a hub, such as a pallet under many boxes, the contacts
 * then chase each other round it, and with warm starts the chase grows until the load is thrown off. So each contact is
 * told that it has only a share of the hub's mass. The impulses still act on the whole body, so momentum is kept.
 */

import { max, mul, sub } from '../../kernel/arithmetic';
import type { Wide } from '../../kernel/tracer';

/** This many contacts can share one part of a body. The first part bears twice as many, which covers a body in a heap. */
const CONTACTS_PER_PART = 4;

/** Into how many parts a body's mass is split, for its contacts with other dynamic bodies. */
export const contactSplits = (body: { partnerCount: Wide }): Wide =>
  max(sub(mul(body.partnerCount, 1 / CONTACTS_PER_PART), 1), 1);
