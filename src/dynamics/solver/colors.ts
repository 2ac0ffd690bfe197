/**
 * Graph colouring. The four lanes of a bundle are solved at once, so no two of them may push the same body. Each
 * constraint therefore has a colour that no other constraint of its dynamic bodies has, and a bundle holds one colour.
 * Colours last as long as their constraints, so a pile at rest is solved in the same order on every step.
 */

import { BodyRecord } from '../bodies/body-record';
import type { Simulation } from '../simulation';

export const COLOR_COUNT = 30;

/** For a constraint whose bodies have used every colour up. It gets a bundle to itself. */
export const OVERFLOW_COLOR = COLOR_COUNT;

/** For a constraint that has none yet, or that the solver never sees. */
export const NO_COLOR = -1;

const ALL_COLORS = (1 << COLOR_COUNT) - 1;

function mark(simulation: Simulation, body: number, color: number, isUsed: boolean): void {
  if (simulation.isDynamic(body)) simulation.bodies.setBits(body, BodyRecord.colors, 1 << color, isUsed);
}

function countPartners(simulation: Simulation, a: number, b: number, change: number): void {
  if (!simulation.isDynamic(a) || !simulation.isDynamic(b)) return;
  const { f32 } = simulation.bodies;
  f32[a * BodyRecord.size + BodyRecord.partnerCount] += change;
  f32[b * BodyRecord.size + BodyRecord.partnerCount] += change;
}

/** Constraints with scenery take the highest colours: they are solved last, and so have the last word. */
export function claimColor(simulation: Simulation, a: number, b: number): number {
  const { bodies } = simulation;
  countPartners(simulation, a, b, 1);
  const free = ALL_COLORS & ~(bodies.int(a, BodyRecord.colors) | bodies.int(b, BodyRecord.colors));
  if (free === 0) return OVERFLOW_COLOR;
  const color = 31 - Math.clz32(simulation.isDynamic(a) && simulation.isDynamic(b) ? free & -free : free);
  mark(simulation, a, color, true);
  mark(simulation, b, color, true);
  return color;
}

export function releaseColor(simulation: Simulation, a: number, b: number, color: number): void {
  if (color === NO_COLOR) return;
  countPartners(simulation, a, b, -1);
  if (color === OVERFLOW_COLOR) return;
  mark(simulation, a, color, false);
  mark(simulation, b, color, false);
}

/** True of nearly every body that has a constraint with scenery, and of few others. */
export const hasSceneryColor = ({ bodies }: Simulation, body: number): boolean =>
  bodies.int(body, BodyRecord.colors) >> (COLOR_COUNT / 2) !== 0;

/** True of nearly every body that has two constraints with scenery, and of few others. */
export function hasSecondSceneryColor({ bodies }: Simulation, body: number): boolean {
  const colors = bodies.int(body, BodyRecord.colors) >> (COLOR_COUNT / 2);
  return (colors & (colors - 1)) !== 0;
}
