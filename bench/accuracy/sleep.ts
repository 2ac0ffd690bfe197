/** Tests that what is at rest sleeps, and that what would still move does not. */

import { dynamicBody, floor, type JointData, mean, STEP, staticBody } from '../../examples/scenes/benchmarks/blueprint';
import { ORIGIN, turn, type Vector, Z_AXIS } from '../../examples/scenes/geometry';
import { Random } from '../../examples/scenes/random';
import type { Engine } from '../engines/engine';
import { advance, ballOf, lastPosition, moving, simulate, speedsAlong, type Trial, track } from './trial';

/** How many of 400 hulls, each of 12 points in a box of `size` and dropped by itself, are still awake. */
function thinHulls(engine: Engine, size: Vector): number {
  const random = new Random(1);
  const hulls = Array.from({ length: 400 }, (_, i) => {
    const corners = Array.from({ length: 12 }, () => random.vector(0.5).map((x, axis) => x * size[axis]));
    const centre = size.map((_, axis) => mean(corners.map((corner) => corner[axis])));
    const points = Float32Array.from(corners.flat(), (x, k) => x - centre[k % 3]);
    const place: Vector = [3 * (i % 20) - 30, 1, 3 * Math.floor(i / 20) - 30];
    return dynamicBody({ type: 'convexHull', points }, place, random.rotation());
  });
  return simulate(engine, { bodies: [floor(100), ...hulls], canSleep: true }, (simulation) => {
    for (let second = 0; second < 20 && simulation.countAsleep() < hulls.length; second++) advance(simulation, 1);
    return hulls.length - simulation.countAsleep();
  });
}

function pendulum(engine: Engine): string {
  const [length, angle] = [10, Math.PI / 180];
  const hook = staticBody(ballOf(0.05));
  const bob = dynamicBody(ballOf(0.25), [length * Math.sin(angle), -length * Math.cos(angle), 0], turn(Z_AXIS, angle));
  const joints: JointData[] = [
    { type: 'ball', body: bob, connectedBody: hook, anchor: [0, length, 0], connectedAnchor: ORIGIN, axis: Z_AXIS },
  ];
  return simulate(engine, { bodies: [hook, bob], joints, canSleep: true }, (simulation) => {
    for (let step = 0; step < 20 / STEP; step++) {
      const [x] = lastPosition(advance(simulation, STEP)[0]);
      if (simulation.countAsleep() > 0) return `sleeps ${(100 * Math.abs(x)).toFixed(0)} cm off plumb`;
    }
    return 'swings';
  });
}

function drift(engine: Engine): string {
  const speed = 0.04;
  const path = track(
    engine,
    { bodies: [moving(ballOf(0.25), ORIGIN, [speed, 0, 0])], gravity: ORIGIN, canSleep: true },
    20,
  );
  return (speedsAlong(path).at(-1) as number) > speed / 2 ? 'drifts' : 'stops';
}

export const sleepTrials: Record<string, Trial> = {
  'thin-hulls': {
    description: 'Of 400 dropped hulls of 1 × 0.02 × 0.03 m / 1 × 0.01 × 0.4 m, how many are awake after 20 s',
    target: '0',
    run: (engine) => `${thinHulls(engine, [1, 0.02, 0.03])} / ${thinHulls(engine, [1, 0.01, 0.4])}`,
  },
  'slow-motion': {
    description: 'A 10 m pendulum let go from 1° / a weightless body at 0.04 m/s, over 20 s',
    target: 'swings / drifts',
    run: (engine) => `${pendulum(engine)} / ${drift(engine)}`,
  },
};
