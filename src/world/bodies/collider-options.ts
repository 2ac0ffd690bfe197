import { readShape } from '../../collision/shapes/read-shape';
import { isConvex, type Shape } from '../../collision/shapes/shape';
import { ColliderFlag, ColliderRecord } from '../../dynamics/bodies/collider-record';
import { MAX_MASS, MIN_MASS } from '../../dynamics/bodies/mass';
import { PhysicsError, refuse } from '../../input/error';
import { type LayerSet, readLayer, readLayerSet } from '../../input/layers';
import { asGiven, orNull, type Parsed, readOptions } from '../../input/options';
import { readInteger } from '../../input/scalars';
import { type RotationLike, readPosition, readRotation, type VectorLike } from '../../input/vectors';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import type { UserData } from '../entity';
import { type IdOption, readId } from '../ids';
import { flagSetting, intSetting, readersOf, type Setting } from '../settings';
import { type MaterialOptions, readMaterial } from './material';

/** The options of a collider that a body also takes, on behalf of its colliders. */
export interface SurfaceOptions {
  /** Friction and bounce. `null` brings the default back. */
  material?: MaterialOptions | null;
  /** From 0 to 31. Default 0. */
  layer?: number;
  /** A trigger reports what is inside it, blocks nothing and weighs nothing. Default false. */
  isTrigger?: boolean;
  /**
   * If false, it displaces water and catches wind, but touches nothing, weighs nothing and is found by no query or trigger:
   * the inside of a boat, or a sail. It means nothing on a trigger. Default true.
   */
  isSolid?: boolean;
  /** Whether rays, casts and overlap tests can find it. Default true. */
  isQueryable?: boolean;
  /** Whether its contacts are shown to `world.modifyContacts` listeners. Default false. */
  modifiableContacts?: boolean;
  /** Layers that it meets whatever the layer matrix says. Default none. */
  includeLayers?: LayerSet;
  /** Layers that it does not meet, whatever the matrix and `includeLayers` say. Default none. */
  excludeLayers?: LayerSet;
  /** Where two colliders' overrides disagree, the higher priority wins. Default 0. */
  layerPriority?: number;
}

/** A shape, placed on a body. */
export interface ColliderOptions extends SurfaceOptions, IdOption {
  shape: Shape;
  /** Metres, in the body's space. Default the body's origin. */
  position?: VectorLike;
  /** In the body's space. Default none. */
  rotation?: RotationLike;
  /** Default true. */
  enabled?: boolean;
  userData?: UserData;
}

const MAX_PRIORITY = 0x7fffffff;

const readPriority = (value: unknown, name: string) => readInteger(value, name, -MAX_PRIORITY, MAX_PRIORITY);

const HOLLOW = flagSetting(ColliderRecord.flags, ColliderFlag.Hollow, true);

const SURFACE_SETTINGS = {
  layer: intSetting(ColliderRecord.layer, readLayer, 0),
  isTrigger: flagSetting(ColliderRecord.flags, ColliderFlag.Trigger, false),
  isSolid: {
    ...HOLLOW,
    get: (table, slot) => !HOLLOW.get(table, slot),
    write: (table, slot, value) => HOLLOW.write(table, slot, !value),
  } as Setting<boolean>,
  isQueryable: flagSetting(ColliderRecord.flags, ColliderFlag.Queryable, true),
  modifiableContacts: flagSetting(ColliderRecord.flags, ColliderFlag.Modifiable, false),
  includeLayers: intSetting(ColliderRecord.includeLayers, readLayerSet, 0),
  excludeLayers: intSetting(ColliderRecord.excludeLayers, readLayerSet, 0),
  layerPriority: intSetting(ColliderRecord.layerPriority, readPriority, 0),
};

export const COLLIDER_SETTINGS = {
  ...SURFACE_SETTINGS,
  enabled: flagSetting(ColliderRecord.flags, ColliderFlag.Enabled, true),
};

export const SURFACE_READERS = { ...readersOf(SURFACE_SETTINGS), material: orNull(readMaterial) };

/** What bodies and colliders both have, each for itself. */
export const PLACEMENT_READERS = {
  position: (value: unknown, name: string) => readPosition(value, name, new Vec3()),
  rotation: (value: unknown, name: string) => readRotation(value, name, new Quat()),
  enabled: COLLIDER_SETTINGS.enabled.read,
  userData: asGiven,
};

const READERS = { ...SURFACE_READERS, ...PLACEMENT_READERS, id: readId, shape: readShape };

export type ColliderChanges = Parsed<typeof READERS>;
export type NewCollider = ColliderChanges & { shape: Shape };

export const readColliderChanges = (options: unknown): ColliderChanges => readOptions(options, 'A collider', READERS);

/** `path` is where the options lie within a body's, if they do. */
export function readNewCollider(options: unknown, path?: string): NewCollider {
  const prefix = path ? `${path}.` : '';
  const parsed = readOptions(options, path ?? 'A collider', READERS, prefix);
  parsed.shape ??= readShape(undefined, `${prefix}shape`);
  return parsed as NewCollider;
}

export function readNewColliders(value: unknown, name: string): NewCollider[] {
  if (!Array.isArray(value)) refuse(name, value, 'an array of collider options');
  return Array.from(value, (options, i) => readNewCollider(options, `${name}[${i}]`));
}

export function readMass(value: unknown, name: string): number {
  if (typeof value === 'number' && value >= MIN_MASS && value <= MAX_MASS) return value;
  const remedy = value === 0 || value === Infinity ? "For a body that nothing can move, use type: 'static'." : '';
  return refuse(name, value, `from ${MIN_MASS} to ${MAX_MASS.toExponential()} kg`, remedy);
}

/** What decides how much a collider weighs. */
export type Solidity = Pick<NewCollider, 'shape' | 'enabled' | 'isTrigger' | 'isSolid'>;

/**
 * Throws unless a dynamic body of this density can have these colliders, once `changes` are made to each. It weighs at
 * least as much as the largest. Returns the sum of their masses, which is the most that they can weigh together.
 */
export function checkDynamic(
  colliders: readonly Solidity[],
  density?: number | null,
  changes?: Partial<Solidity>,
): number {
  let sum = 0;
  for (const each of colliders) {
    const {
      shape = each.shape,
      enabled = each.enabled,
      isTrigger = each.isTrigger,
      isSolid = each.isSolid,
    } = changes ?? each;
    if (!isConvex(shape)) {
      throw new PhysicsError(
        'unsupported',
        `A dynamic body cannot have a ${shape.type} shape, which has no inside and no mass. ` +
          "Use convexHull, or several convex colliders, or make the body's type 'static' or 'kinematic'.",
      );
    }
    if (!density || isTrigger || enabled === false || isSolid === false) continue;
    if (density * shape.volume > MAX_MASS) readMass(density * shape.volume, 'density × volume');
    sum += density * shape.volume;
  }
  return sum;
}
