import { ConstraintRecord } from '../../dynamics/constraint-record';
import { reserveIds } from '../../dynamics/ids';
import { PhysicsError, refuse } from '../../input/error';
import { readNumber } from '../../input/scalars';
import {
  type Rotation,
  type RotationOut,
  type Vector,
  type VectorOut,
  writeRotation,
  writeVector,
} from '../../input/vectors';
import { readAngles, readOffset, readRestRotation, readSpin, readTwist, readVelocity } from '../../joints/frames';
import { JointRecord } from '../../joints/joint-record';
import type { Joints } from '../../joints/joints';
import { RailPoint } from '../../joints/row-joints/rail';
import { Quat } from '../../math/quat';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import type { Body } from '../bodies/body';
import type { WorldContext } from '../context';
import { checkMadeByEngine, Entity } from '../entity';
import { checkIdFree, checkIdKept } from '../ids';
import { defineSignposts } from '../signposts';
import { buildJoint, checkSecondaryAxis, editJoint, PLACEMENTS, readJointChanges, readNewJoint } from './edit-joint';
import type {
  AngularMotor,
  JointChanges,
  JointLimits,
  JointMotion,
  JointOptions,
  JointSpring,
  JointType,
  LinearMotor,
  SwingLimit,
} from './joint-options';
import { JointSystem } from './joint-system';
import { JOINT_TYPES, KINDS } from './kinds';

/** A joint has been loaded past its `breakForce` or its `breakTorque`. */
export interface JointBreak {
  readonly joint: Joint;
  /** Newtons: the size of its force in the step that broke it. `joint.getForce()` has the direction. */
  readonly force: number;
  /** N·m: the same for its torque. */
  readonly torque: number;
}

/** What a joint's listeners receive, by the event's name. */
export interface JointEvents {
  /** A joint has broken. It is sent once, to the joint, its two bodies and the world. */
  jointBreak: JointBreak;
}

const JOINT_EVENTS = ['jointBreak'] as const;

/** Where the options that every kind has are kept. */
const COMMON_PROPERTIES: Record<string, (joints: Joints, joint: number) => unknown> = {
  enabled: ({ simulation }, joint) => simulation.constraints.int(joint, ConstraintRecord.isEnabled) !== 0,
  enableCollision: ({ simulation }, joint) => simulation.constraints.int(joint, ConstraintRecord.allowsCollision) !== 0,
  breakForce: ({ table }, joint) => table.double(joint, JointRecord.breakForce),
  breakTorque: ({ table }, joint) => table.double(joint, JointRecord.breakTorque),
};

/** The settings that are read with a method, as vectors are. */
const VECTORS = ['pivot', 'connectedPivot', 'up'];

const vector = new Vec3();
const railPoint = new RailPoint();
const rotation = new Quat();

/**
 * Holds a body to another, or to the world. Make one with `world.createJoint`. Assigning to an option is the same as
 * calling `set`; an option that belongs to another kind of joint throws.
 */
export class Joint extends Entity<JointEvents> {
  /** Its kind. It stays readable after removal, as its two bodies do. */
  readonly type: JointType;
  /** The body that is held. */
  readonly body: Body;
  /** What it is held to, or `null` for the world. */
  readonly connectedBody: Body | null;
  /** A gear's first joint, whose `body` is the gear's too. It is `null` for every other kind. */
  readonly joint: Joint | null = null;
  /** A gear's second joint, whose `body` is the gear's `connectedBody`. */
  readonly connectedJoint: Joint | null = null;
  /** Whether it holds. Breaking disables a joint, and enabling a broken one mends it. */
  declare enabled: boolean;
  /** Whether the two bodies collide with each other while it holds. */
  declare enableCollision: boolean;
  /** Newtons, or Infinity. */
  declare breakForce: number;
  /** N·m, or Infinity. */
  declare breakTorque: number;
  /** Of a hinge, a slider or a path. */
  declare limits: JointLimits | null;
  /** Of a hinge or a slider; or of a ball joint, where the target is a rotation and its speed a vector. */
  declare spring: JointSpring<number | Readonly<Rotation>, number | Readonly<Vector>> | null;
  /** Of a hinge, with `maxTorque`; or of a slider, a distance joint or a path, with `maxForce`. */
  declare motor: (Pick<AngularMotor, 'speed'> & Partial<AngularMotor & LinearMotor>) | null;
  /** Of a ball joint or a configurable one, in radians. */
  declare swingLimit: SwingLimit | null;
  /** Of a ball joint, in radians. */
  declare twistLimits: JointLimits | null;
  /** Of a hinge or a ball joint, in N·m; or of a slider or a path, in newtons. */
  declare friction: number;
  /** Of a distance joint, in metres. */
  declare minDistance: number;
  /** Of a distance joint, in metres. */
  declare maxDistance: number;
  /** Of a spring joint, in N/m. */
  declare stiffness: number;
  /** Of a spring joint, in N·s/m. */
  declare damping: number;
  /** Of a spring joint, in Hz; or 0 if it has a `stiffness` instead. */
  declare frequency: number;
  /** Of a spring joint that has a `frequency`. */
  declare dampingRatio: number;
  /** Of a spring joint, in metres. */
  declare restLength: number;
  /** Of a configurable joint: travel along its X axis. */
  declare linearX: JointMotion<LinearMotor>;
  /** Of a configurable joint: travel along its Y axis. */
  declare linearY: JointMotion<LinearMotor>;
  /** Of a configurable joint: travel along its Z axis. */
  declare linearZ: JointMotion<LinearMotor>;
  /** Of a configurable joint: the twist. */
  declare angularX: JointMotion<AngularMotor>;
  /** Of a configurable joint: the swing about its Y axis. */
  declare angularY: JointMotion<AngularMotor>;
  /** Of a configurable joint: the swing about its Z axis. */
  declare angularZ: JointMotion<AngularMotor>;
  /** Of a gear or a pulley. */
  declare ratio: number;
  /** Metres: of a pulley's rope; or of a path's rail, where it cannot be assigned. */
  declare length: number;
  /** Of a path, as they were given. */
  declare points: readonly Readonly<Vector>[];
  /** Of a path. */
  declare closed: boolean;
  /** Of a path. */
  declare align: boolean;
  private readonly joints: Joints;

