/** What a sweep may leave to the contacts. */

import { BodyRecord } from '../bodies/body-record';
import { ColliderRecord } from '../bodies/collider-record';
import type { Simulation } from '../simulation';
import { ALLOWED_DEPTH } from '../tolerances';

/** A thin pair is allowed no more than this share of its lesser inner radius. */
export const THICKNESS_SHARE = 1 / 3;

/** Two dynamic bodies at a speed at which meetings are foreseen may cut into each other by this share of the lesser reach. */
export const UNFORESEEN_SHARE = 1 / 6;

/** But by no more than this share of the lesser inner radius, so that no centre comes near the other's surface. */
export const LENIENT_THICKNESS_SHARE = 2 / 3;

/** No pair is swept unless one of its bodies has gone further than this share of the contact offset, or of its own reach. */
const STIRRED_SHARE = 0.25;

export const isStirred = ({ bodies, contactOffset }: Simulation, body: number): boolean =>
  bodies.float(body, BodyRecord.travel) > STIRRED_SHARE * Math.min(contactOffset, bodies.float(body, BodyRecord.reach));

/** Metres. Fat bounds are not made to hold a longer path, or a bullet would get a contact with all that it flew near. */
export const LONG_PATH = 1;

/** Metres that collider B's path may cut into collider A. */
export function getAllowedDepth(simulation: Simulation, a: number, b: number): number {
  const { colliders } = simulation;
  const innerB = colliders.float(b, ColliderRecord.innerRadius);
  const thickness = Math.min(colliders.float(a, ColliderRecord.innerRadius) || innerB, innerB);
  return Math.min(ALLOWED_DEPTH, THICKNESS_SHARE * thickness);
}

/**
 * The same for two moving bodies that are slow for their size. What they fly at is foreseen (contacts/foresee.ts), so they
 * go deeper only if they are knocked or swung into each other, as they are all through a falling heap.
 * A kinematic body is let no deeper than the contact offset.
 */
export function getLenientDepth(simulation: Simulation, a: number, b: number): number {
  const { colliders, bodies } = simulation;
  const innerA = colliders.float(a, ColliderRecord.innerRadius);
  const innerB = colliders.float(b, ColliderRecord.innerRadius);
  const reach = Math.min(
    bodies.float(simulation.bodyOf(a), BodyRecord.reach),
    bodies.float(simulation.bodyOf(b), BodyRecord.reach),
  );
  const depth = Math.min(UNFORESEEN_SHARE * reach, LENIENT_THICKNESS_SHARE * Math.min(innerA, innerB));
  if (simulation.isDynamic(simulation.bodyOf(a))) return depth;
  return bodies.float(simulation.bodyOf(a), BodyRecord.travel) > 0 ? Math.min(depth, simulation.contactOffset) : 0;
}
