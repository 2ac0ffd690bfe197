import { box, CharacterController, CharacterMotor, plane, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { BodyRecord } from '../../src/dynamics/bodies/body-record';
import {
  addFloor,
  ball,
  cube,
  expectNear,
  G,
  heightOf,
  length,
  run,
  speedOf,
  tally,
  validate,
  weightless,
  withFloor,
} from '../support/worlds';

const isSound = (body) => body.getState().every(Number.isFinite);

describe('a world survives', () => {
  test.each([
    ['balls', ball(0.25)],
    ['cubes', cube(0.5)],
  ])('1,000 %s spawned at one point', { tags: 'long' }, (_, shape) => {
    const { world } = withFloor();
    const events = tally(world, 'bodyFault');
    const bodies = Array.from({ length: 1000 }, () => world.createBody({ shape, position: [0, 1, 0] }));
    for (let i = 0; i < 3; i++) world.step();
    expect(events.bodyFault).toBe(0);
    expect(bodies.every(isSound)).toBe(true);
    expect(Math.max(...bodies.map(speedOf))).toBeLessThan(10);
    expect(world.stats.contacts).toBeLessThan(20_000);
    world.dispose();
  });

  test.each([
    ['balls', ball(0.25)],
    ['cubes', cube(0.5)],
  ])('100 %s at one point, which come apart gently', (_, shape) => {
    const { world } = withFloor();
    const bodies = Array.from({ length: 100 }, () => world.createBody({ shape, position: [0, 1, 0] }));
    let fastest = 0;
    run(world, 5, () => (fastest = Math.max(fastest, ...bodies.map(speedOf))));
    validate(world);
    expect(fastest).toBeLessThan(30);
    expect(Math.min(...bodies.map(heightOf))).toBeGreaterThan(0.2);
    const depths = world.getCollisions().map((collision) => -collision.getContact(0).separation);
    expect(Math.max(...depths)).toBeLessThan(0.05);
  });

  test.each([
    ['ball', ball(0.1)],
    ['cube', cube(0.2)],
  ])('a %s at a million metres a second, which a thin wall stops', (_, shape) => {
    const world = weightless();
    const events = tally(world, 'bodyFault');
    world.createBody({ type: 'static', shape: box({ size: [0.1, 100, 100] }), position: [500, 0, 0] });
    const shot = world.createBody({ shape, linearVelocity: [1e6, 0, 0] });
    const free = world.createBody({ shape, position: [0, 200, 0], linearVelocity: [1e6, 0, 0] });
    run(world, 1);
    validate(world);
    expect(shot.getPosition()[0]).toBeLessThan(500);
    expectNear(free.getPosition(), [1e6, 200, 0], 1);
    expect(events.bodyFault).toBe(0);
  });

  test.each(['ball', 'hinge'])('two bodies on a %s joint that are thrown apart at a kilometre a second', (type) => {
    const world = weightless();
    const [body, connectedBody] = [1, -1].map((side) =>
      world.createBody({
        shape: cube(0.2),
        position: [0.4 * side, 0, 0],
        linearVelocity: [0, 1000 * side, 300 * side],
      }),
    );
    world.createJoint({ type, body, connectedBody, anchor: [-0.3, 0.2, 0.1], axis: [0, 0.3, 1] });
    run(world, 1, () => expect(speedOf(body)).toBeLessThan(2000));
    expect(body.enabled && connectedBody.enabled).toBe(true);
  });

  test('masses from a gram to a thousand tonnes, on the floor and on each other', () => {
    const { world } = withFloor();
    const events = tally(world, 'bodyFault');
    const masses = [1e6, 1e5, 1e4, 1e3, 100, 10, 1, 0.1, 0.01, 0.001];
    const add = (mass, x, y) => world.createBody({ shape: cube(), mass, position: [x, y, 0] });
    const alone = masses.map((mass, i) => add(mass, 3 * i, 2));
    const lightOnHeavy = masses.map((mass, i) => add(mass, -10, 0.5 + i));
    const heavyOnLight = [add(0.001, -20, 0.5), add(1e6, -20, 1.5)];
    run(world, 4);
    validate(world);
    for (const body of alone) expectNear(heightOf(body), 0.5, 0.005);
    for (const [i, body] of lightOnHeavy.entries()) expectNear(body.getPosition(), [-10, 0.5 + i, 0], 0.02);
    // No solver holds a billion to one. The light cube is squeezed, but neither may go through the floor.
    for (const body of heavyOnLight) expect(heightOf(body)).toBeGreaterThan(0);
    expect(events.bodyFault).toBe(0);
  });

  test('a body that falls for an hour', { tags: 'long' }, () => {
    const world = new World();
    const events = tally(world, 'bodyFault');
    const body = world.createBody({ shape: cube(), angularVelocity: [1, 2, 3], angularDamping: 0 });
    run(world, 3600);
    validate(world);
    expect(events.bodyFault).toBe(0);
    // A velocity is single precision, and each substep's gain is rounded to it.
    expectNear(speedOf(body) / (G * 3600), 1, 0.02);
    expectNear(heightOf(body) / (-0.5 * G * 3600 * 3600), 1, 0.02);
    expectNear(length(body.getAngularVelocity()), length([1, 2, 3]), 0.01);
  });

  test('one plate that touches 5,000 bodies', { tags: 'long' }, () => {
    const { world } = withFloor();
    const plate = world.createBody({ shape: box({ size: [40, 0.5, 20] }), mass: 5000, position: [0, 0.25, 0] });
    const shape = cube(0.2);
    const riders = Array.from({ length: 5000 }, (_, i) =>
      world.createBody({ shape, position: [0.39 * ((i % 100) - 49.5), 0.6, 0.39 * (Math.floor(i / 100) - 24.5)] }),
    );
    run(world, 1);
    validate(world);
    expect(world.getCollisions().length).toBe(5001);
    expectNear(heightOf(plate), 0.25, 0.01);
    expect(riders.filter((body) => Math.abs(heightOf(body) - 0.6) > 0.01).length).toBe(0);
    expect(plate.isSleeping).toBe(true);
    world.dispose();
  });
});

describe('a body that goes non-finite is stopped, disabled and reported, alone', () => {
  test.each([
    ['a force', (body) => body.addForce([1e18, 0, 0])],
    ['a torque', (body) => body.addTorque([0, 1e18, 0])],
    ['an impulse', (body) => body.addForce([0, -1e18, 0], 'impulse')],
    ['an angular impulse', (body) => body.addTorque([1e18, 0, 0], 'impulse')],
    ['an impulse that overflows', (body) => [body.set({ mass: 1e-9 }), body.addTorque([1e18, 1e18, 0], 'impulse')]],
    [
      'a speculative impulse',
      (body) => [
        body.set({ mass: 1e-9, collisionDetection: 'speculative' }),
        body.addForceAtPosition([1e18, 0, 0], [0, 1e9, 0], 'impulse'),
      ],
    ],
    ['gravity', (body) => body.set({ gravityScale: 1e18 })],
  ])('by %s', (_, ruin) => {
    const { world } = withFloor();
    const [below, victim, above] = [0.5, 1.5, 2.5].map((y) => world.createBody({ shape: cube(), position: [0, y, 0] }));
    const tied = world.createBody({ shape: cube(), position: [3, 0.5, 0] });
    world.createJoint({ type: 'distance', body: tied, connectedBody: victim });
    const faults = [];
    world.on('bodyFault', ({ body }) => faults.push(body.id));
    run(world, 0.2);
    const place = victim.getPosition();
    ruin(victim);
    run(world, 2, () => validate(world));
    expect(faults).toEqual([victim.id]);
    expect(victim.enabled).toBe(false);
    expect(speedOf(victim)).toBe(0);
    expectNear(victim.getPosition(), place, 1e-6);
    expectNear(below.getPosition(), [0, 0.5, 0], 0.05);
    expectNear(above.getPosition(), [0, 1.5, 0], 0.05);
    expectNear(tied.getPosition(), [3, 0.5, 0], 0.05);
  });

  test('but not by a spin that is only absurd', () => {
    const world = weightless();
    const body = world.createBody({ shape: ball(), angularVelocity: [0, 0, 4e9] });
    run(world, 0.1, () => validate(world));
    expect(isSound(body)).toBe(true);
  });
});

describe('100 km from the origin is the same as at it', () => {
  /** Plays a scene in both places, and returns how far apart its objects end, in metres. */
  function compare(seconds, build) {
    const [near, far] = [
      [0, 0, 0],
      [1e5, 1e5, -1e5],
    ].map((origin) => {
      const world = new World();
      const at = (...point) => point.map((x, i) => x + origin[i]);
      addFloor(world, { position: at(0, -1, 0) });
      const objects = build(world, at);
      run(world, seconds);
      return objects.map((object) => object.getPosition().map((x, i) => x - origin[i]));
    });
    return Math.max(...near.map((place, i) => length(place.map((x, k) => x - far[i][k]))));
  }

  test('for a stack', () => {
    const stack = (world, at) =>
      Array.from({ length: 10 }, (_, i) =>
        world.createBody({ shape: cube(), position: at(0.03 * (i % 3), 0.51 + 1.01 * i, 0) }),
      );
    expect(compare(5, stack)).toBeLessThan(1e-4);
  });

  test('for a chain', () => {
    const chain = (world, at) => {
      const links = [];
      for (let i = 0; i < 10; i++) {
        const body = world.createBody({ shape: box({ size: [0.4, 0.1, 0.1] }), position: at(0.25 + 0.5 * i, 8, 0) });
        world.createJoint({ type: 'ball', body, connectedBody: links.at(-1), anchor: [-0.25, 0, 0] });
        links.push(body);
      }
      return links;
    };
    expect(compare(2, chain)).toBeLessThan(1e-3);
  });

  test('for a character', () => {
    const walk = (world, at) => {
      for (let i = 0; i < 5; i++) {
        world.createBody({
          type: 'static',
          shape: box({ size: [8, 0.2, 8] }),
          position: at(6 + 0.4 * i, 0.1 + 0.2 * i, 0),
        });
      }
      world.createBody({ type: 'static', shape: plane(), position: at(0, 0, 2), rotation: [-1, 0, 0, 1] });
      const mover = new CharacterController(world, { position: at(0, 0, 0) });
      const motor = new CharacterMotor(mover);
      world.on('beforeStep', () => motor.setInput({ move: [0.8, 0, 0.6], jump: world.stepCount > 90 }));
      return [mover];
    };
    expect(compare(4, walk)).toBeLessThan(1e-4);
  });
});

test('a motor that was given a grounded state in the air can jump', () => {
  const { world } = withFloor();
  const [standing, flying] = [0, 9].map(
    (y) => new CharacterMotor(new CharacterController(world, { position: [y, y, 0] })),
  );
  run(world, 0.2);
  flying.setState(standing.getState());
  flying.jump(1);
  expectNear(flying.getDynamicVelocity(), [0, Math.sqrt(2 * G), 0], 0.01);
});

test('what a change to the layers wakes does not depend on the slots that the bodies have', () => {
  const [first, second] = [false, true].map((isReversed) => {
    const world = weightless();
    const spares = [0, 1, 2].map(() => world.createBody({ shape: ball() }));
    for (const body of isReversed ? spares.reverse() : spares) body.remove();
    world.setLayerCollision(0, 1, false);
    const row = [1, 1, 0].map((layer, i) => world.createBody({ shape: ball(), position: [1.05 * i, 0, 0], layer }));
    run(world, 1);
    world.setLayerCollision(0, 1, true);
    return row.map((body) => body.isSleeping);
  });
  expect(second).toEqual(first);
});

test('a body with a subnormal inverse inertia, as water can give a vast one, does not fault beside a locked one', () => {
  const world = weightless();
  const events = tally(world, 'bodyFault');
  const vast = world.createBody({ shape: cube() });
  world.createBody({ shape: cube(), position: [0, 9, 0], lockRotation: [true, false, false] });
  for (const axis of [0, 1, 2])
    world.context.simulation.bodies.setFloat(vast.slot, BodyRecord.inverseInertia + axis, 1e-41);
  run(world, 0.1);
  expect(events.bodyFault).toBe(0);
});
