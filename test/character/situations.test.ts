import { type Body, box, CharacterMotor, sphere, Water, World } from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import {
  block,
  distance,
  extrude,
  floorWorld,
  heading,
  Loop,
  levelDistance,
  MOVERS,
  run,
  spread,
  stairs,
} from './support';

describe.each(MOVERS)('%s in a game', (name, make) => {
  it('is driven round a planet by a motor, and jumps on its far side', () => {
    const world = new World();
    world.createBody({ type: 'static', shape: sphere({ radius: 20 }) });
    const motor = new CharacterMotor(make(world, { position: [0, 20, 0] }), { runSpeed: 10 });
    let jump = false;
    world.on('beforeStep', () => {
      const [, y, z] = motor.mover.getPosition();
      motor.mover.setUp([0, y, z]);
      motor.setInput({ move: jump ? undefined : [0, -z, y], jump });
    });
    const heights: number[] = [];
    const measure = () => heights.push(Math.hypot(...motor.mover.getPosition()));
    run(world, 6.4, () => measure() && expect(motor.mover.isGrounded).toBe(true));
    expect(spread(heights)).toBeLessThan(1e-4);
    expect(motor.mover.getPosition()[1]).toBeLessThan(-19.9);
    jump = true;
    run(world, 1.2, measure);
    expect(spread(heights)).toBeCloseTo(1.2, 1);
  });

  it('crosses a bridge of light planks, which sags under it', () => {
    const world = new World();
    const bank = block(world, [-5, -1, -2], [0, 0, 2]);
    const farBank = block(world, [6, -1, -2], [20, 0, 2]);
    let last: Body = bank;
    for (let i = 0; i < 12; i++) {
      const plank = block(world, [i / 2 + 0.02, -0.08, -0.7], [i / 2 + 0.48, 0, 0.7], { type: 'dynamic', mass: 4 });
      world.createJoint({ type: 'hinge', body: plank, connectedBody: last, anchor: [-0.25, 0, 0], axis: [0, 0, 1] });
      last = plank;
    }
    const end = world.createJoint({
      type: 'hinge',
      body: last,
      connectedBody: farBank,
      anchor: [0.25, 0, 0],
      axis: [0, 0, 1],
    });
    // Joints do not stretch, so it is given 2 mm of slack.
    end.set({ anchor: [0.252, 0, 0] });
    const loop = new Loop(make(world, { position: [-1, 0, 0] })).walk([2, 0, 0], 2).wait(4);
    const resting = new Loop(loop.mover).wait(1);
    expect(spread(resting.heights)).toBeLessThan(0.006);
    expect(resting.position[1]).toBeLessThan(-0.03);
    expect(loop.walk([2, 0, 0], 2.5).position[0]).toBeCloseTo(8, 0);
    expect(loop.alwaysGrounded).toBe(true);
  });

  it('sinks a raft by the water that its weight displaces', () => {
    const world = new World();
    new Water(world);
    const raft = block(world, [-1, -0.1, -1], [1, 0.3, 1], { type: 'dynamic', mass: 400 });
    const motor = new CharacterMotor(make(world, { position: [0, 0.3, 0] }));
    run(world, 10);
    expect(distance(raft.getPosition(), [0, 0.1 - 70 / 4000, 0])).toBeLessThan(0.002);
    expect(motor.mover.groundBody).toBe(raft);
  });

  it('keeps its distance in a crowd that presses toward one spot', () => {
    const world = floorWorld();
    const motors = Array.from(
      { length: 12 },
      (_, i) => new CharacterMotor(make(world, { position: heading(30 * i, 2 + 0.1 * i) })),
    );
    run(world, 3, () => {
      const places = motors.map(({ mover }) => mover.getPosition());
      for (const [i, [x, y, z]] of places.entries()) {
        motors[i].setInput({ move: [-x, 0, -z] });
        expect(Math.abs(y)).toBeLessThan(1e-3);
        expect(Math.min(...places.slice(0, i).map((other) => levelDistance(other, places[i])))).toBeGreaterThan(0.55);
      }
    });
  });

  it('kicks a ball aside, and neither treads on it nor flings it', () => {
    const world = floorWorld();
    const ball = world.createBody({ shape: sphere({ radius: 0.12 }), mass: 0.4, position: [1, 0.12, 0.03] });
    const loop = new Loop(make(world, name === 'floating' ? ({ floatHeight: 0.05 } as object) : {}));
    // The solver adds a little speed in pushing the ball out of a dynamic mover.
    const most = loop.mover.body.type === 'dynamic' ? 4.8 : 4.4;
    world.on('afterStep', () => expect(Math.hypot(...ball.getLinearVelocity())).toBeLessThan(most));
    expect(loop.walk([4, 0, 0], 2).position[0]).toBeGreaterThan(7.3);
    expect(spread(loop.heights)).toBeLessThan(0.01);
  });

  it('pushes a crate up against a wall, and stops there without shaking', () => {
    const world = floorWorld();
    block(world, [3, 0, -5], [4, 3, 5]);
    const crate = world.createBody({ shape: box({ size: [1, 1, 1] }), mass: 5, position: [1.5, 0.5, 0] });
    const loop = new Loop(make(world)).walk([4, 0, 0], 2).restart().walk([4, 0, 0], 2);
    expect(Math.max(...loop.strides)).toBeLessThan(1e-3);
    expect(crate.getPosition()[0]).toBeCloseTo(2.5, 2);
    expect(Math.abs(loop.position[0] - 1.69)).toBeLessThan(0.03);
  });

  it.each([{ skinWidth: 0 }, { radius: 0.05, height: 0.3 }, { radius: 0.9, height: 1.8 }, { radius: 2, height: 9 }])(
    'climbs stairs as %o',
    (options) => {
      const world = new World();
      stairs(world, 'mesh');
      const loop = new Loop(make(world, { ...options, position: [-3, 0, 0] })).walk(heading(20, 3), 3).wait(0.5);
      expect(loop.position[1]).toBeCloseTo(1.8, 3);
      expect(loop.position[0]).toBeCloseTo(heading(20, 9)[0] - 3, 1);
      expect(loop.alwaysGrounded).toBe(true);
    },
  );

  it('slides off a steep roof when it is dropped by its ridge', () => {
    const world = new World();
    extrude(world, [
      [-9, 0],
      [-1, 0],
      [0, 2],
      [1, 0],
      [9, 0],
    ]);
    const motor = new CharacterMotor(make(world, { position: [0.05, 2.5, 0] }));
    run(world, 4);
    expect(motor.mover.getPosition()[1]).toBeCloseTo(0, 4);
  });
});
