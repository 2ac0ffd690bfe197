/** The options of a gear. */

import { PhysicsError, refuse } from '../../input/error';
import { readNumber } from '../../input/scalars';
import { chooseGearEnds } from '../../joints/row-joints/gears';
import { GearRecord } from '../../joints/row-joints/records';
import type { WorldContext } from '../context';
import { Entity, readEntity } from '../entity';
import type { Joint } from './joint';
import { JointSystem } from './joint-system';
import type { Kind } from './kinds';

/** A ratio beyond this, either way, would overflow the solver's floats. */
const MAX_RATIO = 1e9;

function readRatio(value: unknown, name: string): number {
  const ratio = readNumber(value, name);
  if (Math.abs(ratio) >= 1 / MAX_RATIO && Math.abs(ratio) <= MAX_RATIO) return ratio;
  return refuse(name, value, 'between 1e-9 and 1e9 in size, of either sign', 'To let go, set enabled to false.');
}

function readJoint(context: WorldContext, value: unknown, name: string): number {
  const joint = readEntity(context, value, name, Entity, 'a hinge or a slider joint') as Joint;
  if (joint.type === 'hinge' || joint.type === 'slider') return joint.slot;
  const found = joint.noun === 'joint' ? `${joint.type} joint` : joint.noun;
  throw new PhysicsError('invalid-argument', `${name} must be a hinge or a slider joint, but it is a ${found}.`);
}

export const GEAR: Kind = {
  locked: [],
  lacks: ['body', 'connectedBody', 'anchor', 'connectedAnchor', 'axis', 'restRotation'],
  fixed: ['joint', 'connectedJoint'],
  settings: {
    ratio: {
      read: readRatio,
      get: (joints, gear) => joints.getRowJoints().gears.table.double(gear, GearRecord.ratio),
      write(joints, gear, ratio: number) {
        const { gears } = joints.getRowJoints();
        if (ratio === gears.table.double(gear, GearRecord.ratio)) return;
        gears.table.setDouble(gear, GearRecord.ratio, ratio);
        gears.mesh(gear);
        joints.tuner.noteJoint(gear);
      },
    },
  },

  readBodies(context, changes) {
    const joint = readJoint(context, changes.joint, 'joint');
    const connectedJoint = readJoint(context, changes.connectedJoint, 'connectedJoint');
    if (joint === connectedJoint) {
      throw new PhysicsError('invalid-argument', 'connectedJoint is joint itself. A gear ties two different joints.');
    }
    return chooseGearEnds(context.getSystem(JointSystem).joints, joint, connectedJoint);
  },

  start(joints, gear, { joint, connectedJoint }) {
    joints.getRowJoints().gears.create(gear, [(joint as Joint).slot, (connectedJoint as Joint).slot]);
    return { ratio: 1 };
  },
};
