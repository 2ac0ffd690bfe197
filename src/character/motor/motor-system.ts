/**
 * The motors' part in a step. Each turns its input into two velocities, and moves its mover by
 *
 *     (dynamic velocity + kinematic velocity) · dt + external delta.
 *
 * The kinematic velocity is what the legs do: walls never change it, and only walkable ground lifts it. The dynamic
 * velocity is what the world does: it is turned along whatever it hits, so it can carry the character up anything.
 */

import type { Isolation } from '../../dynamics/isolation';
import { type System, SystemOrder } from '../../dynamics/system';
import { Quat } from '../../math/quat';
import { Vec3, ZERO } from '../../math/vec3';
import type { WorldContext } from '../../world/context';
import { byId, type Registry } from '../../world/registry';
import { reportMove } from '../mover-events';
import { getCarriedVelocity } from '../movers/burden';
import { clipVelocity } from '../movers/knock-back';
import { MoverFlag, MoverRecord } from '../movers/mover-record';
import { moveController } from '../movers/stages';
import { seekGround } from '../movers/state-ground';
import { planStep } from '../movers/steering';
import { CollisionFlags } from '../walk/walker';
import { applyGravity, fall, gatherForces, leaveGround, meetGround, obeyJumpButton } from './flight';
import { accelerate, crouch, takeStride, turn } from './legs';
import type { CharacterMotor } from './motor';
import { MotorFlag, MotorRecord } from './motor-record';
import { Motors } from './motors';

/** Steep ground whose normal has less of an upward part than this, 85°, is a wall to fall past and not a slide. */
const LEAST_SLIDE = 0.09;

/** m/s. Speeds that agree this well have not been set by a listener. */
const SAME_SPEED = 1e-9;

/** m/s. A slower dynamic velocity does not ride up a steep face from the ground: it would only hop. */
const LEAST_CLIMB = 1;

export type MotorNews = 'jumped' | 'landed' | 'footstep';

const frame = new Quat();
const up = new Vec3();
const dynamic = new Vec3();
const kinematic = new Vec3();
const delta = new Vec3();
const vector = new Vec3();

export class MotorSystem extends Motors implements System {
  readonly order = SystemOrder.Motors;
  readonly registry: Registry<CharacterMotor>;
  /** The motor whose 'beforeMove' listeners are running, and the step's length. */
  running: CharacterMotor | null = null;
  dt = 0.5;
  /** What has happened in this step, to be told with its other events. */
  private readonly news: { motor: CharacterMotor; name: MotorNews; speed: number }[] = [];

  constructor(context: WorldContext) {
    super(context);
    this.registry = context.addRegistry<CharacterMotor>(this.table);
  }

  isolate({ bodies }: Isolation, isOn: boolean): void {
    const { bodyOwners } = this.context;
    this.registry.chosen = isOn ? bodies.flatMap((body) => bodyOwners[body]?.mover.motor ?? []).sort(byId) : null;
  }

  beforeSimulation(dt: number): void {
    const all = this.registry.stepped;
    this.dt = dt;
    for (let i = 0; i < all.length; i++) {
      const motor = all[i];
      const { slot } = motor;
      if (!this.isActive(motor)) continue;
      seekGround(this.movers, this.moverOf(slot));
      this.watchGround(motor, false);
      crouch(this, slot);
      accelerate(this, slot, dt);
      turn(this, slot, dt);
      if (obeyJumpButton(this, slot, dt)) this.tell(motor, 'jumped', 0);
      gatherForces(this, slot, dt);
      applyGravity(this, slot, dt);
      if (motor.isHeard('beforeMove') && !this.askListeners(motor)) continue;
      this.move(motor, dt);
    }
  }

  deliverEvents(): void {
    if (this.news.length === 0) return;
    for (const { motor, name, speed } of this.news.splice(0)) if (!motor.isRemoved) motor.announce(name, speed);
  }

  tell(motor: CharacterMotor, name: MotorNews, speed: number): void {
    if (motor.isHeard(name)) this.news.push({ motor, name, speed });
  }

  private isActive(motor: CharacterMotor): boolean {
    return (
      !motor.isRemoved && this.hasFlag(motor.slot, MotorFlag.Enabled) && this.movers.isEnabled(this.moverOf(motor.slot))
    );
  }

  /** Returns whether the motor is still there to be moved. */
  private askListeners(motor: CharacterMotor): boolean {
    const { before, after, mean } = fall;
    this.running = motor;
    motor.emit('beforeMove', this.dt);
    // A jump has applied gravity afresh. Otherwise, a listener may have stepped another world.
    if (this.running === motor) {
      fall.before = before;
      fall.after = after;
      fall.mean = mean;
    }
    this.running = null;
    return this.isActive(motor);
  }

