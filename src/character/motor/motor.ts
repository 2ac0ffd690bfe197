import { addFrameForce } from '../../dynamics/bodies/pending-input';
import { takeId } from '../../dynamics/ids';
import { wakeBody } from '../../dynamics/islands/wake';
import { PhysicsError, refuse } from '../../input/error';
import { readNonNegative } from '../../input/scalars';
import type { StateOut } from '../../input/states';
import { readVector, type Vector, type VectorLike, type VectorOut, writeVector } from '../../input/vectors';
import { Quat } from '../../math/quat';
import { Vec3, ZERO } from '../../math/vec3';
import { type ForceMode, readForceMode } from '../../world/bodies/pushes';
import { Entity } from '../../world/entity';
import { ExistingRecord } from '../../world/existing-record';
import { checkIdFree, checkIdKept, type IdOption } from '../../world/ids';
import { defineProperties, initializerOf, writeSettings } from '../../world/settings';
import { defineSignposts } from '../../world/signposts';
import { CharacterMover } from '../mover';
import { addImpulse, collectPush } from '../movers/knock-back';
import { MoverRecord } from '../movers/mover-record';
import { StateLayout } from '../state';
import { addTo, applyGravity, launch } from './flight';
import { type HeldInput, type MotorInput, readInput, writeInput } from './motor-input';
import { MOTOR_SETTINGS, type MotorOptions, readMotorChanges, type StrideLength } from './motor-options';
import { MotorFlag, MotorRecord } from './motor-record';
import { type MotorNews, MotorSystem } from './motor-system';

/** What `motor.on` listens to. */
export interface MotorEvents {
  jumped: undefined;
  /** `impactSpeed` is the m/s at which it came down on that ground. */
  landed: { impactSpeed: number };
  /** After each stride. `speed` is the m/s over the ground. */
  footstep: { speed: number };
  /** With the step's seconds, after input and gravity. Velocities that are set here are used as given. */
  beforeMove: number;
}

const EVENTS = ['jumped', 'landed', 'footstep', 'beforeMove'] as const;
const MOTION = [
  MotorRecord.dynamicVelocity,
  MotorRecord.kinematicVelocity,
  MotorRecord.externalDelta,
  MotorRecord.force,
];

const vector = new Vec3();
const other = new Vec3();
const frame = new Quat();
const initialize = initializerOf(MOTOR_SETTINGS);
/** The flags follow the doubles. */
const layout = new StateLayout(MotorRecord.dynamicVelocity, MotorRecord.standingHeight, 1);

function buildMotor(motors: MotorSystem, mover: CharacterMover, changes: IdOption & Record<string, unknown>): number {
  const { table } = motors;
  checkIdFree(motors.context, changes.id);
  table.checkRoom(1);
  const id = takeId(motors.context.simulation, changes.id);
  const motor = table.allocate();
  table.setInt(motor, MotorRecord.id, id);
  table.setInt(motor, MotorRecord.mover, mover.slot);
  table.setInt(motor, MotorRecord.moverId, mover.id);
  initialize(table, motor);
  writeSettings(MOTOR_SETTINGS, table, motor, changes);
  return motor;
}

/**
 * Turns input into running, jumping and falling, for any mover. It runs inside every step of the world. Assigning to a
 * property is the same as calling `set`.
 */
export class CharacterMotor<Mover extends CharacterMover = CharacterMover> extends Entity<MotorEvents> {
  /** What it drives. */
  readonly mover: Mover;
  /** A disabled motor leaves its mover alone. */
  declare enabled: boolean;
  /** m/s while `walk` is held. */
  declare walkSpeed: number;
  /** m/s. */
  declare runSpeed: number;
  /** m/s while `sprint` is held. */
  declare sprintSpeed: number;
  /** m/s while crouching. */
  declare crouchSpeed: number;
  /** Multiplies all four speeds. */
  declare speedMultiplier: number;
  /** Metres. */
  declare crouchHeight: number;
  /** Seconds from rest to full speed. */
  declare accelerationTime: number;
  /** Seconds from full speed to rest. */
  declare decelerationTime: number;
  /** The share of that acceleration which is left in the air. */
  declare airControl: number;
  /** rad/s. */
  declare turnSpeed: number;
  /** Metres that the feet rise in a full jump. */
  declare jumpHeight: number;
  /** How many more jumps it may make before it lands. */
  declare airJumps: number;
  /** Seconds after walking off an edge in which it may still jump. */
  declare coyoteTime: number;
  /** Seconds before landing in which a press still counts. */
  declare jumpBufferTime: number;
  /** m/s², or `null` for the strength of the world's gravity. */
  declare gravityStrength: number | null;
  /** Multiplies gravity. */
  declare gravityScale: number;
  /** Multiplies gravity on the way down. */
  declare fallGravityMultiplier: number;
  /** Multiplies gravity on the way up, once the jump button is let go. */
  declare jumpCutGravityMultiplier: number;
  /** m/s: the fastest that gravity makes it fall. */
  declare terminalSpeed: number;
  /** m/s: the fastest that it slides down steep ground. */
  declare slideSpeed: number;
  /** 1/s: the rate at which dynamic velocity fades on the ground. */
  declare groundDrag: number;
  /** 1/s: the rate at which its level part fades in the air. */
  declare airDrag: number;
  /** Metres between footsteps, frozen. */
  declare strideLength: StrideLength;
  private readonly motors: MotorSystem;

