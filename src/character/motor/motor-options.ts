import { readLength } from '../../collision/shapes/dimensions';
import { refuse } from '../../input/error';
import { asGiven, type Parsed, readOptions } from '../../input/options';
import { readInteger, readLimit, readNonNegative, readNumber, readPositive, readShare } from '../../input/scalars';
import type { UserData } from '../../world/entity';
import { type IdOption, readId } from '../../world/ids';
import { doubleSetting, flagSetting, intSetting, optionalSetting, readersOf, type Setting } from '../../world/settings';
import { MotorFlag, MotorRecord } from './motor-record';

/** Metres between footsteps: `min` at `walkSpeed` and below, `max` at `sprintSpeed` and above. */
export interface StrideLength {
  readonly min: number;
  readonly max: number;
}

/** What {@link CharacterMotor} takes. */
export interface MotorOptions extends IdOption {
  /** m/s while `walk` is held. Default 2. */
  walkSpeed?: number;
  /** m/s. Default 5. */
  runSpeed?: number;
  /** m/s while `sprint` is held. Default 8. */
  sprintSpeed?: number;
  /** m/s while crouching. Default 2. */
  crouchSpeed?: number;
  /** Multiplies all four speeds. Default 1. */
  speedMultiplier?: number;
  /** Metres. It is kept between twice the radius and the standing height. Default 1. */
  crouchHeight?: number;
  /** Seconds from rest to full speed. Default 0.1. */
  accelerationTime?: number;
  /** Seconds from full speed to rest. Default 0.1. */
  decelerationTime?: number;
  /** The share of that acceleration which is left in the air, from 0 to 1. Default 0.5. */
  airControl?: number;
  /** rad/s at which it turns to face its motion, or `facing`. 0 leaves the yaw to you. Default 4π. */
  turnSpeed?: number;
  /** Metres that the feet rise in a full jump. Default 1.2. */
  jumpHeight?: number;
  /** How many more jumps it may make before it lands. Default 0. */
  airJumps?: number;
  /** Seconds after walking off an edge in which it may still jump. Default 0.1. */
  coyoteTime?: number;
  /** Seconds before landing in which a press still counts. Default 0.1. */
  jumpBufferTime?: number;
  /** m/s², against the mover's up. Default, and with `null`: the strength of the world's gravity. */
  gravityStrength?: number | null;
  /** Multiplies gravity. Default 1. */
  gravityScale?: number;
  /** Multiplies gravity on the way down. Default 1. */
  fallGravityMultiplier?: number;
  /** Multiplies gravity on the way up, once the jump button is let go. Default 2. */
  jumpCutGravityMultiplier?: number;
  /** m/s: the fastest that gravity makes it fall. Default 55. */
  terminalSpeed?: number;
  /** m/s: the fastest that it slides down steep ground. Default 8. */
  slideSpeed?: number;
  /** 1/s: the rate at which dynamic velocity fades on the ground. Default 6. */
  groundDrag?: number;
  /** 1/s: the rate at which its level part fades in the air. Default 0. */
  airDrag?: number;
  /** Default { min: 0.6, max: 1.3 }. `null` brings that back. */
  strideLength?: Partial<StrideLength> | null;
  /** Default true. */
  enabled?: boolean;
  userData?: UserData;
}

const MAX_AIR_JUMPS = 1_000_000;
const DEFAULT_STRIDE: StrideLength = Object.freeze({ min: 0.6, max: 1.3 });
const STRIDE_READERS = { min: readPositive, max: readPositive };

/** Radians a second. Anything faster is surely degrees; `Infinity` turns at once. */
const MAX_TURN_SPEED = 150;

function readTurnSpeed(value: unknown, name: string): number {
  const speed = readLimit(value, name);
  if (speed <= MAX_TURN_SPEED || speed === Infinity) return speed;
  return refuse(
    name,
    value,
    `up to ${MAX_TURN_SPEED} rad/s, or Infinity`,
    `If you meant degrees, pass ${speed} * Math.PI / 180.`,
  );
}

const strideLength: Setting<Partial<StrideLength>> = {
  read: (value, name) => (value === null ? DEFAULT_STRIDE : readOptions(value, name, STRIDE_READERS, `${name}.`)),
  initial: DEFAULT_STRIDE,
  get: (table, slot) =>
    Object.freeze({ min: table.double(slot, MotorRecord.minStride), max: table.double(slot, MotorRecord.maxStride) }),
  write(table, slot, { min, max }) {
    if (min !== undefined) table.setDouble(slot, MotorRecord.minStride, min);
    if (max !== undefined) table.setDouble(slot, MotorRecord.maxStride, max);
  },
};

export const MOTOR_SETTINGS = {
  walkSpeed: doubleSetting(MotorRecord.walkSpeed, readNonNegative, 2),
  runSpeed: doubleSetting(MotorRecord.runSpeed, readNonNegative, 5),
  sprintSpeed: doubleSetting(MotorRecord.sprintSpeed, readNonNegative, 8),
  crouchSpeed: doubleSetting(MotorRecord.crouchSpeed, readNonNegative, 2),
  speedMultiplier: doubleSetting(MotorRecord.speedMultiplier, readNonNegative, 1),
  crouchHeight: doubleSetting(MotorRecord.crouchHeight, readLength, 1),
  accelerationTime: doubleSetting(MotorRecord.accelerationTime, readNonNegative, 0.1),
  decelerationTime: doubleSetting(MotorRecord.decelerationTime, readNonNegative, 0.1),
  airControl: doubleSetting(MotorRecord.airControl, readShare, 0.5),
  turnSpeed: doubleSetting(MotorRecord.turnSpeed, readTurnSpeed, 4 * Math.PI),
  jumpHeight: doubleSetting(MotorRecord.jumpHeight, readNonNegative, 1.2),
  airJumps: intSetting(MotorRecord.airJumps, (value, name) => readInteger(value, name, 0, MAX_AIR_JUMPS), 0),
  coyoteTime: doubleSetting(MotorRecord.coyoteTime, readNonNegative, 0.1),
  jumpBufferTime: doubleSetting(MotorRecord.jumpBufferTime, readNonNegative, 0.1),
  gravityStrength: optionalSetting(MotorRecord.gravityStrength, readNonNegative, -1),
  gravityScale: doubleSetting(MotorRecord.gravityScale, readNumber, 1),
  fallGravityMultiplier: doubleSetting(MotorRecord.fallGravityMultiplier, readNonNegative, 1),
  jumpCutGravityMultiplier: doubleSetting(MotorRecord.jumpCutGravityMultiplier, readNonNegative, 2),
  terminalSpeed: doubleSetting(MotorRecord.terminalSpeed, readLimit, 55),
  slideSpeed: doubleSetting(MotorRecord.slideSpeed, readLimit, 8),
  groundDrag: doubleSetting(MotorRecord.groundDrag, readNonNegative, 6),
  airDrag: doubleSetting(MotorRecord.airDrag, readNonNegative, 0),
  strideLength,
  enabled: flagSetting(MotorRecord.flags, MotorFlag.Enabled, true),
};

const READERS = {
  id: readId,
  ...readersOf(MOTOR_SETTINGS),
  userData: asGiven,
};

/** `stride` is what the motor has unless the options change it. */
export function readMotorChanges(options: unknown, stride = DEFAULT_STRIDE): Parsed<typeof READERS> {
  const changes = readOptions(options, 'A CharacterMotor', READERS);
  const { min, max } = { ...stride, ...changes.strideLength };
  if (min > max) refuse('strideLength.min', min, `at most strideLength.max (${max})`);
  return changes;
}
