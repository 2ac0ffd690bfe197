/** The options of a pulley. */

import { refuse } from '../../input/error';
import { orNull } from '../../input/options';
import { readInRange, readNonNegative } from '../../input/scalars';
import { readPosition, writeVector } from '../../input/vectors';
import type { Joints } from '../../joints/joints';
import { PulleyRecord } from '../../joints/row-joints/records';
import { Vec3, ZERO } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Kind } from './kinds';
import type { JointSetting } from './part-settings';

/** No tackle comes near this, either way. */
const MAX_RATIO = 1e6;

const pulleysOf = (joints: Joints) => joints.getRowJoints().pulleys;

const pivotSetting = (field: number): JointSetting => ({
  read: (value, name) => readPosition(value, name, new Vec3()),
  get: (joints, pulley) => writeVector(pulleysOf(joints).table.position(pulley, field, new Vec3())),
  write: (joints, pulley, pivot: Vec3) => pulleysOf(joints).table.setPosition(pulley, field, pivot),
});

export const PULLEY: Kind = {
  locked: [],
  lacks: ['axis', 'restRotation'],
  // The length comes last, since it may be measured from the rest.
  settings: {
    pivot: pivotSetting(PulleyRecord.pivot),
    connectedPivot: pivotSetting(PulleyRecord.connectedPivot),
    ratio: {
      read: (value, name) => readInRange(value, name, 1 / MAX_RATIO, MAX_RATIO),
      get: (joints, pulley) => pulleysOf(joints).table.double(pulley, PulleyRecord.ratio),
      write: (joints, pulley, ratio: number) => pulleysOf(joints).table.setDouble(pulley, PulleyRecord.ratio, ratio),
    },
    length: {
      read: orNull(readNonNegative),
      get: (joints, pulley) => pulleysOf(joints).table.double(pulley, PulleyRecord.length),
      write(joints, pulley, length: number | null) {
        const pulleys = pulleysOf(joints);
        pulleys.setLength(pulley, length ?? pulleys.measureLength(pulley));
      },
    },
  },
  readouts: { distance: (joints, pulley) => pulleysOf(joints).measureLength(pulley) },

  check(changes, current) {
    if (!(changes.pivot ?? current('pivot')))
      refuse('pivot', undefined, 'the point in the world that the rope runs over');
    if (changes.connectedAnchor === null) refuse('connectedAnchor', null, 'a point, for a pulley');
  },

  start(joints, pulley, { pivot, connectedPivot = pivot }) {
    pulleysOf(joints).create(pulley);
    const connectedAnchor = joints.bodyA(pulley) === NONE ? connectedPivot : ZERO;
    return { connectedPivot, connectedAnchor, ratio: 1, length: null };
  },
};
