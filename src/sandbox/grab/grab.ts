import { PhysicsError } from '../../input/error';
import { asGiven, orNull, readOptions } from '../../input/options';
import { readLimit } from '../../input/scalars';
import { readPosition, type Vector, type VectorLike, type VectorOut, writeVector } from '../../input/vectors';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { Body } from '../../world/bodies/body';
import { readBodyOrMover } from '../../world/bodies/read-body';
import type { CharacterMover } from '../../world/character-mover';
import type { WorldContext } from '../../world/context';
import { readEntity, type UserData } from '../../world/entity';
import { ExistingRecord } from '../../world/existing-record';
import { checkIdKept, type IdOption, readId } from '../../world/ids';
import { defineProperties, doubleSetting, initializerOf, readersOf, writeSettings } from '../../world/settings';
import { defineSignposts } from '../../world/signposts';
import type { World } from '../../world/world';
import { automaticSetting, ENABLED, readWorld, SandboxObject, vectorSetting } from '../handles';
import { GrabRecord } from './grab-record';
import { type GrabEvents, GrabSystem } from './grab-system';

/** What {@link Grab} takes. */
export interface GrabOptions extends IdOption {
  /** The dynamic body to hold. It cannot be changed. */
  body: Body;
  /** The character or body that carries it. The two do not collide meanwhile. Without one, use `setTarget`. */
  carrier?: Body | CharacterMover | null;
  /** Where to hold it, in the carrier's space: for a character, from its feet, with +Z ahead. Default: where it is. */
  offset?: VectorLike;
  /** The point to hold it by, in its own space. Default: its centre of mass. */
  anchor?: VectorLike | null;
  /** m/s, relative to the carrier if there is one. Default 10. */
  maxSpeed?: number;
  /** Newtons, including those that bear its weight. Default: 150 for each of its kilograms. */
  maxForce?: number | null;
  /** Metres from its target at which it is dropped. `Infinity` never lets go. Default 3. */
  breakDistance?: number;
  /** Default true. */
  enabled?: boolean;
  userData?: UserData;
}

const PROPERTIES = {
  enabled: ENABLED,
  maxSpeed: doubleSetting(GrabRecord.maxSpeed, readLimit, 10),
  maxForce: automaticSetting(GrabRecord.maxForce, readLimit),
  breakDistance: doubleSetting(GrabRecord.breakDistance, readLimit, 3),
};
export const GRAB_SETTINGS = { ...PROPERTIES, offset: vectorSetting(GrabRecord.offset, readPosition) };

/** `held` is the body of a grab that exists already, and `hasCarrier` whether it has one. */
function readChanges(context: WorldContext, options: unknown, held?: Body, hasCarrier = false) {
  const changes = readOptions(options, 'Grab', {
    ...readersOf(GRAB_SETTINGS),
    body: asGiven,
    carrier: orNull((value, name) => readBodyOrMover(context, value, name, 'a body or a character')),
    anchor: orNull((value, name) => readPosition(value, name, new Vec3())),
    id: readId,
    userData: asGiven,
  });
  const body = readEntity(context, changes.body ?? held, 'body', Body, 'the dynamic body to hold');
  let fault = '';
  if (held && body !== held) fault = 'The body of a grab cannot be changed. Make a new Grab.';
  else if (!held && body.mover) fault = `body ${body.id} belongs to a character, which cannot be grabbed.`;
  else if (!held && body.type !== 'dynamic') fault = `body must be dynamic, but body ${body.id} is ${body.type}.`;
  else if (changes.carrier === body) fault = 'carrier is the held body itself. Pass what carries it, or none.';
  else if (changes.offset && !(changes.carrier === undefined ? hasCarrier : changes.carrier)) {
    fault = 'offset needs a carrier. Without one, call setTarget.';
  }
  if (fault) throw new PhysicsError('invalid-argument', fault);
  return { ...changes, body };
}

const pose = new Pose();
const vector = new Vec3();

/**
 * Holds a body and draws it toward a target. The body stays dynamic, so it stops at walls, and none of its settings
 * change. It keeps its velocity when it is let go. The grab is removed with its body or its carrier.
 */
export class Grab extends SandboxObject<GrabEvents> {
  /** The body that it holds, or held. It stays readable after removal. */
  readonly body: Body;
  /** m/s, relative to the carrier if there is one. */
  declare maxSpeed: number;
  /** Newtons, or `null` to follow the body's mass. */
  declare maxForce: number | null;
  /** Metres from its target at which the body is dropped. */
  declare breakDistance: number;
  private readonly system: GrabSystem;

