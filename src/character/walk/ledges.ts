/**
 * What the hull has really met when its round end touches an edge or a steep face.
 *
 * The contact's normal cannot tell: it depends on the radius, and on how far over the edge the hull hangs. So the
 * geometry itself is probed with short rays, beyond the contact for a tread and before it for the ground at its foot.
 *
 *                    ↓ ↓ ↓
 *          ↓ ↓ ↓   •───────── tread ┐
 *                  │                │ rise
 *     foot ────────┘                ┘
 */

import { Vec3 } from '../../math/vec3';
import { type Contact, Mobility } from './contact';
import type { Surroundings } from './surroundings';
import { GRAZE_DEPTH, HEIGHT_TOLERANCE, UPRIGHT } from './tolerances';
import type { Walker } from './walker';

/** Metres from the contact to the first probe: clear of rounding, but on the same face. */
const FIRST_PROBE = 0.002;

/** The later probes are this share of the radius apart. Anything narrower is trim, and no tread. */
const PROBE_SPACING = 1 / 8;

/** A tread needs this share of the radius clear above it. A skirting board has less. */
const LEAST_LANDING = 0.5;

/** An edge bears the hull until the contact is 60° up its round end. Only a stair's edge bears it further. */
const PERCH = 0.5;

/** A normal that points down by more than this belongs to something overhead. */
const OVERHEAD = -0.2;

/** What the probes found, in metres of the walking frame. */
export const ledge = {
  top: 0.5,
  rise: 0.5,
  /** How far the way is clear beyond the contact, a step higher. */
  landing: 0.5,
  /** Whether the contact is on the tread's own edge, and not lower down. */
  isOnEdge: false,
};

/** The level direction from the hull to the contact. */
const ahead = new Vec3();
/** How far beyond the contact a probe is, as x, and at what height, as y. */
const probe = new Vec3();
const place = new Vec3();

function aimAt({ normal }: Contact): boolean {
  ahead.x = -normal.x;
  ahead.z = -normal.z;
  if (ahead.lengthSquared() < UPRIGHT * UPRIGHT) return false;
  ahead.normalize(ahead);
  return true;
}

/** Casts down from the probe for `ray.maxDistance`, and lowers the probe to what it hits. */
function probeDown({ feet }: Walker, around: Surroundings, { point, collider }: Contact): boolean {
  const { ray } = around;
  ray.origin.addScaled(point, ahead, probe.x).y = probe.y;
  ray.direction.set(0, -1, 0);
  if (!around.castRay(feet, collider)) return false;
  probe.y -= ray.maxDistance;
  return true;
}

/** Casts from the hull's side of the contact to the probe, at its height, and stops the probe at what it hits. */
function probeAhead({ feet }: Walker, around: Surroundings, { point, collider }: Contact): boolean {
  const { ray } = around;
  ray.origin.addScaled(point, ahead, -FIRST_PROBE).y = probe.y;
  ray.direction.copy(ahead);
  ray.maxDistance = probe.x + FIRST_PROBE;
  if (!around.castRay(feet, collider)) return false;
  probe.x = ray.maxDistance - FIRST_PROBE;
  return true;
}

/** Looks for walkable ground just beyond a contact. Sets the contact's `surface`, and all of `ledge` but `rise`. */
function findTread(walker: Walker, contact: Contact): boolean {
  const { point, normal, surface } = contact;
  const { walkable, outskirts, hull } = walker;
  const { rayNormal } = outskirts;
  ledge.top = point.y;
  ledge.landing = hull.radius;
  ledge.isOnEdge = true;
  if (!aimAt(contact)) {
    if (surface.y < walkable) surface.copy(normal);
    return true;
  }
  if (normal.y >= walkable && surface.y >= walkable) return true;

  const reach = Math.max(walker.stepOffset, walker.snapDistance) + 2 * HEIGHT_TOLERANCE + FIRST_PROBE;
  probe.x = FIRST_PROBE;
  probe.y = point.y + reach;
  // Most of what is met is a wall, which goes on up.
  if (probeAhead(walker, walker, contact)) return false;
  walker.lookAround(contact);
  probe.x = hull.radius;
  probeAhead(walker, outskirts, contact);
  ledge.landing = probe.x;
  for (let distance = FIRST_PROBE; distance < ledge.landing; distance += PROBE_SPACING * hull.radius) {
    probe.x = distance;
    probe.y = point.y + reach;
    outskirts.ray.maxDistance = 2 * reach;
    if (!probeDown(walker, outskirts, contact) || rayNormal.y < walkable) continue;
    const atEdge = probe.y + (FIRST_PROBE * rayNormal.dot(ahead)) / rayNormal.y;
    ledge.isOnEdge = distance === FIRST_PROBE && Math.abs(atEdge - point.y) <= HEIGHT_TOLERANCE;
    ledge.top = ledge.isOnEdge ? point.y : Math.max(atEdge, point.y);
    place.copy(rayNormal);
    // Ground that lies behind something is no tread.
    probe.y = Math.max(probe.y, point.y) + HEIGHT_TOLERANCE;
    if (probeAhead(walker, outskirts, contact)) continue;
    surface.copy(place);
    return true;
  }
  // The probes miss a corner that is sharper than a right angle.
  ledge.top = point.y;
  ledge.isOnEdge = true;
  return !contact.isOnFace && surface.y >= walkable && normal.y > UPRIGHT && ledge.landing > FIRST_PROBE;
}

