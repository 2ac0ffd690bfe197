/**
 * The last guard of thin shapes: a centroid never crosses a surface.
 *
 * A contact is a stiff spring that gives by a few tenths of a millimetre under a body's own weight, and a sweep lets a body
 * that touches sink a little further in every step. Neither matters to a crate. But a needle or a grain is thinner than
 * that, and once its centroid is behind a triangle, or past the middle of a plate, its contact pushes it out on the wrong
 * side. So a ray is cast from where the centroid was, as the other body sees it, to where it is, and if that crosses a
 * surface the body is moved back along the normal. Its velocity is left to the contact.
 */

import { castRay, holdsPoint, Ray } from '../../collision/casts/ray';
import { ShapeHit } from '../../collision/distance/shape-hit';
import { type ConvexShape, isConvex } from '../../collision/shapes/shape';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord, Detection, HistoryRecord } from '../bodies/body-record';
import { ColliderFlag, ColliderRecord } from '../bodies/collider-record';
import { getColliderPose, getPoseFromCenter } from '../bodies/poses';
import { freedomOf } from '../bodies/response';
import { ContactFlag, ContactRecord, ManifoldFlag, ManifoldRecord } from '../contacts/contact-record';
import type { Simulation } from '../simulation';

/** A centroid is put back this share of the inner radius in front of the surface, so that the contact still pushes. */
const HEIGHT_SHARE = 0.5;

/** Metres. It is more than a step can sink a body by, and little enough not to show if a ray has cut a corner. */
const MAX_DEPTH = 0.05;

/** Three moves get a body out of the corner of a room. One that needs more is pinched, and only the heaviest gets as many again. */
const CORNER_ROUNDS = 3;

const ray = new Ray();
const hit = new ShapeHit();
const before = new Pose();
const now = new Pose();
const local = new Pose();
const end = new Vec3();
const vector = new Vec3();

class CentroidGuard {
  /** The bodies to move, and by how much. They move only at the end, so that the order does not matter. */
  private readonly bodies = IntList.scratch();
  private readonly shifts: Vec3[] = [new Vec3()];
  /** The first crossing that has been found in this round: how far along its ray, with what, and the move that undoes it. */
  private share = 0.5;
  private crossed = NONE;
  private crosser = NONE;
  private readonly move = new Vec3();

  run(simulation: Simulation): void {
    const { awakeBodies, bodies } = simulation;
    this.bodies.clear();
    for (let i = 0; i < awakeBodies.count; i++) {
      const body = awakeBodies.i32[i];
      if (hasThinCollider(simulation, body) && isGuarded(simulation, body)) this.guard(simulation, body);
    }
    for (let i = 0; i < this.bodies.count; i++) {
      bodies.position(this.bodies.items[i], BodyRecord.center, vector).add(vector, this.shifts[i]);
      bodies.setPosition(this.bodies.items[i], BodyRecord.center, vector);
    }
  }

  private guard(simulation: Simulation, body: number): void {
    const { contactEdges } = simulation;
    const shift = this.shifts[this.bodies.count].set(0, 0, 0);
    let heaviest = 0;
    for (let round = 0; round < 2 * CORNER_ROUNDS; round++) {
      this.share = Infinity;
      for (let each = contactEdges.first(body); each !== NONE; each = contactEdges.next(each)) {
        if (round >= CORNER_ROUNDS && massOf(simulation, contactEdges.across(each)) < heaviest) continue;
        if (mayHaveCrossed(simulation, body, each, shift)) this.findCrossing(simulation, each, shift);
      }
      if (this.share === Infinity) break;
      heaviest = Math.max(heaviest, massOf(simulation, simulation.bodyOf(this.crossed)));
      freedomOf(simulation.bodies.int(body, BodyRecord.locks), vector);
      shift.add(shift, vector.multiply(vector, this.move));
    }
    if (shift.isZero()) return;
    this.bodies.push(body);
    this.shifts[this.bodies.count] ??= new Vec3();
  }

