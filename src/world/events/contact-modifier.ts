import { ColliderFlag, ColliderRecord } from '../../dynamics/bodies/collider-record';
import { ContactPoints } from '../../dynamics/contacts/contact-points';
import { ContactRecord, ManifoldFlag, ManifoldRecord } from '../../dynamics/contacts/contact-record';
import { skipManifold } from '../../dynamics/contacts/contacts';
import type { Simulation } from '../../dynamics/simulation';
import { PhysicsError } from '../../input/error';
import { readBoolean, readNonNegative, readShare } from '../../input/scalars';
import { readVector, type Vector, type VectorLike, writeVector } from '../../input/vectors';
import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Collider } from '../bodies/collider';
import { interruption } from '../callbacks';
import type { WorldContext } from '../context';
import { Emitter } from '../emitter';
import { CollisionReport } from './collision-report';
import type { Collision } from './event-types';

/**
 * One patch of contact that is about to be solved. `collider` is the one that has `modifiableContacts`; if both have,
 * the listener is called for each. A change lasts for this step only. A character's walk shows its contacts too, each
 * with one point, and heeds only `enabled`.
 */
export interface ModifiableContact extends Omit<Collision, 'impulse' | 'impulseMagnitude'> {
  /** A unit vector that points away from the other collider. */
  readonly normal: Vector;
  /** Metres between the surfaces at the deepest point; negative where they overlap. */
  readonly separation: number;
  /** Set it to false to let the two pass through each other. */
  enabled: boolean;
  /** The pair's combined value. */
  staticFriction: number;
  /** The pair's combined value. */
  dynamicFriction: number;
  /** Reads `dynamicFriction`, and sets both. */
  friction: number;
  /** The pair's combined value, from 0 to 1. */
  bounciness: number;
  /** m/s, in the world's axes: friction drags the other collider as if this one's surface moved so. */
  setSurfaceVelocity(velocity: VectorLike): void;
}

const points = new ContactPoints();
const vector = new Vec3();
const center = new Vec3();

/** What the listeners are handed. Fill it in after `begin`, `show` it, and read what they have left. */
export class ContactEditor extends CollisionReport implements ModifiableContact {
  readonly normal: Vector = [0, 0, 0];
  separation = 0;
  #isOpen = false;
  #isFlipped = false;
  #isEnabled = true;
  #staticFriction = 0.5;
  #dynamicFriction = 0.5;
  #bounciness = 0.5;
  /** The velocity at which the surfaces would carry the first collider over the other. */
  readonly #surfaceVelocity = new Vec3();

  get enabled(): boolean {
    return this.#isEnabled;
  }

  set enabled(value: boolean) {
    this.#isEnabled = readBoolean(this.ifOpen(value), 'enabled');
  }

