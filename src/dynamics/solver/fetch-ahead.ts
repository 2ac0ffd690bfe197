/**
 * Prefetching. Colours scatter the solver's reads over the tables, and a manifold leads to its contact, and that to its
 * bodies. One bundle at a time, the processor would wait for memory at each link. In the short loops here, many
 * waits overlap. That takes 4% off the step of a thousand bodies, and 9% off that of 20,000.
 */

import { forRange, Integer } from '../../kernel/integers';
import { type Int, lanewise, region, type Slots, variables, when } from '../../kernel/tracer';
import { element, gathered, loadSlots, prefetch } from '../../kernel/views';
import { LANES } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { ContactRecord, ManifoldRecord } from '../contacts/contact-record';
import { MotionRecord, ResponseRecord } from './solver-memory';

/** Lanes. A power of two, and few enough that their records stay in the nearest cache. */
const BLOCK = 32;

/** If `index` is the first of a block of a list of slots, runs each of `fetches` over the whole block in turn. */
export function fetchBlock(list: string, index: Int, count: Int, ...fetches: ((slots: Slots) => void)[]): void {
  when(Integer.equal(Integer.and(index, BLOCK - 1), 0), () => {
    const block = variables({ end: Integer.add(index, BLOCK) });
    when(Integer.less(count, block.end), () => {
      block.end = count;
    });
    for (const fetch of fetches) {
      forRange(index, block.end, LANES, (first) => lanewise(() => fetch(loadSlots(element(region(list), first)))));
    }
  });
}

/** Brings in the records that preparing a block will read. */
export function fetchAhead(lane: Int, laneCount: Int): void {
  fetchBlock(
    'contactLanes',
    lane,
    laneCount,
    (manifolds) => {
      prefetch(ManifoldRecord, manifolds, ManifoldRecord.normalImpulses);
      prefetch(ContactRecord, gathered(ManifoldRecord, manifolds).contact, ContactRecord.nextEnds);
    },
    (manifolds) => {
      for (const bodies of gathered(ContactRecord, gathered(ManifoldRecord, manifolds).contact).nodes) {
        const [motions] = gathered(BodyRecord, bodies).motion;
        prefetch(ResponseRecord, motions, ResponseRecord.acceleration);
        prefetch(MotionRecord, motions, 1);
      }
    },
  );
}
