import { CharacterMotor, FloatingCharacter, loadWorld, saveWorld, sphere, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { block, floorWorld, MOVERS, run } from './support';

/** Asks every kind of query about the front of the capsule, at heights from the ankles to the crown. */
function expectWholeHeight(mover) {
  const { world, radius, height, body } = mover;
  const [x, y, z] = mover.getPosition();
  const options = { filter: (collider) => collider.body === body };
  const dot = sphere({ radius: 1e-3 });
  for (const up of [0.03, 0.1, 0.2, 0.35, height / 2, height - 0.03]) {
    const beyondCore = Math.max(0, radius - up, up - height + radius);
    const width = Math.sqrt(radius ** 2 - beyondCore ** 2);
    const from = [x - 5, y + up, z];
    expect(world.raycast(from, [1, 0, 0], options)?.distance).toBeCloseTo(5 - width, 5);
    expect(world.shapeCast(dot, from, [1, 0, 0], options)?.distance).toBeCloseTo(5 - width, 2);
    const distances = new Float64Array(1);
    world.raycastBatch(new Float64Array([...from, 1, 0, 0]), { distances }, { maxDistance: 5 });
    expect(distances[0]).toBeCloseTo(5 - width, 5);
    expect(world.overlap(dot, [x, y + up, z])).toEqual(body.colliders);
    expect(world.closestPoint([x, y + up, z], { ...options, maxDistance: 0.001 })?.startsInside).toBe(true);
  }
}

describe.each(MOVERS)('%s', (_, make) => {
  test('queries meet it over its whole height', () => {
    const world = floorWorld();
    const mover = make(world);
    expectWholeHeight(mover);
    const motor = new CharacterMotor(mover);
    motor.setInput({ move: [1, 0, 1], jump: true });
    run(world, 0.3, () => expectWholeHeight(mover));
    motor.setInput({ crouch: true });
    run(world, 2);
    expectWholeHeight(mover);
    expectWholeHeight(loadWorld(saveWorld(world)).movers[0]);
    mover.teleport([20, 0, 0]);
    expectWholeHeight(mover);
  });

  test('readPoses takes it among bodies, and draws it as it draws itself', () => {
    const world = floorWorld();
    const stair = block(world, [1, 0, -5], [9, 0.25, 5]);
    const mover = make(world);
    new CharacterMotor(mover).setInput({ move: [1, 0, 0.3] });
    for (let frame = 0; frame < 40; frame++) {
      world.advance(0.011);
      const still = [...stair.getPosition(), ...stair.getRotation()];
      const read = (options) => world.readPoses([mover, stair], [], options).map((x) => x + 0);
      expect(read()).toEqual([...mover.getPosition(), ...mover.getRotation(), ...still]);
      expect(read({ interpolate: true })).toEqual([
        ...mover.getRenderPosition(),
        ...mover.getRenderRotation(),
        ...still,
      ]);
    }
    expect(() => world.readPoses([make(new World())], [])).toThrow(/another world/);
    mover.remove();
    expect(() => world.readPoses([mover], [])).toThrow(/character with id \d+ has been removed/);
  });
});

test('a floating character is whole at any floatHeight, and after a change of it', () => {
  const mover = new FloatingCharacter(floorWorld(), { floatHeight: 1.2 });
  for (const floatHeight of [1.2, 0.01, 5, 0.6]) {
    mover.floatHeight = floatHeight;
    expectWholeHeight(mover);
    run(mover.world, 0.05);
    expectWholeHeight(mover);
  }
});
