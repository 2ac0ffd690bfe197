import { measureBlast } from '../../dynamics/bodies/blast';
import { destroyBody } from '../../dynamics/bodies/bodies';
import { BodyFlag, BodyRecord } from '../../dynamics/bodies/body-record';
import { activateCollider } from '../../dynamics/bodies/colliders';
import { getInertia } from '../../dynamics/bodies/mass';
import { finishBody, reshapeBody } from '../../dynamics/bodies/reshape';
import { sleepBody } from '../../dynamics/islands/sleep';
import { wakeBody } from '../../dynamics/islands/wake';
import { PhysicsError, refuse } from '../../input/error';
import { readBoolean, readChoice } from '../../input/scalars';
import { readPosition, readVector, type VectorLike } from '../../input/vectors';
import { Quat } from '../../math/quat';
import { SymmetricMatrix } from '../../math/symmetric-matrix';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { CharacterMover } from '../character-mover';
import type { WorldContext } from '../context';
import { checkMadeByEngine } from '../entity';
import { BODY_EVENTS } from '../events/event-types';
import { checkIdFree, checkIdKept } from '../ids';
import { LazyList } from '../lazy-list';
import { defineProperties } from '../settings';
import { defineSignposts } from '../signposts';
import { BodyMotion } from './body-motion';
import {
  type AxisLocks,
  BODY_OPTIONS,
  BODY_SETTINGS,
  BODY_TYPES,
  type BodyOptions,
  type BodyType,
  type CollisionDetection,
  type Interpolation,
  readBodyChanges,
} from './body-options';
import type { Collider } from './collider';
import { type ColliderOptions, checkDynamic, readNewCollider } from './collider-options';
import { attachCollider, editBody } from './edit-body';
import {
  BLAST_READERS,
  type ExplosionOptions,
  type ForceMode,
  pushBody,
  readBlast,
  readForceMode,
  twistBody,
} from './pushes';

const push = new Vec3();
const point = new Vec3();
const rotation = new Quat();
const inertia = new SymmetricMatrix();

/** A rigid body. Make one with `world.createBody`. Assigning to a property is the same as calling `set`. */
export class Body extends BodyMotion {
  /** Kilograms. Setting it ends the rule of `density`. */
  declare mass: number;
  /** kg/m³, or `null` if the mass was given. */
  declare density: number | null;
  /** 1/s: the rate at which speed is lost. */
  declare linearDamping: number;
  /** 1/s: the rate at which spin is lost. */
  declare angularDamping: number;
  /** Multiplies the world's gravity. */
  declare gravityScale: number;
  /** The world axes that it may not move along. */
  declare lockPosition: AxisLocks;
  /** The world axes that it may not turn about. */
  declare lockRotation: AxisLocks;
  /** How it is kept from passing through things. */
  declare collisionDetection: CollisionDetection;
  /** Where it is drawn between steps. */
  declare interpolation: Interpolation;
  /** m/s: the fastest that an overlap pushes it out. */
  declare maxDepenetrationVelocity: number;
  /** m/s. */
  declare maxLinearVelocity: number;
  /** rad/s. */
  declare maxAngularVelocity: number;
  /** The fewest substeps for it and all that it touches; 0 leaves it to the world. */
  declare minSubsteps: number;
  /** Whether it may fall asleep. */
  declare canSleep: boolean;
  /** Whether a kinematic body has collision events with static and kinematic ones too. */
  declare reportKinematicContacts: boolean;
  /** In water, the lift when fully under as a multiple of its weight; `null` leaves it to the density. */
  declare buoyancy: number | null;

  static {
    defineProperties(Body.prototype, BODY_SETTINGS, ({ context }) => context.simulation.bodies);
    defineSignposts(Body.prototype, BODY_OPTIONS, 'body.colliders');
  }

  /** @internal Makes the handle of a record that already exists. */
  static wrap(context: WorldContext, slot: number): Body {
    return new Body(context, slot);
  }

  private constructor(context: WorldContext, slot: number) {
    checkMadeByEngine(context, 'world.createBody(options)');
    super(context, context.bodies, slot, context.simulation.bodies.int(slot, BodyRecord.id));
  }

  /** What moves it. A body that stops being dynamic loses its velocity. */
  get type(): BodyType {
    const { simulation } = this.context;
    return simulation.hasFlag(this.liveSlot(), BodyFlag.Steered)
      ? 'kinematic'
      : BODY_TYPES[simulation.bodies.int(this.slot, BodyRecord.type)];
  }

  set type(type: BodyType) {
    this.set({ type: readChoice(type, 'type', BODY_TYPES) });
  }

  /** A disabled body does not move, collide or show in queries. It keeps its pose and its velocity. */
  get enabled(): boolean {
    return this.context.simulation.hasFlag(this.liveSlot(), BodyFlag.Enabled);
  }

  set enabled(enabled: boolean) {
    this.set({ enabled: readBoolean(enabled, 'enabled') });
  }

  /** Whether it has come to rest and costs nothing. Static and disabled bodies never sleep. */
  get isSleeping(): boolean {
    const { simulation } = this.context;
    return simulation.activeBodies.has(this.liveSlot()) && !simulation.hasFlag(this.slot, BodyFlag.Awake);
  }

  /** Its colliders, in the order of id, in a new array. */
  get colliders(): readonly Collider[] {
    if (!this.context.simulation.hasFlag(this.liveSlot(), BodyFlag.Compound)) return this.collectColliders();
    const { colliderLists, simulation } = this.context;
    const list = colliderLists.get(this) ?? new LazyList(simulation, () => this.collectColliders());
    colliderLists.set(this, list);
    return list.copy();
  }

