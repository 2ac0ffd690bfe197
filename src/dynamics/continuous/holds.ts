/** Finds what holds the bodies of an impact: their joints, what else they hit at that moment, and what they lean on. */

import { findLowestPoint } from '../../collision/distance/plane-distance';
import { collide } from '../../collision/narrowphase/collide';
import { ContactPatches } from '../../collision/narrowphase/manifold';
import type { ConvexShape } from '../../collision/shapes/shape';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { getColliderPose } from '../bodies/poses';
import { ConstraintRecord } from '../constraint-record';
import { ContactRecord, ManifoldFlag, ManifoldRecord } from '../contacts/contact-record';
import { getContact } from '../contacts/contacts';
import { correctAtSeams, SeamVerdict } from '../contacts/seams';
import { LEAST_LOAD } from '../impacts/patch';
import type { ImpactRows } from '../impacts/rows';
import { STACKED_COSINE } from '../impacts/stacks';
import type { Simulation } from '../simulation';
import { getNormalForce } from '../statics/contact-forces';
import type { StepHost } from '../step';
import { ALLOWED_DEPTH } from '../tolerances';
import type { HitFinder } from './find-hits';
import type { Hit } from './hits';
import type { Hold, Rewinder } from './hold';
import type { Path } from './path';
import { recordPatch } from './record-hit';
import type { Rewound } from './rewound';
import { getAllowedDepth } from './tolerances';
import { TOUCHING_GAP, Touch } from './touch';

/** A sweep lets a pair that already touches sink a little before it reports a hit. This share of its allowance undoes that. */
const PUSH_OUT_SHARE = 0.5;

const patches = new ContactPatches();
const idleMemo = patches.memo;
const poseA = new Pose();
const poseB = new Pose();
const point = new Vec3();
const vector = new Vec3();

export class Holds implements Rewinder {
  /** All that have been found for the impact in hand. */
  readonly items: Hold[] = [];
  count = 0;
  private readonly touches: Touch[] = [];
  private touchCount = 0;
  /** The contacts that have been looked at. */
  private readonly seen = new IntList();
  private readonly listed = new IntList();
  /** Of the hit that began the impact. */
  private readonly normal = new Vec3();

  constructor(
    private readonly finder: HitFinder,
    private readonly rewound: Rewound,
    private readonly rows: ImpactRows,
  ) {}

  /** Starts with the patches of a hit. Returns false if a contact modifier lets it pass. */
  start(simulation: Simulation, hit: Hit, host: StepHost): boolean {
    this.count = this.touchCount = this.seen.count = 0;
    this.normal.copy(hit.normal);
    this.rewound.add(simulation, hit.pathA, this.rows);
    this.rewound.add(simulation, hit.pathB, this.rows);
    const pushOut = PUSH_OUT_SHARE * getAllowedDepth(simulation, hit.a, hit.b);
    if (!this.addContact(simulation, getContact(simulation, hit.a, hit.b), pushOut, host)) return false;
    for (let i = 0; i < this.touchCount; i++)
      if (this.touches[i].patch.normal.dot(hit.normal) > STACKED_COSINE) return true;

    // The narrowphase sees it otherwise, as it may at a seam. The paths must still stop at what the sweep met.
    const touch = this.addTouch(hit.pathA, hit.pathB, NONE, pushOut);
    findLowestPoint(
      simulation.shapes[hit.b] as ConvexShape,
      getColliderPose(simulation, hit.b, poseB),
      hit.normal,
      point,
    );
    touch.patch.separations[0] = vector.sub(point, hit.point).dot(hit.normal);
    hit.point.store(touch.patch.points, 0);
    touch.patch.normal.copy(hit.normal);
    touch.patch.pointCount = 1;
    touch.speed = touch.restitution = 0;
    return true;
  }

  /** Adds those of a body that the impact has reached. Each kind is taken in an order that does not depend on slots. */
  search(simulation: Simulation, path: Path, host: StepHost): void {
    if (path.isJointed) this.addJoints(simulation, path);
    this.addSupports(simulation, path, host);
    this.addHits(simulation, path, host);
  }

  private addJoints(simulation: Simulation, path: Path): void {
    const { constraints, constraintEdges: edges } = simulation;
    const joints = simulation.solver.jointHolds;
    const listed = this.listed.clear();
    for (let end = edges.first(path.slot); end !== NONE; end = edges.next(end)) {
      const isSearched = this.finder.paths.find(edges.across(end))?.searchedBy === this.rewound.id;
      if (constraints.int(edgeOf(end), ConstraintRecord.isActive) && !isSearched) listed.push(edgeOf(end));
    }
    listed.sort(simulation.isConstraintOlder);
    for (let i = 0; joints && i < listed.count; i++) this.items[this.count++] = joints.get(listed.items[i], this);
  }

