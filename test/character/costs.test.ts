/** Costs, as counts of the operations that take the time. */

import { box, CharacterMotor, World } from 'ballast-physics';
import { expect, test } from 'vitest';
import { Obstacle } from '../../src/character/walk/obstacle';
import { TrianglePiece } from '../../src/collision/narrowphase/triangle-piece';
import { Edges } from '../../src/memory/edges';
import { countCalls, DYNAMIC_MOVERS, extrude, floorWorld, MOVERS, run } from './support';

test.each([
  ['on one floor', 40, (i) => [(i % 20) * 2, 0, Math.floor(i / 20) * 2]],
  ['at one point', 10, () => [0, 5, 0]],
])('spinning triggers %s cost the same for each pair, however many', (_, count, placeOf) => {
  const [few, many] = [count, 8 * count].map((size) => {
    const world = floorWorld();
    const options = { type: 'kinematic', shape: box({ size: [1, 1, 1] }), isTrigger: true, angularVelocity: [0, 2, 0] };
    for (let i = 0; i < size; i++) world.createBody({ ...options, position: placeOf(i) });
    world.step();
    const pairs = world.colliders.reduce((sum, collider) => sum + collider.getOverlaps().length, 0) / 2;
    expect(pairs).toBeGreaterThanOrEqual(size);
    return countCalls(Edges.prototype, 'next', () => world.step()) / pairs;
  });
  expect(many).toBeLessThan(1.2 * few);
});

test('a body in a snug trough costs no more for each strip, however many', () => {
  const [few, many] = [24, 192].map((strips) => {
    const world = new World();
    const angles = Array.from({ length: strips + 1 }, (_, i) => (Math.PI * i) / strips);
    extrude(
      world,
      angles.map((angle) => [-0.33 * Math.cos(angle), 0.33 * (1 - Math.sin(angle))]),
    );
    new CharacterMotor(DYNAMIC_MOVERS[0][1](world, { position: [0, 0.01, 0] })).setInput({ move: [0, 0, 1] });
    run(world, 0.1);
    return countCalls(TrianglePiece.prototype, 'project', () => world.step()) / strips;
  });
  expect(many).toBeLessThan(2 * few);
});

test.each(MOVERS)('%s: a crowd costs the same for each character, however many', (_, make) => {
  const [few, many] = [9, 18].map((side) => {
    const world = floorWorld();
    for (let i = 0; i < side * side; i++) {
      const mover = make(world, { position: [0.7 * (i % side), 0, 0.7 * Math.floor(i / side)] });
      const angle = 2.4 * (i % side) + 1.3 * Math.floor(i / side);
      new CharacterMotor(mover).setInput({ move: [Math.cos(angle), 0, Math.sin(angle)] });
    }
    return countCalls(Obstacle.prototype, 'measure', () => run(world, 0.07)) / (side * side);
  });
  expect(many).toBeLessThan(1.2 * few);
});