  /** The character that it belongs to, if any. */
  get mover(): CharacterMover | null {
    return this.context.bodyOwners[this.liveSlot()]?.mover ?? null;
  }

  /** Changes any of the options that it was made with. Those of colliders go to all its colliders. */
  set(options: BodyOptions): void {
    const changes = readBodyChanges(options);
    this.editSlot();
    checkIdKept(this.id, changes.id);
    if (this.mover) {
      const isUnlocked = changes.lockRotation?.includes(false);
      if ((changes.type ?? this.type) !== this.type || changes.shape || changes.colliders || isUnlocked) {
        const message = `Body ${this.id} belongs to a character, which decides its type, its shape and how it turns. Change body.mover instead.`;
        throw new PhysicsError('unsupported', message);
      }
      changes.type = undefined;
    }
    editBody(this, changes);
    if ('userData' in changes) this.userData = changes.userData;
  }

  /** Adds a collider. The centre of mass and the inertia follow at once, and so does the mass if it comes from a density. */
  addCollider(options: ColliderOptions): Collider {
    const { simulation } = this.context;
    const own = readNewCollider(options);
    const slot = this.editSlot();
    if (simulation.isDynamic(slot)) checkDynamic([own], this.density);
    checkIdFree(this.context, own.id);
    const capsule = this.mover && this.colliders[0];
    if (capsule && (own.id ?? Infinity) < capsule.id)
      refuse('id', own.id, `above ${capsule.id}`, "A character's capsule must stay its first collider.");
    simulation.reserve(0, 1);
    const collider = attachCollider(this.context, slot, own);
    reshapeBody(simulation, slot, collider.slot, collider.id);
    activateCollider(simulation, collider.slot);
    return collider;
  }

  /** kg·m²: the inertia tensor about the centre of mass in the body's own axes, as the nine numbers of a 3 × 3 matrix. */
  getInertia<T extends { [index: number]: number } = number[]>(out: T = [] as unknown as T): T {
    const { xx, yy, zz, xy, xz, yz } = getInertia(this.context.simulation, this.liveSlot(), inertia);
    if (!Array.isArray(out) && !((out as unknown as ArrayLike<number>)?.length >= 9)) {
      refuse('out', out, 'an array of 9 numbers', 'For a three.js Matrix3, pass its elements.');
    }
    return Object.assign(out, [xx, xy, xz, xy, yy, yz, xz, yz, zz]);
  }

  /** Wakes it, with all that it touches or is joined to. */
  wake(): void {
    wakeBody(this.context.simulation, this.editSlot());
  }

  /** Stops it and puts it to sleep at once, with all that it touches or is joined to. */
  sleep(): void {
    // Left to the next step, that would wake it again.
    finishBody(this.context.simulation, this.editSlot());
    sleepBody(this.context.simulation, this.slot);
  }

  /** Pushes it through its centre of mass, along the world's axes. Only a dynamic body takes any notice. */
  addForce(force: VectorLike, mode: ForceMode = 'force'): void {
    readVector(force, 'force', push);
    pushBody(this.context, this.editSlot(), push, readForceMode(mode));
  }

  /** As `addForce`, along the body's own axes. */
  addRelativeForce(force: VectorLike, mode: ForceMode = 'force'): void {
    this.readRelative(force, 'force');
    pushBody(this.context, this.editSlot(), push, readForceMode(mode));
  }

  /** As `addForce`, at a point in the world, so that it also turns the body. */
  addForceAtPosition(force: VectorLike, position: VectorLike, mode: ForceMode = 'force'): void {
    readVector(force, 'force', push);
    readPosition(position, 'position', point);
    pushBody(this.context, this.editSlot(), push, readForceMode(mode), point);
  }

  /** Turns it about the world's axes: in N·m, rad/s², N·m·s or rad/s, by `mode`. */
  addTorque(torque: VectorLike, mode: ForceMode = 'force'): void {
    readVector(torque, 'torque', push);
    twistBody(this.context, this.editSlot(), push, readForceMode(mode));
  }

  /** As `addTorque`, about the body's own axes. */
  addRelativeTorque(torque: VectorLike, mode: ForceMode = 'force'): void {
    this.readRelative(torque, 'torque');
    twistBody(this.context, this.editSlot(), push, readForceMode(mode));
  }

  /** Pushes it away from a point. The push acts on its nearest point, so it may also set it tumbling. */
  addExplosionForce(options: ExplosionOptions): void {
    const blast = readBlast(options, BLAST_READERS);
    const slot = this.editSlot();
    if (measureBlast(this.context.simulation, slot, blast, push, point))
      pushBody(this.context, slot, push, blast.mode, point);
  }

  /** @internal */
  get noun(): string {
    return 'body';
  }

  /** @internal */
  get eventNames() {
    return BODY_EVENTS;
  }

  /** @internal */
  destroy(slot: number): void {
    destroyBody(this.context.simulation, slot);
  }

  private collectColliders(): Collider[] {
    const { simulation, colliders } = this.context;
    const list = [];
    for (let each = simulation.firstCollider(this.slot); each !== NONE; each = simulation.nextCollider(each)) {
      list.push(colliders.at(each));
    }
    return list;
  }

  /** Leaves a vector of the body's axes in `push`, in the world's. */
  private readRelative(value: VectorLike, name: string): void {
    readVector(value, name, push);
    push.rotate(this.context.simulation.bodies.rotation(this.liveSlot(), BodyRecord.rotation, rotation), push);
  }
}
