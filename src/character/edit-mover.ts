/** Making and changing a mover from checked options. Nothing here can be refused, but for a new mover's ids. */

import { activateBody, deactivateBody, reweighBody } from '../dynamics/bodies/bodies';
import { BodyFlag, BodyRecord } from '../dynamics/bodies/body-record';
import { ColliderRecord } from '../dynamics/bodies/collider-record';
import { relocateCollider } from '../dynamics/bodies/colliders';
import { fitCollider } from '../dynamics/bodies/fit-collider';
import { updateMass } from '../dynamics/bodies/mass';
import { takeId } from '../dynamics/ids';
import { wakeBody } from '../dynamics/islands/wake';
import { Quat } from '../math/quat';
import { cos } from '../math/trigonometry';
import { Vec3, ZERO } from '../math/vec3';
import { NONE } from '../memory/record';
import { editCollider } from '../world/bodies/edit-collider';
import { completeIds } from '../world/ids';
import { initializerOf, writeSettings } from '../world/settings';
import { DEFAULT_MASS, KIND_SETTINGS, MOVER_SETTINGS, type MoverChanges } from './mover-options';
import { dropBurden } from './movers/burden';
import { followTeleport, markStart } from './movers/joined';
import { writeBodyVelocity } from './movers/knock-back';
import { MoverFlag, MoverKind, MoverRecord } from './movers/mover-record';
import type { Movers } from './movers/movers';
import { clearanceOf, describeCapsule, getFeet, placeFeet, tiltFrame, turnBody } from './movers/placement';
import { resetView, resetViewRotation } from './movers/view';
import { loadWalker, refresh, setGround } from './movers/walking';
import { listCrossings, noteCrossing } from './trails/trails';
import { GRAZE_DEPTH } from './walk/tolerances';

const FRICTIONLESS = { friction: 0, frictionCombine: 'multiply' } as const;
const VELOCITIES = [MoverRecord.velocity, MoverRecord.push, MoverRecord.wanted, MoverRecord.steered];

const UPRIGHT = new Quat();
const feet = new Vec3();
const vector = new Vec3();

const initializers = KIND_SETTINGS.map((settings) => initializerOf({ ...MOVER_SETTINGS, ...settings }));

function writeOptions(movers: Movers, mover: number, changes: MoverChanges): void {
  const { table } = movers;
  writeSettings(MOVER_SETTINGS, table, mover, changes);
  writeSettings(KIND_SETTINGS[table.int(mover, MoverRecord.kind)], table, mover, changes);
  table.setDouble(mover, MoverRecord.walkable, cos(table.double(mover, MoverRecord.slopeLimit)));
  if (changes.filter === undefined) return;
  movers.filters[mover] = changes.filter ?? undefined;
  movers.setFlag(mover, MoverFlag.HasFilter, changes.filter !== null);
}

/** Makes a mover's record and its body. Give it a handle, then `introduce` it. */
export function buildMover(movers: Movers, kind: MoverKind, changes: MoverChanges): number {
  const { table, simulation, context } = movers;
  const ids = [{ id: changes.bodyId }, { id: changes.colliderId }, { id: changes.id }];
  completeIds(context, ids, changes.id);
  const mover = table.allocate();
  movers.views.extendTo(mover);
  table.setInt(mover, MoverRecord.kind, kind);
  movers.setFrame(mover, UPRIGHT);
  initializers[kind](table, mover);
  writeOptions(movers, mover, changes);
  if (changes.up) tiltFrame(movers, mover, changes.up);

  const { slot: body, id } = context.world.createBody({
    ...ids[0],
    colliders: [{ ...ids[1], ...describeCapsule(movers, mover), layer: changes.layer, material: FRICTIONLESS }],
    mass: changes.mass ?? DEFAULT_MASS,
    gravityScale: 0,
    lockRotation: true,
    collisionDetection: 'discrete',
    enabled: false,
  });
  const collider = simulation.firstCollider(body);
  simulation.bodies.setBits(body, BodyRecord.flags, BodyFlag.Steered, kind === MoverKind.Controller);
  updateMass(simulation, body);
  table.setInt(mover, MoverRecord.id, takeId(simulation, ids[2].id));
  table.setInt(mover, MoverRecord.body, body);
  table.setInt(mover, MoverRecord.bodyId, id);
  table.setInt(mover, MoverRecord.collider, collider);
  table.setInt(mover, MoverRecord.colliderId, simulation.colliders.int(collider, ColliderRecord.id));
  turnBody(movers, mover);
  placeFeet(movers, mover, changes.position ?? ZERO);
  if (changes.enabled !== false) activateBody(simulation, body);
  return mover;
}

/** Settles a mover that has just turned up where it is. */
export function introduce(movers: Movers, mover: number): void {
  movers.table.setInt(mover, MoverRecord.collisionFlags, 0);
  movers.table.setInt(mover, MoverRecord.shoveCount, 0);
  movers.setFlag(
    mover,
    MoverFlag.SeeksGround | MoverFlag.Unsettled | MoverFlag.Rising | MoverFlag.Moved | MoverFlag.Landed,
    false,
  );
  clearCrusher(movers, mover);
  if (movers.isEnabled(mover)) refresh(movers, mover);
  else setGround(movers, mover, NONE);
  // Whatever presses on it here is reported by the next move or step.
  clearCrusher(movers, mover);
  markStart(movers, mover);
  resetView(movers, mover);
}

