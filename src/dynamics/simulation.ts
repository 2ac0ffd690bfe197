import { Broadphase } from '../collision/broadphase/broadphase';
import { PairSet } from '../collision/broadphase/pair-set';
import { SurfaceMemo } from '../collision/narrowphase/manifold';
import type { Shape } from '../collision/shapes/shape';
import { PhysicsError } from '../input/error';
import type { Kernels } from '../kernel/generated/interface';
import { IntList } from '../math/int-list';
import type { Pose } from '../math/pose';
import { Quat } from '../math/quat';
import type { Vec3 } from '../math/vec3';
import { Edges } from '../memory/edges';
import { List } from '../memory/list';
import { type BlockSource, Memory } from '../memory/memory';
import { NONE } from '../memory/record';
import { SlotSet } from '../memory/slot-set';
import { Table } from '../memory/table';
import { BodyFlag, BodyRecord, BodyType, HistoryRecord } from './bodies/body-record';
import { ColliderRecord } from './bodies/collider-record';
import { Members } from './bodies/members';
import { PendingRecord } from './bodies/pending-record';
import { ConstraintRecord } from './constraint-record';
import { ClearPaths } from './contacts/clear-paths';
import { ContactRecord, ManifoldRecord } from './contacts/contact-record';
import { IgnoredRecord, type IgnoredRecords } from './contacts/ignored-record';
import { orderManifolds } from './contacts/manifold-order';
import { EventQueue } from './event-queue';
import { reserveIds } from './ids';
import { IslandRecord } from './islands/island-record';
import type { Isolation } from './isolation';
import { PerchRecord } from './lifting/perch-record';
import { OverlapRecord } from './overlap-record';
import { promiseRoom } from './promise-room';
import { SolverMemory, TRASH_MOTION } from './solver/solver-memory';
import type { System } from './system';
import type { BentPaths } from './triggers';
import { WorldRecord } from './world-record';

/** With their contacts, about as many as fit into the 2 GiB that a world's memory may take. */
const MAX_BODIES = 500_000;
const MAX_COLLIDERS = 1_000_000;

/** Pairs of colliders whose fat bounds overlap. With their manifolds and the solver's copy, they must fit there too. */
const MAX_CONTACTS = 1_500_000;

/** Masses that stand on bodies and are no bodies themselves, for impacts to take along. */
export interface Riders {
  massOn(body: number): number;
  /** Gives those on a body the change of velocity that it has had. */
  speedUp(body: number, change: Vec3): void;
}

/** Everything that one world holds. It is only data: the functions of this folder act on it. */
export class Simulation {
  readonly memory: Memory<Kernels>;
  readonly world: Table;
  readonly bodies: Table;
  readonly history: Table;
  readonly colliders: Table;
  readonly pendingInputs: Table;
  readonly perches: Table;
  readonly constraints: Table;
  readonly islands: Table;
  readonly overlaps: Table;
  readonly ignored: Table;
  readonly contacts: Table;
  readonly manifolds: Table;

  /** By collider. */
  readonly shapes: Shape[];
  /** The objects that users hold, by slot. Events keep them, because they outlive their records. */
  readonly bodyHandles: (object | undefined)[];
  readonly colliderHandles: (object | undefined)[];

  readonly contactEdges: Edges;
  readonly members: Members;
  readonly constraintEdges: Edges;
  readonly overlapEdges: Edges;

  // A step loops over these sets and never over a table, so its cost follows the awake bodies.
  readonly awakeBodies: SlotSet;
  /** The bodies that have an island, awake or not. */
  readonly activeBodies: SlotSet;
  readonly movedBodies: SlotSet;
  readonly teleportedBodies: SlotSet;
  readonly awakeColliders: SlotSet;
  /** The colliders whose place among the triggers must be checked, though they may not be awake. */
  readonly changedColliders: SlotSet;
  readonly triggers: SlotSet;
  readonly awakeContacts: SlotSet;
  /** The awake contacts that have points but are not yet touching. */
  readonly nearContacts: SlotSet;
  readonly modifiableContacts: SlotSet;
  readonly awakeManifolds: SlotSet;
  readonly awakeConstraints: SlotSet;

