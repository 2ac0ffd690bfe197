/**
 * A group is the awake bodies of one level, with the constraints among them and those between them and scenery. The
 * first group takes the world's own substeps. It also holds the kinematic bodies, and the constraints that span two levels.
 */

import { IntList } from '../../math/int-list';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { ManifoldFlag, ManifoldRecord } from '../contacts/contact-record';
import type { Simulation } from '../simulation';
import { WorldRecord } from '../world-record';

export class Group {
  /** A multiple of the world's own. */
  substeps = 0;
  /** As in `BodyRecord`, but never 0. */
  stiffness = 0;
  readonly bodies = IntList.scratch();
  readonly manifolds = IntList.scratch();
  readonly constraints = IntList.scratch();
  /** The bodies of its rows. */
  readonly visitors = IntList.scratch();
  /** A bit for each of the solver's kinds that has constraints in it. */
  kinds = 0;
  /** Whether the Jacobians of any of those turn, so that each substep needs a pass to warm start it. */
  turns = false;
  // Where it stands in the solver's lists. Copies of the kinematic bodies that it touches, its guests, follow its own.
  firstBody = 0;
  firstGuest = 0;
  endBody = 0;
  firstLane = 0;
  endLane = 0;
  firstJointLane = 0;
  /** Joints that are solved exactly come last, and of those, the ones with no axis. */
  firstExactLane = 0;
  firstPlainLane = 0;
  endJointLane = 0;
  firstRow = 0;
  firstAimedRow = 0;
  endRow = 0;
}

/** Those of the step in hand are the first `count`. */
export const groups = { items: [new Group()], count: 0, areCoupled: false };

/** The end of the bodies that a group's constraints may hold. Those of the first group may span two levels. */
export const endOfReach = (group: Group): number =>
  (group === groups.items[0] && groups.areCoupled ? groups.items[groups.count - 1] : group).endBody;

function addGroup(substeps: number, stiffness: number): Group {
  groups.items[groups.count] ??= new Group();
  const group = groups.items[groups.count++];
  group.substeps = substeps;
  group.stiffness = stiffness;
  group.bodies.clear();
  group.manifolds.clear();
  group.constraints.clear();
  group.visitors.clear();
  group.firstRow = group.firstAimedRow = group.endRow = 0;
  return group;
}

export function groupOf(simulation: Simulation, body: number): Group {
  const { bodies } = simulation;
  const { items } = groups;
  const base = items[0].substeps;
  const wanted = bodies.int(body, BodyRecord.substeps);
  if (wanted <= base || !simulation.isDynamic(body)) return items[0];
  const substeps = base * Math.ceil(wanted / base);
  const stiffness = Math.max(base, bodies.int(body, BodyRecord.stiffness));
  for (let i = 1; i < groups.count; i++) {
    if (items[i].substeps === substeps && items[i].stiffness === stiffness) return items[i];
  }
  return addGroup(substeps, stiffness);
}

function groupBetween(simulation: Simulation, a: number, b: number): Group {
  if (!simulation.isDynamic(a)) return groupOf(simulation, b);
  const group = groupOf(simulation, a);
  if (!simulation.isDynamic(b) || group === groupOf(simulation, b)) return group;
  groups.areCoupled = true;
  return groups.items[0];
}

/** Leaves the force of a pressed spring as it was, if its group is stiffer than its last. See preload.ts. */
function addSlack({ manifolds: { f32 } }: Simulation, manifold: number, group: Group): void {
  const at = manifold * ManifoldRecord.size;
  const former = f32[at + ManifoldRecord.stiffness] / group.stiffness;
  const felt = -f32[at + ManifoldRecord.separation] - f32[at + ManifoldRecord.slack];
  if (!(former > 0 && former < 1 && felt > 0)) return;
  f32[at + ManifoldRecord.slack] += felt * (1 - former * former);
  f32[at + ManifoldRecord.stiffness] = group.stiffness;
}

function claimManifolds(simulation: Simulation, group: Group): void {
  const { contactEdges, manifolds, awakeManifolds } = simulation;
  for (let i = 0; i < group.bodies.count; i++) {
    const body = group.bodies.items[i];
    for (let end = contactEdges.first(body); end !== NONE; end = contactEdges.next(end)) {
      const first = simulation.firstManifold(edgeOf(end));
      // Each contact is taken from its end at B.
      if (first === NONE || groupBetween(simulation, contactEdges.across(end), body) !== group || !(end & 1)) continue;
      for (let each = first; each !== NONE; each = simulation.nextManifold(each)) {
        if (!awakeManifolds.has(each)) continue;
        manifolds.setBits(each, ManifoldRecord.flags, ManifoldFlag.Claimed, true);
        group.manifolds.push(each);
        addSlack(simulation, each, group);
      }
    }
  }
}

/** Sorts everything that is awake into `groups`. */
export function dealGroups(simulation: Simulation): void {
  const { awakeBodies, awakeManifolds, awakeConstraints, manifolds, constraintEdges } = simulation;
  const base = simulation.world.int(0, WorldRecord.substeps);
  groups.count = 0;
  groups.areCoupled = false;
  const first = addGroup(base, base);
  if (!simulation.world.int(0, WorldRecord.hasLevels)) {
    first.bodies.copy(awakeBodies);
    first.manifolds.copy(awakeManifolds);
    first.constraints.copy(awakeConstraints);
    return;
  }
  for (let i = 0; i < awakeBodies.count; i++) groupOf(simulation, awakeBodies.i32[i]).bodies.push(awakeBodies.i32[i]);
  // Most manifolds are usually the first group's, so only the others are looked for.
  for (let i = 1; i < groups.count; i++) claimManifolds(simulation, groups.items[i]);
  for (let i = 0; i < awakeManifolds.count; i++) {
    const manifold = awakeManifolds.i32[i];
    if (!manifolds.hasBits(manifold, ManifoldRecord.flags, ManifoldFlag.Claimed)) first.manifolds.push(manifold);
    else manifolds.setBits(manifold, ManifoldRecord.flags, ManifoldFlag.Claimed, false);
  }
  for (let i = 0; i < awakeConstraints.count; i++) {
    const joint = awakeConstraints.i32[i];
    groupBetween(simulation, constraintEdges.nodeA(joint), constraintEdges.nodeB(joint)).constraints.push(joint);
  }
}
