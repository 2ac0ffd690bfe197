/** Sweeps pairs of colliders along what is left of their paths. It reads poses and writes only hits, so any order will do. */

import { Tree } from '../../collision/broadphase/proxy';
import { timeOfImpact } from '../../collision/casts/time-of-impact';
import type { ConvexShape } from '../../collision/shapes/shape';
import { Bounds } from '../../math/bounds';
import { IntList } from '../../math/int-list';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { BodyFlag, BodyRecord } from '../bodies/body-record';
import { ColliderRecord, isSolid } from '../bodies/collider-record';
import { getColliderPose, getPoseFromCenter } from '../bodies/poses';
import { ContactPoints } from '../contacts/contact-points';
import { ContactRecord, ManifoldFlag, ManifoldRecord } from '../contacts/contact-record';
import { findContact, suitsB } from '../contacts/contacts';
import { canTouch } from '../contacts/filter';
import { isInNeighbour } from '../contacts/seams';
import type { Simulation } from '../simulation';
import { isPressed } from '../statics/contact-forces';
import { FORESEEN_RADII } from '../tolerances';
import { type Hit, Hits } from './hits';
import { type Path, Paths } from './path';
import { getPathBounds } from './swept-bounds';
import { getAllowedDepth, getLenientDepth } from './tolerances';

/** A pair that was clear is not swept again until its paths have strayed by this share of the depth that it is allowed. */
const STRAY_SHARE = 0.5;

/** The share of the allowed depth by which a body that is already that deep in a drum's wall may creep on. */
const CREEP_SHARE = 1 / 8;

/** A hit after this share of the step is left to the next. */
const LATEST = 1 - 1e-7;

const reader = new ContactPoints();
const pose = new Pose();
const bounds = new Bounds();
const fat = new Bounds();
const offset = new Vec3();
const motion = new Vec3();

export class HitFinder {
  readonly paths = new Paths();
  readonly hits = new Hits();
  private readonly waiting: Path[] = [];
  private waitingCount = 0;
  private readonly givenUp = new IntList();
  private readonly candidates = new IntList();

  reset({ bodies }: Simulation): void {
    this.paths.reset(bodies.count);
    this.paths.time = 0;
    this.hits.clear();
    this.givenUp.clear();
  }

  /** Leaves a pair unswept for the rest of the step. */
  giveUp(a: number, b: number): void {
    this.givenUp.push(a);
    this.givenUp.push(b);
  }

  /** Sweeps a pair that may touch. A and B are as in its contact. One that no contact has looked ahead for gets no lenience. */
  sweepPair(simulation: Simulation, a: number, b: number, isUnforeseen = false): void {
    const { shapes, colliders } = simulation;
    const { paths, hits } = this;
    if (!paths.find(simulation.bodyOf(b))?.version && isProvenClear(simulation, a, b)) return;
    const pathA = paths.of(simulation, simulation.bodyOf(a));
    const pathB = paths.of(simulation, simulation.bodyOf(b));
    if ((pathA.carrier ?? pathA) === (pathB.carrier ?? pathB)) return;
    const isInDrum = pathA.isDrum || pathB.isDrum;
    let depth = getAllowedDepth(simulation, a, b);
    const speed = pathA.rest.motion.distance(pathB.rest.motion) / (1 - paths.time);
    if (!isUnforeseen && !isInDrum && speed < FORESEEN_RADII * colliders.float(b, ColliderRecord.innerRadius))
      depth = Math.max(depth, getLenientDepth(simulation, a, b));
    if (isFarOff(simulation, a, pathA, b, pathB, depth)) return;
    const manifold = simulation.firstManifold(findContact(simulation, a, b));
    if (this.isGivenUp(a, b) || isLeftToModifier(simulation, manifold)) return;
    if (isInDrum && getOverlap(simulation, manifold) > depth) depth *= CREEP_SHARE;

    const hit = hits.draft;
    hit.fraction = 1;
    getPoseFromCenter(simulation, a, pathA.rest.local);
    getPoseFromCenter(simulation, b, pathB.rest.local);
    // A slow press sinks into what it crushes, and that is no hit.
    const isSolversOwn = pathA.version + pathB.version === 0 && simulation.isAwake(pathA.slot);
    if (isSolversOwn && !isInDrum && isPressed(simulation, manifold)) {
      if (isPinned(simulation, pathA, pathB, manifold)) return;
      depth = Math.max(depth, simulation.contactOffset);
    }
    const axis = manifold === NONE ? null : simulation.manifolds.vector(manifold, ManifoldRecord.normal, offset);
    if (!timeOfImpact(shapes[a], pathA.rest, shapes[b] as ConvexShape, pathB.rest, depth, hit, axis)) return;
    hit.time = paths.time + hit.fraction * (1 - paths.time);
    if (!(hit.time < LATEST)) return;
    if (!isInDrum && (isInsideWall(simulation, a, b, hit) || isInsideWall(simulation, b, a, hit))) return;
    hit.a = a;
    hit.b = b;
    hit.idA = colliders.int(a, ColliderRecord.id);
    hit.idB = colliders.int(b, ColliderRecord.id);
    hit.pathA = pathA;
    hit.pathB = pathB;
    hits.keep();
  }

