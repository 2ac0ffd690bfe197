import { readShape } from '../../collision/shapes/read-shape';
import type { Shape } from '../../collision/shapes/shape';
import { BodyFlag, BodyRecord, FIRST_ROTATION_LOCK } from '../../dynamics/bodies/body-record';
import { MIN_MASS } from '../../dynamics/bodies/mass';
import { MAX_SUBSTEPS } from '../../dynamics/tolerances';
import { PhysicsError, refuse } from '../../input/error';
import { orNull, type Parsed, readOptions } from '../../input/options';
import { readChoice, readInteger, readLimit, readNonNegative, readNumber, readPositive } from '../../input/scalars';
import { type RotationLike, readVector, type VectorLike } from '../../input/vectors';
import { Vec3 } from '../../math/vec3';
import type { UserData } from '../entity';
import { type IdOption, readId } from '../ids';
import {
  choiceSetting,
  doubleSetting,
  flagSetting,
  intSetting,
  optionalSetting,
  readersOf,
  type Setting,
} from '../settings';
import {
  type ColliderOptions,
  PLACEMENT_READERS,
  readMass,
  readNewColliders,
  SURFACE_READERS,
  type SurfaceOptions,
} from './collider-options';

/** Physics moves a 'dynamic' body, you move a 'kinematic' one, and a 'static' one stays where it is put. */
export type BodyType = 'dynamic' | 'kinematic' | 'static';

/**
 * What is done about a body that moves far in a step.
 * - 'continuous': it hits whatever lies on its path, be that static, kinematic or dynamic.
 * - 'discrete': nothing, so it may pass through things.
 * - 'continuousDynamic' and 'speculative': the same as 'continuous'.
 */
export type CollisionDetection = 'discrete' | 'continuous' | 'continuousDynamic' | 'speculative';

/** Where a body is drawn between steps: where it last was, between its last two poses, or ahead of the last. */
export type Interpolation = 'none' | 'interpolate' | 'extrapolate';

/** Which of the world's X, Y and Z axes are locked. */
export type AxisLocks = readonly [x: boolean, y: boolean, z: boolean];

/** A body. The options that it shares with colliders apply to `shape`, and to `colliders` unless they have their own. */
export interface BodyOptions extends SurfaceOptions, IdOption {
  /** Default 'dynamic'. */
  type?: BodyType;
  /** Metres: where the body's origin is. Default [0, 0, 0]. */
  position?: VectorLike;
  /** Default none. */
  rotation?: RotationLike;
  /** m/s, of the centre of mass. Default zero. */
  linearVelocity?: VectorLike;
  /** rad/s about the world's axes. Default zero. */
  angularVelocity?: VectorLike;
  /** Shorthand for one collider at the body's origin. */
  shape?: Shape;
  /** Any number of colliders. In `set`, they replace all that the body has. */
  colliders?: readonly ColliderOptions[];
  /** Kilograms. Give this or `density`; with neither, the mass is 1 kg. */
  mass?: number;
  /** kg/m³: the mass then follows the volume of the colliders. `null` keeps the mass as it is. */
  density?: number | null;
  /** Metres, in the body's space. Default, and with `null`: from the colliders. */
  centerOfMass?: VectorLike | null;
  /** kg·m²: the moments about the body's own X, Y and Z axes. Default, and with `null`: from the colliders. */
  inertia?: VectorLike | null;
  /** 1/s: the rate at which speed is lost. Default 0. */
  linearDamping?: number;
  /** 1/s: the rate at which spin is lost. Default 0.05. */
  angularDamping?: number;
  /** Multiplies the world's gravity. Default 1. */
  gravityScale?: number;
  /** The world axes that it may not move along; `true` is all three. Default none. */
  lockPosition?: readonly boolean[] | boolean;
  /** The world axes that it may not turn about; `true` is all three. Default none. */
  lockRotation?: readonly boolean[] | boolean;
  /** Default 'continuous'. */
  collisionDetection?: CollisionDetection;
  /** Default 'interpolate'. */
  interpolation?: Interpolation;
  /** m/s: the fastest that an overlap pushes it out. Default 3. */
  maxDepenetrationVelocity?: number;
  /** m/s. Default Infinity. */
  maxLinearVelocity?: number;
  /** rad/s. Default Infinity. */
  maxAngularVelocity?: number;
  /** The fewest substeps for it and all that it touches, up to 256. Default 0: the world decides. */
  minSubsteps?: number;
  /** Default true. */
  canSleep?: boolean;
  /** Whether a kinematic body has collision events with static and kinematic ones too. Default false. */
  reportKinematicContacts?: boolean;
  /** In water, the lift when fully under as a multiple of its weight. Default, and with `null`: from its density. */
  buoyancy?: number | null;
  /** Default true. */
  enabled?: boolean;
  userData?: UserData;
}