  /** Brings the motor's idea of the ground up to date with its mover's. */
  watchGround(motor: CharacterMotor, isQuiet: boolean): void {
    const { movers, table } = this;
    const { slot } = motor;
    const mover = this.moverOf(slot);
    if (!movers.hasFlag(mover, MoverFlag.Grounded)) {
      leaveGround(this, slot);
      return;
    }
    table.setPosition(slot, MotorRecord.groundVelocity, getCarriedVelocity(movers, mover, vector));
    if (this.hasFlag(slot, MotorFlag.Grounded)) {
      table.setDouble(slot, MotorRecord.timeSinceGrounded, 0);
      return;
    }
    // A jump that has been given but not yet made, or one that a slope is keeping up with, is no landing.
    const rise = table
      .position(slot, MotorRecord.dynamicVelocity, dynamic)
      .sub(dynamic, vector)
      .dot(this.getUp(slot, up));
    if (rise > 0 && this.hasFlag(slot, MotorFlag.Jumping)) return;
    const hasFlown = table.double(slot, MotorRecord.timeSinceGrounded) > 0;
    const speed = meetGround(this, slot);
    // One that was put on the ground before it ever moved has not landed, and has no speed to lose.
    if (hasFlown && !isQuiet) this.tell(motor, 'landed', speed);
    else table.setPosition(slot, MotorRecord.dynamicVelocity, dynamic.add(dynamic, vector));
  }

  private move(motor: CharacterMotor, dt: number): void {
    const { movers, table } = this;
    const { slot } = motor;
    const mover = this.moverOf(slot);
    this.getUp(slot, up);
    table.position(slot, MotorRecord.kinematicVelocity, kinematic).rotate(movers.getFrame(mover, frame), kinematic);
    const rise = table.position(slot, MotorRecord.dynamicVelocity, dynamic).dot(up);
    let isOnArc = Math.abs(rise - fall.after) <= SAME_SPEED;
    if (rise > SAME_SPEED && this.hasFlag(slot, MotorFlag.Grounded)) {
      if (rise + table.position(slot, MotorRecord.groundVelocity, vector).dot(up) > 0) {
        leaveGround(this, slot);
        this.setFlag(slot, MotorFlag.NoCoyote, true);
      } else {
        // The ground has yet to sink in this step, so a move that goes down with it would land at once.
        table.setPosition(slot, MotorRecord.dynamicVelocity, dynamic.projectOnPlane(dynamic, up));
        isOnArc = false;
      }
    }
    table
      .position(slot, MotorRecord.dynamicVelocity, dynamic)
      .addScaled(dynamic, up, isOnArc ? fall.mean - fall.after : 0);
    dynamic.addScaled(dynamic, table.position(slot, MotorRecord.externalDelta, vector), 1 / dt);
    table.setPosition(slot, MotorRecord.externalDelta, ZERO);
    delta.add(dynamic, kinematic).scale(delta, dt);

    movers.table.setDouble(mover, MoverRecord.moveTime, dt);
    const isCrushed = movers.isDynamic(mover)
      ? planStep(movers, mover, kinematic, dynamic, dt)
      : moveController(movers, mover, delta);
    this.respond(motor, isOnArc, dt);
    reportMove(movers, motor.mover, delta, isCrushed);
  }

  /** After the move, which is still in the walker. */
  private respond(motor: CharacterMotor, isOnArc: boolean, dt: number): void {
    const { table } = this;
    const { walker } = this.movers;
    const { slot } = motor;
    const travel = vector.sub(walker.feet, walker.outset);
    const speed = Math.sqrt(travel.x * travel.x + travel.z * travel.z) / dt;
    const wasGrounded = this.hasFlag(slot, MotorFlag.Grounded);
    table.position(slot, MotorRecord.dynamicVelocity, dynamic);
    if (walker.isGrounded && !wasGrounded && isOnArc && fall.mean < 0) {
      // It met the ground part of the way through the step, before it had gained all of that speed.
      const share = Math.max(0, Math.min(1, travel.y / (fall.mean * dt)));
      const squared = fall.before * fall.before * (1 - share) + fall.after * fall.after * share;
      dynamic.addScaled(dynamic, up, -Math.sqrt(squared) - fall.after);
    } else if (walker.isGrounded && dynamic.length() < LEAST_CLIMB) {
      if (walker.blockers.count > 0) clipVelocity(walker, dynamic).projectOnPlane(dynamic, up);
    } else clipVelocity(walker, dynamic);
    if (walker.flags & CollisionFlags.Above && dynamic.dot(up) > 0) dynamic.projectOnPlane(dynamic, up);
    table.setPosition(slot, MotorRecord.dynamicVelocity, dynamic);

    let isSliding = false;
    for (let i = 0; i < walker.blockers.count; i++) isSliding ||= walker.blockers.items[i].normal.y > LEAST_SLIDE;
    this.setFlag(slot, MotorFlag.Sliding, isSliding && !walker.isGrounded);
    if (!walker.setOutGrounded || !walker.isGrounded) {
      table.setDouble(slot, MotorRecord.timeSinceGrounded, table.double(slot, MotorRecord.timeSinceGrounded) + dt);
    }
    this.watchGround(motor, false);
    if (wasGrounded && walker.isGrounded && takeStride(this, slot, speed, dt)) this.tell(motor, 'footstep', speed);
  }
}
