/** Where lifting joins the step. The rest of it comes with the first surface, so a program that has none does not carry it. */

import { NONE } from '../../memory/record';
import { ColliderRecord } from '../bodies/collider-record';
import type { Simulation } from '../simulation';

interface Routines {
  noteRiders?(simulation: Simulation, collider: number, newcomer: number): void;
  settlePerches?(simulation: Simulation): void;
}

/** Filled in by `enableLifting`. */
export const routines: Routines = {};

/** Call it before a collider leaves its place. */
export const noteDeparture = (simulation: Simulation, collider: number): void =>
  routines.noteRiders?.(simulation, collider, NONE);

/** Call it when a collider has come to a new place. */
export const noteArrival = (simulation: Simulation, collider: number): void =>
  routines.noteRiders?.(simulation, collider, collider);

export function liftRiders(simulation: Simulation): void {
  if (simulation.perches.liveCount > 0) routines.settlePerches?.(simulation);
}

export function forgetPerch({ colliders, perches }: Simulation, rider: number): void {
  const perch = colliders.int(rider, ColliderRecord.perch);
  if (perch !== NONE) perches.free(perch);
  colliders.setInt(rider, ColliderRecord.perch, NONE);
}
