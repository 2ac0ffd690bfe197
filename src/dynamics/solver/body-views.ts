/** How a kernel sees four of the solver's bodies. */

import { Integer } from '../../kernel/integers';
import { type Int, kernel, region, type Slots } from '../../kernel/tracer';
import { bundled, consecutive, element, forEachInList, gathered, uniform } from '../../kernel/views';
import { BodyRecord, HistoryRecord } from '../bodies/body-record';
import { BodyBundle } from './body-bundle';
import { FIRST_MOTION, MotionRecord, ResponseRecord, StepRecord } from './solver-memory';

function viewsOf(slots: Slots, index: Int) {
  const motions = consecutive(Integer.add(index, FIRST_MOTION));
  return {
    body: gathered(BodyRecord, slots),
    history: gathered(HistoryRecord, slots),
    motion: gathered(MotionRecord, motions),
    response: gathered(ResponseRecord, motions),
    bundle: bundled(BodyBundle, element(region('bodyBundle'), index, BodyBundle.size)),
    step: uniform(StepRecord),
  };
}

export type BodyViews = ReturnType<typeof viewsOf>;

/** A kernel over the first `count` bodies of the group. */
export const bodyKernel = (name: string, trace: (views: BodyViews) => void) =>
  kernel(name, (count) => forEachInList('groupBodies', count, (slots, index) => trace(viewsOf(slots, index))));
