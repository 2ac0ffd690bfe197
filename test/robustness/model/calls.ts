/** The public calls that the model test chooses from, each with its weight. Any of them may be refused. */

import assert from 'node:assert';
import {
  CharacterController,
  CharacterMotor,
  explode,
  FloatingCharacter,
  Grab,
  RaycastVehicle,
  RigidbodyCharacter,
  Water,
  Wind,
} from 'ballast-physics';
import { JOINT_TYPES } from './dice';
import type { Driver } from './driver';

type Call = (driver: Driver) => unknown;

const MOVERS = [CharacterController, RigidbodyCharacter, FloatingCharacter];

const blast = (dice) => ({ position: dice.place(), radius: dice.amount(1, 4), strength: dice.signed(20) });
/** Now and then an id, from so few that they clash and are used again. */
const idOf = (dice) => (dice.chance(0.3) ? 1 + dice.below(150) : undefined);
const regionOf = ({ dice, any }) => (dice.chance(0.7) ? any('collider', (each) => each.isTrigger) : null);

/** A call on some object of a kind, if there is one. */
const on =
  (noun, act): Call =>
  (driver) => {
    const object = driver.any(noun);
    return object && act(object, driver);
  };

/** A call that makes an object of a kind, unless there are `most` already: then one of them goes. */
const make =
  (noun, most, create: Call): Call =>
  (driver) =>
    driver.all(noun).length < most ? driver.adopt(create(driver)) : driver.any(noun).remove();

const copyState = (noun) =>
  on(noun, (object, { any, dice }) =>
    object.setState((any(noun) ?? object).getState().map((x) => (dice.chance(0.003) ? dice.signed(2) : x))),
  );

/** A step of some objects, or without events. Unless a listener has meddled, the others must not have moved. */
function replay(driver) {
  const { world, dice, all, callCount } = driver;
  const some = ['body', 'character'].flatMap(all).filter(() => dice.chance(0.3));
  const only = dice.mostly() ? some : undefined;
  const listed = world.bodies.filter((body) => !only || only.includes(body) || only.includes(body.mover));
  const stepped = listed.map(({ slot }) => slot);
  // What a listed character wears is stepped with it.
  for (const system of world.context.simulation.systems) system.addCompanions?.(stepped);
  const others = world.bodies.filter(({ slot }) => !stepped.includes(slot));
  const getMotions = () => others.map((body) => body.getState().slice(0, 13));
  // Riders are lifted at once onto a surface that an edit has raised.
  const before = world.context.simulation.perches.liveCount === 0 && getMotions();
  world.step(undefined, { only, events: dice.chance() });
  if (before && driver.callCount === callCount) assert.deepEqual(getMotions(), before, 'the others must stand still');
}

