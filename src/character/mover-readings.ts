import {
  type Rotation,
  type RotationOut,
  type Vector,
  type VectorOut,
  writeRotation,
  writeVector,
} from '../input/vectors';
import type { Pose } from '../math/pose';
import { Quat } from '../math/quat';
import { Vec3 } from '../math/vec3';
import type { Body } from '../world/bodies/body';
import type { Collider } from '../world/bodies/collider';
import { Entity } from '../world/entity';
import type { MoverEvents } from './mover-events';
import { MoverFlag, MoverRecord } from './movers/mover-record';
import { getFeet, getRotation } from './movers/placement';
import { getGroundVelocity } from './movers/riding';
import { getVelocity } from './movers/stages';
import { getViewPosition, getViewRotation } from './movers/view';
import type { MoverSystem } from './system';
import type { CollisionFlags } from './walk/walker';

const vector = new Vec3();
const rotation = new Quat();

/** The part of a character that tells where it is, how it moves and what it stands on. */
export abstract class MoverReadings extends Entity<MoverEvents> {
  /** The body that stands for it in the world, with its origin at the feet. Rays, triggers and other bodies meet it. */
  readonly body: Body;
  /** @internal */
  readonly movers: MoverSystem;

  /** @internal */
  constructor(movers: MoverSystem, slot: number) {
    super(movers.context, movers.registry, slot, movers.table.int(slot, MoverRecord.id));
    this.movers = movers;
    this.body = movers.context.bodies.at(movers.bodyOf(slot));
  }

  /** The id of `body`. */
  get bodyId(): number {
    return this.body.id;
  }

  /** The id of its capsule. */
  get colliderId(): number {
    return this.movers.table.int(this.liveSlot(), MoverRecord.colliderId);
  }

  /** Whether something supports it: walkable ground, the edge of a stair, or steep faces that it is wedged between. */
  get isGrounded(): boolean {
    return this.movers.hasFlag(this.liveSlot(), MoverFlag.Grounded);
  }

  /** What it stands on, or `null` in the air. */
  get groundCollider(): Collider | null {
    return this.context.colliders.handles[this.movers.groundOf(this.liveSlot())] ?? null;
  }

  /** The body of `groundCollider`. */
  get groundBody(): Body | null {
    return this.groundCollider?.body ?? null;
  }

  /** What the last move touched. `Below` is set whenever it is grounded. */
  get collisionFlags(): CollisionFlags {
    return this.movers.table.int(this.liveSlot(), MoverRecord.collisionFlags);
  }

  /** The point between its feet. */
  getPosition<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(getFeet(this.movers, this.liveSlot(), vector), out);
  }

  /** The turn that takes +Y to its up and +Z to the way it faces. */
  getRotation<T extends RotationOut = Rotation>(out?: T): T {
    return writeRotation(getRotation(this.movers, this.liveSlot(), rotation), out);
  }

  /** The unit direction from its feet to its head. */
  getUp<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(this.movers.getUp(this.liveSlot(), vector), out);
  }

  /** Where to draw its feet, and to aim a camera: between the last two steps, and eased over stairs. */
  getRenderPosition<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(getViewPosition(this.movers, this.liveSlot(), vector), out);
  }

  /** How to draw it turned, at the same moment as `getRenderPosition`. */
  getRenderRotation<T extends RotationOut = Rotation>(out?: T): T {
    return writeRotation(getViewRotation(this.movers, this.liveSlot(), rotation), out);
  }

  /** @internal Its position and rotation, or with `isDrawn`, those to draw it with. */
  readPose(isDrawn: boolean, out: Pose): void {
    (isDrawn ? getViewPosition : getFeet)(this.movers, this.slot, out.position);
    (isDrawn ? getViewRotation : getRotation)(this.movers, this.slot, out.rotation);
  }

  /** m/s in the world: what it achieved, the motion of its ground included, and not what was asked. */
  getVelocity<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(getVelocity(this.movers, this.liveSlot(), vector), out);
  }

  /** The real normal of the surface that it stands on, even at an edge. In the air, its up. */
  getGroundNormal<T extends VectorOut = Vector>(out?: T): T {
    if (!this.isGrounded) return this.getUp(out);
    return writeVector(this.movers.table.position(this.slot, MoverRecord.groundNormal, vector), out);
  }

  /** m/s of the ground under its feet, a conveyor's surface included. Zero in the air. */
  getGroundVelocity<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(getGroundVelocity(this.movers, this.liveSlot(), vector), out);
  }
}
