/** The dynamic velocity: gravity, jumps, forces and drag, and what leaving and meeting the ground do to it. */

import { BodyRecord } from '../../dynamics/bodies/body-record';
import { WorldRecord } from '../../dynamics/world-record';
import { Quat } from '../../math/quat';
import { clamp } from '../../math/scalar';
import { Vec3, ZERO } from '../../math/vec3';
import { getCarriedVelocity } from '../movers/burden';
import { addImpulse, collectPush } from '../movers/knock-back';
import { MoverFlag, MoverRecord } from '../movers/mover-record';
import { MotorFlag, MotorRecord } from './motor-record';
import type { Motors } from './motors';

/** m/s. On the ground, a slower dynamic velocity that no force keeps up stops. */
const REST_SPEED = 0.01;

/** A jump while running uphill leaves the slope with at least this share of its speed, or the slope would swallow it. */
const LEAST_CLEARANCE = 0.4;

/** Seconds. Times that agree this well are equal, however many steps they were added up from. */
const TIME_ROUNDING = 1e-9;

const frame = new Quat();
const up = new Vec3();
const velocity = new Vec3();
const vector = new Vec3();
const normal = new Vec3();

/** m/s², before the multipliers for falling and for a short jump. */
function gravityOf({ table, context }: Motors, motor: number): number {
  const own = table.double(motor, MotorRecord.gravityStrength);
  const strength = own >= 0 ? own : context.simulation.world.position(0, WorldRecord.gravity, vector).length();
  return strength * table.double(motor, MotorRecord.gravityScale);
}

/** Adds to a vector of doubles in the motor's record. */
export function addTo({ table }: Motors, motor: number, field: number, value: Vec3): void {
  table.setPosition(motor, field, table.position(motor, field, normal).add(normal, value));
}

/** From here on the dynamic velocity is in the world, so it takes over that of the ground. */
export function leaveGround(motors: Motors, motor: number): void {
  if (!motors.hasFlag(motor, MotorFlag.Grounded)) return;
  motors.setFlag(motor, MotorFlag.Grounded, false);
  addTo(motors, motor, MotorRecord.dynamicVelocity, motors.table.position(motor, MotorRecord.groundVelocity, vector));
}

/** After `groundVelocity` has been updated. Returns the speed at which it came down on that ground. */
export function meetGround(motors: Motors, motor: number): number {
  const { table } = motors;
  table.position(motor, MotorRecord.dynamicVelocity, velocity);
  const speed = -velocity
    .sub(velocity, table.position(motor, MotorRecord.groundVelocity, vector))
    .dot(motors.getUp(motor, up));
  table.setPosition(motor, MotorRecord.dynamicVelocity, velocity.projectOnPlane(velocity, up));
  motors.setFlag(motor, MotorFlag.Grounded, true);
  motors.setFlag(motor, MotorFlag.Jumping | MotorFlag.JumpIsHeld | MotorFlag.NoCoyote, false);
  table.setDouble(motor, MotorRecord.airJumpsUsed, 0);
  table.setDouble(motor, MotorRecord.timeSinceGrounded, 0);
  return Math.max(0, speed);
}

/** Sets the speed along up at which the feet rise by `height`. Returns false if that is no jump at all. */
export function launch(motors: Motors, motor: number, height: number): boolean {
  const { table, movers } = motors;
  const mover = motors.moverOf(motor);
  let speed = Math.sqrt(2 * Math.max(0, gravityOf(motors, motor)) * height);
  if (speed === 0) return false;
  motors.getUp(motor, up);
  if (motors.hasFlag(motor, MotorFlag.Grounded)) {
    // Between steps, the motor's idea of it dates from before the last solve.
    if (movers.hasFlag(mover, MoverFlag.Grounded))
      table.setPosition(motor, MotorRecord.groundVelocity, getCarriedVelocity(movers, mover, vector));
    table.position(motor, MotorRecord.kinematicVelocity, vector).rotate(movers.getFrame(mover, frame), vector);
    movers.table.position(mover, MoverRecord.groundNormal, normal);
    // After `setState`, a motor may be grounded while its mover has no ground, and so no normal.
    const climb = normal.dot(up) > 0 ? -vector.projectOnPlane(vector, up).dot(normal) / normal.dot(up) : 0;
    // Ground that rises lends its speed. Ground that sinks does not take any, or the jump might not leave it.
    const lift = table.position(motor, MotorRecord.groundVelocity, vector).dot(up);
    speed = Math.max(speed, climb + LEAST_CLEARANCE * speed) + Math.max(0, lift);
  }
  leaveGround(motors, motor);
  table.position(motor, MotorRecord.dynamicVelocity, velocity).projectOnPlane(velocity, up);
  table.setPosition(motor, MotorRecord.dynamicVelocity, velocity.addScaled(velocity, up, speed));
  motors.setFlag(motor, MotorFlag.Jumping, true);
  motors.setFlag(motor, MotorFlag.JumpIsHeld | MotorFlag.Sliding, false);
  table.setDouble(motor, MotorRecord.jumpBuffer, 0);
  return true;
}

