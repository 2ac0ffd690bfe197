/**
 * A force F holds a body of mass m on a curve of radius r, or at the end of a link of that length, as a spring of stiffness
 * F / r would. So a light hook or trolley under a heavy load shakes to and fro at ω² = F / (m·r), and substeps must follow that.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ConstraintRecord } from '../../dynamics/constraint-record';
import type { Simulation } from '../../dynamics/simulation';
import { NOMINAL_GRAVITY, SWING_LEVERAGE } from '../../dynamics/stiffness/allowances';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';

const center = new Vec3();
const other = new Vec3();

/**
 * rad/s, for a body that `joint` holds with `force` on a curve of this `curvature`. Whatever else is joined to the body
 * counts by its pull, or by its weight if that is more: a load that has dropped for a moment is about to pull hardest.
 */
export function measureShaking(
  simulation: Simulation,
  joint: number,
  body: number,
  force: number,
  curvature: number,
): number {
  if (!simulation.isDynamic(body)) return 0;
  const { bodies, constraints, constraintEdges } = simulation;
  let stiffness = force * curvature;
  bodies.position(body, BodyRecord.center, center);
  for (let end = constraintEdges.first(body); end !== NONE; end = constraintEdges.next(end)) {
    const load = constraintEdges.across(end);
    if (edgeOf(end) === joint || !simulation.awakeConstraints.has(edgeOf(end)) || !simulation.isDynamic(load)) continue;
    const weight = SWING_LEVERAGE * NOMINAL_GRAVITY * bodies.double(load, BodyRecord.mass);
    const pull = Math.max(constraints.float(edgeOf(end), ConstraintRecord.force), weight);
    const distance = bodies.position(load, BodyRecord.center, other).distance(center);
    const link = Math.max(distance, bodies.float(load, BodyRecord.reach));
    stiffness = Math.max(stiffness, pull * (curvature + 1 / link));
  }
  return Math.sqrt(stiffness / bodies.double(body, BodyRecord.mass));
}
