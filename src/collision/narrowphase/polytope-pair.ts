/**
 * Contact between two polytopes, by the separating axis test with nearly all of the axes ruled out unseen.
 *
 * Last step's axis is tried first: if its features still meet, and not deeply, it is still the best. Failing that, the
 * gap along any axis is at most the height along it of any one point of the other shape. Take for that point, the
 * witness, the one that is nearest along the old axis. It is low beneath every face but the few around the contact, and
 * only those faces and their edges can do better. Two of the remaining edges give an axis only if their arcs cross on
 * the Gauss map (after Dirk Gregorius).
 */

import type { Pose } from '../../math/pose';
import { Vec3 } from '../../math/vec3';
import { findFaceAround } from '../shapes/hull/resting-face';
import { scanVertices } from '../shapes/hull/support';
import type { Polytope } from '../shapes/polytope';
import type { ConvexShape } from '../shapes/shape';
import { Axis, EDGE_BIAS, FACE_BIAS, firstOf, kindOf, nameAxis, secondOf } from './axis';
import { addShoulders, clipFaces, reachesClosely, reachesDistance } from './clip-faces';
import { clipToPolygon } from './clip-polygon';
import { EdgePair } from './edge-pair';
import { Face } from './face';
import { addFlanks } from './flanks';
import type { Patch } from './patch';
import { ARC_STRIDE, PolytopeSide } from './polytope-side';
import { clipShoulders } from './shoulders';
import { AXIS_BIAS, NEARLY_FLUSH, PARALLEL_EDGES, SHALLOW_DEPTH } from './tolerances';

const sideA = new PolytopeSide();
const sideB = new PolytopeSide();
const edges = new EdgePair();
const faceA = new Face(clipShoulders);
const faceB = new Face(clipShoulders);
const direction = new Vec3();
const point = new Vec3();
const edgeNormal = new Vec3();

/** Fills `patch`, in A's space. Returns false if the nearest features include a corner that no face lies under. */
export function collidePolytopes(a: ConvexShape, b: ConvexShape, bInA: Pose, patch: Patch): boolean {
  sideA.polytope = a.polytope as Polytope;
  sideB.polytope = b.polytope as Polytope;
  sideA.roundness = a.innerRadius / a.coreRadius;
  sideB.roundness = b.innerRadius / b.coreRadius;
  sideA.otherBasis.setRotation(bInA.rotation);
  sideA.otherOrigin.copy(bInA.position);
  sideB.otherBasis.setInverse(sideA.otherBasis).rotate(point.negate(bInA.position), sideB.otherOrigin);
  const last = kindOf(patch.cache);
  if (last === Axis.None || !isInRange(patch.cache)) tryCenters(a, b, patch);
  else if (last === Axis.Edges ? tryLastEdges(bInA, patch) : tryLastFace(last === Axis.FaceOfA, bInA, patch))
    return true;
  patch.count = 0;
  if (patch.distance > patch.margin) return true;

  sideA.findBestFace(sideB, patch);
  if (patch.distance <= patch.margin) sideB.findBestFace(sideA, patch);
  const isFaceOfA = sideB.gap <= sideA.gap + FACE_BIAS[last];
  if (patch.distance > patch.margin) {
    const isByA = sideA.gap === patch.distance;
    patch.cache = nameAxis(isByA ? Axis.FaceOfA : Axis.FaceOfB, (isByA ? sideA : sideB).face, 0);
    return true;
  }

  const faceGap = Math.max(sideA.gap, sideB.gap);
  const crossing = findBestEdges(patch);
  if (patch.distance <= faceGap + EDGE_BIAS[last]) {
    meetAtFace(isFaceOfA, bInA, patch);
    if (reachesDistance(patch)) return true;
    patch.count = 0;
  }
  if (crossing === Axis.None) return false;
  patch.cache = crossing;
  if (patch.distance > patch.margin) return true;
  patch.normal.copy(edgeNormal);
  loadEdges(crossing);
  return meetAtEdges(bInA, patch);
}

/** Sets the distance to the gap along the patch's normal, and the witnesses to the points that are nearest along it. */
function measureAlongNormal(patch: Patch): void {
  const { normal } = patch;
  const { vertices: verticesA } = sideA.polytope;
  const { vertices: verticesB } = sideB.polytope;
  sideB.otherBasis.rotate(direction.negate(normal), direction);
  sideA.bringIn(point.load(verticesB, scanVertices(verticesB, direction)), sideA.witness);
  point.load(verticesA, scanVertices(verticesA, normal));
  patch.distance = direction.sub(sideA.witness, point).dot(normal);
  sideB.bringIn(point, sideB.witness);
}

