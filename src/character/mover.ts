import { readLength } from '../collision/shapes/dimensions';
import { destroyBody } from '../dynamics/bodies/bodies';
import { isInPlay } from '../dynamics/bodies/colliders';
import { reserveIds } from '../dynamics/ids';
import { WorldRecord } from '../dynamics/world-record';
import { refuse } from '../input/error';
import type { LayerSet } from '../input/layers';
import { readOptions } from '../input/options';
import { readBoolean, readFunction, readInteger, readNumber } from '../input/scalars';
import type { StateOut } from '../input/states';
import { readDirection, readPosition, readVector, type VectorLike } from '../input/vectors';
import { Vec3 } from '../math/vec3';
import { NONE } from '../memory/record';
import type { Body } from '../world/bodies/body';
import { Collider } from '../world/bodies/collider';
import { readBodyOrCollider } from '../world/bodies/read-body';
import { checkUninterrupted } from '../world/callbacks';
import { readEntity } from '../world/entity';
import { ExistingRecord } from '../world/existing-record';
import { ignoreOnRequest } from '../world/filters';
import { checkIdKept } from '../world/ids';
import { defineProperties } from '../world/settings';
import { defineSignposts } from '../world/signposts';
import { MIN_STEP } from '../world/stepper';
import { World } from '../world/world';
import {
  buildMover,
  editMover,
  fitWholeHeight,
  hasRoom,
  introduce,
  reshapeMover,
  teleportMover,
  tiltMover,
  turnMover,
} from './edit-mover';
import type { CharacterMotor } from './motor/motor';
import { findContacts, getContact, MOVER_EVENTS, type MoverContact, reportMove } from './mover-events';
import { checkHeight, MOVER_SETTINGS, type MoverOptions, readMoverChanges } from './mover-options';
import { MoverReadings } from './mover-readings';
import { getMoverState, setMoverState } from './mover-state';
import { findBase } from './movers/foundation';
import { MoverFlag, type MoverKind, MoverRecord } from './movers/mover-record';
import type { MoverFilter } from './movers/movers';
import { moveController } from './movers/stages';
import { seekGround } from './movers/state-ground';
import { resetView } from './movers/view';
import { MoverSystem } from './system';
import type { CollisionFlags } from './walk/walker';

/** What {@link CharacterMover.teleport} takes. */
export interface TeleportOptions {
  /** Radians. Default: as it is. */
  yaw?: number;
  /** Whether it, and its motor, go on as fast as before. Default false. */
  keepVelocity?: boolean;
}

const TELEPORT_READERS = { yaw: readNumber, keepVelocity: readBoolean };

const vector = new Vec3();

/**
 * What the three kinds of character have in common: a capsule that walks. Its position is the point between its feet.
 * Assigning to a property is the same as calling `set`.
 */
export abstract class CharacterMover extends MoverReadings {
  /** Metres. */
  declare radius: number;
  /**
   * Metres, both caps included. Unlike `setHeight`, assigning to it does not ask whether there is room. A height that
   * is given while its motor crouches is the one that it stands up to.
   */
  declare height: number;
  /** Radians, right-handed about up; 0 faces +Z. It is not wrapped, so it counts whole turns. */
  declare yaw: number;
  /** Metres kept clear around the capsule, except underfoot. */
  declare skinWidth: number;
  /** Metres: the highest ledge that it walks onto. */
  declare stepOffset: number;
  /** Metres: how much further than a walkable slope the ground may fall away and still be followed. */
  declare snapDistance: number;
  /** Radians: the steepest ground that it walks on. */
  declare slopeLimit: number;
  /** The most walls that it slides along within one radius of travel. */
  declare maxSlideIterations: number;
  /** Newtons: the hardest that it pushes a body. */
  declare pushForce: number;
  /** m/s: the fastest that it pushes a body. */
  declare maxPushSpeed: number;
  /** The layers that it collides with. It reads back as a bit mask. */
  declare layerMask: LayerSet;

  static {
    defineProperties(CharacterMover.prototype, MOVER_SETTINGS, ({ movers }) => movers.table);
    defineSignposts(CharacterMover.prototype, ['position', 'up']);
  }

