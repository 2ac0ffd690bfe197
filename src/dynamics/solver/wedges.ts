/**
 * Keeps a body that a kinematic one squeezes out of a wedge from leaving faster than the wedge drives it.
 *
 * The two sides of a narrow wedge all but cancel, so passes that take them one at a time leave most of the push-out in
 * the body's velocity. But a contact pushes only while its surfaces do not part, so the step's impulses λ must do no work
 * at the final speeds ṡ. If Σ λ·ṡ is above zero, the one share of them all that makes it zero is taken back.
 */

import { IntList } from '../../math/int-list';
import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord, HistoryRecord } from '../bodies/body-record';
import { addToField, getWorldInverseInertia } from '../bodies/forces';
import { ContactPoints } from '../contacts/contact-points';
import { ManifoldRecord } from '../contacts/contact-record';
import { isWithScenery } from '../contacts/contacts';
import type { Simulation } from '../simulation';
import { getNormalForce, scaleForces } from '../statics/contact-forces';
import { WorldRecord } from '../world-record';
import { hasSecondSceneryColor } from './colors';
import { ResponseRecord, StepRecord } from './solver-memory';

/** Two contacts make a wedge if the cosine between their normals is below this. A wider one the passes solve well. */
const WEDGE_COSINE = -0.2;

const pushing = IntList.scratch();
const points = new ContactPoints();
const inverseInertia = new SymmetricMatrix();
const normal = new Vec3();
const arm = new Vec3();
const linear = new Vec3();
const angular = new Vec3();
const vector = new Vec3();

/** After the solve. */
export function relaxWedges(simulation: Simulation, kinematicBodies: IntList): void {
  const { awakeBodies } = simulation;
  let isAnyTouched = false;
  for (let i = 0; i < kinematicBodies.count; i++)
    isAnyTouched ||= simulation.contactEdges.first(kinematicBodies.items[i]) !== NONE;
  if (!isAnyTouched) return;
  for (let i = 0; i < awakeBodies.count; i++) {
    const body = awakeBodies.i32[i];
    if (hasSecondSceneryColor(simulation, body) && isWedged(simulation, body)) takeBackWork(simulation, body);
  }
}

/** A bounce is meant to part the surfaces, so a bouncy manifold counts only while it stays loaded. */
function hasPushed(simulation: Simulation, manifold: number): boolean {
  const { f32 } = simulation.manifolds;
  const at = manifold * ManifoldRecord.size;
  const impulses = at + ManifoldRecord.normalImpulses;
  if (!(f32[impulses] + f32[impulses + 1] + f32[impulses + 2] + f32[impulses + 3] > 0)) return false;
  return f32[at + ManifoldRecord.bounciness] === 0 || getNormalForce(simulation, manifold) > 0;
}

/** Lists in `pushing` the manifolds by which scenery pushed the body, and tells whether a kinematic one opposes another. */
function isWedged(simulation: Simulation, body: number): boolean {
  const { contactEdges, manifolds } = simulation;
  pushing.clear();
  for (let end = contactEdges.first(body); isWithScenery(simulation, end); end = contactEdges.next(end)) {
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      if (hasPushed(simulation, each)) pushing.push(each);
    }
  }
  const { items, count } = pushing;
  for (let i = 0; i < count; i++) {
    if (!simulation.isAwake(contactEdges.nodeA(manifolds.int(items[i], ManifoldRecord.contact)))) continue;
    manifolds.vector(items[i], ManifoldRecord.normal, normal);
    for (let k = 0; k < count; k++) {
      if (manifolds.vector(items[k], ManifoldRecord.normal, vector).dot(normal) < WEDGE_COSINE) return true;
    }
  }
  return false;
}

/** The speed along `normal` of a body's point, which is given as it lay before the step. It leaves the point's `arm`. */
function speedAt({ bodies, history }: Simulation, body: number, point: Vec3): number {
  arm.sub(point, history.position(body, HistoryRecord.center, arm));
  const turning = vector.cross(bodies.vector(body, BodyRecord.angularVelocity, vector), arm).dot(points.normal);
  return turning + bodies.vector(body, BodyRecord.linearVelocity, vector).dot(points.normal);
}

function takeBackWork(simulation: Simulation, body: number): void {
  const { bodies, manifolds, contactEdges } = simulation;
  const { items, count } = pushing.sort(simulation.isManifoldBefore);
  let work = 0;
  linear.set(0, 0, 0);
  angular.set(0, 0, 0);
  for (let i = 0; i < count; i++) {
    const manifold = items[i];
    const contact = manifolds.int(manifold, ManifoldRecord.contact);
    const scenery = contactEdges.nodeA(contact);
    points.open(simulation, contact, true);
    for (let k = 0; k < manifolds.int(manifold, ManifoldRecord.pointCount); k++) {
      const impulse = manifolds.float(manifold, ManifoldRecord.normalImpulses + k);
      const { point } = points.read(simulation, manifold, k);
      work += impulse * (-speedAt(simulation, scenery, point) + speedAt(simulation, body, point));
      linear.addScaled(linear, points.normal, impulse);
      angular.addScaled(angular, vector.cross(arm, points.normal), impulse);
    }
  }
  if (!(work > 0)) return;

  const spin = getWorldInverseInertia(simulation, body, inverseInertia).transform(angular, arm);
  // The change is taken back along the way that the body went, so that what only held up its weight stays.
  const dt = simulation.solver.step.float(0, StepRecord.dt);
  const weight = bodies.double(body, BodyRecord.mass) * bodies.double(body, BodyRecord.gravityScale);
  normal.addScaled(linear, simulation.world.position(0, WorldRecord.gravity, normal), weight * dt);
  simulation.solver.responses.vector(bodies.int(body, BodyRecord.motion), ResponseRecord.inverseMass, vector);
  const velocity = vector.multiply(vector, normal);
  const fullWork = velocity.dot(linear) + spin.dot(angular);
  if (!(fullWork > 0)) return;
  const share = Math.min(1, work / fullWork);
  addToField(bodies, body, BodyRecord.linearVelocity, velocity.scale(velocity, -share));
  addToField(bodies, body, BodyRecord.angularVelocity, spin.scale(spin, -share));
  for (let i = 0; i < count; i++) scaleForces(simulation, items[i], 1 - share);
}
