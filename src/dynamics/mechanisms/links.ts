/** A *link* is a body whose joints are solved exactly. */

import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { ConstraintRecord, Solving } from '../constraint-record';
import type { Simulation } from '../simulation';

/** How a body's joints are solved. They are all solved alike. */
function solvingOf(simulation: Simulation, body: number): Solving {
  const { constraints, constraintEdges, awakeConstraints } = simulation;
  if (!simulation.isDynamic(body)) return Solving.Iterated;
  let end = constraintEdges.first(body);
  while (end !== NONE && !awakeConstraints.has(edgeOf(end))) end = constraintEdges.next(end);
  return constraints.int(edgeOf(end), ConstraintRecord.solving);
}

export const isLink = (simulation: Simulation, body: number): boolean =>
  solvingOf(simulation, body) !== Solving.Iterated;

/** Whether the contact between two bodies is solved with a mechanism. If so, it needs no substeps for its load. */
export function isBorne(simulation: Simulation, bodyA: number, bodyB: number): boolean {
  const a = solvingOf(simulation, bodyA);
  const b = solvingOf(simulation, bodyB);
  return a === Solving.Iterated || b === Solving.Iterated ? a !== b : a === Solving.Exact && b === Solving.Exact;
}
