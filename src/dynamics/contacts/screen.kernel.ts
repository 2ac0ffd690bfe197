/**
 * The first look at contacts that can no longer be reused. It settles many without the shapes, and it brings the records
 * of the rest into the cache four at a time, where the narrowphase would wait for each in turn.
 */

import { ProxyRecord } from '../../collision/broadphase/proxy';
import { add, all, atMost, cross, length, less, mul, narrow, select, sub } from '../../kernel/arithmetic';
import { kernel, region } from '../../kernel/tracer';
import { element, forEachInList, gathered, prefetch, storeWide, uniform } from '../../kernel/views';
import { BodyRecord } from '../bodies/body-record';
import { ColliderRecord } from '../bodies/collider-record';
import { StepRecord } from '../solver/solver-memory';
import { FORESEEN_RADII } from '../tolerances';
import { ContactRecord, ManifoldRecord, PARTED, Screened } from './contact-record';

/** Shortens a distance by more than single precision can have added to it. */
const ROUNDED_DOWN = 1 - 1 / (1 << 20);

/** Notes the present poses in each contact of `answers`, and replaces the block with what `Screened` lists. */
export const screenContacts = kernel('screenContacts', (count) =>
  forEachInList('answers', count, (contacts, index) => {
    const contact = gathered(ContactRecord, contacts);
    const [a, b] = contact.nodes.map((slots) => gathered(BodyRecord, slots));
    const offset = sub(b.center, a.center);
    Object.assign(contact, { rotationA: a.rotation, rotationB: b.rotation, offset });

    const [boundsA, boundsB] = contact.colliders.map((slots) => gathered(ProxyRecord, slots));
    const [lowA, lowB, highA, highB] = [boundsA.low, boundsB.low, boundsA.high, boundsB.high];
    const overlap = all(
      ...lowA.flatMap((_, axis) => [atMost(lowA[axis], highB[axis]), atMost(lowB[axis], highA[axis])]),
    );
    const [shapeA, shapeB] = contact.colliders.map((slots) => gathered(ColliderRecord, slots));
    const radii = [shapeA, shapeB].map(({ coreReach, rounding }) => add(coreReach, rounding));
    for (const colliders of contact.colliders) prefetch(ColliderRecord, colliders, 1);
    prefetch(ManifoldRecord, contact.firstManifold, ManifoldRecord.staticFriction);
    const answer = element(region('answers'), index);
    storeWide(answer, Screened.Gap, select(overlap, sub(mul(length(narrow(offset)), ROUNDED_DOWN), ...radii), PARTED));

    // A ball's spin carries nothing round.
    const spinA = select(less(0, shapeA.coreReach), a.angularVelocity, 0);
    const { dt } = uniform(StepRecord);
    const flight = mul(length(sub(b.linearVelocity, add(a.linearVelocity, cross(spinA, narrow(offset))))), dt);
    storeWide(answer, Screened.Flight, flight);
    storeWide(answer, Screened.Travel, add(flight, mul(length(sub(b.angularVelocity, spinA)), shapeB.coreReach, dt)));
    storeWide(answer, Screened.Foresight, mul(shapeB.innerRadius, FORESEEN_RADII));
  }),
);