/** Jumps if the button asks and the ground, the coyote time or an air jump allows. Returns whether it did. */
export function obeyJumpButton(motors: Motors, motor: number, dt: number): boolean {
  const { table } = motors;
  const isPressed = motors.hasFlag(motor, MotorFlag.PressedJump);
  const buffer = isPressed
    ? table.double(motor, MotorRecord.jumpBufferTime) + TIME_ROUNDING
    : table.double(motor, MotorRecord.jumpBuffer) - dt;
  motors.setFlag(motor, MotorFlag.PressedJump, false);
  table.setDouble(motor, MotorRecord.jumpBuffer, Math.max(0, buffer));
  if (buffer <= 0) return false;

  const hasFooting =
    motors.hasFlag(motor, MotorFlag.Grounded) ||
    (!motors.hasFlag(motor, MotorFlag.Jumping | MotorFlag.NoCoyote) &&
      table.double(motor, MotorRecord.timeSinceGrounded) <=
        table.double(motor, MotorRecord.coyoteTime) + TIME_ROUNDING);
  const used = table.double(motor, MotorRecord.airJumpsUsed);
  if (!hasFooting && !(isPressed && used < table.int(motor, MotorRecord.airJumps))) return false;
  if (!launch(motors, motor, table.double(motor, MotorRecord.jumpHeight))) return false;
  if (!hasFooting) table.setDouble(motor, MotorRecord.airJumpsUsed, used + 1);
  motors.setFlag(motor, MotorFlag.JumpIsHeld, true);
  return true;
}

/** Takes in the forces of this step and the part of the mover's push along up, and applies drag. */
export function gatherForces(motors: Motors, motor: number, dt: number): void {
  const { table, movers } = motors;
  const { bodies } = movers.simulation;
  const mover = motors.moverOf(motor);
  const body = movers.bodyOf(mover);
  table.position(motor, MotorRecord.dynamicVelocity, velocity);
  collectPush(movers, mover);
  const lift = movers.table.position(mover, MoverRecord.push, vector).dot(motors.getUp(motor, up));
  vector.addScaled(vector, up, -lift);
  // A push against the dynamic velocity cancels it. The two fade at different rates, and would otherwise part again.
  normal.normalize(vector);
  const cancelled = clamp(-velocity.dot(normal), 0, vector.length());
  movers.table.setPosition(mover, MoverRecord.push, vector.addScaled(vector, normal, -cancelled));
  velocity.addScaled(velocity, up, lift).addScaled(velocity, normal, cancelled);

  const force = table
    .position(motor, MotorRecord.force, vector)
    .add(vector, bodies.vector(body, BodyRecord.force, normal));
  const isForced = force.lengthSquared() > 0;
  velocity.add(velocity, force.scale(force, dt / motors.massOf(motor)));
  if (isForced) addImpulse(movers, mover, force);
  table.setPosition(motor, MotorRecord.force, ZERO);
  bodies.setVector(body, BodyRecord.force, ZERO);

  const rise = velocity.dot(up);
  const isBraked = motors.hasFlag(motor, MotorFlag.Grounded) && rise <= gravityOf(motors, motor) * dt;
  velocity.addScaled(velocity, up, -rise);
  velocity.scale(velocity, 1 / (1 + dt * table.double(motor, isBraked ? MotorRecord.groundDrag : MotorRecord.airDrag)));
  if (isBraked && !isForced && velocity.length() < REST_SPEED) velocity.set(0, 0, 0);
  table.setPosition(motor, MotorRecord.dynamicVelocity, velocity.addScaled(velocity, up, rise));
}

/** What gravity does along up in the step that is running, in m/s. */
export const fall = {
  before: 0.5,
  after: 0.5,
  /** Moving by this, and not by `after`, makes an arc exact at any step rate. */
  mean: 0.5,
};

export function applyGravity(motors: Motors, motor: number, dt: number): void {
  const { table } = motors;
  const gravity = gravityOf(motors, motor);
  const isCut = motors.hasFlag(motor, MotorFlag.JumpIsHeld) && !motors.hasFlag(motor, MotorFlag.HoldsJump);
  const rising = gravity * (isCut ? table.double(motor, MotorRecord.jumpCutGravityMultiplier) : 1);
  const falling = gravity * table.double(motor, MotorRecord.fallGravityMultiplier);
  const before = table.position(motor, MotorRecord.dynamicVelocity, velocity).dot(motors.getUp(motor, up));

  // The step may hold the top of the arc, where gravity changes.
  const timeUp = before <= 0 ? 0 : before >= rising * dt ? dt : before / rising;
  const atTop = before - rising * timeUp;
  const limit = Math.min(before, -table.double(motor, MotorRecord.terminalSpeed));
  fall.before = before;
  fall.after = Math.max(limit, atTop - falling * (dt - timeUp));
  fall.mean = ((before + atTop) * timeUp + (atTop + fall.after) * (dt - timeUp)) / (2 * dt);
  if (motors.hasFlag(motor, MotorFlag.Grounded) && fall.after <= 0) fall.after = fall.mean = 0;
  velocity.addScaled(velocity, up, fall.after - before);

  const speed = velocity.length();
  if (
    motors.hasFlag(motor, MotorFlag.Sliding) &&
    fall.after < 0 &&
    speed > table.double(motor, MotorRecord.slideSpeed)
  ) {
    velocity.scale(velocity, table.double(motor, MotorRecord.slideSpeed) / speed);
    fall.after = fall.mean = velocity.dot(up);
  }
  table.setPosition(motor, MotorRecord.dynamicVelocity, velocity);
}