  /** @internal Makes a mover from options, or the handle of an `ExistingRecord` whose body has its handle. */
  constructor(world: World, kind: MoverKind, options: unknown) {
    if (!(world instanceof World)) refuse('world', world, 'a World');
    const { context } = world;
    const changes = options instanceof ExistingRecord ? null : readMoverChanges(options, kind);
    context.checkEditable();
    checkUninterrupted('No character can be made');
    // For the body, its collider and the mover.
    reserveIds(context.simulation, 3);
    context.simulation.reserve(1, 1);
    const movers = context.getSystem(MoverSystem);
    if (changes) movers.table.checkRoom(1);
    super(movers, changes ? buildMover(movers, kind, changes) : (options as ExistingRecord).slot);
    context.bodyOwners[this.body.slot] = {
      mover: this,
      takeForce: (force, mode) => this.motor?.takeForce(force, mode) ?? false,
      findBase: () => findBase(movers, this.slot),
    };
    fitWholeHeight(movers, this.slot);
    if (!changes) return;
    this.userData = changes.userData;
    introduce(movers, this.slot);
    movers.setFlag(this.slot, MoverFlag.Unsettled, changes.id !== undefined && movers.groundOf(this.slot) === NONE);
    context.rethrow();
  }

  /** The motor that drives it, if any. */
  get motor(): CharacterMotor | null {
    return this.movers.motors[this.liveSlot()] ?? null;
  }

  /** A disabled character does not move, collide or show in queries. */
  get enabled(): boolean {
    return this.movers.isEnabled(this.liveSlot());
  }

  set enabled(enabled: boolean) {
    this.set({ enabled: readBoolean(enabled, 'enabled') });
  }

  /** Kilograms. */
  get mass(): number {
    return this.body.mass;
  }

  set mass(mass: number) {
    this.set({ mass: readNumber(mass, 'mass') });
  }

  /** From 0 to 31. */
  get layer(): number {
    return this.context.colliders.at(this.movers.table.int(this.liveSlot(), MoverRecord.collider)).layer;
  }

  set layer(layer: number) {
    this.set({ layer: readNumber(layer, 'layer') });
  }

  /** Returns false for the colliders to pass through. */
  get filter(): MoverFilter | null {
    return this.movers.filters[this.liveSlot()] ?? null;
  }

  set filter(filter: MoverFilter | null) {
    this.set({ filter: filter === null ? null : readFunction(filter, 'filter') });
  }

  /** How many surfaces lie within two skins of the capsule, whether it moves or not. */
  get contactCount(): number {
    const { count } = findContacts(this.movers, this.liveSlot()).touched;
    this.context.rethrow();
    return count;
  }

  /** One of those surfaces. The nearest is first. `out` is an earlier answer, to be reused. */
  getContact(index: number, out?: MoverContact): MoverContact {
    const walker = findContacts(this.movers, this.liveSlot());
    this.context.rethrow();
    if (walker.touched.count === 0) refuse('index', index, 'below contactCount, which is 0');
    return getContact(this.movers, walker, readInteger(index, 'index', 0, walker.touched.count - 1), out);
  }

  /** Changes any of the options that it was made with. A new position is a teleport that keeps the velocity. */
  set(options: MoverOptions): void {
    const { movers } = this;
    const changes = readMoverChanges(options, movers.table.int(this.liveSlot(), MoverRecord.kind), this);
    checkIdKept(this.id, changes.id);
    checkIdKept(this.bodyId, changes.bodyId);
    checkIdKept(this.colliderId, changes.colliderId);
    editMover(movers, this.editSlot(), changes);
    if (changes.height !== undefined) this.motor?.afterResize(changes.height);
    if (changes.position) this.motor?.afterTeleport(true);
    if ('userData' in changes) this.userData = changes.userData;
    this.context.rethrow();
  }

