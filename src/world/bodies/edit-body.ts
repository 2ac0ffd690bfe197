/** Making and changing a body from its options: first all that can be refused, then the changes. */

import {
  activateBody,
  createBody,
  deactivateBody,
  refilterBody,
  reweighBody,
  setBodyType,
} from '../../dynamics/bodies/bodies';
import { BodyFlag, BodyRecord, BodyType } from '../../dynamics/bodies/body-record';
import { activateCollider, destroyCollider } from '../../dynamics/bodies/colliders';
import { setAngularVelocity, setLinearVelocity } from '../../dynamics/bodies/forces';
import { MIN_MASS, moveCenterOfMass, updateMass } from '../../dynamics/bodies/mass';
import { stopSeeking } from '../../dynamics/bodies/pending-input';
import { forgetMotion, writeBodyPose } from '../../dynamics/bodies/poses';
import { wakeBody } from '../../dynamics/islands/wake';
import type { Simulation } from '../../dynamics/simulation';
import { PhysicsError } from '../../input/error';
import { Pose } from '../../math/pose';
import { ZERO } from '../../math/vec3';
import { makeBlank } from '../../memory/blank';
import type { WorldContext } from '../context';
import { completeIds } from '../ids';
import { initializerOf, writeSettings } from '../settings';
import type { Body } from './body';
import { BODY_SETTINGS, BODY_TYPES, type BodyChanges } from './body-options';
import { Collider } from './collider';
import {
  type ColliderChanges,
  checkDynamic,
  type NewCollider,
  readMass,
  type Solidity,
  SURFACE_READERS,
} from './collider-options';
import { buildCollider, editCollider } from './edit-collider';
import { checkCanMove, giveAngularVelocity, giveLinearVelocity, teleport } from './moves';

/** The options that change how a body answers a push. */
const MASS_OPTIONS = [
  'mass',
  'density',
  'centerOfMass',
  'inertia',
  'lockPosition',
  'lockRotation',
  'colliders',
  'shape',
];

/** The options that the simulation does not notice, or that wake the body by themselves where they must. */
const QUIET_OPTIONS = ['id', 'userData', 'interpolation', 'enabled', 'isQueryable'];

const NO_COLLIDERS: readonly NewCollider[] = [];
const pose = new Pose();

const BLANK_BODY = makeBlank(BodyRecord, initializerOf(BODY_SETTINGS));

/** The options that are meant for the body's colliders, if there are any. */
function findShared(changes: BodyChanges): ColliderChanges | undefined {
  let shared: Record<string, unknown> | undefined;
  for (const key in changes) {
    if (!(key in SURFACE_READERS)) continue;
    shared ??= {};
    shared[key] = changes[key as keyof BodyChanges];
  }
  return shared;
}

const listNewColliders = ({ shape, colliders = NO_COLLIDERS as NewCollider[] }: BodyChanges): NewCollider[] =>
  shape ? [{ shape }, ...colliders] : colliders;

/** Checks the options against the type and the shapes that the body is going to have. */
function checkOutcome(
  changes: BodyChanges,
  type: BodyType,
  shapes: readonly Solidity[],
  shared?: object,
  density = changes.density,
  areExisting = false,
): void {
  // What the body's options say overrides what its colliders have, but not what new ones say for themselves.
  const most =
    type === BodyType.Dynamic &&
    (areExisting
      ? checkDynamic(shapes, density, { ...shared, shape: changes.shape })
      : checkDynamic(shared ? shapes.map((own) => ({ ...shared, ...own })) : shapes, density));
  if (most && most < MIN_MASS) readMass(most, 'density × volume');
  if (changes.linearVelocity) checkCanMove(type, changes.linearVelocity, 'linearVelocity');
  if (changes.angularVelocity) checkCanMove(type, changes.angularVelocity, 'angularVelocity');
  if (shared && shapes.length === 0) {
    const message = `${Object.keys(shared)[0]} belongs to a collider, and the body has none. Give it a shape or colliders.`;
    throw new PhysicsError('invalid-argument', message);
  }
}

function writeOptions(simulation: Simulation, body: number, changes: BodyChanges): void {
  const { bodies } = simulation;
  const { centerOfMass, inertia } = changes;
  writeSettings(BODY_SETTINGS, bodies, body, changes);
  if (inertia !== undefined) bodies.setPosition(body, BodyRecord.ownInertia, inertia ?? ZERO);
  if (centerOfMass !== undefined) bodies.setBits(body, BodyRecord.flags, BodyFlag.HasOwnCenter, centerOfMass !== null);
  if (centerOfMass) moveCenterOfMass(simulation, body, centerOfMass);
}

