import {
  box,
  CharacterController,
  CharacterMotor,
  FloatingCharacter,
  Grab,
  RaycastVehicle,
  RigidbodyCharacter,
  Water,
  Wind,
  World,
} from 'ballast-physics';
import { expect, test } from 'vitest';
import {
  ball,
  cube,
  expectNear,
  expectRefusal,
  heightOf,
  run,
  STEP,
  tally,
  validate,
  weightless,
  withFloor,
} from '../support/worlds';

const MOVERS = [CharacterController, RigidbodyCharacter, FloatingCharacter];

/** Steps only some objects, and checks after each step that every other body is just as it was. */
function runOnly(world, seconds, only, events = true) {
  const chosen = only.map((each) => each.chassis ?? each.mover?.body ?? each.body ?? each);
  const describe = () => world.bodies.filter((body) => !chosen.includes(body)).map((body) => body.getState());
  const before = JSON.stringify(describe());
  for (let i = 0; i < Math.round(seconds / STEP); i++) {
    world.step(STEP, { only, events });
    expect(JSON.stringify(describe())).toBe(before);
  }
  validate(world);
}

test('a chosen body flies as in a whole step; the others keep their pose, velocity, force and target, and the clock stands', () => {
  const [whole, world] = [0, 1].map(() => {
    const each = withFloor().world;
    each
      .createBody({ shape: cube(), position: [0, 9, 0], linearVelocity: [1, 2, 0], angularVelocity: [1, 2, 3] })
      .addForce([30, 0, 0]);
    each.createBody({ shape: ball(), position: [5, 9, 0], linearVelocity: [0, 0, 3] }).addForce([60, 0, 0]);
    each.createBody({ type: 'kinematic', shape: cube(), position: [-5, 2, 0] }).movePosition([-5, 3, 0]);
    return each;
  });
  runOnly(world, 0.5, [world.bodies[1]]);
  expect([world.time, world.stepCount]).toEqual([0, 0]);
  const flown = world.bodies[1].getState();
  for (const each of [whole, world]) each.step();
  for (const i of [2, 3]) expect(world.bodies[i].getState()).toEqual(whole.bodies[i].getState());
  run(whole, 0.5 - STEP);
  expect(flown).toEqual(whole.bodies[1].getState());
});

test.each([0.01, 1, 1000])(
  'a body of %s kg rests on an unchosen one in mid-air, which does not carry it along',
  (mass) => {
    const world = new World();
    const slab = world.createBody({
      shape: box({ size: [4, 1, 4] }),
      linearVelocity: [3, 0, 0],
      angularVelocity: [0, 1, 0],
    });
    const crate = world.createBody({ shape: cube(), mass, position: [0, 1.3, 0] });
    const counts = tally(world, 'collisionEnter', 'collisionExit');
    runOnly(world, 1.5, [crate]);
    expectNear(crate.getPosition(), [0, 1, 0], 3e-3);
    slab.set({ linearVelocity: [0, 0, 0], angularVelocity: [0, 0, 0] });
    world.step();
    expect(counts).toEqual({ collisionEnter: 1, collisionExit: 0 });
  },
);

test('many bodies of all kinds land on one unchosen body just as on a static one', () => {
  const [held, fixed] = ['dynamic', 'static'].map((type) => {
    const world = new World({ canSleep: false });
    world.createBody({ type, shape: box({ size: [9, 1, 9] }) });
    const only = Array.from({ length: 14 }, (_, i) =>
      world.createBody({
        shape: i % 3 ? cube(0.5) : ball(0.25),
        position: [0.4 * (i % 7) - 1, 0.8 + 0.6 * (i % 2), i < 7 ? 0 : 2],
      }),
    );
    runOnly(world, 1.5, only);
    return only.map(heightOf);
  });
  expect(Math.min(...held)).toBeGreaterThan(0.745);
  expect(Math.max(...held)).toBeLessThan(Math.max(...fixed) + 0.005);
});

test.each([3, 30, 300])('a ball at %s m/s bounces off a light sleeper as off a wall, and does not wake it', (speed) => {
  const world = weightless();
  const material = { bounciness: 1 };
  world.createBody({ shape: box({ size: [0.1, 2, 2] }), mass: 0.01, material }).sleep();
  const bullet = world.createBody({ shape: ball(0.05), position: [-1, 0, 0], linearVelocity: [speed, 0, 0], material });
  runOnly(world, 0.5, [bullet]);
  expect(bullet.getLinearVelocity()[0] / speed).toBeCloseTo(-1, 1);
});

test('a stack whose middle is chosen stays a stack, and goes on to sleep', () => {
  const { world } = withFloor();
  const crates = [0, 1, 2, 3, 4].map((i) => world.createBody({ shape: cube(), position: [0, 0.5 + i, 0] }));
  run(world, 0.1);
  const counts = tally(world, 'collisionEnter', 'collisionExit');
  for (let i = 0; i < 20; i++) {
    runOnly(world, 6 * STEP, [crates[1], crates[2]], i % 2 === 0);
    world.step();
  }
  run(world, 2);
  for (const [i, crate] of crates.entries()) expectNear(crate.getPosition(), [0, 0.5 + i, 0], 5e-3);
  expect(crates.every((crate) => crate.isSleeping)).toBe(true);
  expect(counts).toEqual({ collisionEnter: 0, collisionExit: 0 });
});

