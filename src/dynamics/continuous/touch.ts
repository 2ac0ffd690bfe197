/** A patch of contact at the moment of an impact. impacts/rows.ts says what its rows ask for. */

import { MAX_POINTS, Manifold } from '../../collision/narrowphase/manifold';
import type { ConvexShape } from '../../collision/shapes/shape';
import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { getPointVelocity } from '../bodies/poses';
import { ManifoldRecord } from '../contacts/contact-record';
import type { ImpactRows, Motions } from '../impacts/rows';
import type { Simulation } from '../simulation';
import { StepRecord } from '../solver/solver-memory';
import { IMPACT_DURATION, LANDING_SLIDING_SPEED, SLOP } from '../tolerances';
import { Hold } from './hold';
import { addImpulse } from './record-hit';

/** Metres. A sweep stops within the slop of a surface, and the narrowphase may measure a little more. */
export const TOUCHING_GAP = 1.5 * SLOP;

/** A dead touch is a lasting one once its bodies have taken more hits than this in the step. */
const LASTING_HITS = 3;

/** The share of a step between the hits that stand for a lasting touch. */
const HOP_TIME = 1 / 8;

/** Radians. A path that turns further in what is left of the step gives no hop. */
const MAX_HOP_TURN = 1.5;

const point = new Vec3();
const center = new Vec3();
const vector = new Vec3();
const other = new Vec3();

export class Touch extends Hold {
  readonly patch = new Manifold();
  /** The record that has its materials and takes its impulses. With `NONE`, it only keeps the paths apart. */
  manifold = NONE;
  /** Metres by which the paths are to undo an overlap, at most. */
  pushOut = 0.5;
  /** m/s: the fastest that a point closes, once `measure` has run. */
  speed = 0.5;
  restitution = 0.5;
  /** Metres by which the centroid of B's collider may near the plane of the patch. */
  clearance = 0.5;
  private readonly centroid = new Vec3();
  /** A bit for each point that takes part in the impact. */
  private touching = 0;
  /** Of B against A, at the point that closes fastest. */
  private readonly velocity = new Vec3();

  copyPatch(patch: Manifold): void {
    this.patch.normal.copy(patch.normal);
    this.patch.pointCount = patch.pointCount;
    this.patch.points.set(patch.points);
    this.patch.separations.set(patch.separations);
  }

  /** Finds the points that touch, or will before a bounce is over, and how they bounce. The bodies are rewound. */
  measure(simulation: Simulation): void {
    const { patch } = this;
    this.touching = 0;
    this.speed = -Infinity;
    for (let i = 0; i < patch.pointCount; i++) {
      getPointVelocity(simulation, this.b.slot, point.load(patch.points, 3 * i), vector);
      const closing = -vector.sub(vector, getPointVelocity(simulation, this.a.slot, point, other)).dot(patch.normal);
      if (patch.separations[i] > TOUCHING_GAP + Math.max(closing, 0) * IMPACT_DURATION) continue;
      this.touching |= 1 << i;
      if (closing <= this.speed) continue;
      this.speed = closing;
      this.velocity.copy(vector);
    }
    const isFast = this.speed > simulation.solver.step.f32[StepRecord.bounceThreshold];
    this.restitution = isFast ? simulation.manifolds.float(this.manifold, ManifoldRecord.bounciness) : 0;
  }

  addVelocityRows({ manifolds }: Simulation, rows: ImpactRows, velocities: Motions): void {
    const { patch, manifold } = this;
    const { draft } = rows;
    this.firstFriction = rows.count;
    if (manifold === NONE) return;
    this.startDraft(rows);
    draft.reversal = 1 + this.restitution;
    center.set(0, 0, 0);
    for (let i = 0; i < patch.pointCount; i++) {
      if (!(this.touching & (1 << i))) continue;
      center.add(center, point.load(patch.points, 3 * i));
      this.addRowAt(point, rows, velocities);
    }
    const count = rows.count - this.firstRow;
    center.scale(center, 1 / count);
    this.firstFriction = rows.count;

    draft.extraVelocity.negate(manifolds.vector(manifold, ManifoldRecord.surfaceVelocity, vector));
    const slip = vector.add(this.velocity, draft.extraVelocity).projectOnPlane(vector, patch.normal).length();
    this.friction = manifolds.float(
      manifold,
      slip > LANDING_SLIDING_SPEED ? ManifoldRecord.dynamicFriction : ManifoldRecord.staticFriction,
    );
    // As in impacts/patch.ts, two jointed bodies have the play to roll on each other for the length of a bounce.
    if (this.friction === 0 || (this.restitution > 0 && this.a.isJointed && this.b.isJointed)) return;
    draft.reversal = 1;
    draft.high = 0;
    draft.force.perpendicular(patch.normal);
    this.addRowAt(center, rows, velocities);
    draft.force.cross(patch.normal, draft.force);
    this.addRowAt(center, rows, velocities);
    if (count === 1) return;

    // Twist acts at the mean distance of the points from their centre.
    let lever = 0;
    for (let i = 0; i < patch.pointCount; i++) {
      if (this.touching & (1 << i)) lever += point.load(patch.points, 3 * i).distance(center) / count;
    }
    draft.force.set(0, 0, 0);
    draft.onA.copy(draft.onB.scale(patch.normal, lever));
    rows.add(velocities, this);
  }

