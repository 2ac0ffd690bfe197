import { LAYER_COUNT } from '../input/layers';
import { defineRecord, double, doubles, int, ints, link } from '../memory/record';

/** The world's clock and settings. There is one, in slot 0. */
export const WorldRecord = defineRecord('world', {
  time: double,
  stepCount: int,
  /** The counter of ids.ts. It is left out of the hash, so that worlds which hold the same objects have the same. */
  lastId: link,
  /** 1 if joints have been made out of the order of their ids since the last step. See `recolorConstraints`. */
  hasStrayColors: int,
  /** 1 from a change to an assembly until its springs have been tuned. See joints/spring-tuner.ts. */
  hasUntunedSprings: link,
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
