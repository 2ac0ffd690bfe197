/** Turns the narrowphase's patches into a contact's manifolds, handing on the forces of the ones that they replace. */

import { MAX_MANIFOLDS, MAX_POINTS, type Manifold } from '../../collision/narrowphase/manifold';
import type { ConvexShape } from '../../collision/shapes/shape';
import { Quat } from '../../math/quat';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { ColliderRecord } from '../bodies/collider-record';
import type { Simulation } from '../simulation';
import { NO_COLOR } from '../solver/colors';
import { getNormalForce } from '../statics/contact-forces';
import { CONTACT_GIVE } from '../stiffness/allowances';
import { SLOP } from '../tolerances';
import { ContactRecord, LEVEL, ManifoldRecord, POINT_WORDS, UNUSED_LEVEL } from './contact-record';
import { destroyManifold, forgetWarmStart } from './contacts';
import { nameManifold } from './manifold-order';
import { mixMaterials } from './materials';

/** The cosine of the largest turn of a normal through which a patch's forces are still a good guess. */
const SAME_PATCH_COSINE = 0.8;

const oldManifolds = new Int32Array(MAX_MANIFOLDS);
const oldForces = new Float64Array(MAX_POINTS);
const shares = new Float64Array(MAX_POINTS);
const oldFeatures = new Int32Array(MAX_POINTS);
/** Between the normals of a patch and its best match. As a result by itself, V8 would box it. */
const match = { cosine: 0.5 };
const center = new Vec3();
const rotation = new Quat();

/** Returns whether the number of manifolds changed. */
export function storeManifolds(simulation: Simulation, contact: number, patches: Manifold[], count: number): boolean {
  const { manifolds, contacts } = simulation;
  let oldCount = 0;
  for (let each = simulation.firstManifold(contact); each !== NONE; each = simulation.nextManifold(each)) {
    oldManifolds[oldCount++] = each;
  }
  const isChanged = count !== oldCount;

  let previous = NONE;
  contacts.setInt(contact, ContactRecord.firstManifold, NONE);
  for (let i = 0; i < count; i++) {
    const patch = patches[i];
    let manifold: number;
    if (oldCount > 0) {
      // An old record is taken over even if it is a poor match, because it has a colour.
      const best = findBestMatch(simulation, patch, oldCount);
      manifold = oldManifolds[best];
      oldManifolds[best] = oldManifolds[--oldCount];
      if (match.cosine < SAME_PATCH_COSINE) forgetWarmStart(simulation, manifold);
    } else manifold = createManifold(simulation, contact);

    if (previous === NONE) contacts.setInt(contact, ContactRecord.firstManifold, manifold);
    else manifolds.setInt(previous, ManifoldRecord.next, manifold);
    manifolds.setInt(manifold, ManifoldRecord.next, NONE);
    manifolds.setInt(manifold, ManifoldRecord.name + 2, i);
    handOnForces(simulation, manifold, simulation.contactEdges.nodeB(contact), patch);
    storePoints(simulation, manifold, simulation.contactEdges.nodeB(contact), patch);
    if (getNormalForce(simulation, manifold) === 0) forgetFriction(simulation, manifold);
    storeAxisHeight(simulation, manifold, contact, patch);
    previous = manifold;
  }
  while (oldCount > 0) destroyManifold(simulation, oldManifolds[--oldCount]);
  return isChanged;
}

/** How many of the manifolds that it wants a contact can have, where memory is short: its own, and those that are free. */
export function countAffordable(simulation: Simulation, contact: number, wanted: number): number {
  const { manifolds } = simulation;
  let count = manifolds.capacity - 1 - manifolds.liveCount;
  for (let each = simulation.firstManifold(contact); each !== NONE; each = simulation.nextManifold(each)) count++;
  if (count < wanted) simulation.passedLimit = 'memory';
  return Math.min(count, wanted);
}

