/**
 * The paths that characters take, so that they meet the triggers on the way.
 *
 * A step's moves are gathered into one trail for each mover, which the step's trigger pass sweeps along with everything
 * else that moved. A move between two steps is swept at once, and leaves a note of each trigger that it met for the next
 * step to report. So no trail outlasts a step.
 */

import { isConvex } from '../../collision/shapes/shape';
import { BodyRecord } from '../../dynamics/bodies/body-record';
import { isInPlay } from '../../dynamics/bodies/colliders';
import { OverlapFlag, OverlapRecord } from '../../dynamics/overlap-record';
import type { Simulation } from '../../dynamics/simulation';
import { addOverlap, type BentPaths, findCandidates, lookUpOverlap, wasInside } from '../../dynamics/triggers';
import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { Stage } from '../../world/context';
import { MoverFlag, MoverRecord } from '../movers/mover-record';
import type { Movers } from '../movers/movers';
import { getFeet } from '../movers/placement';
import { getGroundVelocity } from '../movers/riding';
import type { Walker } from '../walk/walker';
import { Passage, passagesMeet } from './passage';
import { Trail } from './trail';

/** Metres. A mover that is further than this from where its trail has left it was teleported. */
const TELEPORT_DISTANCE = 1e-6;

enum Phase {
  /** Users' code may still teleport a mover. */
  Open,
  Solving,
  /** The trails are those of the step that has just been solved. */
  Finished,
}

const feet = new Vec3();
const vector = new Vec3();
const pose = new Pose();
const bounds = new Bounds();
const offsets = new Bounds();

export class Trails implements BentPaths {
  /** By mover. */
  private readonly trails: Trail[] = [];
  private readonly loneTrail = new Trail();
  private phase = Phase.Finished;
  private readonly first = new Passage();
  private readonly second = new Passage();
  private readonly candidates = new IntList();

  constructor(private readonly movers: Movers) {}

  /** A world without triggers keeps no trails. */
  get areNeeded(): boolean {
    return this.movers.simulation.triggers.count > 0;
  }

  /** After a walker's move, and before its result is stored. */
  record(mover: number, { frame, route }: Walker): void {
    const { context, table } = this.movers;
    const isInStep = context.stage === Stage.Simulating;
    const trail = isInStep ? this.resume(mover) : this.loneTrail;
    if (!isInStep) trail.start(table.int(mover, MoverRecord.id), frame.position);
    for (let i = 1; i < route.count; i++)
      trail.addLeg(vector.sub(route.points[i], route.points[i - 1]).rotate(frame.rotation, vector));
    if (!isInStep) this.sweepAtOnce(mover, trail);
  }

  beforeSolve(all: readonly { slot: number }[]): void {
    if (!this.areNeeded) return;
    this.open();
    for (let i = 0; i < all.length; i++) this.resume(all[i].slot);
    this.phase = Phase.Solving;
  }

  /** Once every mover is where the step leaves it. */
  afterSolve(all: readonly { slot: number }[]): void {
    for (let i = 0; i < all.length && this.phase === Phase.Solving; i++)
      this.trails[all[i].slot].finish(getFeet(this.movers, all[i].slot, feet));
    this.phase = Phase.Finished;
  }

  /** Forgets the last step's trails, if that is still to do. */
  private open(): void {
    if (this.phase !== Phase.Finished) return;
    for (let i = 0; i < this.trails.length; i++) this.trails[i].owner = 0;
    this.phase = Phase.Open;
  }

  /** A mover's trail in this step. One that a teleport has cut off is swept now, and a new one begun. */
  private resume(mover: number): Trail {
    const { movers, trails } = this;
    this.open();
    while (trails.length <= mover) trails.push(new Trail());
    const trail = trails[mover];
    if (this.phase === Phase.Solving) return trail;
    const id = movers.table.int(mover, MoverRecord.id);
    if (trail.owner === id) {
      // A dynamic mover has only planned its way so far.
      const isDynamic = movers.isDynamic(mover);
      if (getFeet(movers, mover, feet).distance(isDynamic ? trail.corners[0] : trail.end) <= TELEPORT_DISTANCE)
        return trail;
      if (!isDynamic) this.sweepAtOnce(mover, trail);
    }
    trail.start(id, getFeet(movers, mover, feet));
    return trail;
  }

