/** The options of a path. */

import { describe, PhysicsError, refuse } from '../../input/error';
import { readBoolean, readNonNegative, readNumber } from '../../input/scalars';
import { readDirection, readPosition, readVector, writeVector } from '../../input/vectors';
import { orientFrames } from '../../joints/frames';
import { Coordinate } from '../../joints/joint-record';
import type { Joints } from '../../joints/joints';
import { listCorners, Rail } from '../../joints/row-joints/rail';
import { PathFlag, PathRecord } from '../../joints/row-joints/records';
import { Measure, Track } from '../../joints/row-joints/rider';
import { Vec3, Y_AXIS } from '../../math/vec3';
import type { JointLimits, LinearMotor } from './joint-options';
import type { Kind } from './kinds';
import { describeFirmness, type JointSetting, limitsOn, motorOn } from './part-settings';

/** A rail takes about a kilobyte for each point. */
const MAX_POINTS = 100_000;

const SPRING_FIELDS = ['stiffness', 'damping', 'frequency', 'dampingRatio'] as const;

const pathsOf = (joints: Joints) => joints.getRowJoints().paths;
const trackOf = (joints: Joints, path: number) => pathsOf(joints).tracks[path];

const has = (joints: Joints, path: number, flag: PathFlag) =>
  pathsOf(joints).table.hasBits(path, PathRecord.flags, flag);

function readPoints(value: unknown, name: string): Vec3[] {
  if (!Array.isArray(value) || value.length < 2 || value.length > MAX_POINTS) {
    refuse(name, value, `a list of 2 to ${MAX_POINTS} points, each as [x, y, z] or { x, y, z }`);
  }
  return Array.from(value, (point, i) => readPosition(point, `${name}[${i}]`, new Vec3()));
}

/** It keeps its length, so that it reads back as it was given. */
const readUp = (value: unknown, name: string) => readVector(value, name, readDirection(value, name, new Vec3()));

function buildTrack(points: Vec3[], isClosed: boolean, up: Vec3): Track {
  const corners = listCorners(points, isClosed);
  if (corners.length < (isClosed ? 4 : 2)) {
    const message = `points must have at least ${isClosed ? 'three different points, for a closed path' : 'two different points'}.`;
    throw new PhysicsError('invalid-argument', message);
  }
  const rail = new Rail(corners, isClosed);
  const cusp = rail.findCusp();
  if (!cusp) return new Track(points, rail, up);
  const place = describe(writeVector(cusp).map((part) => +part.toFixed(3)));
  const message = `The path through points doubles back on itself near ${place}. Add points there to round the turn.`;
  throw new PhysicsError('invalid-argument', message);
}

/** One of the options that make the track. `check` builds that, and `finish` stores it. */
const trackSetting = (read: JointSetting['read'], get: (track: Track) => unknown): JointSetting => ({
  read,
  get: (joints, path) => get(trackOf(joints, path)),
  write() {},
});

const limits: JointSetting<JointLimits | null> = {
  read: limitsOn(Coordinate.X, readNumber).read as never,
  get(joints, path) {
    if (!has(joints, path, PathFlag.HasLimits)) return null;
    const get = (field: number) => pathsOf(joints).table.double(path, field);
    const [stiffness, damping, frequency, dampingRatio] = SPRING_FIELDS.map((key) => get(PathRecord[key]));
    const spring = Object.freeze(describeFirmness(stiffness, damping, frequency, dampingRatio));
    return Object.freeze({
      min: get(PathRecord.min),
      max: get(PathRecord.max),
      ...(Object.values(spring).some(Boolean) && { spring }),
      ...(get(PathRecord.bounciness) > 0 && { bounciness: get(PathRecord.bounciness) }),
    });
  },
  write(joints, path, group) {
    const { table } = pathsOf(joints);
    table.setBits(path, PathRecord.flags, PathFlag.HasLimits, group !== null);
    table.setDouble(path, PathRecord.min, group?.min ?? -Infinity);
    table.setDouble(path, PathRecord.max, group?.max ?? Infinity);
    table.setDouble(path, PathRecord.bounciness, group?.bounciness ?? 0);
    for (const key of SPRING_FIELDS) table.setDouble(path, PathRecord[key], group?.spring?.[key] ?? 0);
  },
};

const motor: JointSetting<Partial<LinearMotor> | null> = {
  read: motorOn(Coordinate.X).read,
  get(joints, path) {
    const { table } = pathsOf(joints);
    const group = { speed: table.double(path, PathRecord.speed), maxForce: table.double(path, PathRecord.maxForce) };
    return has(joints, path, PathFlag.HasMotor) ? Object.freeze(group) : null;
  },
  write(joints, path, group) {
    const { table } = pathsOf(joints);
    table.setBits(path, PathRecord.flags, PathFlag.HasMotor, group !== null);
    table.setDouble(path, PathRecord.speed, group?.speed ?? 0);
    table.setDouble(path, PathRecord.maxForce, group ? (group.maxForce ?? Infinity) : 0);
  },
};

export const PATH: Kind = {
  locked: [],
  lacks: ['connectedAnchor'],
  settings: {
    points: trackSetting(readPoints, ({ points }) =>
      Object.freeze(points.map((each) => Object.freeze(writeVector(each)))),
    ),
    closed: trackSetting(readBoolean, ({ rail }) => rail.isClosed),
    up: trackSetting(readUp, ({ up }) => writeVector(up)),
    align: { read: readBoolean, get: (joints, path) => has(joints, path, PathFlag.Aligns), write() {} },
    limits,
    motor,
    friction: {
      read: readNonNegative,
      get: (joints, path) => pathsOf(joints).table.double(path, PathRecord.friction),
      write: (joints, path, force: number) => pathsOf(joints).table.setDouble(path, PathRecord.friction, force),
    },
  },
  readouts: {
    length: (joints, path) => trackOf(joints, path).rail.length,
    translation: (joints, path) => pathsOf(joints).locate(path).values[Measure.Distance],
    speed: (joints, path) => pathsOf(joints).locate(path).speeds[Measure.Distance],
    distance(joints, path) {
      const { carried, point } = pathsOf(joints).locate(path);
      return carried.distance(point.position);
    },
  },

  check(changes, current) {
    const isNew = current('closed') === undefined;
    if (!isNew && !['points', 'closed', 'up'].some((key) => key in changes)) return;
    const get = (key: string) => changes[key] ?? current(key);
    changes.track = buildTrack(readPoints(get('points'), 'points'), !!get('closed'), readUp(get('up') ?? Y_AXIS, 'up'));
  },

  start(joints, path) {
    pathsOf(joints).create(path);
    return { limits: null };
  },

  finish(joints, path, { track, align, axis, restRotation }) {
    const paths = pathsOf(joints);
    const startsToAlign = align && !has(joints, path, PathFlag.Aligns);
    if (align !== undefined) paths.table.setBits(path, PathRecord.flags, PathFlag.Aligns, align as boolean);
    if (track) {
      paths.tracks[path] = track as Track;
      paths.seat(path);
    }
    if (restRotation || !(track || startsToAlign || axis || restRotation === null)) return;
    orientFrames(joints, path, paths.findRestRotation(path, axis as Vec3 | undefined));
  },
};