  get staticFriction(): number {
    return this.ifOpen(this.#staticFriction);
  }

  set staticFriction(value: number) {
    this.#staticFriction = readNonNegative(this.ifOpen(value), 'staticFriction');
  }

  get dynamicFriction(): number {
    return this.ifOpen(this.#dynamicFriction);
  }

  set dynamicFriction(value: number) {
    this.#dynamicFriction = readNonNegative(this.ifOpen(value), 'dynamicFriction');
  }

  get friction(): number {
    return this.dynamicFriction;
  }

  set friction(value: number) {
    this.staticFriction = this.dynamicFriction = readNonNegative(value, 'friction');
  }

  get bounciness(): number {
    return this.ifOpen(this.#bounciness);
  }

  set bounciness(value: number) {
    this.#bounciness = readShare(this.ifOpen(value), 'bounciness');
  }

  setSurfaceVelocity(velocity: VectorLike): void {
    this.#surfaceVelocity.scale(readVector(this.ifOpen(velocity), 'velocity', vector), this.#isFlipped ? 1 : -1);
  }

  begin(own: Collider, other: Collider): void {
    this.setColliders(own, other).clear();
    this.#isOpen = this.#isEnabled = true;
  }

  setMotion(normal: Vec3, relativeVelocity: Vec3): void {
    writeVector(normal, this.normal);
    writeVector(relativeVelocity, this.relativeVelocity);
    this.impactSpeed = Math.max(0, relativeVelocity.dot(normal));
  }

  setMaterial(staticFriction: number, dynamicFriction: number, bounciness: number): void {
    this.#staticFriction = staticFriction;
    this.#dynamicFriction = dynamicFriction;
    this.#bounciness = bounciness;
  }

  /** The points of a hit are stored as seen from before the step. */
  load({ simulation, colliders }: WorldContext, manifold: number, isHit: boolean): void {
    const { manifolds, contacts } = simulation;
    const contact = manifolds.int(manifold, ManifoldRecord.contact);
    const a = colliders.at(contacts.int(contact, ContactRecord.colliders));
    this.begin(colliders.at(contacts.int(contact, ContactRecord.colliders + 1)), a);
    this.separation = manifolds.float(manifold, ManifoldRecord.separation);
    this.#staticFriction = manifolds.float(manifold, ManifoldRecord.staticFriction);
    this.#dynamicFriction = manifolds.float(manifold, ManifoldRecord.dynamicFriction);
    this.#bounciness = manifolds.float(manifold, ManifoldRecord.bounciness);
    manifolds.vector(manifold, ManifoldRecord.surfaceVelocity, this.#surfaceVelocity);

    points.open(simulation, contact, isHit);
    for (let i = 0; i < manifolds.int(manifold, ManifoldRecord.pointCount); i++) {
      this.addPoint(points.read(simulation, manifold, i));
      center.lerp(i > 0 ? center : points.point, points.point, 1 / (i + 1));
    }
    this.setMotion(points.normal, this.measureVelocity(simulation, center, vector));
  }

  store(simulation: Simulation, manifold: number): void {
    const { manifolds } = simulation;
    manifolds.setFloat(manifold, ManifoldRecord.staticFriction, this.#staticFriction);
    manifolds.setFloat(manifold, ManifoldRecord.dynamicFriction, this.#dynamicFriction);
    manifolds.setFloat(manifold, ManifoldRecord.bounciness, this.#bounciness);
    manifolds.setVector(manifold, ManifoldRecord.surfaceVelocity, this.#surfaceVelocity);
    if (!this.#isEnabled) skipManifold(simulation, manifold, ManifoldFlag.Disabled);
  }

  override flip(): void {
    super.flip();
    this.#isFlipped = !this.#isFlipped;
    for (let i = 0; i < 3; i++) this.normal[i] = 0 - this.normal[i];
  }

  close(): void {
    this.#isOpen = false;
  }

  private ifOpen<T>(value: T): T {
    if (this.#isOpen) return value;
    throw new PhysicsError(
      'locked',
      'A contact can be used only inside the modifyContacts listener that was given it.',
    );
  }
}

/** Shows each modifiable manifold to the listeners, between the narrowphase and the solver, or when a sweep finds it. */
export class ContactModifier extends Emitter<{ modifyContacts: ModifiableContact }> {
  /** Whether the listeners are running. */
  isShowing = false;
  private readonly editor = new ContactEditor();
  private readonly manifolds = new IntList();

  constructor(override readonly context: WorldContext) {
    super();
  }

  /** Whether there are listeners, and they are not running already. */
  get canShow(): boolean {
    return !this.isShowing && this.isHeard('modifyContacts');
  }

  get noun(): string {
    return 'contact modifier';
  }

  get eventNames() {
    return ['modifyContacts'] as const;
  }

  checkLive(): void {
    this.context.checkLive();
  }

  run(): void {
    const { context, manifolds } = this;
    const { simulation } = context;
    const { modifiableContacts } = simulation;
    if (modifiableContacts.count === 0 || !this.isHeard('modifyContacts')) return;
    manifolds.clear();
    for (let i = 0; i < modifiableContacts.count; i++) {
      const first = simulation.firstManifold(modifiableContacts.i32[i]);
      for (let each = first; each !== NONE; each = simulation.nextManifold(each)) {
        if (!simulation.manifolds.hasBits(each, ManifoldRecord.flags, ManifoldFlag.Skipped)) manifolds.push(each);
      }
    }
    manifolds.sort(simulation.isManifoldBefore);

    for (let i = 0; i < manifolds.count; i++) this.modify(manifolds.items[i], false);
  }

  runOnHit(manifold: number): void {
    if (this.isHeard('modifyContacts')) this.modify(manifold, true);
  }

  private modify(manifold: number, isHit: boolean): void {
    const { context, editor } = this;
    editor.load(context, manifold, isHit);
    this.show(editor);
    editor.store(context.simulation, manifold);
  }

  /** Calls the listeners, from the side of each collider that is modifiable. */
  show(editor: ContactEditor): void {
    const { context } = this;
    const { lockedBy } = context;
    const { callback } = interruption;
    context.lockedBy = interruption.callback = 'modifyContacts';
    this.isShowing = true;
    for (let side = 0; side < 2; side++) {
      if (context.simulation.colliders.hasBits(editor.collider.slot, ColliderRecord.flags, ColliderFlag.Modifiable)) {
        this.emit('modifyContacts', editor);
      }
      editor.flip();
    }
    this.isShowing = false;
    editor.close();
    interruption.callback = callback;
    context.lockedBy = lockedBy;
  }
}
