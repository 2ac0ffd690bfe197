import { box, CharacterMotor, loadWorld, saveWorld, sphere, triangleMesh, triangulate } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { block, CONTROLLERS, floorWorld, MOVERS, run } from './support';

const TRIGGER = { isTrigger: true };

function listen(source) {
  const log = [];
  source.on('triggerEnter', () => log.push('enter'));
  source.on('triggerExit', () => log.push('exit'));
  return log;
}

function nimble(mover) {
  if ('maxAcceleration' in mover) mover.maxAcceleration = Infinity;
  return mover;
}

/** The ways to make one move. */
const DRIVERS = {
  'between steps': (mover, delta) => mover.move(delta),
  'from beforeStep': (mover, delta) => {
    const stop = mover.world.on('beforeStep', () => {
      mover.move(delta);
      stop();
    });
  },
  'by a motor': (mover, delta) => (mover.motor ?? new CharacterMotor(mover)).addExternalDelta(delta),
};

describe.each(MOVERS)('%s', (_, make) => {
  describe.each(Object.entries(DRIVERS))('moved %s', (_, drive) => {
    test('enters and leaves a trigger that it crosses in one move', () => {
      for (const [length, thickness] of [
        [2, 0.1],
        [1, 0.001],
        [20, 0.01],
        [0.6, 0.1],
      ]) {
        const world = floorWorld();
        const log = listen(block(world, [length / 2 + 0.05, 0, -1], [length / 2 + 0.05 + thickness, 0.1, 1], TRIGGER));
        const mover = nimble(make(world));
        for (const crossing of [length, length, -2 * length]) {
          drive(mover, [crossing, 0, 0]);
          run(world, 0.05);
        }
        expect(log).toEqual(['enter', 'exit', 'enter', 'exit']);
      }
    });

    test('meets the triggers along its slide, and not those on the straight line', () => {
      const world = floorWorld();
      block(world, [1, 0, -9], [2, 3, 9]);
      const ball = (position) =>
        world.createBody({ type: 'static', shape: sphere({ radius: 0.05 }), position, ...TRIGGER });
      const mover = nimble(make(world, { position: [-4, 0, 0] }));
      // The path turns at (0.68, 1.17), and ends at (0.68, 5).
      const [onCorner, onChord, beyondWall] = [
        [0.68, 1, 1.17],
        [-1.66, 1, 2.5],
        [4, 1, 2],
      ].map((at) => listen(ball(at)));
      drive(mover, [20, 0, 5]);
      run(world, 0.05);
      expect(mover.getPosition()[0]).toBeCloseTo(0.68, 2);
      expect([onCorner, onChord, beyondWall]).toEqual([['enter', 'exit'], [], []]);
    });

    test('meets what only its head reaches on a step that it passes over', () => {
      const world = floorWorld();
      block(world, [1, 0, -1], [2, 0.25, 1]);
      const log = listen(block(world, [1.4, 1.95, -1], [1.5, 2.2, 1], TRIGGER));
      drive(nimble(make(world)), [4, 0, 0]);
      run(world, 0.05);
      expect(log).toEqual(['enter', 'exit']);
    });

    test('does not catch a trigger that keeps ahead of it', () => {
      const world = floorWorld();
      const options = { type: 'kinematic', linearVelocity: [30, 0, 0], ...TRIGGER };
      const log = listen(block(world, [0.4, 0, -1], [2, 2, 1], options));
      const mover = nimble(make(world));
      for (let i = 0; i < 10; i++) {
        drive(mover, [0.5, 0, 0]);
        world.step();
      }
      expect(log).toEqual([]);
    });
  });

  test('a teleport is no sweep, whenever it is made', () => {
    const world = floorWorld();
    const log = listen(block(world, [1, 0, -1], [1.1, 2, 1], TRIGGER));
    const mover = make(world);
    const motor = new CharacterMotor(mover);
    const state = mover.getState();
    const jumps = [
      () => mover.teleport([3, 0, 0]),
      () => mover.setState(state),
      () => mover.body.setPosition([3, 0, 0]),
      () => mover.set({ position: [0, 0, 0] }),
    ];
    motor.setInput({ move: [0, 0, 0.01] });
    for (const [source, name] of [
      [null],
      [world, 'beforeStep'],
      [motor, 'beforeMove'],
      [mover, 'hit'],
      [world, 'afterStep'],
    ]) {
      for (const jump of jumps) {
        const stop = source ? source.on(name, jump) : jump();
        world.step();
        stop?.();
        world.step();
      }
    }
    expect(log).toEqual([]);
  });

  test('is swept when a platform carries it, but not against what rides along', () => {
    const world = floorWorld();
    const deck = block(world, [-3, 0.5, -3], [3, 1, 3], { type: 'kinematic', linearVelocity: [90, 0, 0] });
    const riders = [-0.5, 0.5].map((x) =>
      listen(deck.addCollider({ shape: box({ size: [0.1, 2, 2] }), position: [x, 1.3, 0], ...TRIGGER })),
    );
    const gate = listen(block(world, [5.2, 2, -1], [5.25, 2.5, 1], TRIGGER));
    world.ignoreCollision(deck, world.bodies.at(-1));
    make(world, { position: [0, 1, 0] });
    run(world, 0.2);
    expect([gate, ...riders]).toEqual([['enter', 'exit'], [], []]);
  });

  test('is met by a fast trigger, and a trigger that it carries is swept too', () => {
    const world = floorWorld();
    const mover = nimble(make(world));
    const bullet = block(world, [-0.1, 0.05, -3], [0.1, 0.15, -2.9], {
      type: 'kinematic',
      linearVelocity: [0, 0, 120],
      ...TRIGGER,
    });
    const shot = listen(bullet);
    run(world, 0.1);
    const sensor = listen(mover.body.addCollider({ shape: sphere({ radius: 0.1 }), position: [0, 1, 1], ...TRIGGER }));
    block(world, [2, 0, 0.8], [2.1, 2, 1.2]);
    mover.move([4, 0, 0]);
    run(world, 0.05);
    expect([shot, sensor]).toEqual([
      ['enter', 'exit'],
      ['enter', 'exit'],
    ]);
  });

  test('enters a closed mesh once, is inside it, and leaves once', () => {
    const world = floorWorld();
    const shape = triangleMesh(triangulate(box({ size: [4, 6, 4] })));
    const zone = world.createBody({ type: 'static', shape, position: [4, 1, 0], ...TRIGGER });
    const log = listen(zone);
    const motor = new CharacterMotor(make(world));
    motor.setInput({ move: [1, 0, 0] });
    run(world, 0.85);
    expect(zone.colliders[0].getOverlaps()).toEqual(motor.mover.body.colliders);
    run(world, 1);
    expect(log).toEqual(['enter', 'exit']);
  });

  test('crossing back in the next step is a second crossing', () => {
    const world = floorWorld();
    const log = listen(block(world, [1, 0, -1], [1.1, 2, 1], TRIGGER));
    const mover = nimble(make(world));
    for (const x of [2, -2, 0]) {
      mover.move([x, 0, 0]);
      world.step();
    }
    expect(log).toEqual(['enter', 'exit', 'enter', 'exit']);
  });
});

