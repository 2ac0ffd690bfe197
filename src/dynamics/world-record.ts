import { LAYER_COUNT } from '../input/layers';
import { defineRecord, double, doubles, int, ints } from '../memory/record';

/** The world's clock and settings. There is one, in slot 0. */
export const WorldRecord = defineRecord('world', {
  time: double,
  stepCount: int,
  /** Every object gets its id from this counter. */
  lastId: int,
  gravity: doubles(3),
  fixedStep: double,
  maxFrameTime: double,
  sleepThreshold: double,
  bounceThreshold: double,
  contactOffset: double,
  /** Seconds since sleep last looked at the bodies, and the lengths of the two spans before that. See islands/trend.ts. */
  restSpans: doubles(3),
  substeps: int,
  canSleep: int,
  /** See stiffness/watch.ts. */
  looksOwed: int,
  /** 1 if any awake body may have more than the world's substeps. */
  hasLevels: int,
  /** 1 if a body may have lost a load since the last solve. */
  hasRelief: int,
  /** The layer matrix: for each layer, a bit for every layer that it does not collide with. */
  separatedLayers: ints(LAYER_COUNT),
});
