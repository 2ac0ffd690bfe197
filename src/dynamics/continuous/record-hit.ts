/**
 * Writes a hit into its contact, where contact modifiers and events read it as they do any other. Those take the bodies
 * where they were before the step, so the points are stored as seen from there. The next step finds the contact afresh.
 */

import { MAX_MANIFOLDS, type Manifold } from '../../collision/narrowphase/manifold';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { HistoryRecord } from '../bodies/body-record';
import { getColliderPose } from '../bodies/poses';
import { admitManifolds } from '../contacts/admit-manifolds';
import { ContactPoints } from '../contacts/contact-points';
import { ContactFlag, ContactRecord, ManifoldFlag, ManifoldRecord, OUTDATED } from '../contacts/contact-record';
import { mixSurfaceVelocities } from '../contacts/materials';
import { createManifold } from '../contacts/store-manifolds';
import type { Simulation } from '../simulation';
import { getNormalForce } from '../statics/contact-forces';
import type { StepHost } from '../step';

/** The cosine of the angle, about 18°, within which a hit is on the same patch as a manifold. */
const SAME_PATCH_COSINE = 0.95;

const points = new ContactPoints();
const poseA = new Pose();
const poseB = new Pose();
const rotation = new Quat();
const vector = new Vec3();
const offset = new Vec3();

/** Returns the manifold that stands for a patch of the contact, or `NONE` if there is no memory for one. */
export function recordPatch(simulation: Simulation, contact: number, patch: Manifold, host: StepHost): number {
  const { contacts, manifolds } = simulation;
  if (simulation.firstManifold(contact) === NONE) notePoses(simulation, contact);
  points.open(simulation, contact, true);
  let manifold = NONE;
  let last = NONE;
  let count = 0;
  let best = -Infinity;
  for (let each = simulation.firstManifold(contact); each !== NONE; each = simulation.nextManifold(each), count++) {
    const cosine = points.read(simulation, each, 0).normal.dot(patch.normal);
    last = each;
    if (cosine <= best) continue;
    best = cosine;
    manifold = each;
  }

  if (best < SAME_PATCH_COSINE && count < MAX_MANIFOLDS && manifolds.hasRoom(1)) {
    simulation.newManifolds.clear();
    manifold = createManifold(simulation, contact);
    manifolds.setInt(manifold, ManifoldRecord.name + 2, count);
    if (last === NONE) contacts.setInt(contact, ContactRecord.firstManifold, manifold);
    else manifolds.setInt(last, ManifoldRecord.next, manifold);
    admitManifolds(simulation);
  } else if (manifold === NONE) {
    simulation.passedLimit = 'memory';
    return NONE;
  } else if (hasActed(simulation, manifold)) return manifold;

  points.write(simulation, manifold, patch);
  contacts.setFloat(contact, ContactRecord.tolerance, OUTDATED);
  const a = contacts.int(contact, ContactRecord.colliders);
  const b = contacts.int(contact, ContactRecord.colliders + 1);
  if (best >= SAME_PATCH_COSINE && !manifolds.hasBits(manifold, ManifoldRecord.flags, ManifoldFlag.InnerEdge))
    return manifold;
  manifolds.setInt(manifold, ManifoldRecord.flags, 0);
  mixSurfaceVelocities(
    simulation,
    manifold,
    a,
    getColliderPose(simulation, a, poseA),
    b,
    getColliderPose(simulation, b, poseB),
  );
  if (contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Modifiable)) host.modifyHit(manifold);
  return manifold;
}

/** Adds a normal impulse to the manifold's point that is nearest to `place`. The bodies are rewound. */
export function addImpulse(simulation: Simulation, manifold: number, place: Vec3, impulse: number): void {
  const { manifolds } = simulation;
  const contact = manifolds.int(manifold, ManifoldRecord.contact);
  const count = manifolds.int(manifold, ManifoldRecord.pointCount);
  let nearest = 0;
  let least = Infinity;
  if (count > 1) points.open(simulation, contact, true);
  for (let i = 0; i < count && count > 1; i++) {
    const squared = points.read(simulation, manifold, i).point.distanceSquared(place);
    if (squared >= least) continue;
    least = squared;
    nearest = i;
  }
  manifolds.f32[manifold * ManifoldRecord.size + ManifoldRecord.normalImpulses + nearest] += impulse;
}

/** Whether it has pushed in this step. Its points must then stay, because its forces and impulses belong to them. */
function hasActed(simulation: Simulation, manifold: number): boolean {
  const { f32 } = simulation.manifolds;
  const at = manifold * ManifoldRecord.size + ManifoldRecord.normalImpulses;
  return f32[at] + f32[at + 1] + f32[at + 2] + f32[at + 3] > 0 || getNormalForce(simulation, manifold) > 0;
}

function notePoses({ contacts, contactEdges, history }: Simulation, contact: number): void {
  const a = contactEdges.nodeA(contact);
  const b = contactEdges.nodeB(contact);
  contacts.setRotation(contact, ContactRecord.rotationA, history.rotation(a, HistoryRecord.rotation, rotation));
  contacts.setRotation(contact, ContactRecord.rotationB, history.rotation(b, HistoryRecord.rotation, rotation));
  offset.sub(history.position(b, HistoryRecord.center, offset), history.position(a, HistoryRecord.center, vector));
  contacts.setPosition(contact, ContactRecord.offset, offset);
  contacts.setFloat(contact, ContactRecord.tolerance, OUTDATED);
}
