/** The options for limits, springs, motors and friction, and how they map onto the parts of a joint's axes. */

import { PhysicsError, refuse } from '../../input/error';
import { orNull, type Reader, readOptions } from '../../input/options';
import { readAngle, readLimit, readNonNegative, readNumber, readShare } from '../../input/scalars';
import { readRotation, readVector, writeRotation, writeVector } from '../../input/vectors';
import { getPart, isLocked, type PartValues, setLocked, setPart } from '../../joints/axes';
import { Coordinate, JointRecord, Part } from '../../joints/joint-record';
import type { Joints } from '../../joints/joints';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';

/** One option of a kind of joint. Its values are always in the form in which users read them back. */
export interface JointSetting<T = unknown> {
  /** Checks what the user gave, and merges it into `current`, which is absent at creation. */
  read(value: unknown, name: string, current?: T): T;
  get(joints: Joints, joint: number): T;
  write(joints: Joints, joint: number, value: T): void;
}

type Group = Readonly<Record<string, unknown>>;

const { Twist, SwingY, SwingZ, Cone } = Coordinate;
export const ANGULAR = [Twist, SwingY, SwingZ];

export const readHalfTurn = (value: unknown, name: string) => readAngle(value, name, -Math.PI, Math.PI);

export function checkOrder(min: number, max: number, minName: string, maxName: string): void {
  if (min > max) refuse(minName, min, `no more than ${maxName}, which is ${max}`);
}

/** The two ways to say how firm a spring is. */
export const FIRMNESS_READERS = {
  stiffness: readNonNegative,
  damping: readNonNegative,
  frequency: readNonNegative,
  dampingRatio: readNonNegative,
};

/** Merges changes into a spring. A `stiffness` or a `frequency` among them takes the place of the other way. */
export function mergeSpring(current: Group | null | undefined, changes: Group, name: string): Group {
  const spring: Group = {
    ...current,
    ...('stiffness' in changes && { frequency: 0, dampingRatio: 0 }),
    ...(!!changes.frequency && { stiffness: 0, damping: 0 }),
    ...changes,
  };
  if (!((spring.stiffness || spring.damping) && (spring.frequency || spring.dampingRatio))) return spring;
  const message = `${name} takes stiffness and damping, or else frequency and dampingRatio, but not some of each.`;
  throw new PhysicsError('invalid-argument', message);
}

const readSpring =
  (readers: Record<string, Reader>) =>
  (value: unknown, name: string, current?: Group | null): Group | null =>
    value === null
      ? null
      : mergeSpring(current, readOptions(value, name, { ...FIRMNESS_READERS, ...readers }, `${name}.`), name);

export const describeFirmness = (
  stiffness: number,
  damping: number,
  frequency: number,
  dampingRatio: number,
): Group => ({
  stiffness,
  damping,
  ...(frequency + dampingRatio > 0 && { frequency, dampingRatio }),
});

/** An option that is one part of one coordinate. `describe` gives its group, and `flatten` goes the other way. */
const partSetting = (
  coordinate: Coordinate,
  part: Part,
  read: JointSetting<Group | null>['read'],
  describe: (values: PartValues) => Group,
  flatten: (group: Group) => Group,
): JointSetting<Group | null> => ({
  read,
  get(joints, joint) {
    const values = getPart(joints, joint, coordinate, part);
    return values && Object.freeze(describe(values));
  },
  write: (joints, joint, group) => setPart(joints, joint, coordinate, part, group && (flatten(group) as PartValues)),
});

const readLimitSpring = readSpring({});

export function limitsOn(coordinate: Coordinate, readBound: Reader<number>): JointSetting<Group | null> {
  const orOpen = (open: number) => (value: unknown, name: string) => (value === open ? open : readBound(value, name));
  const read = (value: unknown, name: string, current?: Group | null) => {
    if (value === null) return null;
    const spring = (group: unknown, at: string) => readLimitSpring(group, at, current?.spring as Group);
    const readers = { min: orOpen(-Infinity), max: orOpen(Infinity), spring, bounciness: readShare };
    const limits = { min: -Infinity, max: Infinity, ...current, ...readOptions(value, name, readers, `${name}.`) };
    checkOrder(limits.min, limits.max, `${name}.min`, `${name}.max`);
    return limits;
  };
  const describe = ({ min, max, bounciness, ...soft }: PartValues) => {
    const spring = describeFirmness(
      soft.limitStiffness,
      soft.limitDamping,
      soft.limitFrequency,
      soft.limitDampingRatio,
    );
    const isSoft = Object.values(spring).some(Boolean);
    return { min, max, ...(isSoft && { spring: Object.freeze(spring) }), ...(bounciness > 0 && { bounciness }) };
  };
  return partSetting(coordinate, Part.Limits, read, describe, (limits) => {
    const { stiffness, damping, frequency, dampingRatio } = (limits.spring ?? {}) as Group;
    const soft = { limitStiffness: stiffness, limitDamping: damping };
    return { ...limits, ...soft, limitFrequency: frequency, limitDampingRatio: dampingRatio };
  });
}

const capOn = (coordinate: Coordinate) => (ANGULAR.includes(coordinate) ? 'maxTorque' : 'maxForce');

