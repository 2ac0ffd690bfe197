import { defineRecord, float, floats, quaternion, symmetricMatrix } from '../../memory/record';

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
  /** How far gyroscopic torque has taken the angular velocity past its mean over the substep. */
  gyroscopicLead: floats(3),
  /** Above 0 once a velocity has run out of range. */
  faults: float,
  inertiaShape: symmetricMatrix,
  startRotation: quaternion,
});