export const CALLS: Record<string, [weight: number, call: Call]> = {
  step: [25, ({ world, dice }) => world.step(dice.chance(0.9) ? undefined : dice.spoil(dice.amount(0, 0.05)))],
  replay: [5, replay],
  setClock: [0.3, ({ world, dice }) => world.set({ time: dice.amount(0, 100), stepCount: dice.below(1000) })],
  advance: [3, ({ world, dice }) => world.advance(dice.spoil(Math.min(dice.between(0, 0.05), 4 * world.fixedStep)))],
  checkpoint: [1, (driver) => driver.checkpoint()],
  restore: [1, (driver) => driver.restore()],
  setWorld: [0.5, ({ world, dice }) => world.set(dice.world())],
  setLayerCollision: [0.5, ({ world, dice }) => world.setLayerCollision(dice.below(3), dice.below(3), dice.mostly())],
  ignoreCollision: [
    1,
    ({ world, dice, any }) => world.ignoreCollision(any('body'), any(dice.pick(['body', 'collider'])), dice.chance()),
  ],
  explode: [0.3, ({ world, dice }) => explode(world, blast(dice))],
  remove: [
    2,
    ({ dice, any }) =>
      any(dice.pick(['body', 'collider', 'joint', 'character', 'motor', 'water', 'wind', 'grab', 'vehicle']))?.remove(),
  ],

  createBody: [
    6,
    make('body', 30, ({ world, dice }) =>
      world.createBody({ id: idOf(dice), shape: dice.solid(), position: dice.place(), ...dice.body() }),
    ),
  ],
  createScenery: [
    1,
    make('body', 30, ({ world, dice }) =>
      world.createBody({
        type: dice.pick(['static', dice.kinematic()]),
        shape: dice.shape(),
        isTrigger: dice.chance(),
        position: dice.arrow(2),
      }),
    ),
  ],
  setBody: [6, on('body', (body, { dice }) => body.set(dice.body()))],
  addCollider: [
    1,
    on('body', (body, { dice }) => body.addCollider({ id: idOf(dice), shape: dice.solid(), ...dice.collider() })),
  ],
  setCollider: [3, on('collider', (collider, { dice }) => collider.set(dice.collider()))],
  place: [3, on('body', (body, { dice }) => body[dice.pick(['setPosition', 'movePosition'])](dice.place()))],
  turn: [2, on('body', (body, { dice }) => body[dice.turning()](dice.turn()))],
  drive: [2, ({ any, dice }) => any('body', (body) => body.type === 'kinematic')?.movePosition(dice.place())],
  throw: [
    2,
    on('body', (body, { dice }) => body[dice.pick(['setLinearVelocity', 'setAngularVelocity'])](dice.arrow(5))),
  ],
  push: [
    3,
    on('body', (body, { dice }) =>
      body[dice.pick(['addForce', 'addTorque', 'addRelativeForce', 'addRelativeTorque'])](
        dice.arrow(10),
        dice.forceMode(),
      ),
    ),
  ],
  pushAt: [1, on('body', (body, { dice }) => body.addForceAtPosition(dice.arrow(10), dice.place(), dice.forceMode()))],
  blast: [0.3, on('body', (body, { dice }) => body.addExplosionForce(blast(dice)))],
  sleep: [3, on('body', (body, { dice }) => (dice.mostly() ? body.sleep() : body.wake()))],
  setBodyState: [1, copyState('body')],

  createJoint: [
    2,
    make('joint', 10, ({ world, dice, any }) => {
      const type = dice.pick(JOINT_TYPES);
      if (type === 'gear') {
        const geared = world.joints.filter((joint) => joint.type === 'hinge' || joint.type === 'slider');
        const side = () => (geared.length > 1 && dice.mostly() ? dice.pick(geared) : any('joint'));
        return world.createJoint({ id: idOf(dice), type, joint: side(), connectedJoint: side(), ...dice.joint(type) });
      }
      return world.createJoint({
        id: idOf(dice),
        type,
        ...(type === 'pulley' && { pivot: dice.arrow(4) }),
        ...(type === 'path' && { points: dice.points() }),
        body: any('body'),
        connectedBody: dice.mostly() ? any('body') : null,
        ...dice.joint(type),
      });
    }),
  ],
  setJoint: [2, on('joint', (joint, { dice }) => joint.set(dice.joint(joint.type)))],

  createMover: [
    1,
    make('character', 4, ({ world, dice }) => {
      const Mover = dice.pick(MOVERS);
      return new Mover(world, { id: idOf(dice), position: dice.place(), ...dice.mover(Mover.name) });
    }),
  ],
  setMover: [1, on('character', (mover, { dice }) => mover.set(dice.mover(mover.constructor.name)))],
  move: [
    3,
    on('character', (mover, { dice }) => mover.move(dice.arrow(0.3), dice.mostly() ? undefined : dice.amount(0, 0.05))),
  ],
  teleport: [0.5, on('character', (mover, { dice }) => mover.teleport(dice.place(), { keepVelocity: dice.chance() }))],
  setUp: [0.2, on('character', (mover, { dice }) => mover.setUp(dice.chance() ? dice.arrow(1) : [0, 1, 0]))],
  setHeight: [0.5, on('character', (mover, { dice }) => mover.setHeight(dice.amount(0.8, 2)))],
  ignore: [0.3, on('character', (mover, { dice, any }) => mover.ignore(any('body'), dice.chance()))],
  setMoverState: [0.3, copyState('character')],

  createMotor: [
    1,
    make('motor', 4, ({ dice, any }) => new CharacterMotor(any('character'), { id: idOf(dice), ...dice.motor() })),
  ],
  setMotor: [1, on('motor', (motor, { dice }) => motor.set(dice.motor()))],
  setInput: [
    3,
    on('motor', (motor, { dice }) =>
      motor.setInput(
        dice.some({
          move: () => dice.arrow(1),
          facing: () => dice.arrow(1),
          jump: dice.mostly,
          walk: dice.mostly,
          sprint: dice.mostly,
          crouch: dice.mostly,
        }),
      ),
    ),
  ],
  jump: [0.3, on('motor', (motor, { dice }) => motor.jump(dice.amount(0, 2)))],
  pushMotor: [
    1,
    on('motor', (motor, { dice }) =>
      motor[dice.pick(['setDynamicVelocity', 'setKinematicVelocity', 'addExternalDelta', 'addForce'])](dice.arrow(2)),
    ),
  ],
  setMotorState: [0.3, copyState('motor')],

  createWater: [
    0.3,
    make(
      'water',
      2,
      (driver) => new Water(driver.world, { id: idOf(driver.dice), region: regionOf(driver), ...driver.dice.water() }),
    ),
  ],
  setWater: [0.5, on('water', (water, driver) => water.set({ region: regionOf(driver), ...driver.dice.water() }))],
  createWind: [
    0.3,
    make(
      'wind',
      2,
      (driver) => new Wind(driver.world, { id: idOf(driver.dice), region: regionOf(driver), ...driver.dice.wind() }),
    ),
  ],
  setWind: [0.5, on('wind', (wind, { dice }) => wind.set(dice.wind()))],
  createGrab: [
    0.7,
    make(
      'grab',
      3,
      ({ world, dice, any }) =>
        new Grab(world, {
          id: idOf(dice),
          body: any('body'),
          carrier: any(dice.pick(['body', 'character', 'nothing'])),
          ...dice.grab(),
        }),
    ),
  ],
  setGrab: [
    0.5,
    on('grab', (grab, { dice, any }) =>
      grab.set({ carrier: dice.pick([undefined, null, any('body')]), ...dice.grab() }),
    ),
  ],
  aimGrab: [0.7, on('grab', (grab, { dice }) => (dice.mostly() ? grab.setTarget(dice.place()) : grab.release()))],
  createVehicle: [
    0.4,
    make('vehicle', 2, ({ world, dice, any }) => {
      const wheels = Array.from({ length: 1 + dice.below(4) }, () => ({ position: dice.arrow(1), ...dice.wheel() }));
      return new RaycastVehicle(world, { id: idOf(dice), chassis: any('body'), wheels, ...dice.vehicle() });
    }),
  ],
  setVehicle: [
    0.4,
    on('vehicle', (vehicle, { dice }) => vehicle.set({ wheels: vehicle.wheels.map(dice.wheel), ...dice.vehicle() })),
  ],
  steer: [
    1,
    on('vehicle', (vehicle, { dice }) =>
      vehicle.setInput({ throttle: dice.signed(1), steer: dice.signed(1), handbrake: dice.chance(0.2) }),
    ),
  ],
};