/** Makes a collider that is not yet in play, and its handle. */
export function attachCollider(
  context: WorldContext,
  body: number,
  own: NewCollider,
  shared?: ColliderChanges,
): Collider {
  const collider = Collider.wrap(context, buildCollider(context.simulation, body, own, shared));
  collider.userData = own.userData;
  return collider;
}

/** Makes a body. `wrap` makes its handle, which its colliders' handles need. */
export function buildBody<T>(
  context: WorldContext,
  changes: BodyChanges,
  wrap: (context: WorldContext, slot: number) => T,
): T {
  const { simulation } = context;
  const type: BodyType = BODY_TYPES.indexOf(changes.type ?? 'dynamic');
  const colliders = listNewColliders(changes);
  const shared = findShared(changes);
  checkOutcome(changes, type, colliders, shared);
  context.checkEditable();
  simulation.reserve(1, colliders.length);
  completeIds(context, [changes, ...colliders], changes.id);

  const body = createBody(simulation, BLANK_BODY, changes.id);
  const handle = wrap(context, body);
  simulation.bodies.setInt(body, BodyRecord.type, type);
  pose.identity();
  if (changes.position) pose.position.copy(changes.position);
  if (changes.rotation) pose.rotation.copy(changes.rotation);
  writeBodyPose(simulation, body, pose);
  writeOptions(simulation, body, changes);
  for (const own of colliders) attachCollider(context, body, own, shared);
  updateMass(simulation, body);
  forgetMotion(simulation, body);
  if (changes.linearVelocity) setLinearVelocity(simulation, body, changes.linearVelocity);
  if (changes.angularVelocity) setAngularVelocity(simulation, body, changes.angularVelocity);
  if (changes.enabled !== false) activateBody(simulation, body);
  return handle;
}

export function editBody(handle: Body, changes: BodyChanges): void {
  const { context, slot: body } = handle;
  const { simulation } = context;
  const { shape } = changes;
  const type: BodyType = changes.type ? BODY_TYPES.indexOf(changes.type) : simulation.typeOf(body);
  const isNewType = type !== simulation.typeOf(body);
  const shared = findShared(changes);
  // Most changes, such as a new velocity, take no longer for a body with many colliders.
  const existing = isNewType || shape || shared || changes.colliders || changes.density ? handle.colliders : [];
  const replaces = changes.colliders !== undefined || (shape !== undefined && existing.length === 0);
  const added = replaces ? listNewColliders(changes) : NO_COLLIDERS;
  if (shape && !replaces && existing.length > 1) {
    const remedy = 'Set the shape of one of body.colliders, or replace them all with colliders.';
    throw new PhysicsError(
      'invalid-argument',
      `shape stands for one collider, but the body has ${existing.length}. ${remedy}`,
    );
  }
  const { density = handle.density } = changes;
  checkOutcome(changes, type, replaces ? added : existing, shared, density, !replaces);
  simulation.reserve(0, added.length);
  completeIds(context, added, undefined, existing);

  const isEnabled = changes.enabled ?? simulation.hasFlag(body, BodyFlag.Enabled);
  if (!isEnabled) stopSeeking(simulation, body);
  if (isNewType || !isEnabled) deactivateBody(simulation, body);
  if (isNewType) {
    setBodyType(simulation, body, type);
    for (const system of simulation.systems) system.retypeBody?.(body);
  }
  writeOptions(simulation, body, changes);
  if (replaces) {
    context.colliderLists.delete(handle);
    for (const { slot } of existing) destroyCollider(simulation, slot);
  } else if (shape || shared) for (const { slot } of existing) editCollider(simulation, slot, { ...shared, shape });
  const fresh = added.map((own) => attachCollider(context, body, own, shared));
  if (isNewType || MASS_OPTIONS.some((key) => key in changes)) reweighBody(simulation, body);
  for (const { slot } of fresh) activateCollider(simulation, slot);

  if (changes.position || changes.rotation) teleport(simulation, body, changes.position, changes.rotation);
  if (changes.linearVelocity) giveLinearVelocity(simulation, body, changes.linearVelocity);
  if (changes.angularVelocity) giveAngularVelocity(simulation, body, changes.angularVelocity);
  if (changes.reportKinematicContacts !== undefined) refilterBody(simulation, body);
  if (isEnabled) activateBody(simulation, body);
  if (Object.keys(changes).some((key) => !QUIET_OPTIONS.includes(key))) wakeBody(simulation, body);
}
