import { readLength } from '../collision/shapes/dimensions';
import { refuse } from '../input/error';
import { type LayerSet, readLayer, readLayerSet } from '../input/layers';
import { orNull, type Parsed, readOptions } from '../input/options';
import { readAngle, readFunction, readInteger, readLimit, readNonNegative, readNumber } from '../input/scalars';
import { readDirection, type VectorLike } from '../input/vectors';
import { Vec3 } from '../math/vec3';
import { BODY_SETTINGS } from '../world/bodies/body-options';
import { PLACEMENT_READERS } from '../world/bodies/collider-options';
import type { UserData } from '../world/entity';
import { type IdOption, readId } from '../world/ids';
import { choiceSetting, doubleSetting, intSetting, readersOf } from '../world/settings';
import { MoverKind, MoverRecord } from './movers/mover-record';
import type { MoverFilter } from './movers/movers';

/** What all three movers take. */
export interface MoverOptions extends IdOption {
  /** The ids of its body and of its capsule. Default: where `id` is given, they follow from it. */
  bodyId?: number;
  colliderId?: number;
  /** Metres: the point between the feet. Default [0, 0, 0]. */
  position?: VectorLike;
  /** Radians, right-handed about `up`; 0 faces +Z. Default 0. */
  yaw?: number;
  /** Metres. Default 0.3. */
  radius?: number;
  /** Metres, both caps included, so at least twice the radius. Default 1.8. */
  height?: number;
  /** The direction from the feet to the head. Default [0, 1, 0]. */
  up?: VectorLike;
  /** Metres kept clear around the capsule, except underfoot. Default 0.02. */
  skinWidth?: number;
  /** Metres: the highest ledge that it walks onto. Default 0.3. */
  stepOffset?: number;
  /** Metres: how much further than a walkable slope the ground may fall away and still be followed. Default 0.3. */
  snapDistance?: number;
  /** Radians: the steepest ground that it walks on. Default π/4. */
  slopeLimit?: number;
  /** The most walls that it slides along within one radius of travel, up to 16. Default 6. */
  maxSlideIterations?: number;
  /** Kilograms: what it weighs, and how hard it is to knock over. Default 70. */
  mass?: number;
  /** Newtons: the hardest that it pushes a body. Default 500. */
  pushForce?: number;
  /** m/s: the fastest that it pushes a body. Default Infinity: as fast as it walks. */
  maxPushSpeed?: number;
  /** From 0 to 31. Default 0. */
  layer?: number;
  /** The layers that it collides with. Default all. */
  layerMask?: LayerSet;
  /** Return false to pass through a collider. It may not edit the world. Default, and with `null`: none. */
  filter?: MoverFilter | null;
  /** Default true. */
  enabled?: boolean;
  userData?: UserData;
}

/** How a controller finds what is in its way: by sweeping ahead, or by moving first and then pushing out. */
export type MoveStrategy = 'sweep' | 'depenetrate';

/** What {@link CharacterController} takes. */
export interface CharacterControllerOptions extends MoverOptions {
  /** Default 'sweep'. */
  strategy?: MoveStrategy;
}

/** What {@link RigidbodyCharacter} takes. */
export interface RigidbodyCharacterOptions extends MoverOptions {
  /** m/s²: the fastest that it changes its level velocity. Default 150. */
  maxAcceleration?: number;
}

/** What {@link FloatingCharacter} takes. */
export interface FloatingCharacterOptions extends RigidbodyCharacterOptions {
  /** Metres between the feet and the capsule, which are part of `height`. Default 0.3. */
  floatHeight?: number;
}

const MAX_SLIDES = 16;

export const MOVER_SETTINGS = {
  radius: doubleSetting(MoverRecord.radius, readLength, 0.3),
  height: doubleSetting(MoverRecord.height, readLength, 1.8),
  yaw: doubleSetting(MoverRecord.yaw, readNumber, 0),
  skinWidth: doubleSetting(MoverRecord.skinWidth, readNonNegative, 0.02),
  stepOffset: doubleSetting(MoverRecord.stepOffset, readNonNegative, 0.3),
  snapDistance: doubleSetting(MoverRecord.snapDistance, readNonNegative, 0.3),
  slopeLimit: doubleSetting(
    MoverRecord.slopeLimit,
    (value, name) => readAngle(value, name, 0, Math.PI / 2),
    Math.PI / 4,
  ),
  maxSlideIterations: intSetting(
    MoverRecord.maxSlideIterations,
    (value, name) => readInteger(value, name, 1, MAX_SLIDES),
    6,
  ),
  pushForce: doubleSetting(MoverRecord.pushForce, readNonNegative, 500),
  maxPushSpeed: doubleSetting(MoverRecord.maxPushSpeed, readLimit, Infinity),
  layerMask: intSetting(MoverRecord.layerMask, readLayerSet, -1),
};

const maxAcceleration = doubleSetting(MoverRecord.maxAcceleration, readLimit, 150);

/** What each kind adds, by `MoverKind`. */
export const KIND_SETTINGS = [
  { strategy: choiceSetting(MoverRecord.strategy, ['sweep', 'depenetrate'], 'sweep') },
  { maxAcceleration },
  { maxAcceleration, floatHeight: doubleSetting(MoverRecord.floatHeight, readNonNegative, 0.3) },
] as const;

const KIND_NAMES = ['CharacterController', 'RigidbodyCharacter', 'FloatingCharacter'];

export const DEFAULT_MASS = 70;

const READERS = {
  id: readId,
  bodyId: readId,
  colliderId: readId,
  position: PLACEMENT_READERS.position,
  up: (value: unknown, name: string) => readDirection(value, name, new Vec3()),
  mass: BODY_SETTINGS.mass.read,
  layer: readLayer,
  filter: orNull((value, name) => readFunction(value as MoverFilter, name)),
  enabled: PLACEMENT_READERS.enabled,
  userData: PLACEMENT_READERS.userData,
  ...readersOf(MOVER_SETTINGS),
};

const KIND_READERS = KIND_SETTINGS.map((settings) => ({ ...READERS, ...readersOf(settings) }));

export type MoverChanges = Parsed<typeof READERS> & { floatHeight?: number };

/** `size` is what the mover has unless the options change it. */
export function readMoverChanges(
  options: unknown,
  kind: MoverKind = MoverKind.Controller,
  size = { radius: MOVER_SETTINGS.radius.initial, height: MOVER_SETTINGS.height.initial },
): MoverChanges {
  const changes = readOptions(options, `A ${KIND_NAMES[kind]}`, KIND_READERS[kind] as typeof READERS);
  checkHeight(changes.height ?? size.height, changes.radius ?? size.radius);
  return changes;
}

export function checkHeight(height: number, radius: number): void {
  if (height < 2 * radius)
    refuse('height', height, `at least twice the radius (${2 * radius})`, 'It includes both caps.');
}