  /** `side` is the body's end of a contact. */
  private findCrossing(simulation: Simulation, side: number, shift: Vec3): void {
    const own = simulation.contacts.int(edgeOf(side), ContactRecord.colliders + (side & 1));
    const other = simulation.contacts.int(edgeOf(side), ContactRecord.colliders + (~side & 1));
    const { centroid, innerRadius } = simulation.shapes[own] as ConvexShape;
    getPoseBefore(simulation, own, before).toWorld(centroid, ray.origin);
    getColliderPose(simulation, own, now).toWorld(centroid, end).add(end, shift);
    getPoseBefore(simulation, other, before).toLocal(ray.origin, ray.origin);
    getColliderPose(simulation, other, now).toLocal(end, end);
    ray.maxDistance = ray.direction.sub(end, ray.origin).length();
    ray.direction.normalize(ray.direction);
    if (!(ray.maxDistance > 0 && castRay(simulation.shapes[other], ray, hit))) return;

    // The ray is only the chord of the centroid's way. One that ends far behind a surface has gone round it.
    const depth = vector.sub(hit.point, end).dot(hit.normal);
    const share = hit.distance / ray.maxDistance;
    if (depth > MAX_DEPTH || share > this.share) return;
    const isOlder = simulation.isColliderOlder;
    if (share === this.share && (other === this.crossed ? isOlder(this.crosser, own) : isOlder(this.crossed, other)))
      return;
    if (isConvex(simulation.shapes[other]) && beganInside(simulation, own, simulation.bodyOf(other))) return;
    this.share = share;
    this.crossed = other;
    this.crosser = own;
    this.move.rotate(now.rotation, hit.normal).scale(this.move, depth + HEIGHT_SHARE * innerRadius);
  }
}

const guard = new CentroidGuard();

export const keepCentroidsOut = (simulation: Simulation): void => guard.run(simulation);

function hasThinCollider(simulation: Simulation, body: number): boolean {
  for (let each = simulation.firstCollider(body); each !== NONE; each = simulation.nextCollider(each)) {
    if (simulation.colliders.hasBits(each, ColliderRecord.flags, ColliderFlag.Thin)) return true;
  }
  return false;
}

const massOf = (simulation: Simulation, body: number): number =>
  simulation.isDynamic(body) ? simulation.bodies.double(body, BodyRecord.mass) : Infinity;

const isGuarded = (simulation: Simulation, body: number): boolean =>
  simulation.isDynamic(body) && simulation.bodies.int(body, BodyRecord.detection) !== Detection.Discrete;

/** Of two dynamic bodies, the smaller gives way. */
function mayHaveCrossed(simulation: Simulation, body: number, side: number, shift: Vec3): boolean {
  const { bodies, contacts, manifolds } = simulation;
  const contact = edgeOf(side);
  const own = contacts.int(contact, ContactRecord.colliders + (side & 1));
  const other = simulation.contactEdges.across(side);
  let manifold = simulation.firstManifold(contact);
  if (!contacts.hasBits(contact, ContactRecord.flags, ContactFlag.Solid)) return false;
  if (!simulation.colliders.hasBits(own, ColliderRecord.flags, ColliderFlag.Thin)) return false;
  const isGreater = bodies.float(other, BodyRecord.reach) > bodies.float(body, BodyRecord.reach);
  if (simulation.isDynamic(other) && (manifold === NONE || !isGreater)) return false;
  let least = 0;
  for (; manifold !== NONE; manifold = simulation.nextManifold(manifold)) {
    if (manifolds.hasBits(manifold, ManifoldRecord.flags, ManifoldFlag.Disabled)) return false;
    least = Math.min(least, manifolds.float(manifold, ManifoldRecord.separation));
  }
  const travel = bodies.float(body, BodyRecord.travel) + bodies.float(other, BodyRecord.travel);
  return !shift.isZero() || travel - least > HEIGHT_SHARE * (simulation.shapes[own] as ConvexShape).innerRadius;
}

/** Whether a centroid began the step inside a body, or inside any scenery if that is scenery. On its way out, it crosses faces between blocks. */
function beganInside(simulation: Simulation, own: number, body: number): boolean {
  const { contacts, contactEdges, shapes } = simulation;
  for (let side = contactEdges.first(simulation.bodyOf(own)); side !== NONE; side = contactEdges.next(side)) {
    const across = contactEdges.across(side);
    if (across !== body && (simulation.isDynamic(body) || simulation.isDynamic(across))) continue;
    const block = contacts.int(edgeOf(side), ContactRecord.colliders + (~side & 1));
    getPoseBefore(simulation, own, before).toWorld((shapes[own] as ConvexShape).centroid, vector);
    if (holdsPoint(shapes[block], getPoseBefore(simulation, block, before).toLocal(vector, vector))) return true;
  }
  return false;
}

/** A collider's pose before the step. */
function getPoseBefore(simulation: Simulation, collider: number, out: Pose): Pose {
  const body = simulation.bodyOf(collider);
  if (!simulation.isAwake(body)) return getColliderPose(simulation, collider, out);
  simulation.history.position(body, HistoryRecord.center, out.position);
  simulation.history.rotation(body, HistoryRecord.rotation, out.rotation);
  getPoseFromCenter(simulation, collider, local);
  out.position.copy(out.toWorld(local.position, local.position));
  out.rotation.multiply(out.rotation, local.rotation);
  return out;
}