  readonly broadphase: Broadphase;
  /** By id. */
  readonly ignoredPairs: PairSet;
  /** Made when a pair is first forgotten, and dropped by a restore. */
  ignoredRecords: IgnoredRecords | null = null;
  /** At least those that are flagged as `Unfitted`, or null if any may be. */
  unfittedBodies: number[] | null = null;
  restoreCount = 0;
  readonly events: EventQueue;
  readonly solver: SolverMemory;
  /** Where a kernel leaves one answer for each item of a set. */
  readonly answers: List;
  /** The manifolds made in this step, which have no colour yet. */
  readonly newManifolds = IntList.scratch();
  readonly isManifoldBefore: (a: number, b: number) => boolean;
  readonly isColliderOlder = (a: number, b: number): boolean =>
    this.colliders.int(a, ColliderRecord.id) < this.colliders.int(b, ColliderRecord.id);
  readonly isBodyOlder = (a: number, b: number): boolean =>
    this.bodies.int(a, BodyRecord.id) < this.bodies.int(b, BodyRecord.id);
  readonly isConstraintOlder = (a: number, b: number): boolean =>
    this.constraints.int(a, ConstraintRecord.id) < this.constraints.int(b, ConstraintRecord.id);
  /** Set by the characters: the metres by which a collider floats above its feet. */
  clearanceOf: (collider: number) => number = () => 0;
  /** Set by them too: a collider's shape with that gap filled, as queries and triggers see it. It moves `pose` to match. */
  wholeShapeOf = (collider: number, _pose: Pose): Shape => this.shapes[collider];
  bentPaths: BentPaths | null = null;
  riders: Riders | null = null;
  /** Also set by the characters, which have an up of their own and heed only some layers. Without gravity, up is zero. */
  upOf = (_body: number, out: Vec3): Vec3 =>
    this.world.position(0, WorldRecord.gravity, out).normalize(out).negate(out);
  layerMaskOf: (body: number) => number = () => -1;
  /** Set by the layer above, which knows every kind of object. */
  isIdTaken: (id: number) => boolean = () => false;
  /** The bodies that moved further than the contact offset in this step. */
  readonly fastBodies = IntList.scratch();
  /** The bodies that moved far enough in this step for a pair to need sweeping. */
  readonly stirredBodies = IntList.scratch();
  clearPaths = new ClearPaths();
  readonly surfaceMemo = new SurfaceMemo();
  readonly maxContacts: number = MAX_CONTACTS;
  /** The limit for which this step had to leave pairs out, if any. The step reports it once it has ended. */
  passedLimit: 'contacts' | 'memory' | null = null;
  /** Set while only some bodies are stepped. The others then pass for static, because types are read from another field. */
  isolation: Isolation | null = null;
  typeField = BodyRecord.type;
  /** Sorted by `order`. A new system replaces the list, so a loop over it is never disturbed. */
  systems: readonly System[] = [];

  constructor(source: BlockSource<Kernels>) {
    const memory = new Memory(source);
    this.memory = memory;
    this.world = new Table(memory, WorldRecord, 'state');
    this.pendingInputs = new Table(memory, PendingRecord, 'state');
    this.perches = new Table(memory, PerchRecord, 'state');
    this.constraints = new Table(memory, ConstraintRecord, 'state');
    this.overlaps = new Table(memory, OverlapRecord, 'state');
    this.ignored = new Table(memory, IgnoredRecord, 'state');
    this.ignoredPairs = new PairSet(memory, 'ignoredPairs');
    this.islands = new Table(memory, IslandRecord, 'state');
    this.bodies = new Table(memory, BodyRecord, 'state');
    this.history = new Table(memory, HistoryRecord, 'index', this.bodies);
    this.colliders = new Table(memory, ColliderRecord, 'state');
    this.broadphase = new Broadphase(memory);
    this.contacts = new Table(memory, ContactRecord, 'state');
    this.manifolds = new Table(memory, ManifoldRecord, 'state');
    const { bodies, history, colliders, contacts } = this;

    this.shapes = colliders.addCompanion<Shape>() as Shape[];
    this.bodyHandles = bodies.addCompanion();
    this.colliderHandles = colliders.addCompanion();
    this.contactEdges = new Edges(contacts, ContactRecord, bodies, BodyRecord.firstContact);
    this.members = new Members(memory, colliders, contacts);
    this.constraintEdges = new Edges(this.constraints, ConstraintRecord, bodies, BodyRecord.firstConstraint);
    this.overlapEdges = new Edges(this.overlaps, OverlapRecord, colliders, ColliderRecord.firstOverlap);

    this.awakeBodies = new SlotSet(memory, 'awakeBodies', bodies, BodyRecord.awakePlace);
    this.activeBodies = new SlotSet(memory, 'activeBodies', bodies, BodyRecord.activePlace);
    this.movedBodies = new SlotSet(memory, 'movedBodies', history, HistoryRecord.movedPlace);
    this.teleportedBodies = new SlotSet(memory, 'teleportedBodies', history, HistoryRecord.teleportedPlace);
    this.awakeColliders = new SlotSet(memory, 'awakeColliders', colliders, ColliderRecord.awakePlace);
    this.changedColliders = new SlotSet(memory, 'changedColliders', colliders, ColliderRecord.changedPlace);
    this.triggers = new SlotSet(memory, 'triggers', colliders, ColliderRecord.triggerPlace);
    this.awakeContacts = new SlotSet(memory, 'awakeContacts', contacts, ContactRecord.awakePlace);
    this.nearContacts = new SlotSet(memory, 'nearContacts', contacts, ContactRecord.nearPlace);
    this.modifiableContacts = new SlotSet(memory, 'modifiableContacts', contacts, ContactRecord.modifiablePlace);
    this.awakeManifolds = new SlotSet(memory, 'awakeManifolds', this.manifolds, ManifoldRecord.awakePlace);
    this.awakeConstraints = new SlotSet(memory, 'awakeConstraints', this.constraints, ConstraintRecord.awakePlace);

    this.isManifoldBefore = orderManifolds(this.manifolds);
    this.events = new EventQueue(memory);
    this.answers = new List(memory, 'answers', 'scratch');
    this.solver = new SolverMemory(memory);
    promiseRoom(this);

    bodies.setRotation(NONE, BodyRecord.rotation, new Quat());
    history.setRotation(NONE, HistoryRecord.rotation, new Quat());
    bodies.setInt(NONE, BodyRecord.motion + 1, TRASH_MOTION);
    bodies.setInt(NONE, BodyRecord.flags, BodyFlag.Enabled);
  }

