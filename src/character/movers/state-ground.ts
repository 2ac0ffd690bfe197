/**
 * A state names the collider that the character stood on by its id. In the world that takes the state, that id may mean
 * nothing, or something far away, whose velocity the character must not inherit. So the name is only a preference among the
 * surfaces that really lie underfoot.
 */

import { ColliderRecord } from '../../dynamics/bodies/collider-record';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { clearCrusher, introduce } from '../edit-mover';
import { findContacts } from '../mover-events';
import { MoverFlag, MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { setGround, toLocal } from './walking';

const normal = new Vec3();

/** The surface underfoot that has this id, or else the walkable one that lies most like the mover's last ground. Or `NONE`. */
function findGround(movers: Movers, mover: number, id: number): number {
  const walker = findContacts(movers, mover);
  toLocal(walker, movers.table.position(mover, MoverRecord.groundNormal, normal));
  let best = NONE;
  let bestLikeness = -Infinity;
  for (let i = 0; i < walker.touched.count; i++) {
    const contact = walker.touched.items[i];
    if (contact.normal.y <= 0) continue;
    if (movers.simulation.colliders.int(contact.collider, ColliderRecord.id) === id) return contact.collider;
    const likeness = contact.surface.dot(normal);
    if (contact.surface.y < walker.walkable || likeness <= bestLikeness) continue;
    best = contact.collider;
    bestLikeness = likeness;
  }
  return best;
}

/** Once a mover has a state's pose: gives it the state's ground and crusher, as far as they are there. An id of 0 is none. */
export function adoptSurfaces(movers: Movers, mover: number, groundId: number, crusherId: number): void {
  const { table, simulation, context } = movers;
  setGround(movers, mover, groundId === 0 ? NONE : findGround(movers, mover, groundId));
  movers.setFlag(mover, MoverFlag.Unsettled, false);
  // The state of its platform may be set after its own.
  movers.setFlag(mover, MoverFlag.SeeksGround, groundId !== 0 && movers.groundOf(mover) === NONE);

  clearCrusher(movers, mover);
  const crusher = context.colliders.find(crusherId);
  if (!crusher) return;
  const { touched } = findContacts(movers, mover);
  if (!touched.items.slice(0, touched.count).some(({ collider }) => collider === crusher.slot)) return;
  table.setInt(mover, MoverRecord.crusher, crusher.slot);
  movers.byCollider.note(mover);
  table.setInt(mover, MoverRecord.crusherId, simulation.colliders.int(crusher.slot, ColliderRecord.id));
}

/** Before a mover's move or step: looks once more for ground that was missing when it was made or given a state. */
export function seekGround(movers: Movers, mover: number): void {
  if (!movers.hasFlag(mover, MoverFlag.SeeksGround | MoverFlag.Unsettled)) return;
  if (movers.hasFlag(mover, MoverFlag.Unsettled)) {
    introduce(movers, mover);
    movers.motors[mover]?.afterTeleport(true);
  } else setGround(movers, mover, findGround(movers, mover, 0));
  movers.setFlag(mover, MoverFlag.SeeksGround, false);
}
