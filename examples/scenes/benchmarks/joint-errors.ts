/** How well an engine holds a blueprint's joints, judged from the poses that it hands back. */

import { quat, vec3 } from 'gl-matrix';
import { ORIGIN, UNTURNED, type Vector } from '../geometry';
import { awakeBodies, type Blueprint, type BodyData, centimetres, mean, POSE_SIZE } from './blueprint';

function poseFinder(blueprint: Blueprint, poses: Float32Array) {
  const starts = new Map(awakeBodies(blueprint).map((body, i) => [body, i * POSE_SIZE]));
  return (body: BodyData) => {
    const at = starts.get(body);
    if (at === undefined) return { position: body.position, rotation: body.rotation ?? UNTURNED };
    return { position: poses.subarray(at, at + 3), rotation: poses.subarray(at + 3, at + POSE_SIZE) };
  };
}

/** How far apart the two anchors of each joint are, in metres. */
export function jointGaps(blueprint: Blueprint, poses: Float32Array): number[] {
  const poseOf = poseFinder(blueprint, poses);
  const worldPoint = (body: BodyData, point: Vector) => {
    const { position, rotation } = poseOf(body);
    const turned = vec3.transformQuat([...ORIGIN], point, rotation);
    return vec3.add(turned, turned, position);
  };
  return (blueprint.joints ?? []).map((joint) =>
    vec3.distance(worldPoint(joint.body, joint.anchor), worldPoint(joint.connectedBody, joint.connectedAnchor)),
  );
}

export function describeGaps(blueprint: Blueprint, poses: Float32Array): string {
  const gaps = jointGaps(blueprint, poses);
  const widest = gaps.reduce((a, b) => Math.max(a, b));
  return `joint gaps ${centimetres(mean(gaps))} on average, ${centimetres(widest)} at most`;
}

/** Radians by which each joint is past its limits, or 0. */
export function limitOvershoots(blueprint: Blueprint, poses: Float32Array): number[] {
  const poseOf = poseFinder(blueprint, poses);
  return (blueprint.joints ?? []).map(({ body, connectedBody, axis, limits, swingLimit = Math.PI }) => {
    if (!limits) return 0;
    const relative = quat.conjugate([...UNTURNED], poseOf(connectedBody).rotation);
    quat.multiply(relative, relative, poseOf(body).rotation);
    const along = vec3.dot(relative, axis);
    const twist = 2 * Math.atan(along / relative[3]);
    const swing = 2 * Math.acos(Math.min(1, Math.hypot(along, relative[3])));
    return Math.max(0, limits.min - twist, twist - limits.max, swing - swingLimit);
  });
}
