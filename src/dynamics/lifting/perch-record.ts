import { defineRecord, double, doubles, int, ints, link } from '../../memory/record';

/** One plumb line goes through the collider's centroid. The other goes through where it is held, as it may lie across a pit. */
export const LINE_COUNT = 2;

/** How a collider lay among the meshes and heightfields, before the first of them was edited. It lasts until the next step. */
export const PerchRecord = defineRecord('perch', {
  /** A unit vector away from its floor, or zero if it had none. */
  up: doubles(3),
  /** Metres that it could have dropped. */
  gap: double,
  /** For each line: a point on it, level with the centroid, and the metres from there up to the floor (so, negative). */
  origins: doubles(3 * LINE_COUNT),
  floors: doubles(LINE_COUNT),
  /** For each line: how many surfaces it crossed above that point, and how many below. */
  countsAbove: ints(LINE_COUNT),
  countsBelow: ints(LINE_COUNT),
  collider: link,
  colliderId: int,
});

export const originField = (line: number): number => PerchRecord.origins + 6 * line;

export const floorField = (line: number): number => PerchRecord.floors + 2 * line;
