import { edgeFields } from '../memory/edges';
import { defineRecord, int, ints } from '../memory/record';

export enum OverlapFlag {
  /** The two met on their way through the last step, and were apart again at its end. */
  Passed = 1 << 0,
  /** A character's move has brought the two together since the last step. */
  Crossed = 1 << 1,
  /** Only that move has: the pair's enter is still to come. */
  Unreported = 1 << 2,
  /** The step that is running has found that the two meet. */
  Found = 1 << 3,
}

/** A collider, B, inside a trigger, A. It is an edge between the two colliders. */
export const OverlapRecord = defineRecord('overlap', {
  ...edgeFields,
  colliderIds: ints(2),
  flags: int,
});