  /** Hits that come at the same moment are struck together, so that a table lands on all its legs. */
  private addHits(simulation: Simulation, path: Path, host: StepHost): void {
    const { hits, paths } = this.finder;
    const listed = this.listed.clear();
    for (let index = path.firstHit; index >= 0; ) {
      const hit = hits.items[index];
      index = hit.pathA === path ? hit.nextOfA : hit.nextOfB;
      if (!hit.isCurrent || hit.time < paths.time) continue;
      const travel = hit.pathA.advance(paths).getTravel(simulation) + hit.pathB.advance(paths).getTravel(simulation);
      if ((hit.time - paths.time) * travel <= ALLOWED_DEPTH * (1 - paths.time)) listed.push(hit.index);
    }
    listed.sort(hits.isSooner);
    for (let i = 0; i < listed.count; i++) {
      const { a, b } = hits.items[listed.items[i]];
      this.addContact(simulation, getContact(simulation, a, b), 0, host);
    }
  }

  /**
   * Scenery holds. So does a body that was hit without a bounce earlier in the step, and one that is stacked in line with
   * the impact. The rest of a heap is left to the sweeps that follow, and to the next step.
   */
  private addSupports(simulation: Simulation, path: Path, host: StepHost): void {
    const { contactEdges, manifolds } = simulation;
    const listed = this.listed.clear();
    for (let end = contactEdges.first(path.slot); end !== NONE; end = contactEdges.next(end)) {
      const manifold = simulation.firstManifold(edgeOf(end));
      if (manifold === NONE || manifolds.hasBits(manifold, ManifoldRecord.flags, ManifoldFlag.Disabled)) continue;
      const other = contactEdges.across(end);
      if (simulation.isDynamic(other)) {
        const wasHit = path.version > 0 && (this.finder.paths.find(other)?.version ?? 0) > 0;
        const isInLine =
          Math.abs(manifolds.vector(manifold, ManifoldRecord.normal, vector).dot(this.normal)) > STACKED_COSINE;
        const isDead = manifolds.float(manifold, ManifoldRecord.bounciness) === 0;
        if (!(wasHit && isDead) && !(isInLine && (isDead || this.isBearing(simulation, manifold)))) continue;
      } else if (!path.isFree) continue;
      listed.push(manifold);
    }
    listed.sort(simulation.isManifoldBefore);
    for (let i = 0; i < listed.count; i++)
      this.addContact(simulation, manifolds.int(listed.items[i], ManifoldRecord.contact), 0, host);
  }

  /** Whether a manifold bears a load that is more than rounding. */
  private isBearing(simulation: Simulation, manifold: number): boolean {
    const { manifolds, contactEdges, bodies } = simulation;
    const body = contactEdges.nodeB(manifolds.int(manifold, ManifoldRecord.contact));
    return getNormalForce(simulation, manifold) > LEAST_LOAD * bodies.double(body, BodyRecord.mass);
  }

  /** Runs the narrowphase at the moment of the impact, and adds the patches that touch. Returns false if one is disabled. */
  private addContact(simulation: Simulation, contact: number, pushOut: number, host: StepHost): boolean {
    const { contacts, manifolds, shapes } = simulation;
    const { seen } = this;
    for (let i = 0; i < seen.count; i++) if (seen.items[i] === contact) return true;
    if (contact === NONE) return true;
    seen.push(contact);
    const a = contacts.int(contact, ContactRecord.colliders);
    const b = contacts.int(contact, ContactRecord.colliders + 1);
    const pathA = this.rewind(simulation, simulation.bodyOf(a));
    const pathB = this.rewind(simulation, simulation.bodyOf(b));
    patches.margin = Math.max(simulation.contactOffset, TOUCHING_GAP);
    patches.cache = 0;
    patches.memo = simulation.surfaceMemo;
    patches.memo.pair = contact;
    collide(
      shapes[a],
      getColliderPose(simulation, a, poseA),
      shapes[b] as ConvexShape,
      getColliderPose(simulation, b, poseB),
      patches,
    );
    if (patches.count > 0 && correctAtSeams(simulation, a, b, patches, true) === SeamVerdict.Ghost) patches.count = 0;
    patches.memo = idleMemo;

    let isEnabled = true;
    for (let i = 0; i < patches.count; i++) {
      const patch = patches.manifolds[i];
      if (patch.separations[patch.findCenter(false, point)] > TOUCHING_GAP) continue;
      const manifold = recordPatch(simulation, contact, patch, host);
      if (manifolds.hasBits(manifold, ManifoldRecord.flags, ManifoldFlag.Disabled)) {
        isEnabled = false;
        continue;
      }
      const touch = this.addTouch(pathA, pathB, manifold, pushOut);
      touch.copyPatch(patch);
      touch.measure(simulation);
      touch.placeCentroid(shapes[b] as ConvexShape, poseB);
    }
    return isEnabled;
  }

  private addTouch(a: Path, b: Path, manifold: number, pushOut: number): Touch {
    if (this.touchCount === this.touches.length) this.touches.push(new Touch());
    const touch = this.touches[this.touchCount++];
    touch.isActive = false;
    touch.a = a;
    touch.b = b;
    touch.manifold = manifold;
    touch.pushOut = pushOut;
    touch.clearance = Infinity;
    this.items[this.count++] = touch;
    return touch;
  }

  rewind(simulation: Simulation, body: number): Path {
    return this.rewound.add(simulation, this.finder.paths.of(simulation, body), this.rows);
  }
}
