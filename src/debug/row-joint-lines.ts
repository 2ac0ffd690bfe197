/** The lines of a gear, a pulley or a path. */

import { RailPoint } from '../joints/row-joints/rail';
import type { Pose } from '../math/pose';
import { Vec3 } from '../math/vec3';
import type { Body } from '../world/bodies/body';
import type { Joint } from '../world/joints/joint';
import { JointSystem } from '../world/joints/joint-system';
import { ANCHOR_REACH, type Pen } from './pen';

const from = new Vec3();
const to = new Vec3();
const point = new RailPoint();

/** Returns false for any other kind of joint. `poseOf` gives the pose at which a body is drawn. */
export function drawRowJoint(pen: Pen, joint: Joint, poseOf: (body: Body) => Pose): boolean {
  const toWorld = (body: Body | null, local: Vec3) => (body ? poseOf(body).toWorld(local, local) : local);
  const anchorOf = (each: Joint, out: Vec3) => toWorld(each.body, each.getAnchor(out));
  if (joint.joint && joint.connectedJoint) {
    pen.line(anchorOf(joint.joint, from), anchorOf(joint.connectedJoint, to));
  } else if (joint.type === 'pulley') {
    pen.line(anchorOf(joint, from), joint.getPivot(to));
    pen.cross(to, ANCHOR_REACH);
    pen.line(to, joint.getConnectedPivot(from));
    pen.cross(from, ANCHOR_REACH);
    pen.line(from, toWorld(joint.connectedBody, joint.getConnectedAnchor(to)));
  } else if (joint.type === 'path') {
    const { rail } = joint.context.getSystem(JointSystem).joints.getRowJoints().paths.tracks[joint.slot];
    for (const [i, parameter] of rail.stations.entries()) {
      point.parameter = parameter;
      toWorld(joint.connectedBody, to.copy(rail.evaluate(point).position));
      if (i > 0) pen.line(from, to);
      from.copy(to);
    }
    pen.cross(anchorOf(joint, from), ANCHOR_REACH);
  } else return false;
  return true;
}