  static {
    const own = JOINT_TYPES.flatMap((type) => Object.keys(KINDS[type].settings)).filter(
      (key) => !VECTORS.includes(key),
    );
    for (const key of new Set([...Object.keys(COMMON_PROPERTIES), ...own])) {
      Object.defineProperty(Joint.prototype, key, {
        get(this: Joint) {
          const { settings, readouts } = KINDS[this.type];
          const get = COMMON_PROPERTIES[key] ?? settings[key]?.get ?? readouts?.[key] ?? this.refuseProperty(key);
          return get(this.joints, this.liveSlot());
        },
        set(this: Joint, value: unknown) {
          // To `set`, undefined would mean no change.
          if (value === undefined) refuse(key, value, 'given a value');
          this.set({ [key]: value });
        },
      });
    }
    defineSignposts(Joint.prototype, [...PLACEMENTS, ...VECTORS]);
  }

  /** @internal Makes the handle of a record that already exists. Its bodies' handles must exist too. */
  static wrap(context: WorldContext, slot: number): Joint {
    return new Joint(context, slot);
  }

  private constructor(context: WorldContext, slot: number) {
    checkMadeByEngine(context, 'world.createJoint(options)');
    const { joints, registry } = context.getSystem(JointSystem);
    super(context, registry, slot, joints.table.int(slot, JointRecord.id));
    this.joints = joints;
    this.type = JOINT_TYPES[joints.table.int(slot, JointRecord.kind)];
    this.body = context.bodies.at(joints.bodyB(slot));
    this.connectedBody = joints.bodyA(slot) === NONE ? null : context.bodies.at(joints.bodyA(slot));
    if (this.type !== 'gear') return;
    const [joint, connectedJoint] = [0, 1].map((side) => registry.at(joints.getRowJoints().gears.jointOf(slot, side)));
    this.joint = joint;
    this.connectedJoint = connectedJoint;
    this.body = joint.body;
    this.connectedBody = connectedJoint.body;
  }

  /** True once it has broken. It then holds nothing, but stays in the world until it is removed or mended. */
  get isBroken(): boolean {
    return this.joints.table.float(this.liveSlot(), JointRecord.isBroken) !== 0;
  }

  /** Radians that `body` has turned about `axis`, right-handed, from 0 at its rest rotation. A hinge counts whole turns. */
  get angle(): number {
    return readTwist(this.joints, this.liveSlot());
  }

  /** Radians by which `axis` leans from its rest rotation, from 0 to π. */
  get swingAngle(): number {
    const { y, z } = readAngles(this.joints, this.liveSlot(), vector);
    return Math.sqrt(y * y + z * z);
  }

  /** Metres from the connected anchor to the anchor, along `axis`. On a path, along the rail from its first point, with laps counted. */
  get translation(): number {
    return this.readOwn('translation') ?? readOffset(this.joints, this.liveSlot(), vector).x;
  }

  /** Metres between the two anchors. For a pulley it is the rope taken up, which is `length` while that is taut. */
  get distance(): number {
    return this.readOwn('distance') ?? readOffset(this.joints, this.liveSlot(), vector).length();
  }

  /** How fast a hinge's `angle` changes, in rad/s; or a slider's or a path's `translation`, in m/s. */
  get speed(): number {
    if (this.type !== 'hinge' && this.type !== 'slider') return this.readOwn('speed') ?? this.refuseProperty('speed');
    return (this.type === 'hinge' ? readSpin : readVelocity)(this.joints, this.liveSlot(), vector).x;
  }

  /** Changes any of the options that it was made with, but for its type and its bodies. It wakes them. */
  set(options: JointChanges): void {
    const slot = this.editSlot();
    const changes = readJointChanges(this.joints, slot, this.type, options);
    checkIdKept(this.id, changes.id);
    editJoint(this.joints, this.editSlot(), this.type, changes);
    if ('userData' in changes) this.userData = changes.userData;
  }

