/** Finds whether one body bears another, by a flood down through contacts and along joints. A grab must not lift itself. */

import { getPush, LEAST_UPWARD_COSINE } from '../../dynamics/bodies/support';
import { ConstraintRecord } from '../../dynamics/constraint-record';
import { ManifoldFlag, ManifoldRecord } from '../../dynamics/contacts/contact-record';
import type { Simulation } from '../../dynamics/simulation';
import { WorldRecord } from '../../dynamics/world-record';
import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';

const up = new Vec3();
const normal = new Vec3();
const reached = IntList.scratch();

function reach(simulation: Simulation, body: number): void {
  if (!simulation.isDynamic(body)) return;
  for (let i = 0; i < reached.count; i++) if (reached.items[i] === body) return;
  reached.push(body);
}

/** Whether `top` is `base`, or rests on it or is jointed to it, directly or through other dynamic bodies. */
export function isBorneBy(simulation: Simulation, top: number, base: number): boolean {
  const { contactEdges, constraintEdges, manifolds } = simulation;
  up.negate(simulation.world.position(0, WorldRecord.gravity, up)).normalize(up);
  reached.clear();
  reach(simulation, top);
  for (let i = 0; i < reached.count; i++) {
    const body = reached.items[i];
    if (body === base) return true;
    for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
      if (simulation.constraints.int(edgeOf(end), ConstraintRecord.isActive))
        reach(simulation, constraintEdges.across(end));
    }
    for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
      for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
        if (manifolds.hasBits(each, ManifoldRecord.flags, ManifoldFlag.Skipped)) continue;
        const cosine = getPush(simulation, each, end, normal).dot(up);
        if (cosine > LEAST_UPWARD_COSINE) reach(simulation, contactEdges.across(end));
      }
    }
  }
  return false;
}
