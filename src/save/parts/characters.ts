/** A character's body and capsule are saved with the other bodies and colliders. These lists hold the rest. */

import { CharacterController, FloatingCharacter, RigidbodyCharacter } from '../../character/kinds';
import { CharacterMotor } from '../../character/motor/motor';
import { MOTOR_SETTINGS } from '../../character/motor/motor-options';
import { MotorFlag, MotorRecord } from '../../character/motor/motor-record';
import { MotorSystem } from '../../character/motor/motor-system';
import type { CharacterMover } from '../../character/mover';
import { checkHeight, KIND_SETTINGS, MOVER_SETTINGS } from '../../character/mover-options';
import { dropBurden } from '../../character/movers/burden';
import { markStart } from '../../character/movers/joined';
import { MoverFlag, MoverKind, MoverRecord } from '../../character/movers/mover-record';
import { describeCapsule } from '../../character/movers/placement';
import { resetView } from '../../character/movers/view';
import { MoverSystem } from '../../character/system';
import { CollisionFlags } from '../../character/walk/walker';
import type { CapsuleShape } from '../../collision/shapes/capsule';
import { BodyFlag, BodyRecord } from '../../dynamics/bodies/body-record';
import { updateMass } from '../../dynamics/bodies/mass';
import { takeId } from '../../dynamics/ids';
import { refuse } from '../../input/error';
import { readNumber } from '../../input/scalars';
import { cos } from '../../math/trigonometry';
import { Vec3 } from '../../math/vec3';
import { NONE } from '../../memory/record';
import { ExistingRecord } from '../../world/existing-record';
import { choiceSetting } from '../../world/settings';
import { refuseSave } from '../container';
import type { Part } from '../part';
import {
  allNumbers,
  flags,
  getProperties,
  group,
  numbers,
  type Property,
  putProperties,
  reference,
  rotation,
  setting,
  settings,
} from '../properties';

/** In the order of `MoverKind`. */
const TYPES = ['controller', 'rigidbody', 'floating'] as const;
const CLASSES = [CharacterController, RigidbodyCharacter, FloatingCharacter];
const KIND_OPTIONS = KIND_SETTINGS.map((each) => group(settings(each)));

const options: Property = {
  get: (table, slot) => KIND_OPTIONS[table.int(slot, MoverRecord.kind)].get(table, slot),
  put: (table, slot, ...rest) => KIND_OPTIONS[table.int(slot, MoverRecord.kind)].put(table, slot, ...rest),
};

export const MOVER_PROPERTIES = {
  type: setting(choiceSetting(MoverRecord.kind, TYPES, 'controller')),
  body: reference('body', MoverRecord.body, MoverRecord.bodyId, false),
  collider: reference('collider', MoverRecord.collider, MoverRecord.colliderId, false),
  ...settings(MOVER_SETTINGS),
  options,
  position: numbers(MoverRecord, 'position', readNumber),
  frame: rotation(MoverRecord, 'frame'),
  ground: reference('collider', MoverRecord.ground, MoverRecord.groundId),
  crusher: reference('collider', MoverRecord.crusher, MoverRecord.crusherId),
  ...allNumbers(MoverRecord, ['velocity', 'push', 'groundNormal', 'groundPoint', 'crushNormal', 'moveTime']),
  wantedVelocity: numbers(MoverRecord, 'wanted'),
  steeredVelocity: numbers(MoverRecord, 'steered'),
  ...flags(MoverRecord.flags, { hasFilter: MoverFlag.HasFilter, isRising: MoverFlag.Rising }),
  collisionFlags: group(
    flags(MoverRecord.collisionFlags, {
      below: CollisionFlags.Below,
      sides: CollisionFlags.Sides,
      above: CollisionFlags.Above,
    }),
  ),
};

const vector = new Vec3();

