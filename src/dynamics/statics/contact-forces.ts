/** Reading a body's contacts in an order that does not depend on slots, so that sums over them are always the same. */

import { MAX_POINTS } from '../../collision/narrowphase/manifold';
import type { IntList } from '../../math/int-list';
import type { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { Load, ManifoldFlag, ManifoldRecord } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import { WorldRecord } from '../world-record';

/** Lists the manifolds of a body that the solver sees. */
export function listManifolds(simulation: Simulation, body: number, out: IntList): IntList {
  const { contactEdges, manifolds, awakeManifolds } = simulation;
  out.clear();
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      if (awakeManifolds.has(each) && !manifolds.hasBits(each, ManifoldRecord.flags, ManifoldFlag.Skipped))
        out.push(each);
    }
  }
  return out.sort(simulation.isManifoldBefore);
}

/** The end of a manifold's contact that a body has. See memory/edges.ts. */
export function endOf({ manifolds, contactEdges }: Simulation, manifold: number, body: number): number {
  const contact = manifolds.int(manifold, ManifoldRecord.contact);
  return 2 * contact + +(contactEdges.nodeB(contact) === body);
}

/** Newtons along the normal, as of the last solve. */
export function getNormalForce({ manifolds }: Simulation, manifold: number): number {
  let force = 0;
  for (let i = 0; i < MAX_POINTS; i++) force += manifolds.float(manifold, ManifoldRecord.normalForces + i);
  return force;
}

/** Whether the solver ended the step pushing a pair apart. */
export function isPressed(simulation: Simulation, firstManifold: number): boolean {
  for (let each = firstManifold; each !== NONE; each = simulation.nextManifold(each)) {
    if (getNormalForce(simulation, each) > 0) return true;
  }
  return false;
}

/** A body's weight, and the forces that users and rows add to it in this step. */
export function getAppliedForce({ bodies, world }: Simulation, body: number, out: Vec3): Vec3 {
  const at = body * BodyRecord.size + BodyRecord.force;
  const mass = bodies.double(body, BodyRecord.mass) * bodies.double(body, BodyRecord.gravityScale);
  const { x, y, z } = world.position(0, WorldRecord.gravity, out);
  const { f32 } = bodies;
  const byRows = body * BodyRecord.size + BodyRecord.rowForce;
  out.set(mass * x + f32[at], mass * y + f32[at + 1], mass * z + f32[at + 2]);
  return out.set(out.x + f32[byRows], out.y + f32[byRows + 1], out.z + f32[byRows + 2]);
}

/** Scales a manifold's warm starts, and the loads that it has learnt. */
export function scaleForces({ manifolds: { f32 } }: Simulation, manifold: number, factor: number): void {
  const at = manifold * ManifoldRecord.size;
  for (let field = ManifoldRecord.normalForces; field < ManifoldRecord.staticFriction; field++) {
    if (field !== ManifoldRecord.loads + Load.Eagerness) f32[at + field] *= factor;
  }
  f32[at + ManifoldRecord.twistTorque] *= factor;
}
