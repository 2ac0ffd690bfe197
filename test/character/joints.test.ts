import { box, CharacterMotor, type CharacterMover, cylinder, sphere, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { block, distance, floorWorld, levelDistance, MOVERS, run, stairs } from './support';

const BACK = [0, 1.2, -0.38];

/** A pack that reaches 2 cm into the capsule. */
function weldPack({ world, body }: CharacterMover, mass: number) {
  const pack = world.createBody({
    shape: box({ size: [0.4, 0.5, 0.2] }),
    mass,
    position: body.getWorldPoint(BACK),
    rotation: body.getRotation(),
  });
  world.createJoint({ type: 'fixed', body: pack, connectedBody: body });
  const expectInPlace = () => {
    expect(distance(pack.getPosition(), body.getWorldPoint(BACK))).toBeLessThan(0.02);
    expect(distance(pack.getWorldVector([0, 0, 1]), body.getWorldVector([0, 0, 1]))).toBeLessThan(0.02);
  };
  return { pack, expectInPlace };
}

describe.each(MOVERS)('%s with joints', (_, make) => {
  it.each([
    [0.1, 0.1, 5, 'ball'],
    [0.001, 0.15, 12, 'distance'],
    [0.1, 0.06, 2, 'ball'],
  ] as const)(
    'stays on the ground with balls of %f kg and %f m on its back, at %f m/s',
    (mass, radius, runSpeed, type) => {
      const world = floorWorld();
      const motor = new CharacterMotor(make(world), { runSpeed });
      let last = motor.mover.body;
      for (let i = 0; i < 4; i++) {
        const position = [0, 1.2 - 2 * radius * i, -0.3 - radius];
        const ball = world.createBody({ shape: sphere({ radius }), mass, position });
        const anchor =
          type === 'ball' ? { anchor: [0, radius, 0] } : { connectedAnchor: i === 0 ? [0, 1.3, -0.3] : [0, 0, 0] };
        world.createJoint({ type, body: ball, connectedBody: last, ...anchor });
        last = ball;
      }
      for (const z of [1, -1, 1]) {
        motor.setInput({ move: [0, 0, z] });
        run(world, 0.5, () => {
          expect(Math.abs(motor.mover.getPosition()[1])).toBeLessThan(1e-3);
          expect(Math.hypot(...motor.mover.getVelocity())).toBeLessThan(1.05 * runSpeed);
        });
      }
      expect(motor.mover.getVelocity()[2] / runSpeed).toBeCloseTo(1, 1);
    },
  );

  it.each([0.1, 10, 100])('turns, runs and jumps with a pack of %f kg welded on', (mass) => {
    const world = floorWorld();
    const motor = new CharacterMotor(make(world));
    const { expectInPlace } = weldPack(motor.mover, mass);
    for (const input of [{ facing: [1, 0, -1] }, { move: [-1, 0, 0] }, { move: [0, 0, 1], jump: true }]) {
      motor.setInput(input);
      run(world, 0.4, expectInPlace);
    }
  });

  it.each([5, 20, 60])('turns on the spot with a pack of %f kg', (mass) => {
    const world = floorWorld();
    const motor = new CharacterMotor(make(world));
    weldPack(motor.mover, mass);
    run(world, 0.1);
    motor.setInput({ facing: [0.01, 0, -1] });
    run(world, 0.5, () => expect(levelDistance(motor.mover.getPosition(), [0, 0, 0])).toBeLessThan(0.02));
    expect(motor.mover.yaw).toBeCloseTo(Math.PI, 1);
  });

  it('takes what it wears into a step of its own, but not what it tows', () => {
    const world = floorWorld();
    const motor = new CharacterMotor(make(world));
    const { expectInPlace } = weldPack(motor.mover, 1);
    const crate = block(world, [2, 0, 0], [3, 1, 1], { type: 'dynamic', mass: 200, linearVelocity: [1, 0, 0] });
    world.createJoint({ type: 'distance', body: crate, connectedBody: motor.mover.body, maxDistance: 9 });
    motor.setInput({ move: [0, 0, 1] });
    for (let i = 0; i < 20; i++) world.step(world.fixedStep, { only: [motor.mover] });
    expect(motor.mover.getVelocity()[2]).toBeCloseTo(5, 1);
    expectInPlace();
    expect(crate.getPosition()[0]).toBe(2.5);
  });

  it('keeps its pack through a flick and a teleport, up stairs and on a turntable, and then sleeps', () => {
    const world = new World();
    stairs(world, 'boxes');
    const motor = new CharacterMotor(make(world, { position: [-9, 0, 0] }));
    const { mover } = motor;
    const { pack, expectInPlace } = weldPack(mover, 5);
    mover.yaw = 3;
    run(world, 0.2, expectInPlace);
    expect(levelDistance(mover.getPosition(), [-9, 0, 0])).toBeLessThan(0.02);
    mover.teleport([-1, 0, 0], { yaw: 1 });
    expectInPlace();
    motor.setInput({ move: [1, 0, 0] });
    run(world, 1, expectInPlace);
    expect(mover.getPosition()[1]).toBeCloseTo(1.8, 1);

    const shape = cylinder({ radius: 3, height: 1 });
    const disc = world.createBody({ type: 'kinematic', shape, position: [0, 9.5, 0], angularVelocity: [0, 2, 0] });
    motor.setInput({});
    mover.teleport([1, 10, 0]);
    run(world, 0.5, expectInPlace);
    disc.setAngularVelocity([0, 0, 0]);
    run(world, 1.2, expectInPlace);
    expect(pack.isSleeping).toBe(true);
  });

  it('is shoved aside, and not thrown, when it turns its pack into a wall', () => {
    const world = floorWorld();
    block(world, [0.32, 0, -5], [1, 3, 5]);
    const motor = new CharacterMotor(make(world, { yaw: Math.PI / 2 }));
    const { expectInPlace } = weldPack(motor.mover, 5);
    motor.setInput({ facing: [-1, 0, 0.01] });
    run(world, 0.8);
    expectInPlace();
    expect(levelDistance(motor.mover.getPosition(), [0, 0, 0])).toBeLessThan(0.35);
  });

  it.each([30, 144])('keeps its speed and its pack when it is moved at %i Hz', (rate) => {
    const world = floorWorld();
    const mover = make(world);
    world.on('afterStep', weldPack(mover, 5).expectInPlace);
    for (let frame = 0; frame < rate / 2; frame++) {
      mover.move([0, 0, 4 / rate], 1 / rate);
      world.advance(1 / rate);
    }
    expect(mover.getPosition()[2]).toBeCloseTo(2, 1);
  });

  it.each([20, 500])('tows %f kg with no more than pushForce, and is not thrown back when it stops', (mass) => {
    const world = floorWorld();
    const motor = new CharacterMotor(make(world, { yaw: Math.PI / 2 }));
    const { mover } = motor;
    const crate = block(world, [-3, 0, -0.5], [-2, 1, 0.5], { type: 'dynamic', mass });
    const ends = { body: mover.body, anchor: [0, 0.5, 0], connectedBody: crate, connectedAnchor: [0, 0, 0] };
    const rope = world.createJoint({ type: 'distance', ...ends, maxDistance: 2.5 });
    motor.setInput({ move: [0.4, 0, 0] });
    run(world, 1);
    expect(mover.getVelocity()[0]).toBeCloseTo(mass === 20 ? 2 : 0, 2);
    expect(Math.hypot(...rope.getForce())).toBeCloseTo(Math.min(500, 0.6 * 9.81 * mass), 0);
    const [x] = mover.getPosition();
    motor.setInput({});
    run(world, 0.3, () => expect(mover.getPosition()[0]).toBeGreaterThan(x - 0.002));
  });

  it.each([600, 1400])('is lifted by a balloon of %f N only if that is more than its weight', (lift) => {
    const world = floorWorld();
    const { mover } = new CharacterMotor(make(world));
    const balloon = world.createBody({
      shape: sphere({ radius: 0.3 }),
      position: [0, 3, 0],
      mass: 1,
      gravityScale: -lift / 9.81,
    });
    world.createJoint({ type: 'distance', body: balloon, connectedBody: mover.body, connectedAnchor: [0, 1.8, 0] });
    run(world, 0.5);
    expect(mover.getVelocity()[1]).toBeCloseTo(Math.max(0, (0.5 * (lift - 70 * 9.81)) / 71), lift > 1000 ? 0 : 4);
  });

  it('stands on a raft that it is tied to', () => {
    const world = floorWorld();
    const raft = block(world, [-1, 0, -1], [1, 0.2, 1], { type: 'dynamic', mass: 20 });
    const { mover } = new CharacterMotor(make(world, { position: [0, 0.2, 0] }));
    world.createJoint({ type: 'distance', body: mover.body, connectedBody: raft, maxDistance: 3 });
    run(world, 0.3);
    expect(mover.groundBody).toBe(raft);
  });
});