  /** Whether `sweepWaiting` passes over a pair, because its paths are all but as the solver left them. */
  isSpared(simulation: Simulation, a: number, pathA: Path | null, b: number, pathB: Path | null): boolean {
    return (pathA?.stray ?? 0) + (pathB?.stray ?? 0) < STRAY_SHARE * getAllowedDepth(simulation, a, b);
  }

  /** Has `sweepWaiting` sweep a path against everything near it, and makes its fat bounds hold it for the others. */
  addWaiting(simulation: Simulation, path: Path): void {
    const { broadphase, awakeColliders } = simulation;
    if (!path.isWaiting) this.waiting[this.waitingCount++] = path;
    path.isWaiting = true;
    for (let each = simulation.firstCollider(path.slot); each !== NONE; each = simulation.nextCollider(each)) {
      if (!awakeColliders.has(each)) continue;
      broadphase.getBounds(each, fat);
      if (fat.contains(getPathBounds(simulation, each, path.rest, bounds).inflate(simulation.contactOffset))) continue;
      broadphase.move(each, bounds);
      path.isStretched = true;
    }
  }

  sweepWaiting(simulation: Simulation): void {
    while (this.waitingCount > 0) {
      const path = this.waiting[--this.waitingCount];
      for (let each = simulation.firstCollider(path.slot); each !== NONE; each = simulation.nextCollider(each)) {
        if (isSolid(simulation.colliders, each)) this.sweepCollider(simulation, each, path);
      }
      path.isWaiting = false;
    }
  }

  private isGivenUp(a: number, b: number): boolean {
    const { items, count } = this.givenUp;
    for (let i = 0; i < count; i += 2) if (items[i] === a && items[i + 1] === b) return true;
    return false;
  }

  private sweepCollider(simulation: Simulation, collider: number, path: Path): void {
    const { paths, candidates } = this;
    const trees = path.isFree ? Tree.Static | Tree.Moving : Tree.Moving;
    simulation.broadphase.query(getPathBounds(simulation, collider, path.rest, bounds), trees, candidates.clear());
    for (let i = 0; i < candidates.count; i++) {
      const other = candidates.items[i];
      const otherPath = paths.find(simulation.bodyOf(other));
      // One that still waits will find this pair itself.
      if (otherPath?.isWaiting || !(path.isFree || paths.of(simulation, simulation.bodyOf(other)).isFree)) continue;
      const isB = suitsB(simulation, collider, other);
      const a = isB ? other : collider;
      const b = isB ? collider : other;
      if (path.version > 0 && this.isSpared(simulation, a, path, b, otherPath)) continue;
      if (canTouch(simulation, a, b)) this.sweepPair(simulation, a, b, path.version === 0);
    }
  }
}

