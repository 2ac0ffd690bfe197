/** What each kind of joint locks, and how its own options map onto the parts of its axes. */

import type { Reader } from '../../input/options';
import { readLimit, readNonNegative } from '../../input/scalars';
import { getPart, type PartValues, setLocked, setPart } from '../../joints/axes';
import { Coordinate, Part } from '../../joints/joint-record';
import type { Joints } from '../../joints/joints';
import type { WorldContext } from '../context';
import { GEAR } from './gear-kind';
import type { JointType } from './joint-options';
import {
  ANGULAR,
  ballSpring,
  frictionOn,
  type JointSetting,
  limitsOn,
  motionOn,
  motorOn,
  partsOn,
  readHalfTurn,
  swingLimit,
} from './part-settings';
import { PATH } from './path-kind';
import { PULLEY } from './pulley-kind';

const { X, Y, Z, Twist, SwingY, SwingZ, Distance } = Coordinate;
const LINEAR = [X, Y, Z];

/** One number of the spring that a spring joint has. */
const coilSetting = (field: keyof PartValues): JointSetting<number> => ({
  read: readNonNegative,
  get: (joints, joint) => getPart(joints, joint, Distance, Part.Spring)?.[field] ?? 0,
  write(joints, joint, value) {
    setPart(joints, joint, Distance, Part.Spring, { ...getPart(joints, joint, Distance, Part.Spring), [field]: value });
  },
});

const getLengths = (joints: Joints, joint: number) =>
  getPart(joints, joint, Distance, Part.Limits) ?? { min: 0, max: 0 };

/** A rope of no length has no direction to pull in. Unless it has a winch, it is a ball joint. */
function setLengths(joints: Joints, joint: number, lengths: Partial<PartValues>): void {
  const isPoint = lengths.min === 0 && lengths.max === 0 && !getPart(joints, joint, Distance, Part.Motor);
  for (const coordinate of LINEAR) setLocked(joints, joint, coordinate, isPoint);
  setPart(joints, joint, Distance, Part.Limits, isPoint ? null : lengths);
}

const lengthSetting = (field: 'min' | 'max', read: Reader<number>): JointSetting<number> => ({
  read,
  get: (joints, joint) => getLengths(joints, joint)[field],
  write: (joints, joint, value) => setLengths(joints, joint, { ...getLengths(joints, joint), [field]: value }),
});

const lengthMotor: JointSetting = motorOn(Distance);

const winch: JointSetting = {
  ...lengthMotor,
  write(joints, joint, motor) {
    lengthMotor.write(joints, joint, motor);
    setLengths(joints, joint, getLengths(joints, joint));
  },
};

/** Options that have been read, by name. */
type Changes = Record<string, unknown>;

export interface Kind {
  /** As it is made, before any option. */
  locked: Coordinate[];
  settings: Record<string, JointSetting>;
  /** The common options that it does not take, and its own that `set` cannot change. */
  lacks?: string[];
  fixed?: string[];
  /** Properties that it reads in its own way, and that cannot be assigned. */
  readouts?: Record<string, JointSetting['get']>;
  /** Refuses options that are wrong only together, and may add what they come to. */
  check?(changes: Changes, current: (key: string) => unknown): void;
  /** Its bodies A and B, if no option names them. */
  readBodies?(context: WorldContext, changes: Changes): [a: number, b: number];
  /** Makes its further records, and returns its defaults. */
  start?(joints: Joints, joint: number, changes: Changes): Changes;
  /** After its settings have been written, with the options that the user gave. */
  finish?(joints: Joints, joint: number, changes: Changes): void;
}

/** In the order of `JointKind`. */
export const KINDS: Record<JointType, Kind> = {
  hinge: { locked: [...LINEAR, SwingY, SwingZ], settings: partsOn(Twist) },
  fixed: { locked: [...LINEAR, ...ANGULAR], settings: {} },
  ball: {
    locked: LINEAR,
    settings: {
      swingLimit,
      twistLimits: limitsOn(Twist, readHalfTurn),
      friction: frictionOn(ANGULAR),
      spring: ballSpring,
    },
  },
  slider: { locked: [Y, Z, ...ANGULAR], settings: partsOn(X) },
  distance: {
    locked: [],
    settings: {
      minDistance: lengthSetting('min', readNonNegative),
      maxDistance: lengthSetting('max', readLimit),
      motor: winch,
    },
  },
  spring: {
    locked: [],
    settings: {
      stiffness: coilSetting('stiffness'),
      damping: coilSetting('damping'),
      frequency: coilSetting('frequency'),
      dampingRatio: coilSetting('dampingRatio'),
      restLength: coilSetting('target'),
    },
  },
  configurable: {
    locked: [...LINEAR, ...ANGULAR],
    settings: {
      linearX: motionOn(X),
      linearY: motionOn(Y),
      linearZ: motionOn(Z),
      angularX: motionOn(Twist),
      angularY: motionOn(SwingY),
      angularZ: motionOn(SwingZ),
      swingLimit,
    },
  },
  gear: GEAR,
  pulley: PULLEY,
  path: PATH,
};

export const JOINT_TYPES = Object.keys(KINDS) as JointType[];
