import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import type { Simulation } from '../simulation';
import { ManifoldRecord } from './contact-record';

/** Whether some contact presses on the body, with friction. */
export function isGripped(simulation: Simulation, body: number): boolean {
  const { contactEdges, manifolds } = simulation;
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      if (manifolds.float(each, ManifoldRecord.staticFriction) === 0) continue;
      for (let i = 0; i < MAX_POINTS; i++)
        if (manifolds.float(each, ManifoldRecord.normalImpulses + i) > 0) return true;
    }
  }
  return false;
}