describe.each(CONTROLLERS)('%s, between two steps', (_, make) => {
  function cross(moves = 1) {
    const world = floorWorld();
    const gate = block(world, [1, 0, -1], [1.1, 2, 1], TRIGGER);
    const mover = make(world);
    for (let i = 0; i < moves; i++) mover.move([2 / moves, 0, 0]);
    return { world, gate, mover };
  }

  function finish(world) {
    const log = listen(world);
    run(world, 0.05);
    return log;
  }

  test('many short moves cross as one long one does', () => {
    expect(finish(cross(500).world)).toEqual(['enter', 'exit']);
  });

  test('a crossing outlasts a teleport and a crouch, but not its trigger', () => {
    const [first, second, third] = [cross(), cross(), cross()];
    first.mover.teleport([30, 0, 0]);
    second.mover.setHeight(1);
    expect(third.gate.colliders[0].getOverlaps()).toEqual([]);
    third.gate.remove();
    block(third.world, [1, 0, -1], [1.1, 2, 1], TRIGGER);
    expect([first, second, third].map(({ world }) => finish(world))).toEqual([
      ['enter', 'exit'],
      ['enter', 'exit'],
      [],
    ]);
  });

  test('a crossing is saved, and rolled back', () => {
    const { world } = cross();
    const checkpoint = world.checkpoint();
    const loaded = loadWorld(saveWorld(world));
    expect(loaded.hash()).toBe(world.hash());
    expect([finish(world), finish(loaded)]).toEqual([
      ['enter', 'exit'],
      ['enter', 'exit'],
    ]);
    world.restore(checkpoint);
    expect(finish(world)).toEqual(['enter', 'exit']);
    expect(loaded.hash()).toBe(world.hash());
  });
});
