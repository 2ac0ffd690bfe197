/** Carries checked options out on a collider. Nothing here can be refused. */

import { ColliderRecord } from '../../dynamics/bodies/collider-record';
import {
  activateCollider,
  createCollider,
  deactivateCollider,
  refilterCollider,
  refreshCollider,
  relocateCollider,
  uprootCollider,
} from '../../dynamics/bodies/colliders';
import { getLocalPose, setLocalPose } from '../../dynamics/bodies/poses';
import { reshapeBody } from '../../dynamics/bodies/reshape';
import { wakeBody } from '../../dynamics/islands/wake';
import type { Simulation } from '../../dynamics/simulation';
import { Pose } from '../../math/pose';
import { makeBlank } from '../../memory/blank';
import { initializerOf, writeSettings } from '../settings';
import { COLLIDER_SETTINGS, type ColliderChanges, type NewCollider } from './collider-options';
import { resetMaterial, writeMaterial } from './material';

const pose = new Pose();

const BLANK_COLLIDER = makeBlank(ColliderRecord, (colliders, collider) => {
  initializerOf(COLLIDER_SETTINGS)(colliders, collider);
  resetMaterial(colliders, collider);
  setLocalPose(colliders, collider, new Pose());
});

function write(simulation: Simulation, collider: number, changes: ColliderChanges): void {
  const { shape, material, position, rotation } = changes;
  writeSettings(COLLIDER_SETTINGS, simulation.colliders, collider, changes);
  if (shape) simulation.shapes[collider] = shape;
  if (material !== undefined) writeMaterial(simulation.colliders, collider, material);
  if (!position && !rotation) return;
  getLocalPose(simulation, collider, pose);
  if (position) pose.position.copy(position);
  if (rotation) pose.rotation.copy(rotation);
  setLocalPose(simulation.colliders, collider, pose);
}

/** Makes the record of a collider that is not yet in play. `shared` is what its body's options say for all. */
export function buildCollider(
  simulation: Simulation,
  body: number,
  own: NewCollider,
  shared?: ColliderChanges,
): number {
  const collider = createCollider(simulation, body, own.shape, BLANK_COLLIDER, own.id);
  if (shared) write(simulation, collider, shared);
  write(simulation, collider, own);
  return collider;
}

export function editCollider(simulation: Simulation, collider: number, changes: ColliderChanges): void {
  const { colliders } = simulation;
  const body = simulation.bodyOf(collider);
  const id = colliders.int(collider, ColliderRecord.id);
  const differs = (key: 'enabled' | 'isTrigger' | 'isSolid') =>
    changes[key] !== undefined && changes[key] !== COLLIDER_SETTINGS[key].get(colliders, collider);
  const isNewShape = changes.shape !== undefined && changes.shape !== simulation.shapes[collider];

  if (isNewShape || differs('enabled') || differs('isTrigger') || differs('isSolid')) {
    deactivateCollider(simulation, collider);
    write(simulation, collider, changes);
    reshapeBody(simulation, body, collider, id);
    activateCollider(simulation, collider);
    return;
  }
  const isMoved = changes.position !== undefined || changes.rotation !== undefined;
  if (isMoved) uprootCollider(simulation, collider);
  write(simulation, collider, changes);
  if (isMoved) {
    reshapeBody(simulation, body, collider, id);
    relocateCollider(simulation, collider);
  }
  if ((changes.layer ?? changes.includeLayers ?? changes.excludeLayers ?? changes.layerPriority) !== undefined) {
    wakeBody(simulation, body);
    refilterCollider(simulation, collider);
  }
  if (isMoved || changes.material !== undefined || changes.modifiableContacts !== undefined) {
    wakeBody(simulation, body);
    refreshCollider(simulation, collider);
  }
}
