/** Which colliders may meet: layers, per-collider overrides, ignored pairs, joints and body types. */

import { isConvex } from '../../collision/shapes/shape';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import type { Table } from '../../memory/table';
import { BodyFlag, BodyRecord, BodyType } from '../bodies/body-record';
import { ColliderFlag, ColliderRecord, isHollow } from '../bodies/collider-record';
import { ConstraintRecord } from '../constraint-record';
import type { Simulation } from '../simulation';
import { WorldRecord } from '../world-record';
import { IgnoredRecord, type IgnoredRecords } from './ignored-record';

/** The layers that a collider is willing to meet: the matrix's, with its includes added and its excludes removed. */
function acceptedLayers({ colliders, world }: Simulation, collider: number): number {
  const separated = world.int(0, WorldRecord.separatedLayers + colliders.int(collider, ColliderRecord.layer));
  const included = ~separated | colliders.int(collider, ColliderRecord.includeLayers);
  return included & ~colliders.int(collider, ColliderRecord.excludeLayers);
}

const hasOverride = ({ colliders }: Simulation, collider: number) =>
  (colliders.int(collider, ColliderRecord.includeLayers) | colliders.int(collider, ColliderRecord.excludeLayers)) !== 0;

/** Where the two sides disagree, the only one with an override wins, then the higher priority. A tie means no. */
function layersAgree(simulation: Simulation, a: number, b: number): boolean {
  const { colliders } = simulation;
  const aAccepts = (acceptedLayers(simulation, a) & (1 << colliders.int(b, ColliderRecord.layer))) !== 0;
  const bAccepts = (acceptedLayers(simulation, b) & (1 << colliders.int(a, ColliderRecord.layer))) !== 0;
  if (aAccepts === bAccepts) return aAccepts;
  const aOverrides = hasOverride(simulation, a);
  if (aOverrides !== hasOverride(simulation, b)) return aOverrides ? aAccepts : bAccepts;
  const lead = colliders.int(a, ColliderRecord.layerPriority) - colliders.int(b, ColliderRecord.layerPriority);
  return lead !== 0 && (lead > 0 ? aAccepts : bAccepts);
}

const isIgnoring = (simulation: Simulation, collider: number) =>
  simulation.colliders.hasBits(collider, ColliderRecord.flags, ColliderFlag.IsIgnoring) ||
  simulation.hasFlag(simulation.bodyOf(collider), BodyFlag.IsIgnoring);

function areIgnored(simulation: Simulation, a: number, b: number): boolean {
  const { colliders, bodies, ignoredPairs } = simulation;
  if (simulation.ignored.liveCount === 0 || !isIgnoring(simulation, a) || !isIgnoring(simulation, b)) return false;
  const colliderA = colliders.int(a, ColliderRecord.id);
  const colliderB = colliders.int(b, ColliderRecord.id);
  const bodyA = bodies.int(simulation.bodyOf(a), BodyRecord.id);
  const bodyB = bodies.int(simulation.bodyOf(b), BodyRecord.id);
  return (
    ignoredPairs.has(bodyA, bodyB) ||
    ignoredPairs.has(bodyA, colliderB) ||
    ignoredPairs.has(colliderA, bodyB) ||
    ignoredPairs.has(colliderA, colliderB)
  );
}

/** Whether the layers and the ignored pairs let two colliders of different bodies meet. A hollow meets nothing. */
export const passesFilters = (simulation: Simulation, a: number, b: number): boolean =>
  simulation.bodyOf(a) !== simulation.bodyOf(b) &&
  !isHollow(simulation.colliders, a) &&
  !isHollow(simulation.colliders, b) &&
  layersAgree(simulation, a, b) &&
  !areIgnored(simulation, a, b);

