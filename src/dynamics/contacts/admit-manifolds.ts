import { IntList } from '../../math/int-list';
import { BodyType } from '../bodies/body-record';
import { linkIslands } from '../islands/islands';
import { fileContact, wakeBody } from '../islands/wake';
import type { Simulation } from '../simulation';
import { claimColor } from '../solver/colors';
import { disturbByPair } from '../stiffness/watch';
import { ContactFlag, ContactRecord, ManifoldRecord } from './contact-record';

/** A kinematic body pushes more gently than a static one, so that a press sinks into a body and not the body into the floor. */
const KINEMATIC_PUSH_OUT_SHARE = 0.25;

const sorted = IntList.scratch();

/** Gives this step's new manifolds their colours, and merges and wakes the islands that they connect. */
export function admitManifolds(simulation: Simulation): void {
  const { manifolds, contacts, contactEdges, newManifolds } = simulation;
  // Colours go to the first comer, so the order must not depend on slots.
  sorted.clear();
  for (let i = 0; i < newManifolds.count; i++) sorted.push(newManifolds.items[i]);
  sorted.sort(simulation.isManifoldBefore);
  for (let i = 0; i < sorted.count; i++) {
    const manifold = sorted.items[i];
    const contact = manifolds.int(manifold, ManifoldRecord.contact);
    if (!contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Solid)) continue;
    const a = contactEdges.nodeA(contact);
    const b = contactEdges.nodeB(contact);
    if (simulation.isDynamic(a)) {
      if (simulation.isAwake(a) !== simulation.isAwake(b)) wakeBody(simulation, simulation.isAwake(a) ? b : a);
      contacts.setBits(contact, ContactRecord.flags, ContactFlag.JoinsIslands, true);
      linkIslands(simulation, a, b);
      disturbByPair(simulation, a, b);
    }
    const isKinematic = simulation.typeOf(a) === BodyType.Kinematic;
    manifolds.setFloat(manifold, ManifoldRecord.pushOutShare, isKinematic ? KINEMATIC_PUSH_OUT_SHARE : 1);
    manifolds.setInt(manifold, ManifoldRecord.color, claimColor(simulation, a, b));
  }
  // In the order of their making, which keeps neighbours together for the solver's cache.
  for (let i = 0; i < newManifolds.count; i++)
    fileContact(simulation, manifolds.int(newManifolds.items[i], ManifoldRecord.contact));
}