  static {
    defineProperties<CharacterMotor>(CharacterMotor.prototype, MOTOR_SETTINGS, ({ motors }) => motors.table);
    defineSignposts(CharacterMotor.prototype, ['runSpeed']);
  }

  /** A mover can have one motor, which is removed with it. */
  constructor(mover: Mover, options: MotorOptions = {}) {
    if (!(mover instanceof CharacterMover))
      refuse('mover', mover, 'a CharacterController, RigidbodyCharacter or FloatingCharacter');
    const changes = options instanceof ExistingRecord ? null : readMotorChanges(options);
    mover.editSlot();
    if (mover.motor)
      throw new PhysicsError(
        'invalid-argument',
        `Character ${mover.id} has a motor already. Remove mover.motor first.`,
      );
    const motors = mover.context.getSystem(MotorSystem);
    const slot = changes ? buildMotor(motors, mover, changes) : (options as ExistingRecord).slot;
    super(mover.context, motors.registry, slot, motors.table.int(slot, MotorRecord.id));
    this.motors = motors;
    this.mover = mover;
    motors.movers.motors[mover.slot] = this;
    if (!changes) return;
    this.userData = changes.userData;
    this.afterTeleport(false);
  }

  /** True from a jump's take-off until the next landing. */
  get isJumping(): boolean {
    return this.motors.hasFlag(this.liveSlot(), MotorFlag.Jumping);
  }

  /** True while it is crouched, which lasts after the input ends until there is room to stand. */
  get isCrouching(): boolean {
    return this.motors.table.double(this.liveSlot(), MotorRecord.standingHeight) > 0;
  }

  /** Seconds in the air; 0 on the ground. */
  get timeSinceGrounded(): number {
    return this.motors.table.double(this.liveSlot(), MotorRecord.timeSinceGrounded);
  }

  /** Changes any of the options that it was made with. */
  set(options: MotorOptions): void {
    const changes = readMotorChanges(options, this.strideLength);
    checkIdKept(this.id, changes.id);
    writeSettings(MOTOR_SETTINGS, this.motors.table, this.editSlot(), changes);
    if ('userData' in changes) this.userData = changes.userData;
  }

  /** Replaces the whole input, which holds until the next call. A jump that is tapped between two steps is kept. */
  setInput(input: MotorInput): void {
    writeInput(this.motors, this.editSlot(), input);
  }

  /** The input that holds now, in a new object. */
  getInput(): HeldInput {
    return readInput(this.motors, this.liveSlot());
  }

  /** Jumps now, grounded or not, by `height` metres. The button does not shorten it. */
  jump(height = this.jumpHeight): void {
    const { motors, context } = this;
    readNonNegative(height, 'height');
    if (!launch(motors, this.editSlot(), height)) return;
    if (motors.running === this) {
      motors.running = null;
      applyGravity(motors, this.slot, motors.dt);
    }
    this.announce('jumped', 0);
    context.rethrow();
  }

  /** m/s from gravity, jumps, forces and blows. On the ground it is relative to that ground. */
  getDynamicVelocity<T extends VectorOut = Vector>(out?: T): T {
    const { table, movers } = this.motors;
    table.position(this.liveSlot(), MotorRecord.dynamicVelocity, vector);
    return writeVector(vector.add(vector, movers.table.position(this.mover.slot, MoverRecord.push, other)), out);
  }

  setDynamicVelocity(velocity: VectorLike): void {
    const { table, movers } = this.motors;
    readVector(velocity, 'velocity', vector);
    table.setPosition(this.editSlot(), MotorRecord.dynamicVelocity, vector);
    collectPush(movers, this.mover.slot);
    movers.table.setPosition(this.mover.slot, MoverRecord.push, ZERO);
  }

  /** m/s from the input, in world axes. */
  getKinematicVelocity<T extends VectorOut = Vector>(out?: T): T {
    this.motors.table.position(this.liveSlot(), MotorRecord.kinematicVelocity, vector);
    return writeVector(vector.rotate(this.motors.movers.getFrame(this.mover.slot, frame), vector), out);
  }

