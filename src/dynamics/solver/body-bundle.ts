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
  /** Constraints see the mean angular velocity of the substep. This is how far the integrator's own is ahead of that. */
  gyroscopicLead: floats(3),
  /** All that gyroscopic torque was foreseen to add in this substep, if the body has joints. */
  gyroscopicChange: floats(3),
  /** Above 0 once a velocity has run out of range. */
  faults: float,
  /** Above 0 for a body that has joints. */
  jointCount: float,
  /** 1 for a slender link, whose spin is held in its start frame; else 0. */
  isSlenderLink: float,
  momentRoots: floats(3),
  /** The principal axes in the world, at the start of the step. */
  startAxes: quaternion,
  startRotation: quaternion,
});
