/**
 * What the accuracy tests share. They run at each engine's default settings, and are judged from positions wherever
 * that can be done, which is what a player sees: a speed is the distance that a body moved in one step, over its length.
 */

import { vec3 } from 'gl-matrix';
import {
  type Blueprint,
  type BodyData,
  dynamicBody,
  positionsOf,
  type ShapeData,
  STEP,
} from '../../examples/scenes/benchmarks/blueprint';
import type { Vector } from '../../examples/scenes/geometry';
import type { Engine, Simulation } from '../engines/engine';

export interface Trial {
  description: string;
  /** What Ballast aims for. */
  target: string;
  /** Returns the engine's cell of the table. */
  run(engine: Engine): string;
}

/** Thrown where an engine cannot express a test's scene. */
export class LacksFeature extends Error {}

export const FRICTIONLESS = { friction: 0, bounciness: 0 };

export const percent = (fraction: number): string => (100 * fraction).toFixed(fraction < 0.1 ? 2 : 0);
export const millimetres = (metres: number): string => Math.max(0, 1000 * metres).toFixed(metres < 0.01 ? 1 : 0);

export const boxOf = (size: Vector, mass = 1): ShapeData => ({
  type: 'box',
  size,
  density: mass / (size[0] * size[1] * size[2]),
});
export const cubeOf = (side: number, mass = 1): ShapeData => boxOf([side, side, side], mass);
export const ballOf = (radius: number, mass = 1): ShapeData => ({
  type: 'sphere',
  radius,
  density: mass / ((4 / 3) * Math.PI * radius ** 3),
});
export const cylinderOf = (radius: number, height: number, mass = 1): ShapeData => ({
  type: 'cylinder',
  radius,
  height,
  density: mass / (Math.PI * radius ** 2 * height),
});

export const moving = (shape: ShapeData, position: Vector, linearVelocity: Vector): BodyData => ({
  ...dynamicBody(shape, position),
  linearVelocity,
});

/** Builds a blueprint, and returns what `use` makes of it. */
export function simulate<Result>(
  engine: Engine,
  blueprint: Blueprint,
  use: (simulation: Simulation) => Result,
): Result {
  const simulation = engine(blueprint);
  if (!simulation) throw new LacksFeature();
  const result = use(simulation);
  simulation.dispose();
  return result;
}

/** Runs for `seconds`, and returns the poses of the moving bodies after each step. */
export const advance = (simulation: Simulation, seconds: number): Float32Array[] =>
  Array.from({ length: Math.round(seconds / STEP) }, () => {
    simulation.frame();
    return simulation.readings.poses.slice();
  });

export const record = (engine: Engine, blueprint: Blueprint, seconds: number): Float32Array[] =>
  simulate(engine, blueprint, (simulation) => advance(simulation, seconds));

/** Where the last of the moving bodies is. */
export const lastPosition = (poses: Float32Array): Vector => positionsOf(poses).at(-1) as Vector;

/** Where the last of the moving bodies is after each step. */
export const track = (engine: Engine, blueprint: Blueprint, seconds: number): Vector[] =>
  record(engine, blueprint, seconds).map(lastPosition);

export const finalPosition = (engine: Engine, blueprint: Blueprint, seconds: number): Vector =>
  track(engine, blueprint, seconds).at(-1) as Vector;

/** The speed in each step of a path but the first. */
export const speedsAlong = (path: Vector[]): number[] =>
  path.slice(1).map((point, i) => vec3.distance(point, path[i]) / STEP);