export const moverPart: Part<CharacterMover> = {
  name: 'movers',
  list: ({ world }) => world.movers,

  // The record lags behind a body that someone else has moved.
  describe: (mover) => ({
    ...getProperties(MOVER_PROPERTIES, mover.movers.table, mover.slot),
    position: mover.getPosition(),
  }),

  build(loader, item, name) {
    const { context, simulation } = loader;
    const { bodies } = simulation;
    const movers = context.getSystem(MoverSystem);
    const { table } = movers;
    const slot = table.allocate();
    movers.views.extendTo(slot);
    table.setInt(slot, MoverRecord.id, takeId(simulation));
    putProperties(MOVER_PROPERTIES, { table, slot, loader }, item, name, ['id']);
    checkHeight(table.double(slot, MoverRecord.height), table.double(slot, MoverRecord.radius));
    const body = movers.bodyOf(slot);
    const isOwnCapsule = simulation.bodyOf(table.int(slot, MoverRecord.collider)) === body;
    if (!isOwnCapsule || !simulation.isDynamic(body) || context.bodyOwners[body]) {
      refuse(`${name}.body`, item.body, "a dynamic body that has the character's collider, and no other character");
    }

    const kind: MoverKind = table.int(slot, MoverRecord.kind);
    table.setDouble(slot, MoverRecord.walkable, cos(table.double(slot, MoverRecord.slopeLimit)));
    movers.setFlag(slot, MoverFlag.Grounded, movers.groundOf(slot) !== NONE);
    bodies.setBits(body, BodyRecord.flags, BodyFlag.Steered, kind === MoverKind.Controller);
    updateMass(simulation, body);
    loader.afterEnabling.push(() => {
      table.setPosition(slot, MoverRecord.knownCenter, bodies.position(body, BodyRecord.center, vector));
      table.setPosition(slot, MoverRecord.knownVelocity, bodies.vector(body, BodyRecord.linearVelocity, vector));
      dropBurden(movers, slot);
      markStart(movers, slot);
      resetView(movers, slot);
    });
    return new CLASSES[kind](context.world, new ExistingRecord(slot) as object);
  },
};

/** Metres. Two accounts of one length that differ by more than this are not the same length, rounded. */
const ROUNDING = 1e-5;

/** A character's place and size are in the file twice, the second time as its body and capsule. An edit must change both. */
export function checkCapsule(mover: CharacterMover): void {
  const wanted = describeCapsule(mover.movers, mover.slot).shape as CapsuleShape;
  const found = mover.context.colliders.at(mover.movers.table.int(mover.slot, MoverRecord.collider))
    .shape as CapsuleShape;
  const origin = mover.body.getPosition();
  const gaps = mover.getPosition().map((feet, axis) => feet - origin[axis]);
  gaps.push(found.radius - wanted.radius, found.halfSegment - wanted.halfSegment);
  if (gaps.every((gap) => Math.abs(gap) <= ROUNDING)) return;
  refuseSave(`the character with id ${mover.id} and its body differ in position or size. Edit both alike.`);
}

export const MOTOR_PROPERTIES = {
  mover: reference('character', MotorRecord.mover, MotorRecord.moverId, false),
  ...settings(MOTOR_SETTINGS),
  input: group({
    ...allNumbers(MotorRecord, ['move', 'facing']),
    ...flags(MotorRecord.flags, {
      jump: MotorFlag.HoldsJump,
      walk: MotorFlag.Walks,
      sprint: MotorFlag.Sprints,
      crouch: MotorFlag.Crouches,
      hasPressedJump: MotorFlag.PressedJump,
    }),
  }),
  ...allNumbers(MotorRecord, ['dynamicVelocity', 'kinematicVelocity', 'externalDelta', 'force', 'groundVelocity']),
  ...allNumbers(MotorRecord, ['timeSinceGrounded', 'jumpBuffer', 'airJumpsUsed', 'pace', 'stride', 'standingHeight']),
  ...flags(MotorRecord.flags, {
    isJumping: MotorFlag.Jumping,
    isJumpHeld: MotorFlag.JumpIsHeld,
    isGrounded: MotorFlag.Grounded,
    isSliding: MotorFlag.Sliding,
    hasNoCoyoteTime: MotorFlag.NoCoyote,
  }),
};

export const motorPart: Part<CharacterMotor> = {
  name: 'motors',
  list: (context) => context.findSystem(MotorSystem)?.registry.all ?? [],

  describe: ({ context, slot }) => getProperties(MOTOR_PROPERTIES, context.getSystem(MotorSystem).table, slot),

  build(loader, item, name) {
    const { table } = loader.context.getSystem(MotorSystem);
    const slot = table.allocate();
    table.setInt(slot, MotorRecord.id, takeId(loader.simulation));
    putProperties(MOTOR_PROPERTIES, { table, slot, loader }, item, name, ['id']);
    return new CharacterMotor(loader.find(item.mover, name), new ExistingRecord(slot) as object);
  },
};
