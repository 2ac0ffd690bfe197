/**
 * Chooses the joints that are solved exactly: all those of any *assembly*, a set of joined bodies, in which iteration would
 * leave an error that could be seen. looseness.ts reckons that error.
 *
 * The exact solve costs about three times as much as iteration, and far more where there are many loops: in a net, or where
 * assemblies lie on each other in a pile. Crowds also hide an error better. So the more there is, the more is allowed.
 */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { ConstraintRecord, Solving } from '../../dynamics/constraint-record';
import { MAX_DEGREE, Ordering } from '../../dynamics/mechanisms/ordering';
import type { Simulation } from '../../dynamics/simulation';
import { IntList } from '../../math/int-list';
import { onScratchRelease } from '../../math/scratch';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import type { Table } from '../../memory/table';
import { measureLooseness } from './looseness';

/** What is allowed grows in step with an assembly's loops, and with the world's awake joints, beyond these numbers. */
const EASY_LOOPS = 8;
const EASY_JOINTS = 128;
const MOST_FOR_JOINTS = 16;

/** Fewer joints cost little, and are looked at closely. They are allowed less, down to this share. */
const LEAST_ALLOWED = 0.125;

/** In an island of more assemblies than this, it grows with the square of each that is added, times `PILE_GROWTH`. */
const EASY_ASSEMBLIES = 2;
const PILE_GROWTH = 30;

/** The contacts among the links of a longer assembly are left to iteration, as are those in a pile. */
const MOST_UNCROWDED_JOINTS = 48;

/** A looseness is remembered up to this many times what is allowed, and halves in about this many steps. */
const MEMORY = { most: 2, steps: 90 };
const FADING_PERIOD = 8;
const KEPT_SHARE = 1 - (0.69 * FADING_PERIOD) / MEMORY.steps;

/** The bodies and the joints of one assembly after another, and where each assembly's end. */
const members = IntList.scratch();
const joints = IntList.scratch();
const ends = IntList.scratch();
/** By island. */
const assemblyCounts = IntList.scratch();
let ordering = new Ordering();
const releaseOrdering = () => {
  ordering = new Ordering();
};
const ids = IntList.scratch();
const pairs = IntList.scratch();

export function chooseExactJoints(simulation: Simulation, table: Table, axes: Table): void {
  const { bodies, constraints } = simulation;
  listAssemblies(simulation);
  const kept = simulation.stepCount % FADING_PERIOD === 0 ? KEPT_SHARE : 1;
  const forJoints = Math.min(joints.count / EASY_JOINTS, MOST_FOR_JOINTS);
  for (let i = 2; i < ends.count; i += 2) {
    const firstBody = ends.items[i - 2];
    const firstJoint = ends.items[i - 1];
    const endJoint = ends.items[i + 1];
    let loops = firstBody + 1 - ends.items[i];
    for (let k = firstJoint; k < endJoint; k++) loops += +isBetweenMembers(simulation, joints.items[k]);
    const pile = Math.max(
      assemblyCounts.items[bodies.int(members.items[firstBody], BodyRecord.island)] - EASY_ASSEMBLIES,
      0,
    );
    const allowed = Math.max(LEAST_ALLOWED, loops / EASY_LOOPS, PILE_GROWTH * pile * pile, forJoints);
    let isExact = false;
    for (let k = firstJoint; k < endJoint; k++) {
      const at = joints.items[k] * ConstraintRecord.size + ConstraintRecord.looseness;
      const remembered = kept * constraints.f32[at];
      measureLooseness(simulation, table, axes, joints.items[k], endJoint - firstJoint > 1);
      constraints.f32[at] = Math.min(Math.max(constraints.f32[at], remembered), MEMORY.most * allowed);
      if (constraints.f32[at] > allowed) isExact = true;
    }
    if (isExact && loops >= MAX_DEGREE) isExact = !isTooDense(simulation, i);
    const isCrowded = pile > 0 || endJoint - firstJoint > MOST_UNCROWDED_JOINTS;
    const solving = isExact ? (isCrowded ? Solving.ExactInCrowd : Solving.Exact) : Solving.Iterated;
    for (let k = firstJoint; k < endJoint; k++) constraints.setInt(joints.items[k], ConstraintRecord.solving, solving);
  }
  for (let i = 0; i < members.count; i++) bodies.setInt(members.items[i], BodyRecord.mark, 0);
}

const isBetweenMembers = (simulation: Simulation, joint: number): boolean =>
  simulation.isDynamic(simulation.constraintEdges.nodeA(joint)) &&
  simulation.isDynamic(simulation.constraintEdges.nodeB(joint));

/** Marks each body with its place among the members, counted from 1. */
function listAssemblies(simulation: Simulation): void {
  const { awakeConstraints, constraintEdges, bodies } = simulation;
  members.clear();
  joints.clear();
  ends.clear().push(0);
  ends.push(0);
  assemblyCounts.reserve(simulation.islands.count);
  for (let i = 0; i < awakeConstraints.count; i++) {
    const first = members.count;
    visit(simulation, constraintEdges.nodeA(awakeConstraints.i32[i]));
    visit(simulation, constraintEdges.nodeB(awakeConstraints.i32[i]));
    if (members.count === first) continue;
    for (let place = first; place < members.count; place++) {
      for (let end = constraintEdges.first(members.items[place]); end !== NONE; end = constraintEdges.next(end)) {
        if (!awakeConstraints.has(edgeOf(end))) continue;
        const other = constraintEdges.across(end);
        if (end & 1 || !simulation.isDynamic(other)) joints.push(edgeOf(end));
        visit(simulation, other);
      }
    }
    ends.push(members.count);
    ends.push(joints.count);
    assemblyCounts.items[bodies.int(members.items[first], BodyRecord.island)] = 0;
  }
  for (let i = 2; i < ends.count; i += 2)
    assemblyCounts.items[bodies.int(members.items[ends.items[i - 2]], BodyRecord.island)]++;
}

function visit(simulation: Simulation, body: number): void {
  if (simulation.bodies.int(body, BodyRecord.mark) !== 0 || !simulation.isDynamic(body)) return;
  members.push(body);
  simulation.bodies.setInt(body, BodyRecord.mark, members.count);
}

/** For the assembly whose ends are at `at`. */
function isTooDense(simulation: Simulation, at: number): boolean {
  const { bodies, constraintEdges } = simulation;
  const firstBody = ends.items[at - 2];
  ids.clear();
  pairs.clear();
  for (let i = firstBody; i < ends.items[at]; i++) ids.push(bodies.int(members.items[i], BodyRecord.id));
  for (let i = ends.items[at - 1]; i < ends.items[at + 1]; i++) {
    const joint = joints.items[i];
    for (let side = 0; side < 2 && isBetweenMembers(simulation, joint); side++) {
      pairs.push(bodies.int(constraintEdges.across(2 * joint + side), BodyRecord.mark) - 1 - firstBody);
    }
  }
  onScratchRelease(releaseOrdering);
  return ordering.run(ids, pairs) >= 0;
}
