import {
  box,
  CharacterController,
  CharacterMotor,
  explode,
  FloatingCharacter,
  getDebugLines,
  loadWorld,
  RigidbodyCharacter,
  saveWorld,
  sphere,
  World,
} from 'ballast-physics';
import { describe, expect, it } from 'vitest';
import { addFloor, CRATE, errorOf, run, speedOf } from '../sandbox/support';

const WALL = box({ size: [0.2, 6, 6] });
const BALL = sphere({ radius: 0.1 });

describe('a collider that is not solid', () => {
  it.each(['static', 'kinematic', 'dynamic'])(
    'on a %s body, stops nothing at any speed, and makes no event',
    (type) => {
      const world = new World({ gravity: [0, 0, 0] });
      const events = [];
      for (const name of ['collisionEnter', 'triggerEnter']) world.on(name, () => events.push(name));
      const wall = world.createBody({ type, shape: WALL, isSolid: false, linearVelocity: [0, 0, 0] });
      world.createBody({ type: 'kinematic', shape: BALL, isTrigger: true, position: [0, -2.5, 0] });
      const balls = [2, 300].map((speed, y) =>
        world.createBody({ shape: BALL, position: [-1, y, 0], linearVelocity: [speed, 0, 0] }),
      );
      run(world, 1);
      expect([...balls, wall].map(speedOf)).toEqual([2, 300, 0]);
      expect(events).toEqual([]);
    },
  );

  it('is not swept against scenery when it moves fast', () => {
    const world = new World({ gravity: [0, 0, 0] });
    world.createBody({ type: 'static', shape: WALL });
    const ghost = world.createBody({ shape: BALL, isSolid: false, position: [-1, 0, 0], linearVelocity: [300, 0, 0] });
    run(world, 0.1);
    expect(ghost.getPosition()[0]).toBeCloseTo(29, 3);
  });

  it('is found by no query, and a blast measures its way to the solid colliders', () => {
    const world = new World();
    const colliders = [
      { shape: WALL, isSolid: false },
      { shape: BALL, position: [9, 0, 0] },
    ];
    world.createBody({ colliders });
    for (const options of [{}, { triggers: true }]) {
      expect(world.raycast([-2, 1, 0], [1, 0, 0], options)).toBe(null);
      expect(world.overlap(BALL, [0, 0, 0], options)).toEqual([]);
    }
    expect(explode(world, { position: [-1, 0, 0], radius: 3, strength: 1 })).toEqual([]);
  });

  it.each([CharacterController, RigidbodyCharacter, FloatingCharacter])('lets a character through (%#)', (Mover) => {
    const world = new World();
    addFloor(world);
    const wall = world.createBody({ type: 'static', shape: WALL, isSolid: false, position: [1, 0, 0] });
    const motor = new CharacterMotor(new Mover(world));
    motor.setInput({ move: [1, 0, 0] });
    run(world, 1);
    expect(motor.mover.getPosition()[0]).toBeGreaterThan(3);
    expect(motor.mover.canCollideWith(wall.colliders[0])).toBe(false);
  });

  it('weighs nothing, and takes no mass from the colliders that it overlaps', () => {
    const world = new World();
    const colliders = [{ shape: CRATE }, { shape: box({ size: [3, 3, 3] }), position: [1, 0, 0], isSolid: false }];
    const [body, plain] = [colliders, [colliders[0]]].map((colliders) =>
      world.createBody({ colliders, density: 1000 }),
    );
    expect([body.mass, body.getCenterOfMass(), body.getInertia()]).toEqual([plain.mass, [0, 0, 0], plain.getInertia()]);
    body.colliders[1].isSolid = true;
    expect(body.mass).toBeCloseTo(27_000, 6);
  });

  it('drops what sleeps on it when it stops being solid, through a save and a rollback', () => {
    const world = new World();
    const floor = addFloor(world);
    const crate = world.createBody({ shape: CRATE, position: [0, 0.4, 0] });
    run(world, 1);
    const checkpoint = world.checkpoint();
    floor.set({ isSolid: false });
    const copy = loadWorld(saveWorld(world));
    for (const each of [world, copy]) run(each, 1);
    expect(crate.getPosition()[1]).toBeLessThan(-4);
    expect(copy.hash()).toBe(world.hash());
    world.restore(checkpoint);
    expect(floor.colliders[0].isSolid).toBe(true);
    expect(errorOf(() => floor.set({ isSolid: 0 }))).toMatch(/isSolid must be/);
  });

  it('is drawn in a colour of its own, and is still a trigger if it is one', () => {
    const colorOf = (options) => {
      const world = new World();
      world.createBody({ shape: CRATE, ...options });
      return getDebugLines(world).colors.slice(0, 3).join();
    };
    expect(new Set([{}, { isSolid: false }, { isTrigger: true }].map(colorOf)).size).toBe(3);
    const world = new World();
    const sensor = world.createBody({ type: 'static', shape: WALL, isTrigger: true, isSolid: false });
    const crate = world.createBody({ shape: CRATE });
    world.step();
    expect(sensor.colliders[0].getOverlaps()).toEqual(crate.colliders);
  });
});
