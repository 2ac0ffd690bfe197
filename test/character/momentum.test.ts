import {
  type Body,
  box,
  CharacterMotor,
  type CharacterMover,
  Grab,
  loadWorld,
  saveWorld,
  sphere,
  World,
} from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { block, distance, floorWorld, MOVERS, run } from './support';

const MASS = 70;
const GRAVITY = 9.81;

/** A raft whose deck is at y = 0, on ice. */
function raftWorld(mass: number, halfLength = 20) {
  const world = new World();
  block(world, [-200, -2, -200], [200, -0.5, 200], { material: { friction: 0, frictionCombine: 'minimum' } });
  return { world, raft: block(world, [-halfLength, -0.5, -2], [halfLength, 0, 2], { type: 'dynamic', mass }) };
}

/** Along X. */
const momentum = (mover: CharacterMover, ...bodies: Body[]) =>
  bodies.reduce((sum, body) => sum + body.mass * body.getLinearVelocity()[0], mover.mass * mover.getVelocity()[0]);

const centerOfMass = (mover: CharacterMover, ...bodies: Body[]) =>
  bodies.reduce((sum, body) => sum + body.mass * body.getPosition()[0], mover.mass * mover.getPosition()[0]) /
  bodies.reduce((sum, body) => sum + body.mass, mover.mass);

describe.each(MOVERS)('the momentum of %s', (_, make) => {
  it.each([0.5, 70, 7000])('is balanced by a raft of %f kg that it walks on', (mass) => {
    const { world, raft } = raftWorld(mass);
    const motor = new CharacterMotor(make(world));
    const check = () => {
      expect(Math.abs(momentum(motor.mover, raft))).toBeLessThan(0.1);
      expect(Math.abs(centerOfMass(motor.mover, raft))).toBeLessThan(0.002);
    };
    world.step();
    motor.setInput({ move: [1, 0, 0] });
    run(world, 0.4, check);
    expect(raft.getLinearVelocity()[0]).toBeCloseTo((-5 * MASS) / (MASS + mass), 2);
    motor.setInput({});
    run(world, 0.2, check);
    expect(raft.getLinearVelocity()[0]).toBeCloseTo(0, 3);
  });

  it.each([
    [20, 4],
    [0.2, 1],
    [2000, 12],
  ])('gives a deck of %f kg on a rope of %f m the period of a pendulum', (mass, length) => {
    const world = new World();
    const [x, y] = [length * Math.sin(0.1), -length * Math.cos(0.1)];
    const deck = world.createBody({ shape: box({ size: [2, 0.1, 2] }), mass, position: [x, y, 0], lockRotation: true });
    world.createJoint({ type: 'distance', body: deck, connectedAnchor: [0, 0, 0], maxDistance: length });
    new CharacterMotor(make(world, { position: [x, y + 0.05, 0] }));
    const quarter = (Math.PI / 2) * Math.sqrt(length / GRAVITY);
    run(world, quarter);
    expect(Math.abs(deck.getPosition()[0] / x - Math.cos(((Math.PI / 2) * world.time) / quarter))).toBeLessThan(0.02);
  });
});