function findBestMatch({ manifolds: { f32 } }: Simulation, patch: Manifold, oldCount: number): number {
  const { x, y, z } = patch.normal;
  let best = 0;
  match.cosine = -1;
  for (let i = 0; i < oldCount; i++) {
    const at = oldManifolds[i] * ManifoldRecord.size + ManifoldRecord.normal;
    const cosine = f32[at] * x + f32[at + 1] * y + f32[at + 2] * z;
    if (cosine <= match.cosine) continue;
    best = i;
    match.cosine = cosine;
  }
  return best;
}

/** The caller puts it in its contact's list, and gives it points. */
export function createManifold(simulation: Simulation, contact: number): number {
  const { manifolds, contacts } = simulation;
  const manifold = manifolds.allocate();
  const a = contacts.int(contact, ContactRecord.colliders);
  const b = contacts.int(contact, ContactRecord.colliders + 1);
  manifolds.setInt(manifold, ManifoldRecord.contact, contact);
  manifolds.setInt(manifold, ManifoldRecord.color, NO_COLOR);
  const { colliderIds } = ContactRecord;
  nameManifold(manifolds, manifold, contacts.int(contact, colliderIds), contacts.int(contact, colliderIds + 1));
  manifolds.setFloat(manifold, ManifoldRecord.rounding, simulation.colliders.float(b, ColliderRecord.rounding));
  mixMaterials(simulation, manifold, a, b);
  setAllowance(simulation, manifold, a, b);
  simulation.newManifolds.push(manifold);
  return manifold;
}

function setAllowance(simulation: Simulation, manifold: number, a: number, b: number): void {
  const { manifolds, bodies, shapes } = simulation;
  let radius = bodies.float(simulation.bodyOf(b), BodyRecord.reach);
  let innerRadius = (shapes[b] as ConvexShape).innerRadius;
  if (simulation.isDynamic(simulation.bodyOf(a))) {
    radius = Math.min(radius, bodies.float(simulation.bodyOf(a), BodyRecord.reach));
    innerRadius = Math.min(innerRadius, (shapes[a] as ConvexShape).innerRadius);
  }
  const allowance = Math.min(CONTACT_GIVE.ofRadius * radius, CONTACT_GIVE.ofThickness * innerRadius);
  manifolds.setFloat(manifold, ManifoldRecord.allowance, Math.max(allowance, CONTACT_GIVE.least));
  manifolds.setFloat(manifold, ManifoldRecord.thickness, 2 * innerRadius);
}

/**
 * A point that was there before keeps its force. That of one which has gone is shared among those that touch, in
 * inverse proportion to their distances from it: between two of them, that is the law of the lever.
 */
function handOnForces({ manifolds, bodies }: Simulation, manifold: number, bodyB: number, patch: Manifold): void {
  const { f32, i32 } = manifolds;
  const forces = manifold * ManifoldRecord.size + ManifoldRecord.normalForces;
  const features = manifold * ManifoldRecord.size + ManifoldRecord.features;
  const oldCount = manifolds.int(manifold, ManifoldRecord.pointCount);
  let same = 0;
  while (same < oldCount && i32[features + same] === patch.features[same]) same++;
  if (same === oldCount && same === patch.pointCount) return;
  for (let k = 0; k < oldCount; k++) {
    oldFeatures[k] = i32[features + k];
    oldForces[k] = f32[forces + k];
    f32[forces + k] = i32[features + k] = 0;
  }

  let heirs = 0;
  for (let i = 0; i < patch.pointCount; i++) {
    const feature = patch.features[i];
    i32[features + i] = feature;
    let k = 0;
    while (k < oldCount && oldFeatures[k] !== feature) k++;
    if (k < oldCount) {
      f32[forces + i] = oldForces[k];
      oldForces[k] = 0;
    }
    if (patch.separations[i] < SLOP) heirs |= 1 << i;
  }
  if (heirs === 0) return;
  for (let k = 0; k < oldCount; k++) {
    if (oldForces[k] === 0) continue;
    bodies.position(bodyB, BodyRecord.center, center);
    const old = manifold * ManifoldRecord.size + ManifoldRecord.points + k * POINT_WORDS;
    let total = 0;
    for (let i = 0; i < patch.pointCount; i++) {
      const x = patch.points[3 * i] - center.x - f32[old];
      const y = patch.points[3 * i + 1] - center.y - f32[old + 1];
      const z = patch.points[3 * i + 2] - center.z - f32[old + 2];
      shares[i] = heirs & (1 << i) ? 1 / Math.max(Math.sqrt(x * x + y * y + z * z), SLOP) : 0;
      total += shares[i];
    }
    for (let i = 0; i < patch.pointCount; i++) f32[forces + i] += (oldForces[k] * shares[i]) / total;
  }
}

