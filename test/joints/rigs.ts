/** Bodies and joints that the joint tests share. */

import { box, capsule, World } from 'ballast-physics';
import { BodyRecord } from '../../src/dynamics/bodies/body-record';
import { about, ball, weightless } from '../support/worlds';

export const DEGREE = Math.PI / 180;
export const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** kg·m² about the gate's hinge. */
export const GATE_INERTIA = (10 * (1.4 ** 2 + 0.08 ** 2)) / 12 + 10 * 0.7 ** 2;

/** A gate of 10 kg, hinged to the world along its left edge. */
export function withGate(options = {}, world = new World()) {
  const body = world.createBody({ shape: box({ size: [1.4, 1.1, 0.08] }), mass: 10, angularDamping: 0 });
  const joint = world.createJoint({ type: 'hinge', body, anchor: [-0.7, 0, 0], axis: Y, ...options });
  /** Sets it swinging from where it was made. */
  const swing = (speed) => body.set({ angularVelocity: [0, speed, 0], linearVelocity: [0, 0, -0.7 * speed] });
  return { world, body, joint, swing };
}

/** A limb of 2 kg that hangs along −Y from the origin, with no gravity. */
export function withLimb(options, world = weightless()) {
  const shape = capsule({ radius: 0.08, height: 0.5 });
  const body = world.createBody({ shape, mass: 2, position: [0, -0.25, 0], angularDamping: 0 });
  return { world, body, joint: world.createJoint({ body, anchor: [0, 0.25, 0], axis: Y, ...options }) };
}

/** Twenty links of 1 kg and half a metre, with a weight at the end, held out at `angle` from hanging. */
export function hangChain(world, weight, angle, type = 'ball', z = 0) {
  const link = capsule({ radius: 0.1, height: 0.5 });
  const joints = [];
  for (let i = 0; i <= 20; i++) {
    const body = world.createBody({
      shape: i < 20 ? link : ball(0.25),
      mass: i < 20 ? 1 : weight,
      angularDamping: 0,
      position: [0.5 * (i + 0.5) * Math.sin(angle), -0.5 * (i + 0.5) * Math.cos(angle), z],
      rotation: about(Z, angle),
    });
    joints.push(world.createJoint({ type, body, connectedBody: joints.at(-1)?.body, anchor: [0, 0.25, 0], axis: Z }));
  }
  return { joints, stretch: () => joints.reduce((sum, joint) => sum + joint.distance, 0) / 10 };
}

/** The substeps that a body took in the last step. */
export function substepsOf(body) {
  const { simulation } = body.context;
  return simulation.bodies.int(body.slot, BodyRecord.substeps) || body.world.substeps;
}

/** The mean period of a quantity, from the times at which it falls through zero. */
export function measurePeriod(world, seconds, read) {
  const times = [];
  let previous = read();
  for (let i = 0; i < seconds / world.fixedStep; i++) {
    world.step();
    const value = read();
    if (previous > 0 && value <= 0) times.push(world.time + (world.fixedStep * value) / (previous - value));
    previous = value;
  }
  return (times.at(-1) - times[0]) / (times.length - 1);
}
