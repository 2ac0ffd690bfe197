import { Simulation } from '../dynamics/simulation';
import { WorldRecord } from '../dynamics/world-record';
import { refuse } from '../input/error';
import { readLayer } from '../input/layers';
import { readBoolean, readNumber } from '../input/scalars';
import { readVector, type Vector, type VectorLike, type VectorOut, writeVector } from '../input/vectors';
import { wasmSource } from '../kernel/wasm-source';
import { releaseScratch } from '../math/scratch';
import { Vec3 } from '../math/vec3';
import { hashState } from '../memory/hash';
import { Body } from './bodies/body';
import { type BodyOptions, readBodyChanges } from './bodies/body-options';
import type { Collider } from './bodies/collider';
import { buildBody } from './bodies/edit-body';
import { readBodyOrCollider } from './bodies/read-body';
import type { CharacterMover } from './character-mover';
import { Checkpoint } from './checkpoint';
import { WorldContext } from './context';
import type { Entity } from './entity';
import { listCollisions } from './events/collisions';
import type { ModifiableContact } from './events/contact-modifier';
import { type Collision, WORLD_EVENTS } from './events/event-types';
import { doLayersCollide, ignoreOnRequest, setLayerCollision } from './filters';
import { createJoint, type Joint } from './joints/joint';
import type { JointOptions } from './joints/joint-options';
import { JointSystem } from './joints/joint-system';
import { WorldQueries } from './queries/world-queries';
import { type PoseArray, type ReadPosesOptions, readPoses } from './read-poses';
import { byId } from './registry';
import { defineProperties } from './settings';
import { defineSignposts } from './signposts';
import { getStats, type WorldStats } from './stats';
import { readStepOptions, type StepOptions } from './step-options';
import { Stepper } from './stepper';
import {
  editWorld,
  readStep,
  readWorldChanges,
  readWorldOptions,
  resetWorld,
  WORLD_SETTINGS,
  type WorldOptions,
} from './world-options';

const NOTHING: readonly never[] = Object.freeze([]);
const vector = new Vec3();
const collected = typeof FinalizationRegistry === 'function' ? new FinalizationRegistry(releaseScratch) : null;

/** A space of bodies that move together through time. It needs no set-up and no freeing, and shares nothing with others. */
export class World extends WorldQueries {
  /** Seconds in each step of `advance`, and in `step` by default. */
  declare fixedStep: number;
  /** Seconds. `advance` drops the part of a frame beyond this. */
  declare maxFrameTime: number;
  /** The solver's substeps in each step. */
  declare substeps: number;
  /** Whether bodies at rest fall asleep. */
  declare canSleep: boolean;
  /** m/s at a body's farthest point, below which it may sleep, if its motion is going nowhere. */
  declare sleepThreshold: number;
  /** m/s. A slower impact does not bounce. */
  declare bounceThreshold: number;
  /** Metres. Surfaces within this distance have a contact ready. */
  declare contactOffset: number;
  /** @internal */
  stepper: Stepper;

  static {
    defineProperties(World.prototype, WORLD_SETTINGS, ({ context }) => context.simulation.world);
    defineSignposts(World.prototype, ['gravity', ...Object.keys(WORLD_SETTINGS)]);
  }

  constructor(options: WorldOptions = {}) {
    super();
    const settings = readWorldOptions(options);
    const simulation = new Simulation(settings.kernels?.source ?? wasmSource);
    resetWorld(simulation);
    editWorld(simulation, settings);
    (this as { context: WorldContext }).context = new WorldContext(this, simulation);
    this.stepper = new Stepper(this.context);
    collected?.register(this, null);
  }

  /** Seconds simulated so far. `set` can change it. */
  get time(): number {
    return this.simulation.world.double(0, WorldRecord.time);
  }

  /** Steps taken so far. `set` can change it. */
  get stepCount(): number {
    return this.simulation.stepCount;
  }

  /** How far the moment to draw lies between the last two steps, from 0 to 1. */
  get alpha(): number {
    return this.context.alpha;
  }

  /** Every body, in the order of id. The array does not change, so a loop over it may create and remove bodies. */
  get bodies(): readonly Body[] {
    this.checkLive();
    return this.context.bodies.all;
  }

  /** Every collider, in the order of id. */
  get colliders(): readonly Collider[] {
    this.checkLive();
    return this.context.colliders.all;
  }

  /** Every joint, in the order of id. Broken ones stay until they are removed. */
  get joints(): readonly Joint[] {
    this.checkLive();
    return this.context.findSystem(JointSystem)?.registry.all ?? NOTHING;
  }

  /** Every character, in the order of id. */
  get movers(): readonly CharacterMover[] {
    this.checkLive();
    return this.context.movers?.all ?? NOTHING;
  }

  /** The bodies whose pose changed in the last `step`, or the last `advance` that ran one. A new array, in the order of id. */
  get movedBodies(): readonly Body[] {
    const { i32, count } = this.simulation.movedBodies;
    return Array.from(i32.subarray(0, count), (slot) => this.context.bodies.at(slot)).sort(byId);
  }

  /** Counts, and the time in each phase. Each read counts afresh. */
  get stats(): WorldStats {
    this.checkLive();
    return getStats(this.context, this.profiling ? this.stepper.times : null);
  }

  /** Whether steps are timed for `stats.phases`. Default false. */
  get profiling(): boolean {
    return this.stepper.isProfiling;
  }

  set profiling(value: boolean) {
    this.stepper.isProfiling = readBoolean(value, 'profiling');
  }

  /** Changes any of its settings. */
  set(options: Omit<WorldOptions, 'kernels'>): void {
    const changes = readWorldChanges(options);
    this.context.checkEditable();
    editWorld(this.simulation, changes);
  }

