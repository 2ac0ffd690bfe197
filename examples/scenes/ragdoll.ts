/** A person of 70 kg, in eleven bodies and ten joints. It stands with its arms out, facing +Z. */

import { type Body, box, capsule, type Joint, type Shape, sphere, type World } from 'ballast-physics';
import { vec3 } from 'gl-matrix';
import { type Rotation, turn, UNTURNED, type Vector, X_AXIS, Y_AXIS, Z_AXIS } from './geometry';

const DEGREE = Math.PI / 180;
/** N·m. A little friction in the joints is what makes it flop like a body, and come to rest. */
const FRICTION = 1;
const SKIN = 0xe8b98f;
const TROUSERS = 0x4a5a78;

const SHAPES = {
  pelvis: box({ size: [0.32, 0.2, 0.2] }),
  chest: box({ size: [0.36, 0.38, 0.21] }),
  head: sphere({ radius: 0.115 }),
  upperArm: capsule({ radius: 0.05, height: 0.3 }),
  forearm: capsule({ radius: 0.045, height: 0.36 }),
  thigh: capsule({ radius: 0.075, height: 0.44 }),
  shin: capsule({ radius: 0.06, height: 0.46 }),
};

export interface Ragdoll {
  bodies: Body[];
  joints: Joint[];
}

/** `feet` is the point between its feet. */
export function createRagdoll(world: World, feet: Vector, rotation: Rotation = UNTURNED, shirt = 0xe76f51): Ragdoll {
  const ragdoll: Ragdoll = { bodies: [], joints: [] };
  const place = (point: Vector) => vec3.add([0, 0, 0], feet, vec3.transformQuat([0, 0, 0], point, rotation));

  // Every body has the ragdoll's own axes, so the joints' axes can be given in those.
  function part(shape: Shape, mass: number, center: Vector, color: number, lie = UNTURNED): Body {
    const colliders = [{ shape, rotation: lie }];
    const body = world.createBody({ colliders, mass, position: place(center), rotation, userData: { color } });
    ragdoll.bodies.push(body);
    return body;
  }

  function socket(body: Body, connectedBody: Body, anchor: Vector, axis: Vector, swing: number, twist: number) {
    const limits = { swingLimit: swing * DEGREE, twistLimits: { min: -twist * DEGREE, max: twist * DEGREE } };
    const joint = { body, connectedBody, anchor, axis };
    ragdoll.joints.push(world.createJoint({ type: 'ball', ...joint, ...limits, friction: FRICTION }));
  }

  function hinge(body: Body, connectedBody: Body, anchor: Vector, axis: Vector) {
    const parts = { limits: { min: 0, max: 135 * DEGREE }, friction: FRICTION };
    ragdoll.joints.push(world.createJoint({ type: 'hinge', body, connectedBody, anchor, axis, ...parts }));
  }

  const pelvis = part(SHAPES.pelvis, 11, [0, 1, 0], TROUSERS);
  const chest = part(SHAPES.chest, 22, [0, 1.31, 0], shirt);
  socket(chest, pelvis, [0, -0.2, 0], Y_AXIS, 30, 30);
  socket(part(SHAPES.head, 5, [0, 1.64, 0], SKIN), chest, [0, -0.13, 0], Y_AXIS, 40, 60);
  const level = turn(Z_AXIS, Math.PI / 2);
  for (const side of [-1, 1]) {
    const upperArm = part(SHAPES.upperArm, 2.5, [0.34 * side, 1.44, 0], shirt, level);
    socket(upperArm, chest, [-0.15 * side, 0, 0], X_AXIS, 85, 45);
    const forearm = part(SHAPES.forearm, 2.5, [0.67 * side, 1.44, 0], SKIN, level);
    hinge(forearm, upperArm, [-0.18 * side, 0, 0], [0, -side, 0]);
    const thigh = part(SHAPES.thigh, 7, [0.09 * side, 0.68, 0], TROUSERS);
    socket(thigh, pelvis, [0, 0.22, 0], Y_AXIS, 60, 25);
    hinge(part(SHAPES.shin, 4, [0.09 * side, 0.23, 0], TROUSERS), thigh, [0, 0.23, 0], X_AXIS);
  }
  return ragdoll;
}

/** Radians by which a ragdoll's joint is past its limits, or 0. */
export function overshoot(joint: Joint): number {
  const { angle } = joint;
  const { min = -Infinity, max = Infinity } = (joint.type === 'ball' ? joint.twistLimits : joint.limits) ?? {};
  const swingLimit = joint.type === 'ball' ? Math.max(...[joint.swingLimit ?? Math.PI].flat()) : 0;
  return Math.max(0, min - angle, angle - max, joint.swingAngle - swingLimit);
}
