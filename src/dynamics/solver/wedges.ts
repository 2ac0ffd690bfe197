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
import type { Simulation } from '../simulation';
import { getNormalForce, listManifolds, scaleForces } from '../statics/contact-forces';
import { WorldRecord } from '../world-record';
import { hasSecondSceneryColor } from './colors';
import { ResponseRecord, StepRecord } from './solver-memory';

/** Two contacts make a wedge if the cosine between their normals is below this. A wider one the passes solve well. */
const WEDGE_COSINE = -0.2;

const squeezed = new IntList();
const listed = new IntList();
const points = new ContactPoints();
const inverseInertia = new SymmetricMatrix();
const normal = new Vec3();
const arm = new Vec3();
const linear = new Vec3();
const angular = new Vec3();
const vector = new Vec3();

/** After the solve. */
export function relaxWedges(simulation: Simulation, kinematicBodies: IntList): void {
  const { contactEdges } = simulation;
  squeezed.clear();
  for (let i = 0; i < kinematicBodies.count; i++) {
    for (let end = contactEdges.first(kinematicBodies.items[i]); end !== NONE; end = contactEdges.next(end)) {
      const manifold = simulation.firstManifold(edgeOf(end));
      const body = contactEdges.across(end);
      if (manifold === NONE || !hasSecondSceneryColor(simulation, body) || !hasPushed(simulation, manifold)) continue;
      if (isWedged(simulation, body, manifold)) squeezed.push(body);
    }
  }
  const { items, count } = squeezed.sort(simulation.isBodyOlder);
  for (let i = 0; i < count; i++) if (i === 0 || items[i] !== items[i - 1]) takeBackWork(simulation, items[i]);
}

/** A bounce is meant to part the surfaces, so a bouncy manifold counts only while it stays loaded. */
function hasPushed(simulation: Simulation, manifold: number): boolean {
  const { f32 } = simulation.manifolds;
  const at = manifold * ManifoldRecord.size;
  const impulses = at + ManifoldRecord.normalImpulses;
  if (!(f32[impulses] + f32[impulses + 1] + f32[impulses + 2] + f32[impulses + 3] > 0)) return false;
  return f32[at + ManifoldRecord.bounciness] === 0 || getNormalForce(simulation, manifold) > 0;
}

function isWedged(simulation: Simulation, body: number, manifold: number): boolean {
  const { contactEdges, manifolds } = simulation;
  if (!simulation.isDynamic(body)) return false;
  manifolds.vector(manifold, ManifoldRecord.normal, normal);
  for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
    if (simulation.isDynamic(contactEdges.across(end))) continue;
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      if (manifolds.vector(each, ManifoldRecord.normal, vector).dot(normal) >= WEDGE_COSINE) continue;
      if (hasPushed(simulation, each)) return true;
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
  const { items, count } = listManifolds(simulation, body, listed);
  let work = 0;
  linear.set(0, 0, 0);
  angular.set(0, 0, 0);
  listed.clear();
  for (let i = 0; i < count; i++) {
    const manifold = items[i];
    const contact = manifolds.int(manifold, ManifoldRecord.contact);
    const scenery = contactEdges.nodeA(contact);
    if (simulation.isDynamic(scenery) || !hasPushed(simulation, manifold)) continue;
    listed.push(manifold);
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
  for (let i = 0; i < listed.count; i++) scaleForces(simulation, items[i], 1 - share);
}
