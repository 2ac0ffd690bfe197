import { CharacterMotor, World } from 'ballast-physics';
import { describe, expect, test } from 'vitest';
import { Obstacle } from '../../src/character/walk/obstacle';
import { block, CONTROLLERS, countCalls, floorWorld, levelDistance, MOVERS, run } from './support';

function expectApart(movers, floor = 0) {
  const places = movers.map((mover) => mover.getPosition());
  const gaps = places.flatMap((a, i) => places.slice(0, i).map((b) => levelDistance(a, b)));
  expect(Math.min(...gaps)).toBeGreaterThan(0.59);
  expect(Math.max(...places.map(([, y]) => Math.abs(y - floor)))).toBeLessThan(1e-3);
  return places;
}

const many = (count, make) => Array.from({ length: count }, make);

describe.each(MOVERS)('%s', (_, make) => {
  test('100 made at one point stand apart, in a disc, and then cost what any crowd does', () => {
    const world = floorWorld();
    const movers = many(100, () => make(world));
    const places = expectApart(movers);
    // Packed tightly, they would reach 3.3 m.
    expect(Math.max(...places.map((place) => levelDistance(place, [0, 0, 0])))).toBeLessThan(6.6);
    expect(countCalls(Obstacle.prototype, 'measure', () => run(world, 0.05)) / 300).toBeLessThan(50);
    expectApart(movers);
  });

  test('they spread along a corridor, through no wall and off no ledge', () => {
    const world = new World();
    block(world, [-2, -1, -1], [30, 0, 1]);
    for (const z of [-0.71, 0.7]) block(world, [-2, 0, z], [30, 3, z + 0.01]);
    const movers = many(20, () => make(world));
    for (const [, , z] of expectApart(movers)) expect(Math.abs(z)).toBeLessThan(0.39);
    expect(movers.every((mover) => mover.isGrounded)).toBe(true);
  });

  test('those that are dropped from one point land apart', () => {
    const world = floorWorld();
    const movers = many(10, () => new CharacterMotor(make(world, { position: [0, 0.5, 0] })).mover);
    run(world, 0.4);
    expectApart(movers);
  });
});

describe.each(CONTROLLERS)('%s', (_, make) => {
  test('those whose bodies are put at one point come apart too', () => {
    const world = floorWorld();
    const movers = many(30, (_, i) => make(world, { position: [i, 0, 0] }));
    for (const mover of movers) mover.body.setPosition([0, 0, 0]);
    run(world, 0.05);
    expectApart(movers);
  });

  test('too many for a closed room stay in it, and take the room that others leave', () => {
    const world = floorWorld();
    for (const side of [-1.01, 1]) {
      block(world, [side, 0, -2], [side + 0.01, 5, 2]);
      block(world, [-2, 0, side], [2, 5, side + 0.01]);
    }
    const movers = many(14, () => make(world));
    run(world, 0.05);
    for (const [x, y, z] of movers.map((mover) => mover.getPosition())) {
      expect(Math.max(Math.abs(x), Math.abs(z))).toBeLessThan(0.701);
      expect(y).toBeLessThan(1e-3);
    }
    for (const mover of movers.splice(0, 10)) mover.remove();
    run(world, 0.2);
    expectApart(movers);
  });
});
