/** What the jobs of the growth benchmark share. */

import { type Body, type BodyOptions, box, sphere, World, type WorldOptions } from 'ballast-physics';

export interface Job {
  /** The usual size. */
  size: number;
  /** Sets a world up at some size, and returns the work to time. */
  prepare(world: World, size: number): () => void;
  /** How many units of work that is. By default, the size. */
  units?(size: number): number;
  options?: WorldOptions;
}

export const cube = box({ size: [1, 1, 1] });
export const ball = sphere({ radius: 0.5 });

export const times = <T>(count: number, make: (i: number) => T): T[] =>
  Array.from({ length: count }, (_, i) => make(i));

/** The ith of `count` places in a square on the floor. */
export function onGrid(i: number, count: number, gap = 3, height = 0.5): [number, number, number] {
  const side = Math.ceil(Math.sqrt(count));
  return [gap * ((i % side) - side / 2), height, gap * (Math.floor(i / side) - side / 2)];
}

export const addFloor = (world: World): Body =>
  world.createBody({ type: 'static', shape: box({ size: [2000, 2, 2000] }), position: [0, -1, 0] });

export const addCubes = (world: World, count: number, options: BodyOptions = {}): Body[] =>
  times(count, (i) => world.createBody({ shape: cube, position: onGrid(i, count), ...options }));

/** Takes the first steps, in which pairs are found, and returns the work of some more. */
export function stepping(world: World, beforeEach?: () => void): () => void {
  const run = (steps: number) =>
    times(steps, () => {
      beforeEach?.();
      world.step();
    });
  run(2);
  return () => run(5);
}

export const createWorld = ({ options }: Job): World => new World({ canSleep: false, ...options });