  /**
   * Moves by `delta` metres, sliding along what is in the way, in a move that takes `dt` seconds. It adds no gravity.
   * A controller moves at once. A dynamic mover makes the move in the coming step, and returns the flags of the last.
   */
  move(delta: VectorLike, dt?: number): CollisionFlags {
    const { movers, context } = this;
    const { table } = movers;
    const slot = this.editSlot();
    readVector(delta, 'delta', vector);
    if (dt !== undefined && !(readNumber(dt, 'dt') >= 0)) refuse('dt', dt, '0 or more');
    if (!movers.isEnabled(slot)) return 0;
    seekGround(movers, slot);
    const seconds = Math.max(MIN_STEP, dt ?? context.simulation.world.double(0, WorldRecord.fixedStep));
    table.setDouble(slot, MoverRecord.moveTime, seconds);
    if (movers.isDynamic(slot)) {
      table.setPosition(slot, MoverRecord.wanted, vector.scale(vector, 1 / seconds));
      return table.int(slot, MoverRecord.collisionFlags);
    }
    const isCrushed = moveController(movers, slot, vector);
    const { flags } = movers.walker;
    if (!context.isStepping) resetView(movers, slot);
    reportMove(movers, this, vector, isCrushed);
    context.rethrow();
    return flags;
  }

  /** Puts the feet at `position`, touching nothing on the way. If that is inside something, it is moved clear. */
  teleport(position: VectorLike, options: TeleportOptions = {}): void {
    const { movers } = this;
    const { yaw, keepVelocity } = readOptions(options, 'teleport', TELEPORT_READERS);
    const slot = this.editSlot();
    readPosition(position, 'position', vector);
    if (yaw !== undefined) {
      movers.table.setDouble(slot, MoverRecord.yaw, yaw);
      turnMover(movers, slot);
    }
    teleportMover(movers, slot, vector, !keepVelocity);
    this.motor?.afterTeleport(keepVelocity === true);
    this.context.rethrow();
  }

  /** Stands it along a new direction, pivoting about the centre of its lower cap. */
  setUp(up: VectorLike): void {
    tiltMover(this.movers, this.editSlot(), readDirection(up, 'up', vector));
  }

  /** Crouches or stands up, with the feet still. Returns false, and changes nothing, where there is no room. */
  setHeight(height: number): boolean {
    const { movers } = this;
    checkHeight(readLength(height, 'height'), this.radius);
    const slot = this.editSlot();
    const fits = hasRoom(movers, slot, height);
    if (fits && height !== this.height) {
      movers.table.setDouble(slot, MoverRecord.height, height);
      reshapeMover(movers, slot);
    }
    if (fits) this.motor?.afterResize(height);
    this.context.rethrow();
    return fits;
  }

  /** Passes through a body, a collider or a character from now on, or with `false`, no longer. */
  ignore(other: Body | Collider | CharacterMover, ignore = true): void {
    const target = readBodyOrCollider(this.context, other, 'other');
    readBoolean(ignore, 'ignore');
    this.editSlot();
    if (target !== this.body) ignoreOnRequest(this.context.simulation, this.body, target, ignore);
  }

  /** Whether a collider would block it: the layers, ignored pairs, `layerMask` and `filter` must all agree. */
  canCollideWith(collider: Collider): boolean {
    const { slot } = readEntity(this.context, collider, 'collider', Collider, 'a collider');
    this.movers.checkAskable(this.liveSlot());
    const can = isInPlay(this.context.simulation, slot) && this.movers.accepts(this.liveSlot(), slot);
    this.context.rethrow();
    return can;
  }

  /** Its pose and motion as a few numbers, for a server to correct it with. Only the same release can read them. */
  getState<T extends StateOut = number[]>(out: T = [] as unknown as T): T {
    return getMoverState(this.movers, this.liveSlot(), out);
  }

  /** Takes on what `getState` gave, and stands on what lies underfoot here. It fires no events. A motor has a state of its own. */
  setState(state: ArrayLike<number>): void {
    setMoverState(this.movers, this.editSlot(), state);
    this.context.rethrow();
  }

  /** @internal */
  override editSlot(): number {
    const slot = super.editSlot();
    checkUninterrupted('No character of any world can be moved or changed');
    return slot;
  }

  /** @internal */
  get noun(): string {
    return 'character';
  }

  /** @internal */
  get eventNames() {
    return MOVER_EVENTS;
  }

  /** @internal */
  override suggestEvent(name: string): string {
    if (this.motor?.eventNames.some((each) => each === name)) return 'Listen for it on the motor.';
    return this.body.eventNames.some((each) => each === name)
      ? 'Listen for it on mover.body.'
      : super.suggestEvent(name);
  }

  /** @internal */
  destroy(slot: number): void {
    destroyBody(this.context.simulation, this.movers.bodyOf(slot));
  }
}
