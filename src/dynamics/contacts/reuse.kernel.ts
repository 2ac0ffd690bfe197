/**
 * Contact recycling (the idea is Box3D's). The narrowphase's answer for a pair stays good until one shape has moved a
 * certain way against the other: for a pair that touches, a little; for a pair that does not, the gap between them.
 * This kernel bounds that motion for every awake contact, so that the narrowphase runs on the few that need it.
 */

import {
  add,
  conjugate,
  cross,
  length,
  less,
  mul,
  multiplyQuats,
  select,
  sub,
  vectorPart,
} from '../../kernel/arithmetic';
import { hotKernel, region } from '../../kernel/tracer';
import { element, forEachInList, storeWide, uniform } from '../../kernel/views';
import { StepRecord } from '../solver/solver-memory';
import { DYNAMIC_RESERVE_SHARE, FORESEEN_OFFSETS } from '../tolerances';
import { measureDrift } from './drift';

/** Answers how many metres of its tolerance each contact has left. */
export const measureToleranceLeft = hotKernel('measureToleranceLeft', (count) =>
  forEachInList('awakeContacts', count, (contacts, index) => {
    const { contact, a, b, turnA, turnB, shift, offset } = measureDrift(contacts);
    // A turn by θ moves a point at distance r along a chord of 2r · sin(θ/2) at most.
    const chord = mul(2, contact.reach, length(vectorPart(multiplyQuats(turnB, conjugate(turnA)))));
    // A pair that may pass right through the contact offset in this step is looked at before it does. See foresee.ts.
    const { dt, contactOffset } = uniform(StepRecord);
    const flight = mul(length(sub(b.linearVelocity, add(a.linearVelocity, cross(a.angularVelocity, offset)))), dt);
    const isForeseen = less(mul(contactOffset, FORESEEN_OFFSETS), flight);
    const ahead = select(isForeseen, sub(flight, mul(contactOffset, DYNAMIC_RESERVE_SHARE)), 0);
    storeWide(element(region('answers'), index), 0, sub(contact.tolerance, add(length(shift), chord, ahead)));
  }),
);