// The two strategies share all of this code, and so do the two dynamic movers.
describe.each([MOVERS[0], MOVERS[3]])('the momentum of %s', (_, make) => {
  it.each([7, 700])(
    'is balanced by a raft of %f kg that it leaps from, and shared with one that it lands on',
    (mass) => {
      const { world, raft } = raftWorld(mass);
      const motor = new CharacterMotor(make(world), { airControl: 0, jumpHeight: 0.2, groundDrag: 30 });
      run(world, 0.2);
      motor.setDynamicVelocity([4, 2, 0]);
      run(world, 0.2);
      expect(motor.mover.isGrounded).toBe(false);
      expect(raft.getLinearVelocity()[0]).toBeLessThan(-0.1);
      expect(Math.abs(momentum(motor.mover, raft))).toBeLessThan(0.5);

      raft.setLinearVelocity([0, 0, 0]);
      const flight = momentum(motor.mover);
      run(world, 0.7);
      expect(raft.getLinearVelocity()[0]).toBeCloseTo(flight / (MASS + mass), 2);
    },
  );

  it('goes with it from a quay onto a raft', () => {
    const { world, raft } = raftWorld(70, 3);
    block(world, [-9, -0.4, -2], [-3.01, 0, 2]);
    const motor = new CharacterMotor(make(world, { position: [-4.5, 0, 0] }));
    motor.setInput({ move: [1, 0, 0] });
    run(world, 0.6);
    expect(raft.getLinearVelocity()[0]).toBeCloseTo(0, 2);
    motor.setInput({});
    run(world, 0.2);
    expect(raft.getLinearVelocity()[0]).toBeCloseTo(2.5, 2);
  });

  it('is the same after a rollback and in a loaded save, while it wears one crate and pushes another', () => {
    const { world } = raftWorld(40);
    const motor = new CharacterMotor(make(world, { yaw: Math.PI / 2 }));
    block(world, [0.5, 0, -0.4], [1.3, 0.8, 0.4], { type: 'dynamic', mass: 20 });
    const pack = block(world, [-0.5, 1, -0.2], [-0.3, 1.4, 0.2], { type: 'dynamic', mass: 10 });
    world.createJoint({ type: 'fixed', body: pack, connectedBody: motor.mover.body });
    motor.setInput({ move: [0.5, 0, 0.05] });
    run(world, 0.3);
    const [checkpoint, loaded] = [world.checkpoint(), loadWorld(saveWorld(world))];
    const finish = (each: World) => {
      run(each, 0.2);
      return each.hash();
    };
    const hash = finish(world);
    world.restore(checkpoint);
    expect([finish(world), finish(loaded)]).toEqual([hash, hash]);
  });

  it('is the same in a replay from a state, with a jump in its first step', () => {
    const { world, raft } = raftWorld(50);
    const motor = new CharacterMotor(make(world));
    motor.setInput({ move: [1, 0, 0] });
    run(world, 0.3);
    const states = [motor.mover.getState(), motor.getState()];
    const [position, linearVelocity] = [raft.getPosition(), raft.getLinearVelocity()];
    const leap = () => {
      motor.setDynamicVelocity([3, 3, 0]);
      run(world, 0.2);
      return motor.mover.getPosition();
    };
    const first = leap();
    motor.mover.setState(states[0]);
    motor.setState(states[1]);
    raft.setPosition(position);
    raft.setLinearVelocity(linearVelocity);
    expect(distance(leap(), first)).toBeLessThan(1e-3);
  });

  it.each([0.1, 70, 7000])('splits a jump with %f kg that floats in space', (mass) => {
    const world = new World({ gravity: [0, 0, 0] });
    const slab = block(world, [-2, -0.5, -2], [2, 0, 2], { type: 'dynamic', mass });
    const motor = new CharacterMotor(make(world));
    run(world, 0.1);
    motor.setDynamicVelocity([0, 4, 0]);
    run(world, 0.1);
    expect(motor.mover.getVelocity()[1]).toBeCloseTo((4 * mass) / (MASS + mass), 2);
    expect(slab.getLinearVelocity()[1]).toBeCloseTo((-4 * MASS) / (MASS + mass), 2);
  });

  it('goes through a light crate to the floor, when it jumps or sprints off', () => {
    const world = floorWorld();
    const crate = block(world, [-0.5, 0, -0.5], [0.5, 1, 0.5], { type: 'dynamic', mass: 1 });
    const motor = new CharacterMotor(make(world, { position: [0.2, 1, 0] }));
    run(world, 0.2);
    motor.setInput({ move: [1, 0, 0], sprint: true, jump: true });
    run(world, 0.5);
    expect(motor.mover.getPosition()[1]).toBeCloseTo(2.2, 2);
    expect(distance(crate.getPosition(), [0, 0.5, 0])).toBeLessThan(0.005);
  });

  it.each(['pushes', 'wears', 'holds'])('is balanced by a raft, with a crate that it %s', (how) => {
    const { world, raft } = raftWorld(40);
    const motor = new CharacterMotor(make(world, { yaw: Math.PI / 2 }));
    const position = [0.8, how === 'pushes' ? 0.4 : 1.2, 0];
    const crate = world.createBody({ shape: box({ size: [0.8, 0.8, 0.8] }), mass: 20, position });
    if (how === 'wears') world.createJoint({ type: 'fixed', body: crate, connectedBody: motor.mover.body });
    if (how === 'holds') new Grab(world, { body: crate, carrier: motor.mover });
    world.step();
    const center = centerOfMass(motor.mover, raft, crate);
    motor.setInput({ move: [0.4, 0, 0] });
    run(world, 1);
    expect(crate.getPosition()[0] - raft.getPosition()[0]).toBeGreaterThan(2.3);
    expect(Math.abs(momentum(motor.mover, raft, crate))).toBeLessThan(0.5);
    expect(Math.abs(centerOfMass(motor.mover, raft, crate) - center)).toBeLessThan(0.02);
  });

  it.each([
    [0.01, 30],
    [5, 10],
    [500, 2],
  ])('and of its raft gains what %f kg at %f m/s loses', (mass, speed) => {
    const { world, raft } = raftWorld(100);
    const { mover } = new CharacterMotor(make(world));
    const flight = { position: [-0.6, 1.2, 0], linearVelocity: [speed, 0, 0], gravityScale: 0 };
    const ball = world.createBody({ shape: sphere({ radius: 0.2 }), mass, ...flight });
    run(world, 0.8);
    expect(momentum(mover, raft, ball) / (mass * speed)).toBeCloseTo(1, 2);
    expect(raft.getLinearVelocity()[0] / ((mass * speed) / (mass + MASS + 100))).toBeCloseTo(1, 1);
  });

  it.each([0.1, 1])('is not thrown by a tile of %f kg that is shot away from under it', (mass) => {
    const world = floorWorld();
    const tile = block(world, [-1, 0, -1], [1, 0.1, 1], { type: 'dynamic', mass });
    const { mover } = new CharacterMotor(make(world, { position: [0, 0.1, 0] }));
    run(world, 0.3);
    tile.setLinearVelocity([30, 30, 0]);
    run(world, 0.3, () => {
      expect(mover.getPosition()[1]).toBeLessThan(0.2);
      expect(Math.abs(mover.getVelocity()[0])).toBeLessThan(1);
    });
  });

  it.each([
    [0.1, 'shove'],
    [1, 'shove'],
    [0.1, 'bullet'],
    [1, 'bullet'],
    [10, 'bullet'],
  ])('goes no faster than momentum allows when its tile of %f kg takes a %s', (mass, blow) => {
    const world = floorWorld();
    const tile = block(world, [-1, 0, -1], [1, 0.2, 1], { type: 'dynamic', mass });
    const { mover } = new CharacterMotor(make(world, { position: [0, 0.2, 0] }));
    run(world, 0.4);
    const linearVelocity = [100, 0, 0];
    if (blow === 'shove') tile.setLinearVelocity(linearVelocity);
    else world.createBody({ shape: sphere({ radius: 0.05 }), mass: 0.5, position: [-3, 0.1, 0], linearVelocity });
    const shared = (100 * (blow === 'shove' ? mass : 0.5)) / (mass + MASS);
    let [fastest, last] = [0, 0];
    run(world, 0.3, () => {
      const [x] = mover.getPosition();
      fastest = Math.max(fastest, Math.abs(x - last) / world.fixedStep);
      last = x;
    });
    // Friction takes 0.1 m/s in a step, and the tile rocks by a few millimetres.
    expect(Math.abs(fastest - shared)).toBeLessThan(0.2);
  });

  it.each([
    ['button', 0],
    ['button', 1],
    ['call', 0],
    ['call', 1],
  ])('takes along only what a tile has given it, when it jumps by a %s %i steps after a shove', (way, steps) => {
    const world = floorWorld();
    const tile = block(world, [-1, 0, -1], [1, 0.2, 1], { type: 'dynamic', mass: 5 });
    const motor = new CharacterMotor(make(world, { position: [0, 0.2, 0] }));
    run(world, 0.3);
    tile.setLinearVelocity([30, 0, 0]);
    if (steps > 0) world.step();
    if (way === 'call') motor.jump();
    else motor.setInput({ jump: true });
    run(world, 0.2);
    expect(motor.mover.isGrounded).toBe(false);
    expect(Math.abs(motor.mover.getVelocity()[0] - (steps * 30 * 5) / (5 + MASS))).toBeLessThan(0.3);
  });

  it.each([0.1, 10])('skids on a tile of %f kg as far as friction says, when the floor jerks', (mass) => {
    const world = new World();
    const floor = block(world, [-9, -1, -9], [9, 0, 9], { type: 'kinematic' });
    block(world, [-1, 0, -1], [1, 0.1, 1], { type: 'dynamic', mass });
    const { mover } = new CharacterMotor(make(world, { position: [0, 0.1, 0] }));
    run(world, 0.4);
    floor.setLinearVelocity([2, 0, 0]);
    run(world, 0.6);
    expect(floor.getPosition()[0] - mover.getPosition()[0]).toBeCloseTo(2 ** 2 / (2 * 0.6 * 9.81), 1);
  });

  it.each([0.1, 3])('keeps its place on a deck that sinks and slides, when it is nudged up at %f m/s', (speed) => {
    const world = new World();
    const deck = block(world, [-2, -1, -2], [2, 0, 2], { type: 'kinematic', linearVelocity: [3, -4, 0] });
    const motor = new CharacterMotor(make(world));
    run(world, 0.2);
    const [before] = deck.getLocalPoint(motor.mover.getPosition());
    motor.setDynamicVelocity([0, speed, 0]);
    run(world, 0.8);
    expect(deck.getLocalPoint(motor.mover.getPosition())[0]).toBeCloseTo(before, 2);
  });

  it.each([
    [0.1, 0],
    [2000, 0],
    [2, 30],
    [20, 300],
  ])('shows in the rope of a lift of %f kg, with a pack of %f kg', (mass, packMass) => {
    const world = new World();
    const deck = block(world, [-1, -0.1, -1], [1, 0, 1], { type: 'dynamic', mass, lockRotation: true });
    const hook = world.createBody({ type: 'kinematic', shape: sphere({ radius: 0.1 }), position: [0, 4, 0] });
    const rope = world.createJoint({
      type: 'distance',
      body: deck,
      connectedBody: hook,
      connectedAnchor: [0, 0, 0],
      maxDistance: 4.05,
    });
    const { mover } = new CharacterMotor(make(world));
    if (packMass > 0) {
      const pack = block(world, [-0.5, 1, -0.2], [-0.3, 1.4, 0.2], { type: 'dynamic', mass: packMass });
      world.createJoint({ type: 'fixed', body: pack, connectedBody: mover.body });
    }
    const pull = () => Math.hypot(...rope.getForce()) / (mass + packMass + MASS);
    run(world, 0.5);
    expect(pull()).toBeCloseTo(GRAVITY, 1);
    run(world, 0.6, (step) => hook.setLinearVelocity([0, (3 * (step + 1)) / 60, 0]));
    expect(pull()).toBeCloseTo(GRAVITY + 3, 1);
  });

  it('reaches a heavy crate through a very light one', () => {
    const world = floorWorld();
    block(world, [0.4, 0, -0.5], [0.9, 1, 0.5], { type: 'dynamic', mass: 0.5 });
    const crate = block(world, [0.9, 0, -0.5], [1.9, 1, 0.5], { type: 'dynamic', mass: 40 });
    new CharacterMotor(make(world)).setInput({ move: [0.2, 0, 0] });
    run(world, 1);
    expect(crate.getPosition()[0] - 1.4).toBeGreaterThan(0.5);
  });

  it.each([200, 1e5])('bears %f kg on its head without giving way, and sleeps', (mass) => {
    const world = floorWorld();
    new CharacterMotor(make(world));
    const load = block(world, [-0.5, 1.9, -0.5], [0.5, 2.9, 0.5], { type: 'dynamic', mass, lockRotation: true });
    run(world, 1, () => expect(load.getPosition()[1]).toBeGreaterThan(2.28));
    expect(load.isSleeping).toBe(true);
  });
});
