/**
 * Internal-edge removal: contact with ground that is made of many pieces, without ghost contacts.
 *
 * Taken alone, every triangle of a mesh and every tile of a floor has sharp edges, and a sliding body would trip on each.
 * A normal is real only if no piece that touches the contact stands out ahead of it. That test needs no connectivity, so
 * it serves T-junctions, separate colliders and the parts of a compound alike. The pieces are taken in turn:
 *
 * 1. A real contact has a *separating plane*, which the whole rider is in front of. A piece behind such a plane adds its
 *    points to that contact, and no normal of its own. This settles flat and convex ground cheaply.
 * 2. Any other piece is measured alone, and its normal is put to the test.
 * 3. A ghost that is behind no plane in the end is given the normal of the face by which the rider should leave it.
 * 4. If that leaves a rider that overlaps the ground with no contact at all, the deepest ghost is kept as it was.
 */

import { IntList } from '../../math/int-list';
import { Vec3 } from '../../math/vec3';
import { type ConvexShape, ShapeKind } from '../shapes/shape';
import { NEAREST_FEATURE } from './clip-faces';
import type { Ground, Piece } from './ground';
import { Patch } from './patch';
import { PatchSet } from './patch-set';
import {
  CROSSWISE,
  DEPTH_ERROR,
  DEPTH_TIE,
  NEARLY_FLUSH,
  SAME_NORMAL,
  SAME_PATCH,
  SEAM_WIDTH,
  SHALLOW_DEPTH,
} from './tolerances';

/** More separating planes than this would cost more to try than they save. */
const MAX_PLANES = 16;

class SeparatingPlane {
  readonly normal = new Vec3();
  /** Metres. All of the piece that gave the plane is at or below this along `normal`. */
  level = 0.5;
  /** Metres. The rider's gap from the plane. */
  distance = 0.5;
  isOnFace = false;
}

const patches = new PatchSet();
const patch = new Patch();
const planes = Array.from({ length: MAX_PLANES }, () => new SeparatingPlane());
let planeCount = 0;
const ghosts = IntList.scratch();
const contact = new Vec3();
const vector = new Vec3();

/** Returns the patches of the ground's own pieces, which last until the next call. Its neighbours only bear witness. */
export function removeInternalEdges(ground: Ground): PatchSet {
  const { pieces, count } = ground;
  patches.count = planeCount = 0;
  patch.margin = ground.margin;
  patch.isUneven = false;
  ghosts.clear();

  // The surest contacts go first, so that their planes spare the other pieces a measurement.
  for (let i = 0; i < count; i++) {
    const piece = pieces[i];
    piece.isUnderRider &&= !isBuried(ground, piece);
    if (piece.isUnderRider) meetFace(ground, i);
  }
  for (let i = 0; i < count; i++) {
    const piece = pieces[i];
    if (!piece.isUnderRider && !joinPlane(ground, i)) meetAlone(ground, i);
    if (piece.distance < ground.gap) ground.gap = piece.distance;
  }
  if (ghosts.count > 0) correctGhosts(ground);
  return patches;
}

/** Whether a piece other than `own` touches `point`, and reaches further along `normal` than `own` does. */
function isCovered(ground: Ground, own: Piece, point: Vec3, normal: Vec3): boolean {
  const limit = own.project(normal).extent + DEPTH_TIE;
  for (let i = 0; i < ground.count; i++) {
    const piece = ground.pieces[i];
    if (piece !== own && piece.project(normal).extent > limit && piece.touches(point)) return true;
  }
  return false;
}

/** Whether a piece ends under another that passes in front of it, as the side of a block does under the next one's top. */
function isBuried({ pieces, count, rider }: Ground, own: Piece): boolean {
  let isPossible = false;
  for (let i = 0; i < count; i++) {
    const piece = pieces[i];
    if (piece.height < -SHALLOW_DEPTH || piece.normal.dot(own.normal) > CROSSWISE) continue;
    // In a trough, most faces are crosswise to most others. This spares trying every pair.
    isPossible ||= own.mayBeBuried(rider);
    if (!isPossible) return false;
    if (isBehind(own, piece) && !isBehind(piece, own)) return true;
  }
  return false;
}

const isBehind = (piece: Piece, other: Piece): boolean =>
  piece.project(other.normal).extent <= other.project(other.normal).extent + DEPTH_ERROR;

function meetFace(ground: Ground, index: number): void {
  const { rider } = ground;
  const piece = ground.pieces[index];
  patch.count = 0;
  patch.normal.copy(piece.normal);
  patch.isOnFaceOfA = true;
  patch.distance = piece.distance;
  if (rider.kind === ShapeKind.Sphere) patch.addNearest(contact.scale(patch.normal, -rider.rounding), NEAREST_FEATURE);
  else piece.clip(rider, patch);
  if (patch.count > 0) accept(ground, index);
  else ground.clearances?.add(patch.normal, piece);
}

function meetAlone(ground: Ground, index: number): void {
  const piece = ground.pieces[index];
  patch.count = 0;
  if (!piece.collide(ground.rider, patch) || (patch.count > 0 && isGhost(ground, piece))) ghosts.push(index);
  else if (patch.count > 0) accept(ground, index);
  // The face's own plane leaves the most room for a rider that is about to move onto it.
  ground.clearances?.add(piece.height > -DEPTH_ERROR ? piece.normal : patch.normal, piece);
}

