import { box, CharacterMotor, type Collider, cylinder, FloatingCharacter, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { block, distance, floorWorld, Loop, MOVERS, REACH, run, spread } from './support';

const deck = (world: World) => block(world, [-10, -1, -10], [10, 0, 10], { type: 'kinematic' });

describe.each(MOVERS)('%s on a platform', (_, make) => {
  it.each(['a loop', 'a motor', 'nothing'])('stays on a lift, moved by %s', (driver) => {
    const world = new World();
    const lift = deck(world);
    world.on('beforeStep', (dt) => lift.movePosition([0, 2 * Math.sin(2 * (world.time + dt)) - 0.5, 0]));
    const loop = new Loop(make(world));
    if (driver === 'a motor') new CharacterMotor(loop.mover);
    const gaps = Array.from({ length: 1200 }, () => {
      if (driver === 'a loop') loop.step();
      else world.step();
      expect(loop.mover.isGrounded).toBe(true);
      return loop.position[1] - lift.getPosition()[1];
    });
    expect(spread(gaps)).toBeLessThan(1e-4);
    expect(loop.mover.getVelocity()[1]).toBeCloseTo(lift.getLinearVelocity()[1], 3);
  });

  it('goes round with a turntable, and turns with it', () => {
    const world = new World();
    const shape = cylinder({ radius: 5, height: 1 });
    const disc = world.createBody({ type: 'kinematic', shape, position: [0, -0.5, 0], angularVelocity: [0, 1, 0] });
    const loop = new Loop(make(world, { position: [3, 0, 0] })).wait(60);
    expect(distance(disc.getLocalPoint(loop.position), [3, 0.5, 0])).toBeLessThan(1e-3);
    expect(loop.mover.yaw).toBeCloseTo(60, 3);
    expect(Math.hypot(...loop.mover.getGroundVelocity())).toBeCloseTo(3, 3);
  });

  it('keeps its place on a deck that rocks', () => {
    const world = new World();
    const ship = deck(world);
    world.on('beforeStep', (dt) =>
      ship.moveRotation([0.1 * Math.sin(world.time + dt), 0, 0.15 * Math.sin(2 * world.time), 1]),
    );
    const loop = new Loop(make(world, { position: [3, 0, 2] })).wait(20);
    const [x, y, z] = loop.position;
    expect(distance(ship.getLocalPoint([x, y + REACH, z]), [3, 0.5 + REACH, 2])).toBeLessThan(2e-3);
    expect(loop.alwaysGrounded).toBe(true);
  });

  it('rides a dynamic platform, a conveyor, and a fast deck beside another character', () => {
    const sled = floorWorld();
    const body = block(sled, [-2, 0, -2], [2, 0.5, 2], {
      type: 'dynamic',
      mass: 300,
      material: { friction: 0, frictionCombine: 'minimum' },
      linearVelocity: [2, 0, 0],
    });
    expect(new Loop(make(sled, { position: [0, 0.5, 0] })).wait(2).position[0]).toBeCloseTo(body.getPosition()[0], 2);
    expect(body.getPosition()[0]).toBeCloseTo(4, 2);

    const belt = new World();
    block(belt, [-9, -1, -9], [9, 0, 9], { material: { surfaceVelocity: [0, 0, 1.5] } });
    expect(new Loop(make(belt)).wait(2).position[2]).toBeCloseTo(3, 3);

    const train = new World();
    deck(train).setLinearVelocity([40, 0, 0]);
    const riders = [0, 0.65].map((x) => make(train, { position: [x, 0, 0] }));
    run(train, 1);
    expect(riders[0].getPosition()[0]).toBeCloseTo(40, 3);
    expect(riders[1].getPosition()[0]).toBeCloseTo(40.65, 3);
  });

  it.each([0.5, 20])('gives its inertia to a swing of %f kg, which then has the period of a pendulum', (mass) => {
    const world = new World();
    const [x, y] = [0.6, -Math.sqrt(16 - 0.36)];
    const seat = world.createBody({ shape: box({ size: [2, 0.1, 2] }), mass, position: [x, y, 0], linearDamping: 0 });
    for (const anchor of [1, -1].flatMap((a) => [1, -1].map((b) => [a, 0, b])))
      world.createJoint({ type: 'distance', body: seat, anchor, connectedAnchor: anchor, maxDistance: 4 });
    const motor = new CharacterMotor(make(world, { position: [x + 0.2, y + 0.05, 0] }));
    run(world, 2 * 2 * Math.PI * Math.sqrt(4 / 9.81) - 1);
    // A quarter of a period before its second return, it passes the bottom.
    expect(Math.abs(seat.getPosition()[0])).toBeLessThan(0.04);
    run(world, 1, () => expect(seat.getPosition()[0]).toBeLessThan(0.605));
    expect(seat.getPosition()[0]).toBeGreaterThan(0.57);
    expect(motor.mover.isGrounded).toBe(true);
  });

  it('shares an impulse with the sled that it rides, and neither speeds nor slows a free turntable', () => {
    const ice = floorWorld();
    const material = { friction: 0, frictionCombine: 'minimum' } as const;
    const sled = block(ice, [-2, 0, -2], [2, 0.5, 2], { type: 'dynamic', mass: 30, material, linearDamping: 0 });
    const loop = new Loop(make(ice, { position: [0, 0.5, 0] })).wait(0.3);
    sled.addForce([100, 0, 0], 'impulse');
    loop.wait(1);
    expect(sled.getLinearVelocity()[0]).toBeCloseTo(100 / (30 + 70), 2);

    const world = new World();
    const shape = cylinder({ radius: 2, height: 0.2 });
    const disc = world.createBody({
      shape,
      mass: 50,
      position: [0, -0.1, 0],
      angularVelocity: [0, 1.5, 0],
      angularDamping: 0,
    });
    world.createJoint({ type: 'hinge', body: disc, axis: [0, 1, 0] });
    new Loop(make(world, { position: [1.5, 0, 0] })).wait(5);
    expect(disc.getAngularVelocity()[1]).toBeCloseTo(1.5, 2);
  });

  it('lets ground that is locked against sinking fall asleep', () => {
    const world = new World();
    const locks = { lockPosition: [false, true, false], lockRotation: true };
    const slab = block(world, [-2, -0.5, -2], [2, 0, 2], { type: 'dynamic', mass: 30, ...locks });
    new Loop(make(world)).wait(2);
    expect(slab.isSleeping).toBe(true);
  });

  it('is wiped off a platform by a wall that stands still', () => {
    const world = new World();
    deck(world).setLinearVelocity([3, 0, 0]);
    block(world, [2, 0.1, -5], [2.1, 3, 5]);
    expect(new Loop(make(world)).wait(2).position[0]).toBeCloseTo(2 - REACH, 2);
  });

  it('lands where it took off from a moving deck', () => {
    const world = new World();
    const raft = deck(world);
    raft.setLinearVelocity([3, 0, 0]);
    const motor = new CharacterMotor(make(world));
    run(world, 0.5);
    motor.setInput({ jump: true });
    run(world, 0.5);
    expect(motor.getDynamicVelocity()[0]).toBeCloseTo(3, 5);
    run(world, 1.5);
    expect(motor.mover.getPosition()[0]).toBeCloseTo(raft.getPosition()[0], 3);
  });

  it('loses its ground as soon as that is removed, and in the next step if it is moved away', () => {
    const world = floorWorld();
    const mover = make(world);
    world.bodies[0].setPosition([0, -9, 0]);
    world.step();
    expect(mover.isGrounded).toBe(false);
    mover.teleport([0, -8.5, 0]);
    expect(mover.groundBody).toBe(world.bodies[0]);
    world.bodies[0].remove();
    expect([mover.isGrounded, mover.groundCollider]).toEqual([false, null]);
  });
});

describe.each(MOVERS)('%s and moving walls', (_, make) => {
  it.each([
    [9.81, 2],
    [0, 2],
    [9.81, 15],
    [9.81, 90],
  ])('is pushed while idle, with gravity %f, at %i m/s', (gravity, speed) => {
    const world = new World({ gravity: [0, -gravity, 0] });
    if (gravity > 0) block(world, [-9, -1, -9], [200, 0, 9]);
    const wall = block(world, [-0.52, -1, -5], [-0.32, 3, 5], { type: 'kinematic', linearVelocity: [speed, 0, 0] });
    const mover = make(world);
    run(world, 2, () => expect(mover.getPosition()[0] - wall.getPosition()[0] - 0.1).toBeGreaterThan(0.3));
    expect(mover.getPosition()[0]).toBeCloseTo(2 * speed, 1);
    if (mover.body.type === 'kinematic') expect(mover.getVelocity()[0]).toBeCloseTo(speed, 3);
  });

  it.each([
    [6, 0],
    [0.8, 0],
    [6, 0.04],
  ])('is crushed by a ceiling %f m wide and tilted by %f, and stays where it is', (width, tilt) => {
    const world = floorWorld();
    const shape = box({ size: [width, 0.3, width] });
    const ceiling = world.createBody({
      type: 'kinematic',
      shape,
      position: [0.1, 2.65, 0],
      rotation: [0, 0, tilt, 1],
      linearVelocity: [0, -1, 0],
    });
    const loop = new Loop(make(world));
    const crushes: [Collider, number][] = [];
    loop.mover.on('crushed', ({ collider }) => crushes.push([collider, world.time]));
    loop.wait(1.5);
    expect(crushes.map(([collider]) => collider.body)).toEqual([ceiling]);
    expect(Math.abs(crushes[0][1] - 0.7)).toBeLessThan(2.01 / 60);
    ceiling.setLinearVelocity([0, 2, 0]);
    loop.wait(1);
    expect(Math.max(...loop.path.map((point) => distance(point, [0, 0, 0])))).toBeLessThan(0.01);
    expect(loop.alwaysGrounded).toBe(true);
  });

  it('is crushed between a moving wall and a still one, and is not pushed through it', () => {
    const world = floorWorld();
    block(world, [1, 0, -5], [1.05, 3, 5]);
    const wall = block(world, [-3, 0, -5], [-1, 3, 5], { type: 'kinematic', linearVelocity: [2, 0, 0] });
    const loop = new Loop(make(world));
    const crushers: Collider[] = [];
    loop.mover.on('crushed', ({ collider }) => crushers.push(collider));
    loop.wait(1);
    expect(crushers).toEqual(wall.colliders);
    expect(distance(loop.position, [1 - REACH, 0, 0])).toBeLessThan(0.04);
  });
});

it('carries two floating characters alike at any frame rate', () => {
  const hashes = [30, 144].map((rate) => {
    const world = new World();
    const ship = deck(world);
    const [idle, busy] = [-3, 3].map((z) => new CharacterMotor(new FloatingCharacter(world, { position: [0, 0, z] })));
    world.on('beforeStep', (dt) => {
      ship.movePosition([3 * Math.sin(world.time + dt), -0.5, 0]);
      busy.setInput({ move: [Math.cos(3 * world.time), 0, Math.sin(3 * world.time)] });
    });
    for (let frame = 0; frame < 30 * rate; frame++) world.advance(1 / rate);
    expect(world.stepCount).toBe(1800);
    expect(distance(ship.getLocalPoint(idle.mover.getPosition()), [0, 0.5, -3])).toBeLessThan(1e-3);
    return world.hash();
  });
  expect(hashes[0]).toBe(hashes[1]);
});
