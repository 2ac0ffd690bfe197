/** Tests of fast bodies against things that move. Each shot starts at a different point of a step. */

import { type BodyData, dynamicBody, positionsOf, STEP, staticBody } from '../../examples/scenes/benchmarks/blueprint';
import { ORIGIN, type Vector } from '../../examples/scenes/geometry';
import type { Engine } from '../engines/engine';
import { ballOf, boxOf, cubeOf, finalPosition, moving, record, type Trial } from './trial';

const SHOTS = 20;
const RADIUS = 0.05;
const BALL = ballOf(RADIUS);

/** Counts the shots that go wrong. `phase` runs from 0 to 1, and `play` gives the final places of the moving bodies. */
function countShots(
  engine: Engine,
  isWrong: (phase: number, play: (bodies: BodyData[]) => Vector[]) => boolean,
): number {
  const play = (bodies: BodyData[]) =>
    positionsOf(record(engine, { bodies, gravity: ORIGIN }, 0.5).at(-1) as Float32Array);
  return Array.from({ length: SHOTS }, (_, i) => isWrong((i + 0.5) / SHOTS, play)).filter(Boolean).length;
}

const kinematic = (body: BodyData): BodyData => ({ ...body, type: 'kinematic' });

const shot = (speed: number, phase: number, y = 0) => moving(BALL, [-1 - phase * speed * STEP, y, 0], [speed, 0, 0]);

const last = (places: Vector[]) => places.at(-1) as Vector;

const DOOR = boxOf([0.05, 2, 2]);

const door = (engine: Engine) =>
  countShots(engine, (phase, play) => last(play([kinematic(dynamicBody(DOOR, ORIGIN)), shot(50, phase)]))[0] > 0);

const crate = (engine: Engine) =>
  countShots(engine, (phase, play) => {
    const [[crateX], [ballX]] = play([dynamicBody(cubeOf(0.5), ORIGIN), shot(100, phase)]);
    return ballX > crateX;
  });

/** The ball clears the door's top by 3 cm. */
const nearMiss = (engine: Engine) =>
  countShots(engine, (phase, play) => {
    const height = 1 + RADIUS + 0.03;
    return Math.abs(last(play([kinematic(dynamicBody(DOOR, ORIGIN)), shot(50, phase, height)]))[1] - height) > 0.001;
  });

const paddle = (engine: Engine, speed: number) =>
  countShots(engine, (phase, play) => {
    const start = -0.3 - phase * speed * STEP;
    const [x] = last(play([kinematic(moving(DOOR, [start, 0, 0], [speed, 0, 0])), dynamicBody(BALL, ORIGIN)]));
    return x < start + 0.5 * speed;
  });

/** How far from the true place, at worst, a ball ends that meets a frictionless wall at 45°. */
function restOfStep(engine: Engine, bounciness: number): string {
  const [speed, seconds] = [30, 0.2];
  const wall = staticBody(boxOf([1, 100, 4]), [0.5 + RADIUS, 0, 0]);
  const errors = Array.from({ length: SHOTS }, (_, i) => {
    const start = -1 - ((i + 0.5) / SHOTS) * speed * STEP;
    const bodies = [wall, moving(BALL, [start, 0, 0], [speed, speed, 0])];
    const [x, y] = finalPosition(engine, { bodies, gravity: ORIGIN, material: { friction: 0, bounciness } }, seconds);
    return Math.hypot(x + bounciness * (start + speed * seconds), y - speed * seconds);
  });
  return (100 * Math.max(...errors)).toFixed(1);
}

export const fastTrials: Record<string, Trial> = {
  door: {
    description: `Of ${SHOTS} balls, how many pass through a kinematic door of 5 cm at 50 m/s / a loose crate at 100 m/s`,
    target: '0 / 0',
    run: (engine) => `${door(engine)} / ${crate(engine)}`,
  },
  miss: {
    description: `Of ${SHOTS} balls that clear that door by 3 cm, how many are turned aside`,
    target: '0',
    run: (engine) => `${nearMiss(engine)}`,
  },
  paddle: {
    description: `Of ${SHOTS} balls at rest, how many a kinematic paddle of 5 cm passes through at 9 / 90 m/s`,
    target: '0 / 0',
    run: (engine) => `${paddle(engine, 9)} / ${paddle(engine, 90)}`,
  },
  rest: {
    description: 'A ball at (30, 30, 0) m/s bounces off / slides along a wall: worst error in where it ends, cm',
    target: '5 / 5',
    run: (engine) => `${restOfStep(engine, 1)} / ${restOfStep(engine, 0)}`,
  },
};
