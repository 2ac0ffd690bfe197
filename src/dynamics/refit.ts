/** Keeps the broadphase's fat bounds around the colliders that move. */

import { IntList } from '../math/int-list';
import { LANES } from '../memory/record';
import type { Simulation } from './simulation';

const refitted = IntList.scratch();

export function refitBounds(simulation: Simulation): void {
  const { awakeColliders, answers } = simulation;
  const { count } = awakeColliders;
  awakeColliders.padLanes();
  answers.reserve(count + LANES);
  simulation.memory.kernels.refitColliders(count);
  refitted.clear();
  for (let i = 0; i < count; i++) if (answers.f32[i] > 0) refitted.push(awakeColliders.i32[i]);
  for (let i = 0; i < refitted.count; i++) simulation.broadphase.update(refitted.items[i]);
}