function tryCenters(a: ConvexShape, b: ConvexShape, patch: Patch): void {
  // From the nearest point of A's bounds, not from its centre: on a wide floor, that is the answer at once.
  const { normal } = patch;
  const { min, max } = a.bounds;
  sideA.bringIn(b.centroid, point);
  normal.sub(point, normal.min(normal.max(point, min), max));
  if (normal.lengthSquared() === 0) normal.sub(point, a.centroid);
  if (normal.normalize(normal).lengthSquared() === 0) normal.y = 1;
  measureAlongNormal(patch);
}

function isInRange(axis: number): boolean {
  const kind = kindOf(axis);
  if (kind !== Axis.Edges) return firstOf(axis) < (kind === Axis.FaceOfA ? sideA : sideB).polytope.faceCount;
  return firstOf(axis) < sideA.polytope.edgeCount && secondOf(axis) < sideB.polytope.edgeCount;
}

/** Returns true if that settles the pair, and otherwise leaves a distance and witnesses. */
function tryLastFace(isFaceOfA: boolean, bInA: Pose, patch: Patch): boolean {
  const own = isFaceOfA ? sideA : sideB;
  const other = isFaceOfA ? sideB : sideA;
  const { vertices } = other.polytope;
  const { planes } = own.polytope;
  own.face = firstOf(patch.cache);
  const normal = patch.normal.load(planes, 4 * own.face);
  other.otherBasis.rotate(normal, direction);
  const nearest = scanVertices(vertices, direction.negate(direction));
  own.nearestVertex = (nearest / 3) | 0;
  own.bringIn(point.load(vertices, nearest), own.witness);
  patch.distance = own.witness.dot(normal) - planes[4 * own.face + 3];
  if (patch.distance > patch.margin) return true;
  if (patch.distance > -SHALLOW_DEPTH) {
    meetAtFace(isFaceOfA, bInA, patch);
    if (reachesClosely(patch)) return true;
  }
  own.findCornerNearWitness(point);
  other.bringIn(point, other.witness);
  return false;
}

/** The same, for a pair of edges. */
function tryLastEdges(bInA: Pose, patch: Patch): boolean {
  const { cache, normal } = patch;
  loadEdges(cache);
  normal.cross(direction.sub(edges.headA, edges.tailA), point.sub(edges.headB, edges.tailB)).normalize(normal);
  if (normal.lengthSquared() === 0) normal.y = 1;
  const { planes, edges: edgesA } = sideA.polytope;
  const at = 4 * firstOf(cache);
  direction.load(planes, 4 * edgesA[at + 2]).add(direction, point.load(planes, 4 * edgesA[at + 3]));
  if (normal.dot(direction) < 0) normal.negate(normal);
  sideB.otherBasis.rotate(direction.negate(normal), direction);
  if (sideA.isOnArc(firstOf(cache), normal) && sideB.isOnArc(secondOf(cache), direction)) {
    patch.distance = point.sub(edges.tailB, edges.tailA).dot(normal);
    if (patch.distance > patch.margin) return true;
    if (patch.distance > -SHALLOW_DEPTH && meetAtEdges(bInA, patch)) return true;
  } else {
    measureAlongNormal(patch);
    if (patch.distance > patch.margin) return true;
  }
  edges.findNearest();
  sideA.witness.copy(edges.onB);
  sideB.bringIn(edges.onA, sideB.witness);
  return false;
}

function loadEdges(name: number): void {
  const { vertices: verticesA, edges: edgesA } = sideA.polytope;
  const { vertices: verticesB, edges: edgesB } = sideB.polytope;
  edges.tailA.load(verticesA, 3 * edgesA[4 * firstOf(name)]);
  edges.headA.load(verticesA, 3 * edgesA[4 * firstOf(name) + 1]);
  sideA.bringIn(point.load(verticesB, 3 * edgesB[4 * secondOf(name)]), edges.tailB);
  sideA.bringIn(point.load(verticesB, 3 * edgesB[4 * secondOf(name) + 1]), edges.headB);
}

