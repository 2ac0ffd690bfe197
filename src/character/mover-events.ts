import { type Vector, writeVector } from '../input/vectors';
import { Vec3, ZERO } from '../math/vec3';
import type { Body } from '../world/bodies/body';
import type { Collider } from '../world/bodies/collider';
import type { Entity } from '../world/entity';
import { MoverRecord } from './movers/mover-record';
import type { Movers } from './movers/movers';
import { loadWalker, toWorld } from './movers/walking';
import type { Contact } from './walk/contact';
import { TOUCH_GAP } from './walk/tolerances';
import type { Walker } from './walk/walker';

/** A surface that a character touches, or all but touches. */
export interface MoverContact {
  collider: Collider;
  body: Body;
  /** Metres, on the surface. */
  point: Vector;
  /** A unit vector, away from the surface. */
  normal: Vector;
  /** Metres between the surface and the character's skin. */
  separation: number;
}

/** A surface that a move touched. */
export interface MoverHit extends MoverContact {
  /** The unit direction of the move that was asked for. */
  moveDirection: Vector;
}

/** What `mover.on` listens to. */
export interface MoverEvents {
  /** For each surface that a move touches, the ground included. */
  hit: MoverHit;
  /** Once, when a moving collider starts to squeeze the character and leaves it nowhere to go. */
  crushed: { collider: Collider };
}

export const MOVER_EVENTS = ['hit', 'crushed'] as const;

const vector = new Vec3();

/** The hits that are being delivered. It is a stack, because a listener may move a character. */
const hits: MoverHit[] = [];
let hitCount = 0;

function describeContact<T extends MoverContact>({ context }: Movers, walker: Walker, contact: Contact, out: T): T {
  out.collider = context.colliders.at(contact.collider);
  out.body = out.collider.body;
  out.point = writeVector(walker.frame.toWorld(contact.point, vector), out.point);
  out.normal = writeVector(toWorld(walker, vector.copy(contact.surface)), out.normal);
  out.separation = contact.gap;
  return out;
}

/** Tells a mover's listeners what the walker touched in the move that has just been made. */
export function reportMove(movers: Movers, mover: Entity<MoverEvents>, direction: Vec3, isCrushed: boolean): void {
  const { walker } = movers;
  const first = hitCount;
  for (let i = 0; i < walker.touched.count && mover.isHeard('hit'); i++) {
    hits[hitCount] ??= {} as MoverHit;
    const hit = describeContact(movers, walker, walker.touched.items[i], hits[hitCount++]);
    hit.moveDirection = writeVector(vector.normalize(direction), hit.moveDirection);
  }
  const crusher = isCrushed ? movers.context.colliders.at(movers.table.int(mover.slot, MoverRecord.crusher)) : null;
  for (let i = first; i < hitCount; i++) {
    const hit = hits[i];
    if (!mover.isRemoved && !hit.collider.isRemoved) mover.emit('hit', hit);
    // A kept handle would keep its whole world alive.
    hit.collider = hit.body = null as never;
  }
  hitCount = first;
  if (crusher && !mover.isRemoved) mover.emit('crushed', { collider: crusher });
}

/** Lists the surfaces within a skin of the hull in the inquirer's `touched`, nearest first. */
export function findContacts(movers: Movers, mover: number): Walker {
  movers.checkAskable(mover);
  const walker = loadWalker(movers, mover, movers.inquirer);
  if (!movers.isEnabled(mover)) return walker;
  walker.cover(ZERO);
  for (;;) {
    let nearest = null;
    for (let i = 0; i < walker.count; i++) {
      const obstacle = walker.obstacles[i];
      if (!walker.measureNear(obstacle, walker.feet) || obstacle.gap > walker.hull.skin + TOUCH_GAP) continue;
      if (nearest === null || obstacle.gap < nearest.gap) nearest = obstacle;
    }
    if (nearest === null) return walker;
    nearest.isPassable = true;
    walker.touched.add(nearest);
  }
}

export const getContact = (movers: Movers, walker: Walker, index: number, out?: MoverContact): MoverContact =>
  describeContact(movers, walker, walker.touched.items[index], out ?? ({} as MoverContact));
