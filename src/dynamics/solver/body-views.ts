/** How a kernel sees four of the solver's bodies. */

import { forRange, Integer } from '../../kernel/integers';
import { type Int, kernel, lanewise, region, type Slots } from '../../kernel/tracer';
import { bundled, consecutive, element, gathered, loadSlots, prefetch, uniform } from '../../kernel/views';
import { LANES } from '../../memory/record';
import { BodyRecord, HistoryRecord } from '../bodies/body-record';
import { BodyBundle } from './body-bundle';
import { fetchBlock } from './fetch-ahead';
import { CouplingBundle, FIRST_MOTION, MotionRecord, ResponseRecord, StepRecord } from './solver-memory';

function viewsOf(slots: Slots, index: Int) {
  const motions = consecutive(Integer.add(index, FIRST_MOTION));
  return {
    body: gathered(BodyRecord, slots),
    history: gathered(HistoryRecord, slots),
    motion: gathered(MotionRecord, motions),
    response: gathered(ResponseRecord, motions),
    bundle: bundled(BodyBundle, element(region('bodyBundle'), index, BodyBundle.size)),
    coupling: bundled(CouplingBundle, element(region('couplingBundle'), index, CouplingBundle.size)),
    step: uniform(StepRecord),
  };
}

export type BodyViews = ReturnType<typeof viewsOf>;

/** Takes the bodies of the group in hand four at a time, up to the index `end`. */
export function forEachBody(end: Int, trace: (views: BodyViews) => void, fetch?: (bodies: Slots) => void): void {
  forRange(uniform(StepRecord).firstBody, end, LANES, (index) => {
    if (fetch) fetchBlock('groupBodies', index, end, fetch);
    lanewise(() => trace(viewsOf(loadSlots(element(region('groupBodies'), index)), index)));
  });
}

export const bodyKernel = (name: string, trace: (views: BodyViews) => void) =>
  kernel(name, (end) => forEachBody(end, trace));

/** The same, for one that goes through the bodies' own records, which lie scattered. */
export const recordKernel = (name: string, trace: (views: BodyViews) => void) =>
  kernel(name, (end) => forEachBody(end, trace, (bodies) => prefetch(BodyRecord, bodies, BodyRecord.nextInIsland)));