/**
 * A patch that has inherited no load starts with no friction. The solver would take that back only after the bodies have
 * moved, and by then a tumbling body's spin has another axis: what was lent and what is taken back no longer cancel.
 */
function forgetFriction({ manifolds }: Simulation, manifold: number): void {
  manifolds.setVector(manifold, ManifoldRecord.frictionForce, ZERO);
  manifolds.setVector(manifold, ManifoldRecord.rollingTorque, ZERO);
  manifolds.setFloat(manifold, ManifoldRecord.twistTorque, 0);
}

/** A rim has no core to turn with the body, so the solver is told what it rolls about. */
function storeAxisHeight(simulation: Simulation, manifold: number, contact: number, patch: Manifold): void {
  const { contacts, colliders, bodies } = simulation;
  const collider = contacts.int(contact, ContactRecord.colliders + 1);
  if (colliders.float(collider, ColliderRecord.rollingRadius) <= colliders.float(collider, ColliderRecord.rounding))
    return;
  bodies.rotation(simulation.bodyOf(collider), BodyRecord.rotation, rotation);
  center.rotate(rotation, colliders.vector(collider, ColliderRecord.boxCenter, center));
  simulation.manifolds.setFloat(manifold, ManifoldRecord.axisHeight, center.dot(patch.normal));
}

/** Sets the manifold's geometry and flags, and leaves its features and forces alone. */
export function storePoints(simulation: Simulation, manifold: number, bodyB: number, patch: Manifold): void {
  const { manifolds, bodies } = simulation;
  const { f32 } = manifolds;
  const { points, separations, pointCount } = patch;
  const { x: nx, y: ny, z: nz } = patch.normal;
  const rounding = manifolds.float(manifold, ManifoldRecord.rounding);
  bodies.position(bodyB, BodyRecord.center, center);
  let least = Infinity;
  let at = manifold * ManifoldRecord.size + ManifoldRecord.points;
  for (let i = 0; i < pointCount; i++, at += POINT_WORDS) {
    const x = points[3 * i] - center.x + rounding * nx;
    const y = points[3 * i + 1] - center.y + rounding * ny;
    const z = points[3 * i + 2] - center.z + rounding * nz;
    f32[at] = x;
    f32[at + 1] = y;
    f32[at + 2] = z;
    f32[at + LEVEL] = separations[i] - (nx * x + ny * y + nz * z);
    least = Math.min(least, separations[i]);
  }
  for (let i = pointCount; i < MAX_POINTS; i++, at += POINT_WORDS) {
    f32[at] = f32[at + 1] = f32[at + 2] = 0;
    f32[at + LEVEL] = UNUSED_LEVEL;
  }
  manifolds.setVector(manifold, ManifoldRecord.normal, patch.normal);
  manifolds.setFloat(manifold, ManifoldRecord.separation, least);
  manifolds.setInt(manifold, ManifoldRecord.pointCount, pointCount);
  manifolds.setInt(manifold, ManifoldRecord.flags, 0);
  manifolds.setVector(manifold, ManifoldRecord.approach, ZERO);
  manifolds.setFloat(manifold, ManifoldRecord.arrival, 0);
}
