/** Copies a contact out of the world's memory, so that it can be read whatever listeners then do to the world. */

import { getPointVelocity } from '../../dynamics/bodies/poses';
import { ContactPoints } from '../../dynamics/contacts/contact-points';
import { ContactFlag, ContactRecord, ManifoldFlag, ManifoldRecord } from '../../dynamics/contacts/contact-record';
import { hasSolvedManifold } from '../../dynamics/contacts/touches';
import type { Simulation } from '../../dynamics/simulation';
import { refuse } from '../../input/error';
import { type Vector, writeVector } from '../../input/vectors';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Body } from '../bodies/body';
import type { Collider } from '../bodies/collider';
import type { ColliderPair, Collision, ContactPoint } from './event-types';

const points = new ContactPoints();
const velocity = new Vec3();
const vector = new Vec3();
const total = new Vec3();

function negate(vector: Vector): void {
  for (let i = 0; i < 3; i++) vector[i] = 0 - vector[i];
}

/** The points of a foreseen patch are on B where it began the step. This takes one on to where the two met. */
function carryToMeeting({ manifolds }: Simulation, manifold: number, read: ContactPoints): ContactPoints {
  const parting = manifolds.vector(manifold, ManifoldRecord.relativeVelocity, vector).dot(read.normal);
  read.separation += parting * manifolds.float(manifold, ManifoldRecord.arrival);
  read.point.add(read.point, manifolds.vector(manifold, ManifoldRecord.approach, vector));
  return read;
}

export class PairReport implements ColliderPair {
  declare collider: Collider;
  declare body: Body;
  declare otherCollider: Collider;
  declare otherBody: Body;

  setColliders(own: Collider, other: Collider): this {
    this.collider = own;
    this.body = own.body;
    this.otherCollider = other;
    this.otherBody = other.body;
    return this;
  }

  /** Changes to the other collider's point of view. */
  flip(): void {
    this.setColliders(this.otherCollider, this.collider);
  }
}

class PointReport implements ContactPoint {
  readonly point: Vector = [0, 0, 0];
  readonly normal: Vector = [0, 0, 0];
  separation = 0;
  impulse = 0;
}

const outranks = (a: PointReport, b: PointReport) => (a.impulse - b.impulse || b.separation - a.separation) > 0;

/** It is filled in from B's point of view. */
export class CollisionReport extends PairReport implements Collision {
  readonly relativeVelocity: Vector = [0, 0, 0];
  impactSpeed = 0;
  readonly impulse: Vector = [0, 0, 0];
  impulseMagnitude = 0;
  contactCount = 0;
  readonly #points: PointReport[] = [];

  getContact(index: number): ContactPoint {
    if (Number.isInteger(index) && index >= 0 && index < this.contactCount) return this.#points[index];
    return refuse('index', index, `a whole number below contactCount, which is ${this.contactCount}`);
  }

  override flip(): void {
    super.flip();
    negate(this.relativeVelocity);
    negate(this.impulse);
    for (let i = 0; i < this.contactCount; i++) negate(this.#points[i].normal);
  }

  clear(): void {
    this.relativeVelocity.fill(0);
    this.impulse.fill(0);
    this.impactSpeed = this.impulseMagnitude = this.contactCount = 0;
  }

  /** Reads what the last step did at a contact. */
  readSolved(simulation: Simulation, contact: number): void {
    const { manifolds } = simulation;
    const flags = simulation.contacts.int(contact, ContactRecord.flags);
    // A pair that touches only at a hidden seam still has its points.
    const passedOver = hasSolvedManifold(simulation, contact) ? ManifoldFlag.Skipped : 0;
    this.clear();
    points.open(simulation, contact, true);
    total.set(0, 0, 0);
    let fastest = -Infinity;
    for (let each = simulation.firstManifold(contact); each !== NONE; each = simulation.nextManifold(each)) {
      if (manifolds.int(each, ManifoldRecord.flags) & passedOver) continue;
      total.add(total, manifolds.vector(each, ManifoldRecord.frictionImpulse, vector));
      for (let i = 0; i < manifolds.int(each, ManifoldRecord.pointCount); i++) {
        const point = this.addPoint(carryToMeeting(simulation, each, points.read(simulation, each, i)));
        point.impulse = manifolds.float(each, ManifoldRecord.normalImpulses + i);
        total.addScaled(total, points.normal, point.impulse);
      }
      if (flags & ContactFlag.Solid) velocity.negate(manifolds.vector(each, ManifoldRecord.relativeVelocity, velocity));
      else this.measureVelocity(simulation, points.point, velocity);
      const closing = velocity.dot(points.normal);
      if (closing <= fastest) continue;
      fastest = closing;
      writeVector(velocity, this.relativeVelocity);
    }
    this.impactSpeed = Math.max(0, fastest);
    this.impulseMagnitude = total.length();
    writeVector(total, this.impulse);
    this.rankPoints(simulation.contactOffset);
  }

  /** Puts the points that pushed hardest first, and drops those that the solver only knew of in advance. */
  private rankPoints(contactOffset: number): void {
    const list = this.#points;
    for (let i = 1; i < this.contactCount; i++) {
      const point = list[i];
      let at = i;
      for (; at > 0 && outranks(point, list[at - 1]); at--) list[at] = list[at - 1];
      list[at] = point;
    }
    for (; this.contactCount > 1; this.contactCount--) {
      const { impulse, separation } = list[this.contactCount - 1];
      if (impulse > 0 || separation <= contactOffset) break;
    }
  }

  /** The other's present velocity less this one's, at a point. */
  measureVelocity(simulation: Simulation, point: Vec3, out: Vec3): Vec3 {
    getPointVelocity(simulation, this.otherBody.slot, point, out);
    return out.sub(out, getPointVelocity(simulation, this.body.slot, point, vector));
  }

  addPoint({ point, normal, separation }: Pick<ContactPoints, 'point' | 'normal' | 'separation'>): PointReport {
    this.#points[this.contactCount] ??= new PointReport();
    const report = this.#points[this.contactCount++];
    writeVector(point, report.point);
    writeVector(normal, report.normal);
    report.separation = separation;
    report.impulse = 0;
    return report;
  }
}