/** Calls that must change nothing. */
export const QUESTIONS: Call[] = [
  ({ world, dice }) => world.raycast(dice.place(), dice.arrow(1), { triggers: dice.chance() }),
  ({ world, dice }) => world.raycastAll(dice.place(), dice.arrow(1), { maxDistance: dice.amount(0, 10) }),
  ({ world, dice }) => world.linecast(dice.place(), dice.place(), { backfaces: true }),
  ({ world, dice }) => world.shapeCast(dice.solid(), dice.place(), dice.arrow(1), { rotation: dice.turn() }),
  ({ world, dice }) => world.shapeCastAll(dice.solid(), dice.place(), dice.arrow(1), { maxDistance: 5 }),
  ({ world, dice }) => world.overlap(dice.solid(), dice.place()),
  ({ world, dice }) => world.closestPoint(dice.place()),
  ({ world }) => [world.getCollisions(), world.stats, world.movedBodies],
  on('collider', (collider) => collider.getOverlaps()),
  on('character', (mover) => [
    mover.contactCount > 0 && mover.getContact(0),
    mover.getGroundVelocity(),
    mover.getRenderPosition(),
  ]),
  on('water', (water, { any }) => [water.getDepth(any('body')), water.getSubmergedFraction(any('body'))]),
  on('wind', (wind, { dice }) => wind.getVelocityAt(dice.place())),
];
