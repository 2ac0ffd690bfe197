/**
 * Showing the contacts of a walk to the `modifyContacts` listeners.
 *
 * A walk has no manifolds. But wherever the hull meets a modifiable collider, its measurement is a contact of one point,
 * and the listeners see that just as they see a body's. What they disable stops nothing there.
 */

import { ColliderFlag, ColliderRecord } from '../../dynamics/bodies/collider-record';
import { getPointVelocity } from '../../dynamics/bodies/poses';
import { combine } from '../../dynamics/contacts/materials';
import { Vec3 } from '../../math/vec3';
import { ContactEditor } from '../../world/events/contact-modifier';
import type { Contact } from '../walk/contact';
import type { ContactJudge, Surroundings } from '../walk/surroundings';
import { MoverRecord } from './mover-record';
import type { Movers } from './movers';
import { getGroundVelocity } from './riding';

const place = { point: new Vec3(), normal: new Vec3(), separation: 0.5 };
const velocity = new Vec3();
const vector = new Vec3();

export class WalkContacts implements ContactJudge {
  /** m/s in the world that the move asks for, apart from the motion of the ground. */
  readonly velocity = new Vec3();
  /** Whether there is such a move. If not, the mover's last move and its push stand for it. */
  isMoving = false;
  private readonly editor = new ContactEditor();

  constructor(
    private readonly movers: Movers,
    private readonly senses: { readonly mover: number },
  ) {}

  private get capsule(): number {
    return this.movers.table.int(this.senses.mover, MoverRecord.collider);
  }

  /** A listener that asks for a character's contacts is not asked about them in turn. */
  isModifiable(collider: number): boolean {
    const { colliders } = this.movers.simulation;
    const flags = colliders.int(collider, ColliderRecord.flags) | colliders.int(this.capsule, ColliderRecord.flags);
    return (flags & ColliderFlag.Modifiable) !== 0 && this.movers.context.world.stepper.modifier.canShow;
  }

  allows({ collider, point, normal, gap }: Contact, { frame, hull }: Surroundings): boolean {
    const { movers, editor, capsule } = this;
    const { simulation, context } = movers;
    editor.begin(context.colliders.at(capsule), context.colliders.at(collider));
    frame.toWorld(point, place.point);
    place.normal.rotate(frame.rotation, normal);
    // The hull is a skin larger than the capsule, except underfoot.
    editor.separation = place.separation = gap + hull.skin * (1 - Math.max(0, normal.y));
    editor.addPoint(place);
    const { mover } = this.senses;
    if (!this.isMoving) {
      movers.table.position(mover, MoverRecord.velocity, this.velocity);
      this.velocity.add(this.velocity, movers.table.position(mover, MoverRecord.push, vector));
    }
    getGroundVelocity(movers, mover, velocity).add(velocity, this.velocity);
    velocity.sub(getPointVelocity(simulation, simulation.bodyOf(collider), place.point, vector), velocity);
    editor.setMotion(place.normal, velocity);
    editor.setMaterial(
      combine(simulation, capsule, collider, ColliderRecord.staticFriction, ColliderRecord.frictionCombine),
      combine(simulation, capsule, collider, ColliderRecord.dynamicFriction, ColliderRecord.frictionCombine),
      combine(simulation, capsule, collider, ColliderRecord.bounciness, ColliderRecord.bounceCombine),
    );
    context.world.stepper.modifier.show(editor);
    return editor.enabled;
  }
}
