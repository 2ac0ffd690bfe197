import { BodyRecord } from '../../dynamics/bodies/body-record';
import { PhysicsError, refuse } from '../../input/error';
import type { LayerSet } from '../../input/layers';
import { asGiven, checkOptions, type Parsed, readOptions } from '../../input/options';
import { readBoolean, readNumber } from '../../input/scalars';
import { Quat } from '../../math/quat';
import { clamp } from '../../math/scalar';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { Body } from '../../world/bodies/body';
import type { WorldContext } from '../../world/context';
import { readEntity } from '../../world/entity';
import { ExistingRecord } from '../../world/existing-record';
import { checkIdKept, readId } from '../../world/ids';
import { defineProperties, initializerOf, readersOf, writeSettings } from '../../world/settings';
import type { World } from '../../world/world';
import { readWorld, SandboxObject } from '../handles';
import { nextWheel } from './steering';
import {
  type RaycastVehicleOptions,
  readWheels,
  VEHICLE_SETTINGS,
  type VehicleInput,
  WHEEL_SETTINGS,
  type WheelOptions,
} from './vehicle-options';
import { VehicleRecord } from './vehicle-record';
import { VehicleSystem } from './vehicle-system';
import { Wheel } from './wheel';

const READERS = { ...readersOf(VEHICLE_SETTINGS), wheels: readWheels, id: readId, userData: asGiven };
const INPUT_KEYS = new Set(['throttle', 'steer', 'brake', 'handbrake']);

function readNewVehicle(context: WorldContext, options: unknown) {
  const parsed = readOptions(options, 'RaycastVehicle', { ...READERS, chassis: asGiven });
  const chassis = readEntity(context, parsed.chassis, 'chassis', Body, 'a dynamic body');
  if (chassis.type !== 'dynamic' || chassis.mover) {
    const kind = chassis.mover ? "a character's" : chassis.type;
    throw new PhysicsError('invalid-argument', `chassis must be a dynamic body, but body ${chassis.id} is ${kind}.`);
  }
  const wheels = parsed.wheels ?? readWheels(undefined, 'wheels');
  for (const [i, { position }] of wheels.entries()) {
    if (!position) WHEEL_SETTINGS.position.read(position, `wheels[${i}].position`);
  }
  return { ...parsed, chassis, wheels };
}

const rotation = new Quat();
const velocity = new Vec3();

/**
 * A car whose wheels are rays: a dynamic body held up by springs, with tyres that grip, steer, drive and brake. It faces
 * its chassis's +Z, and is removed with its chassis.
 */
export class RaycastVehicle extends SandboxObject {
  /** The body that it drives. It stays readable after removal. */
  readonly chassis: Body;
  /** In the order given. */
  readonly wheels: readonly Wheel[];
  /** Newtons at full throttle, or `null` to follow the chassis's mass. */
  declare driveForce: number | null;
  /** Newtons at full brake, or `null` to follow the chassis's mass. */
  declare brakeForce: number | null;
  /** m/s at which the drive has faded to nothing. */
  declare maxSpeed: number;
  /** Radians at full lock. */
  declare maxSteerAngle: number;
  /** The share of a wheel's load that slows it. */
  declare rollingResistance: number;
  /** How much cornering leans the chassis, from 0 to 1. */
  declare rollInfluence: number;
  /** The layers that it can drive on. It reads back as a bit mask. */
  declare layerMask: LayerSet;
  private readonly system: VehicleSystem;

  static {
    defineProperties(RaycastVehicle.prototype, VEHICLE_SETTINGS, ({ system }) => system.table);
  }

