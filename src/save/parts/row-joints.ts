/** What a save holds of a gear or a path, among its `options`, besides what `set` takes. */

import { readNumber } from '../../input/scalars';
import type { Joints } from '../../joints/joints';
import type { Joint } from '../../world/joints/joint';
import { type Item, readItem } from '../json';
import type { Loader } from '../loader';

export function describeRowJoint(joints: Joints, { type, slot, joint, connectedJoint, translation }: Joint): Item {
  if (type === 'path') return { translation };
  if (type !== 'gear') return {};
  return { joint: joint?.id, connectedJoint: connectedJoint?.id, slip: joints.getRowJoints().gears.measureError(slot) };
}

/** `own` is the item's options as `createJoint` takes them. `resume` is for when the joint's anchors and frames are in place. */
export function readRowJoint(
  loader: Loader,
  item: Item,
  name: string,
): { own: Item; resume?: (joints: Joints, slot: number) => void } {
  const at = `${name}.options`;
  const options = readItem(item.options, at);
  if (item.type === 'path') {
    const { translation, ...own } = options;
    const distance = readNumber(translation, `${at}.translation`);
    return { own, resume: (joints, path) => joints.getRowJoints().paths.seat(path, distance) };
  }
  if (item.type !== 'gear') return { own: options };
  const { slip, ...own } = options;
  const error = readNumber(slip, `${at}.slip`);
  for (const key of ['joint', 'connectedJoint']) own[key] = loader.find(own[key], `${at}.${key}`, 'joint');
  return { own, resume: (joints, gear) => joints.getRowJoints().gears.mesh(gear, error) };
}
