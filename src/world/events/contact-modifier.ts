import { ColliderFlag, ColliderRecord } from '../../dynamics/bodies/collider-record';
import { ContactPoints } from '../../dynamics/contacts/contact-points';
import { ContactRecord, ManifoldFlag, ManifoldRecord } from '../../dynamics/contacts/contact-record';
import { skipManifold } from '../../dynamics/contacts/contacts';
import { PhysicsError } from '../../input/error';
import { readBoolean, readNonNegative, readShare } from '../../input/scalars';
import { readVector, type Vector, type VectorLike, writeVector } from '../../input/vectors';
import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { WorldContext } from '../context';
import { Emitter } from '../emitter';
import { CollisionReport } from './collision-report';
import type { Collision } from './event-types';

/**
 * One patch of contact that is about to be solved. `collider` is the one that has `modifiableContacts`; if both have,
 * the listener is called for each. A change lasts for this step only.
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

class ContactEditor extends CollisionReport implements ModifiableContact {
  readonly normal: Vector = [0, 0, 0];
  separation = 0;
  #manifold = NONE;
  #isOwnB = true;
  #isEnabled = true;
  readonly #context: WorldContext;

  constructor(context: WorldContext) {
    super();
    this.#context = context;
  }

  get enabled(): boolean {
    return this.#isEnabled;
  }

  set enabled(value: boolean) {
    this.checkOpen();
    this.#isEnabled = readBoolean(value, 'enabled');
  }

  get staticFriction(): number {
    return this.read(ManifoldRecord.staticFriction);
  }

  set staticFriction(value: number) {
    this.write(ManifoldRecord.staticFriction, readNonNegative(value, 'staticFriction'));
  }

  get dynamicFriction(): number {
    return this.read(ManifoldRecord.dynamicFriction);
  }

  set dynamicFriction(value: number) {
    this.write(ManifoldRecord.dynamicFriction, readNonNegative(value, 'dynamicFriction'));
  }

  get friction(): number {
    return this.dynamicFriction;
  }

  set friction(value: number) {
    this.staticFriction = this.dynamicFriction = readNonNegative(value, 'friction');
  }

  get bounciness(): number {
    return this.read(ManifoldRecord.bounciness);
  }

  set bounciness(value: number) {
    this.write(ManifoldRecord.bounciness, readShare(value, 'bounciness'));
  }

  setSurfaceVelocity(velocity: VectorLike): void {
    readVector(velocity, 'velocity', vector).scale(vector, this.#isOwnB ? -1 : 1);
    this.#context.simulation.manifolds.setVector(this.checkOpen(), ManifoldRecord.surfaceVelocity, vector);
  }

  /** The points of a hit are stored as seen from before the step. */
  open(manifold: number, isHit: boolean): void {
    const { simulation, colliders } = this.#context;
    const { manifolds, contacts } = simulation;
    const contact = manifolds.int(manifold, ManifoldRecord.contact);
    const a = colliders.at(contacts.int(contact, ContactRecord.colliders));
    this.setColliders(colliders.at(contacts.int(contact, ContactRecord.colliders + 1)), a).clear();
    this.#manifold = manifold;
    this.#isOwnB = this.#isEnabled = true;
    this.separation = manifolds.float(manifold, ManifoldRecord.separation);

    points.open(simulation, contact, isHit);
    for (let i = 0; i < manifolds.int(manifold, ManifoldRecord.pointCount); i++) {
      this.addPoint(points.read(simulation, manifold, i));
      center.lerp(i > 0 ? center : points.point, points.point, 1 / (i + 1));
    }
    writeVector(points.normal, this.normal);
    writeVector(this.measureVelocity(simulation, center, vector), this.relativeVelocity);
    this.impactSpeed = Math.max(0, vector.dot(points.normal));
  }

  override flip(): void {
    super.flip();
    this.#isOwnB = !this.#isOwnB;
    for (let i = 0; i < 3; i++) this.normal[i] = 0 - this.normal[i];
  }

  close(): void {
    if (!this.#isEnabled) skipManifold(this.#context.simulation, this.#manifold, ManifoldFlag.Disabled);
    this.#manifold = NONE;
  }

  private checkOpen(): number {
    if (this.#manifold !== NONE) return this.#manifold;
    throw new PhysicsError(
      'locked',
      'A contact can be used only inside the modifyContacts listener that was given it.',
    );
  }

  private read(field: number): number {
    return this.#context.simulation.manifolds.float(this.checkOpen(), field);
  }

  private write(field: number, value: number): void {
    this.#context.simulation.manifolds.setFloat(this.checkOpen(), field, value);
  }
}

/** Shows each modifiable manifold to the listeners, between the narrowphase and the solver, or when a sweep finds it. */
export class ContactModifier extends Emitter<{ modifyContacts: ModifiableContact }> {
  /** Whether any world's is. That world may be in the middle of a sweep, whose scratch all worlds share. */
  static isRunning = false;
  private readonly editor: ContactEditor;
  private readonly manifolds = new IntList();

  constructor(override readonly context: WorldContext) {
    super();
    this.editor = new ContactEditor(context);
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

    for (let i = 0; i < manifolds.count; i++) this.show(manifolds.items[i], false);
  }

  runOnHit(manifold: number): void {
    if (this.isHeard('modifyContacts')) this.show(manifold, true);
  }

  private show(manifold: number, isHit: boolean): void {
    const { context, editor } = this;
    context.lockedBy = 'modifyContacts';
    editor.open(manifold, isHit);
    ContactModifier.isRunning = true;
    for (let side = 0; side < 2; side++) {
      if (context.simulation.colliders.hasBits(editor.collider.slot, ColliderRecord.flags, ColliderFlag.Modifiable)) {
        this.emit('modifyContacts', editor);
      }
      editor.flip();
    }
    ContactModifier.isRunning = false;
    editor.close();
    context.lockedBy = null;
  }
}