test('a sleeper whose platform was stepped away from under it falls in the next whole step', () => {
  const world = new World();
  const platform = world.createBody({ type: 'kinematic', shape: cube() });
  const crate = world.createBody({ shape: cube(), position: [0, 1, 0] });
  run(world, 2);
  platform.setLinearVelocity([6, 0, 0]);
  runOnly(world, 0.5, [platform]);
  expect(crate.isSleeping).toBe(true);
  run(world, 0.5);
  expect(heightOf(crate)).toBeLessThan(0);
});

test('a sleeper still floats up in a pool that came to it before a step of others', () => {
  const { world } = withFloor();
  const cork = world.createBody({ shape: cube(), density: 200, position: [0, 0.5, 0] });
  const pool = world.createBody({ type: 'static', shape: cube(8), position: [50, 0, 0], isTrigger: true });
  new Water(world, { level: 3, region: pool.colliders[0] });
  run(world, 1.5);
  pool.setPosition([0, 0, 0]);
  world.step(STEP, { only: [] });
  run(world, 1);
  expect(heightOf(cork)).toBeGreaterThan(1);
});

test('a joint to an unchosen body holds as one to the world does, and cannot break meanwhile', () => {
  const [world, reference] = [new World(), new World()];
  const hook = world.createBody({ shape: ball(0.1), mass: 0.01, linearVelocity: [5, 0, 0] });
  const [bob, twin] = [world, reference].map((each) => each.createBody({ shape: ball(0.1), position: [1, 0, 0] }));
  const joint = world.createJoint({ type: 'ball', body: bob, connectedBody: hook, anchor: [-1, 0, 0], breakForce: 5 });
  reference.createJoint({ type: 'ball', body: twin, anchor: [-1, 0, 0] });
  runOnly(world, 1, [bob]);
  run(reference, 1);
  expectNear(bob.getPosition(), twin.getPosition(), 2e-3);
  expect([joint.isBroken, joint.breakForce]).toEqual([false, 5]);
  bob.addForce([0, -1e4, 0]);
  run(world, 0.1);
  expect(joint.isBroken).toBe(true);
});

test('water, wind, a vehicle and a grab act on the chosen as in a whole step, and leave the others alone', () => {
  const [whole, world] = [0, 1].map(() => {
    const each = withFloor().world;
    const pool = each.createBody({ type: 'static', shape: cube(8), position: [-10, 0, 0], isTrigger: true });
    new Water(each, { level: 3, region: pool.colliders[0] });
    new Wind(each, { velocity: [0, 0, 9] });
    for (const z of [-2, 2]) {
      each.createBody({ shape: cube(), density: 300, position: [-10, 2, z], userData: z });
      const chassis = each.createBody({ shape: cube(), mass: 300, position: [5 * z + 12, 1, 0], userData: z });
      const wheels = [-1, 1].flatMap((x) => [-1, 1].map((along) => ({ position: [0.6 * x, -0.4, along] })));
      new RaycastVehicle(each, { chassis, wheels }).setInput({ throttle: 1 });
      const body = each.createBody({ shape: cube(), position: [0, 5, z], userData: z });
      new Grab(each, { id: 100 + z, body }).setTarget([1, 6, z]);
    }
    return each;
  });
  const chosenOf = ({ bodies }) => bodies.filter(({ userData }) => userData === 2);
  runOnly(world, 0.4, chosenOf(world));
  run(whole, 0.4);
  for (const [i, body] of chosenOf(world).entries())
    expectNear(body.getPosition(), chosenOf(whole)[i].getPosition(), 1e-4);
  expect(world.getById(98).isHolding).toBe(true);
});

test.each(MOVERS)(
  'a character is stopped by an unchosen crate and stands still on an unchosen conveyance; other motors wait (%#)',
  (Mover) => {
    const world = new World();
    world.createBody({
      type: 'kinematic',
      shape: box({ size: [20, 1, 20] }),
      position: [0, -0.5, 0],
      linearVelocity: [0, 0, 2],
    });
    world.createBody({ shape: cube(), position: [2, 0.5, 0], linearVelocity: [0, 0, 2] });
    const [motor, other] = [0, -3].map((x) => new CharacterMotor(new Mover(world, { position: [x, 0, 0] })));
    for (const each of [motor, other]) each.setInput({ move: [1, 0, 0], jump: each === other });
    const waiting = [other.getState(), other.mover.getState()];
    runOnly(world, 1, [motor]);
    expectNear(motor.mover.getPosition(), [1.19, 0, 0], 0.03);
    expect([other.getState(), other.mover.getState()]).toEqual(waiting);
  },
);