function springOn(coordinate: Coordinate, target: Reader, readSpeed: Reader): JointSetting<Group | null> {
  const cap = capOn(coordinate);
  const describe = ({ stiffness, damping, frequency, dampingRatio, target, targetSpeed, springCap }: PartValues) => ({
    ...describeFirmness(stiffness, damping, frequency, dampingRatio),
    target,
    ...(targetSpeed !== 0 && { targetSpeed }),
    ...(springCap < Infinity && { [cap]: springCap }),
  });
  const read = readSpring({ target, targetSpeed: readSpeed, [cap]: readLimit });
  return partSetting(coordinate, Part.Spring, read, describe, (spring) => ({ ...spring, springCap: spring[cap] }));
}

export function motorOn(coordinate: Coordinate): JointSetting<Group | null> {
  const cap = capOn(coordinate);
  const readers = { speed: readNumber, [cap]: readLimit };
  return partSetting(
    coordinate,
    Part.Motor,
    (value, name, current) =>
      value === null ? null : { ...current, ...readOptions(value, name, readers, `${name}.`) },
    ({ speed, maxForce }) => ({ speed, [cap]: maxForce }),
    (motor) => ({ speed: motor.speed, maxForce: motor[cap] ?? Infinity }),
  );
}

export const frictionOn = (coordinates: Coordinate[]): JointSetting<number> => ({
  read: readNonNegative,
  get: (joints, joint) => getPart(joints, joint, coordinates[0], Part.Friction)?.friction ?? 0,
  write(joints, joint, friction) {
    for (const each of coordinates) setPart(joints, joint, each, Part.Friction, friction ? { friction } : null);
  },
});

export function partsOn(coordinate: Coordinate): Record<string, JointSetting> {
  const read = coordinate > Twist ? readHalfTurn : readNumber;
  return {
    limits: limitsOn(coordinate, read),
    spring: springOn(coordinate, read, readNumber),
    motor: motorOn(coordinate),
    friction: frictionOn([coordinate]),
  };
}

type Motion = 'locked' | 'free' | Group;

/** One axis of a configurable joint. */
export function motionOn(coordinate: Coordinate): JointSetting<Motion> {
  const parts = Object.entries(partsOn(coordinate));
  return {
    read(value, name, current) {
      if (value === 'locked' || value === 'free' || value === null) return value ?? 'locked';
      if (typeof value !== 'object') {
        refuse(name, value, "'locked', 'free', or an object with limits, spring, motor or friction");
      }
      const before = typeof current === 'object' ? current : {};
      const readers = parts.map(([key, part]) => [
        key,
        (group: unknown, at: string) => part.read(group, at, before[key]),
      ]);
      return { ...before, ...readOptions(value, name, Object.fromEntries(readers), `${name}.`) };
    },
    get(joints, joint) {
      if (isLocked(joints, joint, coordinate)) return 'locked';
      const groups = parts.map(([key, part]) => [key, part.get(joints, joint)]).filter(([, group]) => group !== 0);
      return groups.some(([, group]) => group) ? Object.freeze(Object.fromEntries(groups)) : 'free';
    },
    write(joints, joint, motion) {
      setLocked(joints, joint, coordinate, motion === 'locked');
      for (const [key, part] of parts) part.write(joints, joint, (typeof motion === 'object' && motion[key]) || null);
    },
  };
}

const readSwing = (value: unknown, name: string) => readAngle(value, name, 0, Math.PI);

export const swingLimit: JointSetting<number | readonly number[] | null> = {
  read: orNull((value, name) => {
    if (!Array.isArray(value)) return readSwing(value, name);
    if (value.length !== 2) refuse(name, value, 'an angle, or a list of two: about Y and about Z');
    return [0, 1].map((i) => readSwing(value[i], `${name}[${i}]`));
  }),
  get(joints, joint) {
    const cone = getPart(joints, joint, Cone, Part.Limits);
    return cone && (cone.maxAboutZ < 0 ? cone.max : Object.freeze([cone.max, cone.maxAboutZ]));
  },
  write(joints, joint, limit) {
    const [max, maxAboutZ] = [limit ?? 0].flat();
    setPart(joints, joint, Cone, Part.Limits, limit === null ? null : { max, maxAboutZ });
  },
};

const ballParts = ANGULAR.map((coordinate) =>
  springOn(
    coordinate,
    (value, name) => writeRotation(readRotation(value, name, new Quat())),
    (value, name) => writeVector(readVector(value, name, new Vec3())),
  ),
);

/** A spring on each of the three angles. Their targets are derived from the rotation and the spin that the joint keeps. */
export const ballSpring: JointSetting<Group | null> = {
  read: ballParts[0].read,
  get(joints, joint) {
    const spring = ballParts[0].get(joints, joint);
    const target = [0, 1, 2, 3].map((i) => joints.table.double(joint, JointRecord.targetRotation + 2 * i));
    const spin = joints.table.position(joint, JointRecord.targetSpin, new Vec3());
    const moving = !spin.isZero() && { targetSpeed: Object.freeze(writeVector(spin)) };
    return spring && Object.freeze({ ...spring, target: Object.freeze(target), ...moving });
  },
  write(joints, joint, spring) {
    for (const part of ballParts) part.write(joints, joint, spring && { ...spring, target: 0, targetSpeed: 0 });
    const { target = [0, 0, 0, spring ? 1 : 0], targetSpeed = [0, 0, 0] } = (spring ?? {}) as Record<string, number[]>;
    for (const [i, part] of target.entries()) joints.table.setDouble(joint, JointRecord.targetRotation + 2 * i, part);
    for (const [i, part] of targetSpeed.entries()) joints.table.setDouble(joint, JointRecord.targetSpin + 2 * i, part);
  },
};
