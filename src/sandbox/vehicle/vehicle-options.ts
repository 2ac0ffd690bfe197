import { refuse } from '../../input/error';
import { type LayerSet, readLayerSet } from '../../input/layers';
import { orNull, readOptions } from '../../input/options';
import { readAngle, readBoolean, readLimit, readNonNegative, readPositive, readShare } from '../../input/scalars';
import { readPosition, type VectorLike } from '../../input/vectors';
import type { Body } from '../../world/bodies/body';
import type { UserData } from '../../world/entity';
import type { IdOption } from '../../world/ids';
import { doubleSetting, flagSetting, intSetting, readersOf, type Setting } from '../../world/settings';
import { AUTOMATIC, automaticSetting, ENABLED, vectorSetting } from '../handles';
import { VehicleRecord, WheelRecord } from './vehicle-record';

/** One wheel of a {@link RaycastVehicle}. */
export interface WheelOptions {
  /** The top of its suspension, in the chassis's space. The hub hangs below it, along the chassis's −Y. */
  position: VectorLike;
  /** Metres. Default 0.35. */
  radius?: number;
  /** Metres from `position` to the hub when the wheel is off the ground. Default 0.3. */
  suspensionLength?: number;
  /** N/m. Default: what makes the chassis bounce 1.5 times a second, which sags it by 11 cm. */
  stiffness?: number | null;
  /** N·s/m. Default: half of critical. */
  damping?: number | null;
  /** The coefficient of friction. On ground with a `dynamicFriction` under 0.6 it falls in proportion. Default 1.2. */
  grip?: number;
  /** Default: whether it is ahead of the middle of the wheels. */
  steers?: boolean | null;
  /** Default true. */
  drives?: boolean;
  /** Whether the handbrake locks it. Default: whether it does not steer. */
  hasHandbrake?: boolean | null;
}

/** What {@link RaycastVehicle} takes. */
export interface RaycastVehicleOptions extends IdOption {
  /** A dynamic body that faces +Z, with +Y up. It cannot be changed. */
  chassis: Body;
  /** From 1 to 32. Their number cannot be changed. */
  wheels: readonly WheelOptions[];
  /** Newtons at full throttle, shared by the wheels that drive. Default: 5 for each kilogram of the chassis. */
  driveForce?: number | null;
  /** Newtons at full brake, shared by all the wheels. Default: 10 for each kilogram of the chassis. */
  brakeForce?: number | null;
  /** m/s at which the drive has faded to nothing. Default 40. */
  maxSpeed?: number;
  /** Radians at full lock, for a wheel on the centre line. Default 0.6. */
  maxSteerAngle?: number;
  /** The share of a wheel's load that slows it. Default 0.015. */
  rollingResistance?: number;
  /** How much cornering leans the chassis, from 0 for not at all to 1 for as in life. Default 0.4. */
  rollInfluence?: number;
  /** The layers that it can drive on, of those that its chassis collides with. Default: all. */
  layerMask?: LayerSet;
  /** Default true. */
  enabled?: boolean;
  userData?: UserData;
}

/** What the driver is doing. */
export interface VehicleInput {
  /** From −1, full reverse, to 1. */
  throttle: number;
  /** From −1, full left, to 1, full right. */
  steer: number;
  /** From 0 to 1. */
  brake: number;
  handbrake: boolean;
}

export const MAX_WHEELS = 32;

/** Radians. At a right angle, a turn would have no radius. */
const MAX_STEER_ANGLE = 1.5;

export const VEHICLE_SETTINGS = {
  enabled: ENABLED,
  driveForce: automaticSetting(VehicleRecord.driveForce, readNonNegative),
  brakeForce: automaticSetting(VehicleRecord.brakeForce, readNonNegative),
  maxSpeed: doubleSetting(VehicleRecord.maxSpeed, readLimit, 40),
  maxSteerAngle: doubleSetting(
    VehicleRecord.maxSteerAngle,
    (value, name) => readAngle(value, name, 0, MAX_STEER_ANGLE),
    0.6,
  ),
  rollingResistance: doubleSetting(VehicleRecord.rollingResistance, readShare, 0.015),
  rollInfluence: doubleSetting(VehicleRecord.rollInfluence, readShare, 0.4),
  layerMask: intSetting(VehicleRecord.layerMask, readLayerSet, -1),
};

const automaticFlag = (field: number): Setting<boolean | null> => ({
  read: orNull(readBoolean),
  initial: null,
  get: (table, slot) => (table.int(slot, field) === AUTOMATIC ? null : table.int(slot, field) !== 0),
  write: (table, slot, value) => table.setInt(slot, field, value === null ? AUTOMATIC : +value),
});

export const WHEEL_PROPERTIES = {
  radius: doubleSetting(WheelRecord.radius, readPositive, 0.35),
  suspensionLength: doubleSetting(WheelRecord.suspensionLength, readNonNegative, 0.3),
  stiffness: automaticSetting(WheelRecord.stiffness, readNonNegative),
  damping: automaticSetting(WheelRecord.damping, readNonNegative),
  grip: doubleSetting(WheelRecord.grip, readNonNegative, 1.2),
  steers: automaticFlag(WheelRecord.steers),
  drives: flagSetting(WheelRecord.drives, 1, true),
  hasHandbrake: automaticFlag(WheelRecord.hasHandbrake),
};

export const WHEEL_SETTINGS = { ...WHEEL_PROPERTIES, position: vectorSetting(WheelRecord.position, readPosition) };

const WHEEL_READERS = readersOf(WHEEL_SETTINGS);

export const readWheel = (options: unknown, name: string, prefix = '') =>
  readOptions(options, name, WHEEL_READERS, prefix);

export function readWheels(value: unknown, name: string) {
  if (!Array.isArray(value) || value.length === 0 || value.length > MAX_WHEELS) {
    return refuse(name, value, `an array of 1 to ${MAX_WHEELS} wheels, each like { position: [x, y, z] }`);
  }
  return Array.from(value, (wheel, i) => readWheel(wheel, `${name}[${i}]`, `${name}[${i}].`));
}