/** After `findTread`: sets `ledge.rise`, which is infinite over a drop. `spansGaps` looks on past one, for open stairs. */
function findRise(walker: Walker, contact: Contact, spansGaps: boolean): void {
  const { outskirts, hull } = walker;
  const { rayNormal } = outskirts;
  const reach = Math.max(walker.stepOffset, walker.snapDistance) + HEIGHT_TOLERANCE;
  const spacing = PROBE_SPACING * hull.radius;
  ledge.rise = 0;
  if (!aimAt(contact)) return;
  walker.lookAround(contact);
  for (let distance = FIRST_PROBE; distance < 2 * hull.radius; distance += spacing) {
    const leeway = Math.min(distance, spacing + FIRST_PROBE);
    probe.x = -distance;
    probe.y = ledge.top + leeway * walker.steepestRise + HEIGHT_TOLERANCE;
    outskirts.ray.maxDistance = reach + 2 * leeway * walker.steepestRise + HEIGHT_TOLERANCE;
    const isHit = probeDown(walker, outskirts, contact);
    if (!isHit && !spansGaps && distance > FIRST_PROBE) break;
    if (!isHit || rayNormal.y < walker.walkable) continue;
    ledge.rise = ledge.top - probe.y + (leeway * rayNormal.dot(ahead)) / rayNormal.y;
    // Right before the contact, only ground that runs on into the tread counts: that is a crest, and no ledge.
    if (distance > FIRST_PROBE || ledge.rise <= HEIGHT_TOLERANCE) return;
  }
  ledge.rise = Infinity;
}

export const isFloor = (walker: Walker, contact: Contact): boolean =>
  contact.isOnFace && contact.normal.y >= walker.walkable;

/** Whether the character can stand on a contact. If so, its `surface` is the ground's real normal. */
export function isSupport(walker: Walker, contact: Contact): boolean {
  const { normal } = contact;
  ledge.top = contact.point.y;
  if (isFloor(walker, contact)) return true;
  if (normal.y <= UPRIGHT || !findTread(walker, contact)) return false;
  if (ledge.isOnEdge && normal.y >= Math.min(PERCH, walker.walkable)) return true;
  findRise(walker, contact, true);
  return ledge.rise <= Math.max(walker.stepOffset, walker.snapDistance) + HEIGHT_TOLERANCE;
}

/** After `findTread`: whether the tread is within a step of what the character stands on, or of its own foot. */
export function isWithinStep(walker: Walker, contact: Contact): boolean {
  const { ground } = walker;
  const limit = walker.stepOffset + HEIGHT_TOLERANCE;
  if (isFloor(walker, contact)) return true;
  // Ground that runs downhill is lower where it meets the ledge.
  place.sub(contact.point, ground.point).y = 0;
  const fall = ground.isOnFace ? Math.max(0, place.dot(ground.surface) / ground.surface.y) : 0;
  if (ledge.top - walker.base + fall <= limit) return true;
  findRise(walker, contact, false);
  return ledge.rise <= limit;
}

function hasHeadroom({ outskirts }: Walker, { point }: Contact): boolean {
  place.copy(point).y = ledge.top;
  for (let i = 0; i < outskirts.count; i++) {
    const obstacle = outskirts.obstacles[i];
    if (obstacle.mobility > Mobility.Kinematic || !outskirts.measureNear(obstacle, place)) continue;
    if (obstacle.gap < -GRAZE_DEPTH && obstacle.normal.y < OVERHEAD) return false;
  }
  return true;
}

/** Whether a walking character may go up onto what it has met. If so, `ledge.top` is the height to reach. */
export function canMount(walker: Walker, contact: Contact): boolean {
  const isSteep = contact.normal.y < walker.walkable;
  if (contact.normal.y < -UPRIGHT || contact.mobility === Mobility.Steered) return false;
  if (isSteep && contact.mobility === Mobility.Loose && walker.canPush) return false;
  if (!findTread(walker, contact) || !isWithinStep(walker, contact)) return false;
  return !isSteep || (ledge.landing >= LEAST_LANDING * walker.hull.radius && hasHeadroom(walker, contact));
}
