import { BodyFlag, BodyRecord, BodyType } from '../../dynamics/bodies/body-record';
import { ColliderFlag, ColliderRecord } from '../../dynamics/bodies/collider-record';
import { passesFilters } from '../../dynamics/contacts/filter';
import { LinkIndex } from '../../dynamics/link-index';
import { PLACES } from '../../dynamics/promise-room';
import type { Simulation } from '../../dynamics/simulation';
import { type AddedMasses, getAddedMasses } from '../../dynamics/solver/added-mass';
import { WorldRecord } from '../../dynamics/world-record';
import { PhysicsError } from '../../input/error';
import { Quat } from '../../math/quat';
import { Vec3, Y_AXIS } from '../../math/vec3';
import { mix } from '../../memory/hash';
import { NONE } from '../../memory/record';
import { Table } from '../../memory/table';
import type { Collider } from '../../world/bodies/collider';
import { interruption } from '../../world/callbacks';
import type { WorldContext } from '../../world/context';
import type { CharacterMotor } from '../motor/motor';
import { Trails } from '../trails/trails';
import { Mobility } from '../walk/contact';
import type { Classifier } from '../walk/surroundings';
import { Walker } from '../walk/walker';
import { MoverFlag, MoverKind, MoverRecord, MoverViewRecord } from './mover-record';
import { WalkContacts } from './walk-contacts';
import { isWorn } from './worn';

/** Return false to let the character pass through a collider. It may not edit the world. */
export type MoverFilter = (collider: Collider) => boolean;

/** A free body is loose if it has at most this share of the character's mass, and reaches at most this many radii. */
const LOOSE = { massShare: 0.15, radii: 2 };

/** One character's filter may ask about another that has a filter. In a crowd, any deeper would take factorial time. */
const MAX_NESTED_FILTERS = 2;

/** Decides what a walker meets, on behalf of the mover that is loaded into it. */
class Senses implements Classifier {
  mover = NONE;

  constructor(private readonly movers: Movers) {}

  get seed(): number {
    const { table, simulation } = this.movers;
    return mix(table.int(this.mover, MoverRecord.id)) + simulation.stepCount;
  }

  isCharacter(collider: number): boolean {
    const { context, simulation } = this.movers;
    return context.bodyOwners[simulation.bodyOf(collider)] !== undefined;
  }

  classify(collider: number): Mobility | null {
    const { movers, mover } = this;
    if (!movers.accepts(mover, collider)) return null;
    if (movers.hasFlag(mover, MoverFlag.Joined) && isWorn(movers, mover, movers.simulation.bodyOf(collider)))
      return null;
    return movers.mobilityOf(mover, collider);
  }
}

export class MoverWalker extends Walker {
  readonly senses: Senses;
  readonly contacts: WalkContacts;

  constructor(movers: Movers) {
    const senses = new Senses(movers);
    const contacts = new WalkContacts(movers, senses);
    super(movers.simulation, senses, contacts);
    this.senses = senses;
    this.contacts = contacts;
  }
}

/** A move stands for its `dt` less this share of a step, so that rounding never makes it stand for one more. */
const TIME_TOLERANCE = 1e-6;

const frame = new Quat();
const up = new Vec3();
const gravity = new Vec3();

/** Counted in doubles, of which each takes two words. */
const frameAt = (mover: number) => (mover * MoverRecord.size + MoverRecord.frame) >> 1;

/** All that a world's movers hold. It is only data: the functions of this folder act on it. */
export class Movers {
  readonly simulation: Simulation;
  readonly table: Table;
  readonly views: Table;
  readonly addedMasses: AddedMasses;
  /** By mover. */
  readonly filters: (MoverFilter | undefined)[];
  /** By their ground and their crusher. */
  readonly byCollider: LinkIndex;
  readonly motors: (CharacterMotor | undefined)[];
  readonly walker: MoverWalker;
  /** For questions, which a callback may ask in the middle of a move or of another question. */
  private readonly inquirers: MoverWalker[] = [];
  /** The movers whose filters are running, outermost first. */
  private readonly filtering: number[] = [];
  readonly trails = new Trails(this);
  /** Whether any body but a controller's is awake in this step. */
  hasBusyScenery = false;

  constructor(readonly context: WorldContext) {
    this.simulation = context.simulation;
    this.table = new Table(this.simulation.memory, MoverRecord, 'state');
    this.views = new Table(this.simulation.memory, MoverViewRecord, 'index', this.table);
    this.simulation.memory.budget.promise(this.table, this.views.stride + PLACES);
    this.addedMasses = getAddedMasses(this.simulation);
    this.byCollider = new LinkIndex(this.simulation, this.table, [MoverRecord.ground, MoverRecord.crusher]);
    this.filters = this.table.addCompanion();
    this.motors = this.table.addCompanion();
    this.walker = new MoverWalker(this);
  }