  /** m/s². */
  getGravity<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(this.simulation.world.position(0, WorldRecord.gravity, vector), out);
  }

  /** m/s². A change wakes every body. */
  setGravity(gravity: VectorLike): void {
    this.set({ gravity: readVector(gravity, 'gravity', vector) });
  }

  /** Makes a body, with its colliders. Queries see it at once. */
  createBody(options: BodyOptions = {}): Body {
    const changes = readBodyChanges(options);
    const body = buildBody(this.context, changes, Body.wrap);
    body.userData = changes.userData;
    return body;
  }

  /** Joins a body to another, or to the world, as they now stand. The joint goes when either body is removed. */
  createJoint(options: JointOptions): Joint {
    return createJoint(this.context, options);
  }

  /** The body, collider, joint, character or sandbox object with this id, or `null`. `T` says which you expect. */
  getById<T extends Pick<Entity, 'id'> = Entity>(id: number): T | null {
    this.checkLive();
    return this.context.findById(readNumber(id, 'id')) as T | null;
  }

  /** Takes one step of `dt` seconds, and sets `alpha` to 1. A step of 0 does nothing else. `options` are for replays. */
  step(dt: number = this.fixedStep, options?: StepOptions): void {
    const chosen = options === undefined ? undefined : readStepOptions(this.context, options);
    this.stepper.step(readStep(dt, 'dt', 0), chosen?.only, chosen?.events);
  }

  /** Call it once a frame. It runs the whole fixed steps that fit, sets `alpha`, and returns how many it ran. */
  advance(frameSeconds: number): number {
    if (readNumber(frameSeconds, 'frameSeconds') < 0) {
      const remedy = "A page's first frame can be stamped before its clock was started: pass Math.max(0, seconds).";
      refuse('frameSeconds', frameSeconds, '0 or more', remedy);
    }
    return this.stepper.advance(frameSeconds);
  }

  /** Writes seven numbers for each body or character to `out`, and returns it: the position, then the rotation. */
  readPoses<T extends PoseArray>(bodies: readonly (Body | CharacterMover)[], out: T, options?: ReadPosesOptions): T {
    this.checkLive();
    readPoses(this.context, bodies, out, options);
    return out;
  }

  /** Sets whether colliders on two layers meet. At first, all do. */
  setLayerCollision(layerA: number, layerB: number, collide: boolean): void {
    this.context.checkEditable();
    setLayerCollision(
      this.simulation,
      readLayer(layerA, 'layerA'),
      readLayer(layerB, 'layerB'),
      readBoolean(collide, 'collide'),
    );
  }

  /** Whether the layer matrix lets two layers meet. */
  getLayerCollision(layerA: number, layerB: number): boolean {
    return doLayersCollide(this.simulation, readLayer(layerA, 'layerA'), readLayer(layerB, 'layerB'));
  }

  /** Lets two bodies, colliders or characters pass through each other, with no events; or, with `false`, undoes that. */
  ignoreCollision(a: Body | Collider | CharacterMover, b: Body | Collider | CharacterMover, ignore = true): void {
    const { context, simulation } = this;
    context.checkEditable();
    ignoreOnRequest(
      simulation,
      readBodyOrCollider(context, a, 'a'),
      readBodyOrCollider(context, b, 'b'),
      readBoolean(ignore, 'ignore'),
    );
  }

  /** Every pair that touches, asleep or not, as of the last step that solved it. The objects in `out` are reused. */
  getCollisions(out: Collision[] = []): Collision[] {
    this.checkLive();
    return listCollisions(this.context, Array.isArray(out) ? out : refuse('out', out, 'an array'));
  }

  /**
   * Calls `listener` before the solver with each contact of a collider that has `modifiableContacts`. It may change the
   * contact, but not the world. Returns the function that unsubscribes.
   */
  modifyContacts(listener: (contact: ModifiableContact) => void): () => void {
    return this.stepper.modifier.on('modifyContacts', listener);
  }

  /** Sixteen hexadecimal digits that sum up the simulation's state. Worlds that stay in step have the same. */
  hash(): string {
    return hashState(this.simulation.memory);
  }

  /** Copies the whole state, for `restore`. Passing a checkpoint that is no longer needed overwrites and returns it. */
  checkpoint(reuse?: Checkpoint): Checkpoint {
    const { context } = this;
    context.checkEditable();
    return (reuse === undefined ? Checkpoint.create(context) : Checkpoint.read(context, reuse, 'reuse')).capture();
  }

  /** Goes back, or forward, to a checkpoint. Objects made since are removed, and those removed since come back. */
  restore(checkpoint: Checkpoint): void {
    this.context.checkIdle('restore');
    const checked = Checkpoint.read(this.context, checkpoint, 'checkpoint');
    this.stepper.unheard.beforeRestore();
    checked.restore();
  }

  /** Gives its memory back at once, which the garbage collector would otherwise do later. A second call does nothing. */
  dispose(): void {
    const { context } = this;
    if (context.isDisposed) return;
    context.checkIdle('dispose');
    context.dispose();
    // A handle that is kept leads here.
    this.stepper = new Stepper(context);
    this.query = this.subscriptions = null;
    releaseScratch();
  }

  /** @internal */
  get noun(): string {
    return 'world';
  }

  /** @internal */
  override summarize(): object {
    return this.context.isDisposed ? { isDisposed: true } : { time: this.time, bodies: this.bodies.length };
  }

  /** @internal */
  get eventNames() {
    return WORLD_EVENTS;
  }

  /** @internal */
  checkLive(): void {
    this.context.checkLive();
  }

  /** @internal Its settings are in slot 0. */
  liveSlot(): number {
    this.checkLive();
    return 0;
  }

  private get simulation(): Simulation {
    this.checkLive();
    return this.context.simulation;
  }
}
