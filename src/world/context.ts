import { EventKind } from '../dynamics/event-queue';
import type { Simulation } from '../dynamics/simulation';
import type { System } from '../dynamics/system';
import { PhysicsError } from '../input/error';
import { Table } from '../memory/table';
import type { Body } from './bodies/body';
import type { Collider } from './bodies/collider';
import type { BodyOwner, CharacterMover } from './character-mover';
import type { Entity } from './entity';
import type { LazyList } from './lazy-list';
import { Registry } from './registry';
import type { World } from './world';

/** Where in a step the world is. */
export enum Stage {
  Idle,
  /** In 'beforeStep', the events or 'afterStep'. The world is whole. */
  Listeners,
  /** Between those, where only motors' listeners and callbacks run users' code. */
  Simulating,
}

const SLEEP_CHANGES = (1 << EventKind.Sleep) | (1 << EventKind.Wake);
const COLLISION_CHANGES = (1 << EventKind.CollisionEnter) | (1 << EventKind.CollisionExit);
const TRIGGER_CHANGES = (1 << EventKind.TriggerEnter) | (1 << EventKind.TriggerExit) | (1 << EventKind.TriggerPassed);

/** What must be recorded for each event's listeners. An exit and an enter in one step make a stay. */
const RECORDED_KINDS: Record<string, number> = {
  bodyFault: 1 << EventKind.BodyFault,
  wake: SLEEP_CHANGES,
  sleep: SLEEP_CHANGES,
  collisionEnter: COLLISION_CHANGES,
  collisionExit: COLLISION_CHANGES,
  collisionStay: COLLISION_CHANGES | (1 << EventKind.CollisionStay),
  triggerEnter: TRIGGER_CHANGES,
  triggerExit: TRIGGER_CHANGES,
  triggerStay: TRIGGER_CHANGES | (1 << EventKind.TriggerStay),
};

type SystemClass<T extends System> = new (context: WorldContext) => T;

/** What a world's handles and systems share, and its users do not see. */
export class WorldContext {
  readonly registries: Registry<Entity>[] = [];
  readonly bodies: Registry<Body>;
  readonly colliders: Registry<Collider>;
  /** Set by the characters' system. */
  movers: Registry<CharacterMover> | null = null;
  /** Of the compound bodies whose `colliders` have been read. */
  colliderLists = new WeakMap<Body, LazyList<Collider>>();
  /** By body. */
  readonly bodyOwners: (BodyOwner | undefined)[];

  stage = Stage.Idle;
  isDisposed = false;
  /** Whether the step that is running has no events. */
  isSilent = false;
  /** The callback that is running, such as 'filter', if it may not edit the world. Put the old value back afterwards. */
  lockedBy: string | null = null;

  /** How many times `advance` has run. */
  frame = 0;
  /** How far the time to draw lies between the last two steps, from 0 to 1. */
  alpha = 1;
  /** Seconds by which the time to draw is past the last step. */
  ahead = 0;

  private readonly systems = new Map<SystemClass<System>, System>();
  private readonly listenerCounts = new Map<string, number>();
  private readonly errors: unknown[] = [];

  constructor(
    readonly world: World,
    readonly simulation: Simulation,
  ) {
    this.bodies = this.addRegistry(simulation.bodies, simulation.bodyHandles as Body[]);
    this.colliders = this.addRegistry(simulation.colliders, simulation.colliderHandles as Collider[]);
    this.bodyOwners = simulation.bodies.addCompanion();
    simulation.isIdTaken = (id) => this.findById(id) !== null;
  }

  get isStepping(): boolean {
    return this.stage !== Stage.Idle;
  }

  /** Makes the registry for a table whose every record has a handle. `getById` searches them all. */
  addRegistry<T extends Pick<Entity, 'id' | 'slot'>>(table: Table, handles?: (T | undefined)[]): Registry<T> {
    const registry = new Registry(this.simulation, table, handles);
    this.registries.push(registry as unknown as Registry<Entity>);
    return registry;
  }

  findById(id: number): Entity | null {
    for (const registry of this.registries) {
      const found = registry.find(id);
      if (found) return found;
    }
    return null;
  }

  /** The world's one system of this class, made on first use. */
  getSystem<T extends System>(type: SystemClass<T>): T {
    let system = this.findSystem(type);
    if (!system) {
      system = new type(this);
      this.systems.set(type, system);
      this.simulation.systems = [...this.systems.values()].sort((a, b) => a.order - b.order);
    }
    return system;
  }

  findSystem<T extends System>(type: SystemClass<T>): T | undefined {
    return this.systems.get(type) as T | undefined;
  }

  /** After the tables' handles have been replaced wholesale. */
  forgetHandles(): void {
    for (const registry of this.registries) registry.forget();
    this.colliderLists = new WeakMap();
  }

  dispose(): void {
    const { simulation } = this;
    this.isDisposed = true;
    for (const region of simulation.memory.regions)
      if (region instanceof Table) for (const each of region.companions) each.length = 0;
    this.forgetHandles();
    this.systems.clear();
    simulation.dispose();
  }

  checkLive(): void {
    if (this.isDisposed) throw new PhysicsError('removed', 'The world has been disposed of. Make a new one.');
  }

  checkUnlocked(): void {
    if (this.lockedBy === null) return;
    const remedy = 'Note what to change, and change it once the call has returned.';
    throw new PhysicsError('locked', `The world cannot be edited inside ${this.lockedBy}. ${remedy}`);
  }

  /** Throws unless the world may be changed now. */
  checkEditable(): void {
    this.checkLive();
    this.checkUnlocked();
  }

  /** Throws inside a step, a listener or a callback. `call` names the method that was tried. */
  checkIdle(call: string): void {
    this.checkEditable();
    if (!this.isStepping) return;
    throw new PhysicsError('locked', `${call} cannot be called from a listener. Call it once the step has returned.`);
  }

  /** Keeps what a user's listener threw, so that the others can run and the world is left whole. */
  holdError(error: unknown): void {
    if (this.errors.length === 0) this.errors.push(error);
  }

  /** Throws the first error that was held. Inside a step it waits, because the step will throw it at its end. */
  rethrow(): void {
    if (this.errors.length > 0 && !this.isStepping) throw this.errors.pop();
  }

  /** Tells the simulation which events are worth recording. */
  countListeners(name: string, change: number): void {
    if (!(name in RECORDED_KINDS)) return;
    const { listenerCounts } = this;
    listenerCounts.set(name, (listenerCounts.get(name) ?? 0) + change);
    let wanted = 0;
    for (const [each, count] of listenerCounts) if (count > 0) wanted |= RECORDED_KINDS[each];
    this.simulation.events.wanted = wanted;
  }
}
