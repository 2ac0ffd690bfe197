import { readBoolean, readChoice, readNumber } from '../../input/scalars';
import { reviseJoint } from '../../joints/axes';
import { JointRecord } from '../../joints/joint-record';
import { Vec3 } from '../../math/vec3';
import { buildJoint, hasSecondaryAxis, readNewJoint } from '../../world/joints/edit-joint';
import { Joint } from '../../world/joints/joint';
import type { JointOptions } from '../../world/joints/joint-options';
import { JointSystem } from '../../world/joints/joint-system';
import { JOINT_TYPES, KINDS } from '../../world/joints/kinds';
import type { Item } from '../json';
import type { Part } from '../part';
import { allNumbers, getProperties, numbers, putProperties, rotation, toList } from '../properties';
import { describeRowJoint, readRowJoint } from './row-joints';

/** They are stored over what making the joint derived from the bodies' present poses. */
const JOINT_PROPERTIES = {
  anchor: numbers(JointRecord, 'anchorB', readNumber),
  connectedAnchor: numbers(JointRecord, 'anchorA', readNumber),
  frame: rotation(JointRecord, 'frameB'),
  connectedFrame: rotation(JointRecord, 'frameA'),
  ...allNumbers(JointRecord, ['force', 'torque']),
};

const COMMON_OPTIONS = ['type', 'enabled', 'enableCollision', 'breakForce', 'breakTorque'] as const;
const OTHER_KEYS = ['id', 'body', 'connectedBody', 'axis', 'options', 'isBroken', 'angle', ...COMMON_OPTIONS];

export const jointPart: Part<Joint> = {
  name: 'joints',
  // A gear refers to two other joints, whose ids may be higher than its own.
  list: ({ world }) => [...world.joints].sort((a, b) => +(a.type === 'gear') - +(b.type === 'gear')),

  describe(joint) {
    const { slot, type } = joint;
    const { joints } = joint.context.getSystem(JointSystem);
    const options = Object.entries(KINDS[type].settings).map(([key, { get }]) => [key, get(joints, slot)]);
    if (hasSecondaryAxis(type)) {
      options.push(['secondaryAxis', toList(joints.table.position(slot, JointRecord.secondaryAxis, new Vec3()))]);
    }
    return getProperties(JOINT_PROPERTIES, joints.table, slot, {
      ...Object.fromEntries(COMMON_OPTIONS.map((key) => [key, joint[key]])),
      body: joint.body.id,
      connectedBody: joint.connectedBody?.id ?? null,
      axis: joint.getAxis(),
      options: { ...Object.fromEntries(options), ...describeRowJoint(joints, joint) },
      isBroken: joint.isBroken,
      angle: joint.angle,
    });
  },

  build(loader, item, name) {
    const { context } = loader;
    const { joints } = context.getSystem(JointSystem);
    const { table } = joints;
    const { own, resume } = readRowJoint(loader, item, name);
    const options: Item = {
      ...own,
      ...Object.fromEntries(COMMON_OPTIONS.map((key) => [key, item[key]])),
      body: loader.body(item.body, `${name}.body`),
      connectedBody: item.connectedBody === null ? null : loader.body(item.connectedBody, `${name}.connectedBody`),
      axis: item.axis,
    };
    for (const key of KINDS[readChoice(item.type, 'type', JOINT_TYPES)].lacks ?? []) delete options[key];
    const slot = buildJoint(joints, readNewJoint(context, options as unknown as JointOptions));
    putProperties(JOINT_PROPERTIES, { table, slot, loader }, item, name, OTHER_KEYS);
    table.setFloat(slot, JointRecord.nearTwist, readNumber(item.angle, `${name}.angle`));
    table.setFloat(slot, JointRecord.isBroken, +readBoolean(item.isBroken, `${name}.isBroken`));
    reviseJoint(joints, slot);
    resume?.(joints, slot);
    return Joint.wrap(context, slot);
  },
};