function isGhost(ground: Ground, piece: Piece): boolean {
  const { normal } = patch;
  // A triangle is too thin to hold a contact that has sunk in, so a face is compared with its neighbours' planes.
  if (patch.isOnFaceOfA && !piece.isSolid) return isBuried(ground, piece);
  if (piece.normal.dot(normal) < -NEARLY_FLUSH) return true;
  const { center } = piece;
  for (let i = 0; i < planeCount; i++) {
    // The patch would push the rider through a face that it rests on, toward an edge that is buried there.
    const plane = planes[i];
    const isOpposed = plane.isOnFace && plane.normal.dot(normal) < -CROSSWISE;
    if (isOpposed && plane.normal.dot(center) <= plane.level + DEPTH_ERROR) return true;
  }
  ground.extendTo(center);
  return isCovered(ground, piece, center, normal);
}

function accept(ground: Ground, index: number): void {
  const piece = ground.pieces[index];
  ground.clearances?.add(patch.normal, piece);
  if (index < ground.ownCount) patches.add(patch, piece.index);
  if (planeCount === MAX_PLANES) return;
  const plane = planes[planeCount++];
  plane.level = piece.project(plane.normal.copy(patch.normal)).extent;
  plane.distance = piece.distance;
  plane.isOnFace = patch.isOnFaceOfA;
}

/** If the piece is behind a separating plane, adds its points along that plane's normal and returns true. */
function joinPlane(ground: Ground, index: number): boolean {
  const piece = ground.pieces[index];
  const { normal } = piece;
  let best = -1;
  let most = -Infinity;
  for (let i = 0; i < planeCount; i++) {
    const plane = planes[i];
    const facing = normal.x * plane.normal.x + normal.y * plane.normal.y + normal.z * plane.normal.z;
    if (facing <= most || piece.project(plane.normal).extent > plane.level + DEPTH_ERROR) continue;
    most = facing;
    best = i;
  }
  if (best < 0) return false;
  if (index >= ground.ownCount) return true;
  // Seen along the plane's normal, a point within the margin shifts sideways by its height times the sine.
  const height = ground.rider.rounding + patch.margin;
  if (piece.asideSquared > height * height * (1 - most * most) + SEAM_WIDTH * SEAM_WIDTH) return true;
  patch.count = 0;
  patch.normal.copy(planes[best].normal);
  patch.isOnFaceOfA = planes[best].isOnFace && most > SAME_PATCH;
  piece.clip(ground.rider, patch);
  patch.distance = planes[best].distance - DEPTH_ERROR;
  patch.raiseToDistance();
  patches.add(patch, piece.index);
  return true;
}

/** The ghosts that seem deep go last, so that there are contacts to judge them by. */
function correctGhosts(ground: Ground): void {
  const { pieces, rider } = ground;
  const firstRound = ghosts.count;
  let deepest = ghosts.items[0];
  for (let i = 0; i < ghosts.count; i++) {
    const index = ghosts.items[i];
    const piece = pieces[index];
    if (piece.distance < pieces[deepest].distance) deepest = index;
    if (index >= ground.ownCount || joinPlane(ground, index)) continue;
    patch.count = 0;
    patch.isOnFaceOfA = true;
    if (!piece.findExit(ground, patch.normal)) piece.collideAnyEdge(rider, patch);
    else piece.clip(rider, patch);
    const isEmbedded = piece.isSolid && isInside(ground, piece);
    if (patch.count === 0) bridgeCrack(piece, rider, isEmbedded && piece.distance < 0);
    if (patch.count === 0 || (patches.count > 0 && isBuried(ground, piece))) continue;
    // Part of the rider can be far below a face's plane without being under the ground, as beside a ledge. Then it does
    // not cut the piece at all, or it is in the thin slice that some other contact is pushing out.
    const depth = -patch.points[patch.findDeepest()];
    if (piece.distance > 0 && depth > DEPTH_ERROR) continue;
    if (depth < SHALLOW_DEPTH - 2 * Math.min(ground.gap, 0)) patches.add(patch, piece.index);
    else if (i < firstRound) ghosts.push(index);
    else if (piece.isSolid ? isEmbedded : !patches.hasEasierWayOut(patch)) patches.add(patch, piece.index);
  }

  // Around a crumpled corner every normal can be a ghost and every face miss. Any way out is better than none.
  const piece = pieces[deepest];
  if (patches.count > 0 || planeCount > 0 || deepest >= ground.ownCount || piece.distance > 0) return;
  piece.collideAnyEdge(rider, patch);
  if (piece.normal.dot(patch.normal) > -NEARLY_FLUSH) patches.add(patch, piece.index);
}

/** Whether the rider is deep in the ground for its thickness, or is pushed back against the piece by another. */
function isInside({ pieces, count, rider, gap }: Ground, own: Piece): boolean {
  for (let i = 0; i < count; i++) {
    if (pieces[i].height > -Infinity && pieces[i].normal.dot(own.normal) < -CROSSWISE) return true;
  }
  return gap < -rider.innerRadius / 2;
}

/**
 * Over a crack, each side makes a ghost of the other. So a lowest point that only just misses a face counts as on it.
 * That of an embedded rider counts wherever it is, since the piece that lies under it may be out of reach.
 */
function bridgeCrack(piece: Piece, rider: ConvexShape, isEmbedded: boolean): void {
  const { normal } = patch;
  if (piece.isSolid && !isEmbedded && piece.normal.dot(normal) > SAME_NORMAL) {
    // A log that lies along the crack needs a point at each end, which the solid's own contact has.
    vector.copy(normal);
    piece.collideAnyEdge(rider, patch);
    normal.copy(vector);
    return;
  }
  const height = rider.support(vector.negate(normal), contact).dot(normal) - piece.project(normal).extent;
  patch.distance = height - rider.rounding;
  if (patch.distance > patch.margin || !(isEmbedded || piece.touches(vector.addScaled(contact, normal, -height))))
    return;
  patch.addNearest(contact.addScaled(contact, normal, -rider.rounding), NEAREST_FEATURE);
}