  /** A walker that nothing in progress is using. */
  get inquirer(): MoverWalker {
    const depth = this.filtering.length + +this.context.world.stepper.modifier.isShowing;
    this.inquirers[depth] ??= new MoverWalker(this);
    return this.inquirers[depth];
  }

  /** Throws if asking what a mover touches would have filters call each other without end. */
  checkAskable(mover: number): void {
    const { filtering } = this;
    if (!this.filters[mover] || (filtering.length < MAX_NESTED_FILTERS && !filtering.includes(mover))) return;
    const fault = `Character ${this.table.int(mover, MoverRecord.id)} cannot be asked what it touches here`;
    const cause = filtering.includes(mover)
      ? 'that calls its filter, which is running'
      : 'two filters are running already';
    throw new PhysicsError('locked', `${fault}: ${cause}. Ask before the move, and have the filter use that answer.`);
  }

  bodyOf(mover: number): number {
    return this.table.int(mover, MoverRecord.body);
  }

  /** The collider that it stands on. */
  groundOf(mover: number): number {
    return this.table.int(mover, MoverRecord.ground);
  }

  isDynamic(mover: number): boolean {
    return this.table.int(mover, MoverRecord.kind) !== MoverKind.Controller;
  }

  massOf(mover: number): number {
    return this.simulation.bodies.double(this.bodyOf(mover), BodyRecord.mass);
  }

  /** m/s² with which the world's gravity presses it onto its ground. */
  gravityOf(mover: number): number {
    return Math.max(0, -this.simulation.world.position(0, WorldRecord.gravity, gravity).dot(this.getUp(mover, up)));
  }

  /** Whether the last call to `move` still stands in a step of `dt`. */
  isMoving(mover: number, dt: number): boolean {
    return this.table.double(mover, MoverRecord.moveTime) > TIME_TOLERANCE * dt;
  }

  isEnabled(mover: number): boolean {
    return this.simulation.hasFlag(this.bodyOf(mover), BodyFlag.Enabled);
  }

  hasFlag(mover: number, flag: MoverFlag): boolean {
    return this.table.hasBits(mover, MoverRecord.flags, flag);
  }

  setFlag(mover: number, flag: MoverFlag, isSet: boolean): void {
    this.table.setBits(mover, MoverRecord.flags, flag, isSet);
  }

  getFrame(mover: number, out: Quat): Quat {
    return out.load(this.table.f64, frameAt(mover));
  }

  setFrame(mover: number, rotation: Quat): void {
    rotation.store(this.table.f64, frameAt(mover));
  }

  getUp(mover: number, out: Vec3): Vec3 {
    return out.rotate(this.getFrame(mover, frame), Y_AXIS);
  }

  /** Whether the layer matrix, overrides, ignored pairs, the mask and the filter all let the two meet. */
  accepts(mover: number, collider: number): boolean {
    const { table, simulation } = this;
    const { colliders } = simulation;
    const isAccepted =
      passesFilters(simulation, table.int(mover, MoverRecord.collider), collider) &&
      table.hasBits(mover, MoverRecord.layerMask, 1 << colliders.int(collider, ColliderRecord.layer)) &&
      !colliders.hasBits(collider, ColliderRecord.flags, ColliderFlag.Trigger);
    const filter = this.filters[mover];
    return isAccepted && (!filter || this.askFilter(filter, mover, collider));
  }

  private askFilter(filter: MoverFilter, mover: number, collider: number): boolean {
    const { context } = this;
    const { lockedBy } = context;
    const { callback } = interruption;
    context.lockedBy = 'filter';
    interruption.callback = "a character's filter";
    this.filtering.push(mover);
    try {
      return Boolean(filter(context.colliders.at(collider)));
    } catch (error) {
      context.holdError(error);
      return true;
    } finally {
      this.filtering.pop();
      interruption.callback = callback;
      context.lockedBy = lockedBy;
    }
  }

  mobilityOf(mover: number, collider: number): Mobility {
    const { simulation } = this;
    const { bodies } = simulation;
    const body = simulation.bodyOf(collider);
    if (simulation.typeOf(body) === BodyType.Static) return Mobility.Static;
    if (simulation.typeOf(body) === BodyType.Kinematic) return Mobility.Kinematic;
    if (simulation.hasFlag(body, BodyFlag.Steered)) return Mobility.Steered;
    const share = bodies.double(body, BodyRecord.mass) / bodies.double(this.bodyOf(mover), BodyRecord.mass);
    if (share >= 1) return Mobility.Heavy;
    const isLoose =
      share <= LOOSE.massShare &&
      bodies.int(body, BodyRecord.firstConstraint) === NONE &&
      bodies.float(body, BodyRecord.reach) <= LOOSE.radii * this.table.double(mover, MoverRecord.radius);
    return isLoose ? Mobility.Loose : Mobility.Light;
  }
}