  /** Each point may close its gap, and no more. */
  addMoveRows(_: Simulation, rows: ImpactRows, moves: Motions): void {
    const { patch } = this;
    this.startDraft(rows);
    const isLasting = this.restitution === 0 && this.a.hitCount + this.b.hitCount > LASTING_HITS;
    const pushOut = isLasting ? this.pushOut / HOP_TIME : this.pushOut;
    for (let i = 0; i < patch.pointCount; i++) {
      this.addRowAt(point.load(patch.points, 3 * i), rows, moves);
      rows.askForSpeed(Math.min(-patch.separations[i], pushOut) + (isLasting ? this.getHop(point) : 0));
    }
    // Those rows can be met by turning B, which lifts a corner only for a moment.
    if (isLasting && this.clearance < Infinity) {
      this.addRowAt(this.centroid, rows, moves);
      rows.askForSpeed(Math.min(-this.clearance, pushOut) + this.getHop(this.centroid));
    }
    this.firstFriction = rows.count;
  }

  /** Notes where the centroid of B's collider is, and how far it may sink. */
  placeCentroid({ centroid, innerRadius }: ConvexShape, pose: Pose): void {
    const { points, normal, separations } = this.patch;
    const height = vector.sub(pose.toWorld(centroid, this.centroid), point.load(points, 0)).dot(normal);
    this.clearance = height + separations[0] - innerRadius / 2;
  }

  /**
   * The surface of a turning A curves in on what rides on it, so a path along it would hit it again at once. This is the
   * speed of parting, in metres for the rest of the step, with which a point lands again only after `HOP_TIME`.
   */
  private getHop(place: Vec3): number {
    const { a, b } = this;
    const angle = a.rest.turn.length();
    if (angle > MAX_HOP_TURN) return 0;
    // The gap is n·d, where n turns with A. This is n″·d + 2·n′·d′.
    other.cross(a.rest.turn, this.patch.normal);
    const coriolis = 2 * vector.sub(b.rest.motion, a.rest.motion).dot(other);
    const bend = other.cross(a.rest.turn, other).dot(vector.sub(place, a.rest.center)) + coriolis;
    const hop = (Math.max(0, -bend) * Math.min(1, HOP_TIME / (1 - b.since))) / 2;
    // A hop changes the paths from which the next is found, so it must not outrun the surface.
    return Math.min(hop, angle * vector.length());
  }

  keepImpulses(simulation: Simulation, rows: ImpactRows): void {
    const { manifolds } = simulation;
    const { patch, manifold } = this;
    if (manifold === NONE) return;
    for (let i = 0, row = this.firstRow; i < MAX_POINTS; i++) {
      if (!(this.touching & (1 << i))) continue;
      const impulse = rows.impulseOf(row++);
      if (impulse > 0) addImpulse(simulation, manifold, point.load(patch.points, 3 * i), impulse);
    }
    rows.sumImpulses(this.firstFriction, this.endRow, vector, other);
    vector.add(vector, manifolds.vector(manifold, ManifoldRecord.frictionImpulse, other));
    manifolds.setVector(manifold, ManifoldRecord.frictionImpulse, vector);
    if (this.speed > -manifolds.vector(manifold, ManifoldRecord.relativeVelocity, vector).dot(patch.normal))
      manifolds.setVector(manifold, ManifoldRecord.relativeVelocity, this.velocity);
  }

  private startDraft({ draft }: ImpactRows): void {
    draft.force.copy(this.patch.normal);
    draft.extraVelocity.set(0, 0, 0);
    draft.low = 0;
    draft.high = Infinity;
  }

  private addRowAt(place: Vec3, rows: ImpactRows, motions: Motions): void {
    const { force, onA, onB } = rows.draft;
    onA.cross(onA.sub(place, this.a.rest.center), force);
    onB.cross(onB.sub(place, this.b.rest.center), force);
    rows.add(motions, this);
  }
}