/** In the order of the records' enumerations. */
export const BODY_TYPES = ['static', 'kinematic', 'dynamic'] as const;
const DETECTIONS = ['discrete', 'continuous', 'continuousDynamic', 'speculative'] as const;
const INTERPOLATIONS = ['none', 'interpolate', 'extrapolate'] as const;

const UNLOCKED: AxisLocks = [false, false, false];

function readLocks(value: unknown, name: string): AxisLocks {
  if (typeof value === 'boolean') return [value, value, value];
  if (Array.isArray(value) && value.length === 3) {
    const [x, y, z] = value;
    if (typeof x === 'boolean' && typeof y === 'boolean' && typeof z === 'boolean') return [x, y, z];
  }
  return refuse(name, value, 'three booleans, for X, Y and Z');
}

const locksSetting = (firstBit: number): Setting<AxisLocks> => ({
  read: readLocks,
  initial: UNLOCKED,
  get(table, slot) {
    const isLocked = (axis: number) => table.hasBits(slot, BodyRecord.locks, 1 << (firstBit + axis));
    return Object.freeze([isLocked(0), isLocked(1), isLocked(2)] as const);
  },
  write(table, slot, locks) {
    for (let axis = 0; axis < 3; axis++) table.setBits(slot, BodyRecord.locks, 1 << (firstBit + axis), locks[axis]);
  },
});

function readInertia(value: unknown, name: string): Vec3 {
  const moments = readVector(value, name, new Vec3());
  if (Math.min(moments.x, moments.y, moments.z) >= MIN_MASS * MIN_MASS) return moments;
  return refuse(name, value, 'three moments above 0', 'To keep a body from turning, use lockRotation.');
}

const readVelocity = (value: unknown, name: string) => readVector(value, name, new Vec3());

export const BODY_SETTINGS = {
  mass: doubleSetting(BodyRecord.mass, readMass, 1),
  density: optionalSetting(BodyRecord.density, readPositive, 0),
  linearDamping: doubleSetting(BodyRecord.linearDamping, readNonNegative, 0),
  angularDamping: doubleSetting(BodyRecord.angularDamping, readNonNegative, 0.05),
  gravityScale: doubleSetting(BodyRecord.gravityScale, readNumber, 1),
  lockPosition: locksSetting(0),
  lockRotation: locksSetting(FIRST_ROTATION_LOCK),
  collisionDetection: choiceSetting(BodyRecord.detection, DETECTIONS, 'continuous'),
  interpolation: choiceSetting(BodyRecord.interpolation, INTERPOLATIONS, 'interpolate'),
  maxDepenetrationVelocity: doubleSetting(BodyRecord.maxDepenetrationVelocity, readLimit, 3),
  maxLinearVelocity: doubleSetting(BodyRecord.maxLinearVelocity, readLimit, Infinity),
  maxAngularVelocity: doubleSetting(BodyRecord.maxAngularVelocity, readLimit, Infinity),
  minSubsteps: intSetting(BodyRecord.minSubsteps, (value, name) => readInteger(value, name, 0, MAX_SUBSTEPS), 0),
  canSleep: flagSetting(BodyRecord.flags, BodyFlag.CanSleep, true),
  reportKinematicContacts: flagSetting(BodyRecord.flags, BodyFlag.ReportsKinematicContacts, false),
  buoyancy: optionalSetting(BodyRecord.buoyancy, readNonNegative, -1),
};

const READERS = {
  id: readId,
  type: (value: unknown, name: string) => readChoice(value, name, BODY_TYPES),
  ...PLACEMENT_READERS,
  linearVelocity: readVelocity,
  angularVelocity: readVelocity,
  shape: readShape,
  colliders: readNewColliders,
  ...SURFACE_READERS,
  centerOfMass: orNull(PLACEMENT_READERS.position),
  inertia: orNull(readInertia),
  ...readersOf(BODY_SETTINGS),
};

/** All but `id` and `userData`, which are plain fields. */
export const BODY_OPTIONS = Object.keys(READERS).filter((key) => key !== 'id' && key !== 'userData');

export type BodyChanges = Parsed<typeof READERS>;

export function readBodyChanges(options: unknown): BodyChanges {
  const changes = readOptions(options, 'A body', READERS);
  if (changes.mass === undefined) return changes;
  if (changes.density) {
    const message = `A body takes mass or density, but has both: ${changes.mass} and ${changes.density}. Leave one out.`;
    throw new PhysicsError('invalid-argument', message);
  }
  changes.density = null;
  return changes;
}