  static {
    defineProperties(Grab.prototype, PROPERTIES, ({ system }) => system.table);
    defineSignposts(Grab.prototype, ['offset', 'anchor']);
  }

  constructor(world: World, options: GrabOptions) {
    const context = readWorld(world);
    const changes = options instanceof ExistingRecord ? null : readChanges(context, options);
    const system = context.getSystem(GrabSystem);
    super(system, options instanceof ExistingRecord ? options.slot : system.allocate(changes?.id));
    const { table } = system;
    this.system = system;
    this.body = changes?.body ?? context.bodies.at(table.int(this.slot, GrabRecord.body));
    if (!changes) return;
    table.setInt(this.slot, GrabRecord.body, this.body.slot);
    system.byBody.note(this.slot);
    table.setInt(this.slot, GrabRecord.bodyId, this.body.id);
    initializerOf(GRAB_SETTINGS)(table, this.slot);
    this.change(changes);
    if (!changes.carrier) table.setPosition(this.slot, GrabRecord.target, system.getPoint(this.slot, vector));
  }

  /** False once it has let go or been removed, and while it is disabled. */
  get isHolding(): boolean {
    return !this.isRemoved && this.system.isHolding(this.slot);
  }

  /** The character or body that it follows, or `null`. */
  get carrier(): Body | CharacterMover | null {
    const carrier = this.system.table.int(this.liveSlot(), GrabRecord.carrier);
    return carrier === NONE ? null : (this.context.bodyOwners[carrier]?.mover ?? this.context.bodies.at(carrier));
  }

  /** Changes any of the options that it was made with, but its body. */
  set(options: Partial<GrabOptions>): void {
    this.editSlot();
    this.change(readChanges(this.context, options, this.body, this.carrier !== null));
  }

  /** Where the held point is to go, in the world. With a carrier, this sets `offset`, and is followed from there. */
  setTarget(position: VectorLike): void {
    const { system } = this;
    const slot = this.editSlot();
    system.table.setPosition(slot, GrabRecord.target, readPosition(position, 'position', vector));
    if (system.table.int(slot, GrabRecord.carrier) !== NONE) this.holdAt(vector);
  }

  /** Where the held point is being drawn to, in the world. */
  getTarget<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(this.system.getTarget(this.liveSlot(), vector), out);
  }

  /** Lets go. A grab that has let go never holds again, so `remove` does as well unless you still need to read it. */
  release(): void {
    if (!this.isRemoved) this.system.letGo(this.editSlot(), 'released');
  }

  /** @internal */
  get noun(): string {
    return 'grab';
  }

  /** @internal */
  override get eventNames() {
    return ['release'] as const;
  }

  /** @internal */
  destroy(slot: number): void {
    this.system.letGo(slot, 'released');
    this.system.table.free(slot);
  }

  /** Sets the offset from a point in the world. */
  private holdAt(point: Vec3): void {
    const { system, slot } = this;
    system.table.setPosition(slot, GrabRecord.offset, system.getCarrierPose(slot, pose).toLocal(point, point));
  }

  private change(changes: ReturnType<typeof readChanges>): void {
    const { system, slot } = this;
    const { table } = system;
    const { anchor, carrier } = changes;
    const isNewCarrier = carrier !== undefined && (carrier?.slot ?? NONE) !== table.int(slot, GrabRecord.carrier);
    checkIdKept(this.id, changes.id);
    if ('userData' in changes) this.userData = changes.userData;
    writeSettings(GRAB_SETTINGS, table, slot, changes);
    if (anchor !== undefined) {
      table.setInt(slot, GrabRecord.hasAnchor, anchor ? 1 : 0);
      table.setPosition(slot, GrabRecord.anchor, anchor ?? vector.set(0, 0, 0));
    }
    if (isNewCarrier || !system.isHolding(slot)) system.restoreCollision(slot);
    if (isNewCarrier) {
      table.setInt(slot, GrabRecord.carrier, carrier?.slot ?? NONE);
      system.byBody.note(slot);
      table.setInt(slot, GrabRecord.carrierId, carrier?.id ?? 0);
      if (carrier && !changes.offset) this.holdAt(system.getPoint(slot, vector));
    }
    // A new offset is a jump of the target, and must not pass for the carrier's speed.
    if (isNewCarrier || changes.offset || changes.enabled) {
      table.setPosition(slot, GrabRecord.target, system.getTarget(slot, vector));
    }
    system.suspendCollision(slot);
  }
}