/** Names the best pair of edges, if it is about as good as any axis yet, and sets `edgeNormal` and the distance by it. */
function findBestEdges(patch: Patch): number {
  const countA = sideA.listEdges(patch);
  const countB = countA === 0 ? 0 : sideB.listEdges(patch);
  const { planes, vertices, edges: edgesA } = sideA.polytope;
  if (countB === 0) return Axis.None;
  const arcs = sideB.buildArcs(countB, sideA);
  let best: number = Axis.None;
  let most = patch.distance - AXIS_BIAS;
  for (let i = 0; i < countA; i++) {
    // Legend: l and r are the normals on either side of A's edge, e = l × r runs along it; p, q and f are B's.
    const edge = sideA.edges[i];
    const left = 4 * edgesA[4 * edge + 2];
    const right = 4 * edgesA[4 * edge + 3];
    const lx = planes[left];
    const ly = planes[left + 1];
    const lz = planes[left + 2];
    const rx = planes[right];
    const ry = planes[right + 1];
    const rz = planes[right + 2];
    const ex = ly * rz - lz * ry;
    const ey = lz * rx - lx * rz;
    const ez = lx * ry - ly * rx;
    for (let j = 0, at = 0; j < countB; j++, at += ARC_STRIDE) {
      const pe = arcs[at] * ex + arcs[at + 1] * ey + arcs[at + 2] * ez;
      const qe = arcs[at + 3] * ex + arcs[at + 4] * ey + arcs[at + 5] * ez;
      if (pe * qe >= 0) continue;
      const lf = arcs[at + 6] * lx + arcs[at + 7] * ly + arcs[at + 8] * lz;
      const rf = arcs[at + 6] * rx + arcs[at + 7] * ry + arcs[at + 8] * rz;
      // Each arc straddles the other's plane. The last test tells A's arc meeting −B's from its meeting B's own.
      if (lf * rf >= 0 || pe * lf <= 0) continue;
      const weightLeft = Math.abs(rf);
      const weightRight = Math.abs(lf);
      const x = lx * weightLeft + rx * weightRight;
      const y = ly * weightLeft + ry * weightRight;
      const z = lz * weightLeft + rz * weightRight;
      const squared = x * x + y * y + z * z;
      if (squared < PARALLEL_EDGES * PARALLEL_EDGES) continue;
      const inverse = 1 / Math.sqrt(squared);
      const tail = 3 * edgesA[4 * edge];
      const gap =
        inverse *
        (x * (arcs[at + 9] - vertices[tail]) +
          y * (arcs[at + 10] - vertices[tail + 1]) +
          z * (arcs[at + 11] - vertices[tail + 2]));
      if (gap <= most) continue;
      most = gap;
      best = nameAxis(Axis.Edges, edge, sideB.edges[j]);
      edgeNormal.set(x * inverse, y * inverse, z * inverse);
    }
  }
  if (most > patch.distance) patch.distance = most;
  return best;
}

function meetAtFace(isFaceOfA: boolean, bInA: Pose, patch: Patch): void {
  const own = isFaceOfA ? sideA : sideB;
  const other = isFaceOfA ? sideB : sideA;
  const reference = (isFaceOfA ? faceA : faceB).setPolygon(own.polytope, own.face);
  other.otherBasis.rotate(direction.negate(reference.normal), direction);
  const incident = isFaceOfA ? faceB : faceA;
  incident.setPolygon(other.polytope, findFaceAround(other.polytope, own.nearestVertex, direction));
  faceB.place(bInA);
  if (isFaceOfA) patch.normal.copy(reference.normal);
  else patch.normal.negate(reference.normal);
  patch.isOnFaceOfA = isFaceOfA;
  patch.cache = nameAxis(isFaceOfA ? Axis.FaceOfA : Axis.FaceOfB, own.face, 0);
  clipToPolygon(reference, incident, isFaceOfA, patch);
  addShoulders(faceA, faceB, patch);
  addFlanks(sideA, faceA, sideB, faceB, bInA, patch);
}

function meetAtEdges(bInA: Pose, patch: Patch): boolean {
  const { cache, normal } = patch;
  patch.isOnFaceOfA = false;

  // A shape that is about to fall flat needs the face's points now, or its far end would sink in for a step.
  sideB.otherBasis.rotate(direction.negate(normal), direction);
  const besideA = sideA.findFaceBeside(firstOf(cache), normal);
  const besideB = sideB.findFaceBeside(secondOf(cache), direction);
  if (
    point.load(sideA.polytope.planes, 4 * besideA).dot(normal) > NEARLY_FLUSH ||
    point.load(sideB.polytope.planes, 4 * besideB).dot(direction) > NEARLY_FLUSH
  ) {
    clipFaces(faceA.setPolygon(sideA.polytope, besideA), faceB.setPolygon(sideB.polytope, besideB).place(bInA), patch);
    addFlanks(sideA, faceA, sideB, faceB, bInA, patch);
    patch.raiseToDistance();
    if (reachesDistance(patch)) return true;
  }
  return edges.addCrossing(cache, patch);
}