function areKeptApartByJoint(
  { constraints, constraintEdges: edges }: Simulation,
  body: number,
  other: number,
): boolean {
  for (let end = edges.first(body); end !== NONE; end = edges.next(end)) {
    const constraint = edgeOf(end);
    if (edges.across(end) !== other || !constraints.int(constraint, ConstraintRecord.isEnabled)) continue;
    if (!constraints.int(constraint, ConstraintRecord.allowsCollision)) return true;
  }
  return false;
}

/** Whether the body is dynamic, and it is left to contacts and sweeps to keep it out of scenery. */
export const isFree = (simulation: Simulation, body: number) =>
  simulation.isDynamic(body) && !simulation.hasFlag(body, BodyFlag.Steered);

const reports = (simulation: Simulation, body: number) =>
  simulation.typeOf(body) === BodyType.Kinematic && simulation.hasFlag(body, BodyFlag.ReportsKinematicContacts);

/** Whether two colliders that are not triggers should have a contact. */
export function canTouch(simulation: Simulation, a: number, b: number): boolean {
  const bodyA = simulation.bodyOf(a);
  const bodyB = simulation.bodyOf(b);
  const isFreeA = isFree(simulation, bodyA);
  if (!isFreeA && !isFree(simulation, bodyB)) {
    if (!reports(simulation, bodyA) && !reports(simulation, bodyB)) return false;
    if (!isConvex(simulation.shapes[a]) && !isConvex(simulation.shapes[b])) return false;
  }
  if (!passesFilters(simulation, a, b)) return false;
  return !(isFreeA ? areKeptApartByJoint(simulation, bodyA, bodyB) : areKeptApartByJoint(simulation, bodyB, bodyA));
}

export function setLayersSeparated({ world }: Simulation, a: number, b: number, areSeparated: boolean): void {
  world.setBits(0, WorldRecord.separatedLayers + a, 1 << b, areSeparated);
  world.setBits(0, WorldRecord.separatedLayers + b, 1 << a, areSeparated);
}

/** Records or forgets an ignored pair of ids. The caller flags the two objects, and refilters. */
export function setIgnored(simulation: Simulation, a: number, b: number, isIgnored: boolean): void {
  const { ignored, ignoredPairs } = simulation;
  if (ignoredPairs.has(a, b) === isIgnored) return;
  if (!isIgnored) {
    forgetPair(simulation, a, b);
    return;
  }
  const record = ignored.allocate();
  ignored.setInt(record, IgnoredRecord.ids, Math.min(a, b));
  ignored.setInt(record, IgnoredRecord.ids + 1, Math.max(a, b));
  ignoredPairs.add(a, b);
  if (simulation.ignoredRecords) indexPair(simulation.ignoredRecords, ignored, record);
}

/** Forgets every pair that names `id`. */
export function forgetIgnoredPairs(simulation: Simulation, id: number): void {
  for (const other of getIgnoredRecords(simulation).get(id)?.keys() ?? []) forgetPair(simulation, id, other);
}

function forgetPair(simulation: Simulation, a: number, b: number): void {
  const records = getIgnoredRecords(simulation);
  simulation.ignored.free(records.get(a)?.get(b) as number);
  simulation.ignoredPairs.delete(a, b);
  for (const id of [a, b]) {
    records.get(id)?.delete(id === a ? b : a);
    if (records.get(id)?.size === 0) records.delete(id);
  }
}

function getIgnoredRecords(simulation: Simulation): IgnoredRecords {
  const { ignored } = simulation;
  if (simulation.ignoredRecords) return simulation.ignoredRecords;
  const records: IgnoredRecords = new Map();
  for (let record = ignored.after(NONE); record !== NONE; record = ignored.after(record))
    indexPair(records, ignored, record);
  simulation.ignoredRecords = records;
  return records;
}

function indexPair(records: IgnoredRecords, ignored: Table, record: number): void {
  for (const side of [0, 1]) {
    const id = ignored.int(record, IgnoredRecord.ids + side);
    records.set(id, (records.get(id) ?? new Map()).set(ignored.int(record, IgnoredRecord.ids + 1 - side), record));
  }
}
