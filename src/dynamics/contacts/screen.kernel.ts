/**
 * The first look at contacts that can no longer be reused. It settles many without the shapes, and it brings the records
 * of the rest into the cache four at a time, where the narrowphase would wait for each in turn.
 */

import { ProxyRecord } from '../../collision/broadphase/proxy';
import { add, all, atMost, length, mul, narrow, select, sub } from '../../kernel/arithmetic';
import { kernel, region } from '../../kernel/tracer';
import { element, forEachInList, gathered, prefetch, storeWide } from '../../kernel/views';
import { BodyRecord } from '../bodies/body-record';
import { ColliderRecord } from '../bodies/collider-record';
import { ContactRecord, ManifoldRecord, PARTED } from './contact-record';

/** Shortens a distance by more than single precision can have added to it. */
const ROUNDED_DOWN = 1 - 1 / (1 << 20);

/**
 * Notes the present poses in each contact of `answers`, and replaces it there with the gap between the balls that hold
 * the two colliders, or with `PARTED`.
 */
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
    const radii = contact.colliders.map((slots) => {
      const { coreReach, rounding } = gathered(ColliderRecord, slots);
      return add(coreReach, rounding);
    });
    for (const colliders of contact.colliders) prefetch(ColliderRecord, colliders, 1);
    prefetch(ManifoldRecord, contact.firstManifold, ManifoldRecord.staticFriction);
    storeWide(
      element(region('answers'), index),
      0,
      select(overlap, sub(mul(length(narrow(offset)), ROUNDED_DOWN), ...radii), PARTED),
    );
  }),
);