  get contactOffset(): number {
    return this.world.double(0, WorldRecord.contactOffset);
  }

  get stepCount(): number {
    return this.world.int(0, WorldRecord.stepCount);
  }

  /** After the memory has been put back to a checkpoint: drops what is known of it outside. */
  forgetCaches(): void {
    this.ignoredRecords = this.unfittedBodies = null;
    this.restoreCount++;
  }

  /** Gives back the memory, and all else that has grown with the world. */
  dispose(): void {
    const { solver } = this;
    this.memory.dispose();
    for (const system of this.systems) system.dispose?.();
    this.systems = [];
    this.clearPaths = new ClearPaths();
    this.surfaceMemo.sets = this.ignoredRecords = null;
    solver.addedMasses = solver.rows = solver.impactJoints = solver.jointHolds = null;
    solver.kinds.length = 0;
  }

  /** Throws unless this many more bodies and colliders can be made. */
  reserve(bodyCount: number, colliderCount: number): void {
    reserveIds(this, bodyCount + colliderCount);
    if (this.bodies.liveCount + bodyCount > MAX_BODIES || this.colliders.liveCount + colliderCount > MAX_COLLIDERS) {
      const message = `A world can hold ${MAX_BODIES} bodies and ${MAX_COLLIDERS} colliders. Remove some, or use several worlds.`;
      throw new PhysicsError('limit', message);
    }
    this.bodies.checkRoom(bodyCount);
    this.colliders.checkRoom(colliderCount);
  }

  typeOf(body: number): BodyType {
    return this.bodies.int(body, this.typeField);
  }

  isDynamic(body: number): boolean {
    return this.bodies.int(body, this.typeField) === BodyType.Dynamic;
  }

  hasFlag(body: number, flag: BodyFlag): boolean {
    return this.bodies.hasBits(body, BodyRecord.flags, flag);
  }

  isAwake(body: number): boolean {
    return this.bodies.hasBits(body, BodyRecord.flags, BodyFlag.Awake) && !this.isHeld(body);
  }

  /** Whether a body is left out of the step that is running. */
  isHeld(body: number): boolean {
    return this.isolation !== null && this.typeOf(body) === BodyType.Static;
  }

  bodyOf(collider: number): number {
    return this.colliders.int(collider, ColliderRecord.body);
  }

  firstCollider(body: number): number {
    return this.bodies.int(body, BodyRecord.firstCollider);
  }

  nextCollider(collider: number): number {
    return this.colliders.int(collider, ColliderRecord.next);
  }

  firstManifold(contact: number): number {
    return this.contacts.int(contact, ContactRecord.firstManifold);
  }

  nextManifold(manifold: number): number {
    return this.manifolds.int(manifold, ManifoldRecord.next);
  }
}