  private trailOf(body: number): Trail | null {
    const mover = this.movers.context.bodyOwners[body]?.mover;
    // One that a step leaves out has none.
    return mover && this.trails[mover.slot]?.owner === mover.id ? this.trails[mover.slot] : null;
  }

  has(body: number): boolean {
    return this.trailOf(body) !== null;
  }

  extend(collider: number, out: Bounds): void {
    const trail = this.trailOf(this.movers.simulation.bodyOf(collider));
    if (trail) extendAlong(trail, trail.end, out);
  }

  haveMet(a: number, b: number): boolean {
    return passagesMeet(this.movers.simulation, this.replay(a, this.first), this.replay(b, this.second), false);
  }

  private replay(collider: number, passage: Passage): Passage {
    const { simulation } = this.movers;
    const trail = this.trailOf(simulation.bodyOf(collider));
    passage.stand(simulation, collider);
    if (trail) passage.follow(trail, trail.end);
    passage.replayStep(simulation);
    return passage;
  }

  private sweepAtOnce(mover: number, trail: Trail): void {
    const { movers, candidates, first: own, second: other } = this;
    const { simulation } = movers;
    if (trail.count === 1) return;
    trail.finish(trail.end);
    for (
      let each = simulation.firstCollider(movers.bodyOf(mover));
      each !== NONE;
      each = simulation.nextCollider(each)
    ) {
      if (!isInPlay(simulation, each)) continue;
      own.stand(simulation, each).follow(trail, getFeet(movers, mover, feet));
      extendAlong(trail, feet, own.shape.getBounds(own.whole.getStart(pose), bounds));
      findCandidates(simulation, each, bounds, candidates);
      for (let i = 0; i < candidates.count; i++) {
        const overlap = lookUpOverlap(simulation, candidates.items[i]);
        if (wasInside(simulation, overlap)) continue;
        this.predict(other.stand(simulation, candidates.items[i]), mover);
        const isOwnB = isConvex(own.shape);
        if (passagesMeet(simulation, isOwnB ? other : own, isOwnB ? own : other, true))
          noteCrossing(simulation, each, other.collider, overlap);
      }
    }
  }

  /**
   * Has a collider go on at its velocity, as the mover's ground sees it, for as long as the move takes. Otherwise a
   * character would catch up with a trigger that keeps ahead of it, merely by moving first.
   */
  private predict({ collider, whole }: Passage, mover: number): void {
    const { movers } = this;
    const { simulation, table } = movers;
    const body = simulation.bodyOf(collider);
    if (!simulation.isAwake(body)) return;
    const { motion, center } = whole;
    simulation.bodies.vector(body, BodyRecord.linearVelocity, motion);
    motion
      .sub(motion, getGroundVelocity(movers, mover, vector))
      .scale(motion, table.double(mover, MoverRecord.moveTime));
    // A controller that has made its move is already at the end of it.
    const owner = movers.context.bodyOwners[body]?.mover.slot;
    if (owner && !movers.isDynamic(owner) && movers.hasFlag(owner, MoverFlag.Moved)) center.sub(center, motion);
  }
}

/** Takes bounds from where the feet are to everywhere on a trail. */
function extendAlong(trail: Trail, from: Vec3, out: Bounds): void {
  offsets.clear();
  for (let i = 0; i < trail.count; i++) offsets.includePoint(vector.sub(trail.corners[i], from));
  out.min.add(out.min, offsets.min);
  out.max.add(out.max, offsets.max);
}

/** `known` is the pair's overlap, if it has one. */
export function noteCrossing(simulation: Simulation, collider: number, other: number, known: number): void {
  const overlap = known || addOverlap(simulation, collider, other);
  if (overlap === NONE) return;
  const flags = OverlapFlag.Crossed | (known ? 0 : OverlapFlag.Unreported);
  simulation.overlaps.setBits(overlap, OverlapRecord.flags, flags, true);
  simulation.changedColliders.add(collider);
}

/** What a collider has met in moves since the last step. */
export function listCrossings({ overlaps, overlapEdges }: Simulation, collider: number): number[] {
  const crossed = [];
  for (let end = overlapEdges.first(collider); end !== NONE; end = overlapEdges.next(end)) {
    if (overlaps.hasBits(edgeOf(end), OverlapRecord.flags, OverlapFlag.Crossed)) crossed.push(overlapEdges.across(end));
  }
  return crossed;
}
