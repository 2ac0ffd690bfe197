import { ContactRecord } from '../dynamics/contacts/contact-record';
import { outdateContact } from '../dynamics/contacts/contacts';
import { wakeEverything } from '../dynamics/islands/wake';
import type { Simulation } from '../dynamics/simulation';
import { MAX_SUBSTEPS, SLOP } from '../dynamics/tolerances';
import { WorldRecord } from '../dynamics/world-record';
import { refuse } from '../input/error';
import { type Parsed, readOptions } from '../input/options';
import { readInRange, readInteger, readLimit, readNonNegative } from '../input/scalars';
import { readVector, type VectorLike } from '../input/vectors';
import type { KernelSet } from '../kernel/kernel-set';
import { Vec3 } from '../math/vec3';
import { NONE } from '../memory/record';
import { doubleSetting, flagSetting, initializerOf, intSetting, readersOf, writeSettings } from './settings';
import { MIN_STEP } from './stepper';

/** A world's settings. All but `kernels` can be changed later with `set`. */
export interface WorldOptions {
  /** m/s². Default [0, -9.81, 0]. */
  gravity?: VectorLike;
  /** Seconds in each step of `advance`, and in `step` by default. Default 1/60. */
  fixedStep?: number;
  /** Seconds. `advance` drops the part of a frame beyond this, so that a slow frame cannot snowball. Default 1/3. */
  maxFrameTime?: number;
  /** The solver's substeps in each step, from 1 to 256. Islands that need more get them by themselves. Default 4. */
  substeps?: number;
  /** Whether bodies at rest fall asleep. Default true. */
  canSleep?: boolean;
  /** m/s at a body's farthest point, below which it may sleep, if its motion is going nowhere. Default 0.05. */
  sleepThreshold?: number;
  /** m/s. A slower impact does not bounce. Default 2. */
  bounceThreshold?: number;
  /** Metres. Surfaces within this distance have a contact ready, from 0.001 to 10. Default 0.02. */
  contactOffset?: number;
  /** Seconds on the clock, which waves and gusts follow. Default 0. */
  time?: number;
  /** The count of steps, from 0 to 2³¹ − 1. Default 0. */
  stepCount?: number;
  /** The build of the inner loops: `portableKernels` where WebAssembly is not allowed. Default WebAssembly SIMD. */
  kernels?: KernelSet;
}

/** Seconds. Nothing sensible happens in a longer step, and a frame's milliseconds are longer. */
export const MAX_STEP = 10;

/** Metres. */
const MAX_CONTACT_OFFSET = 10;

export function readStep(value: unknown, name: string, least = MIN_STEP): number {
  if (typeof value === 'number' && value >= least && value <= MAX_STEP) return value;
  const remedy = typeof value === 'number' && value > MAX_STEP ? 'If that is in milliseconds, divide it by 1000.' : '';
  return refuse(name, value, `from ${least} to ${MAX_STEP} seconds`, remedy);
}

const readFrameTime = (value: unknown, name: string) => readLimit(value, name) || refuse(name, value, 'greater than 0');
const readOffset = (value: unknown, name: string) => readInRange(value, name, SLOP, MAX_CONTACT_OFFSET);

export const WORLD_SETTINGS = {
  fixedStep: doubleSetting(WorldRecord.fixedStep, readStep, 1 / 60),
  maxFrameTime: doubleSetting(WorldRecord.maxFrameTime, readFrameTime, 1 / 3),
  substeps: intSetting(WorldRecord.substeps, (value, name) => readInteger(value, name, 1, MAX_SUBSTEPS), 4),
  canSleep: flagSetting(WorldRecord.canSleep, 1, true),
  sleepThreshold: doubleSetting(WorldRecord.sleepThreshold, readNonNegative, 0.05),
  bounceThreshold: doubleSetting(WorldRecord.bounceThreshold, readLimit, 2),
  contactOffset: doubleSetting(WorldRecord.contactOffset, readOffset, 0.02),
};

const EARTH_GRAVITY = new Vec3(0, -9.81, 0);

export function readKernels(value: unknown, name: string): KernelSet {
  if (typeof (value as KernelSet | null)?.source?.acquire === 'function') return value as KernelSet;
  return refuse(name, value, "portableKernels, from 'ballast-physics/portable'");
}

const CLOCK_SETTINGS = {
  time: doubleSetting(WorldRecord.time, readNonNegative, 0),
  stepCount: intSetting(WorldRecord.stepCount, (value, name) => readInteger(value, name, 0, 0x7fffffff), 0),
};

const READERS = {
  ...readersOf(CLOCK_SETTINGS),
  gravity: (value: unknown, name: string) => readVector(value, name, new Vec3()),
  ...readersOf(WORLD_SETTINGS),
};
const CREATION_READERS = { ...READERS, kernels: readKernels };

export const readWorldOptions = (options: unknown) => readOptions(options, 'World', CREATION_READERS);
export const readWorldChanges = (options: unknown) => readOptions(options, 'world.set', READERS);

const initialize = initializerOf(WORLD_SETTINGS);
const oldGravity = new Vec3();

export function resetWorld({ world }: Simulation): void {
  initialize(world, 0);
  world.setPosition(0, WorldRecord.gravity, EARTH_GRAVITY);
}

export function editWorld(simulation: Simulation, changes: Parsed<typeof READERS>): void {
  const { world, contacts } = simulation;
  const { gravity, contactOffset = simulation.contactOffset } = changes;
  const isNewOffset = contactOffset !== simulation.contactOffset;
  const isNewGravity = gravity && gravity.distanceSquared(world.position(0, WorldRecord.gravity, oldGravity)) > 0;
  writeSettings(WORLD_SETTINGS, world, 0, changes);
  writeSettings(CLOCK_SETTINGS, world, 0, changes);
  if (gravity) world.setPosition(0, WorldRecord.gravity, gravity);
  if (isNewGravity || isNewOffset || changes.canSleep === false) wakeEverything(simulation);
  if (!isNewOffset) return;
  for (let contact = contacts.after(NONE); contact !== NONE; contact = contacts.after(contact)) {
    if (contacts.int(contact, ContactRecord.colliders) !== NONE) outdateContact(simulation, contact);
  }
}