  /** In `body`'s space. */
  getAnchor<T extends VectorOut = Vector>(out?: T): T {
    return this.getStored(JointRecord.anchorB, out);
  }

  /** In `connectedBody`'s space, or in the world. */
  getConnectedAnchor<T extends VectorOut = Vector>(out?: T): T {
    return this.getStored(JointRecord.anchorA, out);
  }

  /** In `body`'s space, as it was given. */
  getAxis<T extends VectorOut = Vector>(out?: T): T {
    return this.getStored(JointRecord.axis, out);
  }

  /** `body`'s rotation, in `connectedBody`'s space or in the world, at which every angle is 0. */
  getRestRotation<T extends RotationOut = Rotation>(out?: T): T {
    return writeRotation(readRestRotation(this.joints, this.liveSlot(), rotation).normalize(rotation), out);
  }

  /** Of a pulley, in the world. */
  getPivot<T extends VectorOut = Vector>(out?: T): T {
    return this.getSetting('pivot', out);
  }

  /** Of a pulley, in the world. */
  getConnectedPivot<T extends VectorOut = Vector>(out?: T): T {
    return this.getSetting('connectedPivot', out);
  }

  /** Of a path, as it was given. */
  getUp<T extends VectorOut = Vector>(out?: T): T {
    return this.getSetting('up', out);
  }

  /** The point of a path's rail at this `translation`, in the space of its `points`. */
  getPointAt<T extends VectorOut = Vector>(translation: number, out?: T): T {
    return writeVector(this.findOnRail(translation).position, out);
  }

  /** The rail's direction there, of unit length. */
  getDirectionAt<T extends VectorOut = Vector>(translation: number, out?: T): T {
    return writeVector(this.findOnRail(translation).tangent, out);
  }

  /** Metres: the three coordinates that a configurable joint's `linearX`, `linearY` and `linearZ` act on. */
  getOffset<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(readOffset(this.joints, this.liveSlot(), vector), out);
  }

  /** Radians: the three coordinates that a configurable joint's `angularX`, `angularY` and `angularZ` act on. */
  getAngles<T extends VectorOut = Vector>(out?: T): T {
    return writeVector(readAngles(this.joints, this.liveSlot(), vector), out);
  }

  /** Newtons on `body`, in the world, as a mean over the last step that solved it. A broken joint keeps its last. */
  getForce<T extends VectorOut = Vector>(out?: T): T {
    return this.getLoad(JointRecord.force, out);
  }

  /** N·m on `body` about the anchor, likewise. Limits, springs and motors are all counted in. */
  getTorque<T extends VectorOut = Vector>(out?: T): T {
    return this.getLoad(JointRecord.torque, out);
  }

  /** @internal */
  get noun(): string {
    return 'joint';
  }

  /** @internal */
  get eventNames() {
    return JOINT_EVENTS;
  }

  /** @internal */
  destroy(slot: number): void {
    this.joints.destroy(slot);
  }

  private readOwn(key: string): number | undefined {
    return KINDS[this.type].readouts?.[key]?.(this.joints, this.liveSlot()) as number | undefined;
  }

  private getSetting<T extends VectorOut>(key: string, out?: T): T {
    const { get } = KINDS[this.type].settings[key] ?? this.refuseProperty(key);
    return writeVector(vector.set(...(get(this.joints, this.liveSlot()) as Vector)), out);
  }

  private findOnRail(translation: number): RailPoint {
    if (this.type !== 'path') this.refuseProperty('rail');
    const { rail } = this.joints.getRowJoints().paths.tracks[this.liveSlot()];
    return rail.findDistance(railPoint, readNumber(translation, 'translation'));
  }

  private getStored<T extends VectorOut>(field: number, out?: T): T {
    return writeVector(this.joints.table.position(this.liveSlot(), field, vector), out);
  }

  private getLoad<T extends VectorOut>(field: number, out?: T): T {
    const { table, simulation } = this.joints;
    const isLoaded = this.isBroken || simulation.constraints.int(this.slot, ConstraintRecord.isActive) !== 0;
    return writeVector(isLoaded ? table.vector(this.slot, field, vector) : vector.set(0, 0, 0), out);
  }

  private refuseProperty(name: string): never {
    throw new PhysicsError('unsupported', `A ${this.type} joint has no ${name}. Check joint.type first.`);
  }
}

export function createJoint(context: WorldContext, options: JointOptions): Joint {
  context.checkEditable();
  const plan = readNewJoint(context, options);
  checkSecondaryAxis(plan.changes);
  checkIdFree(context, plan.changes.id);
  reserveIds(context.simulation, 1);
  const { joints } = context.getSystem(JointSystem);
  context.simulation.constraints.checkRoom(1);
  const joint = Joint.wrap(context, buildJoint(joints, plan));
  joint.userData = plan.changes.userData;
  return joint;
}
