/**
 * The last resort, for a body that is jammed or has been hit too often in one step: it is carried by what it hit, as a
 * part of it, until the step ends. Two bodies that move as one cannot pass through each other, and the next step's solver
 * sees their contact. The method is Provot's *rigid impact zones*.
 *
 * The lesser of two carriers joins the greater, with all that it carries and all that is jointed to it. So zones only
 * grow, and the step comes to an end.
 */

import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyRecord } from '../bodies/body-record';
import { ConstraintRecord } from '../constraint-record';
import type { Simulation } from '../simulation';
import type { HitFinder } from './find-hits';
import type { Hit } from './hits';
import type { Path } from './path';

/** How often a body may go from one piece of scenery to another. After that, only what stands still takes it. */
const MAX_CARRIERS = 3;

const members: Path[] = [];
const rotation = new Quat();
const motion = new Vec3();
const turn = new Vec3();

/**
 * Makes the two bodies of a hit move as one. Returns false if scenery that holds them will not have it. A hit that is not
 * resolved has left paths that open joints, so then what is jointed to the greater body is carried too.
 */
export function joinZones(
  simulation: Simulation,
  finder: HitFinder,
  { pathA, pathB }: Hit,
  isResolved: boolean,
): boolean {
  const isGreaterA = outranks(simulation, pathA, pathB);
  const lesser = isGreaterA ? pathB : pathA;
  const greater = isGreaterA ? pathA : pathB;
  let carrier = greater.carrier ?? greater;
  const former = lesser.carrier ?? lesser;
  if (!lesser.isFree || carrier === former) return false;
  if (lesser.carrierCount >= MAX_CARRIERS && !former.isFree) {
    if (simulation.isAwake(carrier.slot) || !simulation.isAwake(former.slot)) return false;
  }

  const { paths } = finder;
  const seeds = add(former.isFree ? former : lesser, 0);
  const count = gather(simulation, finder, isResolved || !carrier.isFree ? seeds : add(carrier, seeds));
  let anchor: Path | null = null;
  for (let i = 0; i < count; i++) {
    const path = members[i];
    // Locks hold a body to the world, and a joint may hold it to scenery.
    const holder = path.isFree
      ? simulation.bodies.int(path.slot, BodyRecord.locks)
        ? paths.of(simulation, NONE)
        : null
      : path;
    if (holder !== null && (anchor === null || holder.id < anchor.id)) anchor = holder;
    path.isGathered = false;
  }
  carrier = anchor ?? carrier;
  carrier.isCarrier = true;
  for (let i = 0; i < count; i++) {
    const path = members[i];
    if (!path.isFree || path === carrier) continue;
    path.carrier = carrier;
    path.carrierCount++;
    follow(simulation, finder, path);
  }
  return true;
}

/** After a path has changed: takes along all that it carries. */
export function carryAlong(simulation: Simulation, finder: HitFinder, carrier: Path): void {
  const { items, count } = finder.paths;
  for (let i = 0; i < count; i++) if (items[i].carrier === carrier) follow(simulation, finder, items[i]);
}

/**
 * Scenery comes first, then size: a small carrier's turn would swing a large body far. Between two pieces of scenery, the
 * body that has changed carriers less is the one to change.
 */
function outranks({ bodies }: Simulation, a: Path, b: Path): boolean {
  const first = a.carrier ?? a;
  const second = b.carrier ?? b;
  if (first.isFree !== second.isFree) return second.isFree;
  if (!first.isFree && a.isFree !== b.isFree) return b.isFree;
  const lead = first.isFree
    ? bodies.float(first.slot, BodyRecord.reach) - bodies.float(second.slot, BodyRecord.reach) ||
      bodies.double(first.slot, BodyRecord.mass) - bodies.double(second.slot, BodyRecord.mass)
    : a.carrierCount - b.carrierCount;
  return (lead || b.id - a.id) > 0;
}

/** Adds to the first `members` all that is jointed to them or carried by them, and so on. Ropes and springs do not count. */
function gather(simulation: Simulation, { paths }: HitFinder, seeds: number): number {
  const { constraints, constraintEdges: edges } = simulation;
  let count = seeds;
  for (let i = 0; i < count; i++) {
    const path = members[i];
    if (!path.isFree) continue;
    for (let k = 0; path.isCarrier && k < paths.count; k++)
      if (paths.items[k].carrier === path) count = add(paths.items[k], count);
    for (let end = edges.first(path.slot); end !== NONE; end = edges.next(end)) {
      const joint = edgeOf(end);
      if (constraints.int(joint, ConstraintRecord.isActive) && !constraints.int(joint, ConstraintRecord.isSlack))
        count = add(paths.of(simulation, edges.across(end)), count);
    }
  }
  return count;
}

function add(path: Path, count: number): number {
  if (path.isGathered) return count;
  path.isGathered = true;
  members[count] = path;
  return count + 1;
}

function follow(simulation: Simulation, finder: HitFinder, path: Path): void {
  const { rest } = path.advance(finder.paths);
  const lead = (path.carrier as Path).advance(finder.paths).rest;
  path.rewind(simulation);
  motion.rotate(rotation.setRotationVector(turn.copy(lead.turn)), motion.sub(rest.center, lead.center));
  motion.add(motion, lead.center).add(motion, lead.motion).sub(motion, rest.center);
  path.stray +=
    motion.distance(rest.motion) + simulation.bodies.float(path.slot, BodyRecord.coreReach) * turn.distance(rest.turn);
  rest.motion.copy(motion);
  rest.turn.copy(turn);
  path.commit(simulation);
  finder.addWaiting(simulation, path);
}