  constructor(world: World, options: RaycastVehicleOptions) {
    const context = readWorld(world);
    const parsed = options instanceof ExistingRecord ? null : readNewVehicle(context, options);
    const system = context.getSystem(VehicleSystem);
    if (parsed) system.wheels.checkRoom(parsed.wheels.length);
    super(system, options instanceof ExistingRecord ? options.slot : system.allocate(parsed?.id));
    const { slot } = this;
    const { table } = system;
    if (parsed) {
      table.setInt(slot, VehicleRecord.chassis, parsed.chassis.slot);
      system.byChassis.note(slot);
      table.setInt(slot, VehicleRecord.chassisId, parsed.chassis.id);
      initializerOf(VEHICLE_SETTINGS)(table, slot);
      system.addWheels(slot, parsed.wheels.length);
    }
    const wheels: Wheel[] = [];
    for (let wheel = system.firstWheel(slot); wheel !== NONE; wheel = nextWheel(system.wheels, wheel)) {
      if (parsed) initializerOf(WHEEL_SETTINGS)(system.wheels, wheel);
      wheels.push(Wheel.wrap(system, this, wheels.length));
    }
    this.system = system;
    this.chassis = context.bodies.at(table.int(slot, VehicleRecord.chassis));
    this.wheels = Object.freeze(wheels);
    if (parsed) this.change(parsed);
  }

  /** m/s of the chassis along the way that it faces, in the world. It is negative in reverse. */
  get speed(): number {
    const { bodies } = this.context.simulation;
    const chassis = this.system.table.int(this.liveSlot(), VehicleRecord.chassis);
    bodies.vector(chassis, BodyRecord.linearVelocity, velocity);
    return velocity.unrotate(bodies.rotation(chassis, BodyRecord.rotation, rotation), velocity).z;
  }

  /** Whether any wheel reaches the ground. */
  get isGrounded(): boolean {
    return this.wheels.some(isGrounded);
  }

  /** Changes any of its options but the chassis. Each item of `wheels` is merged into the wheel in its place. */
  set(
    options: Omit<RaycastVehicleOptions, 'chassis' | 'wheels'> & { wheels?: readonly Partial<WheelOptions>[] },
  ): void {
    const changes = readOptions(options, 'RaycastVehicle.set', READERS);
    const { length } = this.wheels;
    if (changes.wheels && changes.wheels.length !== length) refuse('wheels', options.wheels, `an array of ${length}`);
    this.editSlot();
    checkIdKept(this.id, changes.id);
    this.change(changes);
  }

  /** Replaces the whole input, which holds until the next. What is left out is let go, and numbers are clamped. */
  setInput(input: Partial<VehicleInput>): void {
    checkOptions(input, 'setInput', INPUT_KEYS);
    const { throttle = 0, steer = 0, brake = 0, handbrake = false } = input;
    readNumber(throttle, 'throttle');
    readNumber(steer, 'steer');
    readNumber(brake, 'brake');
    readBoolean(handbrake, 'handbrake');
    const { table } = this.system;
    const slot = this.editSlot();
    const changeCount =
      +this.write(VehicleRecord.throttle, clamp(throttle, -1, 1)) +
      +this.write(VehicleRecord.steer, clamp(steer, -1, 1)) +
      +this.write(VehicleRecord.brake, clamp(brake, 0, 1));
    if (changeCount === 0 && table.int(slot, VehicleRecord.handbrake) === +handbrake) return;
    table.setInt(slot, VehicleRecord.handbrake, +handbrake);
    this.system.refresh(slot);
  }

  /** A copy of the input in force. */
  getInput(): VehicleInput {
    const [{ table }, slot] = [this.system, this.liveSlot()];
    return {
      throttle: table.double(slot, VehicleRecord.throttle),
      steer: table.double(slot, VehicleRecord.steer),
      brake: table.double(slot, VehicleRecord.brake),
      handbrake: table.int(slot, VehicleRecord.handbrake) !== 0,
    };
  }

  /** @internal */
  get noun(): string {
    return 'vehicle';
  }

  /** @internal */
  destroy(slot: number): void {
    this.system.destroy(slot);
  }

  /** Returns whether the value is new. */
  private write(field: number, value: number): boolean {
    const isNew = this.system.table.double(this.slot, field) !== value;
    this.system.table.setDouble(this.slot, field, value);
    return isNew;
  }

  private change(changes: Parsed<typeof READERS>): void {
    const { system, slot } = this;
    if ('userData' in changes) this.userData = changes.userData;
    writeSettings(VEHICLE_SETTINGS, system.table, slot, changes);
    for (const [i, wheel] of changes.wheels?.entries() ?? []) {
      writeSettings(WHEEL_SETTINGS, system.wheels, this.wheels[i].liveSlot(), wheel);
    }
    system.refresh(slot);
  }
}

const isGrounded = (wheel: Wheel) => wheel.isGrounded;