test.each(MOVERS)(
  'a replay of a character and its turning lift, from their states, ends where the whole steps did (%#)',
  (Mover) => {
    const { world } = withFloor();
    const motion = { linearVelocity: [1, 0.5, 0], angularVelocity: [0, 1, 0] };
    const lift = world.createBody({
      type: 'kinematic',
      shape: box({ size: [9, 1, 9] }),
      position: [0, 0.5, 0],
      ...motion,
    });
    const motor = new CharacterMotor(new Mover(world, { position: [1, 1, 0] }));
    const objects = [lift, motor.mover, motor];
    const steer = (tick) => motor.setInput({ move: [Math.sin(tick / 9), 0, 0.3], jump: tick % 60 > 30 });
    const history = [];
    for (let tick = 0; tick < 120; tick++) {
      history.push(objects.map((each) => each.getState()));
      steer(tick);
      world.step();
      if (tick < 9 || tick % 3 !== 0) continue;
      const predicted = motor.mover.getPosition();
      for (const [i, each] of objects.entries()) each.setState(history[tick - 8][i]);
      for (let again = tick - 8; again <= tick; again++) {
        steer(again);
        world.step(STEP, { only: [motor.mover, lift], events: false });
      }
      expectNear(motor.mover.getPosition(), predicted, 1e-4);
    }
    expect(world.stepCount).toBe(120);
  },
);

test('a listener in the middle of such a step finds the whole world, and may edit it', () => {
  const { world } = withFloor();
  const crate = world.createBody({ shape: cube(), position: [1, 0.5, 0], linearVelocity: [0, 0, 0.5] });
  const types = new Set();
  const filter = ({ body }) => types.add(body.type);
  const motor = new CharacterMotor(new RigidbodyCharacter(world, { filter }));
  motor.setInput({ move: [1, 0, 0] });
  let seen = null;
  motor.mover.on('hit', ({ body }) => {
    if (body !== crate) return;
    seen = body.getLinearVelocity();
    body.remove();
  });
  for (let i = 0; i < 60; i++) world.step(STEP, { only: [motor.mover] });
  validate(world);
  expect([seen, types.has('dynamic')]).toEqual([[0, 0, 0.5], true]);
  expect(motor.mover.getPosition()[0]).toBeGreaterThan(3);
});

test('the others are drawn where they were', () => {
  const world = new World();
  const [chosen, other] = [0, 1.01].map((x) =>
    world.createBody({ shape: ball(), position: [x, 0, 0], linearVelocity: [0, 0, 5] }),
  );
  world.advance(1.5 * STEP);
  const drawn = other.getRenderPosition();
  world.step(STEP, { only: [chosen] });
  expect([other.getRenderPosition(), world.movedBodies]).toEqual([drawn, [chosen, other]]);
});

test('the records that a step of one body reads do not grow with the world', () => {
  const [few, many] = [20, 500].map((count) => {
    const { world } = withFloor({ canSleep: false });
    new Wind(world, { velocity: [1, 0, 0], gust: { strength: 1 } });
    for (let i = 0; i < count; i++)
      world.createBody({ shape: cube(0.2), position: [0.5 * (i % 20), 0.1, 0.5 * Math.floor(i / 20)] });
    for (let i = 0; i < count / 20; i++) new CharacterMotor(new CharacterController(world, { position: [-3, 0, i] }));
    const only = [world.bodies[1], world.movers[0]];
    run(world, 0.1);
    world.step(STEP, { only });
    let reads = 0;
    const { bodies, colliders, contacts } = world.context.simulation;
    for (const table of [bodies, colliders, contacts]) {
      const int = table.int.bind(table);
      table.int = (...where) => ++reads && int(...where);
    }
    world.step(STEP, { only });
    return reads;
  });
  expect(many).toBeLessThan(1.1 * few);
});

test('bad options are refused; static, disabled and repeated bodies, or none, do no harm', () => {
  const { world } = withFloor();
  const [body, off, gone] = [1, 3, 5].map((y) =>
    world.createBody({ shape: ball(), position: [0, y, 0], enabled: y !== 3 }),
  );
  gone.remove();
  expectRefusal(world, () => world.step(STEP, { only: body }), /only must be an array/);
  expectRefusal(world, () => world.step(STEP, { only: [body, 7] }), /only\[1\]/);
  expectRefusal(world, () => world.step(STEP, { only: [gone] }), /removed/, 'removed');
  expectRefusal(world, () => world.step(STEP, { only: [new World().createBody()] }), /another world/, 'wrong-world');
  expectRefusal(world, () => world.step(STEP, { event: false }), /'events'/, 'unknown-option');
  runOnly(world, STEP, []);
  runOnly(world, STEP, [world.bodies[0], off, body, body]);
  expect([body.getLinearVelocity()[1], heightOf(off)]).toEqual([expect.closeTo(-9.81 * STEP, 5), 3]);
});
