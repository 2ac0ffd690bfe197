import { MAX_POINTS, type Manifold } from '../../collision/narrowphase/manifold';
import { Quat } from '../../math/quat';
import { Vec3, ZERO } from '../../math/vec3';
import { BodyRecord, HistoryRecord } from '../bodies/body-record';
import type { Simulation } from '../simulation';
import { ContactRecord, LEVEL, ManifoldRecord, POINT_WORDS, UNUSED_LEVEL } from './contact-record';

const rotation = new Quat();
const vector = new Vec3();
const offset = new Vec3();

/** Reads a contact's points in the world, carried along with its bodies since the narrowphase, as the solver does. */
export class ContactPoints {
  /** From A to B. */
  readonly normal = new Vec3();
  /** On B's surface. */
  readonly point = new Vec3();
  declare separation: number;
  private readonly turnA = new Quat();
  private readonly turnB = new Quat();
  private readonly centerB = new Vec3();
  /** How far B's centre has moved, as seen from A. */
  private readonly shift = new Vec3();

  constructor() {
    this.separation = NaN;
  }

  /** Chooses the contact. With `beforeStep`, its bodies are taken where they were before the step just solved. */
  open(simulation: Simulation, contact: number, beforeStep = false): this {
    const { contacts, contactEdges } = simulation;
    const poses = beforeStep ? simulation.history : simulation.bodies;
    const centerField = beforeStep ? HistoryRecord.center : BodyRecord.center;
    const rotationField = beforeStep ? HistoryRecord.rotation : BodyRecord.rotation;
    const a = contactEdges.nodeA(contact);
    const b = contactEdges.nodeB(contact);
    const { turnA, turnB, centerB, shift } = this;
    rotation.conjugate(contacts.rotation(contact, ContactRecord.rotationA, rotation));
    turnA.multiply(poses.rotation(a, rotationField, turnA), rotation);
    rotation.conjugate(contacts.rotation(contact, ContactRecord.rotationB, rotation));
    turnB.multiply(poses.rotation(b, rotationField, turnB), rotation);
    shift.sub(poses.position(b, centerField, centerB), poses.position(a, centerField, vector));
    shift.sub(shift, offset.rotate(turnA, contacts.position(contact, ContactRecord.offset, offset)));
    return this;
  }

  /** Sets `normal`, `point` and `separation` to those of one point of one of the contact's manifolds. */
  read({ manifolds }: Simulation, manifold: number, index: number): this {
    const { normal, point } = this;
    const field = ManifoldRecord.points + POINT_WORDS * index;
    normal.rotate(this.turnA, manifolds.vector(manifold, ManifoldRecord.normal, normal));
    const anchor = vector.rotate(this.turnB, manifolds.vector(manifold, field, vector));
    this.separation = manifolds.float(manifold, field + 3) + normal.dot(anchor) + normal.dot(this.shift);
    point.add(this.centerB, anchor).addScaled(point, normal, -manifolds.float(manifold, ManifoldRecord.rounding));
    return this;
  }

  /** The reverse: gives one of the contact's manifolds the points that `read` would find as those of `patch`. */
  write({ manifolds }: Simulation, manifold: number, { normal, points, separations, pointCount }: Manifold): void {
    const rounding = manifolds.float(manifold, ManifoldRecord.rounding);
    let least = separations[0];
    for (let i = 0; i < MAX_POINTS; i++) {
      const field = ManifoldRecord.points + POINT_WORDS * i;
      const isUsed = i < pointCount;
      const anchor = vector.set(0, 0, 0);
      if (isUsed)
        anchor
          .load(points, 3 * i)
          .sub(anchor, this.centerB)
          .addScaled(anchor, normal, rounding);
      manifolds.setFloat(
        manifold,
        field + LEVEL,
        isUsed ? separations[i] - normal.dot(anchor) - normal.dot(this.shift) : UNUSED_LEVEL,
      );
      manifolds.setVector(manifold, field, anchor.unrotate(this.turnB, anchor));
      if (isUsed) least = Math.min(least, separations[i]);
    }
    manifolds.setVector(manifold, ManifoldRecord.normal, vector.unrotate(this.turnA, normal));
    manifolds.setVector(manifold, ManifoldRecord.approach, ZERO);
    manifolds.setFloat(manifold, ManifoldRecord.arrival, 0);
    manifolds.setFloat(manifold, ManifoldRecord.separation, least);
    manifolds.setInt(manifold, ManifoldRecord.pointCount, pointCount);
  }
}
