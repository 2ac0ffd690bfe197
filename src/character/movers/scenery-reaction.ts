/** What the solver's contacts with scenery did to a body. Scenery stops a character, but deals it no blows. */

import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { getPush } from '../../dynamics/bodies/support';
import { ManifoldRecord } from '../../dynamics/contacts/contact-record';
import { AddedMassRecord } from '../../dynamics/solver/added-mass';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import type { Movers } from './movers';

/** m/s. Far below what single precision can tell apart at a walk. */
const SPEED_QUANTUM = 1 / (1 << 24);

const normal = new Vec3();
const vector = new Vec3();

/** After the solver: the velocity that a body got from scenery. */
export function getSceneryReaction(movers: Movers, body: number, out: Vec3): Vec3 {
  const { simulation } = movers;
  const { contactEdges, manifolds, bodies } = simulation;
  out.set(0, 0, 0);
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    if (simulation.isDynamic(contactEdges.across(end))) continue;
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      let impulse = 0;
      for (let i = 0; i < MAX_POINTS; i++) impulse += manifolds.float(each, ManifoldRecord.normalImpulses + i);
      // Scenery is always the first body of a contact, and the friction is that on the second.
      manifolds.vector(each, ManifoldRecord.frictionImpulse, vector);
      vector.addScaled(vector, getPush(simulation, each, end, normal), impulse);
      // Rounding each term makes the sum exact, and so the same in whatever order the contacts are listed.
      vector.scale(vector, 1 / bodies.double(body, BodyRecord.mass) / SPEED_QUANTUM);
      out.set(out.x + Math.round(vector.x), out.y + Math.round(vector.y), out.z + Math.round(vector.z));
    }
  }
  return out.scale(out, SPEED_QUANTUM).multiply(out, getFreeAxes(movers, body));
}

/** 1 along each axis on which the body is neither locked nor braced, and 0 along the others. */
function getFreeAxes({ simulation, addedMasses }: Movers, body: number): Vec3 {
  const added = addedMasses.table.vector(addedMasses.find(body), AddedMassRecord.mass, normal);
  const { x, y, z } = simulation.bodies.vector(body, BodyRecord.inverseMass, vector);
  return vector.set(+(x > 0 && added.x < Infinity), +(y > 0 && added.y < Infinity), +(z > 0 && added.z < Infinity));
}
