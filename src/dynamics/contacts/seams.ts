/**
 * Puts a contact that may lie on a seam between colliders through internal-edge removal (`internal-edges.ts`).
 *
 * Either collider may be the ground, together with its neighbours, and the other is then the rider. No other contact's
 * manifolds are read, so the result does not depend on the order in which contacts are found.
 */

import { holdsPoint } from '../../collision/casts/ray';
import { Ground } from '../../collision/narrowphase/ground';
import { removeInternalEdges } from '../../collision/narrowphase/internal-edges';
import { ContactPatches } from '../../collision/narrowphase/manifold';
import { SolidPiece } from '../../collision/narrowphase/solid-piece';
import { SEAM_WIDTH } from '../../collision/narrowphase/tolerances';
import { BoxShape } from '../../collision/shapes/box';
import { type ConvexShape, isConvex, isSurface, ShapeKind } from '../../collision/shapes/shape';
import { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { BodyFlag, BodyType } from '../bodies/body-record';
import { getColliderPose, getPointVelocity } from '../bodies/poses';
import type { Simulation } from '../simulation';
import { StepRecord } from '../solver/solver-memory';
import { SLOP } from '../tolerances';
import { isSolidTo, listPassingPairs, NeighbourSearch } from './neighbours';

export enum SeamVerdict {
  Real,
  /** The patches have been replaced. */
  Corrected,
  /** The patches are as they were, and none of them is to be felt. */
  Ghost,
}

/** The share of its depth by which the middle of a patch may lie off the surface. */
const OFF_SURFACE_SHARE = 0.5;

/** A rider that is sunk by this share of its inner radius has been forced in. One that slides over a seam is far less deep. */
const PRESSED_SHARE = 0.25;

/** The cosine of the angle, about 0.001°, within which a normal that was found twice is the same. */
const UNCHANGED = 1 - 1e-10;

/** Metres. A plane is taken as a cube that reaches this far to either side of the rider. */
const PLANE_REACH = 1e4;

const planeCube = new BoxShape(new Vec3(PLANE_REACH, PLANE_REACH, PLANE_REACH));
/** By their place in the ground. */
const solids: SolidPiece[] = [];
const search = new NeighbourSearch();
const corrected = new ContactPatches();
const pose = new Pose();
const point = new Vec3();
const vector = new Vec3();

/** The ground on one side of a contact. It takes in the collider's neighbours as they are asked for. */
class ColliderGround extends Ground {
  /** Null between calls, so that a world which is dropped can be collected. */
  simulation: Simulation | null = null;
  collider = NONE;
  riderCollider = NONE;
  readonly riderPose = new Pose();

  open(simulation: Simulation, collider: number, rider: number): this {
    getColliderPose(simulation, rider, this.riderPose);
    this.simulation = simulation;
    this.collider = collider;
    this.riderCollider = rider;
    this.rider = simulation.shapes[rider] as ConvexShape;
    this.margin = this.gap = this.count = 0;
    return this;
  }

  override extendTo(place: Vec3): void {
    const simulation = this.simulation as Simulation;
    this.riderPose.toWorld(place, search.point);
    search.range = SEAM_WIDTH;
    search.run(simulation, this.collider, NONE);
    const { items, count } = search.found.sort(simulation.isColliderOlder);
    for (let i = 0; i < count; i++) {
      let known = 0;
      while (known < this.count && this.pieces[known].owner !== items[i]) known++;
      if (known === this.count && isSolidTo(simulation, items[i], this.riderCollider)) this.take(simulation, items[i]);
    }
  }

  take(simulation: Simulation, collider: number): void {
    const { count, gap, riderPose } = this;
    let shape = simulation.shapes[collider];
    getColliderPose(simulation, collider, pose);
    if (shape.kind === ShapeKind.Plane) {
      pose.toLocal(riderPose.position, vector).y = -PLANE_REACH;
      pose.position.copy(pose.toWorld(vector, vector));
      shape = planeCube;
    }
    if (isSurface(shape)) {
      if (collider !== this.collider) simulation.surfaceMemo.pair = NONE;
      this.gap = this.margin;
      shape.gather(pose, riderPose, simulation.surfaceMemo, this);
      this.gap = gap;
    } else {
      while (solids.length <= count) solids.push(new SolidPiece());
      this.add(solids[count].place(shape as ConvexShape, pose, riderPose));
    }
    for (let i = count; i < this.count; i++) this.pieces[i].owner = collider;
  }
}

const ground = new ColliderGround();

/** Takes the patches that the narrowphase has just found for the colliders of a contact. There must be one. */
export function correctAtSeams(
  simulation: Simulation,
  a: number,
  b: number,
  patches: ContactPatches,
  isMidStep = false,
): SeamVerdict {
  search.skipsMoved = isMidStep;
  return judge(simulation, a, b, true, patches) || judge(simulation, b, a, false, patches);
}

/** For a sweep: whether a point of the world is in a solid neighbour of `collider` that the rider can touch. */
export function isInNeighbour(simulation: Simulation, collider: number, rider: number, place: Vec3): boolean {
  listPassingPairs(simulation);
  search.skipsKinematic = false;
  search.skipsMoved = true;
  const { pieces, riderPose } = ground.open(simulation, collider, rider);
  ground.extendTo(riderPose.toLocal(place, point));
  ground.simulation = null;
  for (let i = 0; i < ground.count; i++) if (pieces[i].isSolid && pieces[i].touches(point)) return true;
  return false;
}

/** Most contacts are settled here: no neighbour's box stands out ahead of them. `isA` says which side `collider` is. */
function judge(simulation: Simulation, collider: number, rider: number, isA: boolean, patches: ContactPatches) {
  const { shapes } = simulation;
  const body = simulation.bodyOf(collider);
  if (simulation.isDynamic(body) && !simulation.hasFlag(body, BodyFlag.Compound)) return SeamVerdict.Real;
  if (shapes[collider].kind === ShapeKind.Plane || !(isA || isConvex(shapes[rider]))) return SeamVerdict.Real;
  for (let i = 0; i < patches.count; i++) {
    const patch = patches.manifolds[i];
    const gap = patch.separations[patch.findCenter(isA, search.point)];
    // The surface of a solid that has swallowed the rider may be beyond the rider's bounds, and so beyond its contacts.
    const isShallow = gap > -(shapes[rider] as ConvexShape).innerRadius;
    // A press that has come down to the floor must not hide it, or the way out would lead through the floor.
    const isPressedIn = gap < -PRESSED_SHARE * (shapes[rider] as ConvexShape).innerRadius;
    search.skipsKinematic = isPressedIn && simulation.typeOf(body) === BodyType.Static;
    search.normal.scale(patch.normal, isA ? 1 : -1);
    search.range = SEAM_WIDTH + OFF_SURFACE_SHARE * Math.max(0, -gap);
    search.run(simulation, collider, isShallow ? rider : NONE);
    if (search.ahead.count > 0 && simulation.typeOf(body) === BodyType.Static && isSwallowed(simulation, rider)) {
      search.skipsKinematic = true;
      search.run(simulation, collider, NONE);
    }
    if (search.ahead.count === 0) continue;
    if (patches.count === 1 && gap > SLOP) {
      // A contact that a box covers, and that is closing too slowly to act in this step, is not worth correcting.
      getPointVelocity(simulation, body, search.point, vector);
      vector.sub(vector, getPointVelocity(simulation, simulation.bodyOf(rider), search.point, point));
      const travel = vector.dot(search.normal) * simulation.solver.step.f32[StepRecord.dt];
      if (gap > SLOP + 2 * travel && isBoxAhead(simulation, rider)) return SeamVerdict.Ghost;
    }
    const verdict = correct(simulation, collider, rider, isA, patches);
    ground.simulation = null;
    return verdict;
  }
  return SeamVerdict.Real;
}

/** Whether a kinematic neighbour that is ahead holds the rider's centroid. */
function isSwallowed(simulation: Simulation, rider: number): boolean {
  const { items, count } = search.ahead;
  for (let i = 0; i < count; i++) {
    const shape = simulation.shapes[items[i]];
    if (simulation.typeOf(simulation.bodyOf(items[i])) !== BodyType.Kinematic || !isConvex(shape)) continue;
    getColliderPose(simulation, rider, pose).toWorld((simulation.shapes[rider] as ConvexShape).centroid, point);
    if (holdsPoint(shape, getColliderPose(simulation, items[i], pose).toLocal(point, point))) return true;
  }
  return false;
}

function isBoxAhead(simulation: Simulation, rider: number): boolean {
  const { items, count } = search.ahead;
  for (let i = 0; i < count; i++) {
    if (simulation.shapes[items[i]].kind === ShapeKind.Box && isSolidTo(simulation, items[i], rider)) return true;
  }
  return false;
}

function correct(simulation: Simulation, collider: number, rider: number, isA: boolean, patches: ContactPatches) {
  const { riderPose, pieces } = ground.open(simulation, collider, rider);
  ground.margin = ground.gap = patches.margin;
  ground.take(simulation, collider);
  ground.ownCount = ground.count;
  if (isConvex(simulation.shapes[collider])) {
    solids[0].adopt(patches.manifolds[0], isA, riderPose);
    ground.extendTo(solids[0].center);
  } else {
    for (let i = 0; i < patches.count; i++) {
      patches.manifolds[i].findCenter(isA, point);
      ground.extendTo(riderPose.toLocal(point, point));
    }
  }
  if (ground.count === ground.ownCount) return SeamVerdict.Real;
  for (let i = ground.ownCount; i < ground.count; i++) if (pieces[i].isSolid) solids[i].measure(ground);

  const found = removeInternalEdges(ground);
  if (found.count === 0) return SeamVerdict.Ghost;
  if (!isA) found.flip();
  found.write(riderPose, corrected);
  let isSame = corrected.count === patches.count;
  for (let i = 0; isSame && i < patches.count; i++) {
    isSame = corrected.manifolds[i].normal.dot(patches.manifolds[i].normal) > UNCHANGED;
  }
  if (isSame) return SeamVerdict.Real;
  found.write(riderPose, patches);
  return SeamVerdict.Corrected;
}
