/**
 * A character that a body presses against a wall, or into a firm floor.
 *
 * A row would pass a boulder's blow on to the wall only a little in each pass, and the boulder would sink in meanwhile.
 * So the character's body gets an infinite added mass that way, and the blow stops on it as on the wall itself.
 */

import { getPush } from '../../dynamics/bodies/support';
import { ContactFlag, ContactRecord, ManifoldFlag, ManifoldRecord } from '../../dynamics/contacts/contact-record';
import { AddedMassRecord } from '../../dynamics/solver/added-mass';
import { Vec3, ZERO } from '../../math/vec3';
import { edgeOf } from '../../memory/edges';
import { NONE } from '../../memory/record';
import { Mobility } from '../walk/contact';
import type { Walker } from '../walk/walker';
import { isFullyBorne } from './foundation';
import type { Movers } from './movers';
import { loadWalker, toLocal, toWorld } from './walking';

/** The cosine beyond which a blow presses a character against a surface, rather than along it. */
const PRESSES = -0.5;

/** A surface braces a character along each world axis that has more than this part of its normal. */
const BRACED_SHARE = 0.3;

const normal = new Vec3();
const vector = new Vec3();
const addedMass = new Vec3();

/** Once contacts have been vetted. Returns whether the solver has any between the character and a dynamic body. */
export function braceAgainstBodies(movers: Movers, mover: number): boolean {
  const { simulation } = movers;
  const { contactEdges, contacts, manifolds } = simulation;
  let walker: Walker | null = null;
  for (let end = contactEdges.first(movers.bodyOf(mover)); end !== NONE; end = contactEdges.next(end)) {
    if (!simulation.isDynamic(contactEdges.across(end))) continue;
    if (!contacts.hasBits(edgeOf(end), ContactRecord.flags, ContactFlag.Solid)) continue;
    for (let each = simulation.firstManifold(edgeOf(end)); each !== NONE; each = simulation.nextManifold(each)) {
      if (manifolds.hasBits(each, ManifoldRecord.flags, ManifoldFlag.Skipped)) continue;
      if (walker === null) {
        walker = loadWalker(movers, mover);
        walker.cover(ZERO);
      }
      brace(movers, mover, walker, toLocal(walker, getPush(simulation, each, end, normal)));
    }
  }
  return walker !== null;
}

/** `push` is the direction of the blow, in the walker's frame. */
function brace(movers: Movers, mover: number, walker: Walker, push: Vec3): void {
  const { addedMasses } = movers;
  for (let i = 0; i < walker.count; i++) {
    const obstacle = walker.obstacles[i];
    if (!walker.measureNear(obstacle, walker.feet) || obstacle.gap > walker.hull.skin / 2) continue;
    const isFloor = walker.isGrounded && obstacle.normal.y >= walker.walkable;
    // Dynamic ground takes the blow itself, through the floor's row.
    if (isFloor ? isFullyBorne(movers, mover) : obstacle.mobility > Mobility.Kinematic) continue;
    if (isFloor) vector.set(0, 1, 0);
    else vector.copy(obstacle.normal);
    if (vector.dot(push) > PRESSES) continue;
    toWorld(walker, vector);
    const slot = addedMasses.open(movers.bodyOf(mover));
    addedMasses.table.vector(slot, AddedMassRecord.mass, addedMass);
    if (Math.abs(vector.x) > BRACED_SHARE) addedMass.x = Infinity;
    if (Math.abs(vector.y) > BRACED_SHARE) addedMass.y = Infinity;
    if (Math.abs(vector.z) > BRACED_SHARE) addedMass.z = Infinity;
    addedMasses.table.setVector(slot, AddedMassRecord.mass, addedMass);
  }
}
