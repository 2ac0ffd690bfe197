/**
 * Finds the colliders that may share a seam with another at some point. A collider's *neighbours* are the other
 * colliders of its body if that is dynamic, and else all static and kinematic ones. They are tested by the rounded boxes
 * in their records, and their shapes are never read, because this runs for nearly every contact in a heap of compounds.
 */

import { Tree } from '../../collision/broadphase/proxy';
import { DEPTH_TIE } from '../../collision/narrowphase/tolerances';
import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyFlag, BodyRecord, BodyType } from '../bodies/body-record';
import { ColliderRecord, isSolid } from '../bodies/collider-record';
import type { Simulation } from '../simulation';
import { ContactRecord, ManifoldFlag } from './contact-record';
import { isWithScenery } from './contacts';
import { canTouch } from './filter';
import { hasSolvedManifold } from './touches';

/** A list of colliders or of contacts is walked this far before the broadphase is quicker. */
const LONGEST_WALK = 16;

/** The share of a box's size by which single precision may have moved its faces. */
const BOX_ERROR = 1e-6;

const bounds = new Bounds();
const candidates = IntList.scratch();
const bodyPose = new Pose();
const inBody = new Vec3();
const rotation = new Quat();
const offset = new Vec3();
const direction = new Vec3();

/** The colliders of the pairs that a contact modifier let through each other in the last step, as a one-way platform does. */
const passing = IntList.scratch();

/** Notes what the modifiers last did, which the narrowphase clears as it goes. */
export function listPassingPairs(simulation: Simulation): void {
  const { contacts, modifiableContacts } = simulation;
  passing.clear();
  for (let i = 0; i < modifiableContacts.count; i++) {
    const contact = modifiableContacts.i32[i];
    if (simulation.firstManifold(contact) === NONE || hasSolvedManifold(simulation, contact, ManifoldFlag.Disabled))
      continue;
    passing.push(contacts.int(contact, ContactRecord.colliders));
    passing.push(contacts.int(contact, ContactRecord.colliders + 1));
  }
}

/** A neighbour that the rider passes through hides no seam from it. */
export function isSolidTo(simulation: Simulation, neighbour: number, rider: number): boolean {
  const { items, count } = passing;
  for (let i = 0; i < count; i++) if (items[i] === neighbour && items[i ^ 1] === rider) return false;
  return canTouch(simulation, neighbour, rider);
}

export class NeighbourSearch {
  /** Set by the caller, in the world: where to look, and a unit vector. */
  readonly point = new Vec3();
  readonly normal = new Vec3();
  /** Metres, set by the caller. How near to the point a box must come. */
  range = 0.5;
  /** Set by the caller. */
  skipsKinematic = false;
  /** Set by the caller, within a step: other bodies that have moved stand where the step ends, and are no neighbours. */
  skipsMoved = false;
  /** The neighbours that were found, in any order, and those of them whose boxes reach beyond the point along the normal. */
  readonly found = IntList.scratch();
  readonly ahead = IntList.scratch();

  /** `rider` is a collider whose fat bounds hold the point, so that its contacts name all that is near; or `NONE`. */
  run(simulation: Simulation, collider: number, rider: number): void {
    const { broadphase } = simulation;
    const body = simulation.bodyOf(collider);
    const isDynamic = simulation.isDynamic(body);
    this.found.count = this.ahead.count = 0;
    if (isDynamic) {
      this.enterBody(simulation, body);
      let each = simulation.firstCollider(body);
      for (let walked = 0; each !== NONE && walked < LONGEST_WALK; walked++, each = simulation.nextCollider(each)) {
        if (each !== collider) this.testBox(simulation, each);
      }
      if (each === NONE) return;
      this.found.count = this.ahead.count = 0;
    }
    const isListed = !isDynamic && rider !== NONE && listScenery(simulation, rider, collider);
    if (isListed && candidates.count === 0) return;
    bounds.min.copy(bounds.max.copy(this.point));
    bounds.inflate(this.range);
    if (!isListed) broadphase.query(bounds, isDynamic ? Tree.Moving : Tree.Static | Tree.Moving, candidates.clear());
    for (let i = 0; i < candidates.count; i++) {
      const each = candidates.items[i];
      if (each === collider || !broadphase.reaches(each, bounds)) continue;
      const other = simulation.bodyOf(each);
      if (isDynamic ? other !== body : simulation.isDynamic(other)) continue;
      if (this.skipsKinematic && simulation.typeOf(other) === BodyType.Kinematic) continue;
      if (this.skipsMoved && other !== body && simulation.bodies.float(other, BodyRecord.travel) > 0) continue;
      this.enterBody(simulation, other);
      this.testBox(simulation, each);
    }
  }

  private enterBody({ bodies }: Simulation, body: number): void {
    bodies.position(body, BodyRecord.center, bodyPose.position);
    bodies.rotation(body, BodyRecord.rotation, bodyPose.rotation);
    bodyPose.toLocal(this.point, inBody);
  }

  private testBox({ colliders }: Simulation, collider: number): void {
    const { f32 } = colliders;
    const at = collider * ColliderRecord.size;
    const halfX = f32[at + ColliderRecord.boxHalfExtents];
    const halfY = f32[at + ColliderRecord.boxHalfExtents + 1];
    const halfZ = f32[at + ColliderRecord.boxHalfExtents + 2];
    const rounding = f32[at + ColliderRecord.rounding];
    offset.x = inBody.x - f32[at + ColliderRecord.boxCenter];
    offset.y = inBody.y - f32[at + ColliderRecord.boxCenter + 1];
    offset.z = inBody.z - f32[at + ColliderRecord.boxCenter + 2];
    const turn = at + ColliderRecord.boxRotation;
    const isTurned = f32[turn] !== 0 || f32[turn + 1] !== 0 || f32[turn + 2] !== 0;
    if (isTurned) offset.unrotate(colliders.rotation(collider, ColliderRecord.boxRotation, rotation), offset);
    const { x, y, z } = offset;
    const room = rounding + this.range + BOX_ERROR * (halfX + halfY + halfZ);
    const { abs } = Math;
    if (+(abs(x) > halfX + room) | +(abs(y) > halfY + room) | +(abs(z) > halfZ + room)) return;
    if (!isSolid(colliders, collider)) return;
    this.found.push(collider);
    direction.unrotate(bodyPose.rotation, this.normal);
    const { x: nx, y: ny, z: nz } = isTurned ? direction.unrotate(rotation, direction) : direction;
    const extent = halfX * abs(nx) + halfY * abs(ny) + halfZ * abs(nz) + rounding;
    if (extent > x * nx + y * ny + z * nz + DEPTH_TIE) this.ahead.push(collider);
  }
}

/** Lists in `candidates` the static and kinematic colliders that the rider has contacts with. Returns false if it gives up. */
function listScenery(simulation: Simulation, rider: number, except: number): boolean {
  const { contactEdges, contacts } = simulation;
  const body = simulation.bodyOf(rider);
  if (simulation.hasFlag(body, BodyFlag.Compound)) return false;
  candidates.clear();
  let end = contactEdges.first(body);
  for (let walked = 0; end !== NONE && walked < LONGEST_WALK; walked++, end = contactEdges.next(end)) {
    if (!isWithScenery(simulation, end)) return true;
    if ((end & 1) === 0) continue;
    const collider = contacts.int(edgeOf(end), ContactRecord.colliders);
    if (collider !== except) candidates.push(collider);
  }
  return end === NONE;
}