export function clearCrusher({ table }: Movers, mover: number): void {
  table.setInt(mover, MoverRecord.crusher, NONE);
  table.setInt(mover, MoverRecord.crusherId, 0);
}

function stopMover(movers: Movers, mover: number): void {
  for (const field of VELOCITIES) movers.table.setPosition(mover, field, ZERO);
  dropBurden(movers, mover);
  writeBodyVelocity(movers, mover, ZERO);
}

export function teleportMover(movers: Movers, mover: number, position: Vec3, stops = false): void {
  if (stops) stopMover(movers, mover);
  movers.table.setDouble(mover, MoverRecord.sag, 0);
  dropBurden(movers, mover);
  placeFeet(movers, mover, position);
  followTeleport(movers, mover, stops);
  markStart(movers, mover);
  introduce(movers, mover);
}

/** After a change to the radius, the height or the clearance. The feet stay. */
export function reshapeMover(movers: Movers, mover: number): void {
  getFeet(movers, mover, feet);
  const collider = movers.table.int(mover, MoverRecord.collider);
  // A new shape ends the collider's overlaps, but the old one has still crossed what it crossed.
  const crossed = listCrossings(movers.simulation, collider);
  editCollider(movers.simulation, collider, describeCapsule(movers, mover));
  for (const other of crossed) noteCrossing(movers.simulation, collider, other, NONE);
  placeFeet(movers, mover, feet);
}

/** Once a body is known to be a mover's: has the bounds of a floating one reach down to its feet. */
export function fitWholeHeight(movers: Movers, mover: number): void {
  if (clearanceOf(movers, mover) === 0) return;
  const collider = movers.table.int(mover, MoverRecord.collider);
  fitCollider(movers.simulation, collider);
  relocateCollider(movers.simulation, collider);
}

/** Whether the mover could be this tall where it stands, with nothing deeper inside it than now. */
export function hasRoom(movers: Movers, mover: number, height: number): boolean {
  const walker = loadWalker(movers, mover, movers.inquirer);
  const { hull } = walker;
  const now = hull.coreTop;
  const then = Math.max(hull.radius, height - movers.table.double(mover, MoverRecord.radius));
  if (then <= now || !movers.isEnabled(mover)) return true;
  hull.coreTop = then;
  walker.cover(ZERO);
  for (let i = 0; i < walker.count; i++) {
    const obstacle = walker.obstacles[i];
    hull.coreTop = now;
    obstacle.measure(hull, walker.feet);
    const { gap, isBehind } = obstacle;
    if (obstacle.isModifiable && !isBehind && !walker.isSolid(obstacle)) continue;
    hull.coreTop = then;
    obstacle.reset();
    obstacle.measure(hull, walker.feet);
    if (!(isBehind && obstacle.isBehind) && obstacle.gap < Math.min(gap, 0) - 2 * GRAZE_DEPTH) return false;
  }
  return true;
}

/** Pivots about the centre of the lower cap. */
export function tiltMover(movers: Movers, mover: number, up: Vec3): void {
  if (movers.getUp(mover, vector).distanceSquared(up) === 0) return;
  getFeet(movers, mover, feet).addScaled(feet, vector.sub(vector, up), movers.table.double(mover, MoverRecord.radius));
  tiltFrame(movers, mover, up);
  turnBody(movers, mover);
  placeFeet(movers, mover, feet);
  if (!movers.context.isStepping) resetView(movers, mover);
}

export function turnMover(movers: Movers, mover: number): void {
  turnBody(movers, mover);
  if (!movers.context.isStepping) resetViewRotation(movers, mover);
}

export function editMover(movers: Movers, mover: number, changes: MoverChanges): void {
  const { simulation, table } = movers;
  const body = movers.bodyOf(mover);
  // A loaded character that gets its filter back must stay just as it was saved.
  const isReattaching = changes.filter && !movers.filters[mover] && movers.hasFlag(mover, MoverFlag.HasFilter);
  const isEnabling = changes.enabled !== undefined && changes.enabled !== movers.isEnabled(mover);
  writeOptions(movers, mover, changes);
  if ((changes.radius ?? changes.height ?? changes.floatHeight) !== undefined) reshapeMover(movers, mover);
  if (changes.layer !== undefined)
    editCollider(simulation, table.int(mover, MoverRecord.collider), { layer: changes.layer });
  if (changes.mass !== undefined) {
    simulation.bodies.setDouble(body, BodyRecord.mass, changes.mass);
    simulation.bodies.setDouble(body, BodyRecord.density, 0);
    reweighBody(simulation, body);
  }
  if (changes.up) tiltMover(movers, mover, changes.up);
  if (changes.yaw !== undefined) turnMover(movers, mover);
  if ((changes.filter !== undefined && !isReattaching) || changes.layerMask !== undefined) wakeBody(simulation, body);
  if (isEnabling) (changes.enabled ? activateBody : deactivateBody)(simulation, body);
  if (changes.position) teleportMover(movers, mover, changes.position);
  else if (isEnabling) introduce(movers, mover);
}