  /** From the next step on, the input takes it back toward its own speed. */
  setKinematicVelocity(velocity: VectorLike): void {
    readVector(velocity, 'velocity', vector);
    const slot = this.editSlot();
    vector.unrotate(this.motors.movers.getFrame(this.mover.slot, frame), vector);
    this.motors.table.setPosition(slot, MotorRecord.kinematicVelocity, vector);
  }

  /** Adds to the dynamic velocity, as `body.addForce` does to a body of the mover's mass. */
  addForce(force: VectorLike, mode: ForceMode = 'force'): void {
    readVector(force, 'force', vector);
    readForceMode(mode);
    this.editSlot();
    this.takeForce(vector, mode);
  }

  /** Adds metres to the next move, with no velocity implied: for root motion and corrections. It still collides. */
  addExternalDelta(delta: VectorLike): void {
    readVector(delta, 'delta', vector);
    addTo(this.motors, this.editSlot(), MotorRecord.externalDelta, vector);
  }

  /** Its velocities, timers and input as a few numbers. Only the same release can read them. The mover has its own. */
  getState<T extends StateOut = number[]>(out: T = [] as unknown as T): T {
    const { table } = this.motors;
    layout.read(table, this.liveSlot(), out)[layout.count] =
      table.int(this.slot, MotorRecord.flags) & ~MotorFlag.Enabled;
    return out;
  }

  /** Takes on what `getState` gave. It fires no events. */
  setState(state: ArrayLike<number>): void {
    const { motors, enabled } = this;
    layout.check(state);
    layout.write(motors.table, this.editSlot(), state);
    motors.table.setInt(this.slot, MotorRecord.flags, state[layout.count]);
    motors.setFlag(this.slot, MotorFlag.Enabled, enabled);
  }

  /** @internal Returns whether it took the push. */
  takeForce(force: Vec3, mode: ForceMode): boolean {
    const { motors, slot, context } = this;
    if (!this.enabled || !this.mover.enabled) return false;
    const isInstant = mode === 'impulse' || mode === 'velocityChange';
    const mass = motors.massOf(slot);
    other.scale(force, mode === 'impulse' ? 1 / mass : mode === 'acceleration' ? mass : 1);
    if (isInstant) {
      addTo(motors, slot, MotorRecord.dynamicVelocity, other);
      addImpulse(motors.movers, this.mover.slot, other);
    } else if (context.isStepping) addTo(motors, slot, MotorRecord.force, other);
    else {
      wakeBody(context.simulation, this.mover.body.slot);
      addFrameForce(context.simulation, this.mover.body.slot, other, ZERO);
    }
    return true;
  }

  /** @internal */
  afterTeleport(keepsVelocity: boolean): void {
    const { motors, slot } = this;
    if (!keepsVelocity) {
      for (const field of MOTION) motors.table.setPosition(slot, field, ZERO);
      motors.setFlag(slot, MotorFlag.Grounded | MotorFlag.Jumping | MotorFlag.JumpIsHeld | MotorFlag.Sliding, false);
      motors.table.setDouble(slot, MotorRecord.timeSinceGrounded, 0);
    }
    motors.setFlag(slot, MotorFlag.NoCoyote, !this.mover.isGrounded);
    motors.watchGround(this, true);
  }

  /** @internal The user has given its mover a height. A crouch must end at that one. */
  afterResize(height: number): void {
    if (this.isCrouching) this.motors.table.setDouble(this.slot, MotorRecord.standingHeight, height);
  }

  /** @internal */
  announce(name: MotorNews, speed: number): void {
    if (name === 'landed') this.emit(name, { impactSpeed: speed });
    else if (name === 'footstep') this.emit(name, { speed });
    else this.emit(name, undefined);
  }

  /** @internal */
  override editSlot(): number {
    const slot = super.editSlot();
    this.mover.editSlot();
    return slot;
  }

  /** @internal */
  get noun(): string {
    return 'motor';
  }

  /** @internal */
  get eventNames() {
    return EVENTS;
  }

  /** @internal */
  override suggestEvent(name: string): string {
    if (this.mover.eventNames.some((each) => each === name)) return 'Listen for it on motor.mover.';
    const isBodys = this.mover.body.eventNames.some((each) => each === name);
    return isBodys ? 'Listen for it on motor.mover.body.' : super.suggestEvent(name);
  }

  /** @internal */
  destroy(slot: number): void {
    this.motors.movers.motors[this.mover.slot] = undefined;
    this.motors.table.free(slot);
  }
}