/** Whether the pair hardly moves, by any motion that counts, or the balls that hold the two never meet. */
function isFarOff(simulation: Simulation, a: number, pathA: Path, b: number, pathB: Path, allowed: number): boolean {
  const { colliders } = simulation;
  const reachA = colliders.float(a, ColliderRecord.coreReach);
  const reachB = colliders.float(b, ColliderRecord.coreReach);
  const squared = motion.sub(pathB.rest.motion, pathA.rest.motion).lengthSquared();
  if (Math.sqrt(squared) + reachA * pathA.rest.turn.length() + reachB * pathB.rest.turn.length() < allowed) return true;
  if (pathA.isDiscrete || pathB.isDiscrete) {
    const counted = pathA.isDiscrete ? pathB : pathA;
    if (counted.isDiscrete || counted.getTravel(simulation) < allowed) return true;
  }
  offset.sub(pathB.rest.center, pathA.rest.center);
  if (squared > 0) offset.addScaled(offset, motion, Math.max(0, Math.min(1, -offset.dot(motion) / squared)));
  const roundings = colliders.float(a, ColliderRecord.rounding) + colliders.float(b, ColliderRecord.rounding);
  return offset.length() > reachA + reachB + roundings - allowed;
}

/**
 * Whether the hit is on a face between two blocks of a wall, which the rider began the step deep inside. It meets such
 * faces on its way out.
 */
function isInsideWall(simulation: Simulation, block: number, rider: number, { point }: Hit): boolean {
  const { contacts, contactEdges, manifolds, shapes } = simulation;
  const wall = simulation.bodyOf(block);
  if (
    (simulation.isDynamic(wall) && !simulation.hasFlag(wall, BodyFlag.Compound)) ||
    !simulation.isDynamic(simulation.bodyOf(rider))
  )
    return false;
  const depth = Math.max((shapes[rider] as ConvexShape).innerRadius, simulation.contactOffset);
  for (let end = contactEdges.first(simulation.bodyOf(rider)); end !== NONE; end = contactEdges.next(end)) {
    const manifold = simulation.firstManifold(edgeOf(end));
    const other = contactEdges.across(end);
    if (manifold === NONE || !isOneWall(simulation, wall, other)) continue;
    if (contacts.int(edgeOf(end), ContactRecord.colliders + (end & 1)) !== rider) continue;
    reader.open(simulation, edgeOf(end), true);
    for (let i = manifolds.int(manifold, ManifoldRecord.pointCount) - 1; i >= 0; i--) {
      if (reader.read(simulation, manifold, i).separation < -depth)
        return isInNeighbour(simulation, block, rider, point);
    }
  }
  return false;
}

/** Scenery of one type makes one wall. A press is no part of the floor that it comes down on. */
const isOneWall = (simulation: Simulation, a: number, b: number): boolean =>
  a === b || (!simulation.isDynamic(a) && simulation.typeOf(a) === simulation.typeOf(b));

/** Metres, as the solver left a manifold. */
const getOverlap = ({ manifolds }: Simulation, manifold: number): number =>
  -manifolds.float(manifold, ManifoldRecord.separation);

/** Whether scenery has crushed a body against its locks. No path would part them. */
function isPinned(simulation: Simulation, pathA: Path, pathB: Path, manifold: number): boolean {
  if (pathA.isDynamic || !simulation.bodies.int(pathB.slot, BodyRecord.locks)) return false;
  return getOverlap(simulation, manifold) > Math.max(simulation.contactOffset, pathA.getTravel(simulation));
}

/** Only for the path that the solver gave B. */
function isProvenClear(simulation: Simulation, a: number, b: number): boolean {
  const { clearPaths, colliders, shapes } = simulation;
  const record = clearPaths.find(b, a);
  const { clearances } = clearPaths;
  if (record < 0 || clearances === null) return false;
  clearances.reach = colliders.float(b, ColliderRecord.coreReach);
  return clearances.isClear(record, shapes[b] as ConvexShape, getColliderPose(simulation, b, pose));
}

/** Whether a contact modifier has let the two into each other, as a one-way platform does. */
function isLeftToModifier(simulation: Simulation, firstManifold: number): boolean {
  if (simulation.modifiableContacts.count === 0) return false;
  for (let each = firstManifold; each !== NONE; each = simulation.nextManifold(each)) {
    if (simulation.manifolds.hasBits(each, ManifoldRecord.flags, ManifoldFlag.Disabled)) return true;
  }
  return false;
}
