/**
 * Anchors move on arcs, and a joint aims along the chord. Otherwise every substep would open it a little, and closing it
 * again would drain a pendulum. The arcs must be those of the spins with which the bodies are about to move: with the spins
 * of the substep before, the lag would pump a swing, as a child does.
 */

import { StepRecord } from '../../dynamics/solver/solver-memory';
import { cross, dot, mul, sub, zeros } from '../../kernel/arithmetic';
import type { Wide } from '../../kernel/tracer';
import { uniform } from '../../kernel/views';
import { LINEAR_ROWS } from '../joint-record';
import { fadeChord } from './measure-axis';
import { type Bundle, ifSliding, type Velocity } from './rows';

/** How fast the anchors will part over a substep, beyond their speed, because each goes round its body. */
export function measureDrift(bundle: Bundle, velocities: Velocity[]): Wide[] {
  const { substep } = uniform(StepRecord);
  const arms = [bundle.joint.armA, bundle.joint.armB];
  const [a, b] = velocities.map(({ angular }, side) => {
    const squaredTurn = mul(dot(angular, angular), substep, substep);
    const share = fadeChord(squaredTurn);
    const tangent = cross(angular, arms[side]);
    // The chord leans inward from the tangent, and is shorter.
    return sub(mul(cross(angular, tangent), mul(substep, 0.5, share)), mul(tangent, mul(squaredTurn, 1 / 6, share)));
  });
  return ifSliding(bundle, sub(b, a), () => zeros(LINEAR_ROWS));
}
