import { defineRecord, float, floats, quaternion } from '../../memory/record';

/** What the integrator keeps for four bodies. */
export const BodyBundle = defineRecord('bodyBundle', {
  /** What one substep adds to the velocities, and the share of them that damping leaves. */
  linearGain: floats(3),
  angularGain: floats(3),
  linearKept: float,
  angularKept: float,
  maxLinear: float,
  maxAngular: float,
  /** The velocities of this substep before any constraint acted. */
  freeLinear: floats(3),
  freeAngular: floats(3),
  /** How far gyroscopic torque has taken a jointed body's angular velocity past its mean over the substep. */
  gyroscopicLead: floats(3),
  /** The rotation that took the scaled spin to the middle of the substep. See start-frame.ts. */
  precession: quaternion,
  /** Above 0 once a velocity has run out of range. */
  faults: float,
  /** Above 0 for a body that has joints. */
  jointCount: float,
  momentRoots: floats(3),
  /** The principal axes in the world, at the start of the step. */
  startAxes: quaternion,
  startRotation: quaternion,
});
