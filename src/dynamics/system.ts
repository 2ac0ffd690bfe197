import type { Isolation } from './isolation';

/** The order in which systems run at each stage, whatever the order in which they were made. */
export enum SystemOrder {
  Motors,
  Characters,
  Water,
  Wind,
  Grabs,
  Vehicles,
  Joints,
}

/**
 * A part of the engine that is made on first use, adds its own tables to the world's memory, and hooks into the step.
 * The world imports no system but the joints, so a program that uses none carries none.
 */
export interface System {
  readonly order: SystemOrder;
  /** Before a step changes anything. It throws if the step cannot run, as when a loaded object lacks its function. */
  checkReady?(): void;
  /** Before `advance` runs its steps. `carried` is the time that earlier frames left over. All in seconds. */
  beginFrame?(frameSeconds: number, carried: number): void;
  /** Before some bodies are isolated for a step, and once they no longer are. Both see the bodies' true types. */
  isolate?(isolation: Isolation, isOn: boolean): void;
  /** Before a step of some bodies only: appends those that cannot be left behind by them. */
  addCompanions?(chosen: number[]): void;
  /** After the 'beforeStep' listeners and before anything moves. It may call users' code. */
  beforeSimulation?(dt: number): void;
  /** Contacts are up to date, and may still be disabled. */
  beforeSolve?(dt: number): void;
  /** Every contact, joint and row of this step is known. */
  afterGather?(dt: number): void;
  /** Bodies and their bounds are where this step leaves them; triggers and sleep have yet to look. */
  afterSolve?(dt: number): void;
  /** With the step's other events. */
  deliverEvents?(): void;
  /** A body that has joints has another mass, or has gained or lost a joint. */
  reviseAssembly?(body: number): void;
  /** After a body has changed its type. */
  retypeBody?(body: number): void;
  /** Before a body's record goes. Dependants go with their owner. */
  removeBody?(body: number): void;
  /** Before a collider's record goes. */
  removeCollider?(collider: number): void;
  /** The user has said whether the objects with these ids collide, so the system may no longer undo that. */
  cedeIgnoredPair?(a: number, b: number): void;
  /** After the memory has been put back to a checkpoint. */
  afterRestore?(): void;
  /** As the world is disposed of: lets go of what has grown with it, since a handle that is kept may lead here. */
  dispose?(): void;
  /** Throws if one of the system's invariants is broken. For tests. */
  validate?(): void;
}

/** Calls a hook of each system that has it. A `for…of` in code that runs once a step would allocate its iterator. */
export function callSystems(
  systems: readonly System[],
  hook: 'checkReady' | 'beforeSolve' | 'afterGather' | 'afterSolve' | 'deliverEvents',
  dt = 0,
): void {
  for (let i = 0; i < systems.length; i++) systems[i][hook]?.(dt);
}
